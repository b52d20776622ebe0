//! The weights that turn a language model's answers into decisions.

use faultlens_model::linear::Linear;
use serde::{Deserialize, Serialize};

use super::repair::STAGES;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tuning {
    /// Whether a program that compiles is wrong.
    pub compiled: Judgement,
    /// Whether a program would fail to compile, for when there is no compiler to ask.
    pub alone: Judgement,
    /// Which phrases mark the incorrect solutions to one problem.
    pub phrases: Linear,
    /// Which repair of a compile error its author would choose, at each stage of sifting.
    pub repairs: [Linear; STAGES],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Judgement {
    /// The log odds that the program is incorrect.
    pub verdict: Linear,
    /// The log odds past which it is called so.
    pub threshold: f32,
    /// Which line of an incorrect program is at fault.
    pub lines: Linear,
}

/// Where learning starts, and what stands where there are no examples to learn from.
impl Default for Tuning {
    fn default() -> Self {
        let judgement = |bias| Judgement {
            verdict: Linear::from_iter([
                ("bias", bias),
                ("gain 1", 1.0),
                ("warned", 0.5),
                ("gravely warned", 4.0),
                ("phrases", 1.0),
            ]),
            threshold: 0.0,
            lines: Linear::from_iter([
                ("gain", 2.0),
                ("warned", 1.0),
                ("gravely warned", 3.0),
                ("phrases", 1.0),
            ]),
        };
        let cheap =
            [("gain", 1.5), ("likeness", 5.0), ("on the line", 2.0), ("distance", -0.7), ("size", -1.0)];
        let screened = [("loads", 5.0), ("unmatched", -2.0), ("undeclared", -2.0), ("misindented", -0.7)];
        let repairs = [
            cheap.into_iter().collect(),
            cheap.into_iter().chain(screened).collect(),
            cheap.into_iter().chain(screened).chain([("gain", 0.5), ("likelihood", 2.0)]).collect(),
        ];
        Self { compiled: judgement(-3.0), alone: judgement(-4.0), phrases: Linear::default(), repairs }
    }
}
