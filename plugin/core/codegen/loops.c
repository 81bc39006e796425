/* Code for a counted loop, and what GCC is told about it. */
#include "codegen/lowering.h"

#include "model/vectors.h"

enum {
    FLOATS_IN_LEAST_VECTOR = 4,
    USUAL_INNER_ITERATIONS = 100,
    USUAL_OUTER_ITERATIONS = 10
};

struct ao_counter ao_new_counter(struct ao_lowering *lowering, ao_operand first)
{
    struct ao_counter counter = {ao_build_variable(lowering->signed_type),
                                 ao_build_variable(lowering->narrow_type)};
    ao_build_assign(lowering->builder, counter.wide, first);
    ao_build_assign(lowering->builder, counter.narrow, counter.wide);
    return counter;
}

void ao_step_counter(struct ao_lowering *lowering, struct ao_counter counter, ao_operand step)
{
    struct ao_builder *builder = lowering->builder;
    ao_build_assign(builder, counter.wide, ao_build_binary(builder, AO_OP_ADD, counter.wide, step));
    ao_build_assign(builder, counter.narrow,
                    ao_build_binary(builder, AO_OP_ADD, counter.narrow, step));
}

/* Otherwise it only copies or fills, which GCC may hand to the library. */
static bool computes(struct ao_lowering *lowering, const struct ao_tree *loop)
{
    ao_operations operations =
        ao_operations_of(lowering->scop, ao_body(lowering->scop, lowering->code->plan, loop));
    AO_EACH (operation, operations)
        if (operation->kind == AO_OPERATION_COMPUTE || operation->kind == AO_OPERATION_BRANCH)
            return true;
    return false;
}

static bool must_stay_scalar(struct ao_lowering *lowering, const struct ao_tree *loop)
{
    AO_EACH (child, loop->children)
        if (child->statement &&
            ao_vectors_change_results(lowering->scop, ao_instance(lowering->scop, child)))
            return true;
    return false;
}

/* A bound on each run of a loop says nothing once it has left a loop around it. With j from i to
   i + 7, an interchange makes j run over all of i's range. */
static bool is_within_source_loops(const struct ao_tree *loop)
{
    for (const struct ao_node *outer = ao_source_loop(loop)->parent; outer->parent;
         outer = outer->parent) {
        bool is_around = false;
        for (const struct ao_tree *above = loop->parent; above->parent; above = above->parent)
            AO_EACH (member, above->members)
                is_around |= member.loop == outer;
        if (!is_around)
            return false;
    }
    return true;
}

struct ao_loop_facts ao_facts_of(struct ao_lowering *lowering, const struct ao_tree *loop)
{
    bool is_innermost = ao_holds_no_loop(loop) || ao_innermost_lanes(loop);
    bool is_tiled = ao_has_tiles(ao_tree_ancestor(loop, 0));
    struct ao_loop_facts facts = {
        .expected_iterations = is_innermost ? USUAL_INNER_ITERATIONS : USUAL_OUTER_ITERATIONS,
        .most_iterations = loop->size ? loop->size : -1,
        .unroll = loop->marks.unroll,
        .no_alias = loop->marks.no_alias,
        .iterations_independent = loop->marks.is_independent,
        .vectorise = loop->marks.should_vectorise,
        .keeps_order = is_innermost && (is_tiled || ao_is_fused(loop) || computes(lowering, loop))};
    /* GCC 12 computes on whatever lies beside half a vector of floats, and may raise flags. */
    bool is_too_short = is_innermost && loop->size && loop->size < FLOATS_IN_LEAST_VECTOR;
    if (is_too_short || must_stay_scalar(lowering, loop)) {
        facts.vectorise = false;
        facts.is_final = true;
    }
    int source = ao_source_loop(loop)->loop;
    if (source != AO_NONE && !is_tiled && !loop->collapsed_last) {
        const struct ao_loop *original = &lowering->scop->fn->loops[source];
        if (original->measured_iterations > 0)
            facts.expected_iterations = (double)original->measured_iterations;
        if (!ao_is_fused(loop) && !ao_source_loop(loop)->was_flat && is_within_source_loops(loop))
            facts.most_iterations = original->most_iterations;
    }
    if (facts.most_iterations > 0 && (double)facts.most_iterations < facts.expected_iterations)
        facts.expected_iterations = (double)facts.most_iterations;
    return facts;
}

struct ao_open_loop ao_open_loop(struct ao_lowering *lowering, struct ao_counter counter,
                                 enum ao_compare compare, ao_operand bound,
                                 struct ao_loop_facts facts, ao_location location)
{
    struct ao_builder *builder = lowering->builder;
    struct ao_open_loop loop = {counter, NULL, ao_build_label(builder), compare, bound, location};
    ao_build_at(builder, location);
    ao_build_unless(builder, compare, counter.wide, bound, AO_USUALLY, loop.after);
    loop.top = ao_build_loop(builder, &facts);
    return loop;
}

void ao_close_loop(struct ao_lowering *lowering, const struct ao_open_loop *loop, ao_operand step)
{
    ao_build_at(lowering->builder, loop->location);
    ao_step_counter(lowering, loop->counter, step);
    ao_build_repeat(lowering->builder, loop->top, loop->compare, loop->counter.wide, loop->bound,
                    loop->location);
    ao_build_place(lowering->builder, loop->after);
}
