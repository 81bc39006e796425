#include "edit.h"
#include "asm-operands.h"

#include "affopt/edit.h"

namespace
{

struct editor
{
  gimple_stmt_iterator cursor;
  location_t location = UNKNOWN_LOCATION;
  gimple *entry = NULL;
  /* Where the open if or bypass ends.  */
  edge rejoin = NULL;
  hash_map<int_hash<int64_t, -1, -2>, gimple *> marks;
  /* Marks and removed calls stay until the end, as places to refer to.  */
  auto_vec<gimple *> doomed;
  auto_vec<gcall *> cleared;
  bool made_variables = false;
};

editor *current;

} // namespace

static editor &
edits ()
{
  if (!current)
    {
      current = new editor;
      free_dominance_info (CDI_DOMINATORS);
      free_dominance_info (CDI_POST_DOMINATORS);
    }
  return *current;
}

static gcall *
call_of (const ao_insn *insn)
{
  return as_a<gcall *> ((gimple *)insn->handle);
}

static void
emit (gimple *stmt)
{
  gimple_set_location (stmt, edits ().location);
  silence_warnings (stmt);
  gsi_insert_before (&edits ().cursor, stmt, GSI_SAME_STMT);
}

static tree
emit_value (tree type, tree_code code, tree first, tree second = NULL_TREE)
{
  tree result = make_ssa_name (type);
  emit (gimple_build_assign (result, code, first, second));
  return result;
}

static tree
use (ao_operand operand)
{
  tree value = (tree)operand;
  return VAR_P (value) ? emit_value (TREE_TYPE (value), VAR_DECL, value)
                       : unshare_expr (value);
}

static gimple *
mark_on (edge e)
{
  gimple *mark = gimple_build_nop ();
  edits ().doomed.safe_push (mark);
  gimple_stmt_iterator at = gsi_after_labels (split_edge (e));
  gsi_insert_before (&at, mark, GSI_SAME_STMT);
  return mark;
}

static gimple *
entry_mark ()
{
  if (!edits ().entry)
    edits ().entry
        = mark_on (single_succ_edge (ENTRY_BLOCK_PTR_FOR_FN (cfun)));
  return edits ().entry;
}

static void
move_before (gimple *stmt)
{
  edits ().cursor = gsi_for_stmt (stmt);
  edits ().location = gimple_location (stmt);
}

ao_mark
ao_edit_mark_edge (const ao_block *from, const ao_block *to)
{
  basic_block source = (basic_block)from->handle;
  basic_block target = (basic_block)to->handle;
  bool known;
  gimple *&mark = edits ().marks.get_or_insert (
      (int64_t)source->index << 32 | target->index, &known);
  if (!known)
    mark = mark_on (find_edge (source, target));
  return (ao_mark)mark;
}

void
ao_edit_at_entry (void)
{
  move_before (entry_mark ());
}

void
ao_edit_at_mark (ao_mark mark)
{
  move_before ((gimple *)mark);
}

void
ao_edit_before (const ao_insn *insn)
{
  move_before ((gimple *)insn->handle);
}

ao_operand
ao_edit_value (const ao_value *value)
{
  tree operand = (tree)value->handle;
  if (POINTER_TYPE_P (TREE_TYPE (operand)))
    return (ao_operand)operand;
  return (ao_operand)emit_value (size_type_node, NOP_EXPR, operand);
}

ao_operand
ao_edit_size (uint64_t size)
{
  return (ao_operand)build_int_cstu (size_type_node, size);
}

ao_operand
ao_edit_null (void)
{
  return (ao_operand)null_pointer_node;
}

ao_operand
ao_edit_variable (ao_operand initial)
{
  tree variable = create_tmp_reg (TREE_TYPE ((tree)initial), "affopt");
  gimple_stmt_iterator at = gsi_for_stmt (entry_mark ());
  gsi_insert_before (&at, gimple_build_assign (variable, (tree)initial),
                     GSI_SAME_STMT);
  return (ao_operand)variable;
}

