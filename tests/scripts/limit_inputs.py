"""Writes a binary profile that has COUNT of something: limit_inputs.py SHAPE COUNT."""

import struct
import sys


def varint(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def varints(*numbers: int) -> bytes:
    return b"".join(map(varint, numbers))


def jfr_event(type_id: int, body: bytes) -> bytes:
    """The size counts itself, so it is padded to five bytes."""
    body = varint(type_id) + body
    return varint(len(body) + 5 | 1 << 35)[:4] + bytes([len(body) + 5 >> 28]) + body


def jfr(frames: int = 1, strings: int = 0, elements: int = 0, nesting: int = 2) -> bytes:
    """One sample, whose first field is `nesting` deep. The metadata is padded to size."""
    names: dict[str, int] = {}
    tree: list[bytes] = []

    def element(tag: str, children: int, attributes: dict[str, object]) -> bytes:
        words = [tag] + [str(word) for pair in attributes.items() for word in pair]
        ids = [names.setdefault(word, len(names)) for word in words]
        return varints(ids[0], len(attributes), *ids[1:], children)

    def declare(type_id: int, name: str, *fields: dict[str, object]) -> None:
        tree.append(element("class", 0, {"name": name, "id": type_id}))
        tree.extend(element("field", 0, field) for field in fields)

    declare(2, "int")
    declare(3, "jdk.types.StackFrame", {"name": "lineNumber", "class": 2})
    declare(4, "jdk.types.StackTrace", {"name": "frames", "class": 3, "dimension": 1})
    trace: dict[str, object] = {"name": "stackTrace", "class": 4, "constantPool": "true"}
    declare(5, "jdk.ExecutionSample", {"name": "box", "class": 6}, trace)
    for box in range(6, nesting + 5):
        declare(box, f"Box{box}", {"name": "content", "class": box + 1 if box < nesting + 4 else 2})
    tree += [element("annotation", 0, {})] * (elements - len(tree) - 1)
    root = element("root", len(tree), {})
    listed = [varints(3, len(name)) + name.encode() for name in names]
    listed += [b"\1"] * (strings - len(listed))
    metadata = jfr_event(0, varints(0, 0, 0, len(listed)) + b"".join([*listed, root, *tree]))
    checkpoint = jfr_event(1, varints(0, 0, 0, 0, 1, 4, 1, 1, frames) + b"\1" * frames)
    events = metadata + checkpoint + jfr_event(5, varints(0, 1))
    offsets = (68 + len(events), 68 + len(metadata), 68)
    return struct.pack(">4sHH7QI", b"FLR", 2, 1, *offsets, 0, 10**9, 0, 10**9, 1) + events


def perf_record(kind: int, body: bytes) -> bytes:
    return struct.pack("<IHH", kind, 2, 8 + len(body)) + body


def perf_data(events: int = 1, mappings: int = 1, forks: int = 0) -> bytes:
    """As from a pipe. Each fork maps a page of its own, and so copies its parent's mappings."""

    def mapping(pid: int, start: int) -> bytes:
        return perf_record(1, struct.pack("<IIQQQ8s", pid, pid, start, 4096, 0, b"//anon"))

    records = [b"PERFILE2" + struct.pack("<Q", 16)]
    for event in range(events):
        attributes = struct.pack("<IIQQQ", 4, 64, event, 1, 0x10003).ljust(64, b"\0")
        records.append(perf_record(64, attributes + struct.pack("<Q", event + 1)))
    records += [mapping(1, 2**40 + index * 4096) for index in range(mappings)]
    for pid in range(2, forks + 2):
        records += [perf_record(7, struct.pack("<IIIIQ", pid, 1, pid, 1, 0)), mapping(pid, 2**41)]
    return b"".join(records) + perf_record(9, struct.pack("<QQII", 1, 2**40, 1, 1))


def main() -> None:
    shape, count = sys.argv[1], int(sys.argv[2])
    if shape.startswith("jfr-"):
        data = jfr(**{shape.removeprefix("jfr-"): count})
    elif shape == "perf-events":
        data = perf_data(events=count)
    else:
        data = perf_data(mappings=4096, forks=count)
    sys.stdout.buffer.write(data)


main()
