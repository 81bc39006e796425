/* Builds the tree: a leaf for each instruction, with values passed in variables.

   A PHI becomes an assignment to its `incoming` variable at the end of each predecessor, and one
   from that at its own place, unless they share a variable. A value that is a polynomial is
   computed afresh where it is used. */
#include "extract/trace.h"
#include "support/allocators.h"

struct growth {
    struct ao_scop *scop;
    struct ao_node *loop;
    struct ao_node *open_leaf; /* while in the arms of a branch on data */
    int block, insn;
};

int ao_variable_of(struct ao_scop *scop, int value)
{
    struct ao_traced_value *names = ao_names_of(scop, value);
    if (names->web != AO_NONE && names->web != value)
        return ao_variable_of(scop, names->web);
    if (names->variable == AO_NONE)
        names->variable = ao_new_variable(scop, scop->fn->values[value].type);
    return names->variable;
}

static int incoming_variable(struct ao_scop *scop, int phi_result)
{
    struct ao_traced_value *names = ao_names_of(scop, phi_result);
    if (names->web != AO_NONE)
        return ao_variable_of(scop, phi_result);
    if (names->incoming == AO_NONE)
        names->incoming = ao_new_variable(scop, scop->fn->values[phi_result].type);
    return names->incoming;
}

static struct ao_input poly_input(ao_poly p, struct ao_type type)
{
    return (struct ao_input){AO_OPERAND_POLY, AO_NONE, p, type};
}

int ao_passed_on(const struct ao_scop *scop, int value)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_insn *phi =
        ao_defined_on_path(scop, value) ? &fn->insns[fn->values[value].def] : NULL;
    if (!phi || phi->op != AO_OP_PHI || ao_is_loop_header(fn, phi->block))
        return value;
    int only = AO_NONE;
    for (int i = 0; i < phi->n_args; i++) {
        if (!ao_edge_on_path(scop, fn->blocks[phi->block].preds[i], phi->block))
            continue;
        if (only != AO_NONE && only != phi->args[i])
            return value;
        only = phi->args[i];
    }
    only = ao_passed_on(scop, only);
    bool is_steady =
        !ao_defined_on_path(scop, only) ||
        ao_loop_contains(fn, fn->blocks[fn->insns[fn->values[only].def].block].loop, phi->block);
    return is_steady ? only : value;
}

static struct ao_input input_for(struct ao_scop *scop, int value, int block)
{
    const struct ao_function *fn = scop->fn;
    value = ao_passed_on(scop, value);
    struct ao_type type = fn->values[value].type;
    if (!ao_defined_on_path(scop, value))
        return (struct ao_input){AO_OPERAND_OUTSIDE, value, NULL, type};
    /* Arithmetic next to its use is kept as written, with its narrow types. */
    const struct ao_insn *def = &fn->insns[fn->values[value].def];
    bool is_near = fn->blocks[def->block].loop == fn->blocks[block].loop &&
                   ao_depth_of(scop, block) && !scop->survey->is_loop_buffer[fn->values[value].def];
    bool was_evaluated = scop->survey->values[value].stamp == scop->survey->stamp;
    if ((!is_near || def->op == AO_OP_PHI || def->op == AO_OP_LOAD) &&
        (type.kind <= AO_TYPE_POINTER || was_evaluated)) {
        struct ao_meaning meaning = ao_evaluate(scop, value, block);
        if (!(ao_kinds(scop, meaning.poly) & AO_SYMBOL_DATA) && ao_is_settled(meaning.need))
            return poly_input(meaning.poly, type);
    }
    return ao_variable_input(scop, ao_variable_of(scop, value));
}

static void add_input(struct growth *g, struct ao_operation *operation, int value)
{
    AO_PUSH(&g->scop->pool, operation->inputs, input_for(g->scop, value, g->block));
}

