#include "buffer/sites.h"

#include "affopt/host.h"
#include "buffer/calls.h"
#include "buffer/clearing.h"

#include <stdlib.h>

static void bound_bytes(const struct ao_function *fn, struct ao_site *site)
{
    const struct ao_request *request = &site->request;
    uint64_t least = request->scale;
    uint64_t most = request->scale;
    site->always_holds = request->filling != AO_FILL_STRING;
    for (int f = 0; f < request->n_factors; f++) {
        uint64_t low;
        uint64_t high;
        ao_host_size_range(&fn->values[request->factors[f]], &low, &high);
        high = ao_smaller_size(high, ao_largest_size(fn));
        site->always_holds &= request->least <= low && high <= request->most;
        least = ao_saturated_product(least, low);
        most = ao_saturated_product(most, high);
    }
    site->least_bytes = ao_saturated_sum(least, request->extra);
    site->most_bytes = site->always_holds ? ao_saturated_sum(most, request->extra) : UINT64_MAX;
}

static int more_frequent_first(const void *left, const void *right)
{
    const struct ao_site *a = left;
    const struct ao_site *b = right;
    if (a->frequency != b->frequency)
        return a->frequency > b->frequency ? -1 : 1;
    return a->call - b->call;
}

struct ao_sites ao_find_sites(struct ao_analysis *analysis)
{
    const struct ao_function *fn = analysis->fn;
    AO_LIST(struct ao_site) found = {0};
    for (int i = 0; i < fn->n_insns; i++) {
        struct ao_request request;
        if (!ao_request_of(analysis, i, &request))
            continue;
        struct ao_site site = {.call = i, .request = request};
        site.clearings = ao_find_clearings(analysis, i);
        if (site.clearings.n)
            site.request.filling = AO_FILL_ZEROS;
        site.largest_slot = ao_stack_limit_at(analysis->options, fn->insns[i].location);
        site.frequency = ao_block_of(fn, i)->frequency;
        site.is_cold = ao_block_of(fn, i)->is_cold && !analysis->options->unlimited_cost;
        bound_bytes(fn, &site);
        AO_PUSH(&analysis->pool, found, site);
    }
    struct ao_sites sites = {found.at, found.n,
                             AO_NEW(&analysis->pool, struct ao_site *, fn->n_insns)};
    if (sites.n > 1)
        qsort(sites.at, (size_t)sites.n, sizeof *sites.at, more_frequent_first);
    for (int s = 0; s < sites.n; s++)
        sites.by_insn[sites.at[s].call] = &sites.at[s];
    return sites;
}

const struct ao_flow *ao_site_flow(struct ao_analysis *analysis, struct ao_site *site)
{
    if (!site->is_followed)
        site->flow = ao_follow_buffer(analysis, site->call);
    site->is_followed = true;
    return &site->flow;
}

ao_operand ao_emit_both(ao_operand a, ao_operand b)
{
    if (!a || !b)
        return a ? a : b;
    return ao_edit_compute(AO_OP_AND, a, b);
}

/* The bound on each factor that keeps the size within `most_bytes`, or with two factors at least
   keeps it from wrapping. */
static uint64_t largest_factor(const struct ao_function *fn, const struct ao_request *request,
                               uint64_t most_bytes)
{
    uint64_t scale = request->scale ? request->scale : 1;
    uint64_t largest = ao_smaller_size(request->most, (most_bytes - request->extra) / scale);
    if (request->n_factors == 2)
        largest = ao_smaller_size(largest, (UINT64_C(1) << (fn->pointer_bits / 2 - 1)) / scale);
    return largest;
}

