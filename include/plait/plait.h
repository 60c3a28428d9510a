/* plait: data-parallel primitives for C. The manual is docs/c-interface.md.
 *
 * Every call returns when its work is done. None prints, exits or aborts. */
#ifndef PLAIT_PLAIT_H
#define PLAIT_PLAIT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PLAIT_VERSION "0.1.0"

#define PLAIT_API __attribute__((visibility("default")))

#ifdef __cplusplus
#include <initializer_list>
#include <type_traits>
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum plait_status {
    PLAIT_OK = 0,
    PLAIT_ERROR_ARGUMENT,  /* the call is malformed; nothing changed */
    PLAIT_ERROR_PROGRAM,   /* the text is wrong, past a limit, or at odds with the bindings */
    PLAIT_ERROR_LENGTH,    /* arrays that share rows differ in length */
    PLAIT_ERROR_TOO_SHORT, /* an output has no room; its count holds the room needed */
    PLAIT_ERROR_FAULT,     /* the data caused a fault, such as a division by zero */
    PLAIT_ERROR_MEMORY,    /* the host or the device is out of memory */
    PLAIT_ERROR_DEVICE     /* the device is missing or failed */
} plait_status;

/* The message of this thread's last failed call. */
PLAIT_API const char *plait_error(void);
PLAIT_API const char *plait_version(void);

/* ---- Types ---- */

typedef enum plait_type {
    PLAIT_BOOL,
    PLAIT_I8,
    PLAIT_I16,
    PLAIT_I32,
    PLAIT_I64,
    PLAIT_U8,
    PLAIT_U16,
    PLAIT_U32,
    PLAIT_U64,
    PLAIT_F32,
    PLAIT_F64,
    PLAIT_TYPE_COUNT
} plait_type;

/* The name that programs use, such as "f32"; NULL for a value that is no type. */
PLAIT_API const char *plait_type_name(plait_type type);
/* Bytes per element; 0 for a value that is no type. */
PLAIT_API size_t plait_type_size(plait_type type);

/* ---- Contexts and devices ---- */

typedef struct plait_context plait_context;

typedef struct plait_options {
    size_t size; /* sizeof(plait_options), so that the struct can grow */
    int threads; /* 0: $PLAIT_THREADS, else OpenMP's default */
    /* A CUstream or cudaStream_t of the device's primary context. Calls run on it, after the work
     * already there. NULL: a stream of plait's, which runs after the default stream's work. */
    void *cuda_stream;
    /* The most device memory, in bytes, that the context holds at once. 0: all that there is. */
    size_t device_memory_cap;
} plait_options;

/* `device` is "auto", "serial", "cpu", "cuda", "opencl", or one of the last two with ":N".
 * NULL: $PLAIT_DEVICE, else "auto". */
PLAIT_API plait_status plait_open(const char *device, plait_context **context);
PLAIT_API plait_status plait_open_with(const char *device, const plait_options *options,
                                       plait_context **context);
/* Arrays and prepared programs stay usable after it. NULL is allowed. */
PLAIT_API void plait_close(plait_context *context);

typedef struct plait_device_info {
    char name[24];         /* what plait_open takes */
    char description[232]; /* the hardware, or why the device is unavailable */
    bool available;
} plait_device_info;

/* Fills at most `capacity` entries and sets `*count` to how many there are. Loads GPU drivers. */
PLAIT_API plait_status plait_devices(plait_device_info *devices, size_t capacity, size_t *count);

typedef enum plait_counter {
    PLAIT_BYTES_UPLOADED,   /* elements copied to the context's GPU */
    PLAIT_BYTES_DOWNLOADED, /* elements copied from it */
    PLAIT_PASSES,           /* passes over rows; arithmetic on scalars alone is not counted */
    PLAIT_PLANS_BUILT,      /* programs parsed and planned */
    PLAIT_KERNELS_COMPILED, /* GPU kernels compiled */
    PLAIT_SCRATCH_PEAK,     /* the most working memory, in bytes, that one call has used */
    PLAIT_KERNELS_LOADED,   /* GPU kernels found in the disk cache instead */
    PLAIT_DEVICE_PEAK,      /* the most device memory, in bytes, held at once */
    PLAIT_PINNED_PEAK,      /* the same for the pinned host memory that streaming uses */
    PLAIT_COUNTER_COUNT
} plait_counter;

/* The counter's value since the context was opened. */
PLAIT_API uint64_t plait_read_counter(const plait_context *context, plait_counter counter);

/* Host memory that the context's GPU reads and writes directly, so that spans in it skip a copy.
 * On other devices it is ordinary memory. Free it before closing the context. */
