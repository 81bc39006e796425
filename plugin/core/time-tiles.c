/* Decides whether a time loop runs in tiles, by the estimates for grids that no cache holds. */
#include "planning.h"

#include "schedule/schedule.h"

static void report_fused_sweeps(struct ao_scop *scop, const struct ao_tree *front)
{
    const struct ao_node *first = front->members.at[0].loop;
    AO_EACH (member, front->members) {
        if (member.loop->loop == first->loop || member.loop->is_odd_step ||
            !ao_may_apply(scop, AO_FUSE, member.loop->location))
            continue;
        struct ao_outcome *outcome =
            ao_applied(scop, AO_FUSE, member.loop->location, "fused with the loop at line %d");
        outcome->other = first->location;
        ao_involve(outcome, first);
    }
}

struct ao_tree *ao_in_time_tiles(struct ao_scop *scop, const struct ao_tree *root)
{
    const struct ao_tree *loop = root->children.at[0];
    if (root->children.n > 1 || loop->statement || !ao_is_time_loop(scop, loop))
        return NULL;
    const struct ao_node *source = ao_source_loop(loop);
    struct ao_sizes sizes = ao_sizes_past_caches(scop, root);
    enum ao_refusal refusal = AO_NO_REFUSAL;
    int64_t forced = (int64_t)scop->options->tile_size;
    struct ao_tree *tiled =
        ao_tile_time_steps(scop, loop, forced ? forced : ao_steps_in_tile(source));
    if (!tiled)
        return NULL;
    double before = ao_true_cycles(scop, root, sizes, &refusal);
    double cycles = ao_true_cycles(scop, tiled, sizes, &refusal);
    ao_dump("time tiles, of %.3g cycles against %.3g\n", cycles, before);
    if (refusal)
        ao_refused(scop, AO_TILE, source->location, refusal);
    if (!cycles || !(forced || ao_is_better_order(scop, cycles, before)) ||
        !ao_may_apply(scop, AO_TILE, source->location))
        return NULL;
    struct ao_outcome *outcome = ao_applied(scop, AO_TILE, source->location,
                                            "several time steps move down the rows together");
    outcome->time_loop = source;
    ao_involve(outcome, source);
    report_fused_sweeps(scop, tiled->children.at[tiled->children.n - 1]->children.at[0]);
    return tiled;
}
