/* What one iteration of an innermost loop costs while its data is in the first cache: its
   instructions over the width of a plain out-of-order processor. */
#include "cost/parts.h"

#include "model/vectors.h"

#include <math.h>
#include <stdlib.h>

enum {
    LOOP_INSTRUCTIONS = 2,
    SLOW_LATENCY = 10,        /* operations from this on are not pipelined */
    VECTOR_ENTRY = 6,         /* cycles that GCC's vector loop takes to start and end */
    MOST_ALIAS_CHECKS = 10,   /* that GCC makes itself */
    WORKING_REGISTERS = 3,    /* vector ones, beside those that keep values through a loop */
    SHUFFLE_INSTRUCTIONS = 6, /* in the code for an access that is not contiguous */
    CACHE_WAYS = 8,
    WAY_BYTES = 4096,
    SECOND_CACHE_CYCLES = 2, /* for each access, when many are under way */
    BLOCK_BYTES_A_CYCLE = 16,
    BLOCK_CALL_CYCLES = 12,
    USUAL_BLOCK_BYTES = 400
};

#define ISSUE_WIDTH 4.0
#define LOADS_A_CYCLE 2.0
#define REALS_A_CYCLE 2.5
/* Even beside a bottleneck, other instructions are not quite free. */
#define CROWDING 0.1
/* Two shuffles of the same vectors need one copy. */
#define SHUFFLE_WITH_COPY 1.5

struct counts {
    double instructions, loads, stores, reals, shuffles, slow_cycles;
};

static double cycles_of(struct counts counts)
{
    double busiest = fmax(counts.instructions / ISSUE_WIDTH, counts.loads / LOADS_A_CYCLE);
    busiest = fmax(fmax(busiest, counts.stores), counts.reals / REALS_A_CYCLE);
    return fmax(fmax(busiest, counts.shuffles), counts.slow_cycles) +
           CROWDING * counts.instructions;
}

static void count_operation(const struct ao_scop *scop, const struct ao_operation *operation,
                            double times, struct counts *counts)
{
    double latency = ao_latency(scop, operation);
    if (operation->kind == AO_OPERATION_BLOCK && operation->write) {
        ao_poly size = operation->write->size;
        double bytes =
            ao_poly_is_constant(size) ? (double)ao_poly_constant_term(size) : USUAL_BLOCK_BYTES;
        counts->slow_cycles += times * (BLOCK_CALL_CYCLES + bytes / BLOCK_BYTES_A_CYCLE);
    }
    counts->loads += operation->read ? times : 0;
    counts->stores += operation->write ? times : 0;
    counts->instructions += operation->read || operation->write || latency > 0 ? times : 0;
    if (latency > SLOW_LATENCY)
        counts->slow_cycles += times * latency / 3;
    else if (latency > 1)
        counts->reals += times;
}

struct analysis {
    struct ao_scop *scop;
    const struct ao_tree *loop, *innermost; /* they differ if there are lanes between */
    ao_operations operations;
    bool is_as_written;
    unsigned *moves; /* for each operation, the loops that it must be repeated for */
    struct ao_lanes lanes;
    struct ao_transposition transposition;
};

static unsigned loops_in(ao_poly p)
{
    unsigned loops = 0;
    for (int i = 0; p && i < p->n; i++)
        for (int d = 0; d < p->at[i].degree; d++)
            loops |= p->at[i].symbols[d] < AO_N_COUNTERS ? 1U << p->at[i].symbols[d] : 0;
    return loops;
}

static bool is_same_place(const struct ao_access *a, const struct ao_access *b)
{
    return a && b && ao_poly_equal(a->address, b->address) && !a->rolling && !b->rolling;
}

static bool is_updated(const struct analysis *a, const struct ao_access *load)
{
    AO_EACH (operation, a->operations)
        if (is_same_place(operation->write, load))
            return true;
    return false;
}

static void find_moves(struct analysis *a)
{
    struct ao_scop *scop = a->scop;
    unsigned *of_variable = AO_NEW(&scop->pool, unsigned, scop->variables.n);
    unsigned own = 1U << a->loop->depth;
    a->moves = AO_NEW(&scop->pool, unsigned, a->operations.n);
    AO_EACH (operation, a->operations)
        if (operation->result != AO_NONE)
            of_variable[operation->result] = ~0U;
    unsigned branch = 0;
    AO_EACH (operation, a->operations) {
        unsigned moves = a->is_as_written ? own : 0;
        ao_polys polys = ao_polys_of(scop, operation);
        ao_ints reads = ao_variables_read(scop, operation);
        AO_EACH (p, polys)
            moves |= loops_in(p);
        AO_EACH (variable, reads)
            moves |= of_variable[variable];
        if (operation->kind == AO_OPERATION_BRANCH)
            branch = moves;
        if (operation->kind == AO_OPERATION_ASSIGN)
            moves |= branch;
        if (operation->result != AO_NONE)
            of_variable[operation->result] =
                moves | (operation->read && is_updated(a, operation->read) ? own : 0);
        /* Of the stores to one element, only the last is left. */
        bool is_plain_store = operation->kind == AO_OPERATION_STORE && !a->is_as_written &&
                              !operation->write->is_conditional &&
                              !(ao_kinds(scop, operation->write->address) & AO_SYMBOL_DATA);
        a->moves[operation_at] = is_plain_store ? loops_in(operation->write->address) : moves;
    }
}

