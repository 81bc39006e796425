/* Spells out what a plan only describes: the loads and stores around a loop that keeps an element
   in a register, the slide of a window, the bounds of collapsed loops, and those of kernels. */
#include "codegen/codegen.h"

#include "model/context.h"
#include "model/relations.h"

#include <isl/constraint.h>

struct spelling {
    struct ao_scop *scop;
    struct ao_code code;
};

static isl_set *outer_iterations(isl_set *domain, int depth)
{
    return isl_set_project_out(isl_set_copy(domain), isl_dim_set, depth,
                               isl_set_dim(domain, isl_dim_set) - depth);
}

static isl_set *domain_of(struct ao_scop *scop, const struct ao_tree *leaf)
{
    isl_set *domain = ao_leaf_domain(scop, leaf);
    int depth = leaf->depth;
    while (depth && ao_tree_ancestor(leaf, depth - 1)->collapsed_last)
        depth--;
    if (depth < leaf->depth)
        domain = ao_keep(scop, outer_iterations(domain, depth));
    for (; depth < leaf->depth; depth++)
        domain = ao_loop_domain(scop, domain, depth, ao_tree_ancestor(leaf, depth)->collapsed_last);
    return domain;
}

static void append(struct ao_scop *scop, struct ao_node *parent, struct ao_node *node,
                   isl_set *domain)
{
    node->parent = parent;
    node->depth = parent->depth + 1;
    node->domain = domain;
    AO_PUSH(&scop->pool, parent->children, node);
}

static void append_operation(struct ao_scop *scop, struct ao_node *parent,
                             struct ao_operation *operation, isl_set *domain)
{
    append(scop, parent, ao_new_leaf(scop, parent, operation), domain);
}

static struct ao_access *copy_of(struct ao_scop *scop, const struct ao_access *access)
{
    struct ao_access *copy = AO_NEW(&scop->pool, struct ao_access, 1);
    *copy = *access;
    return copy;
}

/* Loads the register before `loop`, or stores it after. */
static void append_transfer(struct ao_scop *scop, struct ao_node *parent,
                            const struct ao_promotion *promotion, bool is_store)
{
    const struct ao_access *witness = promotion->witness;
    struct ao_operation *operation =
        ao_new_operation(scop, is_store ? AO_OPERATION_STORE : AO_OPERATION_LOAD, AO_NONE);
    operation->location = witness->operation->location;
    if (is_store) {
        operation->write = copy_of(scop, witness);
        AO_PUSH(&scop->pool, operation->inputs, ao_variable_input(scop, promotion->variable));
    } else {
        operation->read = copy_of(scop, witness);
        operation->result = promotion->variable;
    }
    isl_set *domain = outer_iterations(domain_of(scop, witness->leaf->place), parent->depth + 1);
    append_operation(scop, parent, operation, ao_keep(scop, domain));
}

static void use_registers(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (promotion, loop->place->promotions)
        AO_EACH (access, accesses)
            if (ao_is_promoted_by(&promotion, access))
                ao_access_variable(scop, access, promotion.variable);
}

static void append_slide(struct ao_scop *scop, struct ao_node *loop,
                         const struct ao_mapping *mapping)
{
    struct ao_operation *slide = ao_new_operation(scop, AO_OPERATION_BLOCK, AO_NONE);
    struct ao_access end = {.array = mapping->target,
                            .operation = slide,
                            .address = ao_symbol_poly(scop, mapping->target->base),
                            .size = ao_number(scop, mapping->slide_bytes)};
    slide->write = copy_of(scop, &end);
    slide->read = copy_of(scop, &end);
    slide->read->address = ao_poly_offset(end.address, mapping->slide_by);
    isl_set *strips = NULL;
    AO_EACH (slot, mapping->slots) {
        isl_set *some = outer_iterations(ao_leaf_domain(scop, slot.leaf), loop->depth + 1);
        strips = slot_at ? isl_set_union(strips, some) : some;
    }
    append_operation(scop, loop, slide,
                     ao_keep(scop, isl_set_coalesce(isl_set_remove_divs(strips))));
}

struct gathering {
    struct ao_scop *scop;
    ao_polys constraints;
};

static isl_stat add_constraint(isl_constraint *constraint, void *user)
{
    struct gathering *gathering = user;
    ao_poly p = ao_poly_of_aff(gathering->scop, isl_constraint_get_aff(constraint));
    AO_PUSH(&gathering->scop->pool, gathering->constraints, p);
    if (isl_constraint_is_equality(constraint) == isl_bool_true)
        AO_PUSH(&gathering->scop->pool, gathering->constraints, ao_poly_scale(p, -1));
    isl_constraint_free(constraint);
    return p ? isl_stat_ok : isl_stat_error;
}

