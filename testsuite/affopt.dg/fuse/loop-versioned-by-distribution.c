// Loop distribution leaves a marker that the vectoriser must find again.
// flags: -Wall
// no-remark: warning
#include "../support/arena.h"

struct heap {
    int items[573], length;
    unsigned char depth[573];
};

KERNEL void top_up(struct heap *heap, unsigned short *counts, int code)
{
    while (heap->length < 200) {
        int node = heap->items[++heap->length] = code < 2 ? ++code : 0;
        counts[2 * node] = 1;
        heap->depth[node] = 0;
    }
}

int main(void)
{
    SIDES((B[573] = n, top_up((struct heap *)B, (unsigned short *)C, 0)));
}
