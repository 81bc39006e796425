/* A plan says how the SCoP's statements shall run: a schedule tree, and storage mappings.

   The tree has loops and leaves. The loop at depth d counts in symbol d, and a leaf gives the
   counters of its statement as affine functions of those. So the interchange of i and j is the leaf
   S(t1, t0), a shift is S(t0 - 1), and strips of 8 are S(8 t0 + t1) under a loop of size 8. Loops
   have no bounds of their own: they run over whatever the domains of their leaves need.

   Plans are values. A transformation builds a new tree, and leaves the one that it was given. */
#ifndef AFFOPT_PLAN_H
#define AFFOPT_PLAN_H

#include "model/assumptions.h"

#include <isl/map.h>

enum ao_loop_kind {
    AO_LOOP_PLAIN,
    AO_LOOP_UNROLLED, /* its iterations are lanes, each with code of its own */
    AO_LOOP_VECTOR    /* its iterations are the lanes of vectors */
};

/* A loop of the source, and about where it runs in the counters of the plan. */
struct ao_member {
    const struct ao_node *loop;
    ao_poly first, last;
    int n_children; /* that came from it, while it is being fused */
};

/* An element that stays in a register while a loop runs. */
struct ao_promotion {
    const struct ao_access *witness; /* sure to run; a store, if any access to the element is */
    int variable;
};

/* What GCC may assume of a loop, and should do with it. */
struct ao_loop_marks {
    bool no_alias, is_independent, should_vectorise;
    int unroll; /* 0 to leave it to GCC */
};

typedef AO_LIST(struct ao_tree *) ao_trees;

struct ao_tree {
    struct ao_tree *parent;
    int depth; /* of loops around it; -1 for the root */
    /* A loop, or the root */
    ao_trees children;
    AO_LIST(struct ao_member) members; /* more than one if it fuses them */
    int64_t tile; /* iterations of the members for each of its own; 1 unless it steps by tiles */
    int64_t size; /* if it runs within a tile, from 0 to size - 1; else 0 */
    enum ao_loop_kind kind;
    int64_t corner; /* if it runs only the corner of a triangle that a strip leaves, its side */
    bool is_piece;  /* it runs some iterations of its loop in full, and other loops the rest */
    bool packs;     /* each iteration copies the operands that it rereads to a panel */
    ao_poly collapsed_last; /* if it runs as one with others, its new bound */
    struct ao_loop_marks marks;
    AO_LIST(struct ao_promotion) promotions;
    /* A leaf */
    const struct ao_statement *statement;
    ao_poly *counters;   /* of the statement */
    ao_polys conditions; /* it runs only where none of them is negative */
    int hidden;          /* further counters, for any value of which the statement would run */
    ao_nodes leaves;     /* see ao_instance */
    ao_nodes mapped;     /* see ao_body */
    isl_set *domain;     /* see ao_leaf_domain */
};

enum ao_mapping_kind {
    AO_MAPPING_SCALARS,     /* contraction of a temporary to variables */
    AO_MAPPING_CONTRACTION, /* to a smaller buffer */
    AO_MAPPING_EXPANSION,   /* a copy of a scalar or a temporary for each lane of a tile */
    AO_MAPPING_PANEL        /* a packed copy of part of an array that is only read */
};

/* Where one leaf finds the data. */
struct ao_slot {
    const struct ao_tree *leaf;
    const struct ao_access *access; /* of the leaf's instance; NULL for a scalar */
    ao_poly offset;                 /* in bytes */
    ao_poly *subscripts;            /* of a contraction: what the offset is made of */
    ao_poly rolling;                /* counts rows modulo the window, if there is one */
    ao_poly lane;                   /* of an expansion: which copy */
    int variable;                   /* of AO_MAPPING_SCALARS */
};

struct ao_mapping {
    enum ao_mapping_kind kind;
    struct ao_array *array; /* that it maps; NULL for the scalar `variable` */
    int variable;
    struct ao_array *target; /* scratch memory, or the array's own buffer */
    ao_poly bytes;           /* that the target needs */
    int64_t scratch_offset;
    /* Expanded scalars that lie like the fields of a struct each come right after the one before.
     */
    const struct ao_mapping *previous_field;
    AO_LIST(struct ao_slot) slots;
    const struct ao_tree *scope; /* each iteration of this loop uses the target anew */
    int64_t window;
    ao_poly row_bytes;
    /* After each iteration of `scope`, so many bytes move down by so many. */
    int64_t slide_bytes, slide_by;
};

/* What becomes of one of the SCoP's buffers. */
struct ao_allocation_plan {
    bool is_removed;
    ao_poly bytes; /* of a buffer from malloc that takes its place, if any */
};

struct ao_plan {
    struct ao_tree *root;
    AO_LIST(struct ao_mapping *) mappings;
    struct ao_allocation_plan *allocations; /* for each buffer */
    int64_t scratch_bytes;
    struct ao_assumptions assumptions; /* with the remarks */
};

