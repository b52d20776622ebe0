//! One module a command, each with its `Args` and its `run`.

pub mod check;
pub mod completions;
pub mod doctor;
pub mod fix;
pub mod grade;
pub mod locate;
pub mod lsp;
pub mod rank;
pub mod serve;
pub mod train;
pub mod train_ranker;
pub mod worker;
