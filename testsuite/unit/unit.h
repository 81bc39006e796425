/* Assertions for unit tests. A test is a program that exits with 0. */
#ifndef AFFOPT_UNIT_H
#define AFFOPT_UNIT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) unit_check((condition), #condition, __FILE__, __LINE__)
#define CHECK_INT(actual, expected) unit_check_int((actual), (expected), __FILE__, __LINE__)
#define CHECK_STRING(actual, expected) unit_check_string((actual), (expected), __FILE__, __LINE__)

static inline void unit_check(bool holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: false: %s\n", file, line, condition);
    _Exit(EXIT_FAILURE);
}

static inline void unit_check_int(long long actual, long long expected, const char *file, int line)
{
    if (actual == expected)
        return;
    fprintf(stderr, "%s:%d: got %lld, expected %lld\n", file, line, actual, expected);
    _Exit(EXIT_FAILURE);
}

static inline void unit_check_string(const char *actual, const char *expected, const char *file,
                                     int line)
{
    if (actual && strcmp(actual, expected) == 0)
        return;
    fprintf(stderr, "%s:%d: got \"%s\", expected \"%s\"\n", file, line, actual ? actual : "(null)",
            expected);
    _Exit(EXIT_FAILURE);
}

#endif
