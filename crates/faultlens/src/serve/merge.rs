//! Carries edits from the web editor, which holds clean Unicode text, back into a file's own bytes.

use std::time::Duration;

use bstr::{BString, ByteSlice};
use faultlens_core::{SourceFile, without_bom};
use similar::{ChangeTag, TextDiff};

use crate::report::displayed;

/// Past this, the comparison only gets coarser.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// `edited` in the layout of `file`: lines left alone keep their bytes, and new lines take its line end.
pub fn merged(file: &SourceFile, edited: &str) -> BString {
    let body = without_bom(&file.text);
    let raw_lines: Vec<&[u8]> = body.lines_with_terminator().collect();
    let (old, new) = (displayed(&file.text), displayed(edited.as_bytes()));
    let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut text = BString::from(&file.text[..file.text.len() - body.len()]);
    for change in TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new).iter_all_changes() {
        match (change.tag(), change.old_index()) {
            (ChangeTag::Equal, Some(index)) => text.extend(raw_lines[index]),
            (ChangeTag::Insert, _) => text.extend(change.value().replace('\n', file.line_end()).bytes()),
            _ => {}
        }
    }
    text
}

/// Whether `merged` has a stand-in where `file` had a byte that the editor could not show.
pub fn loses_bytes(file: &SourceFile, merged: &[u8]) -> bool {
    !file.text.is_utf8() && merged.contains_str("\u{fffd}")
}

#[test]
fn untouched_lines_keep_their_bytes() {
    let file = SourceFile { path: "a".to_owned(), text: b"\xEF\xBB\xBFa\r\n// caf\xE9\r\nb\nc".into() };
    let edit = |old: &str, new: &str| merged(&file, &displayed(&file.text).replacen(old, new, 1));
    assert_eq!(edit("", ""), file.text);
    assert_eq!(edit("a", "x\ny"), &b"\xEF\xBB\xBFx\r\ny\r\n// caf\xE9\r\nb\nc"[..]);
    assert!(!loses_bytes(&file, &edit("b", "x")));
    assert!(loses_bytes(&file, &edit("caf", "x")));
}
