/* The builder's operands, arithmetic, calls and memory accesses.  */
#include "asm-operands.h"
#include "builder.h"
#include "view.h"

tree_code
comparison_code (ao_compare compare)
{
  static const tree_code codes[]
      = { EQ_EXPR, NE_EXPR, LT_EXPR, GE_EXPR, GT_EXPR, LE_EXPR };
  gcc_assert (compare < ARRAY_SIZE (codes));
  return codes[compare];
}

void
ao_builder::append (gimple *stmt)
{
  gimple_stmt_iterator gsi = gsi_last_bb (current);
  /* A debugger sets breakpoints only where a marker starts a statement.  */
  if (MAY_HAVE_DEBUG_MARKER_STMTS
      && LOCATION_LOCUS (location) > BUILTINS_LOCATION
      && (marked == UNKNOWN_LOCATION
          || LOCATION_LINE (marked) != LOCATION_LINE (location)))
    {
      gsi_insert_after (
          &gsi,
          gimple_build_debug_begin_stmt (LOCATION_BLOCK (location), location),
          GSI_NEW_STMT);
      marked = location;
    }
  gimple_set_location (stmt, location);
  /* The fallback, or the front end, has given any warning that is due.  */
  silence_warnings (stmt);
  gsi_insert_after (&gsi, stmt, GSI_NEW_STMT);
}

tree
ao_builder::compute (tree type, tree_code code, tree first, tree second,
                     tree third)
{
  tree result = make_ssa_name (type);
  append (gimple_build_assign (result, code, first, second, third));
  return result;
}

static bool
is_word (tree type)
{
  return INTEGRAL_TYPE_P (type) || POINTER_TYPE_P (type);
}

tree
ao_builder::as_type (tree type, tree operand)
{
  tree from = TREE_TYPE (operand);
  if (useless_type_conversion_p (type, from))
    return operand;
  if (is_word (type) && is_word (from))
    return as_tree (
        ao_build_convert (this, view_type (type), as_operand (operand)));
  tree view = fold_build1 (VIEW_CONVERT_EXPR, type, operand);
  if (CONSTANT_CLASS_P (view))
    return view;
  tree result = make_ssa_name (type);
  append (
      gimple_build_assign (result, build1 (VIEW_CONVERT_EXPR, type, operand)));
  return result;
}

ao_type
ao_build_integer_type (int bits, bool is_unsigned)
{
  return view_type (lang_hooks.types.type_for_mode (
      int_mode_for_size (bits, 0).require (), is_unsigned));
}

ao_type
ao_build_pointer_type ()
{
  return view_type (ptr_type_node);
}

ao_type
ao_build_real_type (int bits)
{
  return view_type (bits == TYPE_PRECISION (float_type_node)
                        ? float_type_node
                        : double_type_node);
}

ao_operand
ao_build_integer (ao_type type, int64_t constant)
{
  return as_operand (build_int_cst ((tree)type.handle, constant));
}

ao_operand
ao_build_value (ao_builder *builder, int value)
{
  const ao_value &described = builder->fn->values[value];
  tree handle = (tree)described.handle;
  if (described.kind == AO_VALUE_OBJECT)
    {
      mark_addressable (handle);
      handle = build_fold_addr_expr (handle);
    }
  if (TREE_CODE (handle) != ADDR_EXPR)
    return as_operand (handle);
  tree address = make_ssa_name (TREE_TYPE (handle));
  builder->append (gimple_build_assign (address, unshare_expr (handle)));
  return as_operand (address);
}

ao_operand
ao_build_variable (ao_type type)
{
  tree variable = create_tmp_reg (TYPE_MAIN_VARIANT ((tree)type.handle));
  silence_warnings (variable);
  return as_operand (variable);
}

void
ao_build_assign (ao_builder *builder, ao_operand variable, ao_operand source)
{
  tree target = as_tree (variable);
  tree value = source ? builder->as_type (TREE_TYPE (target), as_tree (source))
                      : build_zero_cst (TREE_TYPE (target));
  builder->append (gimple_build_assign (target, value));
}

