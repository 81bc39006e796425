/* Walks of the SCoP's tree of loops and leaves, and the edits that extraction makes to it. */
#include "model/relations.h"

#include <string.h>

struct ao_node *ao_new_loop(struct ao_scop *scop, struct ao_node *parent)
{
    struct ao_node *loop = AO_NEW(&scop->pool, struct ao_node, 1);
    loop->is_loop = true;
    loop->parent = parent;
    loop->depth = parent ? parent->depth + 1 : -1;
    loop->loop = loop->block = AO_NONE;
    loop->first = ao_number(scop, 0);
    return loop;
}

struct ao_node *ao_new_leaf(struct ao_scop *scop, const struct ao_node *model,
                            struct ao_operation *operation)
{
    struct ao_node *leaf = AO_NEW(&scop->pool, struct ao_node, 1);
    *leaf = (struct ao_node){.parent = model->parent,
                             .depth = model->depth,
                             .first_insn = model->first_insn,
                             .last_insn = model->last_insn,
                             .location = model->location,
                             .domain = model->domain,
                             .block = model->block};
    AO_PUSH(&scop->pool, leaf->operations, operation);
    if (operation->read)
        operation->read->leaf = leaf;
    if (operation->write)
        operation->write->leaf = leaf;
    return leaf;
}

struct ao_operation *ao_new_operation(struct ao_scop *scop, enum ao_operation_kind kind, int insn)
{
    struct ao_operation *operation = AO_NEW(&scop->pool, struct ao_operation, 1);
    operation->kind = kind;
    operation->insn = insn;
    operation->result = AO_NONE;
    operation->location = insn == AO_NONE ? 0 : scop->fn->insns[insn].location;
    return operation;
}

static struct ao_access *copy_access(struct ao_scop *scop, const struct ao_access *access,
                                     struct ao_operation *owner)
{
    if (!access)
        return NULL;
    struct ao_access *copy = AO_NEW(&scop->pool, struct ao_access, 1);
    *copy = *access;
    copy->operation = owner;
    if (access->subscripts) {
        int rank = access->array->dimensions.n;
        copy->subscripts =
            memcpy(AO_NEW(&scop->pool, ao_poly, rank), access->subscripts, rank * sizeof(ao_poly));
    }
    return copy;
}

struct ao_operation *ao_copy_operation(struct ao_scop *scop, const struct ao_operation *operation)
{
    struct ao_operation *copy = AO_NEW(&scop->pool, struct ao_operation, 1);
    *copy = *operation;
    copy->inputs.n = 0;
    AO_EACH (input, operation->inputs)
        AO_PUSH(&scop->pool, copy->inputs, input);
    copy->read = copy_access(scop, operation->read, copy);
    copy->write = copy_access(scop, operation->write, copy);
    return copy;
}

struct ao_node *ao_copy_leaf(struct ao_scop *scop, const struct ao_node *model)
{
    struct ao_node *copy = AO_NEW(&scop->pool, struct ao_node, 1);
    *copy = *model;
    copy->operations = (ao_operations){0};
    AO_EACH (operation, model->operations) {
        struct ao_operation *own = ao_copy_operation(scop, operation);
        if (own->read)
            own->read->leaf = copy;
        if (own->write)
            own->write->leaf = copy;
        AO_PUSH(&scop->pool, copy->operations, own);
    }
    return copy;
}

bool ao_same_representation(struct ao_type a, struct ao_type b)
{
    return a.kind == b.kind && a.bits == b.bits &&
           (a.kind != AO_TYPE_OTHER || a.handle == b.handle);
}

int ao_new_variable(struct ao_scop *scop, struct ao_type type)
{
    AO_PUSH(&scop->pool, scop->variables, type);
    return scop->variables.n - 1;
}

struct ao_input ao_variable_input(const struct ao_scop *scop, int variable)
{
    return (struct ao_input){AO_OPERAND_VARIABLE, variable, NULL, scop->variables.at[variable]};
}