PLAIT_API plait_status plait_pinned_new(plait_context *context, size_t bytes, void **memory);
/* NULL is allowed. */
PLAIT_API void plait_pinned_free(plait_context *context, void *memory);

/* ---- The disk cache of compiled GPU kernels ---- */

typedef struct plait_cache_info {
    char folder[4096]; /* empty if there is no cache */
    uint64_t entries, bytes, max_bytes;
} plait_cache_info;

PLAIT_API plait_status plait_cache_describe(plait_cache_info *info);
PLAIT_API plait_status plait_cache_clear(void);

/* ---- Data ---- */

typedef struct plait_array plait_array;

typedef enum plait_form {
    PLAIT_FORM_SPAN = 1,
    PLAIT_FORM_DEVICE_SPAN,
    PLAIT_FORM_SECTION,
    PLAIT_FORM_SCALAR,
    PLAIT_FORM_NUMBER
} plait_form;

/* Describes an input or output. Make one with the functions and macros below. */
typedef struct plait_data {
    union {
        void *address; /* a span's first element */
        struct {
            plait_array *array;
            size_t offset;
        } section;
        unsigned char value[16]; /* a scalar or a number */
    } at;
    size_t count;
    ptrdiff_t stride; /* bytes from one element to the next */
    uint8_t type;     /* a plait_type */
    uint8_t form;     /* a plait_form */
    uint8_t read_only;
    uint8_t reserved[5]; /* zero */
} plait_data;

/* These are macros so that arguments are built in place. Returned from inline functions, they are
 * copied in pieces that stall the processor for longer than a small call takes. */
#ifdef __cplusplus
#define PLAIT_MAKE_(type, ...) (type{__VA_ARGS__})
#else
#define PLAIT_MAKE_(type, ...) ((type){__VA_ARGS__})
#endif
#define PLAIT_DATA_(form, type, first, count, stride, read_only)                     \
    PLAIT_MAKE_(plait_data, {(void *)(first)}, (size_t)(count), (ptrdiff_t)(stride), \
                (uint8_t)(type), (form), (read_only), {0})

static inline plait_data plait_make_value_(plait_form form, plait_type type, const void *value,
                                           size_t size) {
    plait_data data = PLAIT_DATA_((uint8_t)form, type, NULL, 1, 0, true);
    memcpy(data.at.value, value, size);
    return data;
}

/* For types known only at run time. `stride` is in bytes and may be negative. */
static inline plait_data plait_strided(plait_type type, const void *first, size_t count,
                                       ptrdiff_t stride) {
    return PLAIT_DATA_(PLAIT_FORM_SPAN, type, first, count, stride, false);
}
static inline plait_data plait_span(plait_type type, const void *first, size_t count) {
    return plait_strided(type, first, count, (ptrdiff_t)plait_type_size(type));
}
static inline plait_data plait_device_span(plait_type type, const void *first, size_t count) {
    return PLAIT_DATA_(PLAIT_FORM_DEVICE_SPAN, type, first, count, plait_type_size(type), false);
}
static inline plait_data plait_scalar(plait_type type, const void *value) {
    return plait_make_value_(PLAIT_FORM_SCALAR, type, value, plait_type_size(type));
}

/* Numbers have no type of their own: like literals, they take the other operand's. */
static inline plait_data plait_integer(int64_t value) {
    return plait_make_value_(PLAIT_FORM_NUMBER, PLAIT_I64, &value, sizeof value);
}
static inline plait_data plait_unsigned(uint64_t value) {
    return plait_make_value_(PLAIT_FORM_NUMBER, PLAIT_U64, &value, sizeof value);
}
static inline plait_data plait_real(double value) {
    return plait_make_value_(PLAIT_FORM_NUMBER, PLAIT_F64, &value, sizeof value);
}

#define PLAIT_SPAN(first, count) PLAIT_STRIDED(first, count, sizeof *(first))
#define PLAIT_FIELD(structs, member, count) \
    PLAIT_STRIDED(&(structs)->member, count, sizeof *(structs))
#define PLAIT_STRIDED(first, count, bytes) PLAIT_MEMORY_(PLAIT_FORM_SPAN, first, count, bytes)
#define PLAIT_DEVICE_SPAN(first, count) \
    PLAIT_MEMORY_(PLAIT_FORM_DEVICE_SPAN, first, count, sizeof *(first))
#define PLAIT_SCALAR(value) PLAIT_SCALAR_(value)

/* ---- Arrays: memory whose copies on the host and on devices plait keeps coherent ---- */

