//! A diagnosis as diagnostics, hovers and code actions.

use std::collections::HashMap;

use faultlens_core::{Diagnosis, Fix, Place, Program};
use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Hover,
    HoverContents, Location, MarkupContent, MarkupKind, Position, Range, TextEdit, Uri, WorkspaceEdit,
};

use super::positions;
use crate::report::remarks::{self, Kind, Remark};
use crate::report::wording;

/// One file's share of one diagnosis.
pub struct View<'a> {
    pub program: &'a Program,
    pub diagnosis: &'a Diagnosis,
    /// For each of the program's files.
    pub uris: Vec<Uri>,
    pub file: u32,
}

impl View<'_> {
    fn range(&self, place: &Place) -> Range {
        positions::range(self.program, place.span)
    }

    fn remarks(&self) -> impl Iterator<Item = Remark<'_>> {
        remarks::remarks(self.diagnosis).into_iter().filter(|remark| remark.place.span.file == self.file)
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.remarks().map(|remark| self.diagnostic(&remark)).collect()
    }

    fn diagnostic(&self, remark: &Remark) -> Diagnostic {
        let is_error = remark.is_likely && remark.kind != Kind::DoubtfulWord;
        let failure = remarks::main_failure(self.diagnosis).map(|(_, failure)| failure);
        let steps = failure.into_iter().flat_map(|failure| failure.stack.iter().chain(&failure.chain));
        let related = steps.map(|step| DiagnosticRelatedInformation {
            location: Location::new(
                self.uris[step.place.span.file as usize].clone(),
                self.range(&step.place),
            ),
            message: step.message.clone(),
        });
        Diagnostic {
            range: self.range(remark.place),
            severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
            source: Some("faultlens".to_owned()),
            message: remark.summary(),
            related_information: Some(related.collect()).filter(|related: &Vec<_>| !related.is_empty()),
            ..Diagnostic::default()
        }
    }

    /// Plain text, since reasons quote the program and its output.
    pub fn hover(&self, position: Position) -> Option<Hover> {
        let diagnosis = self.diagnosis;
        let is_here = |place: &Place| place.span.file == self.file && place.line == position.line + 1;
        let ranked = || {
            let suspect = diagnosis.ranking.iter().find(|suspect| is_here(&suspect.place))?;
            let is_worth_telling = !diagnosis.tests.is_empty() && !suspect.reasons.is_empty();
            is_worth_telling.then(|| remarks::guess(diagnosis, suspect, false))
        };
        let remark = self.remarks().find(|remark| is_here(remark.place)).or_else(ranked)?;
        let mut lines = vec![format!("faultlens: {}", remark.title)];
        lines.extend(remark.reasons.iter().map(|reason| format!("- {reason}")));
        if let Some((test, failure)) = remarks::main_failure(diagnosis) {
            let mut line = format!("test {}: {}", test.name, wording::verdict(test.verdict));
            if let Some(difference) = &failure.difference {
                let [expected, actual] = [&difference.expected, &difference.actual]
                    .map(|text| text.as_ref().map_or("nothing".to_owned(), |text| format!("{text:?}")));
                line += &format!("; expected {expected}, got {actual} (output line {})", difference.line);
            }
            lines.extend([String::new(), line]);
        }
        let contents = MarkupContent { kind: MarkupKind::PlainText, value: lines.join("\n") };
        Some(Hover { contents: HoverContents::Markup(contents), range: None })
    }

    pub fn actions(&self, asked: Range) -> Vec<CodeAction> {
        let is_near = |place: &Place| {
            let range = self.range(place);
            place.span.file == self.file
                && range.start.line <= asked.end.line
                && asked.start.line <= range.end.line
        };
        let near: Vec<Remark> = self.remarks().filter(|remark| is_near(remark.place)).collect();
        let is_offered =
            |fix: &Fix| !near.is_empty() || fix.changes.iter().any(|change| is_near(&change.place));
        let edits =
            |fix: &Fix| self.edit(fix.changes.iter().map(|change| (&change.place, change.text.as_str())));
        let action = |title: String, edit, is_preferred| CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            edit: Some(edit),
            is_preferred: Some(is_preferred),
            ..CodeAction::default()
        };
        let mut actions = Vec::new();
        if let Some(fix) = self.diagnosis.fix.as_ref().filter(|fix| is_offered(fix)) {
            actions.push(action(
                format!("Apply the fix: {}", wording::fix_result(self.diagnosis)),
                edits(fix),
                true,
            ));
        }
        if let Some(partial) = self.diagnosis.partial_fix.as_ref().filter(|partial| is_offered(&partial.edit))
        {
            actions.push(action(
                format!("Apply a partial fix: {}", partial.message),
                edits(&partial.edit),
                false,
            ));
        }
        for remark in &near {
            if let Some(word) = remark.suggestion {
                let title = match (word, remark.place.span.start == remark.place.span.end) {
                    ("", _) => "Remove this word".to_owned(),
                    (_, true) => format!("Insert `{word}`"),
                    (_, false) => format!("Change to `{word}`"),
                };
                actions.push(action(title, self.edit([(remark.place, word)].into_iter()), false));
            }
        }
        actions
    }

    #[expect(clippy::mutable_key_type, reason = "the protocol's own type has URIs as keys")]
    fn edit<'a>(&self, changes: impl Iterator<Item = (&'a Place, &'a str)>) -> WorkspaceEdit {
        let mut edits: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for (place, text) in changes {
            let uri = self.uris[place.span.file as usize].clone();
            edits.entry(uri).or_default().push(TextEdit::new(self.range(place), text.to_owned()));
        }
        WorkspaceEdit::new(edits)
    }
}
