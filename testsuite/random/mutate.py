"""Switch off legality checks in a copy of the source.

Without any one of them, a random program must go wrong. Without only the candidates' own tests,
none may: the check of the plan must reject what these would have.
"""

import fnmatch
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from testsuite import toolchain
from testsuite.random.batch import Batch, Outcome, Settings, compile_driver, plugin_argument
from testsuite.random.run import check, failures
from testsuite.random.variant import batches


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
EXPERIMENT = "final-check-alone"


def build_mutant(name: str, edits: list[Edit], tree: Path, jobs: int) -> None:
    originals: dict[Path, str] = {}
    for edit in edits:
        path = tree / "plugin" / "core" / edit.file
        source = path.read_text()
        if source.count(edit.check) != 1:
            sys.exit(f"{name}: {edit.file} no longer holds `{edit.check}` just once")
        originals.setdefault(path, source)
        path.write_text(source.replace(edit.check, edit.without))
    done = toolchain.run(["make", f"-j{jobs}", "CFLAGS=-O1 -w", "CXXFLAGS=-O0"], tree)
    if done.returncode:
        sys.exit(f"{name}: {toolchain.first_error(done.stderr)}")
    for path, source in originals.items():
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
        shutil.copy(toolchain.ROOT / "Makefile", tree)
        for folder in ("include", "plugin"):
            shutil.copytree(toolchain.ROOT / folder, tree / folder)
        sound = Settings(args.plugin, tree)
        mutant = replace(sound, plugin=tree / "affopt.so")
        compile_driver(sound)
        for name, edits in {**MUTATIONS, EXPERIMENT: [*ORDER_TESTS, DISTANCE_TEST]}.items():
            if not any(fnmatch.fnmatch(name, glob) for glob in args.patterns):
                continue
            build_mutant(name, edits, tree, args.jobs)
            if name == EXPERIMENT:
                seeds = range(args.count or 1000)
                results.append(final_check_suffices(mutant, sound, seeds, args.jobs))
                continue
            caught = first_catch(mutant, sound, range(args.count or 10000), args.jobs)
            verdict = (
                f"caught by seed {caught.seed}: {caught.failure}" if caught else "FAIL: missed"
            )
            print(f"{name}: {verdict}", flush=True)
            results.append(caught is not None)
    return toolchain.conclude(results.count(True), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
