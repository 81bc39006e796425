/* Gives isl the tree as a schedule, and has it work out the loops, their bounds and conditions. */
#include "codegen/codegen.h"

#include "model/context.h"
#include "model/relations.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/schedule.h>
#include <isl/schedule_node.h>
#include <isl/space.h>
#include <isl/union_set.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FEW_PARAMETERS = 2 /* not worth an attempt to be rid of some */
};

struct scheduling {
    struct ao_scop *scop;
    int runs;
};

static isl_schedule *schedule_run(struct scheduling *s, struct ao_run run)
{
    ao_nodes *leaves = AO_NEW(&s->scop->pool, ao_nodes, 1);
    *leaves = run.leaves;
    char name[16];
    snprintf(name, sizeof name, "s%d", s->runs++);
    isl_set *domain = isl_set_copy(run.domain);
    ao_parameter_mask parameters = ao_parameters_in(domain);
    if (__builtin_popcountll(parameters) > FEW_PARAMETERS)
        domain = isl_set_gist_params(domain, ao_lean_context(s->scop, parameters));
    domain = isl_set_set_tuple_id(isl_set_drop_unused_params(domain),
                                  isl_id_alloc(s->scop->ctx, name, leaves));
    return isl_schedule_from_domain(isl_union_set_from_set(domain));
}

struct band {
    int depth;
    isl_union_pw_aff *counter;
};

static isl_stat add_counter(isl_set *domain, void *user)
{
    struct band *band = user;
    isl_local_space *space = isl_local_space_from_space(isl_set_get_space(domain));
    isl_set_free(domain);
    isl_pw_aff *counter = isl_pw_aff_var_on_domain(space, isl_dim_set, band->depth);
    band->counter = isl_union_pw_aff_add_pw_aff(band->counter, counter);
    return isl_stat_ok;
}

/* Innermost loops are split until they hold no condition, so that they can vectorise. Outer ones
   stay whole, as splitting them would copy all that is inside. */
static isl_schedule *add_band(isl_schedule *body, const struct ao_node *loop)
{
    isl_union_set *domain = isl_schedule_get_domain(body);
    struct band band = {loop->depth, isl_union_pw_aff_empty(isl_union_set_get_space(domain))};
    isl_union_set_foreach_set(domain, add_counter, &band);
    isl_union_set_free(domain);
    body = isl_schedule_insert_partial_schedule(
        body, isl_multi_union_pw_aff_from_union_pw_aff(band.counter));
    isl_schedule_node *node = isl_schedule_node_child(isl_schedule_get_root(body), 0);
    isl_schedule_free(body);
    node = isl_schedule_node_band_member_set_ast_loop_type(
        node, 0, ao_holds_no_loop(loop->place) ? isl_ast_loop_separate : isl_ast_loop_atomic);
    body = isl_schedule_node_get_schedule(node);
    isl_schedule_node_free(node);
    return body;
}

static isl_schedule *schedule_borders(struct scheduling *s, const struct ao_node *loop)
{
    isl_schedule *whole = NULL;
    ao_runs runs = ao_runs_by_iteration(s->scop, loop);
    AO_EACH (run, runs)
        whole = run_at ? isl_schedule_sequence(whole, schedule_run(s, run)) : schedule_run(s, run);
    return whole;
}

static isl_schedule *schedule_children(struct scheduling *s, const struct ao_node *parent)
{
    if (parent->depth >= 0 && ao_holds_no_loop(parent->place) && ao_has_border(parent->children))
        return schedule_borders(s, parent);
    isl_schedule *whole = NULL;
    for (int i = 0, first = 0; i < parent->children.n; first = i) {
        struct ao_node *child = parent->children.at[i++];
        while (!child->is_loop && i < parent->children.n &&
               ao_run_together(s->scop, parent->children.at[i - 1], parent->children.at[i]))
            i++;
        isl_schedule *part =
            child->is_loop
                ? add_band(schedule_children(s, child), child)
                : schedule_run(
                      s, (struct ao_run){child->domain, {parent->children.at + first, i - first}});
        whole = first ? isl_schedule_sequence(whole, part) : part;
    }
    return parent->children.n ? whole : isl_schedule_empty(isl_space_params_alloc(s->scop->ctx, 0));
}

