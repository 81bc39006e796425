/* Keeps the list of checks, and isl's context in step with it.

   The context stays convex: where a set of parameters must be ruled out, one of its constraints is
   negated, one that still lets the loops be long. */
#include "model/assumptions.h"

#include "model/context.h"
#include "model/relations.h"

#include <isl/constraint.h>
#include <string.h>

enum {
    LONG_LOOP = 40
};

struct ao_check *ao_add_check(struct ao_scop *scop, enum ao_check_kind kind, enum ao_reason reason,
                              ao_poly p)
{
    struct ao_check check = {.kind = kind, .reason = reason, .poly = p, .under = AO_NONE};
    AO_PUSH(&scop->pool, scop->checks, check);
    return &scop->checks.at[scop->checks.n - 1];
}

static bool follows_plainly(const struct ao_scop *scop, ao_poly p)
{
    if (ao_poly_is_constant(p))
        return ao_poly_constant_term(p) >= 0;
    AO_EACH (check, scop->checks) {
        ao_poly slack = check.kind == AO_CHECK_NONNEGATIVE ? ao_poly_sub(p, check.poly) : NULL;
        if (ao_poly_is_constant(slack) && ao_poly_constant_term(slack) >= 0)
            return true;
    }
    return false;
}

ao_poly ao_negation(ao_poly nonnegative)
{
    return ao_poly_offset(ao_poly_scale(nonnegative, -1), -1);
}

bool ao_is_nonnegative(struct ao_scop *scop, ao_poly p)
{
    if (follows_plainly(scop, p))
        return true;
    if (ao_poly_is_constant(p) || !ao_is_affine(scop, p))
        return false;
    return ao_rules_out(scop, &scop->context, ao_negation(p));
}

/* The checks of the path itself have to be made, even if they leave only short loops. */
static bool narrow_context(struct ao_scop *scop, ao_poly p, bool even_if_short)
{
    if (ao_rules_out(scop, &scop->typical, p)) {
        if (!even_if_short || ao_rules_out(scop, &scop->context, p))
            return false;
        scop->typical = scop->context;
    }
    ao_constrain(scop, &scop->context, p);
    ao_constrain(scop, &scop->typical, p);
    return true;
}

bool ao_assume_nonnegative(struct ao_scop *scop, ao_poly p, enum ao_reason reason)
{
    p = ao_resolve(scop, p);
    if (!ao_is_invariant(scop, p))
        return false;
    if (ao_is_nonnegative(scop, p))
        return true;
    bool is_affine = ao_is_affine(scop, p);
    if (ao_poly_is_constant(p) ||
        (is_affine && !narrow_context(scop, p, reason == AO_BECAUSE_PATH)))
        return false;
    ao_add_check(scop, AO_CHECK_NONNEGATIVE, reason, p)->is_affine = is_affine;
    return true;
}

bool ao_assume_zero(struct ao_scop *scop, ao_poly p, enum ao_reason reason)
{
    struct ao_assumptions saved = ao_save_assumptions(scop);
    if (ao_assume_nonnegative(scop, p, reason) &&
        ao_assume_nonnegative(scop, ao_poly_scale(p, -1), reason))
        return true;
    ao_restore_assumptions(scop, saved);
    return false;
}

struct exclusion {
    struct ao_scop *scop;
    enum ao_reason reason;
    ao_polys ways_out;
};

static isl_stat note_way_out(isl_constraint *constraint, void *user)
{
    struct exclusion *exclusion = user;
    ao_poly p = ao_poly_of_aff(exclusion->scop, isl_constraint_get_aff(constraint));
    if (isl_constraint_is_equality(constraint) == isl_bool_true) {
        p = ao_poly_scale(p, ao_poly_trend(p) < 0 ? -1 : 1);
        AO_PUSH(&exclusion->scop->pool, exclusion->ways_out, ao_poly_offset(p, -1));
    }
    AO_PUSH(&exclusion->scop->pool, exclusion->ways_out, ao_negation(p));
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

static isl_stat exclude(isl_basic_set *piece, void *user)
{
    struct exclusion *exclusion = user;
    struct ao_scop *scop = exclusion->scop;
    isl_set *left = ao_in_context(scop, isl_set_from_basic_set(isl_basic_set_copy(piece)));
    exclusion->ways_out.n = 0;
    isl_basic_set_foreach_constraint(piece, note_way_out, exclusion);
    isl_basic_set_free(piece);
    if (ao_is_empty(left))
        return isl_stat_ok;
    /* Relating two sizes is likelier to hold than capping one. */
    for (int capping = 0; capping < 2; capping++)
        AO_EACH (way, exclusion->ways_out)
            if ((ao_poly_trend(way) < 0) == capping &&
                ao_assume_nonnegative(scop, way, exclusion->reason))
                return isl_stat_ok;
    return isl_stat_error;
}

bool ao_assume_empty(struct ao_scop *scop, isl_set *set, enum ao_reason reason)
{
    isl_set *context = ao_keep(scop, ao_context_on(scop, scop->context, ao_parameters_in(set)));
    set = isl_set_intersect_params(set, isl_set_copy(context));
    if (ao_is_empty(isl_set_copy(set))) {
        isl_set_free(set);
        return true;
    }
    isl_set *bad = isl_set_coalesce(isl_set_remove_divs(isl_set_params(set)));
    bad = isl_set_gist(bad, isl_set_copy(context));
    struct ao_assumptions saved = ao_save_assumptions(scop);
    struct exclusion exclusion = {.scop = scop, .reason = reason};
    bool excluded = isl_set_foreach_basic_set(bad, exclude, &exclusion) == isl_stat_ok;
    isl_set_free(bad);
    if (!excluded)
        ao_restore_assumptions(scop, saved);
    return excluded;
}

/* A symbol of `p` that can be written in terms of the others, which the guard has no later. */
static const struct ao_term *replaceable_term(struct ao_scop *scop, ao_poly p)
{
    const struct ao_term *best = NULL;
    for (int i = 0; i < p->n; i++) {
        const struct ao_term *term = &p->at[i];
        int symbol = term->symbols[0];
        if (term->degree != 1 || term->coefficient * (double)term->coefficient != 1 ||
            !ao_poly_is_constant(ao_poly_coefficient(p, symbol)) ||
            ao_position(scop, ao_symbol_poly(scop, symbol)) < ao_position(scop, p))
            continue;
        /* An integer cannot stand for an address. */
        if (scop->symbols.at[symbol].type.kind == AO_TYPE_INTEGER &&
            ao_kinds(scop, p) & AO_SYMBOL_NOT_INTEGER)
            continue;
        if (!best || term->coefficient > best->coefficient)
            best = term;
    }
    return best;
}

/* Two integers that equal the same distance between pointers equal each other. */
static void equate_distances(struct ao_scop *scop, ao_poly p, enum ao_reason reason)
{
    AO_EACH (check, scop->checks) {
        if (check.kind != AO_CHECK_ZERO || !(ao_kinds(scop, check.poly) & AO_SYMBOL_NOT_INTEGER))
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            ao_poly rest = ao_resolve(scop, ao_poly_add(p, ao_poly_scale(check.poly, sign)));
            if (!(ao_kinds(scop, rest) & AO_SYMBOL_NOT_INTEGER))
                ao_equate(scop, rest, reason);
        }
    }
}

