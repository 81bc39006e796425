/* Looks for regions, outermost first. Each attempt takes the longest path that it can, and what
   fails is cut off: one loop that cannot be modelled hides neither its neighbours nor the loops
   inside it. */
#include "extract/regions.h"

enum {
    MOST_LOOK_BACK = 400, /* instructions before a loop, for allocations and fills */
    MOST_ATTEMPTS = 48,   /* from one loop */
    MOST_MODELS = 24,     /* in a function */
    LOOPS_FOR_ANOTHER_MODEL = 2,
    REGIONS_OF_STEPS = 3, /* a function gets the quota of so many, and for each instruction: */
    STEPS_PER_INSN = 20000
};

static int first_insn_of(const struct ao_function *fn, int loop)
{
    return fn->blocks[fn->loops[loop].header].first;
}

static int last_insn_of(const struct ao_function *fn, int loop)
{
    return fn->blocks[fn->loops[loop].last_block].last;
}

static int first_after_loop(const struct ao_survey *survey, int loop)
{
    int insn = survey->fn->blocks[ao_after_loop(survey, loop)].first;
    while (survey->fn->insns[insn].op == AO_OP_PHI)
        insn++;
    return insn;
}

/* The branch that guards `loop` if there is one, so that the path knows the loop is entered;
   else the jump into it. */
static int nearest_start(const struct ao_survey *survey, int loop, int floor)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_block *before = &fn->blocks[fn->blocks[fn->loops[loop].header].dominator];
    if (before->n_preds != 1)
        return before->last;
    const struct ao_block *guard = &fn->blocks[before->preds[0]];
    for (int i = before->first; i < before->last; i++)
        if (survey->roles[i] != AO_ROLE_PLAIN || survey->is_replaced[i])
            return before->last;
    bool is_usable = guard->loop == before->loop && fn->insns[guard->last].op == AO_OP_BRANCH &&
                     guard->last >= floor && !survey->is_replaced[guard->last];
    return is_usable ? guard->last : before->last;
}

struct look_back {
    struct ao_survey *survey;
    int floor, budget;
    int earliest; /* allocation or block call */
};

static void look_back_from(struct look_back *look, int index)
{
    const struct ao_survey *survey = look->survey;
    const struct ao_block *block = &survey->fn->blocks[index];
    survey->visits[index] = survey->visit_stamp;
    for (int i = block->last; i >= block->first; i--) {
        enum ao_role role = survey->roles[i];
        if (i < look->floor || role == AO_ROLE_OBSTACLE || survey->is_replaced[i] ||
            --look->budget < 0)
            return;
        if ((role == AO_ROLE_ALLOCATION || role == AO_ROLE_BLOCK_CALL ||
             survey->fn->insns[i].mark == AO_MARK_CHOICE) &&
            i < look->earliest)
            look->earliest = i;
    }
    for (int i = 0; i < block->n_preds; i++) {
        int before = block->preds[i];
        if (before < index && survey->fn->blocks[before].loop == block->loop &&
            survey->visits[before] != survey->visit_stamp)
            look_back_from(look, before);
    }
}

/* The earliest allocation or block call from `floor` on that leads to `loop`. If that is only one
   way to get there, as for a vector that may be empty, the branch that chooses. */
static int find_start(struct ao_survey *survey, int loop, int floor)
{
    const struct ao_function *fn = survey->fn;
    int nearest = nearest_start(survey, loop, floor),
        above = fn->blocks[fn->loops[loop].header].dominator;
    struct look_back look = {survey, floor, MOST_LOOK_BACK, nearest};
    survey->visit_stamp++;
    look_back_from(&look, above);
    int home = fn->insns[look.earliest].block;
    while (!ao_dominates(fn, above, home))
        above = fn->blocks[above].dominator;
    if (above == home)
        return look.earliest;
    int branch = fn->blocks[above].last;
    bool is_usable = branch >= floor && fn->insns[branch].op == AO_OP_BRANCH &&
                     fn->blocks[above].loop == fn->loops[loop].parent &&
                     !survey->is_replaced[branch];
    return is_usable ? branch : find_start(survey, loop, look.earliest + 1);
}

