/* Finds the calls that the core wants inlined for `forward`, in one file or
   across those of an LTO link.  */
#ifndef AFFOPT_GCC_OPERATOR_FINDER_H
#define AFFOPT_GCC_OPERATOR_FINDER_H

#include "compat.h"

#include "affopt/operators.h"

/* An operator, or a helper that is inlined along with it.  */
struct operator_part
{
  cgraph_node *node;
  int caller;           /* An earlier part, or AO_NONE.  */
  int64_t frames_above; /* For its callees.  */
  cgraph_node *copy;
};

struct inline_plan
{
  ao_operator described;
  std::vector<operator_part> parts;
};

class operator_finder
{
public:
  /* Visits all functions.  */
  const vec<cgraph_edge *> &choose_calls ();
  inline_plan &plan_for (cgraph_node *callee);
  /* Null unless CALL passes an operator at POSITION, to be inlined as well,
     in COUNT places.  */
  inline_plan *plan_of_argument (cgraph_edge *call, unsigned position,
                                 int *count);

private:
  ao_operator_role role_of (cgraph_node *node);
  bool is_helper (cgraph_edge *call);
  bool calls_only_helpers (cgraph_node *node);
  void add_helpers (inline_plan &plan, int index);
  ao_operator operator_at (cgraph_edge *call);
  bool calls_maker (cgraph_node *caller);
  void visit_caller (cgraph_node *caller);

  std::map<cgraph_node *, ao_operator_role> m_roles;
  std::map<cgraph_node *, inline_plan> m_plans;
  auto_vec<cgraph_edge *> m_chosen;
};

/* The body that CALL is sure to run, or null if a copy of it may not be
   inlined there.  */
cgraph_node *inlinable_callee (cgraph_edge *call);

#endif
