/* Lets the guard accept two arrays that are one and the same, as in add(a, a, b), where the plan is
   legal with the two merged: each element then belongs to one iteration, which does to it what the
   loops of the source did, in their order. */
#include "model/verify.h"

#include "model/context.h"
#include "model/relations.h"

static ao_accesses accesses_to(struct ao_scop *scop, ao_accesses all, const struct ao_array *array)
{
    ao_accesses own = {0};
    AO_EACH (access, all)
        if (access->array == array)
            AO_PUSH(&scop->pool, own, access);
    return own;
}

/* Whether each iteration of the source's loops stores to an element of its own. */
static bool stores_once(const struct ao_access *store)
{
    unsigned told = 0;
    for (int d = 0; store->subscripts && d < store->array->dimensions.n; d++) {
        unsigned counters = 0;
        for (int counter = 0; counter < store->leaf->depth; counter++)
            counters |= (unsigned)ao_poly_mentions(store->subscripts[d], counter) << counter;
        told |= counters & (counters - 1) ? 0 : counters;
    }
    return store->subscripts && told == (1U << store->leaf->depth) - 1;
}

static bool is_plain_element(const struct ao_access *access, const struct ao_access *model)
{
    const struct ao_tree *leaf = access->leaf->place;
    return access->leaf->depth && leaf->parent->marks.is_independent &&
           !leaf->statement->recomputes &&
           ao_tree_common(leaf, model->leaf->place)->depth >=
               leaf->depth - 1 - !!leaf->parent->size &&
           ao_poly_equal(ao_step(access), access->size) &&
           ao_poly_equal(access->size, model->size) &&
           ao_poly_equal(access->address, model->address) && ao_keeps_order(leaf, leaf);
}

/* Only the store's rows are known to be disjoint. A longer row would reach into the next. */
static bool stay_in_rows_of(struct ao_scop *scop, ao_accesses accesses,
                            const struct ao_access *store)
{
    isl_set *rows = ao_leaf_domain(scop, store->leaf->place);
    AO_EACH (access, accesses) {
        isl_set *own = ao_leaf_domain(scop, access->leaf->place);
        if (own == rows || (store->origin->leaf->depth == 1 && access->origin->leaf->depth == 1))
            continue;
        if (access->leaf->depth != store->leaf->depth ||
            isl_set_is_subset(ao_keep(scop, ao_in_lean_context(scop, isl_set_copy(own))), rows) !=
                isl_bool_true)
            return false;
    }
    return true;
}

/* What is zero if the two may be the same; NULL if they must not. */
static ao_poly coincidence(struct ao_scop *scop, ao_accesses first, ao_accesses second)
{
    if (!first.n || !second.n)
        return NULL;
    const struct ao_access *store = NULL;
    ao_poly distance = ao_poly_sub(first.at[0]->address, second.at[0]->address);
    for (int i = 0; i < first.n + second.n; i++) {
        const struct ao_access *access = i < first.n ? first.at[i] : second.at[i - first.n];
        if (!is_plain_element(access, i < first.n ? first.at[0] : second.at[0]))
            return NULL;
        store = access->is_write ? access : store;
    }
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (ao_comes_first(a, b) != (a->number < b->number) ||
                ao_tree_common(a->leaf->place, b->leaf->place)->depth <
                    a->leaf->depth - 1 - !!a->leaf->place->parent->size)
                return NULL;
    bool is_safe = store && stores_once(store->origin) && ao_is_invariant(scop, distance) &&
                   !ao_poly_is_constant(distance) &&
                   ao_poly_equal(first.at[0]->size, second.at[0]->size) &&
                   stay_in_rows_of(scop, first, store) && stay_in_rows_of(scop, second, store);
    return is_safe ? distance : NULL;
}

/* Where GCC takes two arrays to be apart, as Fortran's dummies or by their types, it would reorder
   their accesses. */
static bool gcc_lets_them_meet(const struct ao_scop *scop, const struct ao_array *a,
                               const struct ao_array *b)
{
    AO_EACH (first, a->refs)
        AO_EACH (second, b->refs)
            if (!ao_query_same_object(scop->fn, first, second) ||
                !ao_query_types_alias(first, second))
                return false;
    return true;
}

static void share_alias_class(struct ao_scop *scop, const struct ao_array *a,
                              const struct ao_array *b)
{
    int from = b->alias_class, to = a->alias_class;
    AO_EACH (array, scop->arrays)
        if (array->alias_class == from)
            array->alias_class = to;
}

void ao_allow_in_place(struct ao_scop *scop, const struct ao_plan *plan, const uint64_t *strict)
{
    ao_accesses all = ao_instance_accesses(scop, plan->root);
    AO_EACH (check, scop->checks) {
        const struct ao_array *a = check.arrays[0], *b = check.arrays[1];
        if (!a || (strict[a->index] >> b->index | strict[b->index] >> a->index) & 1 ||
            ao_mapping_of(plan, a, AO_NONE) || ao_mapping_of(plan, b, AO_NONE) ||
            !gcc_lets_them_meet(scop, a, b))
            continue;
        ao_poly distance = coincidence(scop, accesses_to(scop, all, a), accesses_to(scop, all, b));
        if ((scop->checks.at[check_at].unless_zero = distance))
            share_alias_class(scop, a, b);
    }
}
