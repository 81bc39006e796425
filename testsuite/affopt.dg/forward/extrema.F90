! maxval and minval lose their search for a number. NaNs, infinities, zeros of both signs and empty
! arrays give the same bits and the same flag.
! outputs-only-on-gcc: 11
! flags: -fno-inline
module extrema
  implicit none
contains
  subroutine of_vectors(n, a, b, r)
    integer, intent(in) :: n
    real(4), intent(in) :: a(n)
    real(8), intent(in) :: b(n)
    real(8), intent(out) :: r(4)
    real(8) :: t(n)
    r(1) = maxval(abs(a)) ! remark: maxval .* can run in vectors
    r(2) = minval(b * b) ! remark: minval .* can fuse
    t = 2 * b ! remark: forward:
    r(3) = maxval(t) ! remark: maxval .* can fuse
    r(4) = minval(t) ! remark: minval .* can fuse
  end subroutine

  subroutine of_matrices(n, m, a, b, r)
    integer, intent(in) :: n, m
    real(4), intent(in) :: a(n, m)
    real(8), intent(in) :: b(n, m)
    real(8), intent(out) :: r(5)
    real(4) :: t(n, m)
    r(1) = maxval(abs(b) + abs(a)) ! remark: maxval .* can run in vectors
    r(2) = minval(abs(a)) ! remark: minval .* can fuse
    t = -a
    r(3) = maxval(t) ! remark: maxval .* can fuse
    r(4) = minval(t) ! remark: minval .* can fuse
    r(5) = maxval(abs(b), mask=a /= 1)
  end subroutine

  ! In vectors, glibc's sine would round differently.
  real(8) function of_sines(n, b)
    integer, intent(in) :: n
    real(8), intent(in) :: b(n)
    of_sines = maxval(abs(sin(b))) ! no-remark: is now a reduction
  end function

  ! The automatic array shrinks to two columns, in a loop that may stop early.
  subroutine relax(n, heat, change)
    integer, intent(in) :: n
    real(8), intent(inout) :: heat(0:n + 1, 0:n + 1)
    real(8), intent(out) :: change
    real(8) :: next(n, n)
    integer :: step
    do step = 1, 3
      next = (heat(1:n, :n - 1) + heat(1:n, 2:)) / 2 ! remark: rolling buffer
      change = maxval(abs(next - heat(1:n, 1:n))) ! remark: fused
      heat(1:n, 1:n) = next
      if (change < 1) exit
    end do
  end subroutine
end module

program main
  use extrema
  use ieee_arithmetic
  implicit none
  integer, parameter :: lengths(5) = [0, 1, 2, 9, 70]
  real(8) :: values(0:6), b(72 * 72), r(9)
  real(4) :: a(72 * 72)
  integer(8) :: digest
  integer :: k, pick, n
  values = [ieee_value(0d0, ieee_quiet_nan), ieee_value(0d0, ieee_negative_inf), -1d0, &
            ieee_value(0d0, ieee_negative_zero), 0d0, 1d0, ieee_value(0d0, ieee_positive_inf)]
  do k = 1, size(lengths)
    n = lengths(k)
    digest = 0
    do pick = 0, 7**3 - 1
      ! One value everywhere, and two others that fall into different lanes.
      b = values(mod(pick, 7))
      b(n / 3 + 1) = values(mod(pick / 7, 7))
      b(n - n / 4 + mod(k, 2) + merge(1, 0, n == 0)) = values(pick / 49)
      a = real(b)
      r = 0
      call ieee_set_flag(ieee_all, .false.)
      call of_vectors(n, a, b, r(1:4))
      call record
      call of_matrices(n, mod(pick, 4), a, b, r(5:9))
      call record
      call relax(n, b, r(1))
      r(2:9) = b(n + 4:n + 11)
      call record
    end do
    b = [(mod(pick * 37, 101) / 7d0, pick = 1, size(b))]
    r(1) = of_sines(n, b)
    call relax(n, b, r(2))
    print '(z16, 3z17)', digest, r(1:2), sum(b)
  end do
contains
  subroutine record
    logical :: flags(5)
    integer :: i
    call ieee_get_flag(ieee_all, flags)
    do i = 1, size(r)
      digest = ieor(ishftc(digest, 7), merge(1_8, transfer(r(i), digest), ieee_is_nan(r(i))))
      digest = ieor(digest, ishft(digest, -29))
    end do
    digest = ieor(ishftc(digest, 3), count(flags, kind=8))
    call ieee_set_flag(ieee_all, .false.)
  end subroutine
end program
