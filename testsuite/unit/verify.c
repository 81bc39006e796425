/* The check of plans rejects illegal ones for the right reason, and accepts their legal twins.
   Each function up to main() builds a SCoP and a plan, and gives the check's answer. */
#include "model/verify.h"
#include "scop-builder.h"
#include "unit.h"

#define I counter(0, 0)
#define J counter(1, 0)

static bool pointers_may_overlap;

const char *ao_host_value_name(const struct ao_value *value, ao_location location)
{
    (void)value, (void)location;
    return NULL;
}

bool ao_query_arrays_may_overlap(const struct ao_function *fn, const struct ao_memref *a,
                                 const struct ao_memref *b)
{
    (void)fn, (void)a, (void)b;
    return pointers_may_overlap;
}

static struct ao_plan empty_plan(int n_statements)
{
    finish_scop();
    CHECK_INT(scop.statements.n, n_statements);
    CHECK(!ao_verify_plan(&scop, &(struct ao_plan){.root = ao_original_tree(&scop)}));
    return (struct ao_plan){.root = ao_new_root(&scop)};
}

/* An error of isl's would also reject a plan. */
static enum ao_refusal verdict(const struct ao_plan *plan)
{
    enum ao_refusal refusal = ao_verify_plan(&scop, plan);
    CHECK(!ao_isl_failed(&scop) && !scop.failure);
    free_scop();
    return refusal;
}

/* a[i + rows][j + columns] = a[i][j] */
static struct ao_plan plan_for_stencil(int rows, int columns)
{
    start_scop();
    struct ao_array *a = new_array(2);
    begin_loop(0);
    begin_loop(0);
    store(a, AT(counter(0, rows), counter(1, columns)), load(a, AT(I, J)));
    return empty_plan(1);
}

/* The new outer loop counts j + skew * i. */
static enum ao_refusal interchange(int rows, int columns, int skew)
{
    struct ao_plan plan = plan_for_stencil(rows, columns);
    run_in(loop_in(loop_in(plan.root)), 0, AT(J, ao_poly_sub(I, ao_poly_scale(J, skew))));
    return verdict(&plan);
}

/* Four rows run as lanes within the loop over columns. */
static enum ao_refusal jam(int rows, int columns)
{
    struct ao_plan plan = plan_for_stencil(rows, columns);
    struct ao_tree *lanes = strip_in(loop_in(loop_in(plan.root)), 4, AO_LOOP_UNROLLED);
    run_in(lanes, 0, AT(stripped(lanes), J));
    return verdict(&plan);
}

/* a[i] = 0 in one loop, and b[i] = a[i + ahead] in the next. */
static enum ao_refusal fusion(int ahead, int shift)
{
    start_scop();
    struct ao_array *a = new_array(1), *b = new_array(1);
    begin_loop(0);
    store(a, AT(I), constant());
    end_loop();
    begin_loop(0);
    store(b, AT(I), load(a, AT(counter(0, ahead))));
    struct ao_plan plan = empty_plan(2);
    struct ao_tree *fused = loop_in(plan.root);
    run_in(fused, 0, AT(I));
    run_in(fused, 1, AT(counter(0, -shift)));
    return verdict(&plan);
}

/* a[i + distance] = a[i], in strips of four. */
static enum ao_refusal strips(int distance, enum ao_loop_kind kind)
{
    start_scop();
    struct ao_array *a = new_array(1);
    begin_loop(0);
    store(a, AT(counter(0, distance)), load(a, AT(I)));
    struct ao_plan plan = empty_plan(1);
    struct ao_tree *lanes = strip_in(loop_in(plan.root), 4, kind);
    run_in(lanes, 0, AT(stripped(lanes)));
    return verdict(&plan);
}

/* b[i] = a[i + ahead]; a[i] = 0 in one loop. Statement `first` gets the first of two. */
static enum ao_refusal distribution(int ahead, int first)
{
    start_scop();
    struct ao_array *a = new_array(1), *b = new_array(1);
    begin_loop(0);
    store(b, AT(I), load(a, AT(counter(0, ahead))));
    store(a, AT(I), constant());
    struct ao_plan plan = empty_plan(2);
    run_in(loop_in(plan.root), first, AT(I));
    run_in(loop_in(plan.root), 1 - first, AT(I));
    return verdict(&plan);
}

