/* Writes a model to the dump file. Counters are i0, i1 and so on; other symbols s9, s10. */
#include "region/region.h"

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

static void dump_node(const struct ao_node *node, int indent)
{
    AO_EACH (statement, node->statements) {
        dump_access(statement->read, indent);
        dump_access(statement->write, indent);
    }
    if (node->is_loop && node->parent) {
        ao_dump("%*sloop at line %d: i%d", indent, "", ao_location_line(node->location),
                node->depth);
        dump_poly(" from ", node->first);
        dump_poly(" to ", node->last);
        ao_dump("%s%s%s\n", node->strip ? ", in strips" : "",
                node->is_independent ? ", independent" : "",
                node->should_vectorise ? ", vectorised" : "");
    }
    AO_EACH (child, node->children)
        dump_node(child, indent + 2);
}

static void dump_check(const struct ao_check *check)
{
    static const char *const kinds[] = {"not negative", "zero", "not zero", "branch", "apart"};
    static const char *const reasons[] = {"path", "range", "size", "layout"};
    ao_dump("  check %s, for %s:", kinds[check->kind], reasons[check->reason]);
    if (check->poly)
        dump_poly(" ", check->poly);
    for (int i = 0; check->kind == AO_CHECK_APART && i < 2; i++) {
        dump_poly(i ? " and " : " ", check->spans[i].lows.at[0]);
        dump_poly(" to ", check->spans[i].highs.at[0]);
    }
    ao_dump("\n");
}

void ao_dump_model(struct ao_scop *scop, const char *title)
{
    if (!ao_dumping())
        return;
    ao_dump("%s:\n", title);
    dump_node(scop->root, 0);
    AO_EACH (check, scop->checks)
        dump_check(&check);
}
