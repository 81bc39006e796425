#include "buffer/flow.h"

#include "buffer/calls.h"

enum {
    DEEPEST_ADDRESS = 24,
    DEEPEST_ALIGNMENT_TEST = 4,
    LARGEST_ALIGNMENT_MASK = 4095
};

/* Kept from one pointer to the next, so that each costs only what it reaches. */
struct ao_tracker {
    struct ao_analysis *analysis;
    const struct ao_function *fn;
    int word;
    struct ao_taint *taints; /* by value, where `tainted` */
    struct ao_marks tainted, climbed, listed, released;
    ao_indices pending, differences;
    struct ao_flow flow;
    bool is_summary;
    bool holder_leaves; /* the address of memory that holds the pointer goes back to the caller */
};

static const struct ao_taint clean = {false, 0, 0};

static void escape(struct ao_tracker *tracker, enum ao_refusal cause)
{
    if (!tracker->flow.escape)
        tracker->flow.escape = cause;
}

static struct ao_taint taint_of(const struct ao_tracker *tracker, int value)
{
    if (value == AO_NONE)
        return clean;
    const struct ao_value *described = &tracker->fn->values[value];
    if (described->kind == AO_VALUE_ADDRESS)
        return ao_taint_move(taint_of(tracker, described->object), described->constant,
                             tracker->word);
    if (described->object != AO_NONE)
        return ao_taint_blur(taint_of(tracker, described->object));
    return ao_marks_has(&tracker->tainted, value) ? tracker->taints[value] : clean;
}

static void add_taint(struct ao_tracker *tracker, int value, struct ao_taint taint)
{
    if (value == AO_NONE)
        return;
    struct ao_taint old = taint_of(tracker, value);
    taint = ao_taint_join(old, taint);
    if (ao_taint_equal(old, taint))
        return;
    ao_marks_add(&tracker->tainted, value);
    tracker->taints[value] = taint;
    AO_PUSH(&tracker->analysis->pool, tracker->pending, value);
    if (taint.points && !old.points && !tracker->is_summary)
        AO_PUSH(&tracker->analysis->pool, tracker->flow.values, value);
}

static void list_insn(struct ao_tracker *tracker, ao_indices *list, int insn)
{
    if (!tracker->is_summary && ao_marks_add(&tracker->listed, insn))
        AO_PUSH(&tracker->analysis->pool, *list, insn);
}

static bool is_exact(const struct ao_memref *ref)
{
    return !ref->is_irregular && !ref->n_terms;
}

/* Of an address with `base`, plus an `index`. That may be an address too; or else a piece of one,
   which a table of digits turns into text. */
static struct ao_taint indexed(struct ao_taint base, struct ao_taint index)
{
    if (index.points && !base.points)
        index.holds = AO_EVERY_WORD;
    return ao_taint_join(base, ao_taint_blur(index));
}

/* Of the address of `ref`, before its offset. */
static struct ao_taint base_taint(const struct ao_tracker *tracker, const struct ao_memref *ref)
{
    struct ao_taint taint = clean;
    const struct ao_insn access = {.read = ref};
    AO_EACH_USE (use, &access) {
        struct ao_taint used = taint_of(tracker, use.value);
        taint = use.kind == AO_USE_READ_BASE ? used : indexed(taint, used);
    }
    return taint;
}

static uint64_t words_of(const struct ao_tracker *tracker, const struct ao_memref *ref)
{
    return is_exact(ref) ? ao_words_at(ref->offset, ref->size, tracker->word) : AO_EVERY_WORD;
}

/* The taint of the address that lies `bytes` before one with `taint`. */
static struct ao_taint moved_back(const struct ao_tracker *tracker, struct ao_taint taint,
                                  int64_t bytes)
{
    return bytes == INT64_MIN ? ao_taint_blur(taint) : ao_taint_move(taint, -bytes, tracker->word);
}