ao_operand
ao_build_convert (ao_builder *builder, ao_type type, ao_operand source)
{
  tree to = (tree)type.handle, operand = as_tree (source);
  tree from = TREE_TYPE (operand);
  if (TREE_CODE (operand) == INTEGER_CST)
    return as_operand (wide_int_to_tree (
        to, wide_int::from (wi::to_wide (operand), TYPE_PRECISION (to),
                            TYPE_SIGN (from))));
  if (useless_type_conversion_p (to, from))
    return source;
  /* A pointer converts only to and from an integer of its own width.  */
  if (POINTER_TYPE_P (to) != POINTER_TYPE_P (from)
      && TYPE_PRECISION (to) != TYPE_PRECISION (from))
    operand = builder->compute (pointer_sized_int_node, NOP_EXPR, operand);
  return as_operand (builder->compute (to, NOP_EXPR, operand));
}

static tree_code
operation_code (ao_op op)
{
  switch (op)
    {
    case AO_OP_ADD:
      return PLUS_EXPR;
    case AO_OP_SUB:
      return MINUS_EXPR;
    case AO_OP_MUL:
      return MULT_EXPR;
    case AO_OP_DIV:
      return TRUNC_DIV_EXPR;
    case AO_OP_MOD:
      return TRUNC_MOD_EXPR;
    case AO_OP_MIN:
      return MIN_EXPR;
    case AO_OP_MAX:
      return MAX_EXPR;
    case AO_OP_AND:
      return BIT_AND_EXPR;
    case AO_OP_OR:
      return BIT_IOR_EXPR;
    default:
      gcc_unreachable ();
    }
}

ao_operand
ao_build_binary (ao_builder *builder, ao_op op, ao_operand left,
                 ao_operand right)
{
  tree first = as_tree (left), type = TREE_TYPE (first);
  bool pointer = POINTER_TYPE_P (type);
  tree second = builder->as_type (pointer ? sizetype : type, as_tree (right));
  return as_operand (builder->compute (
      type, pointer ? POINTER_PLUS_EXPR : operation_code (op), first, second));
}

ao_operand
ao_build_checked (ao_builder *builder, ao_op op, ao_operand left,
                  ao_operand right)
{
  tree type = TREE_TYPE (as_tree (left));
  tree pair = make_ssa_name (build_complex_type (type));
  gcall *call = gimple_build_call_internal (
      op == AO_OP_MUL ? IFN_MUL_OVERFLOW : IFN_ADD_OVERFLOW, 2, as_tree (left),
      as_tree (right));
  gimple_call_set_lhs (call, pair);
  gimple_call_set_nothrow (call, true);
  builder->append (call);
  tree result = make_ssa_name (type), overflow = make_ssa_name (type);
  builder->append (
      gimple_build_assign (result, build1 (REALPART_EXPR, type, pair)));
  builder->append (
      gimple_build_assign (overflow, build1 (IMAGPART_EXPR, type, pair)));
  ao_build_unless (builder, AO_EQ, as_operand (overflow),
                   as_operand (build_zero_cst (type)), 0.999,
                   ao_build_fallback (builder));
  return as_operand (result);
}

ao_operand
ao_build_opaque (ao_builder *builder, ao_operand source)
{
  tree copy = make_ssa_name (TREE_TYPE (as_tree (source)));
  gasm *stmt = gimple_build_asm_vec ("", asm_operand ("0", as_tree (source)),
                                     asm_operand ("=r", copy), NULL, NULL);
  SSA_NAME_DEF_STMT (copy) = stmt;
  builder->append (stmt);
  return as_operand (copy);
}

