/* Polynomials with integer coefficients over numbered symbols.

   They are immutable and live in a pool. NULL stands for one that is too large to hold, and flows
   through every operation. */
#ifndef AFFOPT_POLY_H
#define AFFOPT_POLY_H

#include "support/pool.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    AO_MAX_DEGREE = 6,
    AO_MAX_TERMS = 32
};

struct ao_term {
    int64_t coefficient;
    int degree;
    uint16_t symbols[AO_MAX_DEGREE]; /* in falling order */
};

/* Terms are in falling order of degree, so a constant comes last. */
struct ao_polynomial {
    struct ao_pool *pool;
    int n;
    struct ao_term at[];
};

typedef const struct ao_polynomial *ao_poly;
typedef AO_LIST(ao_poly) ao_polys;

ao_poly ao_poly_constant(struct ao_pool *pool, int64_t constant);
ao_poly ao_poly_symbol(struct ao_pool *pool, int symbol);
ao_poly ao_poly_term(struct ao_pool *pool, struct ao_term term);

ao_poly ao_poly_add(ao_poly a, ao_poly b);
ao_poly ao_poly_sub(ao_poly a, ao_poly b);
ao_poly ao_poly_mul(ao_poly a, ao_poly b);
ao_poly ao_poly_scale(ao_poly p, int64_t factor);
ao_poly ao_poly_offset(ao_poly p, int64_t constant);
ao_poly ao_poly_substitute(ao_poly p, int symbol, ao_poly replacement);
/* Replaces symbols 0 to count - 1, all at once. */
ao_poly ao_poly_compose(ao_poly p, const ao_poly *replacements, int count);
/* The terms that mention no symbol below `first_kept`. */
ao_poly ao_poly_from(ao_poly p, int first_kept);
/* What multiplies `symbol`; NULL if it occurs squared. */
ao_poly ao_poly_coefficient(ao_poly p, int symbol);
/* Divides every term that the divisor's leading term divides. */
ao_poly ao_poly_divide(ao_poly p, ao_poly divisor, ao_poly *remainder);
/* NULL if there is a remainder. */
ao_poly ao_poly_exact_quotient(ao_poly p, ao_poly divisor);

bool ao_poly_equal(ao_poly a, ao_poly b);
bool ao_polys_equal(ao_polys a, ao_polys b);
bool ao_poly_is_constant(ao_poly p);
bool ao_poly_is_zero(ao_poly p);
bool ao_poly_mentions(ao_poly p, int symbol);
bool ao_term_same_symbols(const struct ao_term *a, const struct ao_term *b);
int64_t ao_poly_constant_term(ao_poly p);
/* The symbol that `p` is, else -1. */
int ao_poly_as_symbol(ao_poly p);
/* The greatest common divisor of the coefficients; 0 for zero. */
int64_t ao_poly_content(ao_poly p);
/* The sign of `p` when all symbols are large: 1, -1, or 0 if it is zero or its terms disagree. */
int ao_poly_trend(ao_poly p);

int64_t ao_gcd(int64_t a, int64_t b);

#endif
