#include "links.h"

const char *linked;

void link(char *first, char *second) { linked = first ? first : second; }
char *gettext(const char *key) { return linked = key, "%p"; }
