/* Plans every move of a function's buffers, and only then edits it. */
#include "buffer/arrays.h"
#include "buffer/stack.h"

uint64_t ao_move_buffers(const struct ao_function *fn, const struct ao_options *options)
{
    struct ao_analysis analysis;
    ao_analysis_init(&analysis, fn, options, NULL);
    struct ao_frame frame = ao_host_frame(fn);
    struct ao_sites sites = ao_find_sites(&analysis);

    uint64_t stack_bytes = ao_plan_stack(&analysis, &frame, sites);
    ao_hoists hoists = ao_plan_hoists(&analysis, &frame, sites);
    ao_array_hoists arrays = ao_plan_array_hoists(&analysis, &frame);

    for (int h = 0; h < hoists.n; h++) {
        hoists.at[h].entry_marks = ao_mark_edges(&analysis, hoists.at[h].entries);
        hoists.at[h].exit_marks = ao_mark_edges(&analysis, hoists.at[h].exits);
    }
    for (int a = 0; a < arrays.n; a++) {
        arrays.at[a].entry_marks = ao_mark_edges(&analysis, arrays.at[a].entries);
        arrays.at[a].exit_marks = ao_mark_edges(&analysis, arrays.at[a].exits);
    }
    ao_emit_stack(&analysis, sites);
    ao_emit_hoists(&analysis, hoists);
    for (int s = 0; s < sites.n; s++)
        if (sites.at[s].slot.bytes || sites.at[s].may_be_hoisted)
            ao_emit_clearing(&analysis, &sites.at[s]);
    AO_EACH (array, arrays)
        ao_emit_array_hoist(&analysis, &array);
    ao_analysis_free(&analysis);
    return stack_bytes;
}
