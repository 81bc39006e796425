/* Keeps an element that an innermost loop does not move over in a register:

       for (j = 0; j < n; j++)              sum = y[i];
           y[i] += a[i][j] * x[j];    =>    for (j = 0; j < n; j++)
                                                sum += a[i][j] * x[j];
                                            y[i] = sum;

   Not so with y[j] in place of x[j], or if the store is conditional: storing where the program
   did not could race with another thread. */
#include "hoist/elements.h"

#include "cost/cost.h"
#include "guard/guard.h"
#include "scop/dependences.h"
#include "scop/relations.h"

#include <stdlib.h>

enum {
    STORE_PAYS_FROM = 3
};

static bool is_fixed_element(struct ao_scop *scop, const struct ao_access *access)
{
    const struct ao_statement *statement = access->statement;
    return (statement->kind == AO_STATEMENT_LOAD ||
            (statement->kind == AO_STATEMENT_STORE && statement->inputs.n)) &&
           !statement->may_use_errno && ao_poly_is_zero(ao_step(access)) &&
           !(ao_kinds(scop, access->address) & AO_SYMBOL_DATA);
}

/* Where each vector that is loaded serves one iteration, scalars are nearly as fast. */
static bool fills_vectors(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses)
        if (ao_poly_is_constant(ao_step(access)) &&
            llabs(ao_poly_constant_term(ao_step(access))) >= scop->target->vector_bytes)
            return false;
    return ao_body_class(scop, loop, false) == AO_VECTOR;
}

/* A load alone costs little, but it can be what keeps GCC from vectorising. */
static bool is_worthwhile(struct ao_scop *scop, struct ao_node *loop,
                          const struct ao_access *access)
{
    return access->is_write || scop->options->unlimited_cost ||
           (!scop->target->vectorises_freely && fills_vectors(scop, loop));
}

struct element {
    struct ao_node *loop;
    struct ao_node *scope;           /* that loop, or one around it that the element leaves too */
    const struct ao_access *witness; /* an access that is sure to run; a store, if any is one */
    ao_accesses members, others;
    isl_set *domain; /* of the load before the loop, and the store after it */
};

static struct element gather(struct ao_scop *scop, struct ao_node *loop,
                             const struct ao_access *access)
{
    struct element element = {.loop = loop, .scope = loop, .witness = access};
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (other, accesses) {
        bool is_member = is_fixed_element(scop, other) &&
                         ao_poly_equal(other->address, access->address) &&
                         ao_poly_equal(other->size, access->size) &&
                         ao_same_representation(other->type, access->type);
        if (is_member)
            AO_PUSH(&scop->pool, element.members, other);
        else
            AO_PUSH(&scop->pool, element.others, other);
    }
    return element;
}

bool ao_may_hoist_from(struct ao_scop *scop, struct ao_node *loop)
{
    if (!ao_is_innermost(loop) || loop->block_call ||
        !ao_enabled_at(scop->options, AO_HOIST, loop->location))
        return false;
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses) {
        if (!is_fixed_element(scop, access) || access->is_conditional ||
            !is_worthwhile(scop, loop, access))
            continue;
        struct element element = gather(scop, loop, access);
        if (!ao_may_overlap_unchecked(scop, element.members, element.others))
            return true;
        ao_refused(scop, AO_HOIST, loop->location, AO_REFUSE_MAY_OVERLAP);
    }
    return false;
}

static isl_set *iterations_around(struct ao_scop *scop, const struct ao_access *access,
                                  const struct ao_node *loop)
{
    return ao_keep(scop, isl_set_project_out(isl_set_copy(access->leaf->domain), isl_dim_set,
                                             loop->depth, access->leaf->depth - loop->depth));
}

