//! The marks as a spreadsheet reads them.

use anyhow::Result;
use faultlens_core::BOM;
use faultlens_engine::Suite;

use super::Record;
use crate::assess::Policy;

pub fn csv(records: &[Record], suite: &Suite, policy: &Policy) -> Result<Vec<u8>> {
    // Without the mark, Excel reads accented names in another encoding.
    let mut writer = csv::Writer::from_writer(BOM.to_vec());
    writer.write_record([
        "name", "id", "mark", "out_of", "passed", "tests", "result", "late", "language", "remarks",
    ])?;
    for record in records {
        let (student, marked, tests) = (&record.student, record.marked(), suite.tests.len());
        let passed = marked.map_or(0, |marked| (0..tests).filter(|&test| marked.marks.passes(test)).count());
        writer.write_record([
            as_text(&student.name).as_str(),
            &student.id,
            &record.mark(policy).map(|mark| mark.to_string()).unwrap_or_default(),
            &policy.points.to_string(),
            &passed.to_string(),
            &tests.to_string(),
            record.result(),
            if student.is_late { "yes" } else { "no" },
            marked.map_or("", |marked| marked.submission.language.name()),
            &as_text(&record.remarks()),
        ])?;
    }
    Ok(writer.into_inner()?)
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula. Some split cells at semicolons.
fn as_text(text: &str) -> String {
    let guard = |part: &str| match part.trim_start().starts_with(['=', '+', '-', '@']) {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[test]
fn no_cell_starts_a_formula() {
    assert_eq!(["=1+1", " @x", "a;-b", "Ana-Lu"].map(as_text), ["'=1+1", "' @x", "a;'-b", "Ana-Lu"]);
}
