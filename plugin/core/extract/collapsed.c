/* Gives back its two loops to a thread's share of a nest that OpenMP has collapsed:

       for (t = start; t < end; t++) {          for (r = 0; r <= last_row; r++)
           body(i, j);                    =>        for (c = 0; c < m; c++)
           if (++j >= m)                                if ((r, c) lies in the share)
               j = 0, i++;                                  body(i0 + r, c);
       }

   The share starts and ends within rows. With m at most a constant M, it is still one polyhedron:
   M r + c lies between its values at the two ends. */
#include "extract/trace.h"
#include "model/relations.h"

enum {
    LONGEST_ROW = 1 << 16
};

static const struct ao_meaning no_meaning;

static const struct ao_insn *definition(const struct ao_function *fn, int value)
{
    return fn->values[value].kind == AO_VALUE_RESULT ? &fn->insns[fn->values[value].def] : NULL;
}

static bool is_invariant(const struct ao_function *fn, int loop, int value)
{
    const struct ao_insn *def = definition(fn, value);
    return !def || !ao_loop_contains(fn, loop, def->block);
}

/* The PHI in `header` that `value` is one more than; else NULL. */
static const struct ao_insn *incremented(const struct ao_function *fn, int value, int header)
{
    const struct ao_insn *sum = definition(fn, value);
    if (!sum || sum->op != AO_OP_ADD || fn->values[value].type.kind != AO_TYPE_INTEGER ||
        fn->values[sum->args[1]].kind != AO_VALUE_INTEGER || fn->values[sum->args[1]].constant != 1)
        return NULL;
    const struct ao_insn *phi = definition(fn, sum->args[0]);
    return phi && phi->op == AO_OP_PHI && phi->block == header ? phi : NULL;
}

/* What the header's `phi` gets from the latch, or else from before the loop. */
static int argument(const struct ao_function *fn, const struct ao_insn *phi, bool from_latch)
{
    const struct ao_block *header = &fn->blocks[phi->block];
    return phi->args[(header->preds[1] == fn->loops[header->loop].latch) == from_latch];
}

/* The counter and the limit that the branch which ends `block` compares, if it goes to `next` just
   while the counter is below its last value. The PHI is NULL if it does not. */
static struct ao_digit tested_digit(const struct ao_function *fn, int block, int next)
{
    const struct ao_insn *test = &fn->insns[fn->blocks[block].last];
    int loop = fn->blocks[block].loop, header = fn->loops[loop].header;
    if (test->op != AO_OP_BRANCH)
        return (struct ao_digit){0};
    int side = is_invariant(fn, loop, test->args[0]);
    /* Each comparison is numbered next to its opposite. */
    enum ao_compare compare = test->compare ^ (fn->blocks[block].succs[0] != next);
    bool includes_limit = compare == (side ? AO_GE : AO_LE);
    const struct ao_insn *after = incremented(fn, test->args[side], header);
    const struct ao_insn *phi = after ? after : definition(fn, test->args[side]);
    if (!phi || phi->op != AO_OP_PHI || phi->block != header ||
        fn->values[phi->result].type.kind != AO_TYPE_INTEGER ||
        !is_invariant(fn, loop, test->args[!side]) ||
        !(includes_limit || compare == AO_NE || compare == (side ? AO_GT : AO_LT)))
        return (struct ao_digit){0};
    return (struct ao_digit){phi, test->args[!side], includes_limit - (after != NULL)};
}

/* What the header's `phi` gets by way of the block `from`, which leads to the latch. */
static int comes_round(const struct ao_function *fn, const struct ao_insn *phi, int from)
{
    int latch = fn->loops[fn->blocks[phi->block].loop].latch, value = argument(fn, phi, true);
    const struct ao_insn *merge = definition(fn, value);
    return merge && merge->op == AO_OP_PHI && merge->block == latch
               ? merge->args[fn->blocks[latch].preds[1] == from]
               : value;
}

/* The other PHIs must be sums or the like, which the wrap leaves alone. */
static bool find_row(const struct ao_function *fn, struct ao_collapsed *found, int stays, int wraps)
{
    int header = found->column.phi->block;
    for (const struct ao_insn *phi = &fn->insns[fn->blocks[header].first]; phi->op == AO_OP_PHI;
         phi++) {
        int within = comes_round(fn, phi, stays), across = comes_round(fn, phi, wraps);
        if (phi == found->column.phi)
            continue;
        if (!found->row && within == phi->result && incremented(fn, across, header) == phi)
            found->row = phi;
        else if (within != across || fn->values[phi->result].type.kind == AO_TYPE_POINTER)
            return false;
    }
    return found->row;
}

static bool follows_only(const struct ao_function *fn, int block, int before)
{
    return fn->blocks[block].n_preds == 1 && fn->blocks[block].preds[0] == before;
}

/* Whether `loop` ends in the test of its flat counter, and then in a branch that wraps unless it
   comes to the latch from the predecessor numbered `side`. */
