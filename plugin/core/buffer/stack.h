/* `stack`: a heap buffer that nothing outside the function can reach moves to the frame.

       p = malloc(n);              char slot[1024];
       use(p);               =>    p = n <= sizeof slot ? slot : malloc(n);
       free(p);                    use(p);
                                   if (p != slot) free(p);

   A fixed slot costs every activation, so a function that may be re-entered takes its slots from
   alloca, and gives them back before each call that may re-enter it. A buffer that is needed
   after such a call stays on the heap. */
#ifndef AFFOPT_STACK_H
#define AFFOPT_STACK_H

#include "buffer/sites.h"

enum {
    AO_MALLOC_ALIGNMENT = 16
};

static inline int64_t ao_slot_alignment(const struct ao_request *request)
{
    return request->alignment > AO_MALLOC_ALIGNMENT ? request->alignment : AO_MALLOC_ALIGNMENT;
}

/* Fills in the sites' slots, and returns the bytes of stack that they take. */
uint64_t ao_plan_stack(struct ao_analysis *analysis, const struct ao_frame *frame,
                       struct ao_sites sites);

void ao_emit_stack(struct ao_analysis *analysis, struct ao_sites sites);

/* A slot that a loop keeps is taken after the loop's own test, so ao_emit_stack leaves it. */
void ao_emit_kept_slot(const struct ao_analysis *analysis, const struct ao_site *site);

#endif
