//! Telling incorrect programs from correct ones: the paper's equations 17 to 19, on balanced classes.

use faultlens_model::random::Random;

/// An item, and whether it is incorrect.
pub type Labelled<T> = (T, bool);

/// As many of each class as the smaller has, drawn at random.
pub fn balanced<T>(all: impl IntoIterator<Item = Labelled<T>>) -> Vec<Labelled<T>> {
    let mut all: Vec<_> = all.into_iter().collect();
    Random::new(1).shuffle(&mut all);
    let (incorrect, correct): (Vec<_>, Vec<_>) = all.into_iter().partition(|item| item.1);
    incorrect.into_iter().zip(correct).flat_map(|(one, other)| [one, other]).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quality {
    pub precision: f64,
    pub recall: f64,
}

impl Quality {
    /// Of calling incorrect all that score above `threshold`.
    pub fn of(scores: &[Labelled<f32>], threshold: f32) -> Self {
        let called = || scores.iter().filter(|item| item.0 > threshold);
        let caught = called().filter(|item| item.1).count() as f64;
        let incorrect = scores.iter().filter(|item| item.1).count();
        Self { precision: caught / called().count().max(1) as f64, recall: caught / incorrect.max(1) as f64 }
    }

    pub fn f_measure(self) -> f64 {
        2.0 * self.precision * self.recall / (self.precision + self.recall).max(f64::MIN_POSITIVE)
    }

    pub fn cells(self) -> [String; 3] {
        [self.precision, self.recall, self.f_measure()].map(|value| format!("{value:.2}"))
    }
}

/// The threshold with the best F-measure on `scores`.
pub fn best_threshold(scores: &[Labelled<f32>]) -> f32 {
    let thresholds = scores.iter().map(|item| item.0).chain([f32::NEG_INFINITY]);
    let rated = thresholds.map(|threshold| (Quality::of(scores, threshold).f_measure(), threshold));
    rated.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(0.0, |best| best.1)
}

#[test]
fn always_incorrect_is_the_floor_and_a_threshold_beats_it() {
    let scores = balanced([(0.1, false), (0.2, false), (0.3, false), (0.8, true), (0.9, true)]);
    assert_eq!(Quality::of(&scores, f32::NEG_INFINITY).cells(), ["0.50", "1.00", "0.67"]);
    assert_eq!(Quality::of(&scores, best_threshold(&scores)).f_measure(), 1.0);
}
