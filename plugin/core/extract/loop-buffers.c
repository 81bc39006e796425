/* Lets a region hold a loop that allocates and frees a temporary in each iteration, as gfortran
   does for an assignment to a section:

       do q = 1, n                                  do q = 1, n
         t = malloc(...)                              do j = j0, j1
         t(:) = g(p, j0:j1) + w(q, :)       =>          g(p, j) = g(p, j) + w(q, j - j0 + 1)
         g(p, j0:j1) = t(:)
         free(t)

   The model has one buffer for all iterations. It is used only if the plan does away with that
   buffer and reorders the nest; otherwise a region inside the loop does as well. */
#include "extract/extract.h"

#include "extract/trace.h"
#include "support/allocators.h"

/* The one call that frees what `allocation` returns, in the same iteration; else AO_NONE. */
static int release_of(const struct ao_survey *survey, const struct ao_insn *allocation)
{
    const struct ao_function *fn = survey->fn;
    const struct ao_value *pointer = &fn->values[allocation->result];
    int loop = fn->blocks[allocation->block].loop;
    for (int i = 0; i < pointer->n_uses; i++) {
        int use = pointer->uses[i], block = fn->insns[use].block;
        if (survey->roles[use] == AO_ROLE_RELEASE && fn->blocks[block].loop == loop &&
            ao_released_pointer(&fn->insns[use]) == allocation->result &&
            ao_dominates(fn, block, fn->loops[loop].latch))
            return use;
    }
    return AO_NONE;
}

void ao_find_loop_buffers(struct ao_survey *survey)
{
    const struct ao_function *fn = survey->fn;
    for (int i = 0; i < fn->n_insns; i++) {
        const struct ao_insn *insn = &fn->insns[i];
        struct ao_allocation allocation;
        /* The zeros of calloc would be stored once, before all loops. */
        if (survey->roles[i] != AO_ROLE_ALLOCATION || !fn->blocks[insn->block].loop ||
            insn->flags & AO_CALL_NEW || !ao_allocation_of(fn, insn, &allocation) ||
            allocation.zeroes)
            continue;
        int release = release_of(survey, insn);
        if (release != AO_NONE)
            survey->is_loop_buffer[i] = survey->is_loop_buffer[release] = true;
    }
}

/* Whether `loop`, or one around it, walks some array element by element, while the innermost
   loop strides through it. */
static bool walks_the_wrong_way(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses)
        for (int d = 0; d <= loop->depth && !ao_poly_is_constant(ao_step(access)); d++)
            if (ao_poly_equal(ao_poly_coefficient(access->address, d), access->size))
                return ao_enabled_at(scop->options, AO_REORDER, loop->location);
    return false;
}

/* The last iteration would leave its buffer to the code after the loop. */
static bool exits_while_allocated(const struct ao_scop *scop, const struct ao_buffer *buffer)
{
    const struct ao_function *fn = scop->fn;
    int block = fn->insns[buffer->allocation].block;
    int exit = scop->survey->loops[fn->blocks[block].loop].exit_block;
    return buffer->release == AO_NONE ||
           (ao_dominates(fn, block, exit) &&
            !ao_dominates(fn, fn->insns[buffer->release].block, exit));
}

bool ao_screen_loop_buffers(struct ao_scop *scop)
{
    AO_EACH (buffer, scop->buffers) {
        int block = scop->fn->insns[buffer->allocation].block;
        if (!ao_depth_of(scop, block))
            continue;
        struct ao_node *loop = scop->survey->traced_loops[scop->fn->blocks[block].loop].node;
        buffer->loop = loop;
        if (exits_while_allocated(scop, buffer) || !walks_the_wrong_way(scop, loop))
            return ao_fail(scop, AO_REFUSE_LOOP_CALLS, buffer->allocation);
        if (scop->indirect_insn == AO_NONE)
            scop->indirect_insn = buffer->allocation;
    }
    return true;
}

static bool is_reordered(const struct ao_scop *scop, int insn)
{
    AO_EACH (outcome, scop->outcomes)
        if (!outcome.refusal && outcome.transformation >= AO_REORDER &&
            outcome.first_insn <= insn && insn <= outcome.last_insn)
            return true;
    return false;
}

bool ao_removes_loop_buffers(const struct ao_scop *scop, const struct ao_plan *plan)
{
    AO_EACH (buffer, scop->buffers)
        if (buffer->loop &&
            !(plan->allocations[buffer_at].is_removed && is_reordered(scop, buffer->allocation)))
            return false;
    return true;
}
