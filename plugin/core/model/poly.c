#include "model/poly.h"

#include <stdlib.h>
#include <string.h>

int64_t ao_gcd(int64_t a, int64_t b)
{
    return b ? ao_gcd(b, a % b) : llabs(a);
}

/* Positive if `a` comes first. */
static int compare_terms(const struct ao_term *a, const struct ao_term *b)
{
    if (a->degree != b->degree)
        return a->degree - b->degree;
    for (int i = 0; i < a->degree; i++)
        if (a->symbols[i] != b->symbols[i])
            return a->symbols[i] - b->symbols[i];
    return 0;
}

bool ao_term_same_symbols(const struct ao_term *a, const struct ao_term *b)
{
    return compare_terms(a, b) == 0;
}

/* Terms being summed, in order. */
struct sum {
    struct ao_term at[AO_MAX_TERMS];
    int n;
    bool overflowed;
};

static void start_sum(struct sum *sum, ao_poly first)
{
    sum->overflowed = false;
    sum->n = first ? first->n : 0;
    if (first)
        memcpy(sum->at, first->at, first->n * sizeof *first->at);
}

static void add_term(struct sum *sum, struct ao_term term)
{
    int i = 0;
    while (i < sum->n && compare_terms(&sum->at[i], &term) > 0)
        i++;
    if (i < sum->n && compare_terms(&sum->at[i], &term) == 0) {
        sum->overflowed |=
            __builtin_add_overflow(sum->at[i].coefficient, term.coefficient, &term.coefficient);
        sum->n--;
        memmove(sum->at + i, sum->at + i + 1, (sum->n - i) * sizeof term);
    }
    /* Excluding the least integer lets every coefficient be negated. */
    sum->overflowed |= sum->n == AO_MAX_TERMS || term.coefficient == INT64_MIN;
    if (term.coefficient == 0 || sum->overflowed)
        return;
    memmove(sum->at + i + 1, sum->at + i, (sum->n - i) * sizeof term);
    sum->at[i] = term;
    sum->n++;
}

static ao_poly finish_sum(struct ao_pool *pool, const struct sum *sum)
{
    if (sum->overflowed)
        return NULL;
    struct ao_polynomial *p = ao_pool_alloc(pool, sizeof *p + sum->n * sizeof *sum->at);
    p->pool = pool;
    p->n = sum->n;
    memcpy(p->at, sum->at, sum->n * sizeof *sum->at);
    return p;
}

static void add_product(struct sum *sum, const struct ao_term *a, const struct ao_term *b)
{
    struct ao_term product = {.degree = a->degree + b->degree};
    sum->overflowed |= product.degree > AO_MAX_DEGREE ||
                       __builtin_mul_overflow(a->coefficient, b->coefficient, &product.coefficient);
    if (sum->overflowed)
        return;
    for (int i = 0, j = 0; i + j < product.degree;) {
        bool from_a = j == b->degree || (i < a->degree && a->symbols[i] > b->symbols[j]);
        product.symbols[i + j] = from_a ? a->symbols[i] : b->symbols[j];
        i += from_a;
        j += !from_a;
    }
    add_term(sum, product);
}

ao_poly ao_poly_term(struct ao_pool *pool, struct ao_term term)
{
    struct sum sum;
    start_sum(&sum, NULL);
    add_term(&sum, term);
    return finish_sum(pool, &sum);
}

ao_poly ao_poly_constant(struct ao_pool *pool, int64_t constant)
{
    return ao_poly_term(pool, (struct ao_term){.coefficient = constant});
}

ao_poly ao_poly_symbol(struct ao_pool *pool, int symbol)
{
    return ao_poly_term(pool, (struct ao_term){1, 1, {(uint16_t)symbol}});
}

static ao_poly add_multiple(ao_poly a, ao_poly b, int64_t factor)
{
    if (!a || !b)
        return NULL;
    struct sum sum;
    start_sum(&sum, a);
    for (int i = 0; i < b->n; i++)
        add_product(&sum, &b->at[i], &(struct ao_term){.coefficient = factor});
    return finish_sum(a->pool, &sum);
}

ao_poly ao_poly_add(ao_poly a, ao_poly b)
{
    return add_multiple(a, b, 1);
}

ao_poly ao_poly_sub(ao_poly a, ao_poly b)
{
    return add_multiple(a, b, -1);
}

ao_poly ao_poly_mul(ao_poly a, ao_poly b)
{
    if (!a || !b)
        return NULL;
    struct sum sum;
    start_sum(&sum, NULL);
    for (int i = 0; i < a->n; i++)
        for (int j = 0; j < b->n; j++)
            add_product(&sum, &a->at[i], &b->at[j]);
    return finish_sum(a->pool, &sum);
}

ao_poly ao_poly_scale(ao_poly p, int64_t factor)
{
    return p && factor != 1 ? ao_poly_mul(p, ao_poly_constant(p->pool, factor)) : p;
}

ao_poly ao_poly_offset(ao_poly p, int64_t constant)
{
    return p && constant ? ao_poly_add(p, ao_poly_constant(p->pool, constant)) : p;
}

