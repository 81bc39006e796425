/* Whether a fast path is worth its code, and from which sizes on it is worth its guard. Both follow
   from the estimates of the loops as written and as planned. */
#include "cost/cost.h"

#include "affopt/loops.h"

#include <math.h>

enum {
    GUARD_CYCLES = 2,
    NO_ALIAS_CYCLES = 3,
    /* The guard may fail after all, and its cost is then a pure loss, so it counts several times.
     */
    GUARD_WEIGHT = 3,
    GUARD_REGISTERS = 4, /* beside those of the pointers */
    SAVE_CYCLES = 2,
    LOSS_WEIGHT = 10, /* against a gain of the same share */
    NARROW_VECTOR_BYTES = 16,
    GUARD_BYTES = 30,
    CALL_CYCLES = 20,
    CALL_BYTES = 80,
    CHECK_BYTES = 12,
    NO_ALIAS_BYTES = 40,
    ROW_CYCLES = 1, /* for each row of a table, against one span, and against another table: */
    MERGED_ROW_CYCLES = 5,
    ROW_CHECK_BYTES = 60,
    MERGE_BYTES = 200,
    /* Merging two tables may take so many passes over them, and a step for so many iterations. */
    MERGE_PASSES = 4,
    ITERATIONS_FOR_A_STEP = 64,
    FREE_STEPS = 64,
    DEEP_NEST = 3,
    LONGEST_EXACT_FLOOR = 23,
    LONG_LOOP = 1001,
    LARGEST_SIZE = 1 << 21,
    MOST_RUNS = 8 /* of a region in one call, that GCC's guess may count for */
};

#define CHECK_CYCLES 0.5
#define LARGEST_WORK 1e10
/* Ratios of cycles. The estimate is rough, so a new order must promise more than the same one. */
#define LEAST_GAIN 1.05
#define LEAST_GAIN_OF_ORDER 1.2
/* Processors hide more of a short loop's chains than the estimate does, some nearly half. So from
   its least size on, a new order must promise the square root of its mean gain, up to this much. */
#define SURE_GAIN 1.8
#define LENGTH_ERROR 1.125
#define BREAK_EVEN 0.99
/* The cycles that each byte of a fast path must save, in loops of AO_USUAL_SIZE. */
#define SAVING_FOR_A_BYTE 0.005
#define SAVING_FOR_A_SPARED_BYTE 0.05
/* A fast path of so many bytes must double the speed, and what it must add grows with the square.
 */
#define BYTES_FOR_DOUBLING 2500
#define SPARED_BYTES_FOR_DOUBLING 1000
#define SPARED_BYTES_FOR_DOUBLING_DEEP 1400

bool ao_is_better_order(const struct ao_scop *scop, double cycles, double before)
{
    return cycles * (scop->options->unlimited_cost || scop->options->tile_size
                         ? 1
                         : LEAST_GAIN_OF_ORDER) <
           before;
}

struct comparison {
    struct ao_scop *scop;
    const struct ao_estimate *written, *planned;
    double guard_cycles, guard_bytes;
    double row_cycles;          /* of the guard, for each iteration of */
    const struct ao_node *rows; /* a loop that walks a table */
    /* The root, or the sweep of a tiled time loop: the grid's size decides that gain. */
    const struct ao_node *worker;
    ao_poly work; /* iterations of the deepest nest */
    bool changes_order;
    double least_gain;
    ao_polys floors; /* see ao_sizes */
};

static const struct ao_node *longest_child(const struct ao_node *loop)
{
    const struct ao_node *longest = loop->children.at[0];
    AO_EACH (child, loop->children)
        longest = ao_guess_iterations(child) > ao_guess_iterations(longest) ? child : longest;
    return longest->is_loop ? longest : loop;
}

static bool changes_order(const struct ao_scop *scop)
{
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.transformation >= AO_REORDER)
            return true;
    return false;
}

/* If the fast path is a call, short runs of a nest pay neither for its frame nor for its claim on
   the registers. */
