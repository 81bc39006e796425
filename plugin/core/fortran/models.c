/* Writes the model of a call beside it; see affopt/intrinsics.h.

       cshift(&t, &a, &s);    =>    if (choice && n >= 1 && ...) {
                                        for (i = 0; i < n; i++)
                                            if (i + s < n)  t[i] = a[i + s];
                                        for (i = 0; i < n; i++)
                                            if (i + s >= n) t[i] = a[i + s - n];
                                    } else {
                                        cshift(&copy_of_t, &copy_of_a, &copy_of_s);
                                    }

   Empty arrays, errors and all else that is unusual go to the library. It gets copies of the
   descriptors, so that GCC can split the originals into scalars. */
#include "affopt/intrinsics.h"

#include "affopt/queries.h"
#include "fortran/calls.h"
#include "support/allocators.h"
#include "support/quota.h"

#define TAKES_MODEL 0.9
#define CHECK_HOLDS 0.999
#define TAKES_PIECE 0.5

/* Neither the size of a result in bytes nor any product on the way to it can then overflow. */
#define LARGEST_FACTOR (((int64_t)1 << 30) - 1)

enum {
    EXPECTED_ITERATIONS = 10,
    MOST_MODELS = 128, /* in a function */
    MOST_STEPS = 10000000,
    MOST_BYTES = 1 << 20
};

struct array {
    ao_operand data;
    ao_operand extents[AO_HIGHEST_MODELLED_RANK], strides[AO_HIGHEST_MODELLED_RANK];
};

struct model {
    const struct ao_function *fn;
    struct ao_builder *builder;
    struct ao_intrinsic_call call;
    struct ao_type index_type, element_type;
    ao_operand choice;
    ao_label library;
    struct array result, source; /* the source's strides are those along the result's dimensions */
};

/* The elements whose index along the dimension is from `first` on and below `end`; either may be
   NULL. They are those of the source so much further on, or else `boundary`. */
struct piece {
    ao_operand first, end;
    ao_operand shift, boundary;
};

static ao_operand number(const struct model *m, int64_t constant)
{
    return ao_build_integer(m->index_type, constant);
}

static ao_operand null_pointer(void)
{
    return ao_build_integer(ao_build_pointer_type(), 0);
}

static ao_operand compute(const struct model *m, ao_operand left, enum ao_op op, ao_operand right)
{
    return ao_build_binary(m->builder, op, left, right);
}

/* What GCC learnt of a model's checks and counters, it would use to reshape the model. */
static ao_operand hidden(const struct model *m, ao_operand value)
{
    return ao_build_model_mark(m->builder, value, m->choice);
}

static void require(const struct model *m, ao_operand left, enum ao_compare compare,
                    ao_operand right)
{
    ao_build_unless(m->builder, compare, hidden(m, left), right, CHECK_HOLDS, m->library);
}

/* The pointer stays in sight, but a mark keeps the check apart from the one before it. */
static void require_pointer(const struct model *m, ao_operand pointer, enum ao_compare with_null)
{
    hidden(m, number(m, 0));
    ao_build_unless(m->builder, with_null, pointer, null_pointer(), CHECK_HOLDS, m->library);
}

static int argument_value(const struct model *m, int position)
{
    return m->fn->insns[m->call.insn].args[position];
}

static ao_operand argument(const struct model *m, int position)
{
    return ao_build_value(m->builder, argument_value(m, position));
}

static struct ao_memory memory_at(const struct model *m, ao_operand pointer, ao_operand bytes,
                                  struct ao_type type)
{
    pointer = ao_build_convert(m->builder, ao_build_pointer_type(), pointer);
    return (struct ao_memory){compute(m, pointer, AO_OP_ADD, bytes), type, .is_scratch = true};
}

static ao_operand load(const struct model *m, ao_operand pointer, int64_t offset,
                       struct ao_type type)
{
    struct ao_memory memory = memory_at(m, pointer, number(m, offset), type);
    return ao_build_load(m->builder, &memory);
}

static ao_operand load_integer(const struct model *m, ao_operand pointer, int64_t offset, int bits)
{
    return ao_build_convert(m->builder, m->index_type,
                            load(m, pointer, offset, ao_build_integer_type(bits, false)));
}

static void store(const struct model *m, ao_operand pointer, int64_t offset, struct ao_type type,
                  ao_operand value)
{
    struct ao_memory memory = memory_at(m, pointer, number(m, offset), type);
    ao_build_store(m->builder, &memory, value);
}

