//! One module a command, each with its `Args` and its `run`.

pub mod agreement;
pub mod benchmark;
pub mod label_pairs;
pub mod language_check;
pub mod language_model;
pub mod language_paper;
pub mod language_speed;
pub mod language_sweep;
pub mod probes;
pub mod ranker_model;
pub mod ranker_paper;
pub mod ranker_record;
pub mod ranker_study;
pub mod verdicts;
