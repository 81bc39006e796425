#include "support/pool.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16384,
    FIRST_CAPACITY = 4,
    STEPS_PER_ALLOCATION = 8,
    BYTES_PER_STEP = 16
};

struct ao_pool_chunk {
    struct ao_pool_chunk *next;
    size_t bytes;
    max_align_t data[];
};

void *ao_pool_alloc(struct ao_pool *pool, size_t bytes)
{
    bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    ao_charge(STEPS_PER_ALLOCATION + (int64_t)(bytes / BYTES_PER_STEP));
    if (bytes > pool->left) {
        size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        if ((ao_quota_left.bytes -= (int64_t)room) < 0)
            ao_exhaust_quota();
        struct ao_pool_chunk *chunk = malloc(sizeof *chunk + room);
        if (!chunk)
            abort();
        chunk->next = pool->chunks;
        chunk->bytes = room;
        *pool = (struct ao_pool){chunk, (char *)chunk->data, room};
    }
    void *memory = pool->next;
    pool->next += bytes;
    pool->left -= bytes;
    return memset(memory, 0, bytes);
}

void ao_pool_free(struct ao_pool *pool)
{
    while (pool->chunks) {
        struct ao_pool_chunk *chunk = pool->chunks;
        pool->chunks = chunk->next;
        ao_quota_left.bytes += (int64_t)chunk->bytes;
        free(chunk);
    }
    *pool = (struct ao_pool){0};
}

void *ao_pool_grow(struct ao_pool *pool, void *items, int count, size_t item_size)
{
    if (count == 0)
        return ao_pool_alloc(pool, FIRST_CAPACITY * item_size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    return memcpy(ao_pool_alloc(pool, 2 * (size_t)count * item_size), items, count * item_size);
}
