/* Picks the path that a region follows, from the shape of the code alone.

   A branch either goes one way, the one with more loops ahead, and the guard checks that; or both
   of its arms are on the path. That sees through loop guards, NULL checks and assertions, and
   through the copies that GCC's versioning and jump threading have made. */
#include "extract/trace.h"

enum {
    MOST_ARM_BLOCKS = 64,
    MOST_GUESS_DEPTH = 6,
    MOST_GUESS_USES = 64
};

#define NEARLY_ALWAYS 0.85

struct ao_traced_block *ao_traced(const struct ao_scop *scop, int block)
{
    return &scop->survey->blocks[block];
}

bool ao_on_path(const struct ao_scop *scop, int block)
{
    return ao_traced(scop, block)->stamp == scop->survey->stamp &&
           scop->fn->blocks[block].first <= scop->end;
}

bool ao_insn_on_path(const struct ao_scop *scop, int insn)
{
    return scop->start <= insn && insn < scop->end && ao_on_path(scop, scop->fn->insns[insn].block);
}

bool ao_edge_on_path(const struct ao_scop *scop, int from, int to)
{
    const struct ao_block *block = &scop->fn->blocks[from];
    enum ao_way way = ao_traced(scop, from)->way;
    return ao_insn_on_path(scop, block->last) && (way == AO_WAY_BOTH || block->succs[way] == to);
}

bool ao_in_data_arm(const struct ao_scop *scop, int block)
{
    int head = ao_traced(scop, block)->head;
    return head != AO_NONE && ao_traced(scop, head)->branches_on_data;
}

int ao_depth_of(const struct ao_scop *scop, int block)
{
    const struct ao_function *fn = scop->fn;
    int collapsed = scop->trace->collapsed.loop;
    return fn->loops[fn->blocks[block].loop].depth - fn->loops[scop->trace->level].depth +
           (collapsed && ao_loop_contains(fn, collapsed, block));
}

int ao_first_insn(const struct ao_scop *scop, int block)
{
    int first = scop->fn->blocks[block].first;
    return first > scop->start ? first : scop->start;
}

int ao_last_insn(const struct ao_scop *scop, int block)
{
    int last = scop->fn->blocks[block].last;
    return last < scop->end ? last : scop->end - 1;
}

bool ao_hint_way(struct ao_scop *scop, int block, enum ao_way way)
{
    struct ao_traced_block *traced = ao_traced(scop, block);
    if (traced->hint_stamp == scop->survey->hint_stamp && traced->hint == way)
        return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, scop->fn->blocks[block].last);
    traced->hint_stamp = scop->survey->hint_stamp;
    traced->hint = way;
    scop->trace->wants_retry = true;
    return false;
}

bool ao_hint_data(struct ao_scop *scop, int value)
{
    scop->survey->values[value].hint_stamp = scop->survey->hint_stamp;
    scop->trace->wants_retry = true;
    return false;
}

bool ao_joins_differences(const struct ao_function *fn, int value)
{
    const struct ao_value *joined = &fn->values[value];
    if (joined->kind != AO_VALUE_RESULT || fn->insns[joined->def].op != AO_OP_OR)
        return false;
    for (int i = 0; i < 2; i++) {
        const struct ao_value *part = &fn->values[fn->insns[joined->def].args[i]];
        enum ao_op op = part->kind == AO_VALUE_RESULT ? fn->insns[part->def].op : AO_OP_PHI;
        if (op == AO_OP_ADD || op == AO_OP_SUB)
            return true;
    }
    return false;
}

/* 1 if the branch `insn` nearly always goes its first way, -1 if its second, else 0. */
static int bias_of(const struct ao_function *fn, const struct ao_insn *insn)
{
    const struct ao_block *block = &fn->blocks[insn->block];
    for (int i = 0; i < 2; i++) {
        const struct ao_block *next = &fn->blocks[block->succs[i]];
        if (next->n_preds == 1 && next->frequency > NEARLY_ALWAYS * block->frequency)
            return i ? -1 : 1;
        if (next->n_preds == 1 && next->frequency < (1 - NEARLY_ALWAYS) * block->frequency)
            return i ? 1 : -1;
    }
    return 0;
}

