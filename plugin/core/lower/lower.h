/* Turns a transformed model into code: the guard, then isl's AST for the tree. */
#ifndef AFFOPT_LOWER_H
#define AFFOPT_LOWER_H

#include "affopt/builder.h"
#include "scop/scop.h"

#include <isl/ast.h>

/* rejoin.c; the last change to the tree. */
void ao_rejoin_rows(struct ao_scop *scop);

/* runs.c */
struct ao_run {
    isl_set *domain;
    ao_nodes leaves;
};

typedef AO_LIST(struct ao_run) ao_runs;

/* Whether the node `b` is a leaf with the iterations of the leaf `a`. */
bool ao_run_together(struct ao_scop *scop, const struct ao_node *a, const struct ao_node *b);
/* For an innermost loop, each kind of iteration with all that it runs: the inside, and each step
   of a border. */
ao_runs ao_runs_by_iteration(struct ao_scop *scop, const struct ao_node *loop);

/* schedule.c. A statement of the AST is a run of leaves; its id points to an ao_nodes. */
__isl_give isl_ast_node *ao_build_ast(struct ao_scop *scop);

/* control.c; this changes the function, and cannot fail. */
void ao_lower(struct ao_scop *scop, __isl_keep isl_ast_node *ast, struct ao_builder *builder);

/* A counter in 64 bits, and in 32 for narrow arithmetic, which vectorises better. */
struct ao_counter {
    ao_operand wide, narrow;
};

#define AO_CHECK_HOLDS 0.995 /* how likely */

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
    struct ao_builder *builder;
    struct ao_type signed_type, wide_type, narrow_type;
    ao_operand *symbols;           /* those that the guard has computed */
    struct ao_interval *intervals; /* of the symbols, as the guard has narrowed them */
    bool has_bounded_atoms;        /* the guard has made all its affine checks */
    AO_LIST(struct ao_product) products;
    ao_operand *atoms, *variables;
    struct ao_counter iterators[AO_N_COUNTERS]; /* of the AST's open loops */
    struct ao_counter counters[AO_N_COUNTERS];  /* of the current statement */
};

/* values.c */
ao_operand ao_lower_variable(struct ao_lowering *lowering, int variable);
/* `p` modulo the width of `type`. */
ao_operand ao_lower_poly(struct ao_lowering *lowering, ao_poly p, struct ao_type type);
/* `p` as a signed 64-bit number, in the guard, which falls back if it overflows. */
ao_operand ao_lower_exact(struct ao_lowering *lowering, ao_poly p);
/* Has the guard compute the symbols of `p`. */
void ao_lower_symbols(struct ao_lowering *lowering, ao_poly p);
ao_operand ao_lower_input(struct ao_lowering *lowering, struct ao_input input);
struct ao_interval ao_symbol_interval(const struct ao_symbol *symbol);

/* guard.c */
void ao_lower_guard(struct ao_lowering *lowering);
void ao_lower_releases(struct ao_lowering *lowering);

/* statements.c */
void ao_lower_leaf(struct ao_lowering *lowering, const struct ao_node *leaf);
const ao_operand *ao_lower_inputs(struct ao_lowering *lowering,
                                  const struct ao_statement *statement);

#endif
