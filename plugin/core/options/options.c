/* Reads the words of plugin arguments and attributes. */
#include "affopt/options.h"

#include "options/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    ALL_TRANSFORMATIONS = (1 << AO_N_TRANSFORMATIONS) - 1,
    LOOPS_OF_FIRST_RELEASE = 1 << AO_STRIDE | 1 << AO_FUSE | 1 << AO_FORWARD | 1 << AO_HOIST,
    LARGEST_TILE_SIZE = 16,
    DEFAULT_STACK_LIMIT = 1024,
    DEFAULT_FRAME_LIMIT = 4096
};

/* The first keys are in the order of the transformations. */
enum key {
    KEY_DISABLE = AO_N_TRANSFORMATIONS,
    KEY_HELP,
    KEY_VERSION,
    KEY_DUMP,
    KEY_ONLY,
    KEY_COST_MODEL,
    KEY_STACK_LIMIT,
    KEY_FRAME_LIMIT,
    KEY_LIMIT,
    KEY_TILE_SIZE
};

static const char *const keys[] = {
    "no-stride",  "no-fuse",     "no-forward",  "no-stack", "no-hoist",  "no-reorder",
    "no-tile",    "disable",     "help",        "version",  "dump",      "only",
    "cost-model", "stack-limit", "frame-limit", "limit",    "tile-size", NULL};
static const char *const names[] = {"stride", "fuse",    "forward", "stack",
                                    "hoist",  "reorder", "tile",    NULL};
static const char *const cost_models[] = {"default", "unlimited", NULL};
/* Tells a unit that leaves reorder and tile on from one that was compiled before they existed. */
static const char knows_reorder_word[] = "format=2";
static const char keeps_allocations_word[] = "keep-allocations";

const char *ao_transformation_name(enum ao_transformation transformation)
{
    return names[transformation];
}

void ao_options_init(struct ao_options *options)
{
    *options = (struct ao_options){.stack_limit = DEFAULT_STACK_LIMIT,
                                   .frame_limit = DEFAULT_FRAME_LIMIT,
                                   .unit_limit = UINT64_MAX,
                                   .function_limit = UINT64_MAX};
}

bool ao_enabled(const struct ao_options *options, enum ao_transformation transformation)
{
    return !(options->disabled & 1U << transformation);
}

bool ao_any_enabled(const struct ao_options *options)
{
    return options->disabled != ALL_TRANSFORMATIONS;
}

static int choose(struct ao_word word, const char *const *choices, const char *what, char *error)
{
    int choice = ao_word_find(word, choices);
    if (choice == AO_NONE)
        snprintf(error, AO_TEXT_SIZE, "unknown %s '%.*s'; did you mean '%s'?", what,
                 ao_word_shown(word), word.text, ao_word_nearest(word, choices));
    return choice;
}

static bool read_only(struct ao_options *options, struct ao_word list, char *error)
{
    unsigned chosen = 0;
    for (struct ao_word name; ao_word_next(&list, &name);) {
        int transformation = choose(name, names, "transformation", error);
        if (transformation == AO_NONE)
            return false;
        chosen |= 1U << transformation;
    }
    if (!chosen) {
        snprintf(error, AO_TEXT_SIZE, "'only' needs the name of a transformation");
        return false;
    }
    options->disabled = ALL_TRANSFORMATIONS & ~chosen;
    return true;
}

static bool read_cost_model(struct ao_options *options, struct ao_word value, char *error)
{
    int model = choose(value, cost_models, "cost-model", error);
    if (model == AO_NONE)
        return false;
    options->unlimited_cost = model == 1;
    return true;
}

static bool read_number(uint64_t *number, int key, struct ao_word value, char *error)
{
    const char *fault =
        key >= KEY_LIMIT ? ao_word_count(value, number) : ao_word_bytes(value, number);
    if (!fault && key == KEY_TILE_SIZE && (*number == 1 || *number > LARGEST_TILE_SIZE)) {
        fault = "it must be from 2 to 16, or 0 for the default";
        *number = 0;
    }
    if (fault)
        snprintf(error, AO_TEXT_SIZE, "bad value '%.*s' for '%s': %s", ao_word_shown(value),
                 value.text, keys[key], fault);
    return !fault;
}

static bool check_value(int key, struct ao_word value, char *error)
{
    if (key < KEY_DUMP && value.text)
        snprintf(error, AO_TEXT_SIZE, "'%s' takes no value, but has '%.*s'", keys[key],
                 ao_word_shown(value), value.text);
    else if (key > KEY_DUMP && !value.length)
        snprintf(error, AO_TEXT_SIZE, "'%s' needs a value", keys[key]);
    else
        return true;
    return false;
}

static bool apply(struct ao_options *options, int key, struct ao_word value, uint64_t *limit,
                  char *error)
{
    if (key == AO_NONE || !check_value(key, value, error))
        return false;
    switch (key) {
    case KEY_DISABLE:
        options->disabled = ALL_TRANSFORMATIONS;
        return true;
    case KEY_HELP:
        options->wants_help = true;
        return true;
    case KEY_VERSION:
        options->wants_version = true;
        return true;
    case KEY_DUMP:
        options->dump = value.text ? value.text : "";
        return true;
    case KEY_ONLY:
        return read_only(options, value, error);
    case KEY_COST_MODEL:
        return read_cost_model(options, value, error);
    case KEY_STACK_LIMIT:
        return read_number(&options->stack_limit, key, value, error);
    case KEY_FRAME_LIMIT:
        return read_number(&options->frame_limit, key, value, error);
    case KEY_LIMIT:
        return read_number(limit, key, value, error);
    case KEY_TILE_SIZE:
        return read_number(&options->tile_size, key, value, error);
    default:
        options->disabled |= 1U << key;
        return true;
    }
}

