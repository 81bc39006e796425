"""Compile random programs under valgrind, and with GCC collecting garbage at every chance."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from testsuite import toolchain
from testsuite.random.batch import Batch, Settings
from testsuite.random.variant import batches

COLLECT_ALWAYS = ["--param", "ggc-min-expand=0", "--param", "ggc-min-heapsize=0"]
VALGRIND = [
    "valgrind",
    "--xml=yes",
    "--xml-file=valgrind.xml",
    "--num-callers=40",
    "--leak-check=full",
    "--show-leak-kinds=definite",
]


def assembly(batch: Batch, flags: list[str], folder: Path) -> str:
    """What the compiler writes, or its error."""
    (folder / batch.unit).write_text(batch.text)
    command = [*batch.command([*batch.plugin_flags(), "-fchecking", *flags]), "-S", "-o", "-"]
    done = toolchain.run(command, folder, seconds=1200)
    return f"error: {toolchain.first_error(done.stderr)}" if done.returncode else done.stdout


def collector_faults(batch: Batch, folder: Path) -> list[str]:
    usual, stressed = assembly(batch, [], folder), assembly(batch, COLLECT_ALWAYS, folder)
    if stressed.startswith("error:"):
        return [stressed]
    return [] if usual == stressed else ["the collector changes the code"]


def valgrind_faults(batch: Batch, folder: Path) -> list[str]:
    """GCC reads uninitialised memory on purpose, so only errors under the plugin's frames count."""
    result = assembly(batch, ["-wrapper", ",".join(VALGRIND)], folder)
    if result.startswith("error:"):
        return [result]
    faults = []
    for error in ElementTree.parse(folder / "valgrind.xml").iter("error"):
        frames = list(error.iter("frame"))
        if any(frame.findtext("obj") == str(batch.settings.plugin) for frame in frames):
            names = " < ".join(frame.findtext("fn", "?").split("(")[0] for frame in frames[:8])
            faults.append(f"{error.findtext('kind')} in {names}")
    return faults


def main() -> int:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=toolchain.positive, default=40)
    args = parser.parse_args()

    def passes(job: tuple[Callable[[Batch, Path], list[str]], list[int]]) -> bool:
        find_faults, seeds = job
        with toolchain.scratch() as folder:
            faults = find_faults(Batch(seeds, Settings(args.plugin, folder)), folder)
        for fault in dict.fromkeys(faults):
            print(f"FAIL seeds {seeds}: {fault}", flush=True)
        return not faults

    groups = batches(range(args.first, args.first + args.count))
    jobs = [(find, seeds) for find in (valgrind_faults, collector_faults) for seeds in groups]
    with ThreadPoolExecutor(args.jobs) as pool:
        results = list(pool.map(passes, jobs))
    return toolchain.conclude(results.count(True), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
