/* Predicts whether GCC vectorises an innermost loop, given that its arrays are apart. */
#include "cost/cost.h"

#include "guard/guard.h"
#include "scop/dependences.h"

#include <stdlib.h>

enum {
    WIDEST_INTERLEAVING = 4,
    LONGEST_REDUCTION = 16, /* statements */
    SLOW_OPERATION = 8
};

static enum ao_vector_class worse(enum ao_vector_class a, enum ao_vector_class b)
{
    return a < b ? a : b;
}

ao_poly ao_step(const struct ao_access *access)
{
    return ao_poly_coefficient(access->address, access->leaf->depth - 1);
}

static bool is_lane_type(struct ao_type type)
{
    return type.kind != AO_TYPE_OTHER && type.bits <= 64;
}

static bool access_vectorises(struct ao_scop *scop, const struct ao_access *access,
                              bool unit_strides)
{
    if (!access)
        return true;
    ao_poly step = ao_step(access);
    int64_t size = ao_poly_constant_term(access->size);
    if (access->is_conditional || !is_lane_type(access->type) || !step ||
        ao_kinds(scop, access->address) & AO_SYMBOL_DATA)
        return false;
    if (!ao_poly_is_constant(step))
        return unit_strides;
    int64_t bytes = llabs(ao_poly_constant_term(step));
    return bytes ? bytes <= WIDEST_INTERLEAVING * size : !access->is_write;
}

