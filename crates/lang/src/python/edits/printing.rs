//! What is printed: texts, formats, separators and line ends.

use bstr::{BString, ByteSlice};
use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::syntax::Node;
use super::Maker;
use super::calls::appended;
use super::survey::{ATOM, Sort, bracketed, inside};
use crate::editing::escaped;

/// A place in a format for one value.
struct Field {
    span: Span,
    /// What a new style replaces, and the text that must come before one.
    style: Span,
    prefix: &'static str,
}

/// The fields of an f-string, or of a string used with `%` or `format`.
fn fields(string: Node, whole: Span) -> Vec<Field> {
    let text = string.program().text(whole);
    let at = |range: std::ops::Range<usize>| {
        Span::new(whole.file, whole.start as usize + range.start..whole.start as usize + range.end)
    };
    let parent = string.parent().unwrap_or(string);
    if parent.operator() == "%" && string.role() == "left" {
        let starts = text
            .find_iter("%")
            .filter(|&start| !text[..start].ends_with(b"%") && !text[start..].starts_with(b"%%"));
        let field = |start: usize| {
            let end = start
                + 1
                + text[start..].iter().position(|byte| byte.is_ascii_alphabetic() && *byte != b'l')?;
            Some(Field { span: at(start..end), style: at(start + 1..end), prefix: "" })
        };
        return starts.filter_map(field).collect();
    }
    let is_format = parent.field("attribute").is_some_and(|it| it.text() == "format");
    let field = |start: usize| {
        let end = start + text[start..].find_byte(b'}')?;
        let colon = text[start..end]
            .rfind_byte(b':')
            .map(|colon| start + colon)
            .filter(|&colon| !text[colon..end].contains(&b']'));
        Some(Field { span: at(start..end + 1), style: at(colon.unwrap_or(end)..end), prefix: ":" })
    };
    let is_formatted = is_format || string.children().any(|it| it.kind() == "interpolation");
    let mut fields: Vec<Field> = text.find_iter("{").filter(|_| is_formatted).filter_map(field).collect();
    fields.dedup_by_key(|field| field.span.end);
    fields
}

impl<'s> Maker<'s> {
    pub(super) fn printing_edits(&mut self, node: Node<'s>) {
        if node.called() == b"print" {
            self.print_call_edits(node);
        }
        let Some(whole) = inside(node) else { return };
        let fields = fields(node, whole);
        let starts = [whole.start].into_iter().chain(fields.iter().map(|field| field.span.end));
        let ends = fields.iter().map(|field| field.span.start).chain([whole.end]);
        let gaps: Vec<Span> =
            starts.zip(ends).map(|(start, end)| Span { start, end: end.max(start), ..whole }).collect();
        gaps.iter().for_each(|&gap| self.spelling_edits(gap));
        let text = self.program.text(whole);
        if fields.is_empty() && text.contains(&b'{') {
            self.put(Text, 1.0, node.span().before(), "f");
        }
        let is_compared = node.parent().is_some_and(|it| it.kind() == "comparison_operator");
        if is_compared || node.ancestors().take(3).any(|it| it.is_read() || it.called() == b"split") {
            return;
        }
        let (answers, is_printed) = (self.clues.answers, node.ancestors().any(Node::is_print));
        let extra = if is_printed { 0.0 } else { 0.6 };
        let is_separator =
            fields.is_empty() && text.len() <= 2 && !text.first().is_some_and(u8::is_ascii_alphanumeric);
        for separator in answers.separators.iter().map(|it| escaped(it, false)).chain(["".into()]) {
            for &gap in gaps.iter().filter(|_| is_separator || !fields.is_empty()) {
                let is_new_edge = gap.start == gap.end
                    && !is_separator
                    && (gap.start == whole.start || gap.end == whole.end);
                self.put(Text, extra + if is_new_edge { 3.1 } else { 2.0 }, gap, &separator);
            }
            if !is_separator && fields.is_empty() && is_printed {
                self.put(Text, 2.9, whole.after(), &separator);
            }
        }
        gaps.iter().filter(|_| is_printed && !is_separator).for_each(|&gap| self.trimming_edits(gap));
        if fields.is_empty() && !is_separator {
            answers
                .shared_lines
                .iter()
                .for_each(|line| self.put(Text, 2.7 + extra, whole, escaped(line, false)));
            for other in self
                .survey
                .nearby(node, |it| it.kind() == "string" && it.text().len() > 3)
                .into_iter()
                .take(5)
            {
                self.put(Text, 3.0 + extra, node.span(), other.text());
            }
        }
        self.field_edits(&fields, &gaps);
    }

