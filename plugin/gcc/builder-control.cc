/* The builder's blocks, branches and loops, and how a path joins the
   function.  */
#include "asm-operands.h"
#include "builder.h"

#include "affopt/queries.h"

static basic_block
as_block (ao_label label)
{
  return reinterpret_cast<basic_block> (label);
}

static ao_label
as_label (basic_block bb)
{
  return reinterpret_cast<ao_label> (bb);
}

static profile_probability
guessed (double probability)
{
  return profile_probability::from_reg_br_prob_base (probability
                                                     * REG_BR_PROB_BASE)
      .guessed ();
}

/* Returns the edge that now leads to the instruction INDEX.  */
static edge
split_before (ao_builder *builder, int index)
{
  const ao_insn &insn = builder->fn->insns[index];
  basic_block &tail = builder->tails[insn.block];
  gimple *stmt = (gimple *)insn.handle;
  basic_block bb = stmt ? gimple_bb (stmt) : tail;
  gimple_stmt_iterator before = gsi_last_bb (bb);
  if (stmt)
    {
      before = gsi_for_stmt (stmt);
      gsi_prev (&before);
    }
  edge link = gsi_end_p (before) ? split_block_after_labels (bb)
                                 : split_block (bb, gsi_stmt (before));
  if (bb == tail)
    tail = link->dest;
  return link;
}

static basic_block
new_block (ao_builder *builder)
{
  basic_block bb = create_empty_bb (builder->original->prev_bb);
  add_bb_to_loop (bb, builder->original->loop_father);
  bb->count = profile_count::zero ();
  return bb;
}

static edge
connect (basic_block from, basic_block to, int flags,
         profile_probability probability)
{
  edge e = make_edge (from, to, flags);
  e->probability = probability;
  to->count += e->count ();
  return e;
}

void
ao_build_begin (ao_builder *builder, int start, int end)
{
  if (!builder->changed)
    {
      free_dominance_info (CDI_DOMINATORS);
      free_numbers_of_iterations_estimates (cfun);
      for (int i = 0; i < builder->fn->n_blocks; i++)
        builder->tails.safe_push ((basic_block)builder->fn->blocks[i].handle);
      builder->changed = true;
    }
  edge entry = builder->entry = split_before (builder, start);
  builder->original = entry->dest;
  builder->join = split_before (builder, end)->dest;
  builder->paths.safe_push ({ entry, builder->original, builder->join });
  builder->fallback = new_block (builder);
  builder->current = new_block (builder);
  builder->current->count = entry->count ();
  redirect_edge_succ (entry, builder->current);
  make_single_succ_edge (builder->fallback, builder->original, EDGE_FALLTHRU);
  builder->location = builder->marked = UNKNOWN_LOCATION;
}

ao_label
ao_build_fallback (ao_builder *builder)
{
  return as_label (builder->fallback);
}

void
ao_build_callee (ao_builder *builder)
{
  ao_build_place (builder, ao_build_label (builder));
  builder->callees.safe_push ({ builder->current, NULL,
                                builder->current->count, builder->location,
                                NULL_TREE });
  /* However seldom the guard is said to hold, the callee is not cold.  */
  builder->current->count = builder->entry->count ();
  builder->callers_fallback = builder->fallback;
  builder->fallback = new_block (builder);
}

ao_operand
ao_build_scratch (ao_builder *builder, int64_t bytes)
{
  builder->scratch_bytes = MAX (builder->scratch_bytes, bytes);
  tree memory = create_tmp_var (
      build_array_type_nelts (unsigned_char_type_node, bytes), "scratch");
  /* Then no vector in it lies across two cache lines.  */
  ao_target target;
  ao_query_target (&target);
  SET_DECL_ALIGN (memory, MAX (SCRATCH_ALIGNMENT,
                               (unsigned)target.vector_bytes * BITS_PER_UNIT));
  DECL_USER_ALIGN (memory) = TREE_ADDRESSABLE (memory) = true;
  silence_warnings (memory);
  builder->callees.last ().scratch = memory;
  tree pointer = make_ssa_name (ptr_type_node);
  builder->append (
      gimple_build_assign (pointer, build_fold_addr_expr (memory)));
  return as_operand (pointer);
}

