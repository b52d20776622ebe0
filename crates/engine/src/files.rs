//! Reads the user's files, within limits and in an order that people expect.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bstr::{BString, ByteSlice};

const MAX_DEPTH: usize = 16;
const MAX_FILES: usize = 300_000;

/// Reads files until their total size passes a limit.
pub struct Reader {
    left: u64,
    limit: u64,
    what: &'static str,
}

impl Reader {
    pub fn new(what: &'static str, megabytes: u64) -> Self {
        Self { left: megabytes << 20, limit: megabytes, what }
    }

    pub fn for_tests() -> Self {
        Self::new("the tests", 1024)
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let unreadable = || format!("cannot read {}", path.display());
        let file = File::open(path).with_context(unreadable)?;
        let size = file.metadata().with_context(unreadable)?.len();
        ensure!(size <= self.left, self.too_large(path));
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(self.left + 1).read_to_end(&mut bytes).with_context(unreadable)?;
        self.given_or_read(Some(bytes), path)
    }

    /// Counts `given` as the file's contents, or else reads them.
    pub fn given_or_read(&mut self, given: Option<Vec<u8>>, path: &Path) -> Result<Vec<u8>> {
        let Some(bytes) = given else { return self.bytes(path) };
        ensure!(bytes.len() as u64 <= self.left, self.too_large(path));
        self.left -= bytes.len() as u64;
        Ok(bytes)
    }

    fn too_large(&self, path: &Path) -> String {
        format!("{} takes {} past the limit of {} MB", path.display(), self.what, self.limit)
    }

    /// The file as [`from_utf16`] and [`tidy`] leave it. Lines may also end in CR alone.
    pub fn text(&mut self, path: &Path) -> Result<BString> {
        let bytes = self.bytes(path)?;
        let is_utf32 = bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF");
        ensure!(!is_utf32, "{} is saved as UTF-32; save it as UTF-8", path.display());
        let mut text = tidy(from_utf16(bytes));
        if text.ends_with(b"\r") && text.find_byteset(b"\n\0").is_none() {
            text = text.replace("\r", "\n").into();
        }
        Ok(text)
    }

    /// The same, for a format that allows only Unicode.
    pub fn string(&mut self, path: &Path) -> Result<String> {
        Ok(self.text(path)?.to_str_lossy().into_owned())
    }
}

/// As UTF-8, if it is the marked UTF-16 that Windows editors and PowerShell's `>` save. Other bytes are kept.
pub fn from_utf16(bytes: Vec<u8>) -> Vec<u8> {
    let unit = match bytes[..] {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return bytes,
    };
    let (pairs, []) = bytes[2..].as_chunks() else { return bytes };
    let text: Result<String, _> = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).collect();
    text.ok().filter(|text| !text.contains('\0')).map_or(bytes, String::into_bytes)
}

/// A source keeps its bytes, so that a fix can. These forms are ones whose lines compilers cannot read or we cannot count.
pub fn check_source(path: &Path, bytes: &[u8]) -> Result<()> {
    let shown = path.display();
    let is_wide = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 0, 0xFE, 0xFF, ..])
        || matches!(bytes, [_, 0, _, 0, ..] | [0, _, 0, _, ..]);
    ensure!(!is_wide, "{shown} is saved as UTF-16 or UTF-32; save it as UTF-8");
    ensure!(
        bytes.contains(&b'\n') || !bytes.trim_ascii_end().contains(&b'\r'),
        "{shown} ends its lines with CR alone; save it with LF or CRLF"
    );
    Ok(())
}

/// Whether `path` ends in a dot and `extension`, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The file in `folder` that has one of `names`, in either case.
pub fn find(folder: &Path, names: &[&str]) -> Option<PathBuf> {
    let is_named = |entry: &Entry| names.iter().any(|name| entry.name.eq_ignore_ascii_case(name));
    let exact = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
    exact.or_else(|| Some(entries(folder).ok()?.into_iter().find(|it| !it.is_folder && is_named(it))?.path))
}

/// Text without its byte-order mark and with plain line ends. Binary data, known by a zero byte, is kept.
pub fn tidy(mut bytes: Vec<u8>) -> BString {
    if bytes.find_byte(0).is_none() {
        if bytes.starts_with(b"\xEF\xBB\xBF") {
            bytes.drain(..3);
        }
        if bytes.find_byte(b'\r').is_some() {
            bytes = bytes.replace("\r\n", "\n");
        }
    }
    bytes.into()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path` without `.`, and with `..` only at its start.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in path.components() {
        match (part, result.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = result.pop(),
            _ => result.push(part),
        }
    }
    result
}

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
