/* Writes a second path between two instructions of a function.

   The original code stays as the fallback. Values that change live in variables, which GCC puts
   into SSA form once the whole function is done. */
#ifndef AFFOPT_BUILDER_H
#define AFFOPT_BUILDER_H

#include "affopt/view.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ao_builder;
typedef struct ao_built_operand *ao_operand;
typedef struct ao_built_label *ao_label;

/* Memory at `pointer`, accessed as `type`. It aliases as `like` does; with none, everything. */
struct ao_memory {
    ao_operand pointer;
    struct ao_type type;
    const struct ao_memref *like;
    int array;       /* from 1: within one ao_loop_facts.no_alias loop, others do not overlap it */
    bool is_scratch; /* aligned for its elements, as what ao_build_scratch gives is */
    bool is_untyped; /* only the alignment of `like` counts */
};

struct ao_loop_facts {
    double expected_iterations;
    int64_t most_iterations; /* -1 if unknown */
    int unroll;              /* 0 to leave it to GCC */
    bool no_alias;
    bool iterations_independent;
    bool vectorise;
    bool keeps_order; /* GCC may not interchange, jam or distribute the nest around it */
    bool is_final;    /* nor vectorise or unroll it */
    bool has_vectors; /* of ours, which may overlap those of other iterations */
};

enum ao_library_call {
    AO_LIBRARY_MALLOC,
    AO_LIBRARY_FREE,
    AO_LIBRARY_MEMMOVE
};

/* The new path starts before the instruction `start`, and joins the old one before `end`. */
void ao_build_begin(struct ao_builder *builder, int start, int end);
ao_label ao_build_fallback(struct ao_builder *builder);
/* What is built up to ao_build_return becomes a function of its own. Only variables may
   carry values out of it. */
void ao_build_callee(struct ao_builder *builder);
void ao_build_return(struct ao_builder *builder);
/* Memory in the frame of that function. */
ao_operand ao_build_scratch(struct ao_builder *builder, int64_t bytes);
/* After the join, `value` is `operand` if the new path ran. */
void ao_build_live_out(struct ao_builder *builder, int value, ao_operand operand);
/* `replaced` are the blocks whose work the new path took over. */
void ao_build_end(struct ao_builder *builder, const int *replaced, int n_replaced);

/* Labels are placed after the last forward jump to them. Placing one falls through to it. */
ao_label ao_build_label(struct ao_builder *builder);
void ao_build_place(struct ao_builder *builder, ao_label label);
void ao_build_jump(struct ao_builder *builder, ao_label target);
/* Goes on after the branch if the comparison holds, as it does with `probability`. */
void ao_build_unless(struct ao_builder *builder, enum ao_compare compare, ao_operand left,
                     ao_operand right, double probability, ao_label otherwise);
/* The branch `insn` on other operands. */
void ao_build_branch_like(struct ao_builder *builder, int insn, const ao_operand *args,
                          ao_label if_true, ao_label if_false);
/* A loop that runs at least once, and again while `left compare right`. */
ao_label ao_build_loop(struct ao_builder *builder, const struct ao_loop_facts *facts);
void ao_build_repeat(struct ao_builder *builder, ao_label loop, enum ao_compare compare,
                     ao_operand left, ao_operand right, ao_location location);

struct ao_type ao_build_integer_type(int bits, bool is_unsigned);
struct ao_type ao_build_pointer_type(void);
/* Of 32 or 64 bits. */
struct ao_type ao_build_real_type(int bits);
ao_operand ao_build_integer(struct ao_type type, int64_t constant);
/* A value of the view that is defined before the path starts. */
ao_operand ao_build_value(struct ao_builder *builder, int value);
/* A copy of `source` that GCC can trace to nothing. */
ao_operand ao_build_opaque(struct ao_builder *builder, ao_operand source);
/* A copy of `source` that stays where it is, and so keeps its users there, until GCC's loop passes
   are over. */
ao_operand ao_build_pinned(struct ao_builder *builder, ao_operand source);
ao_operand ao_build_variable(struct ao_type type);
/* Copies the bits; a NULL `source` is zero. */
void ao_build_assign(struct ao_builder *builder, ao_operand variable, ao_operand source);
/* Between integers and pointers. */
ao_operand ao_build_convert(struct ao_builder *builder, struct ao_type type, ao_operand source);
/* In the type of `left`; a pointer takes AO_OP_ADD of any integer. */
ao_operand ao_build_binary(struct ao_builder *builder, enum ao_op op, ao_operand left,
                           ao_operand right);
