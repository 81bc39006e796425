/* Sends the reads of a copy to its source:

       for (i = 0; i < n; i++)
           t[i] = a[2 * i];          =>   for (i = 0; i < n; i++)
       for (i = 0; i < n; i++)                b[i] += a[2 * (n - 1 - i)];
           b[i] += t[n - 1 - i];

   Not so if anything may store to a[2 * i] in between. Stores that nothing reads go too. */
#include "storage/storage.h"

#include "model/dependences.h"
#include "model/relations.h"
#include "storage/copies.h"

/* Whether `writer` can store to the element that `load` copied, before the copy is read. The guard
   rules that out if it can, as for two sections of one array whose bounds keep them apart. */
static bool overwrites(struct ao_scop *scop, const struct ao_access *load,
                       const struct ao_access *writer, const struct ao_flow *flow)
{
    isl_map *loaded = ao_touched(scop, load);
    isl_map *hits = isl_map_apply_range(loaded, isl_map_reverse(ao_touched(scop, writer)));
    hits = isl_map_intersect(hits, ao_happens_before(scop, load, writer));
    hits = isl_map_apply_range(hits, ao_happens_before(scop, writer, flow->read));
    /* The load may be in a loop further out than the store. */
    isl_map *pairs =
        isl_map_project_out(isl_set_unwrap(isl_set_copy(flow->pairs)), isl_dim_in,
                            load->leaf->depth, flow->write->leaf->depth - load->leaf->depth);
    isl_set *conflicts = isl_map_wrap(isl_map_intersect(hits, pairs));
    /* A shift of its own target spares the source only if it is by 0. */
    return flow->write->array->is_result_of_model
               ? !ao_is_empty(conflicts)
               : !ao_assume_empty(scop, conflicts, AO_BECAUSE_SIZE);
}

static ao_accesses just(struct ao_scop *scop, struct ao_access *access)
{
    ao_accesses list = {0};
    AO_PUSH(&scop->pool, list, access);
    return list;
}

/* The accesses that can run between the copy and its read. */
static ao_accesses accesses_between(struct ao_scop *scop, const struct ao_flow *flow)
{
    ao_accesses between = {0};
    int first = ao_child_index(ao_ancestor(flow->write->leaf, 0));
    int last = ao_child_index(ao_ancestor(flow->read->leaf, 0));
    for (int i = flow->write->leaf->depth ? first : 0; i <= last; i++) {
        ao_accesses some = ao_accesses_in(scop, scop->root->children.at[i], NULL);
        AO_EACH (access, some)
            AO_PUSH(&scop->pool, between, access);
    }
    return between;
}

static bool source_changes(struct ao_scop *scop, struct ao_access *load, const struct ao_flow *flow)
{
    ao_accesses between = accesses_between(scop, flow);
    if (ao_may_overlap_unchecked(scop, just(scop, load), between) || load->operation->may_use_errno)
        return true;
    AO_EACH (writer, between)
        if (writer->is_write && writer->array == load->array &&
            overwrites(scop, load, writer, flow))
            return true;
    return false;
}

static bool is_read_again(const struct ao_flow *flow, int readers)
{
    isl_map *pairs = isl_set_unwrap(isl_set_copy(flow->pairs));
    bool is_reused = readers > 1 || isl_map_is_single_valued(pairs) != isl_bool_true;
    isl_map_free(pairs);
    return is_reused;
}

/* Fusion serves a reader that goes the same way, and contraction then shares the computation. */
static bool goes_another_way(const struct ao_flow *flow, const ao_poly *counters)
{
    for (int d = 0; d < flow->write->leaf->depth; d++)
        if (ao_poly_trend(ao_poly_coefficient(counters[d], d)) <= 0)
            return flow->write->leaf->depth == flow->read->leaf->depth;
    return false;
}

/* Nor can contraction share elements that are stored outside the loops, as a stencil's ends are. */
static bool has_rims(const struct ao_array *array)
{
    return array->temporary && array->temporary->has_rims;
}

/* Nor would fusion come in time for the loops around such a buffer to be reordered. */
static bool is_loop_buffer(const struct ao_array *array)
{
    return array->buffer && array->buffer->loop;
}

