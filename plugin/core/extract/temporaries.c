/* Finds the arrays whose contents are dead after the region: buffers that it allocates and frees,
   and local arrays and buffers that no code after it can read. */
#include "extract/trace.h"
#include "model/assumptions.h"
#include "support/allocators.h"

#include <string.h>

enum {
    MOST_DERIVED_POINTERS = 400,
    MOST_SEARCHED_BLOCKS = 2000
};

/* As a vector's own fields are, when only a clean-up that is off the path reads them. */
static bool is_unread_local(struct ao_scop *scop, const struct ao_array *array)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (access, accesses)
        if (!access->is_write &&
            (access->array == array ||
             ao_arrays_overlap(scop, array, access->array) != AO_OVERLAP_NEVER))
            return false;
    return scop->fn->values[scop->symbols.at[array->base].value].is_local;
}

static bool is_used_as_value(struct ao_scop *scop, int symbol)
{
    ao_operations operations = ao_operations_in(scop, scop->root);
    AO_EACH (operation, operations) {
        if (operation->kind == AO_OPERATION_BLOCK &&
            ao_poly_mentions(operation->write->size, symbol))
            return true;
        AO_EACH (input, operation->inputs)
            if (ao_poly_mentions(input.poly, symbol) &&
                !(operation->kind == AO_OPERATION_STORE &&
                  is_unread_local(scop, operation->write->array)))
                return true;
    }
    return false;
}

struct survival {
    struct ao_scop *scop;
    const struct ao_array *array;
    int origin; /* the allocation's result, or the local variable */
    ao_ints pointers, reads, deaths;
};

static bool is_ours(const struct survival *s, int value)
{
    const struct ao_value *v = &s->scop->fn->values[value];
    return ao_has_item(s->pointers, v->kind == AO_VALUE_ADDRESS ? v->object : value);
}

static bool passes_pointer(const struct survival *s, const struct ao_insn *insn, int first_arg)
{
    for (int i = first_arg; i < insn->n_args; i++)
        if (is_ours(s, insn->args[i]))
            return true;
    return false;
}

/* False if the use lets the pointer out of sight. */
static bool follow_use(struct survival *s, int use)
{
    struct ao_scop *scop = s->scop;
    const struct ao_insn *insn = &scop->fn->insns[use];
    if (insn->mark == AO_MARK_SOURCE)
        AO_PUSH(&scop->pool, s->reads, use);
    if (insn->mark == AO_MARK_SOURCE || insn->mark == AO_MARK_RESULT)
        return true;
    bool is_block_call = scop->survey->roles[use] == AO_ROLE_BLOCK_CALL;
    bool is_pointer =
        insn->result != AO_NONE && scop->fn->values[insn->result].type.kind == AO_TYPE_POINTER;
    bool derives = insn->op == AO_OP_PHI || insn->op == AO_OP_CONVERT || insn->op == AO_OP_ADD ||
                   insn->op == AO_OP_ADDRESS || (is_block_call && is_pointer);
    if (derives && is_pointer && !ao_has_item(s->pointers, insn->result))
        AO_PUSH(&scop->pool, s->pointers, insn->result);
    if (is_block_call ? is_ours(s, insn->args[1])
                      : !derives && insn->read && is_ours(s, insn->read->base))
        AO_PUSH(&scop->pool, s->reads, use);
    if (insn->op == AO_OP_CLOBBER && insn->write->base == s->origin && insn->write->size > 0 &&
        insn->write->size == scop->fn->values[s->origin].constant)
        AO_PUSH(&scop->pool, s->deaths, use);
    if (derives || is_block_call)
        return is_pointer || is_block_call;
    if (insn->flags & AO_INSN_VOLATILE)
        return false;
    return insn->op == AO_OP_COMPARE || insn->op == AO_OP_BRANCH ||
           ao_released_pointer(insn) != AO_NONE ||
           (insn->op >= AO_OP_LOAD && insn->op <= AO_OP_CLOBBER && !passes_pointer(s, insn, 0));
}

static bool is_private(struct survival *s)
{
    AO_PUSH(&s->scop->pool, s->pointers, s->origin);
    AO_EACH (pointer, s->pointers) {
        const struct ao_value *v = &s->scop->fn->values[pointer];
        for (int i = 0; i < v->n_uses; i++)
            if (!follow_use(s, v->uses[i]) || s->pointers.n + s->reads.n > MOST_DERIVED_POINTERS)
                return false;
    }
    /* Under another name, an access would be missing from the array's own. */
    ao_accesses accesses = ao_accesses_in(s->scop, s->scop->root, NULL);
    AO_EACH (access, accesses)
        if (access->array != s->array && is_ours(s, access->ref->base))
            return false;
    return true;
}

/* A load on the path is missing from the model if the guard makes it, or if only code off the path
   uses its value. */
