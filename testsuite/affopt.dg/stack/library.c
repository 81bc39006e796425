// What the C library does with a buffer: borrows it, hands it back, or lets it out.
// flags: -D_GNU_SOURCE
// args: dump
#include "support/scrub.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa)) static

static char *kept;
static char printed[32];

KERNEL size_t words(const char *text)
{
    char *copy = strdup(text); // remark: optimized: affopt-stack
    char *rest;
    size_t total = 0;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        total = total * 3 + strlen(word);
    free(copy);
    return total;
}

KERNEL long prefix(const char *text, size_t most)
{
    char *copy = strndup(text, most); // remark: optimized: affopt-stack
    char *end;
    long number = strtol(copy, &end, 10) % 1000 + (long)strlen(copy);
    number += end - copy;
    free(copy);
    return number;
}

KERNEL void end_pointer_is_kept(const char *text)
{
    strtol(strdup(text), &kept, 10); // remark: address is stored
}

KERNEL void rest_is_kept(const char *text)
{
    char *rest;
    strtok_r(strdup(text), " ", &rest); // remark: address is stored
    kept = rest;
}

KERNEL void address_is_printed(const char *text)
{
    snprintf(printed, sizeof printed, "%s%-4p", "", (void *)strdup(text)); // remark: may keep it
}

KERNEL void format_is_unknown(const char *text, const char *format)
{
    snprintf(printed, sizeof printed, format, strdup(text)); // remark: may keep it
}

static int by_value(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

static int keeping(const void *a, const void *b)
{
    kept = (char *)a;
    return by_value(a, b);
}

KERNEL int sorted(const char *text)
{
    char *copy = strdup(text); // remark: optimized: affopt-stack
    qsort(copy, strlen(copy), 1, by_value);
    int middle = copy[strlen(copy) / 2];
    free(copy);
    return middle;
}

KERNEL void comparator_keeps(const char *text)
{
    qsort(strdup(text), 2, 1, keeping); // remark: may keep it \('qsort'\)
}

KERNEL void comparator_is_unknown(const char *text, int (*compare)(const void *, const void *))
{
    qsort(strdup(text), 2, 1, compare); // remark: may keep it \('qsort'\)
}

static void show_kept(void)
{
    scrub_stack();
    puts(kept);
}

static void show_printed(void)
{
    sscanf(printed, "%p", (void **)&kept);
    show_kept();
}

int main(void)
{
    static char text[1100];
    for (size_t length = 0; length < sizeof text; length += length < 1020 ? 204 : 1) {
        for (size_t i = 0; i < length; i++)
            text[i] = i % 5 == 4 ? ' ' : (char)('0' + i % 10);
        printf("%zu %ld %ld %ld %d\n", words(text), prefix(text, 3), prefix(text, 1024),
               prefix(text, 1 << 20), sorted(text));
    }
    end_pointer_is_kept("12 apples");
    show_kept();
    rest_is_kept("one two");
    show_kept();
    address_is_printed("printed");
    show_printed();
    format_is_unknown("formatted", "%p");
    show_printed();
    comparator_keeps("ab");
    show_kept();
    comparator_is_unknown("cd", keeping);
    show_kept();
}
