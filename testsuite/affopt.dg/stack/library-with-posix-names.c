// A function is the C library's only if one of its own headers declares it, and nothing defines it.
// with: support/links.c
#include "support/links.h"
#include "support/scrub.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa)) static

static char printed[32];
static int copies;

__attribute__((noipa)) char *strndup(const char *text, size_t most)
{
    copies++;
    return memcpy(calloc(most + 1, 1), text, most);
}

KERNEL void same_name(int n)
{
    char *node = malloc(32); // remark: body is not visible
    snprintf(node, 32, "node %d", n);
    link(node, NULL);
}

KERNEL void same_name_as_builtin(int n)
{
    char *key = malloc(32); // remark: body is not visible
    snprintf(key, 32, "key %d", n);
    gettext(key);
}

KERNEL void format_is_no_translation(int n)
{
    char *text = malloc(32); // remark: may keep it
    snprintf(text, 32, "text %d", n);
    snprintf(printed, sizeof printed, gettext("%s"), text);
}

KERNEL void printed_as_number(int n)
{
    char *text = malloc(32); // remark: may keep it
    snprintf(text, 32, "number %d", n);
    snprintf(printed, sizeof printed, "%.*s%lx", 0, text, text);
}

KERNEL void defined_here(const char *text)
{
    char *copy = strndup(text, 3); // no-remark: optimized
    puts(copy);
    free(copy);
}

KERNEL void standard(int n)
{
    char *text = malloc(32); // remark: optimized: affopt-stack
    snprintf(text, 32, "standard %d", n);
    printf("%p %.*s\n", NULL, 10, text);
    free(text);
}

static void show(const char *text)
{
    scrub_stack();
    puts(text);
}

int main(void)
{
    same_name(1);
    show(linked);
    same_name_as_builtin(2);
    show(linked);
    format_is_no_translation(3);
    show((char *)strtoull(printed, NULL, 16));
    printed_as_number(4);
    show((char *)strtoull(printed, NULL, 16));
    defined_here("defined");
    standard(copies);
    return 0;
}
