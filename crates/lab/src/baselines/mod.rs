//! The classifiers that the first paper compares itself with. Both learn from labelled programs.

pub mod attentive;
pub mod belief;
