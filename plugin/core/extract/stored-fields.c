/* A field that the path has stored to gives back what was stored:

       h.data = malloc(n);
       if (rare) unknown();           GCC must load h.data again, but a path that
       for (i = 0; i < n; i++)        leaves out the call knows it for the buffer
           h.data[i] = ...;

   No store in between may reach the field, whatever the parameters are. */
#include "extract/trace.h"

#include <stdlib.h>

enum {
    FURTHEST_FIELD = 1 << 20 /* bytes between two fields of one object */
};

enum relation {
    APART,
    SAME,
    UNKNOWN
};

/* The first and last instructions of the nest around `load`; just that one if there is none. */
static void find_nest(const struct ao_scop *scop, int load, int *first, int *last)
{
    const struct ao_function *fn = scop->fn;
    *first = *last = load;
    for (int loop = fn->blocks[fn->insns[load].block].loop; loop != scop->trace->level;
         loop = fn->loops[loop].parent) {
        *first = fn->blocks[fn->loops[loop].header].first;
        *last = fn->blocks[fn->loops[loop].last_block].last;
    }
}

/* Whether `address` is an offset from a buffer that the region allocates. */
static bool is_in_buffer(const struct ao_scop *scop, ao_poly address)
{
    int pointers = 0, buffers = 0;
    for (int i = 0; address && i < address->n; i++)
        for (int d = 0; d < address->at[i].degree; d++) {
            const struct ao_symbol *symbol = &scop->symbols.at[address->at[i].symbols[d]];
            pointers += symbol->type.kind == AO_TYPE_POINTER;
            buffers += symbol->kind == AO_SYMBOL_ALLOCATION && address->at[i].degree == 1 &&
                       address->at[i].coefficient == 1;
        }
    return pointers == 1 && buffers == 1;
}

/* How the store or block call `insn` lies to `read`, which is at `address`. In the nest of the
   read, its own address may depend on that, and is not looked at. */
static enum relation relation_of(struct ao_scop *scop, const struct ao_insn *insn,
                                 const struct ao_memref *read, struct ao_meaning *address,
                                 bool in_nest)
{
    struct ao_memref whole = {.base = insn->write ? AO_NONE : insn->args[0]};
    const struct ao_memref *write = insn->write ? insn->write : &whole;
    if (!ao_query_same_object(scop->fn, write, read))
        return APART;
    if (in_nest)
        return ao_query_types_alias(write, read) ? UNKNOWN : APART;
    struct ao_meaning target = ao_evaluate_address(scop, write, insn->block);
    ao_poly distance = ao_poly_sub(target.poly, address->poly);
    int64_t bytes = ao_poly_constant_term(distance);
    enum relation found = UNKNOWN;
    if (is_in_buffer(scop, target.poly))
        found = APART;
    else if (!insn->write || !ao_poly_is_constant(distance) || llabs(bytes) > FURTHEST_FIELD)
        return ao_query_types_alias(write, read) ? UNKNOWN : APART;
    else if (bytes >= read->size || -bytes >= write->size)
        found = APART;
    else if (!bytes && write->size == read->size)
        found = SAME;
    address->need = ao_both(scop, address->need, target.need);
    return found;
}

static bool is_sure_to_run(const struct ao_scop *scop, int block)
{
    return !ao_depth_of(scop, block) && ao_traced(scop, block)->head == AO_NONE;
}

static bool same_numbers(struct ao_type a, struct ao_type b)
{
    return a.kind <= AO_TYPE_POINTER && ao_same_representation(a, b) &&
           a.is_unsigned == b.is_unsigned && a.bits == 8 * a.bytes;
}

/* Whether the path stores a number outside its loops before `load`, which most paths do not. */
static bool follows_single_store(const struct ao_scop *scop, int load)
{
    AO_EACH (block, scop->trace->blocks)
        for (int i = ao_first_insn(scop, block);
             is_sure_to_run(scop, block) && i <= ao_last_insn(scop, block) && i < load; i++) {
            const struct ao_insn *insn = &scop->fn->insns[i];
            ao_charge(1);
            if (insn->op == AO_OP_STORE &&
                same_numbers(insn->write->type, scop->fn->insns[load].read->type))
                return true;
        }
    return false;
}

struct ao_meaning ao_stored_meaning(struct ao_scop *scop, int load)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_memref *read = fn->insns[load].read;
    struct ao_meaning none = {0};
    if (!follows_single_store(scop, load))
        return none;
    struct ao_meaning address = ao_evaluate_address(scop, read, fn->insns[load].block);
    if (!ao_is_invariant(scop, address.poly) || ao_kinds(scop, address.poly) & AO_SYMBOL_ALLOCATION)
        return none;
    int first, last;
    find_nest(scop, load, &first, &last);
    for (int i = last; i >= scop->start; i--) {
        const struct ao_insn *insn = &fn->insns[i];
        ao_charge(1);
        if (!ao_insn_on_path(scop, i))
            continue;
        if (insn->flags & AO_CALL_ERRNO && ao_query_may_be_errno(read))
            return none;
        if ((!insn->write && scop->survey->roles[i] != AO_ROLE_BLOCK_CALL) ||
            insn->op == AO_OP_CLOBBER)
            continue;
        enum relation relation = relation_of(scop, insn, read, &address, i >= first);
        if (relation == APART)
            continue;
        if (relation == UNKNOWN || insn->op != AO_OP_STORE || !insn->n_args ||
            !is_sure_to_run(scop, insn->block) ||
            !same_numbers(fn->values[insn->args[0]].type, read->type))
            return none;
        struct ao_meaning stored = ao_evaluate(scop, insn->args[0], insn->block);
        stored.need = ao_both(scop, stored.need, address.need);
        return ao_kinds(scop, stored.poly) & AO_SYMBOL_VARYING ? none : stored;
    }
    return none;
}
