/* An installed library whose functions have the very names of POSIX's and GNU's. All keep their
   argument. */
#pragma GCC system_header
void link(char *first, char *second);
char *gettext(const char *key);
extern const char *linked;
