/* Runs generated programs. Each input line is `SEED CALLS` and three sizes for each call. Each
   program runs in a process of its own and prints `SEED STATUS FAST FALLBACK CHECKSUM...`. */
#define _GNU_SOURCE
#include "driver.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PAGE = 4096,
    AREA = 16 << 20,
    MAX_ARRAYS = 24,
    MAX_CALLS = 64,
    TABLE = 2 * PAGE,
    MARGIN = 32,
    NOISE = 8191
};

struct array {
    char *start, *area_start, *area_end;
    long bytes;
    int element, shared;
};

struct report {
    unsigned long guard_counts[2];
    uint64_t checksums[MAX_CALLS];
};

static const long element_bytes[] = {1, 2, 4, sizeof(long), 4, 8};
static char *areas[MAX_ARRAYS + 1], *tables, *wrapping_area;
static char noise[DOUBLE + 1][NOISE * 8];
static struct array arrays[MAX_ARRAYS], retained;
static int array_count, odd_layouts, overlaps, coincides, has_threads;
static uint64_t state, checksum;
static long live_blocks;
unsigned long __affopt_guard_counts[2];

/* Counting blocks shows a leak, or a free of something that is not on the heap. */
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__ && !defined _OPENMP
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *malloc(size_t size)
{
    return counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return counted(__libc_calloc(count, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return counted(__libc_memalign(alignment, size));
}

void *realloc(void *block, size_t size)
{
    live_blocks -= block != NULL;
    return counted(__libc_realloc(block, size));
}

void free(void *block)
{
    live_blocks -= block != NULL;
    __libc_free(block);
}
#endif

static long below(long count)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return count > 0 ? (long)(state >> 33) % count : 0;
}

long oddity(long count)
{
    return odd_layouts && below(2) ? below(count) : 0;
}

long time_steps(void)
{
    return below(4) ? 2 + below(4) : below(2);
}

/* The thread sanitizer does not see libgomp's barriers. */
int thread_count(void)
{
    has_threads = 1;
#ifdef __SANITIZE_THREAD__
    return 1;
#else
    return overlaps || odd_layouts ? 1 : 2;
#endif
}

int in_place(void)
{
    return coincides;
}

unsigned scrambled(unsigned value)
{
    return value * 2654435761U >> 3;
}

void keep(unsigned long long value)
{
    checksum = (checksum ^ (checksum >> 32) ^ value) * 0x9e3779b97f4a7c15U;
}

/* Which NaN an operation gives depends on the order of its operands, which GCC may choose. */
void keep_real(double value)
{
    uint64_t bits = 1;
    if (!__builtin_isnan(value))
        memcpy(&bits, &value, sizeof bits);
    keep(bits);
}

void observe(int element, const void *data, long count)
{
    if (element >= FLOAT) {
        for (long i = 0; i < count; i++)
            keep_real(element == FLOAT ? ((const float *)data)[i] : ((const double *)data)[i]);
        return;
    }
    long bytes = count * element_bytes[element], done = 0;
    for (uint64_t word = 0; done + 8 <= bytes; done += 8) {
        memcpy(&word, (const char *)data + done, 8);
        keep(word);
    }
    while (done < bytes)
        keep(((const unsigned char *)data)[done++]);
}

/* The array and a margin on each side, in which a stray store shows. */
static long watched(const struct array *array, char **start)
{
    char *end = array->start + array->bytes + MARGIN;
    *start = array->start - MARGIN < array->area_start ? array->area_start : array->start - MARGIN;
    return (end > array->area_end ? array->area_end : end) - *start;
}

void observe_arguments(void)
{
    for (const struct array *array = arrays; array < arrays + array_count; array++) {
        char *start = NULL;
        long bytes = watched(array, &start);
        observe(array->element, start, bytes / element_bytes[array->element]);
    }
}

static void *add_filled(struct array array)
{
    if (array_count == MAX_ARRAYS || array.bytes > array.area_end - array.area_start)
        abort();
    char *start = NULL;
    long size = element_bytes[array.element];
    for (long left = watched(&array, &start); left > 0;) {
        long skip = below(NOISE / 2), step = (NOISE - skip) * size;
        step = step < left ? step : left;
        memcpy(start, noise[array.element] + skip * size, step);
        start += step, left -= step;
    }
    arrays[array_count++] = array;
    return array.start;
}

static int may_alias(int a, int b)
{
    return a == b || (a < FLOAT && b < FLOAT && (a == BYTE || b == BYTE));
}

/* Where an array of `bytes` starts, relative to `other`: the cases that a guard may get wrong. */
static long distance(const struct array *other, long bytes, long size)
{
    const long choices[] = {0,
                            size,
                            -size,
                            (below(17) - 8) * size,
                            other->bytes,
                            -bytes,
                            other->bytes - size,
                            size - bytes,
                            other->bytes - below(4) * size,
                            below(4) * size - bytes,
                            below(other->bytes),
                            -below(bytes)};
    return choices[below(sizeof choices / sizeof *choices)];
}

static int move_onto_another(struct array *array)
{
    const struct array *other = &arrays[below(array_count)];
    if (!array_count || !other->shared || !may_alias(other->element, array->element))
        return 0;
    long size = element_bytes[array->element];
    char *start = other->start + (coincides ? 0 : distance(other, array->bytes, size));
    start -= (uintptr_t)start % size;
    if (start < other->area_start || start + array->bytes > other->area_end)
        return 0;
    array->start = start;
    array->area_start = other->area_start;
    array->area_end = other->area_end;
    return 1;
}

void *place(int element, long count, int exclusive)
{
    long size = element_bytes[element];
    char *area = areas[array_count];
    struct array array = {area, area, area + AREA, count * size, element, !exclusive};
    for (int tries = overlaps && !exclusive ? (int)below(3) : 0; tries > 0; tries--)
        if (move_onto_another(&array))
            return add_filled(array);
    /* Next to a page that cannot be read, a load outside the array shows too. */
    if (overlaps)
        array.start += (AREA - array.bytes) / 2 / PAGE * PAGE + below(16) * size;
    else if (!count || below(3))
        array.start += AREA - array.bytes;
    return add_filled(array);
}

struct layout lay_out(int element, int rank, const long *extents, int may_be_negative)
{
    struct layout layout = {.offset = oddity(4)};
    long transposed = oddity(4) == 1, step = oddity(4) == 1 ? 2 : 1, span = 1, empty = 0;
    for (int i = 0; i < rank; i++) {
        int axis = transposed ? i : rank - 1 - i;
        long reach = (extents[axis] - 1) * step, kind = oddity(8);
        empty |= extents[axis] == 0;
        layout.stride[axis] = kind == 1 ? 0 : step;
        if (kind == 2 && may_be_negative && !empty) {
            layout.stride[axis] = -step;
            layout.offset += reach;
            span -= reach;
        }
        span += kind == 1 ? 0 : reach;
        step = step * extents[axis] + (kind == 3) - (kind == 4 && !empty);
    }
    layout.base = place(element, empty ? 0 : layout.offset + span, 0);
    return layout;
}

void *place_rows(int element, long rows, long columns)
{
    long size = element_bytes[element], pitch = (columns + below(3)) * size;
    char **table = (char **)(tables + (long)array_count * (TABLE + PAGE) + TABLE) - rows;
    char *first = place(element, rows * pitch / size, 0);
    for (long row = 0; row < rows; row++) {
        long other = oddity(row + 1) ? below(row) : row;
        table[row] = table[other];
        table[other] = first + row * pitch;
    }
    for (long left = overlaps && rows > 1 ? below(3) : 0; left > 0; left--) {
        long row = below(rows - 1), other = below(2) ? row + 1 : below(rows);
        table[other] = below(2) ? table[row] : first + row * pitch + below(columns) * size;
    }
    return table;
}

int *place_indices(long count, long limit)
{
    int *indices = place(INT, count, 1);
    for (long i = 0; i < count; i++)
        indices[i] = (int)below(limit);
    return indices;
}

void *place_wrapping(long count, unsigned *start)
{
    long before = wrapping_area ? oddity(count) : 0;
    *start = (unsigned)-before;
    if (!before)
        return place(BYTE, count, 0);
    char *top = wrapping_area + UINT32_MAX + 1;
    add_filled((struct array){top - before, top - AREA, top, before, BYTE, 0});
    return add_filled((struct array){wrapping_area, wrapping_area, wrapping_area + AREA, count});
}

void *descriptor_room(void)
{
    return areas[MAX_ARRAYS];
}

void *place_over(int element, long count, void *fields, long bytes)
{
    if (!overlaps)
        return place(element, count, 1);
    long size = element_bytes[element];
    char *start = (char *)fields + below(bytes / size) * size;
    arrays[array_count++] =
        (struct array){start, start, start + count * size, count * size, element, 0};
    return start;
}

void adopt_global(int element, void *global, long capacity, long count)
{
    long size = element_bytes[element];
    char *start = global;
    add_filled((struct array){start, start, start + capacity * size, count * size, element, 1});
}

void retain(int element, void *buffer, long count)
{
    if (retained.start)
        observe(retained.element, retained.start, retained.bytes / element_bytes[retained.element]);
    free(retained.start);
    retained = (struct array){buffer, NULL, NULL, count * element_bytes[element], element, 0};
}

void release(void *buffer)
{
    free(buffer);
}

__attribute__((noinline)) void scribble_on_stack(void)
{
    char junk[1 << 15];
    explicit_bzero(junk, sizeof junk);
}

static void run_calls(long seed, int calls, long sizes[][3], struct report *report)
{
    char name[32];
    (void)snprintf(name, sizeof name, "run_%ld", seed);
    void (*program)(long, long, long) = (void (*)(long, long, long))dlsym(RTLD_DEFAULT, name);
    setrlimit(RLIMIT_CPU, &(struct rlimit){5, 5});
    for (int call = 0; call < calls; call++) {
        state = (uint64_t)seed * MAX_CALLS + call;
        overlaps = call % 2;
        coincides = call % 4 == 3;
        odd_layouts = call % 3 == 2;
        array_count = 0, checksum = 0, live_blocks = 0;
        program(sizes[call][0], sizes[call][1], sizes[call][2]);
        scribble_on_stack();
        retain(BYTE, NULL, 0);
        observe_arguments();
        keep(has_threads ? 0 : live_blocks); /* libgomp keeps blocks of its own. */
        report->checksums[call] = checksum;
    }
    memcpy(report->guard_counts, __affopt_guard_counts, sizeof report->guard_counts);
}

static char *map(size_t bytes, int protection, int sharing)
{
    char *start = mmap(NULL, bytes, protection, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        perror("mmap");
        exit(1);
    }
    return start;
}

static void prepare(void)
{
    mallopt(M_PERTURB, 0x5a);
    mallopt(M_MMAP_THRESHOLD, AREA);
    mallopt(M_TRIM_THRESHOLD, 4 * AREA);
    for (int i = 0; i <= MAX_ARRAYS; i++) {
        areas[i] = map(AREA + 2 * PAGE, PROT_NONE, MAP_PRIVATE) + PAGE;
        mprotect(areas[i], AREA, PROT_READ | PROT_WRITE);
    }
    tables = map((size_t)MAX_ARRAYS * (TABLE + PAGE), PROT_NONE, MAP_PRIVATE);
    for (long i = 0; i < MAX_ARRAYS; i++)
        mprotect(tables + i * (TABLE + PAGE), TABLE, PROT_READ | PROT_WRITE);
#if SIZE_MAX > UINT32_MAX
    wrapping_area = map((size_t)UINT32_MAX + 1 + AREA, PROT_NONE, MAP_PRIVATE);
    mprotect(wrapping_area, AREA, PROT_READ | PROT_WRITE);
    mprotect(wrapping_area + UINT32_MAX + 1 - AREA, AREA, PROT_READ | PROT_WRITE);
#endif
    for (long i = 0; i < NOISE; i++) {
        double wide = (double)(below(1 << 30) - (1 << 29)) / 3e8;
        float narrow = (float)wide;
        memcpy(noise[DOUBLE] + 8 * i, &wide, 8);
        memcpy(noise[FLOAT] + 4 * i, &narrow, 4);
    }
    for (int element = BYTE; element < FLOAT; element++)
        for (size_t i = 0; i < sizeof noise[0]; i++)
            noise[element][i] = (char)below(256);
}

static void run_line(char *line, struct report *report)
{
    long seed = strtol(line, &line, 10), sizes[MAX_CALLS][3] = {{0}};
    int calls = (int)strtol(line, &line, 10), status = 0;
    for (int i = 0; i < 3 * calls; i++)
        sizes[i / 3][i % 3] = strtol(line, &line, 10);
    *report = (struct report){0};
    if (fork() == 0) {
        run_calls(seed, calls, sizes, report);
        exit(0);
    }
    wait(&status);
    printf("%ld %d %lu %lu", seed, status, report->guard_counts[0], report->guard_counts[1]);
    for (int call = 0; call < calls; call++)
        printf(" %llx", (unsigned long long)report->checksums[call]);
    printf("\n");
    (void)fflush(stdout);
}

int main(void)
{
    prepare();
    struct report *report = (void *)map(sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED);
    for (char line[4096]; fgets(line, sizeof line, stdin);)
        run_line(line, report);
    return 0;
}
