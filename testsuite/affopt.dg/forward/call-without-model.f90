! A result that goes to another call, or stays in the caller's array, gets no model that could cost.
! args: no-stride no-stack no-reorder
! expect: compiles unchanged
subroutine passed_on(u, v)
  implicit none
  real(8) :: u(:), v(:)
  call sink(cshift(u, 1))
  v = u + 1
end subroutine

subroutine assigned(u, v, w)
  implicit none
  real(8) :: u(:, :), v(:, :), w(:, :)
  v = cshift(u, 1, 2)
  w = 2 * u
end subroutine
