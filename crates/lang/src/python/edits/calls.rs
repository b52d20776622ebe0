//! Other functions, and other arguments.

use bstr::ByteSlice;
use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::syntax::Node;
use super::Maker;
use super::survey::{bracketed, needed_at};

/// Functions that are easily taken for one another, with the cost.
const LOOKALIKES: &[(&[&str], f32)] = &[
    (&["int", "float"], 2.0),
    (&["int", "round"], 3.0),
    (&["eval", "int", "str"], 3.2),
    (&["min", "max"], 2.6),
    (&["sum", "len", "max"], 3.5),
    (&["any", "all"], 2.4),
    (&["floor", "ceil"], 2.6),
    (&["sorted", "reversed", "list", "set"], 3.3),
    (&["sort", "reverse"], 3.0),
    (&["list", "tuple"], 2.8),
    (&["ord", "chr", "int"], 3.4),
    (&["append", "extend", "add"], 2.9),
    (&["pop", "popleft", "remove"], 2.8),
    (&["append", "appendleft"], 3.2),
    (&["upper", "lower", "title", "capitalize", "swapcase"], 3.0),
    (&["isupper", "islower", "isalpha", "isdigit", "isalnum"], 3.0),
    (&["strip", "rstrip", "lstrip", "split"], 3.2),
    (&["find", "rfind", "index", "count"], 3.0),
    (&["startswith", "endswith"], 2.8),
    (&["keys", "values", "items"], 2.8),
    (&["ljust", "rjust", "center"], 2.8),
    (&["bisect", "bisect_left", "bisect_right"], 2.4),
    (&["permutations", "combinations"], 2.8),
    (&["read", "readline"], 3.0),
];

/// An argument with the comma that parts it from its neighbour.
fn with_comma(argument: Node) -> Span {
    let all: Vec<_> = argument.parent().into_iter().flat_map(Node::children).collect();
    match all.iter().position(|it| *it == argument) {
        Some(at @ 1..) => all[at - 1].span().after().to(argument.span()),
        _ => argument.span().to(all.get(1).map_or(argument.span(), |next| next.span().before())),
    }
}

/// Adds `text` as the last argument.
pub fn appended(call: Node, text: &[u8]) -> Vec<Replacement> {
    let Some(list) = call.field("arguments").filter(|list| list.kind() == "argument_list") else {
        return Vec::new();
    };
    match (list.children().last(), list.parts().next()) {
        (Some(last), _) => vec![Replacement::new(last.span().after(), cat![", ", text])],
        (_, open) => open.map(|open| Replacement::new(open.span().after(), text)).into_iter().collect(),
    }
}

impl<'s> Maker<'s> {
    pub(super) fn call_edits(&mut self, call: Node<'s>) {
        let Some(function) = call.field("function").filter(|_| call.kind() == "call") else { return };
        let (name, arguments) = (function.field("attribute").unwrap_or(function), call.arguments());
        let mapped = arguments.first().copied().filter(|_| call.called() == b"map");
        for name in [name].into_iter().chain(mapped) {
            for (family, cost) in
                LOOKALIKES.iter().filter(|(family, _)| family.iter().any(|it| name.text() == *it))
            {
                family.iter().for_each(|other| self.put(Variable, *cost, name.span(), other));
            }
        }
        let variables = &self.survey.scopes.variables;
        if self.survey.scopes.index_of(name).is_some_and(|index| variables[index].is_definition()) {
            for other in variables.iter().filter(|it| it.is_definition() && it.name.text() != "main").take(8)
            {
                self.put(Variable, 3.3, name.span(), other.name.text());
            }
        }
        for (index, &argument) in arguments
            .iter()
            .enumerate()
            .take(5)
            .filter(|_| !matches!(call.called(), b"map" | b"min" | b"max"))
        {
            for &other in arguments[..index]
                .iter()
                .filter(|it| !call.is_print() || it.kind() != "string" && argument.kind() != "string")
            {
                self.swap(if call.is_print() { 2.4 } else { 2.9 }, other, argument);
            }
        }
        let is_whole = call.parent().is_some_and(Node::is_statement);
        let is_optional = |it: &Node| {
            it.kind() == "keyword_argument"
                || arguments.len() > 1
                || matches!(call.called(), b"pop" | b"strip")
        };
        for argument in
            call.field("arguments").into_iter().flat_map(Node::children).filter(is_optional).take(6)
        {
            self.put(
                Expression,
                if argument.kind() == "keyword_argument" { 2.2 } else { 3.0 },
                with_comma(argument),
                "",
            );
        }
        match (
            call.receiver().filter(|it| self.survey.sort(*it) != super::survey::Sort::Code),
            arguments.first(),
        ) {
            (Some(inner), _) | (_, Some(&inner)) if !is_whole && !call.is_read() => {
                let is_light = matches!(
                    call.called(),
                    b"int" | b"float" | b"str" | b"round" | b"abs" | b"eval" | b"sorted"
                );
                self.put(
                    Expression,
                    if is_light { 2.8 } else { 3.6 },
                    call.span(),
                    bracketed(inner, needed_at(call)),
                );
            }
            _ => {}
        }
        self.particular_edits(call, &arguments, is_whole);
    }