/* plan.c */
/* The order of the source. */
struct ao_tree *ao_original_tree(struct ao_scop *scop);
struct ao_tree *ao_new_root(struct ao_scop *scop);
void ao_append(struct ao_scop *scop, struct ao_tree *parent, struct ao_tree *child);
/* Appends a loop like `model`, with no children. `counters` give the model's in the new tree's. */
struct ao_tree *ao_append_loop(struct ao_scop *scop, struct ao_tree *parent,
                               const struct ao_tree *model, const ao_poly *counters);
/* A loop like `model`, in the same loops but not among their children, to try something out. */
struct ao_tree *ao_loop_beside(struct ao_scop *scop, const struct ao_tree *model);
/* Appends a copy of `model` and all that is in it. Changes the counters from its depth on. */
struct ao_tree *ao_append_copy(struct ao_scop *scop, struct ao_tree *parent,
                               const struct ao_tree *model, ao_poly *counters);
struct ao_tree *ao_copy_tree(struct ao_scop *scop, const struct ao_tree *root);

ao_trees ao_tree_leaves(struct ao_scop *scop, const struct ao_tree *tree);
/* Outer ones first, `tree` itself included. */
ao_trees ao_tree_loops(struct ao_scop *scop, const struct ao_tree *tree);
/* For each variable, the leaves that share it. */
ao_trees *ao_scalar_users(struct ao_scop *scop, const struct ao_tree *root);
/* Takes from `users` of a scalar those that lie in the same piece as the first, and returns them.
   It takes all unless each lies in a piece of a loop in which the scalar is private. */
ao_trees ao_take_piece(struct ao_scop *scop, ao_trees *users, int variable);
/* Whether the loop of a scalar's users is split into pieces that each run all of them, and pass no
   value to one another. */
bool ao_stays_in_pieces(const struct ao_scop *scop, ao_trees users, int variable);
/* Whether `b` is a leaf that runs its statement for the same counters as the leaf `a`. */
bool ao_run_alike(const struct ao_tree *a, const struct ao_tree *b);
/* The loop at `depth` around `tree`, or `tree` itself if that is its depth. */
struct ao_tree *ao_tree_ancestor(const struct ao_tree *tree, int depth);
/* The innermost loop that holds both, or the root. */
struct ao_tree *ao_tree_common(const struct ao_tree *a, const struct ao_tree *b);
int ao_tree_index(const struct ao_tree *child);
bool ao_holds_no_loop(const struct ao_tree *loop);
bool ao_is_fused(const struct ao_tree *loop);
/* Whether the loops that it fuses start or end at different iterations. */
bool ao_is_ragged(const struct ao_tree *loop);
/* Whether it, or a loop in it, steps by tiles. */
bool ao_has_tiles(const struct ao_tree *tree);
/* The loop of the source that it runs, or the first of them. */
const struct ao_node *ao_source_loop(const struct ao_tree *loop);
/* If `loop` holds only lanes, or is the outermost of some, the innermost loop of those; else NULL.
 */
struct ao_tree *ao_innermost_lanes(const struct ao_tree *loop);
/* The library call that `loop` spells out, if the plan has left that as it was; else NULL. */
struct ao_node *ao_untouched_call(struct ao_scop *scop, const struct ao_plan *plan,
                                  const struct ao_tree *loop);

/* instances.c */
/* The operations of the leaves in `tree`, in the plan's counters. Their domains are not set. */
ao_nodes ao_instance(struct ao_scop *scop, const struct ao_tree *tree);
ao_accesses ao_instance_accesses(struct ao_scop *scop, const struct ao_tree *tree);
/* The same after the storage mappings. */
ao_nodes ao_body(struct ao_scop *scop, const struct ao_plan *plan, const struct ao_tree *tree);
/* The values of the plan's counters for which `leaf` runs. */
__isl_keep isl_set *ao_leaf_domain(struct ao_scop *scop, const struct ao_tree *leaf);
/* From those to the counters of its statement. */
__isl_give isl_map *ao_leaf_instances(struct ao_scop *scop, const struct ao_tree *leaf);
/* Pairs of iterations of two statements, as pairs of those of their leaves. */
__isl_give isl_map *ao_pairs_in_plan(struct ao_scop *scop, __isl_take isl_map *pairs,
                                     const struct ao_tree *from, const struct ao_tree *to);
bool ao_is_promoted_by(const struct ao_promotion *promotion, const struct ao_access *access);
const struct ao_mapping *ao_mapping_of(const struct ao_plan *plan, const struct ao_array *array,
                                       int variable);

/* marks.c */
/* Notes what GCC may assume of each innermost loop, under the final schedule and mappings. */
void ao_mark_loops(struct ao_scop *scop, const struct ao_plan *plan);

/* dump.c */
void ao_dump_plan(struct ao_scop *scop, const struct ao_plan *plan, const char *title);

#endif
