/* Sends the reads of a copy to its source:

       for (i = 0; i < n; i++)
           t[i] = a[2 * i];          =>   for (i = 0; i < n; i++)
       for (i = 0; i < n; i++)                b[i] += a[2 * (n - 1 - i)];
           b[i] += t[n - 1 - i];

   Not so if anything may store to a[2 * i] in between. Stores that nothing reads go too. */
#include "storage/storage.h"

#include "model/dependences.h"
#include "model/relations.h"

enum {
    LONGEST_CHAIN = 4
};

/* How a store gets its value: conversions, last first, of a load or of a constant. */
struct copy {
    struct ao_access *store;
    ao_operations conversions;
    struct ao_operation *load;
    struct ao_input constant;
};

/* The one operation that sets `variable`, if it runs just when `leaf` does. */
static struct ao_operation *definition(struct ao_scop *scop, const struct ao_node *leaf,
                                       int variable)
{
    struct ao_operation *found = NULL;
    ao_nodes leaves = ao_leaves(scop, scop->root);
    bool is_before = true;
    AO_EACH (other, leaves) {
        is_before &= other != leaf;
        AO_EACH (operation, other->operations) {
            if (operation->result != variable)
                continue;
            if (found || !is_before || other->parent != leaf->parent ||
                other->domain != leaf->domain ||
                other->operations.at[0]->kind == AO_OPERATION_BRANCH)
                return NULL;
            found = operation;
        }
    }
    return found;
}

static bool find_copy(struct ao_scop *scop, struct ao_access *store, struct copy *copy)
{
    *copy = (struct copy){.store = store};
    if (store->operation->kind != AO_OPERATION_STORE || !store->operation->inputs.n ||
        store->is_conditional || !store->subscripts)
        return false;
    struct ao_input input = store->operation->inputs.at[0];
    while (input.kind == AO_OPERAND_VARIABLE) {
        struct ao_operation *def = definition(scop, store->leaf, input.index);
        if (def && def->kind == AO_OPERATION_LOAD) {
            copy->load = def;
            return def->read->array != store->array &&
                   !(ao_kinds(scop, def->read->address) & AO_SYMBOL_DATA);
        }
        if (!def || copy->conversions.n == LONGEST_CHAIN ||
            (def->kind != AO_OPERATION_ASSIGN && scop->fn->insns[def->insn].op != AO_OP_CONVERT))
            return false;
        AO_PUSH(&scop->pool, copy->conversions, def);
        input = def->inputs.at[0];
    }
    copy->constant = input;
    return input.kind != AO_OPERAND_POLY;
}

static isl_stat take_piece(isl_set *where, isl_multi_aff *piece, void *user)
{
    isl_set_free(where);
    *(isl_multi_aff **)user = piece;
    return isl_stat_ok;
}

/* The store's counters in terms of the read's, if one affine map gives them. */
static ao_poly *source_counters(struct ao_scop *scop, const struct ao_flow *flow)
{
    isl_map *back = isl_map_coalesce(isl_map_reverse(isl_set_unwrap(isl_set_copy(flow->pairs))));
    if (isl_map_is_single_valued(back) != isl_bool_true) {
        isl_map_free(back);
        return NULL;
    }
    isl_pw_multi_aff *pieces = isl_pw_multi_aff_coalesce(isl_pw_multi_aff_from_map(back));
    isl_multi_aff *map = NULL;
    if (isl_pw_multi_aff_n_piece(pieces) == 1)
        isl_pw_multi_aff_foreach_piece(pieces, take_piece, &map);
    isl_pw_multi_aff_free(pieces);
    ao_poly *counters = map ? ao_identity_counters(scop) : NULL;
    for (int d = 0; counters && d < flow->write->leaf->depth; d++)
        if (!(counters[d] = ao_poly_of_aff(scop, isl_multi_aff_get_aff(map, d))))
            counters = NULL;
    isl_multi_aff_free(map);
    return counters;
}

static isl_map *happens_before(struct ao_scop *scop, const struct ao_access *a,
                               const struct ao_access *b)
{
    isl_map *first = ao_times(scop, a->leaf, ao_order_in_leaf(a));
    return isl_map_lex_lt_map(first, ao_times(scop, b->leaf, ao_order_in_leaf(b)));
}