/* The greatest number of an iterator in `expr`, or -1. */
static int deepest_iterator(__isl_take isl_ast_expr *expr)
{
    int deepest = -1;
    if (isl_ast_expr_get_type(expr) == isl_ast_expr_id) {
        isl_id *id = isl_ast_expr_get_id(expr);
        const char *name = isl_id_get_name(id);
        deepest = name && name[0] == 'c' ? (int)strtol(name + 1, NULL, 10) : -1;
        isl_id_free(id);
    }
    for (int i = 0;
         isl_ast_expr_get_type(expr) == isl_ast_expr_op && i < isl_ast_expr_get_op_n_arg(expr);
         i++) {
        int own = deepest_iterator(isl_ast_expr_get_op_arg(expr, i));
        deepest = own > deepest ? own : deepest;
    }
    isl_ast_expr_free(expr);
    return deepest;
}

/* isl inserts a dimension where statements have one stride and different offsets. The iterators
   inside would then get the facts of other loops. */
static isl_bool check_depths(isl_ast_node *node, void *loop_depth)
{
    if (isl_ast_node_get_type(node) != isl_ast_node_user)
        return isl_bool_true;
    isl_ast_expr *call = isl_ast_node_user_get_expr(node);
    int depth = isl_ast_expr_get_op_n_arg(call) - 1;
    bool holds = *(int *)loop_depth < depth;
    for (int d = 0; d < depth; d++)
        holds = holds && deepest_iterator(isl_ast_expr_get_op_arg(call, d + 1)) <= d;
    isl_ast_expr_free(call);
    return holds ? isl_bool_true : isl_bool_error;
}

/* Lowering needs each iterator to be numbered by its depth in the plan, and each test to be
   `iterator <= bound` or `iterator < bound`. */
static isl_bool check_loop(isl_ast_node *node, void *user)
{
    (void)user;
    if (isl_ast_node_get_type(node) != isl_ast_node_for)
        return isl_bool_true;
    int depth = deepest_iterator(isl_ast_node_for_get_iterator(node));
    if (isl_ast_node_foreach_descendant_top_down(node, check_depths, &depth) != isl_stat_ok)
        return isl_bool_error;
    isl_ast_expr *test = isl_ast_node_for_get_cond(node);
    enum isl_ast_expr_op_type type = isl_ast_expr_get_op_type(test);
    isl_ast_expr_free(test);
    return type == isl_ast_expr_op_le || type == isl_ast_expr_op_lt ? isl_bool_true
                                                                    : isl_bool_error;
}

static void dump_ast(isl_ast_node *ast)
{
    char *text = ao_dumping() && ast ? isl_ast_node_to_C_str(ast) : NULL;
    if (text)
        ao_dump("%s", text);
    free(text);
}

static isl_stat mark_parameters(isl_set *domain, void *user)
{
    isl_space **used = user;
    *used = isl_space_align_params(*used, isl_set_get_space(domain));
    isl_set_free(domain);
    return isl_stat_ok;
}

/* isl's time grows steeply with the number of parameters, and most are only in addresses. */
static isl_set *context_of_bounds(struct ao_scop *scop, isl_schedule *schedule)
{
    isl_union_set *domain = isl_schedule_get_domain(schedule);
    isl_space *used = isl_space_params_alloc(scop->ctx, 0);
    isl_union_set_foreach_set(domain, mark_parameters, &used);
    isl_union_set_free(domain);
    int n_used = isl_space_dim(used, isl_dim_param);
    isl_set *context = isl_set_align_params(ao_lean_context(scop, AO_ALL_PARAMETERS), used);
    return isl_set_remove_dims(context, isl_dim_param, n_used,
                               isl_set_dim(context, isl_dim_param) - n_used);
}

isl_ast_node *ao_build_ast(struct ao_scop *scop, const struct ao_code *code)
{
    isl_schedule *schedule = schedule_children(&(struct scheduling){scop, 0}, code->root);
    isl_ast_build *build = isl_ast_build_from_context(context_of_bounds(scop, schedule));
    isl_ast_node *ast = isl_ast_build_node_from_schedule(build, schedule);
    isl_ast_build_free(build);
    dump_ast(ast);
    return isl_ast_node_foreach_descendant_top_down(ast, check_loop, NULL) == isl_stat_ok
               ? ast
               : isl_ast_node_free(ast);
}
