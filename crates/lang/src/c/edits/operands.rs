//! Other constants, variables and functions.

use bstr::ByteSlice;
use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::syntax::Node;
use super::Maker;
use super::survey::{Variable as Declared, is_target, operator};

const MOST_FIELDS: usize = 12;
/// Functions that are easily taken for one another.
const LOOKALIKES: &[&[&str]] = &[
    &["toupper", "tolower"],
    &["isupper", "islower", "isalpha", "isdigit"],
    &["floor", "ceil", "round"],
    &["abs", "fabs", "llabs"],
    &["fmin", "fmax"],
    &["min", "max"],
    &["MIN", "MAX"],
    &["printf", "puts"],
    &["strcpy", "strcat"],
];

fn is_called(name: Option<Node>) -> bool {
    name.is_some_and(|name| name.role() == "function")
}

impl<'s> Maker<'s> {
    pub(super) fn operand_edits(&mut self, node: Node<'s>) {
        match node.kind() {
            "number_literal" => {
                let is_size = node.role() == "size";
                self.number_edits(node.span(), node.text(), is_size);
                if !is_size {
                    self.constant_alternatives(node);
                }
            }
            "preproc_arg" if node.parent().is_some_and(|parent| parent.kind() == "preproc_def") => {
                let length = node.text().iter().take_while(|byte| byte.is_ascii_digit()).count();
                let span = Span { end: node.span().start + length as u32, ..node.span() };
                self.number_edits(span, &node.text()[..length], false);
            }
            "char_literal" => self.character_edits(node),
            "identifier"
                if node.role() == "function" || node.role() == "name" && is_called(node.parent()) =>
            {
                self.function_edits(node)
            }
            "identifier" if node.role() == "declarator" || node.role() == "name" => {}
            "identifier" if node.text() == "EOF" => self.character_edits(node),
            "identifier" => match self.survey.variable(node) {
                Some(variable) => self.variable_edits(node, variable),
                None if self.survey.numbers.contains(&node.text()) => self.constant_alternatives(node),
                None => {}
            },
            "field_identifier" if node.role() == "field" && !is_called(node.parent()) => {
                let fields = &self.survey.fields;
                let holder =
                    |field: &Node<'s>| field.ancestors().find(|it| it.kind() == "field_declaration_list");
                // Among many structures, only the fields of its own would compile.
                let own = fields
                    .iter()
                    .find(|it| fields.len() > MOST_FIELDS && it.text() == node.text())
                    .map(holder);
                for other in
                    fields.iter().filter(|it| own.is_none_or(|own| holder(it) == own)).take(MOST_FIELDS)
                {
                    self.put(Variable, 3.0, node.span(), other.text());
                }
            }
            _ => {}
        }
    }

    fn constant_alternatives(&mut self, node: Node<'s>) {
        if node.ancestors().any(|ancestor| matches!(ancestor.kind(), "initializer_list" | "array_declarator"))
        {
            return;
        }
        let beside_character = node
            .parent()
            .and_then(|parent| parent.field("left"))
            .is_some_and(|left| self.survey.is_character(left));
        if beside_character {
            if node.text().len() == 1 {
                self.wrap(Constant, 1.8, node, "'", "'");
            }
            for other in ["32", "'0'", "'a'", "'A'", "'z'", "'Z'", "'9'"] {
                self.put(Constant, 3.3, node.span(), other);
            }
        }
        if !self.explores(node.span(), 2.8, 4.5) {
            return;
        }
        for other in self.survey.numbers.iter().take(12) {
            self.put(Constant, if node.kind() == "identifier" { 2.8 } else { 3.6 }, node.span(), other);
        }
        for term in self.survey.terms(node, node.span()) {
            self.put(Variable, 3.3 + term.cost, node.span(), term.text);
        }
    }