static bool is_redundant(const struct analysis *a, int at)
{
    const struct ao_operation *own = a->operations.at[at];
    for (int i = 0; i < a->operations.n && !a->is_as_written; i++) {
        const struct ao_operation *other = a->operations.at[i];
        if (i < at &&
            (is_same_place(own->read, other->read) || is_same_place(own->read, other->write)))
            return true;
        if (i > at && is_same_place(own->write, other->write) && !other->write->is_conditional)
            return true;
    }
    ao_charge(a->operations.n);
    return false;
}

static bool is_contiguous(const struct ao_access *access, int depth)
{
    return ao_poly_equal(ao_poly_coefficient(access->address, depth), access->size);
}

/* How many values the operation gives, in registers. */
static double copies_of(const struct analysis *a, int at)
{
    double copies = 1;
    for (const struct ao_tree *lane = a->innermost; lane != a->loop; lane = lane->parent)
        if (a->moves[at] >> lane->depth & 1)
            copies *= (double)lane->size / (lane->kind == AO_LOOP_VECTOR ? a->lanes.count : 1);
    return copies;
}

/* For one iteration, of the several that run at once. */
static void count_along_rows(const struct analysis *a, int at, struct counts *counts)
{
    const struct ao_operation *operation = a->operations.at[at];
    double steps = a->transposition.steps, blocks = operation->read ? a->lanes.count / steps : 1;
    bool varies = a->lanes.is_varying[operation->result];
    double vectors = varies ? copies_of(a, at) : 1 / steps;
    count_operation(a->scop, operation, vectors * blocks, counts);
    if (!a->transposition.is_handed_on[operation->result])
        return;
    double shuffles = varies ? vectors * log2(steps) : 1;
    counts->instructions += varies ? shuffles * SHUFFLE_WITH_COPY : 2 * shuffles;
    counts->reals += shuffles;
}

static void count_in_lanes(const struct analysis *a, int at, struct counts *counts)
{
    const struct ao_operation *operation = a->operations.at[at];
    const struct ao_access *access = operation->read ? operation->read : operation->write;
    int depth = a->innermost->depth;
    double copies = copies_of(a, at);
    if (a->lanes.is_varying && ao_runs_along(&a->transposition, operation)) {
        count_along_rows(a, at, counts);
        return;
    }
    if (a->innermost->kind == AO_LOOP_VECTOR && !(a->moves[at] >> depth & 1)) {
        counts->instructions += operation->read ? copies : 0; /* to fill a vector with it */
    } else if (a->innermost->kind == AO_LOOP_VECTOR &&
               (access ? !is_contiguous(access, depth)
                       : operation->kind == AO_OPERATION_COMPUTE &&
                             !ao_has_vector_form(a->scop, &a->lanes, operation))) {
        double shuffles = copies * (a->lanes.count - (access != NULL));
        /* One port moves values into and out of lanes. */
        counts->shuffles += copies * (a->lanes.count - 1);
        copies *= a->lanes.count;
        counts->instructions += shuffles * (access ? 1 : 1 + operation->inputs.n);
        counts->reals += shuffles;
    }
    count_operation(a->scop, operation, copies, counts);
}

/* The rows that the lanes of an access walk along, or 0 if they share one. */
static double rows_of(const struct analysis *a, const struct ao_access *access)
{
    double rows = 1;
    for (const struct ao_tree *lane = a->innermost; lane != a->loop; lane = lane->parent) {
        ao_poly step = ao_poly_coefficient(access->address, lane->depth);
        if (!ao_poly_is_constant(step) || (step->n && ao_poly_constant_term(step) % WAY_BYTES == 0))
            rows *= (double)lane->size;
    }
    return rows > 1 ? rows : 0;
}

static bool walks_with_earlier(const struct analysis *a, int at, const struct ao_access *access)
{
    for (int i = 0; i < at; i++) {
        const struct ao_operation *earlier = a->operations.at[i];
        const struct ao_access *other = earlier->read ? earlier->read : earlier->write;
        if (other && other->array == access->array &&
            !loops_in(ao_poly_sub(other->address, access->address)))
            return true;
    }
    return false;
}