/* AO_OP_ADD or AO_OP_MUL that goes to the fallback if it overflows. */
ao_operand ao_build_checked(struct ao_builder *builder, enum ao_op op, ao_operand left,
                            ao_operand right);
ao_operand ao_build_floor_div(struct ao_builder *builder, ao_operand dividend, int64_t divisor);
/* 1 or 0, in the type of `left`. */
ao_operand ao_build_compare(struct ao_builder *builder, enum ao_compare compare, ao_operand left,
                            ao_operand right);
ao_operand ao_build_select(struct ao_builder *builder, ao_operand condition, ao_operand if_true,
                           ao_operand if_false);

/* What follows is attributed to `location`. */
void ao_build_at(struct ao_builder *builder, ao_location location);
/* The computation or call `insn` on other operands; NULL if it has no result. */
ao_operand ao_build_like(struct ao_builder *builder, int insn, const ao_operand *args);
/* The same for a call that allocates. If it throws, the exception ends and `failed` runs. */
ao_operand ao_build_allocation(struct ao_builder *builder, int insn, const ao_operand *args,
                               ao_label failed);
ao_operand ao_build_library_call(struct ao_builder *builder, enum ao_library_call function,
                                 const ao_operand *args);
/* The call `insn`, which has no result, with these for all of its arguments. */
void ao_build_call_with(struct ao_builder *builder, int insn, const ao_operand *args);
/* The address of a new variable like `object`, which lasts until the path ends. The view gives
   `mark` to the stores to it. */
ao_operand ao_build_object_like(struct ao_builder *builder, int object, enum ao_model_mark mark);
/* An AO_MARK_MODEL of `source` under `choice`; without either, an AO_MARK_CHOICE. */
ao_operand ao_build_model_mark(struct ao_builder *builder, ao_operand source, ao_operand choice);
ao_operand ao_build_load(struct ao_builder *builder, const struct ao_memory *source);
/* A NULL `source` stores zeros. */
void ao_build_store(struct ao_builder *builder, const struct ao_memory *target, ao_operand source);
void ao_build_move(struct ao_builder *builder, const struct ao_memory *target,
                   const struct ao_memory *source);

struct ao_type ao_build_vector_type(struct ao_type element, int count);
/* A NULL lane is zero. */
ao_operand ao_build_vector(struct ao_builder *builder, struct ao_type type,
                           const ao_operand *lanes);
/* The vector of `type` that has these halves. */
ao_operand ao_build_join(struct ao_builder *builder, struct ao_type type, ao_operand low,
                         ao_operand high);
/* Lane i is that at sources[i] among those of `a` and then `b`. */
ao_operand ao_build_shuffle(struct ao_builder *builder, ao_operand a, ao_operand b,
                            const int *sources);
ao_operand ao_build_lane(struct ao_builder *builder, ao_operand vector, int lane);
/* `insn` in each of `count` lanes; see ao_query_vector_form. */
ao_operand ao_build_vector_like(struct ao_builder *builder, int insn, int count,
                                const ao_operand *args);
/* The lanes in which the comparison `insn` holds, or the branch would go its first way. */
ao_operand ao_build_mask_like(struct ao_builder *builder, int insn, const ao_operand *args);
/* The lanes from `first` to `last`, of `type`, a vector of unsigned integers. */
ao_operand ao_build_lane_mask(struct ao_builder *builder, struct ao_type type, ao_operand first,
                              ao_operand last);
/* See ao_query_masked_access. The other lanes of the result are undefined. */
ao_operand ao_build_masked_load(struct ao_builder *builder, const struct ao_memory *source,
                                ao_operand mask);
void ao_build_masked_store(struct ao_builder *builder, const struct ao_memory *target,
                           ao_operand mask, ao_operand source);
ao_operand ao_build_blend(struct ao_builder *builder, ao_operand mask, ao_operand if_true,
                          ao_operand if_false);

#ifdef __cplusplus
}
#endif

#endif
