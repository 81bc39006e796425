/* Between polynomials and isl. Once isl's quota is spent its results are NULL, and the region is
   given up, so callers need only not crash. */
#ifndef AFFOPT_RELATIONS_H
#define AFFOPT_RELATIONS_H

#include "model/scop.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/space.h>

void ao_start_isl(struct ao_scop *scop, isl_ctx *ctx);
void ao_fit_quota_to_subscripts(struct ao_scop *scop);
void ao_stop_isl(struct ao_scop *scop);
bool ao_isl_failed(const struct ao_scop *scop);

/* Holds `set` until the region is done. */
__isl_keep isl_set *ao_keep(struct ao_scop *scop, __isl_take isl_set *set);
/* Where that very object is in `sets`; their number if it is not. */
int ao_index_of_set(ao_sets sets, __isl_keep isl_set *set);

void ao_add_fact(struct ao_scop *scop, ao_poly nonnegative);

/* Makes isl parameters of the products in `p`. False, and the region fails, if that cannot be. */
bool ao_meet_parameters(struct ao_scop *scop, ao_poly p);
int ao_parameter_index(struct ao_scop *scop, struct ao_term term);
int ao_parameter_of_name(const char *name);
/* With all parameters so far, in order, which spares isl most of its aligning. */
__isl_give isl_space *ao_counter_space(struct ao_scop *scop, int depth);

/* `p` must be affine in the first `depth` counters. */
__isl_give isl_aff *ao_aff(struct ao_scop *scop, ao_poly p, int depth);
__isl_give isl_set *ao_nonnegative_set(struct ao_scop *scop, ao_poly p, int depth);
__isl_give isl_multi_aff *ao_multi_aff(struct ao_scop *scop, const ao_poly *polys, int count,
                                       int depth);
/* NULL if it has a division. */
ao_poly ao_poly_of_aff(struct ao_scop *scop, __isl_take isl_aff *aff);

/* True only if isl says so. */
bool ao_is_empty(__isl_take isl_set *set);
/* The greatest value of dimension `at`, or INT64_MAX; INT64_MIN if the set is empty. */
int64_t ao_greatest(__isl_take isl_set *set, int at);

/* From the iterations in which `access` runs to the elements that it may touch. */
__isl_give isl_map *ao_touched(struct ao_scop *scop, const struct ao_access *access);
/* From the iterations of `leaf` to their time, with `order` last to part its operations. */
__isl_give isl_map *ao_times(struct ao_scop *scop, const struct ao_node *leaf, int order);

#endif
