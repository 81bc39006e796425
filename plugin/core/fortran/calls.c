#include "fortran/calls.h"

#include "affopt/queries.h"
#include "support/quota.h"

#include <string.h>

enum {
    MOST_LOOK_BACK = 400, /* instructions */
    MOST_OFFSETS = 8,
    LARGEST_DESCRIPTOR = AO_DESCRIPTOR_DIMENSIONS + 15 * AO_DIMENSION_BYTES,
    TYPE_INTEGER = 1,
    TYPE_REAL = 3
};

static const struct ao_intrinsic intrinsics[] = {
    {"_gfortran_cshift0_4", AO_CSHIFT, 4, 32, .amount = 2, .dimension = 3},
    {"_gfortran_cshift0_8", AO_CSHIFT, 4, 64, .amount = 2, .dimension = 3},
    {"_gfortran_eoshift0_4", AO_EOSHIFT, 5, 32, .amount = 2, .boundary = 3, .dimension = 4},
    {"_gfortran_eoshift0_8", AO_EOSHIFT, 5, 64, .amount = 2, .boundary = 3, .dimension = 4},
    {"_gfortran_spread", AO_SPREAD, 4, 64, .dimension = 2, .amount = 3},
    {"_gfortran_reshape_4", AO_RESHAPE, 5, 64, .amount = 2},
    {"_gfortran_reshape_8", AO_RESHAPE, 5, 64, .amount = 2},
    {"_gfortran_reshape_r4", AO_RESHAPE, 5, 64, .amount = 2},
    {"_gfortran_reshape_r8", AO_RESHAPE, 5, 64, .amount = 2}};

const struct ao_intrinsic *ao_find_intrinsic(const char *callee)
{
    for (size_t i = 0; callee && i < sizeof intrinsics / sizeof *intrinsics; i++)
        if (!strcmp(callee, intrinsics[i].name))
            return &intrinsics[i];
    return NULL;
}

/* So many bytes from a variable, or from any other pointer. */
struct place {
    int base;
    int64_t offset;
};

static struct place place_of(const struct ao_function *fn, int pointer, int64_t offset)
{
    const struct ao_value *value = &fn->values[pointer];
    return value->kind == AO_VALUE_ADDRESS ? (struct place){value->object, value->constant + offset}
                                           : (struct place){pointer, offset};
}

int ao_local_argument(const struct ao_function *fn, int pointer)
{
    struct place place = place_of(fn, pointer, 0);
    const struct ao_value *object = &fn->values[place.base];
    return object->is_local && !place.offset && object->constant > 0 &&
                   object->constant <= LARGEST_DESCRIPTOR
               ? place.base
               : AO_NONE;
}

bool ao_is_absent(const struct ao_function *fn, int pointer)
{
    return fn->values[pointer].kind == AO_VALUE_INTEGER && !fn->values[pointer].constant;
}

/* The value last stored at `offset` from argument `arg`, whatever the path; else AO_NONE. */
static int last_stored(const struct ao_function *fn, int call, int arg, int64_t offset)
{
    struct place wanted = place_of(fn, fn->insns[call].args[arg], offset);
    ao_charge(MOST_LOOK_BACK);
    for (int i = call - 1; i >= 0 && i >= call - MOST_LOOK_BACK; i--) {
        const struct ao_insn *insn = &fn->insns[i];
        if ((insn->op != AO_OP_STORE && insn->op != AO_OP_MOVE) || insn->write->n_terms)
            continue;
        struct place target = place_of(fn, insn->write->base, insn->write->offset);
        int64_t within = wanted.offset - target.offset;
        if (target.base != wanted.base || within < 0 || within >= insn->write->size)
            continue;
        if (insn->op == AO_OP_STORE)
            return insn->n_args && !within ? insn->args[0] : AO_NONE;
        wanted = place_of(fn, insn->read->base, insn->read->offset + within);
    }
    return AO_NONE;
}

/* -1 if it is no constant, or is out of all proportion. */
static int small_field(const struct ao_function *fn, int call, int arg, int64_t offset)
{
    int stored = last_stored(fn, call, arg, offset);
    const struct ao_value *value = stored == AO_NONE ? NULL : &fn->values[stored];
    return value && value->kind == AO_VALUE_INTEGER && value->constant >= 0 &&
                   value->constant <= INT8_MAX
               ? (int)value->constant
               : -1;
}

static bool constant_argument(const struct ao_function *fn, int call, int arg, int64_t *constant)
{
    struct place place = place_of(fn, fn->insns[call].args[arg], 0);
    if (fn->values[place.base].kind == AO_VALUE_OBJECT && !place.offset &&
        ao_query_constant_object(&fn->values[place.base], constant))
        return true;
    int stored = last_stored(fn, call, arg, 0);
    if (stored == AO_NONE || fn->values[stored].kind != AO_VALUE_INTEGER)
        return false;
    *constant = fn->values[stored].constant;
    return true;
}

