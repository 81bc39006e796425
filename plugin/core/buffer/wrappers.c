#include "buffer/wrappers.h"

#include "buffer/calls.h"
#include "buffer/flow.h"
#include "buffer/ranges.h"
#include "support/allocators.h"

#include <string.h>

enum {
    LONGEST_WRAPPER = 200 /* instructions */
};

enum pointer_kind {
    NO_POINTER,
    FRESH, /* the allocation */
    GIVEN, /* `offset` bytes from a parameter */
    HELD   /* loaded from there */
};

struct term {
    struct ao_size size; /* for a checked multiplication, its product */
    enum pointer_kind pointer;
    int parameter;
    int64_t offset;
};

/* One run through the function, with every integer parameter from 1 to `most`. */
struct run {
    struct ao_analysis *analysis;
    const struct ao_function *fn;
    uint64_t most;
    bool takes_null; /* for the pointer that is tested */
    struct term *terms;
    unsigned tested;     /* parameters whose range decided something */
    struct term checked; /* the pointer that was tested for null */
    int string;          /* the parameter whose length was taken, or AO_NONE */
    bool allocated, released;
    struct ao_request request;
    struct ao_size bytes;
    struct term freed;
    enum ao_family freed_family;
};

static bool same_pointer(struct term a, struct term b)
{
    return a.pointer == b.pointer && a.parameter == b.parameter && a.offset == b.offset;
}

static struct term term_of(const struct run *run, int index)
{
    const struct ao_value *value = &run->fn->values[index];
    struct term term = {0};
    if (value->kind == AO_VALUE_INTEGER && (value->type.is_unsigned || value->constant >= 0)) {
        term.size = ao_size_exactly((uint64_t)value->constant & ao_type_most(value->type));
    } else if (value->kind == AO_VALUE_RESULT) {
        term = run->terms[index];
    } else if (value->kind == AO_VALUE_ARGUMENT && value->constant < AO_SUMMARY_PARAMETERS) {
        if (ao_parameter_kind_of(value) == AO_PARAMETER_POINTER)
            term = (struct term){.pointer = GIVEN, .parameter = (int)value->constant};
        else if (value->type.kind == AO_TYPE_INTEGER)
            term.size = ao_size_of_parameter((int)value->constant, 1,
                                             ao_smaller_size(run->most, ao_type_most(value->type)));
    }
    return term;
}

static struct ao_size size_of(const struct run *run, const struct ao_insn *insn, int position)
{
    return position < insn->n_args ? term_of(run, insn->args[position]).size : (struct ao_size){0};
}

static struct ao_size outcome(struct run *run, const struct ao_insn *insn)
{
    struct term left = term_of(run, insn->args[0]);
    if (!left.pointer)
        return ao_size_compare(insn->compare, left.size, size_of(run, insn, 1));
    if (!ao_is_null(&run->fn->values[insn->args[1]]) || insn->compare > AO_NE)
        return (struct ao_size){0};
    if (left.pointer != FRESH) {
        if (run->checked.pointer && !same_pointer(run->checked, left))
            return (struct ao_size){0};
        run->checked = left;
    }
    bool is_null = run->takes_null && left.pointer != FRESH;
    return ao_size_exactly(is_null == (insn->compare == AO_EQ));
}

/* 1 or 0 for the test of a branch or selection, AO_NONE if it depends. */
static int decide(struct run *run, const struct ao_insn *insn)
{
    struct ao_size truth = outcome(run, insn);
    run->tested |= truth.depends;
    return truth.is_known ? (int)truth.low : AO_NONE;
}

static struct term pair_part(const struct run *run, const struct ao_insn *insn, struct ao_type type)
{
    int part = ao_host_pair_part(insn);
    struct ao_size product = size_of(run, insn, 0);
    struct term term = {0};
    if (part == AO_NONE || !ao_size_fit(product, type).is_known)
        return term;
    term.size = part == 0 ? product : ao_size_exactly(0);
    term.size.depends = product.depends;
    return term;
}

static struct term pointer_result(const struct run *run, const struct ao_insn *insn)
{
    const struct ao_memref *ref = insn->read;
    struct term term = term_of(run, ref ? ref->base : insn->args[0]);
    if (insn->op == AO_OP_CONVERT && term.pointer)
        return term;
    if (term.pointer != GIVEN || !ref || ref->is_irregular || ref->n_terms ||
        __builtin_add_overflow(term.offset, ref->offset, &term.offset))
        return (struct term){0};
    term.pointer = insn->op == AO_OP_LOAD ? HELD : GIVEN;
    return term;
}

