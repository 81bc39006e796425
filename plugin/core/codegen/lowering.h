/* What the files that call the builder share. */
#ifndef AFFOPT_LOWERING_H
#define AFFOPT_LOWERING_H

#include "affopt/builder.h"
#include "codegen/codegen.h"
#include "model/vectors.h"

/* How likely a branch is to go on. */
#define AO_CHECK_HOLDS 0.995
#define AO_USUALLY 0.9

/* A counter in 64 bits, and in 32 for narrow arithmetic, which vectorises better. */
struct ao_counter {
    ao_operand wide, narrow;
};

struct ao_interval {
    double least, greatest;
};

/* A product of symbols that the guard has computed, and found not to overflow. */
struct ao_product {
    struct ao_term term;
    ao_operand operand;
    struct ao_interval interval;
};

struct ao_lowering {
    struct ao_scop *scop;
    const struct ao_code *code;
    struct ao_builder *builder;
    bool is_outlined; /* the loops are a function of their own */
    bool is_in_callee;
    struct ao_type signed_type, wide_type, narrow_type;
    ao_operand *symbols;           /* those that the guard has computed */
    struct ao_interval *intervals; /* of the symbols, as the guard has narrowed them */
    bool has_bounded_parameters;   /* the guard has made all its affine checks */
    AO_LIST(struct ao_product) products;
    ao_operand *parameters, *variables;
    struct ao_counter iterators[AO_N_COUNTERS]; /* of the AST's open loops */
    struct ao_counter counters[AO_N_COUNTERS];  /* of the current statement */
    ao_poly *lanes; /* in a kernel's full loop: all counters, those of lanes as constants */
};

/* values.c */
ao_operand ao_lower_variable(struct ao_lowering *lowering, int variable);
/* Has the code that follows take the integers from outside the region as opaque copies: all, or
   those in `only_in`. */
void ao_hide_integers(struct ao_lowering *lowering, ao_poly only_in);
/* `p` modulo the width of `type`. */
ao_operand ao_lower_poly(struct ao_lowering *lowering, ao_poly p, struct ao_type type);
/* `p` as a signed 64-bit number, in the guard, which falls back if it overflows. */
ao_operand ao_lower_exact(struct ao_lowering *lowering, ao_poly p);
/* Has the guard compute the symbols of `p`. */
void ao_lower_symbols(struct ao_lowering *lowering, ao_poly p);
ao_operand ao_lower_input(struct ao_lowering *lowering, struct ao_input input);
struct ao_interval ao_symbol_interval(const struct ao_symbol *symbol);

/* control.c. What follows goes to the function of an outlined fast path. */
void ao_enter_callee(struct ao_lowering *lowering);

/* guard.c */
void ao_lower_guard(struct ao_lowering *lowering);
void ao_lower_releases(struct ao_lowering *lowering);
/* The first byte of `span`, and how far on its last one lies. */
void ao_lower_span(struct ao_lowering *lowering, const struct ao_bounds *span, ao_operand *start,
                   ao_operand *length);
/* Falls back if two such spans overlap. */
void ao_check_apart(struct ao_lowering *lowering, const ao_operand starts[2],
                    const ao_operand lengths[2], double probability);

/* row-checks.c */
ao_operand ao_lower_row(struct ao_lowering *lowering, const struct ao_row_table *table,
                        ao_operand index);
void ao_lower_row_check(struct ao_lowering *lowering, const struct ao_check *check);

/* loops.c */
struct ao_open_loop {
    struct ao_counter counter;
    ao_label top, after;
    enum ao_compare compare;
    ao_operand bound;
    ao_location location;
};

struct ao_counter ao_new_counter(struct ao_lowering *lowering, ao_operand first);
void ao_step_counter(struct ao_lowering *lowering, struct ao_counter counter, ao_operand step);
struct ao_loop_facts ao_facts_of(struct ao_lowering *lowering, const struct ao_tree *loop);
/* Starts a loop that runs while `counter compare bound`, perhaps never. */
struct ao_open_loop ao_open_loop(struct ao_lowering *lowering, struct ao_counter counter,
                                 enum ao_compare compare, ao_operand bound,
                                 struct ao_loop_facts facts, ao_location location);
void ao_close_loop(struct ao_lowering *lowering, const struct ao_open_loop *loop, ao_operand step);

/* operations.c */
/* The labels of one leaf, by the blocks of the view. */
struct ao_labels {
    ao_ints blocks;
    AO_LIST(ao_label) labels;
};

struct ao_memory ao_lower_memory(struct ao_lowering *lowering, const struct ao_access *access);
/* Returns `inputs`, which are those of `operation`, pinned if that is. */
const ao_operand *ao_pin_inputs(struct ao_lowering *lowering, const struct ao_operation *operation,
                                ao_operand *inputs);
const ao_operand *ao_lower_inputs(struct ao_lowering *lowering,
                                  const struct ao_operation *operation);
void ao_lower_operation(struct ao_lowering *lowering, const struct ao_operation *operation,
                        struct ao_labels *labels);
void ao_lower_leaf(struct ao_lowering *lowering, const struct ao_node *leaf);

/* kernel.c */
void ao_lower_kernel(struct ao_lowering *lowering, const struct ao_kernel *kernel);

/* rows.c. For the vector from `first_lane` on, and each variable that runs along the rows and
   differs between lanes: its vectors in the next few iterations. NULL for the other variables. */
ao_operand **ao_lower_rows(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                           const struct ao_lanes *lanes,
                           const struct ao_transposition *transposition, int64_t first_lane);

/* tile.c */
void ao_set_lane(struct ao_lowering *lowering, int depth, int64_t lane);
/* A NULL `scalar` is zero. */
ao_operand ao_broadcast(struct ao_lowering *lowering, struct ao_type element, int count,
                        ao_operand scalar);
bool ao_has_vectors(struct ao_scop *scop, const struct ao_kernel *kernel);
/* The vectors of the current row. */
void ao_lower_full_row(struct ao_lowering *lowering, const struct ao_kernel *kernel);
/* How many iterations of the kernel's loop run at once, where all lanes do. */
int ao_full_steps(struct ao_scop *scop, const struct ao_kernel *kernel);
/* Those from `counter` to `last`, which are a multiple of that, and not none. */
void ao_lower_full_tiles(struct ao_lowering *lowering, const struct ao_kernel *kernel,
                         struct ao_counter counter, ao_operand last);
/* The vector of `count` that starts at the innermost counter, in those of its lanes from `first` to
   `last`: at least one. */
void ao_lower_masked_vector(struct ao_lowering *lowering, const struct ao_kernel *kernel, int count,
                            ao_operand first, ao_operand last);

#endif
