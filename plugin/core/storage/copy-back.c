/* Where a nest overwrites the source of several copies, it can put its results into one of them:

       t = cshift(u, 1);                          for (i = 0; i < n; i++)
       s = cshift(u, -1);                 =>          t[i] = t[i] + s[i];
       for (i = 0; i < n; i++)                    for (i = 0; i < n; i++)
           u[i] = t[i] + s[i];                        u[i] = t[i];

   All the copies can then be forwarded, and one array is left of them. Not so if the nest reads
   what it has stored, or reads an element of t again. */
#include "storage/copies.h"

#include "model/context.h"
#include "model/dependences.h"
#include "model/relations.h"
#include "storage/storage.h"

enum {
    FEWEST_COPIES = 2 /* with one, a copy back only takes the place of the copy out */
};

static bool is_model_temporary(const struct ao_array *array)
{
    return array->is_result_of_model && array->temporary && !array->temporary->is_revisited;
}

static bool is_empty_in_context(struct ao_scop *scop, __isl_take isl_map *map)
{
    return ao_is_empty(ao_in_lean_context(scop, isl_map_wrap(map)));
}

/* The pairs of iterations in which the accesses touch one element. */
static __isl_give isl_map *meetings(struct ao_scop *scop, const struct ao_access *a,
                                    const struct ao_access *b)
{
    return isl_map_apply_range(ao_touched(scop, a), isl_map_reverse(ao_touched(scop, b)));
}

/* How many temporaries that are still needed in the nest of `store` copy what it overwrites. */
static int count_copies(struct ao_scop *scop, const struct ao_access *store)
{
    uint64_t copies = 0;
    int nest = ao_child_index(ao_ancestor(store->leaf, 0));
    for (int i = nest - 1; i >= 0; i--) {
        ao_accesses accesses = ao_accesses_in(scop, scop->root->children.at[i], NULL);
        AO_EACH (access, accesses) {
            struct ao_copy copy;
            if (access->is_write && access->array == store->array)
                return __builtin_popcountll(copies);
            if (access->is_write && is_model_temporary(access->array) &&
                ao_find_copy(scop, access, &copy) && copy.loads.n == 1 &&
                copy.loads.at[0]->array == store->array &&
                !is_empty_in_context(scop, meetings(scop, copy.loads.at[0], store)))
                copies |= (uint64_t)1 << access->array->index;
        }
    }
    return __builtin_popcountll(copies);
}

/* Whether `read` comes before `store` in each of its iterations, and is the last use of an element
   that can hold the stored value. */
static bool leaves_room(struct ao_scop *scop, const struct ao_access *read,
                        const struct ao_access *store)
{
    if (read->operation->kind != AO_OPERATION_LOAD || !is_model_temporary(read->array) ||
        read->is_conditional || !read->subscripts || read->leaf->parent != store->leaf->parent ||
        read->leaf->domain != store->leaf->domain ||
        ao_child_index(read->leaf) >= ao_child_index(store->leaf) ||
        !ao_same_representation(read->type, store->type) || !ao_poly_equal(read->size, store->size))
        return false;
    ao_accesses others = ao_accesses_in(scop, scop->root, read->array);
    AO_EACH (other, others)
        if (other != read && ao_child_index(ao_ancestor(other->leaf, 0)) >=
                                 ao_child_index(ao_ancestor(read->leaf, 0)))
            return false;
    isl_map *elements = ao_touched(scop, read);
    bool is_once = isl_map_is_injective(elements) == isl_bool_true;
    isl_map_free(elements);
    return is_once && ao_is_one_element(read);
}

static bool can_wait(struct ao_scop *scop, struct ao_access *store, ao_accesses nest)
{
    AO_EACH (other, nest)
        if (other != store && other->array == store->array &&
            !is_empty_in_context(scop, isl_map_intersect(meetings(scop, store, other),
                                                         ao_happens_before(scop, store, other))))
            return false;
    return !store->operation->may_use_errno &&
           !ao_may_overlap_unchecked(scop, (ao_accesses){&store, 1}, nest);
}

/* An empty copy of `loop`, in copies of the loops around it, after their nest. */
static struct ao_node *repeat_loops(struct ao_scop *scop, const struct ao_node *loop)
{
    struct ao_node *copy = AO_NEW(&scop->pool, struct ao_node, 1);
    *copy = *loop;
    copy->children = (ao_nodes){0};
    copy->loop = AO_NONE;
    if (loop->depth)
        ao_insert_child(scop, repeat_loops(scop, loop->parent), 0, copy);
    else
        ao_insert_child(scop, scop->root, ao_child_index(loop) + 1, copy);
    return copy;
}

static void copy_back(struct ao_scop *scop, const struct ao_access *read, struct ao_access *store)
{
    ao_keep_spelled_out(store->leaf);
    struct ao_node *loop = repeat_loops(scop, store->leaf->parent);
    struct ao_operation *load = ao_copy_operation(scop, read->operation);
    struct ao_operation *back = ao_copy_operation(scop, store->operation);
    struct ao_access *room = ao_copy_operation(scop, read->operation)->read;
    load->result = ao_new_variable(scop, read->type);
    back->inputs.at[0] = ao_variable_input(scop, load->result);
    ao_insert_child(scop, loop, 0, ao_new_leaf(scop, store->leaf, load));
    ao_insert_child(scop, loop, 1, ao_new_leaf(scop, store->leaf, back));
    room->is_write = true;
    room->leaf = store->leaf;
    room->operation = store->operation;
    store->operation->write = room;
}

static void delay_store(struct ao_scop *scop, struct ao_access *store)
{
    ao_accesses nest = ao_accesses_in(scop, ao_ancestor(store->leaf, 0), NULL);
    AO_EACH (read, nest) {
        if (!leaves_room(scop, read, store))
            continue;
        if (count_copies(scop, store) >= FEWEST_COPIES && can_wait(scop, store, nest) &&
            ao_may_forward(scop, read->array)) {
            ao_require_no_alias(scop, (ao_accesses){&store, 1}, nest);
            copy_back(scop, read, store);
        }
        return;
    }
}

void ao_delay_stores(struct ao_scop *scop)
{
    bool has_models = false;
    AO_EACH (array, scop->arrays)
        has_models |= is_model_temporary(array);
    ao_accesses accesses = has_models ? ao_accesses_in(scop, scop->root, NULL) : (ao_accesses){0};
    AO_EACH (store, accesses)
        if (store->operation->kind == AO_OPERATION_STORE && store->operation->inputs.n &&
            store->leaf->depth && store->subscripts && !store->is_conditional &&
            !store->array->is_result_of_model)
            delay_store(scop, store);
}
