/* The SCoP, or static control part: one path through a sequence of loop nests.

   Extraction leaves it as a tree of loops over operations, in the order of the source, and cuts
   that into statements. From then on it does not change; model/plan.h describes other orders. The
   loop at depth d counts in symbol d, and a leaf's domain, operands and addresses are all in those
   counters. What cannot be proved is recorded as a check for the guard. */
#ifndef AFFOPT_SCOP_H
#define AFFOPT_SCOP_H

#include "affopt/queries.h"
#include "model/poly.h"
#include "report/remarks.h"

#include <isl/set.h>

/* The limits that the manual states. */
enum {
    AO_MAX_DEPTH = 8,
    AO_N_COUNTERS = AO_MAX_DEPTH + 5, /* tiles add loops */
    AO_MAX_NESTS = 32,
    AO_MAX_INSNS = 4000,
    AO_MAX_ARRAYS = 48,
    AO_MAX_ACCESSES = 400,
    AO_MAX_PARAMETERS = 40,
    AO_MAX_OVERLAP_CHECKS = 96,
    AO_MAX_ISL_OPERATIONS = 2000000,
    AO_MAX_STEPS = 50000000,
    AO_MAX_BYTES = 64 << 20
};

/* The guard keeps 64-bit parameters within this, so that affine arithmetic cannot overflow. */
#define AO_LARGEST_PARAMETER ((int64_t)1 << 40)

typedef AO_LIST(int) ao_ints;
typedef AO_LIST(isl_set *) ao_sets;

/* Symbols */

enum ao_symbol_kind {
    AO_SYMBOL_COUNTER = 1 << 0,
    AO_SYMBOL_OUTSIDE = 1 << 1,    /* `value`, defined before the region */
    AO_SYMBOL_HOISTED = 1 << 2,    /* `value`, computed from `args` in the guard */
    AO_SYMBOL_FIELD = 1 << 3,      /* `value`, loaded from `address` in the guard */
    AO_SYMBOL_QUOTIENT = 1 << 4,   /* floor(args[0] / divisor) */
    AO_SYMBOL_CHOICE = 1 << 5,     /* args[0] if all later args are zero, else args[1] */
    AO_SYMBOL_ALLOCATION = 1 << 6, /* a buffer that the region allocates */
    AO_SYMBOL_DATA = 1 << 7,       /* `value`, which changes in ways that the model ignores */
    AO_SYMBOL_UNSOLVED = 1 << 8,   /* an induction variable while it is being solved */
    AO_SYMBOL_ROW = 1 << 9,        /* has no value; see struct ao_row_table */
    AO_SYMBOL_RATIO = 1 << 10,     /* args[0] / max(args[1], 1), rounded to zero */
    /* Not a kind, but ao_kinds reports it for symbols that are not integers. */
    AO_SYMBOL_NOT_INTEGER = 1 << 11,
    AO_SYMBOL_VARYING = AO_SYMBOL_COUNTER | AO_SYMBOL_DATA | AO_SYMBOL_UNSOLVED
};

/* A 64-bit symbol stands for its bits read as signed, a narrower one for its value. */
struct ao_symbol {
    enum ao_symbol_kind kind;
    int value;
    struct ao_type type;
    int position;    /* the instruction from which on it is safe to compute; -1 for always */
    ao_poly address; /* where it was loaded from, if it was */
    ao_polys args;
    int64_t divisor;
    ao_ints loads;       /* the instructions that a field replaces */
    ao_poly replacement; /* what the guard checks it to equal */
    bool is_extent;      /* the difference of two loaded bounds */
    bool is_used;
    int variable;    /* that holds a piece of data */
    bool comes_late; /* `position` may not run in the first iteration of the loops around it */
    int visit;
};

/* Memory */

/* The least and greatest of some polynomials, as far as constants tell them apart. */
struct ao_bounds {
    ao_polys lows, highs;
    ao_polys steps; /* they hold only if none of these is negative */
    bool is_unknown;
};

struct ao_dimension {
    ao_poly stride; /* in bytes */
    struct ao_bounds written;
};

/* A row pointer that was loaded before the region. */
struct ao_held_row {
    ao_poly index, pointer;
};

/* A table of pointers to rows. In an address, `base + pitch * i` stands for the pointer that lies
   at `origin + entry_bytes * i`. */