/* 1 if the comparison holds when `value` is by far the greater of its operands, else -1. */
static int holds_if_greater(const struct ao_insn *insn, int value)
{
    return (insn->compare == AO_GT || insn->compare == AO_GE) == (insn->args[0] == value) ? 1 : -1;
}

/* Two bounds are taken to be in the order that another branch on them expects, such as the one that
   guards their loop. */
static int guess_order(const struct ao_function *fn, const struct ao_insn *insn)
{
    const struct ao_value *left = &fn->values[insn->args[0]];
    for (int i = 0; i < left->n_uses && i < MOST_GUESS_USES && left->type.kind == AO_TYPE_INTEGER;
         i++) {
        const struct ao_insn *other = &fn->insns[left->uses[i]];
        if (other != insn && other->op == AO_OP_BRANCH && other->compare > AO_NE &&
            (other->args[0] == insn->args[1] || other->args[1] == insn->args[1]) &&
            bias_of(fn, other))
            return bias_of(fn, other) * holds_if_greater(other, insn->args[0]) *
                   holds_if_greater(insn, insn->args[0]);
    }
    return 0;
}

/* 1 if `insn` probably compares true, -1 if false, 0 if there is no telling. Sizes are taken to
   be large and to match, and strides to be 1. */
static int guess_comparison(const struct ao_function *fn, const struct ao_insn *insn, int depth);

static int guess_truth(const struct ao_function *fn, int value, int depth)
{
    if (fn->values[value].kind != AO_VALUE_RESULT || depth > MOST_GUESS_DEPTH)
        return 0;
    const struct ao_insn *insn = &fn->insns[fn->values[value].def];
    if (insn->op == AO_OP_COMPARE)
        return guess_comparison(fn, insn, depth + 1);
    if (insn->op != AO_OP_AND && insn->op != AO_OP_OR)
        return 0;
    int left = guess_truth(fn, insn->args[0], depth + 1);
    int right = guess_truth(fn, insn->args[1], depth + 1);
    return (left < right) == (insn->op == AO_OP_AND) ? left : right;
}

static int guess_comparison(const struct ao_function *fn, const struct ao_insn *insn, int depth)
{
    const struct ao_value *right = &fn->values[insn->args[1]];
    int if_equal = insn->compare == AO_EQ ? 1 : insn->compare == AO_NE ? -1 : 0;
    if (right->kind != AO_VALUE_INTEGER && !if_equal)
        return guess_order(fn, insn);
    if (right->kind != AO_VALUE_INTEGER)
        return right->type.kind == AO_TYPE_INTEGER ? if_equal : -if_equal;
    if (if_equal) {
        if (right->type.bits == 1)
            return guess_truth(fn, insn->args[0], depth) * (right->constant ? if_equal : -if_equal);
        return right->constant == 1 || (!right->constant && ao_joins_differences(fn, insn->args[0]))
                   ? if_equal
                   : -if_equal;
    }
    /* A comparison with a huge constant looks for an overflow. */
    bool is_huge =
        right->constant > INT32_MAX / 16 || (right->type.is_unsigned && right->constant < 0);
    return (insn->compare == AO_GT || insn->compare == AO_GE) != is_huge ? 1 : -1;
}

enum ao_way ao_guess_choice(const struct ao_function *fn, int block)
{
    const struct ao_block *b = &fn->blocks[block];
    int guess = guess_comparison(fn, &fn->insns[b->last], 0);
    if (guess)
        return guess > 0 ? AO_WAY_FIRST : AO_WAY_SECOND;
    return fn->blocks[b->succs[0]].frequency >= fn->blocks[b->succs[1]].frequency ? AO_WAY_FIRST
                                                                                  : AO_WAY_SECOND;
}

