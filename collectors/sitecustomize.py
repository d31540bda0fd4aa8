"""Writes down which Python code each thread is in, about twice a millisecond.

profsum puts this file's folder on PYTHONPATH for the runs that explain a rise, and reads the
result with summarize/record/timelines.c. A thread takes the samples, since a signal could
interrupt the program's system calls. It imports only what Python has loaded or built in.
"""

import _thread
import atexit
import os
import sys
from time import monotonic_ns, sleep

MYPY = False
if MYPY:
    from types import CodeType, FrameType

INTERVAL_S = 0.0004
WRITE_EVERY_NS = 20_000_000
USUAL_SWITCH_S = sys.getswitchinterval()
# How long a thread may keep the interpreter from the sampler. Several threads would spend all
# their time on switching at the first figure.
SWITCH_ALONE_S = 0.000001
SWITCH_AMONG_THREADS_S = 0.0005


def function_name(code: "CodeType", caller: "CodeType | None", caller_name: str) -> str:
    """A comprehension or a lambda counts as part of the function that holds and calls it."""
    if code.co_name == "<module>":
        folder, file = os.path.split(code.co_filename)
        return f"<module> ({os.path.basename(folder)})" if file == "__init__.py" else "<module>"
    if code.co_name.startswith("<") and caller and code in caller.co_consts:
        return caller_name
    return getattr(code, "co_qualname", code.co_name)


def native_id(ident: int) -> "int | None":
    thread = getattr(sys.modules.get("threading"), "_active", {}).get(ident)
    return getattr(thread, "native_id", None)


class Sampler:
    def __init__(self, folder: str) -> None:
        self.path = os.path.join(folder, f"{os.getpid()}-{monotonic_ns()}.stacks")
        self.first_thread = _thread.get_ident()
        self.stacks: "dict[tuple[int, str, str, int], int]" = {}
        self.names = [""]
        self.lines = [f"at {os.getpid()} {monotonic_ns()} 0\n"]
        self.is_stopping = False
        self.running = _thread.allocate_lock()
        self.running.acquire()
        _thread.start_new_thread(self.run, ())

    def stack_of(self, frame: "FrameType | None") -> int:
        # A function that is only being entered has not used the time yet.
        if frame and frame.f_lasti <= 0:
            frame = frame.f_back
        places = []
        while frame:
            places.append((frame.f_code, frame.f_lineno or 0))
            frame = frame.f_back
        stack, caller = 0, None
        for code, line in reversed(places):
            key = (stack, code.co_filename, code.co_name, line)
            if key not in self.stacks:
                self.stacks[key] = len(self.names)
                self.names.append(function_name(code, caller, self.names[stack]))
                text = f"frame {stack} {line} {self.names[-1]}\t{code.co_filename}"
                self.lines.append(text.replace("\n", " ") + "\n")
            stack, caller = self.stacks[key], code
        return stack

    def sample(self) -> None:
        sys.setswitchinterval(USUAL_SWITCH_S)
        now_ns, frames = monotonic_ns(), sys._current_frames()
        del frames[_thread.get_ident()]
        for ident, frame in frames.items():
            thread = os.getpid() if ident == self.first_thread else native_id(ident)
            if thread:
                stack = self.stack_of(frame)
                self.lines.append(f"at {thread} {now_ns} {stack}\n")
        sys.setswitchinterval(SWITCH_ALONE_S if len(frames) == 1 else SWITCH_AMONG_THREADS_S)

    def write(self) -> None:
        """The file is never left open, since the program may close what it does not know."""
        with open(self.path, "ab") as file:
            file.write("".join(self.lines).encode(errors="replace"))
        self.lines.clear()

    def run(self) -> None:
        try:
            self.lines.append(f"collector {_thread.get_native_id()}\n")
            written_ns = 0
            while not self.is_stopping:
                self.sample()
                if monotonic_ns() - written_ns > WRITE_EVERY_NS:
                    self.write()
                    written_ns = monotonic_ns()
                sleep(INTERVAL_S)
            self.write()
        except Exception:  # the program must not notice
            pass
        finally:
            self.running.release()

    def stop(self) -> None:
        self.is_stopping = True
        self.running.acquire(timeout=1)


def start_sampling(folder: str) -> None:
    samplers = [Sampler(folder)]
    os.register_at_fork(after_in_child=lambda: samplers.append(Sampler(folder)))
    atexit.register(lambda: samplers[-1].stop())


def import_hidden_namesake() -> None:
    """The system, or the user, may have a sitecustomize too."""
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, own)


if sys.version_info >= (3, 9) and "PROFSUM_STACKS" in os.environ:
    start_sampling(os.environ["PROFSUM_STACKS"])
import_hidden_namesake()
