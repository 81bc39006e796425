/* The view's instructions.  */
#include "view-maker.h"

#include "passes.h"

#include "affopt/buffers.h"

/* GIMPLE also counts an aggregate variable or a string as a value; the view
   does not.  */
static bool
is_value (tree operand)
{
  return is_gimple_val (operand) && !DECL_P (operand)
         && TREE_CODE (operand) != STRING_CST;
}

/* Whether OPERAND is a place in memory.  A part of a register, or a register
   seen as an aggregate, looks like one but has no address.  */
static bool
is_memory (tree operand)
{
  if (TREE_CODE (operand) == WITH_SIZE_EXPR)
    operand = TREE_OPERAND (operand, 0);
  while (handled_component_p (operand))
    operand = TREE_OPERAND (operand, 0);
  return DECL_P (operand) || TREE_CODE (operand) == STRING_CST
         || TREE_CODE (operand) == MEM_REF
         || TREE_CODE (operand) == TARGET_MEM_REF;
}

/* Whether the assignment STMT computes a register from registers and
   constants.  A character of a string counts as a constant.  */
static bool
is_operation (gassign *stmt)
{
  if (TREE_CODE (gimple_assign_lhs (stmt)) != SSA_NAME || gimple_vuse (stmt)
      || gimple_assign_load_p (stmt))
    return false;
  tree source = gimple_assign_rhs1 (stmt);
  if (!gimple_assign_single_p (stmt) || is_value (source))
    return true;
  if (TREE_CODE (source) == ADDR_EXPR)
    return is_memory (TREE_OPERAND (source, 0));
  return handled_component_p (source) || TREE_CODE (source) == CONSTRUCTOR
         || TREE_CODE (source) == OBJ_TYPE_REF;
}

static unsigned
quietness (tree_code code)
{
  bool is_quiet = code == UNLT_EXPR || code == UNLE_EXPR || code == UNGT_EXPR
                  || code == UNGE_EXPR || code == UNEQ_EXPR;
  return is_quiet && flag_trapping_math ? AO_INSN_IS_QUIET : 0;
}

static unsigned
signalling (gcond *stmt)
{
  tree_code code = gimple_cond_code (stmt);
  bool orders = code == LT_EXPR || code == LE_EXPR || code == GT_EXPR
                || code == GE_EXPR || code == LTGT_EXPR;
  return orders && flag_trapping_math && HONOR_NANS (gimple_cond_lhs (stmt))
             ? AO_INSN_SIGNALS
             : 0;
}

static ao_compare
view_comparison (tree_code code)
{
  switch (code)
    {
    case EQ_EXPR:
      return AO_EQ;
    case NE_EXPR:
      return AO_NE;
    case LT_EXPR:
      return AO_LT;
    case GE_EXPR:
      return AO_GE;
    case GT_EXPR:
      return AO_GT;
    case LE_EXPR:
      return AO_LE;
    default:
      return AO_UNORDERED;
    }
}

static ao_op
view_operation (tree_code code)
{
  switch (code)
    {
    case NOP_EXPR:
    case CONVERT_EXPR:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
      return AO_OP_CONVERT;
    case PLUS_EXPR:
    case POINTER_PLUS_EXPR:
      return AO_OP_ADD;
    case MINUS_EXPR:
    case POINTER_DIFF_EXPR:
      return AO_OP_SUB;
    case MULT_EXPR:
      return AO_OP_MUL;
    case TRUNC_DIV_EXPR:
    case RDIV_EXPR:
      return AO_OP_DIV;
    case EXACT_DIV_EXPR:
      return AO_OP_EXACT_DIV;
    case TRUNC_MOD_EXPR:
      return AO_OP_MOD;
    case NEGATE_EXPR:
      return AO_OP_NEG;
    case ABS_EXPR:
    case ABSU_EXPR:
      return AO_OP_ABS;
    case MIN_EXPR:
      return AO_OP_MIN;
    case MAX_EXPR:
      return AO_OP_MAX;
    case BIT_NOT_EXPR:
      return AO_OP_NOT;
    case BIT_AND_EXPR:
      return AO_OP_AND;
    case BIT_IOR_EXPR:
      return AO_OP_OR;
    case BIT_XOR_EXPR:
      return AO_OP_XOR;
    case LSHIFT_EXPR:
      return AO_OP_SHL;
    case RSHIFT_EXPR:
      return AO_OP_SHR;
    default:
      return TREE_CODE_CLASS (code) == tcc_comparison ? AO_OP_COMPARE
                                                      : AO_OP_PURE;
    }
}

