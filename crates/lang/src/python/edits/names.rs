//! Other variables, and names that mean nothing.

use bstr::{BString, ByteSlice};
use faultlens_core::{EditKind::*, Replacement};

use super::super::syntax::Node;
use super::super::tokens::library;
use super::survey::Sort;
use super::{Maker, layout};
use crate::spelling_distance;

/// Names from Python 2 and from other languages.
const FOREIGN: [(&str, &str); 9] = [
    ("raw_input", "input"),
    ("xrange", "range"),
    ("long", "int"),
    ("double", "float"),
    ("unichr", "chr"),
    ("printf", "print"),
    ("null", "None"),
    ("length", "len"),
    ("string", "str"),
];

impl<'s> Maker<'s> {
    pub(super) fn name_edits(&mut self, node: Node<'s>) {
        if node.kind() != "identifier" || node.ancestors().take(3).any(|it| it.kind().contains("import_")) {
            return;
        }
        match self.survey.scopes.index_of(node).map(|index| &self.survey.scopes.variables[index]) {
            Some(variable) if variable.is_definition() || variable.is_import() => {}
            Some(variable) => {
                if variable.name == node {
                    self.binding_edits(node);
                }
                self.variable_edits(node, variable.name == node);
            }
            None if node.role() == "attribute" => self.attribute_edits(node),
            None if node.is_name() && !library::has(library::BUILT_IN, node.text()) => {
                self.undefined_edits(node)
            }
            None => {}
        }
    }

    /// A new line at the top of the file.
    pub(super) fn import(&self, node: Node, line: &[u8]) -> Option<Replacement> {
        let is_preamble = |it: &Node| {
            it.kind() == "future_import_statement" || it.children().all(|it| it.kind() == "string")
        };
        layout::before(node.ancestors().last()?.children().find(|it| !is_preamble(it))?, line)
    }

    fn undefined_edits(&mut self, node: Node<'s>) {
        let name = node.text();
        let own = self
            .survey
            .scopes
            .variables
            .iter()
            .map(|it| it.name.text())
            .filter(|it| self.survey.scopes.find(it, node).is_some());
        let known = library::BUILT_IN
            .split_whitespace()
            .chain(["True", "False", "None"])
            .map(|it| it.as_bytes().as_bstr());
        for (other, is_own) in own.map(|it| (it, true)).chain(known.map(|it| (it, false))).take(200) {
            let distance = spelling_distance(name, other);
            if distance <= 2.0 && (is_own || distance < name.len() as f32 / 2.0) {
                self.put(Variable, 0.8 + 0.5 * distance, node.span(), other);
            } else if is_own {
                self.put(Variable, 2.6, node.span(), other);
            }
        }
        for (_, meant) in FOREIGN.iter().filter(|(old, _)| name == *old) {
            self.put(Variable, 0.8, node.span(), meant);
        }
        for (module, names) in library::MODULES {
            if name == *module {
                self.add(Insertion, 0.8, self.import(node, &cat!["import ", module]).into_iter().collect());
            } else if library::has(names, name)
                && self.survey.scopes.find(module.as_bytes().as_bstr(), node).is_some()
            {
                self.put(Variable, 0.9, node.span(), cat![module, ".", name]);
            } else if library::has(names, name) {
                self.add(
                    Insertion,
                    1.0,
                    self.import(node, &cat!["from ", module, " import ", name]).into_iter().collect(),
                );
            }
        }
        if node.role() != "function" {
            self.put(Text, 2.4, node.span(), self.survey.quoted(name));
        }
        if self.survey.scopes.find("self".into(), node).is_some() {
            self.put(Variable, 1.2, node.span(), cat!["self.", name]);
        }
    }

    fn attribute_edits(&mut self, node: Node<'s>) {
        let mut own: Vec<&[u8]> = self.survey.attributes.iter().map(|it| it.as_bytes()).collect();
        if own.contains(&node.text().as_bytes()) {
            // Those that the same function names come first, and then those that are spelt alike.
            let near = self.survey.nearby(node, |it| it.role() == "attribute");
            let is_far = |name: &[u8]| near.iter().all(|it| it.text() != name);
            own.sort_by_cached_key(|name| (is_far(name), spelling_distance(node.text(), name) as u32));
            for other in own.into_iter().take(12) {
                self.put(Variable, if is_far(other) { 3.3 } else { 3.0 }, node.span(), other);
            }
        } else if library::find(node.text()).is_none() {
            let all = own.into_iter().chain(library::MEMBERS.split_whitespace().map(str::as_bytes));
            for other in all.filter(|other| spelling_distance(node.text(), other) <= 2.0) {
                self.put(Variable, 1.4, node.span(), other);
            }
        } else if library::has(library::MEMBERS, node.text())
            && let Some(access) = node.parent().filter(|it| it.role() != "function")
        {
            self.put(Expression, 1.6, access.span().after(), "()");
        }
    }

