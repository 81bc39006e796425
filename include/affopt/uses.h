/* The one walk over every value that an instruction mentions. An analysis that picks operands by
   hand forgets some: a call's return slot, an index, the length of an array's rows.

       AO_EACH_USE (use, insn)
           if (use.value == pointer && use.kind != AO_USE_READ_BASE)
               return false; */
#ifndef AFFOPT_USES_H
#define AFFOPT_USES_H

#include "affopt/view.h"

enum ao_use_kind {
    AO_USE_ARGUMENT,    /* args[position] */
    AO_USE_READ_BASE,   /* of `read` */
    AO_USE_READ_INDEX,  /* an index or a factor of its terms[position] */
    AO_USE_WRITE_BASE,  /* of `write` */
    AO_USE_WRITE_INDEX, /* likewise */
};

struct ao_use {
    int value; /* never AO_NONE; an AO_VALUE_ADDRESS stands for its object too */
    enum ao_use_kind kind;
    int position;
    int next; /* 0 before the first */
};

static inline int ao_memref_slots(const struct ao_memref *ref)
{
    return ref ? 1 + 2 * ref->n_terms : 0;
}

/* Moves `use` on to the next use of `insn`; false if there is none. */
static inline bool ao_next_use(const struct ao_insn *insn, struct ao_use *use)
{
    do {
        int slot = use->next++;
        if (slot < insn->n_args) {
            use->value = insn->args[slot];
            use->kind = AO_USE_ARGUMENT;
            use->position = slot;
            return true;
        }
        slot -= insn->n_args;
        bool is_read = slot < ao_memref_slots(insn->read);
        const struct ao_memref *ref = is_read ? insn->read : insn->write;
        slot -= is_read ? 0 : ao_memref_slots(insn->read);
        if (!ref || slot >= ao_memref_slots(ref))
            return false;
        use->position = (slot - 1) / 2;
        if (slot == 0) {
            use->value = ref->base;
            use->kind = is_read ? AO_USE_READ_BASE : AO_USE_WRITE_BASE;
        } else {
            const struct ao_memref_term *term = &ref->terms[use->position];
            use->value = slot % 2 ? term->index : term->factor;
            use->kind = is_read ? AO_USE_READ_INDEX : AO_USE_WRITE_INDEX;
        }
    } while (use->value == AO_NONE);
    return true;
}

#define AO_EACH_USE(name, insn)                                                                    \
    for (struct ao_use name = {AO_NONE, AO_USE_ARGUMENT, 0, 0}; ao_next_use(insn, &(name));)

#endif