static void refuse_loop(struct ao_campaign *campaign, int loop, enum ao_refusal refusal)
{
    const struct ao_function *fn = campaign->survey.fn;
    const struct ao_loop *l = &fn->loops[loop];
    bool has_siblings = l->next_sibling != AO_NONE || fn->loops[l->parent].first_child != loop;
    struct ao_surveyed_loop *surveyed = &campaign->survey.loops[loop];
    surveyed->failure = refusal;
    if (has_siblings && refusal != AO_REFUSE_BEST_ORDER)
        ao_refuse_loop(campaign, loop, surveyed->is_model ? AO_FORWARD : AO_FUSE, refusal);
}

/* False if the fault lies with the first loop itself. */
static bool cut_off_failure(const struct ao_survey *survey, const struct ao_attempt *attempt,
                            struct ao_window *window)
{
    const struct ao_function *fn = survey->fn;
    int blamed = attempt->failed_insn, first = first_insn_of(fn, window->loop);
    if (blamed > last_insn_of(fn, window->loop)) {
        window->end = blamed < attempt->end ? blamed : attempt->end - 1;
    } else if (blamed == AO_NONE && attempt->nests.n > 1) {
        window->end = first_insn_of(fn, attempt->nests.at[(attempt->nests.n + 1) / 2]);
    } else if (blamed < first && attempt->start != nearest_start(survey, window->loop, first)) {
        window->floor = blamed > attempt->start ? blamed + 1 : attempt->start + 1;
    } else {
        return false;
    }
    return true;
}

static void mark_tried(struct ao_survey *survey, const struct ao_attempt *attempt, int from,
                       int before)
{
    AO_EACH (nest, attempt->nests)
        if (from <= first_insn_of(survey->fn, nest) && first_insn_of(survey->fn, nest) < before)
            survey->loops[nest].is_tried = true;
}

/* Its loop is AO_NONE if the gain holds none. */
static struct ao_window window_on(const struct ao_survey *survey, const struct ao_attempt *attempt,
                                  const struct ao_gain *gain, int floor)
{
    const struct ao_function *fn = survey->fn;
    struct ao_window window = {gain->last_work_before >= floor ? gain->last_work_before + 1 : floor,
                               gain->last_insn + 1, AO_NONE};
    AO_EACH (nest, attempt->nests) {
        if (last_insn_of(fn, nest) < gain->first_insn || first_insn_of(fn, nest) > gain->last_insn)
            continue;
        window.loop = window.loop == AO_NONE ? nest : window.loop;
        if (first_after_loop(survey, nest) > window.end)
            window.end = first_after_loop(survey, nest);
    }
    return window;
}

/* Notes a window for each gain, so that none needs the wide model again, and returns the first. */
static struct ao_window narrow(struct ao_campaign *campaign, const struct ao_attempt *attempt,
                               int floor)
{
    struct ao_survey *survey = &campaign->survey;
    int idle_from = 0;
    AO_EACH (gain, attempt->gains) {
        struct ao_window window = window_on(survey, attempt, &gain, floor);
        if (gain_at && window.loop != AO_NONE)
            campaign->windows[window.loop] = window;
        mark_tried(survey, attempt, idle_from, gain.first_insn);
        idle_from = gain.last_insn + 1;
    }
    return window_on(survey, attempt, &attempt->gains.at[0], floor);
}

