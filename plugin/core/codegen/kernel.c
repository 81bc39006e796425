/* Code for a loop over lanes. Its body is written at most three times, whatever its domain:

       for (t = first; t <= last;)
           if (t != first_full)
               for (lanes that run at t++)     one at a time, or in masked vectors
           else if (all rows run)
               for (; t <= last_full; t++)     all lanes, unrolled and in vectors
           else
               for (; t <= last_full; t++)
                   for (rows that run)         in vectors

   isl would write a copy for each edge and corner, and take long to do so. */
#include "codegen/lowering.h"

#include "model/vectors.h"

enum {
    USUAL_EDGES = 2,
    MANY_LANES = 16
};

struct range {
    ao_operand first, last;
};

struct edges {
    struct ao_lowering *lowering;
    const struct ao_kernel *kernel;
    /* Of the lanes whose bounds are the same throughout. GCC hoists nothing out of rare code. */
    struct range ranges[AO_N_COUNTERS];
};

static int64_t coefficient_of(ao_poly p, int depth)
{
    return ao_poly_constant_term(ao_poly_coefficient(p, depth));
}

static void tighten(struct ao_lowering *lowering, ao_operand *bound, enum ao_op op,
                    ao_operand other)
{
    *bound = *bound ? ao_build_binary(lowering->builder, op, *bound, other) : other;
}

/* The values of the counter at `depth` for which none of `constraints` that mention it is negative.
 */
static struct range range_of(struct ao_lowering *lowering, ao_polys constraints, int depth)
{
    struct range range = {NULL, NULL};
    AO_EACH (p, constraints) {
        int64_t factor = coefficient_of(p, depth);
        if (!factor)
            continue;
        ao_poly rest = ao_poly_substitute(p, depth, ao_number(lowering->scop, 0));
        ao_poly dividend = factor < 0 ? rest : ao_poly_offset(ao_poly_scale(rest, -1), factor - 1);
        ao_operand bound = ao_build_floor_div(
            lowering->builder, ao_lower_poly(lowering, dividend, lowering->signed_type),
            factor < 0 ? -factor : factor);
        tighten(lowering, factor < 0 ? &range.last : &range.first,
                factor < 0 ? AO_OP_MIN : AO_OP_MAX, bound);
    }
    return range;
}

/* The constraints with each lane deeper than `depth` where it makes them greatest (direction 1),
   so that some lane may run, or least, so that all do. */
static ao_polys over_lanes(struct ao_scop *scop, const struct ao_kernel *kernel, int depth,
                           int direction)
{
    ao_polys results = {0};
    AO_EACH (constraint, kernel->constraints) {
        ao_poly p = constraint;
        for (const struct ao_tree *lane = kernel->innermost; lane->depth > depth;
             lane = lane->parent)
            p = ao_poly_substitute(p, lane->depth,
                                   ao_number(scop, coefficient_of(p, lane->depth) * direction > 0
                                                       ? lane->size - 1
                                                       : 0));
        AO_PUSH(&scop->pool, results, p);
    }
    return results;
}

/* An edge of many lanes could take longer than all the full tiles, so GCC gets to vectorise it. */
static bool is_worth_vectors(struct ao_scop *scop, const struct ao_kernel *kernel)
{
    ao_accesses accesses = ao_accesses_of(scop, kernel->body);
    AO_EACH (access, accesses)
        if (!ao_poly_is_zero(ao_step(access)) && !ao_poly_equal(ao_step(access), access->size))
            return false;
    return kernel->innermost->size >= MANY_LANES && !ao_vectors_change_results(scop, kernel->body);
}

/* These start where the vectors of a full tile do, as the check of the plan has it. */
static void lower_masked_vectors(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                                 struct range range, int count)
{
    struct ao_builder *builder = lowering->builder;
    const struct ao_tree *lanes = kernel->innermost;
    int64_t vectors = lanes->size / count;
    struct ao_loop_facts facts = {.expected_iterations = (double)(vectors + 1) / 2,
                                  .most_iterations = vectors,
                                  .is_final = true,
                                  .has_vectors = true};
    ao_label after = ao_build_label(builder);
    ao_build_unless(builder, AO_LE, range.first, range.last, AO_USUALLY, after);
    lowering->counters[lanes->depth] =
        ao_new_counter(lowering, ao_build_binary(builder, AO_OP_AND, range.first,
                                                 ao_build_integer(lowering->signed_type, -count)));
    struct ao_open_loop loop = ao_open_loop(lowering, lowering->counters[lanes->depth], AO_LE,
                                            range.last, facts, ao_source_loop(lanes)->location);
    ao_lower_masked_vector(lowering, kernel, count, range.first, range.last);
    ao_close_loop(lowering, &loop, ao_build_integer(lowering->signed_type, count));
    ao_build_place(builder, after);
}

