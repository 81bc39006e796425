/* The longest chain of operations that each iteration of a loop must wait for: in `s += a[i] *
   b[i]` one addition, and in `a[i] = a[i - 1] * x` a store, a load and a product. */
#include "cost/parts.h"

#include <string.h>

enum {
    ROUNDS = 4, /* iterations that are played through */
    FURTHEST_STORE = 2,
    FORWARDING_LATENCY = 6
};

double ao_latency(const struct ao_scop *scop, const struct ao_operation *operation)
{
    if (operation->kind != AO_OPERATION_COMPUTE)
        return operation->kind == AO_OPERATION_BRANCH;
    const struct ao_insn *insn = &scop->fn->insns[operation->insn];
    bool is_real =
        operation->result != AO_NONE && scop->variables.at[operation->result].kind >= AO_TYPE_REAL;
    switch (insn->op) {
    case AO_OP_CALL:
        return insn->flags & AO_CALL_VECTORISES || !strncmp(insn->callee, "sqrt", 4) ? 16 : 60;
    case AO_OP_DIV:
    case AO_OP_MOD:
        return is_real || scop->fn->values[insn->args[1]].kind != AO_VALUE_INTEGER ? 13 : 6;
    case AO_OP_MUL:
        return 3.5;
    case AO_OP_NEG:
    case AO_OP_ABS:
    case AO_OP_PURE:
        return 1;
    default:
        return is_real ? 3.5 : 1;
    }
}

/* The store whose value a load gets, and how many iterations earlier. */
struct source {
    int store, distance;
};

static struct source source_of(ao_operations body, int at, int depth)
{
    const struct ao_access *load = body.at[at]->read;
    struct source nearest = {AO_NONE, FURTHEST_STORE + 1};
    AO_EACH (operation, body) {
        if (!operation->write || operation->write->array != load->array)
            continue;
        ao_poly gap = ao_poly_sub(operation->write->address, load->address);
        ao_poly step = ao_poly_coefficient(load->address, depth);
        ao_poly distance = ao_poly_is_zero(gap) ? gap : ao_poly_exact_quotient(gap, step);
        int64_t count = ao_poly_is_constant(distance) ? ao_poly_constant_term(distance) : -1;
        if (count == 0 && operation_at >= at)
            count = ao_poly_is_zero(step) ? 1 : -1;
        if (count >= 0 && count <= nearest.distance && count <= FURTHEST_STORE)
            nearest = (struct source){operation_at, (int)count};
    }
    return nearest;
}

struct ao_chain ao_longest_chain(struct ao_scop *scop, ao_operations body, int depth, bool promotes,
                                 bool commons)
{
    struct ao_chain chain = {0};
    struct source *sources = AO_NEW(&scop->pool, struct source, body.n);
    ao_ints *reads = AO_NEW(&scop->pool, ao_ints, body.n);
    double *ready = AO_NEW(&scop->pool, double, scop->variables.n);
    double *done = AO_NEW(&scop->pool, double, ROUNDS *body.n);
    AO_EACH (operation, body) {
        reads[operation_at] = ao_variables_read(scop, operation);
        sources[operation_at] =
            operation->read ? source_of(body, operation_at, depth) : (struct source){AO_NONE, 0};
        chain.is_through_memory |= sources[operation_at].store >= operation_at &&
                                   ao_poly_mentions(operation->read->address, depth);
    }
    for (int round = 0; round < ROUNDS; round++) {
        double branch = 0;
        AO_EACH (operation, body) {
            struct source source = sources[operation_at];
            double start = operation->kind == AO_OPERATION_ASSIGN ? branch : 0;
            AO_EACH (variable, reads[operation_at])
                start = ready[variable] > start ? ready[variable] : start;
            if (source.store != AO_NONE && round >= source.distance) {
                bool is_register =
                    ao_poly_mentions(operation->read->address, depth) ? commons : promotes;
                double stored = done[(round - source.distance) * body.n + source.store] +
                                (is_register || !source.distance ? 0 : FORWARDING_LATENCY);
                start = stored > start ? stored : start;
            }
            double end = done[round * body.n + operation_at] = start + ao_latency(scop, operation);
            if (operation->result != AO_NONE)
                ready[operation->result] = end;
            if (operation->kind == AO_OPERATION_BRANCH || operation->write)
                branch = operation->write ? 0 : end;
        }
    }
    for (int i = 0; i < body.n; i++) {
        double cycles = (done[(ROUNDS - 1) * body.n + i] - done[(ROUNDS - 3) * body.n + i]) / 2;
        chain.cycles = cycles > chain.cycles ? cycles : chain.cycles;
    }
    return chain;
}
