//! A line of source with carets under the part in question.

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::report::Sources;
use crate::report::remarks::Remark;
use crate::terminal::visible;

const MOST_REASONS: usize = 4;

pub fn snippet(sources: &Sources, remark: &Remark) -> String {
    let place = remark.place;
    let level = if remark.is_likely { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(visible(&remark.title));
    let mut reasons = remark.reasons.iter().take(MOST_REASONS).map(visible);
    let group = match sources.line(&place.file, place.line).map(visible) {
        Some(line) => {
            let offset = |column: u32| {
                line.char_indices().nth(column.saturating_sub(1) as usize).map_or(line.len(), |(at, _)| at)
            };
            let start = offset(place.column);
            let end = if place.end_line == place.line { offset(place.end_column) } else { line.len() };
            let carets = AnnotationKind::Primary.span(start..end.max(start)).label(reasons.next());
            let source = Snippet::source(line).line_start(place.line as usize).path(visible(&place.file));
            title.element(source.annotation(carets))
        }
        None => title.element(Origin::path(visible(&place.file)).line(place.line as usize)),
    };
    let group = group.elements(reasons.map(|reason| Level::NOTE.no_name().message(reason)));
    Renderer::styled().render(&[group])
}
