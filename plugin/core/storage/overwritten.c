/* A store that a later nest overwrites is as good as one to a temporary. gfortran makes such code
   of `v = cshift(u, 1) + w`:

       for (i = 0; i < n; i++)
           v[i] = u[i + 1];           =>   for (i = 0; i < n; i++)
       for (i = 0; i < n; i++)                 v[i] = u[i + 1] + w[i];
           v[i] = v[i] + w[i];

   Not so if w may be v under another name, or if the second loop is the shorter. */
#include "storage/copies.h"

#include "model/context.h"
#include "model/relations.h"

static int nest_of(const struct ao_access *access)
{
    return ao_child_index(ao_ancestor(access->leaf, 0));
}

/* The elements that `store` writes, and no later nest is sure to write again. */
static __isl_give isl_set *survivors(struct ao_scop *scop, const struct ao_access *store)
{
    isl_set *left = isl_map_range(ao_touched(scop, store));
    ao_accesses accesses = ao_accesses_in(scop, scop->root, store->array);
    AO_EACH (later, accesses)
        if (later->is_write && later->subscripts && !later->is_conditional &&
            nest_of(later) > nest_of(store))
            left = isl_set_subtract(left, isl_map_range(ao_touched(scop, later)));
    return left;
}

void ao_assume_overwritten(struct ao_scop *scop, const struct ao_array *array)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    const struct ao_access *last = NULL;
    AO_EACH (access, accesses)
        last = access->is_write && access->leaf->depth && access->subscripts ? access : last;
    if (!last)
        return;
    isl_set *final = ao_keep(scop, isl_map_range(ao_touched(scop, last)));
    isl_set *earlier = isl_set_empty(isl_set_get_space(final));
    AO_EACH (access, accesses)
        if (access->is_write && access->subscripts && nest_of(access) < nest_of(last))
            earlier = isl_set_union(earlier, isl_map_range(ao_touched(scop, access)));
    earlier = ao_keep(scop, isl_set_coalesce(ao_in_lean_context(scop, earlier)));
    if (ao_assume_empty(scop, isl_set_subtract(isl_set_copy(earlier), isl_set_copy(final)),
                        AO_BECAUSE_SIZE))
        ao_assume_empty(scop, isl_set_subtract(isl_set_copy(final), isl_set_copy(earlier)),
                        AO_BECAUSE_SIZE);
}

/* Whether `read` never gets a value from before the region. */
static bool is_served(struct ao_scop *scop, const struct ao_access *read)
{
    isl_set *left = isl_set_copy(read->leaf->domain);
    AO_EACH (flow, read->array->overwritten->flows)
        if (flow.read == read)
            left = isl_set_subtract(left, isl_map_range(isl_set_unwrap(isl_set_copy(flow.pairs))));
    return ao_is_empty(ao_in_lean_context(scop, left));
}

/* Those from the nest of `store` to the last one that writes its array. */
static ao_accesses accesses_in_lifetime(struct ao_scop *scop, const struct ao_access *store)
{
    ao_accesses all = ao_accesses_in(scop, scop->root, NULL), some = {0};
    int first = nest_of(store), last = first;
    AO_EACH (access, all)
        if (access->is_write && access->array == store->array)
            last = nest_of(access);
    AO_EACH (access, all)
        if (first <= nest_of(access) && nest_of(access) <= last)
            AO_PUSH(&scop->pool, some, access);
    return some;
}

bool ao_dies_in_region(struct ao_scop *scop, struct ao_access *store)
{
    if (!store->leaf->depth || !store->subscripts ||
        !ao_is_empty(ao_in_lean_context(scop, survivors(scop, store))))
        return false;
    AO_EACH (flow, store->array->overwritten->flows)
        if (flow.write == store && !is_served(scop, flow.read))
            return false;
    return !ao_may_overlap_unchecked(scop, (ao_accesses){&store, 1},
                                     accesses_in_lifetime(scop, store));
}

void ao_require_unseen(struct ao_scop *scop, struct ao_access *store)
{
    ao_require_no_alias(scop, (ao_accesses){&store, 1}, accesses_in_lifetime(scop, store));
}