/* An expression must not come to load with a stride, however seldom it is read. */
static bool copy_pays(struct ao_scop *scop, const struct ao_advice *advice,
                      const struct ao_copy *copy, const struct ao_flow *flow,
                      const ao_poly *counters, int readers)
{
    if (copy->computes && is_loop_buffer(flow->write->array) && !goes_another_way(flow, counters))
        return false;
    AO_EACH (load, copy->loads)
        if (advice->copy_pays(scop, flow->read, load,
                              ao_poly_compose(load->address, counters, copy->store->leaf->depth),
                              copy->computes ? 0 : copy->conversions,
                              copy->computes || is_read_again(flow, readers)))
            return true;
    return false;
}

static bool has_other_source(const struct ao_flow *flow)
{
    AO_EACH (other, ao_flows_of(flow->read->array)->flows)
        if (other.read == flow->read && other.write != flow->write)
            return true;
    return false;
}

/* A store, and the reads that it serves. */
struct forwarding {
    struct ao_copy copy;
    AO_LIST(struct ao_flow) flows;
    AO_LIST(ao_poly *) counters; /* for each flow */
    enum ao_refusal refusal;     /* if it is worth a remark */
    bool shares_reads;           /* with other stores */
};

static struct forwarding readers_of(struct ao_scop *scop, struct ao_access *store)
{
    struct forwarding f = {.copy.store = store};
    AO_EACH (flow, ao_flows_of(store->array)->flows)
        if (flow.write == store) {
            AO_PUSH(&scop->pool, f.flows, flow);
            f.shares_reads |= has_other_source(&flow);
        }
    return f;
}

static enum ao_refusal why_not_forward(struct ao_scop *scop, const struct ao_advice *advice,
                                       const struct forwarding *f, int at)
{
    const struct ao_flow *flow = &f->flows.at[at];
    if (copy_pays(scop, advice, &f->copy, flow, f->counters.at[at], f->flows.n))
        return AO_REFUSE_COPY_PAYS;
    AO_EACH (load, f->copy.loads)
        if (source_changes(scop, load, flow))
            return AO_REFUSE_SOURCE_CHANGES;
    return AO_NO_REFUSAL;
}

/* All of the store's readers or none, as the gain is that the store goes. */
static bool can_forward(struct ao_scop *scop, const struct ao_advice *advice, struct forwarding *f)
{
    if (f->copy.store->array->overwritten && !ao_dies_in_region(scop, f->copy.store))
        return false;
    if (f->flows.n && !ao_find_copy(scop, f->copy.store, &f->copy))
        return false;
    AO_EACH (flow, f->flows) {
        if (flow.read->operation->kind != AO_OPERATION_LOAD || !ao_is_one_element(flow.read) ||
            !ao_poly_equal(flow.read->size, flow.write->size) ||
            (f->copy.computes && is_read_again(&flow, f->flows.n)))
            return false;
        ao_poly *counters = ao_source_counters(scop, &flow);
        if (!counters || (f->copy.computes && !goes_another_way(&flow, counters) &&
                          !has_rims(flow.write->array) && !is_loop_buffer(flow.write->array)))
            return false;
        AO_PUSH(&scop->pool, f->counters, counters);
        enum ao_refusal refusal = why_not_forward(scop, advice, f, flow_at);
        f->refusal = f->copy.computes ? AO_NO_REFUSAL : refusal;
        if (refusal)
            return false;
    }
    return true;
}

/* Takes back what was assumed for nothing. */
static bool give_up(struct ao_scop *scop, const struct forwarding *f, struct ao_assumptions before)
{
    ao_restore_assumptions(scop, before);
    if (f->refusal)
        ao_refused_for(scop, AO_FORWARD, ao_flows_of(f->copy.store->array)->location, f->refusal,
                       f->copy.store->array);
    return false;
}

/* Reads with several sources are split only if that does away with all of those. */
static bool should_split(struct ao_scop *scop, const struct ao_advice *advice,
                         const struct ao_array *array)
{
    bool has_shared_reads = false;
    struct ao_assumptions before = ao_save_assumptions(scop);
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (access, accesses) {
        struct forwarding f = readers_of(scop, access);
        if (f.shares_reads && !can_forward(scop, advice, &f))
            return give_up(scop, &f, before);
        has_shared_reads |= f.shares_reads;
    }
    return has_shared_reads && ao_may_forward(scop, array);
}

