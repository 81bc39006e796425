/* Pieces of the user's text: splitting, matching and numbers. */
#ifndef AFFOPT_WORDS_H
#define AFFOPT_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Not terminated. A word that is absent, rather than empty, has no text. */
struct ao_word {
    const char *text;
    size_t length;
};

struct ao_word ao_word_of(const char *text);
bool ao_word_is(struct ao_word word, const char *text);

/* How much of the word to quote in a message. */
int ao_word_shown(struct ao_word word);

/* Takes the first word off `rest`; commas and white space part words. */
bool ao_word_next(struct ao_word *rest, struct ao_word *word);

/* Cuts `word` at its first `mark`, and returns what follows the mark. */
struct ao_word ao_word_split(struct ao_word *word, char mark);

/* `choices` ends in NULL. Finding gives an index, or -1. */
int ao_word_find(struct ao_word word, const char *const *choices);
const char *ao_word_nearest(struct ao_word word, const char *const *choices);

/* These return what is wrong with the word, or NULL after setting `number`. */
const char *ao_word_count(struct ao_word word, uint64_t *number);
const char *ao_word_bytes(struct ao_word word, uint64_t *number);

#endif
