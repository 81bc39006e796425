/* Bounds a piece of work in steps and in bytes, so that no input can hang the compiler.

   Each turn of AO_EACH is a step and each allocation a few, which covers nearly all of the core. A
   loop that has neither calls ao_charge. Steps are counted, not timed, to keep builds reproducible.
 */
#ifndef AFFOPT_QUOTA_H
#define AFFOPT_QUOTA_H

#include <stdbool.h>
#include <stdint.h>

struct ao_quota {
    int64_t steps, bytes;
};

/* What the running work has left. */
extern struct ao_quota ao_quota_left;

/* Runs `work`, and takes what it uses off `quota`. False if that ran out, and the work was broken
   off wherever it stood: what it held outside pools is then lost. */
bool ao_within_quota(struct ao_quota *quota, void (*work)(void *), void *data);

/* Lets the running work finish whatever it takes, as it is about to change the function. */
void ao_lift_quota(void);

_Noreturn void ao_exhaust_quota(void);

static inline void ao_charge(int64_t steps)
{
    if ((ao_quota_left.steps -= steps) < 0)
        ao_exhaust_quota();
}

#endif
