//! Missing statements.

use bstr::BString;
use faultlens_core::{EditKind, Replacement};

use super::super::syntax::Node;
use super::survey::{Sort, Survey};
use super::{Maker, layout};

/// A place for a new statement.
#[derive(Clone, Copy)]
pub enum Gap<'s> {
    Before(Node<'s>),
    After(Node<'s>),
    /// As the `else` of an `if` or a loop that has none.
    Otherwise(Node<'s>),
}

impl<'s> Gap<'s> {
    pub fn all(survey: &Survey<'s>) -> Vec<Self> {
        let mut gaps = Vec::new();
        for node in survey.syntax.nodes().filter(|it| {
            it.is_statement() && !it.kind().ends_with("_definition") && !it.kind().contains("import")
        }) {
            gaps.push(Self::Before(node));
            let jumps = matches!(
                node.kind(),
                "return_statement" | "break_statement" | "continue_statement" | "raise_statement"
            );
            if !jumps && layout::following(node).next().is_none() {
                gaps.push(Self::After(node));
            }
            let can_be_skipped = node.kind() == "if_statement"
                || node.kind() == "for_statement"
                    && node.descendants().any(|it| it.kind() == "break_statement");
            if can_be_skipped && node.children().all(|clause| clause.kind() != "else_clause") {
                gaps.push(Self::Otherwise(node));
            }
        }
        gaps
    }

    pub fn node(self) -> Node<'s> {
        let (Self::Before(node) | Self::After(node) | Self::Otherwise(node)) = self;
        node
    }

    /// A node at which the same variables have values.
    pub fn place(self) -> Node<'s> {
        let last = self.node().descendants().filter(|it| it.is_statement()).last();
        last.filter(|_| matches!(self, Self::After(_))).unwrap_or(self.node())
    }

    pub fn fill(self, text: &[u8]) -> Option<Replacement> {
        match self {
            Self::Before(node) => layout::before(node, text),
            Self::After(node) => layout::after(node, text),
            Self::Otherwise(node) if text.contains(&b'\n') || layout::margin(node).is_none() => None,
            Self::Otherwise(node) => layout::after(node, &cat!["else:\n", layout::level(node), text]),
        }
    }
}

impl<'s> Maker<'s> {
    pub(super) fn insertions(&mut self) {
        for gap in Gap::all(self.survey) {
            if self.explores(gap.node().span(), 2.4, 7.5) {
                self.insert_jumps(gap);
                self.insert_prints(gap);
                self.insert_assignments(gap);
                self.insert_copies(gap);
                self.insert_special_cases(gap);
                self.insert_empty_cases(gap);
            }
        }
    }

    pub(super) fn insert(&mut self, gap: Gap, kind: EditKind, cost: f32, text: impl FnOnce() -> BString) {
        let cost = cost + if matches!(gap, Gap::Otherwise(_)) { 0.3 } else { 0.0 };
        if self.costs.contains(&cost) {
            self.add(kind, cost, gap.fill(&text()).into_iter().collect());
        }
    }

    fn new_statement(&mut self, gap: Gap, cost: f32, text: impl FnOnce() -> BString) {
        self.insert(gap, EditKind::Insertion, cost, text);
    }

    fn insert_jumps(&mut self, gap: Gap<'s>) {
        let (Gap::After(node) | Gap::Otherwise(node)) = gap else { return };
        if node.ancestors().any(Node::is_loop) {
            self.new_statement(gap, 3.0, || "break".into());
            self.new_statement(gap, 3.6, || "continue".into());
        }
        if node.function().is_none() {
            return self.new_statement(gap, 4.2, || "exit()".into());
        }
        let is_last = node.ancestors().nth(1) == node.function();
        let values = self.survey.in_scope(gap.place()).into_iter().take(6).map(|(name, _)| cat![" ", name]);
        for value in ["", " True", " False", " 0"].map(BString::from).into_iter().chain(values) {
            self.new_statement(gap, if is_last { 3.2 } else { 4.0 }, || cat!["return", value]);
        }
    }

    fn insert_prints(&mut self, gap: Gap<'s>) {
        self.new_statement(gap, 3.0, || "print()".into());
        self.new_statement(gap, 4.0, || "input()".into());
        let (answers, survey) = (self.clues.answers, self.survey);
        for line in &answers.shared_lines {
            self.new_statement(gap, 4.2, || cat!["print(", survey.quoted(line), ")"]);
        }
        let cost = if matches!(gap, Gap::Before(_)) { 4.6 } else { 3.9 };
        for (name, sort) in survey.in_scope(gap.place()).into_iter().take(6) {
            self.new_statement(gap, cost, || {
                cat!["print(", if sort == Sort::List { "*" } else { "" }, name, ")"]
            });
        }
    }

