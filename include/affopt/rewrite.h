/* Small changes to the arithmetic and the branches of the viewed function. The view keeps
   describing the function as it was, and GCC deletes what is no longer used. */
#ifndef AFFOPT_REWRITE_H
#define AFFOPT_REWRITE_H

#include "affopt/view.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ao_rewriter;
typedef struct ao_rewritten_value *ao_rewritten;

/* These say where new code goes. */
void ao_rewrite_before(struct ao_rewriter *rewriter, int insn);
void ao_rewrite_after_phis(struct ao_rewriter *rewriter, int block);
void ao_rewrite_on_edge(struct ao_rewriter *rewriter, int from, int to);

ao_rewritten ao_rewrite_value(struct ao_rewriter *rewriter, int value);
ao_rewritten ao_rewrite_infinity(struct ao_type type, int sign);
ao_rewritten ao_rewrite_integer(struct ao_type type, int64_t constant);
/* AO_OP_MAX or AO_OP_OR. */
ao_rewritten ao_rewrite_binary(struct ao_rewriter *rewriter, enum ao_op op, ao_rewritten left,
                               ao_rewritten right);
/* 1 or 0, as `type`. */
ao_rewritten ao_rewrite_compare(struct ao_rewriter *rewriter, struct ao_type type,
                                enum ao_compare compare, ao_rewritten left, ao_rewritten right);
ao_rewritten ao_rewrite_select(struct ao_rewriter *rewriter, enum ao_compare compare,
                               ao_rewritten left, ao_rewritten right, ao_rewritten if_true,
                               ao_rewritten if_false);

/* Each of its arguments must then be set. */
ao_rewritten ao_rewrite_new_phi(struct ao_rewriter *rewriter, int block, struct ao_type type);
/* Sets what the PHI that defines `phi` takes from the block `pred`. */
void ao_rewrite_feed(struct ao_rewriter *rewriter, ao_rewritten phi, int pred,
                     ao_rewritten argument);
/* The viewed uses of `value` outside `loop`, or all of them for AO_NONE, get `other` instead. */
void ao_rewrite_uses(struct ao_rewriter *rewriter, int value, int loop, ao_rewritten other);
/* The branch that ends `block` always goes to successor `way`. */
void ao_rewrite_branch(struct ao_rewriter *rewriter, int block, int way);
/* Returns a new AO_MARK_CHOICE, an `int`. If it is 1, `loop` ends as if its first test had failed.
   The header must hold only that test and PHIs, and the loop no store. */
ao_rewritten ao_rewrite_skip_by_choice(struct ao_rewriter *rewriter, int loop);

#ifdef __cplusplus
}
#endif

#endif
