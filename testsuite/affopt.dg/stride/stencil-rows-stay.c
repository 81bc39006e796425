// A loop that reads beside its own element cannot have rows as long as the pitch.
// levels: -O2
// expect: compiles
struct image { long width, height, pitch; float *data; };

void scale(const struct image *in, struct image *out)
{
    for (long y = 0; y < out->height; y++) // remark: optimized: affopt-stride: contiguous rows
        for (long x = 0; x < out->width; x++)
            out->data[y * out->pitch + x] = 2 * in->data[y * in->pitch + x];
}

void slope(const struct image *in, struct image *out)
{
    for (long y = 0; y < out->height; y++) // no-remark: contiguous rows
        for (long x = 0; x < out->width; x++)
            out->data[y * out->pitch + x] = in->data[y * in->pitch + x + 1] - in->data[y * in->pitch + x];
}
