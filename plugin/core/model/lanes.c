/* Works out which values of a body differ between the lanes of a vector loop.

   An operation that has no vector form runs once for each lane. A branch that differs between lanes
   becomes selects, so both its arms run for all of them, and must do nothing that could be seen. */
#include "model/vectors.h"

static bool is_lane_type(struct ao_type type)
{
    return (type.kind == AO_TYPE_INTEGER || (type.kind == AO_TYPE_REAL && type.bits >= 32)) &&
           type.bits == 8 * type.bytes && type.bits <= 64;
}

bool ao_input_varies(const struct ao_lanes *lanes, struct ao_input input, int depth)
{
    return input.kind == AO_OPERAND_VARIABLE ? lanes->is_varying[input.index]
                                             : ao_poly_mentions(input.poly, depth);
}

bool ao_operation_varies(const struct ao_lanes *lanes, const struct ao_operation *operation,
                         int depth)
{
    AO_EACH (input, operation->inputs)
        if (ao_input_varies(lanes, input, depth))
            return true;
    return (operation->read && ao_poly_mentions(operation->read->address, depth)) ||
           (operation->write && ao_poly_mentions(operation->write->address, depth));
}

static bool has_varying_branch(const struct ao_lanes *lanes, const struct ao_node *leaf, int depth)
{
    AO_EACH (operation, leaf->operations)
        if (operation->kind == AO_OPERATION_BRANCH && ao_operation_varies(lanes, operation, depth))
            return true;
    return false;
}

static bool spread(struct ao_lanes *lanes, ao_nodes body, int depth)
{
    bool changed = false;
    AO_EACH (leaf, body) {
        bool is_masked = has_varying_branch(lanes, leaf, depth);
        AO_EACH (operation, leaf->operations)
            if (operation->result != AO_NONE && !lanes->is_varying[operation->result] &&
                (is_masked || ao_operation_varies(lanes, operation, depth)))
                changed = lanes->is_varying[operation->result] = true;
    }
    return changed;
}

static bool can_mask(const struct ao_scop *scop, const struct ao_node *leaf)
{
    const struct ao_operation *branch = leaf->operations.at[0];
    if (branch->kind != AO_OPERATION_BRANCH ||
        scop->fn->insns[branch->insn].flags & AO_INSN_IS_QUIET)
        return false;
    AO_EACH (operation, leaf->operations) {
        const struct ao_insn *insn =
            operation->kind == AO_OPERATION_COMPUTE ? &scop->fn->insns[operation->insn] : NULL;
        if (operation->read || operation->write ||
            (operation->kind == AO_OPERATION_BRANCH && operation != branch))
            return false;
        /* Signed arithmetic in the arm that a lane does not take might overflow. */
        if (insn && (insn->flags & AO_INSN_MAY_TRAP || insn->op == AO_OP_CALL ||
                     (scop->variables.at[operation->result].kind == AO_TYPE_INTEGER &&
                      !scop->variables.at[operation->result].wraps && insn->op != AO_OP_CONVERT)))
            return false;
        if (operation->result != AO_NONE &&
            scop->variables.at[operation->result].bits != branch->inputs.at[0].type.bits)
            return false;
    }
    return true;
}

static bool computes(const struct ao_scop *scop, const struct ao_operation *operation,
                     enum ao_op op)
{
    return operation->kind == AO_OPERATION_COMPUTE && scop->fn->insns[operation->insn].op == op &&
           !(scop->fn->insns[operation->insn].flags & AO_INSN_IS_QUIET);
}

/* A comparison's result is a mask if nothing reads it but selects that come later in the body. */
static void find_masks(struct ao_scop *scop, struct ao_lanes *lanes, ao_nodes body)
{
    bool *is_settled = AO_NEW(&scop->pool, bool, scop->variables.n);
    AO_EACH (leaf, body)
        AO_EACH (operation, leaf->operations) {
            ao_ints reads = ao_variables_read(scop, operation);
            bool selects = computes(scop, operation, AO_OP_SELECT) &&
                           ao_query_selects_by_flag(&scop->fn->insns[operation->insn]);
            AO_EACH (variable, reads) {
                is_settled[variable] = true;
                lanes->is_mask[variable] &=
                    selects && !variable_at && operation->inputs.at[0].kind == AO_OPERAND_VARIABLE;
            }
            int result = operation->result;
            if (result == AO_NONE)
                continue;
            lanes->is_mask[result] = !is_settled[result] && lanes->is_varying[result] &&
                                     leaf->operations.n == 1 &&
                                     computes(scop, operation, AO_OP_COMPARE);
            is_settled[result] = true;
        }
}

bool ao_makes_mask(const struct ao_lanes *lanes, const struct ao_operation *operation)
{
    return operation->result != AO_NONE && lanes->is_mask[operation->result];
}

bool ao_takes_mask(const struct ao_lanes *lanes, const struct ao_operation *operation)
{
    return operation->inputs.n && operation->inputs.at[0].kind == AO_OPERAND_VARIABLE &&
           lanes->is_mask[operation->inputs.at[0].index];
}

