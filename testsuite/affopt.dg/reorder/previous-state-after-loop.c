// A state that indexes a table keeps a variable of its own. The state before the last step, which
// is used after the loop, must not be overwritten with it.
// args: tile-size=2
#include <stdio.h>

enum {
    N = 19,
    M = 21,
    STATES = 256
};

__attribute__((noipa)) static void run(int n, int m, const int *restrict a,
                                       const int *restrict table, int *restrict c,
                                       int *restrict states)
{
    for (int j = 0; j < m; j++) {
        int state = states[j] % STATES, previous = 0;
        for (int i = 0; i < n; i++) { // remark: optimized: affopt-reorder
            previous = state;
            state = (state + a[i * m + j]) & (STATES - 1);
            c[i * m + j] = table[state];
        }
        states[j] = previous;
    }
}

int main(void)
{
    static int a[N * M], c[N * M], table[STATES], states[M];
    for (int i = 0; i < N * M; i++)
        table[i % STATES] = states[i % M] = a[i] = i * 7 + 1;
    run(N, M, a, table, c, states);
    for (int j = 0; j < M; j++)
        printf("%d %d\n", states[j], c[(N - 1) * M + j]);
}
