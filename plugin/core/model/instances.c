/* What a leaf of a plan runs: its statement in the plan's counters, on the plan's storage. */
#include "model/plan.h"

#include "model/relations.h"

static bool keeps_counters(const struct ao_tree *leaf)
{
    for (int d = 0; d <= leaf->statement->loop->depth; d++)
        if (ao_poly_as_symbol(leaf->counters[d]) != d)
            return false;
    return true;
}

static ao_nodes instance_of(struct ao_scop *scop, struct ao_tree *leaf)
{
    if (leaf->leaves.n)
        return leaf->leaves;
    bool is_same = keeps_counters(leaf);
    AO_EACH (origin, leaf->statement->leaves) {
        struct ao_node *copy = ao_copy_leaf(scop, origin);
        for (int i = 0; i < copy->operations.n && !is_same; i++)
            ao_compose_operation(scop, copy->operations.at[i], leaf->counters, origin->depth);
        copy->origin = origin;
        copy->place = leaf;
        copy->depth = leaf->depth;
        copy->parent = NULL;
        copy->domain = NULL;
        AO_PUSH(&scop->pool, leaf->leaves, copy);
    }
    return leaf->leaves;
}

ao_nodes ao_instance(struct ao_scop *scop, const struct ao_tree *tree)
{
    ao_trees leaves = ao_tree_leaves(scop, tree);
    ao_nodes all = {0};
    AO_EACH (leaf, leaves) {
        ao_nodes own = instance_of(scop, leaf);
        AO_EACH (each, own)
            AO_PUSH(&scop->pool, all, each);
    }
    return all;
}

ao_accesses ao_instance_accesses(struct ao_scop *scop, const struct ao_tree *tree)
{
    return ao_accesses_of(scop, ao_instance(scop, tree));
}

const struct ao_mapping *ao_mapping_of(const struct ao_plan *plan, const struct ao_array *array,
                                       int variable)
{
    AO_EACH (mapping, plan->mappings)
        if (mapping->array == array && (array || mapping->variable == variable))
            return mapping;
    return NULL;
}

static void map_access(struct ao_scop *scop, const struct ao_mapping *mapping,
                       const struct ao_slot *slot, struct ao_access *access)
{
    if (mapping->kind == AO_MAPPING_SCALARS) {
        ao_access_variable(scop, access, slot->variable);
        return;
    }
    access->address = ao_poly_add(ao_symbol_poly(scop, mapping->target->base), slot->offset);
    access->rolling = slot->rolling;
    access->rolling_stride = mapping->row_bytes;
    access->window = mapping->window;
    access->subscripts = NULL;
    access->array = mapping->target;
    if (mapping->target->is_scratch) {
        access->origin = NULL;
        access->ref = NULL;
    } else if (mapping->kind == AO_MAPPING_EXPANSION) {
        access->private_depth = mapping->array->temporary->private_depth;
    }
}

/* The load or the store that stands for a use of an expanded scalar. */
static struct ao_node *scalar_access(struct ao_scop *scop, const struct ao_mapping *mapping,
                                     const struct ao_slot *slot, bool is_write)
{
    const struct ao_node *model = slot->leaf->leaves.at[0];
    struct ao_type type = scop->variables.at[mapping->variable];
    struct ao_operation *operation =
        ao_new_operation(scop, is_write ? AO_OPERATION_STORE : AO_OPERATION_LOAD, AO_NONE);
    struct ao_access *access = AO_NEW(&scop->pool, struct ao_access, 1);
    *access = (struct ao_access){.operation = operation,
                                 .is_write = is_write,
                                 .size = ao_number(scop, type.bytes),
                                 .type = type};
    map_access(scop, mapping, slot, access);
    if (is_write) {
        operation->write = access;
        AO_PUSH(&scop->pool, operation->inputs, ao_variable_input(scop, mapping->variable));
    } else {
        operation->read = access;
        operation->result = mapping->variable;
    }
    struct ao_node *leaf = ao_new_leaf(scop, model, operation);
    leaf->place = model->place;
    leaf->origin = model->origin;
    return leaf;
}

/* Whether the statement can see the variable's earlier value, or leave it as it was. */
static bool needs_old_value(struct ao_scop *scop, const struct ao_statement *statement,
                            int variable)
{
    AO_EACH (leaf, statement->leaves)
        AO_EACH (operation, leaf->operations) {
            if (ao_has_item(ao_variables_read(scop, operation), variable))
                return true;
            if (operation->result == variable)
                return leaf->operations.at[0]->kind == AO_OPERATION_BRANCH;
        }
    return false;
}

