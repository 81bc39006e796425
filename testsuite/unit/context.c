/* A context rules out just what no point of it satisfies, with isl's help or without. */
#include "model/context.h"
#include "model/relations.h"
#include "unit.h"

enum {
    SYMBOLS = 3,
    REACH = 4,
    SIDE = 2 * REACH + 1,
    POINTS = SIDE * SIDE * SIDE
};

static int64_t draw(int least, int greatest)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return least + (int64_t)(state >> 16) % (greatest - least + 1);
}

static ao_poly parameter(struct ao_scop *scop, int index)
{
    return ao_symbol_poly(scop, AO_N_COUNTERS + index);
}

static ao_poly random_constraint(struct ao_scop *scop)
{
    ao_poly p = ao_number(scop, draw(-8, 8));
    for (int s = 0; s < SYMBOLS; s++)
        if (draw(0, 1))
            p = ao_poly_add(p, ao_poly_scale(parameter(scop, s), draw(-2, 2)));
    return p;
}

static bool holds_at(ao_poly p, int point)
{
    const int values[SYMBOLS] = {point % SIDE, point / SIDE % SIDE, point / SIDE / SIDE};
    int64_t sum = ao_poly_constant_term(p);
    for (int i = 0; i < p->n && p->at[i].degree; i++)
        sum += p->at[i].coefficient * (values[p->at[i].symbols[0] - AO_N_COUNTERS] - REACH);
    return sum >= 0;
}

static void start(struct ao_scop *scop, isl_ctx *ctx)
{
    ao_start_isl(scop, ctx);
    for (int s = 0; s < AO_N_COUNTERS + SYMBOLS; s++) {
        struct ao_symbol symbol = {.kind =
                                       s < AO_N_COUNTERS ? AO_SYMBOL_COUNTER : AO_SYMBOL_OUTSIDE,
                                   .value = AO_NONE,
                                   .type = {.kind = AO_TYPE_INTEGER, .bits = 32}};
        AO_PUSH(&scop->pool, scop->symbols, symbol);
    }
    for (int s = 0; s < SYMBOLS; s++) {
        ao_add_fact(scop, ao_poly_offset(parameter(scop, s), REACH));
        ao_add_fact(scop, ao_poly_sub(ao_number(scop, REACH), parameter(scop, s)));
    }
}

static void narrow_at_random(struct ao_scop *scop)
{
    bool is_out[POINTS] = {false};
    for (int step = 0; step < 12; step++) {
        ao_poly p = random_constraint(scop);
        bool can_hold = false;
        for (int point = 0; point < POINTS; point++)
            can_hold |= !is_out[point] && holds_at(p, point);
        CHECK(ao_rules_out(scop, &scop->context, p) == !can_hold);
        CHECK(ao_is_empty(ao_in_context(scop, ao_nonnegative_set(scop, p, 0))) == !can_hold);
        if (!can_hold)
            continue;
        ao_constrain(scop, &scop->context, p);
        for (int point = 0; point < POINTS; point++)
            is_out[point] |= !holds_at(p, point);
    }
}

int main(void)
{
    isl_ctx *ctx = isl_ctx_alloc();
    for (int round = 0; round < 300; round++) {
        struct ao_scop scop = {0};
        start(&scop, ctx);
        narrow_at_random(&scop);
        ao_stop_isl(&scop);
        ao_pool_free(&scop.pool);
    }
    isl_ctx_free(ctx);
}
