/* Models of the calls to gfortran's library that only move elements, such as cshift and spread.

   A model is a nest of loops beside the call, which does the same. A choice leads to one or the
   other. A fast path that holds the choice takes the model, and can then forward its copies. All
   other code takes the call once the loop pipeline has run, so a model never runs as it stands. */
#ifndef AFFOPT_INTRINSICS_H
#define AFFOPT_INTRINSICS_H

#include "affopt/builder.h"
#include "affopt/options.h"
#include "affopt/rewrite.h"

#ifdef __cplusplus
extern "C" {
#endif

bool ao_has_model(const char *callee);

void ao_model_intrinsics(const struct ao_function *fn, const struct ao_options *options,
                         struct ao_builder *builder);

/* gfortran writes maxval and minval itself, as loops that no region can hold. */
void ao_simplify_extrema(const struct ao_function *fn, const struct ao_options *options,
                         struct ao_rewriter *rewriter);

#ifdef __cplusplus
}
#endif

#endif
