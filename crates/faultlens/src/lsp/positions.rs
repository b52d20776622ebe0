//! The protocol's names for files and places: URIs, and columns in UTF-16 units.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use faultlens_core::{Program, Span, without_bom};
use faultlens_engine::normalised;
use lsp_types::{Position, Range, Uri};
use percent_encoding::{percent_decode_str, percent_encode};

use crate::report::sarif::URI_ESCAPED;

pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_str().strip_prefix("file://")?;
    let path = Some(rest.strip_prefix("localhost").unwrap_or(rest)).filter(|path| path.starts_with('/'))?;
    Some(normalised(OsString::from_vec(percent_decode_str(path).collect()).as_ref()))
}

pub fn uri_of(path: &Path) -> Uri {
    let uri = format!("file://{}", percent_encode(path.as_os_str().as_bytes(), URI_ESCAPED));
    uri.parse().expect("all that a URI reserves is escaped")
}

pub fn range(program: &Program, span: Span) -> Range {
    let text = &program.file(span).text;
    let [start, end] = [span.start, span.end].map(|offset| position(&text[..offset as usize]));
    Range { start, end }
}

/// The position at the end of `before`. For the protocol, a lone carriage return ends a line too.
fn position(before: &[u8]) -> Position {
    let before = without_bom(before);
    let line = before.iter().filter(|byte| b"\r\n".contains(byte)).count() - before.find_iter("\r\n").count();
    let start = before.rfind_byteset("\r\n").map_or(0, |at| at + 1);
    Position::new(line as u32, before[start..].chars().map(char::len_utf16).sum::<usize>() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        assert_eq!(position("a\r\nb\rc\né😀".as_bytes()), Position::new(3, 3));
        assert_eq!(position("\u{feff}a".as_bytes()), Position::new(0, 1));
    }

    #[test]
    fn paths_survive_their_uris() {
        let path = Path::new("/a b/é#%.c");
        assert_eq!(path_of(&uri_of(path)).unwrap(), path);
        assert_eq!(path_of(&"file:///a/b/../c%2B.h".parse().unwrap()).unwrap(), Path::new("/a/c+.h"));
        assert_eq!(path_of(&"untitled:Untitled-1".parse().unwrap()), None);
    }
}
