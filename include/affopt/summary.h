/* What a function does with the pointers that it is given, in a form that outlives its body. */
#ifndef AFFOPT_SUMMARY_H
#define AFFOPT_SUMMARY_H

#include "affopt/view.h"

enum {
    AO_SUMMARY_PARAMETERS = 16, /* later parameters count as kept */
    AO_SUMMARY_WORDS = 8
};

/* Which pointer a question about a parameter concerns. */
enum ao_probe {
    AO_PROBE_POINTER, /* the parameter itself */
    AO_PROBE_WORD,    /* plus i: the one in word i of the memory that it points to */
    AO_PROBE_OTHER_WORDS = AO_PROBE_WORD + AO_SUMMARY_WORDS,
    AO_PROBE_DEEP, /* any that takes two loads to reach */
    AO_N_PROBES
};

enum ao_effect {
    AO_KEPT = 1 << 0,
    AO_FREED = 1 << 1,
    AO_RETURNED = 1 << 2
};

struct ao_effects {
    uint16_t flags;
    uint16_t stored_into; /* a bit for each parameter whose memory may receive the pointer */
};

enum ao_filling {
    AO_FILL_NOTHING,
    AO_FILL_ZEROS,
    AO_FILL_STRING /* a copy of factors[0], cut at factors[1] characters if there are two */
};

/* Which release goes with which allocation. */
enum ao_family {
    AO_FAMILY_MALLOC,
    AO_FAMILY_NEW,
    AO_FAMILY_NEW_ARRAY
};

/* A call that only allocates scale * factors + extra bytes, provided that each factor, or a
   string's length, is from `least` to `most`. */
struct ao_request {
    enum ao_filling filling;
    enum ao_family family;
    int factors[2], n_factors; /* values; in a summary, positions of parameters */
    uint64_t scale, extra;
    uint64_t least, most;
    int64_t alignment; /* 0 for malloc's own */
};

/* A call that only releases `pointer`, or if `is_held` the pointer at `offset` from it. */
struct ao_release {
    enum ao_family family;
    int pointer; /* a value; in a summary, the position of a parameter */
    bool is_held;
    int64_t offset;
};

struct ao_summary {
    struct ao_effects parameters[AO_SUMMARY_PARAMETERS][AO_N_PROBES];
    bool calls_unknown; /* so it may call its own caller */
    bool calls_itself;
    bool may_jump;            /* with longjmp, or because its thread is cancelled */
    uint64_t stack_bytes;     /* for promoted buffers, in it and the deepest chain below it */
    bool is_private;          /* a wrapper's result is known to no one else, whatever the size */
    bool allocates, releases; /* it is a thin wrapper, described by one of these: */
    struct ao_request request;
    struct ao_release release;
};

#endif
