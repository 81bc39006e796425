/* Cuts the SCoP's operations into statements, and finds the scalars that these share. */
#include "model/scop.h"

#include <string.h>

enum {
    NOT_SHARED = -1
};

/* Where a variable is used. */
struct usage {
    struct ao_node *scope; /* the innermost loop around all its uses */
    int n_reads;
    int run;      /* of leaves side by side, in which it is first used */
    bool escapes; /* from that run */
};

bool ao_has_item(ao_ints list, int item)
{
    AO_EACH (each, list)
        if (each == item)
            return true;
    return false;
}

static bool are_side_by_side(const struct ao_node *a, const struct ao_node *b)
{
    return a->parent == b->parent && a->domain == b->domain;
}

static void note_use(struct usage *usage, struct ao_node *loop, int run)
{
    usage->escapes |= usage->scope && usage->run != run;
    usage->scope = usage->scope ? ao_common_loop(usage->scope, loop) : loop;
    usage->run = run;
}

static struct usage *find_usage(struct ao_scop *scop, ao_nodes leaves)
{
    struct usage *usage = AO_NEW(&scop->pool, struct usage, scop->variables.n);
    int run = 0;
    AO_EACH (leaf, leaves) {
        run += leaf_at && !are_side_by_side(leaves.at[leaf_at - 1], leaf);
        AO_EACH (operation, leaf->operations) {
            ao_ints read = ao_variables_read(scop, operation);
            AO_EACH (variable, read) {
                note_use(&usage[variable], leaf->parent, run);
                usage[variable].n_reads++;
            }
            if (operation->result != AO_NONE)
                note_use(&usage[operation->result], leaf->parent, run);
        }
    }
    ao_ints afterwards = {0};
    AO_EACH (release, scop->releases) {
        ao_ints read = ao_variables_read(scop, release);
        AO_EACH (variable, read)
            AO_PUSH(&scop->pool, afterwards, variable);
    }
    AO_EACH (out, scop->live_outs)
        if (out.input.kind == AO_OPERAND_VARIABLE)
            AO_PUSH(&scop->pool, afterwards, out.input.index);
    AO_EACH (variable, afterwards)
        note_use(&usage[variable], scop->root, run + 1);
    return usage;
}

/* Code between loops is cut finer, so that each part can move its own way. */
static bool ends_statement(const struct ao_node *leaf, const struct usage *usage, bool is_innermost)
{
    AO_EACH (operation, leaf->operations)
        if (operation->write || operation->result == AO_NONE || usage[operation->result].escapes ||
            (!is_innermost && usage[operation->result].n_reads > 1))
            return true;
    return false;
}

static void add_shared(struct ao_scop *scop, ao_ints *list, int variable)
{
    if (scop->private_depths[variable] != NOT_SHARED && !ao_has_item(*list, variable))
        AO_PUSH(&scop->pool, *list, variable);
}

static unsigned errno_use(const struct ao_scop *scop, const struct ao_operation *operation)
{
    if (!operation->sets_errno)
        return operation->may_use_errno ? AO_READS_ERRNO : 0;
    bool is_root = !strncmp(scop->fn->insns[operation->insn].callee, "sqrt", strlen("sqrt"));
    return is_root ? AO_WRITES_EDOM : AO_WRITES_ERRNO;
}

struct ao_statement *ao_new_statement(struct ao_scop *scop, ao_nodes leaves, int number)
{
    struct ao_statement *statement = AO_NEW(&scop->pool, struct ao_statement, 1);
    *statement = (struct ao_statement){.number = number,
                                       .loop = leaves.at[0]->parent,
                                       .leaves = leaves,
                                       .domain = leaves.at[0]->domain,
                                       .accesses = ao_accesses_of(scop, leaves)};
    return statement;
}

static void list_scalars(struct ao_scop *scop, struct ao_statement *statement)
{
    ao_operations operations = ao_operations_of(scop, statement->leaves);
    AO_EACH (operation, operations) {
        ao_ints read = ao_variables_read(scop, operation);
        AO_EACH (variable, read)
            add_shared(scop, &statement->reads, variable);
        if (operation->result != AO_NONE)
            add_shared(scop, &statement->writes, operation->result);
        statement->errno_use |= errno_use(scop, operation);
    }
}

/* A variable comes from SSA values, so each iteration of the innermost loop around all its uses
   sets it before it reads it: what a loop carries gets its first value outside that loop. */
static void find_private_depths(struct ao_scop *scop, const struct usage *usage)
{
    int *user = AO_NEW(&scop->pool, int, scop->variables.n);
    scop->private_depths = AO_NEW(&scop->pool, int, scop->variables.n);
    for (int v = 0; v < scop->variables.n; v++)
        scop->private_depths[v] = usage[v].escapes ? usage[v].scope->depth + 1 : NOT_SHARED;
    AO_EACH (statement, scop->statements) {
        ao_operations operations = ao_operations_of(scop, statement->leaves);
        AO_EACH (operation, operations) {
            ao_ints used = ao_variables_read(scop, operation);
            if (operation->result != AO_NONE)
                AO_PUSH(&scop->pool, used, operation->result);
            AO_EACH (v, used) {
                if (user[v] && user[v] != statement_at + 1)
                    scop->private_depths[v] = usage[v].scope->depth + 1;
                user[v] = statement_at + 1;
            }
        }
    }
}

static void number_accesses(struct ao_scop *scop)
{
    ao_accesses accesses = ao_accesses_in(scop, scop->root, NULL);
    AO_EACH (access, accesses) {
        access->number = access_at;
        access->origin = access;
    }
    scop->n_accesses = accesses.n;
    scop->dependence_context = scop->context;
    scop->dependences = NULL;
}

void ao_form_statements(struct ao_scop *scop)
{
    ao_nodes leaves = ao_leaves(scop, scop->root), open = {0};
    const struct usage *usage = find_usage(scop, leaves);
    bool is_innermost = false;
    scop->statements = (ao_statements){0};
    AO_EACH (leaf, leaves) {
        if (!leaf_at || leaf->parent != leaves.at[leaf_at - 1]->parent)
            is_innermost = ao_is_innermost(leaf->parent);
        AO_PUSH(&scop->pool, open, leaf);
        if (leaf_at + 1 < leaves.n && are_side_by_side(leaf, leaves.at[leaf_at + 1]) &&
            !ends_statement(leaf, usage, is_innermost))
            continue;
        AO_PUSH(&scop->pool, scop->statements, ao_new_statement(scop, open, scop->statements.n));
        open = (ao_nodes){0};
    }
    find_private_depths(scop, usage);
    AO_EACH (statement, scop->statements)
        list_scalars(scop, statement);
    number_accesses(scop);
}
