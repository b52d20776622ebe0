//! `faultlens fix`

use std::io::IsTerminal;

use faultlens_core::{Fix, Program, unified_diff};

use crate::flags::FormatFlag;
use crate::job::Job;
use crate::report::{self, Format, Report};
use crate::terminal::{self, ProgressBar};
use crate::{Status, apply};

const EXAMPLES: &str = "\
Examples:
  faultlens fix sort.c               print the patch
  faultlens fix sort.c --write       change sort.c
  faultlens fix sort.c > fix.patch   keep it for `patch -p0 < fix.patch`";

/// Print a patch that makes every test pass
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Apply the patch, unless the file has changed since it was read
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    job: Job,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (program, diagnosis) = args.job.run(args.job.load()?, ProgressBar::new())?;
    let report = Report::new(&program, &diagnosis);
    match (args.format.format, &diagnosis.fix) {
        (Format::Text, Some(fix)) => print_patch(&program, fix)?,
        (Format::Text, None) => {
            // Standard output holds a patch or nothing, so that it can always be piped to `patch`.
            terminal::say_styled(report::text(&report).trim_end());
            if !diagnosis.verdict.is_good() {
                terminal::say("\nfound no change that makes every test pass; nothing was changed");
            }
        }
        (format, _) => report::print(format, &[report])?,
    }
    if let Some(fix) = diagnosis.fix.as_ref().filter(|_| args.write) {
        for path in apply::write(&program, &fix.replacements)? {
            terminal::say(&format!("changed {path}"));
        }
    }
    Ok(Status::of(&diagnosis))
}

fn print_patch(program: &Program, fix: &Fix) -> anyhow::Result<()> {
    let patch = unified_diff(program, &program.edited(&fix.replacements));
    if std::io::stdout().is_terminal() {
        terminal::print_bytes(terminal::visible_lines(&patch).as_bytes())
    } else {
        terminal::print_bytes(&patch)
    }
}