static int64_t field_of(int dimension, int field)
{
    return AO_DESCRIPTOR_DIMENSIONS + dimension * AO_DIMENSION_BYTES + field;
}

static struct array read_descriptor(const struct model *m, int position, int rank)
{
    ao_operand descriptor = argument(m, position);
    struct array array = {.data = load(m, descriptor, AO_DESCRIPTOR_DATA, ao_build_pointer_type())};
    for (int d = 0; d < rank; d++) {
        ao_operand upper = load_integer(m, descriptor, field_of(d, AO_DIMENSION_UPPER), 64);
        ao_operand lower = load_integer(m, descriptor, field_of(d, AO_DIMENSION_LOWER), 64);
        array.extents[d] = compute(m, compute(m, upper, AO_OP_SUB, lower), AO_OP_ADD, number(m, 1));
        array.strides[d] = load_integer(m, descriptor, field_of(d, AO_DIMENSION_STRIDE), 64);
    }
    return array;
}

static void require_field(const struct model *m, int position, int64_t offset, int bits,
                          int64_t expected)
{
    require(m, load_integer(m, argument(m, position), offset, bits), AO_EQ, number(m, expected));
}

static void check_guesses(const struct model *m)
{
    const struct ao_intrinsic *intrinsic = m->call.intrinsic;
    require_field(m, 0, AO_DESCRIPTOR_RANK, 8, m->call.rank);
    require_field(m, 0, AO_DESCRIPTOR_ELEMENT_BYTES, 64, m->call.element_bytes);
    if (intrinsic->kind == AO_RESHAPE) {
        require_field(m, 1, AO_DESCRIPTOR_RANK, 8, m->call.source_rank);
    } else if (!ao_is_absent(m->fn, argument_value(m, intrinsic->dimension))) {
        if (m->fn->values[argument_value(m, intrinsic->dimension)].kind != AO_VALUE_ADDRESS)
            require_pointer(m, argument(m, intrinsic->dimension), AO_NE);
        require_field(m, intrinsic->dimension, 0, intrinsic->integer_bits, m->call.along + 1);
    }
    if (m->call.has_constant_amount)
        require_field(m, intrinsic->amount, 0, intrinsic->integer_bits, m->call.amount);
}

static ao_operand amount(const struct model *m)
{
    const struct ao_intrinsic *intrinsic = m->call.intrinsic;
    return m->call.has_constant_amount
               ? number(m, m->call.amount)
               : load_integer(m, argument(m, intrinsic->amount), 0, intrinsic->integer_bits);
}

/* Gives the array the strides of a contiguous one, and returns the number of its elements. */
static ao_operand lay_out(const struct model *m, struct array *array, int rank)
{
    ao_operand count = number(m, 1);
    for (int d = 0; d < rank; d++) {
        array->strides[d] = count;
        count = compute(m, count, AO_OP_MUL, array->extents[d]);
    }
    return count;
}

/* The source is in memory, so its own size needs no check. */
static void shape_spread(struct model *m)
{
    struct array packed = m->source;
    ao_operand copies = amount(m);
    require(m, copies, AO_GE, number(m, 1));
    require(m, copies, AO_LE, number(m, LARGEST_FACTOR));
    require(m, lay_out(m, &packed, m->call.source_rank), AO_LE, number(m, LARGEST_FACTOR));
    for (int d = m->call.source_rank; d > m->call.along; d--) {
        m->source.extents[d] = m->source.extents[d - 1];
        m->source.strides[d] = m->source.strides[d - 1];
    }
    m->source.extents[m->call.along] = copies;
    m->source.strides[m->call.along] = number(m, 0);
}

/* A contiguous source with just the elements of the new shape is an array of that shape. */
static void shape_reshape(struct model *m)
{
    struct array packed = m->source, shape = read_descriptor(m, m->call.intrinsic->amount, 1);
    ao_operand available = lay_out(m, &packed, m->call.source_rank), count = number(m, 1);
    for (int d = 0; d < m->call.source_rank; d++)
        require(m, m->source.strides[d], AO_EQ, packed.strides[d]);
    require(m, shape.extents[0], AO_EQ, number(m, m->call.rank));
    require(m, shape.strides[0], AO_EQ, number(m, 1));
    for (int d = 0; d < m->call.rank; d++) {
        ao_operand extent = load_integer(m, shape.data, (int64_t)sizeof(int64_t) * d, 64);
        require(m, extent, AO_GE, number(m, 1));
        require(m, extent, AO_LE, number(m, LARGEST_FACTOR));
        require(m, count, AO_LE, number(m, LARGEST_FACTOR));
        m->source.extents[d] = extent;
        m->source.strides[d] = count;
        count = compute(m, count, AO_OP_MUL, extent);
    }
    require(m, count, AO_LE, available);
}

