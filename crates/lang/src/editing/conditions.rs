//! The likeliest new conditions, for languages that have no simulator to find the right one.

use bstr::{BStr, BString};

use crate::syntax::Node;

const MOST_NUMBERS: usize = 5;
const WITH_CONSTANTS: [(&str, &str, f32); 9] = [
    ("==", "0", 0.0),
    ("!=", "0", 0.0),
    (">", "0", 0.1),
    ("<", "0", 0.3),
    ("==", "1", 0.3),
    (">", "1", 0.3),
    (">=", "0", 0.5),
    ("!=", "1", 0.6),
    ("==", "2", 0.9),
];

/// Comparisons of `numbers`, those that `place` names first, with what each adds to a cost.
pub fn comparisons<'n, Facts>(
    place: Node<Facts>,
    numbers: impl Iterator<Item = &'n BStr>,
    spell: impl Fn(&str) -> String,
) -> Vec<(BString, f32)> {
    let is_named = |name: &BStr| place.descendants().take(200).any(|it| it.text() == name);
    let mut numbers: Vec<_> = numbers.map(|name| (name, if is_named(name) { 0.0 } else { 0.3f32 })).collect();
    numbers.sort_by(|a, b| a.1.total_cmp(&b.1));
    numbers.truncate(MOST_NUMBERS);
    let mut tests = Vec::new();
    for (index, &(name, far)) in numbers.iter().enumerate() {
        tests.extend(WITH_CONSTANTS.map(|(sign, other, cost)| (cat![name, spell(sign), other], far + cost)));
        for (other, its) in &numbers[index + 1..] {
            tests.extend(
                ["==", "!=", "<", ">", "<=", ">="]
                    .map(|sign| (cat![name, spell(sign), other], far + its + 0.5)),
            );
        }
    }
    tests
}
