/* Memory that lives until its pool is freed, and growing lists in it. */
#ifndef AFFOPT_POOL_H
#define AFFOPT_POOL_H

#include "support/quota.h"

#include <stddef.h>

/* Starts as {0}. */
struct ao_pool {
    struct ao_pool_chunk *chunks;
    char *next;
    size_t left;
};

/* Zeroed memory; never NULL. */
void *ao_pool_alloc(struct ao_pool *pool, size_t bytes);
void ao_pool_free(struct ao_pool *pool);

/* `items` with room for one more, moved if `count` has reached a power of two. */
void *ao_pool_grow(struct ao_pool *pool, void *items, int count, size_t item_size);

#define AO_NEW(pool, type, count) ((type *)ao_pool_alloc(pool, sizeof(type) * (size_t)(count)))

/* A list starts as {0}. */
#define AO_LIST(type)                                                                              \
    struct {                                                                                       \
        type *at;                                                                                  \
        int n;                                                                                     \
    }

#define AO_PUSH(pool, list, item)                                                                  \
    do {                                                                                           \
        __typeof__(*(list).at) pushed_ = (item);                                                   \
        (list).at = ao_pool_grow(pool, (list).at, (list).n, sizeof(__typeof__(pushed_)));          \
        (list).at[(list).n++] = pushed_;                                                           \
    } while (0)

/* Declares `name` as a copy of each item in turn; `break` and `continue` work as usual. */
#define AO_EACH(name, list)                                                                        \
    for (int name##_at = 0, name##_go = 1; name##_go && name##_at < (list).n;                      \
         name##_go = !name##_go, name##_at++, ao_charge(1))                                        \
        for (__typeof__ (*(list).at)(name) = (list).at[name##_at]; name##_go; name##_go = 0)

#endif