void ao_insert_child(struct ao_scop *scop, struct ao_node *parent, int at, struct ao_node *child)
{
    AO_PUSH(&scop->pool, parent->children, child);
    for (int i = parent->children.n - 1; i > at; i--)
        parent->children.at[i] = parent->children.at[i - 1];
    parent->children.at[at] = child;
    child->parent = parent;
}

int ao_child_index(const struct ao_node *child)
{
    int at = 0;
    while (child->parent->children.at[at] != child)
        at++;
    ao_charge(at);
    return at;
}

void ao_remove_child(struct ao_node *child)
{
    ao_nodes *siblings = &child->parent->children;
    for (int i = ao_child_index(child) + 1; i < siblings->n; i++)
        siblings->at[i - 1] = siblings->at[i];
    siblings->n--;
}

static void collect(struct ao_scop *scop, struct ao_node *node, bool loops, ao_nodes *found)
{
    if (node->is_loop == loops && node->parent)
        AO_PUSH(&scop->pool, *found, node);
    AO_EACH (child, node->children)
        collect(scop, child, loops, found);
}

ao_nodes ao_leaves(struct ao_scop *scop, struct ao_node *node)
{
    ao_nodes leaves = {0};
    collect(scop, node, false, &leaves);
    return leaves;
}

ao_nodes ao_loops(struct ao_scop *scop, struct ao_node *node)
{
    ao_nodes loops = {0};
    collect(scop, node, true, &loops);
    return loops;
}

bool ao_lies_in_loop(const struct ao_scop *scop)
{
    return scop->fn->blocks[scop->fn->insns[scop->start].block].loop != 0;
}

ao_operations ao_operations_of(struct ao_scop *scop, ao_nodes leaves)
{
    ao_operations operations = {0};
    AO_EACH (leaf, leaves)
        AO_EACH (operation, leaf->operations)
            AO_PUSH(&scop->pool, operations, operation);
    return operations;
}

ao_operations ao_operations_in(struct ao_scop *scop, struct ao_node *node)
{
    return ao_operations_of(scop, ao_leaves(scop, node));
}

static void collect_accesses(struct ao_scop *scop, const struct ao_node *node,
                             const struct ao_array *array, ao_accesses *found)
{
    AO_EACH (operation, node->operations) {
        if (operation->read && (!array || operation->read->array == array))
            AO_PUSH(&scop->pool, *found, operation->read);
        if (operation->write && (!array || operation->write->array == array))
            AO_PUSH(&scop->pool, *found, operation->write);
    }
    AO_EACH (child, node->children)
        collect_accesses(scop, child, array, found);
}

ao_accesses ao_accesses_in(struct ao_scop *scop, struct ao_node *node, const struct ao_array *array)
{
    ao_accesses accesses = {0};
    collect_accesses(scop, node, array, &accesses);
    return accesses;
}

ao_accesses ao_accesses_of(struct ao_scop *scop, ao_nodes leaves)
{
    ao_accesses accesses = {0};
    AO_EACH (leaf, leaves)
        collect_accesses(scop, leaf, NULL, &accesses);
    return accesses;
}

bool ao_is_innermost(const struct ao_node *loop)
{
    AO_EACH (child, loop->children)
        if (child->is_loop)
            return false;
    return true;
}

bool ao_has_border(ao_nodes leaves)
{
    AO_EACH (leaf, leaves)
        if (leaf->is_border_piece)
            return true;
    return false;
}

int ao_order_in_leaf(const struct ao_access *access)
{
    int at = 0;
    while (access->leaf->operations.at[at] != access->operation)
        at++;
    return 2 * at + access->is_write;
}

ao_poly ao_step(const struct ao_access *access)
{
    return ao_poly_coefficient(access->address, access->leaf->depth - 1);
}

isl_set *ao_loop_domain(struct ao_scop *scop, isl_set *outer, int depth, ao_poly last)
{
    ao_poly left = ao_poly_sub(last, ao_symbol_poly(scop, depth));
    isl_set *domain = isl_set_add_dims(isl_set_copy(outer), isl_dim_set, 1);
    domain = isl_set_lower_bound_si(domain, isl_dim_set, depth, 0);
    return ao_keep(scop, isl_set_intersect(domain, ao_nonnegative_set(scop, left, depth + 1)));
}

