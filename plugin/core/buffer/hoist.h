/* `hoist` of heap buffers: a loop keeps the buffer that an iteration frees for the next one.

       for (...) {                 for (...) {
           p = malloc(n);              p = idle ? idle : malloc(n); idle = NULL;
           use(p);           =>        use(p);
           free(p);                    idle = p;
       }                           }
                                   free(idle);

   A buffer is idle only once the program has freed it, so it may escape or be kept for good in
   between. But each way out of the loop must release it: not so a longjmp from unknown code,
   or the cancellation of the thread. */
#ifndef AFFOPT_HOIST_H
#define AFFOPT_HOIST_H

#include "buffer/sites.h"

struct ao_hoisted_release {
    int call;
    bool is_certain; /* that it releases the site's latest buffer */
};

struct ao_hoist {
    struct ao_site *site;
    int loop;
    uint64_t most_bytes;  /* that are worth using again */
    bool always_fits;     /* an idle buffer does */
    bool needs_same_size; /* a larger one will not do */
    AO_LIST(struct ao_hoisted_release) releases;
    ao_block_edges entries, exits;
    ao_indices escapes; /* instructions that may leave the loop unseen while the buffer is idle */
    ao_mark *entry_marks, *exit_marks;
};

typedef AO_LIST(struct ao_hoist) ao_hoists;

/* After the stack is planned. */
ao_hoists ao_plan_hoists(struct ao_analysis *analysis, const struct ao_frame *frame,
                         struct ao_sites sites);

ao_mark *ao_mark_edges(struct ao_analysis *analysis, ao_block_edges edges);

/* After the stack's code, which leaves the calls for the sizes that do not fit there, and those
   whose slot a loop keeps. */
void ao_emit_hoists(struct ao_analysis *analysis, ao_hoists hoists);

#endif
