/* Gives a sum one variable, where SSA form has several:

       s1 = PHI(0, s2);                 s = 0;
       s2 = s1 + a[i];          =>      s = s + a[i];
       s3 = PHI(s2);

   Expansion then needs one copy for each lane, and no statement only passes a value on. Not so if
   s1 is still used after s2 is set. */
#include "extract/trace.h"

enum {
    MOST_MEMBERS = 24,
    LONGEST_RECURRENCE = 10
};

/* Just after an instruction, or at the start of the block if that lies before it. */
struct point {
    int block, insn;
};

/* Whether a use of `value`, at `use`, can be reached from `after` without passing its
   definition. In the order of the view, that is going forward, or round a loop that the definition
   lies outside. */
static bool reaches(const struct ao_function *fn, int value, struct point after, int use)
{
    int def = fn->values[value].def, from = after.block, to = fn->insns[use].block;
    for (int loop = fn->blocks[from].loop; loop; loop = fn->loops[loop].parent)
        if (ao_loop_contains(fn, loop, to) && !ao_loop_contains(fn, loop, fn->insns[def].block))
            return true;
    if (use <= after.insn || after.insn < def)
        return false;
    /* The other arm of a branch comes later in the order, but does not follow. */
    const struct ao_block *arm = &fn->blocks[to];
    return from == to || arm->n_preds != 1 || arm->preds[0] >= from ||
           fn->blocks[arm->preds[0]].loop != fn->blocks[from].loop;
}

/* `value`, or what only passes it on, is still used. */
static bool is_live_after(struct ao_scop *scop, int value, int alias, struct point after)
{
    const struct ao_function *fn = scop->fn;
    const struct ao_value *v = &fn->values[alias];
    ao_charge(v->n_uses);
    if (scop->is_pinned[alias])
        return true;
    for (int i = 0; i < v->n_uses; i++) {
        const struct ao_insn *user = &fn->insns[v->uses[i]];
        if (user->op != AO_OP_PHI && reaches(fn, value, after, v->uses[i]))
            return true;
        for (int arg = 0; user->op == AO_OP_PHI && arg < user->n_args; arg++)
            if (user->args[arg] == alias &&
                reaches(fn, value, after, fn->blocks[fn->blocks[user->block].preds[arg]].last))
                return true;
        if (user->op == AO_OP_PHI && user->result != value &&
            ao_passed_on(scop, user->result) == value &&
            is_live_after(scop, value, user->result, after))
            return true;
    }
    return false;
}

static bool is_fed_by(const struct ao_function *fn, int value, int pred)
{
    const struct ao_insn *def = &fn->insns[fn->values[value].def];
    for (int arg = 0; def->op == AO_OP_PHI && arg < def->n_args; arg++)
        if (fn->blocks[def->block].preds[arg] == pred)
            return true;
    return false;
}

/* A PHI's variable is set in place, and at the end of each block before it, whichever way that
   goes. A latch sets it in the last iteration too, after the loop's exit has been fed. */
static bool overwrites(struct ao_scop *scop, int writer, int other, ao_ints web)
{
    const struct ao_function *fn = scop->fn;
    int def = fn->values[writer].def;
    const struct ao_insn *insn = &fn->insns[def];
    for (int arg = 0; insn->op == AO_OP_PHI && arg < insn->n_args; arg++) {
        int pred = fn->blocks[insn->block].preds[arg], source = ao_passed_on(scop, insn->args[arg]);
        if (!ao_edge_on_path(scop, pred, insn->block) || ao_has_item(web, source))
            continue;
        if (pred == fn->loops[fn->blocks[pred].loop].latch || is_fed_by(fn, other, pred) ||
            is_live_after(scop, other, other, (struct point){pred, fn->blocks[pred].last - 1}))
            return true;
    }
    return is_live_after(scop, other, other, (struct point){insn->block, def});
}

static bool interfere(struct ao_scop *scop, ao_ints web)
{
    AO_EACH (a, web)
        AO_EACH (b, web)
            if (a != b && overwrites(scop, a, b, web))
                return true;
    return false;
}

