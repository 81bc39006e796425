"""Compare Csmith's programs, built by plain GCC and with the plugin."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from testsuite import toolchain
from testsuite.stress.differential import Test, compare_all

# Volatile accesses would keep the plugin out of nearly every loop.
OPTIONS = ["--no-volatiles", "--no-volatile-pointers", "--max-funcs", "5"]


def program(seed: int) -> Path:
    path = toolchain.BUILD / "csmith" / f"{seed}.c"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        done = toolchain.run(["csmith", "--seed", str(seed), *OPTIONS], path.parent)
        done.check_returncode()
        path.write_text(done.stdout)
    return path


def tests(seeds: range, csmith: str) -> Iterator[Test]:
    headers = Path(csmith).resolve().parent.parent / "include" / "csmith"
    for seed in seeds:
        source = program(seed)
        yield Test(str(source), source, [f"-I{headers}", "-O3" if seed % 2 else "-O2"])


def main() -> int:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=toolchain.positive, default=500)
    args = parser.parse_args()
    csmith = shutil.which("csmith")
    if not csmith:
        sys.exit("csmith not found: install the packages csmith and libcsmith-dev")
    seeds = range(args.first, args.first + args.count)
    return compare_all(tests(seeds, csmith), args.plugin, args.jobs)


if __name__ == "__main__":
    sys.exit(main())
