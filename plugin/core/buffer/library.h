/* The functions of the C library, and of GCC's own, that neither keep nor call the program. */
#ifndef AFFOPT_LIBRARY_H
#define AFFOPT_LIBRARY_H

#include <stdbool.h>

/* A function's shape has one of these for each parameter. */
enum ao_role {
    AO_ROLE_KEPT = 'k', /* also any parameter past the shape's end */
    AO_ROLE_READ = '.', /* so pointers held in that memory may get out as bytes */
    AO_ROLE_READ_AND_RETURNED = 'r',
    AO_ROLE_WRITTEN = 'w',
    AO_ROLE_WRITTEN_AND_RETURNED = 'W',
    AO_ROLE_COPIED = 's',              /* to the memory of parameter 0 */
    AO_ROLE_PARSED = 'p',              /* stored through parameter 1 */
    AO_ROLE_TOKENISED = 't',           /* returned, and stored through parameter 2 */
    AO_ROLE_DESCRIPTOR = 'd',          /* the pointers that it holds are only followed */
    AO_ROLE_DESCRIPTOR_RETURNED = 'D', /* or returned */
    AO_ROLE_SORTED = 'q',              /* shown to the comparator, and permuted */
    AO_ROLE_SEARCHED = 'Q',            /* shown to the comparator, and returned */
    AO_ROLE_COMPARATOR = 'C',
    AO_ROLE_FORMAT = 'f', /* of printf: the arguments after it are printed */
    AO_ROLE_PRINTED = '%',
    AO_ROLE_REPEAT = '*' /* as the parameter before, to the end */
};

/* NULL if `symbol` is not in the table. */
const char *ao_library_shape(const char *symbol);

/* Whether a thread may be cancelled in `symbol`, which has a shape, and so never return. */
bool ao_library_may_cancel(const char *symbol);

/* Whether `symbol` is of a language's run-time library, which no header declares. */
bool ao_library_is_runtime(const char *symbol);

enum ao_role ao_library_role(const char *shape, int position);

/* The position of the comparator or of the format, else -1. */
int ao_library_comparator(const char *shape);
int ao_library_format(const char *shape);

#endif
