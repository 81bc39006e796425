/* Gives a private scalar, or a scratch row, a copy for each iteration that now runs beside others:

       for (x = x0; x < x0 + 8; x++)            for (x = x0; x < x0 + 8; x++)
           s = 0;                                   s[x - x0] = 0;
       for (y = 0; y < h; y++)             =>   for (y = 0; y < h; y++)
           for (x = x0; x < x0 + 8; x++)            for (x = x0; x < x0 + 8; x++)
               s += a[y][x];                            s[x - x0] += a[y][x];

   Scalars go to the stack, and to registers within innermost loops. A row stays on the heap. */
#include "storage/storage.h"

enum {
    MOST_COPIES = 1 << 16,
    MOST_COPIES_OF_ROW = 256
};

/* What tells the iterations of one source loop apart within one iteration of the scope. */
struct digit {
    ao_poly value;
    int64_t count;
    int innermost; /* of the plan's loops that it moves with */
};

static struct digit digit_of(struct ao_scop *scop, const struct ao_tree *leaf, int source,
                             const struct ao_tree *scope)
{
    struct digit digit = {ao_number(scop, 0), 1, 0};
    for (const struct ao_tree *loop = leaf->parent; loop != scope; loop = loop->parent) {
        ao_poly weight = ao_poly_coefficient(leaf->counters[source], loop->depth);
        if (ao_poly_is_zero(weight))
            continue;
        if (!loop->size || ao_poly_trend(weight) < 0)
            return (struct digit){0};
        digit.value =
            ao_poly_add(digit.value, ao_poly_mul(weight, ao_symbol_poly(scop, loop->depth)));
        digit.count += ao_poly_constant_term(weight) * (loop->size - 1);
        digit.innermost = digit.innermost > loop->depth ? digit.innermost : loop->depth;
    }
    return digit;
}

static const struct ao_tree *deepest_user(const struct ao_mapping *mapping)
{
    const struct ao_tree *deepest = mapping->slots.at[0].leaf;
    AO_EACH (slot, mapping->slots)
        deepest = slot.leaf->depth > deepest->depth ? slot.leaf : deepest;
    return deepest;
}

/* Sets the lane of each slot, and returns how many there are; 0 if there is no limit. The lanes of
   the deepest user's innermost loop lie side by side. */
static int64_t number_lanes(struct ao_scop *scop, struct ao_mapping *mapping, int private_loops)
{
    if (!mapping->slots.n)
        return 0;
    const struct ao_tree *deepest = deepest_user(mapping);
    mapping->scope = deepest->parent;
    AO_EACH (slot, mapping->slots) {
        mapping->scope = ao_tree_common(mapping->scope, slot.leaf);
        mapping->slots.at[slot_at].lane = ao_number(scop, 0);
    }
    int64_t count = 1;
    for (int innermost = deepest->depth; innermost >= 0; innermost--)
        for (int source = 0; source < private_loops; source++) {
            struct digit model = digit_of(scop, deepest, source, mapping->scope);
            if (model.innermost != innermost)
                continue;
            AO_EACH (slot, mapping->slots) {
                struct digit digit = digit_of(scop, slot.leaf, source, mapping->scope);
                if (!digit.value || digit.count != model.count)
                    return 0;
                mapping->slots.at[slot_at].lane =
                    ao_poly_add(slot.lane, ao_poly_scale(digit.value, count));
            }
            if ((count *= model.count) > MOST_COPIES)
                return 0;
        }
    return count;
}

static bool expand_scalar(struct ao_scop *scop, struct ao_plan *plan, ao_trees users, int variable)
{
    struct ao_mapping *mapping = AO_NEW(&scop->pool, struct ao_mapping, 1);
    int bytes = scop->variables.at[variable].bytes;
    *mapping = (struct ao_mapping){.kind = AO_MAPPING_EXPANSION, .variable = variable};
    AO_EACH (user, users)
        AO_PUSH(&scop->pool, mapping->slots, ((struct ao_slot){.leaf = user}));
    int64_t count = number_lanes(scop, mapping, scop->private_depths[variable]);
    if (count <= 1 || !bytes)
        return count == 1;
    AO_EACH (slot, mapping->slots)
        mapping->slots.at[slot_at].offset = ao_poly_scale(slot.lane, bytes);
    mapping->bytes = ao_number(scop, count * bytes);
    mapping->target = ao_new_scratch(scop);
    AO_PUSH(&scop->pool, plan->mappings, mapping);
    return true;
}