static void lower_partial_tile(const struct edges *edges, int depth, bool has_full_rows)
{
    struct ao_lowering *lowering = edges->lowering;
    const struct ao_kernel *kernel = edges->kernel;
    if (has_full_rows && depth == kernel->innermost->depth) {
        ao_lower_full_row(lowering, kernel);
        return;
    }
    if (depth > kernel->innermost->depth) {
        AO_EACH (leaf, kernel->body)
            ao_lower_leaf(lowering, leaf);
        return;
    }
    const struct ao_tree *lanes = ao_tree_ancestor(kernel->innermost, depth);
    struct range range =
        edges->ranges[depth].first
            ? edges->ranges[depth]
            : range_of(lowering, over_lanes(lowering->scop, kernel, depth, 1), depth);
    int masked = ao_masked_lanes(lowering->scop, lanes, kernel->body);
    if (masked) {
        lower_masked_vectors(lowering, kernel, range, masked);
        return;
    }
    struct ao_loop_facts facts = {.expected_iterations = (double)(lanes->size + 1) / 2,
                                  .most_iterations = -1,
                                  .keeps_order = true,
                                  .is_final = true,
                                  .has_vectors = has_full_rows};
    if (lanes->kind == AO_LOOP_VECTOR && is_worth_vectors(lowering->scop, kernel)) {
        facts.no_alias = kernel->loop->marks.no_alias;
        facts.vectorise = true;
        facts.is_final = false;
    }
    lowering->counters[depth] = ao_new_counter(lowering, range.first);
    struct ao_open_loop loop = ao_open_loop(lowering, lowering->counters[depth], AO_LE, range.last,
                                            facts, ao_source_loop(lanes)->location);
    lower_partial_tile(edges, depth + 1, has_full_rows);
    ao_close_loop(lowering, &loop, ao_build_integer(lowering->signed_type, 1));
}

static bool mentions_any(ao_poly p, int from, int before)
{
    for (int depth = from; depth < before; depth++)
        if (ao_poly_mentions(p, depth))
            return true;
    return false;
}

/* `lane + 4 * tile >= 0` holds for all four lanes or for none. */
static ao_poly without_idle_lanes(struct ao_scop *scop, const struct ao_kernel *kernel, ao_poly p)
{
    for (const struct ao_tree *lane = kernel->innermost; lane != kernel->loop;
         lane = lane->parent) {
        int64_t factor = coefficient_of(p, lane->depth);
        ao_poly least =
            ao_poly_substitute(p, lane->depth, ao_number(scop, factor > 0 ? 0 : lane->size - 1));
        if ((factor == 1 || factor == -1) && least && !ao_poly_is_constant(least) &&
            ao_poly_content(least) % lane->size == 0)
            p = least;
    }
    return p;
}

static void hoist_ranges(struct edges *edges)
{
    const struct ao_kernel *kernel = edges->kernel;
    for (int depth = kernel->loop->depth + 1; depth <= kernel->innermost->depth; depth++) {
        ao_polys constraints = over_lanes(edges->lowering->scop, kernel, depth, 1);
        bool is_fixed = true;
        AO_EACH (p, constraints)
            is_fixed &= !ao_poly_mentions(p, depth) || !mentions_any(p, kernel->loop->depth, depth);
        if (is_fixed)
            edges->ranges[depth] = range_of(edges->lowering, constraints, depth);
    }
}

static bool bounds_rows(const struct ao_kernel *kernel, ao_poly p)
{
    return mentions_any(p, kernel->loop->depth + 1, kernel->innermost->depth);
}

/* Whether it has rows of vectors, and the same rows run in each iteration and lane. */
static bool has_fixed_rows(struct ao_scop *scop, const struct ao_kernel *kernel)
{
    AO_EACH (p, kernel->constraints)
        if (bounds_rows(kernel, p) && (ao_poly_mentions(p, kernel->loop->depth) ||
                                       ao_poly_mentions(p, kernel->innermost->depth)))
            return false;
    return kernel->innermost->parent != kernel->loop && ao_has_vectors(scop, kernel);
}

/* The iterations in which all lanes run; if there are none, the first lies past `last`. With a
   `row_slack`, that is so for the rows only if it is not negative. */