void
ao_edit_assign (ao_operand variable, ao_operand value)
{
  emit (gimple_build_assign ((tree)variable, use (value)));
}

ao_operand
ao_edit_compute (ao_op op, ao_operand left, ao_operand right)
{
  tree first = use (left), second = use (right), type = TREE_TYPE (first);
  tree_code code = op == AO_OP_MUL         ? MULT_EXPR
                   : op == AO_OP_MIN       ? MIN_EXPR
                   : op == AO_OP_AND       ? BIT_AND_EXPR
                   : POINTER_TYPE_P (type) ? POINTER_PLUS_EXPR
                                           : PLUS_EXPR;
  return (ao_operand)emit_value (type, code, first, second);
}

ao_operand
ao_edit_compare (ao_compare compare, ao_operand left, ao_operand right)
{
  static const tree_code codes[]
      = { EQ_EXPR, NE_EXPR, LT_EXPR, GE_EXPR, GT_EXPR, LE_EXPR };
  tree first = use (left), second = use (right);
  return (ao_operand)emit_value (boolean_type_node, codes[compare], first,
                                 second);
}

ao_operand
ao_edit_load_pointer (ao_operand base, int64_t offset)
{
  tree any_type = build_pointer_type_for_mode (char_type_node, ptr_mode, true);
  tree unaligned = build_aligned_type (ptr_type_node, BITS_PER_UNIT);
  tree memory = fold_build2 (MEM_REF, unaligned, use (base),
                             build_int_cst (any_type, offset));
  return (ao_operand)emit_value (ptr_type_node, MEM_REF, memory);
}

static ao_operand
emit_builtin (built_in_function code, tree result_type,
              std::initializer_list<ao_operand> operands)
{
  auto_vec<tree, 3> arguments;
  for (ao_operand operand : operands)
    arguments.safe_push (use (operand));
  gcall *call
      = gimple_build_call_vec (builtin_decl_explicit (code), arguments);
  tree result = result_type ? make_ssa_name (result_type) : NULL_TREE;
  gimple_call_set_lhs (call, result);
  gimple_call_set_nothrow (call, true);
  notice_special_calls (call);
  emit (call);
  return (ao_operand)result;
}

void
ao_edit_zero (ao_operand target, ao_operand bytes)
{
  emit_builtin (BUILT_IN_MEMSET, NULL_TREE,
                { target, (ao_operand)integer_zero_node, bytes });
}

void
ao_edit_copy (ao_operand target, ao_operand source, ao_operand bytes)
{
  emit_builtin (BUILT_IN_MEMCPY, NULL_TREE, { target, source, bytes });
}

ao_operand
ao_edit_strnlen (ao_operand string, ao_operand most)
{
  return emit_builtin (BUILT_IN_STRNLEN, size_type_node, { string, most });
}

ao_operand
ao_edit_alloca (uint64_t bytes)
{
  return emit_builtin (BUILT_IN_ALLOCA, ptr_type_node,
                       { ao_edit_size (bytes) });
}

ao_operand
ao_edit_save_stack (void)
{
  return emit_builtin (BUILT_IN_STACK_SAVE, ptr_type_node, {});
}

void
ao_edit_restore_stack (ao_operand saved)
{
  emit_builtin (BUILT_IN_STACK_RESTORE, NULL_TREE, { saved });
}

void
ao_edit_release_like (const ao_insn *release, ao_operand pointer,
                      ao_operand bytes)
{
  gcall *model = call_of (release);
  auto_vec<tree, 3> arguments;
  arguments.safe_push (use (pointer));
  for (unsigned i = 1; i < gimple_call_num_args (model); i++)
    {
      tree argument = gimple_call_arg (model, i);
      arguments.safe_push (i == 1 && bytes ? use (bytes) : argument);
    }
  gcall *call = gimple_build_call_vec (gimple_call_fndecl (model), arguments);
  gimple_call_copy_flags (call, model);
  gimple_call_set_nothrow (call, true);
  emit (call);
}

