/* The view's types, values and memory references.  */
#include "view-maker.h"

ao_type
view_type (tree type)
{
  ao_type described = {};
  described.kind = AO_TYPE_OTHER;
  described.handle = type;
  HOST_WIDE_INT bytes = COMPLETE_TYPE_P (type) ? int_size_in_bytes (type) : 0;
  described.bytes = IN_RANGE (bytes, 1, SHRT_MAX) ? bytes : 0;
  if (POINTER_TYPE_P (type)
      && ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (type))))
    described.kind = AO_TYPE_POINTER;
  else if (INTEGRAL_TYPE_P (type) && TYPE_PRECISION (type) <= 64)
    described.kind = AO_TYPE_INTEGER;
  else if (SCALAR_FLOAT_TYPE_P (type))
    described.kind = AO_TYPE_REAL;
  else
    return described;
  described.bits = TYPE_PRECISION (type);
  described.is_unsigned = TYPE_UNSIGNED (type);
  described.wraps
      = described.kind != AO_TYPE_REAL && !TYPE_OVERFLOW_UNDEFINED (type);
  return described;
}

int
view_maker::add_value (tree key, const ao_value &fresh)
{
  m_values.safe_push (fresh);
  m_value_numbers.put (key, m_values.length () - 1);
  return m_values.length () - 1;
}

static ao_value
blank_value (ao_value_kind kind, tree type, tree handle)
{
  ao_value fresh = {};
  fresh.kind = kind;
  fresh.type = view_type (type);
  fresh.def = fresh.object = AO_NONE;
  fresh.handle = handle;
  return fresh;
}

/* The address of BASE, a declaration or a constant in memory.  */
int
view_maker::object (tree base)
{
  if (int *known = m_object_numbers.get (base))
    return *known;
  ao_value fresh = blank_value (AO_VALUE_OBJECT, ptr_type_node, base);
  tree size = DECL_P (base) ? DECL_SIZE_UNIT (base)
                            : TYPE_SIZE_UNIT (TREE_TYPE (base));
  fresh.constant = size && tree_fits_shwi_p (size) ? tree_to_shwi (size) : -1;
  fresh.is_local = VAR_P (base) && auto_var_in_fn_p (base, m_fun->decl);
  m_values.safe_push (fresh);
  m_object_numbers.put (base, m_values.length () - 1);
  return m_values.length () - 1;
}

static int
argument_position (tree parameter)
{
  int position = 0;
  for (tree p = DECL_ARGUMENTS (current_function_decl); p && p != parameter;
       p = DECL_CHAIN (p))
    position++;
  return position;
}

static bool
is_object (tree base)
{
  return base && (DECL_P (base) || CONSTANT_CLASS_P (base));
}

int
view_maker::value (tree operand)
{
  if (int *known = m_value_numbers.get (operand))
    return *known;
  ao_value fresh
      = blank_value (AO_VALUE_LITERAL, TREE_TYPE (operand), operand);
  if (TREE_CODE (operand) == SSA_NAME)
    {
      tree variable = SSA_NAME_VAR (operand);
      if (!SSA_NAME_IS_DEFAULT_DEF (operand))
        fresh.kind = AO_VALUE_RESULT;
      else if (!variable || VAR_P (variable))
        fresh.kind = AO_VALUE_UNDEFINED;
      else
        {
          fresh.kind = AO_VALUE_ARGUMENT;
          fresh.constant = argument_position (variable);
        }
    }
  else if (TREE_CODE (operand) == INTEGER_CST
           && fresh.type.kind != AO_TYPE_OTHER)
    {
      fresh.kind = AO_VALUE_INTEGER;
      fresh.constant = wi::to_wide (operand).to_shwi ();
    }
  else if (TREE_CODE (operand) == ADDR_EXPR)
    {
      poly_int64 offset;
      tree base
          = get_addr_base_and_unit_offset (TREE_OPERAND (operand, 0), &offset);
      if (is_object (base) && offset.is_constant ())
        {
          fresh.kind = AO_VALUE_ADDRESS;
          fresh.object = object (base);
          fresh.constant = offset.to_constant ();
        }
      else if (is_object (base = get_base_address (TREE_OPERAND (operand, 0))))
        fresh.object = object (base);
    }
  return add_value (operand, fresh);
}

/* The value of a register or constant, or the address of a variable.  */
int
view_maker::leaf_value (tree leaf)
{
  return variable_p (leaf) ? object (leaf) : value (leaf);
}

