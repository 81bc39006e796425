/* Unrolls, in the model, an outermost loop whose addresses alternate:

       for (t = 0; t < n; t++) {            for (t = 0; 2 * t < n; t++) {
           sweep(from, to);           =>        sweep(a, b);
           swap(from, to);                      if (2 * t + 1 < n) sweep(b, a);
       }                                    }

   The same goes for `grid[t & 1]`. The body is copied before arrays are grouped, with both copies
   still in the counters of the source. Each gets its own steps once there are domains. */
#include "extract/trace.h"

enum {
    MOST_HOPS = 6, /* from an address to the PHIs */
    SMALL_CONSTANT = 128
};

struct alternation {
    struct ao_scop *scop;
    int header;   /* of the loop */
    ao_ints phis; /* instructions, each taken to start every other iteration alike */
};

static ao_poly in_phase(struct alternation *a, ao_poly p, int phase, int hops);

/* As it is used in `block`: outside an inner loop, that one's counter has its last value. */
static ao_poly value_in_phase(struct alternation *a, int value, int block, int phase, int hops)
{
    struct ao_meaning meaning = ao_evaluate(a->scop, value, block);
    ao_poly p = ao_is_settled(meaning.need)
                    ? in_phase(a, ao_resolve(a->scop, meaning.poly), phase, hops + 1)
                    : NULL;
    bool is_small = ao_poly_is_constant(p) && ao_poly_constant_term(p) >= 0 &&
                    ao_poly_constant_term(p) < SMALL_CONSTANT;
    bool is_exact = meaning.is_exact || is_small || a->scop->fn->values[value].type.bits == 64 ||
                    a->scop->fn->values[value].type.kind == AO_TYPE_POINTER;
    return is_exact && !(ao_kinds(a->scop, p) & AO_SYMBOL_VARYING) ? p : NULL;
}

static int phi_argument(const struct alternation *a, int phi, bool is_from_latch)
{
    const struct ao_function *fn = a->scop->fn;
    const struct ao_block *header = &fn->blocks[a->header];
    return fn->insns[phi]
        .args[(header->preds[1] == fn->loops[header->loop].latch) == is_from_latch];
}

/* x & 1, for an x that is a number plus a multiple of the counter. */
static ao_poly parity(struct alternation *a, const struct ao_insn *insn, int phase, int hops)
{
    struct ao_meaning x = ao_evaluate(a->scop, insn->args[0], insn->block);
    ao_poly p = ao_is_settled(x.need) ? in_phase(a, x.poly, phase, hops + 1) : NULL;
    p = ao_poly_substitute(p, 0, ao_number(a->scop, phase));
    return ao_poly_is_constant(p) ? ao_number(a->scop, ao_poly_constant_term(p) & 1) : NULL;
}

static ao_poly data_in_phase(struct alternation *a, int value, int phase, int hops)
{
    const struct ao_function *fn = a->scop->fn;
    int def = fn->values[value].def;
    const struct ao_insn *insn = &fn->insns[def];
    if (hops > MOST_HOPS || !ao_loop_contains(fn, fn->blocks[a->header].loop, insn->block))
        return NULL;
    if (insn->op == AO_OP_PHI && insn->block == a->header) {
        if (!ao_has_item(a->phis, def))
            AO_PUSH(&a->scop->pool, a->phis, def);
        return value_in_phase(a, phi_argument(a, def, phase), a->header, 0, hops);
    }
    if ((insn->op != AO_OP_AND && insn->op != AO_OP_XOR) ||
        fn->values[insn->args[1]].kind != AO_VALUE_INTEGER ||
        fn->values[insn->args[1]].constant != 1)
        return NULL;
    if (insn->op == AO_OP_AND)
        return parity(a, insn, phase, hops);
    ao_poly x = value_in_phase(a, insn->args[0], insn->block, phase, hops);
    return ao_poly_is_constant(x) ? ao_number(a->scop, ao_poly_constant_term(x) ^ 1) : NULL;
}

/* `p` in the even (phase 0) or the odd iterations; NULL if some of its data do not alternate. */
static ao_poly in_phase(struct alternation *a, ao_poly p, int phase, int hops)
{
    ao_ints symbols = ao_symbols_under(a->scop, p);
    AO_EACH (index, symbols)
        if (p && a->scop->symbols.at[index].kind == AO_SYMBOL_DATA)
            p = ao_poly_substitute(p, index,
                                   data_in_phase(a, a->scop->symbols.at[index].value, phase, hops));
    return p;
}

/* Three buffers that take turns do not come back after two steps. */
static bool phis_come_back(struct alternation *a)
{
    for (int i = 0; i < a->phis.n; i++) {
        ao_poly first = value_in_phase(a, phi_argument(a, a->phis.at[i], false), a->header, 0, 0);
        if (!ao_poly_equal(
                first, value_in_phase(a, phi_argument(a, a->phis.at[i], true), a->header, 1, 0)))
            return false;
    }
    return true;
}

static bool alternates(struct alternation *a, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(a->scop, loop, NULL);
    bool has_sweep = false;
    AO_EACH (access, accesses) {
        if (!in_phase(a, access->address, 0, 0) || !in_phase(a, access->address, 1, 0) ||
            ao_kinds(a->scop, access->size) & AO_SYMBOL_DATA)
            return false;
        has_sweep |= ao_kinds(a->scop, access->address) & AO_SYMBOL_DATA && access->leaf->depth > 2;
    }
    return has_sweep && 2 * accesses.n <= AO_MAX_ACCESSES && phis_come_back(a);
}