static isl_stat add_constraints(isl_basic_set *piece, void *user)
{
    isl_stat status = isl_basic_set_dim(piece, isl_dim_div)
                          ? isl_stat_error
                          : isl_basic_set_foreach_constraint(piece, add_constraint, user);
    isl_basic_set_free(piece);
    return status;
}

/* False if the lanes do not all run in one polyhedron. They are then loops like any other. */
static bool append_kernel(struct spelling *s, struct ao_node *parent, const struct ao_tree *loop)
{
    struct ao_scop *scop = s->scop;
    const struct ao_tree *innermost = ao_innermost_lanes(loop);
    isl_set *domain = ao_leaf_domain(scop, innermost->children.at[0]);
    AO_EACH (leaf, innermost->children)
        if (!ao_are_equal(scop, domain, ao_leaf_domain(scop, leaf)))
            return false;
    struct gathering gathering = {.scop = scop};
    if (isl_set_n_basic_set(domain) != 1 ||
        isl_set_foreach_basic_set(domain, add_constraints, &gathering) != isl_stat_ok)
        return false;
    struct ao_kernel kernel = {loop, innermost, ao_body(scop, s->code.plan, loop),
                               gathering.constraints};
    AO_PUSH(&scop->pool, s->code.kernels, kernel);
    struct ao_node *node = AO_NEW(&scop->pool, struct ao_node, 1);
    node->place = loop;
    node->operations = ao_operations_of(scop, kernel.body);
    append(scop, parent, node,
           ao_keep(scop, isl_set_remove_dims(isl_set_copy(domain), isl_dim_set, loop->depth,
                                             innermost->depth + 1 - loop->depth)));
    return true;
}

static void append_children(struct spelling *s, struct ao_node *parent, const struct ao_tree *tree);

static void append_loop(struct spelling *s, struct ao_node *parent, const struct ao_tree *tree)
{
    struct ao_scop *scop = s->scop;
    struct ao_node *loop = AO_NEW(&scop->pool, struct ao_node, 1);
    *loop = (struct ao_node){.is_loop = true,
                             .depth = tree->depth,
                             .place = tree,
                             .location = ao_source_loop(tree)->location};
    append_children(s, loop, tree);
    if (!loop->children.n)
        return;
    AO_EACH (mapping, s->code.plan->mappings)
        if (mapping->scope == tree && mapping->slide_bytes)
            append_slide(scop, loop, mapping);
    bool has_registers = ao_holds_no_loop(tree);
    AO_EACH (promotion, tree->promotions)
        if (has_registers)
            append_transfer(scop, parent, &promotion, false);
    append(scop, parent, loop, NULL);
    if (has_registers)
        use_registers(scop, loop);
    AO_EACH (promotion, tree->promotions)
        if (has_registers && promotion.witness->is_write)
            append_transfer(scop, parent, &promotion, true);
}

static void append_children(struct spelling *s, struct ao_node *parent, const struct ao_tree *tree)
{
    struct ao_scop *scop = s->scop;
    isl_set *collapsed = NULL;
    AO_EACH (child, tree->children) {
        const struct ao_node *call = ao_untouched_call(scop, s->code.plan, child);
        if (child->statement) {
            isl_set *domain = collapsed ? collapsed : domain_of(scop, child);
            collapsed = tree->collapsed_last ? domain : NULL;
            ao_nodes body = ao_body(scop, s->code.plan, child);
            AO_EACH (leaf, body)
                append(scop, parent, ao_copy_leaf(scop, leaf), domain);
        } else if (call) {
            if (!call->operations.at[0]->is_implicit_fill)
                append(scop, parent, ao_copy_leaf(scop, call), call->domain);
        } else if (child->kind != AO_LOOP_PLAIN || !ao_innermost_lanes(child) ||
                   !append_kernel(s, parent, child)) {
            append_loop(s, parent, child);
        }
    }
}

struct ao_code ao_spell_out(struct ao_scop *scop, const struct ao_plan *plan)
{
    struct spelling s = {scop, {.plan = plan, .root = AO_NEW(&scop->pool, struct ao_node, 1)}};
    *s.code.root = (struct ao_node){.is_loop = true, .depth = -1, .place = plan->root};
    append_children(&s, s.code.root, plan->root);
    ao_rejoin_rows(scop, s.code.root);
    return s.code;
}
