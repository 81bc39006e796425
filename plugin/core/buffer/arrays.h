/* `hoist` of variable-length arrays and alloca: the first iteration that needs one makes it.

       for (...) {                     saved = stack_save();
           saved = stack_save();       for (...) {
           a = alloca(n);        =>        if (!a) a = alloca(n);
           use(a);                         use(a);
           stack_restore(saved);       }
       }                               stack_restore(saved);

   The array then also takes stack in the rest of the iteration, so that must call nothing but the
   library, and have no array of its own. */
#ifndef AFFOPT_ARRAYS_H
#define AFFOPT_ARRAYS_H

#include "buffer/hoist.h"

struct ao_array_hoist {
    int loop;
    ao_indices allocas;
    int save;                      /* AO_NONE for an alloca that no scope gives back */
    ao_indices restores;           /* inside the loop */
    ao_block_edges entries, exits; /* only the exits that are outside the array's scope */
    ao_mark *entry_marks, *exit_marks;
};

typedef AO_LIST(struct ao_array_hoist) ao_array_hoists;

ao_array_hoists ao_plan_array_hoists(struct ao_analysis *analysis, const struct ao_frame *frame);
void ao_emit_array_hoist(struct ao_analysis *analysis, const struct ao_array_hoist *hoist);

#endif
