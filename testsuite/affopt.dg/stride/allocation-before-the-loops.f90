! The strides are read long before the loops, and GCC has folded `stride ? stride : 1` into the offset.
! levels: -O2
module kernels
  implicit none
contains
  subroutine diffuse(u, k)
    real(8), intent(inout) :: u(:, :)
    real(8), intent(in) :: k(:, :)
    real(8), allocatable :: fx(:, :), fy(:, :)
    integer :: n, m
    n = size(u, 1)
    m = size(u, 2)
    allocate(fx(n - 1, m), fy(n, m - 1))
    fx = (k(2:, :) + k(:n - 1, :)) * (u(2:, :) - u(:n - 1, :)) ! remark: affopt-stride: the stride is 1
    fy = (k(:, 2:) + k(:, :m - 1)) * (u(:, 2:) - u(:, :m - 1)) ! remark: optimized: affopt-fuse
    u(2:n - 1, 2:m - 1) = u(2:n - 1, 2:m - 1) + fx(2:, 2:m - 1) - fx(:n - 2, 2:m - 1) &
                          + fy(2:n - 1, 2:) - fy(2:n - 1, :m - 2)
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, volatile :: sizes(6) = [0, 1, 2, 3, 37, 90]
  real(8), save :: u(180, 91), k(180, 91)
  integer :: s, n, i
  k = reshape([(mod(i, 3), i = 1, size(k))], shape(k))
  do s = 1, 6
    n = sizes(s)
    u = reshape([(mod(i * 37, 101), i = 1, size(u))], shape(u))
    call diffuse(u(:n, :n + 1), k(:n, :n + 1))
    call diffuse(u(:2 * n:2, :n), k(:n, :n))
    call diffuse(u(:n, n:1:-1), k(n:1:-1, :n))
    print *, n, sum(u * u * (k + 1))
  end do
end program
