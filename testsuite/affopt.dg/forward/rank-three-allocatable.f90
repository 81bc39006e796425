! The temporary's strides are products of another descriptor's extents.
module kernels
  implicit none
contains
  subroutine gradients(u, v)
    real(8), intent(in) :: u(:, :, :)
    real(8), intent(inout) :: v(:, :, :)
    real(8), allocatable :: w(:, :, :)
    integer :: i, j, k
    allocate(w, mold=u)
    w = u * u ! remark: optimized: affopt-forward: .*rolling buffer
    do k = 2, size(u, 3) - 1
      do j = 2, size(u, 2) - 1
        do i = 2, size(u, 1) - 1
          v(i, j, k) = v(i, j, k) + w(i + 1, j, k) - w(i - 1, j, k) + w(i, j + 1, k) &
                       - w(i, j - 1, k) + w(i, j, k + 1) - w(i, j, k - 1)
        end do
      end do
    end do
    deallocate(w)
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, volatile :: sizes(6) = [-3, 0, 1, 3, 7, 20]
  real(8), save :: u(40, 21, 22), v(40, 21, 22)
  integer :: s, n, i
  u = reshape([(mod(i * 37, 101), i = 1, size(u))], shape(u))
  do s = 1, 6
    n = sizes(s)
    v = 0
    call gradients(u(:n, :n + 1, :n + 2), v(:n, :n + 1, :n + 2))
    call gradients(u(:, :n, :), v(:, :n, :))
    call gradients(u(:2 * n:2, :, n:1:-1), v(:n, :, :n))
    print *, n, sum(v * v * (u + 1))
  end do
end program
