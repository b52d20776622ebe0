//! One module a command, each with its `Args` and its `run`.

pub mod check;
pub mod completions;
pub mod doctor;
pub mod fix;
pub mod locate;
pub mod lsp;
pub mod serve;
pub mod train;
