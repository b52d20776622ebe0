//! The editor's unsaved texts, and what is known about them. An answer is dropped as soon as any
//! text that it rests on changes, so no stale place or fix ever reaches the editor.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use faultlens_core::{Diagnosis, Program};
use faultlens_lang::Language;
use lsp_server::Notification;
use lsp_types::notification::{Notification as Method, PublishDiagnostics, ShowMessage};
use lsp_types::{MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri};

use super::positions::{path_of, uri_of};
use super::views::View;
use crate::report::wording;

/// In the order in which their answers are offered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Locate,
    Check,
}

/// A program as the editor has it at one moment.
pub struct Snapshot {
    pub program: Program,
    pub language: &'static dyn Language,
    pub outdated: Arc<AtomicBool>,
}

struct Buffer {
    uri: Uri,
    version: i32,
    text: String,
}

/// One kind of analysis of one program, finished or not.
struct Analysis {
    /// The program's files, in its order.
    paths: Vec<PathBuf>,
    outdated: Arc<AtomicBool>,
    answer: Option<(Program, Diagnosis)>,
}

#[derive(Default)]
struct State {
    buffers: BTreeMap<PathBuf, Buffer>,
    /// By source, and by the program's first file.
    analyses: BTreeMap<(Source, PathBuf), Analysis>,
    latest: Option<Uri>,
    /// The last complaint, which is not repeated at every key.
    complaint: String,
}

pub struct Documents {
    state: Mutex<State>,
    send: Box<dyn Fn(Notification) + Send + Sync>,
}

