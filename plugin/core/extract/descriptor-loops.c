/* A descriptor's strides are often filled in by a loop over its rank:

       for (d = 2; d >= 0; d--) {            a.strides[2] = 1;
           a.strides[d] = count;       =>    a.strides[1] = a.sizes[2];
           count *= a.sizes[d];              a.strides[0] = a.sizes[2] * a.sizes[1];
       }

   Unrolled, GCC carries each field to its uses, where the model sees products of sizes, and it
   deletes a descriptor that nothing reads any more. */
#include "affopt/loops.h"
#include "affopt/queries.h"
#include "report/remarks.h"

enum {
    HIGHEST_RANK = 15,
    MOST_INSNS = 32,
    LONGEST_CHAIN = 4
};

/* Whether `value` comes from `phi` through conversions and products, at least one if so asked. */
static bool is_product_of(const struct ao_function *fn, int value, int phi, int steps,
                          bool multiplied)
{
    if (value == phi && multiplied)
        return true;
    if (fn->values[value].kind != AO_VALUE_RESULT || steps > LONGEST_CHAIN)
        return false;
    const struct ao_insn *insn = &fn->insns[fn->values[value].def];
    for (int i = 0; (insn->op == AO_OP_MUL || insn->op == AO_OP_CONVERT) && i < insn->n_args; i++)
        if (is_product_of(fn, insn->args[i], phi, steps + 1, multiplied || insn->op == AO_OP_MUL))
            return true;
    return false;
}

static bool is_running_product(const struct ao_function *fn, const struct ao_loop *loop, int stored)
{
    const struct ao_insn *phi = &fn->insns[fn->blocks[loop->header].first];
    for (; phi->op == AO_OP_PHI; phi++)
        for (int i = 0; i < phi->n_args; i++)
            if (is_product_of(fn, phi->args[i], phi->result, 0, false) &&
                is_product_of(fn, stored, phi->result, 0, true))
                return true;
    return false;
}

/* As in strides[d] = strides[d + 1] * sizes[d + 1]. */
static bool multiplies_own_fields(const struct ao_function *fn, const struct ao_insn *store)
{
    const struct ao_value *stored = &fn->values[store->args[0]];
    if (stored->kind != AO_VALUE_RESULT || fn->insns[stored->def].op != AO_OP_MUL)
        return false;
    for (int i = 0; i < 2; i++) {
        const struct ao_value *factor = &fn->values[fn->insns[stored->def].args[i]];
        const struct ao_insn *def =
            factor->kind == AO_VALUE_RESULT ? &fn->insns[factor->def] : NULL;
        if (def && (def->op == AO_OP_PHI ||
                    (def->op == AO_OP_LOAD && def->read->base == store->write->base &&
                     def->read->offset == store->write->offset)))
            return true;
    }
    return false;
}

static bool fills_in_strides(const struct ao_function *fn, const struct ao_loop *loop)
{
    int first = fn->blocks[loop->header].first, last = fn->blocks[loop->last_block].last;
    bool found = false;
    for (const struct ao_insn *insn = &fn->insns[first]; insn <= &fn->insns[last]; insn++) {
        if (insn->op == AO_OP_CALL || last - first > MOST_INSNS)
            return false;
        found |= insn->op == AO_OP_STORE && insn->n_args && insn->write->is_field &&
                 insn->write->n_terms && insn->write->type.kind == AO_TYPE_INTEGER &&
                 (is_running_product(fn, loop, insn->args[0]) || multiplies_own_fields(fn, insn));
    }
    return found;
}

bool ao_unroll_for_descriptor(const struct ao_function *fn, const struct ao_options *options,
                              int loop, int iterations)
{
    const struct ao_loop *l = &fn->loops[loop];
    if (iterations > HIGHEST_RANK + 1 || l->has_pragma || fn->n_loops < 3 ||
        fn->blocks[l->header].is_cold || !ao_enabled_at(options, AO_STRIDE, l->location) ||
        !fills_in_strides(fn, l) || ao_query_excess_precision(fn) || !ao_budget_take())
        return false;
    ao_remark_applied(AO_STRIDE, (struct ao_subject){.location = l->location}, false,
                      "strides are folded to products of sizes");
    return true;
}