static bool is_modelled_read(const struct survival *s, int insn)
{
    ao_accesses accesses = ao_accesses_in(s->scop, s->scop->root, s->array);
    AO_EACH (symbol, s->scop->symbols)
        if (ao_has_item(symbol.loads, insn))
            return false;
    AO_EACH (access, accesses)
        if (!access->is_write && access->operation->insn == insn)
            return true;
    return false;
}

/* Follows the code from `insn` until the contents die. False at a read outside the model. */
static bool search(struct survival *s, int insn, struct ao_temporary *temporary, int *budget)
{
    struct ao_scop *scop = s->scop;
    const struct ao_block *block = &scop->fn->blocks[scop->fn->insns[insn].block];
    int end = block->last + 1;
    AO_EACH (death, s->deaths)
        end = insn <= death && death < end ? death : end;
    AO_EACH (read, s->reads)
        if (insn <= read && read < end) {
            if (!is_modelled_read(s, read))
                return false;
            temporary->is_revisited = true;
        }
    for (int i = 0; end > block->last && i < block->n_succs; i++) {
        int next = block->succs[i];
        if (scop->survey->visits[next] == scop->survey->visit_stamp)
            continue;
        scop->survey->visits[next] = scop->survey->visit_stamp;
        if (--*budget < 0 || !search(s, scop->fn->blocks[next].first, temporary, budget))
            return false;
    }
    return true;
}

static bool is_alloca(const struct ao_insn *call)
{
    return call->flags & AO_CALL_BUILTIN && !strncmp(call->callee, "alloca", strlen("alloca"));
}

/* A VLA dies with the function. Another allocator might look at its buffer again, unless the
   program has handed that to `free`. */
static bool ends_here(const struct ao_scop *scop, const struct ao_value *buffer)
{
    for (int i = 0; i < buffer->n_uses; i++)
        if (ao_released_pointer(&scop->fn->insns[buffer->uses[i]]) != AO_NONE)
            return true;
    return is_alloca(&scop->fn->insns[buffer->def]);
}

static bool is_allocated_here(const struct ao_scop *scop, int value)
{
    const struct ao_value *v = &scop->fn->values[value];
    if (v->kind != AO_VALUE_RESULT)
        return false;
    const struct ao_insn *call = &scop->fn->insns[v->def];
    return scop->survey->roles[v->def] == AO_ROLE_ALLOCATION ||
           (call->flags & AO_CALL_FRESH &&
            ao_may_remove_allocations(scop->options, call->location) && ends_here(scop, v));
}

/* With a PHI outside the region, a pointer could lead to an earlier buffer of the same call. */
static bool has_one_instance(const struct survival *s)
{
    const struct ao_function *fn = s->scop->fn;
    int loop = fn->blocks[fn->insns[fn->values[s->origin].def].block].loop;
    AO_EACH (pointer, s->pointers) {
        const struct ao_insn *def = &fn->insns[fn->values[pointer].def];
        if (def->op == AO_OP_PHI && ao_is_loop_header(fn, def->block) &&
            ao_loop_contains(fn, fn->blocks[def->block].loop, fn->loops[loop].header))
            return false;
    }
    return !s->scop->survey->has_irreducible_blocks;
}

/* The one block before `block`, if it goes there in each iteration of `loop` or in none. */
static int steady_predecessor(const struct ao_function *fn, int block, int loop)
{
    int before = fn->blocks[block].n_preds == 1 ? fn->blocks[block].preds[0] : AO_NONE;
    if (before == AO_NONE || fn->blocks[before].n_succs == 1)
        return before;
    const struct ao_insn *branch = &fn->insns[fn->blocks[before].last];
    for (int i = 0; i < branch->n_args; i++) {
        const struct ao_value *arg = &fn->values[branch->args[i]];
        if (arg->kind == AO_VALUE_RESULT && ao_loop_contains(fn, loop, fn->insns[arg->def].block))
            return AO_NONE;
    }
    return branch->op == AO_OP_BRANCH ? before : AO_NONE;
}

/* If the guard gives the same answer each time that the region runs on one array, the fallback
   never finds what the fast path has left in it. */
static void note_steady_guard(const struct survival *s, struct ao_temporary *temporary,
                              bool is_buffer)
{
    struct ao_scop *scop = s->scop;
    const struct ao_function *fn = scop->fn;
    int start = fn->insns[scop->start].block, outermost = 0;
    for (int loop = fn->blocks[start].loop;
         loop && !(is_buffer && ao_loop_contains(fn, loop, fn->insns[s->deaths.at[0]].block));
         loop = fn->loops[loop].parent)
        outermost = loop;
    if (!temporary->is_revisited || !outermost || scop->survey->has_irreducible_blocks ||
        !ao_guard_is_steady(scop, outermost))
        return;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, s->array);
    AO_EACH (access, accesses)
        while (!ao_dominates(fn, start, access->leaf->block))
            if ((start = steady_predecessor(fn, start, outermost)) == AO_NONE)
                return;
    temporary->is_revisited = false;
    temporary->steady_loop = outermost;
}

