/* Makes an index that is clamped or wrapped at the border affine, by splitting its access:

       v = a[max(i - 1, 0)];    =>    if (i >= 1)
                                          v = a[i - 1];
                                      if (i == 0)
                                          v = a[i];

   Each iteration of the border gets a piece of its own, written relative to the counter, so that
   the access looks like any stencil's. isl then peels those iterations off the loop. */
#include "extract/trace.h"
#include "model/assumptions.h"

#include <stdlib.h>

enum {
    WIDEST_BORDER = 4, /* iterations */
    MOST_PIECES = 12,
    MOST_COPIED_OPERATIONS = 1200
};

/* The index is `value` where none of `holds` is negative. */
struct piece {
    ao_poly value;
    ao_polys holds;
    ao_poly pin; /* zero in this piece, if it is one step of a border */
};

typedef AO_LIST(struct piece) pieces;

struct splitting {
    struct ao_scop *scop;
    struct ao_node *loop; /* around the access */
};

static int64_t ceiling(const struct splitting *s, ao_poly p)
{
    return ao_ceiling(s->scop, s->loop, p);
}

static ao_polys joined(struct ao_scop *scop, ao_polys first, ao_polys second)
{
    ao_polys both = {0};
    for (int i = 0; i < first.n + second.n; i++)
        AO_PUSH(&scop->pool, both, i < first.n ? first.at[i] : second.at[i - first.n]);
    return both;
}

static struct piece where(struct ao_scop *scop, struct piece piece, ao_poly nonnegative)
{
    piece.holds = joined(scop, piece.holds, (ao_polys){&nonnegative, 1});
    return piece;
}

static bool restrict_to(const struct splitting *s, struct piece *piece,
                        const struct ao_condition *condition)
{
    if (condition->kind == AO_CONDITION_ALL)
        return restrict_to(s, piece, condition->left) && restrict_to(s, piece, condition->right);
    ao_poly p = ao_resolve(s->scop, condition->poly), opposite = ao_poly_scale(p, -1);
    if (condition->kind == AO_CONDITION_NONNEGATIVE)
        *piece = where(s->scop, *piece, p);
    else if (condition->kind == AO_CONDITION_ZERO)
        *piece = where(s->scop, where(s->scop, *piece, p), opposite);
    else if (p && (ceiling(s, p) <= 0 || ceiling(s, opposite) <= 0))
        *piece = where(s->scop, *piece, ao_negation(ceiling(s, p) <= 0 ? p : opposite));
    else
        return false;
    return true;
}

ao_polys ao_conditions_of(struct ao_scop *scop, const struct ao_node *leaf)
{
    const struct ao_block *blocks = scop->fn->blocks;
    struct piece known = {.holds = leaf->restrictions};
    for (int to = leaf->block; ao_depth_of(scop, to) > 0; to = blocks[to].dominator) {
        int from = blocks[to].dominator;
        const struct ao_traced_block *traced = ao_traced(scop, from);
        if (blocks[to].n_preds == 1 && traced->way == AO_WAY_BOTH && traced->condition &&
            ao_loop_contains(scop->fn, blocks[from].loop, leaf->block))
            restrict_to(&(struct splitting){scop, leaf->parent}, &known,
                        ao_branch_condition(scop, from, blocks[from].succs[0] != to));
    }
    return known.holds;
}

static pieces pieces_of(const struct splitting *s, int symbol);

/* `p` with its one piecewise symbol, if it has one, replaced. None if that cannot be done. */
static pieces expand(const struct splitting *s, ao_poly p)
{
    pieces all = {0};
    p = ao_resolve(s->scop, p);
    int symbol = ao_piecewise_symbol(s->scop, p);
    if (symbol != AO_NONE)
        all = pieces_of(s, symbol);
    else
        AO_PUSH(&s->scop->pool, all, ((struct piece){.value = p}));
    for (int i = 0; i < all.n; i++) {
        if (symbol != AO_NONE)
            all.at[i].value = ao_poly_substitute(p, symbol, all.at[i].value);
        if (ao_kinds(s->scop, all.at[i].value) & AO_SYMBOL_DATA)
            return (pieces){0};
    }
    return all;
}

static pieces pieces_of_phi(const struct splitting *s, const struct ao_insn *phi, ao_polys args)
{
    const struct ao_function *fn = s->scop->fn;
    int head = fn->blocks[phi->block].dominator;
    pieces all = {0};
    AO_EACH (arg, args) {
        pieces some = expand(s, arg);
        if (!some.n)
            return some;
        AO_EACH (piece, some) {
            for (int to = phi->block, from = fn->blocks[to].preds[arg_at]; to != head;
                 to = from, from = fn->blocks[from].dominator)
                if (fn->blocks[from].n_succs > 1 &&
                    !restrict_to(
                        s, &piece,
                        ao_branch_condition(s->scop, from, fn->blocks[from].succs[0] != to)))
                    return (pieces){0};
            AO_PUSH(&s->scop->pool, all, piece);
        }
    }
    return all;
}

