#include "buffer/library.h"

#include "options/words.h"

#include <stdlib.h>
#include <string.h>

/* Names lack the prefixes and suffixes below. Whatever may run the program's code is left out,
   and so counts as unknown: raise, dlopen, ftw, pthread_once, OpenMP's barriers. */
struct group {
    const char *shape, *names;
};

static const struct group returning[] = {
    /* Memory and strings. */
    {"Ws..", "memcpy memmove mempcpy wmemcpy wmemmove wmempcpy"},
    {"W...", "memset wmemset strcpy stpcpy strncpy stpncpy wcscpy wcpcpy wcsncpy memccpy"},
    {"w...", "bzero explicit_bzero strlcpy strxfrm mbstowcs wcstombs mbrtowc mbtowc wcrtomb wctomb "
             "strftime"},
    {"w", "prefetch object_size dynamic_object_size constant_p"},
    {"r...", "strcat strncat wcscat wcsncat strchr strrchr strchrnul index rindex memchr memrchr "
             "rawmemchr memmem strstr strcasestr strpbrk wcschr wcsrchr wcsstr wcspbrk wmemchr "
             "basename xpg_basename dirname mkdtemp gettext"},
    {".r", "dgettext dcgettext"},
    {"Ww", "assume_aligned"},
    {"t.D", "strtok_r wcstok"},
    {"k.", "strtok"},
    {"D.", "strsep"},
    {"....", "strlen strnlen strcmp strncmp strcasecmp strncasecmp strcoll strverscmp strspn "
             "strcspn strlcat memcmp bcmp memcmp_eq strcmp_eq strncmp_eq bcopy swab wcslen wcsnlen "
             "wcscmp wcsncmp wcscasecmp wcsncasecmp wcscoll wcsspn wcscspn wmemcmp wcswidth mblen "
             "mbrlen strdup strndup wcsdup atoi atol atoll atof fnmatch getenv secure_getenv "
             "setenv unsetenv"},
    {"pw", "strtol strtoul strtoll strtoull strtoimax strtoumax strtod strtof strtold wcstol "
           "wcstoul wcstod"},
    {"q..C", "qsort"},
    {"QQ..C", "bsearch"},
    /* Formatting in memory. */
    {"wf", "sprintf asprintf"},
    {"w.f", "snprintf asprintf_chk"},
    {"w..f", "sprintf_chk"},
    {"w...f", "snprintf_chk"},
    {"w.", "vsprintf vasprintf"},
    {"w..", "vsnprintf vasprintf_chk"},
    {"w...", "vsprintf_chk"},
    {"w....", "vsnprintf_chk"},
    {"..w*", "sscanf"},
    /* The state of streams, and system calls that do not wait. */
    {"", "feof ferror clearerr fileno setvbuf setbuf flockfile funlockfile"},
    {"kw...", "fstat getgroups clock_gettime"},
    {"k....", "unlinkat mkdirat faccessat bind"},
    {".w..", "stat lstat readlink statvfs"},
    {"k.w", "fstatat readlinkat"},
    {".W", "realpath"},
    {"W..", "getcwd"},
    {"w.", "gethostname gettimeofday time pipe"},
    {"..", "access unlink rmdir mkdir chdir chmod chown lchown link symlink truncate utime utimes "
           "mkfifo mknod execv execvp remove rename"},
    {"", "lseek ftruncate fchmod fchown dup dup2 isatty getpid getuid geteuid getgid getegid "
         "sysconf umask clock"},
    /* Whatever these are given stays suspect. */
    {"", "malloc calloc realloc reallocarray aligned_alloc posix_memalign memalign free "
         "malloc_usable_size mmap munmap errno_location ctype_b_loc ctype_tolower_loc "
         "ctype_toupper_loc strerror putenv rand srand random srandom drand48 lrand48 rand_r "
         "tolower toupper wcwidth localtime localtime_r gmtime gmtime_r mktime difftime "
         "pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock pthread_self alloca "
         "alloca_with_align alloca_with_align_and_max stack_save stack_restore va_start va_end "
         "va_copy eh_pointer eh_filter eh_copy_values cxa_allocate_exception cxa_free_exception "
         "cxa_begin_catch cxa_guard_acquire cxa_guard_release cxa_guard_abort lgamma lgammaf "
         "lgammal gamma gammaf unreachable trap abort exit _exit _Exit assert_fail "
         "stack_chk_fail _ZSt9terminatev"},
    {"kww", "frexp frexpf frexpl modf modff modfl sincos sincosf sincosl lgamma_r"},
    {"", "omp_get_thread_num omp_get_num_threads omp_get_max_threads omp_get_wtime "
         "GOMP_atomic_start GOMP_atomic_end GOMP_critical_start GOMP_critical_end "
         "GOMP_critical_name_start GOMP_critical_name_end GOMP_single_start GOMP_loop_end_nowait "
         "GOMP_loop_dynamic_start GOMP_loop_dynamic_next GOMP_loop_nonmonotonic_dynamic_start "
         "GOMP_loop_nonmonotonic_dynamic_next GOMP_loop_nonmonotonic_guided_start "
         "GOMP_loop_nonmonotonic_guided_next"},
    /* Fortran's run-time library. */
    {"", "_gfortran_os_error_at _gfortran_runtime_error "
         "_gfortran_runtime_error_at _gfortran_stop_string _gfortran_stop_numeric "
         "_gfortran_error_stop_string _gfortran_error_stop_numeric _gfortran_pow_i4_i4 "
         "_gfortran_pow_r8_i8 _gfortran_set_args _gfortran_set_options _gfortran_system_clock_4 "
         "_gfortran_system_clock_8 _gfortran_cpu_time_4 _gfortran_cpu_time_8"},
    {".*", "_gfortran_concat_string _gfortran_compare_string _gfortran_string_len_trim "
           "_gfortran_string_index _gfortran_string_scan _gfortran_string_verify _gfortran_adjustl "
           "_gfortran_adjustr _gfortran_random_r4 _gfortran_random_r8"},
    {"d", "_gfortran_size0 _gfortran_arandom_r4 _gfortran_arandom_r8"},
    {"D", "_gfortran_internal_pack"},
    {"d.", "_gfortran_internal_unpack"},
    {"ddd", "_gfortran_matmul_r4 _gfortran_matmul_r8 _gfortran_matmul_c4 _gfortran_matmul_c8 "
            "_gfortran_matmul_i4 _gfortran_matmul_i8"},
    {"dd..", "_gfortran_cshift0_4 _gfortran_cshift0_8 _gfortran_spread"},
    {"dd...", "_gfortran_eoshift0_4 _gfortran_eoshift0_8"},
    {"dddd", "_gfortran_pack _gfortran_reshape_r4 _gfortran_reshape_r8 _gfortran_reshape_4 "
             "_gfortran_reshape_8"},
};

