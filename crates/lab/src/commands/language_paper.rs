//! `language-paper`: the first paper's tables, with a model for each problem trained from nothing.

use anyhow::Result;
use faultlens_core::Program;
use faultlens_engine::check::{Corpus, INCORRECT_ABOVE, Mistake, Planted, Split, Training};
use faultlens_engine::{Checker, Silent};
use faultlens_lang::Language;
use faultlens_model::fit::Schedule;
use faultlens_model::language::{Architecture, Questions};
use faultlens_model::random::Random;

use crate::baselines::attentive::Attentive;
use crate::baselines::belief::BeliefForest;
use crate::language::classes::{Labelled, Quality, balanced, best_threshold};
use crate::language::detection::{Detection, Guess, guesses, highest_odds, highest_probability};
use crate::language::{Problem, Selection};
use crate::table::{Table, percent};

/// One part in this many of `train` chooses the thresholds, and nothing learns from it.
const PARTS: usize = 4;
/// Fewer cases in `test` give no figure worth printing.
const LEAST_CASES: usize = 20;

/// Repeat the attentive LSTM paper's experiments on detection and classification
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, default_value_t = 200)]
    hidden: usize,
    #[arg(long, default_value_t = 30)]
    epochs: usize,
}

#[derive(Clone, Copy)]
enum Errors {
    RealSyntax,
    RealLogic,
    Planted(Planted),
}

const ERRORS: [(&str, Errors); 4] = [
    ("real syntax errors", Errors::RealSyntax),
    ("planted syntax errors", Errors::Planted(Planted::Syntax)),
    ("real logic errors", Errors::RealLogic),
    ("planted logic errors", Errors::Planted(Planted::Logic)),
];

impl Errors {
    fn of(self, language: &dyn Language, corpus: &Corpus) -> Vec<Mistake> {
        let mut random = Random::new(1);
        match self {
            Self::RealSyntax => corpus.broken.clone(),
            Self::RealLogic => corpus.incorrect.clone(),
            Self::Planted(kind) => corpus
                .correct
                .iter()
                .filter_map(|program| kind.plant(language, program, &mut random))
                .collect(),
        }
    }

    fn classes(self, language: &dyn Language, corpus: &Corpus) -> Vec<Labelled<Program>> {
        let incorrect = self.of(language, corpus).into_iter().map(|mistake| (mistake.program, true));
        balanced(corpus.correct.iter().map(|program| (program.clone(), false)).chain(incorrect))
    }
}

struct Subject {
    problem: Problem,
    learned: Corpus,
    unseen: Corpus,
    /// One for each of [`Architecture::ALL`].
    models: Vec<Checker>,
}

/// A method's scores on the part of `train` that chooses its threshold, and on `test`.
type Scores = [Vec<Labelled<f32>>; 2];

pub fn run(args: Args) -> Result<()> {
    let (language, problems) = args.selection.read()?;
    let schedule = Schedule { epochs: args.epochs, batch: 8, ..Training::from_nothing().schedule };
    let mut subjects = Vec::new();
    for problem in problems {
        let mut parts = problem.train.folds(language, PARTS).into_iter();
        let (correct, unseen) = parts.next().expect("there is a part");
        let mut learned = Corpus { correct, ..Corpus::default() };
        for (_, part) in parts {
            learned.incorrect.extend(part.incorrect);
            learned.broken.extend(part.broken);
        }
        let mut models = Vec::new();
        for architecture in Architecture::ALL {
            eprintln!("{}: {} on {} programs", problem.name, architecture.name(), learned.correct.len());
            // A plain RNN is unstable at the rate that suits the others.
            let rate = if architecture == Architecture::Rnn { 0.002 } else { 0.005 };
            let mut checker = Checker::untrained(language, architecture.settings(args.hidden), 1);
            checker.learn(
                &Split::new(language, &learned.correct)?,
                &Schedule { rate, ..schedule },
                "",
                &Silent,
            )?;
            models.push(checker);
        }
        subjects.push(Subject { problem, learned, unseen, models });
    }
    training_accuracy(&subjects);
    for (name, errors) in ERRORS {
        let cases: usize =
            subjects.iter().map(|subject| errors.of(language, &subject.problem.test).len()).sum();
        if cases >= LEAST_CASES {
            println!("## {name}\n");
            detection(language, &subjects, errors);
            classification(language, &subjects, errors, &schedule)?;
        }
    }
    Ok(())
}

fn by_architecture(first: &str) -> Table {
    Table::new(&[&[first], &Architecture::ALL.map(Architecture::name)[..]].concat())
}

