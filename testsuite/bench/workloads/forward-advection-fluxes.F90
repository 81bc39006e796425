! Finite-volume steps of Burgers' equation; the fluxes through the faces go into an automatic array.
#include "workload.inc"

module burgers
  use workload, only: dp
  implicit none
  integer, volatile :: g_cells = 200000, g_steps = 500
  procedure(advance), pointer :: hot => advance
contains
  elemental real(dp) function face(left, right)
    real(dp), intent(in) :: left, right
    face = 0.25_dp * (left * left + right * right) - 0.5_dp * (right - left)
  end function

  subroutine advance(n, ratio, u, next)
    integer, intent(in) :: n
    real(dp), intent(in) :: ratio, u(0:n + 1)
    real(dp), intent(inout) :: next(0:n + 1)
#ifdef BY_HAND
    next(1:n) = u(1:n) - ratio * (face(u(1:n), u(2:n + 1)) - face(u(0:n - 1), u(1:n)))
#else
    real(dp) :: flux(0:n)
    flux = face(u(0:n), u(1:n + 1))
    next(1:n) = u(1:n) - ratio * (flux(1:n) - flux(0:n - 1))
#endif
  end subroutine
end module

program main
  use burgers
  use workload
  implicit none
  real(dp), allocatable :: u(:), v(:)
  real(dp) :: t0
  integer :: n, step
  n = g_cells
  allocate (u(0:n + 1))
  call fill(u, n + 2)
  v = u
  t0 = now()
  do step = 1, g_steps
    call hot(n, 0.4_dp, u, v)
    call hot(n, 0.4_dp, v, u)
  end do
  call report(t0, u, n + 2)
end program