/* The bytes of a local array, or those that were asked for a buffer. */
static ao_poly room_in(struct ao_scop *scop, const struct ao_array *array, bool is_buffer)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_value *origin = &fn->values[scop->symbols.at[array->base].value];
    if (array->buffer)
        return array->buffer->bytes;
    if (!is_buffer)
        return origin->constant > 0 ? ao_number(scop, origin->constant) : NULL;
    const struct ao_insn *call = &fn->insns[origin->def];
    struct ao_allocation allocation = {call->n_args ? call->args[0] : AO_NONE, AO_NONE, 0, false};
    if ((!is_alloca(call) && !ao_allocation_of(fn, call, &allocation)) ||
        allocation.count != AO_NONE)
        return NULL;
    const struct ao_value *size = &fn->values[allocation.size];
    if (size->kind == AO_VALUE_INTEGER)
        return ao_number(scop, size->constant);
    /* Another region's fast path hands on only what was used after it. */
    return size->kind == AO_VALUE_RESULT &&
                   (scop->survey->is_replaced[size->def] || size->def >= scop->start)
               ? NULL
               : ao_opaque_meaning(scop, allocation.size).poly;
}

static bool is_dead_afterwards(struct ao_scop *scop, const struct ao_array *array,
                               struct ao_temporary *temporary)
{
    struct survival survival = {scop, array, scop->symbols.at[array->base].value, {0}, {0}, {0}};
    bool is_buffer = is_allocated_here(scop, survival.origin);
    if (is_buffer)
        AO_PUSH(&scop->pool, survival.deaths, scop->fn->values[survival.origin].def);
    int budget = MOST_SEARCHED_BLOCKS;
    scop->survey->visit_stamp++;
    if (!is_private(&survival) || (is_buffer && !has_one_instance(&survival)) ||
        !search(&survival, scop->end, temporary, &budget))
        return false;
    temporary->room = room_in(scop, array, is_buffer);
    note_steady_guard(&survival, temporary, is_buffer);
    return true;
}

/* Whether one nest hands values to another, or a fill comes before one. */
static bool links_loops(struct ao_scop *scop, const struct ao_array *array)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (write, accesses)
        AO_EACH (other, accesses)
            if (write->is_write && write_at < other_at &&
                write->leaf->parent != other->leaf->parent &&
                (write->leaf->depth || write->operation->kind == AO_OPERATION_BLOCK) &&
                (other->leaf->depth || other->operation->kind == AO_OPERATION_BLOCK))
                return true;
    return false;
}

static bool is_stored_singly(struct ao_scop *scop, const struct ao_array *array)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (access, accesses)
        if (access->operation->kind == AO_OPERATION_STORE && !access->leaf->depth)
            return true;
    return false;
}

/* Whether a nest stores to the array after another has. */
static bool is_written_again(struct ao_scop *scop, const struct ao_array *array)
{
    const struct ao_node *first = NULL;
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (access, accesses) {
        if (!access->is_write || !access->leaf->depth ||
            (first && ao_is_in_model(scop, access->leaf)))
            continue;
        if (first && first != ao_ancestor(access->leaf, 0))
            return true;
        first = ao_ancestor(access->leaf, 0);
    }
    return false;
}

void ao_find_temporaries(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays) {
        int origin = scop->symbols.at[array->base].value;
        bool is_own = scop->fn->values[origin].is_local || is_allocated_here(scop, origin);
        if (!(is_own || array->is_result_of_model) || !links_loops(scop, array))
            continue;
        struct ao_temporary *temporary = AO_NEW(&scop->pool, struct ao_temporary, 1);
        struct ao_node *writer = ao_accesses_in(scop, scop->root, array).at[0]->leaf;
        temporary->location = writer->depth ? writer->parent->location : writer->location;
        temporary->is_released = array->buffer && array->buffer->release != AO_NONE;
        if (!ao_enabled_at(scop->options, AO_FORWARD, temporary->location))
            continue;
        if (temporary->is_released ? !is_used_as_value(scop, array->base)
                                   : is_own && is_dead_afterwards(scop, array, temporary)) {
            temporary->has_rims = scop->target->trusts_dummy_arguments && temporary->is_released &&
                                  is_stored_singly(scop, array);
            array->temporary = temporary;
            continue;
        }
        if (is_own)
            ao_refused_for(scop, AO_FORWARD, temporary->location, AO_REFUSE_TEMPORARY_ESCAPES,
                           array);
        if ((array->is_result_of_model || array->buffer) && is_written_again(scop, array)) {
            *temporary = (struct ao_temporary){.location = temporary->location};
            array->overwritten = temporary;
        }
    }
}
