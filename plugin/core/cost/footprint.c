/* The cache lines that loops touch, and what it costs to fetch them. A walk down a column costs
   more for each line than one along a row, as no prefetcher follows it, and its lines crowd few
   sets. */
#include "cost/parts.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_FOLLOWED_STREAMS = 16,
    SHORT_RUN = 256, /* bytes in a row, below which a walk counts as scattered */
    NEAR_ROWS = 8
};

/* Cycles for each line, along a row and scattered. */
#define FIRST_MISS 1.5
#define FIRST_MISS_SCATTERED 4.0
#define SECOND_MISS 5.0
#define SECOND_MISS_SCATTERED 18.0
/* Memory that the region has just allocated may still have to be mapped. */
#define FRESH_LINE 8.0
/* Strips follow on from each other, although the last one makes them shorter on average. */
#define WHOLE_STRIP 1.25
/* A prefetcher runs on past a strip's end, and fetches lines that are not wanted yet. */
#define STRIP_SCATTER 0.15
#define SCATTERED_ROOM 3.0

/* The depth of the innermost loop in which `a` comes to the lines of `b`; AO_NONE if none. */
static int joining_depth(const struct ao_stream *a, const struct ao_stream *b, int line_bytes)
{
    ao_poly gap = ao_poly_from(ao_poly_sub(a->access->address, b->access->address), AO_N_COUNTERS);
    if (ao_poly_is_constant(gap) && llabs(ao_poly_constant_term(gap)) <= line_bytes)
        return AO_N_COUNTERS;
    for (int d = a->access->leaf->depth - 1; d >= 0; d--) {
        ao_poly rest, rows = ao_poly_divide(gap, ao_poly_coefficient(a->access->address, d), &rest);
        if (ao_poly_is_constant(rows) && llabs(ao_poly_constant_term(rows)) <= NEAR_ROWS &&
            ao_poly_is_constant(rest) && llabs(ao_poly_constant_term(rest)) <= line_bytes)
            return d;
    }
    return AO_NONE;
}

/* Whether a loop with the step `inner` goes back over rows that one with `outer` has passed. */
static bool is_skewed(ao_poly inner, ao_poly outer)
{
    ao_poly rows = ao_poly_is_zero(outer) ? NULL : ao_poly_exact_quotient(inner, outer);
    return ao_poly_is_constant(rows) && ao_poly_constant_term(rows) < 0 &&
           ao_poly_constant_term(rows) >= -NEAR_ROWS;
}

ao_streams ao_streams_of(struct ao_scop *scop, ao_accesses accesses)
{
    ao_streams streams = {0};
    AO_EACH (access, accesses) {
        struct ao_stream stream = {access, .leader = AO_NONE, .joins_at = AO_NONE};
        ao_poly steps[AO_N_COUNTERS];
        for (int d = 0; d < access->leaf->depth; d++) {
            steps[d] = ao_poly_coefficient(access->address, d);
            stream.steps[d] =
                ao_poly_is_constant(steps[d]) ? (double)llabs(ao_poly_constant_term(steps[d])) : -1;
            for (int outer = 0; outer < d && stream.steps[d] > SHORT_RUN; outer++)
                stream.steps[d] = is_skewed(steps[d], steps[outer]) ? -1 : stream.steps[d];
            stream.same_step[d] = AO_NONE;
            for (int outer = 0; outer < d && stream.steps[d] < 0; outer++)
                if (ao_poly_equal(steps[d], steps[outer]) || is_skewed(steps[d], steps[outer]))
                    stream.same_step[d] = outer;
        }
        for (int i = streams.n - 1; i >= 0 && stream.joins_at < AO_N_COUNTERS; i--) {
            int depth = streams.at[i].access->array == access->array
                            ? joining_depth(&stream, &streams.at[i], scop->target->line_bytes)
                            : AO_NONE;
            if (depth > stream.joins_at) {
                stream.leader = i;
                stream.joins_at = depth;
            }
        }
        AO_PUSH(&scop->pool, streams, stream);
    }
    return streams;
}

