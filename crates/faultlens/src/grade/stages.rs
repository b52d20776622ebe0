//! Marks everyone, learns from those who pass, then explains the rest. Nothing finished is done twice.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use faultlens_core::{Program, SourceFile};
use faultlens_engine::{Event, Judge, Options, Progress, Ranker, Suite, Test};
use faultlens_lang::{LANGUAGES, Language, SIMULATOR_STACK};
use serde::{Deserialize, Serialize};

use super::learning::Lesson;
use super::store::{Key, Store};
use super::{Marked, Record, Standing, Student};
use crate::assess::{Explanation, Marks, Submission, TestMark, is_in};
use crate::panics::contained;
use crate::quiet::Quiet;

/// A backstop for one diagnosis. The mark does not depend on it.
const MOST_TIME_TO_EXPLAIN: Duration = Duration::from_secs(300);

pub struct Grader<'a> {
    pub store: &'a Store,
    pub suite: &'a Suite,
    /// With the teacher's references, in any language.
    pub options: &'a Options,
    pub supplied: &'a [SourceFile],
    pub main_file: Option<&'a str>,
    pub relearn: bool,
    pub progress: &'a dyn Progress,
    pub done: Done,
}

/// The work that this run did, as against what it found done.
#[derive(Default)]
pub struct Done {
    pub tests_run: AtomicUsize,
    pub learned_from: AtomicUsize,
    pub diagnosed: AtomicUsize,
}

/// What is kept of marking one program.
#[derive(Default, Serialize, Deserialize)]
struct Kept {
    broken: Option<Marks>,
    /// By the test's key.
    tests: BTreeMap<String, TestMark>,
}

