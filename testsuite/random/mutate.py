"""Switch off legality checks one at a time, in a copy of the source. Random programs must see."""

import fnmatch
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from testsuite import toolchain
from testsuite.random.batch import Batch, Outcome, Settings, compile_driver
from testsuite.random.variant import batches


@dataclass
class Mutation:
    name: str
    file: str  # below plugin/core
    check: str
    without: str


MUTATIONS = [
    Mutation(
        "arrays-overlap",
        "guard/overlap.c",
        "*entry(scop, a->array, b->array) = AO_OVERLAP_CHECKED;",
        "(void)0;",
    ),
    Mutation(
        "last-element",
        "lower/guard.c",
        "extreme(lowering, spans[i].highs, origin, AO_OP_MAX)",
        "extreme(lowering, spans[i].highs, ao_poly_offset(origin, 8), AO_OP_MAX)",
    ),
    Mutation(
        "field-overwritten",
        "guard/fields.c",
        "check_apart(scop, field_bytes(scop, &field), store->bytes);",
        "(void)check_apart;",
    ),
    Mutation(
        "unit-stride",
        "guard/assumptions.c",
        "ao_add_check(scop, AO_CHECK_ZERO, reason, p);",
        "if (reason != AO_BECAUSE_LAYOUT) ao_add_check(scop, AO_CHECK_ZERO, reason, p);",
    ),
    Mutation(
        "rows-overlap",
        "stride/shape.c",
        "return assume_within_extent(scop, accesses, d, extent);",
        "return true;",
    ),
    Mutation(
        "index-wraps",
        "scop/domains.c",
        "static bool assume_within(struct ao_scop *scop, ao_poly room, int block)\n{",
        "static bool assume_within(struct ao_scop *scop, ao_poly room, int block)\n{ return true;",
    ),
    Mutation("shift", "fuse/fuse.c", "delay(scop, *b, ao_number(scop, needed));", ""),
    Mutation("shared-scalar", "scop/dependences.c", "first[v] && second[v] &&", "false &&"),
    Mutation("code-between", "fuse/fuse.c", "!depends(scop, between, b)", "true"),
    Mutation(
        "source-overwritten",
        "forward/copies.c",
        "overwrites(scop, load, writer, flow))",
        "false)",
    ),
    Mutation(
        "element-shared",
        "hoist/elements.c",
        "ao_conflict(scop, witness, other, element->loop->depth)",
        "false",
    ),
    Mutation("buffer-kept", "buffer/flow.c", "if (effects.flags & AO_KEPT)", "if (false)"),
]


def build_mutant(mutation: Mutation, tree: Path) -> None:
    path = tree / "plugin" / "core" / mutation.file
    source = path.read_text()
    if source.count(mutation.check) != 1:
        sys.exit(f"{mutation.name}: {mutation.file} no longer holds `{mutation.check}` just once")
    path.write_text(source.replace(mutation.check, mutation.without))
    done = toolchain.run(["make", "-j2", "CFLAGS=-O1 -w", "CXXFLAGS=-O0"], tree)
    if done.returncode:
        sys.exit(f"{mutation.name}: {toolchain.first_error(done.stderr)}")
    path.write_text(source)


def first_catch(mutant: Settings, sound: Settings, seeds: range, jobs: int) -> Outcome | None:
    """A program that the mutant miscompiles and the plugin does not. A crash of GCC is too easy."""

    def catch(group: list[int]) -> Outcome | None:
        for outcome in Batch(group, mutant).outcomes():
            miscompiled = outcome.blames_plugin and " in call " in outcome.failure
            if miscompiled and not Batch([outcome.seed], sound).outcomes()[0].failure:
                return outcome
        return None

    with ThreadPoolExecutor(jobs) as pool:
        caught = next(filter(None, pool.map(catch, batches(seeds))), None)
        pool.shutdown(cancel_futures=True)
    return caught


def main() -> int:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs of the checks' names")
    parser.add_argument("--count", type=toolchain.positive, default=10000, help="programs at most")
    args = parser.parse_args()
    chosen = [m for m in MUTATIONS if any(fnmatch.fnmatch(m.name, glob) for glob in args.patterns)]
    missed = 0
    with toolchain.scratch() as tree:
        shutil.copy(toolchain.ROOT / "Makefile", tree)
        for folder in ("include", "plugin"):
            shutil.copytree(toolchain.ROOT / folder, tree / folder)
        sound = Settings(args.plugin, tree)
        compile_driver(sound)
        for mutation in chosen:
            build_mutant(mutation, tree)
            mutant = replace(sound, plugin=tree / "affopt.so")
            caught = first_catch(mutant, sound, range(args.count), args.jobs)
            verdict = (
                f"caught by seed {caught.seed}: {caught.failure}" if caught else "FAIL: missed"
            )
            print(f"{mutation.name}: {verdict}", flush=True)
            missed += not caught
    return toolchain.conclude(len(chosen) - missed, missed)


if __name__ == "__main__":
    sys.exit(main())
