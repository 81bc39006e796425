/* Drops the copy that a loop makes of a scalar for the code after it, if it carries the same value:

       for (y = 0; y < h; y++) {            for (y = 0; y < h; y++) {
           v = f(carried);                      v = f(carried);
           last = v;                  =>        carried = v;
           carried = v;                     }
       }                                    use(carried);
       use(last);

   In strips, each of the two would need an array, and a store in every iteration. */
#include "extract/trace.h"

/* Where the region sets and reads a variable, as seen from one loop. */
struct uses {
    int sets_before, sets_within, sets_after;
    bool is_read_elsewhere; /* than after the loop, in the same iteration of the one around it */
};

static struct uses uses_of(struct ao_scop *scop, struct ao_node *loop, int variable)
{
    struct uses uses = {0};
    ao_nodes leaves = ao_leaves(scop, scop->root);
    bool is_past = false;
    AO_EACH (leaf, leaves) {
        is_past |= leaf->parent == loop;
        bool is_after =
            is_past && leaf->parent != loop && ao_common_loop(leaf, loop) == loop->parent;
        AO_EACH (operation, leaf->operations) {
            bool sets = operation->result == variable;
            uses.sets_before += sets && !is_past;
            uses.sets_within += sets && leaf->parent == loop;
            uses.sets_after += sets && is_past && leaf->parent != loop;
            uses.is_read_elsewhere |=
                ao_has_item(ao_data_read(scop, operation), variable) ||
                (!is_after && ao_has_item(ao_variables_read(scop, operation), variable));
        }
    }
    AO_EACH (out, scop->live_outs)
        uses.is_read_elsewhere |=
            out.input.kind == AO_OPERAND_VARIABLE && out.input.index == variable;
    AO_EACH (release, scop->releases)
        uses.is_read_elsewhere |= ao_has_item(ao_variables_read(scop, release), variable);
    return uses;
}

static const struct ao_operation *copy_in(const struct ao_node *leaf)
{
    const struct ao_operation *operation = leaf->operations.at[0];
    return operation->kind == AO_OPERATION_ASSIGN &&
                   operation->inputs.at[0].kind == AO_OPERAND_VARIABLE
               ? operation
               : NULL;
}

/* A later copy of the same value, that nothing overwrites until the loop is entered again. */
static int twin_of(struct ao_scop *scop, struct ao_node *loop, int at)
{
    const struct ao_operation *own = copy_in(loop->children.at[at]);
    for (int i = at + 1; i < loop->children.n; i++) {
        const struct ao_operation *other = copy_in(loop->children.at[i]);
        if (!other || other->result == own->inputs.at[0].index)
            break;
        if (other->inputs.at[0].index != own->inputs.at[0].index ||
            loop->children.at[i]->domain != loop->children.at[at]->domain ||
            scop->variables.at[other->result].handle != scop->variables.at[own->result].handle)
            continue;
        struct uses uses = uses_of(scop, loop, other->result);
        if (uses.sets_within == 1 && !uses.sets_after)
            return other->result;
    }
    return AO_NONE;
}

static bool drop_copy(struct ao_scop *scop, struct ao_node *loop, int at)
{
    struct ao_node *leaf = loop->children.at[at];
    int twin = copy_in(leaf) && leaf->domain == loop->domain ? twin_of(scop, loop, at) : AO_NONE;
    if (twin == AO_NONE)
        return false;
    int variable = copy_in(leaf)->result;
    struct uses uses = uses_of(scop, loop, variable);
    if (uses.sets_before || uses.sets_within > 1 || uses.sets_after || uses.is_read_elsewhere)
        return false;
    ao_remove_child(leaf);
    ao_operations operations = ao_operations_in(scop, loop->parent);
    AO_EACH (operation, operations)
        AO_EACH (input, operation->inputs)
            if (input.kind == AO_OPERAND_VARIABLE && input.index == variable)
                operation->inputs.at[input_at].index = twin;
    return true;
}

void ao_drop_exit_copies(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        for (int i = 0; loop->depth && ao_is_innermost(loop) && i < loop->children.n;)
            i += !drop_copy(scop, loop, i);
}
