"""Counts the compiler's instructions, with and without affopt, over the units of packages.

Cachegrind would take hours for them all, and a few units hold most of the cost. So a sample is
measured, in which large and transformed units are likelier, and each counts for as many as it
stands for.
"""

import argparse
import itertools
import re
import sys
import tempfile
from bisect import bisect_right
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from builds import JOBS, Failure, plain_build
from catalog import PACKAGES
from sources import Unavailable
from units import Unit, units_of

CACHEGRIND = "valgrind,--tool=cachegrind,--cache-sim=no,--cachegrind-out-file=/dev/null"
LIMIT = 0.04
LINES_OF_A_USUAL_UNIT = 2000  # of assembly


@dataclass(frozen=True)
class Candidate:
    unit: Unit
    applied: int
    lines: int

    def chance(self) -> float:
        return 1 + self.lines / LINES_OF_A_USUAL_UNIT + 2 * self.applied


def survey(unit: Unit, plugin: str) -> Candidate:
    with tempfile.TemporaryDirectory() as folder:
        assembly = Path(folder, "unit.s")
        log = unit.compile(assembly, ["-S", "-g0", plugin, "-fopt-info-optimized"])
        return Candidate(unit, log.count("optimized: affopt-"), assembly.read_bytes().count(b"\n"))


def choose(candidates: list[Candidate], count: int) -> list[tuple[Unit, float]]:
    """Units at even steps along their summed chances, and how many each stands for."""
    if count >= len(candidates):
        return [(candidate.unit, 1) for candidate in candidates]
    ranked = sorted(candidates, key=lambda candidate: (candidate.applied, candidate.lines))
    ends = list(itertools.accumulate(candidate.chance() for candidate in ranked))
    step = ends[-1] / count
    hits = Counter(bisect_right(ends, (i + 0.5) * step) for i in range(count))
    return [(ranked[at].unit, times * step / ranked[at].chance()) for at, times in hits.items()]


def instructions(unit: Unit, flags: list[str]) -> int:
    """Of the compiler proper, loading included; the driver and the assembler are left out."""
    with tempfile.TemporaryDirectory() as folder:
        log = unit.compile(Path(folder, "unit.s"), ["-S", *flags], CACHEGRIND)
    return sum(int(figure.replace(",", "")) for figure in re.findall(r"I +refs: +([\d,]+)", log))


def all_units(names: list[str]) -> list[Unit]:
    units = []
    for name in names:
        try:
            units += units_of(plain_build(PACKAGES[name]))
        except Unavailable as why:
            print(f"{name} SKIPPED: {why}")
    return units


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE")
    parser.add_argument("--specs", type=Path, required=True, help="an installed affopt.specs")
    parser.add_argument("--sample", type=int, default=60, help="how many units")
    parser.add_argument(
        "--plugin-args", default="", help="as in 'no-reorder no-tile'; the sample stays the same"
    )
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(PACKAGES):
        parser.error(f"no package {name!r}; choose from {' '.join(PACKAGES)}")

    plugin = f"-specs={arguments.specs}"
    settings = [f"-fplugin-arg-affopt-{word}" for word in arguments.plugin_args.split()]
    units = all_units(arguments.names or list(PACKAGES))
    if not units or arguments.sample < 1:
        sys.exit("no unit to measure")

    def compare(chosen: tuple[Unit, float]) -> tuple[float, float]:
        unit, times = chosen
        plain, ours = instructions(unit, []), instructions(unit, [plugin, *settings])
        name = f"{unit.folder.name}/{Path(unit.source).name}"
        print(f"{times:5.1f} x {plain / 1e6:6.0f} M {ours / plain - 1:+8.2%}  {name}", flush=True)
        return times * plain, times * ours

    try:
        with ThreadPoolExecutor(JOBS) as pool:
            sample = choose(list(pool.map(survey, units, [plugin] * len(units))), arguments.sample)
            plain, ours = map(sum, zip(*pool.map(compare, sample), strict=True))
    except Failure as why:
        sys.exit(str(why))
    growth = ours / plain - 1
    print(
        f"{len(sample)} of {len(units)} units: {growth:+.2%} instructions; the limit is {LIMIT:.0%}"
    )
    return int(growth > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
