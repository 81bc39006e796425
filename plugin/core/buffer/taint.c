#include "buffer/taint.h"

enum {
    NEAR_WORDS = 63
};

static const uint64_t far_words = UINT64_C(1) << NEAR_WORDS;

struct ao_taint ao_taint_join(struct ao_taint a, struct ao_taint b)
{
    return (struct ao_taint){a.points || b.points, a.holds | b.holds, a.holds_deep | b.holds_deep};
}

static uint64_t shift_words(uint64_t mask, int64_t words)
{
    if (!mask || !words)
        return mask;
    if (mask & far_words)
        return AO_EVERY_WORD;
    if (words >= NEAR_WORDS || words <= -NEAR_WORDS)
        return far_words;
    uint64_t shifted = words > 0 ? mask >> words : mask << -words;
    uint64_t restored = words > 0 ? shifted << words : shifted >> -words;
    return restored == mask ? shifted : shifted | far_words;
}

static int64_t floor_words(int64_t bytes, int word)
{
    return bytes / word - (bytes % word < 0);
}

static uint64_t move_words(uint64_t mask, int64_t bytes, int word)
{
    int64_t words = floor_words(bytes, word);
    return shift_words(mask, words) | (bytes % word ? shift_words(mask, words + 1) : 0);
}

struct ao_taint ao_taint_move(struct ao_taint taint, int64_t bytes, int word)
{
    return (struct ao_taint){taint.points, move_words(taint.holds, bytes, word),
                             move_words(taint.holds_deep, bytes, word)};
}

struct ao_taint ao_taint_blur(struct ao_taint taint)
{
    return (struct ao_taint){taint.points, taint.holds ? AO_EVERY_WORD : 0,
                             taint.holds_deep ? AO_EVERY_WORD : 0};
}

uint64_t ao_words_at(int64_t offset, int64_t size, int word)
{
    int64_t end;
    if (size <= 0 || __builtin_add_overflow(offset, size - 1, &end))
        return AO_EVERY_WORD;
    int64_t first = floor_words(offset, word);
    int64_t last = floor_words(end, word);
    uint64_t mask = first < 0 || last >= NEAR_WORDS ? far_words : 0;
    for (int64_t i = first < 0 ? 0 : first; i <= last && i < NEAR_WORDS; i++)
        mask |= UINT64_C(1) << i;
    return mask;
}

struct ao_taint ao_taint_load(struct ao_taint taint, uint64_t words)
{
    return (struct ao_taint){taint.holds & words, taint.holds_deep & words ? AO_EVERY_WORD : 0, 0};
}

struct ao_taint ao_taint_store(struct ao_taint taint, uint64_t words)
{
    return (struct ao_taint){false, taint.points ? words : 0, taint.holds ? words : 0};
}
