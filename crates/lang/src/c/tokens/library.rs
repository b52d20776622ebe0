//! The names of the standard library, and the header that declares each.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::c::Dialect;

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

const HEADERS: &[(&str, &str)] = &[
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

const CPP_HEADERS: &[(&str, &str)] = &[
    (
        "iostream",
        "std cin cout cerr endl flush fixed left right boolalpha ios ios_base istream ostream sync_with_stdio tie get \
         put ignore peek eof fail precision setf",
    ),
    ("iomanip", "setprecision setw setfill setiosflags"),
    ("sstream", "stringstream istringstream ostringstream str"),
    ("fstream", "ifstream ofstream fstream open close"),
    ("string", "string to_string stoi stol stoll stod length substr append c_str npos rfind compare replace"),
    (
        "vector",
        "vector size empty clear begin end rbegin rend cbegin cend front back at push_back emplace_back pop_back insert \
         emplace erase resize assign reserve data iterator const_iterator",
    ),
    ("deque", "deque push_front emplace_front pop_front"),
    ("list", "list"),
    ("array", "array"),
    ("queue", "queue priority_queue push pop top"),
    ("stack", "stack"),
    ("map", "map multimap"),
    ("set", "set multiset"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set unordered_multiset"),
    ("bitset", "bitset"),
    ("utility", "pair make_pair first second swap move"),
    ("tuple", "tuple make_tuple"),
    ("iterator", "next prev distance advance back_inserter"),
    ("functional", "function greater less hash"),
    ("memory", "shared_ptr unique_ptr make_shared make_unique"),
    ("limits", "numeric_limits"),
    ("numeric", "accumulate iota gcd lcm partial_sum"),
    (
        "algorithm",
        "sort stable_sort reverse min max min_element max_element lower_bound upper_bound binary_search unique find \
         find_if count count_if fill copy transform next_permutation nth_element all_of any_of for_each __gcd \
         __builtin_popcount",
    ),
];

/// Every header, with its names.
pub fn headers(dialect: Dialect) -> impl Iterator<Item = (&'static str, &'static str)> {
    HEADERS.iter().chain(if dialect == Dialect::Cpp { CPP_HEADERS } else { &[] }).copied()
}

/// A library name as static text, with its header.
pub fn find(dialect: Dialect, name: &[u8]) -> Option<(&'static str, &'static str)> {
    type Index = FxHashMap<&'static [u8], (&'static str, &'static str)>;
    static INDEXES: LazyLock<[Index; 2]> = LazyLock::new(|| {
        [Dialect::C, Dialect::Cpp]
            .map(|dialect| names(dialect).map(|entry| (entry.0.as_bytes(), entry)).collect())
    });
    INDEXES[dialect as usize].get(name).copied()
}

/// Every name, with its header.
pub fn names(dialect: Dialect) -> impl Iterator<Item = (&'static str, &'static str)> {
    headers(dialect).flat_map(|(header, names)| names.split_whitespace().map(move |name| (name, header)))
}

/// What the objects of a class in C++'s library are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holding {
    Text,
    /// Items that are reached by their position.
    Sequence,
    /// Values that are reached by a key.
    Table,
    /// Items that cannot be indexed.
    Collection,
    Other,
}

pub fn class(name: &[u8]) -> Option<Holding> {
    Some(match name {
        b"string" => Holding::Text,
        b"vector" | b"deque" | b"array" => Holding::Sequence,
        b"map" | b"unordered_map" | b"multimap" => Holding::Table,
        b"set" | b"multiset" | b"unordered_set" | b"list" | b"queue" | b"priority_queue" | b"stack" => {
            Holding::Collection
        }
        b"pair" | b"tuple" | b"bitset" | b"function" | b"shared_ptr" | b"unique_ptr" => Holding::Other,
        _ => return name.ends_with(b"stream").then_some(Holding::Other),
    })
}