/* Each row needs an address, and rows whose length is a power of two all fall in one cache set.
   Those of another array may fall in another. */
static void count_rows(double rows, double most_of_one, double steps, struct counts *counts)
{
    bool crowd = most_of_one > CACHE_WAYS || rows > 2 * CACHE_WAYS;
    counts->instructions += rows / 2 / steps;
    counts->slow_cycles += crowd ? rows * SECOND_CACHE_CYCLES / steps : 0;
}

static bool has_ambiguous_element(struct ao_scop *scop, ao_accesses accesses)
{
    AO_EACH (store, accesses)
        AO_EACH (other, accesses)
            if (store->is_write && store != other && store->array == other->array &&
                !ao_poly_equal(ao_step(store), ao_step(other)))
                return true;
    return ao_may_overlap_unchecked(scop, accesses, accesses);
}

static int count_alias_checks(struct ao_scop *scop, ao_accesses accesses)
{
    uint64_t used = 0, written = 0;
    int checks = 0;
    AO_EACH (access, accesses) {
        used |= (uint64_t)1 << access->array->index;
        written |= (uint64_t)access->is_write << access->array->index;
    }
    AO_EACH (a, scop->arrays)
        for (int b = 0; b < a_at && used >> a_at & 1; b++)
            checks += used >> b & 1 && (written >> a_at | written >> b) & 1 &&
                      ao_arrays_overlap(scop, a, scop->arrays.at[b]) != AO_OVERLAP_NEVER &&
                      !scop->target->trusts_dummy_arguments;
    return checks;
}

static int64_t widest_of(ao_accesses accesses)
{
    int64_t widest = 1;
    AO_EACH (access, accesses)
        if (ao_poly_constant_term(access->size) > widest)
            widest = ao_poly_constant_term(access->size);
    return widest;
}

bool ao_gcc_vectorises(struct ao_scop *scop, const struct ao_node *loop, ao_nodes body)
{
    ao_accesses accesses = ao_accesses_of(scop, body);
    if (loop->block_call)
        return true;
    if (ao_fields_loaded_in(scop, loop) || loop->has_wrapping_index || ao_has_border(body) ||
        ao_body_class(scop, body, 0) == AO_SCALAR || has_ambiguous_element(scop, accesses))
        return false;
    int checks = count_alias_checks(scop, accesses);
    if (scop->target->vectorises_freely)
        /* Only -O3 makes a version for strides of 1. */
        return checks <= MOST_ALIAS_CHECKS &&
               !(loop->has_assumed_stride && scop->target->spares_code);
    ao_poly extent = ao_extent(scop, loop);
    return !checks && !loop->has_assumed_stride && ao_poly_is_constant(extent) &&
           ao_poly_constant_term(extent) * widest_of(accesses) % scop->target->vector_bytes == 0;
}

void ao_note_speculation(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        bool may_signal = false;
        AO_EACH (child, loop->children)
            may_signal |= ao_may_signal_in_vectors(scop, child);
        if (!may_signal || !ao_is_innermost(loop))
            continue;
        /* GCC does not mind the flags. */
        AO_EACH (leaf, loop->children)
            leaf->is_speculated = true;
        bool is_speculated = ao_gcc_vectorises(scop, loop, loop->children);
        AO_EACH (leaf, loop->children)
            leaf->is_speculated = is_speculated;
    }
}

static bool is_vectorised(struct ao_scop *scop, const struct ao_tree *loop, ao_nodes body,
                          enum ao_viewpoint viewpoint)
{
    if (viewpoint == AO_AS_WRITTEN)
        return ao_gcc_vectorises(scop, ao_source_loop(loop), body);
    if (viewpoint == AO_AS_MARKED)
        return loop->marks.should_vectorise ||
               (ao_source_loop(loop)->block_call && !ao_is_fused(loop));
    return ao_body_class(scop, body, AO_PROMOTED) != AO_SCALAR &&
           !has_ambiguous_element(scop, ao_accesses_of(scop, body));
}

static void apply_gcc_vectors(struct ao_scop *scop, ao_nodes body, struct counts counts,
                              struct ao_body_cost *cost)
{
    ao_accesses accesses = ao_accesses_of(scop, body);
    int64_t factor = scop->target->vector_bytes / widest_of(accesses);
    double shuffles = 0;
    if (factor < 2)
        return;
    AO_EACH (access, accesses)
        if (!ao_poly_is_zero(ao_step(access)) && !is_contiguous(access, access->leaf->depth - 1)) {
            counts.instructions++;
            counts.reals++;
            shuffles += SHUFFLE_INSTRUCTIONS;
        }
    if (ao_body_class(scop, body, AO_PROMOTED) == AO_ORDERED_SUM) {
        counts.instructions += 2.0 * (double)factor;
        counts.reals += 2.0 * (double)factor;
    } else {
        cost->chain /= (double)factor;
    }
    cost->factor = (int)factor;
    cost->throughput = cycles_of(counts) / (double)factor;
    cost->entry += VECTOR_ENTRY;
    cost->instructions = 3 * counts.instructions + shuffles + VECTOR_ENTRY;
}

