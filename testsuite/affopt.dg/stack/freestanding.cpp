// A freestanding program's operator new is its own.
// flags: -ffreestanding
// expect: compiles
// never: stack
int kernel(int n)
{
    int *buffer = new int[n];
    buffer[0] = 1;
    for (int i = 1; i < n; i++)
        buffer[i] = buffer[i / 2] + i;
    int last = buffer[n - 1];
    delete[] buffer;
    return last;
}
