! A reduction by `max` keeps the result that plain GCC gives for zeros of both signs, and for a NaN.
! At -O3 GCC vectorises it too, and Fortran leaves the result open.
! flags: -fno-inline
! levels: -O2
module m
contains
  subroutine greatest(n, a, b, c, r)
    real(8) a(n), b(n), c(n), r, s
    do i = 1, n
      c(i) = a(i) * 2
    end do
    s = b(1)
    do i = 1, n
      s = max(s, b(i) * c(i))
    end do
    r = s
  end subroutine
end module
program p
  use m
  use ieee_arithmetic
  real(8) a(400), b(400), c(400), r
  procedure(greatest), pointer :: f
  f => greatest
  a = 1
  do k = 395, 400
    b = -1; b(k - 1) = 0d0; b(k) = -0d0
    call f(400 + command_argument_count(), a, b, c, r)
    print *, r
    b = 1; b(2) = 9; b(k - 8) = ieee_value(r, ieee_quiet_nan)
    call f(400 + command_argument_count(), a, b, c, r)
    print *, r
  end do
end
