// Equal functions are treated equally, however many come before them.
// levels: -O2
// expect: compiles
// no-remark: missed: affopt
// flags: -fno-toplevel-reorder
struct view { long size, stride; float *data; };

#define ADD(k)                                                                                     \
    void add_##k(struct view *v)                                                                   \
    {                                                                                              \
        for (long i = 0; i < v->size; i++)                                                         \
            v->data[i * v->stride] += k;                                                           \
    }
#define FOUR(k) ADD(k##1) ADD(k##2) ADD(k##3) ADD(k##4)

ADD(7) // remark: optimized: affopt-stride
FOUR(1) FOUR(2) FOUR(3) FOUR(4) FOUR(5) FOUR(6)
ADD(8) // remark: optimized: affopt-stride
