/* Code for isl's AST. Its arithmetic is signed 64-bit, on parameters that the guard has bounded. */
#include "codegen/lowering.h"

#include "model/relations.h"
#include "support/values.h"

#include <isl/id.h>
#include <isl/val.h>
#include <stdlib.h>

/* isl names iterators c0, c1 and so on, by depth; ours are p0, p1 for parameters. */
static int number_of(isl_ast_expr *name, char *letter)
{
    isl_id *id = isl_ast_expr_get_id(name);
    const char *text = isl_id_get_name(id);
    int number = (int)strtol(text + 1, NULL, 10);
    *letter = text[0];
    isl_id_free(id);
    return number;
}

static int64_t integer_of(isl_ast_expr *expr)
{
    int64_t integer = 0;
    ao_val_to_integer(isl_ast_expr_get_val(expr), &integer);
    return integer;
}

static ao_operand lower_expr(struct ao_lowering *lowering, __isl_take isl_ast_expr *expr);

static ao_operand lower_arg(struct ao_lowering *lowering, isl_ast_expr *expr, int at)
{
    return lower_expr(lowering, isl_ast_expr_get_op_arg(expr, at));
}

static enum ao_compare comparison_of(enum isl_ast_expr_op_type type)
{
    switch (type) {
    case isl_ast_expr_op_eq:
        return AO_EQ;
    case isl_ast_expr_op_le:
        return AO_LE;
    case isl_ast_expr_op_lt:
        return AO_LT;
    case isl_ast_expr_op_ge:
        return AO_GE;
    case isl_ast_expr_op_gt:
        return AO_GT;
    default:
        return AO_UNORDERED;
    }
}

/* isl uses the truncating forms only where the dividend is exact or not negative. */
static enum ao_op operation_of(enum isl_ast_expr_op_type type)
{
    static const enum ao_op ops[] = {
        [isl_ast_expr_op_and] = AO_OP_AND,    [isl_ast_expr_op_and_then] = AO_OP_AND,
        [isl_ast_expr_op_or] = AO_OP_OR,      [isl_ast_expr_op_or_else] = AO_OP_OR,
        [isl_ast_expr_op_max] = AO_OP_MAX,    [isl_ast_expr_op_min] = AO_OP_MIN,
        [isl_ast_expr_op_add] = AO_OP_ADD,    [isl_ast_expr_op_sub] = AO_OP_SUB,
        [isl_ast_expr_op_mul] = AO_OP_MUL,    [isl_ast_expr_op_div] = AO_OP_DIV,
        [isl_ast_expr_op_pdiv_q] = AO_OP_DIV, [isl_ast_expr_op_pdiv_r] = AO_OP_MOD,
        [isl_ast_expr_op_zdiv_r] = AO_OP_MOD};
    return ops[type];
}

static ao_operand lower_operation(struct ao_lowering *lowering, isl_ast_expr *expr)
{
    struct ao_builder *builder = lowering->builder;
    enum isl_ast_expr_op_type type = isl_ast_expr_get_op_type(expr);
    ao_operand result = lower_arg(lowering, expr, 0);
    if (type == isl_ast_expr_op_minus)
        return ao_build_binary(builder, AO_OP_SUB, ao_build_integer(lowering->signed_type, 0),
                               result);
    if (type == isl_ast_expr_op_fdiv_q) {
        isl_ast_expr *divisor = isl_ast_expr_get_op_arg(expr, 1);
        result = ao_build_floor_div(builder, result, integer_of(divisor));
        isl_ast_expr_free(divisor);
        return result;
    }
    ao_operand second = lower_arg(lowering, expr, 1);
    if (type == isl_ast_expr_op_cond || type == isl_ast_expr_op_select)
        return ao_build_select(builder, result, second, lower_arg(lowering, expr, 2));
    if (comparison_of(type) != AO_UNORDERED)
        return ao_build_compare(builder, comparison_of(type), result, second);
    result = ao_build_binary(builder, operation_of(type), result, second);
    for (int i = 2; i < isl_ast_expr_get_op_n_arg(expr); i++)
        result = ao_build_binary(builder, operation_of(type), result, lower_arg(lowering, expr, i));
    return result;
}

