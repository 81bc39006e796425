/* Decides how innermost loops that fuse shall run.

   Neighbours share a body only if neither loses by it. What is left apart takes turns on strips
   that fit the first cache, which keeps the reuse and lets each loop vectorise on its own:

       for (s = 0; s < n; s += 512) {
           for (i = s; i < min(n, s + 512); i++)
               t[i] = f(a[i]);
           for (i = s; i < min(n, s + 512); i++)
               t[i] = total += t[i];
       }

   Inside a fused outer loop the rows already are such strips. */
#include "schedule/schedule.h"

/* The members of `fused` from `first` up to `end`, as a loop of their own. */
static struct ao_tree *some_members(struct ao_scop *scop, const struct ao_tree *fused, int first,
                                    int end)
{
    struct ao_tree *loop = ao_loop_beside(scop, fused);
    ao_poly *counters = ao_identity_counters(scop);
    int child = 0;
    loop->members.n = 0;
    AO_EACH (member, fused->members) {
        bool is_chosen = first <= member_at && member_at < end;
        if (is_chosen)
            AO_PUSH(&scop->pool, loop->members, member);
        for (int i = 0; i < member.n_children; i++, child++)
            if (is_chosen)
                ao_append_copy(scop, loop, fused->children.at[child], counters);
    }
    return loop;
}

static ao_trees find_bodies(struct ao_scop *scop, const struct ao_advice *advice,
                            const struct ao_tree *fused)
{
    ao_trees bodies = {0};
    struct ao_tree *body = some_members(scop, fused, 0, 1);
    for (int first = 0, next = 1; next < fused->members.n; next++) {
        if (!advice->shares_body(scop, body, some_members(scop, fused, next, next + 1))) {
            AO_PUSH(&scop->pool, bodies, body);
            first = next;
        }
        body = some_members(scop, fused, first, next + 1);
    }
    AO_PUSH(&scop->pool, bodies, body);
    return bodies;
}

static void append_strips(struct ao_scop *scop, struct ao_tree *parent, const struct ao_tree *fused,
                          ao_trees bodies, int64_t length)
{
    ao_poly *counters = ao_identity_counters(scop);
    struct ao_tree *strips = ao_append_loop(scop, parent, fused, counters);
    int depth = strips->depth;
    strips->tile = length;
    counters[depth] = ao_poly_add(ao_poly_scale(counters[depth], length), counters[depth + 1]);
    AO_EACH (body, bodies) {
        struct ao_tree *within = ao_append_loop(scop, strips, body, counters);
        within->size = length;
        AO_EACH (leaf, body->children)
            ao_append_copy(scop, within, leaf, counters);
    }
}

void ao_append_bodies(struct ao_scop *scop, const struct ao_advice *advice, struct ao_tree *parent,
                      const struct ao_tree *loop)
{
    ao_trees bodies = find_bodies(scop, advice, loop);
    if (bodies.n > 1 && !ao_is_fused(parent)) {
        append_strips(scop, parent, loop, bodies, advice->strip_length(scop, loop));
        return;
    }
    AO_EACH (body, bodies)
        ao_append_copy(scop, parent, body, ao_identity_counters(scop));
}
