//! Changes and suspect lines, as the diagnosis shows them.

use bstr::ByteSlice;
use faultlens_core::{Candidate, LineIndex, Place, Program, Reason, Replacement, Severity, Span, Suspect};

const LONGEST_QUOTE: usize = 60;

/// The part of `span` that can be seen: a deletion also takes the blanks around its words.
pub(super) fn visible_part(program: &Program, span: Span) -> Span {
    let text = program.text(span);
    let start = span.start as usize + text.len() - text.trim_ascii_start().len();
    if text.trim_ascii().is_empty() {
        span
    } else {
        Span::new(span.file, start..start + text.trim_ascii().len())
    }
}

fn quote(text: &[u8]) -> String {
    let text = if text.trim_ascii().is_empty() { text } else { text.trim_ascii() };
    let shown: String =
        text.chars().take_while(|&character| !matches!(character, '\r' | '\n')).take(LONGEST_QUOTE).collect();
    format!("`{shown}{}`", if shown.chars().count() < text.chars().count() { "..." } else { "" })
}

/// Such as "with `;` added".
pub(super) fn describe(program: &Program, replacements: &[Replacement]) -> String {
    let mut parts = Vec::new();
    for Replacement { span, text } in replacements {
        let old = program.text(*span);
        let part = match (old.is_empty(), text.trim_ascii().is_empty()) {
            (true, _) => format!("with {} added", quote(text)),
            (_, true) => format!("without {}", quote(old)),
            _ => format!("with {} in place of {}", quote(text), quote(old)),
        };
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts.join(" and ")
}

pub(super) fn candidate(
    program: &Program,
    lines: &LineIndex,
    change: &Replacement,
    probability: f32,
) -> Candidate {
    let span = if change.text.is_empty() { visible_part(program, change.span) } else { change.span };
    Candidate {
        place: Place::new(program, lines, span),
        word: program.text(span).to_str_lossy().into_owned(),
        suggestion: change.text.to_str_lossy().into_owned(),
        probability: probability.into(),
    }
}

pub(super) fn suspect(
    program: &Program,
    lines: &LineIndex,
    span: Span,
    chance: f32,
    reasons: Vec<Reason>,
) -> Suspect {
    let (place, score) = (Place::new(program, lines, visible_part(program, span)), chance.into());
    Suspect { place, score, severity: Severity::of_chance(score), reasons }
}

/// Best first, and equals in the order of the text.
pub(super) fn sort_ranking(ranking: &mut [Suspect]) {
    ranking
        .sort_by(|one, other| other.score.total_cmp(&one.score).then(one.place.span.cmp(&other.place.span)));
}
