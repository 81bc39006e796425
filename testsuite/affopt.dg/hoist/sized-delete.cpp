// The delete on the exception path names the iteration's size, so the block must have that size.
// with: support/sized-new.cpp
// want: hoist
#include <cstdio>
#include <vector>

static unsigned total;

__attribute__((noipa)) static void check(int round, int fatal)
{
    if (round == fatal)
        throw round;
}

__attribute__((noipa)) static void kernel(int rounds, int fatal)
{
    for (int round = 0; round < rounds; round++) {
        std::vector<unsigned> cells(5000 - round / 4 * 100, round);
        check(round, fatal);
        total += cells[total % cells.size()];
    }
}

int main()
{
    for (int fatal = 5; fatal < 30; fatal += 8) {
        try {
            kernel(20, fatal);
        } catch (int round) {
            total += round;
        }
    }
    std::printf("%u\n", total);
}
