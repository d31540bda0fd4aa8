"""Runs the steps of action.yml as GitHub's runner would, as far as that file needs.

Usage: runner.py ACTION_DIR NAME=VALUE..., with names such as inputs.gates and github.token.
It writes the action's outputs to the file `outputs`, and exits with the action's status.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

action = Path(sys.argv[1])
inputs, outputs, steps = re.split(
    r"^(?:inputs|outputs|runs):\n", (action / "action.yml").read_text(), flags=re.M
)[1:]
context = dict(argument.split("=", 1) for argument in sys.argv[2:])


def evaluate(value: str) -> str:
    expression = re.fullmatch(r"\$\{\{ (.*) \}\}", value)
    if not expression:
        return value.strip('"')
    return next(filter(None, map(context.get, expression[1].split(" || "))), "")


def entries(section: str, key: str) -> list[tuple[str, str]]:
    """The name of each entry that has the key, with the key's value."""
    return re.findall(rf"^  ([\w-]+):\n(?:    .*\n)*?    {key}: (.*)", section, flags=re.M)


def run_step(step: str) -> int:
    name = step.partition("\n")[0]
    (script,) = re.findall(r"run: '(.*)'", step)
    assert "${{" not in script, "an expression in a script"
    written = Path("step-outputs").resolve()
    written.write_text("")
    environment = {key: evaluate(value) for key, value in re.findall(r" ([A-Z_]+): (.*)", step)}
    environment |= {"GITHUB_ACTION_PATH": str(action), "GITHUB_OUTPUT": str(written)}
    status = subprocess.call(["sh", "-ec", script], env=os.environ | environment)
    for line in written.read_text().splitlines():
        key, value = line.split("=", 1)
        context[f"steps.{name}.outputs.{key}"] = value
    return status


for name, default in entries(inputs, "default"):
    context.setdefault(f"inputs.{name}", evaluate(default))
status = next(filter(None, map(run_step, steps.split("- id: ")[1:])), 0)
Path("outputs").write_text(
    "".join(f"{name}={evaluate(value)}\n" for name, value in entries(outputs, "value"))
)
sys.exit(status)
