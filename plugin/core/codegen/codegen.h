/* Turns a plan into code: the guard, then isl's AST, with kernels of our own for loops in lanes. */
#ifndef AFFOPT_CODEGEN_H
#define AFFOPT_CODEGEN_H

#include "model/plan.h"

#include <isl/ast.h>

struct ao_builder;

/* A loop with nothing in it but lanes. To isl it is one statement. */
struct ao_kernel {
    const struct ao_tree *loop, *innermost;
    ao_nodes body;
    ao_polys constraints; /* the body runs where none of them is negative */
};

/* What a plan runs, with every leaf's operations and domain spelled out. Each loop's `place` is the
   plan's loop, and so is that of the leaf that stands for a kernel. */
struct ao_code {
    const struct ao_plan *plan;
    struct ao_node *root;
    AO_LIST(struct ao_kernel) kernels;
};

/* code.c */
struct ao_code ao_spell_out(struct ao_scop *scop, const struct ao_plan *plan);

/* rejoin.c */
void ao_rejoin_rows(struct ao_scop *scop, struct ao_node *root);

/* checks.c */
void ao_order_checks(struct ao_scop *scop);
bool ao_bounds_one_symbol(const struct ao_check *check);
bool ao_compares_arrays(const struct ao_check *check);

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

/* ast.c. A statement of the AST is a run of leaves; its id points to an ao_nodes. */
__isl_give isl_ast_node *ao_build_ast(struct ao_scop *scop, const struct ao_code *code);

/* control.c; this changes the function, and cannot fail. */
void ao_lower(struct ao_scop *scop, const struct ao_code *code, __isl_keep isl_ast_node *ast,
              struct ao_builder *builder, bool is_outlined);

#endif
