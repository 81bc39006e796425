#include "options/words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_WORD = 64
};

struct ao_word ao_word_of(const char *text)
{
    return (struct ao_word){text, text ? strlen(text) : 0};
}

bool ao_word_is(struct ao_word word, const char *text)
{
    return word.text && strlen(text) == word.length && !memcmp(word.text, text, word.length);
}

int ao_word_shown(struct ao_word word)
{
    return word.length < LONGEST_WORD ? (int)word.length : LONGEST_WORD;
}

static bool parts_words(char c)
{
    return c == ',' || isspace((unsigned char)c);
}

bool ao_word_next(struct ao_word *rest, struct ao_word *word)
{
    size_t start = 0;
    while (start < rest->length && parts_words(rest->text[start]))
        start++;
    if (start == rest->length)
        return false;
    size_t end = start;
    while (end < rest->length && !parts_words(rest->text[end]))
        end++;
    *word = (struct ao_word){rest->text + start, end - start};
    *rest = (struct ao_word){rest->text + end, rest->length - end};
    return true;
}

struct ao_word ao_word_split(struct ao_word *word, char mark)
{
    const char *at = memchr(word->text, mark, word->length);
    if (!at)
        return ao_word_of(NULL);
    size_t before = (size_t)(at - word->text);
    struct ao_word after = {at + 1, word->length - before - 1};
    word->length = before;
    return after;
}

int ao_word_find(struct ao_word word, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (ao_word_is(word, choices[i]))
            return i;
    return -1;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* Insertions and deletions only, so that a word is near to the choices that contain it. */
static int edit_distance(struct ao_word word, const char *choice)
{
    int length = ao_word_shown(word);
    int row[LONGEST_WORD + 1] = {0};
    for (int i = 0; i <= length; i++)
        row[i] = i;
    for (; *choice; choice++) {
        int diagonal = row[0]++;
        for (int i = 1; i <= length; i++) {
            bool same = tolower((unsigned char)word.text[i - 1]) == *choice;
            int best = same ? diagonal : smaller(row[i], row[i - 1]) + 1;
            diagonal = row[i];
            row[i] = best;
        }
    }
    return row[length];
}

const char *ao_word_nearest(struct ao_word word, const char *const *choices)
{
    const char *nearest = choices[0];
    for (int i = 1; choices[i]; i++)
        if (edit_distance(word, choices[i]) < edit_distance(word, nearest))
            nearest = choices[i];
    return nearest;
}

/* Takes a decimal or hexadecimal number off the front of `word`. */
static const char *take_number(struct ao_word *word, uint64_t *number, const char *expected)
{
    if (!word->length || !isdigit((unsigned char)word->text[0]))
        return expected;
    bool is_hex = word->length > 2 && !strncasecmp(word->text, "0x", 2);
    char *end;
    errno = 0;
    *number = strtoull(word->text, &end, is_hex ? 16 : 10);
    word->length -= (size_t)(end - word->text);
    word->text = end;
    return errno ? "it is too large" : NULL;
}

const char *ao_word_count(struct ao_word word, uint64_t *number)
{
    const char *expected = "expected a whole number from 0 up";
    uint64_t count;
    const char *fault = take_number(&word, &count, expected);
    if (fault || word.length)
        return fault ? fault : expected;
    *number = count;
    return NULL;
}

/* The power of two that a suffix such as k, MB or GiB stands for, or -1. */
static int suffix_shift(struct ao_word suffix)
{
    static const char *const suffixes[][3] = {
        {"", "b", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    for (int power = 0; power < 4; power++)
        for (int form = 0; form < 3; form++)
            if (strlen(suffixes[power][form]) == suffix.length &&
                !strncasecmp(suffix.text, suffixes[power][form], suffix.length))
                return 10 * power;
    return -1;
}

const char *ao_word_bytes(struct ao_word word, uint64_t *number)
{
    const char *expected = "expected a whole number of bytes, such as 4096, 4k or 1M";
    uint64_t count;
    const char *fault = take_number(&word, &count, expected);
    if (fault)
        return fault;
    int shift = suffix_shift(word);
    if (shift < 0)
        return expected;
    if (count > UINT64_MAX >> shift)
        return "it is too large";
    *number = count << shift;
    return NULL;
}
