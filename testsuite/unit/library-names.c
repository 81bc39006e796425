/* What passes for a header of the C library, and for a pointer that printf only follows. */
#include "affopt/buffers.h"
#include "buffer/formats.h"
#include "unit.h"

static void check_headers(void)
{
    CHECK(ao_is_standard_header("/usr/include/unistd.h"));
    CHECK(ao_is_standard_header("/usr/include/x86_64-linux-gnu/sys/stat.h"));
    CHECK(ao_is_standard_header("/opt/sysroot/usr/include/bits/stdio2.h"));
    CHECK(!ao_is_standard_header("/usr/include/outbox.h"));
    CHECK(!ao_is_standard_header("/usr/include/x86_64-linux-gnu/libavutil/time.h"));
    CHECK(!ao_is_standard_header("/usr/include/outbox/bits/send.h"));
    CHECK(!ao_is_standard_header("time.h"));
    CHECK(!ao_is_standard_header(""));
}

static void check_formats(void)
{
    CHECK(ao_format_follows("%p %% %m %-*.*s", 3));
    CHECK(!ao_format_follows("%p %% %m %-*.*s", 0));
    CHECK(!ao_format_follows("%p %% %m %-*.*s", 2));
    CHECK(ao_format_follows("%2$ls %1$lx", 1));
    CHECK(!ao_format_follows("%1$s %1$lx", 0));
    CHECK(!ao_format_follows("%Y %s", 1));
    CHECK(!ao_format_follows("%s %", 0));
}

int main(void)
{
    check_headers();
    check_formats();
}
