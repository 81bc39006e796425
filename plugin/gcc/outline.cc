#include "outline.h"

/* The space keeps it out of users' reach.  */
static const char outlined_attribute[] = "affopt outlined";

bool
outlined_p (function *fun)
{
  return lookup_attribute (outlined_attribute, DECL_ATTRIBUTES (fun->decl));
}

namespace
{

/* A value that enters or leaves the region.  */
struct crossing
{
  tree argument;
  gassign *copy; /* In the region: it defines an input, or reads an output.  */
  bool is_output, is_in_memory;
};

class outliner
{
public:
  explicit outliner (const outlined_region &region);
  void run ();

private:
  bool holds (gimple *stmt);
  bool is_callers (tree base) const;
  gassign *define_at_entry (tree type, tree_code code, tree operand);
  tree pass_in (tree value);
  tree import (tree value);
  static tree import_operand (tree *operand, int *walk_subtrees, void *data);
  void import_all (basic_block bb);
  void pass_out (tree name);
  void export_all (basic_block bb);
  tree declare ();
  void connect_parameters ();

  const outlined_region &m_region;
  auto_vec<basic_block> m_blocks;
  auto_bitmap m_indices;
  hash_map<tree_operand_hash, tree> m_imported;
  auto_vec<crossing> m_crossings;
  tree m_result = NULL_TREE; /* Of the call.  */
  gassign *m_returned = NULL;
  gimple_seq m_entry = NULL, m_exit = NULL;   /* Of the callee.  */
  gimple_seq m_before = NULL, m_after = NULL; /* Around the call.  */
};

outliner::outliner (const outlined_region &region) : m_region (region)
{
  m_blocks.safe_push (region.first);
  gather_blocks_in_sese_region (region.first, region.last, &m_blocks);
  for (basic_block bb : m_blocks)
    bitmap_set_bit (m_indices, bb->index);
}

bool
outliner::holds (gimple *stmt)
{
  return gimple_bb (stmt) && bitmap_bit_p (m_indices, gimple_bb (stmt)->index);
}

bool
outliner::is_callers (tree base) const
{
  return base && base != m_region.scratch
         && (VAR_P (base) || TREE_CODE (base) == PARM_DECL
             || TREE_CODE (base) == RESULT_DECL)
         && !is_global_var (base);
}

gassign *
outliner::define_at_entry (tree type, tree_code code, tree operand)
{
  gassign *copy = gimple_build_assign (make_ssa_name (type), code, operand);
  gimple_seq_add_stmt_without_update (&m_entry, copy);
  return copy;
}

/* A variable of the caller's frame, whose address the callee gets.  */
tree
slot_for (tree value)
{
  tree slot = create_tmp_var (TYPE_MAIN_VARIANT (TREE_TYPE (value)));
  TREE_ADDRESSABLE (slot) = true;
  silence_warnings (slot);
  return slot;
}

/* Vectors go through memory, as the ABI may not have them.  */
tree
outliner::pass_in (tree value)
{
  tree type = TREE_TYPE (value), zero = build_zero_cst (type);
  bool is_in_memory = !INTEGRAL_TYPE_P (type) && !POINTER_TYPE_P (type)
                      && !SCALAR_FLOAT_TYPE_P (type);
  if (is_in_memory)
    {
      tree slot = slot_for (value);
      gimple_seq_add_stmt_without_update (&m_before,
                                          gimple_build_assign (slot, value));
      value = build_fold_addr_expr (slot);
    }
  gassign *copy = define_at_entry (type, TREE_CODE (zero), zero);
  m_crossings.safe_push ({ value, copy, false, is_in_memory });
  return gimple_assign_lhs (copy);
}

/* The callee repeats conversions, to keep what they say about ranges and to
   take fewer arguments.  */
tree
outliner::import (tree value)
{
  if (tree *known = m_imported.get (value))
    return *known;
  tree type = TREE_TYPE (value), result;
  bool is_name = TREE_CODE (value) == SSA_NAME;
  gassign *def
      = is_name ? dyn_cast<gassign *> (SSA_NAME_DEF_STMT (value)) : NULL;
  tree from = def ? gimple_assign_rhs1 (def) : NULL_TREE;
  if (def && INTEGRAL_TYPE_P (type)
      && CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (def))
      && TREE_CODE (from) == SSA_NAME
      && TYPE_PRECISION (TREE_TYPE (from)) <= TYPE_PRECISION (type))
    result
        = gimple_assign_lhs (define_at_entry (type, NOP_EXPR, import (from)));
  else if (is_name && ssa_undefined_value_p (value, false))
    result = gimple_assign_lhs (define_at_entry (
        type, TREE_CODE (build_zero_cst (type)), build_zero_cst (type)));
  else
    result = pass_in (value);
  m_imported.put (value, result);
  return result;
}

