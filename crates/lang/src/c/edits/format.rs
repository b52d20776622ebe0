//! The formats of `printf` and `scanf`, as they stand in the source.

use bstr::{BString, ByteSlice};
use faultlens_core::{Replacement, Span};

use super::super::syntax::Node;
use super::survey::{Class, Sort};
pub use crate::editing::escaped;

pub struct Format<'s> {
    pub literal: Node<'s>,
    pub is_read: bool,
    pub conversions: Vec<Conversion>,
    /// The arguments after the format.
    pub arguments: Vec<Node<'s>>,
}

#[derive(Clone)]
pub struct Conversion {
    pub span: Span,
    /// Flags, width and precision.
    pub style: BString,
    /// The length modifier and the letter.
    pub kind: BString,
}

/// The inside of a quoted literal.
pub fn inside(literal: Node) -> Span {
    let span = literal.span();
    Span { start: span.start + 1, end: span.end.saturating_sub(1).max(span.start + 1), ..span }
}

/// The conversion for a value of this sort, or for reading into one.
pub fn kind_for(sort: Sort, is_read: bool) -> &'static str {
    match sort.class {
        Class::Char if sort.depth > 0 => "s",
        Class::Char => "c",
        Class::Long => "lld",
        Class::Double if is_read => "lf",
        Class::Float | Class::Double => "f",
        Class::Int | Class::Other => "d",
    }
}

impl<'s> Format<'s> {
    pub fn of(call: Node<'s>) -> Option<Self> {
        let name = call.callee().filter(|name| {
            name.ends_with(b"printf") || name.ends_with(b".format") || name.ends_with(b"scanf")
        })?;
        let mut arguments =
            call.field("arguments")?.children().skip_while(|argument| argument.kind() != "string_literal");
        let literal = arguments
            .next()
            .filter(|literal| literal.text().starts_with(b"\"") && literal.text().len() > 1)?;
        let (text, start) = (literal.text(), literal.span().start as usize);
        let (mut conversions, mut at) = (Vec::new(), 0);
        while let Some(percent) = text[at..].find_byte(b'%').map(|found| at + found) {
            let run = |from: usize, set: &[u8]| {
                from + text[from..].iter().take_while(|byte| set.contains(byte)).count()
            };
            let long = text[percent + 1..].starts_with(b"I64").then_some(percent + 4);
            let style_end = if long.is_some() { percent + 1 } else { run(percent + 1, b"0123456789.-+# *") };
            let letter = long.unwrap_or(run(style_end, b"hlLz"));
            at = match text.get(letter) {
                Some(b'[') => text[letter..].find_byte(b']').map_or(text.len(), |end| letter + end + 1),
                Some(_) => letter + 1,
                None => break,
            };
            if text[letter].is_ascii_alphabetic() || (text[letter] == b'[' && at < text.len()) {
                let span = Span::new(literal.span().file, start + percent..start + at);
                conversions.push(Conversion {
                    span,
                    style: text[percent + 1..style_end].into(),
                    kind: text[style_end..at].into(),
                });
            }
        }
        Some(Self { literal, is_read: name.ends_with(b"scanf"), conversions, arguments: arguments.collect() })
    }

    /// The text before each conversion, and after the last.
    pub fn gaps(&self) -> Vec<Span> {
        let whole = inside(self.literal);
        let starts =
            [whole.start].into_iter().chain(self.conversions.iter().map(|conversion| conversion.span.end));
        let ends = self.conversions.iter().map(|conversion| conversion.span.start).chain([whole.end]);
        starts.zip(ends).map(|(start, end)| Span { start, end: end.max(start), ..whole }).collect()
    }

    /// The sort of what an argument prints, or of what it is read into.
    pub fn subject(&self, argument: Node<'s>) -> Node<'s> {
        argument
            .field("argument")
            .filter(|_| self.is_read && argument.text().starts_with(b"&"))
            .unwrap_or(argument)
    }

    /// Changes each conversion that does not suit its argument, whose sort `sort_of` gives.
    pub fn refitted(&self, sort_of: impl Fn(Node<'s>) -> Sort) -> Vec<Replacement> {
        let fit = |(conversion, &argument): (&Conversion, &Node<'s>)| {
            let sort = sort_of(self.subject(argument));
            let suits = match (kind_for(sort, self.is_read), &conversion.kind[..]) {
                _ if sort.class == Class::Other || conversion.style.contains(&b'*') => true,
                ("d", b"d" | b"i" | b"u" | b"x")
                | ("s", [b's' | b'[', ..])
                | ("lld", [b'l', .., b'd' | b'i' | b'u']) => true,
                ("c" | "d", b"c" | b"d") | ("f", b"lf" | b"g" | b"e") if !self.is_read => true,
                (wanted, kind) => wanted.as_bytes() == kind,
            };
            let style = if sort.class >= Class::Float {
                &conversion.style[..]
            } else {
                conversion.style.split_str(".").next()?
            };
            (!suits)
                .then(|| Replacement::new(conversion.span, cat!["%", style, kind_for(sort, self.is_read)]))
        };
        self.conversions.iter().zip(&self.arguments).filter_map(fit).collect()
    }
}