static bool is_plain_arm(const struct ao_scop *scop, int head, int block)
{
    const struct ao_block *b = &scop->fn->blocks[block];
    for (int i = b->first; i <= b->last; i++)
        if (scop->survey->roles[i] != AO_ROLE_PLAIN)
            return false;
    return b->n_succs && ao_dominates(scop->fn, head, block);
}

/* The block where all paths from `head` meet, if only plain code lies on the way. */
static int find_merge(const struct ao_scop *scop, int head)
{
    const struct ao_function *fn = scop->fn;
    int *visits = scop->survey->visits, stamp = ++scop->survey->visit_stamp, open = 1;
    visits[head] = stamp;
    for (int b = head; b < head + MOST_ARM_BLOCKS; b++) {
        if (visits[b] != stamp)
            continue;
        if (--open == 0 && b != head)
            return b;
        if (b != head && !is_plain_arm(scop, head, b))
            return AO_NONE;
        for (int i = 0; i < fn->blocks[b].n_succs; i++) {
            int next = fn->blocks[b].succs[i];
            if (next <= b || fn->blocks[next].loop != fn->blocks[head].loop)
                return AO_NONE;
            open += visits[next] != stamp;
            visits[next] = stamp;
        }
    }
    return AO_NONE;
}

/* A choice on the path is 1, whatever work lies the other way. */
static enum ao_way way_of_choice(const struct ao_scop *scop, const struct ao_block *block)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_insn *branch = &fn->insns[block->last];
    const struct ao_value *left = &fn->values[branch->args[0]],
                          *right = &fn->values[branch->args[1]];
    if (!ao_defined_on_path(scop, branch->args[0]) || fn->insns[left->def].mark != AO_MARK_CHOICE ||
        branch->compare > AO_NE || right->kind != AO_VALUE_INTEGER || right->constant)
        return AO_WAY_UNDECIDED;
    return branch->compare == AO_NE ? AO_WAY_FIRST : AO_WAY_SECOND;
}

static enum ao_way choose_way(struct ao_scop *scop, int index)
{
    const struct ao_survey *survey = scop->survey;
    const struct ao_block *block = &scop->fn->blocks[index];
    struct ao_traced_block *traced = ao_traced(scop, index);
    bool in_loop = block->loop != scop->trace->level;
    bool is_hinted = traced->hint_stamp == survey->hint_stamp;
    if (is_hinted && traced->hint != AO_WAY_BOTH)
        return traced->hint;
    if (traced->head != AO_NONE || (in_loop && survey->loops[block->loop].exit_block == index))
        return AO_WAY_BOTH;
    if (way_of_choice(scop, block) != AO_WAY_UNDECIDED)
        return way_of_choice(scop, block);
    traced->merge = find_merge(scop, index);
    if (is_hinted || traced->merge != AO_NONE)
        return AO_WAY_BOTH;
    const int *work = in_loop ? survey->work_to_latch : survey->work_ahead;
    int first = ao_work_along(survey, work, index, block->succs[0]);
    int second = ao_work_along(survey, work, index, block->succs[1]);
    if (first != second)
        return first > second ? AO_WAY_FIRST : AO_WAY_SECOND;
    return first < 0 ? AO_WAY_UNDECIDED : ao_guess_choice(scop->fn, index);
}

static void reach(struct ao_scop *scop, int block, int head)
{
    struct ao_traced_block *traced = ao_traced(scop, block);
    if (traced->stamp != scop->survey->stamp)
        *traced = (struct ao_traced_block){.stamp = scop->survey->stamp,
                                           .merge = AO_NONE,
                                           .head = head,
                                           .hint_stamp = traced->hint_stamp,
                                           .hint = traced->hint};
}

