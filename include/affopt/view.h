/* A flat, read-only view of one function in SSA form.

   Everything is numbered from 0 in reverse post-order, with each loop's blocks side by side, so
   numbers never depend on debug statements. `handle` fields belong to the GCC half.

   A statement gets an operation of its own only if the view knows each of its operands, and is
   opaque otherwise. Either way, affopt/uses.h lists every register and variable in it. */
#ifndef AFFOPT_VIEW_H
#define AFFOPT_VIEW_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    AO_NONE = -1
};

/* GCC's location_t; 0 is unknown. */
typedef uint64_t ao_location;

enum ao_type_kind {
    AO_TYPE_INTEGER, /* up to 64 bits, booleans and enumerations included */
    AO_TYPE_POINTER,
    AO_TYPE_REAL,
    AO_TYPE_OTHER
};

struct ao_type {
    enum ao_type_kind kind;
    int bits;
    int bytes; /* in memory; 0 if that is not a small constant */
    bool is_unsigned;
    bool wraps; /* overflow is defined, so it may happen */
    void *handle;
};

enum ao_value_kind {
    AO_VALUE_RESULT,   /* of the instruction `def` */
    AO_VALUE_ARGUMENT, /* of the function */
    AO_VALUE_INTEGER,  /* `constant`, a null pointer included */
    AO_VALUE_OBJECT,   /* the address of a variable, function or string */
    AO_VALUE_ADDRESS,  /* the address of `object`, plus `constant` bytes */
    AO_VALUE_LITERAL,  /* any other constant; with an `object`, an address somewhere in it */
    AO_VALUE_UNDEFINED
};

struct ao_value {
    enum ao_value_kind kind;
    struct ao_type type;
    int def;
    int object;
    int64_t constant; /* sign-extended from the type's width; an argument's position; an
                         object's size in bytes, or -1 */
    bool is_local;    /* an object that is an automatic variable of this function */
    const int *uses;  /* instructions that mention it, also in a reference or through an
                         address in it; may hold one twice */
    int n_uses;
    void *handle;
};

/* index * factor * scale bytes; factor may be AO_NONE. */
struct ao_memref_term {
    int index, factor;
    int64_t scale;
};

/* The memory at base + offset + the sum of the terms. */
struct ao_memref {
    int base; /* a pointer value */
    int64_t offset;
    const struct ao_memref_term *terms;
    int n_terms;
    int64_t size;
    struct ao_type type;
    bool is_field;     /* inside a member of a struct */
    bool is_irregular; /* a bit-field, of variable size or the like: only `base` is exact, and the
                          terms merely list the other registers in the reference */
    void *handle;
};

enum ao_op {
    AO_OP_PHI,     /* args follow the block's preds */
    AO_OP_CONVERT, /* a copy too */
    AO_OP_ADD,     /* pointer plus bytes too */
    AO_OP_SUB,     /* pointer minus pointer too */
    AO_OP_MUL,
    AO_OP_DIV, /* truncating, or of reals */
    AO_OP_EXACT_DIV,
    AO_OP_MOD,
    AO_OP_NEG,
    AO_OP_ABS,
    AO_OP_MIN,
    AO_OP_MAX,
    AO_OP_NOT,
    AO_OP_AND,
    AO_OP_OR,
    AO_OP_XOR,
    AO_OP_SHL,
    AO_OP_SHR,
    AO_OP_COMPARE, /* args[0] `compare` args[1] */
    AO_OP_SELECT,  /* args[0] `compare` args[1] ? args[2] : args[3] */
    AO_OP_ADDRESS, /* of `read`, which is not accessed */
    AO_OP_PURE,    /* any other function of args alone */
    AO_OP_LOAD,    /* result = `read` */
    AO_OP_STORE,   /* `write` = args[0], no aggregate; without args, `write` is zeroed */
    AO_OP_MOVE,    /* `write` = `read`, an aggregate */
    AO_OP_CLOBBER, /* the contents of `write` die */
    AO_OP_CALL,
    AO_OP_OPAQUE, /* asm and the like: does anything with args and with all memory */
    /* Each block ends in exactly one of these. */
    AO_OP_JUMP,   /* no statement; goes to succs[0], unless the call before it throws */
    AO_OP_BRANCH, /* args[0] `compare` args[1] ? succs[0] : succs[1] */
    AO_OP_LEAVE   /* return, switch, computed goto or exception dispatch, on args */
};

enum ao_compare {
    AO_EQ,
    AO_NE,
    AO_LT,
    AO_GE,
    AO_GT,
    AO_LE,
    AO_UNORDERED /* any comparison that is true of NaNs, but != */
};