static ao_operand lower_expr(struct ao_lowering *lowering, isl_ast_expr *expr)
{
    ao_operand result;
    char letter;
    if (isl_ast_expr_get_type(expr) == isl_ast_expr_int) {
        result = ao_build_integer(lowering->signed_type, integer_of(expr));
    } else if (isl_ast_expr_get_type(expr) == isl_ast_expr_id) {
        int number = number_of(expr, &letter);
        result = letter == 'c' ? lowering->iterators[number].wide : lowering->parameters[number];
    } else {
        result = lower_operation(lowering, expr);
    }
    isl_ast_expr_free(expr);
    return result;
}

static void lower_condition(struct ao_lowering *lowering, __isl_take isl_ast_expr *expr,
                            ao_label otherwise)
{
    ao_operand truth = lower_expr(lowering, expr);
    ao_build_unless(lowering->builder, AO_NE, truth, ao_build_integer(lowering->signed_type, 0),
                    AO_USUALLY, otherwise);
}

static const ao_nodes *run_of(isl_ast_expr *call)
{
    isl_ast_expr *name = isl_ast_expr_get_op_arg(call, 0);
    isl_id *id = isl_ast_expr_get_id(name);
    const ao_nodes *run = isl_id_get_user(id);
    isl_id_free(id);
    isl_ast_expr_free(name);
    return run;
}

static struct ao_counter lower_counter(struct ao_lowering *lowering, __isl_take isl_ast_expr *expr)
{
    char letter = 0;
    int number = isl_ast_expr_get_type(expr) == isl_ast_expr_id ? number_of(expr, &letter) : 0;
    ao_operand wide = lower_expr(lowering, expr);
    if (letter == 'c')
        return lowering->iterators[number];
    return (struct ao_counter){wide,
                               ao_build_convert(lowering->builder, lowering->narrow_type, wide)};
}

static void lower_run(struct ao_lowering *lowering, isl_ast_node *node)
{
    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    for (int d = 0; d < isl_ast_expr_get_op_n_arg(call) - 1; d++)
        lowering->counters[d] = lower_counter(lowering, isl_ast_expr_get_op_arg(call, d + 1));
    const ao_nodes *run = run_of(call);
    AO_EACH (leaf, *run) {
        if (!leaf->place || leaf->place->statement)
            ao_lower_leaf(lowering, leaf);
        AO_EACH (kernel, lowering->code->kernels)
            if (kernel.loop == leaf->place)
                ao_lower_kernel(lowering, &kernel);
    }
    isl_ast_expr_free(call);
}

static isl_bool find_leaf(isl_ast_node *node, void *found)
{
    if (isl_ast_node_get_type(node) == isl_ast_node_user) {
        isl_ast_expr *call = isl_ast_node_user_get_expr(node);
        *(struct ao_node **)found = run_of(call)->at[0];
        isl_ast_expr_free(call);
    }
    return isl_bool_true;
}

static void lower_node(struct ao_lowering *lowering, __isl_take isl_ast_node *node);

static void lower_for(struct ao_lowering *lowering, isl_ast_node *node)
{
    struct ao_node *leaf = NULL;
    char letter;
    isl_ast_expr *iterator = isl_ast_node_for_get_iterator(node),
                 *test = isl_ast_node_for_get_cond(node);
    int depth = number_of(iterator, &letter);
    isl_ast_node_foreach_descendant_top_down(node, find_leaf, &leaf);
    const struct ao_node *loop = ao_ancestor(leaf, depth);
    ao_build_at(lowering->builder, loop->location);
    lowering->iterators[depth] =
        ao_new_counter(lowering, lower_expr(lowering, isl_ast_node_for_get_init(node)));
    ao_operand step = lower_expr(lowering, isl_ast_node_for_get_inc(node));
    struct ao_open_loop open = ao_open_loop(
        lowering, lowering->iterators[depth], comparison_of(isl_ast_expr_get_op_type(test)),
        lower_arg(lowering, test, 1), ao_facts_of(lowering, loop->place), loop->location);
    lower_node(lowering, isl_ast_node_for_get_body(node));
    ao_close_loop(lowering, &open, step);
    isl_ast_expr_free(iterator);
    isl_ast_expr_free(test);
}

