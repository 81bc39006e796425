/* Finds expressions of array operators, such as `x + dt * k` on vectors, whose calls GCC would
   leave partly out of line: the operators, or the constructors in them. */
#include "affopt/operators.h"

#include "affopt/queries.h"
#include "extract/owners.h"
#include "report/remarks.h"
#include "support/allocators.h"

enum {
    MOST_INSNS = 160,
    MOST_HELPER_INSNS = 24,
    MOST_LOOPS = 4,
    MOST_CALLS = 32, /* on one temporary */
    /* An operator takes in helpers up to these totals. GCC decides on the rest of its callees. */
    LARGEST_OPERATOR = 400,
    LARGEST_HELPER_FRAMES = 256
};

enum ao_operator_role ao_classify_operator(const struct ao_function *fn, bool returns_in_memory)
{
    if (fn->n_loops == 1)
        return fn->n_insns <= MOST_HELPER_INSNS ? AO_TINY_HELPER : AO_NO_OPERATOR;
    if (fn->n_insns > MOST_INSNS || fn->n_loops > MOST_LOOPS + 1)
        return AO_NO_OPERATOR;
    bool allocates = false, returns_pointer = false, loops_load = false, loops_store = false;
    for (const struct ao_insn *insn = fn->insns; insn < fn->insns + fn->n_insns; insn++) {
        struct ao_allocation allocation;
        bool in_loop = fn->blocks[insn->block].loop != 0;
        if (in_loop && insn->op == AO_OP_CALL && !(insn->flags & (AO_CALL_CONST | AO_CALL_ERRNO)))
            return AO_NO_OPERATOR;
        allocates |= ao_allocation_of(fn, insn, &allocation);
        returns_pointer |= insn->flags & AO_INSN_RETURN && insn->n_args &&
                           fn->values[insn->args[0]].type.kind == AO_TYPE_POINTER;
        loops_load |= in_loop && insn->read;
        loops_store |= in_loop && insn->write;
    }
    if (loops_store && (returns_in_memory || (allocates && returns_pointer)))
        return AO_MAKES_ARRAY;
    return loops_load ? AO_READS_ARRAYS : AO_NO_OPERATOR;
}

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Fortran has no way to declare a function inline. */
bool ao_is_helper(struct ao_helper_traits traits)
{
    return traits.is_declared_inline || traits.is_generated ||
           (traits.is_fortran && traits.role != AO_NO_OPERATOR);
}

bool ao_take_in_helper(struct ao_operator *whole, int64_t frames_above, struct ao_footprint helper,
                       int64_t growth)
{
    struct ao_footprint *total = &whole->footprint;
    int64_t size = total->size + larger(helper.size, 1);
    int64_t frame_bytes = frames_above + helper.frame_bytes;
    if (size > LARGEST_OPERATOR || (helper.frame_bytes && frame_bytes > LARGEST_HELPER_FRAMES))
        return false;
    *total = (struct ao_footprint){size, larger(total->frame_bytes, frame_bytes)};
    whole->growth += growth;
    return true;
}

void ao_take_in_argument(struct ao_operator *whole, const struct ao_operator *passed, int count)
{
    whole->footprint.size += count * passed->footprint.size;
    whole->growth += count * passed->footprint.size;
    whole->footprint.frame_bytes += passed->footprint.frame_bytes;
    whole->has_excess_precision |= passed->has_excess_precision;
}

/* Whether the caller ends the array's life, by a destructor or by `free`. */
static bool dies_here(const struct ao_function *fn, const struct ao_value *array)
{
    for (int i = 0; i < array->n_uses; i++)
        if (ao_released_pointer(&fn->insns[array->uses[i]]) != AO_NONE)
            return true;
    return array->is_local;
}

static bool is_chained(const struct ao_value *array, int maker, const struct ao_operator *callees)
{
    for (int i = 0; i < array->n_uses; i++)
        if (array->uses[i] > maker && callees[array->uses[i]].role >= AO_READS_ARRAYS)
            return true;
    return false;
}

static bool is_within(struct ao_growth_limit limit, int64_t before, int64_t after)
{
    return after <= limit.large ||
           (double)(after - before) * 100 <= (double)before * (double)limit.percent;
}

/* The calls around one temporary, which are inlined together or not at all. */
struct group {
    int calls[MOST_CALLS];
    int n_calls;
};

static void add_call(const struct ao_operator_caller *caller, struct group *group, int call)
{
    for (int i = 0; i < group->n_calls; i++)
        if (group->calls[i] == call)
            return;
    if (caller->callees[call].role != AO_NO_OPERATOR && group->n_calls < MOST_CALLS)
        group->calls[group->n_calls++] = call;
}

static void add_users(const struct ao_operator_caller *caller, struct group *group, int value)
{
    const struct ao_value *used = &caller->fn->values[value];
    for (int i = 0; i < used->n_uses; i++)
        add_call(caller, group, used->uses[i]);
}

/* Empty unless the call `maker` makes a temporary that inlining could remove. An owner needs no
   other operator, as the caller's own loops read it, and it may at least go to the stack. */