/* GCC deletes such stores later without any guard. */
static bool is_overwritten_at_once(struct ao_scop *scop, const struct ao_access *store)
{
    ao_accesses accesses = ao_accesses_in(scop, store->leaf->parent, store->array);
    AO_EACH (other, accesses)
        if (other != store && other->is_write && other->leaf->parent == store->leaf->parent &&
            store->leaf->depth && store->operation->kind == AO_OPERATION_STORE &&
            ao_poly_equal(other->address, store->address))
            return true;
    return false;
}

static bool forward_store(struct ao_scop *scop, const struct ao_advice *advice,
                          struct ao_access *store)
{
    struct forwarding f = readers_of(scop, store);
    struct ao_assumptions before = ao_save_assumptions(scop);
    if (f.shares_reads || !can_forward(scop, advice, &f))
        return give_up(scop, &f, before);
    if (!ao_may_forward(scop, store->array))
        return false;
    if (store->array->overwritten)
        ao_require_unseen(scop, store);
    AO_EACH (flow, f.flows) {
        ao_require_no_alias(scop, f.copy.loads, accesses_between(scop, &flow));
        ao_redirect(scop, &f.copy, flow.read, f.counters.at[flow_at]);
        ao_note_forwarded(
            scop, store->array, flow.read->leaf,
            store->array->overwritten ? "a copy that is soon overwritten is read at its source"
            : f.copy.computes         ? "the temporary's elements are computed where they are read"
                                      : "reads of the temporary go to what was copied to it",
            true);
    }
    if (!f.flows.n && !store->operation->is_implicit_fill && !is_overwritten_at_once(scop, store))
        ao_note_forwarded(scop, store->array, store->leaf, "stores that are never read are gone",
                          false);
    ao_keep_spelled_out(store->leaf);
    ao_delete_store(store);
    return true;
}

/* True if it has changed the tree. */
static bool forward_array(struct ao_scop *scop, const struct ao_advice *advice,
                          struct ao_array *array)
{
    bool has_changed = false;
    if (!ao_find_flows(scop, array))
        return false;
    if (should_split(scop, advice, array) && !(has_changed = ao_split_by_source(scop, array)))
        ao_refused_for(scop, AO_FORWARD, ao_flows_of(array)->location, AO_REFUSE_TOO_MANY_PIECES,
                       array);
    if (!ao_find_flows(scop, array))
        return has_changed;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    /* Single stores are worth changing only along with those of loops. */
    for (int in_loops = 1; in_loops >= 0; in_loops--)
        AO_EACH (access, accesses)
            if (access->is_write &&
                (access->leaf->depth > 0 || access->operation->kind == AO_OPERATION_BLOCK) ==
                    in_loops &&
                access->operation->write == access && (in_loops || ao_outcome_for(scop, array)) &&
                !ao_isl_failed(scop))
                has_changed |= forward_store(scop, advice, access);
    ao_remove_dead_code(scop);
    return has_changed;
}

static void forward_overwritten(struct ao_scop *scop, const struct ao_advice *advice,
                                struct ao_array *array)
{
    struct ao_assumptions before = ao_save_assumptions(scop);
    ao_assume_overwritten(scop, array);
    if (!forward_array(scop, advice, array))
        ao_restore_assumptions(scop, before);
}

/* The next run of the region finds what this one has left. So such an array is a temporary only if
   the loops as written fill it: the fallback keeps the loads that forwarding finds dead. */
static void keep_carried_contents(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays) {
        if (!array->temporary || !(array->temporary->is_revisited || array->temporary->steady_loop))
            continue;
        if (!ao_find_flows(scop, array))
            array->temporary = NULL;
        ao_forget_flows(array);
    }
}

bool ao_forward_copies(struct ao_scop *scop, const struct ao_advice *advice)
{
    keep_carried_contents(scop);
    ao_delay_stores(scop);
    /* Later temporaries first: their readers become readers of the earlier ones. */
    for (int i = scop->arrays.n - 1; i >= 0; i--) {
        if (scop->arrays.at[i]->temporary)
            forward_array(scop, advice, scop->arrays.at[i]);
        else if (scop->arrays.at[i]->overwritten)
            forward_overwritten(scop, advice, scop->arrays.at[i]);
    }
    /* Contraction needs flows from before fusion. */
    bool has_temporaries = false;
    AO_EACH (array, scop->arrays) {
        if (array->temporary)
            ao_find_flows(scop, array);
        has_temporaries |= ao_flows_of(array) != NULL;
    }
    return has_temporaries;
}
