/* Decides how a group of innermost loops that could be one shall run.

   Neighbours share a body only if neither loses by it. What is left apart takes turns on strips
   that fit the first cache, which keeps the reuse and lets each loop vectorise on its own:

       for (s = 0; s < n; s += 512) {
           for (i = s; i < min(n, s + 512); i++)
               t[i] = f(a[i]);
           for (i = s; i < min(n, s + 512); i++)
               t[i] = total += t[i];
       }

   Inside a fused outer loop the rows already are such strips. */
#include "fuse/fuse.h"

#include "cost/cost.h"
#include "scop/dependences.h"
#include "scop/relations.h"

enum {
    MOST_STREAMS = 12, /* past this, pointers spill and the first cache runs out of ways */
    MOST_STATEMENTS = 300,
    TRIFLING_WEIGHT = 2, /* arithmetic that gains less from vectors than a temporary costs */
    LONGEST_STRIP = 512,
    SHORTEST_STRIP = 128,
    CACHE_SHARE = 4 /* a strip fills this part of the first cache */
};

void ao_adopt_children(struct ao_scop *scop, struct ao_node *into, struct ao_node *from)
{
    AO_EACH (child, from->children)
        ao_insert_child(scop, into, into->children.n, child);
    into->is_fused = true;
    into->first_insn = from->first_insn < into->first_insn ? from->first_insn : into->first_insn;
    into->last_insn = from->last_insn > into->last_insn ? from->last_insn : into->last_insn;
    if (into->loop == AO_NONE)
        into->loop = from->loop;
}

static int count_streams(struct ao_scop *scop, ao_accesses first, ao_accesses second)
{
    ao_accesses streams = {0};
    for (int i = 0; i < first.n + second.n; i++) {
        struct ao_access *access = i < first.n ? first.at[i] : second.at[i - first.n];
        bool is_new = !access->array->temporary;
        AO_EACH (stream, streams)
            is_new = is_new && !ao_poly_is_constant(ao_poly_sub(stream->address, access->address));
        if (is_new)
            AO_PUSH(&scop->pool, streams, access);
    }
    return streams.n;
}

/* A vector load that straddles a recent store waits for it to reach the cache. */
static bool reads_earlier_iterations(struct ao_scop *scop, ao_accesses first, ao_accesses second,
                                     int depth)
{
    AO_EACH (store, first)
        AO_EACH (load, second)
            if (store->is_write && !load->is_write &&
                !ao_poly_equal(store->address, load->address) &&
                ao_greatest_lead(scop, load, store, depth) > 0)
                return true;
    return false;
}

/* GCC carries a stencil's elements from one iteration to the next in registers, but not if the
   loop also stores to that array. */
static bool disturbs_stencil(ao_accesses writers, ao_accesses readers)
{
    AO_EACH (left, readers)
        AO_EACH (right, readers) {
            ao_poly distance = ao_poly_sub(right->address, left->address);
            if (left->is_write || right->is_write || left->array->temporary ||
                !ao_poly_is_constant(distance) ||
                !ao_poly_equal(distance, ao_poly_scale(ao_step(left), 2)) || !distance->n)
                continue;
            AO_EACH (store, writers)
                if (store->is_write && store->array == left->array)
                    return true;
        }
    return false;
}

static bool shares_temporary(ao_accesses first, ao_accesses second)
{
    AO_EACH (a, first)
        AO_EACH (b, second)
            if (a->array == b->array && a->array->temporary)
                return true;
    return false;
}

struct member {
    struct ao_node *loop;
    enum ao_vector_class class;
    bool gains_from_vectors;
};

static struct member describe(struct ao_scop *scop, struct ao_node *loop)
{
    enum ao_vector_class class = ao_loop_class(scop, loop);
    return (struct member){loop, class, class == AO_VECTOR};
}

static bool can_share_body(struct ao_scop *scop, struct member a, struct member b)
{
    ao_accesses first = ao_accesses_in(scop, a.loop, NULL),
                second = ao_accesses_in(scop, b.loop, NULL);
    if (count_streams(scop, first, second) > MOST_STREAMS ||
        ao_statements_in(scop, a.loop).n + ao_statements_in(scop, b.loop).n > MOST_STATEMENTS)
        return false;
    /* In one body the copies for their borders would multiply, and the rows are in cache anyway. */
    if (a.loop->depth && ao_has_border(a.loop) && ao_has_border(b.loop))
        return false;
    if (!a.gains_from_vectors && !b.gains_from_vectors)
        return true;
    if (a.class == AO_SCALAR || b.class == AO_SCALAR)
        return shares_temporary(first, second) &&
               ao_arithmetic_weight(scop, a.class == AO_SCALAR ? b.loop : a.loop) <=
                   TRIFLING_WEIGHT;
    return !disturbs_stencil(first, second) && !disturbs_stencil(second, first) &&
           !reads_earlier_iterations(scop, first, second, a.loop->depth);
}

static void merge_neighbours(struct ao_scop *scop, struct ao_node *group)
{
    struct member run = describe(scop, group->children.at[0]);
    for (int i = 1; i < group->children.n; i++) {
        struct member next = describe(scop, group->children.at[i]);
        if (!can_share_body(scop, run, next)) {
            run = next;
            continue;
        }
        ao_remove_child(next.loop);
        ao_adopt_children(scop, run.loop, next.loop);
        run.loop->is_ragged |= !ao_poly_equal(run.loop->first, next.loop->first) ||
                               !ao_poly_equal(run.loop->last, next.loop->last);
        run.loop->has_unequal_bounds = group->has_unequal_bounds;
        run.class = next.class < run.class ? next.class : run.class;
        run.gains_from_vectors =
            run.class != AO_SCALAR && (run.gains_from_vectors || next.gains_from_vectors);
        i--;
    }
}

static void cut_into_strips(struct ao_scop *scop, struct ao_node *group)
{
    int depth = group->depth, bytes = ao_bytes_per_iteration(scop, group, true);
    int length = LONGEST_STRIP;
    while (length > SHORTEST_STRIP &&
           length * bytes > scop->target->first_cache_bytes / CACHE_SHARE)
        length /= 2;
    ao_poly *counters = ao_identity_counters(scop);
    counters[depth] = ao_poly_add(ao_poly_scale(counters[depth], length), counters[depth + 1]);
    AO_EACH (loop, group->children) {
        ao_compose_node(scop, loop, counters, 1);
        loop->first = ao_number(scop, 0);
        loop->last = ao_number(scop, length - 1);
        isl_set *before = NULL, *after = NULL;
        AO_EACH (leaf, loop->children) {
            if (leaf->domain != before) {
                before = leaf->domain;
                after = isl_set_lower_bound_si(isl_set_copy(before), isl_dim_set, depth + 1, 0);
                after = ao_keep(scop,
                                isl_set_upper_bound_si(after, isl_dim_set, depth + 1, length - 1));
            }
            leaf->domain = after;
        }
    }
    group->strip = length;
}

void ao_settle_group(struct ao_scop *scop, struct ao_node *group)
{
    merge_neighbours(scop, group);
    group->is_group = false;
    if (group->children.n > 1 && !group->parent->is_fused) {
        cut_into_strips(scop, group);
        return;
    }
    AO_EACH (loop, group->children)
        ao_insert_child(scop, group->parent, ao_child_index(group), loop);
    ao_remove_child(group);
}