static bool recognise(const struct ao_survey *survey, int loop, int side,
                      struct ao_collapsed *found)
{
    const struct ao_function *fn = survey->fn;
    int header = fn->loops[loop].header, exit = survey->loops[loop].exit_block;
    const struct ao_block *latch = &fn->blocks[fn->loops[loop].latch];
    if (latch->n_preds != 2 || survey->loops[loop].height < 2)
        return false;
    int branch = latch->dominator, stays = latch->preds[side], wraps = latch->preds[!side];
    if (!follows_only(fn, branch, exit) || !follows_only(fn, wraps, branch) ||
        (stays != branch && !follows_only(fn, stays, branch)))
        return false;
    *found = (struct ao_collapsed){
        .loop = loop,
        .flat = tested_digit(fn, exit, branch),
        .column = tested_digit(fn, branch, stays == branch ? fn->loops[loop].latch : stays)};
    if (!found->flat.phi || !found->column.phi ||
        incremented(fn, argument(fn, found->flat.phi, true), header) != found->flat.phi ||
        incremented(fn, comes_round(fn, found->column.phi, stays), header) != found->column.phi)
        return false;
    found->restart = comes_round(fn, found->column.phi, wraps);
    return is_invariant(fn, loop, found->restart) && find_row(fn, found, stays, wraps);
}

void ao_find_collapsed_loop(struct ao_scop *scop)
{
    struct ao_collapsed found;
    AO_EACH (block, scop->trace->blocks) {
        int loop = scop->fn->blocks[block].loop;
        if (ao_depth_of(scop, block) == 1 && ao_is_loop_header(scop->fn, block) &&
            scop->survey->loops[loop].height < AO_MAX_DEPTH &&
            ao_enabled_at(scop->options, AO_REORDER, scop->fn->loops[loop].location) &&
            (recognise(scop->survey, loop, 0, &found) ||
             recognise(scop->survey, loop, 1, &found))) {
            scop->trace->collapsed = found;
            return;
        }
    }
}

bool ao_is_collapsed(const struct ao_scop *scop, int loop)
{
    return loop && loop == scop->trace->collapsed.loop;
}

static struct ao_meaning before_loop(struct ao_scop *scop, int value)
{
    return ao_evaluate_exact(scop, value, ao_preheader_of(scop->fn, scop->trace->collapsed.loop));
}

/* It stays between its first and last values, so it does not wrap. */
static struct ao_meaning flat_counter(struct ao_scop *scop)
{
    const struct ao_collapsed *collapsed = &scop->trace->collapsed;
    struct ao_meaning meaning = ao_last_column(scop);
    if (!meaning.poly)
        return no_meaning;
    ao_poly start = before_loop(scop, argument(scop->fn, collapsed->flat.phi, false)).poly;
    ao_poly rows = ao_poly_mul(ao_symbol_poly(scop, 0), ao_poly_offset(collapsed->row_end, 1));
    ao_poly columns = ao_poly_sub(ao_symbol_poly(scop, 1), collapsed->first_column);
    meaning.poly = ao_poly_add(start, ao_poly_add(rows, columns));
    return meaning;
}

struct ao_meaning ao_evaluate_digit(struct ao_scop *scop, const struct ao_insn *phi)
{
    const struct ao_collapsed *collapsed = &scop->trace->collapsed;
    struct ao_type type = scop->fn->values[phi->result].type;
    bool is_column = phi == collapsed->column.phi;
    if (!is_column && phi != collapsed->row)
        return phi == collapsed->flat.phi ? flat_counter(scop) : no_meaning;
    struct ao_meaning digit =
        before_loop(scop, is_column ? collapsed->restart : argument(scop->fn, phi, false));
    digit.poly = ao_poly_add(digit.poly, ao_symbol_poly(scop, is_column));
    digit.is_exact = is_column || !(type.wraps || type.is_unsigned);
    return digit;
}

/* The facts about the share that the model rests on, while they are being gathered. */
struct share {
    struct ao_scop *scop;
    struct ao_need *need;
};

static ao_poly value_of(struct share *share, int value)
{
    struct ao_meaning meaning = before_loop(share->scop, value);
    share->need = ao_both(share->scop, share->need, meaning.need);
    return ao_is_invariant(share->scop, meaning.poly) ? meaning.poly : NULL;
}

static void require(struct share *share, ao_poly p, int64_t greatest)
{
    struct ao_scop *scop = share->scop;
    share->need = ao_need(
        scop, (struct ao_need){.kind = AO_NEED_RANGE,
                               .first = share->need,
                               .poly = p,
                               .greatest = greatest,
                               .block = ao_preheader_of(scop->fn, scop->trace->collapsed.loop)});
}

/* The increment of the last value must not wrap, or the test would not see it. */
static ao_poly last_of(struct share *share, struct ao_digit digit)
{
    struct ao_type type = share->scop->fn->values[digit.phi->result].type;
    ao_poly last = ao_poly_offset(value_of(share, digit.limit), digit.past_limit);
    int64_t least, greatest;
    ao_symbol_range(&(struct ao_symbol){.type = type}, &least, &greatest);
    if (digit.past_limit >= 0)
        require(share, ao_poly_sub(ao_number(share->scop, greatest / 2), last), INT64_MAX);
    return last;
}

