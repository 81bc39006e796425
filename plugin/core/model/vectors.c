/* Predicts whether GCC vectorises an innermost loop, given that its arrays do not alias. */
#include "model/vectors.h"

#include "model/dependences.h"

#include <stdlib.h>

enum {
    WIDEST_INTERLEAVING = 4,
    LONGEST_REDUCTION = 16, /* operations */
    SLOW_OPERATION = 8
};

static enum ao_vector_class worse(enum ao_vector_class a, enum ao_vector_class b)
{
    return a < b ? a : b;
}

static bool is_lane_type(struct ao_type type)
{
    return type.kind != AO_TYPE_OTHER && type.bits <= 64;
}

static bool access_vectorises(struct ao_scop *scop, const struct ao_access *access, unsigned hopes)
{
    if (!access)
        return true;
    ao_poly step = ao_step(access);
    int64_t size = ao_poly_constant_term(access->size);
    if (access->is_conditional || !is_lane_type(access->type) || !step ||
        ao_poly_mentions(access->rolling, access->leaf->depth - 1) ||
        ao_kinds(scop, access->address) & AO_SYMBOL_DATA)
        return false;
    if (!ao_poly_is_constant(step))
        return hopes & AO_UNIT_STRIDES;
    int64_t bytes = llabs(ao_poly_constant_term(step));
    return bytes ? bytes <= WIDEST_INTERLEAVING * size : !access->is_write || hopes & AO_PROMOTED;
}

static bool computation_vectorises(const struct ao_scop *scop, const struct ao_operation *operation,
                                   bool is_conditional)
{
    const struct ao_insn *insn = &scop->fn->insns[operation->insn];
    bool must_wait = is_conditional && !(insn->flags & AO_INSN_SIGNALS);
    if (insn->op == AO_OP_CALL)
        return insn->flags & AO_CALL_VECTORISES && !must_wait;
    struct ao_type type = scop->fn->values[insn->result].type;
    if (!is_lane_type(type) || (must_wait && insn->flags & AO_INSN_MAY_TRAP))
        return false;
    /* Vectors have to emulate these, which two lanes do not pay for. */
    if (type.kind == AO_TYPE_INTEGER && type.bits == 64 &&
        (insn->op == AO_OP_MIN || insn->op == AO_OP_MAX ||
         (insn->op == AO_OP_MUL && scop->fn->values[insn->args[1]].kind != AO_VALUE_INTEGER)))
        return scop->target->vector_bytes > 2 * (type.bits / 8);
    bool divides = insn->op == AO_OP_DIV || insn->op == AO_OP_MOD || insn->op == AO_OP_EXACT_DIV;
    if (divides && type.kind == AO_TYPE_INTEGER)
        return scop->fn->values[insn->args[1]].kind == AO_VALUE_INTEGER && type.bits <= 32;
    return true;
}

static bool reads(struct ao_scop *scop, const struct ao_operation *operation, int variable)
{
    ao_ints read = ao_variables_read(scop, operation);
    AO_EACH (each, read)
        if (each == variable)
            return true;
    return false;
}

static bool is_read(struct ao_scop *scop, ao_operations body, int variable)
{
    AO_EACH (operation, body)
        if (reads(scop, operation, variable))
            return true;
    return false;
}

/* The one operation from `from` on that uses `variable` within the loop, else -1. */
static int only_user(struct ao_scop *scop, ao_operations body, int from, int variable)
{
    int user = -1;
    for (int i = from; i < body.n; i++) {
        const struct ao_operation *operation = body.at[i];
        bool leaves_loop =
            operation->kind == AO_OPERATION_ASSIGN && !is_read(scop, body, operation->result);
        if (reads(scop, operation, variable) && !leaves_loop) {
            if (user >= 0)
                return -1;
            user = i;
        }
    }
    return user;
}

static bool is_associative(enum ao_op op)
{
    return op == AO_OP_ADD || op == AO_OP_SUB || op == AO_OP_MUL || op == AO_OP_MIN ||
           op == AO_OP_MAX || op == AO_OP_AND || op == AO_OP_OR || op == AO_OP_XOR;
}

/* In vectors, a maximum of reals may pick another NaN or zero. That of fortran/extrema.c meets
   none, as a select has replaced them. */
static bool is_screened_maximum(const struct ao_function *fn, const struct ao_insn *insn)
{
    for (int i = 0; insn->op == AO_OP_MAX && i < insn->n_args; i++) {
        const struct ao_value *value = &fn->values[insn->args[i]];
        if (value->kind == AO_VALUE_RESULT && fn->insns[value->def].op == AO_OP_SELECT)
            return true;
    }
    return false;
}

