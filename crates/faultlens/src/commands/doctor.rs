//! `faultlens doctor`

use faultlens_engine::Check;

use crate::Status;
use crate::terminal::{self, BOLD, GREEN, RED, YELLOW, interrupt, visible, visible_lines};

const EXAMPLES: &str = "\
Examples:
  faultlens doctor
  faultlens doctor --format json

Exit status: 0 all that is needed works, 1 something needed is missing.";

/// Try the compilers and the sandbox, and say how to get what is missing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let hold = interrupt::Hold::new();
    let (checks, confined) = (faultlens_engine::doctor(), faultlens_engine::is_confined());
    drop(hold);
    if args.format == "json" {
        let answer =
            serde_json::json!({"schema": faultlens_core::SCHEMA, "confined": confined, "checks": checks});
        terminal::print_bytes(format!("{answer}\n").as_bytes())?;
    } else {
        terminal::print_styled(&text(&checks, confined))?;
    }
    Ok(if checks.iter().all(|check| check.ok || check.optional) {
        Status::NothingWrong
    } else {
        Status::FaultFound
    })
}

fn text(checks: &[Check], confined: bool) -> String {
    let mut text = String::new();
    for check in checks {
        let (style, state) = match (check.ok, check.optional) {
            (true, _) => (GREEN, "ok"),
            (false, true) => (YELLOW, "absent"),
            (false, false) => (RED, "missing"),
        };
        let (name, detail) = (visible(&check.name), visible_lines(&check.detail));
        text += &format!("{style}{state:8}{style:#}{BOLD}{name}:{BOLD:#} {detail}\n");
        text.extend(check.advice.iter().map(|advice| format!("{:8}{}\n", "", visible_lines(advice))));
    }
    text + match confined {
        true => "\nprograms run confined, so other people's code is safe to run here\n",
        false => "\nprograms cannot be confined here: run only your own, or use a throwaway container\n",
    }
}