struct ao_row_table {
    int base, pitch; /* symbols */
    ao_poly origin;
    int64_t entry_bytes;
    const struct ao_memref *ref; /* of a load from it */
    struct ao_bounds rows;       /* the first and last i */
    AO_LIST(struct ao_held_row) held;
    const struct ao_node *loop; /* one that walks it */
};

/* All memory that is reached from one base pointer, or through one table. */
struct ao_array {
    int index;
    int base; /* a symbol */
    struct ao_row_table *table;
    struct ao_bounds bytes; /* the first and last addresses; with a table, offsets in each row */
    AO_LIST(const struct ao_memref *) refs;
    bool is_written;
    bool is_retyped;                         /* a store may change the type of an element */
    bool is_result_of_model;                 /* see affopt/intrinsics.h */
    AO_LIST(struct ao_dimension) dimensions; /* outermost first; none if only read, or unknown */
    ao_poly origin;                          /* the address of subscripts 0 */
    bool has_variable_strides;
    bool shape_is_assumed;
    struct ao_buffer *buffer; /* if the region allocates it */
    struct ao_temporary *temporary;
    struct ao_temporary *overwritten; /* it is none, but what some of its stores write may be */
    int alias_class;                  /* arrays of one class may be the same */
    bool is_scratch;                  /* a plan's own memory on the stack */
};

/* In the iterations where `pin` is zero, an access goes this much further. */
struct ao_detour {
    ao_poly pin, bytes;
    ao_poly rows; /* of a rolling buffer */
};

typedef AO_LIST(struct ao_detour) ao_detours;

struct ao_access {
    struct ao_array *array;
    struct ao_node *leaf;
    struct ao_operation *operation;
    bool is_write, is_conditional;
    ao_poly address;
    ao_poly size; /* constant, but for a block call */
    struct ao_type type;
    const struct ao_memref *ref;
    ao_poly *subscripts; /* one for each dimension; NULL if it may touch any element */
    struct ao_bounds bytes;
    int number; /* in the order of the source */
    /* In a plan, the SCoP's access that this is; NULL if it goes to scratch memory. */
    const struct ao_access *origin;
    int private_depth; /* each iteration of so many of the origin's loops has its own elements */
    /* In a rolling buffer, (rolling mod window) * rolling_stride is added to the address. */
    ao_poly rolling, rolling_stride;
    int64_t window;
    ao_detours detours; /* only lowering knows of these */
};

typedef AO_LIST(struct ao_access *) ao_accesses;

struct ao_buffer {
    int symbol;
    int allocation, release; /* instructions; the release may be AO_NONE */
    ao_poly bytes;
    ao_polys args;
    bool zeroes;
    const struct ao_node *loop; /* each iteration of which allocates and frees it, if any */
};

/* Operations */

enum ao_operand_kind {
    AO_OPERAND_VARIABLE,
    AO_OPERAND_OUTSIDE, /* a value of the view */
    AO_OPERAND_POLY,
    AO_OPERAND_ZERO
};

struct ao_input {
    enum ao_operand_kind kind;
    int index;
    ao_poly poly;
    struct ao_type type;
};

enum ao_operation_kind {
    AO_OPERATION_COMPUTE, /* result = `insn` on the inputs */
    AO_OPERATION_ASSIGN,
    AO_OPERATION_LOAD,
    AO_OPERATION_STORE,
    AO_OPERATION_MOVE,  /* an aggregate */
    AO_OPERATION_BLOCK, /* the memcpy, memmove or memset `insn`; AO_NONE for a new memmove */
    AO_OPERATION_LABEL,
    AO_OPERATION_BRANCH,
    AO_OPERATION_JUMP
};

struct ao_operation {
    enum ao_operation_kind kind;
    int insn;
    int result; /* a variable, or AO_NONE */
    AO_LIST(struct ao_input) inputs;
    struct ao_access *read, *write;
    int labels[2]; /* blocks of the view */
    bool sets_errno, may_use_errno;
    bool is_implicit_fill; /* it stands for the zeros that calloc provides */
    bool is_pinned;        /* to its arm, as it could raise a flag elsewhere; see model/flags.c */
    bool is_live;
    ao_location location;
};

typedef AO_LIST(struct ao_operation *) ao_operations;
typedef AO_LIST(struct ao_node *) ao_nodes;

