#include "extract/survey.h"

#include "extract/trace.h"
#include "support/allocators.h"

#include <string.h>

/* Loops outweigh block calls, and those the releases that end a temporary's life. */
enum {
    RELEASE_WORK = 1,
    BLOCK_CALL_WORK = 32,
    LOOP_WORK = 1024,
    MOST_WORK = 1 << 29
};

enum {
    MOST_COUNTER_STEPS = 3
};

#define USUAL_SHARE 0.45

static bool is_block_call(const struct ao_insn *insn)
{
    return insn->flags & AO_CALL_BUILTIN && insn->callee &&
           (!strcmp(insn->callee, "memcpy") || !strcmp(insn->callee, "memmove") ||
            !strcmp(insn->callee, "memset"));
}

/* Later passes find these by where they stand, so they cannot be copied. */
static bool is_marker(const struct ao_insn *call)
{
    return call->flags & AO_CALL_INTERNAL && (!strncmp(call->callee, "LOOP_", strlen("LOOP_")) ||
                                              !strncmp(call->callee, "GO", strlen("GO")));
}

static enum ao_role call_role(const struct ao_survey *survey, const struct ao_insn *insn)
{
    struct ao_allocation allocation;
    if (insn->write || is_marker(insn))
        return AO_ROLE_OBSTACLE;
    if (insn->flags & (AO_CALL_CONST | AO_CALL_ERRNO) && !(insn->flags & AO_INSN_MAY_THROW) &&
        insn->callee)
        return AO_ROLE_PLAIN;
    if (is_block_call(insn) && !(insn->flags & AO_INSN_MAY_THROW))
        return AO_ROLE_BLOCK_CALL;
    bool allocates = ao_allocation_of(survey->fn, insn, &allocation) && insn->result != AO_NONE &&
                     !(insn->flags & AO_CALL_NEW && insn->n_args > 1);
    bool releases = ao_released_pointer(insn) != AO_NONE;
    if (!(allocates || releases) || !ao_may_remove_allocations(survey->options, insn->location))
        return AO_ROLE_OBSTACLE;
    return allocates ? AO_ROLE_ALLOCATION : AO_ROLE_RELEASE;
}

static enum ao_role role_of(const struct ao_survey *survey, const struct ao_insn *insn)
{
    if (insn->op == AO_OP_CALL)
        return call_role(survey, insn);
    if (insn->op == AO_OP_CLOBBER)
        return AO_ROLE_PLAIN;
    bool is_odd = insn->flags & (AO_INSN_VOLATILE | AO_INSN_MAY_THROW) ||
                  insn->op == AO_OP_OPAQUE || insn->op == AO_OP_LEAVE ||
                  (insn->read && insn->read->is_irregular) ||
                  (insn->write && insn->write->is_irregular);
    return is_odd ? AO_ROLE_OBSTACLE : AO_ROLE_PLAIN;
}

static enum ao_refusal obstacle_cause(const struct ao_insn *insn)
{
    if (insn->op == AO_OP_CALL)
        return AO_REFUSE_LOOP_CALLS;
    if (insn->flags & AO_INSN_VOLATILE || insn->op == AO_OP_OPAQUE)
        return AO_REFUSE_LOOP_VOLATILE;
    if (insn->flags & AO_INSN_MAY_THROW)
        return AO_REFUSE_LOOP_THROWS;
    return insn->op == AO_OP_LEAVE ? AO_REFUSE_LOOP_CONTROL : AO_REFUSE_LOOP_BIT_FIELD;
}

bool ao_is_loop_header(const struct ao_function *fn, int block)
{
    return fn->blocks[block].loop && fn->loops[fn->blocks[block].loop].header == block;
}

bool ao_never_returns(const struct ao_function *fn, int block)
{
    const struct ao_block *b = &fn->blocks[block];
    return b->last > b->first && fn->insns[b->last - 1].flags & AO_CALL_NORETURN;
}

static int exit_target(const struct ao_function *fn, int loop, int block)
{
    const int *succs = fn->blocks[block].succs;
    return ao_loop_contains(fn, loop, succs[0]) ? succs[1] : succs[0];
}

int ao_after_loop(const struct ao_survey *survey, int loop)
{
    return exit_target(survey->fn, loop, survey->loops[loop].exit_block);
}