static struct term evaluate(struct run *run, const struct ao_insn *insn)
{
    struct ao_type type = run->fn->values[insn->result].type;
    struct term term = {0};
    if (insn->op == AO_OP_SELECT) {
        int truth = decide(run, insn);
        return truth == AO_NONE ? term : term_of(run, insn->args[truth ? 2 : 3]);
    }
    if (insn->op == AO_OP_PURE)
        return pair_part(run, insn, type);
    if (type.kind == AO_TYPE_POINTER)
        return pointer_result(run, insn);
    if (insn->op == AO_OP_COMPARE)
        term.size = outcome(run, insn);
    else
        term.size = ao_size_compute(insn->op, size_of(run, insn, 0), size_of(run, insn, 1));
    term.size = ao_size_fit(term.size, type);
    return term;
}

/* The length of a string parameter stands where an integer parameter would. */
static struct ao_size length_of(struct run *run, struct term string)
{
    if (string.pointer != GIVEN || string.offset ||
        (run->string != AO_NONE && run->string != string.parameter))
        return (struct ao_size){0};
    run->string = string.parameter;
    return ao_size_of_parameter(string.parameter, 0, run->most);
}

static struct ao_size requested_bytes(struct run *run, const struct ao_request *request)
{
    struct ao_size bytes = ao_size_exactly(request->scale);
    for (int f = 0; f < request->n_factors; f++) {
        struct term term = term_of(run, request->factors[f]);
        struct ao_size factor =
            request->filling == AO_FILL_STRING ? length_of(run, term) : term.size;
        if (factor.low < request->least || factor.high > request->most)
            return (struct ao_size){0};
        bytes = ao_size_compute(AO_OP_MUL, bytes, factor);
    }
    return ao_size_compute(AO_OP_ADD, bytes, ao_size_exactly(request->extra));
}

/* Whether the call is a memset or string copy that fills the whole fresh buffer. */
static bool run_filling(struct run *run, const struct ao_insn *call)
{
    bool is_strcpy = ao_calls_builtin(call, "strcpy");
    if (call->n_args < 2 || term_of(run, call->args[0]).pointer != FRESH ||
        !(is_strcpy || ao_size_equal(size_of(run, call, 2), run->bytes)))
        return false;
    if (ao_calls_builtin(call, "memset") || ao_calls_builtin(call, "__memset_chk")) {
        run->request.filling = AO_FILL_ZEROS;
        return ao_is_null(&run->fn->values[call->args[1]]);
    }
    run->request.filling = AO_FILL_STRING;
    return (is_strcpy || ao_calls_builtin(call, "memcpy") ||
            ao_calls_builtin(call, "__memcpy_chk")) &&
           length_of(run, term_of(run, call->args[1])).is_known;
}

static bool run_release(struct run *run, const struct ao_release *release)
{
    run->freed = term_of(run, release->pointer);
    run->freed_family = release->family;
    if (release->is_held) {
        if (run->freed.pointer != GIVEN ||
            __builtin_add_overflow(run->freed.offset, release->offset, &run->freed.offset))
            return false;
        run->freed.pointer = HELD;
    }
    run->released = true;
    return run->freed.pointer == HELD || (run->freed.pointer == GIVEN && !run->freed.offset);
}

static bool run_call(struct run *run, int index, struct term *result)
{
    const struct ao_insn *call = &run->fn->insns[index];
    struct ao_release release;
    if (call->flags & AO_CALL_INTERNAL && !strcmp(call->callee, "MUL_OVERFLOW")) {
        result->size = ao_size_compute(AO_OP_MUL, size_of(run, call, 0), size_of(run, call, 1));
        return true;
    }
    if (ao_calls_builtin(call, "strlen")) {
        result->size = length_of(run, term_of(run, call->args[0]));
        return true;
    }
    if (run->released || !ao_may_remove_allocations(run->analysis->options, call->location))
        return false;
    result->pointer = FRESH;
    if (run->allocated)
        return run_filling(run, call);
    if (ao_release_of(run->analysis, index, &release))
        return run_release(run, &release);
    run->allocated = ao_request_of(run->analysis, index, &run->request);
    if (run->allocated)
        run->bytes = requested_bytes(run, &run->request);
    return run->allocated;
}

/* False if the instruction has an effect that a wrapper may not have. */
static bool run_insn(struct run *run, int index, int pred)
{
    const struct ao_insn *insn = &run->fn->insns[index];
    struct term result = {0};
    if (insn->flags & AO_INSN_VOLATILE)
        return false;
    if (insn->op == AO_OP_PHI)
        result = pred == AO_NONE ? result : term_of(run, insn->args[pred]);
    else if (insn->op <= AO_OP_LOAD && insn->result != AO_NONE)
        result = evaluate(run, insn);
    else if (insn->op != AO_OP_CLOBBER &&
             (insn->op != AO_OP_CALL || !run_call(run, index, &result)))
        return false;
    if (insn->result != AO_NONE)
        run->terms[insn->result] = result;
    return true;
}

static int position_among_preds(const struct ao_block *block, int pred)
{
    for (int p = 0; p < block->n_preds; p++)
        if (block->preds[p] == pred)
            return p;
    return AO_NONE;
}