void
ao_build_return (ao_builder *builder)
{
  ao_label last = ao_build_label (builder);
  ao_type word = ao_build_integer_type (32, true);
  ao_operand has_run = NULL, no = ao_build_integer (word, 0);
  if (EDGE_COUNT (builder->fallback->preds))
    {
      has_run = ao_build_variable (word);
      ao_build_assign (builder, has_run, ao_build_integer (word, 1));
      ao_build_jump (builder, last);
      ao_build_place (builder, ao_build_fallback (builder));
      ao_build_assign (builder, has_run, no);
    }
  else
    delete_basic_block (builder->fallback);
  builder->fallback = builder->callers_fallback;
  ao_build_place (builder, last);
  builder->callees.last ().last = builder->current;
  ao_build_place (builder, ao_build_label (builder));
  builder->current->count = builder->callees.last ().calls;
  if (has_run)
    ao_build_unless (builder, AO_NE, has_run, no, 0.99,
                     ao_build_fallback (builder));
}

void
ao_build_live_out (ao_builder *builder, int value, ao_operand operand)
{
  tree old_name = (tree)builder->fn->values[value].handle;
  gassign *copy = gimple_build_assign (
      make_ssa_name (TREE_TYPE (old_name)),
      builder->as_type (TREE_TYPE (old_name), as_tree (operand)));
  builder->append (copy);
  reset_flow_sensitive_info (create_new_def_for (old_name, copy, NULL));
  update_stmt (copy);
}

void
ao_build_end (ao_builder *builder, const int *replaced, int n_replaced)
{
  while (!builder->releases.is_empty ())
    builder->append (builder->releases.pop ());
  /* An unreachable fallback must look reachable until SSA form is back.  */
  if (!EDGE_COUNT (builder->fallback->preds))
    {
      basic_block choice = split_edge (builder->entry);
      gimple_stmt_iterator gsi = gsi_last_bb (choice);
      gsi_insert_after (&gsi,
                        gimple_build_cond (NE_EXPR, boolean_true_node,
                                           boolean_false_node, NULL_TREE,
                                           NULL_TREE),
                        GSI_NEW_STMT);
      single_succ_edge (choice)->flags = EDGE_TRUE_VALUE;
      connect (choice, builder->fallback, EDGE_FALSE_VALUE,
               profile_probability::never ());
    }
  make_single_succ_edge (builder->current, builder->join, EDGE_FALLTHRU);
  profile_probability share
      = builder->fallback->count.probability_in (builder->original->count);
  if (!share.initialized_p ())
    return;
  builder->original->count = builder->fallback->count;
  for (int i = 0; i < n_replaced; i++)
    {
      basic_block bb = (basic_block)builder->fn->blocks[replaced[i]].handle;
      bb->count = bb->count.apply_probability (share);
    }
}

ao_label
ao_build_label (ao_builder *builder)
{
  return as_label (new_block (builder));
}

void
ao_build_jump (ao_builder *builder, ao_label target)
{
  connect (builder->current, as_block (target), EDGE_FALLTHRU,
           profile_probability::always ());
  builder->current = NULL;
}

void
ao_build_place (ao_builder *builder, ao_label label)
{
  if (builder->current)
    ao_build_jump (builder, label);
  builder->current = as_block (label);
  builder->marked = UNKNOWN_LOCATION;
}

static void
branch (ao_builder *builder, tree_code code, tree left, tree right,
        profile_probability probability, ao_label if_true, ao_label if_false)
{
  builder->append (gimple_build_cond (
      code, left, builder->as_type (TREE_TYPE (left), right), NULL_TREE,
      NULL_TREE));
  connect (builder->current, as_block (if_true), EDGE_TRUE_VALUE, probability);
  connect (builder->current, as_block (if_false), EDGE_FALSE_VALUE,
           probability.invert ());
  builder->current = NULL;
}

void
ao_build_unless (ao_builder *builder, ao_compare compare, ao_operand left,
                 ao_operand right, double probability, ao_label otherwise)
{
  ao_label next = ao_build_label (builder);
  branch (builder, comparison_code (compare), as_tree (left), as_tree (right),
          guessed (probability), next, otherwise);
  ao_build_place (builder, next);
}

void
ao_build_branch_like (ao_builder *builder, int insn, const ao_operand *args,
                      ao_label if_true, ao_label if_false)
{
  gcond *model = as_a<gcond *> ((gimple *)builder->fn->insns[insn].handle);
  edge true_edge, false_edge;
  extract_true_false_edges_from_block (gimple_bb (model), &true_edge,
                                       &false_edge);
  tree type = TREE_TYPE (gimple_cond_lhs (model));
  branch (builder, gimple_cond_code (model),
          builder->as_type (type, as_tree (args[0])), as_tree (args[1]),
          true_edge->probability, if_true, if_false);
}