/* An array of zeros. */
PLAIT_API plait_status plait_array_new(plait_type type, size_t count, plait_array **array);
/* An array over a contiguous host span, which must outlive it. */
PLAIT_API plait_status plait_array_wrap(plait_data span, plait_array **array);
/* Syncs a wrapped array first, and frees it even if that fails. NULL is allowed. */
PLAIT_API plait_status plait_array_free(plait_array *array);
PLAIT_API plait_type plait_array_type(const plait_array *array);
PLAIT_API size_t plait_array_count(const plait_array *array);
/* The host copy: plait_sync before reading it, plait_refresh after writing it. */
PLAIT_API void *plait_array_memory(const plait_array *array);

PLAIT_API plait_data plait_whole(plait_array *array);
PLAIT_API plait_data plait_part(plait_array *array, size_t offset, size_t count);

/* Makes the host copy of a section current. */
PLAIT_API plait_status plait_sync(plait_data section);
/* Says that the caller has written the host copy of a section. */
PLAIT_API plait_status plait_refresh(plait_data section);
/* Says that a section's contents are not needed, so that they are never moved. */
PLAIT_API plait_status plait_discard(plait_data section);

/* ---- Programs ---- */

#define PLAIT_MAX_BINDINGS 64
#define PLAIT_MAX_NAME 63

typedef enum plait_role { PLAIT_ROLE_IN = 1, PLAIT_ROLE_OUT, PLAIT_ROLE_OUT_NEW } plait_role;

/* Binds a name of the program. Make one with plait_in, plait_out or plait_out_new. */
typedef struct plait_arg {
    const char *name;
    plait_data data;
    size_t *count;
    plait_array **created;
    plait_role role;
} plait_arg;

#define plait_in(name, ...) PLAIT_MAKE_(plait_arg, (name), __VA_ARGS__, NULL, NULL, PLAIT_ROLE_IN)
/* Takes a plait_data and then a `size_t *` which, unless NULL, receives the number of elements
 * written, or needed. */
#define plait_out(name, ...) PLAIT_MAKE_(plait_arg, (name), __VA_ARGS__, NULL, PLAIT_ROLE_OUT)
/* On success `*created` is a new array of the result's own type and length, for the caller to
 * free. On failure it is left alone. */
#define plait_out_new(name, created)                                                            \
    PLAIT_MAKE_(plait_arg, (name), PLAIT_DATA_(PLAIT_FORM_SECTION, 0, NULL, 0, 0, false), NULL, \
                (created), PLAIT_ROLE_OUT_NEW)

PLAIT_API plait_status plait_run(plait_context *context, const char *text, const plait_arg *args,
                                 size_t arg_count);
#define PLAIT_RUN(context, text, ...) PLAIT_RUN_(context, text, __VA_ARGS__)

typedef struct plait_program plait_program;

/* Plans `text` for bindings of these names, order and types. Their data is not read. */
PLAIT_API plait_status plait_prepare(plait_context *context, const char *text,
                                     const plait_arg *args, size_t arg_count,
                                     plait_program **program);
/* plait_run without the look-up, as long as the bindings are like those prepared for. */
PLAIT_API plait_status plait_execute(plait_program *program, const plait_arg *args,
                                     size_t arg_count);
/* NULL is allowed. */
PLAIT_API void plait_program_free(plait_program *program);

typedef struct plait_result_info {
    char name[PLAIT_MAX_NAME + 1];
    plait_type type;
    bool is_scalar;
    bool is_read;            /* a later statement uses it */
    uint64_t elementwise_of; /* bit i: it has the rows of input i, with only maps between */
} plait_result_info;

/* Lists the names that `text` assigns, given only its inputs. Fills at most `capacity` entries
 * and sets `*count` to how many there are. */
PLAIT_API plait_status plait_describe(const char *text, const plait_arg *inputs, size_t input_count,
                                      plait_result_info *results, size_t capacity, size_t *count);

/* ---- One primitive at a time ---- */

typedef enum plait_op {
    PLAIT_SUM,
    PLAIT_PRODUCT,
    PLAIT_MIN,
    PLAIT_MAX,
    PLAIT_AND,
    PLAIT_OR,
    PLAIT_XOR
} plait_op;

PLAIT_API plait_status plait_scan(plait_context *context, plait_op op, plait_data in,
                                  plait_data out);
PLAIT_API plait_status plait_exscan(plait_context *context, plait_op op, plait_data in,
                                    plait_data out);
