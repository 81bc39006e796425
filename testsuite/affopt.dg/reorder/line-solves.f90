! Lines of an assumed-shape array run side by side, each with a copy of the scratch row. A section
! whose first stride is not 1 takes the fallback.
module lines
  implicit none
contains
  subroutine solve(u, kappa)
    real(8), intent(inout) :: u(:, :)
    real(8), intent(in) :: kappa(:, :)
    real(8) :: upper(size(u, 2))
    integer :: i, k
    do i = 1, size(u, 1)
      upper(1) = -kappa(i, 1)
      do k = 2, size(u, 2) ! remark: optimized: affopt-reorder
        upper(k) = -kappa(i, k) / (2 + kappa(i, k) * upper(k - 1))
        u(i, k) = u(i, k) + kappa(i, k) * u(i, k - 1)
      end do
      do k = size(u, 2) - 1, 1, -1
        u(i, k) = u(i, k) - upper(k) * u(i, k + 1)
      end do
    end do
  end subroutine
end module

program main
  use lines
  implicit none
  real(8) :: u(300, 40), kappa(300, 40)
  integer :: i, step
  do step = 1, 3
    u = reshape([(mod(i * 79, 101) / 101d0, i = 1, size(u))], shape(u))
    kappa = u(300:1:-1, :) / 2
    call solve(u(::step, :), kappa(:300 / step, :))
    call solve(u(:77, :step), kappa)
    print '(z16)', iparity(transfer(u, [0_8]))
  end do
end program