/* Half a vector of reals would compare whatever lies in the other half, and raise flags. */
static bool masks_fill_vectors(const struct ao_lanes *lanes, const struct ao_node *leaf, int depth,
                               int bytes)
{
    if (has_varying_branch(lanes, leaf, depth) &&
        leaf->operations.at[0]->inputs.at[0].type.bytes != bytes)
        return false;
    AO_EACH (operation, leaf->operations)
        if ((ao_makes_mask(lanes, operation) || ao_takes_mask(lanes, operation)) &&
            operation->inputs.at[operation->inputs.n - 1].type.bytes != bytes)
            return false;
    return true;
}

static bool has_varying_data(struct ao_scop *scop, const struct ao_lanes *lanes,
                             const struct ao_operation *operation)
{
    ao_ints data = ao_data_read(scop, operation);
    AO_EACH (variable, data)
        if (lanes->is_varying[variable])
            return true;
    return false;
}

/* The bytes of the widest value that `operation` needs a vector for; -1 if it cannot run in lanes.
 */
static int width_of(struct ao_scop *scop, const struct ao_lanes *lanes,
                    const struct ao_operation *operation, int depth)
{
    bool gives_vector = operation->result != AO_NONE && lanes->is_varying[operation->result];
    if (operation->kind == AO_OPERATION_MOVE || operation->kind == AO_OPERATION_BLOCK ||
        has_varying_data(scop, lanes, operation) || (operation->read && operation->read->rolling) ||
        (operation->write && operation->write->rolling))
        return -1;
    if (!gives_vector && !ao_operation_varies(lanes, operation, depth))
        return 0;
    if (operation->write &&
        (!operation->inputs.n || !ao_poly_mentions(operation->write->address, depth)))
        return -1;
    const struct ao_access *access = operation->read ? operation->read : operation->write;
    int widest = 0;
    for (int i = -2; i < operation->inputs.n; i++) {
        if ((i == -2 && !access) ||
            (i == -1 && (!gives_vector || ao_makes_mask(lanes, operation))) ||
            ((i == 0 || i == 1) && ao_takes_mask(lanes, operation)))
            continue;
        struct ao_type type = i == -2   ? access->type
                              : i == -1 ? scop->variables.at[operation->result]
                                        : operation->inputs.at[i].type;
        if (!is_lane_type(type))
            return -1;
        widest = type.bytes > widest ? type.bytes : widest;
    }
    return widest;
}

struct ao_lanes ao_analyse_lanes(struct ao_scop *scop, ao_nodes body, int depth)
{
    struct ao_lanes lanes = {0, AO_NEW(&scop->pool, bool, scop->variables.n),
                             AO_NEW(&scop->pool, bool, scop->variables.n)};
    int widest = 0;
    while (spread(&lanes, body, depth))
        continue;
    find_masks(scop, &lanes, body);
    AO_EACH (leaf, body) {
        if (has_varying_branch(&lanes, leaf, depth) && !can_mask(scop, leaf))
            return lanes;
        AO_EACH (operation, leaf->operations) {
            int width = width_of(scop, &lanes, operation, depth);
            if (width < 0)
                return lanes;
            widest = width > widest ? width : widest;
        }
    }
    int count = widest ? scop->target->vector_bytes / widest : 0;
    AO_EACH (leaf, body)
        if (!masks_fill_vectors(&lanes, leaf, depth, widest))
            return lanes;
    lanes.count = count > 1 ? count : 0;
    return lanes;
}

/* An idle lane is to repeat one that runs, so all that differs between them must be loaded. */
static bool can_idle(const struct ao_scop *scop, const struct ao_lanes *lanes,
                     const struct ao_operation *operation, int depth)
{
    const struct ao_access *access = operation->read ? operation->read : operation->write;
    AO_EACH (input, operation->inputs)
        if (input.kind != AO_OPERAND_VARIABLE && ao_input_varies(lanes, input, depth))
            return false;
    if (!access || !ao_poly_mentions(access->address, depth))
        return operation->kind != AO_OPERATION_COMPUTE ||
               !ao_operation_varies(lanes, operation, depth) ||
               ao_has_vector_form(scop, lanes, operation);
    return ao_poly_equal(ao_poly_coefficient(access->address, depth), access->size) &&
           access->type.bytes * lanes->count == scop->target->vector_bytes &&
           ao_query_masked_access(access->type, lanes->count);
}

int ao_masked_lanes(struct ao_scop *scop, const struct ao_tree *loop, ao_nodes body)
{
    if (loop->kind != AO_LOOP_VECTOR)
        return 0;
    struct ao_lanes lanes = ao_analyse_lanes(scop, body, loop->depth);
    if (!lanes.count || loop->size % lanes.count)
        return 0;
    bool has_vector_access = false;
    ao_operations operations = ao_operations_of(scop, body);
    AO_EACH (operation, operations) {
        if (!can_idle(scop, &lanes, operation, loop->depth))
            return 0;
        has_vector_access |= operation->read || operation->write
                                 ? ao_operation_varies(&lanes, operation, loop->depth)
                                 : false;
    }
    return has_vector_access ? lanes.count : 0;
}

bool ao_has_vector_form(const struct ao_scop *scop, const struct ao_lanes *lanes,
                        const struct ao_operation *operation)
{
    if (ao_makes_mask(lanes, operation) || ao_takes_mask(lanes, operation))
        return true;
    if (operation->result == AO_NONE || operation->sets_errno ||
        scop->variables.at[operation->result].bytes * lanes->count != scop->target->vector_bytes)
        return false;
    return ao_query_vector_form(&scop->fn->insns[operation->insn], lanes->count);
}
