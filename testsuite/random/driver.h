/* What a generated program may ask of the driver. It includes nothing, to compile quickly. */
enum element {
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE
};

struct layout {
    void *base;
    long offset, stride[3];
};

/* A number below `count`. It is 0, the ordinary case, in most calls. */
long oddity(long count);
/* From 0 to 5. */
long time_steps(void);
/* For a parallel loop: 1 in calls where elements may coincide. */
int thread_count(void);
/* Whether this call passes one array for two arguments, as in `add(a, a, b)`. */
int in_place(void);
/* A filled array. Unless exclusive, it may overlap or touch an earlier one of this call. */
void *place(int element, long count, int exclusive);
/* An array whose strides are ordinary, padded, stepped, transposed, zero or negative. */
struct layout lay_out(int element, int rank, const long *extents, int may_be_negative);
/* A table of pointers to rows, which may be out of order, repeat or overlap. */
void *place_rows(int element, long rows, long columns);
int *place_indices(long count, long below);
/* Bytes for the indices `(unsigned)(i + *start)`, which may wrap round. */
void *place_wrapping(long count, unsigned *start);
/* Room for a descriptor, and an array that may begin among its `bytes` of `fields`. */
void *descriptor_room(void);
void *place_over(int element, long count, void *fields, long bytes);
void adopt_global(int element, void *global, long capacity, long count);

/* These feed the call's checksum. */
void keep(unsigned long long value);
void keep_real(double value);
void observe(int element, const void *data, long count);
void observe_arguments(void);
/* Reads the buffer, and frees it, only after the program has returned. */
void retain(int element, void *buffer, long count);
void release(void *buffer);
void scribble_on_stack(void);
__attribute__((const)) unsigned scrambled(unsigned value);

extern unsigned long __affopt_guard_counts[2];
