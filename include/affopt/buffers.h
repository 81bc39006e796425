/* The core's work on buffers, and the questions that it asks GCC on the way. */
#ifndef AFFOPT_BUFFERS_H
#define AFFOPT_BUFFERS_H

#include "affopt/options.h"
#include "affopt/summary.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    AO_LARGEST_IN_REGISTERS = 256
};

/* Before GCC splits aggregates into scalars: buffers that need no memory at all. */
void ao_move_buffers_to_registers(const struct ao_function *fn, const struct ao_options *options);

/* After the loop transformations: `stack`, and `hoist` of buffers. Returns the bytes of stack
   that it has taken. */
uint64_t ao_move_buffers(const struct ao_function *fn, const struct ao_options *options);

/* After GCC's last removal of dead stores: moved buffers that nothing uses any more. */
void ao_delete_unused_buffers(const struct ao_function *fn, const struct ao_options *options);

/* Unless `is_final`, the function's buffers are moved later, and `stack_bytes` allows for that. */
void ao_summarise(const struct ao_function *fn, const struct ao_options *options, bool is_final,
                  struct ao_summary *summary);

/* Parameter i of the clone is parameter origins[i] of the original, or if that is -1 a piece of
   one. */
void ao_summarise_clone(const struct ao_summary *original, const int *origins, int n_origins,
                        struct ao_summary *summary);

/* Whether the system header at `path` belongs to the C library. */
bool ao_is_standard_header(const char *path);

/* Whether `symbol` is that of a global operator new or delete that a program may replace. */
bool ao_is_replaceable_operator(const char *symbol);

enum ao_callee_kind {
    AO_CALLEE_UNKNOWN, /* or it may be replaced when the program is linked or loaded */
    AO_CALLEE_SELF,
    AO_CALLEE_EXTERNAL,
    AO_CALLEE_SYSTEM, /* external, and built in or declared by the C library's headers */
    AO_CALLEE_SUMMARISED
};

struct ao_callee {
    enum ao_callee_kind kind;
    const struct ao_summary *summary;
};

struct ao_callee ao_host_callee(const struct ao_insn *call);
struct ao_callee ao_host_function_at(const struct ao_value *address);

/* As the user wrote it; NULL if the call is indirect. */
const char *ao_host_callee_name(const struct ao_insn *call);

enum ao_parameter_kind {
    AO_PARAMETER_NONE,      /* past the last */
    AO_PARAMETER_POINTER,   /* an AO_VALUE_ARGUMENT, if it is used */
    AO_PARAMETER_CHAIN,     /* likewise: a nested function's frame, after its last parameter */
    AO_PARAMETER_AGGREGATE, /* an AO_VALUE_OBJECT, if it is used */
    AO_PARAMETER_OTHER
};

/* Sets `handle` to that of the parameter's value. */
enum ao_parameter_kind ao_host_parameter(int position, const void **handle);

/* Bounds on an integer after its conversion to size_t. */
void ao_host_size_range(const struct ao_value *value, uint64_t *least, uint64_t *most);

/* NULL unless `address` is that of a string literal. */
const char *ao_host_string(const struct ao_value *address);

/* Of the pair that a checked multiplication gives, 0 if `insn` takes the product and 1 if the
   overflow flag; else AO_NONE. */
int ao_host_pair_part(const struct ao_insn *insn);

/* Whether an exception from `insn` may leave the function without running any of its code. */
bool ao_host_throws_past(const struct ao_insn *insn);

/* Whether `value` is an address in the frame that ao_edit_disguise has hidden. */
bool ao_host_is_slot(const struct ao_value *value);

/* Whether plain GCC deletes the allocation `call` if its result is only freed. */
bool ao_host_gcc_deletes_unused(const struct ao_insn *call);

struct ao_frame {
    uint64_t variable_bytes;
    uint64_t scratch_bytes;        /* that the loop transformations have taken */
    uint64_t warning_bytes;        /* a larger frame gets a warning */
    uint64_t object_warning_bytes; /* a larger variable does */
    bool allows_alloca;            /* the target and the warnings in force do */
    bool has_abnormal_flow;        /* setjmp, computed gotos or tail calls that must stay so */
    bool has_excess_precision;     /* see ao_query_excess_precision */
};

struct ao_frame ao_host_frame(const struct ao_function *fn);

#ifdef __cplusplus
}
#endif

#endif
