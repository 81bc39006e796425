"""Build and run a batch of generated programs, which share one unit and one link."""

import bisect
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from testsuite import toolchain
from testsuite.random import c_program, fortran_program
from testsuite.random.program import Program
from testsuite.toolchain import cached, compiler, run, scratch

HERE = Path(__file__).resolve().parent
COMMON = ["-w", "-ffp-contract=off"]
RUN_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0", "OMP_WAIT_POLICY": "passive"}
BLOCK = 200


@dataclass(frozen=True)
class Variant:
    """How a program is built. It follows from the seed, so that a seed reproduces a failure."""

    suffix: str
    level: str
    unlimited: bool
    counts_guards: bool

    @staticmethod
    def of(seed: int) -> "Variant":
        fortran = seed % 5 == 4
        # Counting adds stores to the code under test, so half of the programs go without.
        counts = not fortran and seed // BLOCK % 2 == 0
        level = "-O3" if seed % 2 else "-O2"
        return Variant(".f90" if fortran else ".c", level, seed // 10 % 4 != 3, counts)


@dataclass(frozen=True)
class Settings:
    plugin: Path
    drivers: Path  # a folder for the compiled driver
    flags: tuple[str, ...] = ()
    reals: bool = True

    @property
    def target_flags(self) -> list[str]:
        """Those that the driver and the reference must share with the build under test."""
        return [flag for flag in self.flags if flag.startswith(("-m", "-fsanitize", "-fopenmp"))]


@dataclass
class Outcome:
    seed: int
    failure: str = ""
    blames_plugin: bool = True
    fired: set[str] = field(default_factory=set)
    guard_counts: tuple[int, int] = (0, 0)


class BuildError(Exception):
    pass


def compile_driver(settings: Settings) -> None:
    command = [*compiler("driver.c"), "-O2", *settings.target_flags, "-c", HERE / "driver.c"]
    run(command, settings.drivers).check_returncode()


class Batch:
    def __init__(self, seeds: list[int], settings: Settings) -> None:
        self.settings = settings
        self.variant = Variant.of(seeds[0])
        language = c_program if self.variant.suffix == ".c" else fortran_program
        self.programs: list[Program] = [language.generate(seed, settings.reals) for seed in seeds]
        texts = [language.PRELUDE, *(program.text for program in self.programs)]
        self.text = "".join(texts)
        self.last_lines = list(itertools.accumulate(text.count("\n") for text in texts))
        self.unit = f"unit{self.variant.suffix}"
        self.input = "".join(
            " ".join(map(str, [p.seed, len(p.calls), *itertools.chain(*p.calls)])) + "\n"
            for p in self.programs
        )

    def plain_flags(self) -> list[str]:
        return [self.variant.level, *self.settings.flags]

    def plugin_flags(self) -> list[str]:
        loaded = toolchain.checked_plugin(self.settings.plugin, self.variant.unlimited)
        return [*loaded, *self.plain_flags()]

    def command(self, flags: list[str]) -> list[str]:
        free_form = ["-ffree-line-length-none"] if self.variant.suffix == ".f90" else []
        return [*compiler(self.unit), *COMMON, *free_form, *flags, self.unit]

    def build_and_run(self, flags: list[str], folder: Path, **env: str) -> tuple[str, str]:
        link = [self.settings.drivers / "driver.o", "-rdynamic", "-lm", "-ldl"]
        built = run([*self.command(flags), *link], folder, 30 + 2 * len(self.programs), **env)
        if built.returncode:
            raise BuildError(toolchain.first_error(built.stderr))
        done = run(["./a.out"], folder, stdin=self.input, **RUN_ENVIRONMENT)
        done.check_returncode()
        return built.stderr, done.stdout

    def execute(self, flags: list[str], **env: str) -> tuple[str, list[list[str]]]:
        """The compiler's log, and the driver's line for each program."""
        with scratch() as folder:
            (folder / self.unit).write_text(self.text)
            if "-fprofile-use" in flags:
                training = [flag.replace("-fprofile-use", "-fprofile-generate") for flag in flags]
                self.build_and_run(training, folder)
            log, output = self.build_and_run(flags, folder, **env)
        return log, [line.split() for line in output.splitlines()]

    def reference(self, flags: list[str]) -> list[list[str]]:
        key = (self.text, self.input, flags, (HERE / "driver.c").read_text())
        return cached(key, lambda: self.execute(flags)[1])

    def outcomes(self) -> list[Outcome]:
        # The reference is unoptimised: it compiles quickly, and shares no fault with the optimiser.
        expected = self.reference(["-O0", *self.settings.target_flags])
        env = {"AFFOPT_COUNT_GUARDS": "1"} if self.variant.counts_guards else {}
        try:
            log, rows = self.execute(self.plugin_flags(), **env)
        except BuildError as error:
            return self.after_build_error(str(error))
        outcomes = [Outcome(int(row[0]), guard_counts=(int(row[2]), int(row[3]))) for row in rows]
        for line, name in toolchain.REMARK.findall(log):
            if line and (position := bisect.bisect_left(self.last_lines, int(line))):
                outcomes[position - 1].fired.add(name)
        for position, outcome in enumerate(outcomes):
            outcome.failure = difference(
                self.programs[position], expected[position], rows[position]
            )
            if outcome.failure:
                outcome.blames_plugin = self.plain_gcc_is_right(outcome.seed, expected[position])
        return outcomes

    def plain_gcc_is_right(self, seed: int, expected: list[str]) -> bool:
        alone = Batch([seed], self.settings)
        return not difference(alone.programs[0], expected, alone.reference(self.plain_flags())[0])

    def after_build_error(self, error: str) -> list[Outcome]:
        seeds = [program.seed for program in self.programs]
        if len(seeds) == 1:
            try:
                self.reference(["-fchecking", *self.plain_flags()])
            except BuildError:
                return [Outcome(seeds[0], error, blames_plugin=False)]
            return [Outcome(seeds[0], error)]
        outcomes = [each for seed in seeds for each in Batch([seed], self.settings).outcomes()]
        if not any(outcome.failure for outcome in outcomes):
            outcomes[0].failure = f"only in one unit with seeds {seeds}: {error}"
        return outcomes


def difference(program: Program, expected: list[str], actual: list[str]) -> str:
    """Compare two lines of the driver's: seed, wait status, two counts, a checksum a call."""
    if expected[1] != "0":
        return f"the reference dies with wait status {expected[1]}"
    for call, (good, seen) in enumerate(zip(expected[4:], actual[4:], strict=True)):
        if good != seen:
            what = f"wait status {actual[1]}" if seen == "0" else "wrong result"
            layout = ", may overlap" * (call % 2) + ", odd layouts" * (call % 3 == 2)
            return f"{what} in call {call} (sizes {program.calls[call]}{layout})"
    return ""


def batches(seeds: Iterable[int], size: int = 20) -> list[list[int]]:
    """Group seeds that are built alike. Groups keep to blocks, so that their references recur."""
    groups: dict[tuple[int, Variant], list[int]] = {}
    for seed in seeds:
        groups.setdefault((seed // BLOCK, Variant.of(seed)), []).append(seed)
    return [
        group[start : start + size]
        for group in groups.values()
        for start in range(0, len(group), size)
    ]
