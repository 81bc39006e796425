/* Code for the guard's checks on tables of row pointers. They are loops, so they come last.

   Two tables are merged like sorted lists, one ascending run of rows at a time. Rows that were
   allocated one after the other make a few runs, and take a step or two each. */
#include "codegen/lowering.h"

enum {
    USUAL_ROWS = 10
};

#define ROW_PASSES 0.9999

/* From the first byte to the last, as unsigned numbers. */
struct span {
    ao_operand start, length;
};

struct rows {
    const struct ao_row_table *table;
    ao_operand first, last; /* indices */
    struct span columns;    /* from each row's pointer */
};

ao_operand ao_lower_row(struct ao_lowering *lowering, const struct ao_row_table *table,
                        ao_operand index)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand offset =
        ao_build_binary(builder, AO_OP_MUL, ao_build_convert(builder, lowering->wide_type, index),
                        ao_build_integer(lowering->wide_type, table->entry_bytes));
    ao_operand origin = ao_lower_poly(lowering, table->origin, ao_build_pointer_type());
    struct ao_memory entry = {ao_build_binary(builder, AO_OP_ADD, origin, offset), table->ref->type,
                              table->ref, .array = AO_MAX_ARRAYS + 1};
    return ao_build_load(builder, &entry);
}

static ao_operand plus(struct ao_lowering *lowering, ao_operand number, int64_t constant)
{
    return ao_build_binary(lowering->builder, AO_OP_ADD, number,
                           ao_build_integer(lowering->signed_type, constant));
}

static ao_operand new_variable(struct ao_lowering *lowering, struct ao_type type, ao_operand first)
{
    ao_operand variable = ao_build_variable(type);
    ao_build_assign(lowering->builder, variable, first);
    return variable;
}

static ao_label start_loop(struct ao_lowering *lowering, double iterations)
{
    struct ao_loop_facts facts = {
        .expected_iterations = iterations, .most_iterations = -1, .is_final = true};
    return ao_build_loop(lowering->builder, &facts);
}

static void repeat_until(struct ao_lowering *lowering, ao_label loop, ao_operand index,
                         ao_operand last)
{
    ao_build_assign(lowering->builder, index, plus(lowering, index, 1));
    ao_build_repeat(lowering->builder, loop, AO_LE, index, last, 0);
}

static void repeat_while_both(struct ao_lowering *lowering, ao_label loop, ao_operand a,
                              ao_operand b)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand both =
        ao_build_binary(builder, AO_OP_AND, ao_build_convert(builder, lowering->wide_type, a), b);
    ao_build_repeat(builder, loop, AO_NE, both, ao_build_integer(lowering->wide_type, 0), 0);
}

static struct span span_of(struct ao_lowering *lowering, const struct ao_bounds *bounds)
{
    struct span span;
    ao_lower_span(lowering, bounds, &span.start, &span.length);
    return span;
}

static struct rows rows_of(struct ao_lowering *lowering, const struct ao_check *check, int side)
{
    const struct ao_row_table *table = check->tables[side];
    struct span indices = span_of(lowering, &table->rows);
    ao_operand first = ao_build_convert(lowering->builder, lowering->signed_type, indices.start);
    ao_lower_symbols(lowering, table->origin);
    return (struct rows){table, first,
                         ao_build_binary(lowering->builder, AO_OP_ADD, first, indices.length),
                         span_of(lowering, &check->spans[side])};
}

static ao_operand row_start(struct ao_lowering *lowering, const struct rows *rows, ao_operand index)
{
    return ao_build_binary(lowering->builder, AO_OP_ADD, rows->columns.start,
                           ao_build_convert(lowering->builder, lowering->wide_type,
                                            ao_lower_row(lowering, rows->table, index)));
}

static void check_apart(struct ao_lowering *lowering, struct span a, struct span b)
{
    ao_check_apart(lowering, (ao_operand[]){a.start, b.start}, (ao_operand[]){a.length, b.length},
                   ROW_PASSES);
}

static void check_rows_against_span(struct ao_lowering *lowering, struct rows rows,
                                    struct span span)
{
    ao_operand index = new_variable(lowering, lowering->signed_type, rows.first);
    ao_label loop = start_loop(lowering, USUAL_ROWS);
    check_apart(lowering, (struct span){row_start(lowering, &rows, index), rows.columns.length},
                span);
    repeat_until(lowering, loop, index, rows.last);
}

/* The last row of the ascending run that starts at `first`. */
static ao_operand end_of_run(struct ao_lowering *lowering, const struct rows *rows,
                             ao_operand first)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand end = new_variable(lowering, lowering->signed_type, plus(lowering, first, -1));
    ao_label loop = start_loop(lowering, USUAL_ROWS);
    ao_build_assign(builder, end, plus(lowering, end, 1));
    ao_operand next = ao_build_binary(builder, AO_OP_MIN, plus(lowering, end, 1), rows->last);
    ao_operand start = row_start(lowering, rows, end);
    ao_operand ascends = ao_build_compare(builder, AO_LE, start, row_start(lowering, rows, next));
    repeat_while_both(lowering, loop, ao_build_compare(builder, AO_LT, end, rows->last), ascends);
    return end;
}

