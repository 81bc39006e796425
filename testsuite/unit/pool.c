#include "support/pool.h"
#include "unit.h"

#include <stdalign.h>
#include <stdint.h>

static void memory_is_zeroed_and_aligned(void)
{
    struct ao_pool pool = {0};
    for (size_t bytes = 0; bytes < 100000; bytes = 2 * bytes + 1) {
        unsigned char *memory = ao_pool_alloc(&pool, bytes);
        CHECK((uintptr_t)memory % alignof(max_align_t) == 0);
        for (size_t i = 0; i < bytes; i++)
            CHECK_INT(memory[i], 0);
        memset(memory, 0xff, bytes);
    }
    ao_pool_free(&pool);
}

static void growing_keeps_the_items(void)
{
    struct ao_pool pool = {0};
    int *items = NULL;
    for (int count = 0; count < 10000; count++) {
        items = ao_pool_grow(&pool, items, count, sizeof *items);
        items[count] = count;
    }
    for (int i = 0; i < 10000; i++)
        CHECK_INT(items[i], i);
    ao_pool_free(&pool);
}

int main(void)
{
    memory_is_zeroed_and_aligned();
    growing_keeps_the_items();
    return 0;
}
