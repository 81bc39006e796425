/* What the core asks of GCC about the compilation as a whole, and where it sends its messages. */
#ifndef AFFOPT_HOST_H
#define AFFOPT_HOST_H

#include "affopt/options.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A location inside a system header stands for the user's call that it was inlined into. */
void ao_host_remark(bool applied, ao_location location, const char *text);
int ao_host_line(ao_location location);
bool ao_host_wants_remarks(void);
/* The file of `cited`, if a remark at `location` would show another; else NULL. */
const char *ao_host_other_file(ao_location location, ao_location cited);
/* For an allocation that was inlined from a wrapper or a constructor, the call of that. */
ao_location ao_host_outside_wrappers(ao_location location);
/* The variable or field that the user knows `value` as at `location`, or NULL. */
const char *ao_host_value_name(const struct ao_value *value, ao_location location);

/* Inlining, cloning and unrolling make copies of one line. */
enum ao_novelty {
    AO_NEW_REMARK,
    AO_REPEATED_REMARK,
    AO_REMARK_ON_COPY /* another function's copy got another remark from that transformation */
};

enum ao_novelty ao_host_note_remark(enum ao_transformation transformation, ao_location location,
                                    const char *text);
const char *ao_host_function_name(void);

/* Whether GCC saves optimisation records. */
bool ao_host_keeps_records(void);
/* Adds notes on `loop` and its lines to them; doc/packaging.md has the format. */
void ao_host_record_loop(const struct ao_function *fn, int loop, int fast_path, const char *cause);

/* NULL if no dump was asked for. */
FILE *ao_host_dump_file(void);

/* Of the functions that the code at `location` was inlined from, those with settings of their
   own: the options of the one at `depth`, from the innermost. False past the last. */
bool ao_host_inlined_options(ao_location location, int depth, struct ao_options *options);

/* The compiler's own flags, as typed; NULL past the last. */
const char *ao_host_flag(unsigned index);
bool ao_host_sanitizes_heap(void);

/* Whether the unit, or under LTO the program, has a function whose assembler name matches. */
bool ao_host_defines_any(bool (*matches)(const char *symbol));

#ifdef __cplusplus
}
#endif

#endif
