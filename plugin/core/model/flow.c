/* Value-based flow within a temporary: which store each load gets its value from. */
#include "model/assumptions.h"
#include "model/context.h"
#include "model/relations.h"

#include <isl/flow.h>
#include <isl/id.h>
#include <isl/union_map.h>
#include <isl/union_set.h>
#include <stdio.h>

/* Where the loads of one array get their values. */
struct sources {
    struct ao_scop *scop;
    AO_LIST(struct ao_flow) flows;
    isl_set *unwritten; /* the parameters for which some load has no store before it */
};

static isl_union_map *add_tagged(struct ao_scop *scop, isl_union_map *all, isl_map *map,
                                 struct ao_access *access, int number)
{
    char name[16];
    snprintf(name, sizeof name, "a%d", number);
    map = isl_map_set_tuple_id(map, isl_dim_in, isl_id_alloc(scop->ctx, name, access));
    return isl_union_map_add_map(
        all, isl_map_intersect_params(map, ao_lean_context(scop, AO_ALL_PARAMETERS)));
}

static isl_union_flow *compute_flow(struct ao_scop *scop, ao_accesses accesses)
{
    isl_union_map *none = isl_union_map_empty(isl_space_params(ao_counter_space(scop, 0)));
    isl_union_map *reads = isl_union_map_copy(none), *must = isl_union_map_copy(none);
    isl_union_map *may = isl_union_map_copy(none), *times = none;
    AO_EACH (access, accesses) {
        bool is_sure = access->subscripts && !access->is_conditional;
        isl_union_map **kind = !access->is_write ? &reads : is_sure ? &must : &may;
        *kind = add_tagged(scop, *kind, ao_touched(scop, access), access, access_at);
        times = add_tagged(scop, times, ao_times(scop, access->leaf, ao_order_in_leaf(access)),
                           access, access_at);
    }
    isl_union_access_info *info = isl_union_access_info_from_sink(reads);
    info = isl_union_access_info_set_must_source(info, must);
    info = isl_union_access_info_set_may_source(info, may);
    return isl_union_access_info_compute_flow(isl_union_access_info_set_schedule_map(info, times));
}

static struct ao_access *tagged_access(isl_map *map, enum isl_dim_type side)
{
    isl_id *id = isl_map_get_tuple_id(map, side);
    struct ao_access *access = isl_id_get_user(id);
    isl_id_free(id);
    return access;
}

static isl_stat collect_flow(isl_map *pairs, void *user)
{
    struct sources *sources = user;
    struct ao_flow flow = {tagged_access(pairs, isl_dim_in), tagged_access(pairs, isl_dim_out),
                           NULL};
    pairs = isl_map_reset_tuple_id(isl_map_reset_tuple_id(pairs, isl_dim_in), isl_dim_out);
    flow.pairs = ao_keep(sources->scop, isl_map_wrap(pairs));
    if (flow.write && flow.read)
        AO_PUSH(&sources->scop->pool, sources->flows, flow);
    return isl_stat_ok;
}

static struct sources find_sources(struct ao_scop *scop, ao_accesses accesses)
{
    struct sources sources = {.scop = scop};
    isl_union_flow *flow = compute_flow(scop, accesses);
    isl_union_set *unwritten = isl_union_map_domain(isl_union_flow_get_may_no_source(flow));
    sources.unwritten = ao_keep(scop, isl_union_set_params(unwritten));
    isl_union_map *dependences = isl_union_flow_get_may_dependence(flow);
    isl_union_map_foreach_map(dependences, collect_flow, &sources);
    isl_union_map_free(dependences);
    isl_union_flow_free(flow);
    return sources;
}

static void narrow_private_depth(struct ao_temporary *temporary, const struct ao_flow *flow)
{
    int common = ao_common_loop(flow->write->leaf, flow->read->leaf)->depth + 1;
    if (temporary->private_depth > common)
        temporary->private_depth = common;
    for (int d = 0; d < temporary->private_depth; d++)
        if (!ao_is_empty(isl_map_wrap(isl_map_order_lt(isl_set_unwrap(isl_set_copy(flow->pairs)),
                                                       isl_dim_in, d, isl_dim_out, d))))
            temporary->private_depth = d;
}

static void add_flow(struct ao_scop *scop, struct ao_temporary *temporary, struct ao_flow flow)
{
    flow.pairs = ao_keep(scop, ao_in_lean_context(scop, isl_set_copy(flow.pairs)));
    if (isl_set_is_empty(flow.pairs) != isl_bool_false)
        return;
    narrow_private_depth(temporary, &flow);
    /* isl visits them in no fixed order. */
    AO_PUSH(&scop->pool, temporary->flows, flow);
    struct ao_flow *at = temporary->flows.at;
    for (int i = temporary->flows.n - 1;
         i > 0 && at[i - 1].read->operation->insn > flow.read->operation->insn; i--) {
        at[i] = at[i - 1];
        at[i - 1] = flow;
    }
}

static bool has_one_exit(const struct ao_function *fn, int loop)
{
    int exits = 0;
    ao_charge(fn->loops[loop].last_block - fn->loops[loop].header);
    for (int b = fn->loops[loop].header; b <= fn->loops[loop].last_block; b++)
        for (int i = 0; i < fn->blocks[b].n_succs; i++)
            exits += !ao_loop_contains(fn, loop, fn->blocks[b].succs[i]);
    return exits == 1;
}