enum ao_insn_flag {
    AO_INSN_VOLATILE = 1 << 0,
    AO_INSN_MAY_THROW = 1 << 1,
    AO_INSN_MAY_TRAP = 1 << 2, /* arithmetic that is unsafe to run ahead of its condition */
    AO_INSN_RETURN = 1 << 3,
    AO_INSN_IS_QUIET = 1 << 17, /* as isless: a NaN raises no flag, but would in a vector */
    AO_INSN_SIGNALS =
        1 << 19,            /* may raise a flag, yet GCC's vectors run it ahead of its condition */
    AO_CALL_CONST = 1 << 4, /* returns, and touches no memory */
    AO_CALL_PURE = 1 << 5,  /* returns, and only reads memory */
    AO_CALL_ERRNO = 1 << 6, /* a math function that is const but for errno */
    AO_CALL_NORETURN = 1 << 7,
    AO_CALL_RETURNS_TWICE = 1 << 8,
    AO_CALL_BUILTIN = 1 << 9,         /* GCC knows it as the library function `callee` */
    AO_CALL_INTERNAL = 1 << 10,       /* one of GCC's internal functions */
    AO_CALL_NEW = 1 << 11,            /* a replaceable operator new that may be omitted */
    AO_CALL_DELETE = 1 << 12,         /* likewise operator delete */
    AO_CALL_VECTORISES = 1 << 13,     /* the target has a vector form of it */
    AO_CALL_ROUNDS_BY_LANE = 1 << 18, /* the library's vector form of it rounds differently */
    AO_CALL_FRESH = 1 << 14, /* returns memory that no other pointer reaches, as alloca does */
    AO_CALL_RETURN_SLOT = 1 << 15, /* the callee is given the address of `write`, and may keep it */
    AO_CALL_OPAQUE = 1 << 16 /* has no `callee`, and its args are all its operands, in any order */
};

/* See affopt/intrinsics.h. */
enum ao_model_mark {
    AO_NO_MARK,
    /* Copies of args[0] that GCC neither moves nor sees through: */
    AO_MARK_CHOICE, /* of 1, which only a path that holds it may rely on */
    AO_MARK_MODEL,  /* in the model that the choice args[1] leads to */
    /* Stores to a descriptor that only the library gets, and does not keep: */
    AO_MARK_SOURCE, /* it reads that array */
    AO_MARK_RESULT  /* it only writes it */
};

struct ao_insn {
    enum ao_op op;
    enum ao_compare compare;
    enum ao_model_mark mark;
    unsigned flags;
    int block;
    int result;      /* a value, or AO_NONE */
    const int *args; /* an aggregate passed or returned in memory is the address of its base */
    int n_args;
    const struct ao_memref *read, *write; /* `write` also when a call returns into memory */
    const char *callee; /* NULL if indirect; a built-in without `__builtin_`, else the symbol */
    ao_location location;
    void *handle;
};

struct ao_block {
    int first, last;          /* instructions, PHIs first and the terminator last */
    const int *preds, *succs; /* the function's entry and exit are not blocks */
    int n_preds, n_succs;
    int loop;
    int dominator; /* AO_NONE for block 0 */
    int dominance_in, dominance_out;
    double frequency; /* executions for each call of the function, measured or guessed */
    bool is_cold;     /* optimised for size */
    bool is_abnormal; /* entered by an exception or an abnormal edge */
    bool is_irreducible;
    void *handle;
};

/* Loop 0 is the function's body. A loop's blocks are header to last_block. */
struct ao_loop {
    int header, last_block;
    int latch; /* AO_NONE if there are several */
    int parent, first_child, next_sibling;
    int depth;
    int64_t most_iterations;     /* -1 if unknown */
    int64_t measured_iterations; /* from profile data, or -1 */
    bool has_pragma; /* simd, unroll or novector; or GCC has versioned it for the vectoriser */
    ao_location location;
    void *handle;
};

struct ao_function {
    const char *name;
    const struct ao_block *blocks;
    const struct ao_loop *loops;
    const struct ao_insn *insns;
    const struct ao_value *values;
    int n_blocks, n_loops, n_insns, n_values;
    int pointer_bits;
    bool calls_setjmp; /* or has non-local labels */
    bool is_main;      /* the program's entry, which runs once */
    void *handle;
};

static inline bool ao_dominates(const struct ao_function *fn, int above, int below)
{
    return fn->blocks[above].dominance_in <= fn->blocks[below].dominance_in &&
           fn->blocks[below].dominance_out <= fn->blocks[above].dominance_out;
}

static inline bool ao_loop_contains(const struct ao_function *fn, int loop, int block)
{
    return fn->loops[loop].header <= block && block <= fn->loops[loop].last_block;
}

#ifdef __cplusplus
}
#endif

#endif
