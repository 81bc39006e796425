/* Remarks for -fopt-info, and the dump file. */
#ifndef AFFOPT_REMARKS_H
#define AFFOPT_REMARKS_H

#include "affopt/options.h"

enum ao_refusal {
    AO_NO_REFUSAL,
#define AO_REFUSAL(name, cause) AO_REFUSE_##name,
#include "report/refusals-buffers.def"
#include "report/refusals-loops.def"
#undef AO_REFUSAL
};

const char *ao_refusal_cause(enum ao_refusal refusal);

/* `guarded` if the transformation needed a check at run time. */
void ao_remark_applied(enum ao_transformation transformation, ao_location location, bool guarded,
                       const char *format, ...) __attribute__((format(printf, 4, 5)));
void ao_remark_missed(enum ao_transformation transformation, ao_location location,
                      enum ao_refusal refusal);

/* Names the function or variable at fault, if `name` is not NULL. */
void ao_remark_missed_about(enum ao_transformation transformation, ao_location location,
                            enum ao_refusal refusal, const char *name);
bool ao_remarking(void);

/* Adds no newline. */
void ao_dump(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool ao_dumping(void);

/* The line that a remark at `location` would show. */
int ao_location_line(ao_location location);

#endif