tree
outliner::import_operand (tree *operand, int *walk_subtrees, void *data)
{
  outliner *self = (outliner *)data;
  tree node = *operand;
  if (TREE_CODE (node) == SSA_NAME && !self->holds (SSA_NAME_DEF_STMT (node)))
    *operand = self->import (node);
  else if (TREE_CODE (node) == ADDR_EXPR && is_gimple_min_invariant (node)
           && self->is_callers (get_base_address (TREE_OPERAND (node, 0))))
    *operand = self->import (node);
  else if (self->is_callers (node))
    {
      mark_addressable (node);
      *operand
          = build_simple_mem_ref (self->import (build_fold_addr_expr (node)));
    }
  *walk_subtrees = *operand == node && !TYPE_P (node);
  return NULL_TREE;
}

void
outliner::import_all (basic_block bb)
{
  for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at); gsi_next (&at))
    for (unsigned i = 0; i < gimple_phi_num_args (at.phi ()); i++)
      {
        tree argument = gimple_phi_arg_def (at.phi (), i);
        if (virtual_operand_p (gimple_phi_result (at.phi ())))
          break;
        walk_tree (&argument, import_operand, this, NULL);
        SET_PHI_ARG_DEF (at.phi (), i, argument);
      }
  for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
       gsi_next (&at))
    {
      gimple *stmt = gsi_stmt (at);
      for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
        walk_tree (gimple_op_ptr (stmt, i), import_operand, this, NULL);
      /* A copy of an address has become that of a name.  */
      if (gimple_assign_single_p (stmt))
        gimple_assign_set_rhs_code (stmt,
                                    TREE_CODE (gimple_assign_rhs1 (stmt)));
      update_stmt (stmt);
    }
}

/* An integer is returned.  Other results go through memory: the x87 would
   quieten a NaN.  */
void
outliner::pass_out (tree name)
{
  tree result = NULL_TREE;
  imm_use_iterator uses;
  gimple *user;
  use_operand_p use;
  FOR_EACH_IMM_USE_STMT (user, uses, name)
    if (!holds (user))
      {
        result = result ? result : make_ssa_name (TREE_TYPE (name));
        FOR_EACH_IMM_USE_ON_STMT (use, uses)
          SET_USE (use, result);
      }
  if (!result)
    return;
  gassign *copy = gimple_build_assign (make_ssa_name (TREE_TYPE (name)), name);
  gimple_seq_add_stmt_without_update (&m_exit, copy);
  if (!m_result && TREE_CODE (TREE_TYPE (name)) == INTEGER_TYPE
      && TYPE_PRECISION (TREE_TYPE (name))
             >= TYPE_PRECISION (integer_type_node))
    {
      m_result = result;
      m_returned = copy;
      return;
    }
  tree slot = slot_for (name);
  gimple_seq_add_stmt_without_update (&m_after,
                                      gimple_build_assign (result, slot));
  m_crossings.safe_push ({ build_fold_addr_expr (slot), copy, true, true });
}

void
outliner::export_all (basic_block bb)
{
  for (gphi_iterator at = gsi_start_phis (bb); !gsi_end_p (at); gsi_next (&at))
    if (!virtual_operand_p (gimple_phi_result (at.phi ())))
      pass_out (gimple_phi_result (at.phi ()));
  for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
       gsi_next (&at))
    {
      gimple *stmt = gsi_stmt (at);
      ssa_op_iter defs;
      tree name;
      FOR_EACH_SSA_TREE_OPERAND (name, stmt, defs, SSA_OP_DEF)
        pass_out (name);
      if (tree memory = gimple_vdef (stmt))
        {
          unlink_stmt_vdef (stmt);
          gimple_set_vdef (stmt, NULL_TREE);
          release_ssa_name (memory);
        }
    }
}

