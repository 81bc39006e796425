#include "rewriter.h"

#include "builder.h"
#include "passes.h"

#include "affopt/queries.h"

static tree
as_tree (ao_rewritten value)
{
  return reinterpret_cast<tree> (value);
}

static ao_rewritten
as_rewritten (tree value)
{
  return reinterpret_cast<ao_rewritten> (value);
}

static basic_block
block_at (ao_rewriter *rewriter, int block)
{
  return (basic_block)rewriter->fn->blocks[block].handle;
}

static tree
emit (ao_rewriter *rewriter, tree type, tree_code code, tree first,
      tree second = NULL_TREE, tree third = NULL_TREE)
{
  gassign *stmt
      = gimple_build_assign (make_ssa_name (type), code, first, second, third);
  gimple_set_location (stmt, rewriter->location);
  silence_warnings (stmt);
  rewriter->added.add (stmt);
  if (rewriter->on_edge)
    gsi_insert_on_edge (rewriter->on_edge, stmt);
  else
    gsi_insert_before (&rewriter->cursor, stmt, GSI_SAME_STMT);
  return gimple_assign_lhs (stmt);
}

void
ao_rewrite_before (ao_rewriter *rewriter, int insn)
{
  gimple *stmt = (gimple *)rewriter->fn->insns[insn].handle;
  rewriter->on_edge = NULL;
  rewriter->cursor = gsi_for_stmt (stmt);
  rewriter->location = gimple_location (stmt);
}

void
ao_rewrite_after_phis (ao_rewriter *rewriter, int block)
{
  rewriter->on_edge = NULL;
  rewriter->cursor = gsi_after_labels (block_at (rewriter, block));
}

void
ao_rewrite_on_edge (ao_rewriter *rewriter, int from, int to)
{
  rewriter->on_edge
      = find_edge (block_at (rewriter, from), block_at (rewriter, to));
}

ao_rewritten
ao_rewrite_value (ao_rewriter *rewriter, int value)
{
  return as_rewritten ((tree)rewriter->fn->values[value].handle);
}

ao_rewritten
ao_rewrite_infinity (ao_type type, int sign)
{
  REAL_VALUE_TYPE infinity;
  real_from_string (&infinity, sign < 0 ? "-Inf" : "Inf");
  return as_rewritten (build_real ((tree)type.handle, infinity));
}

ao_rewritten
ao_rewrite_integer (ao_type type, int64_t constant)
{
  return as_rewritten (build_int_cst ((tree)type.handle, constant));
}

ao_rewritten
ao_rewrite_binary (ao_rewriter *rewriter, ao_op op, ao_rewritten left,
                   ao_rewritten right)
{
  tree_code code = op == AO_OP_MAX ? MAX_EXPR : BIT_IOR_EXPR;
  return as_rewritten (emit (rewriter, TREE_TYPE (as_tree (left)), code,
                             as_tree (left), as_tree (right)));
}

static tree
emit_comparison (ao_rewriter *rewriter, ao_compare compare, ao_rewritten left,
                 ao_rewritten right)
{
  return emit (rewriter, boolean_type_node, comparison_code (compare),
               as_tree (left), as_tree (right));
}

ao_rewritten
ao_rewrite_compare (ao_rewriter *rewriter, ao_type type, ao_compare compare,
                    ao_rewritten left, ao_rewritten right)
{
  return as_rewritten (
      emit (rewriter, (tree)type.handle, NOP_EXPR,
            emit_comparison (rewriter, compare, left, right)));
}

ao_rewritten
ao_rewrite_select (ao_rewriter *rewriter, ao_compare compare,
                   ao_rewritten left, ao_rewritten right, ao_rewritten if_true,
                   ao_rewritten if_false)
{
  return as_rewritten (emit (rewriter, TREE_TYPE (as_tree (if_true)),
                             COND_EXPR,
                             emit_comparison (rewriter, compare, left, right),
                             as_tree (if_true), as_tree (if_false)));
}

ao_rewritten
ao_rewrite_new_phi (ao_rewriter *rewriter, int block, ao_type type)
{
  return as_rewritten (gimple_phi_result (create_phi_node (
      make_ssa_name ((tree)type.handle), block_at (rewriter, block))));
}

void
ao_rewrite_feed (ao_rewriter *rewriter, ao_rewritten phi, int pred,
                 ao_rewritten argument)
{
  gphi *stmt = as_a<gphi *> (SSA_NAME_DEF_STMT (as_tree (phi)));
  add_phi_arg (stmt, as_tree (argument),
               find_edge (block_at (rewriter, pred), gimple_bb (stmt)),
               UNKNOWN_LOCATION);
}

void
ao_rewrite_uses (ao_rewriter *rewriter, int value, int loop,
                 ao_rewritten other)
{
  imm_use_iterator users;
  gimple *user;
  use_operand_p use;
  FOR_EACH_IMM_USE_STMT (user, users, (tree)rewriter->fn->values[value].handle)
    {
      if (rewriter->added.contains (user)
          || (loop != AO_NONE
              && flow_bb_inside_loop_p (
                  (class loop *)rewriter->fn->loops[loop].handle,
                  gimple_bb (user))))
        continue;
      FOR_EACH_IMM_USE_ON_STMT (use, users)
        SET_USE (use, as_tree (other));
      update_stmt (user);
    }
}