/* Adds the register or constant OPERAND, or the address of its base if it is
   in memory.  */
void
view_maker::add_argument (tree operand)
{
  if (is_value (operand))
    m_args.safe_push (value (operand));
  else
    {
      const ao_memref *ref = reference (operand);
      m_args.safe_push (ref->base);
      for (int t = 0; t < ref->n_terms; t++)
        {
          m_args.safe_push (ref->terms[t].index);
          if (ref->terms[t].factor != AO_NONE)
            m_args.safe_push (ref->terms[t].factor);
        }
    }
}

/* Adds every register, variable and constant address that STMT uses.  */
void
view_maker::add_all_operands (gimple *stmt)
{
  auto_vec<tree, 8> leaves;
  for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
    collect_leaves (gimple_op (stmt, i), leaves);
  for (tree leaf : leaves)
    if (TREE_CODE (leaf) != SSA_NAME || SSA_NAME_DEF_STMT (leaf) != stmt)
      m_args.safe_push (leaf_value (leaf));
}

void
view_maker::add_insn (ao_insn &insn, gimple *stmt, int block)
{
  insn.block = block;
  insn.handle = stmt;
  insn.location = stmt ? gimple_location (stmt) : UNKNOWN_LOCATION;
  insn.args = keep (m_args.address (), insn.n_args = m_args.length ());
  m_args.truncate (0);
  insn.result = AO_NONE;
  tree result = stmt ? gimple_get_lhs (stmt) : NULL_TREE;
  if (stmt && is_a<gasm *> (stmt) && model_mark_of (stmt))
    result = TREE_VALUE (gimple_asm_output_op (as_a<gasm *> (stmt), 0));
  if (result && TREE_CODE (result) == SSA_NAME)
    {
      insn.result = value (result);
      m_values[insn.result].def = m_insns.length ();
    }
  if (gasm *assembly = safe_dyn_cast<gasm *> (stmt))
    {
      tree output;
      ssa_op_iter iter;
      FOR_EACH_SSA_TREE_OPERAND (output, assembly, iter, SSA_OP_DEF)
        {
          int defined = value (output);
          m_values[defined].def = m_insns.length ();
        }
    }
  m_insns.safe_push (insn);
}

void
view_maker::add_phi (gphi *phi, int block)
{
  ao_insn insn = {};
  insn.op = AO_OP_PHI;
  for (unsigned i = 0; i < gimple_phi_num_args (phi); i++)
    if (m_block_numbers[gimple_phi_arg_edge (phi, i)->src->index] != AO_NONE)
      m_args.safe_push (value (gimple_phi_arg_def (phi, i)));
  add_insn (insn, phi, block);
}

void
view_maker::describe_operation (gassign *stmt, ao_insn &insn)
{
  tree_code code = gimple_assign_rhs_code (stmt);
  tree first = gimple_assign_rhs1 (stmt);
  if (gimple_could_trap_p (stmt))
    insn.flags |= AO_INSN_MAY_TRAP;
  /* GCC overlooks that a real which no integer holds raises a flag.  */
  else if (code == FIX_TRUNC_EXPR && flag_trapping_math)
    insn.flags |= AO_INSN_MAY_TRAP | AO_INSN_SIGNALS;
  if (code == COND_EXPR)
    {
      bool compares = COMPARISON_CLASS_P (first);
      insn.op = AO_OP_SELECT;
      insn.flags |= quietness (TREE_CODE (first));
      insn.compare = compares ? view_comparison (TREE_CODE (first)) : AO_NE;
      add_argument (compares ? TREE_OPERAND (first, 0) : first);
      add_argument (compares ? TREE_OPERAND (first, 1)
                             : build_zero_cst (TREE_TYPE (first)));
      add_argument (gimple_assign_rhs2 (stmt));
      add_argument (gimple_assign_rhs3 (stmt));
    }
  else if (gimple_assign_single_p (stmt) && is_value (first))
    {
      insn.op = AO_OP_CONVERT;
      add_argument (first);
    }
  else if (code == ADDR_EXPR)
    {
      insn.op = AO_OP_ADDRESS;
      insn.read = reference (TREE_OPERAND (first, 0));
    }
  else if ((insn.op = view_operation (code)) == AO_OP_PURE)
    add_all_operands (stmt);
  else
    {
      insn.compare = view_comparison (code);
      insn.flags |= quietness (code);
      for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
        add_argument (gimple_op (stmt, i));
    }
}