ao_operand
ao_build_floor_div (ao_builder *builder, ao_operand dividend, int64_t divisor)
{
  tree first = as_tree (dividend), type = TREE_TYPE (first);
  int shift = exact_log2 (divisor);
  return as_operand (
      shift >= 0 ? builder->compute (type, RSHIFT_EXPR, first,
                                     build_int_cst (integer_type_node, shift))
                 : builder->compute (type, FLOOR_DIV_EXPR, first,
                                     build_int_cst (type, divisor)));
}

ao_operand
ao_build_compare (ao_builder *builder, ao_compare compare, ao_operand left,
                  ao_operand right)
{
  tree type = TREE_TYPE (as_tree (left));
  tree truth = builder->compute (boolean_type_node, comparison_code (compare),
                                 as_tree (left),
                                 builder->as_type (type, as_tree (right)));
  return as_operand (builder->compute (type, NOP_EXPR, truth));
}

ao_operand
ao_build_select (ao_builder *builder, ao_operand condition, ao_operand if_true,
                 ao_operand if_false)
{
  tree test = as_tree (condition), type = TREE_TYPE (as_tree (if_true));
  tree truth = builder->compute (boolean_type_node, NE_EXPR, test,
                                 build_zero_cst (TREE_TYPE (test)));
  return as_operand (
      builder->compute (type, COND_EXPR, truth, as_tree (if_true),
                        builder->as_type (type, as_tree (if_false))));
}

void
ao_build_at (ao_builder *builder, ao_location location)
{
  builder->location = location;
}

/* The vectoriser's patterns for complex products fuse a multiplication with an
   addition whatever -ffp-contract says.  They do not look through this.  */
tree
ao_builder::keep_rounded (tree product)
{
  tree type = TREE_TYPE (product);
  if (!FLOAT_TYPE_P (type) || flag_fp_contract_mode == FP_CONTRACT_FAST
      || !direct_internal_fn_supported_p (IFN_FMA, type, OPTIMIZE_FOR_BOTH))
    return product;
  return compute (type, PAREN_EXPR, product);
}

struct replacements
{
  auto_vec<tree, 4> from, to;
};

static tree
replace_name (tree *operand, int *, void *data)
{
  replacements *map = (replacements *)data;
  for (unsigned i = 0; i < map->from.length (); i++)
    if (*operand == map->from[i])
      {
        *operand = map->to[i];
        break;
      }
  return NULL_TREE;
}

ao_operand
ao_build_like (ao_builder *builder, int index, const ao_operand *args)
{
  const ao_insn &insn = builder->fn->insns[index];
  if (insn.mark)
    return args[0];
  gimple *copy = gimple_copy ((gimple *)insn.handle);
  replacements map;
  for (int i = 0; i < insn.n_args; i++)
    {
      tree old = (tree)builder->fn->values[insn.args[i]].handle;
      if (TREE_CODE (old) != SSA_NAME)
        continue;
      /* Not every place in a statement takes a constant.  */
      tree fresh = make_ssa_name (TREE_TYPE (old));
      builder->append (gimple_build_assign (
          fresh, builder->as_type (TREE_TYPE (old), as_tree (args[i]))));
      map.from.safe_push (old);
      map.to.safe_push (fresh);
    }
  for (unsigned i = 1; i < gimple_num_ops (copy); i++)
    walk_tree (gimple_op_ptr (copy, i), replace_name, &map, NULL);
  tree result = gimple_get_lhs (copy);
  if (result)
    gimple_set_lhs (copy, result = make_ssa_name (TREE_TYPE (result)));
  if (gimple_has_mem_ops (copy))
    {
      gimple_set_vuse (copy, NULL_TREE);
      gimple_set_vdef (copy, NULL_TREE);
    }
  if (gcall *call = dyn_cast<gcall *> (copy))
    {
      gimple_call_reset_alias_info (call);
      gimple_call_set_tail (call, false);
    }
  builder->append (copy);
  return as_operand (insn.op == AO_OP_MUL ? builder->keep_rounded (result)
                                          : result);
}

