/* Computes a scalar where it is used, so that the loops between need not stay in their order:

       for (k = 0; k < n; k++) {                for (k = 0; k < n; k++)
           f = alpha * a[i][k];            =>       for (j = 0; j < m; j++)
           for (j = 0; j < m; j++)                      c[i][j] += alpha * a[i][k] * b[k][j];
               c[i][j] += f * b[k][j];
       }

   The operations are the same, and so are their results. Not so if the nest stores to `a`. */
#include "storage/storage.h"

enum {
    MOST_OPERATIONS = 12
};

/* The leaves that a statement gains, and the new variables of those that they replace. */
struct recipe {
    struct ao_scop *scop;
    const struct ao_statement *user;
    ao_nodes leaves;
    ao_ints from, to;
    int budget; /* of operations */
};

/* The one leaf that sets `variable`, else NULL. */
static struct ao_node *definition(struct ao_scop *scop, int variable)
{
    struct ao_node *found = NULL;
    AO_EACH (statement, scop->statements)
        AO_EACH (leaf, statement->leaves)
            AO_EACH (operation, leaf->operations) {
                if (operation->result != variable)
                    continue;
                if (found || leaf->operations.n > 1)
                    return NULL;
                found = leaf;
            }
    return found;
}

static bool is_stored_to(struct ao_scop *scop, struct ao_node *nest, struct ao_access *load)
{
    ao_accesses accesses = ao_accesses_in(scop, nest, NULL);
    AO_EACH (access, accesses)
        if (access->is_write && access->array == load->array)
            return true;
    return ao_may_overlap_unchecked(scop, (ao_accesses){&load, 1}, accesses);
}

static bool is_cheap_and_pure(struct ao_scop *scop, struct ao_node *leaf)
{
    struct ao_operation *operation = leaf->operations.at[0];
    ao_polys polys = ao_polys_of(scop, operation);
    AO_EACH (p, polys)
        if (ao_kinds(scop, p) & AO_SYMBOL_DATA)
            return false;
    if (operation->kind == AO_OPERATION_LOAD)
        return !operation->may_use_errno &&
               !is_stored_to(scop, ao_ancestor(leaf, 0), operation->read);
    if (operation->kind != AO_OPERATION_COMPUTE)
        return operation->kind == AO_OPERATION_ASSIGN;
    enum ao_op op = scop->fn->insns[operation->insn].op;
    return op != AO_OP_CALL && op != AO_OP_DIV && op != AO_OP_MOD;
}

static int renamed(const struct recipe *recipe, int variable)
{
    AO_EACH (old, recipe->from)
        if (old == variable)
            return recipe->to.at[old_at];
    return AO_NONE;
}

/* Adds the leaves that compute `variable`; false if they cannot be repeated. They must lie in loops
   that are still in the same iteration. */
static bool add_to_recipe(struct recipe *recipe, int variable)
{
    struct ao_scop *scop = recipe->scop;
    struct ao_node *user = recipe->user->leaves.at[0];
    if (renamed(recipe, variable) != AO_NONE)
        return true;
    struct ao_node *leaf = definition(scop, variable);
    if (!leaf || !leaf->depth || leaf->depth >= user->depth ||
        ao_common_loop(leaf, user) != leaf->parent || leaf->first_insn > user->first_insn ||
        --recipe->budget < 0 || !is_cheap_and_pure(scop, leaf))
        return false;
    struct ao_operation *operation = ao_copy_operation(scop, leaf->operations.at[0]);
    AO_EACH (input, operation->inputs) {
        if (input.kind != AO_OPERAND_VARIABLE)
            continue;
        if (!add_to_recipe(recipe, input.index))
            return false;
        operation->inputs.at[input_at].index = renamed(recipe, input.index);
    }
    operation->result = ao_new_variable(scop, scop->variables.at[variable]);
    AO_PUSH(&scop->pool, recipe->from, variable);
    AO_PUSH(&scop->pool, recipe->to, operation->result);
    AO_PUSH(&scop->pool, recipe->leaves, ao_new_leaf(scop, user, operation));
    return true;
}

static bool is_in_address(struct ao_scop *scop, const struct ao_statement *statement, int variable)
{
    ao_operations operations = ao_operations_of(scop, statement->leaves);
    AO_EACH (operation, operations) {
        ao_ints data = ao_data_read(scop, operation);
        if (ao_has_item(data, variable))
            return true;
    }
    return false;
}

static const struct ao_statement *with_recipes(struct ao_scop *scop,
                                               const struct ao_statement *statement)
{
    struct recipe recipe = {.scop = scop, .user = statement};
    ao_ints reads = {0};
    AO_EACH (variable, statement->reads) {
        struct recipe before = recipe;
        recipe.budget = MOST_OPERATIONS;
        if (!is_in_address(scop, statement, variable) && add_to_recipe(&recipe, variable))
            continue;
        recipe = before;
        AO_PUSH(&scop->pool, reads, variable);
    }
    if (!recipe.leaves.n)
        return statement;
    AO_EACH (leaf, statement->leaves) {
        struct ao_node *copy = ao_copy_leaf(scop, leaf);
        AO_EACH (operation, copy->operations)
            AO_EACH (input, operation->inputs)
                if (input.kind == AO_OPERAND_VARIABLE && renamed(&recipe, input.index) != AO_NONE)
                    operation->inputs.at[input_at].index = renamed(&recipe, input.index);
        AO_PUSH(&scop->pool, recipe.leaves, copy);
    }
    struct ao_statement *derived = ao_new_statement(scop, recipe.leaves, statement->number);
    derived->reads = reads;
    derived->writes = statement->writes;
    derived->errno_use = statement->errno_use;
    derived->recomputes = true;
    return derived;
}

static bool is_unused(const struct ao_scop *scop, const struct ao_statement *statement,
                      ao_trees leaves)
{
    AO_EACH (access, statement->accesses)
        if (access->is_write)
            return false;
    AO_EACH (variable, statement->writes)
        AO_EACH (leaf, leaves)
            if (!scop->private_depths[variable] ||
                (leaf->parent && ao_has_item(leaf->statement->reads, variable)))
                return false;
    return !statement->errno_use;
}

struct ao_tree *ao_recompute_scalars(struct ao_scop *scop, const struct ao_tree *root)
{
    struct ao_tree *copy = ao_copy_tree(scop, root);
    ao_trees leaves = ao_tree_leaves(scop, copy);
    AO_EACH (leaf, leaves)
        if (!leaf->statement->recomputes)
            leaf->statement = with_recipes(scop, leaf->statement);
    for (int i = leaves.n - 1; i >= 0; i--) {
        struct ao_tree *leaf = leaves.at[i];
        ao_trees *siblings = &leaf->parent->children;
        if (siblings->n == 1 || !is_unused(scop, leaf->statement, leaves))
            continue;
        for (int at = ao_tree_index(leaf) + 1; at < siblings->n; at++)
            siblings->at[at - 1] = siblings->at[at];
        siblings->n--;
        leaf->parent = NULL;
    }
    return copy;
}
