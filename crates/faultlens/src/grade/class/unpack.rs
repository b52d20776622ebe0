//! Reads one student's files, and the archives among them, within limits.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use faultlens_core::SourceFile;
use faultlens_engine::{from_utf16, has_extension};
use faultlens_lang::{LANGUAGES, language_of};

use super::archive::{Archive, Entry};
use crate::assess::{MOST_SOURCE_BYTES, Upload};

const MOST_SOURCES: usize = 256;
const MOST_ENTRIES: usize = 10_000;
const MOST_ARCHIVE_BYTES: usize = 64 << 20;
const MOST_NESTING: usize = 3;
const MOST_BROKEN_ARCHIVES: usize = 3;
const LONGEST_PATH: usize = 1000;

#[derive(Default)]
pub struct Unpacked {
    pub uploads: Vec<Upload>,
    /// The paths of the files that are not code.
    pub others: Vec<String>,
    pub notes: Vec<String>,
    archive_bytes: usize,
}

fn is_code(path: &Path) -> bool {
    language_of(path).is_some() || LANGUAGES.iter().any(|language| language.is_includable(path, b""))
}

/// `Main.JAVA` is `Main.java` to Windows, but to no compiler here. `.C` means C++, and stays.
fn with_usual_ending(path: String) -> String {
    let lower = path.rsplit_once('.').map(|(stem, ending)| format!("{stem}.{}", ending.to_ascii_lowercase()));
    let is_source = |path: &String| language_of(path.as_ref()).is_some();
    lower.filter(|lower| is_source(lower) && !is_source(&path)).unwrap_or(path)
}

impl Unpacked {
    /// Each entry comes with the round in which it was handed in.
    pub fn read(archive: &mut Archive, entries: Vec<(u64, Entry)>) -> Result<Self> {
        let (mut unpacked, mut trouble) = (Self::default(), Vec::new());
        for (round, entry) in entries {
            let before = unpacked.uploads.len();
            match unpacked.add(archive, &entry, "", round, 0) {
                // A broken archive of extras must not cost the marks for code that lies beside it.
                Err(error) if !is_code(entry.path.as_ref()) && trouble.len() < MOST_BROKEN_ARCHIVES => {
                    unpacked.uploads.truncate(before);
                    trouble.push(error);
                }
                result => result?,
            }
        }
        if unpacked.uploads.is_empty() && !trouble.is_empty() {
            return Err(trouble.swap_remove(0));
        }
        unpacked.notes = trouble.iter().map(|error| format!("not used: {error:#}")).collect();
        Ok(unpacked)
    }

    fn add(
        &mut self,
        archive: &mut Archive,
        entry: &Entry,
        prefix: &str,
        round: u64,
        depth: usize,
    ) -> Result<()> {
        if entry.is_folder {
            return Ok(());
        }
        let path = with_usual_ending(format!("{prefix}{}", entry.path));
        ensure!(path.len() <= LONGEST_PATH, "a file's path is longer than {LONGEST_PATH} bytes");
        ensure!(self.others.len() < MOST_ENTRIES, "there are over {MOST_ENTRIES} files");
        let is_zip = has_extension(path.as_ref(), "zip");
        if !entry.is_plain_file {
            self.others.push(format!("{path} (a link or a device, which is not read)"));
        } else if is_zip {
            ensure!(depth < MOST_NESTING, "archives are nested more than {MOST_NESTING} deep");
            let limit = format!("the archives past the limit of {} MB", MOST_ARCHIVE_BYTES >> 20);
            let bytes = archive.read(entry, MOST_ARCHIVE_BYTES - self.archive_bytes, &limit)?;
            self.archive_bytes += bytes.len();
            let (mut inner, entries) =
                Archive::in_memory(bytes).with_context(|| format!("{path} is not a whole zip archive"))?;
            let prefix = format!("{}/", &path[..path.len() - ".zip".len()]);
            entries.iter().try_for_each(|entry| self.add(&mut inner, entry, &prefix, round, depth + 1))?;
        } else if is_code(path.as_ref()) {
            ensure!(self.uploads.len() < MOST_SOURCES, "there are over {MOST_SOURCES} source files");
            let used: usize = self.uploads.iter().map(|upload| upload.file.text.len()).sum();
            let limit = format!("the source files past the limit of {} MB", MOST_SOURCE_BYTES >> 20);
            let text =
                from_utf16(archive.read(entry, MOST_SOURCE_BYTES.saturating_sub(used), &limit)?).into();
            self.uploads.push(Upload { file: SourceFile { path, text }, round, saved: entry.saved });
        } else {
            self.others.push(path);
        }
        Ok(())
    }
}
