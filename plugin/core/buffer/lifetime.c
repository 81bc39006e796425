#include "buffer/lifetime.h"

/* Runs to the end of the block; false if the path ends before. */
static bool walk_block(struct ao_walk *walk, int start)
{
    int last = ao_block_of(walk->analysis->fn, start)->last;
    for (int insn = start; insn <= last; insn++)
        if (!ao_spend(walk->analysis, 1) || !ao_marks_add(&walk->analysis->walked, insn) ||
            !walk->passes(walk, insn))
            return false;
    return true;
}

static bool walk_with_offset(struct ao_walk *walk, ao_indices starts, int offset)
{
    struct ao_analysis *analysis = walk->analysis;
    const struct ao_function *fn = analysis->fn;
    struct ao_pool scratch = {0};
    ao_indices pending = {0};
    ao_marks_clear(&analysis->walked);
    AO_EACH (start, starts)
        AO_PUSH(&scratch, pending, start + offset);
    for (int next = 0; next < pending.n; next++) {
        if (!walk_block(walk, pending.at[next]))
            continue;
        int from = fn->insns[pending.at[next]].block;
        for (int s = 0; s < fn->blocks[from].n_succs; s++) {
            int to = fn->blocks[from].succs[s];
            if (ao_loop_contains(fn, walk->loop, to))
                AO_PUSH(&scratch, pending, fn->blocks[to].first);
            else
                AO_PUSH(&analysis->pool, walk->exits, ((struct ao_block_edge){from, to}));
        }
    }
    ao_pool_free(&scratch);
    return ao_spend(analysis, 0);
}

bool ao_walk_from(struct ao_walk *walk, ao_indices starts)
{
    return walk_with_offset(walk, starts, 0);
}

bool ao_walk_after(struct ao_walk *walk, ao_indices insns)
{
    return walk_with_offset(walk, insns, 1);
}

ao_block_edges ao_loop_entries(struct ao_analysis *analysis, int loop)
{
    const struct ao_function *fn = analysis->fn;
    int header = fn->loops[loop].header;
    ao_block_edges entries = {0};
    for (int p = 0; p < fn->blocks[header].n_preds; p++) {
        struct ao_block_edge entry = {fn->blocks[header].preds[p], header};
        if (!ao_loop_contains(fn, loop, entry.from))
            AO_PUSH(&analysis->pool, entries, entry);
    }
    return entries;
}

/* A walk backwards from the uses of one value to its definition. */
struct liveness {
    struct ao_analysis *analysis;
    int def, site;
    struct ao_pool *scratch;
    ao_indices blocks; /* that it is live at the end of */
    bool meets_site;
};

static void mark_live_out(struct liveness *liveness, int block)
{
    if (ao_marks_add(&liveness->analysis->live, block))
        AO_PUSH(liveness->scratch, liveness->blocks, block);
}

static void mark_live_up_to(struct liveness *liveness, int insn)
{
    const struct ao_block *block = ao_block_of(liveness->analysis->fn, insn);
    bool is_defined_here = block->first <= liveness->def && liveness->def < insn;
    int first = is_defined_here ? liveness->def + 1 : block->first;
    liveness->meets_site |= (first <= liveness->site && liveness->site <= insn) ||
                            !ao_spend(liveness->analysis, 1 + block->n_preds);
    for (int p = 0; !is_defined_here && p < block->n_preds; p++)
        mark_live_out(liveness, block->preds[p]);
}

static bool is_live_at(struct ao_analysis *analysis, int value, int site, struct ao_pool *scratch)
{
    const struct ao_function *fn = analysis->fn;
    struct liveness liveness = {analysis, fn->values[value].def, site, scratch, {0}, false};
    ao_marks_clear(&analysis->live);
    for (int u = 0; u < fn->values[value].n_uses; u++) {
        int use = fn->values[value].uses[u];
        if (fn->insns[use].op != AO_OP_PHI) {
            mark_live_up_to(&liveness, use);
            continue;
        }
        AO_EACH_USE (incoming, &fn->insns[use])
            if (incoming.value == value)
                mark_live_out(&liveness, ao_block_of(fn, use)->preds[incoming.position]);
    }
    for (int next = 0; next < liveness.blocks.n && !liveness.meets_site; next++)
        mark_live_up_to(&liveness, fn->blocks[liveness.blocks.at[next]].last);
    return liveness.meets_site;
}

static bool is_above(const struct ao_function *fn, int insn, int site)
{
    int block = fn->insns[insn].block;
    return block == fn->insns[site].block ? insn < site
                                          : ao_dominates(fn, block, fn->insns[site].block);
}

/* A value is live only where its definition dominates. */
bool ao_overlaps_itself(struct ao_analysis *analysis, int site, const struct ao_flow *flow)
{
    struct ao_pool scratch = {0};
    bool overlaps = false;
    AO_EACH (value, flow->values)
        if (!overlaps && is_above(analysis->fn, analysis->fn->values[value].def, site))
            overlaps = is_live_at(analysis, value, site, &scratch);
    ao_pool_free(&scratch);
    return overlaps;
}

static bool passes_until_target(struct ao_walk *walk, int insn)
{
    return insn != walk->target;
}

bool ao_may_repeat(struct ao_analysis *analysis, int site)
{
    struct ao_walk walk = {.passes = passes_until_target, .analysis = analysis, .target = site};
    return ao_block_of(analysis->fn, site)->loop != 0 ||
           !ao_walk_after(&walk, (ao_indices){&site, 1}) || ao_marks_has(&analysis->walked, site);
}

struct life_walk {
    struct ao_walk walk;
    bool dies_above_site; /* no value that points into the buffer is defined there */
};

static bool passes_while_alive(struct ao_walk *walk, int insn)
{
    return insn != walk->target && !(((struct life_walk *)walk)->dies_above_site &&
                                     is_above(walk->analysis->fn, insn, walk->target));
}

static bool passes_until_reentry(struct ao_walk *walk, int insn)
{
    if (!ao_may_reenter(walk->analysis, insn))
        return true;
    AO_PUSH(&walk->analysis->pool, walk->found, insn);
    return false;
}

static bool passes_alive_until_reentry(struct ao_walk *walk, int insn)
{
    return passes_while_alive(walk, insn) && passes_until_reentry(walk, insn);
}

bool ao_spans_reentry(struct ao_analysis *analysis, int site, const struct ao_flow *flow)
{
    /* When the site runs again, only memory can still hold the earlier buffer. */
    struct life_walk before = {{.passes = passes_alive_until_reentry,
                                .analysis = analysis,
                                .target = flow->is_held ? AO_NONE : site},
                               !flow->is_held};
    AO_EACH (value, flow->values)
        before.dies_above_site &= !is_above(analysis->fn, analysis->fn->values[value].def, site);
    struct life_walk after = before;
    after.walk.passes = passes_while_alive;
    if (!ao_walk_after(&before.walk, (ao_indices){&site, 1}) ||
        !ao_walk_from(&after.walk, before.walk.found))
        return true;
    AO_EACH (access, flow->accesses)
        if (ao_marks_has(&analysis->walked, access))
            return true;
    return false;
}

ao_indices ao_first_reentries(struct ao_analysis *analysis, ao_indices sites)
{
    struct ao_walk walk = {.passes = passes_until_reentry, .analysis = analysis};
    /* The answer is needed, and it takes one step for each instruction at most. */
    analysis->steps_left = INT64_MAX;
    ao_walk_after(&walk, sites);
    return walk.found;
}
