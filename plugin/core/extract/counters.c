/* Makes the counter of a triangular loop the index that it runs over:

       for (i = 0; i < n; i++)                  for (i = 0; i < n; i++)
           for (j = 0; j < n - i; j++)    =>        for (j = i; j < n; j++)
               c[i][i + j] += b[i + j];                 c[i][j] += b[j];

   Counted from 0, b would seem to move with i, and tiles would not be rectangles of c. */
#include "extract/trace.h"

/* How many pairs of an access and a counter there are such that the one moves with the other. */
static int count_ties(ao_accesses accesses, const ao_poly *counters)
{
    int ties = 0;
    AO_EACH (access, accesses) {
        ao_poly address = ao_poly_compose(access->address, counters, access->leaf->depth);
        for (int i = 0; address && i < address->n; i++)
            ties += address->at[i].degree &&
                    address->at[i].symbols[address->at[i].degree - 1] < AO_N_COUNTERS;
    }
    return ties;
}

static void align(struct ao_scop *scop, struct ao_node *loop, int outer)
{
    ao_poly slope = ao_poly_coefficient(loop->last, outer), *counters = ao_identity_counters(scop);
    if (!ao_poly_is_constant(slope) || ao_poly_is_zero(slope) || loop->block_call)
        return;
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    ao_poly shift = ao_poly_mul(slope, counters[outer]);
    int before = count_ties(accesses, counters);
    counters[loop->depth] = ao_poly_add(counters[loop->depth], shift);
    if (count_ties(accesses, counters) >= before)
        return;
    ao_nodes inner = ao_loops(scop, loop);
    AO_EACH (each, inner)
        each->block_call = NULL;
    ao_compose_node(scop, loop, counters);
    loop->first = ao_poly_sub(loop->first, shift);
    loop->last = ao_poly_sub(loop->last, shift);
}

void ao_align_counters(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        for (int outer = 0; outer < loop->depth; outer++)
            align(scop, loop, outer);
}
