//! What C++ prints and reads through streams.

use bstr::{BString, ByteSlice};
use faultlens_core::{EditKind::*, Replacement};

use super::super::streams::{Chain, bare, is_manipulator};
use super::super::syntax::Node;
use super::Maker;
use super::format::escaped;
use super::insertions::Gap;
use super::layout::{Layout, following, is_listed, is_loop};
use super::survey::{Class, Sort, bracketed};

fn is_text(item: Node) -> bool {
    matches!(item.kind(), "string_literal" | "char_literal") || bare(item.text()) == b"endl"
}

impl<'s> Maker<'s> {
    /// A name from the standard library, as this file must write it.
    pub(super) fn standard(&self, name: &str) -> BString {
        cat![if self.survey.needs_std { "std::" } else { "" }, name]
    }

    /// Each of `items` after a `<<`.
    fn sent(&self, items: impl IntoIterator<Item = BString>) -> BString {
        items.into_iter().map(|item| cat![self.survey.spell("<<"), item]).collect::<Vec<_>>().concat().into()
    }

    /// The items that print `text`.
    fn literal(&self, text: &[u8]) -> Vec<BString> {
        let (rest, ends_line) =
            text.strip_suffix(b"\n").filter(|_| self.survey.uses_endl).map_or((text, false), |it| (it, true));
        let quoted = (!rest.is_empty()).then(|| cat!["\"", escaped(rest, false), "\""]);
        quoted.into_iter().chain(ends_line.then(|| self.standard("endl"))).collect()
    }

    /// The manipulators that would print a value of this sort as the expected numbers are printed.
    fn styles(&self, sort: Sort) -> Vec<Vec<BString>> {
        let (answers, call) = (self.clues.answers, |name, number: &usize| {
            cat![self.standard(name), "(", number.to_string(), ")"]
        });
        if sort.is_integer() {
            answers
                .paddings
                .iter()
                .map(|width| vec![call("setw", width), self.standard("setfill('0')")])
                .collect()
        } else {
            let decimals = if answers.decimals.is_empty() { &[0][..] } else { &answers.decimals };
            let styles =
                decimals.iter().map(|digits| vec![self.standard("fixed"), call("setprecision", digits)]);
            styles.filter(|_| sort.is_number()).collect()
        }
    }

    /// The items that print `values` with the text of `shape` around them.
    fn in_shape(&self, shape: &[BString], values: &[(BString, Sort)]) -> BString {
        let mut items = self.literal(&shape[0]);
        for ((value, sort), after) in values.iter().zip(&shape[1..]) {
            items.extend(self.styles(*sort).into_iter().next().unwrap_or_default());
            items.push(value.clone());
            items.extend(self.literal(after));
        }
        self.sent(items)
    }

    pub(super) fn stream_edits(&mut self, node: Node<'s>) {
        let Some(chain) = Chain::of(node) else { return };
        let values: Vec<Node> =
            chain.items.iter().copied().filter(|it| !is_text(*it) && !is_manipulator(*it)).collect();
        for (index, &value) in values.iter().enumerate().take(6) {
            values[..index]
                .iter()
                .for_each(|&other| self.swap(if chain.is_input { 2.6 } else { 2.2 }, other, value));
        }
        if chain.is_input { self.input_edits(&chain) } else { self.output_edits(&chain, &values) }
    }

