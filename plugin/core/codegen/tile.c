/* Code for the iterations of a kernel in which all lanes run: a copy of the body for each unrolled
   lane and each vector, with the promoted elements in registers of their own. Also code for one
   vector at an edge, under a mask. */
#include "codegen/lowering.h"

#include "model/vectors.h"

/* A promoted element, or a vector of them. */
struct element {
    const struct ao_promotion *promotion;
    ao_poly address; /* with the lanes filled in */
    ao_operand variable;
    bool is_stored;
};

struct tile {
    struct ao_lowering *lowering;
    const struct ao_kernel *kernel;
    struct ao_lanes lanes; /* with a count of 0 if there are no vectors */
    int depth;             /* of the vector loop, or AO_NONE */
    int64_t first_lane;    /* of the current vector */
    ao_operand *vectors;   /* for each variable that varies */
    ao_operand *masks;     /* for each that is a mask */
    ao_operand *arm;       /* the values that the current arm of a masked branch has assigned */
    AO_LIST(struct element) elements;
    ao_operand ***from_rows;       /* by first lane, what ao_lower_rows gave; NULL if nothing */
    int step;                      /* which of the iterations that it computed */
    ao_operand active;             /* at an edge, the mask of the lanes that run; else NULL */
    struct ao_counter last_active; /* the last of those */
};

void ao_set_lane(struct ao_lowering *lowering, int depth, int64_t lane)
{
    lowering->lanes[depth] = ao_number(lowering->scop, lane);
    lowering->counters[depth] = (struct ao_counter){ao_build_integer(lowering->signed_type, lane),
                                                    ao_build_integer(lowering->narrow_type, lane)};
}

static void enter_lane(struct tile *tile, int lane)
{
    if (!tile->active)
        ao_set_lane(tile->lowering, tile->depth, tile->first_lane + lane);
}

static struct ao_type vector_type(const struct tile *tile, struct ao_type element)
{
    return ao_build_vector_type(element, tile->lanes.count);
}

static ao_operand *new_operands(const struct tile *tile, int count)
{
    return AO_NEW(&tile->lowering->scop->pool, ao_operand, count + 1);
}

static ao_operand vector_variable(struct tile *tile, int variable)
{
    if (!tile->vectors[variable])
        tile->vectors[variable] =
            ao_build_variable(vector_type(tile, tile->lowering->scop->variables.at[variable]));
    return tile->vectors[variable];
}

static bool is_vector(const struct tile *tile, struct ao_input input)
{
    return input.kind == AO_OPERAND_VARIABLE && tile->lanes.is_varying[input.index];
}

static ao_operand vector_input(struct tile *tile, struct ao_input input)
{
    if (is_vector(tile, input))
        return tile->arm && tile->arm[input.index] ? tile->arm[input.index]
                                                   : vector_variable(tile, input.index);
    ao_operand *lanes = new_operands(tile, tile->lanes.count);
    for (int lane = 0; lane < tile->lanes.count; lane++) {
        enter_lane(tile, lane);
        if (input.kind != AO_OPERAND_ZERO)
            lanes[lane] = lane && !ao_input_varies(&tile->lanes, input, tile->depth)
                              ? lanes[0]
                              : ao_lower_input(tile->lowering, input);
    }
    enter_lane(tile, 0);
    return ao_build_vector(tile->lowering->builder, vector_type(tile, input.type), lanes);
}

static const ao_operand *vector_inputs(struct tile *tile, const struct ao_operation *operation)
{
    ao_operand *inputs = new_operands(tile, operation->inputs.n);
    AO_EACH (input, operation->inputs)
        inputs[input_at] = vector_input(tile, input);
    return ao_pin_inputs(tile->lowering, operation, inputs);
}

static bool varies(const struct tile *tile, const struct ao_access *access)
{
    return ao_poly_mentions(access->address, tile->depth);
}

static bool is_contiguous(const struct tile *tile, const struct ao_access *access)
{
    return ao_poly_equal(ao_poly_coefficient(access->address, tile->depth), access->size);
}

static struct ao_memory vector_memory(struct tile *tile, const struct ao_access *access)
{
    struct ao_memory memory = ao_lower_memory(tile->lowering, access);
    memory.type = vector_type(tile, access->type);
    return memory;
}

ao_operand ao_broadcast(struct ao_lowering *lowering, struct ao_type element, int count,
                        ao_operand scalar)
{
    ao_operand *lanes = AO_NEW(&lowering->scop->pool, ao_operand, count);
    for (int lane = 0; lane < count; lane++)
        lanes[lane] = scalar;
    return ao_build_vector(lowering->builder, ao_build_vector_type(element, count), lanes);
}

