//! The classic formulas over statement coverage.

use crate::evidence::Counts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    Ochiai,
    Tarantula,
    Jaccard,
    DStar,
    Op2,
}

impl Formula {
    pub const ALL: [Self; 5] = [Self::Ochiai, Self::Tarantula, Self::Jaccard, Self::DStar, Self::Op2];

    pub fn name(self) -> &'static str {
        ["ochiai", "tarantula", "jaccard", "dstar", "op2"][self as usize]
    }

    /// Always finite.
    pub fn value(self, ran: Counts, total: Counts) -> f64 {
        let [failed, passed, all_failed, all_passed] =
            [ran.failed, ran.passed, total.failed, total.passed].map(f64::from);
        match self {
            Self::Op2 => failed - passed / (all_passed + 1.0),
            _ if ran.failed == 0 => 0.0,
            Self::Ochiai => ran.ochiai(total),
            Self::Tarantula => (failed / all_failed) / (failed / all_failed + passed / all_passed.max(1.0)),
            Self::Jaccard => failed / (all_failed + passed),
            // A denominator of 0 counts as a half, which still beats every other.
            Self::DStar => failed * failed / (passed + all_failed - failed).max(0.5),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_give_their_textbook_values() {
        let (ran, total) = (Counts { failed: 2, passed: 2 }, Counts { failed: 4, passed: 7 });
        let expected = [0.5, 0.5 / (0.5 + 2.0 / 7.0), 2.0 / 6.0, 1.0, 1.75];
        assert_eq!(Formula::ALL.map(|formula| formula.value(ran, total)), expected);
    }

    #[test]
    fn formulas_are_finite_with_no_passing_test() {
        let all = Counts { failed: 3, passed: 0 };
        assert!(Formula::ALL.iter().all(|formula| formula.value(all, all).is_finite()));
    }
}
