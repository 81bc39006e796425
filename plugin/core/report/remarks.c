#include "report/remarks.h"

#include "affopt/host.h"

#include <stdarg.h>
#include <string.h>

enum {
    LONGEST_NAME = 256,
    LONGEST_REMARK = 8 * LONGEST_NAME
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

__attribute__((format(printf, 2, 3))) static void append(char *line, const char *format, ...)
{
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, LONGEST_REMARK - length, format, arguments);
    va_end(arguments);
}

static void append_file(char *line, const struct ao_subject *subject, ao_location cited)
{
    const char *file = cited ? ao_host_other_file(subject->location, cited) : NULL;
    if (file)
        append(line, " of '%.*s'", LONGEST_NAME, file);
}

static void append_line(char *line, const struct ao_subject *subject, const char *words,
                        ao_location cited)
{
    append(line, "%s at line %d", words, ao_host_line(cited));
    append_file(line, subject, cited);
}

/* The first number in a text that cites a place is its line. */
static void append_text(char *line, const struct ao_subject *subject, const char *text)
{
    static const char digits[] = "0123456789";
    size_t end = strcspn(text, digits);
    bool has_number = text[end];
    end += strspn(text + end, digits);
    append(line, "%.*s", (int)end, text);
    append_file(line, subject, has_number ? subject->cited : 0);
    append(line, "%s", text + end);
}

static void append_details(char *line, const struct ao_subject *subject)
{
    if (subject->callee)
        append(line, " ('%.*s')", LONGEST_NAME, subject->callee);
    if (subject->variable)
        append(line, ", for '%.*s'", LONGEST_NAME, subject->variable);
    if (subject->written && subject->used) {
        append_line(line, subject, ", written", subject->written);
        append_line(line, subject, " and used", subject->used);
    }
    if (ao_host_line(subject->obstacle) &&
        (ao_host_line(subject->obstacle) != ao_host_line(subject->location) ||
         ao_host_other_file(subject->location, subject->obstacle)))
        append_line(line, subject, ",", subject->obstacle);
}

static void remark(bool applied, enum ao_transformation transformation,
                   const struct ao_subject *subject, const char *text, const char *ending)
{
    char line[LONGEST_REMARK] = "";
    append(line, "affopt-%s: ", ao_transformation_name(transformation));
    append_text(line, subject, text);
    append_details(line, subject);
    size_t before_ending = strlen(line);
    append(line, "%s", ending);
    enum ao_novelty novelty = ao_host_note_remark(transformation, subject->location, line);
    if (novelty == AO_REMARK_ON_COPY) {
        line[before_ending] = 0;
        append(line, ", in the copy in '%.*s'%s", LONGEST_NAME, ao_host_function_name(), ending);
    }
    /* Who bisects needs the last remark to be the last change. */
    if (novelty != AO_REPEATED_REMARK || (applied && ao_budget_is_limited()))
        ao_host_remark(applied, subject->location, line);
}

void ao_remark_applied(enum ao_transformation transformation, struct ao_subject subject,
                       bool guarded, const char *format, ...)
{
    if (!ao_host_wants_remarks())
        return;
    char text[LONGEST_NAME];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    remark(true, transformation, &subject, text, guarded ? " (checked at run time)" : "");
}

void ao_remark_missed(enum ao_transformation transformation, struct ao_subject subject,
                      enum ao_refusal refusal)
{
    if (ao_host_wants_remarks())
        remark(false, transformation, &subject, causes[refusal], "");
}

void ao_record_loop(const struct ao_function *fn, int loop, int fast_path,
                    struct ao_subject subject, enum ao_refusal refusal)
{
    char cause[LONGEST_REMARK] = "";
    if (refusal) {
        append(cause, "%s", causes[refusal]);
        append_details(cause, &subject);
    }
    ao_host_record_loop(fn, loop, fast_path, cause);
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
