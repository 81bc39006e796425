! A model that comes to nothing must not cost GCC its knowledge of aliases: the copy back stays a memcpy.
! expect: compiles
! asm: memcpy|memmove
subroutine rotate(n, u, shift)
  implicit none
  integer, intent(in) :: n, shift
  real(8), intent(inout) :: u(n)
  u = cshift(u, shift) ! remark: missed: affopt-forward: the source of the copy may change
end subroutine