impl Documents {
    pub fn new(send: impl Fn(Notification) + Send + Sync + 'static) -> Self {
        Self { state: Mutex::default(), send: Box::new(send) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a file's version and text, or that it is closed. Returns the programs to check again.
    pub fn set(&self, uri: &Uri, content: Option<(i32, String)>) -> Vec<PathBuf> {
        let Some(path) = path_of(uri) else { return Vec::new() };
        let mut state = self.lock();
        // Opening a file to look at a fault in it, or closing it again, changes nothing.
        let text = |content: Option<&String>| {
            content.map(|text| text.as_bytes().to_vec()).or_else(|| std::fs::read(&path).ok())
        };
        let shown = |content| text(content).map(|text| crate::report::displayed(&text));
        let old = state.buffers.get(&path).map(|buffer| &buffer.text);
        let is_changed = shown(old) != shown(content.as_ref().map(|(_, text)| text));
        let is_closed = content.is_none();
        if let Some((version, text)) = content {
            state.buffers.insert(path.clone(), Buffer { uri: uri.clone(), version, text });
            state.latest = Some(uri.clone());
        }
        let mut to_clear = BTreeSet::new();
        for ((source, first), analysis) in &mut state.analyses {
            let is_gone = is_closed && *first == path;
            if is_gone || is_changed && analysis.paths.contains(&path) {
                analysis.outdated.store(true, Ordering::Relaxed);
                // The next check follows within moments, and clearing its marks first would flicker.
                if analysis.answer.take().is_some() && *source == Source::Locate || is_gone {
                    to_clear.extend(analysis.paths.iter().cloned());
                }
            }
        }
        to_clear.iter().for_each(|path| self.publish(&state, path));
        if is_closed {
            state.buffers.remove(&path);
            state.analyses.retain(|(_, first), _| *first != path);
        }
        state.programs_with(&path)
    }

    pub fn programs_with(&self, uri: &Uri) -> Vec<PathBuf> {
        path_of(uri).map_or(Vec::new(), |path| self.lock().programs_with(&path))
    }

    /// The file last opened or edited.
    pub fn latest(&self) -> Option<Uri> {
        self.lock().latest.clone()
    }

    /// Starts an analysis of the open program whose first file is `path`.
    pub fn snapshot(&self, path: &Path, source: Source) -> Option<Snapshot> {
        let mut state = self.lock();
        state.buffers.get(path)?;
        let unsaved = |path: &Path| state.buffers.get(path).map(|buffer| buffer.text.as_bytes().to_vec());
        let (program, language) = match faultlens_engine::load_unsaved_program(path, &unsaved) {
            Ok(loaded) => loaded,
            Err(error) => {
                self.complain(&mut state, source, &error);
                return None;
            }
        };
        let paths: Vec<PathBuf> = program.files.iter().map(|file| PathBuf::from(&file.path)).collect();
        let outdated = Arc::new(AtomicBool::new(false));
        let analysis = Analysis { paths: paths.clone(), outdated: outdated.clone(), answer: None };
        if let Some(earlier) = state.analyses.insert((source, path.to_owned()), analysis) {
            earlier
                .paths
                .iter()
                .filter(|path| !paths.contains(path))
                .for_each(|path| self.publish(&state, path));
        }
        Some(Snapshot { program, language, outdated })
    }

    pub fn answer(
        &self,
        path: &Path,
        source: Source,
        snapshot: &Snapshot,
        outcome: anyhow::Result<Diagnosis>,
    ) {
        let mut state = self.lock();
        if snapshot.outdated.load(Ordering::Relaxed) {
            return;
        }
        match &outcome {
            Ok(diagnosis) if source == Source::Locate => {
                let headline = wording::headline(diagnosis);
                self.show(MessageType::INFO, &[&[headline], &diagnosis.notes[..]].concat().join("; "));
            }
            Ok(_) => {}
            Err(error) => self.complain(&mut state, source, error),
        }
        if let Some(analysis) = state.analyses.get_mut(&(source, path.to_owned())) {
            analysis.answer = outcome.ok().map(|diagnosis| (snapshot.program.clone(), diagnosis));
            analysis.paths.clone().iter().for_each(|path| self.publish(&state, path));
        }
    }

    /// Looks at every current answer that is about a file.
    pub fn read<T>(&self, uri: &Uri, look: impl Fn(View) -> T) -> Vec<T> {
        path_of(uri).map_or(Vec::new(), |path| self.lock().views(&path).map(look).collect())
    }

    fn publish(&self, state: &State, path: &Path) {
        let mut diagnostics = Vec::new();
        for diagnostic in state.views(path).flat_map(|view| view.diagnostics()) {
            // Both analyses report a compile error.
            if !diagnostics.contains(&diagnostic) {
                diagnostics.push(diagnostic);
            }
        }
        let version = state.buffers.get(path).map(|buffer| buffer.version);
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(
            state.uri(path),
            diagnostics,
            version,
        ));
    }

    fn complain(&self, state: &mut State, source: Source, error: &anyhow::Error) {
        let complaint = format!("{error:#}");
        if source == Source::Locate || complaint != state.complaint {
            self.show(MessageType::WARNING, &complaint);
        }
        if source == Source::Check {
            state.complaint = complaint;
        }
    }

    fn show(&self, typ: MessageType, message: &str) {
        self.notify::<ShowMessage>(ShowMessageParams { typ, message: format!("faultlens: {message}") });
    }

    fn notify<M: Method>(&self, params: M::Params) {
        (self.send)(Notification::new(M::METHOD.to_owned(), params));
    }
}

impl State {
    /// Editors differ in what they escape, so an open file goes by the URI that it came with.
    fn uri(&self, path: &Path) -> Uri {
        self.buffers.get(path).map_or_else(|| uri_of(path), |buffer| buffer.uri.clone())
    }

    /// The first files of the open programs that `path` is a part of.
    fn programs_with(&self, path: &Path) -> Vec<PathBuf> {
        let including =
            self.analyses.iter().filter(|(_, analysis)| analysis.paths.iter().any(|other| other == path));
        let mut programs: BTreeSet<&Path> = including.map(|((_, first), _)| first.as_path()).collect();
        if self.buffers.contains_key(path) && faultlens_lang::language_of(path).is_some() {
            programs.insert(path);
        }
        programs.into_iter().map(Path::to_owned).collect()
    }

    fn views<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = View<'a>> {
        self.analyses.values().filter_map(move |analysis| {
            let (program, diagnosis) = analysis.answer.as_ref()?;
            let file = analysis.paths.iter().position(|other| other == path)? as u32;
            Some(View {
                program,
                diagnosis,
                uris: analysis.paths.iter().map(|path| self.uri(path)).collect(),
                file,
            })
        })
    }
}