    fn particular_edits(&mut self, call: Node<'s>, arguments: &[Node<'s>], is_whole: bool) {
        let (plus, equals) = (self.survey.spell("+"), self.survey.spell("="));
        match (call.called(), arguments) {
            (b"range", &[end]) => {
                self.put(Constant, 2.2, end.span().before(), "1, ");
                self.put(Constant, 2.4, end.span(), cat!["1, ", bracketed(end, 10), plus, "1"]);
                self.put(Constant, 3.6, end.span().before(), "2, ");
                for (term, cost) in self.survey.terms(call).into_iter().take(4) {
                    self.put(Expression, 3.9 + cost, end.span().before(), cat![term, ", "]);
                    self.put(Expression, 3.9 + cost, end.span().before(), cat![term, plus, "1, "]);
                }
            }
            (b"range", &[start, end]) => {
                if start.text() == "0" {
                    self.put(
                        Constant,
                        2.4,
                        start.span().to(end.span()),
                        cat!["1, ", bracketed(end, 10), plus, "1"],
                    );
                }
                self.add(Constant, 3.0, appended(call, b"-1"));
                self.add(Constant, 3.6, appended(call, b"2"));
            }
            (b"round", [_]) => self
                .clues
                .answers
                .decimals
                .iter()
                .for_each(|digits| self.add(Constant, 2.2, appended(call, digits.to_string().as_bytes()))),
            (b"pop", []) => self.add(Constant, 2.6, appended(call, b"0")),
            (b"sort" | b"sorted", _) if call.keyword("reverse").is_none() => {
                self.add(Order, 2.6, appended(call, b"reverse=True"))
            }
            _ => {}
        }
        if matches!(call.called(), b"sort" | b"sorted" | b"min" | b"max") && call.keyword("key").is_none() {
            self.add(Type, 3.0, appended(call, b"key=int"));
            self.add(Type, 3.8, appended(call, b"key=len"));
        }
        // `round` takes a half to the even neighbour, and the others drop it.
        if let (b"round" | b"int" | b"floor", &[value]) = (call.called(), arguments)
            && !value.descendants().any(Node::is_read)
        {
            let cost = if call.called() == b"round" { 2.0 } else { 3.2 };
            self.put(Expression, cost, call.span(), cat!["int(", bracketed(value, 10), plus, "0.5)"]);
        }
        // These change nothing unless their result is kept.
        let makes_a_copy = matches!(
            call.called(),
            b"sorted"
                | b"replace"
                | b"strip"
                | b"upper"
                | b"lower"
                | b"int"
                | b"float"
                | b"abs"
                | b"round"
                | b"split"
        );
        if let Some(subject) =
            call.receiver().or(arguments.first().copied()).filter(|_| is_whole && makes_a_copy)
        {
            self.put(Insertion, 1.2, call.span().before(), cat![subject.text(), equals]);
        }
        // And these have no result to keep.
        if let (Some(list), b"sort" | b"reverse" | b"append", false) =
            (call.receiver(), call.called(), is_whole)
        {
            let given = call.field("arguments").map_or(&b"()"[..], |it| it.text());
            let rest = cat![if given.len() > 2 { ", " } else { "" }, given[given.len().min(1)..]];
            match call.parent().filter(|it| it.field("left").is_some_and(|left| left.text() == list.text())) {
                Some(assignment) => self.put(Deletion, 1.0, assignment.span().to(call.span().before()), ""),
                None if call.called() == b"sort" => {
                    self.put(Expression, 1.2, call.span(), cat!["sorted(", list.text(), rest])
                }
                None => self.put(Expression, 1.6, call.span(), cat![list.text(), "[::-1]"]),
            }
        }
        if is_whole && call.function().is_some() {
            match arguments {
                [only] if call.called() == b"print" => {
                    self.put(Structure, 3.2, call.span(), cat!["return ", only.text()])
                }
                _ if call.field("function").is_some_and(|it| self.survey.scopes.index_of(it).is_some()) => {
                    self.put(Insertion, 2.2, call.span().before(), "return ")
                }
                _ => {}
            }
        } else if is_whole && !call.is_print() && !call.text().contains_str(".") {
            self.wrap(Insertion, 3.0, call, "print(", ")");
        }
    }
}
