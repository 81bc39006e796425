// TNT's product of two arrays, which are tables of row pointers.
#include "tnt-matrices.h"

static Array a, b, product;

static void prepare()
{
    a = random_matrix();
    b = random_matrix();
}

static void add_results()
{
    add_matrix(product);
}

static void multiply()
{
    product = TNT::matmult(a, b);
}

int main(int argc, char **argv)
{
    static const call calls[] = {{"matmult", multiply}, {nullptr, nullptr}};
    return drive(argc, argv, calls);
}