    /// The styles that the expected numbers have, as `%` and `format` both write them.
    fn styles(&self) -> Vec<String> {
        let answers = self.clues.answers;
        let decimals = answers.decimals.iter().map(|digits| format!(".{digits}f"));
        decimals.chain(answers.paddings.iter().map(|width| format!("0{width}d"))).collect()
    }

    fn field_edits(&mut self, fields: &[Field], gaps: &[Span]) {
        let usual = self.styles().into_iter().map(|style| (style, 1.6));
        for (style, cost) in usual
            .chain([("d", 2.6), (".0f", 2.8), ("s", 2.8), ("g", 3.4)].map(|(it, cost)| (it.into(), cost)))
        {
            let restyled = |field: &Field| match (field.prefix, &*style) {
                (":", "s") => Replacement::new(field.style, ""),
                (prefix, _) => Replacement::new(field.style, cat![prefix, style]),
            };
            fields.iter().map(restyled).for_each(|change| self.put(Text, cost, change.span, change.text));
        }
        for shape in self.clues.answers.shapes.iter().filter(|shape| shape.len() == gaps.len()) {
            let texts = shape.iter().zip(gaps).enumerate().map(|(index, (text, gap))| {
                let text = text.strip_suffix(b"\n").filter(|_| index + 1 == gaps.len()).unwrap_or(text);
                Replacement::new(*gap, escaped(text, fields.first().is_some_and(|it| it.prefix.is_empty())))
            });
            self.add(Text, 2.1, texts.collect());
        }
    }

    /// An expression that gives `values` in the text of `shape`.
    pub(super) fn shaped(&self, shape: &[BString], values: &[BString], style: &str) -> BString {
        let format =
            shape.iter().map(|text| text.replace("%", "%%")).collect::<Vec<_>>().join(&cat!["%", style][..]);
        let values = match values {
            [only] => only.clone(),
            _ => cat!["(", values.join(&b", "[..]), ")"],
        };
        cat![self.survey.quoted(format.strip_suffix(b"\n").unwrap_or(&format)), " % ", values]
    }

    fn print_call_edits(&mut self, call: Node<'s>) {
        let (answers, arguments) = (self.clues.answers, call.arguments());
        for separator in answers.separators.iter().chain([&"".into()]) {
            let literal = self.survey.quoted(separator);
            if call.keyword("end").is_none() && separator != "\n" {
                self.add(Text, 2.1, appended(call, &cat!["end=", literal]));
            }
            if call.keyword("sep").is_none()
                && separator != " "
                && (arguments.len() > 1 || call.text().contains_str("(*"))
            {
                self.add(Text, 2.0, appended(call, &cat!["sep=", literal]));
            }
        }
        let is_plain = |it: &Node| {
            it.kind() != "string"
                && it.kind() != "list_splat"
                && !it.descendants().any(|it| it.kind() == "string")
        };
        let values: Vec<Node> = arguments.iter().copied().filter(is_plain).collect();
        // `print(round(x, 2))` drops zeros that a format keeps.
        let bare = |value: Node| {
            bracketed(
                value.arguments().first().copied().filter(|_| value.called() == b"round").unwrap_or(value),
                ATOM,
            )
        };
        for &value in &values {
            for style in self.styles().into_iter().chain([".0f".into()]) {
                let cost = if style == ".0f" { 3.4 } else { 1.7 };
                self.put(
                    Text,
                    cost,
                    value.span(),
                    self.shaped(&["".into(), "".into()], &[bare(value)], &style),
                );
            }
            if self.survey.sort(value).may_be(Sort::List) {
                let cost = if self.survey.sort(value) == Sort::List { 1.8 } else { 3.3 };
                self.put(Text, cost, value.span().before(), "*");
                self.wrap(Text, cost + 0.6, value, cat![self.survey.quoted(b""), ".join("], ")");
            }
        }
        let (Some(first), Some(last)) = (arguments.first(), arguments.last()) else { return };
        let values: Vec<BString> = values.into_iter().map(bare).collect();
        for shape in answers
            .shapes
            .iter()
            .filter(|shape| shape.len() == values.len() + 1 && shape.concat().trim() != b"")
        {
            for style in self.styles().into_iter().chain(["s".into()]) {
                self.put(Text, 2.4, first.span().to(last.span()), self.shaped(shape, &values, &style));
            }
        }
    }
}
