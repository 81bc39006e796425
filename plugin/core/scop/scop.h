/* The model of a region: one path through a sequence of loop nests.

   A tree of loops and leaves is the schedule. The loop at depth d counts in symbol d, and a leaf's
   domain, operands and addresses are all in those counters, so a transformation edits the tree and
   substitutes counters. What cannot be proved is recorded as a check for the guard. */
#ifndef AFFOPT_SCOP_H
#define AFFOPT_SCOP_H

#include "affopt/queries.h"
#include "report/remarks.h"
#include "scop/poly.h"

#include <isl/set.h>

/* The limits that the manual states. */
enum {
    AO_MAX_DEPTH = 8,
    AO_N_COUNTERS = AO_MAX_DEPTH + 1, /* strips add a loop */
    AO_MAX_NESTS = 32,
    AO_MAX_INSNS = 4000,
    AO_MAX_ARRAYS = 48,
    AO_MAX_ACCESSES = 400,
    AO_MAX_ATOMS = 40,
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
    /* Not a kind, but ao_kinds reports it for symbols that are not integers. */
    AO_SYMBOL_NOT_INTEGER = 1 << 9,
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

/* All memory that is reached from one base pointer. */
struct ao_array {
    int index;
    int base;               /* a symbol */
    struct ao_bounds bytes; /* the first and last addresses */
    AO_LIST(const struct ao_memref *) refs;
    bool is_written;
    AO_LIST(struct ao_dimension) dimensions; /* outermost first; none if only read, or unknown */
    ao_poly origin;                          /* the address of subscripts 0 */
    bool has_variable_strides;
    bool shape_is_assumed;
    struct ao_buffer *buffer; /* if the region allocates it */
    struct ao_temporary *temporary;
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
    struct ao_statement *statement;
    bool is_write, is_conditional;
    ao_poly address;
    ao_poly size; /* constant, but for a block call */
    struct ao_type type;
    const struct ao_memref *ref;
    ao_poly *subscripts; /* one for each dimension; NULL if it may touch any element */
    struct ao_bounds bytes;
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
    bool is_removed;
    ao_poly replacement_bytes; /* of a buffer from malloc that takes its place, if any */
};

/* Statements */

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

enum ao_statement_kind {
    AO_STATEMENT_COMPUTE, /* result = `insn` on the inputs */
    AO_STATEMENT_ASSIGN,
    AO_STATEMENT_LOAD,
    AO_STATEMENT_STORE,
    AO_STATEMENT_MOVE,  /* an aggregate */
    AO_STATEMENT_BLOCK, /* the memcpy, memmove or memset `insn`; AO_NONE for a new memmove */
    AO_STATEMENT_LABEL,
    AO_STATEMENT_BRANCH,
    AO_STATEMENT_JUMP
};

struct ao_statement {
    enum ao_statement_kind kind;
    int insn;
    int result; /* a variable, or AO_NONE */
    AO_LIST(struct ao_input) inputs;
    struct ao_access *read, *write;
    int labels[2]; /* blocks of the view */
    bool sets_errno, may_use_errno;
    bool is_live;
    ao_location location;
};

typedef AO_LIST(struct ao_statement *) ao_statements;
typedef AO_LIST(struct ao_node *) ao_nodes;

/* A loop, or a leaf: one statement, or branches on data with all that lies between them. */
struct ao_node {
    bool is_loop;
    struct ao_node *parent;
    int depth;                 /* of loops around it; -1 for the root */
    int first_insn, last_insn; /* what it came from */
    ao_location location;
    isl_set *domain; /* of a loop, only until it is fused */
    /* A leaf */
    ao_statements statements;
    int block;
    ao_polys restrictions; /* of the iterations of its block, those where none is negative */
    bool is_border_piece;
    /* A loop */
    ao_nodes children;
    int loop;            /* of the view, or AO_NONE */
    ao_poly first, last; /* of its counter; once fused, of one of its parts */
    bool is_fused, has_unequal_bounds;
    bool is_ragged; /* the loops that share its body start or end at different iterations */
    bool has_assumed_stride;
    bool was_flat; /* it and the loop in it were written as one */
    bool is_group; /* for a while in fusion, the children are loops that could be one */
    int64_t strip; /* if not 0, the children are loops that take turns, this many each */
    struct ao_node *block_call; /* the leaf that this spells out, until something uses that */
    bool arrays_apart, is_independent, should_vectorise, is_rolling;
};

/* Assumptions */

typedef uint64_t ao_atom_mask;
#define AO_ALL_ATOMS (~(ao_atom_mask)0)

/* See scop/context.h. NULL if nothing is known. */
typedef const struct ao_constraint *ao_context;

/* What ao_lean_context was last asked, and its answer. */
struct ao_lean {
    ao_context source;
    ao_atom_mask atoms;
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
    AO_CHECK_BRANCH, /* the branch `insn` on `poly` and `other` goes to successor `way` */
    AO_CHECK_APART   /* the two `spans` of addresses do not overlap */
};

struct ao_check {
    enum ao_check_kind kind;
    enum ao_reason reason;
    ao_poly poly, other;
    int insn, way;
    struct ao_bounds spans[2];
    int under;      /* a block that runs only if the check holds, or AO_NONE */
    bool is_affine; /* it is part of the context */
    bool is_lax;    /* it can fail only for sizes that no memory holds */
};

/* What a transformation did, or would not do. */
struct ao_outcome {
    enum ao_transformation transformation;
    ao_location location;
    enum ao_refusal refusal;
    const char *format; /* takes the line of `other`, if that is set */
    ao_location other;
    int first_insn, last_insn;
    ao_poly work;      /* iterations */
    double weight;     /* ao_guess_iterations of the lightest loop that gains */
    int64_t pays_from; /* this much work; AO_NEVER_PAYS if it only serves other transformations */
    bool saves_allocation;
};

#define AO_NEVER_PAYS INT64_MAX

struct ao_live_out {
    int value;
    struct ao_input input;
};

struct ao_scop {
    struct ao_pool pool;
    const struct ao_function *fn;
    const struct ao_options *options;
    const struct ao_target *target;
    struct ao_survey *survey;
    struct ao_trace *trace;

