#include "report/remarks.h"

#include "affopt/host.h"

#include <stdarg.h>

enum {
    LONGEST_REMARK = 512
};

static const char *const causes[] = {
    "nothing stands in the way",
#define AO_REFUSAL(name, cause) cause,
#include "report/refusals-buffers.def"
#include "report/refusals-loops.def"
#undef AO_REFUSAL
};

const char *ao_refusal_cause(enum ao_refusal refusal)
{
    return causes[refusal];
}

static void remark(bool applied, enum ao_transformation transformation, ao_location location,
                   const char *text, const char *ending)
{
    char line[2 * LONGEST_REMARK];
    snprintf(line, sizeof line, "affopt-%s: %s%s", ao_transformation_name(transformation), text,
             ending);
    ao_host_remark(applied, location, line);
}

void ao_remark_applied(enum ao_transformation transformation, ao_location location, bool guarded,
                       const char *format, ...)
{
    if (!ao_host_wants_remarks())
        return;
    char text[LONGEST_REMARK];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    remark(true, transformation, location, text, guarded ? " (checked at run time)" : "");
}

void ao_remark_missed(enum ao_transformation transformation, ao_location location,
                      enum ao_refusal refusal)
{
    ao_remark_missed_about(transformation, location, refusal, NULL);
}

void ao_remark_missed_about(enum ao_transformation transformation, ao_location location,
                            enum ao_refusal refusal, const char *name)
{
    if (!ao_host_wants_remarks())
        return;
    char ending[LONGEST_REMARK] = "";
    if (name)
        snprintf(ending, sizeof ending, " ('%.*s')", LONGEST_REMARK / 2, name);
    remark(false, transformation, location, causes[refusal], ending);
}

bool ao_remarking(void)
{
    return ao_host_wants_remarks();
}

void ao_dump(const char *format, ...)
{
    if (!ao_dumping())
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(ao_host_dump_file(), format, arguments);
    va_end(arguments);
}

bool ao_dumping(void)
{
    return ao_host_dump_file() != NULL;
}

int ao_location_line(ao_location location)
{
    return ao_host_line(location);
}
