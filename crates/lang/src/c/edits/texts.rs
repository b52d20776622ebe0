//! String literals: what is printed, and how input is read.

use bstr::BString;
use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::outline::is_print;
use super::super::streams::is_sent_out;
use super::super::syntax::Node;
use super::Maker;
use super::format::{Conversion, Format, escaped, inside, kind_for};
use super::survey::{Class, Sort};

impl<'s> Maker<'s> {
    pub(super) fn text_edits(&mut self, node: Node<'s>) {
        if let Some(format) = Format::of(node) {
            self.add(Text, 1.0, format.refitted(|argument| self.survey.sort(argument)));
            if format.is_read { self.read_edits(&format) } else { self.print_edits(&format) }
        }
        let is_quoted = node.text().len() > 1 && node.text().starts_with(b"\"");
        if node.kind() == "string_literal"
            && is_quoted
            && node.parent().is_some_and(|parent| parent.kind() != "preproc_include")
        {
            self.literal_edits(node);
        }
    }

    fn literal_edits(&mut self, literal: Node<'s>) {
        let (program, whole) = (self.survey.program(), inside(literal));
        let text = program.text(whole);
        self.spelling_edits(whole);
        let call = literal
            .parent()
            .and_then(Node::parent)
            .filter(|call| call.callee().is_some_and(|name| is_print(name)));
        if call.is_none() && !is_sent_out(literal) {
            return;
        }
        self.trimming_edits(whole);
        if !text.contains(&b'%') {
            let message = Span { end: whole.end - if text.ends_with(b"\\n") { 2 } else { 0 }, ..whole };
            for line in &self.clues.answers.shared_lines {
                self.put(Text, 2.9, message, escaped(line, call.is_some()));
            }
            for other in self.survey.nearby(literal, whole, |other| {
                other.kind() == "string_literal" && !other.text().contains(&b'%')
            }) {
                self.put(Text, 3.0, literal.span(), other.text());
            }
        }
    }

    fn read_edits(&mut self, format: &Format<'s>) {
        let (whole, gaps) = (inside(format.literal), format.gaps());
        let plain: Vec<_> = format
            .arguments
            .iter()
            .map(|&a| cat!["%", kind_for(self.survey.sort(format.subject(a)), true)])
            .collect();
        if !plain.is_empty() {
            self.put(Text, 1.2, whole, plain.join(&b' '));
        }
        for gap in gaps {
            for other in ["", " ", "\\n"] {
                self.put(Text, 2.2, gap, other);
            }
        }
        for conversion in format.conversions.iter().filter(|conversion| conversion.kind == "s") {
            self.put(Text, 2.8, conversion.span, "%[^\\n]");
        }
        if let Some(name) =
            format.literal.parent().and_then(Node::parent).and_then(|call| call.field("function"))
        {
            let signs = format.arguments.iter().filter_map(|argument| argument.field("operator"));
            let printed = signs
                .map(|sign| Replacement::new(sign.span(), ""))
                .chain([Replacement::new(name.span(), "printf")]);
            self.add(Text, 3.8, printed.collect());
        }
    }

    /// The conversion in each style that the expected numbers have, the likeliest first.
    pub fn styled(&self, sort: Sort) -> Vec<BString> {
        let (answers, kind) = (self.clues.answers, kind_for(sort, false));
        let mut styles: Vec<BString> = match sort.class {
            Class::Float | Class::Double => answers
                .decimals
                .iter()
                .map(|&digits| if digits == 6 { "".into() } else { format!(".{digits}").into() })
                .collect(),
            _ => answers
                .paddings
                .iter()
                .filter(|_| sort.depth == 0)
                .map(|width| format!("0{width}").into())
                .collect(),
        };
        styles.push(if sort.class >= Class::Float && styles.is_empty() { ".0" } else { "" }.into());
        styles.into_iter().map(|style| cat!["%", style, kind]).collect()
    }

    /// A format with the text of `shape` around a conversion for each of `sorts`.
    pub(super) fn shaped(&self, shape: &[BString], sorts: &[Sort]) -> BString {
        let mut text = escaped(&shape[0], true);
        for (&sort, after) in sorts.iter().zip(&shape[1..]) {
            let number = Sort { class: sort.class.max(Class::Int), depth: 0 };
            text.extend_from_slice(&cat![self.styled(number)[0], escaped(after, true)]);
        }
        text
    }

    fn print_edits(&mut self, format: &Format<'s>) {
        let (whole, gaps) = (inside(format.literal), format.gaps());
        let separators = self.clues.answers.separators.iter().map(|separator| escaped(separator, true));
        for separator in separators.chain(["".into()]) {
            for &gap in &gaps {
                self.put(
                    Text,
                    if gap.start == gap.end && gap == gaps[0] { 2.8 } else { 2.0 },
                    gap,
                    &separator,
                );
            }
            if gaps.last().is_some_and(|gap| gap.start < gap.end) {
                self.put(Text, 2.2, whole.after(), &separator);
                self.put(Text, 3.0, whole.before(), &separator);
            }
        }
        let sorts: Vec<_> = format.arguments.iter().map(|&argument| self.survey.sort(argument)).collect();
        let mut restyled = Vec::new();
        for (index, (conversion, &sort)) in format.conversions.iter().zip(&sorts).enumerate() {
            let styles = self.styled(sort);
            restyled.push(Replacement::new(conversion.span, styles[0].clone()));
            for other in styles {
                self.put(Text, 1.6, conversion.span, other);
            }
            self.conversion_edits(format, index, conversion);
        }
        self.add(Text, 1.5, restyled);
        for shape in self.clues.answers.shapes.iter().filter(|shape| shape.len() == sorts.len() + 1) {
            self.put(Text, 2.1, whole, self.shaped(shape, &sorts));
        }
    }

    fn conversion_edits(&mut self, format: &Format<'s>, index: usize, conversion: &Conversion) {
        match &conversion.kind[..] {
            b"c" => self.put(Text, 2.6, conversion.span, "%d"),
            b"d" => self.put(Text, 2.8, conversion.span, "%c"),
            _ => {}
        }
        let (gaps, argument) = (format.gaps(), format.arguments[index].span());
        let earlier = if index == 0 { format.literal } else { format.arguments[index - 1] }.span();
        let dropped = Replacement::new(Span { start: earlier.end, ..argument }, "");
        let with_gap = if index == 0 { conversion.span.to(gaps[1]) } else { gaps[index].to(conversion.span) };
        if format.arguments.len() > 1 {
            self.add(Text, 3.0, vec![Replacement::new(with_gap, ""), dropped]);
        }
    }
}