/* Ends the cursor's block at the cursor with a test of CONDITION.  Returns the
   edge to the rest of the block, which is taken if the test fails.  */
static edge
split_for_test (ao_operand condition, int percent_true)
{
  gcond *test = gimple_build_cond (NE_EXPR, use (condition),
                                   boolean_false_node, NULL_TREE, NULL_TREE);
  emit (test);
  edge rest = split_block (gimple_bb (test), test);
  rest->flags = EDGE_FALSE_VALUE;
  rest->probability = profile_probability::guessed_always ().apply_scale (
      100 - percent_true, 100);
  return rest;
}

/* Moves the cursor to a new block on the other arm than REST, ending at
   JOIN.  */
static void
open_arm (edge rest, basic_block join)
{
  basic_block arm = create_empty_bb (rest->src);
  add_bb_to_loop (arm, rest->src->loop_father);
  edge taken = make_edge (rest->src, arm, EDGE_TRUE_VALUE);
  taken->probability = rest->probability.invert ();
  arm->count = taken->count ();
  edits ().rejoin = make_single_succ_edge (arm, join, EDGE_FALLTHRU);
  edits ().cursor = gsi_start_bb (arm);
}

void
ao_edit_if (ao_operand condition, int percent_true)
{
  edge rest = split_for_test (condition, percent_true);
  open_arm (rest, rest->dest);
}

void
ao_edit_end_if (void)
{
  edits ().cursor = gsi_after_labels (edits ().rejoin->dest);
}

/* A block that starts just after CALL has returned.  */
static basic_block
block_after (gcall *call)
{
  basic_block bb = gimple_bb (call);
  return stmt_ends_bb_p (call) ? split_edge (find_fallthru_edge (bb->succs))
                               : split_block (bb, call)->dest;
}

void
ao_edit_bypass (const ao_insn *call, ao_operand condition, int percent_true)
{
  edge rest = split_for_test (condition, percent_true);
  basic_block join = block_after (call_of (call));
  rest->dest->count = rest->count ();
  open_arm (rest, join);
}

void
ao_edit_end_bypass (const ao_insn *insn, ao_operand result)
{
  gcall *call = call_of (insn);
  tree merged = gimple_call_lhs (call);
  if (!merged)
    return;
  tree given = use (result), returned = duplicate_ssa_name (merged, call);
  gimple_call_set_lhs (call, returned);
  update_stmt (call);
  gphi *phi = create_phi_node (merged, edits ().rejoin->dest);
  edge e;
  edge_iterator ei;
  FOR_EACH_EDGE (e, ei, gimple_bb (phi)->preds)
    add_phi_arg (phi, e == edits ().rejoin ? given : returned, e,
                 UNKNOWN_LOCATION);
}

ao_operand
ao_edit_after (const ao_insn *insn)
{
  gcall *call = call_of (insn);
  edits ().cursor = gsi_after_labels (block_after (call));
  return (ao_operand)gimple_call_lhs (call);
}

void
ao_edit_remove (const ao_insn *insn, ao_operand result)
{
  gcall *call = call_of (insn);
  move_before (call);
  if (tree name = gimple_call_lhs (call))
    {
      gimple_call_set_lhs (call, NULL_TREE);
      update_stmt (call);
      emit (gimple_build_assign (name, use (result)));
    }
  edits ().doomed.safe_push (call);
}

void
ao_edit_make_calloc (const ao_insn *call)
{
  edits ().cleared.safe_push (call_of (call));
}

