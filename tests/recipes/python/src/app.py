import sys
from pathlib import Path

STEPS = 1


def checksum(total: int) -> int:
    for i in range(STEPS * 200000):
        total = (total * 31 + i) % 1000003
    return total


checksum(Path(sys.argv[1]).read_bytes()[0])
