/* Makes one load again of the pieces that differ only from row to row:

       if (y >= 1)  v = a[y - 1][x];
       if (y == 0)  v = a[y][x];        =>    v = a[y - 1 + (y == 0 ? 1 : 0)][x];

   The pieces gave exact dependences, but would each get a copy of the innermost loop. */
#include "codegen/codegen.h"

#include "model/context.h"
#include "model/relations.h"

#include <isl/constraint.h>

static struct ao_access *piece_load(const struct ao_node *leaf)
{
    return leaf->is_border_piece && leaf->operations.n == 1 &&
                   leaf->operations.at[0]->kind == AO_OPERATION_LOAD
               ? leaf->operations.at[0]->read
               : NULL;
}

static bool are_pieces_of_one(const struct ao_access *a, const struct ao_access *b)
{
    return b && a->operation->insn == b->operation->insn &&
           a->operation->result == b->operation->result && a->array == b->array &&
           a->ref == b->ref && a->window == b->window;
}

static bool is_same_along_row(const struct ao_scop *scop, ao_poly p, const struct ao_node *leaf)
{
    return !(ao_kinds(scop, p) & (AO_SYMBOL_DATA | AO_SYMBOL_ROW)) &&
           !ao_poly_mentions(p, leaf->depth - 1);
}

struct search {
    struct ao_scop *scop;
    const struct ao_node *leaf;
    ao_poly pin;
};

static isl_stat note_pin(isl_constraint *equality, void *user)
{
    struct search *search = user;
    ao_poly p = ao_poly_of_aff(search->scop, isl_constraint_get_aff(equality));
    isl_constraint_free(equality);
    if (is_same_along_row(search->scop, p, search->leaf) &&
        ao_kinds(search->scop, p) & AO_SYMBOL_COUNTER)
        search->pin = p;
    return isl_stat_ok;
}

/* What is zero in just the iterations of `whole` that run `piece`, and the same along each row. */
static ao_poly pin_of(struct ao_scop *scop, const struct ao_node *piece, isl_set *whole)
{
    struct search search = {scop, piece, NULL};
    isl_basic_set *hull = isl_set_affine_hull(isl_set_copy(piece->domain));
    isl_basic_set_foreach_constraint(hull, note_pin, &search);
    isl_basic_set_free(hull);
    if (!search.pin)
        return NULL;
    isl_set *row =
        isl_set_from_basic_set(isl_aff_zero_basic_set(ao_aff(scop, search.pin, piece->depth)));
    row = ao_in_lean_context(scop, isl_set_intersect(row, isl_set_copy(whole)));
    return isl_set_is_subset(ao_keep(scop, row), piece->domain) == isl_bool_true ? search.pin
                                                                                 : NULL;
}

/* The first piece is the usual one. No two run in the same iteration. */
static bool rejoin(struct ao_scop *scop, ao_nodes pieces)
{
    struct ao_access *usual = piece_load(pieces.at[0]);
    ao_detours detours = {0};
    isl_set *whole = isl_set_copy(pieces.at[0]->domain);
    for (int i = 1; i < pieces.n; i++)
        whole = isl_set_union(whole, isl_set_copy(pieces.at[i]->domain));
    whole = ao_keep(scop, isl_set_coalesce(whole));
    for (int i = 1; i < pieces.n; i++) {
        const struct ao_access *other = piece_load(pieces.at[i]);
        struct ao_detour detour = {.bytes = ao_poly_sub(other->address, usual->address),
                                   .rows = usual->rolling
                                               ? ao_poly_sub(other->rolling, usual->rolling)
                                               : ao_number(scop, 0)};
        if (!is_same_along_row(scop, detour.bytes, pieces.at[i]) ||
            !is_same_along_row(scop, detour.rows, pieces.at[i]) ||
            !(detour.pin = pin_of(scop, pieces.at[i], whole)))
            return false;
        AO_PUSH(&scop->pool, detours, detour);
    }
    usual->detours = detours;
    pieces.at[0]->is_border_piece = false;
    pieces.at[0]->domain = whole;
    return true;
}

void ao_rejoin_rows(struct ao_scop *scop, struct ao_node *root)
{
    ao_nodes loops = ao_loops(scop, root);
    AO_EACH (loop, loops)
        for (int i = 0; loop->depth && ao_is_innermost(loop) && i < loop->children.n;) {
            ao_nodes pieces = {loop->children.at + i, 1};
            const struct ao_access *usual = piece_load(pieces.at[0]);
            while (usual && i + pieces.n < loop->children.n &&
                   are_pieces_of_one(usual, piece_load(pieces.at[pieces.n])))
                pieces.n++;
            if (pieces.n > 1 && rejoin(scop, pieces))
                for (; pieces.n > 1; pieces.n--)
                    ao_remove_child(pieces.at[1]);
            i += pieces.n;
        }
}
