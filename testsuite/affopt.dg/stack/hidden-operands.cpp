// An address leaves the function through an operand that is neither a stored value nor an argument.
// flags: -std=c++20 -fchecking
// args: dump
#include "support/scrub.h"
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define KERNEL __attribute__((noipa)) static
#define HELPER __attribute__((noinline, noclone)) static

struct Handle {
    unsigned char bytes[sizeof(void *)];
};

struct Owner;
static Owner *registered;
static Handle kept;
static unsigned char digits[16];
static int *seen;

struct Owner {
    int *data = nullptr;
    Owner() { registered = this; }
    Owner(const Owner &) = delete;
};

struct Pair {
    long first, second, third;
};

HELPER void keep(Handle handle) { kept = handle; }
HELPER Owner make_owner() { return Owner(); }
HELPER void look() { seen = registered->data; }
HELPER Pair make_pair(long n) { return {n, n + 1, n + 2}; }
HELPER long total(const Pair *pair) { return pair->first + pair->third; }

KERNEL void cast_as_argument(int n)
{
    int *p = static_cast<int *>(std::malloc(400)); // no-remark: optimized
    p[0] = n;
    keep(std::bit_cast<Handle>(p));
}

KERNEL void holder_is_return_slot(int n)
{
    Owner owner = make_owner();
    owner.data = static_cast<int *>(std::malloc(400)); // remark: builds its result in the buffer
    owner.data[0] = n;
    look();
}

KERNEL void spelled_in_digits(int n)
{
    int *p = static_cast<int *>(std::malloc(400)); // remark: address is stored
    p[0] = n;
    auto address = reinterpret_cast<std::uintptr_t>(p);
    for (unsigned char &digit : digits) {
        digit = address & 15;
        address >>= 4;
    }
}

KERNEL long result_is_copied(long n)
{
    Pair *pair = static_cast<Pair *>(std::malloc(400)); // remark: optimized: affopt-stack
    *pair = make_pair(n);
    digits[0] = reinterpret_cast<std::uintptr_t>(pair) & 15;
    long sum = total(pair);
    std::free(pair);
    return sum;
}

static void show(int *p)
{
    scrub_stack();
    std::printf("%d\n", *p);
    std::free(p);
}

int main()
{
    cast_as_argument(1);
    show(std::bit_cast<int *>(kept));
    holder_is_return_slot(2);
    show(seen);
    spelled_in_digits(3);
    std::uintptr_t address = 0;
    for (int i = 16; i--;)
        address = address << 4 | digits[i];
    show(reinterpret_cast<int *>(address));
    std::printf("%ld\n", result_is_copied(4));
}