static struct ao_node *copy_node(struct ao_scop *scop, const struct ao_node *model,
                                 struct ao_node *parent)
{
    struct ao_node *copy = ao_copy_leaf(scop, model);
    copy->parent = parent;
    copy->children = (ao_nodes){0};
    AO_EACH (child, model->children)
        AO_PUSH(&scop->pool, copy->children, copy_node(scop, child, copy));
    return copy;
}

static void mark_variables(struct ao_scop *scop, struct ao_node *node, const struct ao_node *owner,
                           const struct ao_node **owners)
{
    ao_operations operations = ao_operations_in(scop, node);
    AO_EACH (operation, operations) {
        ao_ints used = ao_variables_read(scop, operation);
        if (operation->result != AO_NONE)
            AO_PUSH(&scop->pool, used, operation->result);
        AO_EACH (variable, used)
            owners[variable] = owners[variable] && owners[variable] != owner ? scop->root : owner;
    }
}

/* For each variable, the one child of `loop` that has it to itself; else the root. */
static const struct ao_node **find_owners(struct ao_scop *scop, const struct ao_node *loop)
{
    const struct ao_node **owners =
        AO_NEW(&scop->pool, const struct ao_node *, scop->variables.n + 1);
    AO_EACH (nest, scop->root->children)
        if (nest != loop)
            mark_variables(scop, nest, scop->root, owners);
    AO_EACH (child, loop->children)
        mark_variables(scop, child, child->is_loop ? child : scop->root, owners);
    AO_EACH (symbol, scop->symbols)
        if (symbol.kind == AO_SYMBOL_DATA && symbol.variable != AO_NONE)
            owners[symbol.variable] = scop->root;
    AO_EACH (out, scop->live_outs)
        if (out.input.kind == AO_OPERAND_VARIABLE)
            owners[out.input.index] = scop->root;
    AO_EACH (release, scop->releases)
        AO_EACH (input, release->inputs)
            if (input.kind == AO_OPERAND_VARIABLE)
                owners[input.index] = scop->root;
    return owners;
}

/* With one name, the scalars of the two copies would seem to be shared. */
static void rename_privates(struct ao_scop *scop, struct ao_node *copy, const struct ao_node *model,
                            const struct ao_node **owners, int count)
{
    int *names = AO_NEW(&scop->pool, int, count + 1);
    for (int v = 0; v < count; v++)
        names[v] = owners[v] == model ? ao_new_variable(scop, scop->variables.at[v]) : v;
    ao_operations operations = ao_operations_in(scop, copy);
    AO_EACH (operation, operations) {
        if (operation->result != AO_NONE)
            operation->result = names[operation->result];
        AO_EACH (input, operation->inputs)
            if (input.kind == AO_OPERAND_VARIABLE)
                operation->inputs.at[input_at].index = names[input.index];
    }
}

static void copy_body(struct alternation *a, struct ao_node *loop)
{
    struct ao_scop *scop = a->scop;
    const struct ao_node **owners = find_owners(scop, loop);
    for (int i = 0, even = loop->children.n, count = scop->variables.n; i < even; i++) {
        struct ao_node *model = loop->children.at[i], *odd = copy_node(scop, model, loop);
        odd->is_odd_step = true;
        rename_privates(scop, odd, model, owners, count);
        AO_PUSH(&scop->pool, loop->children, odd);
    }
    AO_EACH (child, loop->children) {
        ao_accesses accesses = ao_accesses_in(scop, child, NULL);
        AO_EACH (access, accesses)
            access->address = in_phase(a, access->address, child->is_odd_step, 0);
    }
    loop->alternates = true;
}

static int first_data_access(struct ao_scop *scop, struct ao_node *loop)
{
    ao_accesses accesses = ao_accesses_in(scop, loop, NULL);
    AO_EACH (access, accesses)
        if (ao_kinds(scop, access->address) & AO_SYMBOL_DATA)
            return access->operation->insn;
    return AO_NONE;
}

void ao_copy_alternating_bodies(struct ao_scop *scop)
{
    bool has_copied = false;
    AO_EACH (loop, scop->root->children) {
        if (!loop->is_loop || loop->share || !ao_enabled_at(scop->options, AO_TILE, loop->location))
            continue;
        struct alternation alternation = {scop, scop->fn->loops[loop->loop].header, {0}};
        int insn = first_data_access(scop, loop);
        if (insn == AO_NONE || !alternates(&alternation, loop))
            continue;
        scop->indirect_insn = has_copied ? scop->indirect_insn : insn;
        copy_body(&alternation, loop);
        has_copied = true;
    }
    if (has_copied)
        ao_remove_dead_code(scop);
}

void ao_halve_alternating_loops(struct ao_scop *scop)
{
    AO_EACH (loop, scop->root->children) {
        if (!loop->alternates)
            continue;
        ao_nodes body = loop->children;
        ao_poly *counters = ao_identity_counters(scop), twice = ao_poly_scale(counters[0], 2);
        isl_set *domain = loop->domain;
        for (int phase = 1; phase >= 0; phase--) {
            loop->children = (ao_nodes){0};
            AO_EACH (child, body)
                if (child->is_odd_step == phase)
                    AO_PUSH(&scop->pool, loop->children, child);
            loop->domain = domain;
            counters[0] = ao_poly_offset(twice, phase);
            ao_compose_node(scop, loop, counters);
        }
        loop->children = body;
        loop->last = ao_floor_quotient(scop, loop->last, 2);
    }
}
