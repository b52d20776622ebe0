//! The programs that the server holds: the bundled examples, and those in the served folder.
//!
//! An id is only ever looked up among these, and never joined to a path.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use axum::http::StatusCode;
use faultlens_core::{Input, Program};
use faultlens_engine::{Suite, Test, natural_order};
use faultlens_lang::language_of;
use include_dir::{Dir, File, include_dir};
use walkdir::WalkDir;

use super::messages::ProjectName;
use super::refusal::Refusal;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples-data");
const FIRST_EXAMPLE: &str = "insertion_sort";

const MOST_DEPTH: usize = 5;
const MOST_ENTRIES: usize = 50_000;

pub struct Projects {
    /// A folder, or one file.
    root: Option<PathBuf>,
    /// Read anew whenever the editor asks for the list.
    files: std::sync::RwLock<Vec<(String, PathBuf)>>,
}

pub enum Stored {
    Example(Program, Suite),
    File(PathBuf),
}

impl Projects {
    pub fn new(root: Option<&Path>) -> Result<Self> {
        let files = root.map(list).transpose()?.unwrap_or_default();
        if let Some(root) = root {
            ensure!(
                !files.is_empty(),
                "found no source file in {}; name another folder, or none",
                root.display()
            );
        }
        Ok(Self { root: root.map(Path::to_owned), files: files.into() })
    }

    pub fn folder(&self) -> Option<String> {
        Some(self.root.as_ref()?.canonicalize().ok()?.display().to_string())
    }

    /// Whether `path` leads into the served folder, or the served file's. A program may draw in others.
    pub fn holds(&self, path: &Path) -> bool {
        let root = self.root.as_ref().and_then(|root| root.canonicalize().ok());
        let folder = root.as_deref().and_then(|root| if root.is_dir() { Some(root) } else { root.parent() });
        folder.zip(path.canonicalize().ok()).is_some_and(|(folder, path)| path.starts_with(folder))
    }

    pub fn names(&self) -> Result<Vec<ProjectName>> {
        let files = self.root.as_deref().map(list).transpose()?.unwrap_or_default();
        let name =
            |kind: &str, name: &str| ProjectName { id: format!("{kind}/{name}"), name: name.to_owned() };
        let examples = EXAMPLES.dirs().filter(|folder| example(folder).is_some());
        let mut examples: Vec<&str> = examples.filter_map(|folder| folder.path().to_str()).collect();
        examples.sort_by_key(|&example| (example != FIRST_EXAMPLE, example));
        let mut names: Vec<_> = files.iter().map(|(file, _)| name("file", file)).collect();
        names.extend(examples.into_iter().map(|example| name("example", example)));
        *self.files.write().expect("no holder of the lock can panic") = files;
        Ok(names)
    }

    pub fn find(&self, id: &str) -> Result<Stored, Refusal> {
        let files = self.files.read().expect("no holder of the lock can panic");
        let found = match id.split_once('/') {
            Some(("example", name)) => EXAMPLES.get_dir(name).and_then(example),
            Some(("file", name)) => {
                files.iter().find(|file| file.0 == name).map(|file| Stored::File(file.1.clone()))
            }
            _ => None,
        };
        found.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, format!("this server has no project {id}")))
    }
}

/// Source files by their names below `root`. Links are not followed, so none lies outside it.
fn list(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    let shown = root.display();
    if root.metadata().with_context(|| format!("cannot open {shown}"))?.is_file() {
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        return Ok(language_of(root).map(|_| (name, root.to_owned())).into_iter().collect());
    }
    let walk = WalkDir::new(root).min_depth(1).max_depth(MOST_DEPTH).into_iter();
    let entries =
        walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).flatten();
    let mut files = Vec::new();
    for (count, entry) in entries.enumerate() {
        ensure!(count < MOST_ENTRIES, "{shown} holds over {MOST_ENTRIES} files; serve a smaller folder");
        if entry.file_type().is_file() && language_of(entry.path()).is_some() {
            files.push((entry.path().strip_prefix(root)?.display().to_string(), entry.into_path()));
        }
    }
    let depth = |name: &str| name.matches('/').count().min(1);
    files.sort_by(|(one, _), (other, _)| {
        depth(one).cmp(&depth(other)).then_with(|| natural_order(one, other))
    });
    Ok(files)
}

fn example(folder: &Dir) -> Option<Stored> {
    let source = folder.files().find(|file| language_of(file.path()).is_some())?;
    let test = |input: &File| {
        let output = EXAMPLES
            .get_file(input.path().with_extension("out"))
            .filter(|output| output.path() != input.path())?;
        Some(Test {
            name: input.path().file_stem()?.to_str()?.to_owned(),
            input: Input { stdin: input.contents().into(), ..Input::default() },
            expected: Some(output.contents().into()),
            ..Test::default()
        })
    };
    let mut tests: Vec<Test> = folder.dirs().flat_map(Dir::files).filter_map(test).collect();
    tests.sort_by(|one, other| natural_order(&one.name, &other.name));
    let program = Program::single(source.path().file_name()?.to_str()?, source.contents());
    (!tests.is_empty()).then(|| Stored::Example(program, Suite { tests, ..Suite::default() }))
}
