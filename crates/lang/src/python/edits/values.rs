//! Other constants, and expressions made larger or smaller.

use bstr::ByteSlice;
use faultlens_core::{EditKind::*, Replacement};

use super::super::syntax::Node;
use super::Maker;
use super::survey::{ATOM, Sort, bracketed, in_place_of, inside, is_tested, needed_at, precedence_of};

/// Whether it is a whole value: a side of a comparison, an index, an argument, or what is stored or returned.
fn is_whole(node: Node) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "comparison_operator"
        | "argument_list"
        | "return_statement"
        | "slice"
        | "expression_list"
        | "tuple"
        | "conditional_expression" => true,
        "binary_operator" => {
            parent.operator() == "%" && parent.field("left").is_some_and(|it| it.kind() == "string")
        }
        _ => matches!(node.role(), "subscript" | "right" | "expression" | "body"),
    })
}

impl<'s> Maker<'s> {
    pub(super) fn value_edits(&mut self, node: Node<'s>) {
        match node.kind() {
            "integer" | "float" => self.constant_edits(node),
            "true" | "false" => {
                self.put(Constant, 2.4, node.span(), if node.kind() == "true" { "False" } else { "True" })
            }
            "slice" => self.slice_edits(node),
            "string" => {
                let text = inside(node).map_or(&b""[..], |span| self.program.text(span));
                if !text.is_empty() && text.iter().all(u8::is_ascii_digit) {
                    self.put(Type, 2.0, node.span(), text);
                }
                if let [letter] = text
                    && letter.is_ascii_alphanumeric()
                {
                    let near = [(letter ^ 0x20, 2.8), (letter + 1, 3.3), (letter - 1, 3.3)];
                    for (other, cost) in near.into_iter().filter(|(other, _)| other.is_ascii_alphanumeric()) {
                        self.put(Constant, cost, inside(node).unwrap_or(node.span()), [other]);
                    }
                }
            }
            "tuple" if node.children().count() < 2 => {
                let only = node.children().next().map_or(&b""[..], |it| it.text());
                self.put(Type, 2.8, node.span(), cat!["[", only, "]"]);
            }
            "pattern_list" | "expression_list" | "tuple" if node.descendants().any(Node::is_name) => {
                let parts: Vec<_> = node.children().take(5).collect();
                for (index, &part) in parts.iter().enumerate() {
                    parts[..index].iter().for_each(|&other| self.swap(2.9, other, part));
                }
            }
            _ => {}
        }
        let is_value = node.is_name()
            || matches!(
                node.kind(),
                "call"
                    | "subscript"
                    | "attribute"
                    | "binary_operator"
                    | "parenthesized_expression"
                    | "list_comprehension"
            );
        let is_used = node.parent().is_some_and(|it| {
            !matches!(
                it.kind(),
                "expression_statement" | "parenthesized_expression" | "dotted_name" | "global_statement"
            )
        });
        if !is_value
            || !is_used
            || node.is_target()
            || is_tested(node)
            || matches!(node.role(), "function" | "name")
        {
            return;
        }
        let (sort, is_owner) = (self.survey.sort(node), needed_at(node) == ATOM);
        let is_iterated =
            node.role() == "right" && node.parent().is_some_and(|it| it.kind().starts_with("for_"));
        if sort.may_be(Sort::Number)
            && !is_owner
            && !is_iterated
            && node.passed_to().is_none_or(|call| call.called() != b"len")
        {
            self.arithmetic_edits(
                node,
                if is_whole(node) { 0.0 } else { 0.6 } + if sort == Sort::Number { 0.0 } else { 0.1 },
            );
        }
        if let Some(owner) = node.field("value").filter(|_| node.kind() == "subscript") {
            self.put(Expression, 3.2, owner.span().after().to(node.span()), "");
        }
        let sum = node.parent().filter(|it| matches!(it.operator(), "+" | "+=") && node.role() == "right");
        if sort != Sort::List
            && sum.and_then(|it| it.field("left")).is_some_and(|it| self.survey.sort(it) == Sort::List)
        {
            self.wrap(Expression, 1.8, node, "[", "]");
            self.wrap(Expression, 2.0, node, "(", ",)");
        }
        if sort == Sort::Unknown
            && node.is_name()
            && node.parent().is_some_and(|it| it.kind() == "comparison_operator")
        {
            ["[0]", "[1]"].iter().for_each(|index| self.put(Expression, 3.4, node.span().after(), index));
        }
        if sort != Sort::Code && !is_owner {
            self.conversion_edits(
                node,
                if is_iterated && sort == Sort::Unknown { Sort::List } else { sort },
                is_iterated,
            );
        }
    }

