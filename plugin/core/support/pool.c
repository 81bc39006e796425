#include "support/pool.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 16384,
    FIRST_CAPACITY = 4
};

struct ao_pool_chunk {
    struct ao_pool_chunk *next;
    max_align_t data[];
};

void *ao_pool_alloc(struct ao_pool *pool, size_t bytes)
{
    bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (bytes > pool->left) {
        size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        struct ao_pool_chunk *chunk = malloc(sizeof *chunk + room);
        if (!chunk)
            abort();
        chunk->next = pool->chunks;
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
