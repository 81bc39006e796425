/* Models a table of row pointers as one array of two dimensions:

       row = table[i];
       ... row[j] ...        =>     ... (rows + pitch * i)[j] ...

   The two symbols have no values. Generated code loads table[i] wherever it needs the row, and the
   guard finds that no store changes the table, and that rows which are written do not overlap. */
#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/context.h"
#include "model/relations.h"

enum {
    MOST_ROTATIONS = 4 /* of row pointers through PHIs, as in up = row, row = down */
};

/* The place in a table that a pointer comes from. */
struct entry {
    ao_poly address; /* NULL if there is none */
    const struct ao_memref *ref;
    AO_LIST(struct ao_held_row) held; /* with addresses in place of indices */
};

typedef AO_LIST(struct ao_row_table *) tables;

/* The symbol of the one pointer in `p`, if that is simply added; else AO_NONE. */
static int sole_pointer(const struct ao_scop *scop, ao_poly p)
{
    int pointer = AO_NONE;
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++) {
            if (scop->symbols.at[p->at[i].symbols[d]].type.kind != AO_TYPE_POINTER)
                continue;
            if (pointer != AO_NONE || p->at[i].degree > 1 || p->at[i].coefficient != 1)
                return AO_NONE;
            pointer = p->at[i].symbols[d];
        }
    return pointer;
}

static struct entry entry_of(struct ao_scop *scop, int value, int block, int rotations);

/* After a call, an entry may be another thread's to change, or its page may be gone. */
static bool may_synchronise_after(const struct ao_scop *scop, int load)
{
    const struct ao_function *fn = scop->fn;
    int end = scop->start;
    for (int loop = scop->trace->level; !ao_loop_contains(fn, loop, fn->insns[load].block);
         loop = fn->loops[loop].parent)
        end = fn->blocks[fn->loops[loop].last_block].last;
    ao_charge(end - load);
    for (const struct ao_insn *insn = &fn->insns[load]; insn < &fn->insns[end]; insn++)
        if (insn->op == AO_OP_OPAQUE || insn->flags & AO_INSN_VOLATILE ||
            (insn->op == AO_OP_CALL && !(insn->flags & (AO_CALL_CONST | AO_CALL_ERRNO))))
            return true;
    return scop->survey->has_irreducible_blocks;
}

/* A store before the region may have changed the table since, so the guard must look again. */
static struct entry held_entry(struct ao_scop *scop, int value, int block)
{
    const struct ao_insn *load = &scop->fn->insns[scop->fn->values[value].def];
    ao_poly pointer = ao_evaluate(scop, value, block).poly;
    int symbol = ao_poly_as_symbol(pointer);
    if (symbol < 0 || !scop->symbols.at[symbol].address ||
        may_synchronise_after(scop, scop->fn->values[value].def))
        return (struct entry){0};
    struct ao_meaning address = ao_evaluate_address(scop, load->read, load->block);
    struct entry entry = {
        ao_is_settled(address.need) ? ao_resolve(scop, address.poly) : NULL, load->read, {0}};
    AO_PUSH(&scop->pool, entry.held, ((struct ao_held_row){entry.address, pointer}));
    return entry;
}

/* Each iteration starts with what the one before it loaded, and the first with the entry before. */
static struct entry rotated_entry(struct ao_scop *scop, const struct ao_insn *phi, int rotations)
{
    const struct ao_block *header = &scop->fn->blocks[phi->block];
    int from_latch = header->preds[1] == scop->fn->loops[header->loop].latch;
    int counter = ao_depth_of(scop, phi->block) - 1;
    struct entry first =
        entry_of(scop, phi->args[!from_latch], header->preds[!from_latch], rotations);
    struct entry next = entry_of(scop, phi->args[from_latch], header->preds[from_latch], rotations);
    if (!ao_poly_equal(ao_poly_substitute(next.address, counter, ao_number(scop, -1)),
                       first.address))
        return (struct entry){0};
    next.address = ao_poly_substitute(next.address, counter,
                                      ao_poly_offset(ao_symbol_poly(scop, counter), -1));
    AO_EACH (row, first.held)
        AO_PUSH(&scop->pool, next.held, row);
    return next;
}

