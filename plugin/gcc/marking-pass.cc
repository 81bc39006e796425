/* Marks std::allocator's calls of operator new and delete before inlining
   hides where they come from.  The standard lets them be omitted, unlike a
   user's own calls.

   GCC's flag for new-expressions would change the code of functions that the
   plugin leaves alone.  The mark is therefore the flag for the alloca of a
   VLA, which means nothing on other calls, and survives inlining and LTO.  */
#include "passes.h"

#include "affopt/buffers.h"

/* GCC flags only the forms that it declares itself, which leaves out the
   global ones that take std::nothrow.  */
bool
replaceable_operator_p (tree decl)
{
  if (!DECL_IS_OPERATOR_NEW_P (decl) && !DECL_IS_OPERATOR_DELETE_P (decl))
    return false;
  if (DECL_IS_REPLACEABLE_OPERATOR (decl))
    return true;
  return ao_is_replaceable_operator (
      IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl)));
}

static bool
replaceable_operator_call_p (const gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  return callee && replaceable_operator_p (callee);
}

bool
omittable_operator_call_p (const gcall *call)
{
  return replaceable_operator_call_p (call)
         && (call->subcode
             & (GF_CALL_FROM_NEW_OR_DELETE | GF_CALL_ALLOCA_FOR_VAR));
}

static bool
named_p (tree decl, const char *name)
{
  return decl && DECL_P (decl) && DECL_NAME (decl)
         && id_equal (DECL_NAME (decl), name);
}

static bool
standard_allocator_member_p (tree decl)
{
  tree type = DECL_CONTEXT (decl);
  return (named_p (decl, "allocate") || named_p (decl, "deallocate")) && type
         && TYPE_P (type) && DECL_IN_SYSTEM_HEADER (decl)
         && (named_p (TYPE_NAME (type), "__new_allocator")
             || (named_p (TYPE_NAME (type), "new_allocator")
                 && named_p (TYPE_CONTEXT (type), "__gnu_cxx")));
}

namespace
{

const pass_data marking_data = {
  GIMPLE_PASS, "mark-affopt", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0
};

class marking_pass : public gimple_opt_pass
{
public:
  marking_pass () : gimple_opt_pass (marking_data, g) {}

  bool
  gate (function *fun) final override
  {
    return standard_allocator_member_p (fun->decl);
  }

  unsigned execute (function *fun) final override;
};

unsigned
marking_pass::execute (function *fun)
{
  basic_block bb;
  FOR_EACH_BB_FN (bb, fun)
    for (gimple_stmt_iterator at = gsi_start_bb (bb); !gsi_end_p (at);
         gsi_next (&at))
      if (gcall *call = dyn_cast<gcall *> (gsi_stmt (at)))
        if (replaceable_operator_call_p (call))
          gimple_call_set_alloca_for_var (call, true);
  return 0;
}

} // namespace

void
register_marking_pass ()
{
  add_pass_after ("cfg", new marking_pass);
}
