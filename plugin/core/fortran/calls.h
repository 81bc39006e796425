/* What a call to gfortran's library seems to do. These are guesses from the stores before the call,
   so a model checks each of them; GCC then folds the checks. */
#ifndef AFFOPT_FORTRAN_CALLS_H
#define AFFOPT_FORTRAN_CALLS_H

#include "affopt/view.h"

/* An array descriptor on a 64-bit target, in bytes. Strides count elements. */
enum {
    AO_DESCRIPTOR_DATA = 0,
    AO_DESCRIPTOR_OFFSET = 8,
    AO_DESCRIPTOR_ELEMENT_BYTES = 16,
    AO_DESCRIPTOR_VERSION = 24,
    AO_DESCRIPTOR_RANK = 28, /* one byte, as is the next */
    AO_DESCRIPTOR_TYPE = 29,
    AO_DESCRIPTOR_SPAN = 32,
    AO_DESCRIPTOR_DIMENSIONS = 40,
    AO_DIMENSION_STRIDE = 0,
    AO_DIMENSION_LOWER = 8,
    AO_DIMENSION_UPPER = 16,
    AO_DIMENSION_BYTES = 24
};

enum {
    AO_HIGHEST_MODELLED_RANK = 4,
    AO_MOST_INTRINSIC_ARGS = 5
};

enum ao_intrinsic_kind {
    AO_CSHIFT,
    AO_EOSHIFT,
    AO_SPREAD,
    AO_RESHAPE
};

/* The result's descriptor is argument 0, and the source's argument 1. The positions of the others
   are 0 where there is no such argument. All are passed by reference. */
struct ao_intrinsic {
    const char *name;
    enum ao_intrinsic_kind kind;
    int n_args;
    int integer_bits;
    int amount; /* the shift, the number of copies, or the descriptor of the shape */
    int dimension, boundary;
};

struct ao_intrinsic_call {
    const struct ao_intrinsic *intrinsic;
    int insn;
    int rank, source_rank;
    int element_bytes;
    bool is_real;
    bool allocates; /* the library does, and fills in the result's descriptor */
    int along;      /* from 0 */
    bool has_constant_amount;
    int64_t amount;
};

const struct ao_intrinsic *ao_find_intrinsic(const char *callee);

/* False unless `insn` is such a call, on numbers. */
bool ao_read_intrinsic_call(const struct ao_function *fn, int insn, struct ao_intrinsic_call *call);

/* False where a model is sure to come to nothing. It would still cost copies of the descriptors. */
bool ao_model_may_pay(const struct ao_function *fn, const struct ao_intrinsic_call *call);

/* The small local variable whose address is `pointer`, else AO_NONE. */
int ao_local_argument(const struct ao_function *fn, int pointer);

bool ao_is_absent(const struct ao_function *fn, int pointer);

#endif
