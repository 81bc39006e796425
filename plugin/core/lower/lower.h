/* Turns a transformed model into code: the guard, then isl's AST for the tree. */
#ifndef AFFOPT_LOWER_H
#define AFFOPT_LOWER_H

#include "affopt/builder.h"
#include "scop/scop.h"

#include <isl/ast.h>

/* schedule.c. A statement of the AST is a run of leaves; its id points to an ao_nodes. */
__isl_give isl_ast_node *ao_build_ast(struct ao_scop *scop);

/* control.c; this changes the function, and cannot fail. */
void ao_lower(struct ao_scop *scop, __isl_keep isl_ast_node *ast, struct ao_builder *builder);

/* A counter in 64 bits, and in 32 for narrow arithmetic, which vectorises better. */
struct ao_counter {
    ao_operand wide, narrow;
};

struct ao_interval {
    double least, greatest;
};

struct ao_lowering {
    struct ao_scop *scop;
    struct ao_builder *builder;
    struct ao_type signed_type, wide_type, narrow_type;
    ao_operand *symbols;           /* those that the guard has computed */
    struct ao_interval *intervals; /* of the symbols, as the guard has narrowed them */
    bool has_bounded_atoms;        /* the guard has made all its affine checks */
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
