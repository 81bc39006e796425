"""Compare what plain GCC and the plugin make of programs that come from elsewhere."""

import re
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from testsuite import toolchain
from testsuite.toolchain import cached, compiler, digest, run, scratch

# The command line and the time of day must not reach the assembly.
REPEATABLE = ["-w", "-gno-record-gcc-switches", "-frandom-seed=0", "-fno-lto", "-ffp-contract=off"]
# The model of such a call leaves copies of its descriptors, even if it comes to nothing.
MODELLED_CALL = re.compile(rb"_gfortran_(cshift0|eoshift0|spread|reshape)")
PLAIN_SECONDS = 5
# A program that only just finishes under plain GCC must not fail with the plugin through noise.
PLUGIN_SECONDS = 4 * PLAIN_SECONDS


@dataclass
class Test:
    name: str
    source: Path
    flags: list[str]
    other_sources: list[Path] = field(default_factory=list)


@dataclass
class Verdict:
    outcome: str
    failed: bool = False
    fired: set[str] = field(default_factory=set)


def assemble(test: Test, extra: list[str], folder: Path) -> toolchain.Result:
    hide_folder = [f"-fdebug-prefix-map={folder}=.", f"-fprofile-prefix-path={folder}"]
    flags = [*test.flags, *REPEATABLE, *hide_folder, "-fprofile-dir=.", *extra]
    command = [*compiler(test.source), *flags, "-S", test.source, "-o", "test.s"]
    return run(command, folder, SOURCE_DATE_EPOCH="0")


def assembly_digest(folder: Path) -> str:
    return digest((folder / "test.s").read_bytes())


def execute(test: Test, folder: Path, seconds: int) -> list[int | str] | None:
    """Link and run the folder's assembly; None when it is not a whole program."""
    inputs = ["test.s", *test.other_sources]
    if run([*compiler(test.source), *test.flags, "-w", *inputs, "-lm"], folder).returncode:
        return None
    done = run(["timeout", "600", "./a.out"], folder, seconds)
    return [done.returncode, digest(done.stdout)]


def plain_assembly(test: Test) -> str | None:
    def compute() -> str | None:
        with scratch() as folder:
            return None if assemble(test, [], folder).returncode else assembly_digest(folder)

    key = ("assembly", test.source, test.source.read_bytes(), test.flags, REPEATABLE)
    return cached(key, compute)


def plain_behaviour(test: Test) -> list[int | str] | None:
    """What the plain build does; None unless it succeeds, and twice in the same way."""

    def compute() -> list[int | str] | None:
        with scratch() as folder:
            assemble(test, [], folder)
            first = execute(test, folder, PLAIN_SECONDS)
            if not first or first[0] != 0:
                return None
            return first if first == execute(test, folder, PLAIN_SECONDS) else None

    return cached(("behaviour", plain_assembly(test), test.flags), compute)


def judge(test: Test, plugin: Path) -> Verdict:
    plain = plain_assembly(test)
    if plain is None:
        return Verdict("rejected by plain GCC")
    with scratch() as folder:
        done = assemble(test, toolchain.checked_plugin(plugin), folder)
        if done.returncode:
            if assemble(test, ["-fchecking"], folder).returncode:
                return Verdict("rejected by plain GCC")
            return Verdict(toolchain.first_error(done.stderr), failed=True)
        fired = toolchain.fired(done.stderr)
        if assembly_digest(folder) == plain:
            return Verdict("same assembly", fired=fired)
        expected = plain_behaviour(test)
        if expected and execute(test, folder, PLUGIN_SECONDS) != expected:
            return Verdict("behaves differently", True, fired)
        if not fired and MODELLED_CALL.search((folder / "test.s").read_bytes()):
            return Verdict("only modelled")
    if not fired:
        return Verdict("code changed without a remark", failed=True)
    outcome = "transformed, same behaviour" if expected else "transformed, only compiled"
    return Verdict(outcome, fired=fired)


def compare_all(tests: Iterable[Test], plugin: Path, jobs: int) -> int:
    """Print each difference as it is found, then the totals; give the exit status."""
    outcomes: Counter[str] = Counter()
    fired: Counter[str] = Counter()
    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for test, verdict in pool.map(lambda test: (test, judge(test, plugin)), tests):
            fired.update(verdict.fired)
            if verdict.failed:
                failed += 1
                print(f"FAIL {test.name} {' '.join(test.flags)}: {verdict.outcome}", flush=True)
            else:
                outcomes[verdict.outcome] += 1
    for name, count in [*sorted(outcomes.items()), *sorted(fired.items())]:
        print(f"{count:7} {name}")
    return toolchain.conclude(outcomes.total() - outcomes["rejected by plain GCC"], failed)
