/* Tells the C library's headers from those of other installed libraries, which are system headers
   too, and may use names such as `send` or `link` for functions of their own. */
#include "affopt/buffers.h"

#include "options/words.h"

#include <string.h>

/* Those that declare the functions of library.c's table, or GCC's built-in ones. */
static const char standard_headers[] =
    "alloca.h assert.h complex.h ctype.h dirent.h errno.h fcntl.h fenv.h fnmatch.h grp.h "
    "inttypes.h libgen.h libintl.h malloc.h math.h omp.h poll.h pthread.h pwd.h stdio.h stdlib.h "
    "string.h strings.h syslog.h time.h unistd.h utime.h wchar.h wctype.h sys/mman.h sys/poll.h "
    "sys/random.h sys/socket.h sys/stat.h sys/statvfs.h sys/syslog.h sys/time.h";

/* The component of `path` that ends at `end`. */
static const char *component_before(const char *path, const char *end)
{
    while (end > path && end[-1] != '/')
        end--;
    return end;
}

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

/* Whether `name` lies directly in include/, include-fixed/ or x86_64-linux-gnu/ and the like.
   Without that, libavutil/time.h would pass for <time.h>. */
static bool is_at_root(const char *path, const char *name)
{
    if (name == path)
        return false;
    const char *folder = component_before(path, name - 1);
    const char *system = strstr(folder, "-linux-");
    return starts_with(folder, "include/") || starts_with(folder, "include-fixed/") ||
           (system && system < name);
}

bool ao_is_standard_header(const char *path)
{
    const char *name = component_before(path, path + strlen(path));
    const char *folder = name == path ? name : component_before(path, name - 1);
    if (starts_with(folder, "bits/"))
        return is_at_root(path, folder);
    if (starts_with(folder, "sys/"))
        name = folder;
    struct ao_word rest = ao_word_of(standard_headers);
    for (struct ao_word header; ao_word_next(&rest, &header);)
        if (ao_word_is(header, name))
            return is_at_root(path, name);
    return false;
}
