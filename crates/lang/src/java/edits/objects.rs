//! Objects: nulls, the wrong method or receiver, and the missing call.

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::{EditKind::*, Span};

use crate::c::edits::Maker;
use crate::c::edits::insertions::Gap;
use crate::c::edits::java_sorts::{declared_type, without_arguments};
use crate::c::edits::survey::{bracketed, in_place_of, is_target, is_tested, operator, precedence_of};
use crate::c::syntax::Node;

/// The most names that are offered for one.
const MOST_OTHERS: usize = 8;
const COLLECTIONS: [&str; 6] = ["List", "Set", "Queue", "Deque", "Stack", "Collection"];

/// What a call or a field belongs to.
fn receiver(node: Node) -> Option<Node> {
    match node.kind() {
        "call_expression" => node.field("function")?.field("argument"),
        "field_expression" if node.role() != "function" => node.field("argument"),
        _ => None,
    }
}

fn is_primitive(ty: &[u8]) -> bool {
    ty.iter().all(u8::is_ascii_lowercase)
}

/// The types of a method's result and parameters.
fn signature(method: Node<'_>) -> Vec<Option<&BStr>> {
    let parameters = method.field("declarator").and_then(|it| it.field("parameters"));
    let typed = [method].into_iter().chain(parameters.into_iter().flat_map(Node::children));
    typed.map(|it| it.field("type").map(Node::text)).collect()
}

/// What a function gives when it has nothing to say.
pub fn empty_results(place: Node) -> &'static [&'static str] {
    let function = place.ancestors().find(|it| it.kind() == "function_definition");
    match function.and_then(|it| it.field("type")).map_or(&b"void"[..], |ty| ty.text()) {
        b"void" => &["return;"],
        b"boolean" => &["return false;", "return true;"],
        ty if is_primitive(ty) => &["return 0;"],
        _ => &["return null;"],
    }
}

