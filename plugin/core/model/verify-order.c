/* Checks that a plan runs each iteration of each statement once, and respects every dependence. */
#include "model/verify.h"

#include "model/context.h"
#include "model/dependences.h"
#include "model/relations.h"

static int64_t coefficient(ao_poly counter, int depth)
{
    ao_poly factor = ao_poly_coefficient(counter, depth);
    return ao_poly_is_constant(factor) ? ao_poly_constant_term(factor) : 0;
}

/* The depth after the loops from `depth` on that are the digits of `counter`, as in 8 t0 + t1 with
   t1 below 8; AO_NONE if they are not. The loops above may shift it. */
static int pass_digits(const struct ao_tree *leaf, ao_poly counter, int depth)
{
    if (depth >= leaf->depth || ao_tree_ancestor(leaf, depth)->size)
        return AO_NONE;
    int64_t weight = coefficient(counter, depth++);
    while (weight > 1 && depth < leaf->depth) {
        int64_t next = coefficient(counter, depth);
        if (next * ao_tree_ancestor(leaf, depth)->size != weight)
            return AO_NONE;
        weight = next;
        depth++;
    }
    for (int inner = depth; inner < leaf->depth; inner++)
        if (ao_poly_mentions(counter, inner))
            return AO_NONE;
    return weight == 1 ? depth : AO_NONE;
}

static bool leaf_comes_first(const struct ao_tree *a, const struct ao_tree *b)
{
    int depth = ao_tree_common(a, b)->depth + 1;
    return ao_tree_index(ao_tree_ancestor(a, depth)) < ao_tree_index(ao_tree_ancestor(b, depth));
}

bool ao_comes_first(const struct ao_access *a, const struct ao_access *b)
{
    return a->leaf->place == b->leaf->place ? a->number < b->number
                                            : leaf_comes_first(a->leaf->place, b->leaf->place);
}

static int source_loops_shared(const struct ao_tree *a, const struct ao_tree *b)
{
    return ao_common_loop(a->statement->leaves.at[0], b->statement->leaves.at[0])->depth + 1;
}

bool ao_keeps_order(const struct ao_tree *a, const struct ao_tree *b)
{
    const struct ao_tree *common = ao_tree_common(a, b);
    int depth = 0, shared = source_loops_shared(a, b);
    for (int d = 0; d < shared && depth != AO_NONE; d++)
        depth = ao_poly_equal(a->counters[d], b->counters[d])
                    ? pass_digits(a, a->counters[d], depth)
                    : AO_NONE;
    if (depth != common->depth + 1 || common->kind == AO_LOOP_VECTOR)
        return false;
    return a == b || (a->statement->number != b->statement->number &&
                      leaf_comes_first(a, b) == (a->statement->number < b->statement->number));
}

/* Whether the plan runs each of `pairs` in its order. Vector lanes run together, one operation
   after the other, and in their order within an operation. */
static bool is_respected(__isl_take isl_map *pairs, const struct ao_tree *common,
                         bool is_first_in_text, bool is_same_operation)
{
    bool holds = true;
    for (int d = 0; holds && d <= common->depth; d++) {
        if (isl_map_is_empty(pairs) == isl_bool_true)
            break;
        holds = ao_is_empty(
            isl_map_wrap(isl_map_order_gt(isl_map_copy(pairs), isl_dim_in, d, isl_dim_out, d)));
        if (d < common->depth || common->kind != AO_LOOP_VECTOR)
            pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    }
    holds = holds &&
            (is_first_in_text || is_same_operation || isl_map_is_empty(pairs) == isl_bool_true);
    isl_map_free(pairs);
    return holds;
}

static bool respects_memory(struct ao_scop *scop, const struct ao_plan *plan,
                            const struct ao_tree *from, const struct ao_tree *to)
{
    ao_accesses sources = ao_instance_accesses(scop, from), sinks = ao_instance_accesses(scop, to);
    AO_EACH (source, sources)
        AO_EACH (sink, sinks) {
            if (!ao_dependence(scop, source->origin, sink->origin))
                continue;
            const struct ao_mapping *mapping = ao_mapping_of(plan, source->array, AO_NONE);
            struct ao_access expanded = *source;
            if (mapping && mapping->kind == AO_MAPPING_EXPANSION)
                expanded.private_depth = source->array->temporary->private_depth;
            isl_set *pairs = isl_map_wrap(ao_dependence_in_plan(scop, &expanded, sink));
            if (!is_respected(isl_set_unwrap(ao_in_lean_context(scop, pairs)),
                              ao_tree_common(from, to), ao_comes_first(source, sink),
                              source == sink)) {
                scop->conflict = (struct ao_conflict){.accesses = {source->origin, sink->origin}};
                return false;
            }
        }
    return true;
}

static void lower_private_depth(const struct ao_scop *scop, const struct ao_statement *writer,
                                const struct ao_statement *user, int *least)
{
    AO_EACH (variable, writer->writes)
        if ((ao_has_item(user->reads, variable) || ao_has_item(user->writes, variable)) &&
            scop->private_depths[variable] < *least)
            *least = scop->private_depths[variable];
}

static int errno_operations(struct ao_scop *scop, const struct ao_statement *statement)
{
    ao_operations operations = ao_operations_of(scop, statement->leaves);
    int count = 0;
    AO_EACH (operation, operations)
        count += operation->sets_errno || operation->may_use_errno;
    return count;
}

/* A scalar is like an array with an element for each iteration in which it is private. Whether
   these elements get storage of their own is for the check of storage. */
