#include "support/allocators.h"

#include "affopt/buffers.h"
#include "affopt/host.h"

#include <string.h>

static bool calls_builtin(const struct ao_insn *call, const char *name, int n_args)
{
    return call->op == AO_OP_CALL && call->flags & AO_CALL_BUILTIN && call->n_args == n_args &&
           !strcmp(call->callee, name);
}

static bool read_alignment(const struct ao_value *value, struct ao_allocation *allocation)
{
    allocation->alignment = value->constant;
    return value->kind == AO_VALUE_INTEGER && value->constant > 0 &&
           !(value->constant & (value->constant - 1));
}

bool ao_allocation_of(const struct ao_function *fn, const struct ao_insn *call,
                      struct ao_allocation *allocation)
{
    if (call->op != AO_OP_CALL || !call->n_args)
        return false;
    *allocation = (struct ao_allocation){.size = call->args[0], .count = AO_NONE};
    if (call->flags & AO_CALL_NEW)
        return !strstr(call->callee, "align_val_t") ||
               read_alignment(&fn->values[call->args[1]], allocation);
    if (calls_builtin(call, "calloc", 2)) {
        *allocation = (struct ao_allocation){call->args[1], call->args[0], 0, true};
        return true;
    }
    if (calls_builtin(call, "aligned_alloc", 2)) {
        allocation->size = call->args[1];
        return read_alignment(&fn->values[call->args[0]], allocation);
    }
    return calls_builtin(call, "malloc", 1);
}

int ao_released_pointer(const struct ao_insn *call)
{
    bool deletes = call->op == AO_OP_CALL && call->flags & AO_CALL_DELETE && call->n_args;
    return deletes || calls_builtin(call, "free", 1) ? call->args[0] : AO_NONE;
}

bool ao_may_remove_allocations(const struct ao_options *options, ao_location location)
{
    struct ao_options inlined;
    for (int depth = 0; ao_host_inlined_options(location, depth, &inlined); depth++)
        if (inlined.keeps_allocations)
            return false;
    return !options->keeps_allocations;
}

static bool is_one_of(const char *text, const char *const *choices)
{
    while (*choices && strcmp(text, *choices) != 0)
        choices++;
    return *choices != NULL;
}

static bool flags_hide_allocator(void)
{
    static const char *const hiding[] = {"-ffreestanding", "-fno-hosted", "-fno-builtin", NULL};
    static const char *const showing[] = {"-fhosted", "-fno-freestanding", "-fbuiltin", NULL};
    static const char *const hiding_for_good[] = {"-fno-builtin-malloc", "-fno-builtin-calloc",
                                                  "-fno-builtin-free", "-fno-allocation-dce", NULL};
    bool hidden = false;
    for (unsigned i = 0; ao_host_flag(i); i++) {
        const char *flag = ao_host_flag(i);
        if (is_one_of(flag, hiding_for_good))
            return true;
        hidden = is_one_of(flag, hiding) || (hidden && !is_one_of(flag, showing));
    }
    return hidden;
}

static bool skip(const char **text, const char *prefix)
{
    bool matches = !strncmp(*text, prefix, strlen(prefix));
    *text += matches ? strlen(prefix) : 0;
    return matches;
}

/* size_t is unsigned, unsigned long or unsigned long long. */
static bool skip_size_type(const char **text)
{
    return skip(text, "j") || skip(text, "m") || skip(text, "y");
}

bool ao_is_replaceable_operator(const char *symbol)
{
    if (skip(&symbol, "_ZdlPv") || skip(&symbol, "_ZdaPv"))
        skip_size_type(&symbol);
    else if (!(skip(&symbol, "_Znw") || skip(&symbol, "_Zna")) || !skip_size_type(&symbol))
        return false;
    skip(&symbol, "St11align_val_t");
    skip(&symbol, "RKSt9nothrow_t");
    return !*symbol;
}

static bool is_allocator(const char *symbol)
{
    static const char *const functions[] = {"malloc", "calloc",        "realloc",
                                            "free",   "aligned_alloc", NULL};
    skip(&symbol, "__wrap_");
    return is_one_of(symbol, functions) || ao_is_replaceable_operator(symbol);
}

bool ao_unit_keeps_allocations(void)
{
    return ao_host_sanitizes_heap() || flags_hide_allocator() || ao_host_defines_any(is_allocator);
}