static bool has_fallback_to_spare(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    bool is_in_nest = ao_lies_in_loop(scop);
    AO_EACH (loop, loops)
        is_in_nest |= loop->depth > 0;
    return is_in_nest && changes_order(scop) &&
           !ao_poly_is_constant(ao_iterations(scop, scop->root));
}

static struct comparison compare(struct ao_scop *scop, const struct ao_estimate *written,
                                 const struct ao_estimate *planned)
{
    struct comparison c = {scop, written, planned, .worker = scop->root, .least_gain = LEAST_GAIN};
    AO_EACH (check, scop->checks) {
        bool is_no_alias = check.kind == AO_CHECK_NO_ALIAS;
        c.guard_cycles += is_no_alias ? NO_ALIAS_CYCLES : CHECK_CYCLES;
        c.guard_bytes += is_no_alias ? NO_ALIAS_BYTES : CHECK_BYTES;
        if (check.kind != AO_CHECK_ROWS_NO_ALIAS)
            continue;
        c.rows = check.tables[0]->loop;
        c.row_cycles += GUARD_WEIGHT * (check.tables[1] ? MERGED_ROW_CYCLES : ROW_CYCLES);
        c.guard_bytes += check.tables[1] ? MERGE_BYTES : ROW_CHECK_BYTES;
    }
    c.guard_cycles = GUARD_WEIGHT * (c.guard_cycles + (scop->checks.n ? GUARD_CYCLES : 0));
    c.guard_bytes += GUARD_BYTES;
    if (has_fallback_to_spare(scop)) {
        c.guard_cycles += CALL_CYCLES;
        c.guard_bytes += CALL_BYTES;
    }
    c.changes_order = changes_order(scop);
    AO_EACH (outcome, scop->outcomes)
        c.worker = outcome.time_loop ? longest_child(outcome.time_loop) : c.worker;
    c.work = ao_iterations(scop, c.worker);
    return c;
}

static double gain_at(const struct comparison *c, struct ao_sizes sizes)
{
    double rows =
        c->rows ? ao_source_trips(c->scop, c->rows, ao_extent(c->scop, c->rows), sizes) : 0;
    return ao_cycles(c->written, sizes) /
           (ao_cycles(c->planned, sizes) + c->guard_cycles + rows * c->row_cycles);
}

static struct ao_sizes sizes_at(const struct comparison *c, double size)
{
    return (struct ao_sizes){.usual = size, .floors = c->floors};
}

static double work_in(const struct comparison *c, const struct ao_node *loop, double size)
{
    double inner = 1;
    AO_EACH (child, loop->children)
        inner = child->is_loop ? fmax(inner, work_in(c, child, size)) : inner;
    return loop->parent
               ? inner * ao_source_trips(c->scop, loop, ao_extent(c->scop, loop), sizes_at(c, size))
               : inner;
}

static double work_at(const struct comparison *c, double size)
{
    if (ao_poly_is_constant(c->work) || !c->work)
        return c->work ? (double)ao_poly_constant_term(c->work) : size;
    if (c->floors.n)
        return work_in(c, c->worker, size);
    return fabs((double)c->work->at[0].coefficient) * pow(size, c->work->at[0].degree);
}

/* 2, 3, 5, 7, 11, 15, 23 and so on: the sizes at which tiles have their widest edges. */
static double next_size(double size)
{
    double power = exp2(floor(log2(size + 1)));
    if (size >= AO_USUAL_SIZE)
        return 2 * power - 1;
    return fmax(size + 1, (size + 1 < 1.5 * power ? 1.5 : 2) * power - 1);
}

/* With all loops equally long: the greatest and the mean gain, and the least size from which there
 * is no loss.
 */
struct curve {
    double best_gain, mean_gain, least_size;
};

