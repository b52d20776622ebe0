//! The output folder. Finished work is kept there under a hash of all that it depends on.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use faultlens_core::Program;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

pub const STUDENTS: &str = "students";
pub const PAGE: &str = "feedback.html";
pub const RESULTS: &str = "results.json";
const STATE: &str = ".faultlens";
/// The folder inside [`STATE`] whose files have today's format.
const FORMAT: &str = "v1";

/// A hash of a sequence of things.
#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn with(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    pub fn with_program(self, program: &Program) -> Self {
        program.files.iter().fold(self.with("program"), |key, file| key.with(&file.path).with(&file.text))
    }

    /// With the contents of a file, or of every file below a folder.
    pub fn with_files(mut self, path: &Path) -> Result<Self> {
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                self = self
                    .with(fs::read(entry.path()).with_context(|| format!("cannot read {}", path.display()))?);
            }
        }
        Ok(self)
    }

    pub fn name(&self) -> String {
        format!("{:.32x}", self.0.clone().finalize())
    }
}

pub struct Store {
    folder: PathBuf,
    state: PathBuf,
    /// Files being written. It is emptied at each start.
    drafts: PathBuf,
    _lock: File,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        let is_empty = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
        ensure!(
            is_empty || folder.join(STATE).is_dir(),
            "{shown} holds other files; name a new folder with -o, or one that `grade` made"
        );
        let state = folder.join(STATE).join(FORMAT);
        fs::create_dir_all(&state).with_context(|| format!("cannot make the folder {shown}"))?;
        let lock = File::create(folder.join(STATE).join("lock"))?;
        // The children of a run that was just killed hold its lock for a moment more.
        let is_held = || matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        (0..40)
            .take_while(|_| is_held())
            .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(50)));
        lock.try_lock().map_err(|error| match error {
            fs::TryLockError::WouldBlock => anyhow!("another `faultlens grade` is writing to {shown}"),
            fs::TryLockError::Error(error) => anyhow!("cannot lock {shown}: {error}"),
        })?;
        let drafts = state.join("drafts");
        let _ = fs::remove_dir_all(&drafts);
        fs::create_dir_all(&drafts)?;
        Ok(Self { folder: folder.to_owned(), state, drafts, _lock: lock })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.state.join(name)
    }

    /// A file that a power cut left damaged counts as missing.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)).ok()?).ok()
    }

    pub fn keep(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(&self.path(name), &serde_json::to_vec(value)?)
    }

    pub fn publish(&self, path: &Path, contents: &[u8]) -> Result<()> {
        self.write(&self.folder.join(path), contents)
    }

    /// Removes what was published for students who are no longer in the class, and nothing else.
    pub fn withdraw_all_but(&self, folders: &HashSet<&str>) -> Result<()> {
        for entry in fs::read_dir(self.folder.join(STUDENTS))? {
            let entry = entry?;
            if !folders.contains(&*entry.file_name().to_string_lossy()) {
                let _ = [PAGE, RESULTS].map(|name| fs::remove_file(entry.path().join(name)));
                let _ = fs::remove_dir(entry.path());
            }
        }
        Ok(())
    }

    /// In one step, so that a file is never seen half written.
    fn write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        let write = || -> std::io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
            let mut draft = tempfile::Builder::new().make_in(&self.drafts, |path| File::create_new(path))?;
            draft.write_all(contents)?;
            draft.persist(path)?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