/* Writes the first element of `out`. */
PLAIT_API plait_status plait_reduce(plait_context *context, plait_op op, plait_data in,
                                    plait_data out);
/* Keeps the non-zero elements, in order. `kept` may be NULL. */
PLAIT_API plait_status plait_compact(plait_context *context, plait_data in, plait_data out,
                                     size_t *kept);
/* Both are stable, ascending and in place, with NaN last. Each value moves with its key. */
PLAIT_API plait_status plait_sort(plait_context *context, plait_data keys);
PLAIT_API plait_status plait_sort_pairs(plait_context *context, plait_data keys, plait_data values);

/* ---- How the macros find a C type's plait_type. Names that end in _ are private. ---- */

#define PLAIT_CHAR_ (CHAR_MIN < 0 ? PLAIT_I8 : PLAIT_U8)
#define PLAIT_C_TYPES_(X)                                               \
    X(bool, bool_, PLAIT_BOOL)                                          \
    X(char, char_, PLAIT_CHAR_)                                         \
    X(signed char, schar_, PLAIT_I8)                                    \
    X(short, short_, PLAIT_I16)                                         \
    X(int, int_, PLAIT_I32)                                             \
    X(long, long_, sizeof(long) == 8 ? PLAIT_I64 : PLAIT_I32)           \
    X(long long, llong_, PLAIT_I64)                                     \
    X(unsigned char, uchar_, PLAIT_U8)                                  \
    X(unsigned short, ushort_, PLAIT_U16)                               \
    X(unsigned int, uint_, PLAIT_U32)                                   \
    X(unsigned long, ulong_, sizeof(long) == 8 ? PLAIT_U64 : PLAIT_U32) \
    X(unsigned long long, ullong_, PLAIT_U64)                           \
    X(float, float_, PLAIT_F32)                                         \
    X(double, double_, PLAIT_F64)

#define PLAIT_MEMORY_(form, first, count, bytes) \
    PLAIT_DATA_(form, PLAIT_TYPE_OF_(first), first, count, bytes, PLAIT_IS_CONST_(first))

#ifdef __cplusplus
} /* extern "C" */

template <class T> struct plait_type_of_;
#define PLAIT_TRAIT_(c_type, tag, type) \
    template <> struct plait_type_of_<c_type> : std::integral_constant<plait_type, type> {};
PLAIT_C_TYPES_(PLAIT_TRAIT_)

template <class T> inline plait_data plait_scalar_of_(T value) {
    return plait_make_value_(PLAIT_FORM_SCALAR, plait_type_of_<T>::value, &value, sizeof value);
}
inline plait_status plait_run_list_(plait_context *context, const char *text,
                                    std::initializer_list<plait_arg> args) {
    return plait_run(context, text, args.begin(), args.size());
}

#define PLAIT_TYPE_OF_(first) plait_type_of_<typename std::decay<decltype(*(first))>::type>::value
#define PLAIT_IS_CONST_(first) \
    std::is_const<typename std::remove_reference<decltype(*(first))>::type>::value
#define PLAIT_SCALAR_(value) plait_scalar_of_(value)
#define PLAIT_RUN_(context, text, ...) plait_run_list_(context, text, {__VA_ARGS__})

#else

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are type names. */
#define PLAIT_SCALAR_FUNCTION_(c_type, tag, type)                                \
    static inline plait_data plait_scalar_##tag(c_type value) {                  \
        return plait_make_value_(PLAIT_FORM_SCALAR, type, &value, sizeof value); \
    }
PLAIT_C_TYPES_(PLAIT_SCALAR_FUNCTION_)
#define PLAIT_TYPE_CASE_(c_type, tag, type) , c_type : (type)
#define PLAIT_SCALAR_CASE_(c_type, tag, type) , c_type : plait_scalar_##tag
/* NOLINTEND(bugprone-macro-parentheses) */

#define PLAIT_TYPE_OF_(first) _Generic(*(first)PLAIT_C_TYPES_(PLAIT_TYPE_CASE_))
/* Beside a void pointer, ?: keeps only the qualifiers of what `first` points to. */
#define PLAIT_IS_CONST_(first) \
    _Generic(1 ? (first) : (void *)(char *)0, const void * : true, default : false)
#define PLAIT_SCALAR_(value) _Generic((value)PLAIT_C_TYPES_(PLAIT_SCALAR_CASE_))(value)
#define PLAIT_RUN_(context, text, ...)                         \
    plait_run(context, text, (const plait_arg[]){__VA_ARGS__}, \
              sizeof((const plait_arg[]){__VA_ARGS__}) / sizeof(plait_arg))

#endif
#endif