/* An expanded scalar has a private copy for each lane, idle or not. So it needs no masked access,
   whose store the next iteration's load would have to wait for. */
static bool has_idle_copies(const struct tile *tile, const struct ao_access *access)
{
    AO_EACH (mapping, tile->lowering->code->plan->mappings)
        if (mapping->target == access->array)
            return mapping->kind == AO_MAPPING_EXPANSION && access->array->is_scratch;
    return false;
}

/* Idle lanes repeat the last one that runs. With zeros they could raise flags, as in 0 / 0. */
static ao_operand load_active(struct tile *tile, const struct ao_access *access)
{
    struct ao_lowering *lowering = tile->lowering;
    struct ao_memory all = vector_memory(tile, access);
    struct ao_counter first = lowering->counters[tile->depth];
    lowering->counters[tile->depth] = tile->last_active;
    struct ao_memory last = ao_lower_memory(lowering, access);
    lowering->counters[tile->depth] = first;
    ao_operand idle = ao_broadcast(lowering, access->type, tile->lanes.count,
                                   ao_build_load(lowering->builder, &last));
    ao_operand loaded = has_idle_copies(tile, access)
                            ? ao_build_load(lowering->builder, &all)
                            : ao_build_masked_load(lowering->builder, &all, tile->active);
    return ao_build_blend(lowering->builder, tile->active, loaded, idle);
}

/* A vector if the address varies. */
static ao_operand load(struct tile *tile, const struct ao_access *access)
{
    struct ao_builder *builder = tile->lowering->builder;
    if (tile->active && varies(tile, access))
        return load_active(tile, access);
    if (!varies(tile, access) || is_contiguous(tile, access)) {
        struct ao_memory memory = varies(tile, access) ? vector_memory(tile, access)
                                                       : ao_lower_memory(tile->lowering, access);
        return ao_build_load(builder, &memory);
    }
    ao_operand *lanes = new_operands(tile, tile->lanes.count);
    for (int lane = tile->lanes.count - 1; lane >= 0; lane--) {
        enter_lane(tile, lane);
        struct ao_memory memory = ao_lower_memory(tile->lowering, access);
        lanes[lane] = ao_build_load(builder, &memory);
    }
    return ao_build_vector(builder, vector_type(tile, access->type), lanes);
}

static void store(struct tile *tile, const struct ao_access *access, ao_operand value)
{
    struct ao_builder *builder = tile->lowering->builder;
    if (!varies(tile, access) || is_contiguous(tile, access)) {
        struct ao_memory memory = varies(tile, access) ? vector_memory(tile, access)
                                                       : ao_lower_memory(tile->lowering, access);
        if (!tile->active)
            ao_build_store(builder, &memory, value);
        else if (has_idle_copies(tile, access))
            ao_build_store(
                builder, &memory,
                ao_build_blend(builder, tile->active, value, ao_build_load(builder, &memory)));
        else
            ao_build_masked_store(builder, &memory, tile->active, value);
        return;
    }
    for (int lane = 0; lane < tile->lanes.count; lane++) {
        enter_lane(tile, lane);
        struct ao_memory memory = ao_lower_memory(tile->lowering, access);
        ao_build_store(builder, &memory, ao_build_lane(builder, value, lane));
    }
    enter_lane(tile, 0);
}

/* Its variable is NULL until it has been loaded. */
static struct element *element_of(struct tile *tile, const struct ao_promotion *promotion)
{
    ao_poly address =
        ao_poly_compose(promotion->witness->address, tile->lowering->lanes, AO_N_COUNTERS);
    AO_EACH (element, tile->elements)
        if (element.promotion == promotion && ao_poly_equal(element.address, address))
            return &tile->elements.at[element_at];
    AO_PUSH(&tile->lowering->scop->pool, tile->elements,
            ((struct element){.promotion = promotion, .address = address}));
    return &tile->elements.at[tile->elements.n - 1];
}

static ao_operand register_of(struct tile *tile, const struct ao_access *access)
{
    const struct ao_tree *loop = tile->kernel->loop;
    for (int i = 0; access && i < loop->promotions.n; i++)
        if (ao_is_promoted_by(&loop->promotions.at[i], access))
            return element_of(tile, &loop->promotions.at[i])->variable;
    return NULL;
}

static void load_elements(struct tile *tile)
{
    const struct ao_tree *loop = tile->kernel->loop;
    AO_EACH (promotion, loop->promotions) {
        const struct ao_access *witness = promotion.witness;
        struct element *element = element_of(tile, &loop->promotions.at[promotion_at]);
        if (element->variable)
            continue;
        element->variable = ao_build_variable(
            varies(tile, witness) ? vector_type(tile, witness->type) : witness->type);
        ao_build_assign(tile->lowering->builder, element->variable, load(tile, witness));
    }
}

