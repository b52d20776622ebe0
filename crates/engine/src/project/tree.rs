//! One copy of a project, in which it is built and tested.

use std::env;
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::{BString, ByteSlice};
use faultlens_core::{Program, SourceFile};
use faultlens_sandbox::{Command, SYSTEM_PATH, Scratch};

use super::Folder;

/// Variables that say where the user is, or that a `make` above faultlens left.
const DROPPED: &[&str] = &["MAKEFLAGS", "MAKELEVEL", "MFLAGS", "OLDPWD", "PATH", "PWD", "TMPDIR"];

#[derive(Debug)]
pub struct Tree {
    scratch: Scratch,
    /// The copy itself, under the project's own name.
    pub project: PathBuf,
    /// The sources as they were last written.
    written: Vec<SourceFile>,
    writable: Vec<PathBuf>,
}

/// `word` as the shell reads it.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

impl Tree {
    pub fn new(folder: &Folder) -> Result<Self> {
        let scratch = Scratch::new()?;
        let project = scratch.path().join("copy").join(folder.real.file_name().unwrap_or_default());
        folder.copy_to(&project)?;
        let writable =
            [scratch.path().to_owned()].into_iter().chain(folder.settings.writable.clone()).collect();
        Ok(Self { scratch, project, written: Vec::new(), writable })
    }

    pub fn root(&self) -> &Path {
        self.scratch.path()
    }

    /// For builds outside the sources.
    pub fn build_folder(&self) -> PathBuf {
        self.root().join("build")
    }

    /// It comes first on the `PATH`.
    pub fn tools(&self) -> PathBuf {
        self.root().join("tools")
    }

    pub fn install(&self, tools: &[(String, BString)]) -> Result<()> {
        for (name, contents) in tools {
            self.scratch.make_executable(self.scratch.write(Path::new("tools").join(name), contents)?)?;
        }
        Ok(())
    }

    /// Writes the files that have changed. Many a Makefile knows nothing of headers, so also those that name them.
    pub fn write(&mut self, folder: &Folder, program: &Program) -> Result<()> {
        let is_same = |(at, file): (usize, &SourceFile)| self.written.get(at) == Some(file);
        let mut is_kept: Vec<bool> = program.files.iter().enumerate().map(is_same).collect();
        let mut waiting: Vec<usize> = (0..is_kept.len()).filter(|&at| !is_kept[at]).collect();
        while let Some(at) = waiting.pop() {
            let (file, name) = (&program.files[at], folder.name_of(&program.files[at]));
            replace(&self.project.join(name), &file.text)
                .with_context(|| format!("cannot copy {}", file.path))?;
            let name = name.file_name().unwrap_or_default().as_encoded_bytes();
            for (other, is_kept) in is_kept.iter_mut().enumerate() {
                if *is_kept && program.files[other].text.contains_str(name) {
                    *is_kept = false;
                    waiting.push(other);
                }
            }
        }
        self.written.clone_from(&program.files);
        Ok(())
    }

    /// The user's own, with the names by which commands find this copy.
    pub fn environment(&self) -> Vec<OsString> {
        let path = env::var_os("PATH").unwrap_or(SYSTEM_PATH.into());
        let own = [
            ("PATH", OsString::from_iter([self.tools().as_os_str(), ":".as_ref(), &path])),
            ("FAULTLENS_TREE", self.root().into()),
            ("FAULTLENS_PROJECT", self.project.clone().into()),
            ("FAULTLENS_BUILD", self.build_folder().into()),
            ("CCACHE_DISABLE", "1".into()),
        ];
        let is_kept = |name: &OsString| {
            DROPPED.iter().all(|dropped| name != dropped)
                && !name.as_encoded_bytes().starts_with(b"FAULTLENS_")
        };
        let all =
            env::vars_os().filter(|(name, _)| is_kept(name)).chain(own.map(|(name, it)| (name.into(), it)));
        all.map(|(name, value)| OsString::from_iter([name, "=".into(), value])).collect()
    }

    /// Lets `command` work in this copy. What it already sets stays in force.
    pub fn admit<'a>(&'a self, command: &mut Command<'a>) {
        command.is_trusted = true;
        command.writable.extend(self.writable.iter().map(PathBuf::as_path));
        let name = |entry: &OsString| entry.as_encoded_bytes().split_str("=").next().map(<[u8]>::to_vec);
        let set: Vec<_> = command.environment.iter().map(name).collect();
        command
            .environment
            .extend(self.environment().into_iter().filter(|entry| !set.contains(&name(entry))));
    }

    /// `command`, as it came from this copy, made to work in any. A path in it is bare, or in single quotes.
    pub fn portable(&self, command: &str) -> String {
        let (root, mut result, mut is_quoted) = (self.root().to_string_lossy(), String::new(), false);
        for (number, piece) in command.split(&*root).enumerate() {
            if number > 0 {
                result += if is_quoted { "'\"$FAULTLENS_TREE\"'" } else { "\"$FAULTLENS_TREE\"" };
            }
            is_quoted ^= (piece.matches('\'').count() - piece.matches(r"\'").count()) % 2 == 1;
            result += piece;
        }
        result
    }
}

/// A new file, since a test may have left a link in its place.
fn replace(path: &Path, text: &[u8]) -> std::io::Result<()> {
    let mode = path.metadata().map_or(0o644, |file| file.permissions().mode());
    _ = fs::remove_file(path);
    fs::write(path, text)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}