/* The cancellation points of POSIX. */
static const struct group cancellable[] = {
    /* Streams. A stream with the program's own callbacks is taken not to recurse through them. */
    {"f", "printf"},
    {"kf", "fprintf dprintf syslog printf_chk"},
    {"kkf", "fprintf_chk dprintf_chk syslog_chk"},
    {".", "vprintf vsyslog puts fputs fputws perror"},
    {"k.", "vfprintf vprintf_chk"},
    {"kk.", "vfprintf_chk"},
    {"w...", "fread"},
    {"k.w*", "fscanf"},
    {".w*", "scanf"},
    {"W..", "fgets fgetws"},
    {"...", "fwrite fopen freopen popen"},
    {"", "fclose pclose fflush fseek fseeko ftell ftello rewind fputc putc putchar fgetc getc "
         "getchar ungetc overflow uflow fdopen tmpfile getline getdelim"},
    /* System calls. */
    {"kw...", "read pread recv"},
    {"k....", "write pwrite send sendto openat connect"},
    {"w.", "poll getrandom"},
    {"..", "open creat mkstemp opendir system getpwnam getgrnam nanosleep"},
    {"", "close closedir readdir fsync fcntl sleep usleep"},
    /* Fortran's output. A transfer may be asynchronous, so it keeps its data. */
    {"", "_gfortran_st_write _gfortran_st_write_done _gfortran_transfer_integer_write "
         "_gfortran_transfer_real_write _gfortran_transfer_complex_write "
         "_gfortran_transfer_logical_write _gfortran_transfer_character_write "
         "_gfortran_transfer_array_write"},
};