/* Whether `value` is a counter of `loop`, give or take a little arithmetic. */
static bool counts_in(const struct ao_function *fn, int loop, int value, int steps)
{
    if (fn->values[value].kind != AO_VALUE_RESULT || steps > MOST_COUNTER_STEPS)
        return false;
    const struct ao_insn *insn = &fn->insns[fn->values[value].def];
    if (!ao_loop_contains(fn, loop, insn->block))
        return false;
    for (int i = 0; i < insn->n_args; i++) {
        const struct ao_value *arg = &fn->values[insn->args[i]];
        if (insn->op == AO_OP_PHI && insn->block == fn->loops[loop].header &&
            arg->kind == AO_VALUE_RESULT && ao_loop_contains(fn, loop, fn->insns[arg->def].block))
            return fn->insns[arg->def].op >= AO_OP_CONVERT && fn->insns[arg->def].op <= AO_OP_SUB;
        if (insn->op >= AO_OP_CONVERT && insn->op <= AO_OP_MUL &&
            counts_in(fn, loop, insn->args[i], steps + 1))
            return true;
    }
    return false;
}

/* The last test that every iteration passes and that leads on in the enclosing loop. Assertions,
   and the invariant tests that jump threading leaves behind, come second. */
static int find_exit_block(const struct ao_function *fn, int loop)
{
    const struct ao_loop *l = &fn->loops[loop];
    int best = AO_NONE, best_rank = -1;
    for (int b = l->latch; b >= l->header; b = fn->blocks[b].dominator) {
        const struct ao_insn *test = &fn->insns[fn->blocks[b].last];
        if (fn->blocks[b].loop != loop || test->op != AO_OP_BRANCH)
            continue;
        int target = exit_target(fn, loop, b);
        int rank =
            2 * (counts_in(fn, loop, test->args[0], 0) || counts_in(fn, loop, test->args[1], 0)) +
            !ao_never_returns(fn, target);
        if (fn->blocks[target].loop == l->parent && target > l->last_block && rank > best_rank) {
            best = b;
            best_rank = rank;
        }
    }
    return best;
}

static int add_work(int a, int b)
{
    return a + b < MOST_WORK ? a + b : MOST_WORK;
}

int ao_work_along(const struct ao_survey *survey, const int *work, int block, int next)
{
    const struct ao_function *fn = survey->fn;
    int loop = fn->blocks[block].loop;
    if (!ao_loop_contains(fn, loop, next) || next <= block || fn->blocks[next].is_abnormal)
        return -1;
    if (fn->blocks[next].loop == loop)
        return work[next];
    int inner = fn->blocks[next].loop;
    if (survey->loops[inner].obstacle || !ao_is_loop_header(fn, next))
        return work == survey->work_ahead ? 0 : -1;
    int after = work[ao_after_loop(survey, inner)];
    return after < 0 ? -1 : add_work(survey->loops[inner].work, after);
}

/* A loop is not modelled as always avoiding what it usually does. */
static bool usually_meets_obstacle(const struct ao_survey *survey, int index)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_block *block = &fn->blocks[index];
    for (int i = 0; i < block->n_succs; i++) {
        const struct ao_block *next = &fn->blocks[block->succs[i]];
        if (block->n_succs > 1 && ao_loop_contains(fn, block->loop, block->succs[i]) &&
            next->n_preds == 1 && next->frequency > USUAL_SHARE * block->frequency &&
            ao_work_along(survey, survey->work_to_latch, index, block->succs[i]) < 0)
            return true;
    }
    return false;
}

static bool stops_loop(const struct ao_survey *survey, int insn)
{
    enum ao_role role = survey->roles[insn];
    return role == AO_ROLE_OBSTACLE || (role > AO_ROLE_BLOCK_CALL && !survey->is_loop_buffer[insn]);
}

static void weigh_block(struct ao_survey *survey, int index)
{
    const struct ao_block *block = &survey->fn->blocks[index];
    int through = survey->fn->loops[block->loop].latch == index ? 0 : -1, ahead = 0;
    for (int i = 0; i < block->n_succs; i++) {
        int work = ao_work_along(survey, survey->work_to_latch, index, block->succs[i]);
        through = work > through ? work : through;
        work = ao_work_along(survey, survey->work_ahead, index, block->succs[i]);
        ahead = work > ahead ? work : ahead;
    }
    if (usually_meets_obstacle(survey, index))
        through = -1;
    for (int i = block->last; i >= block->first; i--) {
        enum ao_role role = block->is_irreducible ? AO_ROLE_OBSTACLE : survey->roles[i];
        int work = role == AO_ROLE_BLOCK_CALL ? BLOCK_CALL_WORK
                   : role == AO_ROLE_RELEASE  ? RELEASE_WORK
                                              : 0;
        ahead = role == AO_ROLE_OBSTACLE ? 0 : add_work(ahead, work);
        bool stops = block->is_irreducible || stops_loop(survey, i);
        through = stops || through < 0 ? -1 : add_work(through, work);
    }
    survey->work_to_latch[index] = through;
    survey->work_ahead[index] = ahead;
}

/* A path can avoid an obstacle that is rare, as in a failed assertion. So the blame goes to the
   one that runs most often, or else to an inner loop. */
