//! Gives each result its coverage, though the two tools spell a test's name differently.

use rustc_hash::FxHashMap;

use super::junit::Case;
use super::lcov::Traces;
use super::{Covered, Report, some_of};

/// What coverage.py adds to a test's name.
const PHASES: [&str; 3] = ["|setup", "|run", "|teardown"];

struct Index<'a> {
    cases: &'a [Case],
    exact: FxHashMap<String, Vec<usize>>,
    flattened: FxHashMap<String, Vec<usize>>,
}

pub fn join(traces: Traces, cases: Vec<Case>) -> Report {
    let (index, mut strays) = (Index::new(&cases), Vec::new());
    let mut lines = vec![None::<Vec<_>>; cases.len()];
    for (name, ran) in &traces.tests {
        match index.find(name) {
            Some(at) => lines[at].get_or_insert_default().extend(ran),
            None => strays.push(name.as_str()),
        }
    }
    let (mut report, mut bare) = (Report { sources: traces.sources, ..Report::default() }, Vec::new());
    for (case, lines) in cases.into_iter().zip(lines) {
        let Some(verdict) = case.verdict else { continue };
        let name = case.whole_name();
        bare.extend(lines.is_none().then(|| name.clone()));
        report.tests.push(Covered { name, verdict, message: case.message, lines: lines.unwrap_or_default() });
    }
    if !bare.is_empty() {
        let names: Vec<&str> = bare.iter().map(String::as_str).collect();
        report.notes.push(format!("no coverage was found for {}", some_of(&names)));
    }
    if !strays.is_empty() {
        report
            .notes
            .push(format!("left out, as it belongs to no one test: the coverage of {}", some_of(&strays)));
    }
    report
}

impl<'a> Index<'a> {
    fn new(cases: &'a [Case]) -> Self {
        let mut index = Self { cases, exact: FxHashMap::default(), flattened: FxHashMap::default() };
        for (at, case) in cases.iter().enumerate() {
            // JUnit 5 writes `adds()` where other tools write `adds`.
            for name in [&*case.name].into_iter().chain(case.name.strip_suffix("()")) {
                index.exact.entry(name.to_owned()).or_default().push(at);
                index.flattened.entry(flattened(name)).or_default().push(at);
            }
        }
        index
    }

    /// `None` unless one case fits better than all others.
    fn find(&self, name: &str) -> Option<usize> {
        let name = PHASES.iter().find_map(|phase| name.strip_suffix(phase)).unwrap_or(name);
        let mut fitting = self.fitting(&self.exact, name);
        if fitting.is_empty() {
            fitting = self.fitting(&self.flattened, &flattened(name));
        }
        fitting.sort_unstable();
        match fitting[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => fitting.first().map(|&(_, at)| at),
        }
    }

    /// The cases whose name is the longest ending of `name`, each with how far its class is from the rest.
    fn fitting(&self, by_name: &FxHashMap<String, Vec<usize>>, name: &str) -> Vec<(usize, usize)> {
        let after_marks = name.match_indices(is_mark).map(|(at, mark)| at + mark.len());
        let at_start = |start: usize| -> Vec<_> {
            let named = by_name.get(&name[start..]).into_iter().flatten();
            named.filter_map(|&at| Some((distance(&name[..start], &self.cases[at].class)?, at))).collect()
        };
        [0].into_iter().chain(after_marks).map(at_start).find(|found| !found.is_empty()).unwrap_or_default()
    }
}

fn is_mark(character: char) -> bool {
    !character.is_ascii_alphanumeric()
}

/// As `geninfo` writes a name.
fn flattened(name: &str) -> String {
    name.replace(is_mark, "_")
}

/// How many words one has more than the other, as `tests/test_a.py::` has over `tests.test_a`.
fn distance(one: &str, other: &str) -> Option<usize> {
    let mut both =
        [one, other].map(|text| text.split(is_mark).filter(|it| !it.is_empty()).collect::<Vec<_>>());
    both.sort_by_key(Vec::len);
    let mut longer = both[1].iter();
    both[0].iter().all(|word| longer.any(|it| it == word)).then(|| both[1].len() - both[0].len())
}

#[test]
fn parametrised_names_find_their_own_case() {
    let named = [
        ("tests.test_a", "test_add[1 2]"),
        ("tests.test_a", "test_add[1-2]"),
        ("tests.test_a", "test_add[a/b::c [x]]"),
        ("tests.test_a.TestOld", "test_add[1 2]"),
        ("tests.test_b", "test_add[1 2]"),
        ("org.SumTest", "adds()"),
    ];
    let case = |(class, name): (&str, &str)| Case {
        class: class.into(),
        name: name.into(),
        verdict: None,
        message: String::new(),
    };
    let cases = named.map(case);
    for (name, wanted) in [
        ("tests/test_a.py::test_add[1 2]", Some(0)),
        ("tests/test_a.py::test_add[1-2]|run", Some(1)),
        ("tests/test_a.py::test_add[a/b::c [x]]", Some(2)),
        ("tests/test_a.py::TestOld::test_add[1 2]", Some(3)),
        ("tests_test_b_py__test_add_1_2_", Some(4)),
        ("SumTest#adds", Some(5)),
        ("test_add[1-2]", Some(1)),
        ("tests_test_a_py__test_add_1_2_", None),
        ("tests/test_c.py::test_add[1 2]", None),
    ] {
        assert_eq!(Index::new(&cases).find(name), wanted, "{name}");
    }
}