/* Replaces symbols `first` to `first + count - 1`. */
static ao_poly replace(ao_poly p, int first, const ao_poly *replacements, int count)
{
    if (!p)
        return NULL;
    struct sum sum;
    start_sum(&sum, NULL);
    for (int i = 0; i < p->n; i++) {
        struct ao_term kept = {.coefficient = p->at[i].coefficient};
        ao_poly replaced = NULL;
        for (int d = 0; d < p->at[i].degree; d++) {
            int at = p->at[i].symbols[d] - first;
            if (at < 0 || at >= count) {
                kept.symbols[kept.degree++] = p->at[i].symbols[d];
                continue;
            }
            replaced = replaced ? ao_poly_mul(replaced, replacements[at]) : replacements[at];
            if (!replaced)
                return NULL;
        }
        if (!replaced)
            add_term(&sum, kept);
        for (int j = 0; replaced && j < replaced->n; j++)
            add_product(&sum, &kept, &replaced->at[j]);
    }
    return finish_sum(p->pool, &sum);
}

ao_poly ao_poly_substitute(ao_poly p, int symbol, ao_poly replacement)
{
    return ao_poly_mentions(p, symbol) ? replace(p, symbol, &replacement, 1) : p;
}

ao_poly ao_poly_compose(ao_poly p, const ao_poly *replacements, int count)
{
    return replace(p, 0, replacements, count);
}

ao_poly ao_poly_from(ao_poly p, int first_kept)
{
    if (!p)
        return NULL;
    struct sum sum;
    start_sum(&sum, NULL);
    for (int i = 0; i < p->n; i++)
        if (!p->at[i].degree || p->at[i].symbols[p->at[i].degree - 1] >= first_kept)
            sum.at[sum.n++] = p->at[i];
    return finish_sum(p->pool, &sum);
}

static bool divide_term(const struct ao_term *term, const struct ao_term *divisor,
                        struct ao_term *quotient)
{
    *quotient = (struct ao_term){.coefficient = term->coefficient / divisor->coefficient};
    int matched = 0;
    for (int i = 0; i < term->degree; i++)
        if (matched < divisor->degree && term->symbols[i] == divisor->symbols[matched])
            matched++;
        else
            quotient->symbols[quotient->degree++] = term->symbols[i];
    return matched == divisor->degree && term->coefficient % divisor->coefficient == 0;
}

ao_poly ao_poly_coefficient(ao_poly p, int symbol)
{
    if (!p)
        return NULL;
    struct sum sum;
    struct ao_term quotient;
    start_sum(&sum, NULL);
    for (int i = 0; i < p->n; i++)
        if (divide_term(&p->at[i], &(struct ao_term){1, 1, {(uint16_t)symbol}}, &quotient))
            add_term(&sum, quotient);
    ao_poly coefficient = finish_sum(p->pool, &sum);
    return ao_poly_mentions(coefficient, symbol) ? NULL : coefficient;
}

ao_poly ao_poly_divide(ao_poly p, ao_poly divisor, ao_poly *remainder)
{
    *remainder = NULL;
    if (!p || !divisor || !divisor->n)
        return NULL;
    ao_poly quotient = ao_poly_constant(p->pool, 0);
    /* Each step removes term i and changes only later ones. */
    for (int i = 0; p && i < p->n;) {
        struct ao_term term;
        if (!divide_term(&p->at[i], &divisor->at[0], &term)) {
            i++;
            continue;
        }
        ao_poly part = ao_poly_term(p->pool, term);
        quotient = ao_poly_add(quotient, part);
        p = ao_poly_sub(p, ao_poly_mul(part, divisor));
    }
    *remainder = quotient ? p : NULL;
    return p ? quotient : NULL;
}

ao_poly ao_poly_exact_quotient(ao_poly p, ao_poly divisor)
{
    ao_poly remainder, quotient = ao_poly_divide(p, divisor, &remainder);
    return ao_poly_is_zero(remainder) ? quotient : NULL;
}

bool ao_poly_equal(ao_poly a, ao_poly b)
{
    if (!a || !b || a->n != b->n)
        return false;
    for (int i = 0; i < a->n; i++)
        if (a->at[i].coefficient != b->at[i].coefficient || compare_terms(&a->at[i], &b->at[i]))
            return false;
    return true;
}

bool ao_polys_equal(ao_polys a, ao_polys b)
{
    AO_EACH (p, a)
        if (a.n != b.n || !ao_poly_equal(p, b.at[p_at]))
            return false;
    return a.n == b.n;
}

bool ao_poly_is_constant(ao_poly p)
{
    return p && (p->n == 0 || p->at[0].degree == 0);
}

bool ao_poly_is_zero(ao_poly p)
{
    return p && p->n == 0;
}

bool ao_poly_mentions(ao_poly p, int symbol)
{
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++)
            if (p->at[i].symbols[d] == symbol)
                return true;
    return false;
}

int64_t ao_poly_constant_term(ao_poly p)
{
    return p && p->n && p->at[p->n - 1].degree == 0 ? p->at[p->n - 1].coefficient : 0;
}

int ao_poly_as_symbol(ao_poly p)
{
    bool is_symbol = p && p->n == 1 && p->at[0].degree == 1 && p->at[0].coefficient == 1;
    return is_symbol ? p->at[0].symbols[0] : -1;
}

int64_t ao_poly_content(ao_poly p)
{
    int64_t content = 0;
    for (int i = 0; p && i < p->n; i++)
        content = ao_gcd(content, p->at[i].coefficient);
    return content;
}

int ao_poly_trend(ao_poly p)
{
    if (!p || !p->n)
        return 0;
    for (int i = 1; i < p->n && p->at[i].degree == p->at[0].degree; i++)
        if ((p->at[i].coefficient > 0) != (p->at[0].coefficient > 0))
            return 0;
    return p->at[0].coefficient > 0 ? 1 : -1;
}