static struct ao_size_test emit_string_test(const struct ao_function *fn,
                                            const struct ao_request *request, uint64_t most_bytes)
{
    ao_operand room = ao_edit_size(ao_smaller_size(most_bytes, request->most));
    ao_operand bound = room;
    if (request->n_factors == 2)
        bound = ao_edit_compute(AO_OP_MIN, ao_edit_value(&fn->values[request->factors[1]]), room);
    ao_operand length = ao_edit_strnlen(ao_edit_value(&fn->values[request->factors[0]]), bound);
    return (struct ao_size_test){length, ao_edit_compare(AO_LT, length, room)};
}

struct ao_size_test ao_emit_size_test(const struct ao_analysis *analysis,
                                      const struct ao_site *site, uint64_t most_bytes)
{
    const struct ao_function *fn = analysis->fn;
    const struct ao_request *request = &site->request;
    if (request->filling == AO_FILL_STRING)
        return emit_string_test(fn, request, most_bytes);
    ao_operand largest = ao_edit_size(largest_factor(fn, request, most_bytes));
    struct ao_size_test test = {ao_edit_size(request->scale), NULL};
    bool is_certain = ao_site_always_fits(site, most_bytes);
    for (int f = 0; f < request->n_factors; f++) {
        ao_operand factor = ao_edit_value(&fn->values[request->factors[f]]);
        test.bytes = ao_edit_compute(AO_OP_MUL, factor, test.bytes);
        if (!is_certain)
            test.fits = ao_emit_both(test.fits, ao_edit_compare(AO_LE, factor, largest));
        if (!is_certain && request->least)
            test.fits = ao_emit_both(test.fits,
                                     ao_edit_compare(AO_GE, factor, ao_edit_size(request->least)));
    }
    test.bytes = ao_edit_compute(AO_OP_ADD, test.bytes, ao_edit_size(request->extra));
    if (!is_certain && request->n_factors == 2)
        test.fits =
            ao_emit_both(test.fits, ao_edit_compare(AO_LE, test.bytes, ao_edit_size(most_bytes)));
    return test;
}

void ao_emit_clearing(const struct ao_analysis *analysis, const struct ao_site *site)
{
    const struct ao_function *fn = analysis->fn;
    const struct ao_insn *call = &fn->insns[site->call];
    if (site->clearings.n && ao_calls_builtin(call, "malloc"))
        ao_edit_make_calloc(call);
    AO_EACH (clearing, site->clearings)
        ao_edit_remove(&fn->insns[clearing], ao_edit_value(&fn->values[call->result]));
}

void ao_emit_filling(const struct ao_analysis *analysis, const struct ao_site *site,
                     ao_operand buffer, ao_operand bytes)
{
    const struct ao_request *request = &site->request;
    if (request->filling == AO_FILL_ZEROS) {
        ao_edit_zero(buffer, bytes);
    } else if (request->filling == AO_FILL_STRING) {
        ao_edit_copy(buffer, ao_edit_value(&analysis->fn->values[request->factors[0]]), bytes);
        ao_edit_zero(ao_edit_compute(AO_OP_ADD, buffer, bytes), ao_edit_size(1));
    }
}

struct ao_subject ao_site_subject(const struct ao_analysis *analysis, const struct ao_site *site)
{
    const struct ao_insn *call = &analysis->fn->insns[site->call];
    struct ao_subject subject = {.location = ao_host_outside_wrappers(call->location)};
    if (call->result != AO_NONE)
        subject.variable =
            ao_host_value_name(&analysis->fn->values[call->result], subject.location);
    return subject;
}

bool ao_site_deserves_remark(const struct ao_analysis *analysis, const struct ao_site *site)
{
    enum ao_refusal escape = site->is_followed ? site->flow.escape : AO_NO_REFUSAL;
    if (!ao_remarking())
        return false;
    if (ao_dumping() || (escape != AO_REFUSE_BUFFER_RETURNED && escape != AO_REFUSE_BUFFER_STORED))
        return true;
    struct ao_release release;
    for (int i = site->call; escape == AO_REFUSE_BUFFER_STORED && i < analysis->fn->n_insns; i++)
        if (ao_release_of(analysis, i, &release))
            return true;
    return false;
}
