/* The builder's vectors, and which of them the target has.  */
#include "builder.h"
#include "view.h"

#include "affopt/queries.h"

/* From optabs-tree.h, which needs a header that GCC does not install.  */
enum optab_subtype
{
  optab_default
};
bool target_supports_op_p (tree, tree_code, optab_subtype);
bool expand_vec_cmp_expr_p (tree, tree, tree_code);

/* Enumerations and qualified types make no vectors.  */
static tree
vector_of (tree element, int count)
{
  if (INTEGRAL_TYPE_P (element))
    element = build_nonstandard_integer_type (TYPE_PRECISION (element),
                                              TYPE_UNSIGNED (element));
  return build_vector_type (TYPE_MAIN_VARIANT (element), count);
}

/* GCC would take a vector in parentheses apart, lane by lane.  */
static bool
copies_bits_p (tree_code code)
{
  return code == SSA_NAME || CONVERT_EXPR_CODE_P (code)
         || (code == PAREN_EXPR && !flag_associative_math);
}

static bool
selects_integers_p (tree_code code, tree type)
{
  return (code == MIN_EXPR || code == MAX_EXPR) && ANY_INTEGRAL_TYPE_P (type)
         && !target_supports_op_p (type, code, optab_default)
         && expand_vec_cmp_expr_p (type, truth_type_for (type), LT_EXPR);
}

bool
ao_query_vector_form (const ao_insn *insn, int count)
{
  gassign *stmt = safe_dyn_cast<gassign *> ((gimple *)insn->handle);
  if (!stmt || (int)gimple_num_ops (stmt) != insn->n_args + 1)
    return false;
  tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  tree from = TREE_TYPE (gimple_assign_rhs1 (stmt));
  if (TYPE_MODE (from) != TYPE_MODE (type) || !type_has_mode_precision_p (from)
      || !type_has_mode_precision_p (type))
    return false;
  switch (code)
    {
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case RDIV_EXPR:
    case NEGATE_EXPR:
    case ABS_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
      type = vector_of (type, count);
      return VECTOR_MODE_P (TYPE_MODE (type))
             && (target_supports_op_p (type, code, optab_default)
                 || selects_integers_p (code, type));
    default:
      return copies_bits_p (code);
    }
}

bool
ao_query_masked_access (ao_type element, int count)
{
  tree type = vector_of ((tree)element.handle, count);
  tree indices
      = vector_of (build_nonstandard_integer_type (element.bits, true), count);
  tree_pair types (type, truth_type_for (type));
  return VECTOR_MODE_P (TYPE_MODE (type))
         && VECTOR_MODE_P (TYPE_MODE (indices))
         && useless_type_conversion_p (types.second, truth_type_for (indices))
         && expand_vec_cmp_expr_p (indices, types.second, LE_EXPR)
         && direct_internal_fn_supported_p (IFN_MASK_LOAD, types,
                                            OPTIMIZE_FOR_SPEED)
         && direct_internal_fn_supported_p (IFN_MASK_STORE, types,
                                            OPTIMIZE_FOR_SPEED);
}

bool
ao_query_selects_by_flag (const ao_insn *insn)
{
  return !COMPARISON_CLASS_P (gimple_assign_rhs1 ((gimple *)insn->handle));
}

ao_type
ao_build_vector_type (ao_type element, int count)
{
  return view_type (vector_of ((tree)element.handle, count));
}

ao_operand
ao_build_vector (ao_builder *builder, ao_type described,
                 const ao_operand *lanes)
{
  tree type = (tree)described.handle, element = TREE_TYPE (type);
  vec<constructor_elt, va_gc> *elements = NULL;
  for (unsigned i = 0; known_lt (i, TYPE_VECTOR_SUBPARTS (type)); i++)
    {
      tree lane = make_ssa_name (element);
      builder->append (gimple_build_assign (
          lane, lanes[i] ? builder->as_type (element, as_tree (lanes[i]))
                         : build_zero_cst (element)));
      CONSTRUCTOR_APPEND_ELT (elements, NULL_TREE, lane);
    }
  tree vector = make_ssa_name (type);
  builder->append (
      gimple_build_assign (vector, build_constructor (type, elements)));
  return as_operand (vector);
}

ao_operand
ao_build_join (ao_builder *builder, ao_type described, ao_operand low,
               ao_operand high)
{
  tree type = (tree)described.handle, vector = make_ssa_name (type);
  builder->append (gimple_build_assign (
      vector, build_constructor_va (type, 2, NULL_TREE, as_tree (low),
                                    NULL_TREE, as_tree (high))));
  return as_operand (vector);
}

ao_operand
ao_build_shuffle (ao_builder *builder, ao_operand a, ao_operand b,
                  const int *sources)
{
  tree type = TREE_TYPE (as_tree (a));
  int count = TYPE_VECTOR_SUBPARTS (type).to_constant ();
  tree_vector_builder selector (build_vector_type (ssizetype, count), count,
                                1);
  for (int i = 0; i < count; i++)
    selector.quick_push (ssize_int (sources[i]));
  return as_operand (builder->compute (type, VEC_PERM_EXPR, as_tree (a),
                                       as_tree (b), selector.build ()));
}

