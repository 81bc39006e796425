// Clearing a huge buffer again would touch all the pages that the program never does.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

__attribute__((noipa)) static unsigned kernel(size_t n)
{
    unsigned total = 0;
    for (unsigned round = 0; round < 40; round++) {
        unsigned *sized = calloc(n, 1);
        unsigned *fixed = calloc(200 << 20, 1); // remark: fresh pages
        sized[total % 99] += round;
        fixed[total % 97] += round;
        total += sized[round] + fixed[round] + 1;
        free(fixed);
        free(sized);
    }
    return total;
}

int main(void)
{
    printf("%u\n", kernel(200 << 20));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss > 150 << 10;
}
