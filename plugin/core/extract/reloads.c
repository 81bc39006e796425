/* Loads an element again rather than carry it to the next iteration, if the loop then vectorises:

       for (i = 0; i < n; i++) {            for (i = 0; i < n; i++) {
           next = a[i + 1];           =>        if (i > 0)
           b[i] = next - here;                      here = a[i];
           here = next;                         b[i] = a[i + 1] - here;
       }                                    }

   GCC itself makes such loops of stencils. Not so if the region stores to `a`. */
#include "extract/trace.h"
#include "model/relations.h"
#include "model/vectors.h"

static int copied_variable(const struct ao_node *leaf)
{
    const struct ao_operation *operation = leaf->operations.at[0];
    bool copies = operation->kind == AO_OPERATION_ASSIGN &&
                  operation->inputs.at[0].kind == AO_OPERAND_VARIABLE;
    return copies ? operation->inputs.at[0].index : AO_NONE;
}

static ao_nodes leaves_that_set(struct ao_scop *scop, const struct ao_node *loop, int variable)
{
    ao_nodes found = {0};
    AO_EACH (leaf, loop->children)
        AO_EACH (operation, leaf->operations)
            if (operation->result == variable)
                AO_PUSH(&scop->pool, found, leaf);
    return found;
}

/* Whether `leaf` would give the same result an iteration later. */
static bool can_repeat(struct ao_scop *scop, const struct ao_node *leaf)
{
    const struct ao_operation *operation = leaf->operations.at[0];
    if (operation->kind == AO_OPERATION_LOAD)
        return !operation->read->array->is_written && !operation->may_use_errno &&
               !(ao_kinds(scop, operation->read->address) & AO_SYMBOL_DATA);
    return copied_variable(leaf) != AO_NONE &&
           !leaves_that_set(scop, leaf->parent, copied_variable(leaf)).n;
}

static struct ao_node *copy_within(struct ao_scop *scop, const struct ao_node *leaf,
                                   isl_set *domain)
{
    struct ao_node *copy = ao_new_leaf(scop, leaf, ao_copy_operation(scop, leaf->operations.at[0]));
    copy->domain = ao_keep(scop, domain);
    return copy;
}

/* The leaves that give `phi` its value without the iteration before; none if there are none. */
static ao_nodes replacement(struct ao_scop *scop, const struct ao_node *phi,
                            const struct ao_node *feed)
{
    const struct ao_node *loop = phi->parent;
    ao_nodes sources = leaves_that_set(scop, loop, copied_variable(feed)), leaves = {0};
    ao_poly *counters = ao_identity_counters(scop);
    counters[loop->depth] = ao_poly_offset(counters[loop->depth], -1);
    AO_EACH (source, sources) {
        if (!can_repeat(scop, source))
            return (ao_nodes){0};
        struct ao_node *again = copy_within(scop, source, isl_set_copy(source->domain));
        ao_compose_node(scop, again, counters);
        again->domain = ao_keep(
            scop, isl_set_intersect(isl_set_copy(again->domain), isl_set_copy(phi->domain)));
        again->operations.at[0]->result = phi->operations.at[0]->result;
        AO_PUSH(&scop->pool, leaves, again);
    }
    if (leaves.n)
        AO_PUSH(
            &scop->pool, leaves,
            copy_within(scop, phi,
                        isl_set_fix_si(isl_set_copy(phi->domain), isl_dim_set, loop->depth, 0)));
    return leaves;
}

static bool is_header_phi(const struct ao_scop *scop, const struct ao_node *leaf)
{
    int insn = leaf->operations.at[0]->insn;
    return insn != AO_NONE && scop->fn->insns[insn].op == AO_OP_PHI &&
           scop->fn->insns[insn].block == scop->fn->loops[leaf->parent->loop].header;
}

/* Gives the loop a new list of children, and leaves the old one as it was. */
static bool reload_one(struct ao_scop *scop, struct ao_node *loop)
{
    AO_EACH (phi, loop->children) {
        if (!is_header_phi(scop, phi) || copied_variable(phi) == AO_NONE)
            continue;
        ao_nodes feeds = leaves_that_set(scop, loop, copied_variable(phi)), body = {0};
        if (feeds.n != 1 || copied_variable(feeds.at[0]) == AO_NONE)
            continue;
        ao_nodes leaves = replacement(scop, phi, feeds.at[0]);
        if (!leaves.n)
            continue;
        AO_EACH (child, loop->children)
            for (int i = 0; i < (child == phi ? leaves.n : child != feeds.at[0]); i++)
                AO_PUSH(&scop->pool, body, child == phi ? leaves.at[i] : child);
        loop->children = body;
        return true;
    }
    return false;
}

void ao_reload_carried_elements(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops) {
        ao_nodes before = loop->children;
        while (ao_is_innermost(loop) && reload_one(scop, loop))
            continue;
        if (loop->children.at == before.at)
            continue;
        ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
        if (ao_body_class(scop, loop->children, 0) == AO_VECTOR &&
            !ao_may_overlap_unchecked(scop, accesses, accesses))
            ao_require_no_alias(scop, accesses, accesses);
        else
            loop->children = before;
    }
}