static struct range full_range(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                               ao_operand last, ao_operand *row_slack)
{
    struct ao_builder *builder = lowering->builder;
    int depth = kernel->loop->depth;
    ao_operand one = ao_build_integer(lowering->signed_type, 1);
    ao_polys constraints = over_lanes(lowering->scop, kernel, depth, -1);
    struct range full = range_of(lowering, constraints, depth);
    int steps = ao_full_steps(lowering->scop, kernel);
    if (steps > 1) {
        ao_operand count = ao_build_binary(
            builder, AO_OP_ADD, ao_build_binary(builder, AO_OP_SUB, full.last, full.first), one);
        ao_operand odd = ao_build_binary(builder, AO_OP_AND, count,
                                         ao_build_integer(lowering->signed_type, steps - 1));
        full.last = ao_build_binary(builder, AO_OP_SUB, full.last, odd);
    }
    ao_operand slack = ao_build_binary(builder, AO_OP_SUB, full.last, full.first);
    AO_EACH (p, constraints)
        if (!coefficient_of(p, depth) && !ao_poly_equal(p, kernel->constraints.at[p_at]))
            tighten(lowering,
                    row_slack && bounds_rows(kernel, kernel->constraints.at[p_at]) ? row_slack
                                                                                   : &slack,
                    AO_OP_MIN, ao_lower_poly(lowering, p, lowering->signed_type));
    ao_operand has_some =
        ao_build_compare(builder, AO_GE, slack, ao_build_integer(lowering->signed_type, 0));
    full.first = ao_build_select(builder, has_some, full.first,
                                 ao_build_binary(builder, AO_OP_ADD, last, one));
    return full;
}

static void lower_some_rows(const struct edges *edges, struct range full)
{
    struct ao_lowering *lowering = edges->lowering;
    const struct ao_tree *loop = edges->kernel->loop;
    struct ao_loop_facts facts = {.expected_iterations =
                                      ao_facts_of(lowering, loop).expected_iterations,
                                  .most_iterations = -1,
                                  .is_final = true};
    lowering->counters[loop->depth] = ao_new_counter(lowering, full.first);
    struct ao_open_loop open = ao_open_loop(lowering, lowering->counters[loop->depth], AO_LE,
                                            full.last, facts, ao_source_loop(loop)->location);
    lower_partial_tile(edges, loop->depth + 1, true);
    ao_close_loop(lowering, &open, ao_build_integer(lowering->signed_type, 1));
}

static void lower_full_range(const struct edges *edges, struct range full, ao_operand row_slack)
{
    struct ao_lowering *lowering = edges->lowering;
    struct ao_builder *builder = lowering->builder;
    ao_label some = row_slack ? ao_build_label(builder) : NULL;
    if (some)
        ao_build_unless(builder, AO_GE, row_slack, ao_build_integer(lowering->signed_type, 0),
                        AO_USUALLY, some);
    ao_lower_full_tiles(lowering, edges->kernel, ao_new_counter(lowering, full.first), full.last);
    if (!some)
        return;
    ao_label after = ao_build_label(builder);
    ao_build_jump(builder, after);
    ao_build_place(builder, some);
    lower_some_rows(edges, full);
    ao_build_place(builder, after);
}

void ao_lower_kernel(struct ao_lowering *lowering, const struct ao_kernel *whole)
{
    struct ao_scop *scop = lowering->scop;
    struct ao_builder *builder = lowering->builder;
    struct ao_kernel kernel = {whole->loop, whole->innermost, .body = whole->body};
    AO_EACH (p, whole->constraints)
        AO_PUSH(&scop->pool, kernel.constraints, without_idle_lanes(scop, whole, p));
    struct edges edges = {lowering, .kernel = &kernel};
    int depth = kernel.loop->depth;
    ao_location location = ao_source_loop(kernel.loop)->location;
    ao_build_at(builder, location);
    ao_operand row_slack = NULL;
    struct range all = range_of(lowering, over_lanes(scop, &kernel, depth, 1), depth);
    struct range full =
        full_range(lowering, &kernel, all.last, has_fixed_rows(scop, &kernel) ? &row_slack : NULL);
    hoist_ranges(&edges);
    struct ao_counter counter = ao_new_counter(lowering, all.first);
    struct ao_loop_facts facts = {
        .expected_iterations = USUAL_EDGES, .most_iterations = -1, .is_final = true};
    struct ao_open_loop loop = ao_open_loop(lowering, counter, AO_LE, all.last, facts, location);
    ao_label partial = ao_build_label(builder), next = ao_build_label(builder);
    ao_build_unless(builder, AO_EQ, counter.wide, full.first, AO_USUALLY, partial);
    lower_full_range(&edges, full, row_slack);
    ao_build_assign(builder, counter.wide, full.last);
    ao_build_assign(builder, counter.narrow, full.last);
    ao_build_jump(builder, next);
    ao_build_place(builder, partial);
    lowering->counters[depth] = counter;
    lower_partial_tile(&edges, depth + 1, false);
    ao_build_place(builder, next);
    ao_close_loop(lowering, &loop, ao_build_integer(lowering->signed_type, 1));
}
