#include "support/quota.h"

#include <setjmp.h>
#include <stddef.h>

#define UNLIMITED (INT64_MAX / 2)

struct ao_quota ao_quota_left = {UNLIMITED, UNLIMITED};

static struct ao_quota *running;
static jmp_buf exhausted;

void ao_lift_quota(void)
{
    if (running)
        *running = ao_quota_left;
    running = NULL;
    ao_quota_left = (struct ao_quota){UNLIMITED, UNLIMITED};
}

bool ao_within_quota(struct ao_quota *quota, void (*work)(void *), void *data)
{
    running = quota;
    ao_quota_left = *quota;
    if (setjmp(exhausted))
        return false;
    work(data);
    ao_lift_quota();
    return true;
}

_Noreturn void ao_exhaust_quota(void)
{
    ao_lift_quota();
    longjmp(exhausted, 1);
}
