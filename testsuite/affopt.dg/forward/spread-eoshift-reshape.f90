! Each model must do what the library does, and leave it all that is unusual.
module kernels
  implicit none
contains
  subroutine distances(n, x, total)
    integer, intent(in) :: n
    real, intent(in) :: x(n)
    real, intent(out) :: total(n)
    real, allocatable :: gap(:, :)
    gap = spread(x, 2, n) - spread(x, 1, n) ! remark: computed where they are read, and its allocation is gone
    total = sum(abs(gap), dim=2)
  end subroutine

  subroutine repeated(x, copies, total)
    real, intent(in) :: x(:)
    integer, intent(in) :: copies
    real, intent(out) :: total
    total = sum(2 * spread(x, 1, copies)) ! remark: forward: reads of
  end subroutine

  subroutine shifted(x, shift, edge, y)
    real, intent(in) :: x(:)
    integer, intent(in) :: shift
    real, intent(in), optional :: edge
    real, intent(inout) :: y(:)
    y = y + eoshift(x, shift, edge) ! remark: forward: reads of
  end subroutine

  subroutine sloped(x, y)
    real, intent(in) :: x(:)
    real, intent(inout) :: y(:)
    y = y + eoshift(x, 1) - eoshift(x, -2, 7.0) ! remark: forward: reads of
  end subroutine

  subroutine folded(x, m, n, y)
    real, intent(in) :: x(:)
    integer, intent(in) :: m, n
    real, intent(inout) :: y(m, n)
    y = y + reshape(x, [m, n]) ! remark: forward: reads of
  end subroutine

  subroutine padded(x, n, y)
    real, intent(in) :: x(:)
    integer, intent(in) :: n
    real, intent(inout) :: y(2, n)
    y = y + reshape(x, [2, n], order=[2, 1]) ! no-remark: forward: reads of
  end subroutine

  ! The second call is given the first one's result, and has no model.
  subroutine passed_on(x, shifts, y)
    real, intent(in) :: x(8, 8)
    integer, intent(in) :: shifts(8)
    real, intent(inout) :: y(8, 8)
    real :: t(8, 8)
    t = cshift(x, 1) ! no-remark: forward: reads of
    y = y + t
    y = y + cshift(t, shifts)
  end subroutine

  ! Here it has one, but its result is no temporary, so the library reads `t` after all.
  subroutine lent(x, y, z, s)
    real, intent(in) :: x(64)
    real, intent(inout) :: y(64), z(64), s(2)
    real :: t(64)
    t = cshift(x, 1) ! no-remark: forward: reads of
    y = y + t
    print *, s(1)
    z = cshift(t, 3)
    s(2) = sum(y)
  end subroutine

  subroutine not_lent(x, y)
    real, intent(in) :: x(64)
    real, intent(inout) :: y(64)
    real :: t(64)
    t = cshift(x, 1) ! remark: forward: reads of
    y = y + t
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: sizes(5) = [0, 1, 2, 3, 70]
  real, save :: x(280), y(140), s(2)
  real :: total
  integer :: k, n, i, shift
  x = [(mod(i * 37, 101) / 7.0 - 5, i = 1, 280)]
  do k = 1, 5
    n = sizes(k)
    call distances(n, x, y)
    do shift = -4, 4
      call repeated(x(:n), abs(shift), total)
      call shifted(x(:n), shift, total, y(:n))
      call shifted(x(:n), 30 * shift, y=y(:n))
      call shifted(x(n:1:-1), shift, total, y(:n))
    end do
    call sloped(x(:n), y(:n))
    call folded(x(:2 * n), 2, n, y)
    call folded(x(:4 * n:2), 2, n, y)
    call folded(x, 2, n, y)
    call padded(x, n, y)
    call passed_on(x, [(i, i = 1, 8)], y)
    call lent(x(k:), y, y(65:), s)
    call not_lent(x, y)
    print '(z8)', sum(y * [(i, i = 1, 140)])
  end do
end program
