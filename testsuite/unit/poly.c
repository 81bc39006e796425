/* Polynomial arithmetic. */
#include "model/poly.h"
#include "unit.h"

static struct ao_pool pool;
static ao_poly i, j, m, n;

static ao_poly number(int64_t constant)
{
    return ao_poly_constant(&pool, constant);
}

static void has_one_form_for_each_polynomial(void)
{
    ao_poly product = ao_poly_mul(ao_poly_add(m, n), ao_poly_sub(m, n));
    CHECK(ao_poly_equal(product, ao_poly_sub(ao_poly_mul(m, m), ao_poly_mul(n, n))));
    CHECK(ao_poly_is_zero(ao_poly_sub(ao_poly_mul(i, m), ao_poly_mul(m, i))));
    CHECK_INT(ao_poly_as_symbol(ao_poly_sub(ao_poly_add(i, j), i)), 1);
    CHECK_INT(ao_poly_constant_term(ao_poly_offset(m, -7)), -7);
    CHECK_INT(ao_poly_content(ao_poly_offset(ao_poly_scale(m, -12), 8)), 4);
}

static void substitutes_all_at_once(void)
{
    ao_poly address = ao_poly_add(ao_poly_mul(i, m), j);
    ao_poly swapped = ao_poly_compose(address, (ao_poly[]){j, i}, 2);
    CHECK(ao_poly_equal(swapped, ao_poly_add(ao_poly_mul(j, m), i)));
    CHECK(ao_poly_equal(ao_poly_coefficient(address, 0), m));
    CHECK(!ao_poly_coefficient(ao_poly_mul(i, i), 0));
    CHECK(ao_poly_equal(ao_poly_from(ao_poly_add(address, n), 2), n));
}

static void divides_addresses_into_subscripts(void)
{
    ao_poly stride = ao_poly_offset(m, 1), rest;
    ao_poly address = ao_poly_add(ao_poly_mul(ao_poly_offset(i, -2), stride), j);
    CHECK(ao_poly_equal(ao_poly_divide(address, stride, &rest), ao_poly_offset(i, -2)));
    CHECK(ao_poly_equal(rest, j));
    CHECK(!ao_poly_exact_quotient(address, stride));
    CHECK(!ao_poly_exact_quotient(address, number(0)));
}

static void knows_the_sign_for_large_sizes(void)
{
    CHECK_INT(ao_poly_trend(ao_poly_offset(m, -100)), 1);
    CHECK_INT(ao_poly_trend(ao_poly_sub(n, ao_poly_mul(m, m))), -1);
    CHECK_INT(ao_poly_trend(ao_poly_sub(n, m)), 0);
}

static void gives_up_rather_than_overflow(void)
{
    CHECK(!ao_poly_scale(number(INT64_MAX), 2));
    CHECK(!ao_poly_offset(number(-INT64_MAX), -1));
    ao_poly power = m, sum = number(0);
    for (int d = 0; d < AO_MAX_DEGREE; d++)
        power = ao_poly_mul(power, m);
    CHECK(!power);
    for (int s = 0; s <= AO_MAX_TERMS; s++)
        sum = ao_poly_add(sum, ao_poly_symbol(&pool, s));
    CHECK(!sum);
    CHECK(!ao_poly_add(sum, m) && !ao_poly_equal(sum, sum) && !ao_poly_is_constant(sum));
}

int main(void)
{
    i = ao_poly_symbol(&pool, 0);
    j = ao_poly_symbol(&pool, 1);
    m = ao_poly_symbol(&pool, 2);
    n = ao_poly_symbol(&pool, 3);
    has_one_form_for_each_polynomial();
    substitutes_all_at_once();
    divides_addresses_into_subscripts();
    knows_the_sign_for_large_sizes();
    gives_up_rather_than_overflow();
    ao_pool_free(&pool);
    return 0;
}