/* A loop, or a leaf: one operation, or branches on data with all that lies between them. */
struct ao_node {
    bool is_loop;
    struct ao_node *parent;
    int depth;                 /* of loops around it; -1 for the root */
    int first_insn, last_insn; /* what it came from */
    ao_location location;
    isl_set *domain;
    bool is_odd_step; /* of the loop around it, which alternates */
    /* A leaf */
    ao_operations operations;
    int block;
    ao_polys restrictions; /* of the iterations of its block, those where none is negative */
    bool is_border_piece;
    bool is_speculated; /* plain GCC vectorises its loop, and so runs both arms of its branches */
    const struct ao_tree *place;  /* in a plan, if it is a copy in that plan's counters */
    const struct ao_node *origin; /* of such a copy */
    /* A loop */
    ao_nodes children;
    int loop;            /* of the view, or AO_NONE */
    ao_poly first, last; /* of its counter */
    int64_t most_trips;  /* that the length of its rows allows; 0 if there is no such limit */
    ao_poly share;       /* if it and the loop in it run only part of their box, how many times */
    bool has_assumed_stride;
    bool alternates;            /* each of its iterations is two of the source's */
    bool has_wrapping_index;    /* only the guard knows that an unsigned index does not wrap */
    bool was_flat;              /* it and the loop in it were written as one */
    struct ao_node *block_call; /* the leaf that this spells out, until something uses that */
};

/* Statements */

enum ao_errno_use {
    AO_READS_ERRNO = 1,
    AO_WRITES_ERRNO = 2,
    AO_WRITES_EDOM = 4 /* all that a square root can do to errno, so the order does not matter */
};

/* One store, or one scalar that another statement reads, with the expression that feeds it. */
struct ao_statement {
    int number;                 /* in the order of the source */
    const struct ao_node *loop; /* around it; the root if there is none */
    ao_nodes leaves;
    isl_set *domain;
    ao_accesses accesses;
    ao_ints reads, writes; /* of the scalars that it shares with others */
    unsigned errno_use;
    bool recomputes; /* it repeats operations of the loops around it, in place of their scalars */
};

typedef AO_LIST(struct ao_statement *) ao_statements;

/* Temporaries */

/* From the iterations of `write` to those in which `read` gets what it stored. */
struct ao_flow {
    struct ao_access *write, *read;
    isl_set *pairs; /* a wrapped map */
};

/* An array whose contents nothing needs after the region. */
struct ao_temporary {
    bool is_released;  /* the region allocates and frees it */
    bool is_revisited; /* the region may run on it again, perhaps by the fallback */
    int steady_loop;   /* else, if not 0: that loop runs it again, as its guard does not change */
    ao_poly room;      /* if it is not released, its bytes; NULL if they are unknown */
    bool is_covered;   /* all that is read has been written in the region */
    bool has_rims;     /* Fortran's, released, and partly stored outside all loops */
    bool has_flows;
    AO_LIST(struct ao_flow) flows;
    int private_depth; /* no value passes between iterations of this many outer loops */
    ao_location location;
};

/* Assumptions */

typedef uint64_t ao_parameter_mask;
#define AO_ALL_PARAMETERS (~(ao_parameter_mask)0)

/* See model/context.h. NULL if nothing is known. */
typedef const struct ao_constraint *ao_context;

/* What ao_lean_context was last asked, and its answer. */
struct ao_lean {
    ao_context source;
    ao_parameter_mask parameters;
    isl_set *set;
};

enum ao_reason {
    AO_BECAUSE_PATH,  /* the region's branches go the modelled way */
    AO_BECAUSE_RANGE, /* no index wraps */
    AO_BECAUSE_SIZE,  /* loops are long enough to pay, or as long as each other */
    AO_BECAUSE_LAYOUT /* a descriptor is unchanged, a stride is 1, or rows do not overlap */
};

enum ao_check_kind {
    AO_CHECK_NONNEGATIVE,
    AO_CHECK_ZERO,
    AO_CHECK_NONZERO,
    AO_CHECK_EITHER,   /* `poly` or `other` is not negative */
    AO_CHECK_BRANCH,   /* the branch `insn` on `poly` and `other` goes to successor `way` */
    AO_CHECK_NUMBER,   /* the real `poly` is no NaN */
    AO_CHECK_NO_ALIAS, /* the two `spans` of addresses do not overlap */
    /* The same, but a span with one of `tables` lies in each of its rows. Between two tables, the
       guard gives up after `poly` steps. */
    AO_CHECK_ROWS_NO_ALIAS,
    AO_CHECK_HELD_ROW /* row `poly` of tables[0] is still `other` */
};