static bool respects_scalars(struct ao_scop *scop, const struct ao_tree *from,
                             const struct ao_tree *to)
{
    const struct ao_statement *source = from->statement, *sink = to->statement;
    const struct ao_tree *common = ao_tree_common(from, to);
    unsigned errno_use =
        source->errno_use && sink->errno_use ? source->errno_use | sink->errno_use : 0;
    bool by_errno = errno_use && errno_use != AO_READS_ERRNO && errno_use != AO_WRITES_EDOM;
    int private_loops = AO_N_COUNTERS, shared = source_loops_shared(from, to);
    lower_private_depth(scop, source, sink, &private_loops);
    lower_private_depth(scop, sink, source, &private_loops);
    if (private_loops == AO_N_COUNTERS && !by_errno)
        return true;
    bool is_one_call = from == to && private_loops >= shared && errno_operations(scop, source) == 1;
    private_loops = by_errno ? 0 : private_loops;
    if (private_loops >= shared && source->number >= sink->number)
        return true;
    isl_map *pairs =
        isl_map_from_domain_and_range(isl_set_copy(source->domain), isl_set_copy(sink->domain));
    for (int d = 0; d < private_loops; d++)
        pairs = isl_map_equate(pairs, isl_dim_in, d, isl_dim_out, d);
    pairs = ao_in_order(pairs, shared, source->number < sink->number);
    return is_respected(ao_pairs_in_plan(scop, pairs, from, to), common,
                        from != to && leaf_comes_first(from, to), is_one_call);
}

static enum ao_refusal verify_pair(struct ao_scop *scop, const struct ao_plan *plan,
                                   const struct ao_tree *a, const struct ao_tree *b)
{
    bool is_kept = ao_keeps_order(a, b);
    /* A load that is repeated has passed every store of its nest. */
    bool has_moved =
        (a->statement->recomputes || b->statement->recomputes) && source_loops_shared(a, b);
    if (is_kept && !has_moved)
        return AO_NO_REFUSAL;
    if (ao_may_overlap_unchecked(scop, a->statement->accesses, b->statement->accesses))
        return AO_REFUSE_MAY_OVERLAP;
    ao_require_no_alias(scop, a->statement->accesses, b->statement->accesses);
    if (is_kept)
        return AO_NO_REFUSAL;
    if (!respects_scalars(scop, a, b) || (a != b && !respects_scalars(scop, b, a))) {
        scop->conflict = (struct ao_conflict){.statements = {a->statement, b->statement}};
        return AO_REFUSE_SCALAR_CARRIED;
    }
    if (!respects_memory(scop, plan, a, b) || (a != b && !respects_memory(scop, plan, b, a)))
        return AO_REFUSE_DEPENDENCE;
    return AO_NO_REFUSAL;
}

static bool runs_once(struct ao_scop *scop, const struct ao_statement *statement, ao_trees leaves)
{
    ao_trees own = {0};
    AO_EACH (leaf, leaves)
        if (leaf->statement->number == statement->number && !leaf->hidden)
            AO_PUSH(&scop->pool, own, leaf);
    if (own.n == 1 && !own.at[0]->conditions.n && ao_keeps_order(own.at[0], own.at[0]))
        return true;
    isl_set *left = isl_set_copy(statement->domain);
    bool holds = true;
    AO_EACH (leaf, own) {
        isl_map *instances = ao_leaf_instances(scop, leaf);
        holds = holds && isl_map_is_injective(instances) == isl_bool_true;
        isl_set *run = isl_map_range(instances);
        holds = holds && (!leaf_at || isl_set_is_subset(run, left) == isl_bool_true);
        left = isl_set_subtract(left, run);
    }
    return ao_is_empty(left) && holds;
}

/* A statement may be left out if all that needs it computes it again. */
static bool is_needed(const struct ao_scop *scop, const struct ao_statement *statement,
                      ao_trees leaves)
{
    AO_EACH (access, statement->accesses)
        if (access->is_write)
            return true;
    AO_EACH (variable, statement->writes)
        AO_EACH (leaf, leaves)
            if (!scop->private_depths[variable] || ao_has_item(leaf->statement->reads, variable))
                return true;
    return statement->errno_use & ~AO_READS_ERRNO;
}

static bool is_in_plan(const struct ao_statement *statement, ao_trees leaves)
{
    const struct ao_node *nest = ao_ancestor(statement->leaves.at[0], 0);
    AO_EACH (leaf, leaves)
        if (ao_ancestor(leaf->statement->leaves.at[0], 0) == nest)
            return true;
    return false;
}

static bool covers_statements(struct ao_scop *scop, ao_trees leaves)
{
    bool *has_leaf = AO_NEW(&scop->pool, bool, scop->statements.n);
    AO_EACH (leaf, leaves)
        has_leaf[leaf->statement->number] |= !leaf->hidden;
    AO_EACH (statement, scop->statements)
        if (has_leaf[statement_at]
                ? !runs_once(scop, statement, leaves)
                : is_in_plan(statement, leaves) && is_needed(scop, statement, leaves))
            return false;
    return true;
}

enum ao_refusal ao_verify_plan(struct ao_scop *scop, const struct ao_plan *plan)
{
    ao_trees leaves = ao_tree_leaves(scop, plan->root);
    scop->conflict = (struct ao_conflict){0};
    AO_EACH (a, leaves)
        for (int i = a_at; i < leaves.n && !a->hidden; i++) {
            enum ao_refusal refusal =
                leaves.at[i]->hidden ? AO_NO_REFUSAL : verify_pair(scop, plan, a, leaves.at[i]);
            ao_charge(a->depth);
            if (refusal)
                return refusal;
        }
    if (!covers_statements(scop, leaves))
        return AO_REFUSE_DEPENDENCE;
    if (!ao_verify_storage(scop, plan))
        return AO_REFUSE_STORAGE_SHARED;
    return ao_isl_failed(scop) ? AO_REFUSE_TOO_COMPLEX : AO_NO_REFUSAL;
}
