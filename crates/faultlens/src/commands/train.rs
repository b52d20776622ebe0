//! `faultlens train`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use faultlens_core::Program;
use faultlens_engine::check::{Corpus, Mistake, Rehearsed, Training};
use faultlens_engine::{self as engine, Checker, Compiler};
use faultlens_lang::{Language, language_of};

use crate::flags::AnalysisFlags;
use crate::report::wording::count;
use crate::terminal::{self, ProgressBar};
use crate::{Status, output_file};

const EXAMPLES: &str = "\
Examples:
  faultlens train accepted -o sort.model                        learn one problem
  faultlens train accepted --incorrect rejected -o sort.model   and what its wrong answers look like
  faultlens train src --cflags -Iinclude -o project.model       learn a code base

Then pass the model to `check` or `locate` with --model.";

/// Learn one problem or code base from its correct programs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("model", |flag| flag.help("Start from this model, in place of the built-in one")))]
pub struct Args {
    /// Folders of correct programs, all in one language
    #[arg(required = true, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    correct: Vec<PathBuf>,
    /// The model file to write
    #[arg(long, short, value_name = "MODEL", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// A folder of incorrect solutions to the same problem, which sharpen the verdict
    #[arg(long, value_name = "DIR", value_hint = ValueHint::AnyPath)]
    incorrect: Vec<PathBuf>,
    /// The most passes over the programs; training stops sooner once it no longer helps [default: by --effort]
    #[arg(long, value_name = "N")]
    epochs: Option<NonZeroUsize>,
    /// The same programs and seed give the same model
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    analysis: AnalysisFlags,
}

pub fn run(args: Args) -> Result<Status> {
    output_file::check(&args.output, "a model", Checker::may_be_model)?;
    let language = language_in(&args.correct)?;
    let incorrect = load(&args.incorrect, language)?.into_iter().map(Mistake::unexplained).collect();
    let corpus = Corpus {
        correct: load(&args.correct, language)?,
        incorrect,
        broken: Vec::new(),
        is_one_problem: true,
    };
    let options = args.analysis.options();
    let compiler = Compiler::if_installed(language, &options)?;
    let mut checker = Checker::new(language, args.analysis.model.as_deref())?;
    let mut training = Training::from_a_model(options.effort);
    training.schedule.seed = args.seed;
    training.schedule.epochs = args.epochs.map_or(training.schedule.epochs, NonZeroUsize::get);

    let threads = options.thread_pool()?;
    let trained =
        threads.install(|| checker.train(&corpus, &training, compiler.as_ref(), &ProgressBar::new()))?;
    checker.save(&args.output)?;
    terminal::say(&format!(
        "learned from {} in {}; perplexity on those held out went from {:.2} to {:.2}",
        count(trained.programs, "different program"),
        count(trained.epochs.len(), "epoch"),
        trained.perplexity_before,
        trained.perplexity_after,
    ));
    terminal::say(&calibration(&trained.verdicts));
    terminal::say(&format!("wrote {}", args.output.display()));
    Ok(Status::NothingWrong)
}

fn calibration(verdicts: &[Rehearsed]) -> String {
    let called = |is_incorrect: bool| {
        let all = || verdicts.iter().filter(|verdict| verdict.is_incorrect == is_incorrect);
        (all().filter(|verdict| verdict.is_called_incorrect).count(), all().count())
    };
    match (called(false), called(true)) {
        ((_, 0), _) => {
            "these are too few programs to calibrate the verdict, so expect more false alarms".to_owned()
        }
        ((alarms, correct), (_, 0)) => {
            format!("in rehearsals, it called {alarms} of {correct} correct programs incorrect")
        }
        ((alarms, correct), (caught, incorrect)) => {
            format!(
                "in rehearsals, it caught {caught} of {incorrect} incorrect programs, and blamed {alarms} of {correct} correct ones"
            )
        }
    }
}

fn language_in(folders: &[PathBuf]) -> Result<&'static dyn Language> {
    let mut languages = Vec::new();
    for folder in folders {
        ensure!(folder.exists(), "{} does not exist", folder.display());
        languages.extend(engine::source_files(folder)?.iter().filter_map(|file| language_of(file)));
    }
    // A code base may have a few scripts in another language.
    languages.sort_by_key(|language| language.name());
    let commonest = languages.chunk_by(|one, other| one.name() == other.name()).max_by_key(|same| same.len());
    Ok(commonest.context("found no source file in a known language")?[0])
}

fn load(folders: &[PathBuf], language: &dyn Language) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for folder in folders {
        let mut files = engine::source_files(folder)?;
        files.retain(|file| language.owns(file));
        ensure!(!files.is_empty(), "{} holds no {} program", folder.display(), language.name());
        for file in files {
            programs.push(engine::load_program(&file)?.0);
        }
    }
    Ok(programs)
}
