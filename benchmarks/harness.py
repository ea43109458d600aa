"""Timing and memory, always as a ratio to something measured in the same run."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

HAREMEVAL = str(Path(sys.executable).with_name("haremeval"))
_FLOOR = """
import sys, xml.etree.ElementTree as ET
for path in sys.argv[1:]:
    for element in ET.parse(path).iter():
        element.tag, element.text, element.tail, element.attrib
"""
# A child's peak memory starts from its parent's, so a small process stands between us and it.
_MEASURE = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - started, usage.ru_maxrss, status)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def floor_command(gold, run):
    return [sys.executable, "-c", _FLOOR, gold, run]


def _once(command):
    command = list(map(str, command))
    # Byte code is cached, as it is for any installed package.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    measured = subprocess.check_output([sys.executable, "-S", "-c", _MEASURE, *command], env=environment)
    seconds, peak, status = map(float, measured.split())
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    return Cost(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def processes(*commands, rounds):
    """The best of several rounds for each command. They take turns, so that they meet the same noise."""
    costs = [[_once(command) for command in commands] for _ in range(rounds)]
    return [min(each) for each in zip(*costs)]


def calls(*functions, rounds, repeat=1):
    """The same for functions in this process: seconds a call."""
    best = [float("inf")] * len(functions)
    for _ in range(rounds):
        for index, function in enumerate(functions):
            started = time.perf_counter()
            for _ in range(repeat):
                function()
            best[index] = min(best[index], (time.perf_counter() - started) / repeat)
    return best


def table(title, *headings):
    print(f"\n### {title}\n")
    row(*headings)
    row(":--", *["--:"] * (len(headings) - 1))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)
