! A copy into an array that stays is dropped only if nothing else sees it before it is overwritten.
module kernels
  implicit none
contains
  subroutine partly(n, m, u, v)
    integer, intent(in) :: n, m, u(n)
    integer, intent(inout) :: v(n)
    v = cshift(u, 1) ! remark: soon overwritten
    v(:m) = 2 * v(:m)
  end subroutine

  subroutine all_but_one(n, u, v)
    integer, intent(in) :: n, u(n)
    integer, intent(inout) :: v(n)
    v = spread_first(1)
    v(2:) = 2 * v(2:)
  contains
    function spread_first(shift) result(r)
      integer :: shift, r(n)
      r = cshift(u, shift) ! no-remark: soon overwritten
    end function
  end subroutine

  subroutine seen(n, u, v, w)
    integer, intent(in) :: n, u(n)
    integer, target :: v(n), w(n)
    integer :: i, hash
    hash = 0
    v = cshift(u, 1) ! remark: soon overwritten
    do i = 1, n
      hash = mod(3 * hash + w(n + 1 - i), 10007)
    end do
    v = v + hash
  end subroutine

  ! The last loop also reads an element from before the copy.
  subroutine older(n, u, v, w)
    integer, intent(in) :: n, u(n)
    integer, intent(inout) :: v(0:n), w(0:n)
    integer :: i
    v(1:) = reshape(u, [n]) ! no-remark: soon overwritten
    do i = 0, n
      w(i) = v(i)
    end do
    v(1:) = w(:n - 1) + 1
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: n = 300
  integer, target, save :: u(n), v(0:n), w(0:n)
  integer, pointer :: same(:)
  integer :: i
  u = [(i * i, i = 1, n)]
  w = 5
  same => v
  do i = n - 1, n
    v = -1
    call partly(n, i, u, v)
    call show()
  end do
  call all_but_one(n, u + 1, v)
  call show()
  call seen(n, u, v, w)
  call show()
  call seen(n, u, v, same)
  call show()
  call older(n, u, v, w)
  call show()
contains
  subroutine show()
    integer :: k
    print *, sum(int(v, 8) * [(k, k = 1, n + 1)])
  end subroutine
end program
