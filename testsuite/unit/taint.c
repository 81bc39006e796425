/* Masks of words must never lose a pointer, wherever an address moves. */
#include "buffer/taint.h"
#include "unit.h"

enum {
    WORD = 8
};

int main(void)
{
    for (int64_t held = -600; held <= 600; held += 4)
        for (int64_t step = -600; step <= 600; step += 4) {
            struct ao_taint holder =
                ao_taint_store((struct ao_taint){.points = true}, ao_words_at(held, WORD, WORD));
            struct ao_taint moved = ao_taint_move(holder, step, WORD);
            CHECK(ao_taint_load(moved, ao_words_at(held - step, 1, WORD)).points);
            CHECK(ao_taint_load(moved, ao_words_at(held - step + WORD - 1, 1, WORD)).points);
        }
    struct ao_taint second = {.holds = ao_words_at(WORD, WORD, WORD)};
    CHECK(!ao_taint_load(second, ao_words_at(0, WORD, WORD)).points);
    CHECK(ao_taint_move(second, WORD, WORD).holds == 1);
    CHECK(ao_words_at(INT64_MAX, WORD, WORD) == AO_EVERY_WORD);
}