static bool computation_vectorises(const struct ao_scop *scop, const struct ao_statement *statement,
                                   bool is_conditional)
{
    const struct ao_insn *insn = &scop->fn->insns[statement->insn];
    if (insn->op == AO_OP_CALL)
        return insn->flags & AO_CALL_VECTORISES && !is_conditional;
    struct ao_type type = scop->fn->values[insn->result].type;
    if (!is_lane_type(type) || (is_conditional && insn->flags & AO_INSN_MAY_TRAP))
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

static bool reads(struct ao_scop *scop, const struct ao_statement *statement, int variable)
{
    ao_ints read = ao_variables_read(scop, statement);
    AO_EACH (each, read)
        if (each == variable)
            return true;
    return false;
}

static bool is_read(struct ao_scop *scop, ao_statements body, int variable)
{
    AO_EACH (statement, body)
        if (reads(scop, statement, variable))
            return true;
    return false;
}

/* The one statement from `from` on that uses `variable` within the loop, else -1. */
static int only_user(struct ao_scop *scop, ao_statements body, int from, int variable)
{
    int user = -1;
    for (int i = from; i < body.n; i++) {
        const struct ao_statement *statement = body.at[i];
        bool leaves_loop =
            statement->kind == AO_STATEMENT_ASSIGN && !is_read(scop, body, statement->result);
        if (reads(scop, statement, variable) && !leaves_loop) {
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

/* A variable that goes round the loop must be a reduction by one operation. */
static enum ao_vector_class recurrence_class(struct ao_scop *scop, ao_statements body, int carried)
{
    enum ao_op reduces_by = AO_OP_PHI;
    int operations = 0, at = -1, variable = carried;
    for (int steps = 0; steps == 0 || variable != carried; steps++) {
        at = only_user(scop, body, at + 1, variable);
        if (at < 0 || steps > LONGEST_REDUCTION || body.at[at]->kind > AO_STATEMENT_ASSIGN)
            return AO_SCALAR;
        variable = body.at[at]->result;
        enum ao_op op = body.at[at]->kind == AO_STATEMENT_ASSIGN
                            ? AO_OP_CONVERT
                            : scop->fn->insns[body.at[at]->insn].op;
        op = op == AO_OP_SUB ? AO_OP_ADD : op;
        if (op == AO_OP_CONVERT)
            continue;
        if (!is_associative(op) || (operations++ && op != reduces_by))
            return AO_SCALAR;
        reduces_by = op;
    }
    if (scop->variables.at[carried].kind != AO_TYPE_REAL || scop->target->reassociates_reals)
        return AO_VECTOR;
    return operations == 1 && reduces_by == AO_OP_ADD ? AO_ORDERED_SUM : AO_SCALAR;
}

static enum ao_vector_class recurrences_class(struct ao_scop *scop, ao_statements body)
{
    enum ao_vector_class class = AO_VECTOR;
    bool *is_written = AO_NEW(&scop->pool, bool, scop->variables.n);
    bool *is_read_first = AO_NEW(&scop->pool, bool, scop->variables.n);
    AO_EACH (statement, body) {
        ao_ints read = ao_variables_read(scop, statement);
        AO_EACH (variable, read)
            is_read_first[variable] |= !is_written[variable];
        if (statement->result == AO_NONE || is_written[statement->result])
            continue;
        is_written[statement->result] = true;
        if (is_read_first[statement->result])
            class = worse(class, recurrence_class(scop, body, statement->result));
    }
    return class;
}

enum ao_vector_class ao_body_class(struct ao_scop *scop, struct ao_node *loop, bool unit_strides)
{
    ao_statements body = ao_statements_in(scop, loop);
    if (!scop->target->vector_bytes || loop->is_rolling)
        return AO_SCALAR;
    AO_EACH (leaf, loop->children) {
        bool in_arm = false;
        AO_EACH (statement, leaf->statements) {
            in_arm |= statement->kind == AO_STATEMENT_BRANCH;
            if (!access_vectorises(scop, statement->read, unit_strides) ||
                !access_vectorises(scop, statement->write, unit_strides) ||
                (statement->kind == AO_STATEMENT_COMPUTE &&
                 !computation_vectorises(scop, statement, in_arm)))
                return AO_SCALAR;
        }
    }
    return recurrences_class(scop, body);
}

bool ao_loses_vectors_at_ends(struct ao_scop *scop, struct ao_node *loop)
{
    return loop->is_ragged && loop->depth && scop->target->vectorises_freely &&
           ao_body_class(scop, loop, false) == AO_VECTOR;
}

static bool is_carried(struct ao_scop *scop, const struct ao_access *from,
                       const struct ao_access *to, int depth)
{
    return ao_greatest_lead(scop, to, from, depth) > 0;
}

enum ao_vector_class ao_loop_class(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    enum ao_vector_class class = ao_body_class(scop, loop, false);
    if (class == AO_SCALAR || ao_may_overlap_unchecked(scop, accesses, accesses))
        return AO_SCALAR;
    /* Vectors keep the order of statements, not that of iterations. */
    AO_EACH (from, accesses)
        AO_EACH (to, accesses)
            if (to_at < from_at && is_carried(scop, from, to, loop->depth))
                return AO_SCALAR;
    return class;
}

int ao_arithmetic_weight(struct ao_scop *scop, struct ao_node *loop)
{
    ao_statements body = ao_statements_in(scop, loop);
    int weight = 0;
    AO_EACH (statement, body)
        if (statement->kind == AO_STATEMENT_COMPUTE) {
            enum ao_op op = scop->fn->insns[statement->insn].op;
            weight += op == AO_OP_DIV || op == AO_OP_CALL ? SLOW_OPERATION : op != AO_OP_PURE;
        }
    return weight;
}

/* GCC is told to ignore what it cannot analyse, so even within one iteration only accesses whose
   addresses are plainly the same may meet. */
static bool has_independent_iterations(struct ao_scop *scop, const struct ao_node *loop,
                                       ao_accesses accesses)
{
    AO_EACH (a, accesses)
        AO_EACH (b, accesses) {
            if (b_at < a_at || a->array != b->array || !(a->is_write || b->is_write))
                continue;
            bool is_same = ao_poly_equal(a->address, b->address) && ao_poly_equal(a->size, b->size);
            ao_poly step = ao_step(a);
            if (is_same && ao_poly_is_constant(step) &&
                llabs(ao_poly_constant_term(step)) >= ao_poly_constant_term(a->size))
                continue;
            if (ao_conflict(scop, a, b, loop->depth))
                return false;
        }
    return true;
}

void ao_mark_independent_loops(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        if (!ao_is_innermost(loop) || loop->block_call)
            continue;
        ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
        if (ao_loop_class(scop, loop) == AO_SCALAR)
            continue;
        ao_rely_on_apart(scop, accesses, accesses);
        loop->arrays_apart = true;
        loop->is_independent = has_independent_iterations(scop, loop, accesses);
    }
}

/* A sum in order gains from vectors only through the rest of the loop. */
static bool has_more_than_a_sum(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses)
        if (access->is_write)
            return true;
    return ao_arithmetic_weight(scop, loop) >= SLOW_OPERATION;
}

void ao_mark_vector_loops(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        loop->is_independent &= !loop->is_rolling;
        enum ao_vector_class class =
            loop->arrays_apart ? ao_body_class(scop, loop, false) : AO_SCALAR;
        loop->should_vectorise =
            class == AO_VECTOR || (class == AO_ORDERED_SUM && has_more_than_a_sum(scop, loop));
    }
}
