//! Mistakes with C++'s containers, algorithms and references.

use bstr::ByteSlice;
use faultlens_core::{EditKind::*, Replacement};

use super::super::syntax::Node;
use super::super::usage::{Access, usage};
use super::Maker;
use super::insertions::Gap;
use super::survey::{Class, Variable as Declared};

/// Words that are easily taken for one another.
const LOOKALIKES: &[(&[&str], f32)] = &[
    (&["true", "false"], 2.2),
    (&["first", "second"], 2.4),
    (&["lower_bound", "upper_bound"], 2.2),
    (&["min_element", "max_element"], 2.5),
    (&["front", "back"], 2.6),
    (&["push_back", "push_front"], 3.0),
    (&["pop_back", "pop_front"], 2.8),
    (&["find", "rfind"], 3.0),
    (&["greater", "less"], 2.4),
    (&["set", "multiset"], 2.8),
    (&["unordered_map", "map"], 3.2),
    (&["unordered_set", "set"], 3.2),
    (&["sort", "stable_sort"], 3.2),
    (&["stoi", "stoll"], 2.4),
];

impl<'s> Maker<'s> {
    pub(super) fn container_edits(&mut self, node: Node<'s>) {
        let is_word = node.kind().ends_with("identifier") || matches!(node.kind(), "true" | "false");
        if is_word && node.role() != "declarator" && self.survey.variable(node).is_none() {
            for (family, cost) in
                LOOKALIKES.iter().filter(|(family, _)| family.iter().any(|it| node.text() == *it))
            {
                family.iter().for_each(|other| self.put(Variable, *cost, node.span(), other));
            }
        }
        match node.kind() {
            "call_expression" => self.call_edits(node),
            "parameter_declaration" | "for_range_statement" => self.reference_edits(node),
            "type_descriptor" if node.text() == "int" && node.role().is_empty() => {
                self.put(Type, 2.6, node.span(), "long long");
            }
            _ => {}
        }
    }

    fn call_edits(&mut self, call: Node<'s>) {
        self.line_edits(call);
        let arguments: Vec<Node> = call.field("arguments").into_iter().flat_map(Node::children).collect();
        match (call.member_called().or(call.callee()).map_or(&b""[..], |name| name), &arguments[..]) {
            // The length of an empty container, less one, is huge.
            (b"size" | b"length", []) => self.wrap(Type, 3.0, call, "(int)", ""),
            (b"accumulate", [.., start]) if start.text() == "0" => {
                [("0LL", 2.0), ("0.0", 2.6)]
                    .iter()
                    .for_each(|(zero, cost)| self.put(Type, *cost, start.span(), zero));
            }
            (b"sort", [_, end]) => {
                self.put(Expression, 3.0, end.span().after(), cat![", ", self.standard("greater<>()")])
            }
            (b"sort", [_, end, order]) => self.put(Expression, 3.0, end.span().after().to(order.span()), ""),
            _ => {}
        }
        // An end that is one off.
        for (&bound, sign) in arguments.iter().zip(["+", "-"]).filter(|(it, _)| it.member_called().is_some())
        {
            if bound.text().ends_with(b"begin()") || bound.text().ends_with(b"end()") {
                self.wrap(Expression, 3.4, bound, "", cat![self.survey.spell(sign), "1"]);
            }
        }
    }

    /// A copy that was meant to be the thing itself, or the other way round.
    fn reference_edits(&mut self, holder: Node) {
        let Some(declarator) = holder.field("declarator") else { return };
        match (declarator.kind(), declarator.parts().next()) {
            ("reference_declarator", Some(sign)) => {
                self.add(Type, 3.2, vec![Replacement::new(sign.span(), " ")])
            }
            ("identifier", _) if self.is_changed(declarator) => self.wrap(Type, 2.0, declarator, "&", ""),
            _ => {}
        }
    }

    fn is_changed(&self, name: Node) -> bool {
        let is_same =
            |used: &Node| *used != name && self.survey.variable(*used).is_some_and(|it| it.name == name);
        let mut uses = self.survey.syntax.nodes().filter(|used| used.text() == name.text()).filter(is_same);
        uses.any(|used| usage(self.survey, used).access != Access::Read)
    }

    pub(super) fn insert_container_calls(&mut self, gap: Gap<'s>) {
        let variables: Vec<&Declared> =
            self.survey.in_scope(gap.span()).filter(|it| it.sort.depth > 0).take(6).collect();
        for variable in variables {
            let (name, ty) =
                (variable.name.text(), variable.declarator.parent().and_then(|it| it.field("type")));
            let is = |word: &str| ty.is_some_and(|ty| ty.text().contains_str(word));
            if variable.declarator.descendants().any(|part| part.kind() == "array_declarator") {
                if gap.is_in_loop() && variable.sort.class != Class::Other {
                    self.insert(gap, Insertion, 3.6, || cat!["memset(", name, ", 0, sizeof(", name, "));"]);
                }
            } else if is("queue") || is("stack") {
                self.insert(gap, Insertion, 3.3, || cat![name, ".pop();"]);
            } else {
                self.insert(gap, Insertion, 3.3, || cat![name, ".clear();"]);
                for (algorithm, cost) in
                    [("sort(", 3.7), ("reverse(", 4.1)].into_iter().filter(|_| !is("set") && !is("map"))
                {
                    let algorithm = self.standard(algorithm);
                    self.insert(gap, Insertion, cost, || {
                        cat![algorithm, name, ".begin(), ", name, ".end());"]
                    });
                }
            }
        }
    }
}
