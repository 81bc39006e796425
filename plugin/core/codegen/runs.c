/* Groups leaves into the statements that isl schedules. Its time grows steeply with their number.
 */
#include "codegen/codegen.h"

#include "model/context.h"
#include "model/relations.h"

bool ao_run_together(struct ao_scop *scop, const struct ao_node *a, const struct ao_node *b)
{
    return !b->is_loop && ao_are_equal(scop, a->domain, b->domain);
}

/* Some iterations of a loop, and the domains that they are in. */
struct part {
    isl_set *iterations;
    ao_sets domains;
};

typedef AO_LIST(struct part) parts;

static struct part within(struct ao_scop *scop, isl_set *iterations, ao_sets before, isl_set *added)
{
    struct part part = {.iterations = iterations};
    for (int i = 0; i <= before.n; i++)
        AO_PUSH(&scop->pool, part.domains, i < before.n ? before.at[i] : added);
    return part;
}

/* Splits each part that lies partly in `domain`, which is where `condition` holds. */
static void refine(struct ao_scop *scop, parts *all, isl_set *domain, isl_set *condition)
{
    isl_set *opposite = ao_keep(scop, isl_set_complement(isl_set_copy(condition)));
    for (int i = all->n - 1; i >= 0; i--) {
        struct part part = all->at[i];
        isl_set *inside = part.iterations;
        part.iterations =
            ao_keep(scop, isl_set_intersect(isl_set_copy(inside), isl_set_copy(opposite)));
        if (isl_set_is_empty(part.iterations) == isl_bool_false) {
            inside =
                ao_keep(scop, isl_set_intersect(isl_set_copy(inside), isl_set_copy(condition)));
            if (isl_set_is_empty(inside) != isl_bool_false)
                continue;
            AO_PUSH(&scop->pool, *all, part);
        }
        all->at[i] = within(scop, inside, part.domains, domain);
    }
}

/* Those of whole statements come first, as they mostly hold the others. */
static ao_sets distinct_domains(struct ao_scop *scop, const struct ao_node *loop)
{
    ao_sets domains = {0};
    for (int pieces = 0; pieces < 2; pieces++)
        AO_EACH (leaf, loop->children)
            if (leaf->is_border_piece == pieces &&
                ao_index_of_set(domains, leaf->domain) == domains.n)
                AO_PUSH(&scop->pool, domains, leaf->domain);
    return domains;
}

static isl_set *all_iterations(struct ao_scop *scop, ao_sets domains)
{
    isl_set *all = NULL;
    AO_EACH (domain, domains)
        if (domain_at == 0)
            all = isl_set_copy(domain);
        else if (isl_set_is_subset(domain, all) != isl_bool_true)
            all = isl_set_union(all, isl_set_copy(domain));
    return ao_keep(scop, ao_in_lean_context(scop, isl_set_coalesce(all)));
}

ao_runs ao_runs_by_iteration(struct ao_scop *scop, const struct ao_node *loop)
{
    ao_sets domains = distinct_domains(scop, loop);
    isl_set *iterations = all_iterations(scop, domains);
    parts all = {0};
    AO_PUSH(&scop->pool, all, ((struct part){.iterations = iterations}));
    AO_EACH (domain, domains)
        refine(scop, &all, domain,
               ao_keep(scop, isl_set_gist(isl_set_copy(domain), isl_set_copy(iterations))));
    ao_runs runs = {0};
    AO_EACH (part, all) {
        struct ao_run run = {.domain = part.iterations};
        AO_EACH (leaf, loop->children)
            if (ao_index_of_set(part.domains, leaf->domain) < part.domains.n)
                AO_PUSH(&scop->pool, run.leaves, leaf);
        AO_PUSH(&scop->pool, runs, run);
    }
    return runs;
}
