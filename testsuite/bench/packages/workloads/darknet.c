// Classifies an image of n by n pixels with the network that CFG_FILE describes.
#include "driver.h"

#include <darknet.h>

static network *net;
static float *pixels;

// A network that is loaded without weights has random ones, but variances of zero.
static void prepare(void)
{
    net = load_network(CFG_FILE, NULL, 0);
    set_batch_network(net, 1);
    if (n != net->w)
        fail("the network has another size");
    for (int i = 0; i < net->n; i++)
        for (int j = 0; net->layers[i].batch_normalize && j < net->layers[i].n; j++)
            net->layers[i].rolling_variance[j] = 1;
    pixels = floats(net->inputs);
}

// -Ofast lets GCC take the sums of the last, averaging layer in any order.
static void add_results(void)
{
    for (int i = 0; i < net->n && net->layers[i].type != AVGPOOL; i++)
        add_floats(net->layers[i].output, net->layers[i].outputs);
}

static void predict(void)
{
    network_predict(net, pixels);
}

int main(int argc, char **argv)
{
    static const struct call calls[] = {{"tiny", predict}, {NULL, NULL}};
    return drive(argc, argv, calls);
}