impl<'s> Maker<'s> {
    /// `methods` are all of the program's own.
    pub(super) fn object_edits(&mut self, node: Node<'s>, methods: &[Node<'s>]) {
        if node.role() == "condition" && is_tested(node) {
            self.null_tests(node.unwrapped());
        }
        match node.kind() {
            "expression_statement" => {
                for (object, cost) in self.dereferenced(node) {
                    let test = cat!["if (", object, self.survey.spell("!="), "null) "];
                    self.put(Guard, cost + 0.6, node.span().before(), test);
                }
            }
            "call_expression" => {
                self.other_methods(node, methods);
                self.reshaped_calls(node);
            }
            "identifier" if !is_target(node) && matches!(node.role(), "" | "right" | "left" | "value") => {
                self.calls_as_nearby(node)
            }
            "binary_expression" if matches!(operator(node), "==" | "!=") => self.wider_base_case(node),
            _ => {}
        }
    }

    fn type_of(&self, name: Node) -> Option<&'s BStr> {
        declared_type(self.survey.variable(name).filter(|_| name.kind() == "identifier")?)
    }

    /// The objects whose members `place` uses, the likeliest to be null first.
    fn dereferenced(&self, place: Node<'s>) -> Vec<(&'s BStr, f32)> {
        let mut objects: Vec<(&BStr, f32)> = Vec::new();
        for object in place.descendants().take(200).filter_map(receiver) {
            let is_variable = self.type_of(object).is_some();
            let is_new = objects.iter().all(|(known, _)| *known != object.text());
            let is_part = receiver(object).is_some() && !object.text().starts_with(b"System.");
            if is_new && (is_variable || is_part) && self.survey.fits_at(object, place.span().before()) {
                objects.push((object.text(), if is_variable { 3.0 } else { 3.4 }));
            }
        }
        objects.truncate(4);
        objects
    }

    fn null_tests(&mut self, condition: Node<'s>) {
        for (object, cost) in self.dereferenced(condition) {
            for (test, sign) in [("==", "||"), ("!=", "&&")] {
                let (test, rest) = (self.survey.spell(test), bracketed(condition, precedence_of(sign)));
                self.put(
                    Condition,
                    cost,
                    condition.span(),
                    cat![object, test, "null", self.survey.spell(sign), rest],
                );
            }
        }
    }

    /// Those of the same class that take and give the same.
    fn other_methods(&mut self, call: Node<'s>, methods: &[Node<'s>]) {
        let Some(name) = call.field("function").map(|it| it.field("field").unwrap_or(it)) else { return };
        let named = |method: &Node<'s>| method.declared_name().map(Node::text);
        for own in methods.iter().filter(|method| named(method) == Some(name.text())).take(3) {
            let wanted = signature(*own);
            let siblings =
                methods.iter().filter(|it| it.parent() == own.parent() && signature(**it) == wanted);
            let mut others: Vec<&BStr> =
                siblings.filter_map(named).filter(|other| *other != name.text()).collect();
            others
                .sort_by_key(|other| strsim::levenshtein(&other.to_str_lossy(), &name.text().to_str_lossy()));
            for (rank, other) in others.into_iter().take(MOST_OTHERS).enumerate() {
                self.put(Variable, 2.7 + 0.15 * rank as f32, name.span(), other);
            }
        }
    }

    fn reshaped_calls(&mut self, call: Node<'s>) {
        let arguments: Vec<Node> = call.field("arguments").into_iter().flat_map(Node::children).collect();
        let parent = call.parent().map_or("", Node::kind);
        if let [.., before, last] = arguments[..] {
            self.put(Expression, 4.0, Span { start: before.span().end, ..last.span() }, "");
        }
        let object = receiver(call).filter(|it| self.type_of(*it).is_some() || receiver(*it).is_some());
        if let (Some(object), [only]) = (object, &arguments[..])
            && self.type_of(object).is_some_and(|ty| Some(ty) == self.type_of(*only))
        {
            self.swap(3.0, object, *only);
        }
        if parent == "expression_statement" {
            return;
        }
        if let Some(object) = object.filter(|_| !is_tested(call) && !self.survey.sort(call).is_number()) {
            self.put(Expression, 3.6, call.span(), object.text());
        }
        let is_operand = call.parent().is_some_and(|it| matches!(operator(it), "&&" | "||"));
        if is_operand || parent == "return_statement" && empty_results(call).len() == 2 {
            self.put(Condition, 3.3, call.span().before(), "!");
        }
        if self.survey.sort(call).is_number() && parent == "binary_expression" {
            for variable in self.survey.numbers_in_scope(call.span()).into_iter().take(MOST_OTHERS) {
                self.put(Expression, 4.2, call.span(), variable.name.text());
            }
        }
    }

    /// `b` may have been meant as `b.next()`, where `a.next()` stands near.
    fn calls_as_nearby(&mut self, name: Node<'s>) {
        let Some(ty) = self.type_of(name).filter(|ty| !is_primitive(ty)) else { return };
        let is_alike = |other: Node| {
            receiver(other).is_some_and(|it| self.type_of(it) == Some(ty))
                && !is_tested(other)
                && !self.survey.sort(other).is_number()
                && other.parent().is_some_and(|it| it.kind() != "expression_statement")
        };
        for other in self.survey.nearby(name, name.span(), is_alike).into_iter().take(4) {
            let member = &other.text()[receiver(other).map_or(0, |it| it.text().len())..];
            self.put(Expression, 3.6, name.span().after(), member);
        }
    }

    /// A test for the smallest case that leaves out the next.
    fn wider_base_case(&mut self, test: Node<'s>) {
        let (Some(left), Some(right)) = (test.field("left"), test.field("right")) else { return };
        let Some(number) = right.text().to_str().ok().and_then(|text| text.parse::<u8>().ok()) else {
            return;
        };
        let sign = self.survey.spell(if operator(test) == "==" { "<=" } else { ">" });
        let text = cat![left.text(), sign, (u32::from(number) + 1).to_string()];
        self.put(Condition, 3.5, test.span(), in_place_of(test, precedence_of("<"), text));
    }

    pub(super) fn object_insertions(&mut self, gap: Gap<'s>) {
        let typed =
            self.survey.in_scope(gap.span()).filter_map(|it| Some((it.name.text(), declared_type(it)?)));
        let variables: Vec<(&BStr, &BStr)> = typed.take(2 * MOST_OTHERS).collect();
        let mut statements: Vec<(f32, BString)> = Vec::new();
        for &(name, ty) in variables.iter().filter(|(_, ty)| !is_primitive(ty)) {
            let is_collection = COLLECTIONS.iter().any(|it| without_arguments(ty).ends_with_str(it));
            let held = ty.split_once_str("<").and_then(|(_, rest)| rest.strip_suffix(b">"));
            for &(other, its) in variables.iter().filter(|(other, _)| *other != name) {
                if its == ty && !is_collection {
                    statements.push((3.9, cat![name, self.survey.spell("="), other, ";"]));
                }
                // `int` begins `Integer`, and so on.
                let is_boxed = |held: &[u8]| is_primitive(its) && held.to_ascii_lowercase().starts_with(its);
                if is_collection && held.is_some_and(|held| held == its || is_boxed(held)) {
                    statements.push((4.0, cat![name, ".add(", other, ");"]));
                    statements
                        .extend((!is_primitive(its)).then(|| (4.6, cat![name, ".remove(", other, ");"])));
                }
            }
        }
        for result in empty_results(gap.node()) {
            match gap {
                Gap::Before(next)
                    if !next.descendants().take(200).any(|it| it.kind() == "compound_statement") =>
                {
                    let guard = |(object, cost)| {
                        (cost + 1.0f32, cat!["if (", object, self.survey.spell("=="), "null) ", result])
                    };
                    statements.extend(self.dereferenced(next).into_iter().map(guard));
                }
                Gap::After(_) if !matches!(*result, "return;" | "return 0;") => {
                    statements.push((3.6, (*result).into()))
                }
                _ => {}
            }
        }
        for (cost, text) in statements {
            self.insert(gap, Insertion, cost, || text);
        }
    }
}