/* One sum runs through all of a[i][j]. */
static enum ao_refusal total(bool is_interchanged)
{
    start_scop();
    struct ao_array *a = new_array(2);
    int sum = constant();
    begin_loop(0);
    begin_loop(0);
    accumulate(sum, load(a, AT(I, J)));
    struct ao_plan plan = empty_plan(2);
    run_in(plan.root, 0, AT(NULL));
    struct ao_tree *outer = loop_in(plan.root);
    if (is_interchanged) {
        run_in(loop_in(outer), 1, AT(J, I));
    } else {
        struct ao_tree *rows = strip_in(outer, 4, AO_LOOP_PLAIN);
        run_in(loop_in(rows), 1, AT(stripped(rows), counter(2, 0)));
    }
    return verdict(&plan);
}

enum copies {
    NOT_EXPANDED,
    ONE_FOR_ALL_LANES,
    READ_FROM_NEXT_LANE,
    ONE_FOR_EACH_LANE
};

static ao_poly lane_for(enum copies copies, const struct ao_tree *leaf, bool is_last_reader)
{
    if (copies == ONE_FOR_ALL_LANES)
        return ao_number(&scop, 0);
    return counter(leaf->parent->depth, copies == READ_FROM_NEXT_LANE && is_last_reader);
}

/* s = 0; for (j) s += a[j][i]; b[i] = s, with eight values of i inside the loop over j. */
static enum ao_refusal column_sums(enum copies copies)
{
    start_scop();
    struct ao_array *a = new_array(2), *b = new_array(1);
    begin_loop(0);
    int sum = constant();
    begin_loop(0);
    accumulate(sum, load(a, AT(J, I)));
    end_loop();
    store(b, AT(I), sum);
    struct ao_plan plan = empty_plan(3);
    struct ao_tree *outer = loop_in(plan.root);
    struct ao_mapping expansion = {.kind = AO_MAPPING_EXPANSION, .variable = sum, .scope = outer};
    for (int statement = 0; statement < 3; statement++) {
        struct ao_tree *lanes = strip_in(statement == 1 ? loop_in(outer) : outer, 8, AO_LOOP_PLAIN);
        struct ao_tree *leaf = run_in(lanes, statement, AT(stripped(lanes), J));
        struct ao_slot slot = {.leaf = leaf, .lane = lane_for(copies, leaf, statement == 2)};
        AO_PUSH(&scop.pool, expansion.slots, slot);
    }
    if (copies != NOT_EXPANDED)
        add_mapping(&plan, expansion);
    return verdict(&plan);
}

/* For each i: t[j] = 0 in one loop, and b[i][j] = t[j] in the next. Eight values of i go inside. */
static enum ao_refusal scratch_row(enum copies copies)
{
    start_scop();
    struct ao_array *t = new_temporary(1), *b = new_array(2);
    begin_loop(0);
    begin_loop(0);
    store(t, AT(J), constant());
    end_loop();
    begin_loop(0);
    store(b, AT(I, J), load(t, AT(J)));
    struct ao_plan plan = empty_plan(2);
    CHECK(ao_find_flows(&scop, t));
    struct ao_tree *outer = loop_in(plan.root);
    struct ao_mapping expansion = {.kind = AO_MAPPING_EXPANSION, .array = t, .scope = outer};
    for (int statement = 0; statement < 2; statement++) {
        struct ao_tree *lanes = strip_in(loop_in(outer), 8, AO_LOOP_PLAIN);
        struct ao_tree *leaf = run_in(lanes, statement, AT(stripped(lanes), J));
        struct ao_slot slot = {.leaf = leaf,
                               .access = ao_instance_accesses(&scop, leaf).at[0],
                               .lane = lane_for(copies, leaf, statement == 1)};
        AO_PUSH(&scop.pool, expansion.slots, slot);
    }
    if (copies != NOT_EXPANDED)
        add_mapping(&plan, expansion);
    return verdict(&plan);
}

/* t[i] = 0 in one loop, and b[i] = t[i] + t[i + ahead] in the next. They are fused, and t keeps
   `window` elements: as a scalar if that is one, else in a rolling buffer. */