    fn constant_edits(&mut self, node: Node<'s>) {
        self.number_edits(node.span(), node.text(), false);
        let neighbours = node
            .parent()
            .filter(|it| it.kind() == "comparison_operator")
            .into_iter()
            .flat_map(Node::children);
        for other in neighbours.map(|it| self.survey.sort(it)).filter(|sort| sort.may_be(Sort::Text)) {
            self.put(
                Type,
                if other == Sort::Text { 1.4 } else { 3.2 },
                node.span(),
                self.survey.quoted(node.text()),
            );
        }
        if node.parent().is_some_and(|it| it.kind() == "assignment") {
            for extreme in ["float(\"inf\")", "-float(\"inf\")"] {
                self.put(InitialValue, 3.5, node.span(), extreme);
            }
            for (list, _) in self.survey.in_scope(node).into_iter().filter(|it| it.1 == Sort::List).take(3) {
                self.put(InitialValue, 3.2, node.span(), cat![list, "[0]"]);
            }
        }
        if self.explores(node.span(), 3.3, 4.0)
            && !node.ancestors().take(2).any(|it| it.children().count() > 6 && it.kind() == "list")
        {
            self.survey.numbers.iter().take(8).for_each(|other| self.put(Constant, 3.7, node.span(), other));
            for (term, cost) in self.survey.terms(node) {
                self.put(Variable, 3.3 + cost, node.span(), term);
            }
        }
    }

    fn slice_edits(&mut self, slice: Node) {
        let Some(colon) = slice.parts().find(|part| part.kind() == ":") else { return };
        if colon.span().start == slice.span().start {
            self.put(Constant, 3.2, colon.span().before(), "1");
        }
        if colon.span().end == slice.span().end {
            self.put(Constant, 3.2, colon.span().after(), "-1");
        }
        slice.children().for_each(|bound| self.put(Expression, 3.1, bound.span(), ""));
        if let Some((whole, owner)) = slice.parent().and_then(|whole| Some((whole, whole.field("value")?))) {
            self.put(Expression, 3.0, owner.span().after().to(whole.span()), "");
        }
    }

    fn combine(&mut self, cost: f32, node: Node, sign: &str, other: impl AsRef<[u8]>) {
        if cost < self.costs.end {
            let own = precedence_of(sign);
            let text = cat![bracketed(node, own), self.survey.spell(sign), other];
            self.put(Expression, cost, node.span(), in_place_of(node, own, text));
        }
    }

    pub(super) fn apply(&mut self, cost: f32, node: Node, function: &str) {
        self.put(Expression, cost, node.span(), cat![function, "(", node.unwrapped().text(), ")"]);
    }

    fn arithmetic_edits(&mut self, node: Node<'s>, extra: f32) {
        let in_sum = node.parent().is_some_and(|parent| matches!(parent.operator(), "+" | "-"));
        let has_offset = matches!(node.operator(), "+" | "-")
            && node.field("right").is_some_and(|it| it.kind() == "integer");
        let is_bound = node.passed_to().is_some_and(|call| call.called() == b"range")
            || node.parent().is_some_and(|it| it.kind() == "slice");
        for sign in ["+", "-"].into_iter().filter(|_| !in_sum && !has_offset) {
            self.combine(if is_bound { 1.9 } else { 2.8 } + extra, node, sign, "1");
            self.combine(4.2 + extra, node, sign, "2");
        }
        for (sign, cost) in [("*", 4.1), ("//", 4.3), ("%", 4.9), ("**", 4.9)] {
            self.combine(cost + extra, node, sign, "2");
        }
        self.put(Expression, 4.5 + extra, node.span(), in_place_of(node, 12, cat!["-", bracketed(node, 12)]));
        self.apply(3.8 + extra, node, "abs");
        let is_fraction = node
            .descendants()
            .any(|it| it.kind() == "float" || matches!(it.operator(), "/" | "**") || it.called() == b"sqrt");
        if is_whole(node) {
            self.apply(if is_fraction { 3.0 } else { 4.3 }, node, "round");
        }
        if is_whole(node) && is_fraction {
            self.apply(2.4, node, "int");
            self.combine(3.8, node, "+", "0.5");
            let import = self
                .import(node, b"import math")
                .filter(|_| self.survey.scopes.find("math".into(), node).is_none());
            let rounded = Replacement::new(node.span(), cat!["math.ceil(", node.unwrapped().text(), ")"]);
            self.add(Expression, 3.7, import.into_iter().chain([rounded]).collect());
        }
        if self.costs.end <= 4.0 {
            return;
        }
        if let Some(index) = node.field("subscript") {
            self.put(Expression, 4.0, node.span(), bracketed(index, needed_at(node)));
        }
        for constant in self.survey.numbers.iter().filter(|number| number.len() > 1).take(4) {
            for (sign, cost) in [("%", 4.5), ("+", 5.2), ("-", 5.2), ("*", 5.6), ("//", 5.6)] {
                self.combine(cost + extra, node, sign, constant);
            }
        }
        for (term, dearer) in self.survey.terms(node) {
            if is_whole(node) && !node.is_name() {
                self.put(Expression, 4.2 + dearer, node.span(), &term);
            }
            for (sign, cost) in [("+", 4.8), ("-", 4.8), ("*", 5.2), ("%", 5.4), ("//", 5.6)]
                .into_iter()
                .skip(if in_sum { 2 } else { 0 })
            {
                self.combine(cost + extra + dearer, node, sign, &term);
            }
            if is_whole(node) {
                let flipped = cat![term, self.survey.spell("-"), bracketed(node, 11)];
                self.put(Expression, 5.4 + dearer, node.span(), in_place_of(node, 10, flipped));
            }
        }
    }

