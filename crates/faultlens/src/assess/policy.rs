//! What the teacher decides: each test's weight, which tests are public, and how much feedback says.

use anyhow::{Result, ensure};
use faultlens_engine::Suite;

use super::{Level, Marks};

const MOST_POINTS: f64 = 1e6;

pub struct Policy {
    pub level: Level,
    /// The mark for passing every test.
    pub points: f64,
    /// One for each test. At least one is above zero.
    pub weights: Vec<f64>,
    /// One for each test.
    pub public: Vec<bool>,
}

impl Policy {
    pub const USUAL_POINTS: f64 = 100.0;

    /// `public` and `weights` name tests by pattern. The last weight that names a test counts.
    pub fn new(
        suite: &Suite,
        level: Level,
        points: f64,
        public: &[String],
        weights: &[(String, f64)],
    ) -> Result<Self> {
        let names = || suite.tests.iter().map(|test| test.name.as_str());
        for pattern in public.iter().chain(weights.iter().map(|(pattern, _)| pattern)) {
            let first = names().next().unwrap_or_default();
            ensure!(
                names().any(|name| matches(pattern, name)),
                "no test is named {pattern}; the first is {first}"
            );
        }
        let weight =
            |name| weights.iter().rfind(|(pattern, _)| matches(pattern, name)).map_or(1.0, |it| it.1);
        let is_public = |name| is_sample(name) || public.iter().any(|pattern| matches(pattern, name));
        let weights: Vec<f64> = names().map(weight).collect();
        ensure!(
            weights.iter().all(|it| (0.0..=MOST_POINTS).contains(it)),
            "a weight is from 0 to {MOST_POINTS}"
        );
        ensure!(weights.iter().any(|&weight| weight > 0.0), "every test weighs 0; give some a weight");
        ensure!(points > 0.0 && points <= MOST_POINTS, "the points are over 0, and at most {MOST_POINTS}");
        Ok(Self { level, points, weights, public: names().map(is_public).collect() })
    }

    /// The points that a test is worth.
    pub fn worth(&self, test: usize) -> f64 {
        self.points * (self.weights[test] / self.weights.iter().sum::<f64>())
    }

    /// The weighted share of the tests passed, in points, to two decimals.
    pub fn mark(&self, marks: &Marks) -> f64 {
        let passed = self.weights.iter().enumerate().filter(|&(test, _)| marks.passes(test));
        let share = passed.fold(0.0, |sum, (_, weight)| sum + weight) / self.weights.iter().sum::<f64>();
        (share * self.points * 100.0).round() / 100.0
    }
}

/// `sample/1`, `samples/big`, `sample-2`; not `sample_rate`.
fn is_sample(name: &str) -> bool {
    let first = name.split('/').next().unwrap_or_default().to_lowercase();
    let rest = first.strip_prefix("samples").or(first.strip_prefix("sample"));
    rest.is_some_and(|rest| !rest.contains(char::is_alphabetic))
}

/// Whether `pattern`, in which `*` stands for any text, is the test's name or one of its folders.
fn matches(pattern: &str, name: &str) -> bool {
    fn fits(pattern: &str, text: &str) -> bool {
        let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
        let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
        inside
            .and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1)))
            .is_some()
    }
    let pattern = pattern.trim_end_matches('/');
    fits(pattern, name) || name.match_indices('/').any(|(at, _)| fits(pattern, &name[..at]))
}

#[test]
fn samples_and_patterns_take_in_no_more_than_they_name() {
    assert!(["sample/1", "Samples/big", "sample-2"].into_iter().all(is_sample));
    assert!(!["sample_rate", "secret/sample1", "1"].into_iter().any(is_sample));
    assert!([("1", "1"), ("b*g*", "big-é"), ("easy/", "easy/3")].iter().all(|(p, name)| matches(p, name)));
    assert!(![("1", "10"), ("easy", "easy2/3"), ("*a", "ab")].iter().any(|(p, name)| matches(p, name)));
}