static tree
runtime_function (const char *name, tree type)
{
  cgraph_node *known = cgraph_node::get_for_asmname (get_identifier (name));
  if (known)
    return known->decl;
  tree decl = build_fn_decl (name, type);
  SET_DECL_ASSEMBLER_NAME (decl, get_identifier (name));
  cgraph_node::get_create (decl);
  return decl;
}

/* Puts CALL, which ends the current block, in a `try`, and goes on in its
   `catch (...)`.  */
static void
catch_all (ao_builder *builder, gcall *call)
{
  if (!DECL_FUNCTION_PERSONALITY (cfun->decl))
    DECL_FUNCTION_PERSONALITY (cfun->decl)
        = build_personality_function ("gxx");
  eh_region region = gen_eh_region_try (NULL);
  /* The pass that numbers the types to catch has run.  */
  vec_safe_push (cfun->eh->ttype_data, NULL_TREE);
  gen_eh_region_catch (region, NULL_TREE)->filter_list = build_tree_list (
      NULL_TREE,
      build_int_cst (integer_type_node, cfun->eh->ttype_data->length ()));
  eh_landing_pad pad = gen_eh_landing_pad (region);
  basic_block handler = new_block (builder);
  pad->post_landing_pad = gimple_block_label (handler);
  EH_LANDING_PAD_NR (pad->post_landing_pad) = pad->index;
  add_stmt_to_eh_lp (call, pad->index);
  connect (builder->current, handler, EDGE_EH, profile_probability::never ());
  builder->current = handler;
  tree exception = builder->append_call (
      gimple_build_call (builtin_decl_explicit (BUILT_IN_EH_POINTER), 1,
                         build_int_cst (integer_type_node, region->index)));
  tree begin = runtime_function (
      "__cxa_begin_catch",
      build_function_type_list (ptr_type_node, ptr_type_node, NULL_TREE));
  tree end = runtime_function (
      "__cxa_end_catch", build_function_type_list (void_type_node, NULL_TREE));
  builder->append_call (gimple_build_call (begin, 1, exception));
  builder->append_call (gimple_build_call (end, 0));
}

ao_operand
ao_build_allocation (ao_builder *builder, int insn, const ao_operand *args,
                     ao_label failed)
{
  ao_operand pointer = ao_build_like (builder, insn, args);
  gcall *call = as_a<gcall *> (SSA_NAME_DEF_STMT (as_tree (pointer)));
  if (!stmt_could_throw_p (cfun, call))
    return pointer;
  basic_block returned = new_block (builder);
  connect (builder->current, returned, EDGE_FALLTHRU,
           profile_probability::always ());
  catch_all (builder, call);
  ao_build_jump (builder, failed);
  ao_build_place (builder, as_label (returned));
  return pointer;
}

/* GCC's passes on nests give up on a loop with a volatile asm.  */
const char order_keeper[] = "affopt keeps the order of this loop";
/* So does predictive commoning, which would take vectors that overlap in part
   for different elements.  */
const char vector_keeper[] = "affopt keeps the vectors of this loop";
/* Nothing moves a volatile asm out of its arm, or if-converts that.  */
const char arm_keeper[] = "affopt keeps this value in its arm";

ao_operand
ao_build_pinned (ao_builder *builder, ao_operand source)
{
  tree copy = make_ssa_name (TREE_TYPE (as_tree (source)));
  gasm *keeper
      = gimple_build_asm_vec (arm_keeper, asm_operand ("0", as_tree (source)),
                              asm_operand ("=r", copy), NULL, NULL);
  gimple_asm_set_volatile (keeper, true);
  SSA_NAME_DEF_STMT (copy) = keeper;
  builder->append (keeper);
  return as_operand (copy);
}

static gassign *
copy_made_by (gasm *keeper)
{
  return gimple_build_assign (TREE_VALUE (gimple_asm_output_op (keeper, 0)),
                              TREE_VALUE (gimple_asm_input_op (keeper, 0)));
}

void
remove_keepers (function *fun, const char *keeper)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);)
      {
        gasm *stmt = dyn_cast<gasm *> (gsi_stmt (gsi));
        if (!stmt || strcmp (gimple_asm_string (stmt), keeper) != 0)
          gsi_next (&gsi);
        else if (gimple_asm_noutputs (stmt))
          gsi_replace (&gsi, copy_made_by (stmt), false);
        else
          gsi_remove (&gsi, true);
      }
}