static void read_source(struct model *m)
{
    m->source = read_descriptor(m, 1, m->call.source_rank);
    for (int d = 0; d < m->call.source_rank; d++)
        require(m, m->source.extents[d], AO_GE, number(m, 1));
    if (m->call.intrinsic->kind == AO_SPREAD)
        shape_spread(m);
    else if (m->call.intrinsic->kind == AO_RESHAPE)
        shape_reshape(m);
}

/* It comes last of all checks, as the library would allocate again. */
static void allocate_result(struct model *m)
{
    ao_operand descriptor = argument(m, 0);
    require_pointer(m, load(m, descriptor, AO_DESCRIPTOR_DATA, ao_build_pointer_type()), AO_EQ);
    m->result = m->source;
    ao_operand bytes = compute(m, lay_out(m, &m->result, m->call.rank), AO_OP_MUL,
                               number(m, m->call.element_bytes));
    m->result.data = ao_build_library_call(m->builder, AO_LIBRARY_MALLOC, &bytes);
    require_pointer(m, m->result.data, AO_NE);
    store(m, descriptor, AO_DESCRIPTOR_DATA, ao_build_pointer_type(), m->result.data);
    store(m, descriptor, AO_DESCRIPTOR_OFFSET, m->index_type, number(m, 0));
    for (int d = 0; d < m->call.rank; d++) {
        store(m, descriptor, field_of(d, AO_DIMENSION_STRIDE), m->index_type, m->result.strides[d]);
        store(m, descriptor, field_of(d, AO_DIMENSION_LOWER), m->index_type, number(m, 0));
        store(m, descriptor, field_of(d, AO_DIMENSION_UPPER), m->index_type,
              compute(m, m->result.extents[d], AO_OP_SUB, number(m, 1)));
    }
}

static void read_result(struct model *m)
{
    m->result = read_descriptor(m, 0, m->call.rank);
    require_pointer(m, m->result.data, AO_NE);
    for (int d = 0; d < m->call.rank; d++)
        require(m, m->result.extents[d], AO_EQ, m->source.extents[d]);
}

static struct ao_memory element_of(const struct model *m, const struct array *array,
                                   const ao_operand *indices)
{
    ao_operand offset = number(m, 0);
    for (int d = m->call.rank - 1; d >= 0; d--)
        offset =
            compute(m, offset, AO_OP_ADD, compute(m, indices[d], AO_OP_MUL, array->strides[d]));
    return memory_at(m, array->data,
                     compute(m, offset, AO_OP_MUL, number(m, m->call.element_bytes)),
                     m->element_type);
}

static void copy_element(const struct model *m, struct piece piece, const ao_operand *indices)
{
    struct ao_memory target = element_of(m, &m->result, indices);
    ao_operand value = piece.boundary, shifted[AO_HIGHEST_MODELLED_RANK] = {0};
    if (piece.shift) {
        for (int d = 0; d < m->call.rank; d++)
            shifted[d] =
                d == m->call.along ? compute(m, indices[d], AO_OP_ADD, piece.shift) : indices[d];
        struct ao_memory source = element_of(m, &m->source, shifted);
        value = ao_build_load(m->builder, &source);
    }
    ao_build_store(m->builder, &target, value);
}

/* Each loop runs over a whole dimension, as a path could hold none that may have no iteration. */
static void write_nest(const struct model *m, struct piece piece, ao_operand *indices, int d)
{
    struct ao_builder *builder = m->builder;
    ao_operand counter = ao_build_variable(m->index_type), extent = hidden(m, m->source.extents[d]);
    ao_build_assign(builder, counter, number(m, 0));
    ao_label top =
        ao_build_loop(builder, &(struct ao_loop_facts){.expected_iterations = EXPECTED_ITERATIONS,
                                                       .most_iterations = -1});
    ao_label next = ao_build_label(builder);
    indices[d] = hidden(m, counter);
    if (d == m->call.along && piece.first)
        ao_build_unless(builder, AO_GE, indices[d], piece.first, TAKES_PIECE, next);
    if (d == m->call.along && piece.end)
        ao_build_unless(builder, AO_LT, hidden(m, counter), piece.end, TAKES_PIECE, next);
    if (d)
        write_nest(m, piece, indices, d - 1);
    else
        copy_element(m, piece, indices);
    ao_build_place(builder, next);
    ao_build_assign(builder, counter, compute(m, counter, AO_OP_ADD, number(m, 1)));
    ao_build_repeat(builder, top, AO_LT, counter, extent, m->fn->insns[m->call.insn].location);
}