static void climb(struct ao_tracker *tracker, int address, struct ao_taint taint, int depth);

static void climb_definition(struct ao_tracker *tracker, int address, struct ao_taint taint,
                             int depth)
{
    const struct ao_function *fn = tracker->fn;
    const struct ao_insn *def = &fn->insns[fn->values[address].def];
    if (def->op == AO_OP_CONVERT) {
        climb(tracker, def->args[0], taint, depth);
    } else if (def->op == AO_OP_ADD) {
        const struct ao_value *step = &fn->values[def->args[1]];
        climb(tracker, def->args[0],
              step->kind == AO_VALUE_INTEGER ? moved_back(tracker, taint, step->constant)
                                             : ao_taint_blur(taint),
              depth);
    } else if (def->op == AO_OP_ADDRESS) {
        climb(tracker, def->read->base, ao_taint_blur(taint), depth);
    } else if (def->op == AO_OP_PHI) {
        if (!ao_marks_add(&tracker->climbed, address))
            return;
        AO_EACH_USE (use, def)
            climb(tracker, use.value, ao_taint_blur(taint), depth);
    } else if (ao_gives_private_memory(tracker->analysis, fn->values[address].def)) {
        tracker->flow.is_held = true;
        add_taint(tracker, address, taint);
    } else {
        escape(tracker, AO_REFUSE_BUFFER_STORED);
    }
}

static void hold_in_parameter(struct ao_tracker *tracker, const struct ao_value *parameter,
                              struct ao_taint taint)
{
    if (!tracker->is_summary || !ao_parameter_kind_of(parameter)) {
        escape(tracker, AO_REFUSE_BUFFER_STORED);
        return;
    }
    /* The caller follows it from there, into this function too. */
    if (taint.holds)
        tracker->flow.effects.stored_into |= 1U << parameter->constant;
    tracker->holder_leaves |= taint.holds_deep != 0;
}

/* Goes from `address` up to the variable or allocation that it points into. Every other pointer
   to that memory is made from there, so it is enough to taint that. */
static void climb(struct ao_tracker *tracker, int address, struct ao_taint taint, int depth)
{
    const struct ao_value *value = &tracker->fn->values[address];
    if (depth > DEEPEST_ADDRESS || !ao_spend(tracker->analysis, 1)) {
        escape(tracker, AO_REFUSE_BUFFER_TOO_COMPLEX);
    } else if (value->kind == AO_VALUE_ADDRESS) {
        climb(tracker, value->object, moved_back(tracker, taint, value->constant), depth);
    } else if (value->kind == AO_VALUE_OBJECT && (value->is_local || ao_parameter_kind_of(value))) {
        tracker->flow.is_held = true;
        add_taint(tracker, address, taint);
    } else if (value->kind == AO_VALUE_ARGUMENT) {
        hold_in_parameter(tracker, value, taint);
    } else if (value->def != AO_NONE && value->type.kind == AO_TYPE_POINTER) {
        climb_definition(tracker, address, taint, depth + 1);
    } else if (!ao_is_null(value) && value->kind != AO_VALUE_UNDEFINED) {
        escape(tracker, AO_REFUSE_BUFFER_STORED);
    }
}

/* The memory at `address` now holds what `taint` says. */
static void hold(struct ao_tracker *tracker, int address, struct ao_taint taint)
{
    if (!ao_taint_holds(taint))
        return;
    ao_marks_clear(&tracker->climbed);
    climb(tracker, address, taint, 0);
}

static void store(struct ao_tracker *tracker, int address, uint64_t words, struct ao_taint stored)
{
    if (stored.holds_deep)
        escape(tracker, AO_REFUSE_BUFFER_STORED);
    else
        hold(tracker, address, ao_taint_store(stored, words));
}

