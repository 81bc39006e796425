#include "buffer/calls.h"

#include "buffer/formats.h"
#include "buffer/library.h"
#include "support/allocators.h"

#include <string.h>

static const struct ao_effects harmless = {0, 0}, kept = {AO_KEPT, 0}, returned = {AO_RETURNED, 0};

uint64_t ao_saturated_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

uint64_t ao_saturated_sum(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

uint64_t ao_largest_size(const struct ao_function *fn)
{
    return UINT64_MAX >> (64 - fn->pointer_bits);
}

uint64_t ao_size_constant(const struct ao_function *fn, const struct ao_value *value)
{
    uint64_t bits = (uint64_t)value->constant;
    return value->type.is_unsigned ? bits & UINT64_MAX >> (64 - value->type.bits)
                                   : bits & ao_largest_size(fn);
}

static enum ao_family family_of(const struct ao_insn *call)
{
    if (!(call->flags & (AO_CALL_NEW | AO_CALL_DELETE)))
        return AO_FAMILY_MALLOC;
    /* The mangled names start with _Znw and _Zdl, or for arrays _Zna and _Zda. */
    return call->callee[3] == 'a' ? AO_FAMILY_NEW_ARRAY : AO_FAMILY_NEW;
}

bool ao_is_sized_delete(const struct ao_insn *call)
{
    /* The mangled names of size_t are j, m and y. */
    return call->flags & AO_CALL_DELETE && strspn(call->callee + strlen("_ZdlPv"), "jmy");
}

static bool library_request(const struct ao_function *fn, const struct ao_insn *call,
                            struct ao_request *request)
{
    *request = (struct ao_request){.family = family_of(call), .scale = 1, .most = UINT64_MAX};
    struct ao_allocation allocation;
    if (ao_allocation_of(fn, call, &allocation)) {
        request->filling = allocation.zeroes ? AO_FILL_ZEROS : AO_FILL_NOTHING;
        request->alignment = allocation.alignment;
        request->factors[request->n_factors++] = allocation.size;
        if (allocation.count != AO_NONE)
            request->factors[request->n_factors++] = allocation.count;
        return true;
    }
    if (!ao_calls_builtin(call, "strdup") && !ao_calls_builtin(call, "strndup"))
        return false;
    request->filling = AO_FILL_STRING;
    request->extra = 1;
    for (int a = 0; a < call->n_args; a++)
        request->factors[request->n_factors++] = call->args[a];
    return true;
}

static bool wrapper_request(const struct ao_summary *summary, const struct ao_insn *call,
                            struct ao_request *request)
{
    *request = summary->request;
    for (int f = 0; f < request->n_factors; f++) {
        if (request->factors[f] >= call->n_args)
            return false;
        request->factors[f] = call->args[request->factors[f]];
    }
    return true;
}

static bool fold_constants(const struct ao_function *fn, struct ao_request *request)
{
    int n_left = 0;
    for (int f = 0; f < request->n_factors; f++) {
        const struct ao_value *factor = &fn->values[request->factors[f]];
        if (factor->type.kind != AO_TYPE_INTEGER || factor->type.bits > fn->pointer_bits)
            return false;
        if (factor->kind != AO_VALUE_INTEGER) {
            request->factors[n_left++] = request->factors[f];
            continue;
        }
        uint64_t constant = ao_size_constant(fn, factor);
        if (constant < request->least || constant > request->most)
            return false;
        request->scale = ao_saturated_product(request->scale, constant);
    }
    request->n_factors = n_left;
    return true;
}

static const struct ao_summary *wrapper_candidate(const struct ao_analysis *analysis, int insn)
{
    const struct ao_call *call = &analysis->calls[insn];
    return call->shape || call->is_self ? NULL : call->summary;
}

bool ao_request_of(const struct ao_analysis *analysis, int insn, struct ao_request *request)
{
    const struct ao_insn *call = &analysis->fn->insns[insn];
    if (call->op != AO_OP_CALL || call->write || call->flags & AO_CALL_NORETURN)
        return false;
    const struct ao_summary *summary = wrapper_candidate(analysis, insn);
    bool allocates = summary && summary->allocates ? wrapper_request(summary, call, request)
                                                   : library_request(analysis->fn, call, request);
    return allocates &&
           (request->filling == AO_FILL_STRING || fold_constants(analysis->fn, request));
}

bool ao_gives_private_memory(const struct ao_analysis *analysis, int insn)
{
    struct ao_request request;
    const struct ao_summary *summary = wrapper_candidate(analysis, insn);
    return ao_request_of(analysis, insn, &request) && (!summary || summary->is_private);
}

bool ao_release_of(const struct ao_analysis *analysis, int insn, struct ao_release *release)
{
    const struct ao_insn *call = &analysis->fn->insns[insn];
    if (call->op != AO_OP_CALL || call->result != AO_NONE || call->write)
        return false;
    const struct ao_summary *summary = wrapper_candidate(analysis, insn);
    if (summary && summary->releases && summary->release.pointer < call->n_args) {
        *release = summary->release;
        release->pointer = call->args[release->pointer];
        return true;
    }
    *release = (struct ao_release){family_of(call), ao_released_pointer(call), false, 0};
    return release->pointer != AO_NONE;
}

/* Looks through gettext: a translation has the conversions of its original. */
static const char *format_of(const struct ao_analysis *analysis, const struct ao_value *format)
{
    const struct ao_function *fn = analysis->fn;
    const struct ao_insn *def = format->def == AO_NONE ? NULL : &fn->insns[format->def];
    if (def && analysis->calls[format->def].shape) {
        if (!strcmp(def->callee, "gettext") && def->n_args > 0)
            return ao_host_string(&fn->values[def->args[0]]);
        if ((!strcmp(def->callee, "dgettext") || !strcmp(def->callee, "dcgettext")) &&
            def->n_args > 1)
            return ao_host_string(&fn->values[def->args[1]]);
    }
    return ao_host_string(format);
}

/* An address that is printed can be read back. */
static bool may_print_address(const struct ao_analysis *analysis, int insn, int position)
{
    const struct ao_function *fn = analysis->fn;
    const struct ao_insn *call = &fn->insns[insn];
    int at = ao_library_format(analysis->calls[insn].shape);
    const char *format = format_of(analysis, &fn->values[call->args[at]]);
    return !format || fn->values[call->args[position]].type.kind != AO_TYPE_POINTER ||
           !ao_format_follows(format, position - at - 1);
}

static struct ao_effects compared(const struct ao_summary *comparator, enum ao_probe probe)
{
    bool any_word = probe != AO_PROBE_POINTER && probe != AO_PROBE_DEEP;
    int first = any_word ? AO_PROBE_WORD : (int)probe;
    int last = any_word ? AO_PROBE_OTHER_WORDS : (int)probe;
    for (int p = first; comparator && p <= last; p++)
        for (int side = 0; side < 2; side++)
            if (comparator->parameters[side][p].flags ||
                comparator->parameters[side][p].stored_into)
                return kept;
    return comparator ? harmless : kept;
}

static struct ao_effects on_pointer(enum ao_role role, const struct ao_summary *comparator)
{
    struct ao_effects effects = compared(comparator, AO_PROBE_POINTER);
    switch (role) {
    case AO_ROLE_READ_AND_RETURNED:
    case AO_ROLE_WRITTEN_AND_RETURNED:
        return returned;
    case AO_ROLE_PARSED:
        return (struct ao_effects){0, 1 << 1};
    case AO_ROLE_TOKENISED:
        return (struct ao_effects){AO_RETURNED, 1 << 2};
    case AO_ROLE_SEARCHED:
        effects.flags |= AO_RETURNED;
        return effects;
    case AO_ROLE_SORTED:
        return effects;
    default:
        return harmless;
    }
}

static struct ao_effects on_contents(enum ao_role role, const struct ao_summary *comparator,
                                     enum ao_probe probe)
{
    struct ao_effects effects = compared(comparator, probe);
    bool is_deep = probe == AO_PROBE_DEEP;
    switch (role) {
    case AO_ROLE_WRITTEN:
    case AO_ROLE_WRITTEN_AND_RETURNED:
        return harmless;
    case AO_ROLE_COPIED:
        return (struct ao_effects){0, !is_deep};
    case AO_ROLE_DESCRIPTOR:
        return is_deep ? kept : harmless;
    case AO_ROLE_DESCRIPTOR_RETURNED:
        return is_deep ? kept : returned;
    case AO_ROLE_SORTED:
        effects.stored_into = !is_deep;
        return effects;
    case AO_ROLE_SEARCHED:
        return effects;
    default:
        return kept;
    }
}

static struct ao_effects library_effects(const struct ao_analysis *analysis, int insn, int position,
                                         enum ao_probe probe)
{
    const struct ao_call *call = &analysis->calls[insn];
    enum ao_role role = ao_library_role(call->shape, position);
    if (role == AO_ROLE_KEPT ||
        (role == AO_ROLE_PRINTED && may_print_address(analysis, insn, position)))
        return kept;
    return probe == AO_PROBE_POINTER ? on_pointer(role, call->summary)
                                     : on_contents(role, call->summary, probe);
}

struct ao_effects ao_call_effects(const struct ao_analysis *analysis, int call, int position,
                                  enum ao_probe probe)
{
    const struct ao_insn *insn = &analysis->fn->insns[call];
    const struct ao_call *known = &analysis->calls[call];
    if (known->shape)
        return library_effects(analysis, call, position, probe);
    if (known->summary)
        return position < AO_SUMMARY_PARAMETERS ? known->summary->parameters[position][probe]
                                                : kept;
    if (insn->flags & AO_CALL_INTERNAL && !strncmp(insn->callee, "UBSAN_", strlen("UBSAN_")))
        return returned;
    bool is_arithmetic =
        insn->flags & AO_CALL_CONST && insn->flags & (AO_CALL_BUILTIN | AO_CALL_INTERNAL);
    if (is_arithmetic)
        return probe == AO_PROBE_POINTER ? returned : harmless;
    return kept;
}
