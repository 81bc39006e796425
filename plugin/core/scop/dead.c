/* Removes the statements that nothing needs, and the loops that are then empty. */
#include "scop/trace.h"

static void add_data_in(struct ao_scop *scop, ao_poly p, ao_ints *variables)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            const struct ao_symbol *symbol = &scop->symbols.at[p->at[i].symbols[d]];
            if (symbol->kind == AO_SYMBOL_DATA)
                AO_PUSH(&scop->pool, *variables, ao_variable_of(scop, symbol->value));
        }
}

ao_polys ao_polys_of(struct ao_scop *scop, const struct ao_statement *statement)
{
    ao_polys polys = {0};
    AO_EACH (input, statement->inputs)
        if (input.kind == AO_OPERAND_POLY)
            AO_PUSH(&scop->pool, polys, input.poly);
    const struct ao_access *accesses[] = {statement->read, statement->write};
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

ao_ints ao_variables_read(struct ao_scop *scop, const struct ao_statement *statement)
{
    ao_ints variables = {0};
    AO_EACH (input, statement->inputs)
        if (input.kind == AO_OPERAND_VARIABLE)
            AO_PUSH(&scop->pool, variables, input.index);
    ao_polys polys = ao_polys_of(scop, statement);
    AO_EACH (p, polys)
        add_data_in(scop, p, &variables);
    return variables;
}

static bool is_control(const struct ao_statement *statement)
{
    return statement->kind >= AO_STATEMENT_LABEL;
}

static bool has_live_statement(const struct ao_node *leaf)
{
    AO_EACH (statement, leaf->statements)
        if (statement->is_live)
            return true;
    return false;
}

/* One backward sweep; true if it found more that is live. */
static bool mark_leaf(struct ao_scop *scop, struct ao_node *leaf, bool *needed)
{
    bool changed = false;
    for (int i = leaf->statements.n - 1; i >= 0; i--) {
        struct ao_statement *statement = leaf->statements.at[i];
        if (statement->is_live)
            continue;
        statement->is_live = statement->write || statement->sets_errno ||
                             (statement->result != AO_NONE && needed[statement->result]) ||
                             (is_control(statement) && has_live_statement(leaf));
        if (!statement->is_live)
            continue;
        changed = true;
        ao_ints read = ao_variables_read(scop, statement);
        AO_EACH (variable, read)
            needed[variable] = true;
    }
    return changed;
}

/* True if something is left of `node`. */
static bool sweep(struct ao_node *node)
{
    int kept = 0;
    AO_EACH (statement, node->statements)
        if (statement->is_live)
            node->statements.at[kept++] = statement;
    node->statements.n = kept;
    kept = 0;
    AO_EACH (child, node->children)
        if (sweep(child))
            node->children.at[kept++] = child;
    node->children.n = kept;
    return node->statements.n || node->children.n;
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
        AO_EACH (statement, leaf->statements)
            statement->is_live = false;
    for (bool changed = true; changed;) {
        changed = false;
        ao_charge(leaves.n);
        for (int i = leaves.n - 1; i >= 0; i--)
            changed |= mark_leaf(scop, leaves.at[i], needed);
    }
    sweep(scop->root);
}
