//! `faultlens completions`

use clap::CommandFactory;

use crate::{Cli, Status, terminal};

const EXAMPLES: &str = "\
Examples:
  faultlens completions bash > ~/.local/share/bash-completion/completions/faultlens
  faultlens completions zsh > ~/.zfunc/_faultlens
  faultlens completions fish > ~/.config/fish/completions/faultlens.fish";

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "faultlens", &mut script);
    terminal::print_bytes(&script)?;
    Ok(Status::NothingWrong)
}
