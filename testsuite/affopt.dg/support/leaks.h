/* Bytes of heap in use, mapped blocks included. */
#include <malloc.h>

__attribute__((noipa, unused)) static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