struct ao_node *ao_ancestor(struct ao_node *node, int depth)
{
    while (node->depth > depth)
        node = node->parent;
    return node;
}

struct ao_node *ao_common_loop(struct ao_node *a, struct ao_node *b)
{
    for (struct ao_node *outer = a;; outer = outer->parent)
        for (struct ao_node *other = b; other; other = other->parent)
            if (other == outer && outer->is_loop)
                return outer;
}

static void compose_access(struct ao_access *access, const ao_poly *counters, int count)
{
    if (!access)
        return;
    access->address = ao_poly_compose(access->address, counters, count);
    access->size = ao_poly_compose(access->size, counters, count);
    for (int d = 0; access->subscripts && d < access->array->dimensions.n; d++)
        access->subscripts[d] = ao_poly_compose(access->subscripts[d], counters, count);
}

void ao_compose_operation(struct ao_scop *scop, struct ao_operation *operation,
                          const ao_poly *counters, int count)
{
    bool fits = true;
    for (int i = 0; i < operation->inputs.n; i++) {
        struct ao_input *input = &operation->inputs.at[i];
        if (input->kind == AO_OPERAND_POLY)
            fits &= (input->poly = ao_poly_compose(input->poly, counters, count)) != NULL;
    }
    compose_access(operation->read, counters, count);
    compose_access(operation->write, counters, count);
    if (!fits || (operation->read && !operation->read->address) ||
        (operation->write && !operation->write->address))
        ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
}

void ao_compose_node(struct ao_scop *scop, struct ao_node *node, const ao_poly *counters)
{
    ao_nodes nodes = ao_leaves(scop, node), loops = ao_loops(scop, node);
    AO_EACH (loop, loops) {
        loop->first = ao_poly_compose(loop->first, counters, loop->depth);
        loop->last = ao_poly_compose(loop->last, counters, loop->depth);
        AO_PUSH(&scop->pool, nodes, loop);
    }
    ao_sets before = {0};
    isl_set **after = AO_NEW(&scop->pool, isl_set *, nodes.n);
    AO_EACH (each, nodes) {
        AO_EACH (operation, each->operations)
            ao_compose_operation(scop, operation, counters, each->depth);
        /* Nodes that share a domain go on sharing it. */
        int at = ao_index_of_set(before, each->domain), depth = each->depth + each->is_loop;
        if (at == before.n && each->domain) {
            isl_multi_aff *old = ao_multi_aff(scop, counters, depth, depth);
            after[at] = ao_keep(scop, isl_set_preimage_multi_aff(isl_set_copy(each->domain), old));
            AO_PUSH(&scop->pool, before, each->domain);
        }
        each->domain = each->domain ? after[at] : NULL;
    }
}

ao_poly *ao_identity_counters(struct ao_scop *scop)
{
    ao_poly *counters = AO_NEW(&scop->pool, ao_poly, AO_N_COUNTERS);
    for (int d = 0; d < AO_N_COUNTERS; d++)
        counters[d] = ao_symbol_poly(scop, d);
    return counters;
}

void ao_keep_spelled_out(struct ao_node *node)
{
    for (; node; node = node->parent)
        node->block_call = NULL;
}

void ao_access_variable(struct ao_scop *scop, struct ao_access *access, int variable)
{
    struct ao_operation *operation = access->operation;
    operation->kind = AO_OPERATION_ASSIGN;
    operation->read = operation->write = NULL;
    if (access->is_write)
        operation->result = variable;
    else
        AO_PUSH(&scop->pool, operation->inputs, ao_variable_input(scop, variable));
}

void ao_delete_store(struct ao_access *store)
{
    struct ao_operation *operation = store->operation;
    operation->write = operation->read = NULL;
    operation->kind = AO_OPERATION_ASSIGN;
    operation->result = AO_NONE;
}
