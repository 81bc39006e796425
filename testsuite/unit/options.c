/* Arguments, attributes and the settings that a unit stores for the link step. */
#include "affopt/options.h"
#include "unit.h"

static struct ao_options options;
static char error[AO_TEXT_SIZE];

static bool argument(const char *key, const char *value)
{
    return ao_options_read_argument(&options, key, value, error);
}

static const char *stored(void)
{
    static char words[AO_TEXT_SIZE];
    ao_options_store(&options, words);
    return words;
}

static void load(const char *words)
{
    ao_options_init(&options);
    ao_options_load(&options, words);
}

/* The names of the transformations that are on, each with a space before it. */
static const char *enabled(void)
{
    static char names[AO_TEXT_SIZE];
    int used = 0;
    names[0] = '\0';
    for (int each = 0; each < AO_N_TRANSFORMATIONS; each++)
        if (ao_enabled(&options, each))
            used +=
                snprintf(names + used, sizeof names - used, " %s", ao_transformation_name(each));
    return names;
}

static void switches_transformations(void)
{
    ao_options_init(&options);
    CHECK_STRING(enabled(), " stride fuse forward stack hoist reorder tile");
    CHECK(argument("no-reorder", NULL));
    CHECK_STRING(enabled(), " stride fuse forward stack hoist tile");
    CHECK(argument("only", "tile,reorder"));
    CHECK_STRING(enabled(), " reorder tile");
    CHECK(argument("no-tile", NULL));
    CHECK_STRING(enabled(), " reorder");
    CHECK(argument("only", "fuse"));
    CHECK_STRING(enabled(), " fuse");
    CHECK(argument("only", "tile"));
    CHECK(ao_any_enabled(&options));
    CHECK(argument("disable", NULL));
    CHECK_STRING(enabled(), "");
}

static void reads_tile_sizes(void)
{
    ao_options_init(&options);
    CHECK(options.tile_size == 0);
    for (int size = 2; size <= 16; size++) {
        char text[16];
        snprintf(text, sizeof text, "%d", size);
        CHECK(argument("tile-size", text));
        CHECK_INT((long long)options.tile_size, size);
    }
    CHECK(argument("tile-size", "0"));
    CHECK(options.tile_size == 0);
}

static void reads_sizes_as_people_type_them(void)
{
    static const char *const spellings[] = {"4096", "4k", "4K", "4kB", "4KiB", "0x1000", "4096B"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        ao_options_init(&options);
        CHECK(argument("stack-limit", spellings[i]));
        CHECK_INT((long long)options.stack_limit, 4096);
    }
    CHECK(argument("frame-limit", "512G"));
    CHECK(options.frame_limit == UINT64_C(512) << 30);
    CHECK(argument("frame-limit", "010"));
    CHECK(options.frame_limit == 10);
}