    fn character_edits(&mut self, node: Node<'s>) {
        let call = node.parent().and_then(Node::parent).and_then(Node::callee);
        if let [b'\'', inside @ .., b'\''] = node.text().as_bytes() {
            if call.is_some_and(|name| name == "printf" || name == "puts") {
                self.put(Text, 1.0, node.span(), cat!["\"", inside, "\""]);
            }
            match inside {
                [b'/', letter] => self.put(Text, 0.8, node.span(), cat!["'\\", [*letter], "'"]),
                [digit @ b'0'..=b'9'] => self.put(Constant, 3.0, node.span(), [*digit]),
                _ => {}
            }
            if let [byte] = inside {
                let near = [(byte.wrapping_add(1), 3.3), (byte.wrapping_sub(1), 3.3), (byte ^ 0x20, 2.8)];
                for (other, cost) in near.into_iter().filter(|(other, _)| other.is_ascii_alphanumeric()) {
                    self.put(Constant, cost, node.span(), [b'\'', other, b'\'']);
                }
            }
        }
        if call.is_some_and(|name| super::super::outline::is_print(name)) {
            for separator in self.clues.answers.separators.iter().filter(|separator| separator.len() == 1) {
                self.put(Text, 2.0, node.span(), cat!["'", separator.escape_ascii().to_string(), "'"]);
            }
        }
        for other in self.survey.likely_characters() {
            self.put(Constant, 2.8, node.span(), other);
        }
        if self.explores(node.span(), 3.8, 4.2) {
            for term in self.survey.terms(node, node.span()).into_iter().filter(|term| term.is_character) {
                self.put(Variable, 3.8 + term.cost, node.span(), term.text);
            }
        }
    }

    fn function_edits(&mut self, name: Node) {
        let family = LOOKALIKES.iter().filter(|family| family.iter().any(|member| name.text() == *member));
        for other in family.flat_map(|family| family.iter()) {
            self.put(Variable, 3.0, name.span(), other);
        }
        let arity =
            self.survey.functions.iter().find(|(known, _)| *known == name.text()).map(|(_, arity)| *arity);
        for (other, _) in self
            .survey
            .functions
            .iter()
            .filter(|(other, count)| Some(*count) == arity && *other != "main")
            .take(8)
        {
            self.put(Variable, 3.3, name.span(), other);
        }
    }

    fn variable_edits(&mut self, node: Node<'s>, variable: &Declared) {
        if !self.explores(node.span(), 2.3, 5.2) {
            return;
        }
        let fits = |other: &&Declared| {
            other.name != variable.name
                && other.sort.depth == variable.sort.depth
                && other.sort.is_number() == variable.sort.is_number()
        };
        let others: Vec<_> = self.survey.in_scope(node.span()).filter(fits).take(14).collect();
        let base = 2.3 + (others.len() as f32).ln().max(0.0) * 0.3 + if is_target(node) { 0.2 } else { 0.0 };
        // The whole of a statement, or of a loop's header, may have the wrong name throughout.
        let statement = node.ancestors().find(|ancestor| super::layout::is_statement(*ancestor));
        let end = statement
            .and_then(|s| s.field("body").or(s.field("consequence")))
            .map_or(u32::MAX, |body| body.span().start);
        let uses = |name: &[u8]| -> Vec<Node> {
            let named = |other: &Node| {
                other.kind() == "identifier" && other.text() == name && other.span().start < end
            };
            statement.iter().flat_map(|statement| statement.descendants()).filter(named).collect()
        };
        let own = uses(node.text());
        for other in others {
            let (name, cost) =
                (other.name.text(), base + if other.sort == variable.sort { 0.0 } else { 0.5 });
            self.put(Variable, cost, node.span(), name);
            if own.first() == Some(&node) {
                let renamed = own.iter().map(|old| Replacement::new(old.span(), name));
                let back = uses(name);
                if back.first().is_some_and(|first| first.span() > node.span()) {
                    let back = back.iter().map(|old| Replacement::new(old.span(), node.text()));
                    self.add(Order, 3.2, renamed.clone().chain(back).collect());
                }
                if own.len() > 1 {
                    self.add(Variable, cost + 0.4, renamed.collect());
                }
            }
        }
        let takes_address = node.parent().is_some_and(|parent| operator(parent) == "&");
        if variable.sort.is_number() && !is_target(node) && !takes_address {
            for constant in ["0", "1"] {
                self.put(Constant, 3.9, node.span(), constant);
            }
            for constant in self.survey.numbers.iter().take(8) {
                self.put(Constant, 4.5, node.span(), constant);
            }
            for term in self.survey.terms(node, node.span()).into_iter().filter(|term| term.cost > 0.0) {
                self.put(Variable, 4.0, node.span(), term.text);
            }
            for array in self
                .survey
                .in_scope(node.span())
                .filter(|array| array.sort.depth == 1 && variable.sort.is_integer())
                .take(4)
            {
                self.wrap(Expression, 4.2, node, cat![array.name.text(), "["], "]");
            }
        }
    }
}
