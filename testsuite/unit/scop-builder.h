/* Builds a SCoP, and schedule trees for it, as extraction and the transformations would. */
#ifndef AFFOPT_SCOP_BUILDER_H
#define AFFOPT_SCOP_BUILDER_H

#include "model/plan.h"
#include "model/relations.h"

enum {
    ELEMENT_BYTES = 8,
    ROW_LENGTH = 1024,
    SHORTEST_LOOP = 32,
    LONGEST_LOOP = 1000
};

static const struct ao_type integer_type = {.kind = AO_TYPE_INTEGER, .bits = 32, .bytes = 4};
static const struct ao_type element_type = {
    .kind = AO_TYPE_INTEGER, .bits = 64, .bytes = ELEMENT_BYTES};

static struct ao_scop scop;
static struct ao_node *open_loop;
static ao_poly last_iteration; /* a parameter */

/* The counter at `depth`, plus `offset`. */
static inline ao_poly counter(int depth, int offset)
{
    return ao_poly_offset(ao_symbol_poly(&scop, depth), offset);
}

/* Subscripts, or the counters of a statement. */
#define AT(...) ((ao_poly[AO_MAX_DEPTH]){__VA_ARGS__})

static inline int new_symbol(enum ao_symbol_kind kind)
{
    return ao_add_symbol(&scop,
                         (struct ao_symbol){.kind = kind, .value = AO_NONE, .type = integer_type});
}

static inline void start_scop(void)
{
    scop = (struct ao_scop){0};
    ao_start_isl(&scop, isl_ctx_alloc());
    for (int depth = 0; depth < AO_N_COUNTERS; depth++)
        new_symbol(AO_SYMBOL_COUNTER);
    last_iteration = ao_symbol_poly(&scop, new_symbol(AO_SYMBOL_OUTSIDE));
    ao_add_fact(&scop, ao_poly_offset(last_iteration, 1 - SHORTEST_LOOP));
    ao_add_fact(&scop, ao_poly_sub(ao_number(&scop, LONGEST_LOOP - 1), last_iteration));
    open_loop = scop.root = ao_new_loop(&scop, NULL);
    scop.root->domain = ao_keep(&scop, isl_set_universe(ao_counter_space(&scop, 0)));
}

static inline void free_scop(void)
{
    ao_stop_isl(&scop);
    ao_pool_free(&scop.pool);
    isl_ctx_free(scop.ctx);
}

/* Of one dimension or two. */
static inline struct ao_array *new_array(int rank)
{
    struct ao_array *array = AO_NEW(&scop.pool, struct ao_array, 1);
    array->index = scop.arrays.n;
    array->base = new_symbol(AO_SYMBOL_OUTSIDE);
    array->origin = ao_symbol_poly(&scop, array->base);
    AO_PUSH(&scop.pool, array->refs, NULL);
    for (int d = 0; d < rank; d++) {
        ao_poly stride = ao_number(&scop, ELEMENT_BYTES * (d < rank - 1 ? ROW_LENGTH : 1));
        AO_PUSH(&scop.pool, array->dimensions, ((struct ao_dimension){.stride = stride}));
    }
    AO_PUSH(&scop.pool, scop.arrays, array);
    return array;
}

static inline struct ao_array *new_temporary(int rank)
{
    struct ao_array *array = new_array(rank);
    array->temporary = AO_NEW(&scop.pool, struct ao_temporary, 1);
    return array;
}

/* A loop that stops `short_by` iterations before the others. */
static inline void begin_loop(int short_by)
{
    struct ao_node *loop = ao_new_loop(&scop, open_loop);
    loop->last = ao_poly_offset(last_iteration, -short_by);
    loop->domain = ao_loop_domain(&scop, open_loop->domain, loop->depth, loop->last);
    AO_PUSH(&scop.pool, open_loop->children, loop);
    open_loop = loop;
}

static inline void end_loop(void)
{
    open_loop = open_loop->parent;
}

