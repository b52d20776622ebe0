//! The user's folder, which is only ever read: its files, and copies of it.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use faultlens_core::{Program, SourceFile};
use walkdir::{DirEntry, WalkDir};

use super::names::is_test_code;
use super::settings::Settings;
use crate::files::{Reader, check_source, folder_of, normalised};

const MAX_ENTRIES: usize = 100_000;
const MAX_COPIED_MEGABYTES: u64 = 1024;
const MAX_SOURCE_MEGABYTES: u64 = 32;
/// What tools make or keep, and would be wrong or useless in a copy.
const LEFT_OUT: &[&str] =
    &[".git", ".hg", ".svn", ".tox", "CMakeCache.txt", "CMakeFiles", "__pycache__", "node_modules"];
/// A folder that holds one of these belongs to a tool.
const TOOL_MARKS: &[&str] = &["CACHEDIR.TAG", "CMakeCache.txt", "conda-meta", "pyvenv.cfg"];

#[derive(Clone, Debug, PartialEq)]
pub struct Folder {
    /// As the user wrote it.
    pub shown: PathBuf,
    pub real: PathBuf,
    pub settings: Settings,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let real = path.canonicalize().with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { shown: path.to_owned(), real, settings: Settings::load(path)? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.real.join(name).exists()
    }

    /// Each with its path from here, a folder before what it holds. Links are not followed.
    fn entries(&self) -> Result<Vec<(PathBuf, DirEntry)>> {
        let is_kept = |entry: &DirEntry| {
            let is_marked = || TOOL_MARKS.iter().any(|mark| entry.path().join(mark).exists());
            !(LEFT_OUT.iter().any(|name| entry.file_name() == *name)
                || entry.file_type().is_dir() && is_marked())
        };
        let (shown, mut entries) = (self.shown.display(), Vec::new());
        for entry in
            WalkDir::new(&self.real).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_kept)
        {
            let entry = entry.with_context(|| format!("cannot read all of {shown}"))?;
            entries.push((entry.path().strip_prefix(&self.real)?.to_owned(), entry));
            ensure!(
                entries.len() <= MAX_ENTRIES,
                "{shown} holds over {MAX_ENTRIES} files; name a smaller folder"
            );
        }
        Ok(entries)
    }

    pub fn files(&self) -> Result<Vec<PathBuf>> {
        let files = self.entries()?.into_iter().filter(|(_, entry)| entry.file_type().is_file());
        Ok(files.map(|(name, _)| name).collect())
    }

    /// The files `names`, with paths that lead to them from where the user is.
    pub fn program(&self, names: &[PathBuf]) -> Result<Program> {
        let mut reader = Reader::new("the sources", MAX_SOURCE_MEGABYTES);
        let file = |name: &PathBuf| {
            let path = self.prefix().join(name);
            let text = reader.bytes(&path)?;
            check_source(&path, &text)?;
            let path = path
                .to_str()
                .with_context(|| format!("the path {} is not UTF-8; rename it", path.display()))?;
            Ok(SourceFile { path: path.to_owned(), text: text.into() })
        };
        Ok(Program { files: names.iter().map(file).collect::<Result<_>>()? })
    }

    /// The path of one of [`Self::program`]'s files from here.
    pub fn name_of<'a>(&self, file: &'a SourceFile) -> &'a Path {
        let path = Path::new(&file.path);
        path.strip_prefix(self.prefix()).unwrap_or(path)
    }

    fn prefix(&self) -> PathBuf {
        self.shown.components().filter(|part| *part != std::path::Component::CurDir).collect()
    }

    pub fn is_test_code(&self, name: &Path) -> bool {
        match &self.settings.test_code {
            Some(listed) => listed.iter().any(|path| name.starts_with(path)),
            None => is_test_code(name),
        }
    }

    /// Which of `names` are test code. If all look like it, the fault is in them after all.
    pub fn test_files(&self, names: &[PathBuf]) -> Vec<u32> {
        let tests: Vec<u32> =
            (0..).zip(names).filter(|(_, name)| self.is_test_code(name)).map(|(at, _)| at).collect();
        if tests.len() == names.len() { Vec::new() } else { tests }
    }

    /// Files keep their times, so that builds make what they would make here, and are older than any written next.
    pub fn copy_to(&self, copy: &Path) -> Result<()> {
        let (entries, latest) = (self.entries()?, SystemTime::now() - Duration::from_secs(2));
        let bytes: u64 = entries.iter().flat_map(|(_, entry)| entry.metadata()).map(|it| it.len()).sum();
        let shown = self.shown.display();
        ensure!(
            bytes >> 20 < MAX_COPIED_MEGABYTES,
            "{shown} holds over {MAX_COPIED_MEGABYTES} MB, too much to copy"
        );
        fs::create_dir_all(copy)?;
        let copy_one = |entry: &DirEntry, target: &Path| -> Result<()> {
            let metadata = entry.metadata()?;
            if metadata.is_dir() {
                fs::create_dir(target)?;
            } else if metadata.is_symlink() {
                let leads_to = normalised(&folder_of(entry.path()).join(entry.path().read_link()?));
                let inside = leads_to.strip_prefix(&self.real).map(|name| copy.join(name));
                symlink(inside.as_ref().unwrap_or(&leads_to), target)?;
            } else if metadata.is_file() {
                fs::copy(entry.path(), target)?;
                fs::set_permissions(
                    target,
                    Permissions::from_mode(metadata.permissions().mode() & 0o777 | 0o600),
                )?;
                File::open(target)?.set_modified(metadata.modified()?.min(latest))?;
            }
            Ok(())
        };
        entries.iter().try_for_each(|(name, entry)| {
            copy_one(entry, &copy.join(name))
                .with_context(|| format!("cannot copy {}", entry.path().display()))
        })
    }
}