static struct curve trace_curve(const struct comparison *c)
{
    struct curve curve = {0};
    double size = 2, sum = 0, count = 0;
    for (; size <= LARGEST_SIZE && work_at(c, size) < LARGEST_WORK; size = next_size(size)) {
        double gain = gain_at(c, sizes_at(c, size));
        ao_dump(" %.2f", gain);
        if (gain < BREAK_EVEN)
            curve = (struct curve){0};
        else if (gain >= c->least_gain && !curve.least_size)
            curve.least_size = size;
        curve.best_gain = curve.least_size ? fmax(curve.best_gain, gain) : 0;
        sum = curve.least_size ? sum + log(gain) : 0;
        count = curve.least_size ? count + 1 : 0;
        curve.mean_gain = count ? exp(sum / count) : 0;
    }
    ao_dump(" are the gains by size\n");
    return curve;
}

/* A profile has already told the cold loops from the hot. */
static bool is_known_to_be_hot(const struct ao_scop *scop)
{
    AO_EACH (nest, scop->root->children)
        if (nest->is_loop && nest->loop != AO_NONE &&
            scop->fn->loops[nest->loop].measured_iterations >= 0)
            return true;
    return false;
}

/* Pointers that the guard compares may need registers that a function of single loops would not
   have saved. Even the calls that are too small for the fast path pay for that, and the wider its
   vectors, the more of them are. */
static double loss_of_small_calls(const struct comparison *c)
{
    const struct ao_scop *scop = c->scop;
    uint64_t compared = 0;
    AO_EACH (check, scop->checks)
        if (check.arrays[0])
            compared |= (uint64_t)1 << check.arrays[0]->index | (uint64_t)1
                                                                    << check.arrays[1]->index;
    int saved = __builtin_popcountll(compared) + GUARD_REGISTERS - scop->target->scratch_registers;
    for (int loop = 1; loop < scop->fn->n_loops; loop++)
        saved = scop->fn->loops[loop].depth > 1 ? 0 : saved;
    double width = fmax(1, (double)scop->target->vector_bytes / NARROW_VECTOR_BYTES);
    return width * fmax(0, saved) * SAVE_CYCLES /
           ao_cycles(c->written, (struct ao_sizes){.usual = 2});
}

/* A deep nest is likely to be hot, whether or not the region holds all of it. */
static double spared_bytes_for_doubling(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (loop->loop != AO_NONE && scop->fn->loops[loop->loop].depth >= DEEP_NEST)
            return SPARED_BYTES_FOR_DOUBLING_DEEP;
    return SPARED_BYTES_FOR_DOUBLING;
}

static enum ao_refusal judge(const struct comparison *c, struct curve curve)
{
    const struct ao_scop *scop = c->scop;
    if (!curve.least_size)
        return ao_poly_is_constant(c->work) ? AO_REFUSE_TOO_SHORT : AO_REFUSE_NO_GAIN;
    if (!is_known_to_be_hot(scop) && LOSS_WEIGHT * loss_of_small_calls(c) > curve.mean_gain - 1)
        return AO_REFUSE_GUARD_COSTS_MORE;
    double runs = fmin(MOST_RUNS, scop->fn->blocks[scop->fn->insns[scop->start].block].frequency);
    double saving = runs * ao_cycles(c->written, (struct ao_sizes){.usual = AO_USUAL_SIZE}) *
                    (1 - 1 / curve.best_gain);
    double bytes = c->guard_bytes + ao_code_bytes(c->planned);
    bool spares_code = scop->target->spares_code && !is_known_to_be_hot(scop);
    ao_dump("saves %.0f cycles, a gain of %.2f, for %.0f bytes\n", saving, curve.mean_gain, bytes);
    double bulk = bytes / (spares_code ? spared_bytes_for_doubling(c->scop) : BYTES_FOR_DOUBLING);
    return saving < bytes * (spares_code ? SAVING_FOR_A_SPARED_BYTE : SAVING_FOR_A_BYTE) ||
                   sqrt(curve.mean_gain * curve.best_gain) < 1 + bulk * bulk
               ? AO_REFUSE_NOT_WORTH_BYTES
               : AO_NO_REFUSAL;
}

