/* Sums up a function for its callers. */
#include "buffer/calls.h"
#include "buffer/flow.h"
#include "buffer/wrappers.h"

#include <string.h>

enum {
    MOST_ROUNDS = 6
};

static const struct ao_effects kept = {AO_KEPT, 0};

static int value_with_handle(const struct ao_function *fn, const void *handle)
{
    for (int value = 0; handle && value < fn->n_values; value++)
        if (fn->values[value].handle == handle)
            return value;
    return AO_NONE;
}

static bool is_harmless(struct ao_effects effects)
{
    return !effects.flags && !effects.stored_into;
}

static void probe_contents(struct ao_analysis *analysis, int value, bool words_are_known,
                           struct ao_effects *probes)
{
    struct ao_effects any_word =
        ao_follow_parameter(analysis, value, (struct ao_taint){.holds = AO_EVERY_WORD});
    for (int word = 0; word <= AO_SUMMARY_WORDS; word++) {
        uint64_t words = word < AO_SUMMARY_WORDS ? UINT64_C(1) << word : AO_EVERY_WORD << word;
        probes[AO_PROBE_WORD + word] =
            is_harmless(any_word) || !words_are_known
                ? any_word
                : ao_follow_parameter(analysis, value, (struct ao_taint){.holds = words});
    }
    probes[AO_PROBE_DEEP] =
        ao_follow_parameter(analysis, value, (struct ao_taint){.holds_deep = AO_EVERY_WORD});
}

static void probe_parameter(struct ao_analysis *analysis, int position, struct ao_effects *probes)
{
    const void *handle;
    enum ao_parameter_kind kind = ao_host_parameter(position, &handle);
    bool is_pointer = kind == AO_PARAMETER_POINTER || kind == AO_PARAMETER_CHAIN;
    bool is_followed = is_pointer || kind == AO_PARAMETER_AGGREGATE;
    int value = is_followed ? value_with_handle(analysis->fn, handle) : AO_NONE;
    memset(probes, 0, AO_N_PROBES * sizeof *probes);
    if (!is_followed)
        probes[AO_PROBE_POINTER] = kept;
    else if (is_pointer && value != AO_NONE)
        probes[AO_PROBE_POINTER] =
            ao_follow_parameter(analysis, value, (struct ao_taint){.points = true});
    if (probes[AO_PROBE_POINTER].flags & AO_KEPT)
        for (int probe = 0; probe < AO_N_PROBES; probe++)
            probes[probe] = kept;
    else if (value != AO_NONE)
        /* A caller's view of an aggregate argument lacks its offset. */
        probe_contents(analysis, value, is_pointer, probes);
}

/* Adds to what is assumed of recursive calls; false if nothing is new. */
static bool probe_parameters(struct ao_analysis *analysis, struct ao_summary *summary)
{
    bool grew = false;
    for (int position = 0; position < AO_SUMMARY_PARAMETERS; position++) {
        struct ao_effects probes[AO_N_PROBES];
        probe_parameter(analysis, position, probes);
        for (int probe = 0; probe < AO_N_PROBES; probe++) {
            struct ao_effects *assumed = &summary->parameters[position][probe];
            struct ao_effects added = {probes[probe].flags & ~assumed->flags,
                                       probes[probe].stored_into & ~assumed->stored_into};
            grew |= !is_harmless(added);
            assumed->flags |= added.flags;
            assumed->stored_into |= added.stored_into;
        }
    }
    return grew;
}

/* __builtin_apply_args passes on the parameters without mentioning them. */
static bool hides_parameters(const struct ao_function *fn)
{
    for (int i = 0; i < fn->n_insns; i++)
        if (ao_calls_builtin(&fn->insns[i], "apply_args"))
            return true;
    return false;
}

static void summarise_parameters(struct ao_analysis *analysis, struct ao_summary *summary)
{
    int rounds = hides_parameters(analysis->fn) ? 0 : MOST_ROUNDS;
    for (int round = 0; round < rounds; round++)
        if (!probe_parameters(analysis, summary) || !summary->calls_itself)
            return;
    for (int position = 0; position < AO_SUMMARY_PARAMETERS; position++)
        for (int probe = 0; probe < AO_N_PROBES; probe++)
            summary->parameters[position][probe] = kept;
}

/* The most that the function's buffers may take once they are promoted. */
static uint64_t stack_to_come(struct ao_analysis *analysis)
{
    uint64_t bytes = 0;
    struct ao_request request;
    for (int i = 0; i < analysis->fn->n_insns; i++)
        if (ao_request_of(analysis, i, &request) && !ao_follow_buffer(analysis, i).escape)
            bytes = ao_saturated_sum(bytes, analysis->options->stack_limit);
    return ao_smaller_size(bytes, analysis->options->frame_limit);
}

void ao_summarise(const struct ao_function *fn, const struct ao_options *options, bool is_final,
                  struct ao_summary *summary)
{
    memset(summary, 0, sizeof *summary);
    struct ao_analysis analysis;
    ao_analysis_init(&analysis, fn, options, summary);
    for (int i = 0; i < fn->n_insns; i++) {
        summary->calls_unknown |= analysis.calls[i].calls_unknown;
        summary->may_jump |= analysis.calls[i].may_jump;
        summary->calls_itself |= analysis.calls[i].is_self;
    }
    summarise_parameters(&analysis, summary);
    summary->stack_bytes =
        ao_saturated_sum(analysis.stack_below, is_final ? 0 : stack_to_come(&analysis));
    ao_recognise_wrapper(&analysis, summary);
    ao_analysis_free(&analysis);
}

static bool is_summarised(int position)
{
    return position >= 0 && position < AO_SUMMARY_PARAMETERS;
}

static struct ao_effects renumbered(struct ao_effects effects, const int *origins, int n_origins)
{
    struct ao_effects result = {effects.flags, 0};
    for (int position = 0; position < n_origins; position++)
        if (is_summarised(origins[position]) && effects.stored_into >> origins[position] & 1) {
            effects.stored_into &= ~(1U << origins[position]);
            result.stored_into |= 1U << position;
        }
    return effects.stored_into ? kept : result;
}

void ao_summarise_clone(const struct ao_summary *original, const int *origins, int n_origins,
                        struct ao_summary *summary)
{
    memset(summary, 0, sizeof *summary);
    summary->calls_unknown = original->calls_unknown;
    summary->calls_itself = original->calls_itself;
    summary->may_jump = original->may_jump;
    summary->stack_bytes = original->stack_bytes;
    if (n_origins > AO_SUMMARY_PARAMETERS)
        n_origins = AO_SUMMARY_PARAMETERS;
    for (int position = 0; position < AO_SUMMARY_PARAMETERS; position++)
        for (int probe = 0; probe < AO_N_PROBES; probe++)
            summary->parameters[position][probe] =
                position < n_origins && is_summarised(origins[position])
                    ? renumbered(original->parameters[origins[position]][probe], origins, n_origins)
                    : kept;
}
