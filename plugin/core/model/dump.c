/* Writes a plan to the dump file. Counters are i0, i1 and so on; other symbols s13, s14. */
#include "model/plan.h"

#include <stdlib.h>

static void dump_poly(const char *before, ao_poly p)
{
    ao_dump("%s%s", before, !p ? "?" : p->n ? "" : "0");
    for (int i = 0; p && i < p->n; i++) {
        const struct ao_term *term = &p->at[i];
        ao_dump("%s", term->coefficient < 0 ? " - " : i ? " + " : "");
        if (llabs(term->coefficient) != 1 || !term->degree)
            ao_dump("%lld", llabs(term->coefficient));
        for (int d = 0; d < term->degree; d++)
            ao_dump("%c%d", term->symbols[d] < AO_N_COUNTERS ? 'i' : 's', term->symbols[d]);
    }
}

static void dump_access(const struct ao_access *access, int indent)
{
    if (!access)
        return;
    ao_dump("%*s%s array %d", indent, "", access->is_write ? "write" : "read",
            access->array->index);
    dump_poly(" at ", access->address);
    for (int d = 0; access->subscripts && d < access->array->dimensions.n; d++)
        dump_poly(d ? ", " : ", subscripts ", access->subscripts[d]);
    ao_dump("\n");
}

static void dump_loop(const struct ao_tree *loop, int indent)
{
    static const char *const kinds[] = {"", ", unrolled", ", in vector lanes"};
    ao_dump("%*sloop i%d, of line", indent, "", loop->depth);
    AO_EACH (member, loop->members)
        ao_dump(" %d", ao_location_line(member.loop->location));
    dump_poly(", from ", loop->members.at[0].first);
    dump_poly(" to ", loop->members.at[0].last);
    if (loop->tile > 1)
        ao_dump(", by tiles of %d", (int)loop->tile);
    if (loop->size)
        ao_dump(", %d at a time", (int)loop->size);
    ao_dump("%s%s%s, %d in registers\n", kinds[loop->kind],
            loop->marks.is_independent ? ", independent" : "",
            loop->marks.should_vectorise ? ", vectorised" : "", loop->promotions.n);
}

static void dump_tree(struct ao_scop *scop, const struct ao_plan *plan, const struct ao_tree *tree,
                      int indent)
{
    if (tree->statement) {
        ao_dump("%*sS%d(", indent, "", tree->statement->number);
        for (int d = 0; d <= tree->statement->loop->depth; d++)
            dump_poly(d ? ", " : "", tree->counters[d]);
        ao_dump(")");
        AO_EACH (variable, tree->statement->reads)
            ao_dump(" reads v%d", variable);
        AO_EACH (variable, tree->statement->writes)
            ao_dump(" writes v%d", variable);
        ao_dump("\n");
        ao_accesses accesses = ao_accesses_of(scop, ao_body(scop, plan, tree));
        AO_EACH (access, accesses)
            dump_access(access, indent + 2);
    } else if (tree->parent) {
        dump_loop(tree, indent);
    }
    AO_EACH (child, tree->children)
        dump_tree(scop, plan, child, indent + 2);
}

static void dump_check(const struct ao_check *check)
{
    static const char *const kinds[] = {[AO_CHECK_NONNEGATIVE] = "not negative",
                                        [AO_CHECK_ZERO] = "zero",
                                        [AO_CHECK_NONZERO] = "not zero",
                                        [AO_CHECK_EITHER] = "one not negative",
                                        [AO_CHECK_BRANCH] = "branch",
                                        [AO_CHECK_NUMBER] = "number",
                                        [AO_CHECK_NO_ALIAS] = "no alias",
                                        [AO_CHECK_ROWS_NO_ALIAS] = "no alias of rows",
                                        [AO_CHECK_HELD_ROW] = "same row"};
    static const char *const reasons[] = {"path", "range", "size", "layout"};
    ao_dump("  check %s, for %s:", kinds[check->kind], reasons[check->reason]);
    if (check->poly)
        dump_poly(" ", check->poly);
    if (check->other)
        dump_poly(" and ", check->other);
    for (int i = 0; check->kind == AO_CHECK_NO_ALIAS && i < 2; i++) {
        dump_poly(i ? " and " : " ", check->spans[i].lows.at[0]);
        dump_poly(" to ", check->spans[i].highs.at[0]);
    }
    ao_dump("\n");
}

void ao_dump_plan(struct ao_scop *scop, const struct ao_plan *plan, const char *title)
{
    if (!ao_dumping())
        return;
    ao_dump("%s:\n", title);
    dump_tree(scop, plan, plan->root, 0);
    AO_EACH (check, scop->checks)
        dump_check(&check);
}
