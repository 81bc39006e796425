/* Code for a loop over lanes. Its body is written twice, whatever the shape of its domain:

       for (t = first; t <= last;)
           if (t == first_full)
               for (; t <= last_full; t++)     all lanes, unrolled and in vectors
           else
               for (lanes that run at t++)     one at a time, or in masked vectors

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
    return kernel->innermost->size >= MANY_LANES &&
           !ao_call_that_rounds_by_lane(scop, kernel->body);
}

/* These start where the vectors of a full tile do, as the check of the plan has it. */
static void lower_masked_vectors(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                                 struct range range, int count)
{
    struct ao_builder *builder = lowering->builder;
    const struct ao_tree *lanes = kernel->innermost;
    struct ao_loop_facts facts = {.expected_iterations = (double)(lanes->size / count + 1) / 2,
                                  .most_iterations = lanes->size / count,
                                  .is_final = true,
                                  .has_vectors = true};
    ao_label after = ao_build_label(builder);
    ao_build_unless(builder, AO_LE, range.first, range.last, AO_USUALLY, after);
    lowering->counters[lanes->depth] =
        ao_new_counter(lowering, ao_build_binary(builder, AO_OP_AND, range.first,
                                                 ao_build_integer(lowering->signed_type, -count)));
    struct ao_open_loop loop = ao_open_loop(lowering, lowering->counters[lanes->depth], AO_LE,
                                            range.last, facts, ao_source_loop(lanes)->location);
    ao_lower_masked_vector(lowering, kernel, range.first, range.last);
    ao_close_loop(lowering, &loop, ao_build_integer(lowering->signed_type, count));
    ao_build_place(builder, after);
}

static void lower_partial_tile(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                               int depth)
{
    if (depth > kernel->innermost->depth) {
        AO_EACH (leaf, kernel->body)
            ao_lower_leaf(lowering, leaf);
        return;
    }
    const struct ao_tree *lanes = ao_tree_ancestor(kernel->innermost, depth);
    struct range range = range_of(lowering, over_lanes(lowering->scop, kernel, depth, 1), depth);
    int masked = ao_masked_lanes(lowering->scop, lanes, kernel->body);
    if (masked) {
        lower_masked_vectors(lowering, kernel, range, masked);
        return;
    }
    struct ao_loop_facts facts = {.expected_iterations = (double)(lanes->size + 1) / 2,
                                  .most_iterations = -1,
                                  .keeps_order = true,
                                  .is_final = true};
    if (lanes->kind == AO_LOOP_VECTOR && is_worth_vectors(lowering->scop, kernel)) {
        facts.no_alias = kernel->loop->marks.no_alias;
        facts.vectorise = true;
        facts.is_final = false;
    }
    lowering->counters[depth] = ao_new_counter(lowering, range.first);
    struct ao_open_loop loop = ao_open_loop(lowering, lowering->counters[depth], AO_LE, range.last,
                                            facts, ao_source_loop(lanes)->location);
    lower_partial_tile(lowering, kernel, depth + 1);
    ao_close_loop(lowering, &loop, ao_build_integer(lowering->signed_type, 1));
}

/* The iterations in which all lanes run. If there are none, the first lies past `last`. */
static struct range full_range(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                               ao_operand last)
{
    struct ao_builder *builder = lowering->builder;
    int depth = kernel->loop->depth;
    ao_polys constraints = over_lanes(lowering->scop, kernel, depth, -1);
    struct range full = range_of(lowering, constraints, depth);
    int steps = ao_full_steps(lowering->scop, kernel);
    if (steps > 1) {
        ao_operand one = ao_build_integer(lowering->signed_type, 1);
        ao_operand count = ao_build_binary(
            builder, AO_OP_ADD, ao_build_binary(builder, AO_OP_SUB, full.last, full.first), one);
        full.last =
            ao_build_binary(builder, AO_OP_SUB, full.last,
                            ao_build_binary(builder, AO_OP_AND, count,
                                            ao_build_integer(lowering->signed_type, steps - 1)));
    }
    ao_operand slack = ao_build_binary(builder, AO_OP_SUB, full.last, full.first);
    AO_EACH (p, constraints)
        if (!coefficient_of(p, depth) && !ao_poly_equal(p, kernel->constraints.at[p_at]))
            tighten(lowering, &slack, AO_OP_MIN, ao_lower_poly(lowering, p, lowering->signed_type));
    ao_operand has_some =
        ao_build_compare(builder, AO_GE, slack, ao_build_integer(lowering->signed_type, 0));
    full.first = ao_build_select(
        builder, has_some, full.first,
        ao_build_binary(builder, AO_OP_ADD, last, ao_build_integer(lowering->signed_type, 1)));
    return full;
}

void ao_lower_kernel(struct ao_lowering *lowering, const struct ao_kernel *kernel)
{
    struct ao_builder *builder = lowering->builder;
    int depth = kernel->loop->depth;
    ao_location location = ao_source_loop(kernel->loop)->location;
    ao_build_at(builder, location);
    struct range all = range_of(lowering, over_lanes(lowering->scop, kernel, depth, 1), depth);
    struct range full = full_range(lowering, kernel, all.last);
    struct ao_counter counter = ao_new_counter(lowering, all.first);
    struct ao_loop_facts facts = {
        .expected_iterations = USUAL_EDGES, .most_iterations = -1, .is_final = true};
    struct ao_open_loop loop = ao_open_loop(lowering, counter, AO_LE, all.last, facts, location);
    ao_label partial = ao_build_label(builder), next = ao_build_label(builder);
    ao_build_unless(builder, AO_EQ, counter.wide, full.first, AO_USUALLY, partial);
    ao_lower_full_tiles(lowering, kernel, ao_new_counter(lowering, full.first), full.last);
    ao_build_assign(builder, counter.wide, full.last);
    ao_build_assign(builder, counter.narrow, full.last);
    ao_build_jump(builder, next);
    ao_build_place(builder, partial);
    lowering->counters[depth] = counter;
    lower_partial_tile(lowering, kernel, depth + 1);
    ao_build_place(builder, next);
    ao_close_loop(lowering, &loop, ao_build_integer(lowering->signed_type, 1));
}
