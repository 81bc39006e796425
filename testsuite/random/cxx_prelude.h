// What generated C++ programs share. It follows driver.h in each unit.
#include <new>
#include <vector>

using std::size_t;
#define CALLER extern "C" void

template <class T> using Rows = std::vector<std::vector<T>>;

template <class V> __attribute__((noipa, cold)) V *filled(int element, long count)
{
    V *made = new V(count);
    const void *noise = place(element, count, 1);
    if (count)
        __builtin_memcpy(&(*made)[0], noise, count * sizeof(*made)[0]);
    return made;
}

template <class V> __attribute__((noipa, cold)) void retire(int element, V *vector)
{
    keep(vector->size());
    if (vector->size())
        observe(element, &(*vector)[0], vector->size());
    delete vector;
}

template <class T>
__attribute__((noipa, cold)) Rows<T> *filled_rows(int element, long rows, long columns)
{
    const T *noise = static_cast<T *>(place(element, rows * columns, 1));
    auto *made = new Rows<T>(rows);
    for (long row = 0; row < rows; row++)
        (*made)[row] = std::vector<T>(noise + row * columns, noise + (row + 1) * columns);
    return made;
}

template <class T> __attribute__((noipa, cold)) void retire_rows(int element, Rows<T> *rows)
{
    for (const auto &row : *rows)
        observe(element, row.data(), row.size());
    delete rows;
}

template <class T> struct Matrix {
    T *data;
    size_t rows, columns;

    T &operator()(size_t row, size_t column)
    {
        return data[row * columns + column];
    }
};

struct Arena {
    alignas(16) unsigned char bytes[256];
    size_t used;

    __attribute__((noipa)) void *take(size_t size)
    {
        return used + size > sizeof bytes ? nullptr : bytes + (used += size) - size;
    }
};

__attribute__((noipa)) void *operator new(size_t size, Arena &arena,
                                          const std::nothrow_t &) noexcept
{
    return arena.take(size);
}