static void visit_move(struct ao_tracker *tracker, const struct ao_insn *insn)
{
    struct ao_taint copied = base_taint(tracker, insn->read);
    uint64_t words = words_of(tracker, insn->read);
    copied = (struct ao_taint){false, copied.holds & words, copied.holds_deep & words};
    int64_t distance;
    if (is_exact(insn->read) && is_exact(insn->write) &&
        !__builtin_sub_overflow(insn->read->offset, insn->write->offset, &distance))
        copied = ao_taint_move(copied, distance, tracker->word);
    else
        copied = ao_taint_blur(copied);
    hold(tracker, insn->write->base, copied);
}

static void visit_memory(struct ao_tracker *tracker, int index)
{
    const struct ao_insn *insn = &tracker->fn->insns[index];
    if ((insn->read && base_taint(tracker, insn->read).points) ||
        (insn->write && base_taint(tracker, insn->write).points))
        list_insn(tracker, &tracker->flow.accesses, index);
    if (insn->op == AO_OP_LOAD && insn->read)
        add_taint(tracker, insn->result,
                  ao_taint_load(base_taint(tracker, insn->read), words_of(tracker, insn->read)));
    else if (insn->op == AO_OP_MOVE && insn->read && insn->write)
        visit_move(tracker, insn);
    else if (insn->op == AO_OP_STORE && insn->write && insn->n_args)
        store(tracker, insn->write->base, words_of(tracker, insn->write),
              taint_of(tracker, insn->args[0]));
}

static enum ao_refusal cause_of_keeping(const struct ao_tracker *tracker, int index)
{
    const struct ao_insn *insn = &tracker->fn->insns[index];
    const struct ao_call *call = &tracker->analysis->calls[index];
    if (ao_calls_builtin(insn, "realloc"))
        return AO_REFUSE_BUFFER_RESIZED;
    return call->summary || call->shape ? AO_REFUSE_BUFFER_KEPT : AO_REFUSE_BUFFER_UNKNOWN_CALLEE;
}

/* The callee does `effects` to a value with `taint`. */
static void apply(struct ao_tracker *tracker, int index, struct ao_effects effects,
                  struct ao_taint taint)
{
    const struct ao_insn *insn = &tracker->fn->insns[index];
    if (!ao_taint_any(taint))
        return;
    taint = ao_taint_blur(taint);
    if (effects.flags & AO_FREED && taint.points) {
        tracker->flow.effects.flags |= AO_FREED;
        if (!tracker->is_summary)
            escape(tracker, AO_REFUSE_BUFFER_FREED_BY_CALLEE);
    }
    if (effects.flags & AO_KEPT)
        escape(tracker, cause_of_keeping(tracker, index));
    if (effects.flags & AO_RETURNED && insn->write)
        store(tracker, insn->write->base, words_of(tracker, insn->write), taint);
    else if (effects.flags & AO_RETURNED)
        add_taint(tracker, insn->result, taint);
    for (int a = 0; a < insn->n_args && a < AO_SUMMARY_PARAMETERS; a++)
        if (effects.stored_into >> a & 1)
            store(tracker, insn->args[a], AO_EVERY_WORD, taint);
}

static void visit_argument(struct ao_tracker *tracker, int call, int position,
                           struct ao_taint taint)
{
    const struct ao_analysis *analysis = tracker->analysis;
    apply(tracker, call, ao_call_effects(analysis, call, position, AO_PROBE_POINTER), taint);
    if (!ao_taint_holds(taint))
        return;
    for (int word = 0; word <= AO_SUMMARY_WORDS; word++) {
        uint64_t words = word < AO_SUMMARY_WORDS ? UINT64_C(1) << word : AO_EVERY_WORD << word;
        apply(tracker, call, ao_call_effects(analysis, call, position, AO_PROBE_WORD + word),
              ao_taint_load(taint, words));
    }
    apply(tracker, call, ao_call_effects(analysis, call, position, AO_PROBE_DEEP),
          (struct ao_taint){.points = taint.holds_deep != 0});
}