static void blame_obstacle(struct ao_survey *survey, int loop)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_loop *l = &fn->loops[loop];
    struct ao_surveyed_loop *judged = &survey->loops[loop];
    double most = -1;
    judged->obstacle = AO_REFUSE_LOOP_CONTROL;
    for (int i = fn->blocks[l->header].first; i <= fn->blocks[l->last_block].last; i++) {
        const struct ao_block *block = &fn->blocks[fn->insns[i].block];
        if (block->loop == loop && stops_loop(survey, i) && block->frequency > most) {
            most = block->frequency;
            judged->obstacle = obstacle_cause(&fn->insns[i]);
            judged->failed_insn = i;
        }
    }
    if (most > USUAL_SHARE * fn->blocks[l->header].frequency)
        return;
    for (int inner = l->first_child; inner != AO_NONE; inner = fn->loops[inner].next_sibling)
        if (survey->loops[inner].obstacle) {
            judged->obstacle = survey->loops[inner].obstacle;
            judged->failed_insn = survey->loops[inner].failed_insn;
            return;
        }
}

/* Its blocks, and so its inner loops, have been weighed. */
static void judge_loop(struct ao_survey *survey, int loop)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_loop *l = &fn->loops[loop];
    struct ao_surveyed_loop *judged = &survey->loops[loop];
    judged->exit_block = find_exit_block(fn, loop);
    judged->work = add_work(LOOP_WORK, survey->work_to_latch[l->header]);
    judged->failed_insn = AO_NONE;
    judged->height++;
    if (survey->loops[l->parent].height < judged->height)
        survey->loops[l->parent].height = judged->height;
    if (survey->has_excess_precision)
        judged->obstacle = AO_REFUSE_EXCESS_PRECISION;
    else if (l->has_pragma)
        judged->obstacle = AO_REFUSE_LOOP_PRAGMA;
    else if (fn->blocks[l->header].is_cold && !survey->options->unlimited_cost)
        judged->obstacle = AO_REFUSE_LOOP_COLD;
    else if (judged->height > AO_MAX_DEPTH ||
             fn->blocks[l->last_block].last - fn->blocks[l->header].first > AO_MAX_INSNS)
        judged->obstacle = AO_REFUSE_REGION_TOO_LARGE;
    else if (survey->work_to_latch[l->header] < 0)
        blame_obstacle(survey, loop);
    else if (judged->exit_block == AO_NONE || fn->blocks[l->header].n_preds != 2)
        judged->obstacle = AO_REFUSE_LOOP_CONTROL;
}

/* The marks of a model's checks are in the user's loop, along with the choice. */
static bool is_beyond_choice(const struct ao_function *fn, const struct ao_insn *mark)
{
    const struct ao_value *choice = &fn->values[mark->args[1]];
    return choice->kind != AO_VALUE_RESULT ||
           !ao_loop_contains(fn, fn->blocks[mark->block].loop, fn->insns[choice->def].block);
}

void ao_survey_function(struct ao_survey *survey, struct ao_pool *pool,
                        const struct ao_function *fn, const struct ao_options *options)
{
    *survey = (struct ao_survey){
        .fn = fn,
        .options = options,
        .has_excess_precision = ao_query_excess_precision(fn),
        .roles = AO_NEW(pool, unsigned char, fn->n_insns),
        .is_loop_buffer = AO_NEW(pool, bool, fn->n_insns),
        .loops = AO_NEW(pool, struct ao_surveyed_loop, fn->n_loops),
        .work_to_latch = AO_NEW(pool, int, fn->n_blocks),
        .work_ahead = AO_NEW(pool, int, fn->n_blocks),
        .is_replaced = AO_NEW(pool, bool, fn->n_insns),
        .is_pinned = AO_NEW(pool, bool, fn->n_values),
        .values = AO_NEW(pool, struct ao_traced_value, fn->n_values),
        .blocks = AO_NEW(pool, struct ao_traced_block, fn->n_blocks),
        .traced_loops = AO_NEW(pool, struct ao_traced_loop, fn->n_loops),
        .visits = AO_NEW(pool, int, fn->n_blocks),
    };
    for (int i = 0; i < fn->n_insns; i++) {
        const struct ao_insn *insn = &fn->insns[i];
        survey->roles[i] = role_of(survey, insn);
        if (insn->mark == AO_MARK_MODEL && is_beyond_choice(fn, insn))
            survey->loops[fn->blocks[insn->block].loop].is_model = true;
    }
    ao_find_loop_buffers(survey);
    for (int b = fn->n_blocks - 1; b >= 0; b--) {
        survey->has_irreducible_blocks |= fn->blocks[b].is_irreducible;
        weigh_block(survey, b);
        if (ao_is_loop_header(fn, b))
            judge_loop(survey, fn->blocks[b].loop);
    }
}