enum ao_refusal ao_why_not_copy(struct ao_scop *scop, const struct ao_estimate *written,
                                const struct ao_estimate *planned)
{
    if (scop->options->unlimited_cost)
        return AO_NO_REFUSAL;
    struct comparison c = compare(scop, written, planned);
    return judge(&c, trace_curve(&c));
}

/* What the profile says that the iterations of the deepest nest do not exceed. */
static double most_work(const struct ao_scop *scop, const struct ao_node *loop)
{
    double inner = 1;
    AO_EACH (child, loop->children)
        inner = child->is_loop ? fmax(inner, most_work(scop, child)) : inner;
    if (!loop->parent)
        return inner;
    int64_t measured = loop->loop == AO_NONE ? -1 : scop->fn->loops[loop->loop].measured_iterations;
    return inner * (measured >= 0 ? 2 * (double)measured : LARGEST_WORK);
}

/* What the shortest loop that is let in must promise. The estimate errs most at the edges of tiles.
 */
static double least_gain_if_short(const struct comparison *c)
{
    return fmax(LEAST_GAIN, sqrt(c->least_gain));
}

/* A new order can lose where just one of the loops is short. */
static double least_extent(const struct comparison *c, ao_poly extent)
{
    struct ao_sizes sizes = ao_sizes_for(c->scop, c->scop->outcomes, ao_original_tree(c->scop));
    double least = 1;
    sizes.extent = extent;
    for (sizes.extent_size = 1; sizes.extent_size < AO_USUAL_SIZE * 4;
         sizes.extent_size = next_size(sizes.extent_size))
        if (gain_at(c, sizes) < (sizes.extent_size == least ? least_gain_if_short(c) : LEAST_GAIN))
            least = next_size(sizes.extent_size);
    /* Just past the last sample that falls short lies a whole tile, which may gain. */
    double exact = least;
    for (sizes.extent_size = least - 1; sizes.extent_size >= 1 && least <= LONGEST_EXACT_FLOOR;
         sizes.extent_size--) {
        double gain = gain_at(c, sizes);
        if (gain < LEAST_GAIN)
            break;
        exact = gain >= least_gain_if_short(c) ? sizes.extent_size : exact;
    }
    return exact;
}

static void find_floors(struct comparison *c)
{
    ao_nodes loops = ao_loops(c->scop, c->scop->root);
    AO_EACH (loop, loops) {
        ao_poly extent = ao_extent(c->scop, loop);
        bool is_new = extent && !ao_poly_is_constant(extent);
        AO_EACH (other, c->floors)
            is_new &= !ao_poly_equal(other, extent);
        if (!is_new)
            continue;
        AO_PUSH(&c->scop->pool, c->floors, extent);
        AO_PUSH(&c->scop->pool, c->floors, ao_number(c->scop, (int64_t)least_extent(c, extent)));
    }
}

/* Often it is just one loop that must be long, such as that of the lanes; the rest may be short. */
static struct curve raise_one_floor(struct comparison *c)
{
    struct curve curve = trace_curve(c), best = curve;
    ao_poly raised = ao_number(c->scop, (int64_t)next_size(curve.least_size));
    int chosen = 0;
    for (int i = 1; c->floors.n > 2 && i < c->floors.n; i += 2) {
        ao_poly floor = c->floors.at[i];
        if ((double)ao_poly_constant_term(floor) >= curve.least_size)
            continue;
        c->floors.at[i] = raised;
        struct curve other = trace_curve(c);
        c->floors.at[i] = floor;
        if (other.least_size && other.least_size < fmin(best.least_size, curve.least_size / 3)) {
            best = other;
            chosen = i;
        }
    }
    if (chosen)
        c->floors.at[chosen] = raised;
    return best;
}

