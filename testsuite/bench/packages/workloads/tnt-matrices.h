// Input and checksums for the drivers that use TNT's arrays.
#include "driver.h"

#include <tnt/tnt_array2d.h>
#include <tnt/tnt_array2d_utils.h>

typedef TNT::Array2D<double> Array;

static Array random_matrix()
{
    Array matrix(n, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            matrix[i][j] = inexact_double();
    return matrix;
}

static void add_matrix(const Array &matrix)
{
    for (int i = 0; i < matrix.dim1(); i++)
        add_doubles(matrix[i], matrix.dim2());
}
