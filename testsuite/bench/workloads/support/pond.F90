! The time step and the driver of forward-operators-across-files.F90.
module pond
  use sheets
  implicit none
  integer, volatile :: g_n = 200, g_steps = 600
contains
  subroutine advance(flow, level, depth, dt)
    type(sheet), intent(inout) :: flow, level
    type(sheet), intent(in) :: depth
    real, intent(in) :: dt
#ifdef BY_HAND
    real :: df(flow%n), dl(flow%n)
    integer :: j, n
    n = flow%n
    df = 0; dl = 0
    do j = 1, n
      df(2:n - 1) = 0.5 * (flow%v(3:, j) - flow%v(:n - 2, j))
      dl(2:n - 1) = 0.5 * (level%v(3:, j) - level%v(:n - 2, j))
      flow%v(:, j) = flow%v(:, j) - (flow%v(:, j) * df + depth%v(:, j) * dl) * dt
    end do
    do j = 1, n
      df(2:n - 1) = 0.5 * (flow%v(3:, j) * (depth%v(3:, j) + level%v(3:, j)) &
                           - flow%v(:n - 2, j) * (depth%v(:n - 2, j) + level%v(:n - 2, j)))
      level%v(:, j) = level%v(:, j) - (depth%v(:, j) * df) * dt
    end do
#else
    flow = flow - (flow * slope(flow) + depth * slope(level)) * dt
    level = level - depth * slope(flow * (depth + level)) * dt
#endif
  end subroutine
end module

program main
  use pond
  use iso_fortran_env, only: int64, error_unit
  implicit none
  integer(int64) :: t0, t1, rate, seed = 1, checksum = 0
  procedure(advance), pointer :: hot
  type(sheet) :: flow, level, depth
  integer :: i, j, n
  hot => advance
  n = g_n
  flow%label = 'flow'; flow%n = n
  allocate (flow%v(n, n), source=0.0)
  level = flow; depth = flow
  do j = 1, n
    do i = 1, n
      level%v(i, j) = 0.01 * rnd(); depth%v(i, j) = 1 + 0.01 * rnd()
    end do
  end do
  call system_clock(t0, rate)
  do i = 1, g_steps
    call hot(flow, level, depth, 0.02)
  end do
  call system_clock(t1)
  write (error_unit, '(a, f9.6)') 'seconds:', real(t1 - t0) / rate
  call mix(flow%v, n * n); call mix(level%v, n * n)
  print '(z16.16)', checksum
contains
  real function rnd()
    seed = mod(seed * 48271_int64, 2147483647_int64)
    rnd = real(seed / 2147483647.0d0)
  end function

  subroutine mix(values, count)
    integer, intent(in) :: count
    real, intent(in) :: values(count)
    integer :: m
    do m = 1, count
      checksum = ieor(ishftc(checksum, 7), int(transfer(values(m), 0), int64))
      checksum = ieor(checksum, ishft(checksum, -29))
    end do
  end subroutine
end program
