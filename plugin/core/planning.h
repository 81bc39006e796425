/* From a SCoP to its plans: proposes them in schedule/, completes them in storage/, and compares
   them in cost/. */
#ifndef AFFOPT_PLANNING_H
#define AFFOPT_PLANNING_H

#include "cost/cost.h"

/* A plan, with all that it assumes and reports. */
struct ao_offer {
    struct ao_plan plan;
    const struct ao_estimate *estimate;
};

typedef AO_LIST(struct ao_offer) ao_offers;

/* Whether any plan might gain, as far as that can be told without isl. Notes a refusal if not. */
bool ao_is_promising(struct ao_scop *scop);

/* The cheapest first. They have yet to be checked. */
ao_offers ao_make_plans(struct ao_scop *scop);

/* orders.c */
/* The tree with each nest in its best legal order; NULL if that is the order that they have. */
struct ao_tree *ao_reorder_nests(struct ao_scop *scop, const struct ao_tree *root);
/* Whether `nest` has an order that passes the quick test and would pay. Needs no isl. */
bool ao_may_reorder(struct ao_scop *scop, const struct ao_tree *nest);
/* Gives a plan the scratch memory that its tree needs; false if it cannot have that. */
bool ao_add_scratch(struct ao_scop *scop, struct ao_plan *plan);
/* `nest` under a root of its own. */
struct ao_tree *ao_nest_alone(struct ao_scop *scop, const struct ao_tree *nest);
/* The cycles of the tree once it has all its registers and marks; 0 if it is illegal. */
double ao_true_cycles(struct ao_scop *scop, const struct ao_tree *root, struct ao_sizes sizes,
                      enum ao_refusal *refusal);

/* time-tiles.c; NULL if the nest under `root` gains nothing from them. */
struct ao_tree *ao_in_time_tiles(struct ao_scop *scop, const struct ao_tree *root);

#endif
