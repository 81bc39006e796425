/* Deletes what forwarding and contraction leave unused, and reports each temporary once. */
#include "forward/forward.h"

#include "cost/cost.h"
#include "guard/guard.h"

enum {
    FORWARDING_PAYS_FROM = 4,
    DEAD_STORES_PAY_FROM = 64,
    MADE_UP_ADDRESS = 1 << 20
};

/* The guard falls back for larger requests, so that they still fail. */
#define LARGEST_REQUEST ((int64_t)1 << 46)

bool ao_may_forward(struct ao_scop *scop, const struct ao_array *array)
{
    return array->temporary->outcome != AO_NONE ||
           ao_may_apply(scop, AO_FORWARD, array->temporary->location);
}

static void include(struct ao_outcome *outcome, int first_insn, int last_insn)
{
    outcome->first_insn = first_insn < outcome->first_insn ? first_insn : outcome->first_insn;
    outcome->last_insn = last_insn > outcome->last_insn ? last_insn : outcome->last_insn;
}

void ao_note_forwarded(struct ao_scop *scop, struct ao_array *array, struct ao_node *from,
                       struct ao_node *to, const char *format)
{
    struct ao_temporary *temporary = array->temporary;
    from = ao_ancestor(from, 0);
    if (temporary->outcome == AO_NONE) {
        ao_applied(scop, AO_FORWARD, from, from, DEAD_STORES_PAY_FROM, format)->location =
            temporary->location;
        temporary->outcome = scop->outcomes.n - 1;
    }
    struct ao_outcome *outcome = &scop->outcomes.at[temporary->outcome];
    if (to) {
        outcome->format = format;
        outcome->pays_from = FORWARDING_PAYS_FROM;
        outcome->weight = scop->weight;
    }
    /* The array is a temporary only in a region that holds all of its life. */
    ao_accesses accesses = ao_accesses_in(scop, scop->root, array);
    AO_EACH (access, accesses)
        include(outcome, ao_ancestor(access->leaf, 0)->first_insn,
                ao_ancestor(access->leaf, 0)->last_insn);
    if (to)
        include(outcome, ao_ancestor(to, 0)->first_insn, ao_ancestor(to, 0)->last_insn);
    if (temporary->is_released)
        include(outcome, array->buffer->allocation, array->buffer->release);
}

void ao_delete_store(struct ao_access *store)
{
    struct ao_statement *statement = store->statement;
    statement->write = NULL;
    statement->read = NULL;
    statement->kind = AO_STATEMENT_ASSIGN;
    statement->result = AO_NONE;
}

static bool assume_possible(struct ao_scop *scop, const struct ao_buffer *buffer)
{
    int64_t largest = scop->fn->pointer_bits < 64 ? INT32_MAX : LARGEST_REQUEST;
    AO_EACH (arg, buffer->args)
        if (!ao_assume_nonnegative(scop, arg, AO_BECAUSE_RANGE))
            return false;
    return ao_assume_nonnegative(scop, ao_poly_sub(ao_number(scop, largest), buffer->bytes),
                                 AO_BECAUSE_RANGE);
}

/* Pointers to the freed buffer may outlive the region, as GCC can move a subtraction or a test for
   null past the release. Any address that is not null keeps those right. */
static void make_up_address(struct ao_scop *scop, const struct ao_array *array)
{
    ao_poly address = ao_number(scop, MADE_UP_ADDRESS * (array->index + 1));
    ao_statements statements = ao_statements_in(scop, scop->root);
    AO_EACH (statement, statements)
        AO_EACH (input, statement->inputs)
            statement->inputs.at[input_at].poly =
                ao_poly_substitute(input.poly, array->base, address);
    AO_EACH (out, scop->live_outs)
        scop->live_outs.at[out_at].input.poly =
            ao_poly_substitute(out.input.poly, array->base, address);
}

void ao_remove_buffers(struct ao_scop *scop)
{
    AO_EACH (array, scop->arrays) {
        struct ao_buffer *buffer = array->buffer;
        if (!array->temporary || !array->temporary->is_released ||
            array->temporary->outcome == AO_NONE ||
            (ao_accesses_in(scop, scop->root, array).n && !buffer->replacement_bytes))
            continue;
        if (!assume_possible(scop, buffer))
            ao_fail(scop, AO_REFUSE_INDEX_WRAPS, AO_NONE);
        buffer->is_removed = !buffer->replacement_bytes;
        scop->outcomes.at[array->temporary->outcome].saves_allocation = buffer->is_removed;
        if (buffer->is_removed)
            make_up_address(scop, array);
    }
}
