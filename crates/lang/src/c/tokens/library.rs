//! The names of the standard library, and the header that declares each.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub const TYPES: &[&str] = &[
    "FILE",
    "size_t",
    "ssize_t",
    "ptrdiff_t",
    "bool",
    "time_t",
    "clock_t",
    "va_list",
    "int8_t",
    "int16_t",
    "int32_t",
    "int64_t",
    "uint8_t",
    "uint16_t",
    "uint32_t",
    "uint64_t",
    "intptr_t",
    "uintptr_t",
];

pub const HEADERS: &[(&str, &str)] = &[
    (
        "stdio.h",
        "printf scanf getchar putchar puts gets fgets fputs fprintf fscanf sprintf snprintf sscanf getc putc fgetc \
         fputc ungetc fopen freopen fclose fflush fread fwrite fseek ftell rewind feof ferror perror getline remove \
         rename setbuf vprintf vfprintf vsnprintf stdin stdout stderr FILE EOF NULL BUFSIZ SEEK_SET SEEK_CUR SEEK_END",
    ),
    (
        "stdlib.h",
        "malloc calloc realloc free exit abort abs labs llabs atoi atol atoll atof strtol strtoll strtoul strtod \
         qsort bsearch rand srand system getenv size_t RAND_MAX EXIT_SUCCESS EXIT_FAILURE",
    ),
    (
        "string.h",
        "strlen strcmp strncmp strcpy strncpy strcat strncat strchr strrchr strstr strtok strspn strcspn strdup \
         strerror memset memcpy memmove memcmp memchr",
    ),
    (
        "math.h",
        "sqrt pow fabs floor ceil round trunc sin cos tan asin acos atan atan2 sinh cosh tanh exp log log2 log10 cbrt \
         hypot fmod fmax fmin sqrtf powf fabsf isnan M_PI M_E INFINITY NAN",
    ),
    ("ctype.h", "isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit toupper tolower"),
    ("stdbool.h", "bool true false"),
    (
        "limits.h",
        "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN ULONG_MAX CHAR_MAX CHAR_MIN CHAR_BIT SHRT_MAX SHRT_MIN",
    ),
    ("float.h", "FLT_MAX FLT_MIN FLT_EPSILON FLT_DIG DBL_MAX DBL_MIN DBL_EPSILON DBL_DIG"),
    (
        "stdint.h",
        "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t INT32_MAX INT64_MAX \
         UINT32_MAX UINT64_MAX SIZE_MAX",
    ),
    ("stddef.h", "ptrdiff_t offsetof"),
    ("stdarg.h", "va_list va_start va_arg va_end"),
    ("time.h", "time clock difftime time_t clock_t CLOCKS_PER_SEC"),
    ("assert.h", "assert"),
    ("errno.h", "errno"),
    ("unistd.h", "ssize_t sleep"),
];

/// A library name as static text, with its header.
pub fn find(name: &[u8]) -> Option<(&'static str, &'static str)> {
    static INDEX: LazyLock<FxHashMap<&[u8], (&str, &str)>> =
        LazyLock::new(|| names().map(|entry| (entry.0.as_bytes(), entry)).collect());
    INDEX.get(name).copied()
}

/// Every name, with its header.
pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    HEADERS.iter().flat_map(|&(header, names)| names.split_whitespace().map(move |name| (name, header)))
}
