#!/bin/bash
# Under LTO, an operator is inlined although GCC has already taken a constant argument out of it.
set -euo pipefail

read -ra cc <<<"$CC"
read -ra fc <<<"$FC"
cat >axpy.c <<'END'
#include <stdlib.h>
double *axpy(long n, double s, const double *a, const double *b)
{
    double *r = malloc(n * sizeof *r);
    for (long i = 0; i < n; i++)
        r[i] = s * a[i] + b[i];
    return r;
}
END
cat >twice.c <<'END'
#include <stdio.h>
#include <stdlib.h>
double *axpy(long n, double s, const double *a, const double *b);
__attribute__((noipa)) double *twice(long n, double *a, double *b)
{
    double *t = axpy(n, 2, a, b), *r = axpy(n, 2, t, a);
    free(t);
    return r;
}
int main(void)
{
    double a[] = {1, 2, 3}, b[] = {4, 5, 6};
    printf("%g\n", twice(3, a, b)[2]);
}
END
"${cc[@]}" -O2 -flto -fplugin="$PLUGIN" -fchecking -fopt-info-optimized axpy.c twice.c 2>remarks
test "$(./a.out)" = 27
grep -q 'inlined the functions' remarks

cat >vs.f90 <<'END'
module vs
 type v
  real, allocatable :: x(:)
 end type
contains
 function axpy(s,a,b) result(r)
  real,intent(in)::s
  type(v),intent(in)::a,b
  type(v) r
  r%x=s*a%x+b%x
 end function
end module
END
cat >p.f90 <<'END'
program p
 use vs
 type(v) a,b
 a%x=[(i,i=1,1000+command_argument_count())]; b=a
 do i=1,20
 b=axpy(.5,axpy(.5,a,b),a)
 enddo
 print *,sum(b%x)
end
END
"${fc[@]}" -O2 -ffp-contract=off vs.f90 p.f90 -o plain
"${fc[@]}" -O2 -ffp-contract=off -flto -fplugin="$PLUGIN" -fchecking vs.f90 p.f90
test "$(./a.out)" = "$(./plain)"
