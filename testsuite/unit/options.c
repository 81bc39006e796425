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
    CHECK_STRING(stored(), "no-stride no-fuse no-forward no-hoist");
    CHECK(options.function_limit == 2);
    CHECK(!ao_options_read_attribute(&options, "version", error));
}

/* Objects built by this release hold these words, so every later one must read them. */
static void stores_settings(void)
{
    static const char words[] =
        "no-fuse cost-model=unlimited keep-allocations stack-limit=64 frame-limit=128 limit=3";
    ao_options_init(&options);
    ao_options_load(&options, words);
    CHECK_STRING(stored(), words);

    ao_options_init(&options);
    CHECK(argument("no-hoist", NULL));
    ao_options_load(&options, "no-tile tile-size=4 no-stack");
    CHECK_STRING(stored(), "no-stack no-hoist");
    ao_options_load(&options, "disable");
    CHECK_STRING(stored(), "disable");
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
    reads_sizes_as_people_type_them();
    names_the_fault();
    reads_attributes();
    stores_settings();
    counts_transformations();
}
