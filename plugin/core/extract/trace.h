/* What the stages that build a model share: the path, and the meaning of the values on it.

   They run in this order: trace.c picks the path from the shape of the code, commit.c evaluates
   its branches, bounds and addresses, operations.c builds the tree, borders.c splits accesses with
   clamped indices, arrays.c groups the accesses, and domains.c, the first to use isl, gives each
   leaf its iterations, which restrictions.c narrows for borders. A stage that finds a guess wrong
   leaves a hint, and the model is built again. */
#ifndef AFFOPT_TRACE_H
#define AFFOPT_TRACE_H

#include "extract/survey.h"

/* What must hold for a polynomial to equal a value. It costs nothing until it is committed. */
enum ao_need_kind {
    AO_NEED_BOTH,
    AO_NEED_RANGE,  /* least <= poly <= greatest wherever `block` runs */
    AO_NEED_ZERO,   /* poly is zero */
    AO_NEED_HOIST,  /* the guard runs `insn`, giving `symbol` */
    AO_NEED_CHOICE, /* the branch that ends `block` goes one way */
};

struct ao_need {
    enum ao_need_kind kind;
    struct ao_need *first, *second; /* what it needs in turn */
    ao_poly poly;
    int64_t least, greatest;
    int block, insn, symbol;
    int solved;  /* the last induction variable that was substituted in it */
    bool is_lax; /* as in a check */
    bool is_committed;
};

/* The value equals `poly` modulo 2^bits; if exact, also as a number. */
struct ao_meaning {
    ao_poly poly;
    bool is_exact;
    struct ao_need *need;
};

enum ao_condition_kind {
    AO_CONDITION_UNKNOWN,
    AO_CONDITION_NONNEGATIVE,
    AO_CONDITION_ZERO,
    AO_CONDITION_NONZERO,
    AO_CONDITION_ALL,
    AO_CONDITION_ANY
};

struct ao_condition {
    enum ao_condition_kind kind;
    ao_poly poly;
    const struct ao_condition *left, *right;
    struct ao_need *need;
    unsigned kinds; /* of all its symbols */
    bool is_affine;
};

enum ao_way {
    AO_WAY_FIRST,  /* only succs[0] is on the path */
    AO_WAY_SECOND, /* only succs[1] */
    AO_WAY_BOTH,
    AO_WAY_UNDECIDED
};

struct ao_traced_block {
    int stamp; /* it is on the path */
    enum ao_way way;
    int merge; /* where the arms of its branch meet, if they hold plain code only */
    int head;  /* the block whose arms it is in, or AO_NONE */
    bool branches_on_data;
    bool is_repeated; /* the guard makes its branch, as no formula describes it */
    const struct ao_condition *condition; /* of going to succs[0], or for one way, that way */
    isl_set *domain;
    int hint_stamp;
    enum ao_way hint;
};

struct ao_traced_value {
    int stamp; /* `meaning` is known */
    struct ao_meaning meaning;
    int names_stamp;
    int web;                        /* a value whose variable it shares, or AO_NONE */
    int symbol, variable, incoming; /* `incoming` holds a PHI's argument */
    int hint_stamp;                 /* it must be treated as data */
};

struct ao_traced_loop {
    int stamp;
    struct ao_meaning last; /* its counter's last value; no poly if that is unknown */
    struct ao_node *node;
};

/* Where affine conditions divide the iterations of a loop, give or take a constant. */
struct ao_cut {
    int loop;
    ao_poly poly;
};

/* A counter that goes up by 1, to `limit + past_limit`. */
struct ao_digit {
    const struct ao_insn *phi;
    int limit, past_limit;
};

/* A flat loop that is modelled as the two that it came from, with counters 0 and 1. */
struct ao_collapsed {
    int loop; /* 0 if there is none */
    struct ao_digit flat, column;
    const struct ao_insn *row;
    int restart; /* the value at which each row starts */
    /* Counted from 0: where a row ends, where the share starts and ends, and its last iteration. */
    ao_poly row_end, first_column, last_row, last_column, last_step;
    struct ao_need *need;
};

struct ao_trace {
    int level; /* the loop whose body the region is in */
    ao_ints blocks;
    ao_ints evaluated; /* values, and ~loops, in order, to forget them again */
    int fuel, recursion;
    AO_LIST(struct ao_need *) committed;
    AO_LIST(struct ao_cut) cuts;
    ao_polys border_room; /* not negative if the borders of clamped indices do not meet */
    struct ao_collapsed collapsed;
    bool wants_retry;
};

