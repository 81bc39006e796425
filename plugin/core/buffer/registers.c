/* `stack` for buffers that need no memory: each access is at a constant offset, or none reads.

       sum = malloc(sizeof *sum);            double sum;
       for (...) *sum += x[i];         =>    for (...) sum += x[i];
       free(sum);

   GCC makes scalars of the variable. With `sum[k] += x[i]` it could not, and the buffer is left
   for a slot after the loop transformations, which may yet delete it. */
#include "buffer/calls.h"
#include "buffer/stack.h"
#include "support/allocators.h"

#include <inttypes.h>

enum {
    /* A recursive call keeps no more than this in its frame, where a pointer was before. */
    LARGEST_ACROSS_REENTRY = 16,
    DEEPEST_POINTER = 4
};

struct usage {
    struct ao_analysis *analysis;
    uint64_t bytes;
    bool is_read, is_indexed;
    bool stays_in_memory;                     /* GCC would not split the variable */
    AO_LIST(const struct ao_memref *) places; /* the different ones that are accessed */
    ao_indices releases;
};

static bool is_same_place(const struct ao_memref *a, const struct ao_memref *b)
{
    return a->offset == b->offset && a->size == b->size;
}

static bool is_member(const struct ao_memref *part, const struct ao_memref *whole)
{
    return whole->type.kind == AO_TYPE_OTHER && whole->offset <= part->offset &&
           part->offset + part->size <= whole->offset + whole->size;
}

static void note_place(struct usage *usage, const struct ao_memref *ref)
{
    AO_EACH (place, usage->places) {
        if (usage->stays_in_memory || is_same_place(place, ref))
            return;
        usage->stays_in_memory = place->offset < ref->offset + ref->size &&
                                 ref->offset < place->offset + place->size &&
                                 !is_member(ref, place) && !is_member(place, ref);
    }
    AO_PUSH(&usage->analysis->pool, usage->places, ref);
}

static bool note_access(struct usage *usage, const struct ao_memref *ref, bool is_derived)
{
    if (is_derived || ref->n_terms || ref->is_irregular) {
        usage->is_indexed = true;
        return true;
    }
    if (ref->offset < 0 || (uint64_t)ref->offset + (uint64_t)ref->size > usage->bytes)
        return false;
    note_place(usage, ref);
    return true;
}

static bool note_uses(struct usage *usage, int pointer, int depth);

/* Whether a variable can stand in for the buffer in this use of its address. */
static bool note_use(struct usage *usage, int index, struct ao_use use, int depth)
{
    const struct ao_insn *insn = &usage->analysis->fn->insns[index];
    struct ao_release release;
    if (insn->flags & AO_INSN_VOLATILE)
        return false;
    switch (insn->op) {
    case AO_OP_LOAD:
        usage->is_read = true;
        return use.kind == AO_USE_READ_BASE && note_access(usage, insn->read, depth);
    case AO_OP_STORE:
    case AO_OP_MOVE:
        return use.kind == AO_USE_WRITE_BASE && note_access(usage, insn->write, depth);
    case AO_OP_ADD:
    case AO_OP_ADDRESS:
        return depth < DEEPEST_POINTER && note_uses(usage, insn->result, depth + 1);
    case AO_OP_CALL:
        if (!usage->releases.n || usage->releases.at[usage->releases.n - 1] != index)
            AO_PUSH(&usage->analysis->pool, usage->releases, index);
        return !depth && ao_release_of(usage->analysis, index, &release) && !release.is_held &&
               release.pointer == use.value;
    case AO_OP_COMPARE:
    case AO_OP_BRANCH:
        usage->stays_in_memory |= !ao_is_null(&usage->analysis->fn->values[insn->args[1]]);
        return true;
    default:
        return insn->op == AO_OP_CLOBBER;
    }
}

/* Without PHIs, no buffer can outlive the site's next run. */
static bool note_uses(struct usage *usage, int pointer, int depth)
{
    const struct ao_value *value =
        pointer == AO_NONE ? NULL : &usage->analysis->fn->values[pointer];
    for (int u = 0; value && u < value->n_uses; u++) {
        if (u && value->uses[u] == value->uses[u - 1])
            continue;
        AO_EACH_USE (use, &usage->analysis->fn->insns[value->uses[u]])
            if (use.value == pointer && !note_use(usage, value->uses[u], use, depth))
                return false;
    }
    return true;
}

static bool is_small_and_allowed(const struct ao_analysis *analysis, const struct ao_site *site)
{
    const struct ao_options *options = analysis->options;
    ao_location location = ao_site_location(analysis, site);
    uint64_t limit = ao_smaller_size(site->largest_slot, options->frame_limit);
    return !site->request.n_factors && site->request.alignment <= AO_MALLOC_ALIGNMENT &&
           site->most_bytes &&
           site->most_bytes <= ao_smaller_size(limit, AO_LARGEST_IN_REGISTERS) &&
           ao_enabled_at(options, AO_STACK, location) &&
           ao_may_remove_allocations(options, location);
}

static bool fits_registers(struct ao_site *site, struct usage *usage)
{
    struct ao_analysis *analysis = usage->analysis;
    if (!is_small_and_allowed(analysis, site) ||
        !note_uses(usage, analysis->fn->insns[site->call].result, 0) ||
        (usage->is_read && usage->is_indexed) ||
        (usage->stays_in_memory && usage->bytes > LARGEST_ACROSS_REENTRY))
        return false;
    return !usage->is_read || usage->bytes <= LARGEST_ACROSS_REENTRY ||
           !analysis->may_be_reentered ||
           (!ao_site_flow(analysis, site)->escape &&
            !ao_spans_reentry(analysis, site->call, &site->flow));
}

void ao_move_buffers_to_registers(const struct ao_function *fn, const struct ao_options *options)
{
    struct ao_frame frame = ao_host_frame(fn);
    if (frame.has_abnormal_flow || frame.has_excess_precision)
        return;
    struct ao_analysis analysis;
    ao_analysis_init(&analysis, fn, options, NULL);
    struct ao_sites sites = ao_find_sites(&analysis);
    AO_LIST(const struct ao_site *) moved = {0};
    for (int s = 0; s < sites.n; s++) {
        struct ao_site *site = &sites.at[s];
        struct usage usage = {.analysis = &analysis, .bytes = site->most_bytes};
        if (usage.bytes > frame.object_warning_bytes || !fits_registers(site, &usage) ||
            !ao_budget_take())
            continue;
        ao_remark_applied(AO_STACK, ao_site_subject(&analysis, site), false,
                          usage.is_read ? "moved the buffer of %" PRIu64 " bytes to registers"
                                        : "deleted the buffer of %" PRIu64
                                          " bytes: nothing reads it",
                          usage.bytes);
        AO_EACH (release, usage.releases)
            ao_edit_remove(&fn->insns[release], NULL);
        AO_PUSH(&analysis.pool, moved, site);
    }
    /* This rewrites statements that the view refers to, so it comes after all questions. */
    AO_EACH (site, moved)
        ao_edit_make_variable(&fn->insns[site->call], site->most_bytes, AO_MALLOC_ALIGNMENT,
                              site->request.filling == AO_FILL_ZEROS);
    ao_analysis_free(&analysis);
}
