! What a Fortran workload needs: a clock, repeatable input and a checksum of its result.
module workload
  use iso_fortran_env, only: int64, error_unit
  implicit none
  integer, parameter :: dp = kind(1.d0)
  integer(int64), private :: seed = 1
contains
  real(dp) function now()
    integer(int64) :: ticks, rate
    call system_clock(ticks, rate)
    now = real(ticks, dp) / rate
  end function

  subroutine fill(values, count)
    integer, intent(in) :: count
    real(dp), intent(out) :: values(count)
    integer :: i
    do i = 1, count
      seed = mod(seed * 48271_int64, 2147483647_int64)
      values(i) = seed / 2147483647.0_dp
    end do
  end subroutine

  subroutine report(start, values, count)
    integer, intent(in) :: count
    real(dp), intent(in) :: start, values(count)
    integer(int64) :: checksum
    integer :: i
    write (error_unit, '(a, f9.6)') 'seconds:', now() - start
    checksum = 0
    do i = 1, count
      checksum = ieor(ishftc(checksum, 7), transfer(values(i), checksum))
      checksum = ieor(checksum, ishft(checksum, -29))
    end do
    print '(z16.16)', checksum
  end subroutine
end module
