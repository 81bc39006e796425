// Only a build that writes the dump remarks on a buffer that is returned.
// expect: compiles
// args: dump
#include <stdlib.h>

void *make(int n) {
  return malloc(n); // remark: missed: affopt-stack: the buffer is returned to the caller
}