static bool stays_in_register(const struct analysis *a, const struct ao_access *access,
                              enum ao_viewpoint viewpoint)
{
    AO_EACH (promotion, a->loop->promotions)
        if (ao_is_promoted_by(&promotion, access))
            return true;
    return viewpoint == AO_AS_HOPED && !access->is_conditional;
}

struct ao_body_cost ao_cost_of_body(struct ao_scop *scop, const struct ao_tree *loop, ao_nodes body,
                                    enum ao_viewpoint viewpoint)
{
    const struct ao_tree *lanes = ao_innermost_lanes(loop);
    struct analysis a = {scop,
                         loop,
                         lanes ? lanes : loop,
                         ao_operations_of(scop, body),
                         viewpoint == AO_AS_WRITTEN,
                         .lanes = {.count = 1}};
    if (a.innermost->kind == AO_LOOP_VECTOR)
        a.lanes = ao_analyse_lanes(scop, body, a.innermost->depth);
    a.transposition = ao_find_transposition(scop, loop, body, &a.lanes, viewpoint == AO_AS_HOPED);
    double steps = fmax(1, a.transposition.steps);
    struct counts each = {.instructions = LOOP_INSTRUCTIONS / steps}, once = {0};
    struct counts alone = {.instructions = LOOP_INSTRUCTIONS};
    double updated = 0, kept = 0, rows = 0, most_rows = 0;
    bool promotes = true;
    find_moves(&a);
    AO_EACH (operation, a.operations) {
        const struct ao_access *access = operation->read ? operation->read : operation->write;
        bool is_invariant = !(a.moves[operation_at] >> loop->depth & 1) &&
                            (!access || stays_in_register(&a, access, viewpoint));
        if (operation->write && !is_invariant && !ao_poly_mentions(access->address, loop->depth))
            promotes = false;
        count_operation(scop, operation, lanes || !is_invariant, &alone);
        if (is_redundant(&a, operation_at))
            continue;
        count_in_lanes(&a, operation_at, is_invariant ? &once : &each);
        if (access && access->array->table &&
            ao_poly_mentions(ao_row_index(access->array->table, access->address), loop->depth) &&
            !walks_with_earlier(&a, operation_at, access)) {
            each.loads++; /* of the row's pointer */
            each.instructions++;
        }
        if (lanes && access && !is_invariant && !walks_with_earlier(&a, operation_at, access)) {
            rows += rows_of(&a, access);
            most_rows = fmax(most_rows, rows_of(&a, access));
        }
        updated += is_invariant && operation->write ? copies_of(&a, operation_at) : 0;
        kept += is_invariant && operation->read ? copies_of(&a, operation_at) : 0;
    }
    count_rows(rows, most_rows, steps, &each);
    int registers = scop->target->vector_registers - WORKING_REGISTERS;
    double reloads = fmax(0, kept - registers), spills = fmax(0, updated - registers);
    each.loads += reloads;
    each.stores += spills;
    each.instructions += reloads + spills;
    if (a.is_as_written) {
        int fields = ao_fields_loaded_in(scop, ao_source_loop(loop));
        each.loads += fields;
        each.instructions += 2 * fields;
    }
    bool commons = !a.is_as_written && ao_guard_frees_recurrence(scop, loop);
    struct ao_chain chain = ao_longest_chain(scop, a.operations, loop->depth, promotes, commons);
    struct ao_body_cost cost = {.throughput = cycles_of(each),
                                .chain = chain.cycles,
                                .entry = cycles_of(once),
                                .alone = cycles_of(lanes ? alone : each),
                                .factor = 1,
                                .masked = ao_masked_lanes(scop, a.innermost, body),
                                .steps = (int)steps,
                                .instructions = steps * each.instructions + once.instructions +
                                                (lanes ? 2 * alone.instructions : 0)};
    if (a.innermost->kind == AO_LOOP_VECTOR && a.lanes.count)
        cost.vectors = (int)(a.innermost->size / a.lanes.count);
    if (a.innermost != loop && a.innermost->parent != loop)
        cost.instructions += cost.vectors * alone.instructions;
    if (!lanes && ao_holds_no_loop(loop) && loop->parent && scop->target->vector_bytes &&
        !chain.is_through_memory && is_vectorised(scop, loop, body, viewpoint))
        apply_gcc_vectors(scop, body, each, &cost);
    return cost;
}
