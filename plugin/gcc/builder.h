/* The state behind the core's builder.  */
#ifndef AFFOPT_GCC_BUILDER_H
#define AFFOPT_GCC_BUILDER_H

#include "outline.h"

#include "affopt/builder.h"

const unsigned SCRATCH_ALIGNMENT = 128; /* In bits.  */

struct built_loop
{
  basic_block header;
  ao_loop_facts facts;
};

/* New blocks lie between `entry` and the two ways on.  */
struct built_path
{
  edge entry;
  basic_block original, join;
};

struct ao_builder
{
  explicit ao_builder (const ao_function *view) : fn (view) {}

  /* Appends STMT, whose operands must be valid, to the current block.  */
  void append (gimple *stmt);
  /* Appends CALL, which cannot throw, and returns the pointer that it gives.
   */
  tree append_call (gcall *call);
  /* A new register that holds CODE of the operands.  */
  tree compute (tree type, tree_code code, tree first, tree second = NULL_TREE,
                tree third = NULL_TREE);
  /* OPERAND as a register or constant of TYPE, with the same bits.  */
  tree as_type (tree type, tree operand);
  /* PRODUCT, in a form that becomes no FMA unless the user allows that.  */
  tree keep_rounded (tree product);
  /* Repairs SSA form and the loop tree once all paths are written.  */
  void finish ();

  const ao_function *fn;
  bool changed = false;
  int64_t scratch_bytes = 0;  /* Paths share it, as no two run at once.  */
  basic_block current = NULL; /* Null after a jump.  */
  basic_block fallback = NULL, join = NULL, original = NULL;
  basic_block callers_fallback = NULL; /* While a callee is built.  */
  edge entry = NULL;
  auto_vec<gimple *> releases; /* To end the path with.  */
  location_t location = UNKNOWN_LOCATION;
  location_t marked = UNKNOWN_LOCATION; /* Of the block's last debug marker. */
  unsigned short clique = 0;            /* Of the innermost open loop.  */
  auto_vec<built_path> paths;
  auto_vec<built_loop> loops;
  auto_vec<outlined_region> callees;
  auto_vec<basic_block> tails; /* Where each block of the view now ends.  */
};

inline tree
as_tree (ao_operand operand)
{
  return reinterpret_cast<tree> (operand);
}

inline ao_operand
as_operand (tree operand)
{
  return reinterpret_cast<ao_operand> (operand);
}

tree_code comparison_code (ao_compare compare);
/* A MEM_REF with no offset.  */
tree reference_to (ao_builder *builder, const ao_memory *memory);

/* The texts of asm statements that keep GCC's passes off a loop.  Each must be
   removed once those have run.  */
extern const char order_keeper[], vector_keeper[], arm_keeper[];
void remove_keepers (function *fun, const char *keeper);

#endif
