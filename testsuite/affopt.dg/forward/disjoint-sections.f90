! An assignment between sections of one array needs no temporary where the guard finds them apart.
module kernels
  implicit none
contains
  subroutine wrap(n, m, rim, q)
    integer, intent(in) :: n, m, rim
    integer, intent(inout) :: q(1 - rim:n + rim, m)
    q(n + 1:n + rim, :) = q(1:rim, :) ! remark: forward: reads of .* its allocation is gone
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, save :: q(4000)
  integer :: n, rim, i
  do n = 0, 40, 4
    do rim = 0, 21, 3
      q = [(i, i = 1, 4000)]
      call wrap(n, 30, rim, q)
      print *, sum(int(q, 8) * [(mod(i, 97), i = 1, 4000)])
    end do
  end do
end program
