/* What GCC's own analyses know about aliasing and about the target. */
#ifndef AFFOPT_QUERIES_H
#define AFFOPT_QUERIES_H

#include "affopt/view.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ao_target {
    int vector_bytes; /* 0 if there are no vectors, or the user has turned them off */
    int vector_registers;
    int scratch_registers; /* general ones that a function need not save */
    int first_cache_bytes, second_cache_bytes, line_bytes;
    bool trusts_dummy_arguments; /* plain GCC takes Fortran's arrays not to overlap */
    bool vectorises_freely;      /* plain GCC accepts alias checks and epilogues at this level */
    bool vectorises_any_count;   /* it accepts epilogues at least */
    bool carries_loads;          /* predictive commoning runs */
    bool spares_code;            /* below -O3 */
    bool reassociates_reals;     /* by the user's flags */
};

void ao_query_target(struct ao_target *target);

/* Whether the target computes `insn` on vectors of `count` lanes. */
bool ao_query_vector_form(const struct ao_insn *insn, int count);
/* Whether it can load and store just some of `count` such elements. */
bool ao_query_masked_access(struct ao_type element, int count);
/* Whether the select `insn` takes a truth value as its first argument, and compares nothing. */
bool ao_query_selects_by_flag(const struct ao_insn *insn);

/* Whether the function has a `float` or `double` that is rounded only when it goes to memory, as on
   the x87. Its results then change with any store that is removed, and with any register that is
   no longer spilled around a call, so it is left alone. */
bool ao_query_excess_precision(const struct ao_function *fn);

/* Whether two references can lie in one object, whatever their offsets and types. A reference
   without a handle stands for all that its base points to. */
bool ao_query_same_object(const struct ao_function *fn, const struct ao_memref *a,
                          const struct ao_memref *b);

/* The same, but Fortran's promise that dummy arguments do not overlap counts for nothing. Programs
   break it, and get what they intend as long as each loop ends before the next starts. */
bool ao_query_arrays_may_overlap(const struct ao_function *fn, const struct ao_memref *a,
                                 const struct ao_memref *b);

/* Whether their types let a store to `write` change what a later load from `read` gives. */
bool ao_query_types_alias(const struct ao_memref *write, const struct ao_memref *read);

/* Whether both are members of one struct, with no subscript on the way to them. */
bool ao_query_same_struct(const struct ao_memref *a, const struct ao_memref *b);

bool ao_query_may_be_errno(const struct ao_memref *ref);

/* Whether `object` is an integer that never changes, as a literal that is passed by reference. */
bool ao_query_constant_object(const struct ao_value *object, int64_t *constant);

/* 1 or -1 if `value` is that infinity, else 0. */
int ao_query_infinity(const struct ao_value *value);
bool ao_query_same_constant(const struct ao_value *a, const struct ao_value *b);
/* Whether two instructions of one `op` give the same from the same args and memory. */
bool ao_query_same_operation(const struct ao_insn *a, const struct ao_insn *b);
/* Whether `insn` only copies args[0], rounds it or puts it in parentheses. */
bool ao_query_keeps_number(const struct ao_insn *insn);

#ifdef __cplusplus
}
#endif

#endif