/* Those that say how to compile a body, rather than who calls it.  */
tree
inherited_attributes (tree decl)
{
  tree list = tree_cons (get_identifier (outlined_attribute), NULL, NULL);
  for (const char *name :
       { "target", "optimize", "affopt", "affopt unit", "no_stack_protector",
         "stack_protect", "no_split_stack", "zero_call_used_regs",
         "function_return", "indirect_branch", "section", "retain" })
    for (tree found = lookup_attribute (name, DECL_ATTRIBUTES (decl)); found;
         found = lookup_attribute (name, TREE_CHAIN (found)))
      list = chainon (
          list, build_tree_list (TREE_PURPOSE (found), TREE_VALUE (found)));
  return list;
}

tree
outliner::declare ()
{
  tree caller = cfun->decl;
  location_t location = DECL_SOURCE_LOCATION (caller);
  auto_vec<tree> types;
  for (const crossing &value : m_crossings)
    types.safe_push (TYPE_MAIN_VARIANT (TREE_TYPE (value.argument)));
  tree returned
      = m_result ? TYPE_MAIN_VARIANT (TREE_TYPE (m_result)) : void_type_node;
  tree name = clone_function_name_numbered (caller, "affopt");
  tree decl = build_decl (
      location, FUNCTION_DECL, name,
      build_function_type_array (returned, types.length (), types.address ()));
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = TREE_USED (decl) = TREE_NOTHROW (decl) = true;
  DECL_ARTIFICIAL (decl) = DECL_UNINLINABLE (decl) = true;
  DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT (decl) = true;
  DECL_NO_LIMIT_STACK (decl) = DECL_NO_LIMIT_STACK (caller);
  DECL_IGNORED_P (decl) = DECL_IGNORED_P (caller);
  DECL_ATTRIBUTES (decl) = inherited_attributes (caller);
  DECL_FUNCTION_SPECIFIC_TARGET (decl)
      = DECL_FUNCTION_SPECIFIC_TARGET (caller);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION (decl)
      = DECL_FUNCTION_SPECIFIC_OPTIMIZATION (caller);
  DECL_INITIAL (decl) = make_node (BLOCK);
  BLOCK_SUPERCONTEXT (DECL_INITIAL (decl)) = decl;
  TREE_USED (DECL_INITIAL (decl)) = true;
  auto local = [&] (tree_code code, tree type) {
    tree made = build_decl (location, code, NULL_TREE, type);
    DECL_ARTIFICIAL (made) = DECL_IGNORED_P (made) = true;
    DECL_CONTEXT (made) = decl;
    return made;
  };
  DECL_RESULT (decl) = local (RESULT_DECL, returned);
  for (tree type : types)
    {
      tree parameter = local (PARM_DECL, type);
      DECL_ARG_TYPE (parameter) = type;
      TREE_USED (parameter) = true;
      DECL_ARGUMENTS (decl) = chainon (DECL_ARGUMENTS (decl), parameter);
    }
  return decl;
}

/* In the callee, once the blocks are there.  */
void
outliner::connect_parameters ()
{
  tree parameter = DECL_ARGUMENTS (cfun->decl);
  for (const crossing &value : m_crossings)
    {
      tree given = ssa_default_def (cfun, parameter);
      tree own = gimple_assign_lhs (value.copy);
      if (value.is_in_memory)
        given = build_simple_mem_ref (given);
      gimple_stmt_iterator at = gsi_for_stmt (value.copy);
      if (value.is_output)
        gsi_insert_after (&at, gimple_build_assign (given, own), GSI_NEW_STMT);
      else
        gimple_assign_set_rhs_from_tree (&at, given);
      update_stmt (gsi_stmt (at));
      parameter = DECL_CHAIN (parameter);
    }
  gimple_stmt_iterator end = gsi_last_bb (m_region.last);
  gsi_insert_after (&end,
                    gimple_build_return (m_returned
                                             ? gimple_assign_lhs (m_returned)
                                             : NULL_TREE),
                    GSI_NEW_STMT);
}