static pieces pieces_of_select(const struct splitting *s, const struct ao_insn *select,
                               ao_polys args)
{
    pieces all = {0};
    AO_EACH (arg, args) {
        pieces some = expand(s, arg);
        if (!some.n)
            return some;
        AO_EACH (piece, some) {
            if (!restrict_to(s, &piece, ao_select_condition(s->scop, select, arg_at == 0)))
                return (pieces){0};
            AO_PUSH(&s->scop->pool, all, piece);
        }
    }
    return all;
}

/* A minimum, a maximum, or a remainder whose dividend is less than twice the divisor. */
static pieces pieces_of_operation(const struct splitting *s, enum ao_op op, ao_polys args)
{
    pieces all = {0}, lefts = expand(s, args.at[0]), rights = expand(s, args.at[1]);
    AO_EACH (left, lefts)
        AO_EACH (right, rights) {
            ao_poly excess = ao_poly_sub(left.value, right.value);
            struct piece above = {.holds = joined(s->scop, left.holds, right.holds),
                                  .pin = left.pin ? left.pin : right.pin},
                         below = above;
            above.value = op == AO_OP_MOD ? excess : op == AO_OP_MAX ? left.value : right.value;
            below.value = op == AO_OP_MAX ? right.value : left.value;
            /* A tie goes to the side that follows the counter. */
            if (ao_is_invariant(s->scop, above.value))
                excess = ao_poly_offset(excess, -1);
            AO_PUSH(&s->scop->pool, all, where(s->scop, above, excess));
            AO_PUSH(&s->scop->pool, all, where(s->scop, below, ao_negation(excess)));
        }
    return all;
}

/* Of the conditions that confine the piece to a border, the narrowest; NULL if there is none. */
static ao_poly border_of(const struct splitting *s, struct piece piece)
{
    ao_poly border = NULL;
    AO_EACH (p, piece.holds)
        if (ceiling(s, p) < (border ? ceiling(s, border) : WIDEST_BORDER))
            border = p;
    return border;
}

static int innermost_counter(ao_poly p)
{
    int counter = AO_MAX_DEPTH - 1;
    while (counter >= 0 && !ao_poly_mentions(p, counter))
        counter--;
    return counter;
}

static ao_poly at_pin(const struct splitting *s, ao_poly p, ao_poly pin)
{
    int counter = innermost_counter(pin);
    return ao_poly_substitute(p, counter, ao_poly_sub(ao_symbol_poly(s->scop, counter), pin));
}

/* Leaves out a step that never runs, or only where two borders meet. */
static void add_step(const struct splitting *s, struct piece step, ao_poly usual, pieces *all)
{
    AO_EACH (p, step.holds) {
        ao_poly there = at_pin(s, p, step.pin);
        if (ao_is_invariant(s->scop, there) && ao_poly_trend(there) < 0) {
            AO_PUSH(&s->scop->pool, s->scop->trace->border_room, ao_negation(there));
            return;
        }
    }
    step.value = ao_poly_add(usual, at_pin(s, ao_poly_sub(step.value, usual), step.pin));
    AO_PUSH(&s->scop->pool, *all, step);
}

static bool add_border(const struct splitting *s, struct piece piece, ao_poly usual, pieces *all)
{
    ao_poly border = border_of(s, piece);
    if (piece.pin && ceiling(s, border) >= 0)
        add_step(s, piece, usual, all);
    for (int64_t step = 0; !piece.pin && step <= ceiling(s, border); step++) {
        ao_poly pin = ao_poly_offset(border, -step);
        int counter = innermost_counter(pin);
        int64_t sign = counter < 0 ? 0 : ao_poly_constant_term(ao_poly_coefficient(pin, counter));
        if (llabs(sign) != 1)
            return false;
        struct piece one = where(s->scop, where(s->scop, piece, pin), ao_poly_scale(pin, -1));
        one.pin = ao_poly_scale(pin, sign);
        add_step(s, one, usual, all);
    }
    return all->n <= MOST_PIECES;
}