static struct group group_of(const struct ao_operator_caller *caller, int maker)
{
    const struct ao_function *fn = caller->fn;
    const struct ao_insn *call = &fn->insns[maker];
    enum ao_operator_role role = caller->callees[maker].role;
    struct group group = {0};
    int made = role == AO_MAKES_OWNER   ? ao_owner_made_by(fn, call)
               : role != AO_MAKES_ARRAY ? AO_NONE
               : call->write            ? call->write->base
                                        : call->result;
    if (made == AO_NONE)
        return group;
    const struct ao_value *array = &fn->values[made];
    if (role == AO_MAKES_OWNER
            ? !ao_owner_dies_here(fn, made, maker) || fn->blocks[call->block].is_cold
            : !dies_here(fn, array) || !is_chained(array, maker, caller->callees))
        return group;
    add_call(caller, &group, maker);
    add_users(caller, &group, made);
    for (int i = 0; role == AO_MAKES_OWNER && i < array->n_uses; i++) {
        int wrapper = ao_wrapper_of(fn, made, &fn->insns[array->uses[i]]);
        if (wrapper != AO_NONE)
            add_users(caller, &group, wrapper);
    }
    return group;
}

/* The frames of calls that follow each other share their space. */
static void add_footprint(const struct ao_operator_caller *caller, const struct ao_operator *callee,
                          struct ao_footprint *grown)
{
    grown->size += callee->growth;
    grown->frame_bytes =
        larger(grown->frame_bytes, caller->footprint.frame_bytes + callee->footprint.frame_bytes);
}

static bool is_inlined(const struct ao_operator_caller *caller, const struct group *group)
{
    for (int i = 0; i < group->n_calls; i++)
        if (!caller->callees[group->calls[i]].is_inlined)
            return false;
    return true;
}

/* Adds the group to `grown`, and says which of GCC's limits that passes. */
static enum ao_refusal grow(const struct ao_operator_caller *caller, const struct group *group,
                            const bool *chosen, struct ao_footprint *grown)
{
    for (int i = 0; i < group->n_calls; i++) {
        const struct ao_operator *callee = &caller->callees[group->calls[i]];
        if (callee->has_excess_precision)
            return AO_REFUSE_EXCESS_PRECISION;
        if (!chosen[group->calls[i]])
            add_footprint(caller, callee, grown);
    }
    if (!is_within(caller->frame_limit, caller->footprint.frame_bytes, grown->frame_bytes))
        return AO_REFUSE_OPERATOR_FRAME;
    return is_within(caller->size_limit, caller->footprint.size, grown->size)
               ? AO_NO_REFUSAL
               : AO_REFUSE_OPERATOR_GROWTH;
}

void ao_choose_operator_calls(const struct ao_operator_caller *caller,
                              const struct ao_options *options, bool *chosen)
{
    const struct ao_function *fn = caller->fn;
    struct ao_footprint footprint = caller->footprint;
    bool has_excess_precision = ao_query_excess_precision(fn);
    for (int i = 0; i < fn->n_insns; i++)
        if ((chosen[i] = caller->callees[i].is_inlined))
            add_footprint(caller, &caller->callees[i], &footprint);
    for (int maker = 0; maker < fn->n_insns; maker++) {
        ao_location location = fn->insns[maker].location;
        struct group group = group_of(caller, maker);
        if (is_inlined(caller, &group) || !ao_may_remove_allocations(options, location) ||
            !ao_enabled_at(options, AO_FORWARD, location))
            continue;
        struct ao_footprint grown = footprint;
        enum ao_refusal refusal = has_excess_precision ? AO_REFUSE_EXCESS_PRECISION
                                                       : grow(caller, &group, chosen, &grown);
        if (refusal)
            ao_remark_missed(AO_FORWARD, (struct ao_subject){.location = location}, refusal);
        if (refusal || !ao_budget_take())
            continue;
        footprint = grown;
        for (int i = 0; i < group.n_calls; i++)
            chosen[group.calls[i]] = true;
        ao_remark_applied(AO_FORWARD, (struct ao_subject){.location = location}, false,
                          "inlined the functions that make and read this temporary");
    }
}

void ao_list_owners(const struct ao_operator_caller *caller, const bool *chosen,
                    void (*note)(const struct ao_value *owner, bool ends_statement))
{
    const struct ao_function *fn = caller->fn;
    const struct ao_value *last = NULL;
    bool has_derived_type = false;
    for (int maker = 0; maker < fn->n_insns; maker++) {
        const struct ao_insn *call = &fn->insns[maker];
        int made = chosen[maker] && caller->callees[maker].role == AO_MAKES_OWNER
                       ? ao_owner_made_by(fn, call)
                       : AO_NONE;
        if (made == AO_NONE)
            continue;
        if (last && last->uses[last->n_uses - 1] < maker) {
            if (has_derived_type)
                note(last, true);
            has_derived_type = false;
        }
        const struct ao_value *owner = &fn->values[made];
        note(owner, false);
        has_derived_type |= call->write != NULL;
        if (!last || last->uses[last->n_uses - 1] < owner->uses[owner->n_uses - 1])
            last = owner;
    }
}