    /// The value as another type, in another order, or copied.
    fn conversion_edits(&mut self, node: Node<'s>, sort: Sort, is_iterated: bool) {
        let parent = node.parent().unwrap_or(node);
        let is_calculated = parent.kind().ends_with("_operator")
            || node.role() == "subscript"
            || node.passed_to().is_some_and(|call| call.called() == b"range");
        let is_joined = parent.operator() == "+" && self.survey.sort(parent) == Sort::Text;
        let is_converted = node.passed_to().is_some_and(|call| matches!(call.called(), b"int" | b"float"));
        type Costed<'a> = &'a [(&'static str, f32)];
        let (functions, endings): (Costed, Costed) = match sort {
            _ if is_iterated && node.called() == b"range" => (&[("reversed", 3.8)], &[]),
            Sort::Number if is_iterated => (&[("range", 1.2)], &[]),
            Sort::Number | Sort::Unknown if is_joined => (&[("str", 1.6)], &[]),
            _ if is_converted => (&[], &[]),
            Sort::Number => (&[("int", 3.5), ("str", 4.4), ("float", 4.2)], &[]),
            Sort::Text if is_calculated && !is_joined => {
                (&[("int", 1.8), ("float", 2.4), ("len", 3.4), ("ord", 4.0)], &[(".lower()", 3.8)])
            }
            Sort::Text => (
                &[("int", 2.8), ("float", 3.3), ("list", 4.2)],
                &[
                    (".lower()", 3.6),
                    (".upper()", 3.8),
                    (".strip()", 3.5),
                    ("[::-1]", 3.9),
                    ("[:-1]", 3.7),
                    ("[1:]", 4.0),
                    (".split()", 3.6),
                ],
            ),
            Sort::List => (
                &[("sorted", 3.3), ("list", 2.9), ("len", 3.5), ("set", 4.0), ("sum", 4.4)],
                &[("[::-1]", 3.6), ("[1:]", 3.5), ("[:-1]", 3.6), ("[0]", 4.0)],
            ),
            Sort::Table => (&[("sorted", 3.2), ("len", 3.8)], &[(".items()", 3.0), (".values()", 3.2)]),
            _ => (
                &[
                    ("int", if is_calculated { 2.9 } else { 3.3 }),
                    ("float", 3.7),
                    ("str", 4.0),
                    ("len", 4.0),
                    ("list", 4.3),
                    ("sorted", 4.4),
                ],
                &[],
            ),
        };
        for &(function, cost) in functions.iter().filter(|(function, _)| node.called() != function.as_bytes())
        {
            self.apply(cost, node, function);
        }
        for &(ending, cost) in endings {
            self.put(Expression, cost, node.span(), cat![bracketed(node, ATOM), ending]);
        }
        if sort == Sort::List {
            self.wrap(Type, 3.4, node, "list(map(int, ", "))");
            if is_iterated && !node.text().starts_with_str("range") {
                self.wrap(Expression, 3.3, node, "range(len(", "))");
            }
            if node.passed_to().is_some_and(|call| call.called() == b"join") {
                self.wrap(Type, 1.8, node, "map(str, ", ")");
            }
        }
    }
}
