/* Finds the store that each load of a temporary reads from, by walking back from the load:

       for (i = 0; i < n; i++)  t[i] = 0;        what is left of the loads comes from here
       for (i = 1; i < n; i++)  t[i] = a[i];     most come from here
       for (i = 0; i < n; i++)  b[i] = t[i];

   isl's general analysis takes ten times as long. It is still needed where a value passes from one
   iteration to another, or a loop stores to an element more than once. */
#include "forward/forward.h"

#include "scop/context.h"
#include "scop/dependences.h"
#include "scop/relations.h"

struct walk {
    struct ao_scop *scop;
    struct ao_access *read;
    /* From the iterations of the load that have no store yet, to the counters of the loops that
       the walk is still in, followed by the element. */
    isl_map *open;
    struct ao_sources *sources;
};

static isl_map *touched_within(struct ao_scop *scop, const struct ao_access *access, int loops)
{
    isl_map *touched = isl_map_insert_dims(ao_touched(scop, access), isl_dim_out, 0, loops);
    for (int d = 0; d < loops; d++)
        touched = isl_map_equate(touched, isl_dim_in, d, isl_dim_out, d);
    return touched;
}

/* Whether each counter from `depth` in has a subscript that moves with no other of them. */
static bool stores_each_once(const struct ao_access *store, int depth)
{
    unsigned told = 0, all = (1U << store->leaf->depth) - (1U << depth);
    for (int d = 0; d < store->array->dimensions.n; d++) {
        unsigned counters = 0;
        for (int counter = depth; counter < store->leaf->depth; counter++)
            counters |= (unsigned)ao_poly_mentions(store->subscripts[d], counter) << counter;
        told |= counters & (counters - 1) ? 0 : counters;
    }
    return told == all;
}

static ao_accesses stores_in(struct walk *walk, struct ao_node *node)
{
    ao_accesses accesses = ao_accesses_in(walk->scop, node, walk->read->array), stores = {0};
    AO_EACH (access, accesses)
        if (access->is_write)
            AO_PUSH(&walk->scop->pool, stores, access);
    return stores;
}

static bool is_done(const struct walk *walk)
{
    return isl_map_is_empty(walk->open) == isl_bool_true;
}

/* `node` comes before the load, in the same iteration of the loops around both. */
static bool pass_node(struct walk *walk, struct ao_node *node)
{
    ao_accesses stores = stores_in(walk, node);
    if (!stores.n || is_done(walk))
        return true;
    if (stores.n > 1 || !stores_each_once(stores.at[0], node->depth))
        return false;
    isl_map *stored = touched_within(walk->scop, stores.at[0], node->depth);
    isl_map *pairs =
        isl_map_apply_range(isl_map_copy(stored), isl_map_reverse(isl_map_copy(walk->open)));
    struct ao_flow flow = {stores.at[0], walk->read, ao_keep(walk->scop, isl_map_wrap(pairs))};
    AO_PUSH(&walk->scop->pool, walk->sources->flows, flow);
    walk->open = isl_map_subtract_range(walk->open, isl_map_range(stored));
    return true;
}

/* False if an earlier iteration of `loop` may have stored what is still open. */
static bool leave_loop(struct walk *walk, struct ao_node *loop)
{
    walk->open = isl_map_project_out(walk->open, isl_dim_out, loop->depth, 1);
    ao_accesses stores = stores_in(walk, loop);
    AO_EACH (store, stores) {
        if (is_done(walk) || ao_greatest_lead(walk->scop, walk->read, store, loop->depth) <= 0)
            continue;
        isl_set *stored = isl_map_range(touched_within(walk->scop, store, loop->depth));
        if (!ao_is_empty(isl_set_intersect(stored, isl_map_range(isl_map_copy(walk->open)))))
            return false;
    }
    return true;
}

static bool walk_back(struct walk *walk)
{
    if (stores_in(walk, walk->read->leaf).n)
        return false;
    for (struct ao_node *node = walk->read->leaf; node->parent; node = node->parent) {
        for (int i = ao_child_index(node) - 1; i >= 0; i--)
            if (!pass_node(walk, node->parent->children.at[i]))
                return false;
        if (node->parent->parent && !leave_loop(walk, node->parent))
            return false;
    }
    return true;
}

bool ao_find_last_stores(struct ao_scop *scop, ao_accesses accesses, struct ao_sources *sources)
{
    AO_EACH (access, accesses)
        if (!ao_is_one_element(access) || (access->is_write && access->is_conditional))
            return false;
    *sources = (struct ao_sources){
        .unwritten = ao_keep(scop, isl_set_empty(isl_space_params(ao_counter_space(scop, 0))))};
    AO_EACH (read, accesses) {
        if (read->is_write)
            continue;
        isl_map *open = touched_within(scop, read, read->leaf->depth);
        struct walk walk = {scop, read,
                            isl_map_intersect_params(open, ao_lean_context(scop, AO_ALL_ATOMS)),
                            sources};
        bool is_exact = walk_back(&walk);
        sources->unwritten = ao_keep(
            scop, isl_set_union(isl_set_copy(sources->unwritten), isl_map_params(walk.open)));
        if (!is_exact)
            return false;
    }
    return true;
}