    fn output_edits(&mut self, chain: &Chain<'s>, values: &[Node<'s>]) {
        let answers = self.clues.answers;
        let separators: Vec<BString> =
            answers.separators.iter().map(|it| self.sent(self.literal(it))).collect();
        let mut previous = chain.stream;
        for &item in chain.items.iter().take(16) {
            let (link, is_first) = (previous.span().after().to(item.span()), previous == chain.stream);
            if chain.items.len() > 1 {
                self.put(Text, if values.contains(&item) { 3.0 } else { 2.0 }, link, "");
            }
            for separator in &separators {
                if is_text(item) {
                    self.put(
                        Text,
                        if item.text().len() > 5 && item.kind() == "string_literal" { 3.2 } else { 2.0 },
                        link,
                        separator,
                    );
                }
                let cost = if is_first || is_text(previous) { 3.0 } else { 2.0 };
                self.put(Text, cost, previous.span().after(), separator);
            }
            if values.contains(&item) {
                self.printed_value_edits(previous, item);
            } else if item.callee().is_some_and(|name| name == "setprecision") {
                self.put(Text, 1.6, previous.span().after(), self.sent([self.standard("fixed")]));
            }
            previous = item;
        }
        separators.iter().for_each(|separator| self.put(Text, 2.0, chain.whole.span().after(), separator));
        let values: Vec<_> =
            values.iter().map(|it| (BString::from(it.text()), self.survey.sort(*it))).collect();
        for shape in answers.shapes.iter().filter(|shape| shape.len() == values.len() + 1) {
            self.put(
                Text,
                2.3,
                chain.stream.span().after().to(chain.whole.span()),
                self.in_shape(shape, &values),
            );
        }
    }

    fn printed_value_edits(&mut self, previous: Node, value: Node<'s>) {
        let sort = self.survey.sort(value);
        for style in self.styles(sort) {
            self.put(
                Text,
                if style[1].ends_with(b"(0)") { 2.9 } else { 1.6 },
                previous.span().after(),
                self.sent(style),
            );
        }
        let casts: &[_] = match sort.class {
            _ if !sort.is_number() => &[],
            Class::Char => &[("(int)", 2.6)],
            Class::Float | Class::Double => &[("(int)", 2.8), ("(long long)", 3.0)],
            _ => &[("(char)", 3.0)],
        };
        for (cast, cost) in casts {
            self.put(Type, *cost, value.span(), cat![cast, bracketed(value, 13)]);
        }
    }

    fn input_edits(&mut self, chain: &Chain<'s>) {
        let (span, stream) = (chain.whole.span(), chain.stream.text());
        if let [only] = chain.items[..] {
            match self.survey.sort(only) {
                Sort::TEXT => {
                    self.put(Text, 2.4, span, cat![self.standard("getline("), stream, ", ", only.text(), ")"])
                }
                Sort { class: Class::Char, .. } => {
                    self.put(Text, 2.8, span, cat![stream, ".get(", only.text(), ")"])
                }
                _ => {}
            }
        }
        if let Some(statement) =
            chain.whole.parent().filter(|it| it.kind() == "expression_statement" && is_listed(*it))
        {
            self.read_until_the_end(statement, chain);
        }
    }

    /// The input has many cases, and the program reads one.
    fn read_until_the_end(&mut self, statement: Node<'s>, chain: &Chain) {
        let Some(last) = following(statement).take_while(|next| next.kind() != "return_statement").last()
        else {
            return;
        };
        if !statement.ancestors().any(is_loop) {
            let layout = Layout(self.survey.program());
            let head = Replacement::new(statement.span(), cat!["while (", chain.whole.text(), ") {"]);
            let close = Replacement::new(last.span().after(), cat![layout.separator(statement.span()), "}"]);
            self.add(Structure, 2.6, vec![head, close]);
        }
    }

    pub(super) fn insert_streamed(&mut self, gap: Gap<'s>) {
        let (answers, output, input) = (self.clues.answers, self.standard("cout"), self.standard("cin"));
        let lines = answers.shared_lines.iter().map(|line| (cat![line, "\n"], 4.2));
        for (text, cost) in answers.separators.iter().map(|separator| (separator.clone(), 3.2)).chain(lines) {
            let items = self.sent(self.literal(&text));
            self.insert(gap, Insertion, cost, || cat![output, items, ";"]);
        }
        self.insert(gap, Insertion, 3.7, || cat![input, ".ignore();"]);
        let from = self.survey.spell(">>");
        let variables = self
            .survey
            .in_scope(gap.span())
            .filter(|it| it.sort.is_number() || it.sort == Sort::TEXT)
            .take(10);
        let (plain, mut unset) = (["".into(), "\n".into()], BString::default());
        for variable in variables.collect::<Vec<_>>() {
            let value = [(BString::from(variable.name.text()), variable.sort)];
            for shape in
                answers.shapes.iter().map(Vec::as_slice).chain([&plain[..]]).filter(|shape| shape.len() == 2)
            {
                let items = self.in_shape(shape, &value);
                self.insert(gap, Insertion, 4.2, || cat![output, items, ";"]);
            }
            self.insert(gap, Insertion, 4.6, || cat![input, from, value[0].0, ";"]);
            if self.clues.unset.contains(&variable.name.span()) {
                unset = cat![from, value[0].0, unset];
            }
        }
        if !unset.is_empty() {
            self.insert(gap, Insertion, 2.6, || cat![input, unset, ";"]);
        }
    }

    /// `getline` where one word was wanted.
    pub(super) fn line_edits(&mut self, call: Node<'s>) {
        let arguments: Vec<Node> = call.field("arguments").into_iter().flat_map(Node::children).collect();
        if let ([stream, text], true) =
            (&arguments[..], call.callee().is_some_and(|name| name.as_bytes() == b"getline"))
        {
            self.put(Text, 2.6, call.span(), cat![stream.text(), self.survey.spell(">>"), text.text()]);
        }
    }
}
