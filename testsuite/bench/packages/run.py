"""Time programs from Debian's sources, as plain GCC and affopt build them with Debian's flags."""

import argparse
import fnmatch
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from testsuite import toolchain
from testsuite.bench.packages.builds import build, file_digest
from testsuite.bench.packages.programs import PROGRAMS, Program
from testsuite.bench.tables import AFFOPT, PLAIN, layout, ratio_by_turns
from testsuite.bench.timing import Failure, side_by_side
from testsuite.packages.sources import Unavailable, fetch_binary
from testsuite.toolchain import Command

OPENBLAS = "OpenBLAS"
# For how long a driver repeats its call, in CPU seconds.
TURN, SMALL_TURN, GLANCE = 0.15, 0.04, 0.015

Drivers = dict[str, Command]  # by column
Times = dict[str, list[float]]  # seconds for one call, by column and turn


@dataclass
class Row:
    size: int
    times: Times
    slowest_small: tuple[float, int] | None = None  # the speed, and its size


def speed(times: Times, column: str = AFFOPT) -> float:
    return ratio_by_turns(times[PLAIN], times[column])


def with_openblas(driver: Path) -> Command:
    """Its kernels for Nehalem have the same vectors as Debian's builds."""
    library = next(fetch_binary("libopenblas0-serial").rglob("libopenblas.so.0"))
    return ["env", f"LD_PRELOAD={library}", "OPENBLAS_CORETYPE=NEHALEM", driver]


def build_drivers(name: str, args: argparse.Namespace) -> Drivers:
    program, folder = PROGRAMS[name], args.work / name
    loaded = [f"-fplugin={args.plugin}", "-fsave-optimization-record"]
    loaded += [f"-fplugin-arg-{args.plugin.stem}-{word}" for word in args.plugin_args.split()]
    plain = build(name, program, folder / "plain", args.flags, "", args.jobs)
    version = file_digest(args.plugin)
    ours = build(name, program, folder / "affopt", args.flags + loaded, version, args.jobs)
    drivers: Drivers = {PLAIN: [plain], AFFOPT: [ours]}
    if program.beside_openblas and args.peers:
        drivers[OPENBLAS] = with_openblas(plain)
    return drivers


def time_call(drivers: Drivers, call: str, size: int, seconds: float, turns: int) -> Times:
    commands: list[Command] = [[*it, call, str(size), str(seconds)] for it in drivers.values()]
    times: Times = {column: [] for column in drivers}
    for turn in range(turns):
        runs = dict(zip(drivers, side_by_side(commands, turn), strict=True))
        if runs[AFFOPT].stdout != runs[PLAIN].stdout:
            raise Failure(f"WRONG OUTPUT: {call} at size {size} differs from plain GCC's")
        for column, run in runs.items():
            times[column].append(float(re.findall(r"seconds: (\S+)", run.stderr)[-1]))
    return times


def slowest_small(drivers: Drivers, call: str, sizes: range, turns: int) -> tuple[float, int]:
    """The least of many glances is partly luck, so the worst two sizes are timed afresh."""
    pair = {column: drivers[column] for column in (PLAIN, AFFOPT)}
    ranked = sorted(sizes, key=lambda size: speed(time_call(pair, call, size, GLANCE, 1)))
    return min((speed(time_call(pair, call, size, SMALL_TURN, turns)), size) for size in ranked[:2])


def measure(program: Program, drivers: Drivers, call: str, args: argparse.Namespace) -> Row:
    size = args.size or program.calls[call]
    row = Row(size, time_call(drivers, call, size, TURN, args.runs))
    if program.small_sizes and args.small:
        row.slowest_small = slowest_small(drivers, call, program.small_sizes, args.runs)
    return row


def lines_of(name: str, rows: dict[str, Row]) -> list[list[str]]:
    lines = [
        [f"{name}/{call}", str(row.size), f"{1000 * median(row.times[PLAIN]):.4g}"]
        + [f"{speed(row.times, it):.2f}" if it in row.times else "" for it in (AFFOPT, OPENBLAS)]
        + ["{:.2f} at {}".format(*row.slowest_small) if row.slowest_small else ""]
        for call, row in rows.items()
    ]
    calls = PROGRAMS[name].mean_of
    if calls and set(calls) <= set(rows):
        means = [
            f"**{geometric_mean(speed(rows[call].times, column) for call in calls):.2f}**"
            if column in rows[calls[0]].times
            else ""
            for column in (AFFOPT, OPENBLAS)
        ]
        lines.append([f"**{name}**, mean of dgemm-* and *-T", "", "", *means, ""])
    return lines


def selected(patterns: list[str]) -> dict[str, list[str]]:
    """The calls of each program that has any."""
    chosen: dict[str, list[str]] = {}
    unused = set(patterns)
    for name, program in PROGRAMS.items():
        for call in program.calls:
            labels = (name, f"{name}/{call}")
            if matching := {glob for glob in patterns if fnmatch.filter(labels, glob)}:
                chosen.setdefault(name, []).append(call)
                unused -= matching
    if unused:
        sys.exit(f"nothing matches {' '.join(sorted(unused))}; choose from {' '.join(PROGRAMS)}")
    return chosen


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs: jama 'blas/dgemm-*'")
    parser.add_argument("--plugin-args", default="", help="as in 'no-tile cost-model=unlimited'")
    parser.add_argument("--flags", type=shlex.split, default=[], help="more flags for both builds")
    parser.add_argument("--runs", type=toolchain.positive, default=5)
    parser.add_argument("--size", type=toolchain.positive, help="in place of each call's own")
    parser.add_argument("--no-small", dest="small", action="store_false", help="skip sizes 2 to 16")
    parser.add_argument("--no-peers", dest="peers", action="store_false", help="skip OpenBLAS")
    parser.add_argument("--build-only", action="store_true")
    parser.add_argument("--work", type=Path, default=toolchain.BUILD / "bench-packages")
    args = parser.parse_intermixed_args()
    args.work = args.work.resolve()
    return args


def main() -> int:
    args = parse_arguments()
    lines = []
    status = 0
    for name, calls in selected(args.patterns).items():
        rows = {}
        try:
            print(f"{name}: building", file=sys.stderr)
            drivers = build_drivers(name, args)
            for call in [] if args.build_only else calls:
                rows[call] = measure(PROGRAMS[name], drivers, call, args)
                print(f"{name}/{call}: {speed(rows[call].times):.2f}", file=sys.stderr)
        except (Failure, Unavailable) as why:
            print(f"FAIL {name}: {why}", file=sys.stderr)
            status = 1
        lines += lines_of(name, rows)
    if lines:
        head = ["call", "size", f"{PLAIN}, ms", AFFOPT, OPENBLAS, "least at sizes 2 to 16"]
        print(layout(head, lines))
    return status


if __name__ == "__main__":
    sys.exit(main())
