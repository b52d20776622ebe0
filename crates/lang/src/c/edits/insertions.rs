//! Missing statements.

use bstr::BString;
use faultlens_core::{EditKind, Replacement, Span};

use super::super::outline::is_printing;
use super::super::syntax::Node;
use super::Maker;
use super::format::{escaped, kind_for};
use super::layout::{Layout, following, is_listed, is_loop, is_statement};
use super::survey::{Class, Sort, Survey, Variable, is_target};

/// A place for a new statement.
#[derive(Clone, Copy)]
pub enum Gap<'s> {
    Before(Node<'s>),
    After(Node<'s>),
    /// As the `else` of an `if` that has none.
    Otherwise(Node<'s>),
}

impl<'s> Gap<'s> {
    pub fn all(survey: &Survey<'s>) -> Vec<Self> {
        let mut gaps = Vec::new();
        for node in survey.syntax.nodes().filter(|node| node.kind() != "compound_statement") {
            let is_branch = node.kind() == "if_statement"
                && node.parent().is_some_and(|parent| parent.kind() == "else_clause");
            if is_statement(node) && !is_branch && node.text() != ";" {
                gaps.push(Self::Before(node));
                let jumps = matches!(
                    node.kind(),
                    "return_statement" | "break_statement" | "continue_statement" | "goto_statement"
                );
                if !jumps && following(node).next().is_none_or(|next| !is_statement(next)) {
                    gaps.push(Self::After(node));
                }
            }
            if node.kind() == "if_statement" && node.field("alternative").is_none() {
                gaps.push(Self::Otherwise(node));
            }
        }
        gaps
    }

    pub fn node(self) -> Node<'s> {
        let (Self::Before(node) | Self::After(node) | Self::Otherwise(node)) = self;
        node
    }

    pub fn span(self) -> Span {
        self.node().span().before()
    }

    pub fn is_in_loop(self) -> bool {
        self.node().ancestors().any(is_loop)
    }

    pub fn fill(self, layout: Layout, text: &[u8]) -> Vec<Replacement> {
        match self {
            Self::Before(node) => layout.before(node, text),
            Self::After(node) => layout.after(node, text),
            Self::Otherwise(node) => layout.otherwise(node, text),
        }
    }
}

impl<'s> Maker<'s> {
    pub(super) fn insertions(&mut self) {
        for gap in Gap::all(self.survey) {
            if self.explores(gap.node().span(), 2.4, 7.0) {
                self.insert_jumps(gap);
                if self.survey.uses_cout {
                    self.insert_streamed(gap);
                } else {
                    self.insert_prints(gap);
                    self.insert_reads(gap);
                }
                if self.survey.syntax.is_cpp() {
                    self.insert_container_calls(gap);
                }
                self.insert_assignments(gap);
                self.insert_copies(gap);
            }
        }
    }

    pub fn insert(&mut self, gap: Gap, kind: EditKind, cost: f32, text: impl FnOnce() -> BString) {
        let cost = cost + if matches!(gap, Gap::Otherwise(_)) || !is_listed(gap.node()) { 0.3 } else { 0.0 };
        if self.costs.contains(&cost) {
            self.add(kind, cost, gap.fill(Layout(self.survey.program()), &text()));
        }
    }

    fn new_statement(&mut self, gap: Gap, cost: f32, text: impl FnOnce() -> BString) {
        self.insert(gap, EditKind::Insertion, cost, text);
    }

    fn insert_jumps(&mut self, gap: Gap) {
        let Gap::After(node) = gap else { return };
        let in_case = node.parent().is_some_and(|parent| parent.kind() == "case_statement");
        if gap.is_in_loop() || in_case {
            self.new_statement(gap, if in_case { 2.4 } else { 3.0 }, || "break;".into());
            self.new_statement(gap, 3.7, || "continue;".into());
        }
        let function =
            node.ancestors().find(|it| it.field("body").is_some() && it.kind() == "function_definition");
        let is_void =
            function.and_then(|function| function.field("type")).is_some_and(|ty| ty.text() == "void");
        self.new_statement(gap, 3.4, || if is_void { "return;" } else { "return 0;" }.into());
        if !is_void && node.parent().and_then(Node::parent) == function {
            for term in self.survey.terms(node, gap.span()) {
                self.new_statement(gap, 3.3, || cat!["return ", term.text, ";"]);
            }
            if let Some(call) = node.children().next().filter(|call| call.kind() == "call_expression") {
                self.put(EditKind::Insertion, 2.4, call.span().before(), "return ");
            }
        }
    }

    fn insert_prints(&mut self, gap: Gap<'s>) {
        let answers = self.clues.answers;
        for separator in &answers.separators {
            self.new_statement(gap, 3.2, || cat!["printf(\"", escaped(separator, true), "\");"]);
        }
        for line in &answers.shared_lines {
            self.new_statement(gap, 4.2, || cat!["printf(\"", escaped(line, true), "\\n\");"]);
        }
        if self.costs.end <= 3.8 {
            return;
        }
        for character in self.survey.characters.iter().take(5) {
            self.new_statement(gap, 4.4, || cat!["putchar(", character, ");"]);
        }
        let is_printable = |variable: &&Variable| {
            variable.sort.is_number() || variable.sort == Sort { class: Class::Char, depth: 1 }
        };
        let variables: Vec<_> = self.survey.in_scope(gap.span()).filter(is_printable).take(10).collect();
        let plain = ["".into(), "\n".into()];
        for first in &variables {
            let name = first.name.text();
            if first.sort.depth > 0 {
                self.new_statement(gap, 4.0, || cat!["printf(\"%s\\n\", ", name, ");"]);
            } else if first.is_character {
                self.new_statement(gap, 4.0, || cat!["putchar(", name, ");"]);
            }
            for shape in answers
                .shapes
                .iter()
                .map(Vec::as_slice)
                .chain([&plain[..]])
                .filter(|_| first.sort.is_number())
            {
                if shape.len() == 2 {
                    let format = self.shaped(shape, &[first.sort]);
                    self.new_statement(gap, 4.2, || cat!["printf(\"", format, "\", ", name, ");"]);
                }
                for second in variables
                    .iter()
                    .filter(|second| shape.len() == 3 && !gap.is_in_loop() && second.sort.is_number())
                {
                    let format = self.shaped(shape, &[first.sort, second.sort]);
                    self.new_statement(gap, 4.6, || {
                        cat!["printf(\"", format, "\", ", name, ", ", second.name.text(), ");"]
                    });
                }
            }
        }
    }

    fn insert_reads(&mut self, gap: Gap) {
        let read = |variables: &[&Variable]| {
            let formats: Vec<_> =
                variables.iter().map(|variable| cat!["%", kind_for(variable.sort, true)]).collect();
            let targets = variables.iter().map(|variable| {
                cat![if variable.sort.depth == 0 { ", &" } else { ", " }, variable.name.text()]
            });
            cat!["scanf(\"", formats.join(&b' '), "\"", targets.collect::<Vec<_>>().concat(), ");"]
        };
        let mut unset = self.survey.numbers_in_scope(gap.span());
        for variable in &unset {
            self.new_statement(gap, 4.6, || read(&[variable]));
        }
        unset.retain(|variable| self.clues.unset.contains(&variable.name.span()));
        unset.reverse();
        if !unset.is_empty() {
            self.new_statement(gap, 2.6, || read(&unset));
        }
        self.new_statement(gap, 3.9, || "getchar();".into());
    }

    fn insert_assignments(&mut self, gap: Gap<'s>) {
        let (span, equals) = (gap.span(), self.survey.spell("="));
        let terms = self.survey.terms(gap.node(), span);
        let written = self
            .survey
            .nearby(gap.node(), span, |node| is_target(node) && node.kind() == "subscript_expression");
        let targets = terms
            .iter()
            .filter(|term| term.cost == 0.0 || written.iter().any(|node| node.text() == term.text));
        for target in targets {
            let (name, base) = (&target.text, target.cost * 2.0);
            for (rest, cost) in [
                (cat![equals, "0;"], 3.5),
                (cat![equals, "1;"], 4.1),
                ("++;".into(), 3.9),
                ("--;".into(), 4.0),
                (cat![equals, "-1;"], 5.0),
            ] {
                self.new_statement(gap, base + cost, || cat![name, rest]);
            }
            if self.costs.end <= 4.4 {
                continue;
            }
            let is_negative = cat!["if (", name, self.survey.spell("<"), "0) ", name, equals];
            self.new_statement(gap, base + 4.4, || cat![is_negative, "0;"]);
            self.new_statement(gap, base + 4.6, || cat![is_negative, "-", name, ";"]);
            for source in terms.iter().filter(|source| source.text != *name) {
                let store = cat![") ", name, equals, source.text, ";"];
                for sign in [">", "<"].map(|sign| self.survey.spell(sign)) {
                    self.new_statement(gap, base + 5.0 + source.cost, || {
                        cat!["if (", source.text, sign, name, store]
                    });
                }
                self.new_statement(gap, base + 5.4 + source.cost, || {
                    cat!["if (", name, self.survey.spell("=="), "0", store]
                });
                for (sign, cost) in [("=", 4.7), ("+=", 5.5), ("-=", 5.7), ("%=", 6.2)] {
                    let sign = self.survey.spell(sign);
                    self.new_statement(gap, base + cost + source.cost, || cat![name, sign, source.text, ";"]);
                }
            }
        }
        for text in self
            .survey
            .in_scope(span)
            .filter(|variable| variable.sort == Sort { class: Class::Char, depth: 1 })
            .take(4)
        {
            for index in terms.iter().filter(|term| term.is_integer && !term.is_character) {
                self.new_statement(gap, 3.8 + index.cost, || {
                    cat![text.name.text(), "[", index.text, "]", equals, "'\\0';"]
                });
            }
        }
    }

    /// Statements found elsewhere in the function, copied or moved here.
    fn insert_copies(&mut self, gap: Gap<'s>) {
        if !self.explores(gap.node().span(), 4.0, 5.2) {
            return;
        }
        let layout = Layout(self.survey.program());
        let is_small = |node: Node| {
            matches!(node.kind(), "expression_statement" | "if_statement")
                && (2..120).contains(&node.text().len())
        };
        for other in self.survey.nearby(gap.node(), gap.span(), is_small) {
            let (text, is_branch) = (layout.moved(other, other, gap.node()), other.kind() == "if_statement");
            let prints = other.descendants().any(is_printing);
            self.new_statement(
                gap,
                if is_branch { 4.6 } else { 4.1 } - if prints { 0.1 } else { 0.0 },
                || text.clone(),
            );
            if is_listed(other) && !other.span().contains(gap.node().span()) {
                let mut changes = gap.fill(layout, &text);
                changes.push(layout.remove(other, other));
                self.add(EditKind::Structure, 4.3, changes);
            }
        }
    }
}