/* trace.c */
/* Follows the path from scop->start, stopping at scop->end at the latest, and sets the end. */
bool ao_trace_path(struct ao_scop *scop);
struct ao_traced_block *ao_traced(const struct ao_scop *scop, int block);
bool ao_on_path(const struct ao_scop *scop, int block);
bool ao_insn_on_path(const struct ao_scop *scop, int insn);
bool ao_edge_on_path(const struct ao_scop *scop, int from, int to);
/* How many of the region's loops are around `block`. */
int ao_depth_of(const struct ao_scop *scop, int block);
/* The instructions of `block` that are in the region. */
int ao_first_insn(const struct ao_scop *scop, int block);
int ao_last_insn(const struct ao_scop *scop, int block);
/* These return false, as the model must be built again. */
bool ao_hint_way(struct ao_scop *scop, int block, enum ao_way way);
bool ao_hint_data(struct ao_scop *scop, int value);
/* Whether `value` is as (n - rows) | (m - columns), which is zero where two shapes match. */
bool ao_joins_differences(const struct ao_function *fn, int value);
/* The likely way of a branch that picks a size or a stride. */
enum ao_way ao_guess_choice(const struct ao_function *fn, int block);
bool ao_in_data_arm(const struct ao_scop *scop, int block);

/* evaluate.c */
struct ao_traced_value *ao_names_of(struct ao_scop *scop, int value);
bool ao_defined_on_path(const struct ao_scop *scop, int value);
/* What `value` is when it is used in `block`. */
struct ao_meaning ao_evaluate(struct ao_scop *scop, int value, int block);
/* The same, made exact; no poly if that cannot be. */
struct ao_meaning ao_evaluate_exact(struct ao_scop *scop, int value, int block);
struct ao_meaning ao_evaluate_address(struct ao_scop *scop, const struct ao_memref *ref, int block);
struct ao_meaning ao_opaque_meaning(struct ao_scop *scop, int value);
struct ao_meaning ao_make_exact(struct ao_scop *scop, struct ao_meaning meaning,
                                struct ao_type type, int block);
/* Once committed, this also makes an end pointer its start plus so many elements. */
struct ao_meaning ao_exact_quotient(struct ao_scop *scop, struct ao_meaning dividend,
                                    int64_t divisor);
void ao_remember(struct ao_scop *scop, int value, struct ao_meaning meaning);
void ao_forget_since(struct ao_scop *scop, int count);
struct ao_need *ao_need(struct ao_scop *scop, struct ao_need need);
struct ao_need *ao_both(struct ao_scop *scop, struct ao_need *first, struct ao_need *second);

/* stored-fields.c */
/* What the path has stored where the instruction `load` reads; no poly if that is unknown. */
struct ao_meaning ao_stored_meaning(struct ao_scop *scop, int load);

/* induction.c */
struct ao_meaning ao_evaluate_phi(struct ao_scop *scop, const struct ao_insn *phi);
struct ao_meaning ao_last_iteration(struct ao_scop *scop, int loop);

/* collapsed.c */
/* Once the path is known. From then on, the loop counts twice in ao_depth_of. */
void ao_find_collapsed_loop(struct ao_scop *scop);
bool ao_is_collapsed(const struct ao_scop *scop, int loop);
/* For a PHI in its header. */
struct ao_meaning ao_evaluate_digit(struct ao_scop *scop, const struct ao_insn *phi);
/* The last value of the inner counter, with all that the model of the share needs. */
struct ao_meaning ao_last_column(struct ao_scop *scop);
/* What `meaning` has come to when the loop ends. */
struct ao_meaning ao_after_share(struct ao_scop *scop, struct ao_meaning meaning);
/* Puts a loop over the rows around the new and empty `columns`, and returns it. */
struct ao_node *ao_insert_rows(struct ao_scop *scop, struct ao_node *columns);
/* False if the tree holds work that follows the loop's test. */
bool ao_screen_collapsed_loop(struct ao_scop *scop);
/* The iterations of `columns`. Also sets those of the loop around it. */
__isl_keep isl_set *ao_share_domain(struct ao_scop *scop, struct ao_node *columns,
                                    __isl_keep isl_set *before);

/* conditions.c */
/* When the branch that ends `block` goes to successor `way`. */
const struct ao_condition *ao_branch_condition(struct ao_scop *scop, int block, int way);
/* When the comparison of the select `insn` is true, or false. */
const struct ao_condition *ao_select_condition(struct ao_scop *scop, const struct ao_insn *insn,
                                               bool holds);

/* commit.c */
bool ao_commit_path(struct ao_scop *scop);
/* Flags the loops whose unsigned subscripts are affine only as the guard finds that none wraps. */
void ao_note_wrapping_indices(struct ao_scop *scop);
/* Whether using a meaning with this need would add no assumption. */
bool ao_is_settled(struct ao_need *need);