static bool
add_scaled (int64_t &sum, tree constant, int64_t scale)
{
  int64_t product;
  return TREE_CODE (constant) == INTEGER_CST
         && TYPE_PRECISION (TREE_TYPE (constant)) <= 64
         && !__builtin_mul_overflow (TYPE_PRECISION (TREE_TYPE (constant))
                                             < POINTER_SIZE
                                         ? wi::to_widest (constant).to_shwi ()
                                         : wi::to_wide (constant).to_shwi (),
                                     scale, &product)
         && !__builtin_add_overflow (sum, product, &sum);
}

/* Adds the offset of COMPONENT within its operand to REF and TERMS; false if
   that is not a number of bytes that the view can state.  */
bool
view_maker::add_component (tree component, ao_memref &ref,
                           vec<ao_memref_term> &terms)
{
  switch (TREE_CODE (component))
    {
    case COMPONENT_REF:
      {
        tree field = TREE_OPERAND (component, 1);
        ref.is_field = true;
        return !DECL_BIT_FIELD (field) && !TREE_OPERAND (component, 2)
               && add_scaled (ref.offset, byte_position (field), 1);
      }
    case ARRAY_REF:
      {
        tree element = TREE_TYPE (TREE_TYPE (TREE_OPERAND (component, 0)));
        tree units = TREE_OPERAND (component, 3);
        tree size = units ? units : TYPE_SIZE_UNIT (element);
        int64_t unit = units ? TYPE_ALIGN_UNIT (element) : 1, scale = 0;
        int factor = AO_NONE;
        if (units && TREE_CODE (units) == SSA_NAME)
          {
            factor = value (size);
            scale = unit;
          }
        else if (!size || !add_scaled (scale, size, unit))
          return false;
        tree low = array_ref_low_bound (component);
        terms.safe_push (
            { value (TREE_OPERAND (component, 1)), factor, scale });
        if (low != TREE_OPERAND (component, 2)
            && TREE_CODE (low) != INTEGER_CST)
          return false;
        if (!integer_zerop (low))
          terms.safe_push ({ value (low), factor, -scale });
        return true;
      }
    case IMAGPART_EXPR:
      return add_scaled (ref.offset, TYPE_SIZE_UNIT (TREE_TYPE (component)),
                         1);
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
      return true;
    default:
      return false;
    }
}

static tree
note_leaf (tree *node, int *walk_subtrees, void *leaves)
{
  bool is_leaf
      = TREE_CODE (*node) == SSA_NAME || variable_p (*node)
        || (TREE_CODE (*node) == ADDR_EXPR && is_gimple_min_invariant (*node));
  if (is_leaf)
    ((vec<tree> *)leaves)->safe_push (*node);
  *walk_subtrees = !is_leaf && !IS_TYPE_OR_DECL_P (*node);
  return NULL_TREE;
}

void
collect_leaves (tree expr, vec<tree> &leaves)
{
  walk_tree (&expr, note_leaf, &leaves, NULL);
}

const ao_memref *
view_maker::reference (tree expr)
{
  ao_memref ref = {};
  auto_vec<ao_memref_term, 8> terms;
  ref.handle = expr;
  if (TREE_CODE (expr) == WITH_SIZE_EXPR)
    expr = TREE_OPERAND (expr, 0);
  ref.type = view_type (TREE_TYPE (expr));
  ref.size = int_size_in_bytes (TREE_TYPE (expr));
  bool regular = ref.size > 0 && expr == ref.handle
                 && !reverse_storage_order_for_component_p (expr);
  for (; handled_component_p (expr); expr = TREE_OPERAND (expr, 0))
    regular &= add_component (expr, ref, terms)
               && !reverse_storage_order_for_component_p (expr);
  if (TREE_CODE (expr) == MEM_REF || TREE_CODE (expr) == TARGET_MEM_REF)
    {
      ref.base = value (TREE_OPERAND (expr, 0));
      regular &= TREE_CODE (expr) == MEM_REF
                 && !REF_REVERSE_STORAGE_ORDER (expr)
                 && add_scaled (ref.offset, TREE_OPERAND (expr, 1), 1);
    }
  else
    {
      ref.base = object (expr);
      /* A string may be shorter than the array that it fills.  */
      regular &= !(VAR_P (expr) && DECL_HARD_REGISTER (expr))
                 && !(expr == ref.handle && TREE_CODE (expr) == STRING_CST);
    }
  ref.is_irregular
      = !regular || !ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (expr)));
  if (ref.is_irregular)
    {
      auto_vec<tree, 8> leaves;
      collect_leaves ((tree)ref.handle, leaves);
      terms.truncate (0);
      for (tree leaf : leaves)
        if (leaf != m_values[ref.base].handle)
          terms.safe_push ({ leaf_value (leaf), AO_NONE, 0 });
    }
  ref.terms = keep (terms.address (), ref.n_terms = terms.length ());
  return keep (&ref, 1);
}
