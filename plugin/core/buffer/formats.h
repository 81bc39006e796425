/* What printf does with an argument. */
#ifndef AFFOPT_FORMATS_H
#define AFFOPT_FORMATS_H

#include <stdbool.h>

/* Whether `format` surely only follows the pointer that is argument `index` after it, counted from
   0, and does not print it as a number. */
bool ao_format_follows(const char *format, int index);

#endif