static void lower_if(struct ao_lowering *lowering, isl_ast_node *node)
{
    ao_label otherwise = ao_build_label(lowering->builder), after = otherwise;
    lower_condition(lowering, isl_ast_node_if_get_cond(node), otherwise);
    lower_node(lowering, isl_ast_node_if_get_then(node));
    if (isl_ast_node_if_has_else(node) == isl_bool_true) {
        after = ao_build_label(lowering->builder);
        ao_build_jump(lowering->builder, after);
        ao_build_place(lowering->builder, otherwise);
        lower_node(lowering, isl_ast_node_if_get_else(node));
    }
    ao_build_place(lowering->builder, after);
}

static void lower_node(struct ao_lowering *lowering, isl_ast_node *node)
{
    enum isl_ast_node_type type = isl_ast_node_get_type(node);
    if (type == isl_ast_node_for) {
        lower_for(lowering, node);
    } else if (type == isl_ast_node_if) {
        lower_if(lowering, node);
    } else if (type == isl_ast_node_user) {
        lower_run(lowering, node);
    } else {
        isl_ast_node_list *children = isl_ast_node_block_get_children(node);
        for (int i = 0; i < isl_ast_node_list_n_ast_node(children); i++)
            lower_node(lowering, isl_ast_node_list_get_ast_node(children, i));
        isl_ast_node_list_free(children);
    }
    isl_ast_node_free(node);
}

void ao_enter_callee(struct ao_lowering *lowering)
{
    ao_build_at(lowering->builder, lowering->code->root->children.at[0]->location);
    ao_build_callee(lowering->builder);
    lowering->is_in_callee = true;
}

static void end_path(struct ao_lowering *lowering)
{
    struct ao_scop *scop = lowering->scop;
    ao_operand *results = AO_NEW(&scop->pool, ao_operand, scop->live_outs.n);
    AO_EACH (out, scop->live_outs) {
        results[out_at] = ao_build_variable(scop->fn->values[out.value].type);
        ao_build_assign(lowering->builder, results[out_at], ao_lower_input(lowering, out.input));
    }
    if (lowering->is_in_callee)
        ao_build_return(lowering->builder);
    AO_EACH (out, scop->live_outs)
        ao_build_live_out(lowering->builder, out.value, results[out_at]);
    ao_lower_releases(lowering);
    ao_ints replaced = {0};
    int first = scop->blocks.at[0];
    AO_EACH (block, scop->blocks)
        if (block != first && scop->fn->blocks[block].last < scop->end &&
            ao_dominates(scop->fn, first, block))
            AO_PUSH(&scop->pool, replaced, block);
    ao_build_end(lowering->builder, replaced.at, replaced.n);
}

static void take_scratch(struct ao_lowering *lowering)
{
    const struct ao_plan *plan = lowering->code->plan;
    if (!plan->scratch_bytes)
        return;
    ao_operand scratch = ao_build_scratch(lowering->builder, plan->scratch_bytes);
    AO_EACH (mapping, plan->mappings)
        if (mapping->target && mapping->target->is_scratch)
            lowering->symbols[mapping->target->base] =
                ao_build_binary(lowering->builder, AO_OP_ADD, scratch,
                                ao_build_integer(lowering->wide_type, mapping->scratch_offset));
}

void ao_lower(struct ao_scop *scop, const struct ao_code *code, isl_ast_node *ast,
              struct ao_builder *builder, bool is_outlined)
{
    struct ao_lowering lowering = {
        .scop = scop,
        .code = code,
        .builder = builder,
        .is_outlined = is_outlined,
        .signed_type = ao_build_integer_type(64, false),
        .wide_type = ao_build_integer_type(64, true),
        .narrow_type = ao_build_integer_type(32, true),
        .symbols = AO_NEW(&scop->pool, ao_operand, scop->symbols.n),
        .intervals = AO_NEW(&scop->pool, struct ao_interval, scop->symbols.n),
        .parameters = AO_NEW(&scop->pool, ao_operand, scop->parameters.n),
        .variables = AO_NEW(&scop->pool, ao_operand, scop->variables.n)};
    AO_EACH (symbol, scop->symbols)
        lowering.intervals[symbol_at] = ao_symbol_interval(&symbol);
    isl_ctx_set_max_operations(scop->ctx, 0);
    ao_build_begin(builder, scop->start, scop->end);
    ao_lower_guard(&lowering);
    if (is_outlined && !lowering.is_in_callee)
        ao_enter_callee(&lowering);
    take_scratch(&lowering);
    lower_node(&lowering, isl_ast_node_copy(ast));
    end_path(&lowering);
}
