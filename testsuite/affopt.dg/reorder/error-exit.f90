! A last call that takes a local's address is no tail call, so the sums still get their scratch memory.
! expect: compiles
subroutine sums(m, n, a, x, y)
  integer :: m, n, info, i, j
  double precision :: a(m, n), x(m), y(n), t
  if (m < 0) then
    info = 1
    call complain(info)
    return
  end if
  do j = 1, n
    t = 0
    do i = 1, m ! remark: optimized: affopt-reorder
      t = t + a(i, j) * x(i)
    end do
    y(j) = t
  end do
end subroutine