/* A value in an address is read wherever that address is used. */
static bool can_join(struct ao_scop *scop, int value)
{
    if (!ao_defined_on_path(scop, value) || ao_names_of(scop, value)->web != AO_NONE)
        return false;
    int symbol = ao_names_of(scop, value)->symbol;
    if (symbol != AO_NONE && scop->symbols.at[symbol].is_used)
        return false;
    int block = scop->fn->insns[scop->fn->values[value].def].block;
    return scop->fn->values[value].type.kind > AO_TYPE_POINTER ||
           ao_kinds(scop, ao_evaluate(scop, value, block).poly) & AO_SYMBOL_DATA;
}

static void add_member(struct ao_scop *scop, ao_ints *web, int value)
{
    if (web->n < MOST_MEMBERS && !ao_has_item(*web, value) && can_join(scop, value))
        AO_PUSH(&scop->pool, *web, value);
}

static bool is_carried_by(const struct ao_scop *scop, ao_ints web, int loop)
{
    const struct ao_function *fn = scop->fn;
    AO_EACH (member, web) {
        const struct ao_insn *def = &fn->insns[fn->values[member].def];
        if (def->op == AO_OP_PHI && def->block == fn->loops[loop].header)
            return true;
    }
    return false;
}

/* A PHI that takes the value out of a loop which does not carry it would make the variable live
   through that loop. */
static bool continues_web(const struct ao_scop *scop, ao_ints web, int member,
                          const struct ao_insn *phi)
{
    const struct ao_function *fn = scop->fn;
    int loop = fn->blocks[fn->insns[fn->values[member].def].block].loop;
    for (; !ao_loop_contains(fn, loop, phi->block); loop = fn->loops[loop].parent)
        if (!is_carried_by(scop, web, loop))
            return false;
    return true;
}

static void add_users(struct ao_scop *scop, ao_ints *web, int member, int alias)
{
    const struct ao_value *v = &scop->fn->values[alias];
    for (int i = 0; i < v->n_uses; i++) {
        const struct ao_insn *user = &scop->fn->insns[v->uses[i]];
        if (user->op != AO_OP_PHI || !ao_insn_on_path(scop, v->uses[i]))
            continue;
        if (ao_passed_on(scop, user->result) != user->result)
            add_users(scop, web, member, user->result);
        else if (continues_web(scop, *web, member, user))
            add_member(scop, web, user->result);
    }
}

/* All that PHIs tie to `start`. */
static ao_ints web_of(struct ao_scop *scop, int start)
{
    const struct ao_function *fn = scop->fn;
    ao_ints web = {0};
    add_member(scop, &web, start);
    AO_EACH (member, web) {
        const struct ao_insn *def = &fn->insns[fn->values[member].def];
        for (int arg = 0; def->op == AO_OP_PHI && arg < def->n_args; arg++)
            if (ao_edge_on_path(scop, fn->blocks[def->block].preds[arg], def->block))
                add_member(scop, &web, ao_passed_on(scop, def->args[arg]));
        add_users(scop, &web, member, member);
    }
    return web;
}

/* Only a value that comes from the PHI makes a recurrence. One that is merely handed to the next
   iteration is for reloads.c. */
static bool depends_on(struct ao_scop *scop, int value, int phi, int steps)
{
    const struct ao_function *fn = scop->fn;
    if (value == phi)
        return true;
    if (!steps || !ao_defined_on_path(scop, value) || fn->values[value].def < fn->values[phi].def)
        return false;
    const struct ao_insn *def = &fn->insns[fn->values[value].def];
    for (int i = 0; i < def->n_args; i++) {
        ao_charge(1);
        if (fn->values[def->args[i]].def < fn->values[value].def &&
            depends_on(scop, def->args[i], phi, steps - 1))
            return true;
    }
    return false;
}

void ao_coalesce_phis(struct ao_scop *scop)
{
    const struct ao_function *fn = scop->fn;
    AO_EACH (block, scop->trace->blocks) {
        const struct ao_block *header = &fn->blocks[block];
        if (!ao_depth_of(scop, block) || !ao_is_loop_header(fn, block))
            continue;
        int from_latch = header->preds[1] == fn->loops[header->loop].latch;
        for (const struct ao_insn *phi = &fn->insns[header->first]; phi->op == AO_OP_PHI; phi++) {
            ao_ints web = depends_on(scop, phi->args[from_latch], phi->result, LONGEST_RECURRENCE)
                              ? web_of(scop, phi->result)
                              : (ao_ints){0};
            if (web.n < 2 || interfere(scop, web))
                continue;
            AO_EACH (member, web)
                ao_names_of(scop, member)->web = phi->result;
        }
    }
}
