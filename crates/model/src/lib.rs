//! The language models and the neural ranker. Knows nothing of syntax trees or processes.

#![deny(unsafe_code)]

pub mod adam;
pub mod dense;
pub mod file;
pub mod fit;
mod fixed;
pub mod language;
pub mod linear;
pub mod matrix;
pub mod product;
pub mod random;
pub mod ranker;
pub mod recurrent;
pub mod tensors;
pub mod vector;
