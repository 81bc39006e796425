/* Builds the core's view of the current function.  */
#ifndef AFFOPT_GCC_VIEW_H
#define AFFOPT_GCC_VIEW_H

#include "compat.h"

#include "affopt/view.h"

/* Handles are: tree for types, values and references; gimple * for
   instructions, null for AO_OP_JUMP; basic_block; class loop *.  The function
   must be in SSA form and have its loop tree.  Building the view changes
   nothing.  */
class function_view
{
public:
  explicit function_view (function *fun);
  ~function_view ();

  const ao_function *get () const;

private:
  class view_maker *m_maker;
};

ao_type view_type (tree type);

/* Whether the function DECL is the C library's or GCC's own, and not one of
   the program's or another library's that has the same name.  */
bool standard_function_p (tree decl);

#endif
