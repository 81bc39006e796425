"""Build and run a batch of generated programs, which share one unit and one link."""

import bisect
import filecmp
import functools
import itertools
import math
import re
import time
from dataclasses import dataclass, field
from pathlib import Path

from testsuite import toolchain
from testsuite.random.program import Program
from testsuite.random.variant import Variant
from testsuite.toolchain import cached, compiler, run, scratch

HERE = Path(__file__).resolve().parent
COMMON = ["-w", "-ffp-contract=off"]
RUN_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0", "OMP_WAIT_POLICY": "passive"}
# Plain GCC needs a small part of either. A compiler that exceeds one has failed.
COMPILER_SECONDS = 10
COMPILER_BYTES = 1 << 30
REMARK = re.compile(r"^unit\.\w+:(\d+):\d+: optimized: +affopt-(\w+):", re.M)
FUNCTION_IN_ERROR = re.compile(r"(?:In function|In member function|In constructor) .*?_(\d+)\b")
Row = list[str]  # a line of the driver's: seed, wait status, two counts, a checksum a call


@dataclass(frozen=True)
class Settings:
    plugin: Path
    drivers: Path  # a folder for the compiled driver
    flags: tuple[str, ...] = ()
    reals: bool = True
    arguments: tuple[str, ...] = ()  # for the plugin
    deadline: float = math.inf  # on the monotonic clock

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
    guard_counts: tuple[int, int] | None = None  # of the fast path and the fallback, if counted


class BuildError(Exception):
    def __init__(self, log: str) -> None:
        lines = [line for line in log.splitlines() if "optimized:" not in line]
        super().__init__(toolchain.first_error("\n".join(lines)))
        self.suspects = [int(seed) for seed in FUNCTION_IN_ERROR.findall(log)]


def compile_driver(settings: Settings) -> None:
    command = [*compiler("driver.c"), "-O2", *settings.target_flags, "-c", HERE / "driver.c"]
    run(command, settings.drivers).check_returncode()


def plugin_argument(text: str) -> str:
    return f"-fplugin-arg-affopt-{text}"


@functools.cache
def counting_twin(plugin: Path) -> Path | None:
    """The same objects linked with count-guards.cc, if make has done that since it built them."""
    for built in toolchain.BUILD.glob("gcc-*/affopt.so"):
        twin = built.parent / "counting" / built.name
        is_fresh = twin.exists() and twin.stat().st_mtime >= built.stat().st_mtime
        if is_fresh and filecmp.cmp(built, plugin):
            return twin
    return None