/* The usual piece first, and then the steps of the borders. None unless that is all there is. */
static pieces pieces_of(const struct splitting *s, int symbol)
{
    const struct ao_function *fn = s->scop->fn;
    struct ao_symbol index = s->scop->symbols.at[symbol];
    const struct ao_insn *def = &fn->insns[fn->values[index.value].def];
    pieces all = {0}, none = {0};
    /* After its loop, the index has the value of the last iteration. */
    if (!ao_loop_contains(fn, fn->blocks[def->block].loop, fn->loops[s->loop->loop].header))
        return none;
    pieces raw = def->op == AO_OP_PHI      ? pieces_of_phi(s, def, index.args)
                 : def->op == AO_OP_SELECT ? pieces_of_select(s, def, index.args)
                                           : pieces_of_operation(s, def->op, index.args);
    AO_EACH (piece, raw) {
        AO_EACH (p, piece.holds)
            if (!ao_is_affine(s->scop, p))
                return none;
        if (!border_of(s, piece))
            AO_PUSH(&s->scop->pool, all, piece);
    }
    if (all.n != 1)
        return none;
    AO_EACH (piece, raw)
        if (border_of(s, piece) && !add_border(s, piece, all.at[0].value, &all))
            return none;
    return all;
}

static void add_pins(const struct splitting *s, pieces some, ao_polys *pins)
{
    AO_EACH (piece, some) {
        bool is_new = piece.pin != NULL;
        AO_EACH (known, *pins)
            is_new = is_new && !ao_poly_equal(known, piece.pin);
        if (is_new)
            AO_PUSH(&s->scop->pool, *pins, piece.pin);
    }
}

static ao_nodes split_leaf(const struct splitting *s, struct ao_node *leaf, int symbol, pieces some)
{
    ao_nodes parts = {0};
    AO_EACH (piece, some) {
        struct ao_node *part = AO_NEW(&s->scop->pool, struct ao_node, 1);
        *part = *leaf;
        part->operations = (ao_operations){0};
        part->restrictions = joined(s->scop, leaf->restrictions, piece.holds);
        part->is_border_piece = true;
        AO_EACH (operation, leaf->operations)
            AO_PUSH(&s->scop->pool, part->operations, ao_copy_operation(s->scop, operation));
        ao_accesses accesses = ao_accesses_in(s->scop, part, NULL);
        AO_EACH (access, accesses) {
            access->leaf = part;
            if (!(access->address = ao_poly_substitute(access->address, symbol, piece.value)))
                return (ao_nodes){0};
        }
        AO_PUSH(&s->scop->pool, parts, part);
    }
    return parts;
}

/* Appends `leaf`, or its pieces, to `body`. */
static void split_into(const struct splitting *s, struct ao_node *leaf, ao_nodes *body,
                       ao_polys *pins)
{
    ao_accesses accesses = ao_accesses_in(s->scop, leaf, NULL);
    AO_EACH (access, accesses) {
        int symbol = ao_piecewise_symbol(s->scop, access->address);
        if (symbol == AO_NONE || body->n > AO_MAX_INSNS)
            continue;
        pieces some = pieces_of(s, symbol);
        ao_nodes parts = split_leaf(s, leaf, symbol, some);
        add_pins(s, some, pins);
        AO_EACH (part, parts)
            split_into(s, part, body, pins);
        if (parts.n)
            return;
    }
    AO_PUSH(&s->scop->pool, *body, leaf);
}

static void split_in(struct ao_scop *scop, struct ao_node *loop)
{
    struct splitting s = {scop, loop};
    ao_nodes body = {0};
    ao_polys pins = {0};
    AO_EACH (child, loop->children) {
        if (child->is_loop)
            AO_PUSH(&scop->pool, body, child);
        else
            split_into(&s, child, &body, &pins);
    }
    int borders[AO_MAX_DEPTH] = {0};
    double operations = loop->children.n;
    AO_EACH (pin, pins)
        borders[innermost_counter(pin)]++;
    for (int d = 0; d <= loop->depth; d++)
        operations *= 1 + borders[d];
    if (operations > MOST_COPIED_OPERATIONS)
        return;
    loop->children = body;
    for (; loop->parent; loop = loop->parent)
        if (borders[loop->depth] && ao_is_invariant(scop, loop->last) &&
            !ao_poly_is_constant(loop->last))
            AO_PUSH(&scop->pool, scop->trace->border_room,
                    ao_poly_offset(loop->last, -borders[loop->depth]));
}

void ao_split_borders(struct ao_scop *scop)
{
    bool has_pieces = false;
    AO_EACH (symbol, scop->symbols)
        has_pieces |= symbol.kind == AO_SYMBOL_DATA && symbol.args.n;
    if (!has_pieces)
        return;
    ao_nodes loops = ao_loops(scop, scop->root);
    AO_EACH (loop, loops)
        split_in(scop, loop);
    ao_remove_dead_code(scop);
}