/* The bytes by which all that moves with the innermost `loop` does so; 0 if they differ. */
static int64_t common_step(struct ao_scop *scop, const struct ao_tree *loop)
{
    ao_accesses accesses = ao_instance_accesses(scop, loop);
    int64_t common = 0;
    AO_EACH (access, accesses) {
        ao_poly step = ao_poly_coefficient(access->address, loop->depth);
        if (!ao_poly_is_constant(step) ||
            (step->n && common && ao_poly_constant_term(step) != common))
            return 0;
        common = step->n ? ao_poly_constant_term(step) : common;
    }
    return common;
}

static bool are_alike(const struct ao_scop *scop, const struct ao_mapping *a,
                      const struct ao_mapping *b)
{
    return b->kind == AO_MAPPING_EXPANSION && !b->array && a->scope == b->scope &&
           deepest_user(a)->parent == deepest_user(b)->parent &&
           ao_poly_equal(a->bytes, b->bytes) &&
           scop->variables.at[a->variable].bytes == scop->variables.at[b->variable].bytes;
}

/* The sums of a struct's fields lie as those do, which spares the vectors their shuffles. */
static void interleave_like_data(struct ao_scop *scop, struct ao_plan *plan, int first)
{
    const struct ao_mapping *leader = plan->mappings.at[first];
    if (leader->array || leader->previous_field)
        return;
    const struct ao_tree *loop = deepest_user(leader)->parent;
    AO_LIST(struct ao_mapping *) fields = {0};
    AO_EACH (mapping, plan->mappings)
        if (mapping_at >= first && are_alike(scop, leader, mapping))
            AO_PUSH(&scop->pool, fields, mapping);
    if (fields.n < 2 || loop->kind != AO_LOOP_PLAIN ||
        common_step(scop, loop) != (int64_t)fields.n * scop->variables.at[leader->variable].bytes)
        return;
    AO_EACH (field, fields) {
        field->previous_field = field_at ? fields.at[field_at - 1] : NULL;
        field->bytes = ao_poly_scale(field->bytes, fields.n);
        AO_EACH (slot, field->slots)
            field->slots.at[slot_at].offset = ao_poly_scale(slot.offset, fields.n);
    }
}

/* The copies of an element lie side by side, so each access must be to one whole element. A row
   that cannot be expanded keeps its dependences, for the check to judge. */
static void expand_row(struct ao_scop *scop, struct ao_plan *plan, struct ao_array *array)
{
    struct ao_mapping *mapping = AO_NEW(&scop->pool, struct ao_mapping, 1);
    ao_accesses accesses = ao_instance_accesses(scop, plan->root);
    ao_poly base = ao_symbol_poly(scop, array->base), size = NULL;
    *mapping = (struct ao_mapping){.kind = AO_MAPPING_EXPANSION, .array = array, .target = array};
    AO_EACH (access, accesses) {
        if (access->array != array)
            continue;
        size = size ? size : access->size;
        ao_poly offset = ao_poly_sub(access->address, base);
        if (!ao_poly_is_constant(size) || !ao_poly_equal(size, access->size) ||
            ao_poly_constant_term(size) > AO_WIDEST_ELEMENT ||
            !ao_poly_exact_quotient(offset, size))
            return;
        AO_PUSH(
            &scop->pool, mapping->slots,
            ((struct ao_slot){.leaf = access->leaf->place, .access = access, .offset = offset}));
    }
    if (!size || mapping->slots.n != ao_accesses_in(scop, scop->root, array).n)
        return;
    int64_t count = number_lanes(scop, mapping, array->temporary->private_depth);
    if (count <= 1 || count > MOST_COPIES_OF_ROW)
        return;
    AO_EACH (slot, mapping->slots)
        mapping->slots.at[slot_at].offset =
            ao_poly_add(ao_poly_scale(slot.offset, count), ao_poly_mul(slot.lane, size));
    mapping->bytes = ao_poly_scale(array->buffer->bytes, count);
    AO_PUSH(&scop->pool, plan->mappings, mapping);
}

bool ao_expand_privates(struct ao_scop *scop, struct ao_plan *plan)
{
    ao_trees *users = ao_scalar_users(scop, plan->root);
    for (int v = 0, count = scop->variables.n; v < count; v++)
        while (users[v].n > 1 && scop->private_depths[v]) {
            ao_trees piece = ao_take_piece(scop, &users[v], v);
            if (!ao_stays_in_pieces(scop, piece, v) && !expand_scalar(scop, plan, piece, v))
                return false;
        }
    for (int i = 0; i < plan->mappings.n; i++)
        interleave_like_data(scop, plan, i);
    AO_EACH (array, scop->arrays)
        if (array->temporary && array->temporary->is_released && array->temporary->is_covered &&
            array->temporary->flows.n && array->temporary->private_depth)
            expand_row(scop, plan, array);
    return true;
}