/* The shift, which is then shorter than the dimension. */
static ao_operand short_shift(const struct model *m)
{
    ao_operand shift = amount(m), extent = m->source.extents[m->call.along];
    if (m->call.intrinsic->kind == AO_CSHIFT && !m->call.has_constant_amount)
        return compute(m, shift, AO_OP_MOD, extent);
    require(m, shift, AO_LT, extent);
    require(m, shift, AO_GT, compute(m, number(m, 0), AO_OP_SUB, extent));
    return shift;
}

static int cshift_pieces(const struct model *m, struct piece *pieces)
{
    ao_operand shift = short_shift(m), extent = m->source.extents[m->call.along];
    ao_operand is_negative = ao_build_compare(m->builder, AO_LT, shift, number(m, 0));
    shift = ao_build_select(m->builder, is_negative, compute(m, shift, AO_OP_ADD, extent), shift);
    ao_operand wrap = compute(m, extent, AO_OP_SUB, shift);
    pieces[0] = (struct piece){.end = wrap, .shift = shift};
    pieces[1] = (struct piece){.first = wrap, .shift = compute(m, shift, AO_OP_SUB, extent)};
    return 2;
}

static ao_operand boundary(const struct model *m)
{
    int position = m->call.intrinsic->boundary;
    if (ao_is_absent(m->fn, argument_value(m, position)))
        return NULL;
    require_pointer(m, argument(m, position), AO_NE);
    return load(m, argument(m, position), 0, m->element_type);
}

static int eoshift_pieces(const struct model *m, struct piece *pieces)
{
    ao_operand shift = short_shift(m), filler = boundary(m);
    bool is_known = m->call.has_constant_amount;
    int count = 1;
    pieces[0] = (struct piece){.shift = shift};
    if (!is_known || m->call.amount < 0) {
        pieces[0].first = compute(m, number(m, 0), AO_OP_SUB, shift);
        pieces[count++] = (struct piece){.end = pieces[0].first, .boundary = filler};
    }
    if (!is_known || m->call.amount > 0) {
        pieces[0].end = compute(m, m->source.extents[m->call.along], AO_OP_SUB, shift);
        pieces[count++] = (struct piece){.first = pieces[0].end, .boundary = filler};
    }
    return count;
}

static void write_loops(struct model *m)
{
    struct piece pieces[3] = {{.shift = number(m, 0)}};
    check_guesses(m);
    read_source(m);
    int count = m->call.intrinsic->kind == AO_CSHIFT    ? cshift_pieces(m, pieces)
                : m->call.intrinsic->kind == AO_EOSHIFT ? eoshift_pieces(m, pieces)
                                                        : 1;
    if (m->call.allocates)
        allocate_result(m);
    else
        read_result(m);
    for (int i = 0; i < count; i++)
        write_nest(m, pieces[i], (ao_operand[AO_HIGHEST_MODELLED_RANK]){0}, m->call.rank - 1);
}

static void copy_integer(const struct model *m, ao_operand to, ao_operand from, int64_t offset,
                         int64_t bytes)
{
    struct ao_type type = ao_build_integer_type((int)(8 * bytes), false);
    store(m, to, offset, type, load(m, from, offset, type));
}

/* Field by field, so that GCC can split the descriptor. */
static void copy_descriptor(const struct model *m, ao_operand to, ao_operand from, int64_t bytes)
{
    static const int type_fields[] = {4, 1, 1, 2};
    store(m, to, AO_DESCRIPTOR_DATA, ao_build_pointer_type(),
          load(m, from, AO_DESCRIPTOR_DATA, ao_build_pointer_type()));
    for (int64_t at = AO_DESCRIPTOR_OFFSET, small = 0, size; at < bytes; at += size) {
        size = at >= AO_DESCRIPTOR_VERSION && at < AO_DESCRIPTOR_SPAN ? type_fields[small++] : 8;
        copy_integer(m, to, from, at, size);
    }
}