static void store_elements(struct tile *tile)
{
    const struct ao_tree *loop = tile->kernel->loop;
    AO_EACH (promotion, loop->promotions) {
        struct element *element = element_of(tile, &loop->promotions.at[promotion_at]);
        if (promotion.witness->is_write && !element->is_stored)
            store(tile, promotion.witness, element->variable);
        element->is_stored = true;
    }
}

static const ao_operand *lane_inputs(struct tile *tile, const struct ao_operation *operation,
                                     int lane)
{
    struct ao_builder *builder = tile->lowering->builder;
    ao_operand *inputs = new_operands(tile, operation->inputs.n);
    enter_lane(tile, lane);
    AO_EACH (input, operation->inputs)
        inputs[input_at] = is_vector(tile, input)
                               ? ao_build_lane(builder, vector_input(tile, input), lane)
                               : ao_lower_input(tile->lowering, input);
    enter_lane(tile, 0);
    return ao_pin_inputs(tile->lowering, operation, inputs);
}

/* The last lane goes to the scalar too, in case something after the loop reads it. */
static void make_mask(struct tile *tile, const struct ao_operation *comparison)
{
    struct ao_builder *builder = tile->lowering->builder;
    tile->masks[comparison->result] =
        ao_build_mask_like(builder, comparison->insn, vector_inputs(tile, comparison));
    ao_build_assign(builder, ao_lower_variable(tile->lowering, comparison->result),
                    ao_build_like(builder, comparison->insn,
                                  lane_inputs(tile, comparison, tile->lanes.count - 1)));
}

static ao_operand select_by_mask(struct tile *tile, const struct ao_operation *select)
{
    ao_operand if_true = vector_input(tile, select->inputs.at[2]);
    return ao_build_blend(tile->lowering->builder, tile->masks[select->inputs.at[0].index], if_true,
                          vector_input(tile, select->inputs.at[3]));
}

/* All lanes are taken out first. A wide instruction between two calls can slow the second tenfold.
 */
static ao_operand compute_by_lane(struct tile *tile, const struct ao_operation *operation)
{
    struct ao_builder *builder = tile->lowering->builder;
    ao_operand *results = new_operands(tile, tile->lanes.count);
    const ao_operand **inputs =
        AO_NEW(&tile->lowering->scop->pool, const ao_operand *, tile->lanes.count);
    for (int lane = 0; lane < tile->lanes.count; lane++)
        inputs[lane] = lane_inputs(tile, operation, lane);
    for (int lane = 0; lane < tile->lanes.count; lane++)
        results[lane] = ao_build_like(builder, operation->insn, inputs[lane]);
    if (operation->result == AO_NONE)
        return NULL;
    struct ao_type type = tile->lowering->scop->variables.at[operation->result];
    return ao_build_vector(builder, vector_type(tile, type), results);
}

static ao_operand vector_result(struct tile *tile, const struct ao_operation *operation)
{
    ao_operand *steps = tile->from_rows && operation->result != AO_NONE
                            ? tile->from_rows[tile->first_lane][operation->result]
                            : NULL;
    if (steps)
        return steps[tile->step];
    if (operation->kind == AO_OPERATION_ASSIGN)
        return vector_input(tile, operation->inputs.at[0]);
    if (ao_takes_mask(&tile->lanes, operation))
        return select_by_mask(tile, operation);
    if (!operation->read)
        return ao_has_vector_form(tile->lowering->scop, &tile->lanes, operation)
                   ? ao_build_vector_like(tile->lowering->builder, operation->insn,
                                          tile->lanes.count, vector_inputs(tile, operation))
                   : compute_by_lane(tile, operation);
    ao_operand value = register_of(tile, operation->read);
    value = value ? value : load(tile, operation->read);
    return varies(tile, operation->read)
               ? value
               : ao_broadcast(tile->lowering, operation->read->type, tile->lanes.count, value);
}

static bool runs_in_vectors(const struct tile *tile, const struct ao_operation *operation)
{
    return tile->lanes.count &&
           (ao_operation_varies(&tile->lanes, operation, tile->depth) ||
            (operation->result != AO_NONE && tile->lanes.is_varying[operation->result]));
}

