! A stencil stops short of its row's end, so no code is spent on the chance that its rows join.
! expect: compiles
! levels: -O2
! remark: optimized: affopt-stride: the stride is 1
! no-remark: one long loop
subroutine differences(u, v)
  implicit none
  real(8), intent(in) :: u(:, :)
  real(8), intent(out) :: v(:, :)
  integer :: i, j
  do j = 1, size(u, 2)
    do i = 2, size(u, 1) - 1
      v(i, j) = u(i + 1, j) - u(i - 1, j)
    end do
  end do
end subroutine
