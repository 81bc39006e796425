"""Time each workload as plain GCC, affopt, a rewrite by hand and other optimisers build it."""

import argparse
import fnmatch
import itertools
import re
import shutil
import sys
from pathlib import Path
from statistics import median

from testsuite import toolchain
from testsuite.bench import chart, tables
from testsuite.bench.tables import AFFOPT, BY_HAND, PLAIN, Figures, Row, Table
from testsuite.bench.timing import Failure, side_by_side, with_cpu_seconds

WORKLOADS = Path(__file__).resolve().parent / "workloads"
SUFFIXES = (".c", ".cpp", ".F90")
# Fixed alignment keeps the luck of code layout out of the ratios.
COMMON = ["-ffp-contract=off", "-falign-functions=64", "-falign-loops=64"]
# As in a program, no symbol can be replaced.
PARTIAL_LINK = ["-r", "-nostdlib", "-flinker-output=nolto-rel", "-fno-semantic-interposition"]
CLANG = {".c": "clang-19", ".cpp": "clang++-19"}
POLLY = ["-mllvm", "-polly"]
CLANG_COLUMNS = {
    "clang": [],
    "Polly": POLLY,
    "Polly greedy": [*POLLY, "-mllvm", "-polly-loopfusion-greedy"],
}
# Below this speed, turns cannot tell a small loss from noise.
NEAR_EQUAL = 1.1


def commands(source: Path, level: str, args: argparse.Namespace) -> dict[str, list[str]]:
    gcc = [*toolchain.compiler(source), level]
    columns = {PLAIN: gcc, AFFOPT: [*gcc, f"-fplugin={args.plugin}"], BY_HAND: [*gcc, "-DBY_HAND"]}
    if args.peers:
        columns["Graphite"] = [*gcc, "-floop-nest-optimize"]
        if clang := shutil.which(CLANG.get(source.suffix, "")):
            columns |= {name: [clang, "-O3", *flags] for name, flags in CLANG_COLUMNS.items()}
    return columns


def succeed(command: toolchain.Command, folder: Path) -> toolchain.Result:
    done = toolchain.run(command, folder)
    if done.returncode:
        raise Failure(f"{command[0]} exits with {done.returncode}: {done.stderr.strip()}")
    return done


def directive(source: Path, name: str) -> list[str]:
    return " ".join(re.findall(rf"^(?://|!) {name}: (.*)", source.read_text(), re.M)).split()


def compile_unit(command: list[str], source: Path, folder: Path) -> None:
    """Several files are linked into one object, so that its code and time include LTO's."""
    others = [source.parent / name for name in directive(source, "also")]
    mode = [*others, *PARTIAL_LINK] if others else ["-c"]
    succeed([*command, source, *mode, "-o", "unit.o"], folder)


def compile_seconds(command: list[str], source: Path, folder: Path) -> float:
    return with_cpu_seconds(lambda: compile_unit(command, source, folder))[1]


def build(command: list[str], source: Path, exe: Path) -> Figures:
    compile_unit(command, source, exe.parent)
    succeed([*command, "unit.o", "-lm", "-o", exe], exe.parent)
    sections = succeed(["size", "-A", "unit.o"], exe.parent).stdout
    text = sum(map(int, re.findall(r"^\.text\S* +(\d+)", sections, re.M)))
    return Figures(text_bytes=text)


def time_once(exe: Path, figures: list[Figures]) -> str:
    """Run a program and give its output. GNU time reports the peak: Python's own would mask it."""
    done = succeed(["time", "-f", "peak: %M", exe], exe.parent)
    reported = dict(re.findall(r"(seconds|peak): *(\S+)", done.stderr))
    for each in figures:
        each.seconds.append(float(reported["seconds"]))
        each.peak_kib = max(each.peak_kib, int(reported["peak"]))
    return done.stdout


def speed_side_by_side(plain: Path, ours: Path, turns: int) -> float:
    runs = (side_by_side([[plain], [ours]], turn) for turn in range(turns))
    return median(first.cpu_seconds / second.cpu_seconds for first, second in runs)


def measure(source: Path, level: str, flags: list[str], args: argparse.Namespace) -> Row:
    """Builds take turns. Equal programs are timed once."""
    row: Row = {}
    flags = [*flags, *directive(source, "flags")]
    programs: dict[bytes, tuple[Path, list[str]]] = {}
    builds = {name: [*it, *COMMON, *flags] for name, it in commands(source, level, args).items()}
    with toolchain.scratch() as folder:
        for name, command in builds.items():
            exe = folder / name
            try:
                row[name] = build(command, source, exe)
            except Failure:
                if name in tables.OURS:
                    raise
                print(f"{source.name}: {name} cannot build it", file=sys.stderr)
                continue
            programs.setdefault(exe.read_bytes(), (exe, []))[1].append(name)
        for _, name in itertools.product(range(args.runs), (PLAIN, AFFOPT)):
            row[name].compile_seconds.append(compile_seconds(builds[name], source, folder))
        expected = None
        for _, (exe, names) in itertools.product(range(args.runs), programs.values()):
            output = time_once(exe, [row[name] for name in names])
            expected = expected or output
            if output != expected:
                raise Failure(f"the output of {names[0]} differs from plain GCC's")
        plain, ours = folder / PLAIN, folder / AFFOPT
        if plain.read_bytes() != ours.read_bytes() and tables.speed(row, AFFOPT) < NEAR_EQUAL:
            row[AFFOPT].speed_side_by_side = speed_side_by_side(plain, ours, 2 * args.runs + 1)
    return row


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.argument_parser(__doc__, parallel=False)
    parser.add_argument("patterns", nargs="*", default=["*"], help="file name globs: 'fuse-*'")
    parser.add_argument("--levels", default="O2,O3")
    parser.add_argument("--march", choices=["default", "native", "both"], default="both")
    parser.add_argument("--runs", type=toolchain.positive, default=7)
    parser.add_argument("--no-peers", dest="peers", action="store_false")
    parser.add_argument("--chart", type=Path, default=toolchain.BUILD / "bench.svg")
    return parser.parse_intermixed_args()


def main() -> int:
    args = parse_arguments()
    sources = [
        path
        for path in sorted(WORKLOADS.iterdir())
        if path.suffix in SUFFIXES
        and any(fnmatch.fnmatch(n, glob) for glob in args.patterns for n in (path.name, path.stem))
    ]
    if not sources:
        sys.exit(f"no workload matches {' '.join(args.patterns)}")
    if not shutil.which("time"):
        sys.exit("GNU time not found: install the package time")
    targets = {"default": [[]], "native": [["-march=native"]], "both": [[], ["-march=native"]]}
    results: dict[str, Table] = {}
    for flags, level in itertools.product(targets[args.march], args.levels.split(",")):
        level = "-" + level.lstrip("-")
        title = " ".join([level, *flags])
        for source in sources:
            try:
                row = measure(source, level, flags, args)
            except Failure as why:
                sys.exit(f"FAIL {source.name} {title}: {why}")
            results.setdefault(title, {})[source.stem] = row
            print(f"{title} {source.stem}: {tables.speed(row, AFFOPT):.2f}", file=sys.stderr)
    print(tables.markdown(results))
    title = "-O3" if "-O3" in results else next(iter(results))
    args.chart.parent.mkdir(parents=True, exist_ok=True)
    args.chart.write_text(chart.svg(title, results[title]))
    print(f"the chart is {args.chart}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
