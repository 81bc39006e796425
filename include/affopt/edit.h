/* Small edits around the calls of the viewed function, for moving buffers. The view keeps
   describing the function as it was. New code goes at a cursor. */
#ifndef AFFOPT_EDIT_H
#define AFFOPT_EDIT_H

#include "affopt/view.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A pointer, a size_t or a truth value. */
typedef struct ao_edit_operand *ao_operand;

/* A place on an edge. All of them are marked before any other edit. */
typedef struct ao_edit_mark *ao_mark;

ao_mark ao_edit_mark_edge(const struct ao_block *from, const struct ao_block *to);

void ao_edit_at_entry(void);
void ao_edit_at_mark(ao_mark mark);
void ao_edit_before(const struct ao_insn *insn);

/* An integer becomes a size_t. */
ao_operand ao_edit_value(const struct ao_value *value);
ao_operand ao_edit_size(uint64_t size);
ao_operand ao_edit_null(void);

/* A variable holds `initial`, a constant, on entry, and is read wherever it is an operand. */
ao_operand ao_edit_variable(ao_operand initial);
void ao_edit_assign(ao_operand variable, ao_operand value);

/* AO_OP_ADD, AO_OP_MUL, AO_OP_MIN or AO_OP_AND. */
ao_operand ao_edit_compute(enum ao_op op, ao_operand left, ao_operand right);
ao_operand ao_edit_compare(enum ao_compare compare, ao_operand left, ao_operand right);
ao_operand ao_edit_load_pointer(ao_operand base, int64_t offset);

void ao_edit_zero(ao_operand target, ao_operand bytes);
void ao_edit_copy(ao_operand target, ao_operand source, ao_operand bytes);
ao_operand ao_edit_strnlen(ao_operand string, ao_operand most);
ao_operand ao_edit_alloca(uint64_t bytes);
ao_operand ao_edit_save_stack(void);
void ao_edit_restore_stack(ao_operand saved);

/* Another call like `release`, on `pointer`; `bytes`, unless NULL, is its second argument. */
void ao_edit_release_like(const struct ao_insn *release, ao_operand pointer, ao_operand bytes);

/* What is emitted between these runs only if `condition` holds. They do not nest. */
void ao_edit_if(ao_operand condition, int percent_true);
void ao_edit_end_if(void);

/* What is emitted between these runs instead of `call` if `condition` holds, and gives `result`,
   which may be NULL. The cursor must be just before `call`. */
void ao_edit_bypass(const struct ao_insn *call, ao_operand condition, int percent_true);
void ao_edit_end_bypass(const struct ao_insn *call, ao_operand result);

/* Puts the cursor where `call` has returned and was not bypassed, and gives its result. */
ao_operand ao_edit_after(const struct ao_insn *call);

/* `result` may be NULL. */
void ao_edit_remove(const struct ao_insn *call, ao_operand result);

/* Where the malloc `call` still runs once all edits are made, calloc runs instead. */
void ao_edit_make_calloc(const struct ao_insn *call);

/* The address of a new array in the frame. */
ao_operand ao_edit_slot(uint64_t bytes, int64_t alignment);

/* `address` with all that GCC knew about the result of `allocation`, and nothing more: alias
   information stays true, and no warning can come from the slot's size. */
ao_operand ao_edit_disguise(ao_operand address, const struct ao_insn *allocation);

/* GCC cannot tell that a callee reads a disguised slot, and would pop the frame under it. */
void ao_edit_forbid_tail_calls(void);

/* Replaces `allocation` by a variable in plain sight, which GCC then splits into scalars. */
void ao_edit_make_variable(const struct ao_insn *allocation, uint64_t bytes, int64_t alignment,
                           bool zeroed);

/* The loops around `insn` lose any promise that their iterations are independent. */
void ao_edit_drop_independence(const struct ao_insn *insn);

#ifdef __cplusplus
}
#endif

#endif