/* Whether `writer` can store to the element that `load` copied, before the copy is read. */
static bool overwrites(struct ao_scop *scop, const struct ao_access *load,
                       const struct ao_access *writer, const struct ao_flow *flow)
{
    isl_map *loaded = ao_touched(scop, load);
    isl_map *hits = isl_map_apply_range(loaded, isl_map_reverse(ao_touched(scop, writer)));
    hits = isl_map_intersect(hits, happens_before(scop, load, writer));
    hits = isl_map_apply_range(hits, happens_before(scop, writer, flow->read));
    return !ao_is_empty(isl_set_intersect(isl_map_wrap(hits), isl_set_copy(flow->pairs)));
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

static bool copy_pays(struct ao_scop *scop, const struct ao_advice *advice, const struct copy *copy,
                      const struct ao_flow *flow, const ao_poly *counters, int readers)
{
    if (!copy->load)
        return false;
    const struct ao_access *source = copy->load->read;
    isl_map *pairs = isl_set_unwrap(isl_set_copy(flow->pairs));
    bool is_reused = readers > 1 || isl_map_is_single_valued(pairs) != isl_bool_true;
    isl_map_free(pairs);
    return advice->copy_pays(scop, flow->read, source,
                             ao_poly_compose(source->address, counters, copy->store->leaf->depth),
                             copy->conversions.n, is_reused);
}

static struct ao_input insert_before(struct ao_scop *scop, const struct ao_access *read,
                                     struct ao_operation *operation, struct ao_type type)
{
    ao_operations *operations = &read->leaf->operations;
    int at = ao_order_in_leaf(read) / 2;
    AO_PUSH(&scop->pool, *operations, operation);
    for (int i = operations->n - 1; i > at; i--)
        operations->at[i] = operations->at[i - 1];
    operations->at[at] = operation;
    operation->result = ao_new_variable(scop, type);
    return ao_variable_input(scop, operation->result);
}

static void redirect(struct ao_scop *scop, const struct copy *copy, const struct ao_flow *flow,
                     const ao_poly *counters)
{
    struct ao_access *read = flow->read;
    struct ao_input value = copy->constant;
    if (copy->load) {
        struct ao_operation *load = ao_copy_operation(scop, copy->load);
        ao_require_no_alias(scop, just(scop, load->read), accesses_between(scop, flow));
        ao_compose_operation(scop, load, counters, copy->store->leaf->depth);
        load->read->leaf = read->leaf;
        load->read->is_conditional = read->is_conditional;
        /* What memcpy moved has no type until it is read. */
        if (!load->read->ref->handle && !copy->conversions.n)
            load->read->type = read->type;
        value = insert_before(scop, read, load, load->read->type);
        if (load->read->array->temporary)
            load->read->array->temporary->has_flows = false;
    }
    for (int i = copy->conversions.n - 1; i >= 0; i--) {
        struct ao_operation *conversion = ao_copy_operation(scop, copy->conversions.at[i]);
        conversion->inputs.at[0] = value;
        value = insert_before(scop, read, conversion, scop->variables.at[conversion->result]);
    }
    read->operation->kind = AO_OPERATION_ASSIGN;
    read->operation->read = NULL;
    AO_PUSH(&scop->pool, read->operation->inputs, value);
    ao_keep_spelled_out(read->leaf);
}

static bool is_only_source(const struct ao_temporary *temporary, const struct ao_flow *flow)
{
    AO_EACH (other, temporary->flows)
        if (other.read == flow->read && other.write != flow->write)
            return false;
    return flow->read->operation->kind == AO_OPERATION_LOAD && ao_is_one_element(flow->read) &&
           ao_poly_equal(flow->read->size, flow->write->size);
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

/* Forwards all of the store's readers or none, as the gain is that the store goes. */
static void forward_store(struct ao_scop *scop, const struct ao_advice *advice,
                          struct ao_access *store)
{
    struct ao_temporary *temporary = store->array->temporary;
    AO_LIST(struct ao_flow) flows = {0};
    AO_LIST(ao_poly *) maps = {0};
    struct copy copy = {0};
    AO_EACH (flow, temporary->flows)
        if (flow.write == store)
            AO_PUSH(&scop->pool, flows, flow);
    if (flows.n && !find_copy(scop, store, &copy))
        return;
    AO_EACH (flow, flows) {
        ao_poly *counters = is_only_source(temporary, &flow) ? source_counters(scop, &flow) : NULL;
        if (!counters)
            return;
        enum ao_refusal refusal =
            copy_pays(scop, advice, &copy, &flow, counters, flows.n)    ? AO_REFUSE_COPY_PAYS
            : copy.load && source_changes(scop, copy.load->read, &flow) ? AO_REFUSE_SOURCE_CHANGES
                                                                        : AO_NO_REFUSAL;
        if (refusal) {
            ao_refused(scop, AO_FORWARD, temporary->location, refusal);
            return;
        }
        AO_PUSH(&scop->pool, maps, counters);
    }
    if (!ao_may_forward(scop, store->array))
        return;
    AO_EACH (flow, flows) {
        redirect(scop, &copy, &flow, maps.at[flow_at]);
        ao_note_forwarded(scop, store->array, flow.read->leaf,
                          "reads of the temporary go to what was copied to it", true);
    }
    if (!flows.n && !store->operation->is_implicit_fill && !is_overwritten_at_once(scop, store))
        ao_note_forwarded(scop, store->array, store->leaf, "stores that are never read are gone",
                          false);
    ao_keep_spelled_out(store->leaf);
    ao_delete_store(store);
}

bool ao_forward_copies(struct ao_scop *scop, const struct ao_advice *advice)
{
    /* Later temporaries first: their readers become readers of the earlier ones. */
    for (int i = scop->arrays.n - 1; i >= 0; i--) {
        struct ao_array *array = scop->arrays.at[i];
        if (!array->temporary || !ao_find_flows(scop, array))
            continue;
        ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
        /* Single stores are worth changing only along with those of loops. */
        for (int in_loops = 1; in_loops >= 0; in_loops--)
            AO_EACH (access, accesses)
                if (access->is_write &&
                    (access->leaf->depth > 0 || access->operation->kind == AO_OPERATION_BLOCK) ==
                        in_loops &&
                    access->operation->write == access &&
                    (in_loops || ao_outcome_for(scop, array)) && !ao_isl_failed(scop))
                    forward_store(scop, advice, access);
        ao_remove_dead_code(scop);
    }
    /* Contraction needs flows from before fusion. */
    bool has_temporaries = false;
    AO_EACH (array, scop->arrays)
        if (array->temporary) {
            ao_find_flows(scop, array);
            has_temporaries = true;
        }
    return has_temporaries;
}
