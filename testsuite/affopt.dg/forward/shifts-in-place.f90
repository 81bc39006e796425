! A nest that overwrites what it shifts puts its results into one temporary, and the others go.
module kernels
  implicit none
contains
  subroutine diffuse(n, m, u)
    integer, intent(in) :: n, m
    integer, intent(inout) :: u(n, m)
    u = (u + cshift(u, 1, 2) + cshift(u, -1, 1)) / 3 ! remark: forward: reads of .* its allocation is gone
  end subroutine

  ! Each element needs the new one before it.
  subroutine recurrence(n, u)
    integer, intent(in) :: n
    integer, intent(inout) :: u(0:n)
    integer :: left(n), right(n), i
    left = cshift(u(1:), -1) ! no-remark: forward: reads of
    right = cshift(u(1:), 1)
    do i = 1, n
      u(i) = (u(i - 1) + left(i) + right(i)) / 3
    end do
  end subroutine

  ! The same, where `w` is `u` under another name.
  subroutine aliased(n, u, w)
    integer, intent(in) :: n
    integer, target :: u(n), w(n)
    integer :: left(n), right(n), i
    left = cshift(u, -1) ! remark: forward: reads of
    right = cshift(u, 1)
    do i = 1, n
      u(i) = (w(i) + left(i) + right(i)) / 3
    end do
  end subroutine

  ! No temporary is free to take the results.
  subroutine read_later(n, u, total)
    integer, intent(in) :: n
    integer, intent(inout) :: u(n), total(n)
    integer :: left(n), right(n)
    left = cshift(u, -1) ! no-remark: forward: reads of
    right = cshift(u, 1)
    u = (left + right) / 2
    total = total + left(n:1:-1) - right(n:1:-1)
  end subroutine

  subroutine read_again(n, m, u)
    integer, intent(in) :: n, m
    integer, intent(inout) :: u(n, m)
    integer :: left(n), right(n), j
    left = cshift(u(:, 1), -1) ! no-remark: forward: reads of
    right = cshift(u(:, 1), 1)
    do j = 1, m
      u(:, j) = (left + right) / 2 + j
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  integer, parameter :: sizes(4) = [0, 1, 2, 50]
  integer, target, save :: u(0:2500), w(2500)
  integer, pointer :: same(:)
  integer :: k, n, i
  same => u
  do k = 1, 4
    n = sizes(k)
    u = [(mod(i * 37, 1001), i = 0, 2500)]
    call diffuse(n, n, u)
    call recurrence(n * n, u)
    call aliased(n * n, u, w)
    call aliased(n * n, u(1:), same)
    call read_later(n * n, u, w)
    print *, sum(int(u(1:) + w, 8) * [(i, i = 1, 2500)])
    call read_again(n, max(n, 1), u)
    print *, sum(int(u(1:), 8) * [(i, i = 1, 2500)])
  end do
end program
