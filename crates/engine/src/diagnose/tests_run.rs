//! Each test's result, and how the first few failing ones went.

use bstr::ByteSlice;
use faultlens_core::{End, Failure, Printed, SiteId, SiteKind, TestResult};

use super::Places;
use crate::judge::describe;
use crate::{Detail, TestRecord};

/// Later tests do not list their lines, so that the report stays small.
const TESTS_WITH_LINES: usize = 300;

pub fn results(places: &Places) -> Vec<TestResult> {
    let result = |(number, test): (usize, &TestRecord)| {
        let covered = test.coverage.iter().filter(|_| number < TESTS_WITH_LINES);
        let lines = covered.flat_map(|hits| places.index.lines(places.seen.outline.site(hits.site).span));
        let mut lines: Vec<u32> = lines.filter(|line| line.file == 0).map(|line| line.number).collect();
        lines.dedup();
        let failure = test.detail.as_ref().map(|detail| failure(places, test, detail));
        TestResult { name: test.name.clone(), verdict: test.verdict, made_up: test.made_up, lines, failure }
    };
    places.seen.judged().enumerate().map(result).collect()
}

fn failure(places: &Places, test: &TestRecord, detail: &Detail) -> Failure {
    let outline = &places.seen.outline;
    let link = |(number, (site, value)): (usize, &(SiteId, Option<String>))| {
        let message = match (outline.site(*site).kind, value) {
            _ if number == 0 && Some(*site) == detail.culprit => "prints the first wrong output".to_owned(),
            (SiteKind::Branch | SiteKind::Loop, Some(value)) => format!("the condition is {value}"),
            (SiteKind::Read, Some(value)) => format!("reads `{value}`"),
            (SiteKind::Signature, Some(value)) => format!("is called with `{value}`"),
            (_, Some(value)) => format!("sets `{value}`"),
            (_, None) => format!(
                "runs {}",
                crate::evidence::quoted(places.seen.program.text(outline.site(*site).span))
            ),
        };
        places.finding(outline.site(*site).span, message)
    };
    let frame = |(depth, &site): (usize, &SiteId)| {
        let site = outline.site(site);
        let function = site
            .function
            .map_or(String::new(), |at| format!(", in `{}`", outline.functions[at as usize].name));
        places.finding(
            site.span,
            format!("{}{function}", if depth == 0 { "it stopped here" } else { "called from here" }),
        )
    };
    Failure {
        input: detail.input.to_string(),
        expected: detail.expected.as_ref().map(ToString::to_string),
        actual: detail.output.to_string(),
        difference: detail.difference.as_ref().map(|parting| parting.shown.clone()),
        ending: (detail.end != End::Exit(0)).then(|| format!("the program {}", describe(detail.end))),
        printed: printed(places, detail),
        chain: detail.chain.iter().enumerate().map(link).filter(|_| detail.chain.len() > 1).collect(),
        stack: test.stack.iter().enumerate().map(frame).collect(),
    }
}

fn printed(places: &Places, detail: &Detail) -> Vec<Printed> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for prints in detail.prints.chunk_by(|a, b| a.site == b.site) {
        let last = prints[prints.len() - 1];
        let mut end = detail.output.len().min(last.end as usize).max(start);
        // A character printed byte by byte stays whole.
        end += detail.output[end..].iter().take(3).take_while(|byte| *byte & 0xC0 == 0x80).count();
        let place = places.of(places.seen.outline.site(last.site).span);
        if start < end {
            pieces.push(Printed {
                text: detail.output[start..end].to_str_lossy().into_owned(),
                file: place.file,
                line: place.line,
            });
        }
        start = end;
    }
    pieces
}
