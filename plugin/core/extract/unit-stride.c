/* Assumes that the stride of an innermost loop is 1, where that lets it vectorise:

       for (j = 0; j < n; j++)             if (a->step == 1)
           a->base[j * a->step] += 1;  =>      for (j = 0; j < n; j++)
                                                   base[j] += 1;

   Not so in a[j * pitch + column], which walks down a column: the check would always fail. */
#include "extract/trace.h"
#include "model/vectors.h"

static bool multiplies_a_counter(const struct ao_access *access, int symbol, int depth)
{
    for (int d = 0; d < depth; d++)
        if (ao_poly_mentions(ao_poly_coefficient(access->address, d), symbol))
            return true;
    return false;
}

/* Whether something else in the address moves by single elements. A descriptor's offset does
   not count. */
static bool has_column(struct ao_scop *scop, const struct ao_access *access)
{
    int64_t size = ao_poly_constant_term(access->size);
    for (int i = 0; i < access->address->n; i++) {
        const struct ao_term *term = &access->address->at[i];
        const struct ao_symbol *symbol = &scop->symbols.at[term->symbols[0]];
        if (term->degree == 0)
            return !access->ref->is_field;
        if (term->degree == 1 && term->coefficient == size &&
            symbol->type.kind == AO_TYPE_INTEGER && !symbol->address &&
            !multiplies_a_counter(access, term->symbols[0], access->leaf->depth))
            return true;
    }
    return false;
}

/* As gfortran's `stride ? stride : 1`. GCC folds that choice into the offset too, which then looks
   like a column. */
static bool defaults_to_one(const struct ao_scop *scop, int symbol)
{
    const struct ao_value *values = scop->fn->values;
    int value = scop->symbols.at[symbol].value;
    if (value == AO_NONE || values[value].kind != AO_VALUE_RESULT)
        return false;
    const struct ao_insn *def = &scop->fn->insns[values[value].def];
    for (int i = 0; def->op == AO_OP_PHI && i < def->n_args; i++)
        if (values[def->args[i]].kind == AO_VALUE_INTEGER && values[def->args[i]].constant == 1)
            return !ao_is_loop_header(scop->fn, def->block);
    return false;
}

static bool is_a_size(struct ao_scop *scop, int symbol, ao_accesses accesses)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (ao_poly_mentions(loop->last, symbol))
            return true;
    AO_EACH (access, accesses) {
        if (!access->leaf->depth || ao_poly_is_zero(ao_step(access)))
            continue;
        if (multiplies_a_counter(access, symbol, access->leaf->depth - 1) ||
            (ao_poly_mentions(ao_step(access), symbol) && has_column(scop, access) &&
             !defaults_to_one(scop, symbol)))
            return true;
    }
    return false;
}

/* A Fortran pointer's step is its stride times its span, the size of an element, which also
   multiplies its offset. */
static int span_of(const struct ao_access *access, const struct ao_term *step)
{
    ao_poly first = ao_poly_coefficient(access->address, step->symbols[0]);
    ao_poly second = ao_poly_coefficient(access->address, step->symbols[1]);
    if (!first || !second || first->n == second->n)
        return AO_NONE;
    return step->symbols[first->n < second->n];
}

/* What is zero if the loop's strides are 1; nothing if one of them is unlikely to be. */
static ao_polys unit_conditions(struct ao_scop *scop, struct ao_node *loop, ao_accesses all)
{
    ao_polys zeros = {0};
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses) {
        ao_poly step = ao_step(access), element = access->size;
        if (!step || ao_poly_is_constant(step))
            continue;
        int span = step->at[0].degree == 2 ? span_of(access, &step->at[0]) : AO_NONE;
        if (span != AO_NONE && scop->symbols.at[span].address) {
            element = ao_symbol_poly(scop, span);
            AO_PUSH(&scop->pool, zeros, ao_poly_sub(element, access->size));
        }
        ao_poly stride = ao_poly_exact_quotient(step, element);
        int symbol = ao_poly_as_symbol(stride);
        if (symbol < AO_N_COUNTERS || is_a_size(scop, symbol, all))
            return (ao_polys){0};
        AO_PUSH(&scop->pool, zeros, ao_poly_offset(stride, -1));
    }
    return zeros;
}

/* A nest that walks a Fortran array's first dimension in an outer loop can follow memory, or run in
   vectors, in another order. */
static bool assume_first_dimensions(struct ao_scop *scop, ao_accesses accesses)
{
    bool assumed = false;
    AO_EACH (access, accesses)
        for (int d = 0; d < access->leaf->depth - 1 && !ao_poly_is_constant(ao_step(access)); d++) {
            ao_poly stride = ao_poly_exact_quotient(
                ao_resolve(scop, ao_poly_coefficient(access->address, d)), access->size);
            int symbol = ao_poly_as_symbol(stride);
            ao_location location = ao_ancestor(access->leaf, d)->location;
            if (symbol >= AO_N_COUNTERS && defaults_to_one(scop, symbol) &&
                ao_enabled_at(scop->options, AO_STRIDE, location) &&
                ao_enabled_at(scop->options, AO_REORDER, location))
                assumed |= ao_equate(scop, ao_poly_offset(stride, -1), AO_BECAUSE_LAYOUT);
        }
    return assumed;
}

bool ao_assume_unit_strides(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    ao_accesses all = ao_accesses_in(scop, scop->root, NULL);
    bool assumed = false;
    AO_EACH (loop, loops) {
        if (!ao_is_innermost(loop) || !ao_enabled_at(scop->options, AO_STRIDE, loop->location))
            continue;
        ao_polys zeros = unit_conditions(scop, loop, all);
        if (!zeros.n || ao_body_class(scop, loop->children, AO_UNIT_STRIDES) != AO_VECTOR)
            continue;
        AO_EACH (zero, zeros)
            ao_equate(scop, zero, AO_BECAUSE_LAYOUT);
        assumed = loop->has_assumed_stride = true;
    }
    assumed |= assume_first_dimensions(scop, all);
    ao_resolve_tree(scop);
    return assumed;
}
