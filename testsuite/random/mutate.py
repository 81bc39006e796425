"""Switch off legality checks in a copy of the source.

Without any one of them, a random program must go wrong, or else the test that is written for it
must fail. Without only the candidates' own tests, no program may go wrong: the check of the plan
must reject what these would have.
"""

import fnmatch
import re
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from testsuite import toolchain
from testsuite.random.batch import Batch, Outcome, Settings, compile_driver, plugin_argument
from testsuite.random.run import check, failures
from testsuite.random.variant import batches

MAKE = ["make", "CFLAGS=-O1 -w", "CXXFLAGS=-O0"]


@dataclass
class Edit:
    file: str  # below plugin/core
    check: str
    without: str


# The call stays, as it also tells the guard which arrays to compare.
FINAL_CHECK = Edit(
    "pipeline.c",
    "ao_verify_plan(scop, &offer.plan)",
    "(ao_verify_plan(scop, &offer.plan), AO_NO_REFUSAL)",
)
ORDER_TESTS = [
    Edit("schedule/legality.c", "a->conditions.n || b->conditions.n", "true"),
    Edit("orders.c", "ao_verify_plan(scop, &plan)", "AO_NO_REFUSAL"),
]
DISTANCE_TEST = Edit("schedule/fusion.c", "needed = needed_delay(scop, a, b);", "needed = 0;")

MUTATIONS = {
    "arrays-overlap": [
        Edit(
            "model/overlap.c",
            "scop->no_alias[a->array->index] |= (uint64_t)1 << b->array->index;",
            "(void)0;",
        )
    ],
    "last-element": [
        Edit(
            "codegen/guard.c",
            "extreme(lowering, span->highs, origin, AO_OP_MAX)",
            "extreme(lowering, span->highs, ao_poly_offset(origin, 8), AO_OP_MAX)",
        )
    ],
    "field-overwritten": [
        Edit(
            "extract/fields.c", "check_no_alias(scop, field_bytes(scop, &field), store->bytes);", ""
        )
    ],
    "unit-stride": [
        Edit(
            "model/assumptions.c",
            "ao_add_check(scop, AO_CHECK_ZERO, reason, p);",
            "if (reason != AO_BECAUSE_LAYOUT) ao_add_check(scop, AO_CHECK_ZERO, reason, p);",
        )
    ],
    "rows-overlap": [
        Edit(
            "extract/subscripts.c",
            "return assume_within_extent(scop, accesses, d, extent);",
            "return true;",
        )
    ],
    "index-wraps": [
        Edit(
            "extract/domains.c",
            "assume_within(struct ao_scop *scop, ao_poly room, int block)\n{",
            "assume_within(struct ao_scop *scop, ao_poly room, int block)\n{ return true;",
        )
    ],
    "source-overwritten": [
        Edit("storage/forwarding.c", "overwrites(scop, load, writer, flow))", "false)")
    ],
    "table-rows-overlap": [
        Edit("model/overlap.c", "!array->is_written || check_no_alias", "true || check_no_alias")
    ],
    "table-unsorted": [
        Edit("codegen/row-checks.c", "ao_build_assign(builder, cursor, run[0]);", "")
    ],
    "share-ends": [
        Edit(
            "extract/collapsed.c",
            "ao_poly_sub(end, place)};",
            "ao_poly_sub(place, c->first_column)};",
        )
    ],
    "batch-rows": [Edit("extract/batches.c", "!goes_on(inner, p)", "false")],
    "loads-ahead": [Edit("model/transposition.c", "return !store ||", "return true ||")],
    "buffer-kept": [Edit("buffer/flow.c", "if (effects.flags & AO_KEPT)", "if (false)")],
    # The check of the plan stands behind each of the rest.
    "order": [*ORDER_TESTS, FINAL_CHECK],
    "shift": [DISTANCE_TEST, FINAL_CHECK],
    "shared-scalar": [
        Edit("schedule/fusion.c", "if (ao_share_scalars(scop, a, b))", "if (false)"),
        FINAL_CHECK,
    ],
    "code-between": [
        Edit("schedule/fusion.c", "!depends(scop, between, s->all.at[b])", "true"),
        FINAL_CHECK,
    ],
    "element-shared": [
        Edit("storage/promotion.c", "ao_may_conflict(scop, witness, other, loop->depth)", "false"),
        FINAL_CHECK,
    ],
}