void
view_maker::describe_assignment (gassign *stmt, ao_insn &insn)
{
  tree target = gimple_assign_lhs (stmt), source = gimple_assign_rhs1 (stmt);
  if (is_operation (stmt))
    return describe_operation (stmt, insn);
  bool stores = is_memory (target);
  bool copies = gimple_assign_single_p (stmt);
  if (stores && gimple_clobber_p (stmt))
    {
      insn.op = AO_OP_CLOBBER;
      insn.flags &= ~AO_INSN_VOLATILE;
    }
  else if (stores && copies && is_value (source))
    {
      insn.op = AO_OP_STORE;
      add_argument (source);
    }
  else if (stores && TREE_CODE (source) == CONSTRUCTOR
           && !CONSTRUCTOR_NELTS (source))
    insn.op = AO_OP_STORE;
  else if ((stores || TREE_CODE (target) == SSA_NAME) && copies
           && is_memory (source))
    {
      insn.op = stores ? AO_OP_MOVE : AO_OP_LOAD;
      insn.read = reference (source);
    }
  else
    {
      insn.op = AO_OP_OPAQUE;
      add_all_operands (stmt);
    }
  if (stores)
    insn.write = reference (target);
}

bool
standard_function_p (tree decl)
{
  cgraph_node *node = cgraph_node::get (decl);
  if (node
      && (node->in_other_partition
          || (node->definition && !DECL_EXTERNAL (decl))))
    return false;
  /* Whoever declares a built-in leaf, GCC itself takes it for the library's.
   */
  if (fndecl_built_in_p (decl)
      && (DECL_SOURCE_LOCATION (decl) <= BUILTINS_LOCATION
          || !fndecl_built_in_p (decl, BUILT_IN_NORMAL)
          || flags_from_decl_or_type (decl) & ECF_LEAF))
    return true;
  return DECL_IN_SYSTEM_HEADER (decl)
         && ao_is_standard_header (DECL_SOURCE_FILE (decl));
}

static bool
calls_builtin_p (gcall *call)
{
  return gimple_call_builtin_p (call, BUILT_IN_NORMAL)
         && standard_function_p (gimple_call_fndecl (call));
}

/* Whether the built-in CALL computes a number from numbers and at most sets
   errno.  */
static bool
only_sets_errno (gcall *call)
{
  switch (DECL_FUNCTION_CODE (gimple_call_fndecl (call)))
    {
      CASE_FLT_FN (BUILT_IN_GAMMA)
          : CASE_FLT_FN (BUILT_IN_LGAMMA) : return false;
    default:
      break;
    }
  bool takes_real = false;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree type = TREE_TYPE (gimple_call_arg (call, i));
      if (!SCALAR_FLOAT_TYPE_P (type) && !INTEGRAL_TYPE_P (type))
        return false;
      takes_real |= SCALAR_FLOAT_TYPE_P (type);
    }
  return takes_real && !flag_rounding_math;
}

