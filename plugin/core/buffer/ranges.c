#include "buffer/ranges.h"

static const struct ao_size unknown = {0};

struct ao_size ao_size_exactly(uint64_t constant)
{
    return (struct ao_size){true, true, constant, constant, .extra = constant};
}

struct ao_size ao_size_of_parameter(int position, uint64_t least, uint64_t most)
{
    return (struct ao_size){true, true, least, most, 1U << position, 1U << position, 1, 0};
}

static struct ao_size between(uint64_t low, uint64_t high)
{
    return low == high ? ao_size_exactly(low) : (struct ao_size){true, .low = low, .high = high};
}

static bool is_constant(struct ao_size size)
{
    return size.has_form && !size.factors;
}

static struct ao_size add(struct ao_size left, struct ao_size right)
{
    if (is_constant(left) && !is_constant(right))
        return add(right, left);
    if (__builtin_add_overflow(left.high, right.high, &left.high))
        return unknown;
    left.low += right.low;
    left.extra += right.extra;
    left.has_form &= is_constant(right);
    return left;
}

static struct ao_size multiply(struct ao_size left, struct ao_size right)
{
    if (is_constant(left) && !is_constant(right))
        return multiply(right, left);
    if (__builtin_mul_overflow(left.high, right.high, &left.high))
        return unknown;
    left.low *= right.low;
    left.has_form &= is_constant(right) || (right.has_form && !left.extra && !right.extra &&
                                            !(left.factors & right.factors));
    left.scale *= is_constant(right) ? right.extra : right.scale;
    left.extra *= right.extra;
    left.factors |= right.factors;
    return left;
}

static struct ao_size larger_or_smaller(enum ao_op op, struct ao_size left, struct ao_size right)
{
    if (left.high <= right.low)
        return op == AO_OP_MAX ? right : left;
    if (right.high <= left.low)
        return op == AO_OP_MAX ? left : right;
    return unknown;
}

static struct ao_size combine_bits(enum ao_op op, struct ao_size left, struct ao_size right)
{
    if (is_constant(left) && is_constant(right))
        return ao_size_exactly(op == AO_OP_OR ? left.low | right.low : left.low & right.low);
    if (op == AO_OP_AND)
        return between(0, left.high < right.high ? left.high : right.high);
    return between(left.low > right.low ? left.low : right.low,
                   UINT64_MAX >> __builtin_clzll(left.high | right.high | 1));
}

static struct ao_size compute(enum ao_op op, struct ao_size left, struct ao_size right)
{
    bool is_shift = is_constant(right) && right.low < 64;
    switch (op) {
    case AO_OP_ADD:
        return add(left, right);
    case AO_OP_MUL:
        return multiply(left, right);
    case AO_OP_SHL:
        return is_shift ? multiply(left, ao_size_exactly(UINT64_C(1) << right.low)) : unknown;
    case AO_OP_SHR:
        return is_shift ? between(left.low >> right.low, left.high >> right.low) : unknown;
    case AO_OP_DIV:
        return right.low ? between(left.low / right.high, left.high / right.low) : unknown;
    case AO_OP_MIN:
    case AO_OP_MAX:
        return larger_or_smaller(op, left, right);
    case AO_OP_AND:
    case AO_OP_OR:
        return combine_bits(op, left, right);
    default:
        return unknown;
    }
}

struct ao_size ao_size_compute(enum ao_op op, struct ao_size left, struct ao_size right)
{
    if (op == AO_OP_CONVERT)
        return left;
    struct ao_size result = left.is_known && right.is_known ? compute(op, left, right) : unknown;
    result.depends = left.depends | right.depends;
    return result;
}

struct ao_size ao_size_compare(enum ao_compare compare, struct ao_size left, struct ao_size right)
{
    bool may_be_less = left.low < right.high;
    bool may_be_more = left.high > right.low;
    bool may_be_equal = left.low <= right.high && right.low <= left.high;
    bool holds_if_less = compare == AO_LT || compare == AO_LE || compare == AO_NE;
    bool holds_if_more = compare == AO_GT || compare == AO_GE || compare == AO_NE;
    bool holds_if_equal = compare == AO_EQ || compare == AO_LE || compare == AO_GE;
    bool may_hold = (may_be_less && holds_if_less) || (may_be_more && holds_if_more) ||
                    (may_be_equal && holds_if_equal);
    bool may_fail = (may_be_less && !holds_if_less) || (may_be_more && !holds_if_more) ||
                    (may_be_equal && !holds_if_equal);
    if (!left.is_known || !right.is_known || may_hold == may_fail)
        return unknown;
    struct ao_size result = ao_size_exactly(may_hold);
    result.depends = left.depends | right.depends;
    return result;
}

uint64_t ao_type_most(struct ao_type type)
{
    return UINT64_MAX >> (64 - type.bits) >> !type.is_unsigned;
}

struct ao_size ao_size_fit(struct ao_size size, struct ao_type type)
{
    return type.kind == AO_TYPE_INTEGER && size.high <= ao_type_most(type) ? size : unknown;
}

bool ao_size_equal(struct ao_size a, struct ao_size b)
{
    return a.has_form && b.has_form && a.factors == b.factors && a.extra == b.extra &&
           (!a.factors || a.scale == b.scale);
}