def always(file: str, check: str, verdict: str) -> list[Edit]:
    return [Edit(file, check, f"(({check}), {verdict})")]


# These guard against what the generators do not write, such as flags and unreadable pages.
BY_TEST = {
    "tile/alternating-grids": always("extract/alternation.c", "phis_come_back(a)", "true"),
    "tile/batches": always("extract/batches.c", "fills_box(scop, outer)", "true"),
    "tile/collapsed-shares": always("extract/collapsed.c", "child->first_insn > test", "false"),
    "tile/masked-edges": [
        Edit("codegen/tile.c", "tile->active, loaded, idle", "tile->active, loaded, loaded")
    ],
    "reorder/aligned-scratch-row": always(
        "storage/expansion.c", "ao_poly_constant_term(size) > AO_WIDEST_ELEMENT", "false"
    ),
    "reorder/band-leaves-its-bound": always(
        "codegen/loops.c", "is_within_source_loops(loop)", "true"
    ),
    "reorder/flags-in-arms.c": [Edit("extract/extract.c", "ao_protect_flags(scop);", "")],
    "reorder/flags-of-invariants": [Edit("model/flags.c", "pin_to_arms(scop, leaf);", "")],
    "hoist/retyped-cell": always("extract/arrays.c", "is_retyped(scop, array)", "false"),
    "forward/workspace-under-limits": [
        Edit("model/flow.c", "!follows_from_lengths(check, lengths)", "false")
    ],
    "forward/workspace-under-limits.c": always(
        "model/flow.c", "is_tested_positive(scop, ao_extent(scop, loop), block)", "true"
    ),
    "forward/workspace-": [Edit("storage/forwarding.c", "keep_carried_contents(scop);", "")],
    "reorder/conversion-under-condition": always(
        "model/lanes.c", "insn->flags & AO_INSN_MAY_TRAP", "false"
    ),
    "reorder/exit-before-free": always(
        "extract/loop-buffers.c", "exits_while_allocated(scop, buffer)", "false"
    ),
    "reorder/half-vector-flags": always(
        "codegen/loops.c", "loop->size < FLOATS_IN_LEAST_VECTOR", "false"
    ),
    "reorder/in-place-longer-rows": always(
        "model/in-place.c",
        "stay_in_rows_of(scop, first, store) && stay_in_rows_of(scop, second, store)",
        "true",
    ),
    "reorder/quiet-comparison-at-edge": always(
        "codegen/kernel.c", "ao_vectors_change_results(scop, kernel->body)", "false"
    ),
    "reorder/quiet-comparisons-after-us": always(
        "codegen/operations.c", "insn->flags & AO_INSN_IS_QUIET", "false"
    ),
    "reorder/row-held-before-store": [
        Edit(
            "model/overlap.c", "AO_EACH (row, table->held)", "if (false) AO_EACH (row, table->held)"
        )
    ],
    "reorder/row-table-changes": always(
        "model/overlap.c", "may_reach_table(scop, other, table)", "false"
    ),
    "reorder/row-table-gaps": [
        Edit("extract/row-tables.c", "return assume_no_gaps(scop, used) &&", "return")
    ],
    "unit/verify": [
        Edit("model/verify-storage.c", "users.n && !ao_is_empty(", "false && !ao_is_empty(")
    ],
    "forward/empty-object-in-buffer": always(
        "extract/temporaries.c", "insn->write->size > 0", "true"
    ),
}
EXPERIMENT = "final-check-alone"


