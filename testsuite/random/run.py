"""Compare seeded random C, C++ and Fortran programs, built with the plugin and by plain GCC."""

import argparse
import math
import os
import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from testsuite import toolchain
from testsuite.random.batch import Batch, Outcome, Settings, compile_driver
from testsuite.random.variant import TURNS, Variant, batches

GENERATORS = {generator.__name__.rpartition(".")[2]: generator for generator, _ in TURNS}
LANGUAGES = {".c": "C", ".cpp": "C++", ".f90": "Fortran"}


def reproducer(seed: int, settings: Settings) -> str:
    words = ["python3", "-m", "testsuite.random.run", "--seed", str(seed)]
    words += [f"--flags={shlex.join(settings.flags)}"] if settings.flags else []
    words += [f"--argument={argument}" for argument in settings.arguments]
    return shlex.join(words + ([] if settings.reals else ["--integers"]))


def check(seeds: Iterable[int], settings: Settings, jobs: int) -> list[Outcome]:
    """Print each failure as it is found. Once the time is up, no further batch starts."""
    compile_driver(settings)

    def attempt(group: list[int]) -> list[Outcome]:
        if time.monotonic() > settings.deadline:
            return []
        outcomes = Batch(group, settings).outcomes()
        for outcome in outcomes:
            if outcome.failure:
                label = "FAIL" if outcome.blames_plugin else "ALSO WITHOUT THE PLUGIN"
                fired = ",".join(sorted(outcome.fired))
                print(f"{label} seed {outcome.seed} [{fired}]: {outcome.failure}", flush=True)
        return outcomes

    with ThreadPoolExecutor(jobs) as pool:
        return [outcome for outcomes in pool.map(attempt, batches(seeds)) for outcome in outcomes]


def failures(outcomes: list[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.failure and outcome.blames_plugin]


def summarise(outcomes: list[Outcome]) -> None:
    fired = Counter(name for outcome in outcomes for name in outcome.fired)
    suffixes = Counter(Variant.of(outcome.seed).suffix for outcome in outcomes)
    shares = ", ".join(f"{suffixes[suffix]} in {name}" for suffix, name in LANGUAGES.items())
    print(f"{len(outcomes)} programs: {shares}")
    print(f"transformed: {sum(bool(outcome.fired) for outcome in outcomes)}", end="")
    print("".join(f", {name} {fired[name]}" for name in toolchain.TRANSFORMATIONS))
    counted = [each.guard_counts for each in outcomes if each.guard_counts]
    for side, name in enumerate(["fast path", "fallback"]):
        runs = [counts[side] for counts in counted if counts[side]]
        print(f"{name}: ran {sum(runs)} times, in {len(runs)} of {len(counted)} counted programs")
    print(f"CPU time: {sum(os.times()[:4]) / max(1, len(outcomes)):.3f} s a program")


def save(seed: int, settings: Settings) -> None:
    batch = Batch([seed], settings)
    folder = toolchain.BUILD / "random" / str(seed)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / batch.unit).write_text(batch.text)
    if batch.callers:
        (folder / f"callers{batch.variant.suffix}").write_text(batch.callers)
    (folder / "calls").write_text(batch.input)
    print(f"in {folder}: {shlex.join([*batch.command(batch.plugin_flags()), '-c'])}")


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=toolchain.positive, default=10000)
    parser.add_argument("--seconds", type=float, default=math.inf, help="stop after this long")
    parser.add_argument("--seed", type=int, help="run this program alone, and keep its source")
    parser.add_argument("--flags", default="", help="more flags: --flags='-g -flto'")
    parser.add_argument(
        "--argument", action="append", default=[], help="for the plugin: --argument tile-size=2"
    )
    parser.add_argument("--only", choices=GENERATORS, help="only the seeds of this generator")
    parser.add_argument("--integers", action="store_true", help="no floating point, for -Ofast")
    args = parser.parse_args()
    if args.seed is not None:
        args.first, args.count = args.seed, 1
    if args.first < 0:
        parser.error("a seed cannot be negative")
    return args


def main() -> int:
    args = parse_arguments()
    with toolchain.scratch() as folder:
        settings = Settings(
            args.plugin,
            folder,
            flags=tuple(shlex.split(args.flags)),
            reals=not args.integers,
            arguments=tuple(args.argument),
            deadline=time.monotonic() + args.seconds,
        )
        if args.seed is not None:
            save(args.seed, settings)
        seeds = list(range(args.first, args.first + args.count))
        if args.only:
            seeds = [seed for seed in seeds if Variant.of(seed).generator is GENERATORS[args.only]]
        outcomes = check(seeds, settings, args.jobs)
    summarise(outcomes)
    failed = failures(outcomes)
    if failed and args.seed is None:
        print(f"to reproduce the first: {reproducer(failed[0].seed, settings)}")
    return toolchain.conclude(sum(not outcome.failure for outcome in outcomes), len(failed))


if __name__ == "__main__":
    sys.exit(main())
