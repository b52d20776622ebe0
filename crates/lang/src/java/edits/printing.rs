//! What is printed without a format: texts and values joined by `+`.

use bstr::{BString, ByteSlice};
use faultlens_core::EditKind::*;

use crate::c::edits::Maker;
use crate::c::edits::format::inside;
use crate::c::edits::survey::{Class, Sort, bracketed, operator};
use crate::c::syntax::Node;
use crate::editing::escaped;

impl<'s> Maker<'s> {
    /// The parts of a text, in order.
    fn joined(&self, node: Node<'s>) -> Vec<Node<'s>> {
        let is_join = |it: &Node| {
            operator(*it) == "+" && it.kind() == "binary_expression" && self.survey.sort(*it) == Sort::TEXT
        };
        let spine: Vec<_> = std::iter::successors(Some(node), |it| it.field("left").filter(|_| is_join(it)))
            .take(16)
            .collect();
        spine
            .into_iter()
            .rev()
            .enumerate()
            .filter_map(|(at, it)| if at == 0 { Some(it) } else { it.field("right") })
            .collect()
    }

    pub(super) fn java_printing_edits(&mut self, call: Node<'s>) {
        let name = call.member_called().map_or(&b""[..], |name| name.as_bytes());
        let argument = call.field("arguments").and_then(|list| list.children().next());
        let (b"print" | b"println" | b"append" | b"write", Some(argument)) = (name, argument) else { return };
        let (parts, plus, answers) = (self.joined(argument), self.survey.spell("+"), self.clues.answers);
        let (texts, values): (Vec<Node>, Vec<Node>) =
            parts.iter().partition(|it| it.kind() == "string_literal");
        for separator in answers.separators.iter().map(|it| escaped(it, false)) {
            for text in &texts {
                let is_short = text.text().len() <= 4;
                self.put(
                    Text,
                    if is_short { 2.0 } else { 2.4 },
                    if is_short { inside(*text) } else { inside(*text).after() },
                    &separator,
                );
            }
            for value in values.iter().filter(|_| name != b"println" || values.len() > 1) {
                self.put(Text, 2.4, value.span(), cat![bracketed(*value, 11), plus, "\"", separator, "\""]);
            }
        }
        for text in texts.iter().filter(|_| parts.len() > 1 || name == b"append") {
            self.trimming_edits(inside(*text));
            self.put(Text, 2.4, inside(*text), "");
        }
        for (index, &value) in values.iter().enumerate() {
            values[..index].iter().for_each(|&other| self.swap(2.3, other, value));
            let sort = self.survey.sort(value);
            for style in self
                .styled(sort)
                .into_iter()
                .filter(|style| sort.is_number() && style.contains(&b'0') || style.contains(&b'.'))
            {
                self.put(
                    Text,
                    if style == "%.0f" { 2.8 } else { 1.6 },
                    value.span(),
                    cat!["String.format(\"", style, "\", ", value.text(), ")"],
                );
            }
            let casts: &[&str] = match sort.class {
                _ if !sort.is_number() => &[],
                Class::Char => &["(int) "],
                Class::Float | Class::Double => &["(long) "],
                _ => &["(char) "],
            };
            casts.iter().for_each(|cast| self.put(Type, 2.8, value.span(), cat![cast, bracketed(value, 13)]));
        }
        for shape in
            answers.shapes.iter().filter(|shape| shape.len() == values.len() + 1 && name == b"println")
        {
            let mut items: Vec<BString> = Vec::new();
            for (index, text) in shape.iter().enumerate() {
                let text = text.strip_suffix(b"\n").filter(|_| index == values.len()).unwrap_or(text);
                items.extend((!text.is_empty()).then(|| cat!["\"", escaped(text, false), "\""]));
                items.extend(values.get(index).map(|value| bracketed(*value, 12)));
            }
            self.put(Text, 2.2, argument.span(), items.join(plus.as_bytes()));
        }
    }
}