tree
ao_builder::append_call (gcall *call)
{
  if (POINTER_TYPE_P (gimple_call_return_type (call)))
    gimple_call_set_lhs (call, make_ssa_name (ptr_type_node));
  gimple_call_set_nothrow (call, true);
  append (call);
  return gimple_call_lhs (call);
}

ao_operand
ao_build_library_call (ao_builder *builder, ao_library_call function,
                       const ao_operand *args)
{
  static const built_in_function codes[]
      = { BUILT_IN_MALLOC, BUILT_IN_FREE, BUILT_IN_MEMMOVE };
  tree callee = builtin_decl_explicit (codes[function]);
  auto_vec<tree, 3> converted;
  for (tree formal = TYPE_ARG_TYPES (TREE_TYPE (callee));
       !VOID_TYPE_P (TREE_VALUE (formal)); formal = TREE_CHAIN (formal))
    converted.quick_push (
        builder->as_type (TREE_VALUE (formal), as_tree (*args++)));
  return as_operand (
      builder->append_call (gimple_build_call_vec (callee, converted)));
}

void
ao_build_call_with (ao_builder *builder, int insn, const ao_operand *args)
{
  gimple *model = (gimple *)builder->fn->insns[insn].handle;
  gcall *call = as_a<gcall *> (gimple_copy (model));
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    gimple_call_set_arg (call, i, unshare_expr (as_tree (args[i])));
  gimple_set_vuse (call, NULL_TREE);
  gimple_set_vdef (call, NULL_TREE);
  gimple_call_reset_alias_info (call);
  builder->append (call);
}

tree
reference_to (ao_builder *builder, const ao_memory *memory)
{
  tree like = memory->like ? (tree)memory->like->handle : NULL_TREE;
  tree type = TYPE_MAIN_VARIANT ((tree)memory->type.handle);
  unsigned alignment = like ? get_object_alignment (like) : BITS_PER_UNIT;
  /* A vector of ours starts at any element.  */
  tree element = VECTOR_TYPE_P (type) ? TREE_TYPE (type) : type;
  if (memory->is_scratch)
    alignment = MIN (TYPE_ALIGN (element), SCRATCH_ALIGNMENT);
  else if (like && !VECTOR_TYPE_P (TREE_TYPE (like)))
    alignment = MIN (alignment, TYPE_ALIGN (element));
  if (alignment < TYPE_ALIGN (type))
    type = build_aligned_type (type, alignment);
  tree alias_type = like && !memory->is_untyped
                        ? reference_alias_ptr_type (like)
                        : ptr_type_node;
  tree pointer = make_ssa_name (ptr_type_node);
  builder->append (gimple_build_assign (
      pointer, builder->as_type (ptr_type_node, as_tree (memory->pointer))));
  tree ref = build2 (MEM_REF, type, pointer, build_int_cst (alias_type, 0));
  if (builder->clique && memory->array)
    {
      MR_DEPENDENCE_CLIQUE (ref) = builder->clique;
      MR_DEPENDENCE_BASE (ref) = memory->array;
    }
  return ref;
}

ao_operand
ao_build_load (ao_builder *builder, const ao_memory *source)
{
  tree ref = reference_to (builder, source);
  tree result = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (ref)));
  builder->append (gimple_build_assign (result, ref));
  return as_operand (result);
}

void
ao_build_store (ao_builder *builder, const ao_memory *target,
                ao_operand source)
{
  tree ref = reference_to (builder, target), type = TREE_TYPE (ref);
  tree value = source ? builder->as_type (type, as_tree (source))
               : is_gimple_reg_type (type) ? build_zero_cst (type)
                                           : build_constructor (type, NULL);
  builder->append (gimple_build_assign (ref, value));
}

void
ao_build_move (ao_builder *builder, const ao_memory *target,
               const ao_memory *source)
{
  tree from = reference_to (builder, source);
  builder->append (gimple_build_assign (reference_to (builder, target), from));
}
