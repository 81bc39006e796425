/* Keeps an element that an innermost loop does not move over in a register:

       for (j = 0; j < n; j++)              sum = y[i];
           y[i] += a[i][j] * x[j];    =>    for (j = 0; j < n; j++)
                                                sum += a[i][j] * x[j];
                                            y[i] = sum;

   Not so with y[j] in place of x[j], or if the store is conditional: storing where the program
   did not could race with another thread. In a loop over lanes, each lane gets a register. */
#include "storage/storage.h"

#include "model/dependences.h"
#include "model/relations.h"

static bool is_invariant_element(struct ao_scop *scop, const struct ao_tree *loop,
                                 const struct ao_access *access)
{
    return ao_is_promoted_by(&(struct ao_promotion){access, AO_NONE}, access) &&
           !access->is_conditional && !access->operation->may_use_errno &&
           !ao_poly_mentions(access->address, loop->depth) &&
           !(ao_kinds(scop, access->address) & AO_SYMBOL_DATA);
}

/* The accesses of a loop, by whether they go to the element of `witness`. */
struct element {
    const struct ao_access *witness;
    ao_accesses members, others;
};

static struct element gather(struct ao_scop *scop, ao_accesses accesses,
                             const struct ao_access *witness)
{
    struct element element = {.witness = witness};
    AO_EACH (access, accesses) {
        if (ao_is_promoted_by(&(struct ao_promotion){witness, AO_NONE}, access))
            AO_PUSH(&scop->pool, element.members, access);
        else
            AO_PUSH(&scop->pool, element.others, access);
    }
    return element;
}

static ao_location location_of(const struct ao_tree *loop)
{
    return ao_source_loop(loop)->location;
}

static bool is_open_to_hoist(struct ao_scop *scop, const struct ao_tree *loop)
{
    return ao_holds_no_loop(loop) && loop->kind == AO_LOOP_PLAIN &&
           !ao_source_loop(loop)->block_call &&
           ao_enabled_at(scop->options, AO_HOIST, location_of(loop));
}

bool ao_may_promote_in(struct ao_scop *scop, const struct ao_advice *advice,
                       const struct ao_plan *plan, const struct ao_tree *loop)
{
    ao_nodes body = is_open_to_hoist(scop, loop) ? ao_body(scop, plan, loop) : (ao_nodes){0};
    ao_accesses accesses = ao_accesses_of(scop, body);
    AO_EACH (access, accesses) {
        if (!is_invariant_element(scop, loop, access) ||
            !advice->is_worth_a_register(scop, body, access))
            continue;
        struct element element = gather(scop, accesses, access);
        if (!ao_may_overlap_unchecked(scop, element.members, element.others))
            return true;
        ao_refused(scop, AO_HOIST, location_of(loop), AO_REFUSE_MAY_OVERLAP);
    }
    return false;
}

static isl_set *iterations_around(struct ao_scop *scop, const struct ao_access *access,
                                  const struct ao_tree *loop)
{
    isl_set *domain = isl_set_copy(ao_leaf_domain(scop, access->leaf->place));
    return ao_keep(scop, isl_set_project_out(domain, isl_dim_set, loop->depth,
                                             access->leaf->depth - loop->depth));
}

static bool runs_only_with(struct ao_scop *scop, const struct ao_tree *loop,
                           const struct ao_access *member, const struct ao_access *witness)
{
    return ao_leaf_domain(scop, member->leaf->place) ==
               ao_leaf_domain(scop, witness->leaf->place) ||
           isl_set_is_subset(iterations_around(scop, member, loop),
                             iterations_around(scop, witness, loop)) == isl_bool_true;
}

static int count_lanes(const struct ao_tree *loop, const struct ao_access *access, ao_poly p)
{
    int count = 0;
    for (int d = loop->depth + 1; d < access->leaf->depth; d++)
        count += ao_poly_mentions(p, d);
    return count;
}

