#include "buffer/formats.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

/* The argument that the `2$` at `*text` names, or else the next in turn. */
static long take_argument(const char **text, long *next)
{
    size_t length = strspn(*text, digits);
    if (!length || (*text)[length] != '$')
        return (*next)++;
    long named = strtol(*text, NULL, 10) - 1;
    *text += length + 1;
    return named;
}

bool ao_format_follows(const char *format, int index)
{
    long next = 0;
    while ((format = strchr(format, '%'))) {
        const char *start = ++format;
        while (*format && strchr("0123456789$#-+ '.*IhlLqjzZt", *format))
            if (*format++ == '*' && take_argument(&format, &next) == index)
                return false;
        if (!*format || !strchr("%mdiouxXeEfFgGaAcCsSpn", *format))
            return false;
        if (!strchr("%m", *format) && take_argument(&start, &next) == index &&
            !strchr("sSn", *format))
            return false;
        format++;
    }
    return true;
}
