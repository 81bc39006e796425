/* What all questions about one function's buffers share: memory, a bound on work, and callees. */
#ifndef AFFOPT_ANALYSIS_H
#define AFFOPT_ANALYSIS_H

#include "affopt/buffers.h"
#include "affopt/uses.h"
#include "report/remarks.h"
#include "support/pool.h"

typedef AO_LIST(int) ao_indices;

/* A set of instructions, values or blocks that is emptied in constant time. */
struct ao_marks {
    int *stamps;
    int now;
};

struct ao_call {
    const struct ao_summary *summary;
    const char *shape; /* from the library's table */
    bool is_self;
    bool calls_unknown; /* it may call any function but through its summary */
    bool may_jump;
};

struct ao_analysis {
    const struct ao_function *fn;
    const struct ao_options *options;
    struct ao_pool pool;
    int64_t steps_left;
    struct ao_call *calls;        /* by instruction; zeros for other than calls */
    const struct ao_summary *own; /* assumed for calls to itself */
    bool may_be_reentered;
    uint64_t stack_below; /* the most that any callee's buffers take */
    struct ao_marks walked, traced, live;
    struct ao_tracker *tracker;
};

void ao_analysis_init(struct ao_analysis *analysis, const struct ao_function *fn,
                      const struct ao_options *options, const struct ao_summary *own);
void ao_analysis_free(struct ao_analysis *analysis);

/* False once the work, which is linear in the function's size, is used up. */
static inline bool ao_spend(struct ao_analysis *analysis, int steps)
{
    analysis->steps_left -= steps;
    return analysis->steps_left >= 0;
}

/* Whether this function may run again before the instruction ends. */
static inline bool ao_may_reenter(const struct ao_analysis *analysis, int insn)
{
    return analysis->calls[insn].calls_unknown || analysis->calls[insn].is_self;
}

struct ao_marks ao_marks_new(struct ao_pool *pool, int count);

static inline void ao_marks_clear(struct ao_marks *marks)
{
    marks->now++;
}

static inline bool ao_marks_has(const struct ao_marks *marks, int index)
{
    return marks->stamps[index] == marks->now;
}

/* False if it was there. */
static inline bool ao_marks_add(struct ao_marks *marks, int index)
{
    bool is_new = !ao_marks_has(marks, index);
    marks->stamps[index] = marks->now;
    return is_new;
}

static inline bool ao_is_null(const struct ao_value *value)
{
    return value->kind == AO_VALUE_INTEGER && value->constant == 0;
}

static inline const struct ao_block *ao_block_of(const struct ao_function *fn, int insn)
{
    return &fn->blocks[fn->insns[insn].block];
}

static inline bool ao_insn_in_loop(const struct ao_function *fn, int insn, int loop)
{
    return ao_loop_contains(fn, loop, fn->insns[insn].block);
}

/* AO_PARAMETER_NONE unless `value` is one of those that a summary describes. */
enum ao_parameter_kind ao_parameter_kind_of(const struct ao_value *value);

bool ao_calls_builtin(const struct ao_insn *call, const char *name);

/* The values that `value` is a copy of, through PHIs; false if there are too many to list. */
bool ao_trace_copies(struct ao_analysis *analysis, int value, ao_indices *sources,
                     ao_indices *phis);

/* Whether `value` is the same in every iteration of `loop`. */
bool ao_is_invariant_in(const struct ao_function *fn, int value, int loop);

#endif
