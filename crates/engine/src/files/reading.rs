//! Reads files within limits, however they were saved.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bstr::{BString, ByteSlice};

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
