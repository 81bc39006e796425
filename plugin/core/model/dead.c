/* Removes the operations that nothing needs, and the loops that are then empty. */
#include "model/scop.h"

static void add_data_in(struct ao_scop *scop, ao_poly p, ao_ints *variables)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            const struct ao_symbol *symbol = &scop->symbols.at[p->at[i].symbols[d]];
            if (symbol->kind == AO_SYMBOL_DATA)
                AO_PUSH(&scop->pool, *variables, symbol->variable);
        }
}

ao_polys ao_polys_of(struct ao_scop *scop, const struct ao_operation *operation)
{
    ao_polys polys = {0};
    AO_EACH (input, operation->inputs)
        if (input.kind == AO_OPERAND_POLY)
            AO_PUSH(&scop->pool, polys, input.poly);
    const struct ao_access *accesses[] = {operation->read, operation->write};
    for (int i = 0; i < 2; i++) {
        if (!accesses[i])
            continue;
        AO_PUSH(&scop->pool, polys, accesses[i]->address);
        AO_PUSH(&scop->pool, polys, accesses[i]->size);
        if (accesses[i]->rolling) {
            AO_PUSH(&scop->pool, polys, accesses[i]->rolling);
            AO_PUSH(&scop->pool, polys, accesses[i]->rolling_stride);
        }
        AO_EACH (detour, accesses[i]->detours) {
            AO_PUSH(&scop->pool, polys, detour.pin);
            AO_PUSH(&scop->pool, polys, detour.bytes);
            AO_PUSH(&scop->pool, polys, detour.rows);
        }
    }
    return polys;
}

ao_ints ao_data_read(struct ao_scop *scop, const struct ao_operation *operation)
{
    ao_ints variables = {0};
    ao_polys polys = ao_polys_of(scop, operation);
    AO_EACH (p, polys)
        add_data_in(scop, p, &variables);
    return variables;
}

ao_ints ao_variables_read(struct ao_scop *scop, const struct ao_operation *operation)
{
    ao_ints variables = ao_data_read(scop, operation);
    AO_EACH (input, operation->inputs)
        if (input.kind == AO_OPERAND_VARIABLE)
            AO_PUSH(&scop->pool, variables, input.index);
    return variables;
}

static bool is_control(const struct ao_operation *operation)
{
    return operation->kind >= AO_OPERATION_LABEL;
}

static bool has_live_operation(const struct ao_node *leaf)
{
    AO_EACH (operation, leaf->operations)
        if (operation->is_live)
            return true;
    return false;
}

/* One backward sweep; true if it found more that is live. */
static bool mark_leaf(struct ao_scop *scop, struct ao_node *leaf, bool *needed)
{
    bool changed = false;
    for (int i = leaf->operations.n - 1; i >= 0; i--) {
        struct ao_operation *operation = leaf->operations.at[i];
        if (operation->is_live)
            continue;
        operation->is_live = operation->write || operation->sets_errno ||
                             (operation->result != AO_NONE && needed[operation->result]) ||
                             (is_control(operation) && has_live_operation(leaf));
        if (!operation->is_live)
            continue;
        changed = true;
        ao_ints read = ao_variables_read(scop, operation);
        AO_EACH (variable, read)
            needed[variable] = true;
    }
    return changed;
}

/* True if something is left of `node`. */
static bool sweep(struct ao_node *node)
{
    int kept = 0;
    AO_EACH (operation, node->operations)
        if (operation->is_live)
            node->operations.at[kept++] = operation;
    node->operations.n = kept;
    kept = 0;
    AO_EACH (child, node->children)
        if (sweep(child))
            node->children.at[kept++] = child;
    node->children.n = kept;
    return node->operations.n || node->children.n;
}

void ao_remove_dead_code(struct ao_scop *scop)
{
    bool *needed = AO_NEW(&scop->pool, bool, scop->variables.n);
    AO_EACH (out, scop->live_outs)
        if (out.input.kind == AO_OPERAND_VARIABLE)
            needed[out.input.index] = true;
    AO_EACH (release, scop->releases) {
        ao_ints read = ao_variables_read(scop, release);
        AO_EACH (variable, read)
            needed[variable] = true;
    }
    ao_nodes leaves = ao_leaves(scop, scop->root);
    AO_EACH (leaf, leaves)
        AO_EACH (operation, leaf->operations)
            operation->is_live = false;
    for (bool changed = true; changed;) {
        changed = false;
        ao_charge(leaves.n);
        for (int i = leaves.n - 1; i >= 0; i--)
            changed |= mark_leaf(scop, leaves.at[i], needed);
    }
    sweep(scop->root);
}
