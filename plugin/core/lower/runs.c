/* Groups leaves into the statements that isl schedules. Its time grows steeply with their number.
 */
#include "lower/lower.h"

#include "scop/relations.h"

static isl_set *in_lean_context(struct ao_scop *scop, isl_set *set)
{
    return ao_keep(scop, isl_set_intersect_params(isl_set_copy(set), ao_lean_context(scop)));
}

bool ao_run_together(struct ao_scop *scop, const struct ao_node *a, const struct ao_node *b)
{
    if (b->is_loop || a->domain == b->domain)
        return !b->is_loop;
    return isl_set_is_equal(in_lean_context(scop, a->domain), in_lean_context(scop, b->domain)) ==
           isl_bool_true;
}

static struct ao_run with_leaves(struct ao_scop *scop, isl_set *domain, ao_nodes before,
                                 ao_nodes added)
{
    struct ao_run run = {.domain = domain};
    for (int i = 0; i < before.n + added.n; i++)
        AO_PUSH(&scop->pool, run.leaves, i < before.n ? before.at[i] : added.at[i - before.n]);
    return run;
}

/* Adds `leaves` to each run, or to the part of it, that meets `condition`. */
static void refine(struct ao_scop *scop, ao_runs *runs, ao_nodes leaves, isl_set *condition)
{
    isl_set *opposite = ao_keep(scop, isl_set_complement(isl_set_copy(condition)));
    for (int i = runs->n - 1; i >= 0; i--) {
        struct ao_run run = runs->at[i];
        isl_set *inside = run.domain;
        run.domain = ao_keep(scop, isl_set_intersect(isl_set_copy(inside), isl_set_copy(opposite)));
        if (isl_set_is_empty(run.domain) == isl_bool_false) {
            inside =
                ao_keep(scop, isl_set_intersect(isl_set_copy(inside), isl_set_copy(condition)));
            if (isl_set_is_empty(inside) != isl_bool_false)
                continue;
            AO_PUSH(&scop->pool, *runs, run);
        }
        runs->at[i] = with_leaves(scop, inside, run.leaves, leaves);
    }
}

static isl_set *all_iterations(struct ao_scop *scop, const struct ao_node *loop)
{
    isl_set *first = loop->children.at[0]->domain, *all = isl_set_copy(first);
    for (int i = 1; i < loop->children.n; i++) {
        isl_set *domain = loop->children.at[i]->domain;
        if (domain != first && domain != loop->children.at[i - 1]->domain &&
            isl_set_is_subset(domain, all) != isl_bool_true)
            all = isl_set_union(all, isl_set_copy(domain));
    }
    return in_lean_context(scop, ao_keep(scop, isl_set_coalesce(all)));
}

ao_runs ao_runs_by_iteration(struct ao_scop *scop, const struct ao_node *loop)
{
    ao_runs runs = {0};
    isl_set *all = all_iterations(scop, loop);
    AO_PUSH(&scop->pool, runs, ((struct ao_run){.domain = all}));
    for (int first = 0, end; first < loop->children.n; first = end) {
        isl_set *domain = loop->children.at[first]->domain;
        for (end = first + 1; end < loop->children.n && loop->children.at[end]->domain == domain;)
            end++;
        refine(scop, &runs, (ao_nodes){loop->children.at + first, end - first},
               ao_keep(scop, isl_set_gist(isl_set_copy(domain), isl_set_copy(all))));
    }
    return runs;
}
