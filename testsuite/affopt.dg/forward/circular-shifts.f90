! The result of cshift is read at its source, in pieces. Empty arrays and long shifts go to the library.
module kernels
  implicit none
  integer, allocatable :: field(:, :), next(:, :)
contains
  subroutine laplacian(u, v)
    real(8), intent(in) :: u(:, :)
    real(8), intent(out) :: v(:, :)
    v = cshift(u, 1, 1) + cshift(u, -2, 2) - 2 * u ! remark: forward: a copy that is soon overwritten
  end subroutine

  subroutine nested(n, m, u, dx, dy, v)
    integer, intent(in) :: n, m, dx, dy
    real(8), intent(in) :: u(-1:n - 2, m)
    real(8), intent(inout) :: v(n, m)
    v = v + cshift(cshift(u, dx), dy, 2) ! remark: forward: reads of .* its allocation is gone
  end subroutine

  subroutine reallocated()
    next = cshift(field, -1_8) + field ! remark: forward: a copy that is soon overwritten
  end subroutine

  subroutine in_place(n, u)
    integer, intent(in) :: n
    real(8), intent(inout) :: u(n)
    u = u + cshift(u, -1) ! no-remark: forward: reads of
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: sizes(5) = [0, 1, 2, 3, 37]
  real(8), allocatable :: u(:, :), v(:, :)
  integer :: a, b, n, m, i, shift
  do a = 1, 5
    do b = 1, 5
      n = sizes(a)
      m = sizes(b)
      u = reshape([(mod(i * 37, 101) / 7d0 - 5, i = 1, n * m)], [n, m])
      v = u
      call laplacian(u, v)
      call show(v)
      call laplacian(u(n:1:-2, :), v(::2, m:1:-1))
      do shift = -40, 40, 10
        call nested(n, m, u, shift, shift / 7, v)
      end do
      call in_place(n * m, v)
      call show(v)
      if (allocated(field)) deallocate (field)
      allocate (field(-3:n - 4, 2:m + 1))
      field(:, :) = int(100 * u)
      do i = 1, 2
        call reallocated()
        print *, lbound(next), ubound(next)
        call show(1d0 * next)
      end do
    end do
  end do
contains
  subroutine show(x)
    real(8), intent(in) :: x(:, :)
    print '(z16)', sum(reshape(x, [size(x)]) * [(i, i = 1, size(x))])
  end subroutine
end program
