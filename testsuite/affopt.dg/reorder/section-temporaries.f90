! A temporary that each iteration allocates hides no loop, if its elements can be computed where
! they are read. A shift of the section needs it.
! levels: -O3
module layers
  type layer
    real, allocatable :: sums(:, :), weights(:, :, :)
  end type
contains
  subroutine scatter(me, first, width, last)
    class(layer) :: me
    integer :: first, width, last, p, q, lo, hi
    lo = 1 + first * width
    hi = min(lo + width - 1, last)
    do p = 1, size(me%sums, 1); do q = 1, size(me%weights, 1)
      me%sums(p, lo:hi) = me%sums(p, lo:hi) / 2 + me%weights(q, p, :hi - lo + 1) ! remark: optimized: affopt-reorder
    end do; end do
  end subroutine

  subroutine shift(me, lo, hi, by)
    class(layer) :: me
    integer :: lo, hi, by, p, q
    do p = 1, size(me%sums, 1); do q = 1, size(me%weights, 1)
      me%sums(p, lo:hi) = me%sums(p, lo - by:hi - by) / 2 + me%weights(q, p, :hi - lo + 1)
    end do; end do
  end subroutine
end module

program main
  use layers
  procedure(scatter), pointer :: call_scatter => scatter
  procedure(shift), pointer :: call_shift => shift
  type(layer) :: l
  integer :: i, n
  do n = 1, 40, 13
    l%sums = reshape([(1.0 / i, i = 1, n * 20)], [n, 20])
    l%weights = reshape([(1.0 / (i + 3), i = 1, n * n * 7)], [n, n, 7])
    do i = 0, 3
      call call_scatter(l, i, 7, 20)
      call call_shift(l, 4, 10, i - 1)
    end do
    print *, l%sums
  end do
end
