//! The names that Python and its standard library bring.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

pub const BUILT_IN: &str = "abs all any bin bool bytes bytearray callable chr complex dict divmod enumerate eval exec \
    exit filter float format frozenset getattr hasattr hash hex id input int isinstance iter len list map max min \
    next object oct open ord pow print property quit range repr reversed round set slice sorted staticmethod \
    classmethod str sum super tuple type zip self __name__ __init__ __file__ Exception ValueError TypeError \
    IndexError KeyError EOFError StopIteration ZeroDivisionError KeyboardInterrupt match case";

/// Methods, and the names of arguments.
pub const MEMBERS: &str = "append extend insert pop remove clear index count sort reverse copy add discard update get \
    keys values items setdefault union intersection difference split strip rstrip lstrip join replace find rfind \
    startswith endswith upper lower title swapcase capitalize isdigit isalpha isalnum isupper islower isspace \
    zfill rjust ljust center splitlines encode decode appendleft popleft rotate most_common bit_length read \
    readline readlines write flush buffer end sep key default file start maxsize";

/// Each module, with the names that are commonly taken from it.
pub const MODULES: &[(&str, &str)] = &[
    ("sys", "stdin stdout stderr setrecursionlimit argv"),
    (
        "math",
        "sqrt floor ceil gcd lcm factorial pi inf log log2 log10 sin cos tan atan2 exp fabs hypot isqrt comb trunc",
    ),
    ("collections", "deque defaultdict Counter OrderedDict namedtuple"),
    ("itertools", "permutations combinations product accumulate groupby chain combinations_with_replacement"),
    ("heapq", "heappush heappop heapify"),
    ("bisect", "bisect_left bisect_right insort"),
    ("functools", "lru_cache cache reduce cmp_to_key"),
    ("string", "ascii_lowercase ascii_uppercase digits"),
    ("copy", "deepcopy"),
    ("fractions", "Fraction"),
    ("decimal", "Decimal"),
    ("operator", "itemgetter"),
    ("typing", "List Optional Tuple Dict"),
    ("random", "randint"),
    ("re", "findall"),
    ("datetime", ""),
    ("os", ""),
    ("time", ""),
];

pub fn find(name: &[u8]) -> Option<&'static str> {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let lists = MODULES.iter().flat_map(|&(module, names)| [module, names]).chain([BUILT_IN, MEMBERS]);
        lists.flat_map(str::split_whitespace).collect()
    });
    ALL.get(str::from_utf8(name).ok()?).copied()
}

pub fn has(list: &str, name: &[u8]) -> bool {
    list.split_whitespace().any(|known| known.as_bytes() == name)
}
