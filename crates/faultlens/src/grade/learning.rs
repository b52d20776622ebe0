//! What a class's accepted programs teach. It is kept as it is until the teacher asks to learn again.

use anyhow::Result;
use faultlens_core::Program;
use faultlens_engine::check::{Split, Training};
use faultlens_engine::{Checker, Options, Progress};
use faultlens_lang::Language;
use serde::{Deserialize, Serialize};

use super::store::{Key, Store};

/// More teach little more, and every diagnosis reads them all.
const MOST_PROGRAMS: usize = 100;
/// A far larger program than its fellows' is no model solution, and would take most of the training.
const MOST_TIMES_THE_MEDIAN: usize = 4;

#[derive(Default, Serialize, Deserialize)]
pub struct Lesson {
    /// The most typical first, since the first judges made-up inputs.
    pub references: Vec<Program>,
    /// A file in the store.
    pub model: Option<String>,
}

impl Lesson {
    fn file(language: &dyn Language) -> String {
        format!("lesson-{}.json", language.name())
    }

    pub fn recall(store: &Store, language: &dyn Language) -> Option<Self> {
        let is_whole = |lesson: &Self| lesson.model.iter().all(|model| store.path(model).is_file());
        store.recall(&Self::file(language)).filter(is_whole)
    }

    pub fn learn(
        store: &Store,
        language: &'static dyn Language,
        accepted: Vec<&Program>,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let references = typical(accepted);
        let mut model = None;
        // One program alone is still a reference, but cannot train a model.
        if let Ok(split) = Split::new(language, &references) {
            let mut checker = Checker::new(language, options.model.as_deref())?;
            let schedule = Training::from_a_model(options.effort).schedule;
            let stage = format!("learning from the accepted {} programs", language.name());
            options.thread_pool()?.install(|| checker.learn(&split, &schedule, &stage, progress))?;
            let name = format!("{}.model", references.iter().fold(Key::default(), Key::with_program).name());
            checker.save(&store.path(&name))?;
            model = Some(name);
        }
        let lesson = Self { references, model };
        if !lesson.references.is_empty() {
            store.keep(&Self::file(language), &lesson)?;
        }
        Ok(lesson)
    }
}

/// A fair sample of the different programs, those nearest to the median size first.
fn typical(mut programs: Vec<&Program>) -> Vec<Program> {
    let texts =
        |program: &Program| program.files.iter().fold(Key::default(), |key, it| key.with(&it.text)).name();
    programs.sort_by_cached_key(|program| texts(program));
    programs.dedup_by_key(|program| texts(program));
    programs.truncate(MOST_PROGRAMS);
    programs.sort_by_key(|program| program.size());
    let median = programs.get(programs.len().saturating_sub(1) / 2).map_or(0, |program| program.size());
    programs.retain(|program| program.size() <= MOST_TIMES_THE_MEDIAN * median);
    programs.sort_by_key(|program| program.size().abs_diff(median));
    programs.into_iter().cloned().collect()
}
