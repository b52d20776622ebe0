//! The commonest names of Java's library.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// Each package, with its classes.
pub const PACKAGES: &[(&str, &str)] = &[
    (
        "java.lang",
        "String StringBuilder System Math Integer Long Double Float Character Boolean Object Exception \
      RuntimeException IllegalArgumentException NumberFormatException Comparable Override Thread Runnable",
    ),
    (
        "java.util",
        "Scanner List ArrayList LinkedList Map HashMap TreeMap Set HashSet TreeSet Queue Deque ArrayDeque \
      PriorityQueue Stack Arrays Collections Comparator Iterator StringTokenizer Random Locale Objects",
    ),
    (
        "java.io",
        "BufferedReader InputStreamReader PrintWriter BufferedWriter OutputStreamWriter IOException File",
    ),
    ("java.math", "BigInteger BigDecimal"),
    ("java.util.stream", "Collectors IntStream"),
];

pub const MEMBERS: &str = "main var out in err print println printf format flush close next nextInt nextLong nextDouble \
    nextFloat nextLine nextToken hasNext hasNextInt hasNextLine hasMoreTokens readLine parseInt parseLong parseDouble \
    valueOf toString length size isEmpty charAt substring indexOf lastIndexOf equals equalsIgnoreCase compareTo \
    compare contains containsKey startsWith endsWith split trim replace toUpperCase toLowerCase toCharArray append \
    reverse add addAll get getOrDefault put putIfAbsent merge set remove clear poll offer peek push pop pollFirst \
    pollLast peekFirst peekLast offerFirst offerLast keySet values entrySet getKey getValue sort fill asList stream \
    copyOf sum min max abs pow sqrt floor ceil round isDigit isLetter isUpperCase isLowerCase MAX_VALUE MIN_VALUE PI \
    exit write";

pub fn names() -> impl Iterator<Item = &'static str> {
    PACKAGES.iter().map(|(_, classes)| *classes).chain([MEMBERS]).flat_map(str::split_whitespace)
}

pub fn find(name: &[u8]) -> Option<&'static str> {
    static ALL: LazyLock<FxHashSet<&str>> = LazyLock::new(|| names().collect());
    ALL.get(str::from_utf8(name).ok()?).copied()
}
