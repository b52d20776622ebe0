//! C and C++.

pub mod classes;
pub mod edits;
mod interpreter;
pub mod mending;
mod messages;
pub mod outline;
mod precompiled;
pub mod probes;
mod streams;
pub mod syntax;
mod tokens;
mod toolchain;
mod usage;

use std::path::Path;

use faultlens_core::{Outline, Program};

use crate::{Class, Language, Projects};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
}

impl Dialect {
    /// By the name of its first file, as the compiler tells.
    fn of(program: &Program) -> Self {
        let extension = program.files.first().and_then(|file| Path::new(&file.path).extension()?.to_str());
        if extension.is_some_and(|it| Self::Cpp.extensions().contains(&it)) { Self::Cpp } else { Self::C }
    }
}

impl Language for Dialect {
    fn name(&self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
        }
    }

    fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::C => &["c"],
            Self::Cpp => &["cpp", "cc", "cxx", "c++", "C"],
        }
    }

    fn outline(&self, program: &Program) -> Outline {
        outline::outline(&syntax::Syntax::parse(program))
    }

    fn classes(&self, program: &Program) -> Vec<Class> {
        match self {
            Self::C => Vec::new(),
            Self::Cpp => classes::classes(&syntax::Syntax::parse(program)),
        }
    }

    fn projects(&self) -> Option<&dyn Projects> {
        Some(self)
    }
}
