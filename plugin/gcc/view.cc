/* The view's blocks, loops and use lists.  */
#include "view-maker.h"

#include "affopt/uses.h"

view_maker::view_maker (function *fun) : view (), m_fun (fun)
{
  gcc_obstack_init (&m_storage);
  bool had_dominators = dom_info_available_p (fun, CDI_DOMINATORS);
  calculate_dominance_info (CDI_DOMINATORS);
  order_blocks ();
  link_loops ();
  for (unsigned i = 0; i < m_blocks.length (); i++)
    describe_block (i);
  number_dominator_tree ();
  collect_uses ();
  if (!had_dominators)
    free_dominance_info (CDI_DOMINATORS);

  view.name = function_name (fun);
  view.blocks = m_blocks.address ();
  view.loops = m_loops.address ();
  view.insns = m_insns.address ();
  view.values = m_values.address ();
  view.n_blocks = m_blocks.length ();
  view.n_loops = m_loops.length ();
  view.n_insns = m_insns.length ();
  view.n_values = m_values.length ();
  view.pointer_bits = TYPE_PRECISION (ptr_type_node);
  view.calls_setjmp = fun->calls_setjmp || fun->has_nonlocal_label;
  view.is_main = DECL_NAME (fun->decl) && MAIN_NAME_P (DECL_NAME (fun->decl))
                 && DECL_FILE_SCOPE_P (fun->decl);
  view.handle = fun;
  if (flag_checking)
    check_view (view);
}

view_maker::~view_maker () { obstack_free (&m_storage, NULL); }

void
view_maker::order_blocks ()
{
  auto_vec<int> order;
  order.safe_grow (n_basic_blocks_for_fn (m_fun));
  int count = pre_and_rev_post_order_compute_fn (m_fun, NULL, order.address (),
                                                 false);
  /* Each loop's own blocks, with a header standing for each inner loop.  */
  auto_vec<vec<basic_block>> own;
  own.safe_grow_cleared (number_of_loops (m_fun));
  for (int i = 0; i < count; i++)
    {
      basic_block bb = BASIC_BLOCK_FOR_FN (m_fun, order[i]);
      own[bb->loop_father->num].safe_push (bb);
      if (bb->loop_father->header == bb)
        own[loop_outer (bb->loop_father)->num].safe_push (bb);
    }
  for (int i = 0; i < last_basic_block_for_fn (m_fun); i++)
    m_block_numbers.safe_push (AO_NONE);
  place_loop (loops_for_fn (m_fun)->tree_root, AO_NONE, own);
}

static int64_t
measured_iterations (class loop *loop)
{
  if (!loop->header->count.reliable_p ())
    return -1;
  HOST_WIDE_INT count = get_estimated_loop_iterations_int (loop);
  return count >= 0 ? count + 1 : -1;
}

static bool
has_pragma (class loop *loop)
{
  return loop->simduid || loop->force_vectorize || loop->dont_vectorize
         || loop->unroll || loop->orig_loop_num;
}

void
view_maker::place_loop (class loop *loop, int parent,
                        vec<vec<basic_block>> &own)
{
  int index = m_loops.length ();
  ao_loop described = {};
  described.header = m_blocks.length ();
  described.parent = parent;
  described.first_child = described.next_sibling = AO_NONE;
  described.depth = loop_depth (loop);
  described.handle = loop;
  m_loops.safe_push (described);
  for (basic_block bb : own[loop->num])
    if (bb->loop_father != loop)
      place_loop (bb->loop_father, index, own);
    else
      {
        ao_block block = {};
        block.loop = index;
        block.handle = bb;
        m_block_numbers[bb->index] = m_blocks.length ();
        m_blocks.safe_push (block);
      }
  own[loop->num].release ();
  m_loops[index].last_block = m_blocks.length () - 1;
}

static bool
branches_to_dead_end (basic_block bb)
{
  edge e;
  edge_iterator ei;
  FOR_EACH_EDGE (e, ei, bb->succs)
    if (!EDGE_COUNT (e->dest->succs))
      return true;
  return false;
}

/* Where the user wrote LOOP: the line of its last exit test.  */
static location_t
loop_location (const ao_loop &loop, const vec<ao_block> &blocks)
{
  location_t fallback = UNKNOWN_LOCATION;
  class loop *gcc_loop = (class loop *)loop.handle;
  for (int i = loop.last_block; i >= loop.header; i--)
    {
      basic_block bb = (basic_block)blocks[i].handle;
      gimple *last = gsi_stmt (gsi_last_nondebug_bb (bb));
      if (!last
          || LOCATION_LOCUS (gimple_location (last)) <= BUILTINS_LOCATION)
        continue;
      if (bb->loop_father == gcc_loop && loop_exits_from_bb_p (gcc_loop, bb)
          && !branches_to_dead_end (bb))
        return gimple_location (last);
      fallback = gimple_location (last);
    }
  if (fallback != UNKNOWN_LOCATION)
    return fallback;
  return DECL_SOURCE_LOCATION (current_function_decl);
}

