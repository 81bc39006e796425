/* The pass that has the core model calls to gfortran's library, and the marks
   that keep those models apart until the loop pipeline has run.  */
#include "asm-operands.h"
#include "builder.h"
#include "passes.h"
#include "view.h"

#include "affopt/intrinsics.h"

/* The text of a mark's volatile asm, or the name of its variable.  A pointer
   that went through an asm would escape, and lose its `restrict`.  */
static const char *const mark_texts[]
    = { NULL, "affopt chooses a model", "affopt models a call",
        "affopt.source", "affopt.result" };

/* The function that holds marks, if any does.  */
static function *marked_function;

ao_model_mark
model_mark_of (const gimple *stmt)
{
  if (marked_function != cfun)
    return AO_NO_MARK;
  if (const gasm *assembly = dyn_cast<const gasm *> (stmt))
    for (ao_model_mark mark : { AO_MARK_CHOICE, AO_MARK_MODEL })
      if (!strcmp (gimple_asm_string (assembly), mark_texts[mark]))
        return mark;
  tree target = gimple_assign_single_p (stmt)
                    ? get_base_address (gimple_assign_lhs (stmt))
                    : NULL_TREE;
  if (target && VAR_P (target) && DECL_NAME (target))
    for (ao_model_mark mark : { AO_MARK_SOURCE, AO_MARK_RESULT })
      if (id_equal (DECL_NAME (target), mark_texts[mark]))
        return mark;
  return AO_NO_MARK;
}

ao_operand
ao_build_object_like (ao_builder *builder, int object, ao_model_mark mark)
{
  tree model = (tree)builder->fn->values[object].handle;
  tree fresh = create_tmp_var (TYPE_MAIN_VARIANT (TREE_TYPE (model)));
  if (mark)
    DECL_NAME (fresh) = get_identifier (mark_texts[mark]);
  TREE_ADDRESSABLE (fresh) = true;
  silence_warnings (fresh);
  builder->releases.safe_push (
      gimple_build_assign (fresh, build_clobber (TREE_TYPE (fresh))));
  return as_operand (build_fold_addr_expr (fresh));
}

gasm *
build_model_mark (tree source, tree choice)
{
  ao_model_mark mark = choice ? AO_MARK_MODEL : AO_MARK_CHOICE;
  tree result
      = make_ssa_name (source ? TREE_TYPE (source) : integer_type_node);
  vec<tree, va_gc> *inputs = NULL, *outputs = asm_operand ("=r", result);
  for (tree input : { source, choice })
    if (input)
      inputs = asm_operand ("g", input, inputs);
  gasm *stmt
      = gimple_build_asm_vec (mark_texts[mark], inputs, outputs, NULL, NULL);
  gimple_asm_set_volatile (stmt, true);
  SSA_NAME_DEF_STMT (result) = stmt;
  marked_function = cfun;
  return stmt;
}

ao_operand
ao_build_model_mark (ao_builder *builder, ao_operand source, ao_operand choice)
{
  gasm *stmt = build_model_mark (as_tree (source), as_tree (choice));
  builder->append (stmt);
  return as_operand (TREE_VALUE (gimple_asm_output_op (stmt, 0)));
}

bool
settle_model_marks (function *fun)
{
  remove_statement_barriers (fun);
  if (marked_function != fun)
    return false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
         gsi_next (&gsi))
      if (is_a<gasm *> (gsi_stmt (gsi)) && model_mark_of (gsi_stmt (gsi)))
        {
          gasm *mark = as_a<gasm *> (gsi_stmt (gsi));
          tree result = TREE_VALUE (gimple_asm_output_op (mark, 0));
          tree source = gimple_asm_ninputs (mark)
                            ? TREE_VALUE (gimple_asm_input_op (mark, 0))
                            : integer_zero_node;
          gsi_replace (&gsi, gimple_build_assign (result, source), false);
        }
  marked_function = NULL;
  return true;
}

static bool
calls_modelled_function (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
         gsi_next (&gsi))
      {
        gimple *stmt = gsi_stmt (gsi);
        tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL;
        if (callee && DECL_EXTERNAL (callee) && DECL_NAME (callee)
            && ao_has_model (IDENTIFIER_POINTER (DECL_NAME (callee))))
          return true;
      }
  return false;
}

namespace
{

const pass_data model_data = { GIMPLE_PASS,
                               "affopt-models",
                               OPTGROUP_NONE,
                               TV_NONE,
                               PROP_cfg | PROP_ssa,
                               0,
                               0,
                               0,
                               0 };

class model_pass : public gimple_opt_pass
{
public:
  model_pass () : gimple_opt_pass (model_data, g) {}

  bool
  gate (function *fun) override
  {
    return can_edit_loops (fun) && flag_tree_loop_optimize
           && ao_enabled (function_options (fun), AO_FORWARD)
           && calls_modelled_function (fun);
  }

  unsigned
  execute (function *fun) override
  {
    plugin_timer timer;
    loop_optimizer_init (LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize ();
    function_view view (fun);
    ao_builder builder (view.get ());
    ao_model_intrinsics (view.get (), function_options (fun), &builder);
    if (builder.changed)
      builder.finish ();
    scev_finalize ();
    loop_optimizer_finalize ();
    return builder.changed ? TODO_cleanup_cfg : 0;
  }
};

/* By now GCC has folded the models' addresses of descriptors into references,
   and can split the descriptors if it knows that.  */
class address_pass : public gimple_opt_pass
{
public:
  address_pass () : gimple_opt_pass (model_data, g) {}

  bool
  gate (function *fun) override
  {
    return marked_function == fun;
  }

  unsigned
  execute (function *) override
  {
    return TODO_update_address_taken;
  }
};

/* For a function that the loop pipeline has skipped after all.  */
class settling_pass : public gimple_opt_pass
{
public:
  settling_pass () : gimple_opt_pass (model_data, g) {}

  bool
  gate (function *fun) override
  {
    return marked_function == fun;
  }

  unsigned
  execute (function *fun) override
  {
    settle_model_marks (fun);
    return 0;
  }
};

} // namespace

void
register_model_passes ()
{
  add_pass_before ("cunrolli", new model_pass);
  add_pass_after ("retslot", new address_pass);
  add_pass_before ("no_loop", new settling_pass);
}
