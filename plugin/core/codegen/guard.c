/* Code for the guard: the checks, the fields that they let it load, and last the allocations,
   which are its only side effect. Also the releases that end the fast path. */
#include "codegen/lowering.h"

#include "model/assumptions.h"

/* Above a half, the fast path comes first in the code, and gets a debugger's breakpoints. */
#define LARGE_ENOUGH 0.7
/* Beside a mere call, the fallback should come first and get the registers. */
#define LARGE_ENOUGH_TO_CALL 0.1

enum {
    MADE_UP_ADDRESS = 1 << 20 /* of a buffer that is gone, for code that only compares it */
};

/* Splits `p` into two sums, to compare them without subtracting. */
static void compare_sides(struct ao_lowering *lowering, enum ao_compare compare, ao_poly p,
                          double probability)
{
    struct ao_scop *scop = lowering->scop;
    if (!ao_poly_is_zero(p))
        p = ao_poly_exact_quotient(p, ao_number(scop, ao_poly_content(p)));
    ao_poly added = ao_number(scop, 0);
    for (int i = 0; i < p->n && p->at[i].degree; i++)
        if (p->at[i].coefficient > 0)
            added = ao_poly_add(added, ao_poly_term(&scop->pool, p->at[i]));
    if (!added->n)
        added = ao_number(scop, ao_poly_constant_term(p));
    ao_operand left = ao_lower_exact(lowering, added);
    ao_operand right = ao_lower_exact(lowering, ao_poly_sub(added, p));
    ao_build_unless(lowering->builder, compare, left, right, probability,
                    ao_build_fallback(lowering->builder));
}

/* What a check has found spares later arithmetic its overflow tests. */
static void narrow_interval(struct ao_lowering *lowering, ao_poly p)
{
    struct ao_interval *interval = &lowering->intervals[p->at[0].symbols[0]];
    double bound = -(double)ao_poly_constant_term(p) / (double)p->at[0].coefficient;
    if (p->at[0].coefficient > 0 && bound > interval->least)
        interval->least = bound;
    if (p->at[0].coefficient < 0 && bound < interval->greatest)
        interval->greatest = bound;
}

/* The least or greatest of `candidates`, less `origin`. */
static ao_operand extreme(struct ao_lowering *lowering, ao_polys candidates, ao_poly origin,
                          enum ao_op op)
{
    ao_operand best = NULL;
    AO_EACH (candidate, candidates) {
        ao_operand value = ao_lower_exact(lowering, ao_poly_sub(candidate, origin));
        best = best ? ao_build_binary(lowering->builder, op, best, value) : value;
    }
    return ao_build_convert(lowering->builder, lowering->wide_type, best);
}

void ao_lower_span(struct ao_lowering *lowering, const struct ao_bounds *span, ao_operand *start,
                   ao_operand *length)
{
    struct ao_builder *builder = lowering->builder;
    ao_poly origin = span->lows.at[0];
    ao_operand low = extreme(lowering, span->lows, origin, AO_OP_MIN);
    ao_lower_symbols(lowering, origin);
    *start = ao_build_binary(builder, AO_OP_ADD,
                             ao_lower_poly(lowering, origin, lowering->wide_type), low);
    *length =
        ao_build_binary(builder, AO_OP_SUB, extreme(lowering, span->highs, origin, AO_OP_MAX), low);
}

/* Two spans overlap if the first one's end lies no further past the second one's start than both
   are long. One unsigned comparison says so, and keeps few values live. */
void ao_check_apart(struct ao_lowering *lowering, const ao_operand starts[2],
                    const ao_operand lengths[2], double probability)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand distance = ao_build_binary(builder, AO_OP_SUB, starts[0], starts[1]);
    ao_operand past = ao_build_binary(builder, AO_OP_ADD, distance, lengths[0]);
    ao_build_unless(builder, AO_GT, past,
                    ao_build_binary(builder, AO_OP_ADD, lengths[0], lengths[1]), probability,
                    ao_build_fallback(builder));
}

static void check_no_alias(struct ao_lowering *lowering, const struct ao_bounds spans[2])
{
    ao_operand starts[2], lengths[2];
    for (int i = 0; i < 2; i++)
        ao_lower_span(lowering, &spans[i], &starts[i], &lengths[i]);
    ao_check_apart(lowering, starts, lengths, AO_CHECK_HOLDS);
}