static void append(struct growth *g, struct ao_operation *operation)
{
    struct ao_scop *scop = g->scop;
    if (operation->kind == AO_OPERATION_ASSIGN &&
        operation->inputs.at[0].kind == AO_OPERAND_VARIABLE &&
        operation->inputs.at[0].index == operation->result)
        return;
    if (!g->open_leaf) {
        struct ao_node place = {.parent = g->loop,
                                .depth = g->loop->depth + 1,
                                .first_insn = g->insn,
                                .last_insn = g->insn,
                                .location = operation->location,
                                .block = g->block};
        AO_PUSH(&scop->pool, g->loop->children, ao_new_leaf(scop, &place, operation));
        return;
    }
    AO_PUSH(&scop->pool, g->open_leaf->operations, operation);
    g->open_leaf->last_insn = g->insn;
    struct ao_access *accesses[] = {operation->read, operation->write};
    for (int i = 0; i < 2; i++)
        if (accesses[i]) {
            accesses[i]->leaf = g->open_leaf;
            accesses[i]->is_conditional = true;
        }
}

static struct ao_access *new_access(struct growth *g, struct ao_operation *operation,
                                    const struct ao_memref *ref, bool is_write)
{
    if (!ref)
        return NULL;
    struct ao_access *access = AO_NEW(&g->scop->pool, struct ao_access, 1);
    *access = (struct ao_access){.operation = operation,
                                 .is_write = is_write,
                                 .address = ao_evaluate_address(g->scop, ref, g->block).poly,
                                 .size = ao_number(g->scop, ref->size),
                                 .type = ref->type,
                                 .ref = ref};
    return access;
}

static struct ao_access *block_access(struct growth *g, struct ao_operation *operation, int arg)
{
    const struct ao_insn *call = &g->scop->fn->insns[g->insn];
    if (g->scop->fn->values[call->args[arg]].type.kind != AO_TYPE_POINTER)
        return NULL;
    struct ao_memref *ref = AO_NEW(&g->scop->pool, struct ao_memref, 1);
    ref->base = call->args[arg];
    struct ao_access *access = new_access(g, operation, ref, arg == 0);
    access->size = ao_evaluate(g->scop, call->args[2], g->block).poly;
    return access;
}

static void add_buffer(struct growth *g, const struct ao_insn *call)
{
    struct ao_scop *scop = g->scop;
    struct ao_allocation allocation;
    ao_allocation_of(scop->fn, call, &allocation);
    struct ao_buffer *buffer = AO_NEW(&scop->pool, struct ao_buffer, 1);
    *buffer =
        (struct ao_buffer){.symbol = ao_poly_as_symbol(ao_opaque_meaning(scop, call->result).poly),
                           .allocation = g->insn,
                           .release = AO_NONE,
                           .zeroes = allocation.zeroes};
    for (int i = 0; i < call->n_args; i++)
        AO_PUSH(&scop->pool, buffer->args, ao_evaluate(scop, call->args[i], g->block).poly);
    buffer->bytes = ao_evaluate(scop, allocation.size, g->block).poly;
    if (allocation.count != AO_NONE)
        buffer->bytes =
            ao_poly_mul(buffer->bytes, ao_evaluate(scop, allocation.count, g->block).poly);
    AO_PUSH(&scop->pool, scop->buffers, buffer);
}

static void add_release(struct growth *g, struct ao_operation *operation)
{
    struct ao_scop *scop = g->scop;
    AO_PUSH(&scop->pool, scop->releases, operation);
    AO_EACH (buffer, scop->buffers)
        if (ao_poly_as_symbol(operation->inputs.at[0].poly) == buffer->symbol)
            buffer->release = g->insn;
}

static enum ao_operation_kind kind_of(const struct ao_scop *scop, int insn)
{
    switch (scop->fn->insns[insn].op) {
    case AO_OP_PHI:
    case AO_OP_ADDRESS:
        return AO_OPERATION_ASSIGN;
    case AO_OP_LOAD:
        return AO_OPERATION_LOAD;
    case AO_OP_STORE:
        return AO_OPERATION_STORE;
    case AO_OP_MOVE:
        return AO_OPERATION_MOVE;
    default:
        return scop->survey->roles[insn] == AO_ROLE_BLOCK_CALL ? AO_OPERATION_BLOCK
                                                               : AO_OPERATION_COMPUTE;
    }
}

