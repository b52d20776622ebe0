//! `language-speed`: times training and scoring, and exports the same work for other frameworks.

use std::path::PathBuf;

use anyhow::Result;
use faultlens_engine::check::{Split, Training};
use faultlens_engine::{Checker, Silent};
use faultlens_model::fit::Schedule;
use faultlens_model::language::{Architecture, Questions};
use serde_json::json;

use crate::clock::cpu_time;
use crate::language::Selection;

/// Print tokens for each second of CPU time, as JSON
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, default_value_t = 200)]
    hidden: usize,
    /// Write the model, the programs as numbers, and the model's surprise at each word into this folder
    #[arg(long)]
    export: Option<PathBuf>,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = cpu_time();
    (work(), (cpu_time() - start).as_secs_f64())
}

pub fn run(args: Args) -> Result<()> {
    let (language, problems) = args.selection.read()?;
    let programs: Vec<_> = problems.into_iter().flat_map(|problem| problem.train.correct).collect();
    let split = Split { held_out: Vec::new(), ..Split::new(language, &programs)? };
    let schedule = Schedule { epochs: 1, batch: 32, ..Training::from_nothing().schedule };
    let mut checker = Checker::untrained(language, Architecture::LstmAttm.settings(args.hidden), 1);
    let (learned, training) = timed(|| checker.learn(&split, &schedule, "", &Silent));
    learned?;
    let mut words: Vec<_> =
        split.learned.iter().map(|program| checker.word_ids(&language.tokens(program).tokens)).collect();
    words.sort_by_key(Vec::len);
    let sequences: Vec<_> = words.iter().map(Vec::as_slice).collect();
    let (readings, batch) = timed(|| checker.model().surprises(&sequences, Questions::Next));
    let ((), one_by_one) =
        timed(|| sequences.iter().for_each(|words| _ = checker.model().surprises(&[words], Questions::Next)));
    let (loaded, built_in) = timed(|| {
        split
            .learned
            .iter()
            .try_for_each(|program| Checker::new(language, None).map(|new| _ = new.surprises(program)))
    });
    loaded?;
    let tokens = words.iter().map(|words| words.len() + 1).sum::<usize>() as f64;
    let report = json!({
        "programs": words.len(),
        "tokens": tokens,
        "training": tokens / training,
        "scoring one": tokens / one_by_one,
        "scoring a batch": tokens / batch,
        "milliseconds to load the built-in model and find one program's surprises": 1000.0 * built_in / words.len() as f64,
    });
    println!("{report:#}");
    if let Some(folder) = args.export {
        std::fs::create_dir_all(&folder)?;
        checker.save(&folder.join("model.safetensors"))?;
        let surprises: Vec<_> = readings.into_iter().map(|reading| reading.next).collect();
        let work =
            json!({"memory": checker.model().settings().memory, "programs": words, "surprises": surprises});
        std::fs::write(folder.join("programs.json"), work.to_string())?;
    }
    Ok(())
}