@contextmanager
def mutated(name: str, edits: list[Edit], tree: Path, jobs: int) -> Iterator[None]:
    """Builds the plugin in `tree` with the edits, and takes them back afterwards."""
    originals: dict[Path, str] = {}
    for edit in edits:
        path = tree / "plugin" / "core" / edit.file
        source = path.read_text()
        if source.count(edit.check) != 1:
            sys.exit(f"{name}: {edit.file} no longer holds `{edit.check}` just once")
        originals.setdefault(path, source)
        path.write_text(source.replace(edit.check, edit.without))
    done = toolchain.run([*MAKE, f"-j{jobs}"], tree)
    if done.returncode:
        sys.exit(f"{name}: {toolchain.first_error(done.stderr)}")
    yield
    for path, source in originals.items():
        path.write_text(source)


def fails_test(name: str, tree: Path, jobs: int) -> bool:
    done = toolchain.run([*MAKE, f"-j{jobs}", "check", f"TESTS={name}"], tree)
    failure = re.search(r"^FAIL: (?!.*does not compile)(.*)", done.stdout, re.M)
    print(f"{name}:", f"caught by {failure[1]}" if failure else "FAIL: missed", flush=True)
    return failure is not None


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


def rejected_plans(settings: Settings, seeds: range, jobs: int) -> int:
    def count(group: list[int]) -> int:
        batch = Batch(group, settings)
        with toolchain.scratch() as folder:
            (folder / batch.unit).write_text(batch.text)
            flags = [*batch.plugin_flags(), plugin_argument("dump")]
            toolchain.run([*batch.command(flags), "-S"], folder)
            dumps = [dump.read_text(errors="replace") for dump in folder.glob("*.affopt")]
        return sum(dump.count("rejected by the check") for dump in dumps)

    with ThreadPoolExecutor(jobs) as pool:
        return sum(pool.map(count, batches(seeds)))


def fails_program(name: str, mutant: Settings, sound: Settings, seeds: range, jobs: int) -> bool:
    caught = first_catch(mutant, sound, seeds, jobs)
    verdict = f"caught by seed {caught.seed}: {caught.failure}" if caught else "FAIL: missed"
    print(f"{name}: {verdict}", flush=True)
    return caught is not None


def final_check_suffices(mutant: Settings, sound: Settings, seeds: range, jobs: int) -> bool:
    rejected, usually = (rejected_plans(each, seeds, jobs) for each in (mutant, sound))
    wrong = failures(check(seeds, mutant, jobs))
    passes = rejected > usually and not wrong
    print(
        f"{EXPERIMENT}: {'' if passes else 'FAIL: '}{len(wrong)} of {len(seeds)} programs wrong, "
        f"{rejected} plans rejected, against {usually} with the candidates' tests"
    )
    return passes


def main() -> int:
    parser = toolchain.argument_parser(__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs of the checks' names")
    parser.add_argument(
        "--count",
        type=toolchain.positive,
        help=f"programs at most: 10000, or 1000 for {EXPERIMENT}",
    )
    args = parser.parse_args()
    results = []
    with toolchain.scratch() as tree:
        for file in ("Makefile", "README.md", "LICENSE"):
            shutil.copy(toolchain.ROOT / file, tree)
        for folder in ("doc", "include", "plugin", "testsuite"):
            shutil.copytree(toolchain.ROOT / folder, tree / folder)
        sound = Settings(args.plugin, tree)
        mutant = replace(sound, plugin=tree / "affopt.so")
        compile_driver(sound)
        for name, edits in (
            MUTATIONS | BY_TEST | {EXPERIMENT: [*ORDER_TESTS, DISTANCE_TEST]}
        ).items():
            if not any(fnmatch.fnmatch(name, glob) for glob in args.patterns):
                continue
            with mutated(name, edits, tree, args.jobs):
                if name == EXPERIMENT:
                    seeds = range(args.count or 1000)
                    results.append(final_check_suffices(mutant, sound, seeds, args.jobs))
                elif name in BY_TEST:
                    results.append(fails_test(name, tree, args.jobs))
                else:
                    seeds = range(args.count or 10000)
                    results.append(fails_program(name, mutant, sound, seeds, args.jobs))
    return toolchain.conclude(results.count(True), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
