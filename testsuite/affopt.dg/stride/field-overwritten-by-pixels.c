// The descriptor may lie inside the image that it describes.
#include "../support/arena.h"

struct image {
    unsigned char *data;
    int width, height, pitch;
};

KERNEL void halve(const struct image *image)
{
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) // remark: optimized: affopt-stride
            image->data[y * image->pitch + x] /= 2;
}

KERNEL void call(int n, int inside)
{
    struct image *image = (struct image *)B;
    *image = (struct image){(unsigned char *)(inside ? (void *)&image->width : C), n, n, n + 1};
    halve(image);
    image->data = NULL;
}

int main(void)
{
    SIDES(call(n, 0));
    SIDES(call(n, 1));
}