/* causes.c */
/* For a loop whose last iteration is not affine. */
enum ao_refusal ao_why_uncounted(struct ao_scop *scop, int loop);
/* For the branch on data that ends `block`, of which the path takes one way. */
enum ao_refusal ao_why_data_decide(struct ao_scop *scop, int block);
/* For an address that lies in no array. */
enum ao_refusal ao_why_no_base(struct ao_scop *scop, ao_poly address);

/* piecewise.c */
/* Finds the piecewise affine indices in `address`, and returns what their operands need. */
struct ao_need *ao_describe_pieces(struct ao_scop *scop, ao_poly address);
/* One of them that `p` mentions, or AO_NONE. */
int ao_piecewise_symbol(const struct ao_scop *scop, ao_poly p);

/* borders.c */
void ao_split_borders(struct ao_scop *scop);
/* Some of what is not negative when `leaf` runs, until the tree is transformed. */
ao_polys ao_conditions_of(struct ao_scop *scop, const struct ao_node *leaf);

/* operations.c */
int ao_variable_of(struct ao_scop *scop, int value);
/* What a PHI merely passes on along the path, unless that changes in a loop which the PHI ends;
   else `value`. */
int ao_passed_on(const struct ao_scop *scop, int value);
bool ao_build_tree(struct ao_scop *scop);

/* Makes every replacement of a symbol throughout the tree. */
void ao_resolve_tree(struct ao_scop *scop);

/* models.c */
bool ao_is_in_model(const struct ao_scop *scop, const struct ao_node *leaf);
/* Without its choice on the path, a model never runs. */
bool ao_chooses_its_models(struct ao_scop *scop);
/* Division takes a[j][i + 1 - n], which a shift reads where i is n - 1, for a[j - 1][n]. */
void ao_wrap_subscripts(struct ao_scop *scop, struct ao_access *access);

/* liveness.c */
bool ao_is_live_out(struct ao_scop *scop, int value);

/* alternation.c */
void ao_copy_alternating_bodies(struct ao_scop *scop);
/* After the domains are restricted. */
void ao_halve_alternating_loops(struct ao_scop *scop);

/* row-tables.c */
/* Rewrites the addresses that go through tables of row pointers; before arrays are grouped. */
void ao_find_row_tables(struct ao_scop *scop);
/* False if the guard could not tell that the tables stay as they are. */
bool ao_screen_row_tables(struct ao_scop *scop);
/* Finds each table's first and last row, and assumes that the program uses all from one to the
 * other. */
bool ao_bound_rows(struct ao_scop *scop);

/* loop-buffers.c; false if no other order could gain from the loops around such a buffer. */
bool ao_screen_loop_buffers(struct ao_scop *scop);

/* windows.c */
/* Whether `insn` gives the `length` of a clipped window, which should stay one symbol. */
bool ao_is_window_length(const struct ao_scop *scop, const struct ao_insn *insn, ao_poly length);

/* arrays.c */
bool ao_group_arrays(struct ao_scop *scop);

/* fields.c */
/* Gives up on the fields that the region is sure to change, or may change unchecked. */
bool ao_screen_fields(struct ao_scop *scop);
/* Has the guard check that no store changes the others. */
bool ao_check_fields(struct ao_scop *scop);

/* unit-stride.c; before arrays are grouped. True if it assumed any. */
bool ao_assume_unit_strides(struct ao_scop *scop);

/* temporaries.c; needs no isl. */
void ao_find_temporaries(struct ao_scop *scop);

/* rows.c */
/* The iterations of a flat `loop` that other loops take as one row, if any. Needs no isl. */
ao_poly ao_row_of(struct ao_scop *scop, struct ao_node *loop);
void ao_cut_into_rows(struct ao_scop *scop);

/* batches.c; after the domains are restricted, and before any counter is shifted. */
void ao_join_batches(struct ao_scop *scop);

/* block-calls.c */
/* Spells out memcpy and memset as loops, which other loops can then forward from or fuse with. */
void ao_spell_out_block_calls(struct ao_scop *scop);

/* counters.c */
void ao_align_counters(struct ao_scop *scop);

/* subscripts.c */
void ao_recover_subscripts(struct ao_scop *scop, struct ao_array *array);

/* webs.c */
/* Gives a PHI and its arguments one variable where their values never live at the same time. */
void ao_coalesce_phis(struct ao_scop *scop);

/* restrictions.c. Until this has run, a piece of a border has the domain of its whole block. */
void ao_restrict_domains(struct ao_scop *scop);

/* taps.c */
void ao_unroll_taps(struct ao_scop *scop);

/* exit-copies.c */
void ao_drop_exit_copies(struct ao_scop *scop);

/* reloads.c */
void ao_reload_carried_elements(struct ao_scop *scop);

/* domains.c */
bool ao_build_domains(struct ao_scop *scop);
int ao_preheader_of(const struct ao_function *fn, int loop);

#endif