/* Where `value` comes from when it is used in `block`. */
static struct entry entry_of(struct ao_scop *scop, int value, int block, int rotations)
{
    const struct ao_function *fn = scop->fn;
    value = ao_passed_on(scop, value);
    if (fn->values[value].kind != AO_VALUE_RESULT)
        return (struct entry){0};
    const struct ao_insn *def = &fn->insns[fn->values[value].def];
    bool is_load = def->op == AO_OP_LOAD && !def->read->is_irregular;
    if (!ao_defined_on_path(scop, value))
        return is_load ? held_entry(scop, value, block) : (struct entry){0};
    if (!ao_loop_contains(fn, fn->blocks[def->block].loop, block) ||
        ao_in_data_arm(scop, def->block))
        return (struct entry){0};
    if (def->op == AO_OP_PHI && ao_is_loop_header(fn, def->block) && rotations < MOST_ROTATIONS)
        return rotated_entry(scop, def, rotations + 1);
    if (!is_load)
        return (struct entry){0};
    return (struct entry){
        ao_resolve(scop, ao_evaluate_address(scop, def->read, def->block).poly), def->read, {0}};
}

/* NULL if `address` is not an affine function of the table's entries. */
static ao_poly index_in(struct ao_scop *scop, const struct ao_row_table *table, ao_poly address)
{
    ao_poly index = ao_poly_exact_quotient(ao_poly_sub(address, table->origin),
                                           ao_number(scop, table->entry_bytes));
    return ao_is_affine(scop, index) ? index : NULL;
}

static int add_row_symbol(struct ao_scop *scop, struct ao_type type, int value, ao_poly origin)
{
    struct ao_symbol symbol = {.kind = AO_SYMBOL_ROW, .value = value, .type = type, .position = -1};
    AO_PUSH(&scop->pool, symbol.args, origin);
    return ao_add_symbol(scop, symbol);
}

static struct ao_row_table *new_table(struct ao_scop *scop, const struct ao_access *access,
                                      struct entry entry, int value)
{
    struct ao_row_table *table = AO_NEW(&scop->pool, struct ao_row_table, 1);
    table->origin = ao_poly_from(entry.address, AO_N_COUNTERS);
    table->ref = entry.ref;
    for (int d = 0; d < access->leaf->depth; d++) {
        ao_poly step = ao_poly_coefficient(entry.address, d);
        if (!ao_poly_is_constant(step))
            return NULL;
        table->entry_bytes = ao_gcd(table->entry_bytes, ao_poly_constant_term(step));
        table->loop = step->n ? ao_ancestor(access->leaf, d) : table->loop;
    }
    if (table->entry_bytes < entry.ref->size || !ao_is_invariant(scop, table->origin) ||
        sole_pointer(scop, table->origin) == AO_NONE || !index_in(scop, table, entry.address))
        return NULL;
    if (scop->indirect_insn == AO_NONE)
        scop->indirect_insn = access->operation->insn;
    table->base = add_row_symbol(scop, scop->fn->values[value].type, value, table->origin);
    table->pitch = add_row_symbol(scop, scop->symbols.at[0].type, AO_NONE, table->origin);
    return table;
}

static struct ao_row_table *table_with(struct ao_scop *scop, tables known, ao_poly address)
{
    AO_EACH (table, known)
        if (index_in(scop, table, address))
            return table;
    return NULL;
}

static bool hold_rows(struct ao_scop *scop, struct ao_row_table *table, struct entry entry)
{
    AO_EACH (row, entry.held) {
        ao_poly index = index_in(scop, table, row.index);
        bool is_new = true;
        AO_EACH (other, table->held)
            is_new &= !ao_poly_equal(other.pointer, row.pointer);
        if (!index)
            return false;
        if (is_new)
            AO_PUSH(&scop->pool, table->held, ((struct ao_held_row){index, row.pointer}));
    }
    return true;
}

/* Rewrites the address of `access` if its pointer is of one of `kinds`, and comes from a table. */
static void go_through_table(struct ao_scop *scop, tables *known, struct ao_access *access,
                             unsigned kinds)
{
    int pointer = sole_pointer(scop, access->address);
    if (pointer == AO_NONE || !(scop->symbols.at[pointer].kind & kinds))
        return;
    int value = scop->symbols.at[pointer].value;
    struct entry entry = entry_of(scop, value, access->leaf->block, 0);
    if (!entry.ref || !entry.address)
        return;
    struct ao_row_table *table = table_with(scop, *known, entry.address);
    if (!table && (table = new_table(scop, access, entry, value)))
        AO_PUSH(&scop->pool, *known, table);
    if (!table || !hold_rows(scop, table, entry))
        return;
    ao_poly row = ao_poly_add(
        ao_symbol_poly(scop, table->base),
        ao_poly_mul(ao_symbol_poly(scop, table->pitch), index_in(scop, table, entry.address)));
    ao_poly address = ao_poly_substitute(access->address, pointer, row);
    access->address = address ? address : access->address;
}