static ao_nodes mapped_instance(struct ao_scop *scop, const struct ao_plan *plan,
                                struct ao_tree *leaf)
{
    ao_nodes instance = instance_of(scop, leaf), copies = {0}, body = {0}, stores = {0};
    ao_accesses before = ao_accesses_of(scop, instance), after = {0};
    AO_EACH (mapping, plan->mappings)
        AO_EACH (slot, mapping->slots) {
            if (slot.leaf != leaf)
                continue;
            if (!slot.access && needs_old_value(scop, leaf->statement, mapping->variable))
                AO_PUSH(&scop->pool, body, scalar_access(scop, mapping, &slot, false));
            if (!slot.access && ao_has_item(leaf->statement->writes, mapping->variable))
                AO_PUSH(&scop->pool, stores, scalar_access(scop, mapping, &slot, true));
            if (slot.access && !copies.n) {
                AO_EACH (each, instance)
                    AO_PUSH(&scop->pool, copies, ao_copy_leaf(scop, each));
                after = ao_accesses_of(scop, copies);
            }
            AO_EACH (copy, after)
                if (before.at[copy_at] == slot.access)
                    map_access(scop, mapping, &slot, copy);
        }
    AO_EACH (each, copies.n ? copies : instance)
        AO_PUSH(&scop->pool, body, each);
    AO_EACH (store, stores)
        AO_PUSH(&scop->pool, body, store);
    return body;
}

ao_nodes ao_body(struct ao_scop *scop, const struct ao_plan *plan, const struct ao_tree *tree)
{
    ao_trees leaves = ao_tree_leaves(scop, tree);
    ao_nodes all = {0};
    AO_EACH (leaf, leaves) {
        if (!leaf->mapped.n)
            leaf->mapped = mapped_instance(scop, plan, leaf);
        AO_EACH (each, leaf->mapped)
            AO_PUSH(&scop->pool, all, each);
    }
    return all;
}

bool ao_is_promoted_by(const struct ao_promotion *promotion, const struct ao_access *access)
{
    const struct ao_access *witness = promotion->witness;
    enum ao_operation_kind kind = access->operation->kind;
    return (kind == AO_OPERATION_LOAD ||
            (kind == AO_OPERATION_STORE && access->operation->inputs.n)) &&
           !access->rolling && ao_poly_equal(access->address, witness->address) &&
           ao_poly_equal(access->size, witness->size) &&
           ao_same_representation(access->type, witness->type);
}

bool ao_run_alike(const struct ao_tree *a, const struct ao_tree *b)
{
    if (!b->statement || a->statement->domain != b->statement->domain || a->hidden != b->hidden ||
        a->conditions.n != b->conditions.n)
        return false;
    for (int d = 0; d <= a->statement->loop->depth; d++)
        if (!ao_poly_equal(a->counters[d], b->counters[d]))
            return false;
    AO_EACH (condition, a->conditions)
        if (!ao_poly_equal(condition, b->conditions.at[condition_at]))
            return false;
    return true;
}

static isl_set *compute_domain(struct ao_scop *scop, const struct ao_tree *leaf)
{
    int depth = leaf->depth + leaf->hidden, own = leaf->statement->loop->depth + 1;
    isl_set *domain = isl_set_copy(leaf->statement->domain);
    if (depth != own || !keeps_counters(leaf))
        domain = isl_set_preimage_multi_aff(domain, ao_multi_aff(scop, leaf->counters, own, depth));
    AO_EACH (condition, leaf->conditions)
        domain = isl_set_intersect(domain, ao_nonnegative_set(scop, condition, depth));
    for (const struct ao_tree *loop = leaf->parent; loop; loop = loop->parent)
        if (loop->size) {
            domain = isl_set_lower_bound_si(domain, isl_dim_set, loop->depth, 0);
            domain = isl_set_upper_bound_si(domain, isl_dim_set, loop->depth, (int)loop->size - 1);
        }
    if (leaf->hidden)
        domain = isl_set_project_out(domain, isl_dim_set, leaf->depth, leaf->hidden);
    return ao_keep(scop, domain);
}

/* Leaves that run alike get the same set, which spares isl from comparing them. */
isl_set *ao_leaf_domain(struct ao_scop *scop, const struct ao_tree *leaf)
{
    AO_EACH (sibling, leaf->parent->children)
        if (!leaf->domain && sibling->domain && ao_run_alike(leaf, sibling))
            ((struct ao_tree *)leaf)->domain = sibling->domain;
    if (!leaf->domain)
        ((struct ao_tree *)leaf)->domain = compute_domain(scop, leaf);
    return leaf->domain;
}

isl_map *ao_leaf_instances(struct ao_scop *scop, const struct ao_tree *leaf)
{
    isl_multi_aff *counters =
        ao_multi_aff(scop, leaf->counters, leaf->statement->loop->depth + 1, leaf->depth);
    return isl_map_intersect_domain(isl_map_from_multi_aff(counters),
                                    isl_set_copy(ao_leaf_domain(scop, leaf)));
}

static isl_map *domain_in_plan(struct ao_scop *scop, isl_map *pairs, const struct ao_tree *leaf)
{
    int depth = leaf->statement->loop->depth + 1;
    if (depth != leaf->depth || !keeps_counters(leaf))
        pairs = isl_map_preimage_domain_multi_aff(
            pairs, ao_multi_aff(scop, leaf->counters, depth, leaf->depth));
    if (depth == leaf->depth && !leaf->conditions.n)
        return pairs;
    return isl_map_intersect_domain(pairs, isl_set_copy(ao_leaf_domain(scop, leaf)));
}

isl_map *ao_pairs_in_plan(struct ao_scop *scop, isl_map *pairs, const struct ao_tree *from,
                          const struct ao_tree *to)
{
    pairs = isl_map_reverse(domain_in_plan(scop, pairs, from));
    return isl_map_reverse(domain_in_plan(scop, pairs, to));
}