static void check_apart_or_same(struct ao_lowering *lowering, const struct ao_check *check)
{
    struct ao_builder *builder = lowering->builder;
    ao_label same = ao_build_label(builder);
    ao_lower_symbols(lowering, check->unless_zero);
    for (const struct ao_bounds *span = check->spans; span < check->spans + 2; span++) {
        AO_EACH (low, span->lows)
            ao_lower_symbols(lowering, low);
        AO_EACH (high, span->highs)
            ao_lower_symbols(lowering, high);
    }
    ao_build_unless(builder, AO_NE,
                    ao_lower_poly(lowering, check->unless_zero, lowering->wide_type),
                    ao_build_integer(lowering->wide_type, 0), AO_USUALLY, same);
    /* Whatever the comparison computes is not there on the way around it. */
    struct ao_lowering aside = *lowering;
    aside.products.n = 0;
    aside.products.at = NULL;
    AO_EACH (product, lowering->products)
        AO_PUSH(&lowering->scop->pool, aside.products, product);
    check_no_alias(&aside, check->spans);
    ao_build_place(builder, same);
}

static void repeat_branch(struct ao_lowering *lowering, const struct ao_check *check)
{
    const struct ao_function *fn = lowering->scop->fn;
    struct ao_type type = fn->values[fn->insns[check->insn].args[0]].type;
    ao_lower_symbols(lowering, check->poly);
    ao_lower_symbols(lowering, check->other);
    ao_operand args[2];
    args[0] = ao_lower_poly(lowering, check->poly, type);
    args[1] = ao_lower_poly(lowering, check->other, type);
    ao_label ways[2];
    ways[check->way] = ao_build_label(lowering->builder);
    ways[!check->way] = ao_build_fallback(lowering->builder);
    ao_build_branch_like(lowering->builder, check->insn, args, ways[0], ways[1]);
    ao_build_place(lowering->builder, ways[check->way]);
}

static void check_number(struct ao_lowering *lowering, ao_poly real)
{
    struct ao_type type = lowering->scop->symbols.at[ao_poly_as_symbol(real)].type;
    ao_operand value = ao_lower_poly(lowering, real, type);
    ao_build_unless(lowering->builder, AO_EQ, value, value, AO_CHECK_HOLDS,
                    ao_build_fallback(lowering->builder));
}

static void check_either(struct ao_lowering *lowering, const struct ao_check *check,
                         double probability)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand first = ao_lower_exact(lowering, check->poly);
    ao_operand second = ao_lower_exact(lowering, check->other);
    ao_build_unless(builder, AO_GE, ao_build_binary(builder, AO_OP_MAX, first, second),
                    ao_build_integer(lowering->signed_type, 0), probability,
                    ao_build_fallback(builder));
}

static void lower_check(struct ao_lowering *lowering, const struct ao_check *check,
                        double probability)
{
    static const enum ao_compare compares[] = {
        [AO_CHECK_NONNEGATIVE] = AO_GE, [AO_CHECK_ZERO] = AO_EQ, [AO_CHECK_NONZERO] = AO_NE};
    if (check->unless_zero)
        check_apart_or_same(lowering, check);
    else if (check->kind == AO_CHECK_NO_ALIAS)
        check_no_alias(lowering, check->spans);
    else if (check->tables[0])
        ao_lower_row_check(lowering, check);
    else if (check->kind == AO_CHECK_BRANCH)
        repeat_branch(lowering, check);
    else if (check->kind == AO_CHECK_NUMBER)
        check_number(lowering, check->poly);
    else if (check->kind == AO_CHECK_EITHER)
        check_either(lowering, check, probability);
    else
        compare_sides(lowering, compares[check->kind], check->poly, probability);
    if (ao_bounds_one_symbol(check))
        narrow_interval(lowering, check->poly);
}

/* Inside a loop, GCC would compute the guard's later parts ahead of it, where runs that are too
   short pay for them too. So those go to the fast path's function, or work on opaque copies. */
static void keep_rest_in_place(struct ao_lowering *lowering)
{
    if (lowering->is_outlined && !lowering->scop->buffers.n && !lowering->scop->releases.n)
        ao_enter_callee(lowering);
    else
        ao_hide_integers(lowering, NULL);
}

static void lower_checks(struct ao_lowering *lowering)
{
    struct ao_scop *scop = lowering->scop;
    int last_size = AO_NONE;
    AO_EACH (check, scop->checks)
        last_size = check.reason == AO_BECAUSE_SIZE ? check_at : last_size;
    double large_enough = lowering->is_outlined ? LARGE_ENOUGH_TO_CALL : LARGE_ENOUGH;
    AO_EACH (check, scop->checks) {
        bool is_size = check.reason == AO_BECAUSE_SIZE;
        lowering->has_bounded_parameters = ao_compares_arrays(&check);
        if (ao_lies_in_loop(scop) && check_at == last_size + 1 &&
            (check_at || lowering->is_outlined))
            keep_rest_in_place(lowering);
        /* GCC would thread the guard's jumps into the fallback, and lose what it knows there. */
        if (lowering->is_outlined && !ao_lies_in_loop(scop))
            ao_hide_integers(lowering, is_size ? check.poly : NULL);
        lower_check(lowering, &check, is_size ? large_enough : AO_CHECK_HOLDS);
        large_enough = is_size ? LARGE_ENOUGH : large_enough;
    }
    lowering->has_bounded_parameters = true;
}

