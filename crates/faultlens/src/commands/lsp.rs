//! `faultlens lsp`

use crate::Status;
use crate::job::Setup;
use crate::lsp::{self, When};

const EXAMPLES: &str = "\
Examples:
  faultlens lsp                    check as you type; never run anything
  faultlens lsp --locate save      also run the tests whenever a file is saved

Your editor starts this command, and speaks to it on standard input and output.";

/// Start the language server
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// When to run the program on its tests
    #[arg(long, value_enum, value_name = "WHEN", default_value_t = When::Never)]
    locate: When,
    /// The only transport; some editors pass this flag unasked
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    lsp::serve(args.setup, args.locate)?;
    Ok(Status::NothingWrong)
}