static bool
has_vector_form (gcall *call)
{
  tree result = gimple_call_lhs (call);
  internal_fn function = gimple_call_internal_p (call)
                             ? gimple_call_internal_fn (call)
                             : replacement_internal_fn (call);
  scalar_mode mode;
  machine_mode vector_mode;
  if (!result || function == IFN_LAST || !direct_internal_fn_p (function)
      || direct_internal_fn (function).type0
             != direct_internal_fn (function).type1
      || !is_a<scalar_mode> (TYPE_MODE (TREE_TYPE (result)), &mode)
      || !VECTOR_MODE_P (vector_mode
                         = targetm.vectorize.preferred_simd_mode (mode)))
    return false;
  return direct_internal_fn_supported_p (
      function, build_vector_type_for_mode (TREE_TYPE (result), vector_mode),
      OPTIMIZE_FOR_SPEED);
}

/* gfortran declares glibc's vector math functions whatever the flags are.  */
static bool
rounds_by_lane_p (const gimple *stmt)
{
  return flag_tree_loop_vectorize && !flag_unsafe_math_optimizations
         && gimple_call_builtin_p (stmt, BUILT_IN_NORMAL)
         && lookup_attribute ("omp declare simd",
                              DECL_ATTRIBUTES (gimple_call_fndecl (stmt)));
}

static unsigned
call_flags (gcall *call)
{
  int effects = gimple_call_flags (call);
  tree callee = gimple_call_fndecl (call);
  unsigned flags = 0;
  if (effects & (ECF_CONST | ECF_PURE)
      && !(effects & (ECF_LOOPING_CONST_OR_PURE | ECF_NORETURN)))
    flags |= effects & ECF_CONST ? AO_CALL_CONST : AO_CALL_PURE;
  if (flags & AO_CALL_CONST && has_vector_form (call))
    flags |= AO_CALL_VECTORISES;
  if (flags & AO_CALL_CONST && flag_trapping_math
      && gimple_call_num_args (call)
      && FLOAT_TYPE_P (TREE_TYPE (gimple_call_arg (call, 0))))
    flags |= AO_INSN_SIGNALS;
  if (rounds_by_lane_p (call))
    flags |= AO_CALL_ROUNDS_BY_LANE;
  if (effects & ECF_MALLOC)
    flags |= AO_CALL_FRESH;
  if (effects & ECF_NORETURN)
    flags |= AO_CALL_NORETURN;
  if (effects & ECF_RETURNS_TWICE)
    flags |= AO_CALL_RETURNS_TWICE;
  if (gimple_call_internal_p (call))
    flags |= AO_CALL_INTERNAL;
  if (calls_builtin_p (call))
    flags |= AO_CALL_BUILTIN
             | (!flags && only_sets_errno (call) ? AO_CALL_ERRNO : 0);
  if (omittable_operator_call_p (call))
    flags |= DECL_IS_OPERATOR_NEW_P (callee) ? AO_CALL_NEW : AO_CALL_DELETE;
  return flags;
}

static const char *
callee_name (gcall *call)
{
  if (gimple_call_internal_p (call))
    return internal_fn_name (gimple_call_internal_fn (call));
  tree callee = gimple_call_fndecl (call);
  if (!callee)
    return NULL;
  if (calls_builtin_p (call))
    {
      const char *name = built_in_names[DECL_FUNCTION_CODE (callee)];
      tree known = builtin_decl_explicit (DECL_FUNCTION_CODE (callee));
      if (known)
        name = IDENTIFIER_POINTER (DECL_NAME (known));
      static const char prefix[] = "__builtin_";
      return strncmp (name, prefix, strlen (prefix)) ? name
                                                     : name + strlen (prefix);
    }
  return targetm.strip_name_encoding (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (callee)));
}

static bool
has_known_operands (gcall *call)
{
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (!is_value (gimple_call_arg (call, i))
        && !is_memory (gimple_call_arg (call, i)))
      return false;
  tree result = gimple_call_lhs (call);
  return !result || TREE_CODE (result) == SSA_NAME || is_memory (result);
}

/* Whether the callee of CALL may keep the address of RESULT, which is in
   memory.  A result that can be copied may be built in a temporary, and only
   a constructor could tell that GCC has not done so.  */
