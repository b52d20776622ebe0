use faultlens_core::Verdict;
use faultlens_engine::{Compiler, Effort};

use super::*;

fn fixed(broken: &Program, diagnosis: &Diagnosis) -> String {
    broken.edited(&diagnosis.fix.as_ref().unwrap().replacements).files[0].text.to_string()
}

#[test]
fn one_slip_is_undone_and_its_line_ranks_first() {
    for (right, wrong, line) in [
        ("total = 0;", "total = 0", 4),
        ("total + value", "totl + value", 9),
        ("printf", "print", 12),
        ("i = 0; i < count;", "i = 0, i < count,", 6),
        ("(value > 0)", "(value > 0", 8),
        ("\\n\"", "\\n", 12),
        ("<stdio.h>", "<stdoi.h>", 1),
        ("main", "mian", 3),
        ("> 0) {", "> 0)", 8),
        ("i++) {", "i++)", 6),
    ] {
        let broken = spoiled(&[(right, wrong)]);
        let diagnosis = check(&broken);
        assert_eq!(
            (diagnosis.verdict, diagnosis.ranking[0].place.line),
            (Verdict::Incorrect, line),
            "{wrong}"
        );
        assert_eq!(fixed(&broken, &diagnosis), SUM, "{wrong}");
    }
}

#[test]
fn several_slips_are_undone_together() {
    let broken = spoiled(&[("&count);", "&count)"), ("&value", "&valeu"), ("printf", "pritnf")]);
    let diagnosis = check(&broken);
    let mut lines: Vec<_> = diagnosis.ranking[..3].iter().map(|suspect| suspect.place.line).collect();
    lines.sort_unstable();
    assert_eq!((fixed(&broken, &diagnosis), lines), (SUM.to_owned(), vec![5, 7, 12]));
}

#[test]
fn a_repair_keeps_line_ends_and_bytes() {
    let saved = |text: &[u8]| {
        program([b"\xEF\xBB\xBF// caf\xE9\r\n", &*bstr::ByteSlice::replace(text, "\n", "\r\n")].concat())
    };
    let broken = saved(&spoiled(&[("+ value;", "+ value")]).files[0].text);
    assert_eq!(broken.edited(&check(&broken).fix.unwrap().replacements), saved(SUM.as_bytes()));
}

#[test]
fn every_repair_that_is_offered_builds() {
    let (broken, compiler) =
        (spoiled(&[("+ value", "+ x")]), Compiler::new(c(), &Options::default()).unwrap());
    let messages = compiler.build(&broken).unwrap().messages;
    let found = built_in().repair(&broken, &messages, &compiler, Effort::Normal, &Silent).unwrap();
    assert!(found.repairs.len() > 1);
    for repair in found.repairs {
        assert!(compiler.build(&broken.edited(&repair.replacements)).unwrap().executable.is_some());
    }
}

#[test]
fn text_that_is_no_program_still_gets_a_line() {
    let options = Options { effort: Effort::Quick, ..Options::default() };
    for text in [&b"\xFF\x00\x01 }"[..], b"/* open", b"\"", b"#include", b"#error no\n"] {
        let diagnosis =
            built_in().check(&program(text), &options, &CheckOptions::default(), &Silent).unwrap();
        assert_eq!((diagnosis.verdict, diagnosis.ranking[0].place.line), (Verdict::Incorrect, 1));
    }
}