void
view_maker::link_loops ()
{
  m_loops[0].latch = AO_NONE;
  m_loops[0].most_iterations = m_loops[0].measured_iterations = -1;
  m_loops[0].location = DECL_SOURCE_LOCATION (m_fun->decl);
  for (int i = m_loops.length () - 1; i > 0; i--)
    {
      ao_loop &described = m_loops[i];
      class loop *loop = (class loop *)described.handle;
      HOST_WIDE_INT most = get_max_loop_iterations_int (loop);
      described.latch
          = loop->latch ? m_block_numbers[loop->latch->index] : AO_NONE;
      described.most_iterations
          = most >= 0 && most < HOST_WIDE_INT_MAX ? most + 1 : -1;
      described.measured_iterations = measured_iterations (loop);
      described.has_pragma = has_pragma (loop);
      described.location = loop_location (described, m_blocks);
      described.next_sibling = m_loops[described.parent].first_child;
      m_loops[described.parent].first_child = i;
    }
}

void
view_maker::describe_block (int index)
{
  ao_block &block = m_blocks[index];
  basic_block bb = (basic_block)block.handle;
  auto_vec<int, 8> preds, succs;
  edge e;
  edge_iterator ei;
  FOR_EACH_EDGE (e, ei, bb->preds)
    if (m_block_numbers[e->src->index] != AO_NONE)
      preds.safe_push (m_block_numbers[e->src->index]);
  /* A branch's true edge, or a call's normal one, comes first.  */
  FOR_EACH_EDGE (e, ei, bb->succs)
    if (m_block_numbers[e->dest->index] != AO_NONE)
      succs.safe_insert (
          e->flags & (EDGE_TRUE_VALUE | EDGE_FALLTHRU) ? 0 : succs.length (),
          m_block_numbers[e->dest->index]);
  block.preds = keep (preds.address (), block.n_preds = preds.length ());
  block.succs = keep (succs.address (), block.n_succs = succs.length ());
  block.dominator
      = m_block_numbers[get_immediate_dominator (CDI_DOMINATORS, bb)->index];
  block.frequency
      = bb->count.to_sreal_scale (ENTRY_BLOCK_PTR_FOR_FN (m_fun)->count)
            .to_double ();
  block.is_cold = optimize_bb_for_size_p (bb);
  block.is_abnormal = bb_has_abnormal_pred (bb) || bb_has_eh_pred (bb);
  block.is_irreducible = bb->flags & BB_IRREDUCIBLE_LOOP;

  block.first = m_insns.length ();
  for (gphi_iterator gsi = gsi_start_phis (bb); !gsi_end_p (gsi);
       gsi_next (&gsi))
    if (!virtual_operand_p (gimple_phi_result (gsi.phi ())))
      add_phi (gsi.phi (), index);
  for (gimple_stmt_iterator gsi = gsi_start_nondebug_after_labels_bb (bb);
       !gsi_end_p (gsi); gsi_next_nondebug (&gsi))
    add_statement (gsi_stmt (gsi), index);
  if ((int)m_insns.length () == block.first || m_insns.last ().op < AO_OP_JUMP)
    {
      ao_insn jump = {};
      jump.op = AO_OP_JUMP;
      add_insn (jump, NULL, index);
    }
  block.last = m_insns.length () - 1;
}

/* A dominator has a lower number than the blocks below it, so two sweeps give
   each subtree its own interval.  */
void
view_maker::number_dominator_tree ()
{
  auto_vec<int> sizes;
  sizes.safe_grow_cleared (m_blocks.length ());
  for (int i = m_blocks.length () - 1; i >= 0; i--)
    {
      sizes[i]++;
      if (m_blocks[i].dominator != AO_NONE)
        sizes[m_blocks[i].dominator] += sizes[i];
    }
  for (unsigned i = 0; i < m_blocks.length (); i++)
    {
      ao_block &block = m_blocks[i];
      if (block.dominator != AO_NONE)
        {
          block.dominance_in = m_blocks[block.dominator].dominance_out + 1;
          m_blocks[block.dominator].dominance_out += sizes[i];
        }
      block.dominance_out = block.dominance_in;
    }
}

template <typename Visitor>
void
view_maker::visit_uses (Visitor visit)
{
  for (unsigned i = 0; i < m_insns.length (); i++)
    AO_EACH_USE (use, &m_insns[i])
      {
        ao_value &used = m_values[use.value];
        visit (used, i);
        if (used.object != AO_NONE)
          visit (m_values[used.object], i);
      }
}

void
view_maker::collect_uses ()
{
  visit_uses ([] (ao_value &used, int) { used.n_uses++; });
  for (ao_value &used : m_values)
    {
      used.uses = XOBNEWVEC (&m_storage, int, used.n_uses);
      used.n_uses = 0;
    }
  visit_uses ([] (ao_value &used, int insn) {
    const_cast<int *> (used.uses)[used.n_uses++] = insn;
  });
}

function_view::function_view (function *fun) : m_maker (new view_maker (fun))
{
}

function_view::~function_view () { delete m_maker; }

const ao_function *
function_view::get () const
{
  return &m_maker->view;
}
