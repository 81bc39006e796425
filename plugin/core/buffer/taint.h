/* How a value may lead to the pointer that is being followed. */
#ifndef AFFOPT_TAINT_H
#define AFFOPT_TAINT_H

#include <stdbool.h>
#include <stdint.h>

/* Bit i of a mask is the word i words on from the address; the top bit is all others. */
#define AO_EVERY_WORD UINT64_MAX

struct ao_taint {
    bool points;         /* the value is made from that pointer */
    uint64_t holds;      /* words that hold such a value */
    uint64_t holds_deep; /* words that point to such words */
};

static inline bool ao_taint_holds(struct ao_taint taint)
{
    return taint.holds || taint.holds_deep;
}

static inline bool ao_taint_any(struct ao_taint taint)
{
    return taint.points || ao_taint_holds(taint);
}

static inline bool ao_taint_equal(struct ao_taint a, struct ao_taint b)
{
    return a.points == b.points && a.holds == b.holds && a.holds_deep == b.holds_deep;
}

struct ao_taint ao_taint_join(struct ao_taint a, struct ao_taint b);

/* Of the address `bytes` further on, with words of `word` bytes; or an unknown distance away. */
struct ao_taint ao_taint_move(struct ao_taint taint, int64_t bytes, int word);
struct ao_taint ao_taint_blur(struct ao_taint taint);

/* The words that `size` bytes at `offset` touch. */
uint64_t ao_words_at(int64_t offset, int64_t size, int word);

/* Of a value loaded from `words` at an address with `taint`. */
struct ao_taint ao_taint_load(struct ao_taint taint, uint64_t words);

/* Of an address whose `words` have received a value with `taint`, which must not hold deeply. */
struct ao_taint ao_taint_store(struct ao_taint taint, uint64_t words);

#endif