static tree
make_array (uint64_t bytes, int64_t alignment)
{
  tree array = create_tmp_var (build_array_type_nelts (char_type_node, bytes),
                               "slot");
  SET_DECL_ALIGN (array, alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN (array) = 1;
  TREE_ADDRESSABLE (array) = 1;
  silence_warnings (array);
  return array;
}

ao_operand
ao_edit_slot (uint64_t bytes, int64_t alignment)
{
  return (ao_operand)build_fold_addr_expr (make_array (bytes, alignment));
}

ao_operand
ao_edit_disguise (ao_operand address, const ao_insn *allocation)
{
  tree original = gimple_call_lhs (call_of (allocation));
  tree disguised = make_ssa_name (ptr_type_node);
  gasm *copy
      = gimple_build_asm_vec ("", asm_operand ("0", use (address)),
                              asm_operand ("=r", disguised), NULL, NULL);
  SSA_NAME_DEF_STMT (disguised) = copy;
  emit (copy);
  if (original && SSA_NAME_PTR_INFO (original))
    duplicate_ssa_name_ptr_info (disguised, SSA_NAME_PTR_INFO (original));
  set_ptr_nonnull (disguised);
  return (ao_operand)disguised;
}

void
ao_edit_forbid_tail_calls (void)
{
  edge e;
  edge_iterator ei;
  FOR_EACH_EDGE (e, ei, EXIT_BLOCK_PTR_FOR_FN (cfun)->preds)
    {
      gasm *barrier = gimple_build_asm_vec ("", NULL, NULL, NULL, NULL);
      gimple_asm_set_volatile (barrier, true);
      move_before (gsi_stmt (gsi_last_nondebug_bb (e->src)));
      emit (barrier);
    }
}

void
ao_edit_make_variable (const ao_insn *allocation, uint64_t bytes,
                       int64_t alignment, bool zeroed)
{
  tree array = make_array (bytes, alignment);
  move_before (call_of (allocation));
  if (zeroed)
    emit (gimple_build_assign (array,
                               build_constructor (TREE_TYPE (array), NULL)));
  if (tree name = gimple_call_lhs (call_of (allocation)))
    replace_uses_by (name, build_fold_addr_expr (array));
  edits ().doomed.safe_push (call_of (allocation));
  edits ().made_variables = true;
}

void
ao_edit_drop_independence (const ao_insn *insn)
{
  for (class loop *loop = gimple_bb (call_of (insn))->loop_father; loop;
       loop = loop_outer (loop))
    {
      loop->safelen = 0;
      loop->can_be_parallel = false;
    }
}

static void
remove_doomed ()
{
  auto_bitmap threw;
  for (gimple *stmt : current->doomed)
    {
      gimple_stmt_iterator at = gsi_for_stmt (stmt);
      int block = gimple_bb (stmt)->index;
      unlink_stmt_vdef (stmt);
      if (gsi_remove (&at, true))
        bitmap_set_bit (threw, block);
      release_defs (stmt);
    }
  gimple_purge_all_dead_eh_edges (threw);
}

static void
make_callocs ()
{
  for (gcall *call : current->cleared)
    if (gimple_bb (call))
      {
        gimple_stmt_iterator at = gsi_for_stmt (call);
        update_gimple_call (&at, builtin_decl_explicit (BUILT_IN_CALLOC), 2,
                            gimple_call_arg (call, 0),
                            build_one_cst (size_type_node));
      }
}

unsigned
finish_edits ()
{
  if (!current)
    return 0;
  bool made_variables = current->made_variables;
  remove_doomed ();
  make_callocs ();
  delete current;
  current = NULL;

  free_numbers_of_iterations_estimates (cfun);
  if (scev_initialized_p ())
    scev_reset ();
  bool loop_closed = loops_state_satisfies_p (LOOP_CLOSED_SSA);
  loops_state_clear (LOOP_CLOSED_SSA);
  loops_state_set (LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming (cfun);
  cleanup_tree_cfg (TODO_update_ssa);
  if (loop_closed)
    rewrite_into_loop_closed_ssa (NULL, TODO_update_ssa);
  return made_variables ? TODO_update_address_taken | TODO_rebuild_alias : 0;
}
