/* New code moves the loops beside it.  A short loop that comes to lie across
   two cache lines can lose a third of its speed, so in a function that has
   changed, such a loop moves on to the next line.  It gets no other padding,
   which short runs would have to execute.  */
#include "passes.h"

#include "emit-rtl.h"
#include "output.h"

#include "affopt/loops.h"

namespace
{

const int SHORTEST_INSN = 2; /* Where branches have a limited range.  */

/* The bytes from LABEL to the end of JUMP, if JUMP comes later and they are
   no more than LIMIT; else 0.  */
int
loop_bytes (rtx label, rtx_insn *jump, int limit)
{
  int bytes = 0;
  for (rtx_insn *insn = jump; insn && bytes <= limit; insn = PREV_INSN (insn))
    {
      if (insn == label)
        return bytes;
      if (NONDEBUG_INSN_P (insn))
        bytes += get_attr_min_length (insn);
    }
  return 0;
}

/* GCC has one limit of padding for all loops, so this one gets a directive of
   its own, and a label that GCC does not align.  */
void
keep_within_line (rtx_jump_insn *jump, int line_bytes, int padding)
{
  /* For the range of branches, GCC counts each line as an instruction.  */
  std::string line_breaks (padding / SHORTEST_INSN, '\n');
  char *text = xasprintf (".p2align %d,,%d%s", floor_log2 (line_bytes),
                          padding, line_breaks.c_str ());
  rtx directive
      = gen_rtx_ASM_INPUT_loc (VOIDmode, ggc_strdup (text), BUILTINS_LOCATION);
  free (text);
  MEM_VOLATILE_P (directive) = true;
  rtx_insn *after = emit_insn_after (directive, JUMP_LABEL_AS_INSN (jump));
  redirect_jump (jump, emit_label_after (gen_label_rtx (), after), true);
}

const pass_data alignment_pass_data
    = { RTL_PASS, "align-affopt", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0 };

class alignment_pass : public rtl_opt_pass
{
public:
  alignment_pass () : rtl_opt_pass (alignment_pass_data, g) {}

  bool
  gate (function *fun) override
  {
    return has_new_loops (fun) && !global_options_set.x_str_align_loops
           && align_loops.levels[0].log;
  }

  unsigned
  execute (function *) override
  {
    int line_bytes = ao_loop_alignment ();
    for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      {
        if (!JUMP_P (insn) || !any_condjump_p (insn)
            || !label_to_alignment (JUMP_LABEL (insn)).levels[0].log)
          continue;
        if (int bytes = loop_bytes (JUMP_LABEL (insn), insn, line_bytes))
          keep_within_line (as_a<rtx_jump_insn *> (insn), line_bytes,
                            ao_loop_padding (bytes));
      }
    return 0;
  }
};

} // namespace

void
register_alignment_passes ()
{
  add_pass_before ("shorten", new alignment_pass);
}