static void visit_call(struct ao_tracker *tracker, int index)
{
    const struct ao_insn *insn = &tracker->fn->insns[index];
    struct ao_release release;
    if (ao_release_of(tracker->analysis, index, &release)) {
        struct ao_taint released = taint_of(tracker, release.pointer);
        if (release.is_held && released.points)
            list_insn(tracker, &tracker->flow.accesses, index);
        if (release.is_held)
            released =
                ao_taint_load(released, ao_words_at(release.offset, tracker->word, tracker->word));
        if (released.points) {
            tracker->flow.effects.flags |= AO_FREED;
            if (!tracker->is_summary && ao_marks_add(&tracker->released, index))
                AO_PUSH(&tracker->analysis->pool, tracker->flow.releases, index);
        }
        return;
    }
    list_insn(tracker, &tracker->flow.accesses, index);
    AO_EACH_USE (use, insn) {
        struct ao_taint taint = taint_of(tracker, use.value);
        if (!ao_taint_any(taint))
            continue;
        if (use.kind == AO_USE_ARGUMENT)
            visit_argument(tracker, index, use.position, taint);
        else if (insn->flags & AO_CALL_RETURN_SLOT)
            escape(tracker, AO_REFUSE_BUFFER_RETURN_SLOT);
    }
}

/* Of all uses but the first `skipped` arguments. */
static struct ao_taint joined_uses(const struct ao_tracker *tracker, const struct ao_insn *insn,
                                   int skipped)
{
    struct ao_taint taint = clean;
    AO_EACH_USE (use, insn)
        if (use.kind != AO_USE_ARGUMENT || use.position >= skipped)
            taint = ao_taint_join(taint, taint_of(tracker, use.value));
    return taint;
}

static void visit_return(struct ao_tracker *tracker, const struct ao_insn *insn)
{
    AO_EACH_USE (use, insn) {
        struct ao_taint taint = taint_of(tracker, use.value);
        /* An aggregate is returned by its contents. */
        if (tracker->fn->values[use.value].kind == AO_VALUE_OBJECT)
            taint = ao_taint_load(taint, AO_EVERY_WORD);
        if (ao_taint_any(taint) && !tracker->is_summary)
            escape(tracker, AO_REFUSE_BUFFER_RETURNED);
        tracker->flow.effects.flags |= taint.points ? AO_RETURNED : 0;
        tracker->holder_leaves |= ao_taint_holds(taint);
    }
}

/* Whether the low bits of `value` come from the low bits of a pointer alone. Those of a shifted
   address do not: `(address >> 7 * i) & 127` spells out all of it. */
static bool keeps_bits_in_place(const struct ao_function *fn, int value)
{
    for (int depth = 0; depth < DEEPEST_ALIGNMENT_TEST; depth++) {
        const struct ao_value *described = &fn->values[value];
        if (described->type.kind == AO_TYPE_POINTER)
            return true;
        const struct ao_insn *def = described->def == AO_NONE ? NULL : &fn->insns[described->def];
        if (!def || (def->op != AO_OP_CONVERT && def->op != AO_OP_NEG &&
                     (def->op != AO_OP_ADD || fn->values[def->args[1]].kind != AO_VALUE_INTEGER)))
            return false;
        value = def->args[0];
    }
    return false;
}

static bool takes_low_bits(const struct ao_function *fn, const struct ao_insn *insn)
{
    const struct ao_value *right = &fn->values[insn->args[1]];
    return right->kind == AO_VALUE_INTEGER && right->constant >= 0 &&
           right->constant <= LARGEST_ALIGNMENT_MASK && keeps_bits_in_place(fn, insn->args[0]);
}

