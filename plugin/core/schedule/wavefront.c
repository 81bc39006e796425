/* Tiles a loop over time steps. A front moves down the rows, and each sweep of each step in the
   tile follows the one before it as closely as their stencils allow, while its rows are still in a
   cache:

       for (t)                              for (t0 by 8 steps)
           for (y)                              for (front)
               b[y] = f(a[y + 1], ...);  =>         for (t1 = 0; t1 < 8; t1++) {
           for (y)                                      y = front - 2 t1;      b[y] = f(a[y + 1],
   ...); a[y] = f(b[y + 1], ...);                 y = front - 2 t1 - 1;  a[y] = f(b[y + 1], ...);
                                                    }

   Work on a single row, such as a border, runs when the front passes that row. Nothing here asks
   whether this is legal. */
#include "schedule/schedule.h"

#include <stdlib.h>

enum {
    LONGEST_REACH = 8 /* rows */
};

/* A child of the time loop that stores to a grid. */
struct sweep {
    const struct ao_tree *tree;
    ao_poly row; /* that it stores to, in its own counters */
    int64_t reach, delay;
};

typedef AO_LIST(struct sweep) sweeps;

static bool is_on_grid(const struct ao_access *access)
{
    return access->subscripts && access->array->dimensions.n > 1;
}

bool ao_is_time_loop(struct ao_scop *scop, const struct ao_tree *loop)
{
    ao_accesses accesses = ao_instance_accesses(scop, loop);
    bool has_sweep = false;
    AO_EACH (access, accesses) {
        if (access->is_write && ao_poly_mentions(access->address, 0))
            return false;
        has_sweep |= access->is_write && access->leaf->depth > 2 &&
                     ao_poly_mentions(access->address, 1) && ao_poly_mentions(access->address, 2);
    }
    AO_EACH (child, loop->children)
        has_sweep &= child->tile <= 1 && !child->size;
    return has_sweep && loop->tile == 1 &&
           ao_enabled_at(scop->options, AO_TILE, ao_source_loop(loop)->location);
}

/* The outermost subscript that a sweep moves along, as the planes of grid[2][n][m] are none. */
static int row_dimension(ao_accesses accesses, const struct ao_array *array)
{
    for (int d = 0; d < array->dimensions.n - 1; d++)
        AO_EACH (access, accesses)
            if (access->array == array && access->subscripts &&
                ao_poly_mentions(access->subscripts[d], 1))
                return d;
    return 0;
}

static ao_poly row_of(struct ao_scop *scop, const struct ao_tree *loop,
                      const struct ao_access *access)
{
    return is_on_grid(access)
               ? access->subscripts[row_dimension(ao_instance_accesses(scop, loop), access->array)]
               : NULL;
}

static struct sweep describe(struct ao_scop *scop, const struct ao_tree *child)
{
    ao_accesses own = ao_instance_accesses(scop, child);
    struct sweep sweep = {.tree = child};
    AO_EACH (access, own)
        if (!sweep.row && access->is_write)
            sweep.row = row_of(scop, child->parent, access);
    return sweep;
}

static bool walks_rows(struct ao_scop *scop, const struct sweep *sweep)
{
    return ao_poly_equal(ao_poly_coefficient(sweep->row, 1), ao_number(scop, 1));
}

static bool is_near(ao_poly gap)
{
    return ao_poly_is_constant(gap) && llabs(ao_poly_constant_term(gap)) <= LONGEST_REACH;
}

/* How far a sweep's accesses lie from the rows that it stores to, or that some other does in
   another plane of the same array. */
static int64_t reach_of(struct ao_scop *scop, sweeps all, const struct sweep *sweep)
{
    ao_accesses accesses = ao_instance_accesses(scop, sweep->tree);
    int64_t reach = 0;
    AO_EACH (access, accesses) {
        ao_poly row = row_of(scop, sweep->tree->parent, access), gap = ao_poly_sub(row, sweep->row);
        AO_EACH (other, all)
            gap = is_near(gap) ? gap : ao_poly_sub(row, other.row);
        if (is_near(gap) && llabs(ao_poly_constant_term(gap)) > reach)
            reach = llabs(ao_poly_constant_term(gap));
    }
    return reach;
}

