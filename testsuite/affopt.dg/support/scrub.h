/* Overwrites the stack below the caller, so that a pointer into a dead frame reads nonsense. */
__attribute__((noipa, unused)) static void scrub_stack(void)
{
    volatile char area[20000];
    for (unsigned i = 0; i < sizeof area; i++)
        area[i] = 0x55;
}