struct ao_check {
    enum ao_check_kind kind;
    enum ao_reason reason;
    ao_poly poly, other;
    int insn, way;
    struct ao_bounds spans[2];
    const struct ao_array *arrays[2]; /* whose spans these are, unless one is a field */
    const struct ao_row_table *tables[2];
    ao_poly unless_zero; /* they may overlap if this is zero */
    int under;           /* a block that runs only if its test passes, or AO_NONE */
    bool is_affine;      /* it is part of the context */
    bool is_lax;         /* it holds if its symbols are the lengths of loops that have run */
};

/* What a transformation did, or would not do. */
struct ao_outcome {
    enum ao_transformation transformation;
    ao_location location;
    enum ao_refusal refusal;
    struct ao_subject culprit; /* what a refusal is about, but for its location */
    const char *format;        /* takes the line of `other`, if that is set */
    ao_location other;
    int first_insn, last_insn;
    bool saves_allocation;
    const struct ao_node *time_loop; /* that it tiles */
    const struct ao_array *array;    /* the temporary that it is about */
};

/* A dependence that an order breaks, through memory or through a scalar. */
struct ao_conflict {
    const struct ao_access *accesses[2];
    const struct ao_statement *statements[2];
};

typedef AO_LIST(struct ao_outcome) ao_outcomes;
typedef AO_LIST(struct ao_check) ao_checks;
typedef AO_LIST(struct ao_term) ao_terms;

struct ao_live_out {
    int value;
    struct ao_input input;
};

struct ao_scop {
    struct ao_pool pool;
    const struct ao_function *fn;
    const struct ao_options *options;
    const struct ao_target *target;
    struct ao_survey *survey; /* this and the next belong to extraction */
    struct ao_trace *trace;
    bool *is_pinned;       /* the function's values that generated code uses */
    int64_t scratch_bytes; /* of stack, that a plan may take */

    int start, end; /* instructions; the end is not part of it */
    ao_ints blocks; /* on the path */
    AO_LIST(struct ao_symbol) symbols;
    int symbol_visit;
    AO_LIST(struct ao_type) variables;
    AO_LIST(struct ao_array *) arrays;
    AO_LIST(struct ao_row_table *) row_tables;
    /* The first access through a table or an alternating pointer, or allocation in a loop; or
       AO_NONE. */
    int indirect_insn;
    AO_LIST(struct ao_buffer *) buffers;
    ao_operations releases; /* they wait for the region's end */
    AO_LIST(struct ao_live_out) live_outs;
    struct ao_node *root;
    ao_statements statements;
    /* For each shared scalar, the number of outer loops that carry no value in it. */
    int *private_depths;
    int n_accesses;
    isl_set **dependences; /* wrapped maps, by the numbers of two accesses, once computed */
    ao_context dependence_context;
    bool sets_errno;

    isl_ctx *ctx;
    ao_sets kept_sets;
    ao_terms parameters; /* isl's parameters: products of symbols */
    ao_context facts;    /* what holds without a check */
    ao_context context;  /* the facts and the affine checks */
    ao_context typical;  /* the context, with long loops */
    struct ao_lean lean;
    ao_checks checks;
    int n_modelling_checks; /* those without which the model itself would be wrong */
    ao_context modelling_context;
    unsigned char overlap[AO_MAX_ARRAYS][AO_MAX_ARRAYS]; /* enum ao_overlap */
    uint64_t no_alias[AO_MAX_ARRAYS]; /* a bit for each array that the guard must compare it with */

    ao_outcomes outcomes;
    struct ao_conflict conflict; /* the last that was found */
    enum ao_refusal failure;
    int failed_insn; /* AO_NONE if no one instruction is to blame */
};

/* Records the first failure, and returns false. */
bool ao_fail(struct ao_scop *scop, enum ao_refusal refusal, int insn);

