"""What the long-running checks and the benchmark share: compilers, limits, remarks and a cache."""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
TRANSFORMATIONS = ("stride", "fuse", "forward", "stack", "hoist", "reorder", "tile")
UNLIMITED = "-fplugin-arg-affopt-cost-model=unlimited"
REMARK = re.compile(r"^(?:.*?:(\d+):\d+: )?optimized: +affopt-(\w+):", re.M)
Command = Sequence[str | Path]
Result = subprocess.CompletedProcess[str]


def compiler(source: str | Path) -> list[str]:
    """The driver for a file's language, from CC, CXX or FC."""
    drivers = {".c": ("CC", "gcc"), ".cpp": ("CXX", "g++"), ".C": ("CXX", "g++")}
    return shlex.split(os.environ.get(*drivers.get(Path(source).suffix, ("FC", "gfortran"))))


def run(command: Command, cwd: Path, seconds: int = 120, stdin: str = "", **env: str) -> Result:
    """Run under a limit of CPU time, which a busy machine does not use up."""
    return subprocess.run(
        ["prlimit", f"--cpu={seconds}", "--core=0", *command],
        cwd=cwd,
        env={**os.environ, "LC_ALL": "C", **env},
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def first_error(log: str) -> str:
    lines = log.strip().splitlines() or ["no message"]
    return next((line for line in lines if "error" in line.lower()), lines[-1]).strip()


def fired(log: str) -> set[str]:
    """The transformations that a log of -fopt-info-optimized reports."""
    return {name for _, name in REMARK.findall(log)}


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="affopt-") as name:
        yield Path(name)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@functools.cache
def compiler_versions() -> list[str]:
    return [run([*compiler(name), "--version"], ROOT).stdout for name in ("a.c", "a.cpp", "a.f90")]


def cached(key: object, compute: Callable[[], Any]) -> Any:
    """Keep a JSON value, which depends only on the key and the compilers, between runs."""
    name = digest(compiler_versions(), key)
    path = BUILD / "cache" / name[:2] / name
    if not path.exists():
        text = json.dumps(compute())
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
            file.write(text)
        os.replace(file.name, path)
    return json.loads(path.read_text())


def plugin_path(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"{text} not found: run make first")
    return Path(text).resolve()


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a whole number above 0")
    return int(text)


def argument_parser(description: str | None, parallel: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--plugin", type=plugin_path, default=str(ROOT / "affopt.so"))
    if parallel:
        parser.add_argument("-j", "--jobs", type=positive, default=os.cpu_count())
    return parser


def checked_plugin(plugin: Path, unlimited: bool = True) -> list[str]:
    """Flags that load the plugin, verify the code it leaves, and report what it did."""
    flags = [f"-fplugin={plugin}", "-fchecking", "-fopt-info-optimized"]
    return [*flags, UNLIMITED] if unlimited else flags


def conclude(passed: int, failed: int) -> int:
    """Print the closing line and give the exit status. A run that tested nothing fails."""
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0