static bool
exposes_return_slot (gcall *call, tree result)
{
  tree base = get_base_address (result);
  return TREE_ADDRESSABLE (TREE_TYPE (result))
         || (gimple_call_return_slot_opt_p (call)
             && TYPE_NEEDS_CONSTRUCTING (TREE_TYPE (result))
             && !(base && DECL_P (base)));
}

void
view_maker::describe_call (gcall *stmt, ao_insn &insn)
{
  insn.op = AO_OP_CALL;
  tree result = gimple_call_lhs (stmt);
  if (result && is_memory (result))
    {
      insn.write = reference (result);
      if (exposes_return_slot (stmt, result))
        insn.flags |= AO_CALL_RETURN_SLOT;
    }
  if (!has_known_operands (stmt))
    {
      insn.flags |= AO_CALL_OPAQUE
                    | (call_flags (stmt)
                       & (AO_CALL_NORETURN | AO_CALL_RETURNS_TWICE));
      return add_all_operands (stmt);
    }
  insn.flags |= call_flags (stmt);
  insn.callee = callee_name (stmt);
  /* Arguments keep their positions; what else the call uses follows them.  */
  auto_vec<int, 4> others;
  for (unsigned i = 0; i < gimple_call_num_args (stmt); i++)
    {
      add_argument (gimple_call_arg (stmt, i));
      while (m_args.length () > i + 1)
        others.safe_push (m_args.pop ());
      /* Passing an aggregate reads it.  */
      if (!is_value (gimple_call_arg (stmt, i)) && insn.flags & AO_CALL_CONST)
        insn.flags ^= AO_CALL_CONST | AO_CALL_PURE;
    }
  if (gimple_call_chain (stmt))
    add_argument (gimple_call_chain (stmt));
  m_args.safe_splice (others);
  if (!insn.callee)
    {
      auto_vec<tree, 4> leaves;
      collect_leaves (gimple_call_fn (stmt), leaves);
      for (tree leaf : leaves)
        m_args.safe_push (leaf_value (leaf));
    }
}

void
view_maker::describe_model_mark (gasm *mark, ao_insn &insn)
{
  insn.op = AO_OP_CONVERT;
  insn.mark = model_mark_of (mark);
  insn.flags = 0;
  if (insn.mark == AO_MARK_CHOICE)
    add_argument (integer_one_node);
  for (unsigned i = 0; i < gimple_asm_ninputs (mark); i++)
    add_argument (TREE_VALUE (gimple_asm_input_op (mark, i)));
}

void
view_maker::add_statement (gimple *stmt, int block)
{
  ao_insn insn = {};
  if (gimple_has_volatile_ops (stmt))
    insn.flags |= AO_INSN_VOLATILE;
  if (stmt_could_throw_p (m_fun, stmt))
    insn.flags |= AO_INSN_MAY_THROW;
  switch (gimple_code (stmt))
    {
    case GIMPLE_NOP:
    case GIMPLE_PREDICT:
    case GIMPLE_LABEL:
      return;
    case GIMPLE_ASSIGN:
      describe_assignment (as_a<gassign *> (stmt), insn);
      insn.mark = model_mark_of (stmt);
      break;
    case GIMPLE_CALL:
      describe_call (as_a<gcall *> (stmt), insn);
      break;
    case GIMPLE_COND:
      insn.op = AO_OP_BRANCH;
      insn.compare = view_comparison (gimple_cond_code (stmt));
      insn.flags |= quietness (gimple_cond_code (stmt));
      insn.flags |= signalling (as_a<gcond *> (stmt));
      add_argument (gimple_cond_lhs (stmt));
      add_argument (gimple_cond_rhs (stmt));
      break;
    default:
      if (model_mark_of (stmt))
        {
          describe_model_mark (as_a<gasm *> (stmt), insn);
          break;
        }
      insn.op = is_ctrl_stmt (stmt) ? AO_OP_LEAVE : AO_OP_OPAQUE;
      if (gimple_code (stmt) == GIMPLE_RETURN)
        insn.flags |= AO_INSN_RETURN;
      add_all_operands (stmt);
    }
  add_insn (insn, stmt, block);
}