/* Lanes get a register each unless their addresses are plainly the same, as c[i + j]'s are not. */
static bool lanes_are_apart(const struct ao_tree *loop, const struct ao_access *access)
{
    if (!count_lanes(loop, access, access->address) || access->array->is_scratch ||
        (count_lanes(loop, access, access->address) == 1 &&
         ao_poly_equal(ao_step(access), access->size)))
        return true;
    for (int d = 0; access->subscripts && d < access->array->dimensions.n; d++)
        if (count_lanes(loop, access, access->subscripts[d]) > 1)
            return false;
    return ao_is_one_element(access);
}

static enum ao_refusal why_not(struct ao_scop *scop, const struct ao_tree *loop,
                               const struct element *element)
{
    const struct ao_access *witness = element->witness;
    if (ao_may_overlap_unchecked(scop, element->members, element->others))
        return AO_REFUSE_MAY_OVERLAP;
    AO_EACH (member, element->members)
        if ((member->is_write && !witness->is_write) ||
            !runs_only_with(scop, loop, member, witness))
            return AO_REFUSE_ELEMENT_CONDITIONAL;
    if (witness->is_write && !lanes_are_apart(loop, witness))
        return AO_REFUSE_ELEMENT_SHARED;
    /* The register holds the element for the whole loop, whichever iterations use it. */
    AO_EACH (other, element->others)
        if (ao_may_conflict(scop, witness, other, loop->depth))
            return AO_REFUSE_ELEMENT_SHARED;
    return AO_NO_REFUSAL;
}

static bool is_promoted(const struct ao_tree *loop, const struct ao_access *access)
{
    AO_EACH (promotion, loop->promotions)
        if (ao_is_promoted_by(&promotion, access))
            return true;
    return false;
}

static void report(struct ao_scop *scop, const struct ao_tree *loop, const struct ao_access *access)
{
    struct ao_outcome *outcome =
        ao_applied(scop, AO_HOIST, location_of(loop), "the element at line %d stays in a register");
    outcome->other = access->operation->location ? access->operation->location : location_of(loop);
    ao_involve(outcome, ao_source_loop(loop));
}

/* What a new order has made invariant needs no remark of its own. */
static bool was_invariant(const struct ao_access *access)
{
    return access->origin && !access->leaf->place->statement->recomputes &&
           ao_poly_is_zero(ao_step(access->origin));
}

static void promote_in(struct ao_scop *scop, const struct ao_advice *advice, struct ao_tree *loop,
                       ao_nodes body, bool stores)
{
    ao_accesses accesses = ao_accesses_of(scop, body);
    AO_EACH (access, accesses) {
        if (access->is_write != stores || !is_invariant_element(scop, loop, access) ||
            is_promoted(loop, access))
            continue;
        bool is_reported = was_invariant(access) && advice->is_worth_a_register(scop, body, access);
        if (was_invariant(access) && !is_reported && !ao_innermost_lanes(loop))
            continue;
        struct element element = gather(scop, accesses, access);
        enum ao_refusal refusal = why_not(scop, loop, &element);
        if (refusal && is_reported)
            ao_refused(scop, AO_HOIST, location_of(loop), refusal);
        if (refusal || (is_reported && !ao_may_apply(scop, AO_HOIST, location_of(loop))))
            continue;
        AO_PUSH(&scop->pool, loop->promotions,
                ((struct ao_promotion){access, ao_new_variable(scop, access->type)}));
        if (is_reported)
            report(scop, loop, access);
    }
}

void ao_promote_elements(struct ao_scop *scop, const struct ao_advice *advice,
                         const struct ao_plan *plan)
{
    ao_trees loops = ao_tree_loops(scop, plan->root);
    AO_EACH (loop, loops) {
        if (!is_open_to_hoist(scop, loop) &&
            !(loop->kind == AO_LOOP_PLAIN && ao_innermost_lanes(loop)))
            continue;
        promote_in(scop, advice, loop, ao_body(scop, plan, loop), true);
        promote_in(scop, advice, loop, ao_body(scop, plan, loop), false);
    }
}