static void lower_in_tile(struct tile *tile, const struct ao_operation *operation,
                          struct ao_labels *labels)
{
    struct ao_lowering *lowering = tile->lowering;
    struct ao_builder *builder = lowering->builder;
    ao_operand held = register_of(tile, operation->read ? operation->read : operation->write);
    bool is_wide = runs_in_vectors(tile, operation);
    if (operation->location)
        ao_build_at(builder, operation->location);
    if (!is_wide && !held) {
        ao_lower_operation(lowering, operation, labels);
    } else if (!is_wide && operation->read) {
        ao_build_assign(builder, ao_lower_variable(lowering, operation->result), held);
    } else if (!is_wide) {
        ao_build_assign(builder, held, ao_lower_input(lowering, operation->inputs.at[0]));
    } else if (operation->write && held) {
        ao_build_assign(builder, held, vector_input(tile, operation->inputs.at[0]));
    } else if (operation->write) {
        store(tile, operation->write, vector_input(tile, operation->inputs.at[0]));
    } else if (ao_makes_mask(&tile->lanes, operation)) {
        make_mask(tile, operation);
    } else {
        ao_operand result = vector_result(tile, operation);
        if (operation->result != AO_NONE)
            ao_build_assign(builder, vector_variable(tile, operation->result), result);
    }
}

/* Follows the leaf's labels from `start` to its end, and returns what that way assigns. */
static ao_operand *lower_arm(struct tile *tile, const struct ao_node *leaf, int start)
{
    ao_operand *assigned = tile->arm = new_operands(tile, tile->lowering->scop->variables.n);
    int awaited = start;
    bool is_skipping = true;
    AO_EACH (operation, leaf->operations) {
        if (operation->kind == AO_OPERATION_LABEL && operation->labels[0] == awaited)
            is_skipping = false;
        if (is_skipping || operation->kind == AO_OPERATION_LABEL)
            continue;
        if (operation->kind == AO_OPERATION_JUMP) {
            awaited = operation->labels[0];
            is_skipping = true;
        } else if (operation->result != AO_NONE) {
            assigned[operation->result] = vector_result(tile, operation);
        }
    }
    tile->arm = NULL;
    return assigned;
}

static void lower_masked(struct tile *tile, const struct ao_node *leaf)
{
    struct ao_builder *builder = tile->lowering->builder;
    const struct ao_operation *branch = leaf->operations.at[0];
    int count = tile->lowering->scop->variables.n;
    ao_operand mask = ao_build_mask_like(builder, branch->insn, vector_inputs(tile, branch));
    ao_operand *taken = lower_arm(tile, leaf, branch->labels[0]);
    ao_operand *other = lower_arm(tile, leaf, branch->labels[1]);
    for (int v = 0; v < count; v++)
        if (taken[v] || other[v])
            taken[v] = ao_build_blend(builder, mask, taken[v] ? taken[v] : vector_variable(tile, v),
                                      other[v] ? other[v] : vector_variable(tile, v));
    for (int v = 0; v < count; v++)
        if (taken[v])
            ao_build_assign(builder, vector_variable(tile, v), taken[v]);
}

static void lower_body(struct tile *tile)
{
    AO_EACH (leaf, tile->kernel->body) {
        struct ao_labels labels = {0};
        if (leaf->operations.n && leaf->operations.at[0]->kind == AO_OPERATION_BRANCH &&
            runs_in_vectors(tile, leaf->operations.at[0])) {
            lower_masked(tile, leaf);
            continue;
        }
        AO_EACH (operation, leaf->operations)
            lower_in_tile(tile, operation, &labels);
    }
}

static void for_each_lane(struct tile *tile, int depth, void (*visit)(struct tile *))
{
    if (depth > tile->kernel->innermost->depth) {
        visit(tile);
        return;
    }
    int64_t size = ao_tree_ancestor(tile->kernel->innermost, depth)->size;
    for (int64_t lane = 0; lane < size; lane += depth == tile->depth ? tile->lanes.count : 1) {
        tile->first_lane = lane;
        ao_set_lane(tile->lowering, depth, lane);
        for_each_lane(tile, depth + 1, visit);
    }
}

/* What follows the loop sees the scalars as the last lane left them. */
static void keep_last_lanes(struct tile *tile)
{
    struct ao_lowering *lowering = tile->lowering;
    for (int v = 0; v < lowering->scop->variables.n; v++)
        if (tile->vectors[v])
            ao_build_assign(
                lowering->builder, ao_lower_variable(lowering, v),
                ao_build_lane(lowering->builder, tile->vectors[v], tile->lanes.count - 1));
}

static struct ao_lanes lanes_of(struct ao_scop *scop, const struct ao_kernel *kernel)
{
    struct ao_lanes lanes = {0};
    if (kernel->innermost->kind == AO_LOOP_VECTOR)
        lanes = ao_analyse_lanes(scop, kernel->body, kernel->innermost->depth);
    if (lanes.count && kernel->innermost->size % lanes.count)
        lanes.count = 0;
    return lanes;
}

