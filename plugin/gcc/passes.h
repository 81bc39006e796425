/* What the plugin's passes share.  */
#ifndef AFFOPT_GCC_PASSES_H
#define AFFOPT_GCC_PASSES_H

#include "compat.h"

#include "affopt/options.h"

/* The unit's options with FUN's attribute applied, or null if the plugin is
   off there.  FUN is the function being compiled; the result holds until the
   next one.  */
const ao_options *function_options (function *fun);

/* For a pass that needs SSA form, and leaves GCC nothing to do.  */
pass_data describe_pass (const char *name);

/* These put PASS next to the first instance of the pass named ANCHOR.  All
   passes whose names start with "affopt" share one dump file.  */
void add_pass_after (const char *anchor, opt_pass *pass);
void add_pass_before (const char *anchor, opt_pass *pass);

/* Counts its own lifetime as "affopt" in -ftime-report.  */
class plugin_timer
{
public:
  plugin_timer ();
  ~plugin_timer ();
};

/* Whether DECL is a global operator new or delete that a program may replace.
 */
bool replaceable_operator_p (tree decl);

/* Whether CALL is to a replaceable operator new or delete, and comes from a
   new- or delete-expression or from std::allocator.  */
bool omittable_operator_call_p (const gcall *call);

/* The most stack that a fast path of the current function takes.  */
uint64_t scratch_bytes_taken ();

bool can_edit_loops (function *fun);
/* Whether FUN, which is being compiled, has a fast path or is one.  */
bool has_new_loops (function *fun);
/* Whether the current function has a fast path or is one, and no loop that the
   user has forced GCC to vectorise.  */
bool forces_own_loops_only ();

/* See ao_build_model_mark.  */
gasm *build_model_mark (tree source, tree choice);
ao_model_mark model_mark_of (const gimple *stmt);
/* Has all code that still chooses take the library's call.  Returns whether
   there was any.  */
bool settle_model_marks (function *fun);

/* TEMPORARY is the result of an operator that will be inlined.  If it
   ENDS_STATEMENT, a barrier follows it, past which GCC knows nothing of
   memory.  */
void mark_inlined_temporary (tree temporary, bool ends_statement);
void remove_statement_barriers (function *fun);

void register_inlined_passes ();
void register_extremum_pass ();
void register_model_passes ();
void register_marking_pass ();
void register_buffer_passes ();
void register_export_passes ();
void register_descriptor_pass ();
void register_loop_passes ();
void register_flag_passes ();
void register_alignment_passes ();
void register_operator_pass ();

#endif
