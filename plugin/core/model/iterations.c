/* How often the loops of the source run. */
#include "model/scop.h"

static double guess_trips(const struct ao_node *loop)
{
    ao_poly span = loop->is_loop && loop->parent ? ao_poly_sub(loop->last, loop->first) : NULL;
    if (!span)
        return 1;
    double trips = ao_poly_is_constant(span) ? (double)ao_poly_constant_term(span) + 1 : 1;
    for (int i = 0; i < span->n; i++) {
        double term = 1;
        for (int d = 0; d < span->at[i].degree; d++)
            term *= AO_USUAL_SIZE;
        trips = term > trips ? term : trips;
    }
    return trips;
}

static double guess_within(const struct ao_node *node)
{
    double busiest = 1;
    AO_EACH (child, node->children) {
        double each = guess_within(child);
        busiest = each > busiest ? each : busiest;
    }
    return busiest * guess_trips(node);
}

double ao_guess_iterations(const struct ao_node *node)
{
    double iterations = guess_within(node);
    for (const struct ao_node *outer = node->parent; outer; outer = outer->parent)
        iterations *= guess_trips(outer);
    return iterations;
}

static int height_of(const struct ao_node *node)
{
    int height = 0;
    AO_EACH (child, node->children) {
        int below = height_of(child);
        height = below > height ? below : height;
    }
    return height + node->is_loop;
}

static ao_poly in_bounding_box(ao_poly count, const struct ao_node *loop)
{
    for (const struct ao_node *outer = loop; count && outer->parent; outer = outer->parent) {
        bool shrinks = ao_poly_trend(ao_poly_coefficient(count, outer->depth)) < 0;
        count = ao_poly_substitute(count, outer->depth, shrinks ? outer->first : outer->last);
    }
    return count;
}

ao_poly ao_extent(struct ao_scop *scop, const struct ao_node *loop)
{
    return loop->parent
               ? in_bounding_box(ao_poly_offset(ao_poly_sub(loop->last, loop->first), 1), loop)
               : ao_number(scop, 1);
}

ao_poly ao_iterations(struct ao_scop *scop, const struct ao_node *loop)
{
    const struct ao_node *tallest = NULL;
    AO_EACH (child, loop->children)
        if (child->is_loop && (!tallest || height_of(child) > height_of(tallest)))
            tallest = child;
    ao_poly count = loop->share                           ? loop->share
                    : loop->parent && loop->parent->share ? ao_number(scop, 1)
                                                          : ao_extent(scop, loop);
    return tallest ? ao_poly_mul(count, ao_iterations(scop, tallest)) : count;
}