/* Sets each sweep's delay, and returns that of a whole step; 0 if one does not fit the pattern. */
static int64_t set_delays(struct ao_scop *scop, sweeps all)
{
    int64_t delay = 0;
    ao_poly first_rows = NULL;
    AO_EACH (sweep, all)
        all.at[sweep_at].reach = reach_of(scop, all, &sweep);
    AO_EACH (sweep, all) {
        ao_poly start = ao_poly_substitute(sweep.row, 1, ao_number(scop, 0));
        if (!ao_is_invariant(scop, start) ||
            (ao_poly_mentions(sweep.row, 1) && !walks_rows(scop, &sweep)))
            return 0;
        if (walks_rows(scop, &sweep)) {
            first_rows = first_rows ? first_rows : sweep.row;
            all.at[sweep_at].row =
                is_near(ao_poly_sub(sweep.row, first_rows)) ? sweep.row : first_rows;
        }
        int64_t next = all.at[(sweep_at + 1) % all.n].reach;
        all.at[sweep_at].delay = delay;
        delay += sweep.reach > next ? sweep.reach : next;
    }
    return delay ? delay : 1;
}

/* `row` is where the front has the sweep be. */
static void append_sweep(struct ao_scop *scop, struct ao_tree *step, const struct sweep *sweep,
                         ao_poly time, ao_poly row)
{
    ao_poly *counters = ao_identity_counters(scop);
    ao_poly past = ao_poly_sub(row, ao_poly_substitute(sweep->row, 1, ao_number(scop, 0)));
    counters[0] = time;
    if (walks_rows(scop, sweep)) {
        counters[1] = past;
        AO_EACH (child, sweep->tree->children)
            ao_append_copy(scop, step, child, counters);
        AO_PUSH(&scop->pool, step->parent->members, sweep->tree->members.at[0]);
        return;
    }
    ao_trees leaves = ao_tree_leaves(scop, ao_append_copy(scop, step, sweep->tree, counters));
    AO_EACH (leaf, leaves) {
        AO_PUSH(&scop->pool, leaf->conditions, past);
        AO_PUSH(&scop->pool, leaf->conditions, ao_poly_scale(past, -1));
    }
}

/* What stores to no grid, such as the swap of two pointers, runs in a time loop of its own. */
static sweeps set_scalars_apart(struct ao_scop *scop, const struct ao_tree *loop,
                                struct ao_tree *root)
{
    sweeps all = {0};
    struct ao_tree *apart = NULL;
    AO_EACH (child, loop->children) {
        struct sweep sweep = describe(scop, child);
        ao_poly *counters = ao_identity_counters(scop);
        if (sweep.row) {
            AO_PUSH(&scop->pool, all, sweep);
            continue;
        }
        apart = apart ? apart : ao_append_loop(scop, root, loop, counters);
        ao_append_copy(scop, apart, child, counters);
    }
    return all;
}

struct ao_tree *ao_tile_time_steps(struct ao_scop *scop, const struct ao_tree *loop, int64_t steps)
{
    struct ao_tree *root = ao_new_root(scop);
    ao_poly *counters = ao_identity_counters(scop);
    sweeps all = set_scalars_apart(scop, loop, root);
    int64_t skew = all.n ? set_delays(scop, all) : 0;
    if (!skew)
        return NULL;
    struct ao_tree *tiles = ao_append_loop(scop, root, loop, counters);
    struct ao_tree *front = ao_append_loop(scop, tiles, loop, counters);
    struct ao_tree *step = ao_append_loop(scop, front, loop, counters);
    tiles->tile = step->size = steps;
    front->members.n = 0;
    ao_poly time = ao_poly_add(ao_poly_scale(counters[0], steps), counters[2]);
    ao_poly row = ao_poly_sub(counters[1], ao_poly_scale(counters[2], skew));
    AO_EACH (sweep, all)
        append_sweep(scop, step, &sweep, time, ao_poly_offset(row, -sweep.delay));
    return front->members.n ? root : NULL;
}
