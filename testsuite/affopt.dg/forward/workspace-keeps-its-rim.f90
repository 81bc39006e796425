! left(1) is set once, so the new u cannot wait in left. In the twin each step fills all of it.
subroutine with_rim(n, steps, u)
  integer, intent(in) :: n, steps
  integer, intent(inout) :: u(n)
  integer :: left(n), right(n), step
  left = 7
  do step = 1, steps
    left(2:n) = cshift(u(2:n), -1)
    right = cshift(u, 1)
    u = (left + right) / 2
  end do
end subroutine

subroutine without_rim(n, steps, u)
  integer, intent(in) :: n, steps
  integer, intent(inout) :: u(n)
  integer :: left(n), right(n), step
  do step = 1, steps
    left = cshift(u, -1) ! remark: optimized: affopt-forward
    right = cshift(u, 1) ! remark: optimized: affopt-forward
    u = (left + right) / 2
  end do
end subroutine

program main
  integer :: u(100), i
  integer, volatile :: n = 100, steps = 3
  u = [(i * i, i = 1, 100)]
  call with_rim(n, steps, u)
  print *, u(1), sum(u)
  call without_rim(n, steps, u)
  print *, u(1), sum(u)
end program