void
ao_rewrite_branch (ao_rewriter *rewriter, int block, int way)
{
  const ao_function *fn = rewriter->fn;
  gcond *branch
      = as_a<gcond *> ((gimple *)fn->insns[fn->blocks[block].last].handle);
  if (way)
    gimple_cond_make_false (branch);
  else
    gimple_cond_make_true (branch);
  update_stmt (branch);
  /* The counts are worked out anew from these.  */
  edge ways[2];
  extract_true_false_edges_from_block (gimple_bb (branch), &ways[0], &ways[1]);
  ways[way]->probability = profile_probability::always ();
  ways[!way]->probability = profile_probability::never ();
}

ao_rewritten
ao_rewrite_skip_by_choice (ao_rewriter *rewriter, int index)
{
  class loop *loop = (class loop *)rewriter->fn->loops[index].handle;
  free_dominance_info (CDI_DOMINATORS);
  edge exit = EDGE_SUCC (loop->header, 0);
  if (!loop_exit_edge_p (loop, exit))
    exit = EDGE_SUCC (loop->header, 1);
  basic_block after = split_edge (exit);
  basic_block chooser = split_edge (loop_preheader_edge (loop));
  edge enters = single_succ_edge (chooser);
  basic_block preheader = split_edge (enters);
  gasm *mark = build_model_mark (NULL_TREE, NULL_TREE);
  tree choice = TREE_VALUE (gimple_asm_output_op (mark, 0));
  gimple_stmt_iterator gsi = gsi_last_bb (chooser);
  gsi_insert_after (&gsi, mark, GSI_NEW_STMT);
  gsi_insert_after (&gsi,
                    gimple_build_cond (NE_EXPR, choice, integer_zero_node,
                                       NULL_TREE, NULL_TREE),
                    GSI_NEW_STMT);
  edge skips = make_edge (chooser, after, EDGE_TRUE_VALUE);
  enters->flags = EDGE_FALSE_VALUE;
  skips->probability = enters->probability = profile_probability::even ();
  gsi = gsi_last_bb (split_edge (skips));
  for (gphi_iterator phis = gsi_start_phis (loop->header); !gsi_end_p (phis);
       gsi_next (&phis))
    {
      tree counter = gimple_phi_result (phis.phi ());
      if (virtual_operand_p (counter))
        {
          mark_virtual_operands_for_renaming (cfun);
          continue;
        }
      gassign *first = gimple_build_assign (
          make_ssa_name (TREE_TYPE (counter)),
          PHI_ARG_DEF_FROM_EDGE (phis.phi (), single_succ_edge (preheader)));
      gsi_insert_after (&gsi, first, GSI_NEW_STMT);
      create_new_def_for (counter, first, NULL);
      update_stmt (first);
    }
  return as_rewritten (choice);
}

bool
ao_rewriter::finish ()
{
  if (added.is_empty ())
    return false;
  gsi_commit_edge_inserts ();
  update_ssa (TODO_update_ssa);
  /* The values on the way to a result are others now.  */
  unsigned i;
  tree name;
  FOR_EACH_SSA_NAME (i, name, cfun)
    if (is_a<gphi *> (SSA_NAME_DEF_STMT (name))
        && !POINTER_TYPE_P (TREE_TYPE (name)) && !virtual_operand_p (name))
      reset_flow_sensitive_info (name);
  free_numbers_of_iterations_estimates (cfun);
  return true;
}

int
ao_query_infinity (const ao_value *value)
{
  tree constant = (tree)value->handle;
  if (TREE_CODE (constant) != REAL_CST
      || !real_isinf (TREE_REAL_CST_PTR (constant)))
    return 0;
  return real_isneg (TREE_REAL_CST_PTR (constant)) ? -1 : 1;
}

bool
ao_query_same_constant (const ao_value *a, const ao_value *b)
{
  tree first = (tree)a->handle, second = (tree)b->handle;
  return a->kind == b->kind && is_gimple_min_invariant (first)
         && is_gimple_min_invariant (second)
         && operand_equal_p (first, second, 0);
}

bool
ao_query_same_operation (const ao_insn *a, const ao_insn *b)
{
  gimple *first = (gimple *)a->handle, *second = (gimple *)b->handle;
  if (gimple_code (first) != gimple_code (second)
      || gimple_num_ops (first) != gimple_num_ops (second)
      || !types_compatible_p (TREE_TYPE (gimple_get_lhs (first)),
                              TREE_TYPE (gimple_get_lhs (second))))
    return false;
  if (is_gimple_call (first))
    return gimple_call_fndecl (first) && !gimple_call_chain (first)
           && gimple_call_fndecl (first) == gimple_call_fndecl (second);
  tree_code code = gimple_assign_rhs_code (first);
  if (a->op == AO_OP_LOAD)
    return true;
  if (code != gimple_assign_rhs_code (second))
    return false;
  if (code == REALPART_EXPR || code == IMAGPART_EXPR)
    return a->n_args == 1;
  /* Then the view lists each operand.  */
  for (unsigned i = 1; i < gimple_num_ops (first); i++)
    if (!is_gimple_val (gimple_op (first, i))
        || !is_gimple_val (gimple_op (second, i)))
      return false;
  return a->op != AO_OP_PURE
         || (a->n_args == 1 && gimple_num_ops (first) == 2);
}

bool
ao_query_keeps_number (const ao_insn *insn)
{
  gassign *stmt = safe_dyn_cast<gassign *> ((gimple *)insn->handle);
  return stmt && insn->n_args == 1
         && (gimple_assign_rhs_code (stmt) == PAREN_EXPR
             || CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (stmt)));
}