    fn insert_assignments(&mut self, gap: Gap<'s>) {
        let [equals, more, less] = ["=", "+=", "-="].map(|sign| self.survey.spell(sign));
        let variables: Vec<_> = self.survey.in_scope(gap.place()).into_iter().take(8).collect();
        let once = if gap.node().ancestors().any(Node::is_loop) { 0.0 } else { 0.5 };
        for (index, &(name, sort)) in variables.iter().enumerate() {
            let changes: &[(&str, &str, f32)] = match sort {
                Sort::List => &[
                    ("", ".sort()", 3.4),
                    (&equals, "[]", 3.5),
                    ("", ".reverse()", 4.1),
                    ("", ".pop()", 4.4),
                ],
                Sort::Text => &[(&equals, "\"\"", 3.7)],
                Sort::Table => &[("", ".clear()", 3.7)],
                _ => &[(&equals, "0", 3.5), (&more, "1", 3.7), (&less, "1", 4.0), (&equals, "1", 4.1)],
            };
            for (sign, rest, cost) in changes {
                self.new_statement(gap, cost + once, || cat![name, sign, rest]);
            }
            if self.costs.end <= 4.5 {
                continue;
            }
            let is_container = matches!(sort, Sort::List | Sort::Table);
            let fits = |other: Sort| other.may_be(Sort::Number) || is_container && other == Sort::Text;
            for (at, &(other, _)) in
                variables.iter().enumerate().filter(|(at, it)| *at != index && fits(it.1))
            {
                if sort == Sort::List {
                    self.new_statement(gap, 4.8, || cat![name, ".append(", other, ")"]);
                } else if sort == Sort::Table {
                    self.new_statement(gap, 4.8, || cat![name, ".add(", other, ")"]);
                } else if sort.may_be(Sort::Number) {
                    self.new_statement(gap, 4.7 + once, || cat![name, equals, other]);
                    self.new_statement(gap, 5.5 + once, || cat![name, more, other]);
                    for function in ["max(", "min("] {
                        self.new_statement(gap, 5.3 + once, || {
                            cat![name, equals, function, name, ", ", other, ")"]
                        });
                    }
                    for sign in ["<", ">"].map(|sign| self.survey.spell(sign)).iter().filter(|_| at < index) {
                        let swap = cat![name, ", ", other, equals, other, ", ", name];
                        self.new_statement(gap, 5.0, || {
                            cat!["if ", name, sign, other, ":\n", layout::level(gap.node()), swap]
                        });
                    }
                }
            }
        }
    }

    /// Statements found elsewhere in the function, copied or moved here.
    fn insert_copies(&mut self, gap: Gap<'s>) {
        if !self.explores(gap.node().span(), 4.0, 5.0) {
            return;
        }
        let is_small =
            |it: Node| matches!(it.kind(), "expression_statement" | "if_statement") && it.text().len() < 120;
        for other in self.survey.nearby(gap.node(), is_small).into_iter().take(6) {
            let text = layout::loosened(other);
            self.new_statement(gap, if other.block().is_some() { 4.6 } else { 4.2 }, || text.clone());
            if !other.span().contains(gap.node().span()) {
                self.relocate(4.3, other, gap.fill(&text));
            }
        }
    }

    /// A function's answer for a parameter that holds nothing.
    fn insert_empty_cases(&mut self, gap: Gap<'s>) {
        let (Gap::Before(node), Some(function)) = (gap, gap.node().function()) else { return };
        if function.block().and_then(|body| body.children().next()) != Some(node) {
            return;
        }
        let is_indexed =
            |name: &Node| function.descendants().any(|it| it.role() == "value" && it.text() == name.text());
        for name in
            function.field("parameters").into_iter().flat_map(Node::children).filter(is_indexed).take(3)
        {
            for value in [name.text(), "0".into(), "[]".into(), "False".into()] {
                self.insert(gap, EditKind::Guard, 3.0, || {
                    cat!["if not ", name.text(), ":\n", layout::level(node), "return ", value]
                });
            }
        }
    }

    /// An early way out, just after a value arrives.
    fn insert_special_cases(&mut self, gap: Gap<'s>) {
        let Gap::Before(node) = gap else { return };
        let earlier = node.parent().into_iter().flat_map(Node::children).take_while(|it| *it != node).last();
        let jumps: &[&str] = match earlier {
            _ if self.costs.end <= 4.6
                || earlier.is_some_and(|it| it.block().is_some() || !it.descendants().any(Node::is_read)) =>
            {
                return;
            }
            _ if node.ancestors().any(Node::is_loop) => &["break", "continue"],
            None if node.ancestors().nth(1).is_some_and(|it| Some(it) == node.function()) => {
                &["return 0", "return 1", "return False", "return True"]
            }
            _ => return,
        };
        for (test, cost) in self.new_conditions(node).into_iter().filter(|it| it.1 < 0.8) {
            for jump in jumps {
                self.insert(gap, EditKind::Guard, 4.6 + cost, || {
                    cat!["if ", test, ":\n", layout::level(node), jump]
                });
            }
        }
    }
}
