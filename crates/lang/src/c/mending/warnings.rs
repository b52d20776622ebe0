//! The warnings from gcc and clang that almost always mean a wrong program.

use faultlens_core::CompilerMessage;

const GRAVE_CODES: [&str; 9] = [
    "div-by-zero",
    "division-by-zero",
    "format-insufficient-args",
    "int-conversion",
    "pointer-integer-compare",
    "return-local-addr",
    "return-stack-address",
    "sizeof-array-argument",
    "string-compare",
];
const GRAVE_PHRASES: [&str; 7] = [
    "expects a matching",
    "assignment used as truth value",
    "result of an assignment as a condition",
    "do not have their mathematical meaning",
    "comparison between pointer and integer",
    "comparison with string literal",
    "empty body in an 'if' statement",
];

pub fn is_grave(warning: &CompilerMessage) -> bool {
    GRAVE_CODES.contains(&&*warning.code)
        || GRAVE_PHRASES.iter().any(|phrase| warning.text.contains(phrase))
        || (warning.code == "format" && is_wrong_sort(&warning.text))
}

/// Whether a format and its argument differ by more than width, sign or an array's `&`, which mostly go unpunished.
fn is_wrong_sort(text: &str) -> bool {
    let sort = |rest: &str| {
        let name = rest.split('\'').next().unwrap_or_default();
        (name.contains('*'), name.contains("float"), name.contains("double"))
    };
    let promoted = |(is_pointer, is_float, is_double): (bool, bool, bool)| {
        (is_pointer, is_float || is_double, is_pointer && is_double)
    };
    let sorts: Vec<_> = text.split("type '").skip(1).map(sort).map(promoted).collect();
    matches!(sorts[..], [wanted, given] if wanted != given)
}

#[test]
fn a_format_is_grave_only_if_it_wants_another_sort_of_value() {
    let is_wrong = |wanted, given| {
        is_wrong_sort(&format!("expects argument of type '{wanted}', but argument 2 has type '{given}'"))
    };
    assert!(is_wrong("int *", "int") && is_wrong("int", "double") && is_wrong("float *", "double *"));
    assert!(
        !is_wrong("int", "long int") && !is_wrong("char *", "char (*)[9]") && !is_wrong("double", "float")
    );
}
