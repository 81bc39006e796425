! Input and output do not count as other work.
! levels: -O2
! expect: compiles
subroutine step(n, x, r, p)
  integer :: n
  real :: x(n), r(n), p(n)
  print *, 'before', n
  x = x + 2 * p
  r = r - 3 * p ! remark: optimized: affopt-fuse
  print *, 'after', x(1), r(1)
end subroutine