/* A block call returns its target. That gets an operation of its own, as the call may become a loop
   or be deleted. */
static void add_block_result(struct growth *g, const struct ao_insn *call)
{
    struct ao_operation *copy = ao_new_operation(g->scop, AO_OPERATION_ASSIGN, g->insn);
    copy->result = ao_variable_of(g->scop, call->result);
    add_input(g, copy, call->args[0]);
    append(g, copy);
}

static void add_insn(struct growth *g)
{
    struct ao_scop *scop = g->scop;
    const struct ao_insn *insn = &scop->fn->insns[g->insn];
    if (scop->survey->roles[g->insn] == AO_ROLE_ALLOCATION) {
        add_buffer(g, insn);
        return;
    }
    struct ao_operation *operation = ao_new_operation(scop, kind_of(scop, g->insn), g->insn);
    if (insn->result != AO_NONE && operation->kind == AO_OPERATION_BLOCK)
        add_block_result(g, insn);
    else if (insn->result != AO_NONE)
        operation->result = ao_variable_of(scop, insn->result);
    if (insn->op == AO_OP_PHI) {
        AO_PUSH(&scop->pool, operation->inputs,
                ao_variable_input(scop, incoming_variable(scop, insn->result)));
    } else if (insn->op == AO_OP_ADDRESS) {
        AO_PUSH(&scop->pool, operation->inputs,
                poly_input(ao_evaluate_address(scop, insn->read, g->block).poly,
                           scop->fn->values[insn->result].type));
    } else if (operation->kind == AO_OPERATION_BLOCK) {
        operation->write = block_access(g, operation, 0);
        operation->read = block_access(g, operation, 1);
        if (!operation->read)
            add_input(g, operation, insn->args[1]);
    } else {
        for (int i = 0; i < insn->n_args; i++)
            add_input(g, operation, insn->args[i]);
        operation->read = new_access(g, operation, insn->read, false);
        operation->write = new_access(g, operation, insn->write, true);
    }
    operation->sets_errno = insn->op == AO_OP_CALL && insn->flags & AO_CALL_ERRNO;
    scop->sets_errno |= operation->sets_errno;
    if (scop->survey->roles[g->insn] == AO_ROLE_RELEASE)
        add_release(g, operation);
    else
        append(g, operation);
}

static void feed_phis(struct growth *g, int next)
{
    struct ao_scop *scop = g->scop;
    const struct ao_block *target = &scop->fn->blocks[next];
    int from = 0;
    while (target->preds[from] != g->block)
        from++;
    for (const struct ao_insn *phi = &scop->fn->insns[target->first]; phi->op == AO_OP_PHI; phi++) {
        struct ao_operation *operation = ao_new_operation(scop, AO_OPERATION_ASSIGN, AO_NONE);
        operation->result = incoming_variable(scop, phi->result);
        add_input(g, operation, phi->args[from]);
        append(g, operation);
    }
}

static void add_label(struct growth *g)
{
    struct ao_operation *label = ao_new_operation(g->scop, AO_OPERATION_LABEL, AO_NONE);
    label->labels[0] = g->block;
    append(g, label);
}

static void end_block(struct growth *g)
{
    struct ao_scop *scop = g->scop;
    const struct ao_block *block = &scop->fn->blocks[g->block];
    const struct ao_insn *last = &scop->fn->insns[block->last];
    for (int i = 0; i < block->n_succs; i++)
        if (ao_edge_on_path(scop, g->block, block->succs[i]))
            feed_phis(g, block->succs[i]);
    if (!g->open_leaf && !ao_traced(scop, g->block)->branches_on_data)
        return;
    enum ao_way way = ao_traced(scop, g->block)->way;
    struct ao_operation *jump = ao_new_operation(
        scop, way == AO_WAY_BOTH ? AO_OPERATION_BRANCH : AO_OPERATION_JUMP, block->last);
    for (int i = 0; i < block->n_succs; i++)
        jump->labels[i] = block->succs[way == AO_WAY_BOTH ? i : (int)way];
    for (int i = 0; way == AO_WAY_BOTH && i < last->n_args; i++)
        add_input(g, jump, last->args[i]);
    append(g, jump);
    if (!g->open_leaf)
        g->open_leaf = g->loop->children.at[g->loop->children.n - 1];
}