/* Whether the other loops may have any lengths, if the one whose floor is at `at` has `length`. */
static bool is_long_enough(struct comparison *c, int at, double length)
{
    ao_poly floor = c->floors.at[at];
    c->floors.at[at] = ao_number(c->scop, (int64_t)length);
    bool suffices =
        gain_at(c, sizes_at(c, 1)) >= least_gain_if_short(c) && trace_curve(c).least_size == 2;
    c->floors.at[at] = floor;
    return suffices;
}

/* Equal lengths may ask for far more work than is needed once one loop is long, such as a sum or
   the loop around a short window. Returns that loop's extent less the length that suffices by
   itself; NULL if there is none. */
static ao_poly excess_of_long_loop(struct comparison *c, double size)
{
    double least = work_at(c, size);
    ao_poly excess = NULL;
    for (int i = 1; c->floors.n > 2 && i < c->floors.n; i += 2) {
        double floor = (double)ao_poly_constant_term(c->floors.at[i]);
        double others = work_at(c, 2) / fmax(2, floor), length = next_size(fmax(size, floor));
        while (length * others < least && length < AO_USUAL_SIZE * 4 &&
               !is_long_enough(c, i, length))
            length = next_size(length);
        if (length * others >= least || length >= AO_USUAL_SIZE * 4)
            continue;
        least = length * others;
        excess = ao_poly_offset(c->floors.at[i - 1], -(int64_t)length);
    }
    return excess;
}

static bool assume_work(struct comparison *c, double size)
{
    struct ao_scop *scop = c->scop;
    /* If all loops have one length, the guard need not multiply. */
    if (c->floors.n == 2 && c->floors.at[0]->at[0].degree == 1)
        return ao_assume_nonnegative(scop, ao_poly_offset(c->floors.at[0], -(int64_t)size),
                                     AO_BECAUSE_SIZE);
    ao_poly spare = ao_resolve(scop, ao_poly_offset(c->work, -(int64_t)work_at(c, size)));
    ao_poly excess = ao_resolve(scop, excess_of_long_loop(c, size));
    if (!spare || !excess || !ao_is_invariant(scop, spare) || !ao_is_invariant(scop, excess))
        return ao_assume_nonnegative(scop, spare, AO_BECAUSE_SIZE);
    ao_add_check(scop, AO_CHECK_EITHER, AO_BECAUSE_SIZE, spare)->other = excess;
    return true;
}

/* The least size of the other loops, if the one whose floor is at `at` is long. */
static double least_thickness(struct comparison *c, int at)
{
    ao_poly floor = c->floors.at[at];
    double least = 1, size = 1;
    c->floors.at[at] = ao_number(c->scop, LONG_LOOP);
    for (; size <= LONGEST_EXACT_FLOOR; size = next_size(size))
        least = gain_at(c, sizes_at(c, size)) < least_gain_if_short(c) ? next_size(size) : least;
    c->floors.at[at] = floor;
    return least;
}

/* Each floor holds while the other loops are long. But one long loop passes the test of work too,
   as in a product of 2 by 2 with 2 by 20,000. So the others must have enough work together. */
static void exclude_thin_shapes(struct comparison *c)
{
    for (int at = 1; c->floors.n >= 2 * DEEP_NEST && at < c->floors.n; at += 2) {
        double thickness = least_thickness(c, at), least = 1, certain = 1;
        ao_poly section = ao_number(c->scop, 1);
        for (int i = 1; i < c->floors.n; i += 2) {
            double floor = (double)ao_poly_constant_term(c->floors.at[i]);
            if (i == at)
                continue;
            section = ao_poly_mul(section, c->floors.at[i - 1]);
            least *= fmax(floor, thickness);
            certain *= floor;
        }
        section = ao_resolve(c->scop, ao_poly_offset(section, -(int64_t)least));
        /* isl is not told, as it would have the guard cap each product. */
        if (least > certain && section && ao_is_invariant(c->scop, section))
            ao_add_check(c->scop, AO_CHECK_NONNEGATIVE, AO_BECAUSE_SIZE, section);
    }
}

