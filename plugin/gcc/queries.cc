#include "compat.h"

#include "affopt/queries.h"

/* Under LTO, Fortran's code may have been inlined into any function.  */
static bool
has_fortran_p ()
{
  for (unsigned i = 0; i < vec_safe_length (all_translation_units); i++)
    {
      const char *language
          = TRANSLATION_UNIT_LANGUAGE ((*all_translation_units)[i]);
      if (language && strstr (language, "Fortran"))
        return true;
    }
  return false;
}

static int
count_registers (machine_mode mode)
{
  int count = 0;
  for (int reg = 0; reg < FIRST_PSEUDO_REGISTER; reg++)
    count += !fixed_regs[reg]
             && !TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], reg)
             && targetm.hard_regno_mode_ok (reg, mode)
             && hard_regno_nregs (reg, mode) == 1;
  return count;
}

void
ao_query_target (ao_target *target)
{
  machine_mode mode = targetm.vectorize.preferred_simd_mode (SFmode);
  /* Where vectorising is the default, only the user can have turned it off. */
  bool refused = !flag_tree_loop_vectorize
                 && (VECTORISES_AT_O2 || optimize > 2
                     || global_options_set.x_flag_tree_loop_vectorize
                     || tree_vectorize_given_p ());
  target->vector_bytes = VECTOR_MODE_P (mode) && !refused
                             ? estimated_poly_value (GET_MODE_SIZE (mode))
                             : 0;
  target->first_cache_bytes = param_l1_cache_size * 1024;
  target->second_cache_bytes = param_l2_cache_size * 1024;
  target->line_bytes = param_l1_cache_line_size;
  target->vector_registers = count_registers (mode);
  target->scratch_registers = 0;
  for (int reg = 0; reg < FIRST_PSEUDO_REGISTER; reg++)
    target->scratch_registers
        += TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], reg)
           && default_function_abi.clobbers_full_reg_p (reg)
           && !fixed_regs[reg];
  target->trusts_dummy_arguments = has_fortran_p ();
  target->vectorises_freely
      = flag_tree_loop_vectorize
        && flag_vect_cost_model != VECT_COST_MODEL_VERY_CHEAP;
  target->vectorises_any_count
      = target->vectorises_freely || PEELS_EPILOGUES_AT_O2;
  target->carries_loads
      = flag_predictive_commoning
        || (VECTORISES_AT_O2 && flag_tree_loop_vectorize
            && !global_options_set.x_flag_predictive_commoning);
  target->spares_code = optimize < 3;
  target->reassociates_reals = flag_associative_math;
}

bool
ao_query_excess_precision (const ao_function *fn)
{
  flt_eval_method method
      = targetm.c.excess_precision (EXCESS_PRECISION_TYPE_IMPLICIT);
  if (flag_unsafe_math_optimizations
      || method == FLT_EVAL_METHOD_PROMOTE_TO_FLOAT
      || method == FLT_EVAL_METHOD_PROMOTE_TO_FLOAT16)
    return false;
  for (int i = 0; i < fn->n_values; i++)
    if (fn->values[i].type.kind == AO_TYPE_REAL
        && fn->values[i].type.bits < TYPE_PRECISION (long_double_type_node))
      return true;
  return false;
}

/* The restrict pointer of the function's own arguments that REF is based on,
   0 for none of them, -1 if unknown.  What an inlined function promised holds
   only within one of its calls.  */
static int
restrict_base (const ao_memref *ref)
{
  tree base = (tree)ref->handle;
  if (!base)
    return -1;
  while (handled_component_p (base))
    base = TREE_OPERAND (base, 0);
  return TREE_CODE (base) == MEM_REF && MR_DEPENDENCE_CLIQUE (base) == 1
             ? MR_DEPENDENCE_BASE (base)
             : -1;
}

static tree
base_pointer (const ao_function *fn, const ao_memref *ref)
{
  const ao_value *base = &fn->values[ref->base];
  if (base->kind == AO_VALUE_ADDRESS)
    base = &fn->values[base->object];
  tree handle = (tree)base->handle;
  return base->kind == AO_VALUE_OBJECT
             ? build1 (ADDR_EXPR, ptr_type_node, handle)
             : handle;
}

bool
ao_query_same_object (const ao_function *fn, const ao_memref *a,
                      const ao_memref *b)
{
  if (restrict_base (a) >= 0 && restrict_base (b) >= 0
      && restrict_base (a) != restrict_base (b))
    return false;
  return ptr_derefs_may_alias_p (base_pointer (fn, a), base_pointer (fn, b));
}

static bool
may_be_dummy_argument_p (tree pointer)
{
  return TREE_CODE (pointer) == SSA_NAME && SSA_NAME_PTR_INFO (pointer)
         && SSA_NAME_PTR_INFO (pointer)->pt.vars_contains_restrict;
}

/* Whether a caller could have passed what POINTER points to.  */
static bool
outlives_function_p (tree pointer)
{
  if (TREE_CODE (pointer) == ADDR_EXPR)
    {
      tree base = get_base_address (TREE_OPERAND (pointer, 0));
      return !DECL_P (base) || is_global_var (base);
    }
  if (TREE_CODE (pointer) != SSA_NAME || !SSA_NAME_PTR_INFO (pointer))
    return true;
  const pt_solution &targets = SSA_NAME_PTR_INFO (pointer)->pt;
  return targets.anything || targets.nonlocal || targets.escaped
         || targets.vars_contains_nonlocal || targets.vars_contains_restrict;
}

bool
ao_query_arrays_may_overlap (const ao_function *fn, const ao_memref *a,
                             const ao_memref *b)
{
  if (ao_query_same_object (fn, a, b))
    return true;
  tree first = base_pointer (fn, a), second = base_pointer (fn, b);
  return has_fortran_p ()
         && (may_be_dummy_argument_p (first)
             || may_be_dummy_argument_p (second))
         && outlives_function_p (first) && outlives_function_p (second);
}

bool
ao_query_types_alias (const ao_memref *write, const ao_memref *read)
{
  if (!write->handle || !read->handle || !flag_strict_aliasing)
    return true;
  return alias_sets_conflict_p (get_alias_set ((tree)write->handle),
                                get_alias_set ((tree)read->handle));
}

/* The struct that REF is a member of, else null.  */
static tree
enclosing_struct (const ao_memref *ref)
{
  tree inner = (tree)ref->handle;
  if (!inner || TREE_CODE (inner) != COMPONENT_REF)
    return NULL_TREE;
  while (TREE_CODE (inner) == COMPONENT_REF)
    inner = TREE_OPERAND (inner, 0);
  return inner;
}

bool
ao_query_same_struct (const ao_memref *a, const ao_memref *b)
{
  tree first = enclosing_struct (a), second = enclosing_struct (b);
  return first && second && operand_equal_p (first, second, OEP_ADDRESS_OF);
}

bool
ao_query_may_be_errno (const ao_memref *ref)
{
  if (!ref->handle)
    return true;
  ao_ref described;
  ao_ref_init (&described, (tree)ref->handle);
  return targetm.ref_may_alias_errno (&described);
}

bool
ao_query_constant_object (const ao_value *object, int64_t *constant)
{
  tree decl = (tree)object->handle;
  tree initial = TREE_CODE (decl) == CONST_DECL || VAR_P (decl)
                     ? ctor_for_folding (decl)
                     : NULL_TREE;
  if (!initial || !tree_fits_shwi_p (initial))
    return false;
  *constant = tree_to_shwi (initial);
  return true;
}
