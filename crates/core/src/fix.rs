//! A fix as users receive it: a patch, and the same changes one by one.

use base64::prelude::{BASE64_STANDARD, Engine};
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::{LineIndex, Place, Program, Replacement};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Fix {
    /// A unified diff.
    pub patch: String,
    /// The diff's bytes, where they are not UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patch_base64: Option<String>,
    /// The same changes, in order, for editors.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub replacements: Vec<Replacement>,
}

/// The text at a place is to become `text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Change {
    #[serde(flatten)]
    pub place: Place,
    pub text: String,
}

impl Fix {
    pub fn new(program: &Program, replacements: &[Replacement]) -> Self {
        let lines = LineIndex::new(program);
        let patch = unified_diff(program, &program.edited(replacements));
        let change = |r: &Replacement| Change {
            place: Place::new(program, &lines, r.span),
            text: r.text.to_str_lossy().into_owned(),
        };
        Self {
            patch_base64: (!patch.is_utf8()).then(|| BASE64_STANDARD.encode(&patch)),
            patch: patch.to_str_lossy().into_owned(),
            changes: replacements.iter().map(change).collect(),
            replacements: replacements.to_vec(),
        }
    }
}

/// The difference between two versions of a program, as `patch -p0` reads it.
pub fn unified_diff(old: &Program, new: &Program) -> Vec<u8> {
    let mut patch = Vec::new();
    for (old, new) in old.files.iter().zip(&new.files).filter(|(old, new)| old.text != new.text) {
        // `patch` ends a name at the first space unless a tab follows it.
        let tab = if old.path.contains(' ') { "\t" } else { "" };
        patch.extend(format!("--- {0}{tab}\n+++ {0}{tab}\n", old.path).bytes());
        // Only `\n` ends a line for `patch`, so the lines are cut here and not by the library.
        let [old, new] = [old, new].map(|file| file.text.lines_with_terminator().collect::<Vec<_>>());
        let diff = TextDiff::from_slices(&old, &new);
        for hunk in diff.unified_diff().iter_hunks() {
            patch.extend(format!("{}\n", hunk.header()).bytes());
            for change in hunk.iter_changes() {
                patch.extend(change.tag().to_string().bytes());
                patch.extend(change.value());
                if !change.value().ends_with(b"\n") {
                    patch.extend(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
    patch
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Span;

    #[test]
    fn a_patch_keeps_line_ends_and_bytes() {
        let program = Program::single("a b", &b"\xE9\r\nx"[..]);
        let fix = Fix::new(&program, &[Replacement::new(Span::new(0, 3..4), "y")]);
        let missing = "\n\\ No newline at end of file\n";
        let tail = format!("\r\n-x{missing}+y{missing}");
        let expected = [b"--- a b\t\n+++ a b\t\n@@ -1,2 +1,2 @@\n \xE9", tail.as_bytes()].concat();
        assert_eq!(BASE64_STANDARD.decode(fix.patch_base64.unwrap()).unwrap(), expected);
    }
}