/* Families of functions that keep what they are given, but call nothing. */
static const char *const inert_prefixes[] = {"__atomic_", "__sync_", "__ubsan_handle_", "__gcov_",
                                             "__sanitizer_cov_"};
static const char *const runtime_prefixes[] = {"_gfortran_", "__cxa_", "_ZSt", "omp_get_"};
static const char *const prefixes[] = {"__isoc99_", "__isoc23_", "__"};
static const char *const suffixes[] = {"_chk", "_unlocked", "_2", "64"};

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    TABLE_SIZE = 1024 /* over twice the number of names */
};

static struct entry {
    struct ao_word name;
    const char *shape;
    bool may_cancel;
} table[TABLE_SIZE];

/* The entry that has `name`, or else the empty one where it belongs. */
static struct entry *entry_for(struct ao_word name)
{
    unsigned hash = 0;
    for (size_t i = 0; i < name.length; i++)
        hash = hash * 31 + (unsigned char)name.text[i];
    for (;; hash++) {
        struct entry *entry = &table[hash % TABLE_SIZE];
        if (!entry->shape || (entry->name.length == name.length &&
                              !memcmp(entry->name.text, name.text, name.length)))
            return entry;
    }
}

static void add_groups(const struct group *groups, size_t count, bool may_cancel)
{
    for (size_t i = 0; i < count; i++) {
        struct ao_word rest = ao_word_of(groups[i].names);
        for (struct ao_word name; ao_word_next(&rest, &name);)
            *entry_for(name) = (struct entry){name, groups[i].shape, may_cancel};
    }
}

static void fill_table(void)
{
    static bool is_filled;
    if (is_filled)
        return;
    add_groups(returning, COUNT(returning), false);
    add_groups(cancellable, COUNT(cancellable), true);
    is_filled = true;
}

static size_t prefix_length(const char *symbol, const char *const *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strncmp(symbol, choices[i], strlen(choices[i])))
            return strlen(choices[i]);
    return 0;
}

static const struct entry *look_up(const char *symbol)
{
    fill_table();
    struct ao_word name = ao_word_of(symbol + prefix_length(symbol, prefixes, COUNT(prefixes)));
    for (size_t i = 0; i < COUNT(suffixes) && !entry_for(name)->shape; i++) {
        size_t length = strlen(suffixes[i]);
        if (name.length > length && !memcmp(name.text + name.length - length, suffixes[i], length))
            name.length -= length;
    }
    return entry_for(name);
}

const char *ao_library_shape(const char *symbol)
{
    return prefix_length(symbol, inert_prefixes, COUNT(inert_prefixes)) ? ""
                                                                        : look_up(symbol)->shape;
}

bool ao_library_may_cancel(const char *symbol)
{
    return look_up(symbol)->may_cancel;
}

bool ao_library_is_runtime(const char *symbol)
{
    return prefix_length(symbol, runtime_prefixes, COUNT(runtime_prefixes));
}

enum ao_role ao_library_role(const char *shape, int position)
{
    for (int i = 0; shape[i]; i++) {
        if (shape[i] == AO_ROLE_REPEAT)
            return shape[i - 1];
        if (shape[i] == AO_ROLE_FORMAT)
            return i == position ? AO_ROLE_READ : AO_ROLE_PRINTED;
        if (i == position)
            return shape[i];
    }
    return AO_ROLE_KEPT;
}

static int position_of(const char *shape, enum ao_role role)
{
    const char *found = strchr(shape, role);
    return found ? (int)(found - shape) : -1;
}

int ao_library_comparator(const char *shape)
{
    return position_of(shape, AO_ROLE_COMPARATOR);
}

int ao_library_format(const char *shape)
{
    return position_of(shape, AO_ROLE_FORMAT);
}