/* A thread's share of a collapsed nest may be much shorter than a row, and lie in two. */
static bool assume_long_share(const struct comparison *c, ao_poly extent, ao_poly floor)
{
    AO_EACH (nest, c->scop->root->children)
        if (nest->share && ao_poly_equal(extent, ao_extent(c->scop, nest->children.at[0])))
            return ao_assume_nonnegative(c->scop, ao_poly_sub(nest->share, ao_poly_scale(floor, 2)),
                                         AO_BECAUSE_SIZE);
    return true;
}

static bool assume_floors(const struct comparison *c)
{
    for (int i = 0; i < c->floors.n; i += 2)
        if (!assume_long_share(c, c->floors.at[i], c->floors.at[i + 1]))
            return false;
    for (int i = 0; i < c->floors.n; i += 2)
        if (ao_poly_constant_term(c->floors.at[i + 1]) > 1 &&
            !ao_assume_nonnegative(c->scop, ao_poly_sub(c->floors.at[i], c->floors.at[i + 1]),
                                   AO_BECAUSE_SIZE))
            return false;
    return true;
}

/* Rows in no order take as many passes as there are rows, which only a deep nest pays for. */
static void limit_merges(const struct comparison *c)
{
    struct ao_scop *scop = c->scop;
    ao_poly share = ao_floor_quotient(scop, c->work, ITERATIONS_FOR_A_STEP);
    AO_EACH (check, scop->checks) {
        if (!check.tables[1])
            continue;
        const struct ao_bounds *rows = &check.tables[0]->rows;
        ao_poly passes =
            ao_poly_scale(ao_poly_sub(rows->highs.at[0], rows->lows.at[0]), MERGE_PASSES);
        ao_poly steps = ao_poly_offset(share ? ao_poly_add(share, passes) : passes, FREE_STEPS);
        scop->checks.at[check_at].poly = steps ? steps : ao_number(scop, FREE_STEPS);
    }
}

bool ao_assume_profit(struct ao_scop *scop, const struct ao_estimate *written,
                      const struct ao_estimate *planned)
{
    struct comparison c = compare(scop, written, planned);
    if (scop->row_tables.n)
        limit_merges(&c);
    bool saves_allocation = false, saves_call = false;
    AO_EACH (outcome, scop->outcomes) {
        saves_allocation |= outcome.saves_allocation;
        saves_call |= outcome.saves_allocation && outcome.array->is_result_of_model;
    }
    if (scop->options->unlimited_cost || (c.changes_order && scop->options->tile_size) ||
        (saves_allocation && !c.changes_order) || saves_call)
        return true;
    struct curve curve = trace_curve(&c);
    enum ao_refusal refusal = judge(&c, curve);
    if (refusal)
        return ao_fail(scop, refusal, AO_NONE);
    if (c.changes_order) {
        c.least_gain = fmax(LEAST_GAIN, fmin(SURE_GAIN, sqrt(curve.mean_gain)));
        find_floors(&c);
        curve = raise_one_floor(&c);
    }
    double least = work_at(&c, curve.least_size);
    bool holds = curve.least_size && most_work(scop, scop->root) >= least && assume_floors(&c) &&
                 (!c.work || curve.least_size <= 2 || assume_work(&c, curve.least_size));
    if (holds)
        exclude_thin_shapes(&c);
    return holds || ao_fail(scop, AO_REFUSE_TOO_SHORT, AO_NONE);
}

bool ao_should_outline(struct ao_scop *scop, const struct ao_plan *plan)
{
    return plan->scratch_bytes || has_fallback_to_spare(scop);
}

bool ao_allows_vector_epilogues(void)
{
    struct ao_target target;
    ao_query_target(&target);
    return target.vectorises_freely;
}

int ao_loop_alignment(void)
{
    struct ao_target target;
    ao_query_target(&target);
    return target.line_bytes;
}

/* GCC may take instructions for a little shorter than they are. */
int ao_loop_padding(int bytes)
{
    return (int)fmin(ao_loop_alignment() - 1, bytes * LENGTH_ERROR);
}