static struct ao_taint taint_of_result(struct ao_tracker *tracker, int index)
{
    const struct ao_function *fn = tracker->fn;
    const struct ao_insn *insn = &fn->insns[index];
    switch (insn->op) {
    case AO_OP_PHI:
    case AO_OP_CONVERT:
        return joined_uses(tracker, insn, 0);
    case AO_OP_SELECT:
        return joined_uses(tracker, insn, 2);
    case AO_OP_ADDRESS:
        if (is_exact(insn->read))
            return ao_taint_move(base_taint(tracker, insn->read), insn->read->offset,
                                 tracker->word);
        return ao_taint_blur(base_taint(tracker, insn->read));
    case AO_OP_ADD:
        if (fn->values[insn->args[1]].kind == AO_VALUE_INTEGER)
            return ao_taint_move(taint_of(tracker, insn->args[0]),
                                 fn->values[insn->args[1]].constant, tracker->word);
        if (fn->values[insn->args[0]].type.kind == AO_TYPE_POINTER)
            return indexed(ao_taint_blur(taint_of(tracker, insn->args[0])),
                           taint_of(tracker, insn->args[1]));
        break;
    case AO_OP_SUB:
        /* Pointers must be into one object, and GCC itself relies on that. */
        if (fn->values[insn->args[0]].type.kind != AO_TYPE_POINTER)
            AO_PUSH(&tracker->analysis->pool, tracker->differences, index);
        return clean;
    case AO_OP_AND:
    case AO_OP_MOD:
        if (takes_low_bits(fn, insn))
            return clean;
        break;
    case AO_OP_COMPARE:
        return clean;
    default:
        break;
    }
    return ao_taint_blur(joined_uses(tracker, insn, 0));
}

static bool compares_addresses(const struct ao_tracker *tracker, const struct ao_insn *insn)
{
    return (insn->op == AO_OP_COMPARE || insn->op == AO_OP_SELECT || insn->op == AO_OP_BRANCH) &&
           !ao_is_null(&tracker->fn->values[insn->args[1]]) &&
           (taint_of(tracker, insn->args[0]).points || taint_of(tracker, insn->args[1]).points);
}

static void visit(struct ao_tracker *tracker, int index)
{
    const struct ao_insn *insn = &tracker->fn->insns[index];
    if (compares_addresses(tracker, insn))
        list_insn(tracker, &tracker->flow.accesses, index);
    if (!ao_spend(tracker->analysis, 4 + insn->n_args))
        escape(tracker, AO_REFUSE_BUFFER_TOO_COMPLEX);
    else if (insn->op <= AO_OP_PURE)
        add_taint(tracker, insn->result, taint_of_result(tracker, index));
    else if (insn->op <= AO_OP_CLOBBER)
        visit_memory(tracker, index);
    else if (insn->op == AO_OP_CALL)
        visit_call(tracker, index);
    else if (insn->flags & AO_INSN_RETURN)
        visit_return(tracker, insn);
    else if (insn->op != AO_OP_BRANCH && insn->op != AO_OP_LEAVE)
        escape(tracker, AO_REFUSE_BUFFER_IN_ASM);
    if (tracker->flow.escape)
        tracker->flow.culprit = index;
}

/* Whether the result of `def` is its only tainted operand, moved within the same object. */
static bool only_moves(const struct ao_tracker *tracker, const struct ao_insn *def)
{
    int n_tainted = 0;
    AO_EACH_USE (use, def)
        n_tainted += ao_taint_any(taint_of(tracker, use.value));
    return n_tainted == 1 &&
           (def->op == AO_OP_CONVERT || def->op == AO_OP_ADD || def->op == AO_OP_ADDRESS ||
            (def->op == AO_OP_AND && tracker->fn->values[def->args[1]].kind == AO_VALUE_INTEGER));
}

