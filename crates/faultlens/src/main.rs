//! The `faultlens` program: commands, reports, the web editor and the language server.

#![forbid(unsafe_code)]

mod apply;
mod assess;
mod commands;
mod flags;
mod grade;
mod job;
mod lsp;
mod output_file;
mod panics;
mod quiet;
mod report;
mod resident;
mod saved_tests;
mod serve;
mod terminal;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  faultlens locate sort.c        find the faulty line, using the tests beside sort.c
  faultlens fix sort.c --write   apply a change that makes every test pass
  faultlens check sort.c         look for errors without running anything
  faultlens serve                open the web editor

Exit status: 0 nothing wrong, 1 a fault found, 2 could not do the job.";

/// Says which line of a program is wrong, why, and what fixes it.
#[derive(Parser)]
#[command(name = "faultlens", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Locate(commands::locate::Args),
    Fix(commands::fix::Args),
    Check(commands::check::Args),
    Rank(commands::rank::Args),
    Train(commands::train::Args),
    TrainRanker(commands::train_ranker::Args),
    Grade(commands::grade::Args),
    Serve(commands::serve::Args),
    Worker(commands::worker::Args),
    Lsp(commands::lsp::Args),
    Doctor(commands::doctor::Args),
    Completions(commands::completions::Args),
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    NothingWrong = 0,
    FaultFound = 1,
}

impl Status {
    fn of(diagnosis: &faultlens_core::Diagnosis) -> Self {
        if diagnosis.verdict.is_good() { Self::NothingWrong } else { Self::FaultFound }
    }
}

const COULD_NOT_DO_THE_JOB: u8 = 2;

fn run(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Locate(args) => commands::locate::run(args),
        Command::Fix(args) => commands::fix::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Rank(args) => commands::rank::run(args),
        Command::Train(args) => commands::train::run(args),
        Command::TrainRanker(args) => commands::train_ranker::run(args),
        Command::Grade(args) => commands::grade::run(args),
        Command::Serve(args) => commands::serve::run(args),
        Command::Worker(args) => commands::worker::run(args),
        Command::Lsp(args) => commands::lsp::run(args),
        Command::Doctor(args) => commands::doctor::run(args),
        Command::Completions(args) => commands::completions::run(args),
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // A panic is a job not done: scripts must not see a status outside the contract.
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        terminal::interrupt::install()?;
        run(command)
    }));
    terminal::interrupt::exit_if_received();
    match outcome {
        Ok(Ok(status)) => return ExitCode::from(status as u8),
        Ok(Err(error)) => terminal::print_error(&error),
        Err(_) => terminal::say("this is a fault in faultlens, not in your program"),
    }
    ExitCode::from(COULD_NOT_DO_THE_JOB)
}

#[test]
fn the_command_line_is_consistent() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
