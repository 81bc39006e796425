/* The least and greatest values of polynomials over loops, without isl. */
#include "model/scop.h"

enum {
    MOST_BOUNDS = 12,
    WIDEST_TABLE_INDEX = 16 /* bits of an index from data whose whole range is worth checking */
};

void ao_add_extreme(struct ao_scop *scop, ao_polys *extremes, ao_poly p, int direction)
{
    for (int i = 0; i < extremes->n; i++) {
        ao_poly beyond = ao_poly_sub(p, extremes->at[i]);
        if (ao_poly_is_constant(beyond)) {
            if (ao_poly_trend(beyond) == direction)
                extremes->at[i] = p;
            return;
        }
    }
    AO_PUSH(&scop->pool, *extremes, p);
}

void ao_bounds_add(struct ao_scop *scop, struct ao_bounds *bounds, ao_poly low, ao_poly high)
{
    bounds->is_unknown |=
        !low || !high || bounds->lows.n > MOST_BOUNDS || bounds->highs.n > MOST_BOUNDS;
    if (bounds->is_unknown)
        return;
    ao_add_extreme(scop, &bounds->lows, low, -1);
    ao_add_extreme(scop, &bounds->highs, high, 1);
}

/* The greatest (direction 1) or least value of `p` while `symbol` goes from `first` to `last`. */
static ao_poly extreme_over(struct ao_scop *scop, struct ao_bounds *bounds, ao_poly p, int symbol,
                            const ao_poly range[2], int direction)
{
    ao_poly step = ao_poly_coefficient(p, symbol);
    if (!ao_is_invariant(scop, step))
        return NULL;
    int sign = ao_poly_trend(step) < 0 ? -1 : 1;
    if (!ao_poly_is_constant(step))
        ao_add_extreme(scop, &bounds->steps, ao_poly_scale(step, sign), -1);
    return ao_poly_substitute(p, symbol, range[sign == direction]);
}

ao_poly ao_extreme(struct ao_scop *scop, struct ao_bounds *bounds, const struct ao_node *node,
                   ao_poly p, int direction)
{
    for (int s = 0; p && s < scop->symbols.n && ao_kinds(scop, p) & AO_SYMBOL_DATA; s++) {
        const struct ao_symbol *symbol = &scop->symbols.at[s];
        if (symbol->kind != AO_SYMBOL_DATA || !ao_poly_mentions(p, s))
            continue;
        if (symbol->type.bits > WIDEST_TABLE_INDEX)
            return NULL;
        int64_t least, greatest;
        ao_symbol_range(symbol, &least, &greatest);
        p = extreme_over(scop, bounds, p, s,
                         (ao_poly[]){ao_number(scop, least), ao_number(scop, greatest)}, direction);
    }
    for (; p && node->parent; node = node->parent)
        if (node->is_loop)
            p = extreme_over(scop, bounds, p, node->depth, (ao_poly[]){node->first, node->last},
                             direction);
    return p;
}

void ao_bounds_cover(struct ao_scop *scop, struct ao_bounds *bounds, const struct ao_node *node,
                     ao_poly low, ao_poly high)
{
    low = ao_extreme(scop, bounds, node, low, -1);
    ao_bounds_add(scop, bounds, low, ao_extreme(scop, bounds, node, high, 1));
}

int64_t ao_ceiling(struct ao_scop *scop, const struct ao_node *node, ao_poly p)
{
    struct ao_bounds bounds = {0};
    ao_poly greatest = ao_extreme(scop, &bounds, node, p, 1);
    return ao_poly_is_constant(greatest) && !bounds.steps.n ? ao_poly_constant_term(greatest)
                                                            : INT64_MAX;
}
