/* Checks that a plan's storage keeps each value from its store to its last load. */
#include "model/verify.h"

#include "model/context.h"
#include "model/dependences.h"
#include "model/relations.h"

/* From the iterations of `leaf` to the values of `polys` in them. */
static isl_map *values_in(struct ao_scop *scop, const struct ao_tree *leaf, ao_polys polys)
{
    isl_map *values = isl_map_from_multi_aff(ao_multi_aff(scop, polys.at, polys.n, leaf->depth));
    return isl_map_intersect_domain(values, isl_set_copy(ao_leaf_domain(scop, leaf)));
}

/* The counters of the loops down to `scope`, and then `last`. */
static ao_polys within_scope(struct ao_scop *scop, const struct ao_tree *scope, ao_poly last)
{
    ao_polys polys = {0};
    for (int d = 0; d <= scope->depth; d++)
        AO_PUSH(&scop->pool, polys, ao_symbol_poly(scop, d));
    AO_PUSH(&scop->pool, polys, last);
    return polys;
}

static ao_poly lane_of(struct ao_scop *scop, const struct ao_mapping *mapping,
                       const struct ao_tree *leaf)
{
    for (int i = 0; mapping && i < mapping->slots.n; i++)
        if (mapping->slots.at[i].leaf == leaf)
            return mapping->slots.at[i].lane;
    return mapping ? NULL : ao_number(scop, 0);
}

/* Whether each iteration of the source's first `private` loops gets one lane in one iteration of
   the loop around all `users`, and has that to itself. */
static bool has_own_copies(struct ao_scop *scop, ao_trees users, int private_loops,
                           const struct ao_mapping *mapping)
{
    if (!users.n)
        return true;
    const struct ao_tree *scope = users.at[0]->parent;
    AO_EACH (user, users)
        scope = ao_tree_common(scope, user);
    isl_map *copies = NULL;
    AO_EACH (user, users) {
        ao_poly lane = lane_of(scop, mapping, user);
        if (!lane)
            return false;
        isl_map *places = values_in(scop, user, within_scope(scop, scope, lane));
        isl_map *own = isl_map_range_product(
            places, values_in(scop, user, (ao_polys){user->counters, private_loops}));
        own = isl_set_unwrap(isl_map_range(own));
        copies = user_at ? isl_map_union(copies, own) : own;
    }
    copies = isl_map_from_basic_map(isl_map_simple_hull(isl_map_detect_equalities(copies)));
    bool holds = isl_map_is_bijective(copies) == isl_bool_true;
    isl_map_free(copies);
    return holds;
}

static bool all_keep_order(ao_trees leaves)
{
    AO_EACH (a, leaves)
        AO_EACH (b, leaves)
            if (a_at <= b_at && !ao_keeps_order(a, b))
                return false;
    return true;
}

static bool run_in_one_iteration(ao_trees leaves, int private_loops)
{
    const struct ao_tree *first = leaves.at[0];
    AO_EACH (leaf, leaves) {
        if (leaf->parent != first->parent || leaf->statement->loop->depth + 1 != private_loops)
            return false;
        for (int d = 0; d < private_loops; d++)
            if (!ao_poly_equal(leaf->counters[d], first->counters[d]))
                return false;
    }
    return true;
}

static const struct ao_mapping *expansion_for(const struct ao_plan *plan, ao_trees users,
                                              int variable)
{
    AO_EACH (mapping, plan->mappings)
        for (int i = 0; !mapping->array && mapping->variable == variable && i < mapping->slots.n;
             i++)
            AO_EACH (user, users)
                if (mapping->slots.at[i].leaf == user)
                    return mapping;
    return NULL;
}

static bool keeps_scalar(struct ao_scop *scop, const struct ao_plan *plan, ao_trees users,
                         int variable)
{
    const struct ao_mapping *mapping = expansion_for(plan, users, variable);
    int private_loops = scop->private_depths[variable];
    if (!mapping && (run_in_one_iteration(users, private_loops) || all_keep_order(users) ||
                     ao_stays_in_pieces(scop, users, variable)))
        return true;
    /* What vector lanes compute does not outlive them. */
    AO_EACH (user, users)
        if (!mapping && user->parent->kind == AO_LOOP_VECTOR &&
            ao_has_item(user->statement->writes, variable))
            return false;
    return (!private_loops && !mapping) || has_own_copies(scop, users, private_loops, mapping);
}

