"""Counts the compiler's instructions, with and without affopt, on a sample of packages' units."""

import argparse
import random
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import JOBS, Failure, plain_build
from catalog import PACKAGES
from sources import Unavailable
from units import Unit, units_of

CACHEGRIND = "valgrind,--tool=cachegrind,--cache-sim=no,--cachegrind-out-file=/dev/null"
LIMIT = 0.03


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
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(PACKAGES):
        parser.error(f"no package {name!r}; choose from {' '.join(PACKAGES)}")

    units = all_units(arguments.names or list(PACKAGES))
    sample = random.Random(1).sample(units, max(0, min(arguments.sample, len(units))))
    if not sample:
        sys.exit("no unit to measure")

    def compare(unit: Unit) -> tuple[int, int]:
        plain, ours = instructions(unit, []), instructions(unit, [f"-specs={arguments.specs}"])
        name = f"{unit.folder.name}/{Path(unit.source).name}"
        print(f"{plain / 1e6:9.0f} M {ours / plain - 1:+8.2%}  {name}", flush=True)
        return plain, ours

    try:
        with ThreadPoolExecutor(JOBS) as pool:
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
