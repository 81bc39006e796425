// A bad attribute is an error at the user's line.
#ifdef __AFFOPT__
__attribute__((affopt("no-fusion"))) void a(); // error: did you mean 'no-fuse'
__attribute__((affopt(3))) void b();           // error: must be strings
[[gnu::affopt("help")]] void c();              // error: only on the command line
#endif
