! A local allocatable that a callee sees through its descriptor, and an array temporary.
! at-most: heap-calls 0.02
module kernels
  implicit none
contains
  recursive subroutine smooth(a, times)
    real(8), intent(inout) :: a(:)
    integer, intent(in) :: times
    integer :: i
    if (times > 1) call smooth(a, times - 1)
    do i = 2, size(a)
      a(i) = a(i) + a(i / 2) / 4
    end do
  end subroutine

  function work(n, x) result(last)
    integer, intent(in) :: n
    real(8), intent(in) :: x(n)
    real(8), allocatable :: scratch(:)
    real(8) :: last
    allocate (scratch(n)) ! remark: optimized: affopt-stack
    scratch(:) = x
    call smooth(scratch, 3)
    last = scratch(n)
  end function

  subroutine permute(n, x, order)
    integer, intent(in) :: n, order(n)
    real(8), intent(inout) :: x(n)
    x = x(order) ! remark: optimized: affopt-(stack|forward)
  end subroutine
end module

program main
  use kernels
  implicit none
  real(8) :: x(400), total
  integer :: order(400), i
  integer, volatile :: n
  do i = 1, 400
    x(i) = mod(i, 7)
    order(i) = mod(i * 3, 5) + 1
  end do
  total = 0
  do i = 1, 5000
    n = merge(400, 5 + mod(i, 9), i == 1)
    total = total + work(n, x)
    call permute(n, x, order)
  end do
  print '(z17)', total
end program