    int start, end; /* instructions; the end is not part of it */
    AO_LIST(struct ao_symbol) symbols;
    int symbol_visit;
    AO_LIST(struct ao_type) variables;
    AO_LIST(struct ao_array *) arrays;
    AO_LIST(struct ao_buffer *) buffers;
    ao_statements releases; /* they wait for the region's end */
    AO_LIST(struct ao_live_out) live_outs;
    struct ao_node *root;
    bool sets_errno;
    ao_poly work;  /* iterations of its deepest nest */
    double weight; /* ao_guess_iterations of the region, as written */
    int passes;    /* of a loop over an array, as written */

    isl_ctx *ctx;
    ao_sets kept_sets;
    AO_LIST(struct ao_term) atoms; /* isl's parameters: products of symbols */
    ao_context facts;              /* what holds without a check */
    ao_context context;            /* the facts and the affine checks */
    ao_context typical;            /* the context, with long loops */
    struct ao_lean lean;
    AO_LIST(struct ao_check) checks;
    int n_modelling_checks; /* those without which the model itself would be wrong */
    ao_context modelling_context;
    unsigned char overlap[AO_MAX_ARRAYS][AO_MAX_ARRAYS]; /* enum ao_overlap */

    AO_LIST(struct ao_outcome) outcomes;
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
bool ao_is_fixed(const struct ao_scop *scop, ao_poly p);
/* Whether isl can hold `p`: counters have constant coefficients, and the rest are integers. */
bool ao_is_affine(const struct ao_scop *scop, ao_poly p);
/* The symbols of `p`, and those that they are computed from, each once. */
ao_ints ao_symbols_under(struct ao_scop *scop, ao_poly p);
int ao_position(struct ao_scop *scop, ao_poly p);
/* Whether some symbol of `p` was loaded from memory. */
bool ao_is_loaded(struct ao_scop *scop, ao_poly p);
ao_poly ao_floor_quotient(struct ao_scop *scop, ao_poly dividend, int64_t divisor);
/* `p` with all replacements made. */
ao_poly ao_resolve(struct ao_scop *scop, ao_poly p);
void ao_symbol_range(const struct ao_symbol *symbol, int64_t *least, int64_t *greatest);

/* tree.c */
enum {
    AO_USUAL_SIZE = 100 /* the guess for a loop with unknown bounds */
};
struct ao_node *ao_new_loop(struct ao_scop *scop, struct ao_node *parent);
/* A leaf of one statement, placed like `model` but in no loop's list of children yet. */
struct ao_node *ao_new_leaf(struct ao_scop *scop, const struct ao_node *model,
                            struct ao_statement *statement);
struct ao_statement *ao_new_statement(struct ao_scop *scop, enum ao_statement_kind kind, int insn);
struct ao_statement *ao_copy_statement(struct ao_scop *scop, const struct ao_statement *statement);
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
/* How often the busiest statement in `node` runs in the region, with a guess for unknown bounds. */
double ao_guess_iterations(const struct ao_node *node);
ao_statements ao_statements_in(struct ao_scop *scop, struct ao_node *node);
/* All of them if `array` is NULL. */
ao_accesses ao_accesses_in(struct ao_scop *scop, struct ao_node *node,
                           const struct ao_array *array);
bool ao_is_innermost(const struct ao_node *loop);
bool ao_has_border(const struct ao_node *loop);
/* The loop at `depth` around `node`, or `node` itself if that is its depth. */
struct ao_node *ao_ancestor(struct ao_node *node, int depth);
struct ao_node *ao_common_loop(struct ao_node *a, struct ao_node *b);
/* Replaces counters 0 to count - 1 in the statement's inputs and accesses. */
void ao_compose_statement(struct ao_scop *scop, struct ao_statement *statement,
                          const ao_poly *counters, int count);
/* The same throughout `node`, whose leaves then have `depth` more counters. */
void ao_compose_node(struct ao_scop *scop, struct ao_node *node, const ao_poly *counters,
                     int depth);
/* Each counter as itself, for the caller to change some. */
ao_poly *ao_identity_counters(struct ao_scop *scop);
/* Makes the loops around `node` real loops, rather than ways to write a block call. */
void ao_keep_spelled_out(struct ao_node *node);

/* Turns the load or store of `access` into a use of `variable`. */
void ao_access_variable(struct ao_scop *scop, struct ao_access *access, int variable);

/* dead.c */
/* Every polynomial that the code of `statement` computes: operands, addresses and lengths. */
ao_polys ao_polys_of(struct ao_scop *scop, const struct ao_statement *statement);
/* The variables that `statement` reads, in those polynomials too. */
ao_ints ao_variables_read(struct ao_scop *scop, const struct ao_statement *statement);
void ao_remove_dead_code(struct ao_scop *scop);

/* outcomes.c */
/* Whether the user lets `transformation` change the code at `location` now. */
bool ao_may_apply(struct ao_scop *scop, enum ao_transformation transformation,
                  ao_location location);
/* `from` and `to` are the first and last nodes that it involves. */
struct ao_outcome *ao_applied(struct ao_scop *scop, enum ao_transformation transformation,
                              const struct ao_node *from, const struct ao_node *to,
                              int64_t pays_from, const char *format);
void ao_refused(struct ao_scop *scop, enum ao_transformation transformation, ao_location location,
                enum ao_refusal refusal);

#endif