impl Grader<'_> {
    pub fn grade(&self, students: Vec<Student>) -> Result<Vec<Record>> {
        let tests: Vec<String> = self.suite.tests.iter().map(|test| self.test_key(test)).collect();
        let quiet = Quiet::new(self.progress);
        let judge = |&language: &&'static dyn Language| {
            let judge = Judge::new(language, self.suite, self.options, &quiet)?;
            let key = self.judge_key(&judge)?;
            Ok((judge, key))
        };
        let judges: Vec<Result<(Judge, Key)>> = LANGUAGES.iter().map(judge).collect();
        let judge_of = |language: &dyn Language| {
            let at = LANGUAGES.iter().position(|known| known.name() == language.name());
            judges[at.context("unknown language")?].as_ref().map_err(|error| anyhow!("{error:#}"))
        };

        let unread = |student| Record { student, standing: Standing::Unusable(String::new()) };
        let mut records: Vec<Record> = students.into_iter().map(unread).collect();
        self.for_each("marking", records.iter_mut().collect(), |Record { student, standing }| {
            *standing = contained(|| {
                let submission = match student.submission(self.supplied, self.main_file) {
                    Ok(submission) => submission,
                    Err(reason) => return Ok(Standing::Unusable(reason)),
                };
                let (judge, key) = judge_of(submission.language)?;
                let marks = self.mark(judge, key, &tests, &submission)?;
                Ok(Standing::Marked(Box::new(Marked {
                    submission,
                    marks,
                    explanation: Explanation::default(),
                })))
            })
            .unwrap_or_else(|error| Standing::Unmarked(format!("{error:#}")));
        })?;

        for &language in LANGUAGES {
            if let Ok((_, key)) = judge_of(language) {
                let named = self.suite.tests.iter().zip(&tests);
                let key = named.fold(key.clone(), |key, (test, hash)| key.with(&test.name).with(hash));
                self.explain_all(language, key, &mut records)?;
            }
        }
        Ok(records)
    }

    fn mark(&self, judge: &Judge, key: &Key, tests: &[String], submission: &Submission) -> Result<Marks> {
        let name = format!("marks/{}.json", key.clone().with_program(&submission.program).name());
        let mut kept: Kept = self.store.recall(&name).unwrap_or_default();
        let is_new = |(_, key): &(&Test, &String)| !kept.tests.contains_key(*key);
        let (new, keys): (Vec<&Test>, Vec<&String>) =
            self.suite.tests.iter().zip(tests).filter(is_new).unzip();
        if kept.broken.is_none() && !new.is_empty() {
            let marks = Marks::of(judge, submission, new)?;
            self.done.tests_run.fetch_add(marks.tests.len(), Relaxed);
            match marks.errors.is_empty() {
                true => kept.tests.extend(keys.into_iter().cloned().zip(marks.tests)),
                false => kept.broken = Some(marks),
            }
            self.store.keep(&name, &kept)?;
        }
        let results = || tests.iter().map(|key| kept.tests[key].clone()).collect();
        Ok(kept.broken.clone().unwrap_or_else(|| Marks { errors: Vec::new(), tests: results() }))
    }

    fn explain_all(&self, language: &'static dyn Language, key: Key, records: &mut [Record]) -> Result<()> {
        let (mut accepted, mut failing) = (Vec::new(), Vec::new());
        for Record { student, standing } in records {
            let Standing::Marked(marked) = standing else { continue };
            match (marked.submission.language.name() == language.name(), marked.marks.verdict().is_good()) {
                (true, true) => accepted.push(&marked.submission.program),
                (true, false) => failing.push((student, marked)),
                (false, _) => {}
            }
        }
        if failing.is_empty() && !self.relearn {
            return Ok(());
        }
        let mut options = self.taught_options(language, accepted)?;
        options.jobs = Some((self.options.threads() / failing.len().max(1)).max(1));
        let key = self.diagnosis_key(key, &options)?;
        let file = |marked: &Marked| {
            format!("explanations/{}.json", key.clone().with_program(&marked.submission.program).name())
        };
        failing.retain_mut(|(_, marked)| {
            self.store.recall(&file(marked)).map(|known| marked.explanation = known).is_none()
        });
        let stage = format!("diagnosing the failing {} programs", language.name());
        self.for_each(&stage, failing, |(student, marked)| {
            let quiet = Quiet::for_at_most(self.progress, MOST_TIME_TO_EXPLAIN);
            let explained = contained(|| {
                match Explanation::of(&marked.submission, self.suite, &options, &quiet) {
                    Ok((explanation, _)) => marked.explanation = explanation,
                    // Another run would only spend the same time again.
                    Err(_) if quiet.is_cancelled() && !self.progress.is_cancelled() => {}
                    Err(error) => return Err(error),
                }
                self.done.diagnosed.fetch_add(1, Relaxed);
                self.store.keep(&file(marked), &marked.explanation)
            });
            student.notes.extend(explained.err().map(|error| format!("no diagnosis: {error:#}")));
        })
    }

    fn taught_options(&self, language: &'static dyn Language, accepted: Vec<&Program>) -> Result<Options> {
        let mut options = self.options.clone();
        options.references.retain(|reference| is_in(language, reference));
        // The teacher's model is for one language.
        options.model.take_if(|model| faultlens_engine::Checker::new(language, Some(model)).is_err());
        let lesson = match Lesson::recall(self.store, language).filter(|_| !self.relearn) {
            Some(lesson) => lesson,
            None => {
                let lesson = Lesson::learn(self.store, language, accepted, &options, self.progress)?;
                self.done.learned_from.fetch_add(lesson.references.len(), Relaxed);
                lesson
            }
        };
        options.model = lesson.model.map(|name| self.store.path(&name)).or(options.model);
        options.references.extend(lesson.references);
        Ok(options)
    }

    /// All that a verdict depends on, but for the program and the test.
    fn judge_key(&self, judge: &Judge) -> Result<Key> {
        let (Options { memory_limit, compiler_flags, ignore_exit_code, .. }, compiler) =
            (self.options, judge.compiler());
        let limits = (judge.time_limit(), memory_limit.or(self.suite.memory_limit), ignore_exit_code);
        let key = Key::default().with(env!("CARGO_PKG_VERSION"));
        let key = key.with(format!("{:?}", (limits, compiler.path(), compiler_flags)));
        let files = compiler.language().resolve_flags(compiler_flags).files;
        files.iter().chain(&self.suite.checker).try_fold(key, |key, path| key.with_files(path))
    }

    /// Adds to the `key` of the verdicts all else that a diagnosis depends on, but for the program.
    fn diagnosis_key(&self, key: Key, options: &Options) -> Result<Key> {
        let key = options.model.iter().try_fold(key, |key, model| key.with_files(model))?;
        let key = options.references.iter().fold(key, Key::with_program);
        let key = key.with(format!("{:?}", (options.effort, options.ranker.name(), &options.generator)));
        // All rankers from files have one name.
        let key = match &options.ranker {
            Ranker::Trained(weights) => key.with(format!("{weights:?}")),
            _ => key,
        };
        let generator = options.generator.iter().flatten().map(Path::new);
        let packaged = self.suite.references.iter().chain(&self.suite.input_validators).map(PathBuf::as_path);
        generator
            .chain(packaged)
            .filter(|path| path.is_file())
            .try_fold(key, |key, path| key.with_files(path))
    }

    fn test_key(&self, test: &Test) -> String {
        let rules = (self.suite.comparison_for(test), self.suite.rules.get(&test.name), &test.input.args);
        let key = Key::default().with(format!("{rules:?}")).with(&test.input.stdin);
        let key = test.input.files.iter().fold(key, |key, (name, contents)| key.with(name).with(contents));
        test.expected.iter().fold(key, Key::with).name()
    }

    /// Plain threads, since one of a pool would take up a second submission while it waits for the first.
    fn for_each<T: Send>(&self, name: &str, items: Vec<T>, work: impl Fn(T) + Sync) -> Result<()> {
        self.progress.event(Event::Stage { name, total: Some(items.len() as u64) });
        let (threads, items) = (self.options.threads().min(items.len()), Mutex::new(items.into_iter()));
        let next = || items.lock().ok()?.next().filter(|_| !self.progress.is_cancelled());
        thread::scope(|scope| {
            (0..threads).try_for_each(|_| {
                let worker = || {
                    while let Some(item) = next() {
                        work(item);
                        self.progress.event(Event::Advanced(1));
                    }
                };
                thread::Builder::new().stack_size(SIMULATOR_STACK).spawn_scoped(scope, worker).map(drop)
            })
        })?;
        Ok(self.progress.check()?)
    }
}