static void search_from(struct ao_campaign *campaign, int loop)
{
    struct ao_survey *survey = &campaign->survey;
    bool is_narrowed = campaign->windows[loop].end;
    struct ao_window window =
        is_narrowed ? campaign->windows[loop] : (struct ao_window){0, survey->fn->n_insns, loop};
    campaign->windows[loop].end = 0;
    for (int attempts = 0; attempts < MOST_ATTEMPTS; attempts++) {
        struct ao_attempt attempt = {.start = find_start(survey, window.loop, window.floor),
                                     .end = window.end,
                                     .loop = window.loop,
                                     .may_be_too_wide = !is_narrowed};
        campaign->attempt(campaign, &attempt);
        window.loop = attempt.loop;
        if (attempt.verdict == AO_FAILED && campaign->steps_left > 0 &&
            cut_off_failure(survey, &attempt, &window))
            continue;
        if (attempt.verdict == AO_TOO_WIDE) {
            window = narrow(campaign, &attempt, window.floor);
            is_narrowed = true;
            if (window.loop != AO_NONE)
                continue;
        } else if (attempt.verdict == AO_FAILED) {
            survey->loops[window.loop].failed_insn = attempt.failed_insn;
            refuse_loop(campaign, window.loop, attempt.failure);
            survey->loops[window.loop].is_tried = true;
        } else {
            mark_tried(survey, &attempt, 0, attempt.end);
        }
        return;
    }
}

/* GCC's own versions of a transformed loop are slow paths; they have no need of ours. */
static bool is_copy_of_covered(const struct ao_survey *survey, int loop)
{
    const struct ao_function *fn = survey->fn;
    int nearby = 2 * AO_MAX_NESTS;
    for (int other = loop > nearby ? loop - nearby : 1;
         other < loop + nearby && other < fn->n_loops; other++)
        if (survey->loops[other].fast_path &&
            fn->loops[other].location == fn->loops[loop].location &&
            fn->loops[other].parent == fn->loops[loop].parent &&
            !ao_dominates(fn, fn->loops[other].header, fn->loops[loop].header) &&
            !ao_dominates(fn, fn->loops[loop].header, fn->loops[other].header))
            return true;
    return false;
}

static void search_within(struct ao_campaign *campaign, int parent)
{
    struct ao_survey *survey = &campaign->survey;
    const struct ao_function *fn = survey->fn;
    for (int loop = fn->loops[parent].first_child; loop != AO_NONE;
         loop = fn->loops[loop].next_sibling) {
        const struct ao_surveyed_loop *surveyed = &survey->loops[loop];
        if (surveyed->obstacle)
            refuse_loop(campaign, loop, surveyed->obstacle);
        /* The first search may take up another version of the loop instead. */
        for (int i = 0; i < 2 && !surveyed->obstacle && !surveyed->fast_path &&
                        !surveyed->is_tried && !is_copy_of_covered(survey, loop);
             i++)
            search_from(campaign, loop);
    }
    for (int loop = fn->loops[parent].first_child; loop != AO_NONE;
         loop = fn->loops[loop].next_sibling)
        if (!survey->loops[loop].fast_path && !fn->loops[loop].has_pragma &&
            !survey->loops[loop].is_model && !is_copy_of_covered(survey, loop))
            search_within(campaign, loop);
}

void ao_search_regions(struct ao_campaign *campaign, const struct ao_function *fn,
                       const struct ao_options *options)
{
    campaign->models_left = MOST_MODELS + fn->n_loops / LOOPS_FOR_ANOTHER_MODEL;
    for (int i = 0; i < fn->n_insns; i++)
        campaign->models_left += fn->insns[i].mark == AO_MARK_CHOICE;
    campaign->steps_left =
        (int64_t)REGIONS_OF_STEPS * AO_MAX_STEPS + (int64_t)STEPS_PER_INSN * fn->n_insns;
    campaign->windows = AO_NEW(&campaign->pool, struct ao_window, fn->n_loops);
    ao_query_target(&campaign->target);
    ao_survey_function(&campaign->survey, &campaign->pool, fn, options);
    search_within(campaign, 0);
    ao_report_refusals(campaign);
    isl_ctx_free(campaign->ctx);
    ao_pool_free(&campaign->pool);
}