static inline struct ao_node *append_operation(enum ao_operation_kind kind, int result,
                                               const int *inputs, int n_inputs)
{
    struct ao_node model = {
        .parent = open_loop, .depth = open_loop->depth + 1, .domain = open_loop->domain};
    struct ao_operation *operation = ao_new_operation(&scop, kind, AO_NONE);
    operation->result = result;
    for (int i = 0; i < n_inputs; i++)
        AO_PUSH(&scop.pool, operation->inputs, ao_variable_input(&scop, inputs[i]));
    struct ao_node *leaf = ao_new_leaf(&scop, &model, operation);
    AO_PUSH(&scop.pool, open_loop->children, leaf);
    return leaf;
}

static inline void add_access(struct ao_node *leaf, struct ao_array *array, const ao_poly *at)
{
    struct ao_operation *operation = leaf->operations.at[0];
    struct ao_access *access = AO_NEW(&scop.pool, struct ao_access, 1);
    *access = (struct ao_access){.array = array,
                                 .leaf = leaf,
                                 .operation = operation,
                                 .is_write = operation->kind == AO_OPERATION_STORE,
                                 .address = array->origin,
                                 .size = ao_number(&scop, ELEMENT_BYTES),
                                 .type = element_type,
                                 .subscripts = AO_NEW(&scop.pool, ao_poly, array->dimensions.n)};
    AO_EACH (dimension, array->dimensions) {
        access->subscripts[dimension_at] = at[dimension_at];
        access->address =
            ao_poly_add(access->address, ao_poly_mul(at[dimension_at], dimension.stride));
    }
    array->is_written |= access->is_write;
    *(access->is_write ? &operation->write : &operation->read) = access;
}

/* These three give the variable that they set. */

static inline int constant(void)
{
    int result = ao_new_variable(&scop, element_type);
    append_operation(AO_OPERATION_COMPUTE, result, NULL, 0);
    return result;
}

static inline int load(struct ao_array *array, const ao_poly *at)
{
    int result = ao_new_variable(&scop, element_type);
    add_access(append_operation(AO_OPERATION_LOAD, result, NULL, 0), array, at);
    return result;
}

static inline int accumulate(int sum, int term)
{
    append_operation(AO_OPERATION_COMPUTE, sum, (int[]){sum, term}, 2);
    return sum;
}

static inline void store(struct ao_array *array, const ao_poly *at, int value)
{
    add_access(append_operation(AO_OPERATION_STORE, AO_NONE, &value, 1), array, at);
}

/* Closes the open loops, and cuts the SCoP into statements. */
static inline void finish_scop(void)
{
    open_loop = scop.root;
    ao_form_statements(&scop);
}

/* The check takes nothing from a loop's members, so these loops have none. */
static inline struct ao_tree *loop_in(struct ao_tree *parent)
{
    struct ao_tree *loop = AO_NEW(&scop.pool, struct ao_tree, 1);
    loop->tile = 1;
    ao_append(&scop, parent, loop);
    return loop;
}

/* The loop over one strip of `parent`, or of a loop further out. */
static inline struct ao_tree *strip_in(struct ao_tree *parent, int size, enum ao_loop_kind kind)
{
    struct ao_tree *loop = loop_in(parent);
    loop->size = size;
    loop->kind = kind;
    return loop;
}

/* The source's counter, where the loop at depth 0 steps by strips and `strip` runs within them. */
static inline ao_poly stripped(const struct ao_tree *strip)
{
    return ao_poly_add(ao_poly_scale(counter(0, 0), strip->size), counter(strip->depth, 0));
}

static inline struct ao_tree *run_in(struct ao_tree *loop, int statement, const ao_poly *counters)
{
    struct ao_tree *leaf = AO_NEW(&scop.pool, struct ao_tree, 1);
    leaf->statement = scop.statements.at[statement];
    leaf->counters = AO_NEW(&scop.pool, ao_poly, AO_MAX_DEPTH);
    for (int d = 0; d < AO_MAX_DEPTH; d++)
        leaf->counters[d] = counters[d];
    ao_append(&scop, loop, leaf);
    return leaf;
}

static inline struct ao_mapping *add_mapping(struct ao_plan *plan, struct ao_mapping model)
{
    struct ao_mapping *mapping = AO_NEW(&scop.pool, struct ao_mapping, 1);
    *mapping = model;
    AO_PUSH(&scop.pool, plan->mappings, mapping);
    return mapping;
}

#endif