static void enter_loop(struct growth *g, int loop)
{
    struct ao_scop *scop = g->scop;
    const struct ao_loop *l = &scop->fn->loops[loop];
    struct ao_node *node = ao_new_loop(scop, g->loop);
    node->loop = loop;
    node->location = l->location;
    node->first_insn = scop->fn->blocks[l->header].first;
    node->last_insn = scop->fn->blocks[l->last_block].last;
    node->last = ao_last_iteration(scop, loop).poly;
    scop->survey->traced_loops[loop].node = node;
    struct ao_node *outermost = ao_is_collapsed(scop, loop) ? ao_insert_rows(scop, node) : node;
    AO_PUSH(&scop->pool, g->loop->children, outermost);
    g->loop = node;
}

static bool add_block(struct growth *g)
{
    struct ao_scop *scop = g->scop;
    const struct ao_function *fn = scop->fn;
    g->insn = ao_first_insn(scop, g->block);
    if (g->open_leaf) {
        int merge = ao_traced(scop, g->open_leaf->block)->merge;
        if (g->block != merge && ao_traced(scop, g->block)->head != g->open_leaf->block)
            return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, g->insn);
        add_label(g);
        if (g->block == merge)
            g->open_leaf = NULL;
    }
    while (g->loop->parent && !ao_loop_contains(fn, g->loop->loop, g->block))
        g->loop = g->loop->parent;
    if (ao_depth_of(scop, g->block) && ao_is_loop_header(fn, g->block))
        enter_loop(g, fn->blocks[g->block].loop);
    for (; g->insn <= ao_last_insn(scop, g->block); g->insn++)
        if (g->insn == fn->blocks[g->block].last)
            end_block(g);
        else if (fn->insns[g->insn].op != AO_OP_CLOBBER)
            add_insn(g);
    return true;
}

static void find_live_outs(struct ao_scop *scop)
{
    int end = scop->fn->insns[scop->end].block;
    AO_EACH (block, scop->trace->blocks)
        for (int i = ao_first_insn(scop, block); i <= ao_last_insn(scop, block); i++) {
            int value = scop->fn->insns[i].result;
            if (value != AO_NONE && ao_is_live_out(scop, value))
                AO_PUSH(&scop->pool, scop->live_outs,
                        ((struct ao_live_out){value, input_for(scop, value, end)}));
        }
}

bool ao_build_tree(struct ao_scop *scop)
{
    struct growth growth = {.scop = scop, .loop = ao_new_loop(scop, NULL)};
    scop->root = growth.loop;
    ao_coalesce_phis(scop);
    AO_EACH (block, scop->trace->blocks) {
        growth.block = block;
        if (!add_block(&growth))
            return false;
    }
    find_live_outs(scop);
    AO_EACH (symbol, scop->symbols)
        if (symbol.kind == AO_SYMBOL_DATA)
            scop->symbols.at[symbol_at].variable = ao_variable_of(scop, symbol.value);
    ao_remove_dead_code(scop);
    return !scop->trace->wants_retry;
}

static void resolve(struct ao_scop *scop, ao_poly *p)
{
    if (*p && !(*p = ao_resolve(scop, *p)))
        ao_fail(scop, AO_REFUSE_REGION_TOO_LARGE, AO_NONE);
}

void ao_resolve_tree(struct ao_scop *scop)
{
    ao_nodes loops = ao_loops(scop, scop->root);
    ao_operations operations = ao_operations_in(scop, scop->root);
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (loop, loops)
        resolve(scop, &loop->last);
    AO_EACH (operation, operations)
        for (int i = 0; i < operation->inputs.n; i++)
            resolve(scop, &operation->inputs.at[i].poly);
    AO_EACH (access, accesses) {
        resolve(scop, &access->address);
        resolve(scop, &access->size);
    }
}
