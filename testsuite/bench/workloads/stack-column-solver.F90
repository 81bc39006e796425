! Implicit diffusion in each short column of a grid; the solver's work arrays are automatic.
#include "workload.inc"

module columns
  use workload, only: dp
  implicit none
  integer, volatile :: g_levels = 4, g_columns = 20000, g_steps = 300
  procedure(diffuse), pointer :: hot => diffuse
contains
  subroutine solve(n, k, x, upper, rhs)
    integer, intent(in) :: n
    real(dp), intent(in) :: k
    real(dp), intent(inout) :: x(n)
    real(dp), intent(out) :: upper(n), rhs(n)
    real(dp) :: pivot
    integer :: i
    upper(1) = -k / (1 + k)
    rhs(1) = x(1) / (1 + k)
    do i = 2, n
      pivot = 1 / (1 + 2 * k + k * upper(i - 1))
      upper(i) = -k * pivot
      rhs(i) = (x(i) + k * rhs(i - 1)) * pivot
    end do
    x(n) = rhs(n)
    do i = n - 1, 1, -1
      x(i) = rhs(i) - upper(i) * x(i + 1)
    end do
  end subroutine

  subroutine on_heap(n, k, x)
    integer, intent(in) :: n
    real(dp), intent(in) :: k
    real(dp), intent(inout) :: x(n)
    real(dp) :: upper(n), rhs(n)
    call solve(n, k, x, upper, rhs)
  end subroutine

  subroutine diffuse(n, k, x)
    integer, intent(in) :: n
    real(dp), intent(in) :: k
    real(dp), intent(inout) :: x(n)
#ifdef BY_HAND
    real(dp) :: upper(32), rhs(32)
    if (n <= 32) then
      call solve(n, k, x, upper, rhs)
      return
    end if
#endif
    call on_heap(n, k, x)
  end subroutine
end module

program main
  use columns
  use workload
  implicit none
  real(dp), allocatable :: heat(:, :)
  real(dp) :: t0
  integer :: step, c
  allocate (heat(g_levels, g_columns))
  call fill(heat, size(heat))
  t0 = now()
  do step = 1, g_steps
    do c = 1, size(heat, 2)
      call hot(size(heat, 1), 0.01_dp, heat(:, c))
    end do
  end do
  call report(t0, heat, size(heat))
end program