fn training_accuracy(subjects: &[Subject]) {
    let mut table = by_architecture("Next word right: correct / incorrect programs");
    for Subject { problem, learned, models, .. } in subjects {
        let incorrect = learned.incorrect.iter().chain(&learned.broken).map(|mistake| &mistake.program);
        let groups: [Vec<_>; 2] = [learned.correct.iter().collect(), incorrect.collect()];
        let accuracy = |checker, programs: &[&Program]| {
            let all: Vec<_> =
                programs.iter().flat_map(|program| guesses(checker, program, Questions::Next)).collect();
            percent(all.iter().filter(|guess| guess.is_right()).count(), all.len())
        };
        let cells =
            models.iter().map(|checker| groups.each_ref().map(|group| accuracy(checker, group)).join(" / "));
        table.row(&[problem.name.clone()].into_iter().chain(cells).collect::<Vec<_>>());
    }
    table.print();
}

fn detection(language: &dyn Language, subjects: &[Subject], errors: Errors) {
    let mut table = by_architecture("EDA / EPA / MA, %");
    let mut totals = [Detection::default(); Architecture::ALL.len()];
    for Subject { problem, models, .. } in subjects {
        let (mistakes, mut row) = (errors.of(language, &problem.test), vec![problem.name.clone()]);
        for (checker, total) in models.iter().zip(&mut totals) {
            let each = mistakes.iter().filter_map(|mistake| {
                Some(Detection::of(checker, &mistake.program, mistake.fixed.as_ref()?))
            });
            let sum = each.fold(Detection::default(), |sum, more| sum + more);
            row.push(sum.cell());
            *total = *total + sum;
        }
        table.row(&row);
    }
    table.row(&[&["all".to_owned()], &totals.map(Detection::cell)[..]].concat());
    table.row(&[&["words flagged".to_owned()], &totals.map(|total| total.flagged.to_string())[..]].concat());
    table.print();
}

fn classification(
    language: &dyn Language,
    subjects: &[Subject],
    errors: Errors,
    schedule: &Schedule,
) -> Result<()> {
    let mut methods: Vec<(String, Option<f32>, Scores)> = Vec::new();
    for subject in subjects {
        let sides = [&subject.unseen, &subject.problem.test].map(|corpus| errors.classes(language, corpus));
        let mut number = 0;
        let mut record = |name: String, threshold: Option<f32>, score: &dyn Fn(&Program) -> Result<f32>| {
            if number == methods.len() {
                methods.push((name, threshold, Scores::default()));
            }
            for (scores, programs) in methods[number].2.iter_mut().zip(&sides) {
                for (program, is_incorrect) in programs {
                    scores.push((score(program)?, *is_incorrect));
                }
            }
            number += 1;
            anyhow::Ok(())
        };
        record("always incorrect".to_owned(), Some(0.0), &|_| Ok(1.0))?;
        let any = &subject.models[0];
        let (size, words) = (any.model().vocabulary().size(), |program: &Program| {
            any.word_ids(&language.tokens(program).tokens)
        });
        let examples: Vec<_> = errors
            .classes(language, &subject.learned)
            .iter()
            .map(|(program, label)| (words(program), *label))
            .collect();
        let forest = BeliefForest::train(&examples, size)?;
        record("random forest on a DBN".to_owned(), None, &|program| forest.score(&words(program)))?;
        let (held_out, training) = examples.split_at(examples.len() / 16 * 2);
        let attentive = Attentive::train(training, held_out, size, schedule);
        record("DP-ARNN style".to_owned(), None, &|program| Ok(attentive.score(&words(program))))?;
        for (architecture, checker) in Architecture::ALL.iter().zip(&subject.models) {
            let by = |score: fn(&[Guess]) -> f32| {
                move |program: &Program| Ok(score(&guesses(checker, program, Questions::Best)))
            };
            record(
                format!("{}, the paper's rule", architecture.name()),
                Some(INCORRECT_ABOVE),
                &by(highest_probability),
            )?;
            record(architecture.name().to_owned(), None, &by(highest_odds))?;
        }
    }
    let mut table = Table::new(&[&format!("{} programs", methods[0].2[1].len()), "Precision", "Recall", "F"]);
    for (name, threshold, [train, test]) in methods {
        let quality = Quality::of(&test, threshold.unwrap_or_else(|| best_threshold(&train)));
        table.row(&[&[name], &quality.cells()[..]].concat());
    }
    table.print();
    Ok(())
}
