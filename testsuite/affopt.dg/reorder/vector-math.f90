! glibc's vector sine rounds differently, so each element must get the one that plain GCC gives it.
module waves
contains
  subroutine across(n, m, a, b)
    real(8) :: a(n, m), b(n, m)
    do i = 1, n
      do j = 1, m
        a(i, j) = sin(b(i, j))
      end do
    end do
  end subroutine

  subroutine shifted(n, a, b)
    real(8) :: a(n), b(n), t(n)
    t = exp(b)
    a(2:) = t(2:) + t(:n - 1)
  end subroutine

  ! Interchanged, the inner loop has a constant count, which GCC vectorises at -O2 too.
  subroutine constant_rows(m, a, b)
    real(8) :: a(64, m), b(64, m)
    do i = 1, 64
      do j = 1, m
        a(i, j) = sin(b(i, j))
      end do
    end do
  end subroutine
end module

program main
  use waves
  real(8) :: a(301, 200), b(301, 200)
  integer, volatile :: n = 301, m = 200
  b = reshape([(mod(i * 79, 1009) / 101d0, i = 1, size(b))], shape(b))
  call across(n, m, a, b)
  print '(z16)', iparity(transfer(a, [0_8]))
  call constant_rows(3 * n, a, b)
  print '(z16)', iparity(transfer(a, [0_8]))
  call shifted(n * m - 1, a, b)
  print '(z16)', iparity(transfer(a, [0_8]))
end program
