/* What the core asks about values, parameters and the frame when it moves
   buffers.  */
#include "passes.h"
#include "compat.h"

#include "affopt/buffers.h"
#include "affopt/queries.h"

const char *
ao_host_callee_name (const ao_insn *call)
{
  tree callee = gimple_call_fndecl ((gimple *)call->handle);
  return callee && DECL_NAME (callee)
             ? lang_hooks.decl_printable_name (DECL_ORIGIN (callee), 1)
             : NULL;
}

ao_parameter_kind
ao_host_parameter (int position, const void **handle)
{
  tree parameter = chain_index (position, DECL_ARGUMENTS (cfun->decl));
  *handle = parameter;
  if (!parameter && cfun->static_chain_decl
      && !stdarg_p (TREE_TYPE (cfun->decl))
      && position == list_length (DECL_ARGUMENTS (cfun->decl)))
    {
      *handle = ssa_default_def (cfun, cfun->static_chain_decl);
      return AO_PARAMETER_CHAIN;
    }
  if (!parameter)
    return AO_PARAMETER_NONE;
  if (AGGREGATE_TYPE_P (TREE_TYPE (parameter)))
    return RECORD_OR_UNION_TYPE_P (TREE_TYPE (parameter))
                   && TYPE_TRANSPARENT_AGGR (TREE_TYPE (parameter))
               ? AO_PARAMETER_OTHER
               : AO_PARAMETER_AGGREGATE;
  if (!POINTER_TYPE_P (TREE_TYPE (parameter)) || !is_gimple_reg (parameter))
    return AO_PARAMETER_OTHER;
  *handle = ssa_default_def (cfun, parameter);
  return AO_PARAMETER_POINTER;
}

void
ao_host_size_range (const ao_value *value, uint64_t *least, uint64_t *most)
{
  tree name = (tree)value->handle;
  wide_int low, high;
  *least = 0;
  *most = UINT64_MAX;
  if (TREE_CODE (name) == SSA_NAME && value->type.kind == AO_TYPE_INTEGER
      && recorded_range (name, &low, &high)
      && !wi::neg_p (low, TYPE_SIGN (TREE_TYPE (name))))
    {
      *least = low.to_uhwi ();
      *most = high.to_uhwi ();
    }
}

const char *
ao_host_string (const ao_value *address)
{
  return address->kind == AO_VALUE_ADDRESS ? c_getstr ((tree)address->handle)
                                           : NULL;
}

int
ao_host_pair_part (const ao_insn *insn)
{
  gassign *stmt = safe_dyn_cast<gassign *> ((gimple *)insn->handle);
  tree_code code = stmt ? gimple_assign_rhs_code (stmt) : ERROR_MARK;
  return code == REALPART_EXPR ? 0 : code == IMAGPART_EXPR ? 1 : AO_NONE;
}

bool
ao_host_throws_past (const ao_insn *insn)
{
  int landing_pad = lookup_stmt_eh_lp ((gimple *)insn->handle);
  return landing_pad == 0
         || (landing_pad > 0
             && get_eh_region_from_lp_number (landing_pad)->type
                    != ERT_CLEANUP);
}

bool
ao_host_is_slot (const ao_value *value)
{
  gasm *copy = value->kind == AO_VALUE_RESULT
                   ? dyn_cast<gasm *> (SSA_NAME_DEF_STMT ((tree)value->handle))
                   : NULL;
  if (!copy || *gimple_asm_string (copy) || gimple_asm_ninputs (copy) != 1
      || gimple_asm_noutputs (copy) != 1)
    return false;
  tree address = TREE_VALUE (gimple_asm_input_op (copy, 0));
  return TREE_CODE (address) == SSA_NAME
             ? gimple_alloca_call_p (SSA_NAME_DEF_STMT (address))
             : TREE_CODE (address) == ADDR_EXPR;
}

bool
ao_host_gcc_deletes_unused (const ao_insn *call)
{
  return call->flags & AO_CALL_BUILTIN
         || gimple_call_from_new_or_delete (
             as_a<gcall *> ((gimple *)call->handle));
}

static uint64_t
variable_bytes ()
{
  uint64_t bytes = 0;
  unsigned i;
  tree variable;
  FOR_EACH_LOCAL_DECL (cfun, i, variable)
  if (auto_var_in_fn_p (variable, cfun->decl) && !is_gimple_reg (variable)
      && tree_fits_uhwi_p (DECL_SIZE_UNIT (variable)))
    bytes += tree_to_uhwi (DECL_SIZE_UNIT (variable))
             + DECL_ALIGN_UNIT (variable);
  return bytes;
}

static bool
has_abnormal_flow ()
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, cfun)
    if (bb_has_abnormal_pred (bb))
      return true;
  return cfun->calls_setjmp || cfun->has_nonlocal_label
         || has_required_tail_call (cfun);
}

/* The scope of a VLA does so even after GCC has given the array a fixed size.
 */
static bool
resets_stack_pointer ()
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
         gsi_next (&at))
      if (gimple_call_builtin_p (gsi_stmt (at), BUILT_IN_STACK_RESTORE))
        return true;
  return false;
}

ao_frame
ao_host_frame (const ao_function *fn)
{
  ao_frame frame;
  frame.variable_bytes = variable_bytes ();
  frame.scratch_bytes = scratch_bytes_taken ();
  frame.warning_bytes
      = std::min<uint64_t> (warn_frame_larger_than_size, warn_stack_usage);
  frame.object_warning_bytes = warn_larger_than_size;
  frame.allows_alloca
      = !cfun->calls_alloca && !flag_split_stack && !warn_stack_protect
        && (uint64_t)warn_stack_usage >= INT_MAX && BIGGEST_ALIGNMENT >= 128
        && !resets_stack_pointer ();
  frame.has_abnormal_flow = has_abnormal_flow ();
  frame.has_excess_precision = ao_query_excess_precision (fn);
  return frame;
}
