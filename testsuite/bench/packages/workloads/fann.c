// Runs and trains a network with n inputs and two hidden layers of n neurons.
#include "driver.h"

#include <floatfann.h>

enum {
    EXAMPLES = 64,
    OUTPUTS = 10
};
static struct fann *net;
static struct fann_train_data *examples;
static float *first_weights, answers[EXAMPLES][OUTPUTS];

static void prepare(void)
{
    net = fann_create_standard(4, n, n, n, OUTPUTS);
    // The library seeds its own weights from the system's entropy.
    first_weights = floats(net->total_connections);
    memcpy(net->weights, first_weights, net->total_connections * sizeof(float));
    examples = fann_create_train(EXAMPLES, n, OUTPUTS);
    for (int i = 0; i < EXAMPLES; i++) {
        for (int j = 0; j < n; j++)
            examples->input[i][j] = (float)rnd();
        for (int j = 0; j < OUTPUTS; j++)
            examples->output[i][j] = j == i % OUTPUTS;
    }
}

static void add_results(void)
{
    add_floats(net->weights, net->total_connections);
    for (int i = 0; i < EXAMPLES; i++)
        add_floats(answers[i], OUTPUTS);
}

static void run(void)
{
    for (int i = 0; i < EXAMPLES; i++)
        memcpy(answers[i], fann_run(net, examples->input[i]), sizeof answers[i]);
}

// Each epoch starts from the same weights, so that a faster build does not meet other numbers.
static void train(void)
{
    memcpy(net->weights, first_weights, net->total_connections * sizeof(float));
    fann_train_epoch(net, examples);
}

int main(int argc, char **argv)
{
    static const struct call calls[] = {{"run", run}, {"train", train}, {NULL, NULL}};
    return drive(argc, argv, calls);
}
