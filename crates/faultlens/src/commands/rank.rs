//! `faultlens rank`

use std::path::PathBuf;

use clap::ValueHint;
use faultlens_engine::{Observations, diagnose};

use crate::Status;
use crate::flags::{FormatFlag, RankerFlag};
use crate::report::{self, Report};

const EXAMPLES: &str = "\
Examples:
  faultlens locate sort.c --record sort.recording   run once
  faultlens rank sort.recording                     the same report, with nothing run
  faultlens rank sort.recording --ranker ochiai     what coverage alone would say";

/// Rank the lines of a recorded run again, without running anything
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file from `faultlens locate --record`
    #[arg(value_hint = ValueHint::FilePath)]
    recording: PathBuf,
    #[command(flatten)]
    ranking: RankerFlag,
    #[command(flatten)]
    format: FormatFlag,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let (seen, ranker) = (Observations::load(&args.recording)?, args.ranking.ranker);
    let mut diagnosis = diagnose(&seen, &ranker);
    if ranker.uses_experiments() && seen.failing().next().is_some() && seen.search.tallies.is_empty() {
        diagnosis.notes.push("this recording holds no experiments, so the evidence is thin".into());
    }
    report::print(args.format.format, &[Report::new(&seen.program, &diagnosis)])?;
    Ok(Status::of(&diagnosis))
}
