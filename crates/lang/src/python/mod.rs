//! Python.

mod classes;
mod edits;
mod mending;
mod outline;
mod probes;
mod projects;
mod scopes;
mod syntax;
mod tokens;
mod toolchain;

use faultlens_core::{Outline, Program};

use crate::{Class, Language, Projects, Simulation};

#[derive(Clone, Copy)]
pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn outline(&self, program: &Program) -> Outline {
        outline::outline(&syntax::parse(program))
    }

    fn classes(&self, program: &Program) -> Vec<Class> {
        classes::classes(&syntax::parse(program))
    }

    fn projects(&self) -> Option<&dyn Projects> {
        Some(self)
    }
}

impl Simulation for Python {}
