//! Asks the compiler about a program, and links it only where that may tell more.

use anyhow::Result;
use faultlens_core::{CompilerMessage, Program};
use faultlens_lang::Goal;

use crate::{Compiler, Progress};

#[derive(Clone, Copy)]
pub(super) struct Compiling<'a> {
    pub compiler: &'a Compiler,
    /// Whether the program must make an executable, and so is not just one file of a project.
    pub is_whole: bool,
    pub progress: &'a dyn Progress,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Messages {
    pub errors: Vec<CompilerMessage>,
    pub warnings: Vec<CompilerMessage>,
    /// Whether the errors come from after the quick check.
    pub is_from_linking: bool,
}

impl Messages {
    pub fn new(messages: Vec<CompilerMessage>, is_from_linking: bool) -> Self {
        let (errors, warnings) = messages.into_iter().partition(|message| message.is_error);
        Self { errors, warnings, is_from_linking }
    }
}

impl Compiling<'_> {
    pub fn messages(self, program: &Program) -> Result<Messages> {
        let language = self.compiler.language();
        let quick =
            Messages::new(self.compiler.compile(program, Goal::Messages, self.progress)?.messages, false);
        let may_not_link = || language.may_not_link(program, &language.tokens(program), &quick.warnings);
        if quick.errors.is_empty() && (self.is_whole || may_not_link()) {
            return Ok(Messages::new(
                self.compiler.compile(program, Goal::Executable, self.progress)?.messages,
                true,
            ));
        }
        Ok(quick)
    }
}
