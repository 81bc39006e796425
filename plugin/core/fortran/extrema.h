/* The loops that gfortran writes for maxval and minval of reals, before GCC has rotated them.

   They skip NaNs, so they first search for a number. A nest does that with a flag:

       limit = -inf; found = false;
       for (...)
           if (found) { if (x > limit) limit = x; }
           else { nonempty = true; if (x >= limit) { limit = x; found = true; } }

   and a single loop with a loop of its own:

       for (i = 1; i <= n; i++)
           if (x(i) >= -inf) { limit = -inf; goto rest; }
       limit = n > 0 ? nan : -huge;
     rest:
       for (; i <= n; i++)
           if (x(i) > limit) limit = x(i);

   Nothing is taken on trust: any code that is found here means the same. */
#ifndef AFFOPT_FORTRAN_EXTREMA_H
#define AFFOPT_FORTRAN_EXTREMA_H

#include "affopt/view.h"

enum {
    AO_MOST_EXTREMUM_PHIS = 40
};

/* `if (element > limit)`, or a like test. */
struct ao_extremum_test {
    int block, comparison;
    int selected; /* the result, if it is a select and no branch; else AO_NONE */
    int element, limit;
    int sign; /* 1 if it looks for the greatest, -1 for the least */
    bool is_strict;
    int join;
    int preds[2]; /* of the join, if the test holds and if it fails */
};

/* PHIs of one block. `nonempty` may be AO_NONE. */
struct ao_extremum_state {
    int limit, found, nonempty;
};

struct ao_extremum {
    int loop;
    struct ao_extremum_test search, update;
    struct ao_extremum_state carried, updated; /* in the loop's header, and at the join */
    /* The test of the flag ends this block, and leads to the update by `way`; or it is the header
       of the search. */
    int chooser, way;
    /* With a flag: */
    int nonempty_mark;
    struct ao_extremum_state states[AO_MOST_EXTREMUM_PHIS];
    int n_states; /* 0 with a loop of its own */
};

/* Whether the innermost `loop` is such a one, with a flag or after its search. */
bool ao_find_extremum(const struct ao_function *fn, int loop, struct ao_extremum *extremum);

/* What the PHI that defines `phi` takes from the block `pred`. */
int ao_phi_argument(const struct ao_function *fn, int phi, int pred);

#endif