static bool read_result(const struct ao_function *fn, struct ao_intrinsic_call *call)
{
    int descriptor = ao_local_argument(fn, fn->insns[call->insn].args[0]);
    int data = last_stored(fn, call->insn, 0, AO_DESCRIPTOR_DATA);
    int type = small_field(fn, call->insn, 0, AO_DESCRIPTOR_TYPE);
    if (descriptor == AO_NONE || data == AO_NONE || (type != TYPE_INTEGER && type != TYPE_REAL))
        return false;
    call->rank = small_field(fn, call->insn, 0, AO_DESCRIPTOR_RANK);
    call->element_bytes = small_field(fn, call->insn, 0, AO_DESCRIPTOR_ELEMENT_BYTES);
    call->is_real = type == TYPE_REAL;
    call->allocates = ao_is_absent(fn, data);
    bool is_word = call->element_bytes == 4 || call->element_bytes == 8;
    bool is_short = call->element_bytes == 1 || call->element_bytes == 2;
    return (is_word || (is_short && !call->is_real)) && call->rank >= 1 &&
           call->rank <= AO_HIGHEST_MODELLED_RANK && fn->values[descriptor].constant % 8 == 0 &&
           fn->values[descriptor].constant >=
               AO_DESCRIPTOR_DIMENSIONS + call->rank * AO_DIMENSION_BYTES;
}

static bool read_dimension(const struct ao_function *fn, struct ao_intrinsic_call *call)
{
    int position = call->intrinsic->dimension;
    int64_t dimension = 1;
    if (!ao_is_absent(fn, fn->insns[call->insn].args[position]) &&
        !constant_argument(fn, call->insn, position, &dimension))
        return false;
    if (dimension < 1 || dimension > call->rank)
        return false;
    call->along = (int)dimension - 1;
    return true;
}

bool ao_read_intrinsic_call(const struct ao_function *fn, int insn, struct ao_intrinsic_call *call)
{
    const struct ao_insn *site = &fn->insns[insn];
    *call = (struct ao_intrinsic_call){ao_find_intrinsic(site->callee), .insn = insn};
    if (!call->intrinsic || site->n_args != call->intrinsic->n_args || site->result != AO_NONE ||
        site->write || site->flags & AO_INSN_MAY_THROW || fn->pointer_bits != 64)
        return false;
    for (int i = 0; i < site->n_args; i++)
        if (fn->values[site->args[i]].type.kind != AO_TYPE_POINTER ||
            fn->values[site->args[i]].kind == AO_VALUE_OBJECT)
            return false;
    if (!read_result(fn, call))
        return false;
    if (call->intrinsic->kind == AO_RESHAPE) {
        call->source_rank = small_field(fn, insn, 1, AO_DESCRIPTOR_RANK);
        /* Neither a pad nor an order. */
        return call->source_rank >= 1 && call->source_rank <= AO_HIGHEST_MODELLED_RANK &&
               ao_is_absent(fn, site->args[3]) && ao_is_absent(fn, site->args[4]);
    }
    call->source_rank = call->rank - (call->intrinsic->kind == AO_SPREAD);
    call->has_constant_amount =
        constant_argument(fn, insn, call->intrinsic->amount, &call->amount) &&
        call->amount > INT32_MIN && call->amount < INT32_MAX;
    return call->source_rank >= 1 && read_dimension(fn, call);
}

/* The pointer that `pointer` is an offset from. */
static const struct ao_value *root_of(const struct ao_function *fn, int pointer)
{
    for (int i = 0; i < MOST_OFFSETS && fn->values[pointer].kind == AO_VALUE_RESULT; i++) {
        const struct ao_insn *def = &fn->insns[fn->values[pointer].def];
        if (def->op != AO_OP_ADDRESS && def->op != AO_OP_ADD && def->op != AO_OP_CONVERT)
            break;
        pointer = def->op == AO_OP_ADDRESS ? def->read->base : def->args[0];
    }
    return &fn->values[place_of(fn, pointer, 0).base];
}

/* Whether a loop after `call` may store to the array again. */
static bool is_stored_later(const struct ao_function *fn, int call, const struct ao_value *root)
{
    ao_charge(fn->n_insns - call);
    for (const struct ao_insn *insn = &fn->insns[call]; insn < fn->insns + fn->n_insns; insn++)
        if (insn->op == AO_OP_STORE && fn->blocks[insn->block].loop &&
            root_of(fn, insn->write->base) == root)
            return true;
    return false;
}

bool ao_model_may_pay(const struct ao_function *fn, const struct ao_intrinsic_call *call)
{
    const struct ao_value *descriptor =
        &fn->values[ao_local_argument(fn, fn->insns[call->insn].args[0])];
    ao_charge(descriptor->n_uses);
    for (int i = 0; i < descriptor->n_uses; i++) {
        const struct ao_insn *use = &fn->insns[descriptor->uses[i]];
        if (use->op == AO_OP_CALL && !ao_find_intrinsic(use->callee))
            return false;
    }
    if (call->allocates)
        return true;
    /* The caller's array is no temporary, but a copy into it may be overwritten. */
    const struct ao_value *root = root_of(fn, last_stored(fn, call->insn, 0, AO_DESCRIPTOR_DATA));
    const struct ao_insn *def = root->kind == AO_VALUE_RESULT ? &fn->insns[root->def] : NULL;
    return root->is_local || (def && def->op != AO_OP_LOAD) ||
           (def && fn->values[place_of(fn, def->read->base, 0).base].is_local) ||
           is_stored_later(fn, call->insn, root);
}
