/* A program's own function under a name that POSIX also uses. */
char *unlinked;

void unlink(char *node)
{
    unlinked = node;
}