/* The linker keeps or drops it with its caller.  */
void
add_beside (cgraph_node *caller, tree decl)
{
  /* GCC summarises a late function between two expansions, when it has freed
     the obstack that the summaries' bitmaps come from.  So hold that until the
     function's passes start.  */
  bitmap_obstack_initialize (NULL);
  cgraph_node::add_new_function (decl, true);
  cgraph_node *node = cgraph_node::get (decl);
  node->analyzed = true;
  node->frequency = caller->frequency;
  node->count = ENTRY_BLOCK_PTR_FOR_FN (cfun)->count;
  if (caller->get_comdat_group ())
    node->add_to_same_comdat_group (caller);
  if (caller->get_section () && !caller->implicit_section)
    node->set_section (caller->get_section ());
  cgraph_edge::rebuild_edges ();
}

void
outliner::run ()
{
  for (basic_block bb : m_blocks)
    import_all (bb);
  for (basic_block bb : m_blocks)
    export_all (bb);
  /* Summaries know only what becomes of the first few parameters.  */
  std::stable_partition (m_crossings.begin (), m_crossings.end (),
                         [] (const crossing &value) {
                           return POINTER_TYPE_P (TREE_TYPE (value.argument));
                         });
  gimple_stmt_iterator at = gsi_start_bb (m_region.first);
  gsi_insert_seq_before (&at, m_entry, GSI_NEW_STMT);
  at = gsi_last_bb (m_region.last);
  gsi_insert_seq_after (&at, m_exit, GSI_NEW_STMT);

  function *caller = cfun;
  tree decl = declare ();
  push_struct_function (decl);
  function *callee = cfun;
  init_tree_ssa (callee);
  init_ssa_operands (callee);
  callee->gimple_df->in_ssa_p = callee->after_inlining = true;
  callee->curr_properties = caller->curr_properties;
  callee->has_unroll = caller->has_unroll;
  callee->function_start_locus = caller->function_start_locus;
  callee->function_end_locus = caller->function_end_locus;
  pop_cfun ();
  basic_block call_block = move_sese_region_to_fn (callee, m_region.first,
                                                   m_region.last, NULL_TREE);
  push_cfun (callee);
  connect_parameters ();
  profile_status_for_fn (callee) = profile_status_for_fn (caller);
  update_max_bb_count ();
  mark_virtual_operands_for_renaming (callee);
  update_ssa (TODO_update_ssa_only_virtuals);
  free_dominance_info (CDI_DOMINATORS);
  add_beside (cgraph_node::get (caller->decl), decl);
  pop_cfun ();

  auto_vec<tree> arguments;
  for (const crossing &value : m_crossings)
    arguments.safe_push (unshare_expr (value.argument));
  gcall *call = gimple_build_call_vec (decl, arguments);
  gimple_call_set_lhs (call, m_result);
  gimple_call_set_nothrow (call, true);
  gimple_set_location (call, m_region.location);
  silence_warnings (call);
  gimple_seq_add_stmt_without_update (&m_before, call);
  gimple_seq_add_seq_without_update (&m_before, m_after);
  at = gsi_last_bb (call_block);
  gsi_insert_seq_after (&at, m_before, GSI_NEW_STMT);
  call_block->count = m_region.calls;
}

bool is_skipping;

void
start_function (void *, void *)
{
  is_skipping = outlined_p (cfun);
  if (is_skipping)
    bitmap_obstack_release (NULL);
}

/* What is left finds the targets of pointers, and sets up the loops.  */
void
skip_pass (void *runs, void *)
{
  /* Even if its loops have folded away, their keepers must be removed.  */
  if (is_skipping && !strcmp (current_pass->name, "loop"))
    *(bool *)runs = true;
  if (!is_skipping || current_pass->sub)
    return;
  for (const char *name : { "fixup_cfg", "alias", "fix_loops", "loopinit" })
    if (!strcmp (current_pass->name, name))
      return;
  *(bool *)runs = false;
}

} // namespace

void
outline (const outlined_region &region)
{
  outliner (region).run ();
}

void
resume_passes ()
{
  is_skipping = false;
}

void
register_pass_skipping (const char *plugin)
{
  register_callback (plugin, PLUGIN_ALL_PASSES_START, start_function, NULL);
  register_callback (plugin, PLUGIN_OVERRIDE_GATE, skip_pass, NULL);
}