/* symbols.c */
int ao_add_symbol(struct ao_scop *scop, struct ao_symbol symbol);
ao_poly ao_number(struct ao_scop *scop, int64_t constant);
ao_poly ao_symbol_poly(struct ao_scop *scop, int symbol);
/* The kinds of all symbols in `p`, as a mask; every bit for NULL. */
unsigned ao_kinds(const struct ao_scop *scop, ao_poly p);
/* Whether the guard can compute `p`. */
bool ao_is_invariant(const struct ao_scop *scop, ao_poly p);
/* Whether all that the guard may look at is the same in each iteration of `loop`, of the view. */
bool ao_guard_is_steady(const struct ao_scop *scop, int loop);
/* Whether isl can hold `p`: counters have constant coefficients, and the rest are integers. */
bool ao_is_affine(const struct ao_scop *scop, ao_poly p);
/* The symbols of `p`, and those that they are computed from, each once. */
ao_ints ao_symbols_under(struct ao_scop *scop, ao_poly p);
int ao_position(struct ao_scop *scop, ao_poly p);
/* Whether some symbol of `p` was loaded from memory. */
bool ao_is_loaded(struct ao_scop *scop, ao_poly p);
/* `p` without its constant, in terms of sizes: Fortran's `upper - lower` is a size less one. */
ao_poly ao_size_part(struct ao_scop *scop, ao_poly p);
ao_poly ao_floor_quotient(struct ao_scop *scop, ao_poly dividend, int64_t divisor);
/* `p` with all replacements made. */
ao_poly ao_resolve(struct ao_scop *scop, ao_poly p);
/* Of an address that goes through `table`: the index of its row, and the offset in that. */
ao_poly ao_row_index(const struct ao_row_table *table, ao_poly address);
ao_poly ao_row_offset(const struct ao_row_table *table, ao_poly address);
void ao_symbol_range(const struct ao_symbol *symbol, int64_t *least, int64_t *greatest);

/* tree.c */
enum {
    AO_USUAL_SIZE = 100 /* the guess for a loop with unknown bounds */
};
struct ao_node *ao_new_loop(struct ao_scop *scop, struct ao_node *parent);
/* A leaf of one operation, placed like `model` but in no loop's list of children yet. */
struct ao_node *ao_new_leaf(struct ao_scop *scop, const struct ao_node *model,
                            struct ao_operation *operation);
struct ao_operation *ao_new_operation(struct ao_scop *scop, enum ao_operation_kind kind, int insn);
struct ao_operation *ao_copy_operation(struct ao_scop *scop, const struct ao_operation *operation);
struct ao_node *ao_copy_leaf(struct ao_scop *scop, const struct ao_node *model);
/* Whether a variable of either type keeps all that one of the other can hold. */
bool ao_same_representation(struct ao_type a, struct ao_type b);
int ao_new_variable(struct ao_scop *scop, struct ao_type type);
struct ao_input ao_variable_input(const struct ao_scop *scop, int variable);
void ao_insert_child(struct ao_scop *scop, struct ao_node *parent, int at, struct ao_node *child);
void ao_remove_child(struct ao_node *child);
int ao_child_index(const struct ao_node *child);
ao_nodes ao_leaves(struct ao_scop *scop, struct ao_node *node);
/* The loops in `node`, itself included, outer ones first. */
ao_nodes ao_loops(struct ao_scop *scop, struct ao_node *node);
/* How often the busiest operation in `node` runs in the region, with a guess for unknown bounds. */
double ao_guess_iterations(const struct ao_node *node);
ao_operations ao_operations_in(struct ao_scop *scop, struct ao_node *node);
/* All of them if `array` is NULL. */
ao_accesses ao_accesses_in(struct ao_scop *scop, struct ao_node *node,
                           const struct ao_array *array);
bool ao_is_innermost(const struct ao_node *loop);
/* Whether a loop of the function holds the whole region. */
bool ao_lies_in_loop(const struct ao_scop *scop);
bool ao_has_border(ao_nodes leaves);
ao_operations ao_operations_of(struct ao_scop *scop, ao_nodes leaves);
ao_accesses ao_accesses_of(struct ao_scop *scop, ao_nodes leaves);
/* Orders the accesses of one leaf. */
int ao_order_in_leaf(const struct ao_access *access);
/* By how many bytes an access moves in each iteration of its innermost loop. */
ao_poly ao_step(const struct ao_access *access);
/* The iterations of `loop` within those of the loops around it. */
__isl_keep isl_set *ao_loop_domain(struct ao_scop *scop, __isl_keep isl_set *outer, int depth,
                                   ao_poly last);
/* Iterations of the deepest nest in `loop`, for one run of it; a triangle counts as its box. */
ao_poly ao_iterations(struct ao_scop *scop, const struct ao_node *loop);
ao_poly ao_extent(struct ao_scop *scop, const struct ao_node *loop);
/* The loop at `depth` around `node`, or `node` itself if that is its depth. */
struct ao_node *ao_ancestor(struct ao_node *node, int depth);
struct ao_node *ao_common_loop(struct ao_node *a, struct ao_node *b);
/* Replaces counters 0 to count - 1 in the operation's inputs and accesses. */
void ao_compose_operation(struct ao_scop *scop, struct ao_operation *operation,
                          const ao_poly *counters, int count);
