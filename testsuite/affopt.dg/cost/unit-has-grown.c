// At -O2 a unit gets only so many copies of lone loops. Fusion is not limited.
// levels: -O2
// expect: compiles
// want: stride
// remark: missed: affopt-stride: the unit has as many copies
// flags: -fno-toplevel-reorder
struct view { long size, stride; float *data; };

#define ADD(k)                                                                                     \
    void add_##k(struct view *v)                                                                   \
    {                                                                                              \
        for (long i = 0; i < v->size; i++)                                                         \
            v->data[i * v->stride] += k;                                                           \
    }
#define FOUR(k) ADD(k##1) ADD(k##2) ADD(k##3) ADD(k##4)

FOUR(1) FOUR(2) FOUR(3) FOUR(4) // no-remark: missed: affopt-stride
FOUR(5) FOUR(6)

void two_updates(int n, float *x, float *r, const float *p)
{
    for (int i = 0; i < n; i++)
        x[i] += 2 * p[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        r[i] -= 3 * p[i];
}
