/* Keeps the length of a clipped window as one symbol:

       first = step * x;
       last = min(first + width, n);
       length = last - first;            not  last - step * x

   Spelled out, it would be a long polynomial in each stride and count, and pass for a product of
   two sizes. Its parts tell the model nothing, as the minimum is a symbol anyway. */
#include "extract/trace.h"

static bool is_minimum(const struct ao_function *fn, int value)
{
    if (fn->values[value].kind != AO_VALUE_RESULT)
        return false;
    const struct ao_insn *def = &fn->insns[fn->values[value].def];
    return def->op == AO_OP_MIN || (def->op == AO_OP_CONVERT && is_minimum(fn, def->args[0]));
}

bool ao_is_window_length(const struct ao_scop *scop, const struct ao_insn *insn, ao_poly length)
{
    return insn->op == AO_OP_SUB && ao_is_invariant(scop, length) && length->n &&
           length->at[0].degree > 1 && is_minimum(scop->fn, insn->args[0]);
}