/* Whether `value` is made from `*origin` on every path. The first origin found sets that. */
static bool comes_from(struct ao_tracker *tracker, int value, int *origin, int depth)
{
    const struct ao_value *described = &tracker->fn->values[value];
    if (depth > DEEPEST_ADDRESS || !ao_spend(tracker->analysis, 1))
        return false;
    if (!ao_marks_add(&tracker->climbed, value))
        return true;
    const struct ao_insn *def =
        described->def == AO_NONE ? NULL : &tracker->fn->insns[described->def];
    if (def && (def->op == AO_OP_PHI || only_moves(tracker, def))) {
        AO_EACH_USE (use, def)
            if ((def->op == AO_OP_PHI || ao_taint_any(taint_of(tracker, use.value))) &&
                !comes_from(tracker, use.value, origin, depth + 1))
                return false;
        return true;
    }
    int found = described->object == AO_NONE ? value : described->object;
    if (*origin == AO_NONE)
        *origin = found;
    return *origin == found;
}

/* Integers are subtracted last: the distance between two addresses of the buffer is no address.
   That from one which only may be in the buffer can be. */
static void visit_difference(struct ao_tracker *tracker, const struct ao_insn *insn)
{
    int origin = AO_NONE;
    ao_marks_clear(&tracker->climbed);
    if (!comes_from(tracker, insn->args[0], &origin, 0) ||
        !comes_from(tracker, insn->args[1], &origin, 0))
        add_taint(tracker, insn->result, ao_taint_blur(joined_uses(tracker, insn, 0)));
}

static struct ao_tracker *fresh_tracker(struct ao_analysis *analysis)
{
    struct ao_pool *pool = &analysis->pool;
    const struct ao_function *fn = analysis->fn;
    if (!analysis->tracker) {
        analysis->tracker = AO_NEW(pool, struct ao_tracker, 1);
        *analysis->tracker =
            (struct ao_tracker){.analysis = analysis,
                                .fn = fn,
                                .word = fn->pointer_bits / 8,
                                .taints = AO_NEW(pool, struct ao_taint, fn->n_values),
                                .tainted = ao_marks_new(pool, fn->n_values),
                                .climbed = ao_marks_new(pool, fn->n_values),
                                .listed = ao_marks_new(pool, fn->n_insns),
                                .released = ao_marks_new(pool, fn->n_insns)};
    }
    struct ao_tracker *tracker = analysis->tracker;
    ao_marks_clear(&tracker->tainted);
    ao_marks_clear(&tracker->listed);
    ao_marks_clear(&tracker->released);
    tracker->pending.n = tracker->differences.n = 0;
    tracker->flow = (struct ao_flow){.culprit = AO_NONE};
    tracker->holder_leaves = false;
    return tracker;
}

static struct ao_tracker *follow(struct ao_analysis *analysis, int value, struct ao_taint taint,
                                 bool is_summary)
{
    struct ao_tracker *tracker = fresh_tracker(analysis);
    tracker->is_summary = is_summary;
    add_taint(tracker, value, taint);
    int next = 0;
    for (int next_difference = 0; !tracker->flow.escape;) {
        if (next < tracker->pending.n) {
            const struct ao_value *changed = &analysis->fn->values[tracker->pending.at[next++]];
            for (int u = 0; u < changed->n_uses && !tracker->flow.escape; u++)
                visit(tracker, changed->uses[u]);
        } else if (next_difference < tracker->differences.n) {
            visit_difference(tracker,
                             &analysis->fn->insns[tracker->differences.at[next_difference++]]);
        } else {
            break;
        }
    }
    return tracker;
}

struct ao_flow ao_follow_buffer(struct ao_analysis *analysis, int call)
{
    return follow(analysis, analysis->fn->insns[call].result, (struct ao_taint){.points = true},
                  false)
        ->flow;
}

struct ao_effects ao_follow_parameter(struct ao_analysis *analysis, int value,
                                      struct ao_taint taint)
{
    const struct ao_tracker *tracker = follow(analysis, value, taint, true);
    /* The caller tracks its own holders, but cannot know of one made here. */
    if (tracker->flow.escape || (tracker->holder_leaves && tracker->flow.is_held))
        return (struct ao_effects){AO_KEPT, 0};
    return tracker->flow.effects;
}