bool ao_has_vectors(struct ao_scop *scop, const struct ao_kernel *kernel)
{
    return lanes_of(scop, kernel).count;
}

int ao_full_steps(struct ao_scop *scop, const struct ao_kernel *kernel)
{
    struct ao_lanes lanes = lanes_of(scop, kernel);
    int steps = ao_find_transposition(scop, kernel->loop, kernel->body, &lanes, false).steps;
    return steps ? steps : 1;
}

/* Returns how many iterations of the kernel's loop these were. */
static int lower_steps(struct tile *tile)
{
    struct ao_lowering *lowering = tile->lowering;
    struct ao_scop *scop = lowering->scop;
    const struct ao_kernel *kernel = tile->kernel;
    int depth = kernel->loop->depth, count = tile->lanes.count;
    struct ao_transposition transposition =
        ao_find_transposition(scop, kernel->loop, kernel->body, &tile->lanes, false);
    if (transposition.steps)
        tile->from_rows = AO_NEW(&scop->pool, ao_operand **, kernel->innermost->size);
    for (int64_t lane = 0; transposition.steps && lane < kernel->innermost->size; lane += count)
        tile->from_rows[lane] = ao_lower_rows(lowering, kernel, &tile->lanes, &transposition, lane);
    do {
        lowering->lanes[depth] = ao_poly_offset(ao_symbol_poly(scop, depth), tile->step);
        for_each_lane(tile, depth + 1, lower_body);
    } while (++tile->step < transposition.steps);
    return tile->step;
}

static struct tile start_tile(struct ao_lowering *lowering, const struct ao_kernel *kernel)
{
    struct ao_scop *scop = lowering->scop;
    struct tile tile = {.lowering = lowering, .kernel = kernel, .lanes = lanes_of(scop, kernel)};
    tile.depth = tile.lanes.count ? kernel->innermost->depth : AO_NONE;
    tile.vectors = new_operands(&tile, scop->variables.n);
    tile.masks = new_operands(&tile, scop->variables.n);
    lowering->lanes = ao_identity_counters(scop);
    return tile;
}

void ao_lower_full_row(struct ao_lowering *lowering, const struct ao_kernel *kernel)
{
    struct tile tile = start_tile(lowering, kernel);
    for_each_lane(&tile, tile.depth, lower_body);
    keep_last_lanes(&tile);
    lowering->lanes = NULL;
}

void ao_lower_masked_vector(struct ao_lowering *lowering, const struct ao_kernel *kernel, int count,
                            ao_operand first, ao_operand last)
{
    struct ao_builder *builder = lowering->builder;
    struct tile tile = start_tile(lowering, kernel);
    ao_operand start = lowering->counters[tile.depth].wide;
    ao_operand end = ao_build_binary(builder, AO_OP_ADD, start,
                                     ao_build_integer(lowering->signed_type, count - 1));
    first = ao_build_binary(builder, AO_OP_MAX, first, start);
    last = ao_build_binary(builder, AO_OP_MIN, last, end);
    tile.last_active = ao_new_counter(lowering, last);
    int bits = 8 * lowering->scop->target->vector_bytes / count;
    tile.active = ao_build_lane_mask(builder, vector_type(&tile, ao_build_integer_type(bits, true)),
                                     ao_build_binary(builder, AO_OP_SUB, first, start),
                                     ao_build_binary(builder, AO_OP_SUB, last, start));
    lower_body(&tile);
    keep_last_lanes(&tile);
    lowering->lanes = NULL;
}

void ao_lower_full_tiles(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                         struct ao_counter counter, ao_operand last)
{
    int depth = kernel->loop->depth;
    struct tile tile = start_tile(lowering, kernel);
    lowering->counters[depth] = counter;
    for_each_lane(&tile, depth + 1, load_elements);
    struct ao_loop_facts facts = ao_facts_of(lowering, kernel->loop);
    facts.is_final = true;
    facts.has_vectors = tile.lanes.count;
    ao_label top = ao_build_loop(lowering->builder, &facts);
    int steps = lower_steps(&tile);
    ao_location location = ao_source_loop(kernel->loop)->location;
    ao_build_at(lowering->builder, location);
    ao_step_counter(lowering, counter, ao_build_integer(lowering->signed_type, steps));
    ao_build_repeat(lowering->builder, top, AO_LE, counter.wide, last, location);
    for_each_lane(&tile, depth + 1, store_elements);
    keep_last_lanes(&tile);
    lowering->lanes = NULL;
}
