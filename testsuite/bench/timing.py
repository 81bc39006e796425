"""CPU times of commands, and a way to compare two that resolves 1% on a noisy machine."""

import os
import resource
import subprocess
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from testsuite.toolchain import Command

T = TypeVar("T")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Failure(Exception):
    """A program cannot be measured; the message says why."""


class Run(NamedTuple):
    stdout: str
    stderr: str
    cpu_seconds: float


def with_cpu_seconds(action: Callable[[], T]) -> tuple[T, float]:
    """Counts the children that the action waits for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def side_by_side(commands: list[Command], turn: int) -> list[Run]:
    """Runs all at once on one core, where they meet the same noise. Each turn another is first."""
    core = str(max(os.sched_getaffinity(0)))
    children = {
        at: subprocess.Popen(
            ["taskset", "--cpu-list", core, *commands[at]],
            env={**os.environ, **ONE_THREAD},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        for at in ((turn + offset) % len(commands) for offset in range(len(commands)))
    }
    runs = []
    for at in range(len(commands)):
        (stdout, stderr), seconds = with_cpu_seconds(children[at].communicate)
        runs.append(Run(stdout, stderr, seconds))
    for at, child in children.items():
        if child.returncode:
            command = " ".join(map(str, commands[at]))
            raise Failure(f"{command} exits with {child.returncode}: {runs[at].stderr.strip()}")
    return runs
