#include "support/pool.h"
#include "unit.h"

static void walk_forever(void *data)
{
    AO_LIST(int) list = {0};
    AO_PUSH(data, list, 1);
    for (;;)
        AO_EACH (item, list)
            CHECK_INT(item, 1);
}

static void allocate_forever(void *data)
{
    for (;;)
        ao_pool_alloc(data, 1000);
}

static void allocate_and_free(void *data)
{
    for (int round = 0; round < 100; round++) {
        ao_pool_alloc(data, 100000);
        ao_pool_free(data);
    }
}

int main(void)
{
    struct ao_pool pool = {0};
    struct ao_quota few_steps = {1000, 1 << 30}, few_bytes = {1 << 30, 1 << 20};
    CHECK(ao_within_quota(&few_bytes, allocate_and_free, &pool));
    CHECK(few_bytes.steps < 1 << 30);
    CHECK(!ao_within_quota(&few_steps, walk_forever, &pool));
    CHECK(!ao_within_quota(&few_bytes, allocate_forever, &pool));
    CHECK(few_bytes.steps > 0);
    ao_pool_free(&pool);
    return 0;
}