/* The argument, or a copy of the local variable that it points to. */
static ao_operand lend(const struct model *m, int position)
{
    int local = ao_local_argument(m->fn, argument_value(m, position));
    int64_t bytes = local == AO_NONE ? 0 : m->fn->values[local].constant;
    bool is_descriptor = position < 2 || (position == 2 && m->call.intrinsic->kind == AO_RESHAPE);
    if (!bytes || (is_descriptor ? bytes % 8 : bytes != 4 && bytes != 8))
        return argument(m, position);
    enum ao_model_mark mark = position ? AO_MARK_SOURCE : AO_MARK_RESULT;
    ao_operand copy = ao_build_object_like(m->builder, local, is_descriptor ? mark : AO_NO_MARK);
    if (is_descriptor)
        copy_descriptor(m, copy, argument(m, position), bytes);
    else
        copy_integer(m, copy, argument(m, position), 0, bytes);
    return copy;
}

/* The library changes the result's descriptor only if that has no data yet. */
static void write_call(const struct model *m, ao_label done)
{
    ao_operand args[AO_MOST_INTRINSIC_ARGS] = {0};
    for (int i = 0; i < m->call.intrinsic->n_args; i++)
        args[i] = lend(m, i);
    ao_operand data = load(m, argument(m, 0), AO_DESCRIPTOR_DATA, ao_build_pointer_type());
    ao_build_call_with(m->builder, m->call.insn, args);
    ao_build_unless(m->builder, AO_EQ, data, null_pointer(), 1 - CHECK_HOLDS, done);
    copy_descriptor(m, argument(m, 0), args[0],
                    m->fn->values[ao_local_argument(m->fn, argument_value(m, 0))].constant);
}

static void write_model(struct model *m)
{
    struct ao_builder *builder = m->builder;
    int bits = 8 * m->call.element_bytes;
    m->index_type = ao_build_integer_type(64, false);
    m->element_type =
        m->call.is_real ? ao_build_real_type(bits) : ao_build_integer_type(bits, false);
    ao_build_begin(builder, m->call.insn, m->call.insn + 1);
    ao_build_at(builder, m->fn->insns[m->call.insn].location);
    ao_label done = ao_build_label(builder);
    m->library = ao_build_label(builder);
    m->choice = ao_build_model_mark(builder, NULL, NULL);
    ao_build_unless(builder, AO_NE, m->choice, number(m, 0), TAKES_MODEL, m->library);
    write_loops(m);
    ao_build_jump(builder, done);
    ao_build_place(builder, m->library);
    write_call(m, done);
    ao_build_place(builder, done);
    ao_build_end(builder, NULL, 0);
}

struct search {
    const struct ao_function *fn;
    const struct ao_options *options;
    struct ao_intrinsic_call calls[MOST_MODELS];
    int n_calls;
};

/* Only a call that some loop follows can have its reads forwarded. */
static void find_calls(void *data)
{
    struct search *search = data;
    const struct ao_function *fn = search->fn;
    int last_loop = 0;
    for (int loop = 1; loop < fn->n_loops; loop++)
        last_loop = fn->loops[loop].header > last_loop ? fn->loops[loop].header : last_loop;
    for (int i = 0; i < fn->blocks[last_loop].first && search->n_calls < MOST_MODELS; i++) {
        const struct ao_insn *insn = &fn->insns[i];
        ao_charge(1);
        if (insn->op == AO_OP_CALL &&
            ao_read_intrinsic_call(fn, i, &search->calls[search->n_calls]) &&
            ao_model_may_pay(fn, &search->calls[search->n_calls]) &&
            (!fn->blocks[insn->block].is_cold || search->options->unlimited_cost) &&
            ao_enabled_at(search->options, AO_FORWARD, insn->location) &&
            ao_may_remove_allocations(search->options, insn->location))
            search->n_calls++;
    }
}

bool ao_has_model(const char *callee)
{
    return ao_find_intrinsic(callee);
}

void ao_model_intrinsics(const struct ao_function *fn, const struct ao_options *options,
                         struct ao_builder *builder)
{
    struct search search = {.fn = fn, .options = options};
    if (!ao_budget_left() || ao_query_excess_precision(fn) ||
        !ao_within_quota(&(struct ao_quota){MOST_STEPS, MOST_BYTES}, find_calls, &search))
        return;
    for (int i = 0; i < search.n_calls; i++)
        write_model(&(struct model){.fn = fn, .builder = builder, .call = search.calls[i]});
}
