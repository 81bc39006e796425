/* The search for regions, and one attempt to transform the loops on a path. */
#ifndef AFFOPT_REGION_H
#define AFFOPT_REGION_H

#include "affopt/builder.h"
#include "extract/survey.h"

/* The instructions that an attempt may cover, and the loop that it should start with. */
struct ao_window {
    int floor, end;
    int loop;
};

/* A stretch of code that transformations tie together. */
struct ao_gain {
    int first_insn, last_insn;
    int last_work_before; /* a loop or call on the path, or AO_NONE */
};

struct ao_attempt;

/* What the attempts on one function share. */
struct ao_campaign {
    struct ao_pool pool;
    struct ao_survey survey;
    struct ao_target target;
    struct ao_builder *builder;
    void (*attempt)(struct ao_campaign *, struct ao_attempt *);
    int64_t scratch_bytes;
    int models_left; /* that may use isl */
    int64_t steps_left;
    isl_ctx *ctx; /* made when first needed */
    AO_LIST(struct ao_outcome) outcomes;
    struct ao_window *windows; /* by first loop: where a wider attempt has found a gain */
};

enum ao_verdict {
    AO_APPLIED,
    AO_NOTHING_TO_DO,
    AO_TOO_WIDE, /* each of `gains` needs an attempt of its own */
    AO_FAILED
};

struct ao_attempt {
    int start, end; /* the end is a limit at first, and then where the path did end */
    int loop;       /* that the path should start with, and then the one it did */
    bool may_be_too_wide;
    enum ao_verdict verdict;
    ao_ints nests; /* the outermost loops on the path */
    AO_LIST(struct ao_gain) gains;
    enum ao_refusal failure;
    int failed_insn;
};

/* Has `campaign->attempt` try each region, and reports the refusals. */
void ao_search_regions(struct ao_campaign *campaign, const struct ao_function *fn,
                       const struct ao_options *options);

/* refusals.c */
void ao_refuse_loop(struct ao_campaign *campaign, int loop, enum ao_transformation transformation,
                    enum ao_refusal refusal);
void ao_report_refusals(struct ao_campaign *campaign);
/* For a function whose loops are not searched at all. */
void ao_refuse_function(const struct ao_function *fn, const struct ao_options *options,
                        enum ao_refusal refusal);

#endif