ao_operand
ao_build_lane (ao_builder *builder, ao_operand vector, int lane)
{
  tree type = TREE_TYPE (as_tree (vector)), element = TREE_TYPE (type);
  tree whole = make_ssa_name (type), result = make_ssa_name (element);
  builder->append (gimple_build_assign (whole, as_tree (vector)));
  tree start = bitsize_int (lane * tree_to_uhwi (TYPE_SIZE (element)));
  builder->append (
      gimple_build_assign (result, build3 (BIT_FIELD_REF, element, whole,
                                           TYPE_SIZE (element), start)));
  return as_operand (result);
}

ao_operand
ao_build_vector_like (ao_builder *builder, int insn, int count,
                      const ao_operand *args)
{
  gimple *model = (gimple *)builder->fn->insns[insn].handle;
  tree_code code = gimple_assign_rhs_code (model);
  tree type = vector_of (TREE_TYPE (gimple_assign_lhs (model)), count);
  tree first = builder->as_type (type, as_tree (args[0]));
  if (copies_bits_p (code))
    return as_operand (first);
  tree second = gimple_num_ops (model) > 2
                    ? builder->as_type (type, as_tree (args[1]))
                    : NULL_TREE;
  if (selects_integers_p (code, type))
    return ao_build_blend (
        builder,
        as_operand (builder->compute (truth_type_for (type),
                                      code == MIN_EXPR ? LT_EXPR : GT_EXPR,
                                      first, second)),
        as_operand (first), as_operand (second));
  return as_operand (builder->compute (type, code, first, second));
}

ao_operand
ao_build_mask_like (ao_builder *builder, int insn, const ao_operand *args)
{
  gimple *model = (gimple *)builder->fn->insns[insn].handle;
  int count
      = TYPE_VECTOR_SUBPARTS (TREE_TYPE (as_tree (args[0]))).to_constant ();
  gcond *branch = dyn_cast<gcond *> (model);
  tree_code code
      = branch ? gimple_cond_code (branch) : gimple_assign_rhs_code (model);
  tree type = vector_of (TREE_TYPE (gimple_op (model, branch ? 0 : 1)), count);
  tree left = builder->as_type (type, as_tree (args[0]));
  return as_operand (
      builder->compute (truth_type_for (type), code, left,
                        builder->as_type (type, as_tree (args[1]))));
}

ao_operand
ao_build_lane_mask (ao_builder *builder, ao_type described, ao_operand first,
                    ao_operand last)
{
  tree type = (tree)described.handle, element = TREE_TYPE (type);
  auto in_each_lane = [&] (ao_operand value) {
    std::vector<ao_operand> lanes (TYPE_VECTOR_SUBPARTS (type).to_constant (),
                                   value);
    return as_tree (ao_build_vector (builder, described, lanes.data ()));
  };
  tree indices = build_vec_series (type, build_zero_cst (element),
                                   build_one_cst (element));
  tree past_first
      = builder->compute (type, MINUS_EXPR, indices, in_each_lane (first));
  tree span = in_each_lane (ao_build_binary (builder, AO_OP_SUB, last, first));
  return as_operand (
      builder->compute (truth_type_for (type), LE_EXPR, past_first, span));
}

/* OTHER is the value to store, or that of the idle lanes, if FUNCTION has one.
 */
static gcall *
masked_access (internal_fn function, tree ref, ao_operand mask, tree other)
{
  tree alignment = build_int_cst (TREE_TYPE (TREE_OPERAND (ref, 1)),
                                  TYPE_ALIGN (TREE_TYPE (ref)));
  gcall *call = gimple_build_call_internal (function, other ? 4 : 3,
                                            TREE_OPERAND (ref, 0), alignment,
                                            as_tree (mask), other);
  gimple_call_set_nothrow (call, true);
  return call;
}

/* In RTL a masked access has the size of a whole vector, so GCC takes it to
   miss any variable that is smaller.  Nothing may move across it.  */
static void
append_fenced (ao_builder *builder, gcall *access)
{
  auto fence = [builder] {
    vec<tree, va_gc> *clobbers = NULL;
    vec_safe_push (clobbers,
                   build_tree_list (NULL_TREE, build_string (7, "memory")));
    gasm *stmt = gimple_build_asm_vec ("", NULL, NULL, clobbers, NULL);
    gimple_asm_set_volatile (stmt, true);
    builder->append (stmt);
  };
  fence ();
  builder->append (access);
  fence ();
}

ao_operand
ao_build_masked_load (ao_builder *builder, const ao_memory *source,
                      ao_operand mask)
{
  tree ref = reference_to (builder, source);
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (ref));
  gcall *call = masked_access (IFN_MASK_LOAD, ref, mask,
                               MASKED_LOAD_TAKES_ELSE ? build_zero_cst (type)
                                                      : NULL_TREE);
  gimple_call_set_lhs (call, make_ssa_name (type));
  append_fenced (builder, call);
  return as_operand (gimple_call_lhs (call));
}

void
ao_build_masked_store (ao_builder *builder, const ao_memory *target,
                       ao_operand mask, ao_operand source)
{
  tree ref = reference_to (builder, target);
  append_fenced (builder, masked_access (IFN_MASK_STORE, ref, mask,
                                         builder->as_type (TREE_TYPE (ref),
                                                           as_tree (source))));
}

ao_operand
ao_build_blend (ao_builder *builder, ao_operand mask, ao_operand if_true,
                ao_operand if_false)
{
  tree type = TREE_TYPE (as_tree (if_true));
  return as_operand (
      builder->compute (type, VEC_COND_EXPR, as_tree (mask), as_tree (if_true),
                        builder->as_type (type, as_tree (if_false))));
}