/* The iterations of the source's first `private_loops` in which one of `users` runs. */
static isl_set *lifetimes(struct ao_scop *scop, ao_trees users, int private_loops)
{
    isl_set *all = NULL;
    AO_EACH (user, users) {
        isl_set *own =
            isl_map_range(values_in(scop, user, (ao_polys){user->counters, private_loops}));
        all = user_at ? isl_set_coalesce(isl_set_union(all, own)) : own;
    }
    return all;
}

/* Pieces of a loop may each keep the scalar in their own way, if no value passes between them. */
static bool keeps_in_each_piece(struct ao_scop *scop, const struct ao_plan *plan, ao_trees users,
                                int variable)
{
    int private_loops = scop->private_depths[variable];
    while (users.n) {
        ao_trees piece = ao_take_piece(scop, &users, variable);
        if (!keeps_scalar(scop, plan, piece, variable))
            return false;
        if (users.n && !ao_is_empty(isl_set_intersect(lifetimes(scop, piece, private_loops),
                                                      lifetimes(scop, users, private_loops))))
            return false;
    }
    return true;
}

static bool keeps_scalars(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_trees *users = ao_scalar_users(scop, plan->root);
    for (int v = 0, count = scop->variables.n; v < count; v++)
        if (users[v].n && !keeps_in_each_piece(scop, plan, users[v], v))
            return false;
    return true;
}

static ao_trees leaves_of(struct ao_scop *scop, const struct ao_mapping *mapping)
{
    ao_trees leaves = {0};
    AO_EACH (slot, mapping->slots)
        AO_PUSH(&scop->pool, leaves, (struct ao_tree *)slot.leaf);
    return leaves;
}

/* From the iterations of the slot's leaf to where its element lies. A window that slides counts
   from where it first stood. */
static isl_map *locations(struct ao_scop *scop, const struct ao_mapping *mapping,
                          const struct ao_slot *slot)
{
    ao_polys polys = {0};
    AO_PUSH(&scop->pool, polys, slot->rolling ? slot->rolling : ao_number(scop, 0));
    for (int d = 0; d < mapping->array->dimensions.n; d++)
        AO_PUSH(&scop->pool, polys, slot->subscripts[d]);
    if (mapping->slide_by) {
        ao_poly moved =
            ao_poly_scale(ao_symbol_poly(scop, mapping->scope->depth),
                          mapping->slide_by / ao_poly_constant_term(slot->access->size));
        polys.at[polys.n - 1] = ao_poly_add(polys.at[polys.n - 1], moved);
    }
    isl_multi_aff *location = ao_multi_aff(scop, polys.at, polys.n, slot->leaf->depth);
    if (slot->rolling)
        location = isl_multi_aff_set_aff(
            location, 0,
            isl_aff_mod_val(isl_multi_aff_get_aff(location, 0),
                            isl_val_int_from_si(scop->ctx, (int)mapping->window)));
    return isl_map_from_multi_aff(location);
}

static isl_map *same_location(struct ao_scop *scop, const struct ao_mapping *mapping,
                              const struct ao_slot *a, const struct ao_slot *b)
{
    isl_map *first = locations(scop, mapping, a);
    return isl_map_apply_range(first, isl_map_reverse(locations(scop, mapping, b)));
}

static isl_map *in_plan_order(__isl_take isl_map *pairs, const struct ao_slot *a,
                              const struct ao_slot *b)
{
    return ao_in_order(pairs, ao_tree_common(a->leaf, b->leaf)->depth + 1,
                       ao_comes_first(a->access, b->access));
}

/* Whether `other` can store another element to the location between the two ends of `flow`. Stores
   to the same element keep their order, as they depend on each other. */