/* The return that the run ends at, or NULL. No block is entered twice. */
static const struct ao_insn *run_to_return(struct run *run)
{
    ao_marks_clear(&run->analysis->live);
    for (int at = 0, from = AO_NONE; ao_marks_add(&run->analysis->live, at);) {
        const struct ao_block *block = &run->fn->blocks[at];
        for (int insn = block->first; insn < block->last; insn++)
            if (!run_insn(run, insn, position_among_preds(block, from)))
                return NULL;
        const struct ao_insn *last = &run->fn->insns[block->last];
        if (last->flags & AO_INSN_RETURN)
            return last;
        int truth = last->op == AO_OP_BRANCH ? decide(run, last) : 1;
        if (last->op == AO_OP_LEAVE || !block->n_succs || truth == AO_NONE)
            return NULL;
        from = at;
        at = block->succs[!truth];
    }
    return NULL;
}

static bool describe_request(const struct run *run, struct ao_request *request)
{
    const struct ao_size *bytes = &run->bytes;
    bool is_string = run->request.filling == AO_FILL_STRING;
    /* A caller checks the range of the factors alone. */
    if (!bytes->has_form || (run->tested | bytes->depends) & ~bytes->factors ||
        __builtin_popcount(bytes->factors) > 2 || run->checked.pointer ||
        is_string != (run->string != AO_NONE) ||
        (is_string && (bytes->factors != 1U << run->string || bytes->scale != 1 ||
                       bytes->extra != 1 || run->request.n_factors != 1)))
        return false;
    *request = run->request;
    request->n_factors = 0;
    for (int position = 0; position < AO_SUMMARY_PARAMETERS; position++)
        if (bytes->factors >> position & 1)
            request->factors[request->n_factors++] = position;
    request->scale = bytes->factors ? bytes->scale : 0;
    request->extra = bytes->extra;
    request->least = !is_string;
    request->most = run->most;
    return true;
}

static struct run start_run(struct ao_analysis *analysis, uint64_t most)
{
    return (struct run){.analysis = analysis,
                        .fn = analysis->fn,
                        .most = most,
                        .terms = AO_NEW(&analysis->pool, struct term, analysis->fn->n_values),
                        .string = AO_NONE};
}

/* Nothing but the pointer may decide, and for null the function must do nothing else either. */
static bool describe_release(const struct run *run, struct ao_release *release)
{
    *release = (struct ao_release){run->freed_family, run->freed.parameter,
                                   run->freed.pointer == HELD, run->freed.offset};
    struct run on_null = start_run(run->analysis, run->most);
    on_null.takes_null = true;
    on_null.checked = run->freed;
    return run_to_return(&on_null) && !run->tested && !on_null.tested && !on_null.allocated &&
           (!on_null.released || same_pointer(on_null.freed, run->freed));
}

static bool makes_heap_call(const struct ao_analysis *analysis)
{
    struct ao_request request;
    struct ao_release release;
    for (int i = 0; i < analysis->fn->n_insns; i++)
        if (ao_request_of(analysis, i, &request) || ao_release_of(analysis, i, &release))
            return true;
    return false;
}

static bool is_private(struct ao_analysis *analysis, int pointer)
{
    const struct ao_value *value = &analysis->fn->values[pointer];
    if (value->def == AO_NONE || !ao_gives_private_memory(analysis, value->def))
        return ao_is_null(value);
    struct ao_effects effects =
        ao_follow_parameter(analysis, pointer, (struct ao_taint){.points = true});
    return !(effects.flags & AO_KEPT) && !effects.stored_into;
}

/* Also on the paths that no run takes: for other sizes, or when the allocation fails. */
static bool returns_private_memory(struct ao_analysis *analysis)
{
    const struct ao_function *fn = analysis->fn;
    ao_indices sources = {0};
    for (const struct ao_insn *insn = fn->insns; insn < fn->insns + fn->n_insns; insn++)
        if (insn->flags & AO_INSN_RETURN && insn->n_args &&
            !ao_trace_copies(analysis, insn->args[0], &sources, NULL))
            return false;
    AO_EACH (source, sources)
        if (!is_private(analysis, source))
            return false;
    return true;
}

void ao_recognise_wrapper(struct ao_analysis *analysis, struct ao_summary *summary)
{
    static const uint64_t bounds[] = {INT32_MAX, 1 << 24, INT16_MAX};
    const struct ao_function *fn = analysis->fn;
    if (fn->n_insns > LONGEST_WRAPPER || !makes_heap_call(analysis))
        return;
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++) {
        struct run run = start_run(analysis, bounds[i]);
        const struct ao_insn *end = run_to_return(&run);
        summary->releases = end && run.released && describe_release(&run, &summary->release);
        summary->allocates = end && run.allocated && end->n_args == 1 &&
                             term_of(&run, end->args[0]).pointer == FRESH &&
                             describe_request(&run, &summary->request);
        summary->is_private = summary->allocates && returns_private_memory(analysis);
        if (summary->allocates || summary->releases)
            return;
    }
}
