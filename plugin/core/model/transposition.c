/* Where each lane walks along a row of its own, finds what is better computed along the rows, for
   several iterations at once, and transposed for the lanes to go on with:

       for (k)                                  for (k by 4)
           for (4 lanes i)              =>          p[i] = a[i][k..k+3] * x[k..k+3] for each i
               s[i] += a[i][k] * x[k];              for (u < 4)
                                                        s[0..3] += p[0..3][u];

   Each sum keeps its order. Only loads, and what follows from them alone, come earlier. */
#include "model/vectors.h"

enum {
    BLOCK_BYTES = 16, /* shuffles within these are cheap, however wide the vector */
    NARROWEST_ELEMENT = 4
};

struct search {
    struct ao_scop *scop;
    const struct ao_tree *loop;
    const struct ao_lanes *lanes;
    int element;   /* in bytes */
    int *n_writes; /* for each variable */
    struct ao_transposition found;
};

static bool is_promoted(const struct ao_tree *loop, const struct ao_access *access)
{
    AO_EACH (promotion, loop->promotions)
        if (ao_is_promoted_by(&promotion, access))
            return true;
    return false;
}

/* A load may come early only if the iterations that it overtakes store nothing that it reads. */
static bool lets_loads_pass(const struct ao_tree *loop, const struct ao_operation *operation,
                            bool hopes_for_registers)
{
    const struct ao_access *store = operation->write;
    if (operation->sets_errno)
        return false;
    return !store || store->array->is_scratch || is_promoted(loop, store) ||
           (hopes_for_registers && !ao_poly_mentions(store->address, loop->depth));
}

static bool loads_along(const struct search *s, const struct ao_access *load)
{
    int depth = s->loop->depth;
    return !load->array->is_scratch && !load->is_conditional &&
           !(ao_kinds(s->scop, load->address) & AO_SYMBOL_DATA) &&
           ao_poly_equal(ao_poly_coefficient(load->address, depth), load->size) &&
           !ao_poly_equal(ao_poly_coefficient(load->address, depth + 1), load->size);
}

static bool is_uniform(const struct search *s, struct ao_input input)
{
    if (input.kind == AO_OPERAND_VARIABLE)
        return !s->n_writes[input.index];
    return input.kind != AO_OPERAND_POLY || ao_is_invariant(s->scop, input.poly);
}

static bool computes_along(const struct search *s, const struct ao_operation *operation)
{
    bool reads_along = false;
    AO_EACH (input, operation->inputs) {
        bool is_along = input.kind == AO_OPERAND_VARIABLE && s->found.is_along[input.index];
        if (!is_along && !is_uniform(s, input))
            return false;
        reads_along |= is_along;
    }
    return reads_along && !ao_makes_mask(s->lanes, operation) &&
           ao_has_vector_form(s->scop, s->lanes, operation);
}

/* Returns how many more values must be transposed than rows are loaded. */
static int find_along(struct search *s, ao_nodes body, bool only_loads)
{
    struct ao_scop *scop = s->scop;
    int loads = 0, handed_on = 0;
    s->found.is_along = AO_NEW(&scop->pool, bool, scop->variables.n);
    s->found.is_handed_on = AO_NEW(&scop->pool, bool, scop->variables.n);
    AO_EACH (leaf, body)
        AO_EACH (operation, leaf->operations) {
            int result = operation->result;
            if (leaf->operations.n == 1 && result != AO_NONE && s->n_writes[result] == 1 &&
                scop->variables.at[result].bytes == s->element &&
                (operation->kind == AO_OPERATION_LOAD
                     ? loads_along(s, operation->read)
                     : operation->kind == AO_OPERATION_COMPUTE && !only_loads &&
                           computes_along(s, operation))) {
                s->found.is_along[result] = true;
                loads += operation->read && s->lanes->is_varying[result];
                continue;
            }
            ao_ints reads = ao_variables_read(scop, operation);
            AO_EACH (variable, reads) {
                handed_on += s->found.is_along[variable] && s->lanes->is_varying[variable] &&
                             !s->found.is_handed_on[variable];
                s->found.is_handed_on[variable] = true;
            }
        }
    s->found.steps = loads ? BLOCK_BYTES / s->element : 0;
    return handed_on - loads;
}

struct ao_transposition ao_find_transposition(struct ao_scop *scop, const struct ao_tree *loop,
                                              ao_nodes body, const struct ao_lanes *lanes,
                                              bool hopes_for_registers)
{
    const struct ao_tree *innermost = ao_innermost_lanes(loop);
    struct search s = {scop, loop, .lanes = lanes};
    if (!innermost || innermost->kind != AO_LOOP_VECTOR || innermost->parent != loop ||
        !lanes->count || scop->target->vector_bytes < BLOCK_BYTES)
        return s.found;
    s.element = scop->target->vector_bytes / lanes->count;
    s.n_writes = AO_NEW(&scop->pool, int, scop->variables.n);
    ao_operations operations = ao_operations_of(scop, body);
    AO_EACH (operation, operations) {
        if (!lets_loads_pass(loop, operation, hopes_for_registers))
            return s.found;
        if (operation->result != AO_NONE)
            s.n_writes[operation->result]++;
    }
    if (s.element >= NARROWEST_ELEMENT && find_along(&s, body, false) > 0)
        find_along(&s, body, true);
    return s.found;
}

bool ao_runs_along(const struct ao_transposition *transposition,
                   const struct ao_operation *operation)
{
    return transposition->steps && operation->result != AO_NONE &&
           transposition->is_along[operation->result];
}
