//! Initial values, types and sizes.

use bstr::ByteSlice;
use faultlens_core::{EditKind::*, Replacement, Span};

use super::super::syntax::Node;
use super::Maker;
use super::format::Format;
use super::survey::{Class, Sort, Variable as Declared};

impl<'s> Maker<'s> {
    pub(super) fn declaration_edits(&mut self, node: Node<'s>) {
        if !matches!(
            node.kind(),
            "declaration" | "parameter_declaration" | "field_declaration" | "function_definition"
        ) {
            return;
        }
        let Some(ty) = node.field("type") else { return };
        let declared: Vec<_> = self
            .survey
            .variables
            .iter()
            .filter(|variable| variable.declarator.parent() == Some(node))
            .collect();
        if node.kind() == "declaration" {
            declared.iter().for_each(|variable| self.initial_value_edits(variable));
        }
        let is_main =
            node.field("declarator").and_then(Node::declared_name).is_some_and(|name| name.text() == "main");
        let choices: &[(&str, Class, f32)] = match ty.text().as_bytes() {
            b"void" if is_main => &[("int", Class::Int, 2.0)],
            _ if is_main => &[],
            b"int" => &[
                ("long long", Class::Long, 2.4),
                ("double", Class::Double, 3.1),
                ("float", Class::Float, 2.9),
                ("char", Class::Char, 3.8),
            ],
            b"float" => &[("double", Class::Double, 2.3), ("int", Class::Int, 3.0)],
            b"double" => {
                &[("float", Class::Float, 3.0), ("int", Class::Int, 3.2), ("long long", Class::Long, 3.3)]
            }
            b"char" => &[("int", Class::Int, 2.8)],
            text if text.contains_str("unsigned") || text.contains_str("short") => {
                &[("int", Class::Int, 2.8), ("long long", Class::Long, 2.6)]
            }
            text if text.contains_str("long") => &[
                ("unsigned long long", Class::Long, 3.6),
                ("double", Class::Double, 3.6),
                ("int", Class::Int, 3.6),
            ],
            _ => &[],
        };
        for &(name, class, cost) in choices {
            self.retype(cost, &declared, class, vec![Replacement::new(ty.span(), name)]);
            for (index, variable) in declared
                .iter()
                .enumerate()
                .filter(|_| declared.len() > 1 && super::layout::is_listed(node) && name != "long long")
            {
                // One of several moves to a declaration of its own.
                let (own, neighbour) = (
                    variable.declarator.span(),
                    declared[if index == 0 { 1 } else { index - 1 }].declarator.span(),
                );
                let taken = if index == 0 { own.to(neighbour.before()) } else { neighbour.after().to(own) };
                let mut changes = super::layout::Layout(self.survey.program())
                    .after(node, &cat![name, " ", variable.declarator.text(), ";"]);
                changes.push(Replacement::new(taken, ""));
                self.retype(cost + 0.3, &[variable], class, changes);
            }
        }
    }

    fn initial_value_edits(&mut self, variable: &Declared) {
        let (declarator, equals) = (variable.declarator, self.survey.spell("="));
        if let Some(size) = declarator
            .descendants()
            .find_map(|part| part.field("size"))
            .filter(|size| size.kind() != "number_literal")
        {
            for (more, cost) in [("+ 1", 2.4), ("* 2", 3.0), ("* 10", 3.2)] {
                self.put(
                    Type,
                    cost,
                    size.span(),
                    cat![super::survey::bracketed(size, 12), self.survey.spell(&more[..1]), more[2..]],
                );
            }
        }
        let is_unset = self.clues.unset.contains(&variable.name.span());
        if declarator.field("value").is_some() {
            return;
        }
        let values: &[(&str, f32)] = match variable.sort {
            Sort { depth: 1.., .. } if is_unset => {
                &[(if declarator.kind() == "array_declarator" { "{0}" } else { "NULL" }, 2.0)]
            }
            Sort { class: Class::Other, .. } if is_unset => &[("{0}", 2.5)],
            _ if is_unset => {
                &[("0", 1.2), ("1", 1.9), ("-1", 2.8), ("INT_MAX", 3.0), ("INT_MIN", 3.0), ("2", 3.4)]
            }
            sort if sort.is_number() && variable.scope.end == u32::MAX => {
                &[("1", 3.0), ("-1", 3.4), ("INT_MAX", 3.6)]
            }
            _ => &[],
        };
        for (value, cost) in values {
            self.put(InitialValue, *cost, declarator.span().after(), cat![equals, value]);
        }
    }