static enum ao_refusal contraction(int ahead, int window)
{
    start_scop();
    struct ao_array *t = new_temporary(1), *b = new_array(1);
    begin_loop(0);
    store(t, AT(I), constant());
    end_loop();
    begin_loop(ahead);
    int sum = load(t, AT(I));
    store(b, AT(I), accumulate(sum, load(t, AT(counter(0, ahead)))));
    struct ao_plan plan = empty_plan(2);
    CHECK(ao_find_flows(&scop, t));
    struct ao_tree *fused = loop_in(plan.root);
    run_in(fused, 0, AT(I));
    run_in(fused, 1, AT(counter(0, -ahead)));
    CHECK(!ao_verify_plan(&scop, &plan));

    enum ao_mapping_kind kind = window > 1 ? AO_MAPPING_CONTRACTION : AO_MAPPING_SCALARS;
    struct ao_mapping *mapping =
        add_mapping(&plan, (struct ao_mapping){.kind = kind, .array = t, .window = window});
    ao_poly zero = ao_number(&scop, 0);
    ao_accesses accesses = ao_instance_accesses(&scop, fused);
    AO_EACH (access, accesses) {
        struct ao_slot slot = {.leaf = access->leaf->place,
                               .access = access,
                               .offset = zero,
                               .subscripts = &zero,
                               .rolling = window > 1 ? access->subscripts[0] : NULL};
        if (access->array == t)
            AO_PUSH(&scop.pool, mapping->slots, slot);
    }
    return verdict(&plan);
}

/* a[i] = 0, in a loop below `end` and another from `start` on. */
static enum ao_refusal split(int end, int start)
{
    start_scop();
    struct ao_array *a = new_array(1);
    begin_loop(0);
    store(a, AT(I), constant());
    struct ao_plan plan = empty_plan(1);
    struct ao_tree *head = run_in(loop_in(plan.root), 0, AT(I));
    struct ao_tree *tail = run_in(loop_in(plan.root), 0, AT(I));
    AO_PUSH(&scop.pool, head->conditions, ao_poly_scale(counter(0, 1 - end), -1));
    AO_PUSH(&scop.pool, tail->conditions, counter(0, -start));
    return verdict(&plan);
}

static struct ao_tree *piece_in(struct ao_tree *root)
{
    struct ao_tree *piece = loop_in(root);
    piece->is_piece = true;
    AO_PUSH(&scop.pool, piece->members, ((struct ao_member){.loop = scop.root->children.at[0]}));
    return piece;
}

/* The column sums in two pieces of the loop over i. The second starts the sums from i = 8 on, and
   stores them from `first_stored` on. */
static enum ao_refusal pieces(int first_stored)
{
    start_scop();
    struct ao_array *a = new_array(2), *b = new_array(1);
    begin_loop(0);
    int sum = constant();
    begin_loop(0);
    accumulate(sum, load(a, AT(J, I)));
    end_loop();
    store(b, AT(I), sum);
    struct ao_plan plan = empty_plan(3);
    for (int is_second = 0; is_second < 2; is_second++) {
        struct ao_tree *piece = piece_in(plan.root);
        for (int statement = 0; statement < 3; statement++) {
            struct ao_tree *leaf =
                run_in(statement == 1 ? loop_in(piece) : piece, statement, AT(I, J));
            ao_poly in_second = counter(0, statement == 2 ? -first_stored : -8);
            AO_PUSH(&scop.pool, leaf->conditions, is_second ? in_second : ao_negation(in_second));
        }
    }
    return verdict(&plan);
}

/* b[i][j] = a[i][j], interchanged. The two may overlap, which the guard may be able to tell. */
static enum ao_refusal overlapping_copy(bool has_known_bounds)
{
    start_scop();
    struct ao_array *a = new_array(2), *b = new_array(2);
    a->bytes.is_unknown = !has_known_bounds;
    pointers_may_overlap = true;
    begin_loop(0);
    begin_loop(0);
    store(b, AT(I, J), load(a, AT(I, J)));
    struct ao_plan plan = empty_plan(1);
    CHECK(!scop.no_alias[a->index] && !scop.no_alias[b->index]);
    run_in(loop_in(loop_in(plan.root)), 0, AT(J, I));
    if (!ao_verify_plan(&scop, &plan))
        CHECK(scop.no_alias[a->index] >> b->index & 1 || scop.no_alias[b->index] >> a->index & 1);
    pointers_may_overlap = false;
    return verdict(&plan);
}

