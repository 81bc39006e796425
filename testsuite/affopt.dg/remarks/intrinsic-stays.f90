! The sum reads all of v, of which the shifted copy is only a part.
! expect: compiles
subroutine step(n, u, v, w)
  integer :: n, u(n), v(0:n), w(0:n)
  v(1:) = cshift(u, 1) ! remark: missed: affopt-forward: the result of the intrinsic is needed
  w = w + v
  v(1:) = w(:n - 1) + 1
end subroutine
