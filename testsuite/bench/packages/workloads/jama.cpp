// JAMA's factorisations. Each call also fetches the factors, as a user would.
#include "tnt-matrices.h"

#include <jama/jama_cholesky.h>
#include <jama/jama_eig.h>
#include <jama/jama_lu.h>
#include <jama/jama_qr.h>
#include <jama/jama_svd.h>

static Array general, positive_definite, first_factor, second_factor;

static void prepare()
{
    general = random_matrix();
    positive_definite = Array(n, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            positive_definite[i][j] = general[i][j] + general[j][i] + (i == j ? n : 0);
}

static void add_results()
{
    add_matrix(first_factor);
    add_matrix(second_factor);
}

static void lu()
{
    JAMA::LU<double> factors(general);
    first_factor = factors.getL();
    second_factor = factors.getU();
}

static void qr()
{
    JAMA::QR<double> factors(general);
    first_factor = factors.getHouseholder();
    second_factor = factors.getR();
}

static void cholesky()
{
    JAMA::Cholesky<double> factors(positive_definite);
    if (!factors.is_spd())
        fail("the matrix is not positive definite");
    first_factor = factors.getL();
}

static void svd()
{
    JAMA::SVD<double> factors(general);
    factors.getU(first_factor);
    factors.getV(second_factor);
}

template <const Array &matrix> static void eigen()
{
    JAMA::Eigenvalue<double> factors(matrix);
    factors.getV(first_factor);
    factors.getD(second_factor);
}

int main(int argc, char **argv)
{
    static const call calls[] = {
        {"lu", lu},
        {"qr", qr},
        {"cholesky", cholesky},
        {"svd", svd},
        {"eigen-symmetric", eigen<positive_definite>},
        {"eigen", eigen<general>},
        {nullptr, nullptr},
    };
    return drive(argc, argv, calls);
}
