// The result's `new` throws, in the guard as in the program, and the caller catches that.
// want: forward
#include <cstdio>
#include <new>

__attribute__((noipa)) static float *squares_of_sums(const float *a, int n, long room)
{
    float *sums = new float[n];
    float *result = new float[room];
    for (int i = 0; i < n; i++)
        sums[i] = a[i] + 1;
    for (int i = 0; i < n; i++)
        result[i] = sums[i] * sums[i];
    delete[] sums;
    return result;
}

int main()
{
    static float a[5000] = {2};
    const long rooms[] = {5000, (long)(~0UL >> 4), 5000};
    for (long room : rooms)
        try {
            std::printf("%g\n", squares_of_sums(a, 5000, room)[0]);
        } catch (const std::bad_alloc &) {
            std::puts("no room");
        }
}