/* A variable that goes round the loop must be a reduction by one operation. */
static enum ao_vector_class recurrence_class(struct ao_scop *scop, ao_operations body, int carried)
{
    enum ao_op reduces_by = AO_OP_PHI;
    int operations = 0, at = -1, variable = carried;
    bool is_screened = true;
    for (int steps = 0; steps == 0 || variable != carried; steps++) {
        at = only_user(scop, body, at + 1, variable);
        if (at < 0 || steps > LONGEST_REDUCTION || body.at[at]->kind > AO_OPERATION_ASSIGN)
            return AO_SCALAR;
        variable = body.at[at]->result;
        enum ao_op op = body.at[at]->kind == AO_OPERATION_ASSIGN
                            ? AO_OP_CONVERT
                            : scop->fn->insns[body.at[at]->insn].op;
        op = op == AO_OP_SUB ? AO_OP_ADD : op;
        if (op == AO_OP_CONVERT)
            continue;
        if (!is_associative(op) || (operations++ && op != reduces_by))
            return AO_SCALAR;
        reduces_by = op;
        is_screened &= is_screened_maximum(scop->fn, &scop->fn->insns[body.at[at]->insn]);
    }
    if (scop->variables.at[carried].kind != AO_TYPE_REAL || scop->target->reassociates_reals ||
        (operations && is_screened))
        return AO_VECTOR;
    return operations == 1 && reduces_by == AO_OP_ADD ? AO_ORDERED_SUM : AO_SCALAR;
}

static enum ao_vector_class recurrences_class(struct ao_scop *scop, ao_operations body)
{
    enum ao_vector_class class = AO_VECTOR;
    bool *is_written = AO_NEW(&scop->pool, bool, scop->variables.n);
    bool *is_read_first = AO_NEW(&scop->pool, bool, scop->variables.n);
    AO_EACH (operation, body) {
        ao_ints read = ao_variables_read(scop, operation);
        AO_EACH (variable, read)
            is_read_first[variable] |= !is_written[variable];
        if (operation->result == AO_NONE || is_written[operation->result])
            continue;
        is_written[operation->result] = true;
        if (is_read_first[operation->result])
            class = worse(class, recurrence_class(scop, body, operation->result));
    }
    return class;
}

/* A store to one element in each iteration is taken for a sum. */
static enum ao_vector_class promoted_class(const struct ao_scop *scop,
                                           const struct ao_access *store)
{
    bool is_ordered = store && ao_poly_is_zero(ao_step(store)) &&
                      store->type.kind == AO_TYPE_REAL && !scop->target->reassociates_reals;
    return is_ordered ? AO_ORDERED_SUM : AO_VECTOR;
}

enum ao_vector_class ao_body_class(struct ao_scop *scop, ao_nodes body, unsigned hopes)
{
    enum ao_vector_class class = AO_VECTOR;
    if (!scop->target->vector_bytes)
        return AO_SCALAR;
    AO_EACH (leaf, body) {
        bool in_arm = false;
        if (ao_vectors_raise_flags(scop, leaf))
            return AO_SCALAR;
        AO_EACH (operation, leaf->operations) {
            in_arm |= operation->kind == AO_OPERATION_BRANCH;
            if (!access_vectorises(scop, operation->read, hopes) ||
                !access_vectorises(scop, operation->write, hopes) ||
                (operation->kind == AO_OPERATION_COMPUTE &&
                 !computation_vectorises(scop, operation, in_arm)))
                return AO_SCALAR;
            class = worse(class, promoted_class(scop, operation->write));
        }
    }
    return worse(class, recurrences_class(scop, ao_operations_of(scop, body)));
}

enum ao_vector_class ao_loop_class(struct ao_scop *scop, const struct ao_tree *loop)
{
    ao_nodes body = ao_instance(scop, loop);
    ao_accesses accesses = ao_accesses_of(scop, body);
    enum ao_vector_class class = ao_body_class(scop, body, AO_PROMOTED);
    if (class == AO_SCALAR || ao_may_overlap_unchecked(scop, accesses, accesses))
        return AO_SCALAR;
    /* Vectors keep the order of operations, not that of iterations. */
    AO_EACH (source, accesses)
        AO_EACH (sink, accesses) {
            bool is_one_element =
                ao_poly_equal(source->address, sink->address) && ao_poly_is_zero(ao_step(sink));
            if (sink_at < source_at && !is_one_element &&
                ao_greatest_distance(scop, sink, source, loop->depth) > 0)
                return AO_SCALAR;
        }
    return class;
}

const struct ao_operation *ao_call_that_rounds_by_lane(struct ao_scop *scop, ao_nodes leaves)
{
    ao_operations operations = ao_operations_of(scop, leaves);
    AO_EACH (operation, operations)
        if (operation->kind == AO_OPERATION_COMPUTE &&
            scop->fn->insns[operation->insn].flags & AO_CALL_ROUNDS_BY_LANE)
            return operation;
    return NULL;
}

bool ao_vectors_change_results(struct ao_scop *scop, ao_nodes leaves)
{
    AO_EACH (leaf, leaves)
        if (ao_vectors_raise_flags(scop, leaf))
            return true;
    return ao_call_that_rounds_by_lane(scop, leaves);
}

int ao_arithmetic_weight(struct ao_scop *scop, ao_nodes body)
{
    ao_operations operations = ao_operations_of(scop, body);
    int weight = 0;
    AO_EACH (operation, operations)
        if (operation->kind == AO_OPERATION_COMPUTE) {
            enum ao_op op = scop->fn->insns[operation->insn].op;
            weight += op == AO_OP_DIV || op == AO_OP_CALL ? SLOW_OPERATION : op != AO_OP_PURE;
        }
    return weight;
}