bool ao_equate(struct ao_scop *scop, ao_poly p, enum ao_reason reason)
{
    p = ao_resolve(scop, p);
    if (ao_poly_is_constant(p) || !ao_is_invariant(scop, p))
        return ao_poly_is_zero(p);
    p = ao_poly_exact_quotient(p, ao_number(scop, ao_poly_content(p)));
    ao_add_check(scop, AO_CHECK_ZERO, reason, p);
    const struct ao_term *term = replaceable_term(scop, p);
    if (term) {
        ao_poly symbol = ao_symbol_poly(scop, term->symbols[0]);
        scop->symbols.at[term->symbols[0]].replacement =
            ao_poly_sub(symbol, ao_poly_scale(p, term->coefficient));
    }
    if (ao_kinds(scop, p) & AO_SYMBOL_NOT_INTEGER)
        equate_distances(scop, p, reason);
    return true;
}

bool ao_assume_bounds_hold(struct ao_scop *scop, const struct ao_bounds *bounds,
                           enum ao_reason reason)
{
    AO_EACH (step, bounds->steps)
        if (!ao_assume_nonnegative(scop, step, reason))
            return false;
    return !bounds->is_unknown;
}

void ao_expect_long(struct ao_scop *scop, ao_poly last)
{
    if (!ao_is_invariant(scop, last) || ao_poly_is_constant(last))
        return;
    ao_poly is_long = ao_poly_offset(last, -LONG_LOOP);
    if (!ao_rules_out(scop, &scop->typical, is_long))
        ao_constrain(scop, &scop->typical, is_long);
}

/* Copies, as checks and outcomes are changed in place. */
static struct ao_assumptions copy_of(struct ao_scop *scop, struct ao_assumptions model)
{
    struct ao_assumptions copy = model;
    copy.checks = (ao_checks){0};
    copy.parameters = (ao_terms){0};
    copy.outcomes = (ao_outcomes){0};
    AO_EACH (check, model.checks)
        AO_PUSH(&scop->pool, copy.checks, check);
    AO_EACH (parameter, model.parameters)
        AO_PUSH(&scop->pool, copy.parameters, parameter);
    AO_EACH (outcome, model.outcomes)
        AO_PUSH(&scop->pool, copy.outcomes, outcome);
    return copy;
}

struct ao_assumptions ao_save_assumptions(struct ao_scop *scop)
{
    struct ao_assumptions now = {scop->checks,  scop->parameters, scop->facts, scop->context,
                                 scop->typical, scop->outcomes,   {0}};
    memcpy(now.no_alias, scop->no_alias, sizeof now.no_alias);
    return copy_of(scop, now);
}

void ao_restore_assumptions(struct ao_scop *scop, struct ao_assumptions saved)
{
    saved = copy_of(scop, saved);
    scop->checks = saved.checks;
    scop->parameters = saved.parameters;
    scop->facts = saved.facts;
    scop->context = saved.context;
    scop->typical = saved.typical;
    scop->outcomes = saved.outcomes;
    memcpy(scop->no_alias, saved.no_alias, sizeof saved.no_alias);
}

static int later(int a, int b)
{
    return a > b ? a : b;
}

int ao_check_position(struct ao_scop *scop, const struct ao_check *check)
{
    int position = later(ao_position(scop, check->poly), ao_position(scop, check->other));
    for (int i = 0; i < 2; i++) {
        AO_EACH (low, check->spans[i].lows)
            position = later(position, ao_position(scop, low));
        AO_EACH (high, check->spans[i].highs)
            position = later(position, ao_position(scop, high));
    }
    return position;
}