static bool overwrites(struct ao_scop *scop, const struct ao_mapping *mapping,
                       __isl_keep isl_map *flow, const struct ao_slot *const ends[2],
                       const struct ao_slot *other)
{
    isl_map *hits = same_location(scop, mapping, ends[0], other);
    hits = isl_map_intersect_range(hits, isl_set_copy(ao_leaf_domain(scop, other->leaf)));
    int rank = mapping->array->dimensions.n;
    isl_map *own = isl_map_from_multi_aff(
        ao_multi_aff(scop, ends[0]->access->subscripts, rank, ends[0]->leaf->depth));
    isl_map *others = isl_map_from_multi_aff(
        ao_multi_aff(scop, other->access->subscripts, rank, other->leaf->depth));
    hits = in_plan_order(hits, ends[0], other);
    hits = isl_map_apply_domain(hits, isl_map_copy(flow));
    /* Now from the load to the store, which must come first. */
    isl_map *same = isl_map_apply_range(own, isl_map_reverse(others));
    same = isl_map_apply_domain(same, isl_map_copy(flow));
    hits = in_plan_order(isl_map_reverse(hits), other, ends[1]);
    bool is_harmless = isl_map_is_empty(hits) == isl_bool_true;
    same = isl_map_reverse(same);
    is_harmless = is_harmless || isl_map_is_subset(hits, same) == isl_bool_true;
    isl_map_free(hits);
    isl_map_free(same);
    return !is_harmless;
}

static bool is_only_store(const struct ao_mapping *mapping, const struct ao_slot *store)
{
    AO_EACH (slot, mapping->slots)
        if (slot.access->is_write && slot.access != store->access)
            return false;
    return true;
}

static bool is_read_at_once(struct ao_scop *scop, const struct ao_mapping *mapping,
                            const struct ao_slot *const ends[2])
{
    const struct ao_access *write = ends[0]->access, *read = ends[1]->access;
    if (!is_only_store(mapping, ends[0]) || write->is_conditional || ends[0]->rolling ||
        ends[0]->leaf->parent != ends[1]->leaf->parent || !ao_comes_first(write, read) ||
        !ao_poly_equal(write->address, read->address) ||
        !ao_poly_equal(ends[0]->offset, ends[1]->offset))
        return false;
    isl_set *written = ao_leaf_domain(scop, ends[0]->leaf);
    isl_set *used = ao_in_lean_context(scop, isl_set_copy(ao_leaf_domain(scop, ends[1]->leaf)));
    return isl_set_is_subset(ao_keep(scop, used), written) == isl_bool_true;
}

/* A slide keeps only the start of the window, and only for the next strip. */
static bool survives_slides(struct ao_scop *scop, const struct ao_mapping *mapping,
                            __isl_keep isl_map *flow, const struct ao_slot *read)
{
    int depth = mapping->scope->depth;
    isl_set *later =
        isl_map_range(isl_map_order_lt(isl_map_copy(flow), isl_dim_in, depth, isl_dim_out, depth));
    ao_poly beyond = ao_poly_offset(read->offset, -mapping->slide_bytes);
    return mapping->slide_bytes <= mapping->slide_by &&
           ao_is_empty(
               isl_set_intersect(later, ao_nonnegative_set(scop, beyond, read->leaf->depth)));
}

static bool keeps_flow(struct ao_scop *scop, const struct ao_mapping *mapping,
                       const struct ao_flow *flow, const struct ao_slot *const ends[2])
{
    if (is_read_at_once(scop, mapping, ends))
        return true;
    isl_set *source = ao_in_lean_context(scop, isl_set_copy(flow->pairs));
    isl_map *pairs = ao_pairs_in_plan(scop, isl_set_unwrap(source), ends[0]->leaf, ends[1]->leaf);
    isl_map *same = same_location(scop, mapping, ends[0], ends[1]);
    bool holds = isl_map_is_subset(pairs, same) == isl_bool_true &&
                 (!mapping->slide_by || survives_slides(scop, mapping, pairs, ends[1]));
    AO_EACH (other, mapping->slots)
        holds =
            holds && !(other.access->is_write && overwrites(scop, mapping, pairs, ends, &other));
    isl_map_free(same);
    isl_map_free(pairs);
    return holds;
}

static bool keeps_flows(struct ao_scop *scop, const struct ao_mapping *mapping)
{
    AO_EACH (flow, mapping->array->temporary->flows)
        AO_EACH (write, mapping->slots)
            AO_EACH (read, mapping->slots)
                if (write.access->origin == flow.write && read.access->origin == flow.read &&
                    !keeps_flow(scop, mapping, &flow, (const struct ao_slot *[]){&write, &read}))
                    return false;
    return true;
}

/* The first slot fills the panel. It must come first, and cover all that the others read, from an
   array that nothing stores to meanwhile. */