    /// Adds `changes`, which give `variables` a new class, with the formats that must follow.
    fn retype(&mut self, cost: f32, variables: &[&Declared], class: Class, mut changes: Vec<Replacement>) {
        if !self.costs.contains(&cost) {
            return;
        }
        let is_retyped = |node: Node| {
            self.survey.variable(node).is_some_and(|used| variables.iter().any(|v| v.name == used.name))
        };
        let is_in_reach = |node: &Node| variables.iter().any(|variable| variable.scope.contains(node.span()));
        for format in self.survey.calls.iter().copied().filter(is_in_reach).filter_map(Format::of) {
            if format.arguments.iter().flat_map(|argument| argument.descendants()).any(is_retyped) {
                changes.extend(format.refitted(|argument| {
                    let sort = self.survey.sort(argument);
                    let within_index = |node: Node| {
                        std::iter::once(node)
                            .chain(node.ancestors())
                            .take_while(|a| *a != argument)
                            .any(|a| a.role() == "index")
                    };
                    match argument.descendants().any(|node| is_retyped(node) && !within_index(node)) {
                        true if argument.kind() == "binary_expression" => {
                            Sort { class: class.max(sort.class), ..sort }
                        }
                        true if argument.kind() != "call_expression"
                            && argument.kind() != "cast_expression" =>
                        {
                            Sort { class, ..sort }
                        }
                        _ => sort,
                    }
                }));
            }
        }
        self.add(Type, cost, changes);
    }

    /// Makes the calculation that starts with `first` wide, and the format that prints it.
    pub(super) fn widen_calculation(&mut self, first: Node, cost: f32) {
        let is_decimal = first.kind() == "number_literal" && first.text().iter().all(u8::is_ascii_digit);
        let widened = if is_decimal { cat![first.text(), "LL"] } else { cat!["(long long)", first.text()] };
        let mut changes = vec![Replacement::new(first.span(), widened)];
        if let Some(format) = first.ancestors().find_map(Format::of) {
            let holds = |argument: Node| argument.span().contains(first.span());
            changes.extend(format.refitted(|a| {
                if holds(a) { Sort { class: Class::Long, depth: 0 } } else { self.survey.sort(a) }
            }));
        }
        self.add(Type, cost, changes);
    }

    /// Every `int` at once, since a wide value is lost wherever it passes through a narrow one.
    pub(super) fn widen_everything(&mut self) {
        let in_main_header = |ty: Node| {
            let function = ty.ancestors().find(|node| {
                node.kind() == "function_definition"
                    && node.field("body").is_some_and(|body| ty.span() < body.span())
            });
            function
                .and_then(|function| function.field("declarator")?.declared_name())
                .is_some_and(|name| name.text() == "main")
        };
        let is_narrow = |node: &Node| {
            node.role() == "type"
                && node.text() == "int"
                && node.parent().is_some_and(|p| p.kind() != "sized_type_specifier")
        };
        let narrow: Vec<Span> = self
            .survey
            .syntax
            .nodes()
            .filter(is_narrow)
            .filter(|ty| !in_main_header(*ty))
            .map(Node::span)
            .collect();
        let variables: Vec<_> =
            self.survey.variables.iter().filter(|variable| variable.sort.class == Class::Int).collect();
        if (2..=12).contains(&narrow.len()) {
            self.retype(
                3.3,
                &variables,
                Class::Long,
                narrow.into_iter().map(|span| Replacement::new(span, "long long")).collect(),
            );
        }
    }
}
