/* Cuts a flat loop over a whole image into the rows that its neighbours go by:

       for (i = 0; i < w * h; i++)        for (y = 0; y < h; y++)
           b[i] = f(a[i]);           =>       for (x = 0; x < w; x++)
                                                  b[y * w + x] = f(a[y * w + x]);

   Otherwise the array could not have subscripts. Collapsing undoes it where nothing came of it. */
#include "extract/trace.h"
#include "model/assumptions.h"
#include "model/relations.h"

/* The iterations of `loop` that make one row of an array that something else writes or reads
   by rows; the longest, if there are several. */
static ao_poly find_row(struct ao_scop *scop, struct ao_node *loop, ao_poly count)
{
    ao_poly longest = NULL;
    ao_accesses own = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, own) {
        ao_accesses others = ao_accesses_in(scop, scop->root, access->array);
        AO_EACH (other, others)
            for (int d = 0; d < other->leaf->depth - 1; d++) {
                ao_poly row =
                    ao_poly_exact_quotient(ao_poly_coefficient(other->address, d), ao_step(access));
                if (!ao_is_invariant(scop, row) || !ao_is_affine(scop, row) ||
                    ao_poly_is_constant(row) || ao_poly_trend(row) <= 0)
                    continue;
                ao_poly rows = ao_poly_exact_quotient(count, row);
                if (ao_is_affine(scop, rows) && !ao_poly_is_constant(rows) &&
                    (!longest || row->at[0].degree > longest->at[0].degree))
                    longest = row;
            }
    }
    return longest;
}

static bool is_flat(struct ao_scop *scop, const struct ao_node *loop)
{
    AO_EACH (child, loop->children)
        if (child->is_loop || child->domain != loop->domain)
            return false;
    return loop->depth + 1 < AO_MAX_DEPTH && ao_is_invariant(scop, loop->last) && loop->last->n &&
           loop->last->at[0].degree > 1 && ao_enabled_at(scop->options, AO_STRIDE, loop->location);
}

ao_poly ao_row_of(struct ao_scop *scop, struct ao_node *loop)
{
    return is_flat(scop, loop) ? find_row(scop, loop, ao_poly_offset(loop->last, 1)) : NULL;
}

static void cut(struct ao_scop *scop, struct ao_node *loop)
{
    ao_poly row = ao_row_of(scop, loop);
    ao_poly rows = ao_poly_exact_quotient(ao_poly_offset(loop->last, 1), row);
    if (!rows || !ao_assume_nonnegative(scop, ao_poly_offset(row, -1), AO_BECAUSE_SIZE) ||
        !ao_assume_nonnegative(scop, ao_poly_offset(rows, -1), AO_BECAUSE_SIZE))
        return;
    struct ao_node *inner = ao_new_loop(scop, loop);
    isl_set *around = isl_set_project_out(isl_set_copy(loop->domain), isl_dim_set, loop->depth, 1);
    *inner = *loop;
    inner->parent = loop;
    inner->depth++;
    inner->last = ao_poly_offset(row, -1);
    loop->last = ao_poly_offset(rows, -1);
    loop->domain = ao_loop_domain(scop, ao_keep(scop, around), loop->depth, loop->last);
    inner->domain = ao_loop_domain(scop, loop->domain, inner->depth, inner->last);
    loop->was_flat = true;
    loop->children = (ao_nodes){0};
    ao_insert_child(scop, loop, 0, inner);
    ao_poly *counters = ao_identity_counters(scop);
    counters[loop->depth] =
        ao_poly_add(ao_poly_mul(row, counters[loop->depth]), counters[inner->depth]);
    AO_EACH (leaf, inner->children) {
        AO_EACH (operation, leaf->operations)
            ao_compose_operation(scop, operation, counters, leaf->depth);
        leaf->parent = inner;
        leaf->depth++;
        leaf->domain = inner->domain;
    }
    cut(scop, inner);
}

void ao_cut_into_rows(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        cut(scop, loop);
}
