#include "buffer/allocators.h"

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

static bool is_allocator(const char *symbol)
{
    static const char *const functions[] = {"malloc",        "calloc",        "realloc",
                                            "free",          "aligned_alloc", "__wrap_malloc",
                                            "__wrap_calloc", "__wrap_free",   NULL};
    static const char *const operators[] = {"_Znw", "_Zna", "_Zdl", "_Zda"};
    /* What follows the name of a replaceable operator new or delete, for both kinds of size_t. */
    static const char *const parameters[] = {"m",
                                             "j",
                                             "Pv",
                                             "Pvm",
                                             "Pvj",
                                             "mRKSt9nothrow_t",
                                             "jRKSt9nothrow_t",
                                             "mSt11align_val_t",
                                             "jSt11align_val_t",
                                             NULL};
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (!strncmp(symbol, operators[i], strlen(operators[i])))
            return is_one_of(symbol + strlen(operators[i]), parameters);
    return is_one_of(symbol, functions);
}

bool ao_unit_keeps_allocations(void)
{
    return ao_host_sanitizes_heap() || flags_hide_allocator() || ao_host_defines_any(is_allocator);
}