bool ao_options_read_argument(struct ao_options *options, const char *key, const char *value,
                              char error[AO_TEXT_SIZE])
{
    return apply(options, choose(ao_word_of(key), keys, "argument", error), ao_word_of(value),
                 &options->unit_limit, error);
}

/* Takes the next KEY[=VALUE] off `rest`. Commas part both settings and the names after `only`. */
static bool next_setting(struct ao_word *rest, struct ao_word *key, struct ao_word *value)
{
    if (!ao_word_next(rest, key))
        return false;
    *value = ao_word_split(key, '=');
    if (!value->text || ao_word_find(*key, keys) != KEY_ONLY)
        return true;
    struct ao_word ahead = *rest;
    for (struct ao_word name; ao_word_next(&ahead, &name) && ao_word_find(name, names) != AO_NONE;
         *rest = ahead)
        value->length = (size_t)(name.text - value->text) + name.length;
    return true;
}

bool ao_options_read_attribute(struct ao_options *options, const char *words,
                               char error[AO_TEXT_SIZE])
{
    struct ao_word rest = ao_word_of(words);
    for (struct ao_word word, value; next_setting(&rest, &word, &value);) {
        int key = choose(word, keys, "argument", error);
        if (key == KEY_HELP || key == KEY_VERSION || key == KEY_DUMP) {
            snprintf(error, AO_TEXT_SIZE, "'%s' works only on the command line", keys[key]);
            return false;
        }
        if (!apply(options, key, value, &options->function_limit, error))
            return false;
    }
    return true;
}

static void store_word(char *words, const char *word)
{
    size_t used = strlen(words);
    snprintf(words + used, AO_TEXT_SIZE - used, "%s%s", used ? " " : "", word);
}

static void store_number(char *words, int key, uint64_t number, uint64_t usual)
{
    if (number == usual)
        return;
    char word[AO_TEXT_SIZE];
    snprintf(word, sizeof word, "%s=%" PRIu64, keys[key], number);
    store_word(words, word);
}

void ao_options_store(const struct ao_options *options, char words[AO_TEXT_SIZE])
{
    words[0] = '\0';
    /* Only `disable` also covers the transformations of later releases. */
    if (!ao_any_enabled(options)) {
        store_word(words, keys[KEY_DISABLE]);
        return;
    }
    for (int transformation = 0; transformation < AO_N_TRANSFORMATIONS; transformation++)
        if (!ao_enabled(options, transformation))
            store_word(words, keys[transformation]);
    if ((options->disabled & LOOPS_OF_FIRST_RELEASE) == LOOPS_OF_FIRST_RELEASE)
        store_word(words, knows_reorder_word);
    if (options->unlimited_cost)
        store_word(words, "cost-model=unlimited");
    if (options->keeps_allocations)
        store_word(words, keeps_allocations_word);
    store_number(words, KEY_STACK_LIMIT, options->stack_limit, DEFAULT_STACK_LIMIT);
    store_number(words, KEY_FRAME_LIMIT, options->frame_limit, DEFAULT_FRAME_LIMIT);
    store_number(words, KEY_LIMIT, options->unit_limit, UINT64_MAX);
    store_number(words, KEY_TILE_SIZE, options->tile_size, 0);
}

void ao_options_load(struct ao_options *options, const char *words)
{
    unsigned disabled_at_link = options->disabled;
    char ignored[AO_TEXT_SIZE];
    bool knows_reorder = false;
    options->disabled = 0;
    struct ao_word rest = ao_word_of(words);
    for (struct ao_word word, value; next_setting(&rest, &word, &value);) {
        knows_reorder |= ao_word_is(word, "format");
        if (ao_word_is(word, keeps_allocations_word))
            options->keeps_allocations = true;
        else
            apply(options, ao_word_find(word, keys), value, &options->unit_limit, ignored);
    }
    /* Whoever switched off all that changed loops wants them left alone. */
    if ((options->disabled & LOOPS_OF_FIRST_RELEASE) == LOOPS_OF_FIRST_RELEASE && !knows_reorder)
        options->disabled |= 1U << AO_REORDER | 1U << AO_TILE;
    options->disabled |= disabled_at_link;
}

const char *ao_options_help(void)
{
    return "affopt works at -O2 and above. Its transformations:\n"
           "  stride   folds the sizes and strides of arrays, and recovers subscripts\n"
           "  fuse     fuses loops and nests\n"
           "  forward  reads through temporary arrays, and shrinks or deletes them\n"
           "  stack    moves small local heap buffers to the stack\n"
           "  hoist    moves allocations and invariant elements out of loops\n"
           "  reorder  interchanges, distributes, skews and jams loops\n"
           "  tile     runs nests in tiles that fit the registers and the cache\n"
           "Arguments, as -fplugin-arg-affopt-KEY[=VALUE]; the last one wins:\n"
           "  disable               switch everything off\n"
           "  no-NAME               switch one transformation off\n"
           "  only=NAME,NAME        switch these on and the others off\n"
           "  cost-model=unlimited  apply whatever is legal (or: default)\n"
           "  stack-limit=BYTES     stack for one buffer (default 1k)\n"
           "  frame-limit=BYTES     stack for the buffers of one function (default 4k)\n"
           "  limit=N               apply only the unit's first N transformations\n"
           "  tile-size=N           use N for every factor of a tile, to test with small arrays\n"
           "  dump[=FLAGS]          write GCC's dump file for affopt\n"
           "  help, version         print this text, or the version\n"
           "__attribute__((affopt(\"no-fuse\"))) takes the same words for one function.\n"
           "-fopt-info-optimized-missed shows what was done, and why something was not.\n";
}
