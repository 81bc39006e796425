/* The state shared by view.cc, which walks blocks and loops, and
   the files that describe statements and operands.  */
#ifndef AFFOPT_GCC_VIEW_MAKER_H
#define AFFOPT_GCC_VIEW_MAKER_H

#include "view.h"

class view_maker
{
public:
  explicit view_maker (function *fun);
  ~view_maker ();

  ao_function view;

private:
  void order_blocks ();
  void place_loop (class loop *loop, int parent, vec<vec<basic_block>> &own);
  void link_loops ();
  void describe_block (int index);
  void number_dominator_tree ();
  void collect_uses ();
  template <typename Visitor> void visit_uses (Visitor visit);

  void add_phi (gphi *phi, int block);
  void add_statement (gimple *stmt, int block);
  void add_insn (ao_insn &insn, gimple *stmt, int block);
  void describe_assignment (gassign *stmt, ao_insn &insn);
  void describe_operation (gassign *stmt, ao_insn &insn);
  void describe_model_mark (gasm *mark, ao_insn &insn);
  void describe_call (gcall *stmt, ao_insn &insn);
  void add_argument (tree operand);
  void add_all_operands (gimple *stmt);
  const ao_memref *reference (tree ref);
  bool add_component (tree component, ao_memref &ref,
                      vec<ao_memref_term> &terms);
  int value (tree operand);
  int object (tree base);
  int leaf_value (tree leaf);
  int add_value (tree key, const ao_value &fresh);

  template <typename T>
  T *
  keep (const T *items, unsigned count)
  {
    T *copy = XOBNEWVEC (&m_storage, T, count);
    std::copy (items, items + count, copy);
    return copy;
  }

  function *m_fun;
  obstack m_storage;
  auto_vec<ao_block> m_blocks;
  auto_vec<ao_loop> m_loops;
  auto_vec<ao_insn> m_insns;
  auto_vec<ao_value> m_values;
  auto_vec<int> m_block_numbers; /* By GCC's block index.  */
  auto_vec<int> m_args;          /* Of the instruction being described.  */
  hash_map<tree, int> m_value_numbers, m_object_numbers;
};

/* Whether NODE names a variable, a parameter or the function's result.  */
inline bool
variable_p (tree node)
{
  return VAR_P (node) || TREE_CODE (node) == PARM_DECL
         || TREE_CODE (node) == RESULT_DECL;
}

/* Adds to LEAVES each register, variable and constant address in EXPR.  */
void collect_leaves (tree expr, vec<tree> &leaves);

/* Stops the compiler if FN disagrees with GCC on a statement's operands.  */
void check_view (const ao_function &fn);

#endif