int main(void)
{
    CHECK_INT(interchange(1, -1, 0), AO_REFUSE_DEPENDENCE);
    CHECK_INT(interchange(-1, 1, 0), AO_REFUSE_DEPENDENCE);
    CHECK_INT(interchange(1, -2, 1), AO_REFUSE_DEPENDENCE);
    CHECK_INT(interchange(1, -1, 1), AO_NO_REFUSAL);
    CHECK_INT(interchange(1, 1, 0), AO_NO_REFUSAL);
    CHECK_INT(interchange(1, 0, 0), AO_NO_REFUSAL);

    CHECK_INT(jam(3, -1), AO_REFUSE_DEPENDENCE);
    CHECK_INT(jam(4, -1), AO_NO_REFUSAL);

    CHECK_INT(fusion(1, 0), AO_REFUSE_DEPENDENCE);
    CHECK_INT(fusion(3, 2), AO_REFUSE_DEPENDENCE);
    CHECK_INT(fusion(3, 3), AO_NO_REFUSAL);
    CHECK_INT(fusion(0, 0), AO_NO_REFUSAL);
    CHECK_INT(fusion(-1, 0), AO_NO_REFUSAL);

    CHECK_INT(strips(1, AO_LOOP_VECTOR), AO_REFUSE_DEPENDENCE);
    CHECK_INT(strips(3, AO_LOOP_VECTOR), AO_REFUSE_DEPENDENCE);
    CHECK_INT(strips(4, AO_LOOP_VECTOR), AO_NO_REFUSAL);
    CHECK_INT(strips(-1, AO_LOOP_VECTOR), AO_NO_REFUSAL);
    CHECK_INT(strips(1, AO_LOOP_UNROLLED), AO_NO_REFUSAL);

    CHECK_INT(distribution(-1, 0), AO_REFUSE_DEPENDENCE);
    CHECK_INT(distribution(-1, 1), AO_NO_REFUSAL);
    CHECK_INT(distribution(0, 1), AO_REFUSE_DEPENDENCE);
    CHECK_INT(distribution(0, 0), AO_NO_REFUSAL);
    CHECK_INT(distribution(1, 1), AO_REFUSE_DEPENDENCE);
    CHECK_INT(distribution(1, 0), AO_NO_REFUSAL);

    CHECK_INT(total(true), AO_REFUSE_SCALAR_CARRIED);
    CHECK_INT(total(false), AO_NO_REFUSAL);

    CHECK_INT(column_sums(NOT_EXPANDED), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(column_sums(ONE_FOR_ALL_LANES), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(column_sums(READ_FROM_NEXT_LANE), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(column_sums(ONE_FOR_EACH_LANE), AO_NO_REFUSAL);

    CHECK_INT(scratch_row(NOT_EXPANDED), AO_REFUSE_DEPENDENCE);
    CHECK_INT(scratch_row(ONE_FOR_ALL_LANES), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(scratch_row(READ_FROM_NEXT_LANE), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(scratch_row(ONE_FOR_EACH_LANE), AO_NO_REFUSAL);

    CHECK_INT(contraction(1, 1), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(contraction(0, 1), AO_NO_REFUSAL);
    CHECK_INT(contraction(2, 2), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(contraction(1, 2), AO_NO_REFUSAL);
    CHECK_INT(contraction(3, 4), AO_NO_REFUSAL);

    CHECK_INT(split(8, 9), AO_REFUSE_DEPENDENCE);
    CHECK_INT(split(8, 7), AO_REFUSE_DEPENDENCE);
    CHECK_INT(split(8, 8), AO_NO_REFUSAL);

    CHECK_INT(pieces(6), AO_REFUSE_STORAGE_SHARED);
    CHECK_INT(pieces(8), AO_NO_REFUSAL);

    CHECK_INT(overlapping_copy(false), AO_REFUSE_MAY_OVERLAP);
    CHECK_INT(overlapping_copy(true), AO_NO_REFUSAL);
}