/* The ends of the share, in its own counters. The guard checks that the quotient is right. */
static struct ao_need *measure(struct ao_scop *scop, struct ao_collapsed *c)
{
    struct share share = {scop, NULL};
    ao_poly restart = value_of(&share, c->restart);
    c->row_end = ao_poly_sub(last_of(&share, c->column), restart);
    c->first_column =
        ao_poly_sub(value_of(&share, argument(scop->fn, c->column.phi, false)), restart);
    ao_poly start = value_of(&share, argument(scop->fn, c->flat.phi, false));
    c->last_step = ao_poly_sub(last_of(&share, c->flat), start);
    ao_poly end = ao_poly_add(c->first_column, c->last_step), row = ao_poly_offset(c->row_end, 1);
    if (!ao_is_affine(scop, end) || !ao_is_affine(scop, row))
        return NULL;
    struct ao_symbol rows = {.kind = AO_SYMBOL_RATIO,
                             .value = AO_NONE,
                             .type = scop->symbols.at[0].type,
                             .position = -1};
    AO_PUSH(&scop->pool, rows.args, end);
    AO_PUSH(&scop->pool, rows.args, row);
    c->last_row = ao_symbol_poly(scop, ao_add_symbol(scop, rows));
    c->last_column = ao_poly_sub(end, ao_poly_mul(c->last_row, row));
    require(&share, c->row_end, LONGEST_ROW - 1);
    require(&share, c->last_step, INT64_MAX);
    require(&share, c->last_row, INT32_MAX);
    for (int i = 0; i < 2; i++) {
        ao_poly column = i ? c->last_column : c->first_column;
        require(&share, column, INT64_MAX);
        require(&share, ao_poly_sub(c->row_end, column), INT64_MAX);
    }
    return ao_is_affine(scop, c->last_column) ? share.need : NULL;
}

struct ao_meaning ao_last_column(struct ao_scop *scop)
{
    struct ao_collapsed *collapsed = &scop->trace->collapsed;
    if (!collapsed->need)
        collapsed->need = measure(scop, collapsed);
    return collapsed->need ? (struct ao_meaning){collapsed->row_end, true, collapsed->need}
                           : no_meaning;
}

struct ao_meaning ao_after_share(struct ao_scop *scop, struct ao_meaning meaning)
{
    const struct ao_collapsed *collapsed = &scop->trace->collapsed;
    if (!ao_last_column(scop).poly)
        return no_meaning;
    meaning.poly =
        ao_poly_compose(meaning.poly, (ao_poly[]){collapsed->last_row, collapsed->last_column}, 2);
    meaning.need = ao_both(scop, meaning.need, collapsed->need);
    return meaning;
}

struct ao_node *ao_insert_rows(struct ao_scop *scop, struct ao_node *columns)
{
    struct ao_node *rows = ao_new_loop(scop, columns->parent);
    *rows = *columns;
    rows->last = scop->trace->collapsed.last_row;
    rows->share = ao_poly_offset(scop->trace->collapsed.last_step, 1);
    ao_insert_child(scop, rows, 0, columns);
    columns->depth++;
    return rows;
}

bool ao_screen_collapsed_loop(struct ao_scop *scop)
{
    int loop = scop->trace->collapsed.loop;
    if (!loop)
        return true;
    const struct ao_node *columns = scop->survey->traced_loops[loop].node;
    int test = scop->fn->blocks[scop->survey->loops[loop].exit_block].last;
    /* What follows the test would run once too often, at the end of the share. */
    AO_EACH (child, columns->children)
        if (child->first_insn > test && (child->block != scop->fn->loops[loop].latch ||
                                         child->operations.at[0]->kind != AO_OPERATION_ASSIGN ||
                                         child->operations.at[0]->insn != AO_NONE))
            return ao_fail(scop, AO_REFUSE_LOOP_CONTROL, test);
    return true;
}

isl_set *ao_share_domain(struct ao_scop *scop, struct ao_node *columns, isl_set *before)
{
    const struct ao_collapsed *c = &scop->trace->collapsed;
    struct ao_node *rows = columns->parent;
    rows->domain = ao_loop_domain(scop, before, rows->depth, c->last_row);
    ao_poly place = ao_poly_add(ao_poly_scale(ao_symbol_poly(scop, rows->depth), LONGEST_ROW),
                                ao_symbol_poly(scop, columns->depth));
    ao_poly end = ao_poly_add(ao_poly_scale(c->last_row, LONGEST_ROW), c->last_column);
    ao_poly rooms[] = {ao_poly_sub(place, c->first_column), ao_poly_sub(end, place)};
    isl_set *domain =
        isl_set_copy(ao_loop_domain(scop, rows->domain, columns->depth, columns->last));
    for (int i = 0; i < 2; i++)
        domain = isl_set_intersect(
            domain, ao_nonnegative_set(scop, ao_resolve(scop, rooms[i]), columns->depth + 1));
    return ao_keep(scop, domain);
}
