! Waves on a pond, with the operators of a derived type in this file and their users in another.
! Every operator allocates, copies its left operand, and overwrites the copy.
! With -DBY_HAND the operators are inlined, and each statement is one pass.
! flags: -flto
! also: support/pond.F90
module sheets
  implicit none
  type sheet
    character(:), allocatable :: label
    integer :: n
    real, allocatable :: v(:, :)
  contains
    procedure :: plus, minus, times, times_array, scaled
    generic :: operator(+) => plus
    generic :: operator(-) => minus
    generic :: operator(*) => times, times_array, scaled
  end type
contains
  pure subroutine clone(to, from)
    type(sheet), intent(inout) :: to
    type(sheet), intent(in) :: from
    to%label = from%label
    to%n = from%n
    to%v = from%v
  end subroutine

  pure type(sheet) function plus(a, b) result(r)
    class(sheet), intent(in) :: a, b
    call clone(r, a)
    r%v = a%v + b%v
  end function

  pure type(sheet) function minus(a, b) result(r)
    class(sheet), intent(in) :: a, b
    call clone(r, a)
    r%v = a%v - b%v
  end function

  pure type(sheet) function times(a, b) result(r)
    class(sheet), intent(in) :: a, b
    call clone(r, a)
    r%v = a%v * b%v
  end function

  pure type(sheet) function times_array(a, b) result(r)
    class(sheet), intent(in) :: a
    real, intent(in) :: b(:, :)
    call clone(r, a)
    r%v = a%v * b
  end function

  pure type(sheet) function scaled(a, s) result(r)
    class(sheet), intent(in) :: a
    real, intent(in) :: s
    call clone(r, a)
    r%v = a%v * s
  end function

  pure function slope(a) result(d)
    class(sheet), intent(in) :: a
    real, allocatable :: d(:, :)
    allocate (d(a%n, a%n))
    d = 0
    d(2:a%n - 1, :) = 0.5 * (a%v(3:, :) - a%v(:a%n - 2, :))
  end function
end module
