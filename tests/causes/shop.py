"""A program in which tests/scripts/check-causes.sh plants regressions."""

import sys
import threading
import time


def price(cents):
    parts = [f"{cents / 100:.2f}" for _ in range(1)]
    return parts[0]


def label(number):
    return str(number).zfill(8).upper()


def send():
    sum(range(1000000))
    time.sleep(0)


# Where the test gives it a sitecustomize of its own, that must have run.
assert "site" not in sys.argv or "CURRENCY" in vars(sys)
for number in range(40000):
    price(number)
    label(number)
sender = threading.Thread(target=send)
sender.start()
sender.join()
