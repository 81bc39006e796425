/* Makes the generated code count how often each side of a guard runs, in the unit's
   __affopt_guard_counts. The linker's --wrap puts this into a plugin that only tests load. */
#include "../../plugin/gcc/builder.h"

enum side {
    FAST_PATH,
    FALLBACK
};

static void count_executions(ao_builder *builder, basic_block block, tree counts, side index)
{
    basic_block current = builder->current;
    tree type = TREE_TYPE(TREE_TYPE(counts));
    tree cell = build4(ARRAY_REF, type, counts, size_int(index), NULL_TREE, NULL_TREE);
    tree count = make_ssa_name(type);
    builder->current = block;
    builder->append(gimple_build_assign(count, cell));
    tree next = builder->compute(type, PLUS_EXPR, count, build_one_cst(type));
    builder->append(gimple_build_assign(unshare_expr(cell), next));
    builder->current = current;
}

extern "C" decltype(ao_build_end) __real_ao_build_end, __wrap_ao_build_end;

void __wrap_ao_build_end(ao_builder *builder, const int *replaced, int n_replaced)
{
    varpool_node *counts = varpool_node::get_for_asmname(get_identifier("__affopt_guard_counts"));
    /* A path with no guard has no sides to count. */
    if (counts && EDGE_COUNT(builder->fallback->preds)) {
        count_executions(builder, builder->current, counts->decl, FAST_PATH);
        count_executions(builder, builder->fallback, counts->decl, FALLBACK);
    }
    __real_ao_build_end(builder, replaced, n_replaced);
}