void ao_find_row_tables(struct ao_scop *scop)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    tables known = {0};
    /* The guard compares rows in 64 bits, and would miss an address that wraps in fewer. */
    if (scop->fn->pointer_bits < 64 || accesses.n > AO_MAX_ACCESSES)
        return;
    AO_EACH (access, accesses)
        go_through_table(scop, &known, access, AO_SYMBOL_DATA);
    if (!known.n)
        return;
    /* As an array of its own, a pivot's row would be found to overlap the table's. */
    AO_EACH (access, accesses)
        go_through_table(scop, &known, access, AO_SYMBOL_FIELD | AO_SYMBOL_OUTSIDE);
    AO_EACH (table, known)
        AO_PUSH(&scop->pool, scop->row_tables, table);
    ao_remove_dead_code(scop);
}

bool ao_screen_row_tables(struct ao_scop *scop)
{
    AO_EACH (table, scop->row_tables)
        AO_EACH (array, scop->arrays)
            if (array->is_written && !array->buffer &&
                (array->bytes.is_unknown || ao_poly_mentions(table->origin, array->base)))
                return ao_fail(scop, AO_REFUSE_MAY_OVERLAP, scop->indirect_insn);
    return true;
}

struct row_ends {
    struct ao_scop *scop;
    isl_set *used; /* indices */
    int direction;
    ao_polys *found;
};

/* The guard goes as far as the furthest of all pieces, so each must be reached whatever the
   parameters, and not just where it is the end. */
static isl_stat add_end(isl_set *where, isl_aff *piece, void *user)
{
    struct row_ends *ends = user;
    struct ao_scop *scop = ends->scop;
    ao_poly end = ao_poly_of_aff(scop, piece);
    isl_set_free(where);
    if (!end)
        return isl_stat_error;
    ao_add_extreme(scop, ends->found, end, ends->direction);
    ao_poly beyond = ao_poly_scale(ao_poly_sub(ao_symbol_poly(scop, 0), end), ends->direction);
    isl_set *reached =
        isl_set_intersect(isl_set_copy(ends->used), ao_nonnegative_set(scop, beyond, 1));
    return ao_assume_empty(scop, isl_set_complement(isl_set_params(reached)), AO_BECAUSE_RANGE)
               ? isl_stat_ok
               : isl_stat_error;
}

static bool find_ends(struct row_ends ends)
{
    isl_set *used = ao_in_lean_context(ends.scop, isl_set_copy(ends.used));
    isl_pw_aff *end = ends.direction > 0 ? isl_set_dim_max(used, 0) : isl_set_dim_min(used, 0);
    bool are_found = isl_pw_aff_foreach_piece(end, add_end, &ends) == isl_stat_ok;
    isl_pw_aff_free(end);
    return are_found && ends.found->n;
}

/* The guard walks all entries between the ends, and those of a gap may not be there to load. */
static bool assume_no_gaps(struct ao_scop *scop, __isl_keep isl_set *used)
{
    isl_map *upward = isl_map_lex_le(isl_set_get_space(used));
    isl_set *above = isl_set_apply(isl_set_copy(used), isl_map_copy(upward));
    isl_set *below = isl_set_apply(isl_set_copy(used), isl_map_reverse(upward));
    return ao_assume_empty(scop,
                           isl_set_subtract(isl_set_intersect(above, below), isl_set_copy(used)),
                           AO_BECAUSE_RANGE);
}

static bool bound_rows(struct ao_scop *scop, const struct ao_array *array)
{
    struct ao_bounds *rows = &array->table->rows;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    isl_set *used = NULL;
    AO_EACH (access, accesses) {
        ao_poly index = ao_row_index(array->table, access->address);
        isl_map *map = isl_map_from_multi_aff(ao_multi_aff(scop, &index, 1, access->leaf->depth));
        isl_set *own = isl_set_apply(isl_set_copy(access->leaf->domain), map);
        used = access_at ? isl_set_coalesce(isl_set_union(used, own)) : own;
    }
    used = ao_keep(scop, used);
    return assume_no_gaps(scop, used) &&
           find_ends((struct row_ends){scop, used, -1, &rows->lows}) &&
           find_ends((struct row_ends){scop, used, 1, &rows->highs});
}

bool ao_bound_rows(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays)
        if (array->table && !bound_rows(scop, array))
            return ao_fail(scop, AO_REFUSE_ADDRESS_UNKNOWN, scop->indirect_insn);
    return true;
}
