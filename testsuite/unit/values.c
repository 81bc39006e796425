#include "support/values.h"
#include "unit.h"

int main(void)
{
    static const int64_t integers[] = {0, -1, INT32_MIN, (int64_t)1 << 40, 2 - INT64_MAX};
    isl_ctx *ctx = isl_ctx_alloc();
    int64_t back;
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++) {
        CHECK(ao_val_to_integer(ao_val_of(ctx, integers[i]), &back));
        CHECK(back == integers[i]);
    }
    CHECK(!ao_val_to_integer(isl_val_2exp(ao_val_of(ctx, 63)), &back));
    CHECK(!ao_val_to_integer(isl_val_infty(ctx), &back));
    isl_ctx_free(ctx);
    return 0;
}
