//! Lists folders within limits, and in an order that people expect.

use std::cmp::Ordering;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const MAX_DEPTH: usize = 16;
const MAX_FILES: usize = 300_000;

pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

/// What a folder holds, in natural order.
pub fn entries(folder: &Path) -> Result<Vec<Entry>> {
    let entry = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        let (kind, path) = (entry.file_type()?, entry.path());
        let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
        Ok(Entry { name: entry.file_name().to_string_lossy().into_owned(), path, is_folder })
    };
    let listed: std::io::Result<Vec<Entry>> = fs::read_dir(folder).and_then(|all| all.map(entry).collect());
    let mut listed = listed.with_context(|| format!("cannot read the folder {}", folder.display()))?;
    listed.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(listed)
}

/// The file in `folder` that has one of `names`, in either case.
pub fn find(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let is_named = |entry: &Entry| names.iter().any(|name| entry.name.eq_ignore_ascii_case(name));
    let exact = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
    exact.or_else(|| Some(entries(folder).ok()?.into_iter().find(|it| !it.is_folder && is_named(it))?.path))
}

/// Like [`entries`], without what editors and archivers leave behind.
pub fn visible_entries(folder: &Path) -> Result<Vec<Entry>> {
    let mut listed = entries(folder)?;
    listed.retain(|entry| !entry.name.starts_with('.') && entry.name != "__MACOSX");
    Ok(listed)
}

/// Every file below `folder`, each named by its path from there.
pub fn walk(folder: &Path, list: &dyn Fn(&Path) -> Result<Vec<Entry>>) -> Result<Vec<Entry>> {
    let (mut files, mut waiting) = (Vec::new(), list(folder)?);
    waiting.reverse();
    while let Some(entry) = waiting.pop() {
        if !entry.is_folder {
            files.push(entry);
            ensure!(files.len() <= MAX_FILES, "{} holds over {MAX_FILES} files", folder.display());
            continue;
        }
        let is_shallow = entry.name.matches('/').count() < MAX_DEPTH;
        ensure!(
            is_shallow,
            "{} lies over {MAX_DEPTH} folders deep; is there a loop of links?",
            entry.path.display()
        );
        let named = |inner: Entry| Entry { name: format!("{}/{}", entry.name, inner.name), ..inner };
        waiting.extend(list(&entry.path)?.into_iter().rev().map(named));
    }
    Ok(files)
}

/// Orders runs of digits by their value, so that `2` comes before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|chunk| {
            match chunk[0] {
                b'0'..=b'9' => {
                    let digits = &chunk[chunk.iter().take_while(|&&digit| digit == b'0').count()..];
                    (b'0', digits.len(), digits)
                }
                other => (other, 0, chunk),
            }
        })
    }
    keys(left).cmp(keys(right)).then_with(|| left.cmp(right))
}