static enum ao_refusal why_not(struct ao_scop *scop, struct element *element)
{
    const struct ao_access *witness = element->witness;
    if (ao_may_overlap_unchecked(scop, element->members, element->others))
        return AO_REFUSE_MAY_OVERLAP;
    element->domain = iterations_around(scop, witness, element->loop);
    AO_EACH (member, element->members) {
        if (member->is_write && !witness->is_write)
            return AO_REFUSE_ELEMENT_CONDITIONAL;
        if (member->leaf->domain != witness->leaf->domain &&
            isl_set_is_subset(iterations_around(scop, member, element->loop), element->domain) !=
                isl_bool_true)
            return AO_REFUSE_ELEMENT_CONDITIONAL;
    }
    AO_EACH (other, element->others) {
        /* The register holds the element for the whole loop, whichever iterations use it. */
        if (ao_conflict(scop, witness, other, element->loop->depth))
            return AO_REFUSE_ELEMENT_SHARED;
    }
    return AO_NO_REFUSAL;
}

/* Whether only the innermost loop stores within `outer`, and never to the element's array. */
static bool can_leave(struct ao_scop *scop, const struct element *element, struct ao_node *outer)
{
    const struct ao_access *load = element->witness;
    if (!outer->parent || load->is_write || ao_poly_mentions(load->address, outer->depth))
        return false;
    ao_accesses accesses = ao_accesses_in(scop, outer, NULL);
    AO_EACH (access, accesses)
        if (access->is_write &&
            (access->leaf->parent != element->loop || access->array == load->array))
            return false;
    return true;
}

/* Between the inner loops of fused nests, a load would keep its variable live around the nest. */
static void widen_scope(struct ao_scop *scop, struct element *element)
{
    while (can_leave(scop, element, element->scope->parent))
        element->scope = element->scope->parent;
    if (element->scope != element->loop)
        element->domain = iterations_around(scop, element->witness, element->scope);
}

static void place_beside(struct ao_scop *scop, const struct element *element, bool is_store,
                         int variable)
{
    struct ao_node *loop = element->scope, place = *loop;
    struct ao_statement *statement = ao_copy_statement(scop, element->witness->statement);
    struct ao_access *access = statement->read ? statement->read : statement->write;
    access->is_write = is_store;
    statement->kind = is_store ? AO_STATEMENT_STORE : AO_STATEMENT_LOAD;
    statement->read = is_store ? NULL : access;
    statement->write = is_store ? access : NULL;
    statement->result = is_store ? AO_NONE : variable;
    statement->inputs.n = 0;
    if (is_store)
        AO_PUSH(&scop->pool, statement->inputs, ao_variable_input(scop, variable));
    place.domain = element->domain;
    ao_insert_child(scop, loop->parent, ao_child_index(loop) + is_store,
                    ao_new_leaf(scop, &place, statement));
}

static void keep_in_register(struct ao_scop *scop, struct element *element)
{
    struct ao_node *loop = element->loop;
    bool is_written = element->witness->is_write;
    int variable = ao_new_variable(scop, element->witness->type);
    ao_rely_on_apart(scop, element->members, element->others);
    widen_scope(scop, element);
    place_beside(scop, element, false, variable);
    if (is_written)
        place_beside(scop, element, true, variable);
    ao_location location = element->witness->statement->location;
    AO_EACH (member, element->members)
        ao_access_variable(scop, member, variable);
    struct ao_outcome *outcome = ao_applied(scop, AO_HOIST, ao_ancestor(loop, 0), loop,
                                            is_written ? STORE_PAYS_FROM : AO_VECTOR_PAYS_FROM,
                                            "the element at line %d stays in a register");
    outcome->other = location ? location : loop->location;
    outcome->work = ao_iterations(scop, loop);
}

static void hoist_from(struct ao_scop *scop, struct ao_node *loop, bool stores)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses) {
        if (access->is_write != stores || access->is_conditional ||
            !is_fixed_element(scop, access) || !is_worthwhile(scop, loop, access))
            continue;
        struct element element = gather(scop, loop, access);
        enum ao_refusal refusal = why_not(scop, &element);
        if (refusal)
            ao_refused(scop, AO_HOIST, loop->location, refusal);
        else if ((stores || scop->options->unlimited_cost ||
                  ao_loop_class(scop, loop) == AO_VECTOR) &&
                 ao_may_apply(scop, AO_HOIST, loop->location))
            keep_in_register(scop, &element);
    }
}

void ao_hoist_elements(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        if (ao_may_hoist_from(scop, loop)) {
            hoist_from(scop, loop, true);
            hoist_from(scop, loop, false);
        }
}