#[test]
fn each_usual_slip_with_objects_has_its_edit() {
    use crate::{Answers, Clues, Edits, Language};
    let text = "class N { N next() { return null; } N last() { return null; } int n() { return 1; }\n\
        boolean f(N a, N b, java.util.List<N> all) { if (a.next() == b) a.g(b); int k = a.n(); \
        if (k == 0) return a.has(b); return true; } }";
    let program = faultlens_core::Program::single("N.java", text);
    let focus: Vec<Span> = crate::java::Java.outline(&program).sites.iter().map(|site| site.span).collect();
    let clues = Clues {
        answers: &Answers::new(std::iter::empty()),
        unset: &[],
        focus: &focus,
        is_confined: false,
        pieces: &[],
    };
    let edits = crate::java::Java.edits(&program, &clues, 0.0..9.0);
    let made: Vec<_> =
        edits.iter().map(|edit| program.edited(&edit.replacements).files.remove(0).text).collect();
    let wanted = "(a == null || a.next() == b)|if (a != null) a.g|a.last() == b|b.g(a)|(a == b)|== b.next())|k <= 1|\
                  return !a.has|a = b;|all.add(b);|if (a == null) return false;|System.out.printf(\"%d\\n\", k);";
    for wanted in wanted.replace("||", "OR").split('|').map(|text| text.replace("OR", "||")) {
        assert!(made.iter().any(|text| text.contains_str(&wanted)), "{wanted}");
    }
    assert!(!made.iter().any(|text| text.contains_str("a.n() == b") || text.contains_str(" printf(")));
}