static void names_the_fault(void)
{
    static const char *const faults[][3] = {
        {"nofuse", NULL, "unknown argument 'nofuse'; did you mean 'no-fuse'?"},
        {"stack", NULL, "unknown argument 'stack'; did you mean 'no-stack'?"},
        {"only", "fuse,stak", "unknown transformation 'stak'; did you mean 'stack'?"},
        {"only", ",", "'only' needs the name of a transformation"},
        {"cost-model", "Unlimited", "unknown cost-model 'Unlimited'; did you mean 'unlimited'?"},
        {"disable", "0", "'disable' takes no value, but has '0'"},
        {"limit", NULL, "'limit' needs a value"},
        {"limit", "", "'limit' needs a value"},
        {"limit", "-1", "bad value '-1' for 'limit': expected a whole number from 0 up"},
        {"limit", "1k", "bad value '1k' for 'limit': expected a whole number from 0 up"},
        {"no-tiles", NULL, "unknown argument 'no-tiles'; did you mean 'no-tile'?"},
        {"no-reorder", "1", "'no-reorder' takes no value, but has '1'"},
        {"only", "tile,reoder", "unknown transformation 'reoder'; did you mean 'reorder'?"},
        {"tile-size", NULL, "'tile-size' needs a value"},
        {"tile-size", "1",
         "bad value '1' for 'tile-size': it must be from 2 to 16, or 0 for the default"},
        {"tile-size", "17",
         "bad value '17' for 'tile-size': it must be from 2 to 16, or 0 for the default"},
        {"tile-size", "-2", "bad value '-2' for 'tile-size': expected a whole number from 0 up"},
        {"tile-size", "4k", "bad value '4k' for 'tile-size': expected a whole number from 0 up"},
        {"stack-limit", "99999999999G",
         "bad value '99999999999G' for 'stack-limit': it is too large"},
        {"stack-limit", "1.5k",
         "bad value '1.5k' for 'stack-limit': expected a whole number of bytes, such as 4096, 4k "
         "or 1M"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        ao_options_init(&options);
        CHECK(!argument(faults[i][0], faults[i][1]));
        CHECK_STRING(error, faults[i][2]);
        CHECK_STRING(stored(), "");
    }
    char long_key[1000] = "";
    memset(long_key, 'x', sizeof long_key - 1);
    CHECK(!argument(long_key, NULL));
    CHECK(strstr(error, "did you mean") != NULL);
}

static void reads_attributes(void)
{
    ao_options_init(&options);
    CHECK(ao_options_read_attribute(&options, " only=fuse, stack,no-fuse limit=2", error));
    CHECK_STRING(stored(), "no-stride no-fuse no-forward no-hoist no-reorder no-tile format=2");
    CHECK(options.function_limit == 2);
    CHECK(!ao_options_read_attribute(&options, "version", error));
    CHECK(ao_options_read_attribute(&options, "only=reorder,tile,tile-size=3", error));
    CHECK_STRING(enabled(), " reorder tile");
    CHECK(options.tile_size == 3);
}

/* Objects built by this release hold these words, so every later one must read them. */
static void stores_settings(void)
{
    static const char words[] =
        "no-fuse cost-model=unlimited keep-allocations stack-limit=64 frame-limit=128 limit=3";
    load(words);
    CHECK_STRING(stored(), words);
    load("no-reorder no-tile tile-size=4");
    CHECK_STRING(stored(), "no-reorder no-tile tile-size=4");

    ao_options_init(&options);
    CHECK(argument("no-hoist", NULL));
    ao_options_load(&options, "no-prefetch distance=4 no-stack");
    CHECK_STRING(stored(), "no-stack no-hoist");
    ao_options_load(&options, "disable");
    CHECK_STRING(stored(), "disable");
}

/* Release 0.1.0 stored these words, and knew neither reorder nor tile. */
static void leaves_loops_of_old_units_alone(void)
{
    load("no-stride no-fuse no-forward no-hoist");
    CHECK_STRING(enabled(), " stack");
    load("no-stride no-fuse no-forward no-hoist stack-limit=64");
    CHECK_STRING(enabled(), " stack");
    load("no-stride no-forward no-stack no-hoist");
    CHECK_STRING(enabled(), " fuse reorder tile");
    load("");
    CHECK_STRING(enabled(), " stride fuse forward stack hoist reorder tile");
}

static void keeps_every_choice_until_the_link(void)
{
    ao_options_init(&options);
    CHECK(argument("only", "reorder"));
    load(stored());
    CHECK_STRING(enabled(), " reorder");
    for (unsigned disabled = 0; disabled < 1U << AO_N_TRANSFORMATIONS; disabled++) {
        options.disabled = disabled;
        load(stored());
        CHECK_INT(options.disabled, disabled);
    }
}

/* What the link step switches off does not make a unit look old. */
static void adds_choices_of_the_link(void)
{
    ao_options_init(&options);
    CHECK(argument("only", "stack,reorder,tile"));
    ao_options_load(&options, "no-tile");
    CHECK_STRING(enabled(), " stack reorder");
}

static void counts_transformations(void)
{
    ao_options_init(&options);
    CHECK(argument("limit", "3"));
    struct ao_options with_attribute = options;
    CHECK(ao_options_read_attribute(&with_attribute, "limit=1", error));
    ao_budget_start_function(&with_attribute);
    CHECK(ao_budget_take());
    CHECK(!ao_budget_take());
    ao_budget_start_function(&options);
    CHECK(ao_budget_take());
    CHECK(ao_budget_take());
    CHECK(!ao_budget_take());
}

int main(void)
{
    switches_transformations();
    reads_tile_sizes();
    reads_sizes_as_people_type_them();
    names_the_fault();
    reads_attributes();
    stores_settings();
    leaves_loops_of_old_units_alone();
    keeps_every_choice_until_the_link();
    adds_choices_of_the_link();
    counts_transformations();
}