/* Whether `loop` goes to a new element in each of its iterations, and cannot stop short. */
static bool walks_memory(struct ao_scop *scop, struct ao_node *loop)
{
    const struct ao_function *fn = scop->fn;
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses) {
        ao_poly step = ao_poly_coefficient(access->address, loop->depth);
        if (ao_poly_is_constant(step) && !ao_poly_is_zero(step) && !access->is_conditional &&
            ao_dominates(fn, access->leaf->block, fn->loops[loop->loop].latch))
            return has_one_exit(fn, loop->loop);
    }
    return false;
}

static bool is_tested_before(const struct ao_function *fn, const struct ao_check *check, int block)
{
    return check->under != AO_NONE && ao_dominates(fn, check->under, block);
}

/* Without such a test, as in a do-while loop, the body runs once whatever the length is. */
static bool is_tested_positive(const struct ao_scop *scop, ao_poly length, int block)
{
    AO_EACH (check, scop->checks)
        if (check.kind == AO_CHECK_NONNEGATIVE && is_tested_before(scop->fn, &check, block) &&
            ao_poly_equal(ao_poly_offset(check.poly, 1), length))
            return true;
    return false;
}

/* The lengths of the loops that a valid program has entered by the time that it reaches `block`.
   Each is at least 1, and no more than memory holds. */
static ao_polys lengths_before(struct ao_scop *scop, int block)
{
    ao_polys lengths = {0};
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (loop->loop != AO_NONE && ao_is_invariant(scop, loop->last) &&
            ao_dominates(scop->fn, scop->fn->loops[loop->loop].header, block) &&
            is_tested_positive(scop, ao_extent(scop, loop), block) && walks_memory(scop, loop))
            AO_PUSH(&scop->pool, lengths, ao_extent(scop, loop));
    return lengths;
}

/* A 64-bit value that is only compared can be anything, as a limit of LONG_MAX, or n - 1 for a
   size_t of 0. */
static bool follows_from_lengths(const struct ao_check *check, ao_polys lengths)
{
    AO_EACH (length, lengths) {
        ao_poly above = ao_poly_sub(check->poly, length), below = ao_poly_add(check->poly, length);
        if ((ao_poly_is_constant(above) && ao_poly_constant_term(above) >= -1) ||
            (ao_poly_is_constant(below) && ao_poly_constant_term(below) > AO_LARGEST_PARAMETER / 2))
            return check->kind == AO_CHECK_NONNEGATIVE;
    }
    return false;
}

/* When the fallback runs on what the fast path left, its loads must be covered too. So coverage
   may rest only on checks that hold whenever a load is reached. */
static bool holds_without_guard(struct ao_scop *scop, const struct ao_array *array,
                                ao_accesses accesses)
{
    const struct ao_function *fn = scop->fn;
    AO_EACH (read, accesses) {
        if (read->is_write)
            continue;
        int block = fn->insns[read->operation->insn].block;
        if (!ao_dominates(fn, fn->insns[scop->start].block, block))
            return false;
        ao_polys lengths = lengths_before(scop, block);
        for (int i = 0; i < scop->n_modelling_checks; i++) {
            const struct ao_check *check = &scop->checks.at[i];
            if (check->is_lax ? !follows_from_lengths(check, lengths)
                              : !is_tested_before(fn, check, block))
                return false;
        }
    }
    return !array->shape_is_assumed;
}

static bool is_covered(struct ao_scop *scop, const struct ao_array *array, ao_accesses accesses,
                       __isl_take isl_set *unwritten)
{
    if (!array->temporary->is_revisited)
        return ao_assume_empty(scop, unwritten, AO_BECAUSE_SIZE);
    isl_set *context = ao_context_on(scop, scop->modelling_context, ao_parameters_in(unwritten));
    return ao_is_empty(isl_set_intersect(unwritten, context)) &&
           holds_without_guard(scop, array, accesses);
}

struct ao_temporary *ao_flows_of(const struct ao_array *array)
{
    return array->temporary ? array->temporary : array->overwritten;
}

void ao_forget_flows(const struct ao_array *array)
{
    if (ao_flows_of(array))
        ao_flows_of(array)->has_flows = false;
}

bool ao_find_flows(struct ao_scop *scop, struct ao_array *array)
{
    struct ao_temporary *temporary = ao_flows_of(array);
    if (temporary->has_flows)
        return temporary->is_covered;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    ao_context context = scop->context;
    if (temporary->is_revisited)
        scop->context = scop->modelling_context;
    struct sources sources = find_sources(scop, accesses);
    scop->context = temporary->is_revisited ? context : scop->context;
    temporary->has_flows = true;
    temporary->is_covered =
        array->overwritten || is_covered(scop, array, accesses, isl_set_copy(sources.unwritten));
    temporary->flows.n = 0;
    temporary->private_depth = AO_MAX_DEPTH;
    AO_EACH (access, accesses)
        if (access->leaf->depth < temporary->private_depth)
            temporary->private_depth = access->leaf->depth;
    if (!temporary->is_covered) {
        ao_refused_for(scop, AO_FORWARD, temporary->location,
                       ao_isl_failed(scop) ? AO_REFUSE_TOO_COMPLEX : AO_REFUSE_TEMPORARY_UNWRITTEN,
                       array);
        return false;
    }
    AO_EACH (flow, sources.flows)
        add_flow(scop, temporary, flow);
    return true;
}
