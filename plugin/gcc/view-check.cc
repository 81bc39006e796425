/* Under -fchecking, compares each instruction of the view with GCC's own lists
   of its statement's operands.  */
#include "view-maker.h"

#include "affopt/uses.h"

static void
mismatch (gimple *stmt, const char *what)
{
  print_gimple_stmt (stderr, stmt, 0, TDF_VOPS);
  internal_error ("affopt: the view of this statement %s", what);
}

static bool
note_variable (gimple *, tree base, tree, void *operands)
{
  base = get_base_address (base);
  if (base && variable_p (base))
    ((hash_set<tree> *)operands)->add (base);
  return false;
}

/* The registers and variables that GCC says STMT uses.  */
static void
list_operands (gimple *stmt, hash_set<tree> &operands)
{
  use_operand_p use;
  ssa_op_iter iter;
  FOR_EACH_PHI_OR_STMT_USE (use, stmt, iter, SSA_OP_USE)
    if (TREE_CODE (USE_FROM_PTR (use)) == SSA_NAME)
      operands.add (USE_FROM_PTR (use));
  walk_stmt_load_store_addr_ops (stmt, &operands, note_variable, note_variable,
                                 note_variable);
}

static void
check_operands (const ao_function &fn, const ao_insn &insn, gimple *stmt)
{
  hash_set<tree> expected, viewed;
  list_operands (stmt, expected);
  AO_EACH_USE (use, &insn)
    {
      const ao_value &used = fn.values[use.value];
      tree operand = (tree)used.handle;
      bool is_register = TREE_CODE (operand) == SSA_NAME;
      if (is_register && used.kind == AO_VALUE_OBJECT)
        mismatch (stmt, "takes the address of a register");
      if (is_register && !expected.contains (operand))
        mismatch (stmt, "has an operand too many");
      viewed.add (used.object == AO_NONE
                      ? operand
                      : (tree)fn.values[used.object].handle);
    }
  for (tree operand : expected)
    if (!viewed.contains (operand))
      mismatch (stmt, "lacks an operand");
}

static void
check_results (const ao_function &fn, int index, gimple *stmt)
{
  const ao_insn &insn = fn.insns[index];
  tree result = gimple_get_lhs (stmt);
  if (result && TREE_CODE (result) == SSA_NAME
      && (insn.result == AO_NONE || fn.values[insn.result].def != index
          || fn.values[insn.result].handle != result))
    mismatch (stmt, "lacks its result");
  if (insn.op >= AO_OP_CALL || insn.op == AO_OP_PHI)
    return;
  if (gimple_store_p (stmt) != (insn.write != NULL)
      || (gimple_assign_load_p (stmt) && !insn.read))
    mismatch (stmt, "lacks an access to memory");
}

/* The view leaves out the edges from blocks that nothing reaches.  */
static bool
whole_p (const ao_insn &insn, gimple *stmt)
{
  return insn.op != AO_OP_PHI
         || (unsigned)insn.n_args == gimple_phi_num_args (stmt);
}

void
check_view (const ao_function &fn)
{
  for (int i = 0; i < fn.n_insns; i++)
    if (gimple *stmt = (gimple *)fn.insns[i].handle)
      {
        if (whole_p (fn.insns[i], stmt) && !gimple_modified_p (stmt))
          check_operands (fn, fn.insns[i], stmt);
        check_results (fn, i, stmt);
      }
}
