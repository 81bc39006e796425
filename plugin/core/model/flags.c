/* GCC's vectors run both arms of a branch for every lane. It refuses arithmetic that may raise a
   floating-point flag there, but overlooks comparisons, conversions and math calls:

       valid[i] ? (x[i] < y[i] ? 1 : 2) : 3          x[i] < 1e9 ? (int)x[i] : 0

   So such a loop stays scalar, unless plain GCC would have made the same vectors of it. Invariant
   motion and the packing of unrolled lanes overlook them too, so they are pinned to their arms. */
#include "model/assumptions.h"
#include "model/vectors.h"

/* Vectors have no quiet form of most comparisons, and do not wait for a test for NaNs. */
static bool shields_nans(const struct ao_scop *scop, const struct ao_node *leaf)
{
    bool has_tested = false;
    AO_EACH (operation, leaf->operations) {
        bool is_branch = operation->kind == AO_OPERATION_BRANCH;
        if (!is_branch && operation->kind != AO_OPERATION_COMPUTE)
            continue;
        const struct ao_insn *insn = &scop->fn->insns[operation->insn];
        if (insn->flags & AO_INSN_IS_QUIET || (is_branch && has_tested))
            return true;
        has_tested |=
            is_branch && (insn->compare == AO_UNORDERED || insn->args[0] == insn->args[1]);
    }
    return false;
}

static bool is_compared_by(const struct ao_insn *branch, int value)
{
    return branch->flags & AO_INSN_SIGNALS &&
           (branch->args[0] == value || branch->args[1] == value);
}

/* In x < low ? low : x > high ? high : x, a NaN in x has raised its flag at the first test. That
   leaves `high`, which is added to `bounds` if the guard can look at it. */
static bool arms_signal(struct ao_scop *scop, const struct ao_node *leaf, ao_ints *bounds)
{
    const struct ao_insn *first = NULL;
    AO_EACH (operation, leaf->operations) {
        bool is_branch = operation->kind == AO_OPERATION_BRANCH;
        if (!is_branch && operation->kind != AO_OPERATION_COMPUTE)
            continue;
        const struct ao_insn *insn = &scop->fn->insns[operation->insn];
        if (!first || !(insn->flags & AO_INSN_SIGNALS)) {
            first = !first && is_branch ? insn : first;
            continue;
        }
        if (!is_branch)
            return true;
        AO_EACH (input, operation->inputs) {
            int value = insn->args[input_at];
            if (is_compared_by(first, value) || scop->fn->values[value].kind == AO_VALUE_LITERAL)
                continue;
            if (input.kind != AO_OPERAND_OUTSIDE)
                return true;
            AO_PUSH(&scop->pool, *bounds, input.index);
        }
    }
    return false;
}

bool ao_vectors_raise_flags(struct ao_scop *scop, const struct ao_node *leaf)
{
    return shields_nans(scop, leaf) ||
           (!leaf->is_speculated && arms_signal(scop, leaf, &(ao_ints){0}));
}

static void pin_to_arms(const struct ao_scop *scop, const struct ao_node *leaf)
{
    bool is_in_arm = false;
    AO_EACH (operation, leaf->operations) {
        bool is_branch = operation->kind == AO_OPERATION_BRANCH;
        operation->is_pinned = is_in_arm &&
                               (is_branch || operation->kind == AO_OPERATION_COMPUTE) &&
                               scop->fn->insns[operation->insn].flags & AO_INSN_SIGNALS;
        is_in_arm |= is_branch;
    }
}

void ao_protect_flags(struct ao_scop *scop)
{
    ao_ints checked = {0};
    ao_nodes leaves = ao_leaves(scop, scop->root);
    AO_EACH (leaf, leaves) {
        ao_ints bounds = {0};
        if (!leaf->depth || leaf->is_speculated)
            continue;
        if (arms_signal(scop, leaf, &bounds)) {
            pin_to_arms(scop, leaf);
            continue;
        }
        AO_EACH (value, bounds) {
            if (ao_has_item(checked, value))
                continue;
            AO_PUSH(&scop->pool, checked, value);
            int symbol =
                ao_add_symbol(scop, (struct ao_symbol){.kind = AO_SYMBOL_OUTSIDE,
                                                       .value = value,
                                                       .type = scop->fn->values[value].type,
                                                       .position = -1,
                                                       .is_used = true});
            ao_add_check(scop, AO_CHECK_NUMBER, AO_BECAUSE_RANGE, ao_symbol_poly(scop, symbol));
        }
    }
}

bool ao_may_signal_in_vectors(struct ao_scop *scop, const struct ao_node *leaf)
{
    ao_ints bounds = {0};
    return arms_signal(scop, leaf, &bounds) || bounds.n;
}