class Batch:
    def __init__(self, seeds: list[int], settings: Settings) -> None:
        self.seeds, self.settings = seeds, settings
        self.variant = Variant.of(seeds[0])
        generator = self.variant.generator
        self.programs: list[Program] = [generator.generate(seed, settings.reals) for seed in seeds]
        texts = [generator.PRELUDE, *(program.text for program in self.programs)]
        self.text = "".join(texts)
        self.callers = "".join(program.caller for program in self.programs)
        self.last_lines = list(itertools.accumulate(text.count("\n") for text in texts))
        self.unit = f"unit{self.variant.suffix}"
        self.input = "".join(
            " ".join(map(str, [p.seed, len(p.calls), *itertools.chain(*p.calls)])) + "\n"
            for p in self.programs
        )

    def reference_flags(self) -> list[str]:
        """Unoptimised code compiles quickly, and shares no fault with the optimiser."""
        return ["-O0", *self.settings.target_flags]

    def plain_flags(self) -> list[str]:
        return [self.variant.level, *self.settings.flags]

    def plugin_flags(self, twin: Path | None = None) -> list[str]:
        plugin, arguments = twin or self.settings.plugin, list(self.settings.arguments)
        size_is_open = not any(argument.startswith("tile-size") for argument in arguments)
        if self.variant.tile_size and size_is_open:
            arguments.append(f"tile-size={self.variant.tile_size}")
        loaded = toolchain.checked_plugin(plugin, self.variant.unlimited)
        loaded += [] if self.variant.verifies else ["-fno-checking"]
        return [*loaded, *map(plugin_argument, arguments), *self.plain_flags()]

    def command(self, flags: list[str], source: str = "") -> list[str]:
        language = self.variant.language_flags
        return [*compiler(self.unit), *COMMON, *language, *flags, source or self.unit]

    def build(self, command: toolchain.Command, folder: Path) -> str:
        # Sanitizers and the like slow plain GCC down too.
        seconds = (COMPILER_SECONDS + len(self.programs)) * (3 if self.settings.flags else 1)
        built = run(["prlimit", f"--data={COMPILER_BYTES}", *command], folder, seconds)
        if built.returncode:
            raise BuildError(built.stderr)
        return built.stderr

    def compiled_callers(self, folder: Path) -> list[str]:
        """Fortran's are not worth optimising. They need the modules of the unit in the folder."""
        if not self.callers:
            return []
        name = f"callers{self.variant.suffix}"
        command = [*self.command(self.reference_flags(), name), "-c"]

        def compute() -> str:
            (folder / name).write_text(self.callers)
            self.build(command, folder)
            return (folder / "callers.o").read_bytes().hex()

        code = cached((self.text, self.callers, command), compute)
        (folder / "callers.o").write_bytes(bytes.fromhex(code))
        return ["callers.o"]

    def build_and_run(self, flags: list[str], folder: Path) -> tuple[str, str]:
        log = self.build([*self.command(flags), "-pipe", "-c"], folder)
        objects = [*self.compiled_callers(folder), self.settings.drivers / "driver.o"]
        link = [*self.command(flags, "unit.o"), *objects, "-rdynamic", "-lm", "-ldl"]
        log += self.build(link, folder)
        done = run(["./a.out"], folder, stdin=self.input, **RUN_ENVIRONMENT)
        done.check_returncode()
        return log, done.stdout

    def execute(self, flags: list[str]) -> tuple[str, list[Row]]:
        """The compiler's log, and the driver's line for each program."""
        with scratch() as folder:
            (folder / self.unit).write_text(self.text)
            if "-fprofile-use" in flags:
                training = [flag.replace("-fprofile-use", "-fprofile-generate") for flag in flags]
                self.build_and_run(training, folder)
            log, output = self.build_and_run(flags, folder)
        return log, [line.split() for line in output.splitlines()]

    def reference(self, flags: list[str]) -> list[Row]:
        driver = (HERE / "driver.c").read_text()
        key = (self.text, self.callers, self.input, self.command(flags), driver)
        return cached(key, lambda: self.execute(flags)[1])

    def outcomes(self, expected: list[Row] | None = None) -> list[Outcome]:
        """One for each program, or fewer once the deadline has passed."""
        if time.monotonic() > self.settings.deadline:
            return []
        expected = expected or self.reference(self.reference_flags())
        twin = counting_twin(self.settings.plugin) if self.variant.counts_guards else None
        try:
            log, rows = self.execute(self.plugin_flags(twin))
        except BuildError as error:
            return self.after_build_error(error, dict(zip(self.seeds, expected, strict=True)))
        outcomes = [
            Outcome(int(row[0]), guard_counts=(int(row[2]), int(row[3])) if twin else None)
            for row in rows
        ]
        for line, name in REMARK.findall(log):
            if position := bisect.bisect_left(self.last_lines, int(line)):
                outcomes[position - 1].fired.add(name)
        for program, outcome, good, seen in zip(
            self.programs, outcomes, expected, rows, strict=True
        ):
            if difference(program, good, seen):
                self.judge(program, outcome, good, seen)
        return outcomes

    def judge(self, program: Program, outcome: Outcome, unoptimised: Row, seen: Row) -> None:
        """A program differs from -O0. Plain GCC at the same level shows whose fault that is."""
        plain = Batch([program.seed], self.settings).reference(self.plain_flags())[0]
        expected = list(unoptimised)
        for call in range(3, len(program.calls), 4) if program.passes_array_twice else []:
            # Fortran forbids such a call, so it has no right result once plain GCC changes it.
            if plain[4 + call] != unoptimised[4 + call]:
                expected[4 + call] = plain[4 + call] = seen[4 + call]
        outcome.failure = difference(program, expected, seen)
        outcome.blames_plugin = not difference(program, expected, plain)

    def after_build_error(self, error: BuildError, expected: dict[int, Row]) -> list[Outcome]:
        """Splits off the program that the error names, or else halves the batch."""
        seeds = self.seeds
        if len(seeds) == 1:
            try:
                self.reference(["-fchecking", *self.plain_flags()])
            except BuildError:
                return [Outcome(seeds[0], str(error), blames_plugin=False)]
            return [Outcome(seeds[0], str(error))]
        first = [seed for seed in error.suspects if seed in seeds][-1:] or seeds[: len(seeds) // 2]
        outcomes = []
        for part in (first, [seed for seed in seeds if seed not in first]):
            outcomes += Batch(part, self.settings).outcomes([expected[seed] for seed in part])
        if not any(outcome.failure for outcome in outcomes):
            return [Outcome(seeds[0], f"in one unit with seeds {seeds}: {error}"), *outcomes[1:]]
        return outcomes


def difference(program: Program, expected: Row, actual: Row) -> str:
    if expected[1] != "0":
        return f"the reference dies with wait status {expected[1]}"
    for call, (good, seen) in enumerate(zip(expected[4:], actual[4:], strict=True)):
        if good != seen:
            what = f"wait status {actual[1]}" if seen == "0" else "wrong result"
            layout = ["", ", may overlap", "", ", in place"][call % 4]
            layout += ", odd layouts" * (call % 3 == 2)
            return f"{what} in call {call} (sizes {program.calls[call]}{layout})"
    return ""
