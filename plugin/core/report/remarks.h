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

/* What a remark is about. Only the location is needed. */
struct ao_subject {
    ao_location location;
    const char *variable;
    const char *callee;        /* that stands in the way */
    ao_location cited;         /* the place of the "line %d" in the text */
    ao_location obstacle;      /* the code that stands in the way */
    ao_location written, used; /* the ends of a dependence that stands in the way */
};

/* `guarded` if the transformation needed a check at run time. */
void ao_remark_applied(enum ao_transformation transformation, struct ao_subject subject,
                       bool guarded, const char *format, ...) __attribute__((format(printf, 4, 5)));
void ao_remark_missed(enum ao_transformation transformation, struct ao_subject subject,
                      enum ao_refusal refusal);
/* Tells affopt-report where `loop` lies. `fast_path` numbers the one that holds it, or is 0;
   `refusal` is for the case that a profile finds it hot and it has no remark. */
void ao_record_loop(const struct ao_function *fn, int loop, int fast_path,
                    struct ao_subject subject, enum ao_refusal refusal);
bool ao_remarking(void);

/* Adds no newline. */
void ao_dump(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool ao_dumping(void);

/* The line that a remark at `location` would show. */
int ao_location_line(ao_location location);

#endif