static double size_of(const struct ao_stream *stream)
{
    ao_poly size = stream->access->size;
    return ao_poly_is_constant(size) ? (double)ao_poly_constant_term(size) : SHORT_RUN;
}

static double count_lines(const struct ao_stream *stream, int depth, const double *trips,
                          double line)
{
    int end = stream->access->leaf->depth;
    double span = size_of(stream), pieces = 1;
    unsigned left = 0;
    for (int d = depth; d < end; d++) {
        if (stream->steps[d] > 0)
            left |= 1U << d;
        else if (stream->steps[d] < 0 && stream->same_step[d] >= depth)
            pieces *= (trips[d] + trips[stream->same_step[d]] - 1) / trips[stream->same_step[d]];
        else if (stream->steps[d] < 0)
            pieces *= trips[d];
    }
    while (left) {
        int shortest = __builtin_ctz(left);
        for (int d = shortest; d < end; d++)
            if (left >> d & 1 && stream->steps[d] < stream->steps[shortest])
                shortest = d;
        left &= ~(1U << shortest);
        if (stream->steps[shortest] <= fmax(span * WHOLE_STRIP, line))
            span += stream->steps[shortest] * (trips[shortest] - 1);
        else
            pieces *= trips[shortest];
    }
    if (stream->access->rolling && ao_poly_mentions(stream->access->rolling, depth))
        pieces *= (double)stream->access->window;
    return pieces * (1 + (span - size_of(stream)) / line);
}

/* From 0 for a walk along rows to 1 for one that touches each line and moves on. */
static double scatter_of(const struct ao_stream *stream, const double *trips, double line)
{
    double run = size_of(stream), followed = 1;
    const struct ao_tree *innermost = stream->access->leaf->place->parent;
    bool is_strip = innermost->size && innermost->kind == AO_LOOP_PLAIN;
    for (int d = stream->access->leaf->depth - 1; d >= 0; d--) {
        if (stream->steps[d] >= 0 && stream->steps[d] <= fmax(run * WHOLE_STRIP, line))
            run += stream->steps[d] * (trips[d] - 1);
        else if ((followed *= trips[d]) > MOST_FOLLOWED_STREAMS)
            return fmin(1, SHORT_RUN / run + (is_strip ? STRIP_SCATTER : 0));
    }
    return 0;
}

struct ao_traffic ao_footprint(const struct ao_scop *scop, ao_streams streams, int first, int end,
                               int depth, const double *trips)
{
    struct ao_traffic traffic = {0};
    double line = scop->target->line_bytes, lines[AO_MAX_ACCESSES];
    ao_charge(end - first);
    for (int i = first; i < end && i - first < AO_MAX_ACCESSES; i++) {
        const struct ao_stream *stream = &streams.at[i];
        const double *own = trips + (size_t)i * AO_N_COUNTERS;
        double added = lines[i - first] = count_lines(stream, depth, own, line);
        if (stream->leader >= first && stream->joins_at >= depth) {
            lines[i - first] = fmax(added, lines[stream->leader - first]);
            added = lines[i - first] - lines[stream->leader - first];
        }
        double scatter = scatter_of(stream, own, line);
        traffic.lines += added * (1 + scatter * (SCATTERED_ROOM - 1));
        if (stream->access->array->is_scratch)
            continue;
        traffic.first_misses +=
            added * (FIRST_MISS + scatter * (FIRST_MISS_SCATTERED - FIRST_MISS));
        traffic.second_misses +=
            added * (SECOND_MISS + scatter * (SECOND_MISS_SCATTERED - SECOND_MISS));
        if (stream->access->array->buffer && stream->access->is_write)
            traffic.second_misses += added * FRESH_LINE;
    }
    return traffic;
}