/* The same throughout `node`. */
void ao_compose_node(struct ao_scop *scop, struct ao_node *node, const ao_poly *counters);
/* Each counter as itself, for the caller to change some. */
ao_poly *ao_identity_counters(struct ao_scop *scop);
/* Makes the loops around `node` real loops, rather than ways to write a block call. */
void ao_keep_spelled_out(struct ao_node *node);

/* Turns the load or store of `access` into a use of `variable`. */
void ao_access_variable(struct ao_scop *scop, struct ao_access *access, int variable);

void ao_delete_store(struct ao_access *store);

/* bounds.c */
void ao_bounds_add(struct ao_scop *scop, struct ao_bounds *bounds, ao_poly low, ao_poly high);
/* Widens `bounds` to hold `low` to `high` in every iteration of the loops around `node`. */
void ao_bounds_cover(struct ao_scop *scop, struct ao_bounds *bounds, const struct ao_node *node,
                     ao_poly low, ao_poly high);
/* The greatest (direction 1) or least value of `p` there, if `bounds->steps` are not negative. */
ao_poly ao_extreme(struct ao_scop *scop, struct ao_bounds *bounds, const struct ao_node *node,
                   ao_poly p, int direction);
/* Adds `p` to the greatest (direction 1) or least of some polynomials. */
void ao_add_extreme(struct ao_scop *scop, ao_polys *extremes, ao_poly p, int direction);
/* The greatest value of `p` in the loops around `node`, if that is a constant; else INT64_MAX. */
int64_t ao_ceiling(struct ao_scop *scop, const struct ao_node *node, ao_poly p);

/* statements.c */
/* Cuts the tree into statements. Without domains, it does so as if no leaf had a condition. */
void ao_form_statements(struct ao_scop *scop);
/* A statement of `leaves`, which share a domain and a loop. */
struct ao_statement *ao_new_statement(struct ao_scop *scop, ao_nodes leaves, int number);
bool ao_has_item(ao_ints list, int item);

/* flow.c */
/* Where the flows of `array` are kept; NULL if nothing needs them. */
struct ao_temporary *ao_flows_of(const struct ao_array *array);
/* False for a temporary of which some read is not covered. */
bool ao_find_flows(struct ao_scop *scop, struct ao_array *array);
void ao_forget_flows(const struct ao_array *array);

/* dead.c */
/* Every polynomial that the code of `operation` computes: operands, addresses and lengths. */
ao_polys ao_polys_of(struct ao_scop *scop, const struct ao_operation *operation);
/* The variables that those mention. */
ao_ints ao_data_read(struct ao_scop *scop, const struct ao_operation *operation);
/* All variables that `operation` reads. */
ao_ints ao_variables_read(struct ao_scop *scop, const struct ao_operation *operation);
void ao_remove_dead_code(struct ao_scop *scop);

/* outcomes.c */
/* Whether the user lets `transformation` change the code at `location` now. */
bool ao_may_apply(struct ao_scop *scop, enum ao_transformation transformation,
                  ao_location location);
/* Reports a change at `location`, which involves no instructions yet. */
struct ao_outcome *ao_applied(struct ao_scop *scop, enum ao_transformation transformation,
                              ao_location location, const char *format);
/* Widens `outcome` to the whole nest of `node`. */
void ao_involve(struct ao_outcome *outcome, const struct ao_node *node);
/* Whether a change involves the nest of `node`. */
bool ao_is_changed(const struct ao_scop *scop, const struct ao_node *node);
/* The outcome that reports a change to the temporary, or NULL. */
struct ao_outcome *ao_outcome_for(struct ao_scop *scop, const struct ao_array *array);
/* As the user knows it at `location`; NULL if it has no name there. */
const char *ao_array_name(const struct ao_scop *scop, const struct ao_array *array,
                          ao_location location);
/* Says which array is at fault. */
void ao_refused_for(struct ao_scop *scop, enum ao_transformation transformation,
                    ao_location location, enum ao_refusal refusal, const struct ao_array *array);
/* Says which dependence forbids another order, if that is the cause. */
void ao_refused_order(struct ao_scop *scop, ao_location location, enum ao_refusal refusal,
                      const struct ao_conflict *conflict);
void ao_refused(struct ao_scop *scop, enum ao_transformation transformation, ao_location location,
                enum ao_refusal refusal);

#endif
