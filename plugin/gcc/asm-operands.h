/* The operands of the empty asms that hide values from GCC.  */
#ifndef AFFOPT_GCC_ASM_OPERANDS_H
#define AFFOPT_GCC_ASM_OPERANDS_H

#include "compat.h"

/* Returns OPERANDS with one more.  */
inline vec<tree, va_gc> *
asm_operand (const char *constraint, tree value,
             vec<tree, va_gc> *operands = NULL)
{
  tree text = build_string (strlen (constraint) + 1, constraint);
  vec_safe_push (operands,
                 build_tree_list (build_tree_list (NULL_TREE, text), value));
  return operands;
}

#endif