    /// A variable that is local by mistake, that has no value yet, or that hides one of Python's functions.
    fn binding_edits(&mut self, name: Node<'s>) {
        let (scopes, text) = (&self.survey.scopes, name.text());
        let Some(statement) = name.ancestors().find(|it| it.is_statement()) else { return };
        if let Some(function) = name.function().filter(|it| *it != statement)
            && let (Some(outer), Some(first)) =
                (scopes.find(text, function), function.block().and_then(|it| it.children().next()))
        {
            let keyword =
                if scopes.variables[outer].scope.kind() == "module" { "global " } else { "nonlocal " };
            self.add(Insertion, 1.6, layout::before(first, &cat![keyword, text]).into_iter().collect());
        }
        let is_read_too = name.parent().is_some_and(|it| {
            it.kind() == "augmented_assignment"
                || it.field("right").is_some_and(|it| it.descendants().any(|it| it.text() == text))
        });
        let is_conditional =
            statement.ancestors().nth(1).is_some_and(|it| it.kind() != "function_definition");
        let outer = [statement]
            .into_iter()
            .chain(statement.ancestors())
            .take_while(|it| it.kind() != "function_definition")
            .filter(|it| it.is_statement());
        for place in outer.filter(|_| is_read_too || is_conditional).take(3) {
            for (value, cost) in [("0", 1.4), ("1", 1.9), ("\"\"", 2.4), ("[]", 2.6)] {
                let line = layout::before(place, &cat![text, self.survey.spell("="), value]);
                self.add(
                    InitialValue,
                    cost + if is_read_too { 0.0 } else { 2.4 },
                    line.into_iter().collect(),
                );
            }
        }
        let uses = || self.survey.syntax.nodes().filter(|it| it.is_name() && it.text() == text);
        if library::has(library::BUILT_IN, text) && uses().any(|it| it.role() == "function") {
            let renamed = uses()
                .filter(|it| it.role() != "function")
                .map(|it| Replacement::new(it.span().after(), "_"));
            self.add(Variable, 1.6, renamed.collect());
        }
    }

    fn variable_edits(&mut self, node: Node<'s>, is_first: bool) {
        if !self.explores(node.span(), 2.3, 5.2) || node.parent().is_some_and(|it| it.kind() == "parameters")
        {
            return;
        }
        let sort = self.survey.sort(node);
        let mut others = self.survey.in_scope(node);
        others.retain(|(name, other)| *name != node.text() && other.may_be(sort));
        let base = 2.3
            + (others.len() as f32).ln().max(0.0) * 0.3
            + if is_first {
                1.2
            } else if node.is_target() {
                0.2
            } else {
                0.0
            };
        // A whole statement may have the wrong name throughout.
        let statement =
            node.ancestors().find(|it| it.is_statement() || it.kind() == "elif_clause").unwrap_or(node);
        let end = statement.block().map_or(u32::MAX, |block| block.span().start);
        let uses = |name: &[u8]| -> Vec<Node> {
            statement
                .descendants()
                .take_while(|it| it.span().start < end)
                .filter(|it| it.is_name() && it.text() == name)
                .collect()
        };
        let own = uses(node.text());
        for (name, other) in others.into_iter().take(12) {
            let cost = base + if other == sort { 0.0 } else { 0.3 };
            self.put(Variable, cost, node.span(), name);
            if own.first() == Some(&node) {
                let (renamed, back) = (own.iter().map(|old| Replacement::new(old.span(), name)), uses(name));
                if back.first().is_some_and(|first| first.span() > node.span()) {
                    let back = back.iter().map(|old| Replacement::new(old.span(), node.text()));
                    self.add(Order, 3.2, renamed.clone().chain(back).collect());
                }
                if own.len() > 1 {
                    self.add(Variable, cost + 0.4, renamed.collect());
                }
            }
        }
        if sort.may_be(Sort::Number) && !node.is_target() && !matches!(node.role(), "value" | "object") {
            let constants = ["0", "1"].map(|it| (BString::from(it), 3.9));
            for (constant, cost) in constants
                .into_iter()
                .chain(self.survey.numbers.iter().take(6).map(|it| (BString::from(*it), 4.6)))
            {
                self.put(Constant, cost, node.span(), constant);
            }
            for (list, _) in self
                .survey
                .in_scope(node)
                .into_iter()
                .filter(|it| matches!(it.1, Sort::List | Sort::Text))
                .take(3)
            {
                self.wrap(Expression, 4.0, node, cat![list, "["], "]");
            }
        }
    }
}