/* Moves `cursor` on to the first row up to `end` that does not lie wholly below `address`. */
static void advance(struct ao_lowering *lowering, const struct rows *rows, ao_operand cursor,
                    ao_operand end, ao_operand address)
{
    struct ao_builder *builder = lowering->builder;
    ao_build_assign(builder, cursor, plus(lowering, cursor, -1));
    ao_label loop = start_loop(lowering, 2);
    ao_build_assign(builder, cursor, plus(lowering, cursor, 1));
    ao_operand last_byte = ao_build_binary(builder, AO_OP_ADD, row_start(lowering, rows, cursor),
                                           rows->columns.length);
    ao_operand is_below = ao_build_compare(builder, AO_LT, last_byte, address);
    repeat_while_both(lowering, loop, ao_build_compare(builder, AO_LT, cursor, end), is_below);
}

static void spend(struct ao_lowering *lowering, ao_operand steps_left, ao_operand first,
                  ao_operand last)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand steps = plus(lowering, ao_build_binary(builder, AO_OP_SUB, last, first), 1);
    ao_build_assign(builder, steps_left, ao_build_binary(builder, AO_OP_SUB, steps_left, steps));
    ao_build_unless(builder, AO_GE, steps_left, ao_build_integer(lowering->signed_type, 0),
                    ROW_PASSES, ao_build_fallback(builder));
}

/* In one table, a row meets itself. If two of its rows overlap, one of them meets the other, or a
   third that overlaps it too. */
static void merge_with_run(struct ao_lowering *lowering, const struct rows *a, const struct rows *b,
                           ao_operand run[2], ao_operand steps_left)
{
    struct ao_builder *builder = lowering->builder;
    ao_operand index = new_variable(lowering, lowering->signed_type, a->first);
    ao_operand cursor = new_variable(lowering, lowering->signed_type, run[0]);
    ao_operand previous = new_variable(lowering, lowering->wide_type, NULL);
    ao_label loop = start_loop(lowering, USUAL_ROWS);
    ao_label ascends = ao_build_label(builder), is_same = ao_build_label(builder);
    struct span own = {row_start(lowering, a, index), a->columns.length};
    ao_build_unless(builder, AO_LT, own.start, previous, 1 - AO_CHECK_HOLDS, ascends);
    spend(lowering, steps_left, run[0], cursor);
    ao_build_assign(builder, cursor, run[0]);
    ao_build_place(builder, ascends);
    ao_build_assign(builder, previous, own.start);
    advance(lowering, b, cursor, run[1], own.start);
    if (a->table == b->table)
        ao_build_unless(builder, AO_NE, index, cursor, 1 - AO_USUALLY, is_same);
    check_apart(lowering, own, (struct span){row_start(lowering, b, cursor), b->columns.length});
    ao_build_place(builder, is_same);
    repeat_until(lowering, loop, index, a->last);
}

static void check_rows_against_rows(struct ao_lowering *lowering, const struct ao_check *check)
{
    struct ao_builder *builder = lowering->builder;
    struct rows a = rows_of(lowering, check, 0), b = rows_of(lowering, check, 1);
    ao_lower_symbols(lowering, check->poly);
    ao_operand steps_left =
        new_variable(lowering, lowering->signed_type,
                     ao_lower_poly(lowering, check->poly, lowering->signed_type));
    ao_operand run[2] = {new_variable(lowering, lowering->signed_type, b.first), NULL};
    ao_label loop = start_loop(lowering, 1);
    spend(lowering, steps_left, a.first, a.last);
    run[1] = end_of_run(lowering, &b, run[0]);
    merge_with_run(lowering, &a, &b, run, steps_left);
    ao_build_assign(builder, run[0], run[1]);
    repeat_until(lowering, loop, run[0], b.last);
}

static void check_held_row(struct ao_lowering *lowering, const struct ao_check *check)
{
    ao_lower_symbols(lowering, check->tables[0]->origin);
    ao_operand row =
        ao_lower_row(lowering, check->tables[0], ao_lower_exact(lowering, check->poly));
    ao_build_unless(lowering->builder, AO_EQ, row,
                    ao_lower_poly(lowering, check->other, ao_build_pointer_type()), AO_CHECK_HOLDS,
                    ao_build_fallback(lowering->builder));
}

void ao_lower_row_check(struct ao_lowering *lowering, const struct ao_check *check)
{
    if (check->kind == AO_CHECK_HELD_ROW) {
        check_held_row(lowering, check);
    } else if (check->tables[1]) {
        check_rows_against_rows(lowering, check);
    } else {
        struct rows rows = rows_of(lowering, check, 0);
        check_rows_against_span(lowering, rows, span_of(lowering, &check->spans[1]));
    }
}
