//! Runs a job again whenever what it reads has changed.
//!
//! The files are read and compared, so this works on any file system and with any editor's way of saving.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use faultlens_core::{Diagnosis, Program};

use crate::job::{Job, Subject};
use crate::terminal::{self, ProgressBar};

const POLL: Duration = Duration::from_millis(200);
/// Large tests are read less often: for at most this share of the time.
const READING_SHARE: f64 = 0.05;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Returns only when nobody reads the reports any more.
pub fn watch(job: &Job, show: impl Fn(&Program, &Diagnosis) -> Result<()>) -> Result<()> {
    while !terminal::is_output_closed() {
        let inputs = job.load();
        let seen = inputs.as_ref().map(Subject::clone).map_err(|error| format!("{error:#}"));
        let outdated = Arc::new(AtomicBool::new(false));
        thread::scope(|scope| {
            scope.spawn(|| wait_for_change(job, &seen, &outdated));
            let outcome = inputs.and_then(|inputs| job.run(inputs, ProgressBar::until(outdated.clone())));
            if outdated.load(Ordering::Relaxed) {
                return Ok(());
            }
            let shown = present(outcome, &show);
            if shown.is_err() || terminal::is_output_closed() {
                outdated.store(true, Ordering::Relaxed);
            }
            shown
        })?;
    }
    Ok(())
}

fn present(
    outcome: Result<(Program, Diagnosis)>,
    show: impl Fn(&Program, &Diagnosis) -> Result<()>,
) -> Result<()> {
    if std::io::stdout().is_terminal() {
        terminal::print_bytes(CLEAR_SCREEN.as_bytes())?;
    }
    match outcome {
        Ok((program, diagnosis)) => show(&program, &diagnosis)?,
        Err(error) => terminal::print_error(&error),
    }
    terminal::say("\nwatching for changes; Ctrl-C stops");
    Ok(())
}

fn wait_for_change(job: &Job, seen: &Result<Subject, String>, outdated: &AtomicBool) {
    let mut next_reading = Instant::now();
    while !outdated.load(Ordering::Relaxed) {
        thread::sleep(POLL);
        let is_edited = |seen: &Subject| match seen {
            Subject::Program(seen) => {
                !faultlens_engine::load_program(&job.path).is_ok_and(|now| now.0 == seen.program)
            }
            _ => false,
        };
        let start = Instant::now();
        if start < next_reading && !seen.as_ref().is_ok_and(is_edited) {
            continue;
        }
        let is_same = match (job.load(), seen) {
            (Ok(now), Ok(seen)) => now == *seen,
            (Err(now), Err(seen)) => format!("{now:#}") == *seen,
            _ => false,
        };
        outdated.fetch_or(!is_same, Ordering::Relaxed);
        next_reading = start + start.elapsed().div_f64(READING_SHARE);
    }
}
