/* Walks and edits of the tree of loops and leaves. */
#include "scop/relations.h"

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
                            struct ao_statement *statement)
{
    struct ao_node *leaf = AO_NEW(&scop->pool, struct ao_node, 1);
    *leaf = (struct ao_node){.parent = model->parent,
                             .depth = model->depth,
                             .first_insn = model->first_insn,
                             .last_insn = model->last_insn,
                             .location = model->location,
                             .domain = model->domain,
                             .block = model->block};
    AO_PUSH(&scop->pool, leaf->statements, statement);
    if (statement->read)
        statement->read->leaf = leaf;
    if (statement->write)
        statement->write->leaf = leaf;
    return leaf;
}

struct ao_statement *ao_new_statement(struct ao_scop *scop, enum ao_statement_kind kind, int insn)
{
    struct ao_statement *statement = AO_NEW(&scop->pool, struct ao_statement, 1);
    statement->kind = kind;
    statement->insn = insn;
    statement->result = AO_NONE;
    statement->location = insn == AO_NONE ? 0 : scop->fn->insns[insn].location;
    return statement;
}

static struct ao_access *copy_access(struct ao_scop *scop, const struct ao_access *access,
                                     struct ao_statement *owner)
{
    if (!access)
        return NULL;
    struct ao_access *copy = AO_NEW(&scop->pool, struct ao_access, 1);
    *copy = *access;
    copy->statement = owner;
    if (access->subscripts) {
        int rank = access->array->dimensions.n;
        copy->subscripts =
            memcpy(AO_NEW(&scop->pool, ao_poly, rank), access->subscripts, rank * sizeof(ao_poly));
    }
    return copy;
}

struct ao_statement *ao_copy_statement(struct ao_scop *scop, const struct ao_statement *statement)
{
    struct ao_statement *copy = AO_NEW(&scop->pool, struct ao_statement, 1);
    *copy = *statement;
    copy->inputs.n = 0;
    AO_EACH (input, statement->inputs)
        AO_PUSH(&scop->pool, copy->inputs, input);
    copy->read = copy_access(scop, statement->read, copy);
    copy->write = copy_access(scop, statement->write, copy);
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

ao_statements ao_statements_in(struct ao_scop *scop, struct ao_node *node)
{
    ao_statements statements = {0};
    ao_nodes leaves = ao_leaves(scop, node);
    AO_EACH (leaf, leaves)
        AO_EACH (statement, leaf->statements)
            AO_PUSH(&scop->pool, statements, statement);
    return statements;
}

static void collect_accesses(struct ao_scop *scop, const struct ao_node *node,
                             const struct ao_array *array, ao_accesses *found)
{
    AO_EACH (statement, node->statements) {
        if (statement->read && (!array || statement->read->array == array))
            AO_PUSH(&scop->pool, *found, statement->read);
        if (statement->write && (!array || statement->write->array == array))
            AO_PUSH(&scop->pool, *found, statement->write);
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

bool ao_is_innermost(const struct ao_node *loop)
{
    AO_EACH (child, loop->children)
        if (child->is_loop)
            return false;
    return true;
}

bool ao_has_border(const struct ao_node *loop)
{
    AO_EACH (leaf, loop->children)
        if (leaf->is_border_piece)
            return true;
    return false;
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

void ao_compose_statement(struct ao_scop *scop, struct ao_statement *statement,
                          const ao_poly *counters, int count)
{
    bool fits = true;
    for (int i = 0; i < statement->inputs.n; i++) {
        struct ao_input *input = &statement->inputs.at[i];
        if (input->kind == AO_OPERAND_POLY)
            fits &= (input->poly = ao_poly_compose(input->poly, counters, count)) != NULL;
    }
    compose_access(statement->read, counters, count);
    compose_access(statement->write, counters, count);
    if (!fits || (statement->read && !statement->read->address) ||
        (statement->write && !statement->write->address))
        ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
}

void ao_compose_node(struct ao_scop *scop, struct ao_node *node, const ao_poly *counters, int depth)
{
    ao_nodes leaves = ao_leaves(scop, node), loops = ao_loops(scop, node);
    ao_sets before = {0};
    isl_set **after = AO_NEW(&scop->pool, isl_set *, leaves.n);
    AO_EACH (leaf, leaves) {
        /* Leaves that share a domain go on sharing it. */
        int at = ao_index_of_set(before, leaf->domain);
        if (at == before.n) {
            isl_multi_aff *old = ao_multi_aff(scop, counters, leaf->depth, leaf->depth + depth);
            after[at] = ao_keep(scop, isl_set_preimage_multi_aff(isl_set_copy(leaf->domain), old));
            AO_PUSH(&scop->pool, before, leaf->domain);
        }
        leaf->domain = after[at];
        AO_EACH (statement, leaf->statements)
            ao_compose_statement(scop, statement, counters, leaf->depth);
        leaf->depth += depth;
    }
    AO_EACH (loop, loops) {
        loop->first = ao_poly_compose(loop->first, counters, loop->depth);
        loop->last = ao_poly_compose(loop->last, counters, loop->depth);
        loop->depth += depth;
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
    struct ao_statement *statement = access->statement;
    statement->kind = AO_STATEMENT_ASSIGN;
    statement->read = statement->write = NULL;
    if (access->is_write)
        statement->result = variable;
    else
        AO_PUSH(&scop->pool, statement->inputs, ao_variable_input(scop, variable));
}

static double guess_trips(const struct ao_node *loop)
{
    ao_poly span = loop->is_loop && loop->parent ? ao_poly_sub(loop->last, loop->first) : NULL;
    if (!span)
        return 1;
    double trips = ao_poly_is_constant(span) ? (double)ao_poly_constant_term(span) + 1 : 1;
    for (int i = 0; i < span->n; i++) {
        double term = 1;
        for (int d = 0; d < span->at[i].degree; d++)
            term *= AO_USUAL_SIZE;
        trips = term > trips ? term : trips;
    }
    return trips;
}

static double guess_within(const struct ao_node *node)
{
    double busiest = 1;
    AO_EACH (child, node->children) {
        double each = guess_within(child);
        busiest = each > busiest ? each : busiest;
    }
    return node->is_group ? busiest : busiest * guess_trips(node);
}

double ao_guess_iterations(const struct ao_node *node)
{
    double iterations = guess_within(node);
    for (const struct ao_node *outer = node->parent; outer; outer = outer->parent)
        iterations *= outer->is_group ? 1 : guess_trips(outer);
    return iterations;
}
