"""Compile outsized functions in 2 GiB, and compare time and memory with plain GCC's."""

import fnmatch
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from testsuite import toolchain

MEMORY_CAP = 2 << 30
# On a function that compiles in no time, a doubling is no hardship. Growth gets no such grace.
SHORT_SECONDS = 0.5
# How much more of the plugin's time each loop, array or buffer may take in a larger function.
MOST_GROWTH = 3
# These passes take GCC a quarter of an hour on 10,000 loops. Without them the test is stricter.
QUICKER = {"loops-10000": ["-fno-tree-vrp", "-fno-tree-pre", "-fno-code-hoisting"]}
OWN_TIME = re.compile(r"^ (?:affopt|plugin execution)[^:]*: *([\d.]+)", re.M)


def function(parameters: str, lines: list[str]) -> str:
    return "\n".join(["void use(double);", f"void f(int n, {parameters}) {{", *lines, "}\n"])


def loops(count: int) -> str:
    """Each loop consumes what the last one produced."""
    line = "for (int i = 0; i < n; i++) a{}[i] += {} * a{}[i];"
    lines = [line.format((k + 1) % 4, k + 2, k % 4) for k in range(count)]
    return function(", ".join(f"double *a{k}" for k in range(4)), lines)


def depth(count: int) -> str:
    headers = " ".join(f"for (int i{k} = 0; i{k} < n; i{k}++)" for k in range(count))
    index = " + ".join(f"i{k}" for k in range(count))
    lines = [f"{headers} a[{index}] += b[{index}];", f"{headers} c[{index}] += b[{index}];"]
    return function("double *a, double *b, double *c", lines)


def arrays(count: int) -> str:
    """Two loops over many arrays that may all overlap."""
    bodies = [
        " ".join(f"a{k}[i] += a{(k + 1) % count}[i];" for k in range(first, count, 2))
        for first in (0, 1)
    ]
    lines = [f"for (int i = 0; i < n; i++) {{ {body} }}" for body in bodies]
    return function(", ".join(f"double *a{k}" for k in range(count)), lines)


def allocations(count: int) -> str:
    line = (
        "{{ double *t = __builtin_malloc(n * sizeof *t); t[0] = a[{0}]; t[j] = {0}; use(t[0]);"
        " __builtin_free(t); }}"
    )
    return function("int j, double *a", [line.format(k) for k in range(count)])


def branches(count: int) -> str:
    """Affine conditions, each of which splits the domain of what follows."""
    body = " ".join(
        f"if (i != p[{k}] && i < n - {k}) a[i] += {k}; else s += i;" for k in range(count)
    )
    lines = [
        "for (int i = 0; i < n; i++) a[i] = b[i];",
        f"for (int i = 0; i < n; i++) {{ {body} }}",
    ]
    return function("double *a, double *b, const int *p, double s", [*lines, "use(s);"])


SERIES: list[tuple[Callable[[int], str], list[int]]] = [
    (loops, [100, 1000, 10000]),
    (depth, [3, 10, 30]),
    (arrays, [5, 50, 500]),
    (allocations, [50, 500, 5000]),
    (branches, [5, 50, 500]),
]


@dataclass
class Cost:
    error: str
    seconds: float
    mebibytes: float
    plugin_seconds: float


def cost(text: str, flags: list[str]) -> Cost:
    with toolchain.scratch() as folder:
        (folder / "big.c").write_text(text)
        measured = ["time", "-o", "cost", "-f", "%U %S %M", "prlimit", f"--as={MEMORY_CAP}"]
        compile_it = [*toolchain.compiler("big.c"), "-O2", "-S", "-ftime-report", *flags, "big.c"]
        done = toolchain.run([*measured, *compile_it], folder, seconds=1800)
        user, system, kib = map(float, (folder / "cost").read_text().split()[-3:])
    error = toolchain.first_error(done.stderr) if done.returncode else ""
    return Cost(error, user + system, kib / 1024, sum(map(float, OWN_TIME.findall(done.stderr))))


def fault(plain: Cost, ours: Cost, linear_seconds: float) -> str:
    if ours.error:
        return ours.error
    if ours.seconds > plain.seconds + max(plain.seconds, SHORT_SECONDS):
        return "more than twice the time"
    if ours.mebibytes > 2 * plain.mebibytes:
        return "more than twice the memory"
    if ours.plugin_seconds > MOST_GROWTH * linear_seconds:
        return "the plugin's time grows faster than the function"
    return ""


def check_series(write: Callable[[int], str], sizes: list[int], plugin: Path) -> list[bool]:
    results = []
    seconds_each = float("inf")
    for size in sizes:
        name = f"{write.__name__}-{size}"
        flags = QUICKER.get(name, [])
        plain = cost(write(size), flags)
        if plain.error:
            print(f"| {name} | plain GCC fails: {plain.error} |")
            continue
        ours = cost(write(size), [*flags, f"-fplugin={plugin}"])
        why = fault(plain, ours, seconds_each * size)
        # GCC reports times in hundredths of a second.
        seconds_each = (ours.plugin_seconds + 0.01) / size
        times = f"{plain.seconds:.2f} | {ours.seconds:.2f} | {ours.plugin_seconds:.2f}"
        memory = f"{plain.mebibytes:.0f} | {ours.mebibytes:.0f}"
        print(f"| {name} | {times} | {memory} |", f"FAIL: {why}" if why else "", flush=True)
        results.append(not why)
    return results


def main() -> int:
    parser = toolchain.argument_parser(__doc__, parallel=False)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs: 'loops-100' 'depth-*'")
    args = parser.parse_args()
    print("| function | plain, s | affopt, s | in the plugin, s | plain, MiB | affopt, MiB |")
    print("| --- |" + " ---: |" * 5)
    results = []
    for write, sizes in SERIES:
        chosen = [
            size
            for size in sizes
            if any(fnmatch.fnmatch(f"{write.__name__}-{size}", glob) for glob in args.patterns)
        ]
        results += check_series(write, chosen, args.plugin)
    return toolchain.conclude(results.count(True), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