/* Marks the successors that are on the path, and returns the furthest, or AO_NONE. */
static int follow(struct ao_scop *scop, int index)
{
    const struct ao_block *block = &scop->fn->blocks[index];
    struct ao_traced_block *traced = ao_traced(scop, index);
    if (scop->fn->insns[block->last].op == AO_OP_BRANCH)
        traced->way = choose_way(scop, index);
    if (traced->way == AO_WAY_UNDECIDED || !block->n_succs)
        return AO_NONE;
    int head = traced->merge != AO_NONE ? index : traced->head, furthest = AO_NONE;
    for (int i = 0; i < block->n_succs; i++) {
        int next = block->succs[i];
        if ((traced->way != AO_WAY_BOTH && (int)traced->way != i) || next <= index)
            continue;
        bool in_arm = head != AO_NONE && next != ao_traced(scop, head)->merge;
        reach(scop, next, in_arm ? head : AO_NONE);
        furthest = next > furthest ? next : furthest;
    }
    return furthest;
}

static int first_after_phis(const struct ao_function *fn, int block)
{
    int insn = fn->blocks[block].first;
    while (fn->insns[insn].op == AO_OP_PHI)
        insn++;
    return insn;
}

/* Walks the top-level code of `block`, moving `end` past each piece of work. False if the path
   stops in it. */
static bool pass_through(const struct ao_scop *scop, int block, int *end, int *nests)
{
    if (scop->fn->blocks[block].is_irreducible)
        return false;
    for (int i = ao_first_insn(scop, block); i <= scop->fn->blocks[block].last; i++) {
        enum ao_role role = scop->survey->roles[i];
        if (i >= scop->end || role == AO_ROLE_OBSTACLE || scop->survey->is_replaced[i] ||
            (role == AO_ROLE_BLOCK_CALL && ++*nests > AO_MAX_NESTS))
            return false;
        /* A call that may throw ends its block, and nothing can be put after it there. */
        if ((role == AO_ROLE_BLOCK_CALL || role == AO_ROLE_RELEASE) &&
            !(scop->fn->insns[i].flags & AO_INSN_MAY_THROW))
            *end = i + 1;
    }
    return true;
}

static bool can_enter(const struct ao_scop *scop, int loop, int size)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_surveyed_loop *surveyed = &scop->survey->loops[loop];
    if (surveyed->obstacle || surveyed->fast_path)
        return false;
    int last = fn->blocks[fn->loops[loop].last_block].last;
    return first_after_phis(fn, ao_after_loop(scop->survey, loop)) <= scop->end &&
           size + last - fn->blocks[fn->loops[loop].header].first <= AO_MAX_INSNS;
}

bool ao_trace_path(struct ao_scop *scop)
{
    const struct ao_function *fn = scop->fn;
    struct ao_trace *trace = scop->trace;
    int furthest = fn->insns[scop->start].block, end = scop->start, nests = 0, size = 0;
    trace->level = fn->blocks[furthest].loop;
    reach(scop, furthest, AO_NONE);
    for (int b = furthest; b <= furthest && ao_loop_contains(fn, trace->level, b); b++) {
        if (ao_traced(scop, b)->stamp != scop->survey->stamp)
            continue;
        int depth = ao_depth_of(scop, b), loop = fn->blocks[b].loop;
        if (depth == 1 && ao_is_loop_header(fn, b)) {
            if (++nests > AO_MAX_NESTS || !can_enter(scop, loop, size))
                break;
            end = first_after_phis(fn, ao_after_loop(scop->survey, loop));
        }
        AO_PUSH(&scop->pool, trace->blocks, b);
        size += fn->blocks[b].last + 1 - fn->blocks[b].first;
        if (depth == 0 && !pass_through(scop, b, &end, &nests))
            break;
        int next = follow(scop, b);
        furthest = next > furthest ? next : furthest;
    }
    scop->end = end;
    while (trace->blocks.n && fn->blocks[trace->blocks.at[trace->blocks.n - 1]].first > end)
        trace->blocks.n--;
    return end > scop->start;
}
