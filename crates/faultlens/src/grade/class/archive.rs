//! A folder or a zip, as a list of entries that can be read. Nothing is ever unpacked to disk.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;

pub trait Bytes: Read + Seek {}
impl<T: Read + Seek> Bytes for T {}

pub enum Archive {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<Box<dyn Bytes>>),
}

pub struct Entry {
    /// Relative, and free of `..`.
    pub path: String,
    pub is_folder: bool,
    /// Links and devices are listed, but never read.
    pub is_plain_file: bool,
    pub saved: u64,
    number: usize,
}

/// What editors, archivers and package managers leave behind.
fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || ["__MACOSX", "__pycache__", "site-packages", "node_modules", "CMakeFiles"].contains(&name)
}

/// With one kind of slash, and one way to write an accent; and whether it is a folder.
/// Litter stands for the folder that holds it, so that a student with nothing else is still listed.
fn tidy_path(name: &str) -> Option<(String, bool)> {
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let wanted = parts.iter().take_while(|part| !is_litter(part)).count();
    let path = parts[..wanted].join("/").nfc().map(|c| if c.is_control() { '_' } else { c }).collect();
    (wanted > 0).then(|| (path, wanted < parts.len() || name.ends_with(['/', '\\'])))
}

impl Archive {
    pub fn open(path: &Path) -> Result<(Self, Vec<Entry>)> {
        let shown = path.display();
        let file = File::open(path).with_context(|| format!("cannot open {shown}"))?;
        if !path.is_dir() {
            return Self::zip(Box::new(BufReader::new(file)))
                .with_context(|| format!("{shown} is neither a folder nor a whole zip archive"));
        }
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let walk = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
        // A folder that cannot be read is still listed, so its student is not lost.
        for found in walk.filter_entry(|it| !is_litter(&it.file_name().to_string_lossy())).flatten() {
            let Some((name, _)) = tidy_path(&found.path().strip_prefix(path)?.to_string_lossy()) else {
                continue;
            };
            entries.push(Entry {
                path: name,
                is_folder: found.file_type().is_dir(),
                is_plain_file: found.file_type().is_file(),
                saved: found.metadata().map_or(0, |metadata| metadata.mtime().max(0) as u64),
                number: paths.len(),
            });
            paths.push(found.into_path());
        }
        Ok((Self::Folder(paths), entries))
    }

    pub fn in_memory(bytes: Vec<u8>) -> Result<(Self, Vec<Entry>)> {
        Self::zip(Box::new(Cursor::new(bytes)))
    }

    fn zip(bytes: Box<dyn Bytes>) -> Result<(Self, Vec<Entry>)> {
        let (mut zip, mut entries) = (ZipArchive::new(bytes)?, Vec::new());
        for number in 0..zip.len() {
            let Some(name) = zip.name_for_index(number).transpose()?.map(String::from) else { continue };
            let Some((path, is_folder)) = tidy_path(&name) else { continue };
            // A damaged entry is its owner's trouble, once it is read.
            let (is_link, time) =
                zip.by_index_raw(number).map_or((false, None), |it| (it.is_symlink(), it.last_modified()));
            let saved = time.map_or(0, |time| u64::from(time.datepart()) << 16 | u64::from(time.timepart()));
            entries.push(Entry { path, is_folder, is_plain_file: !is_folder && !is_link, saved, number });
        }
        Ok((Self::Zip(zip), entries))
    }

    /// Stops at `most_bytes`, whatever size the archive claims, and then fails with `too_large`.
    pub fn read(&mut self, entry: &Entry, most_bytes: usize, too_large: &str) -> Result<Vec<u8>> {
        let (mut bytes, limit) = (Vec::new(), most_bytes as u64 + 1);
        let mut read = || -> Result<usize> {
            Ok(match self {
                Self::Folder(paths) => {
                    File::open(&paths[entry.number])?.take(limit).read_to_end(&mut bytes)?
                }
                Self::Zip(zip) => zip.by_index(entry.number)?.take(limit).read_to_end(&mut bytes)?,
            })
        };
        let length = read().with_context(|| format!("cannot read {}", entry.path))?;
        ensure!(length <= most_bytes, "{} takes {too_large}", entry.path);
        Ok(bytes)
    }
}

#[test]
fn paths_stay_inside_and_litter_goes() {
    assert_eq!(tidy_path("/../..\\Jose\u{301}/./a.c").unwrap(), ("Jos\u{e9}/a.c".into(), false));
    assert_eq!(["__MACOSX/a.c", "a/._b.c", "../"].map(tidy_path), [None, Some(("a".into(), true)), None]);
}
