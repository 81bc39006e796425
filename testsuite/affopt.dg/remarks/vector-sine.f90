! The directive gives sin a vector form, as glibc's header for gfortran does on some targets.
! expect: compiles
! outputs-only-on-gcc: 11
!GCC$ builtin (sin) attributes simd (notinbranch)
subroutine waves(n, a, b)
  integer :: n
  real(8) :: a(2 * n), b(2 * n)
  a = sin(a) ! remark: missed: affopt-fuse: GCC may call vector math functions
  b = b + a
end subroutine