static bool fills_panel(struct ao_scop *scop, const struct ao_mapping *mapping)
{
    const struct ao_slot *fill = &mapping->slots.at[0];
    ao_accesses meanwhile = ao_instance_accesses(scop, mapping->scope);
    ao_accesses sources = ao_instance_accesses(scop, fill->leaf);
    sources.n = 1;
    AO_EACH (access, meanwhile)
        if (access->is_write && access->array == sources.at[0]->array)
            return false;
    if (ao_may_overlap_unchecked(scop, sources, meanwhile))
        return false;
    ao_require_no_alias(scop, sources, meanwhile);
    isl_set *filled = isl_map_range(
        values_in(scop, fill->leaf, within_scope(scop, mapping->scope, fill->offset)));
    bool holds = true;
    for (int i = 1; i < mapping->slots.n && holds; i++) {
        const struct ao_slot *slot = &mapping->slots.at[i];
        isl_set *read = isl_map_range(
            values_in(scop, slot->leaf, within_scope(scop, mapping->scope, slot->offset)));
        holds = ao_tree_common(fill->leaf, slot->leaf) == mapping->scope &&
                ao_comes_first(fill->access, slot->access) &&
                isl_set_is_subset(ao_keep(scop, read), filled) == isl_bool_true;
    }
    isl_set_free(filled);
    return holds;
}

static bool keeps_array(struct ao_scop *scop, const struct ao_mapping *mapping)
{
    switch (mapping->kind) {
    case AO_MAPPING_PANEL:
        return fills_panel(scop, mapping);
    case AO_MAPPING_EXPANSION:
        return !mapping->array || has_own_copies(scop, leaves_of(scop, mapping),
                                                 mapping->array->temporary->private_depth, mapping);
    default:
        return keeps_flows(scop, mapping);
    }
}

/* Pairs of iterations of one run of `loop` in which the two accesses touch one element. */
static isl_map *meetings(struct ao_scop *scop, const struct ao_tree *loop,
                         const struct ao_access *a, const struct ao_access *b)
{
    isl_map *pairs = ao_dependence_in_plan(scop, a, b);
    pairs = isl_map_union(pairs, isl_map_reverse(ao_dependence_in_plan(scop, b, a)));
    for (int d = 0; d < loop->depth; d++)
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    return isl_set_unwrap(ao_in_lean_context(scop, isl_map_wrap(pairs)));
}

/* Lanes whose addresses differ get different registers, so they must not meet. */
static bool is_reached_otherwise(struct ao_scop *scop, const struct ao_tree *loop,
                                 const struct ao_promotion *promotion,
                                 const struct ao_access *member, const struct ao_access *other)
{
    if (other->array != member->array || !(other->is_write || member->is_write))
        return false;
    bool is_member = ao_is_promoted_by(promotion, other);
    if (!member->origin || (is_member && member->leaf->depth == loop->depth + 1))
        return !is_member;
    isl_map *pairs = meetings(scop, loop, member, other);
    bool meets = !is_member && isl_map_is_empty(pairs) != isl_bool_true;
    for (int d = loop->depth + 1; is_member && !meets && d < member->leaf->depth; d++)
        meets = ao_poly_mentions(member->address, d) &&
                !ao_is_empty(isl_map_wrap(
                    isl_map_order_lt(isl_map_copy(pairs), isl_dim_in, d, isl_dim_out, d)));
    isl_map_free(pairs);
    return meets;
}

static bool keeps_promoted(struct ao_scop *scop, const struct ao_plan *plan,
                           const struct ao_tree *loop, const struct ao_promotion *promotion)
{
    ao_accesses accesses = ao_accesses_of(scop, ao_body(scop, plan, loop)), members = {0};
    AO_EACH (access, accesses)
        if (ao_is_promoted_by(promotion, access))
            AO_PUSH(&scop->pool, members, access);
    if (promotion->witness->is_conditional || ao_may_overlap_unchecked(scop, members, accesses))
        return false;
    ao_require_no_alias(scop, members, accesses);
    AO_EACH (member, members)
        AO_EACH (other, accesses)
            if ((member->is_write && !promotion->witness->is_write) ||
                is_reached_otherwise(scop, loop, promotion, member, other))
                return false;
    return true;
}

bool ao_verify_storage(struct ao_scop *scop, const struct ao_plan *plan)
{
    AO_EACH (mapping, plan->mappings)
        if (!keeps_array(scop, mapping))
            return false;
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops)
        AO_EACH (promotion, loop->promotions)
            if (!keeps_promoted(scop, plan, loop, &promotion))
                return false;
    return keeps_scalars(scop, plan);
}