static void lower_operation_symbols(struct ao_lowering *lowering, ao_operations operations)
{
    AO_EACH (operation, operations) {
        ao_polys polys = ao_polys_of(lowering->scop, operation);
        AO_EACH (p, polys)
            ao_lower_symbols(lowering, p);
    }
}

static void lower_remaining_symbols(struct ao_lowering *lowering)
{
    struct ao_scop *scop = lowering->scop;
    const struct ao_allocation_plan *allocations = lowering->code->plan->allocations;
    AO_EACH (parameter, scop->parameters)
        lowering->parameters[parameter_at] =
            ao_lower_exact(lowering, ao_poly_term(&scop->pool, parameter));
    lower_operation_symbols(lowering, ao_operations_in(scop, lowering->code->root));
    lower_operation_symbols(lowering, scop->releases);
    AO_EACH (out, scop->live_outs)
        ao_lower_symbols(lowering, out.input.poly);
    AO_EACH (buffer, scop->buffers) {
        AO_EACH (arg, buffer->args)
            ao_lower_symbols(lowering, arg);
        /* This falls back if the size overflows. */
        if (allocations[buffer_at].bytes)
            ao_lower_exact(lowering, allocations[buffer_at].bytes);
    }
}

static ao_operand allocate(struct ao_lowering *lowering, const struct ao_buffer *buffer,
                           ao_poly bytes, ao_label failed)
{
    struct ao_scop *scop = lowering->scop;
    const struct ao_insn *call = &scop->fn->insns[buffer->allocation];
    ao_operand *args = AO_NEW(&scop->pool, ao_operand, call->n_args);
    ao_build_at(lowering->builder, call->location);
    if (bytes) {
        args[0] = ao_lower_poly(lowering, bytes, lowering->wide_type);
        return ao_build_library_call(lowering->builder, AO_LIBRARY_MALLOC, args);
    }
    AO_EACH (arg, buffer->args)
        args[arg_at] = ao_lower_poly(lowering, arg, scop->fn->values[call->args[arg_at]].type);
    return ao_build_allocation(lowering->builder, buffer->allocation, args, failed);
}

/* If one fails, the fallback tries again and deals with the failure as the program does. The one
   `new` that there may be comes last, so that only `free` is needed to back out. */
static void allocate_buffers(struct ao_lowering *lowering)
{
    struct ao_scop *scop = lowering->scop;
    struct ao_builder *builder = lowering->builder;
    AO_LIST(ao_operand) made = {0};
    for (int is_new = 0; is_new < 2; is_new++)
        AO_EACH (buffer, scop->buffers) {
            struct ao_allocation_plan planned = lowering->code->plan->allocations[buffer_at];
            bool keeps_new =
                scop->fn->insns[buffer->allocation].flags & AO_CALL_NEW && !planned.bytes;
            if (planned.is_removed)
                lowering->symbols[buffer->symbol] = ao_build_integer(
                    ao_build_pointer_type(), (int64_t)MADE_UP_ADDRESS * (buffer_at + 1));
            if (planned.is_removed || keeps_new != is_new)
                continue;
            ao_label succeeded = ao_build_label(builder), failed = ao_build_label(builder);
            ao_operand pointer = allocate(lowering, buffer, planned.bytes, failed);
            lowering->symbols[buffer->symbol] = pointer;
            ao_build_unless(builder, AO_EQ, pointer, ao_build_integer(ao_build_pointer_type(), 0),
                            1 - AO_CHECK_HOLDS, succeeded);
            ao_build_place(builder, failed);
            AO_EACH (earlier, made)
                ao_build_library_call(builder, AO_LIBRARY_FREE, &earlier);
            ao_build_jump(builder, ao_build_fallback(builder));
            ao_build_place(builder, succeeded);
            AO_PUSH(&scop->pool, made, pointer);
        }
}

void ao_lower_guard(struct ao_lowering *lowering)
{
    lower_checks(lowering);
    lower_remaining_symbols(lowering);
    allocate_buffers(lowering);
}

void ao_lower_releases(struct ao_lowering *lowering)
{
    AO_EACH (release, lowering->scop->releases) {
        struct ao_allocation_plan planned = {0};
        int symbol = AO_NONE;
        AO_EACH (buffer, lowering->scop->buffers)
            if (buffer->release == release->insn) {
                planned = lowering->code->plan->allocations[buffer_at];
                symbol = buffer->symbol;
            }
        ao_build_at(lowering->builder, release->location);
        if (planned.bytes)
            ao_build_library_call(lowering->builder, AO_LIBRARY_FREE, &lowering->symbols[symbol]);
        else if (!planned.is_removed)
            ao_build_like(lowering->builder, release->insn, ao_lower_inputs(lowering, release));
    }
}
