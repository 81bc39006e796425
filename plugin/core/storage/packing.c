/* Copies the part of an operand that a tile reads again and again to a panel, in the order in which
   the tile reads it:

       for (i = i0; i < i0 + 64; i++)           for (k, j in the tile)
           for (k, j in the tile)          =>       panel[k][j] = b[j][k];
               c[i][j] += a[i][k] * b[j][k];    for (i = i0; i < i0 + 64; i++)
                                                    for (k, j in the tile)
                                                        c[i][j] += a[i][k] * panel[k][j];

   The copy reads only what some row of the tile would have read. */
#include "storage/storage.h"

/* A loop that packs, and the loops in it down to a leaf: rows, terms, rows again, and columns. */
struct tile {
    struct ao_tree *scope;
    const struct ao_tree *rows, *terms, *lanes, *columns;
};

static const struct ao_tree *only_loop(const struct ao_tree *loop)
{
    return loop && loop->children.n == 1 && !loop->children.at[0]->statement ? loop->children.at[0]
                                                                             : NULL;
}

static bool is_packed(struct ao_scop *scop, const struct tile *tile, const struct ao_access *load)
{
    ao_accesses accesses = ao_instance_accesses(scop, tile->scope);
    AO_EACH (access, accesses)
        if (access->is_write && access->array == load->array)
            return false;
    return load->operation->kind == AO_OPERATION_LOAD && !load->is_conditional &&
           !load->operation->may_use_errno && !(ao_kinds(scop, load->address) & AO_SYMBOL_DATA) &&
           ao_poly_mentions(load->address, tile->columns->depth) &&
           ao_poly_mentions(load->address, tile->terms->depth) &&
           !ao_poly_mentions(load->address, tile->rows->depth) &&
           !ao_poly_mentions(load->address, tile->lanes->depth);
}

/* A statement that stores what `load` loads to `panel`, in the same iterations. */
static struct ao_statement *copying_statement(struct ao_scop *scop, const struct ao_access *load,
                                              struct ao_array *panel)
{
    const struct ao_statement *reader = load->leaf->place->statement;
    ao_accesses own = ao_instance_accesses(scop, load->leaf->place);
    int at = 0;
    while (own.at[at] != load)
        at++;
    struct ao_operation *get = ao_copy_operation(scop, reader->accesses.at[at]->operation);
    struct ao_operation *put = ao_copy_operation(scop, get);
    get->result = ao_new_variable(scop, load->type);
    *put = (struct ao_operation){.kind = AO_OPERATION_STORE,
                                 .insn = get->insn,
                                 .result = AO_NONE,
                                 .write = put->read,
                                 .location = get->location};
    put->write->is_write = true;
    put->write->array = panel;
    put->write->subscripts = NULL;
    put->write->number++;
    AO_PUSH(&scop->pool, put->inputs, ao_variable_input(scop, get->result));
    ao_nodes leaves = {0};
    AO_PUSH(&scop->pool, leaves, ao_new_leaf(scop, reader->leaves.at[0], get));
    AO_PUSH(&scop->pool, leaves, ao_new_leaf(scop, reader->leaves.at[0], put));
    return ao_new_statement(scop, leaves, reader->number);
}

/* Puts the loops that fill the panel first in the scope. The rows become one hidden counter. */
static struct ao_tree *add_copy(struct ao_scop *scop, const struct tile *tile,
                                const struct ao_access *load, struct ao_array *panel)
{
    ao_poly *counters = ao_identity_counters(scop);
    struct ao_tree *terms = ao_append_loop(scop, tile->scope, tile->terms, counters);
    struct ao_tree *columns = ao_append_loop(scop, terms, tile->columns, counters);
    ao_poly row = ao_symbol_poly(scop, columns->depth + 1);
    counters[tile->rows->depth] = ao_number(scop, 0);
    counters[tile->terms->depth] = ao_symbol_poly(scop, terms->depth);
    counters[tile->lanes->depth] = row;
    counters[tile->columns->depth] = ao_symbol_poly(scop, columns->depth);
    struct ao_tree *leaf = ao_append_copy(scop, columns, load->leaf->place, counters);
    leaf->statement = copying_statement(scop, load, panel);
    leaf->hidden = 1;
    AO_PUSH(&scop->pool, leaf->conditions, row);
    AO_PUSH(&scop->pool, leaf->conditions,
            ao_poly_sub(ao_number(scop, tile->rows->size * tile->lanes->size - 1), row));
    ao_trees *siblings = &tile->scope->children;
    for (int i = siblings->n - 1; i > 0; i--)
        siblings->at[i] = siblings->at[i - 1];
    siblings->at[0] = terms;
    return leaf;
}

static void add_slot(struct ao_scop *scop, struct ao_mapping *mapping,
                     const struct ao_access *access, int terms_depth)
{
    const struct ao_tree *leaf = access->leaf->place;
    ao_poly element =
        ao_poly_add(ao_poly_scale(ao_symbol_poly(scop, terms_depth), leaf->parent->size),
                    ao_symbol_poly(scop, leaf->depth - 1));
    struct ao_slot slot = {
        .leaf = leaf, .access = access, .offset = ao_poly_mul(element, access->size)};
    AO_PUSH(&scop->pool, mapping->slots, slot);
}

static void pack(struct ao_scop *scop, struct ao_plan *plan, const struct tile *tile,
                 const struct ao_access *load)
{
    struct ao_mapping *mapping = AO_NEW(&scop->pool, struct ao_mapping, 1);
    *mapping = (struct ao_mapping){
        .kind = AO_MAPPING_PANEL,
        .array = load->array,
        .target = ao_new_scratch(scop),
        .bytes = ao_poly_scale(load->size, tile->terms->size * tile->columns->size),
        .scope = tile->scope};
    const struct ao_tree *copy = add_copy(scop, tile, load, mapping->target);
    add_slot(scop, mapping, ao_instance_accesses(scop, copy).at[1], copy->depth - 2);
    add_slot(scop, mapping, load, tile->terms->depth);
    AO_PUSH(&scop->pool, plan->mappings, mapping);
}

static bool pack_in(struct ao_scop *scop, struct ao_plan *plan, struct ao_tree *scope)
{
    struct tile tile = {scope, only_loop(scope), NULL, NULL, NULL};
    tile.terms = only_loop(tile.rows);
    tile.lanes = only_loop(tile.terms);
    tile.columns = only_loop(tile.lanes);
    if (!tile.columns || !ao_holds_no_loop(tile.columns) || !tile.rows->size || !tile.terms->size ||
        ao_source_loop(tile.rows) != ao_source_loop(tile.lanes))
        return false;
    ao_accesses accesses = ao_instance_accesses(scop, scope);
    int before = plan->mappings.n;
    AO_EACH (load, accesses)
        if (is_packed(scop, &tile, load))
            pack(scop, plan, &tile, load);
    return plan->mappings.n > before;
}

bool ao_pack_operands(struct ao_scop *scop, struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops)
        if (loop->packs && !pack_in(scop, plan, loop))
            return false;
    return true;
}
