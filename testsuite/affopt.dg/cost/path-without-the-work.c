// The outer loop is not modelled for the case that the whole window lies outside the image.
// expect: compiles
// no-remark: optimized: affopt
struct view { const char *base; long offset; };
int compare(const struct view *, long, long);

void search(const char *pixels, long w, long h, long y, long range, int *cost)
{
    for (long x = 0; x + 16 <= w; x += 16) {
        struct view block = {pixels, y};
        int best = 1 << 30;
        for (long v = y - range; v <= y + range; v++)
            for (long u = x - range; u <= x + range; u++) {
                if (v < 0 || u < 0 || v + 16 > h || u + 16 > w)
                    continue;
                int each = compare(&block, v, u);
                best = each < best ? each : best;
            }
        *cost++ = best;
    }
}
