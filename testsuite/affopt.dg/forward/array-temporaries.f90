! gfortran's own temporaries and local allocatables shrink or vanish.
module kernels
  implicit none
contains
  subroutine relax(u, n)
    integer, intent(in) :: n
    real(8), intent(inout) :: u(0:n + 1, 0:n + 1)
    u(1:n, 1:n) = u(0:n - 1, 1:n) + u(1:n, 0:n - 1) + u(1:n, 2:n + 1) ! remark: affopt-forward: .*rolling
  end subroutine

  subroutine square(x, y)
    real(8), intent(in) :: x(0:)
    real(8), intent(inout) :: y(-1:)
    real(8), allocatable :: t(:)
    allocate (t(size(x)))
    t = x * x ! remark: affopt-forward: .*scalar
    y = y + t
  end subroutine

  subroutine reallocating(x, y, z)
    real(8), allocatable, intent(inout) :: x(:), y(:), z(:)
    y = 2 * x
    z = x + y ! remark: optimized: affopt-fuse
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, volatile :: sizes(5) = [0, 1, 2, 37, 200]
  real(8), allocatable :: u(:, :), x(:), y(:), z(:)
  integer :: s, n, i
  do s = 1, 5
    n = sizes(s)
    u = reshape([(mod(i * 37, 101), i = 1, (n + 2)**2)], [n + 2, n + 2])
    call relax(u, n)
    x = u(:, 2)
    call reallocating(x, y, z)
    call square(x, y)
    call square(u(2, :), z(n + 2:1:-1))
    call reallocating(y, x, z)
    print '(4z17)', sum(u * u), sum(x), sum(y), sum(z)
  end do
end program
