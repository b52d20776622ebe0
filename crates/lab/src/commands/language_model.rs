//! `language-model`: builds the model that ships for a language.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use faultlens_engine::check::{Corpus, Planted, Rehearsal, Split, Training};
use faultlens_engine::{Checker, Compiler, Options, load_program, source_files};
use faultlens_lang::{Language, language_of};
use faultlens_model::fit::Schedule;
use faultlens_model::language::Architecture;
use faultlens_model::random::Random;

use crate::data::{DataFolder, Side};
use crate::log::Log;

/// Train a language model from nothing, and calibrate it
#[derive(clap::Args)]
pub struct Args {
    /// Data folders, of which the `train` split is used, or plain folders of correct programs
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    #[arg(long, short)]
    output: PathBuf,
    /// Use only files with this ending [default: that of the first source file]
    #[arg(long)]
    extension: Option<String>,
    #[arg(long, default_value = "two-way")]
    architecture: Architecture,
    #[arg(long, default_value_t = 96)]
    hidden: usize,
    #[arg(long, default_value_t = Training::from_nothing().schedule.epochs)]
    epochs: usize,
    /// Errors to plant of each kind, syntax and logic, of which the folders hold no real ones
    #[arg(long, default_value_t = 400)]
    planted: usize,
    /// Calibrate on at most so many correct programs a rehearsal, since each costs a run of the compiler
    #[arg(long)]
    judged: Option<usize>,
    /// Keep the trained networks in this folder, and reuse those that it holds: only calibration is repeated
    #[arg(long)]
    keep: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let (language, corpus) = args.corpus()?;
    let Corpus { correct, incorrect, broken, .. } = &corpus;
    eprintln!(
        "{} correct, {} incorrect and {} broken programs",
        correct.len(),
        incorrect.len(),
        broken.len()
    );
    let training = Training::from_nothing();
    let network = |name: &str, programs: &[_], epochs| -> Result<Checker> {
        let kept = args.keep.as_ref().map(|folder| folder.join(format!("{name}.safetensors")));
        if let Some(path) = kept.as_ref().filter(|path| path.exists()) {
            return Checker::new(language, Some(path));
        }
        let mut checker =
            Checker::untrained(language, args.architecture.settings(args.hidden), training.schedule.seed);
        checker.learn(
            &Split::new(language, programs)?,
            &Schedule { epochs, ..training.schedule },
            name,
            &Log,
        )?;
        kept.map(|path| checker.save(&path)).transpose()?;
        Ok(checker)
    };
    args.keep.as_ref().map(std::fs::create_dir_all).transpose()?;
    let mut checker = network("whole", correct, args.epochs)?;
    let rehearsal_epochs = (args.epochs * 4).div_ceil(5);
    let mut rehearsals = Vec::new();
    for (number, (seen, mut unseen)) in corpus.folds(language, training.folds).into_iter().enumerate() {
        if let Some(most) = args.judged {
            Random::new(1).shuffle(&mut unseen.correct);
            unseen.correct.truncate(most);
        }
        rehearsals.push(Rehearsal {
            checker: network(&format!("rehearsal-{}", number + 1), &seen, rehearsal_epochs)?,
            unseen,
        });
    }
    checker.calibrate(&rehearsals, Some(&Compiler::new(language, &Options::default())?), &Log)?;
    checker.save(&args.output)?;
    let (split, model) = (Split::new(language, correct)?, checker.model());
    println!(
        "{} programs, {} words, {} weights, held-out perplexity {:.3}",
        split.learned.len(),
        model.vocabulary().size(),
        model.weights().size(),
        checker.perplexity(&split.held_out)
    );
    Ok(())
}

impl Args {
    fn corpus(&self) -> Result<(&'static dyn Language, Corpus)> {
        let first = match &self.extension {
            Some(extension) => Some(Path::new("any").with_extension(extension)),
            None => source_files(&self.folders[0])?.into_iter().next(),
        };
        let language = first.and_then(|file| language_of(&file)).context("found no known language")?;
        let mut corpus = Corpus::default();
        for folder in &self.folders {
            if folder.join(DataFolder::INDEX).exists() {
                DataFolder::read(folder)?.add_to(&mut corpus, Side::Train, None)?;
                continue;
            }
            for file in source_files(folder)? {
                if language.owns(&file) {
                    corpus.correct.push(load_program(&file)?.0);
                }
            }
        }
        let mut random = Random::new(1);
        for (mistakes, kind) in
            [(&mut corpus.incorrect, Planted::Logic), (&mut corpus.broken, Planted::Syntax)]
        {
            if mistakes.is_empty() && !corpus.correct.is_empty() {
                let mut plant = |_| {
                    let program = &corpus.correct[random.below(corpus.correct.len())];
                    kind.plant(language, program, &mut random)
                };
                mistakes.extend((0..self.planted).filter_map(&mut plant));
            }
        }
        Ok((language, corpus))
    }
}
