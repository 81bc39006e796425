/* Whether a region is worth a second copy at a level that is sparing with code. It is not here:

       evaluate(k1); for (i = 0; i < n; i++) ...; evaluate(k2); solve(m, k2);

   Each call is taken to do as much as one pass over an array. Among many, a faster loop makes the
   function larger but hardly faster. */
#include "cost/cost.h"

#include "affopt/loops.h"
#include "scop/survey.h"

#include <string.h>

enum {
    FURTHEST_BLOCK = 150,
    GUESS_ERROR = 4, /* GCC guesses that a test for an error often finds one */
    PASSES_OF_A_NEST = 2,
    LONGEST_LONE_LOOP = 48, /* statements */
    LONE_REGIONS = 16,      /* in a unit, and one more for so many functions: */
    FUNCTIONS_FOR_ANOTHER = 16
};

/* Passes of other work for each pass of the region. */
#define MOST_BESIDE_FUSION 2.0
#define MOST_BESIDE_LONE_LOOP 1.5

static int lone_regions_in_unit;

/* Calls of the C and Fortran libraries mostly print or check something. */
static bool is_real_work(const struct ao_survey *survey, int insn)
{
    const struct ao_insn *call = &survey->fn->insns[insn];
    if (call->callee && !strncmp(call->callee, "_gfortran_", strlen("_gfortran_")))
        return false;
    return call->op == AO_OP_CALL && survey->roles[insn] == AO_ROLE_OBSTACLE &&
           !(call->flags & (AO_CALL_BUILTIN | AO_CALL_INTERNAL | AO_CALL_NORETURN | AO_CALL_NEW |
                            AO_CALL_DELETE));
}

static double work_in(const struct ao_survey *survey, int index, const struct ao_block *home)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_block *block = &fn->blocks[index];
    int passes = 0;
    if (ao_is_loop_header(fn, index) && fn->loops[block->loop].parent == home->loop &&
        survey->loops[block->loop].height > 1)
        passes = PASSES_OF_A_NEST;
    for (int i = block->first; i <= block->last && !block->is_abnormal; i++)
        passes += is_real_work(survey, i);
    double runs = GUESS_ERROR * block->frequency;
    return runs < home->frequency ? passes * runs / home->frequency : passes;
}

/* In the blocks of the same loop that lead to `home` or follow it, as `direction` says. */
static double work_along(const struct ao_scop *scop, int home, int direction)
{
    const struct ao_function *fn = scop->fn;
    bool is_reached[FURTHEST_BLOCK] = {true};
    double passes = 0;
    for (int distance = 0; distance < FURTHEST_BLOCK; distance++) {
        int index = home + direction * distance;
        if (!is_reached[distance] || !ao_loop_contains(fn, fn->blocks[home].loop, index))
            continue;
        const struct ao_block *block = &fn->blocks[index];
        const int *next = direction > 0 ? block->succs : block->preds;
        for (int i = 0; i < (direction > 0 ? block->n_succs : block->n_preds); i++) {
            int further = direction * (next[i] - home);
            if (distance < further && further < FURTHEST_BLOCK)
                is_reached[further] = true;
        }
        bool is_inside = scop->start <= block->first && block->last < scop->end;
        if (!is_inside && (distance || direction > 0))
            passes += work_in(scop->survey, index, &fn->blocks[home]);
    }
    return passes;
}

/* A profile has already told the cold loops from the hot. */
static bool may_grow_freely(const struct ao_scop *scop)
{
    AO_EACH (nest, scop->root->children)
        if (nest->loop != AO_NONE && nest->is_loop &&
            scop->fn->loops[nest->loop].measured_iterations >= 0)
            return true;
    return !scop->target->spares_code || scop->options->unlimited_cost;
}

enum ao_refusal ao_why_not_grow(struct ao_scop *scop, bool may_fuse)
{
    if (may_grow_freely(scop))
        return AO_NO_REFUSAL;
    double own = 0;
    bool is_long = false;
    AO_EACH (nest, scop->root->children) {
        if (nest->is_loop)
            own += ao_guess_iterations(nest) / AO_USUAL_SIZE;
        is_long |= nest->is_loop && ao_statements_in(scop, nest).n > LONGEST_LONE_LOOP;
    }
    int home = scop->fn->insns[scop->start].block;
    double other = work_along(scop, home, -1) + work_along(scop, home, 1);
    if (other > (may_fuse ? MOST_BESIDE_FUSION : MOST_BESIDE_LONE_LOOP) * (own > 1 ? own : 1))
        return AO_REFUSE_AMONG_OTHER_WORK;
    if (may_fuse)
        return AO_NO_REFUSAL;
    if (is_long && own <= 1 && !scop->fn->blocks[home].loop)
        return AO_REFUSE_LONG_BODY;
    int allowed = LONE_REGIONS + scop->target->functions_in_unit / FUNCTIONS_FOR_ANOTHER;
    return lone_regions_in_unit < allowed ? AO_NO_REFUSAL : AO_REFUSE_UNIT_HAS_GROWN;
}

void ao_note_growth(const struct ao_scop *scop)
{
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal &&
            (outcome.transformation == AO_FUSE || outcome.transformation == AO_FORWARD))
            return;
    lone_regions_in_unit += !may_grow_freely(scop);
}

bool ao_allows_vector_epilogues(void)
{
    struct ao_target target;
    ao_query_target(&target);
    return target.vectorises_freely;
}
