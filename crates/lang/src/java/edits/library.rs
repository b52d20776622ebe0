//! Strings, readers and the rest of Java's library.

use bstr::ByteSlice;
use faultlens_core::EditKind::*;

use crate::c::edits::Maker;
use crate::c::edits::insertions::Gap;
use crate::c::edits::survey::{Sort, bracketed, operator};
use crate::c::syntax::Node;

/// Members that are easily taken for one another, with the cost.
const LOOKALIKES: &[(&[&str], f32)] = &[
    (&["print", "println"], 1.8),
    (&["next", "nextLine"], 2.0),
    (&["nextInt", "nextLong", "nextDouble"], 3.0),
    (&["hasNext", "hasNextInt", "hasNextLine"], 2.8),
    (&["min", "max"], 2.6),
    (&["MIN_VALUE", "MAX_VALUE"], 2.2),
    (&["floor", "ceil", "round"], 2.8),
    (&["toUpperCase", "toLowerCase"], 2.8),
    (&["isUpperCase", "isLowerCase", "isLetter", "isDigit"], 3.0),
    (&["equals", "equalsIgnoreCase", "contains"], 3.0),
    (&["indexOf", "lastIndexOf"], 3.0),
    (&["startsWith", "endsWith"], 2.8),
    (&["peek", "pop", "poll"], 2.8),
    (&["pollFirst", "pollLast"], 2.8),
    (&["peekFirst", "peekLast"], 2.8),
    (&["addFirst", "addLast"], 2.8),
    (&["getKey", "getValue"], 2.8),
    (&["containsKey", "containsValue"], 2.8),
    (&["add", "addAll", "remove"], 3.2),
    (&["put", "putIfAbsent"], 3.0),
    (&["anyMatch", "allMatch", "noneMatch"], 2.8),
    (&["isBefore", "isAfter"], 2.6),
    (&["isEmpty", "isBlank"], 3.0),
    (&["getFirst", "getLast"], 2.8),
    (&["removeFirst", "removeLast"], 2.8),
    (&["floorKey", "ceilingKey", "lowerKey", "higherKey"], 2.8),
    (&["replace", "replaceAll", "replaceFirst"], 2.8),
];

impl<'s> Maker<'s> {
    pub(super) fn java_library_edits(&mut self, node: Node<'s>) {
        let (left, right) = (node.field("left"), node.field("right"));
        match (node.kind(), left.zip(right)) {
            ("true" | "false", _) => {
                self.put(Constant, 2.4, node.span(), if node.kind() == "true" { "false" } else { "true" });
                let is_endless = node.ancestors().nth(1).is_some_and(|it| it.kind() == "while_statement");
                for scanner in self.declared_as(node, "Scanner").into_iter().filter(|_| is_endless) {
                    self.put(Condition, 1.6, node.span(), cat![scanner, ".hasNext()"]);
                }
            }
            ("field_identifier", _) if node.role() == "field" => {
                for (family, cost) in
                    LOOKALIKES.iter().filter(|(family, _)| family.iter().any(|it| node.text() == *it))
                {
                    family.iter().for_each(|other| self.put(Variable, *cost, node.span(), other));
                }
            }
            ("binary_expression", Some((left, right)))
                if matches!(operator(node), "==" | "!=") && right.kind() != "null_literal" =>
            {
                let is_object = |side: Node| {
                    self.survey.sort(side) == Sort::TEXT || side.member_called().is_some_and(|it| it == "get")
                };
                if is_object(left) || is_object(right) {
                    let not = if operator(node) == "!=" { "!" } else { "" };
                    self.put(
                        Operator,
                        1.0,
                        node.span(),
                        cat![not, bracketed(left, 14), ".equals(", right.text(), ")"],
                    );
                }
            }
            ("assignment_expression", Some((left, right))) if left.text() == right.text() => {
                self.put(Variable, 1.0, left.span().before(), "this.")
            }
            ("number_literal", _)
                if node
                    .parent()
                    .is_some_and(|it| matches!(it.kind(), "init_declarator" | "assignment_expression")) =>
            {
                for extreme in ["Integer.MAX_VALUE", "Integer.MIN_VALUE"] {
                    self.put(InitialValue, 3.2, node.span(), extreme);
                }
            }
            ("call_expression", _) => self.member_call_edits(node),
            _ => {}
        }
    }

    fn member_call_edits(&mut self, call: Node<'s>) {
        let Some((name, owner)) =
            call.member_called().zip(call.field("function").and_then(|it| it.field("argument")))
        else {
            return;
        };
        let is_whole = call.parent().is_some_and(|it| it.kind() == "expression_statement");
        match name.as_bytes() {
            b"trim" | b"replace" | b"toUpperCase" | b"toLowerCase" | b"substring" | b"concat"
            | b"multiply"
                if is_whole =>
            {
                self.put(Insertion, 1.2, call.span().before(), cat![owner.text(), self.survey.spell("=")]);
            }
            b"split" => {
                self.put(Text, 2.0, owner.span().after().to(call.span()), ".trim().split(\"\\\\s+\")")
            }
            b"nextLine" | b"readLine" | b"next" if !is_whole => {
                self.put(Expression, 3.0, call.span().after(), ".trim()");
                self.put(Expression, 3.7, call.span().after(), ".toLowerCase()");
            }
            _ => {}
        }
    }

    /// The variables at `place` whose type ends so.
    fn declared_as(&self, place: Node, ty: &str) -> Vec<&'s [u8]> {
        let has_type = |declarator: Node| {
            declarator.parent().and_then(|it| it.field("type")).is_some_and(|it| it.text().ends_with_str(ty))
        };
        self.survey
            .in_scope(place.span().before())
            .filter(|it| has_type(it.declarator))
            .map(|it| it.name.text().as_bytes())
            .take(3)
            .collect()
    }

    pub(super) fn java_insertions(&mut self) {
        let calls = [
            ("Scanner", "", ".nextLine();", 2.9),
            ("Writer", "", ".flush();", 2.4),
            ("[]", "java.util.Arrays.sort(", ");", 3.9),
            ("[]", "java.util.Arrays.fill(", ", 0);", 4.2),
            (">", "", ".clear();", 3.7),
            ("Builder", "", ".setLength(0);", 3.7),
            ("boolean", "", " = false;", 3.4),
            ("boolean", "", " = true;", 3.4),
            ("String", "", " = \"\";", 3.8),
        ];
        for gap in Gap::all(self.survey).into_iter().filter(|gap| self.clues.is_in_focus(gap.node().span())) {
            self.object_insertions(gap);
            for (ty, before, after, cost) in
                calls.into_iter().filter(|it| it.3 < self.costs.end).collect::<Vec<_>>()
            {
                for name in self.declared_as(gap.node(), ty).into_iter().filter(|name| *name != b"args") {
                    self.insert(gap, Insertion, cost, || cat![before, name, after]);
                }
            }
        }
    }
}
