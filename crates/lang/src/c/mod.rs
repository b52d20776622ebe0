//! C.

mod edits;
mod interpreter;
mod mending;
mod messages;
mod outline;
mod probes;
mod syntax;
mod tokens;
mod toolchain;

use faultlens_core::{Outline, Program};

use crate::Language;

pub struct C;

impl Language for C {
    fn name(&self) -> &'static str {
        "C"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c"]
    }

    fn outline(&self, program: &Program) -> Outline {
        outline::outline(&syntax::Syntax::parse(program))
    }
}