ao_label
ao_build_loop (ao_builder *builder, const ao_loop_facts *facts)
{
  ao_build_place (builder, ao_build_label (builder));
  ao_label header = ao_build_label (builder);
  ao_build_place (builder, header);
  builder->current->count = builder->current->count.apply_scale (
      (int64_t)facts->expected_iterations, 1);
  builder->loops.safe_push ({ builder->current, *facts });
  if (facts->keeps_order || facts->has_vectors)
    {
      gasm *keeper = gimple_build_asm_vec (facts->has_vectors ? vector_keeper
                                                              : order_keeper,
                                           NULL, NULL, NULL, NULL);
      gimple_asm_set_volatile (keeper, true);
      builder->append (keeper);
    }
  builder->clique = 0;
  if (facts->no_alias && cfun->last_clique < USHRT_MAX / 2)
    {
      /* Clique 1 is the function's own restrict arguments.  */
      cfun->last_clique = MAX (cfun->last_clique, 1);
      builder->clique = ++cfun->last_clique;
    }
  return header;
}

void
ao_build_repeat (ao_builder *builder, ao_label loop, ao_compare compare,
                 ao_operand left, ao_operand right, ao_location location)
{
  unsigned index = builder->loops.length () - 1;
  while (builder->loops[index].header != as_block (loop))
    index--;
  ao_label latch = ao_build_label (builder), after = ao_build_label (builder);
  builder->location = location;
  branch (builder, comparison_code (compare), as_tree (left), as_tree (right),
          guessed (1 - 1 / builder->loops[index].facts.expected_iterations),
          latch, after);
  make_single_succ_edge (as_block (latch), as_block (loop), EDGE_FALLTHRU);
  ao_build_place (builder, after);
  builder->clique = 0;
}

static void
annotate (const built_loop &built)
{
  class loop *loop = built.header->loop_father;
  if (loop->header != built.header)
    return;
  if (built.facts.most_iterations > 0)
    record_niter_bound (loop, built.facts.most_iterations - 1, false, true);
  if (built.facts.iterations_independent)
    loop->safelen = INT_MAX;
  if (built.facts.unroll)
    {
      loop->unroll = built.facts.unroll;
      cfun->has_unroll = true;
    }
  if (built.facts.is_final)
    {
      loop->dont_vectorize = true;
      loop->unroll = 1;
    }
  if (built.facts.vectorise)
    loop->force_vectorize = cfun->has_force_vectorize_loops = true;
}

/* A debug statement may name a value that only the fallback computes.  */
static void
reset_stranded_debug_uses ()
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, cfun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
         gsi_next (&gsi))
      {
        gimple *stmt = gsi_stmt (gsi);
        tree use;
        ssa_op_iter iter;
        if (gimple_debug_bind_p (stmt))
          FOR_EACH_SSA_TREE_OPERAND (use, stmt, iter, SSA_OP_USE)
            {
              basic_block home = gimple_bb (SSA_NAME_DEF_STMT (use));
              if (home && !dominated_by_p (CDI_DOMINATORS, bb, home))
                {
                  gimple_debug_bind_reset_value (stmt);
                  update_stmt (stmt);
                  break;
                }
            }
      }
}

static void
eliminate_redundancies (const built_path &path)
{
  auto_bitmap exits;
  bitmap_set_bit (exits, path.original->index);
  bitmap_set_bit (exits, path.join->index);
  do_rpo_vn (cfun, path.entry, exits);
}

void
ao_builder::finish ()
{
  loops_state_set (LOOPS_NEED_FIXUP);
  calculate_dominance_info (CDI_DOMINATORS);
  mark_virtual_operands_for_renaming (cfun);
  update_ssa (TODO_update_ssa);
  if (MAY_HAVE_DEBUG_BIND_STMTS)
    reset_stranded_debug_uses ();
  scev_reset ();
  fix_loop_structure (NULL);
  for (const built_loop &built : loops)
    annotate (built);
  for (const outlined_region &callee : callees)
    {
      outline (callee);
      mark_virtual_operands_for_renaming (cfun);
      update_ssa (TODO_update_ssa_only_virtuals);
    }
  rewrite_into_loop_closed_ssa (NULL, TODO_update_ssa);
  for (const built_path &path : paths)
    eliminate_redundancies (path);
  scev_reset ();
  cleanup_tree_cfg ();
}
