! A result of explicit shape, whose ends are stored apart from its loop, and a defined assignment.
module kernels
  implicit none
  type named
    character(:), allocatable :: name
    integer, allocatable :: v(:, :)
  contains
    procedure :: plus, assign
    generic :: operator(+) => plus
    generic :: assignment(=) => assign
  end type
contains
  pure function difference(u) result(d)
    integer, intent(in) :: u(:)
    integer :: d(size(u)), n
    n = size(u)
    d(1) = u(2) - u(n) ! remark: forward: .* its allocation is gone
    d(2:n - 1) = u(3:n) - u(1:n - 2)
    d(n) = u(1) - u(n - 1)
  end function

  subroutine advect(u, h)
    integer, intent(inout) :: u(:)
    integer, intent(in) :: h(:)
    u = u - difference(u) / 4 + difference(h) ! remark: inlined the functions
  end subroutine

  pure subroutine assign(to, from)
    class(named), intent(inout) :: to
    class(named), intent(in) :: from
    to%name = from%name
    to%v = from%v
  end subroutine

  pure type(named) function plus(a, b) result(r)
    class(named), intent(in) :: a, b
    r%name = a%name
    r%v = a%v / 2 + b%v ! remark: forward: .* its allocation is gone
  end function

  subroutine accumulate(a, b)
    type(named), intent(inout) :: a
    type(named), intent(in) :: b
    a = a + (b + b) ! remark: inlined the functions
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: sizes(4) = [2, 3, 4, 40]
  integer, allocatable :: u(:), h(:)
  type(named) :: a, b
  integer :: k, n, i
  do k = 1, 4
    n = sizes(k)
    u = [(mod(i * 37, 101), i = 1, n * n)]
    h = u * u
    call advect(u(:n), h(:n))
    call advect(u, h)
    a%name = 'a'
    b%name = 'bb'
    a%v = reshape(u, [n, n])
    b%v = reshape(h, [n, n])
    call accumulate(a, b)
    print *, a%name, sum(int(a%v, 8) * b%v)
  end do
end program
