/* What the user has asked for, by plugin arguments and attributes. */
#ifndef AFFOPT_OPTIONS_H
#define AFFOPT_OPTIONS_H

#include "affopt/view.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum ao_transformation {
    AO_STRIDE,
    AO_FUSE,
    AO_FORWARD,
    AO_STACK,
    AO_HOIST,
    AO_REORDER,
    AO_TILE
};

enum {
    AO_N_TRANSFORMATIONS = AO_TILE + 1,
    AO_TEXT_SIZE = 256 /* room for an error, or for a unit's stored settings */
};

struct ao_options {
    unsigned disabled; /* a bit for each transformation */
    bool unlimited_cost;
    bool keeps_allocations; /* the program has its own allocator, or watches the library's */
    uint64_t stack_limit, frame_limit;
    uint64_t
        tile_size; /* forces every factor of a tile, for tests; 0 leaves them to the cost model */
    uint64_t unit_limit, function_limit; /* `limit` as an argument, and in an attribute */
    bool wants_help, wants_version;
    const char *dump; /* GCC's dump flags, "" for none; NULL for no dump */
};

const char *ao_transformation_name(enum ao_transformation transformation);

void ao_options_init(struct ao_options *options);

/* Each of these applies its words on top of `options`, or writes why it cannot to `error`.
   `value` is NULL for an argument without one, and must outlive `options`. */
bool ao_options_read_argument(struct ao_options *options, const char *key, const char *value,
                              char error[AO_TEXT_SIZE]);
bool ao_options_read_attribute(struct ao_options *options, const char *words,
                               char error[AO_TEXT_SIZE]);

/* A unit's settings as they travel to the link step; empty for the defaults. Loading switches
   nothing on that the link step has switched off, and skips words of other releases. */
void ao_options_store(const struct ao_options *options, char words[AO_TEXT_SIZE]);
void ao_options_load(struct ao_options *options, const char *words);

/* What the unit's flags and definitions say about `keeps_allocations`. */
bool ao_unit_keeps_allocations(void);

const char *ao_options_help(void);

bool ao_enabled(const struct ao_options *options, enum ao_transformation transformation);
bool ao_any_enabled(const struct ao_options *options);

/* Whether the code at `location` may be transformed: unlike ao_enabled, this also asks the
   functions, and under LTO the units, that it was inlined from. */
bool ao_enabled_at(const struct ao_options *options, enum ao_transformation transformation,
                   ao_location location);

/* The least stack-limit among the same functions. */
uint64_t ao_stack_limit_at(const struct ao_options *options, ao_location location);

/* The limits of `options` hold until the next function starts. */
void ao_budget_start_function(const struct ao_options *options);

/* Whether one more transformation may be applied; if so, counts it. */
bool ao_budget_take(void);
uint64_t ao_budget_left(void);
bool ao_budget_is_limited(void);

#ifdef __cplusplus
}
#endif

#endif
