// At -O2 a loop is not copied if calls or deeper nests take most of its function's time.
// levels: -O2
// expect: compiles
struct view { long size, stride; float *data; };
void work(float *);

void alone(struct view *v)
{
    for (long i = 0; i < v->size; i++) // remark: optimized: affopt-stride
        v->data[i * v->stride] += 1;
}

void after_checks(struct view *v)
{
    if (!v->data) {
        work(0), work(0), work(0);
        return;
    }
    for (long i = 0; i < v->size; i++) // remark: optimized: affopt-stride
        v->data[i * v->stride] += 1;
}

void between_calls(struct view *v)
{
    work(v->data);
    for (long i = 0; i < v->size; i++) // remark: missed: affopt-stride: .*too little of its function's work
        v->data[i * v->stride] += 1;
    work(v->data);
}

void nest_between_calls(struct view *v, int rounds)
{
    work(v->data);
    for (int round = 0; round < rounds; round++)
        for (long i = 0; i < v->size; i++) // remark: optimized: affopt-stride
            v->data[i * v->stride] *= 1.5f;
    work(v->data);
}

void solver_step(int n, float *x, float *r, float *p)
{
    work(p);
    for (int i = 0; i < n; i++)
        x[i] += 2 * p[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        r[i] -= 3 * p[i];
    work(r);
}

void many_stages(int n, float *x, float *r, float *p)
{
    work(p), work(x), work(r);
    for (int i = 0; i < n; i++)
        x[i] += 2 * p[i];
    for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: .*too little of its function's work
        r[i] -= 3 * p[i];
    work(p), work(x), work(r);
}
