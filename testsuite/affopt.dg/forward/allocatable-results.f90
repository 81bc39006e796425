! Functions whose results own their memory are inlined, with the procedures that they are given.
! gfortran 11 itself crashes on this test.
! min-gcc: 12
module fields
  implicit none
  type field
    character(:), allocatable :: label
    integer(8), allocatable :: v(:)
  contains
    procedure :: plus, scaled
    generic :: operator(+) => plus
    generic :: operator(*) => scaled
  end type
  procedure(doubled), pointer :: kept
contains
  subroutine clone(to, from)
    type(field), intent(inout) :: to
    type(field), intent(in) :: from
    to%label = from%label
    to%v = from%v
  end subroutine

  type(field) function plus(a, b) result(r)
    class(field), intent(in) :: a, b
    call clone(r, a)
    r%v = a%v + b%v
  end function

  type(field) function scaled(a, s) result(r)
    class(field), intent(in) :: a
    integer, intent(in) :: s
    allocate (r%v(size(a%v)))
    r%v = a%v * s ! remark: forward: .* its allocation is gone
    r%label = a%label
  end function

  subroutine advance(a, b)
    type(field), intent(inout) :: a
    type(field), intent(in) :: b
    a = a + b * 3 ! remark: inlined the functions
  end subroutine

  function doubled(w) result(r)
    integer(8), intent(in) :: w(:)
    integer(8), allocatable :: r(:)
    allocate (r(-2:size(w) - 3))
    r = 2 * w + w / 3 + mod(w, 7_8) ! remark: forward: .* its allocation is gone
  end function

  function stepped(law, w) result(r)
    procedure(doubled) :: law
    integer(8), intent(in) :: w(:)
    integer(8), allocatable :: r(:)
    allocate (r(size(w)))
    r(:) = w - law(w)
  end function

  ! A copy of `law` would not be the procedure that the caller knows.
  function remembered(law, w) result(r)
    procedure(doubled) :: law
    integer(8), intent(in) :: w(:)
    integer(8), allocatable :: r(:)
    kept => law
    r = law(w)
  end function

  subroutine integrate(w)
    integer(8), intent(inout) :: w(:)
    w = w + stepped(doubled, w) ! remark: inlined the functions
  end subroutine

  subroutine remember(w)
    integer(8), intent(inout) :: w(:)
    w = w + remembered(doubled, w) ! remark: inlined the functions
  end subroutine
end module

program main
  use fields
  implicit none
  integer, parameter :: sizes(4) = [0, 1, 3, 500]
  procedure(doubled), pointer :: original
  type(field) :: a, b
  integer :: k, i, n
  original => doubled
  do k = 1, 4
    n = sizes(k)
    a%label = repeat('a', k - 1)
    b%label = 'b'
    if (allocated(a%v)) deallocate (a%v)
    allocate (a%v(k - 3:k + n - 4))
    a%v(:) = [(mod(i * 37, 101), i = 1, n)]
    b%v = [(i, i = 1, n)]
    call advance(a, b)
    call advance(a, b)
    call integrate(a%v)
    call remember(a%v)
    print *, a%label, lbound(a%v), sum(a%v * b%v), associated(kept, original)
  end do
end program
