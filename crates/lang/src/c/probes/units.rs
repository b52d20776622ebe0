//! Finds the smallest pieces of a function that an edit turns into other pieces of the same sort.

use bstr::{BString, ByteSlice};
use faultlens_core::{Program, Replacement, Span};

use super::super::syntax::{Node, Syntax};
use super::statements::{is_lone_body, is_sound, listed, owner, tested};
use crate::Fate;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Condition,
    /// The first or last clause of a `for`.
    Effect,
    /// The first value of the variable with this name.
    Value(Span),
    /// The rest of a block, which is what a declaration reaches.
    Rest,
    /// Whole statements of a block, or none.
    Statements,
    /// A statement that stands alone as a body.
    Body,
}

pub struct Unit {
    pub shape: Shape,
    pub span: Span,
    /// The statements that `text` stands in for.
    pub covered: Vec<Span>,
    pub text: BString,
}

pub struct Finder<'s> {
    syntax: &'s Syntax<'s>,
    /// The macros that may declare something when used as a statement.
    declaring: Vec<&'s [u8]>,
}

/// What new statements are like.
struct Reading {
    count: usize,
    declares: bool,
    ends_open: bool,
}

impl<'s> Finder<'s> {
    pub fn new(syntax: &'s Syntax<'s>) -> Self {
        let declaring = |node: Node<'s>| {
            let body =
                node.field("value").filter(|_| node.kind().starts_with("preproc_"))?.text().trim_ascii();
            let words = body.split(|byte| b"(;=,<".contains(byte)).next()?.fields().count();
            (words > 1 || body.contains(&b';') && !body.starts_with(b"for"))
                .then_some(node.field("name")?.text().as_bytes())
        };
        Self { syntax, declaring: syntax.nodes().filter_map(declaring).collect() }
    }

    pub fn units(&self, replacements: &[Replacement]) -> Result<Vec<Unit>, Fate> {
        let mut units: Vec<(usize, Unit)> = Vec::new();
        let (mut first, mut depth) = (0, 0);
        for (last, replacement) in replacements.iter().enumerate() {
            depth += nesting(&replacement.text) - nesting(self.syntax.program.text(replacement.span));
            if depth != 0 && last + 1 < replacements.len() {
                continue;
            }
            let unit = loop {
                match (self.unit(&replacements[first..=last]), units.last()) {
                    (Ok(unit), Some((_, earlier))) if !touches(earlier.span, unit.span) => break Some(unit),
                    (Ok(unit), None) => break Some(unit),
                    (Err(Fate::Invalid), _) if last + 1 < replacements.len() => break None,
                    (Ok(_) | Err(Fate::Invalid), Some(_)) => {
                        first = units.pop().map_or(0, |(start, _)| start)
                    }
                    (Err(fate), _) => return Err(fate),
                }
            };
            let next = replacements.get(last + 1);
            if let Some(unit) = unit.filter(|unit| next.is_none_or(|next| !touches(unit.span, next.span))) {
                units.push((first, unit));
                first = last + 1;
            }
        }
        Ok(units.into_iter().map(|(_, unit)| unit).collect())
    }

    fn unit(&self, changes: &[Replacement]) -> Result<Unit, Fate> {
        let (first, last) = (changes[0].span, changes[changes.len() - 1].span);
        let hull = (first.file == last.file).then(|| first.to(last)).ok_or(Fate::Alone)?;
        let mut around: Vec<Node> =
            self.syntax.roots().filter(|root| root.span().file == hull.file).collect();
        let mut next = 0;
        while let Some(&node) = around.get(next) {
            around.extend(node.children().filter(|child| child.span().contains(hull)));
            next += 1;
        }
        around.reverse();
        around.sort_by_key(|node| node.span().range().len());
        let mut fate = Fate::Alone;
        for node in around {
            let is_inside = node.span().start < hull.start && hull.end < node.span().end;
            let found = match node.kind() {
                "compound_statement"
                    if is_inside && listed(node).next().or(Some(node)).and_then(owner).is_some() =>
                {
                    let is_plain = !node.is_broken() && !has_label(node) && !node.text().contains(&b'#');
                    fate = if is_plain { Fate::Invalid } else { Fate::Alone };
                    self.statements(node, hull, changes)
                }
                _ if owner(node).is_none() => None,
                "case_statement"
                    if node.parts().any(|part| part.kind() == ":" && part.span().end <= hull.start) =>
                {
                    self.statements(node, hull, changes)
                }
                _ if is_lone_body(node) => self.body(node, changes),
                _ => self.expression(node, changes),
            };
            if let Some(unit) = found {
                return Ok(unit);
            }
        }
        Err(fate)
    }

    fn expression(&self, node: Node, changes: &[Replacement]) -> Option<Unit> {
        let parent = node.parent()?;
        let is_tested = |condition: Node| {
            condition.role() == "condition"
                && tested(condition) == Some(node)
                && condition.parent().is_some_and(|control| {
                    matches!(
                        control.kind(),
                        "if_statement" | "while_statement" | "do_statement" | "for_statement"
                    )
                })
        };
        let shape = match (parent.kind(), node.role()) {
            // Java cannot choose between calls that give nothing, or patterns that bind a name.
            _ if self.syntax.is_java()
                && (node.text().contains_str("instanceof")
                    || parent.kind() == "for_statement" && node.callee().is_some()) =>
            {
                return None;
            }
            _ if is_tested(node) || is_tested(parent) => Shape::Condition,
            ("for_statement", "initializer" | "update") if node.kind() != "declaration" => Shape::Effect,
            ("init_declarator", "value") if !node.kind().ends_with("_list") => {
                let name = parent.field("declarator").filter(|name| name.kind() == "identifier")?;
                let is_special = |part: Node| {
                    matches!(
                        &**part.text(),
                        b"static" | b"const" | b"constexpr" | b"auto" | b"final" | b"var"
                    )
                };
                (!parent.parent()?.children().any(is_special)).then_some(Shape::Value(name.span()))?
            }
            _ => return None,
        };
        let text = self.edited(node.span(), changes);
        let reading = self.read(&[b"if (", &text[..], b"\n);"].concat());
        let is_whole =
            reading.is_some_and(|reading| reading.count == 1) && nesting(&text) == nesting(node.text());
        let adds_a_name = matches!(shape, Shape::Value(_)) && commas(&text) > commas(node.text());
        (is_whole && !adds_a_name).then_some(Unit { shape, span: node.span(), covered: Vec::new(), text })
    }

    fn body(&self, node: Node, changes: &[Replacement]) -> Option<Unit> {
        let text = self.edited(node.span(), changes);
        let reading = self.read(&text)?;
        let root = self.syntax.program.file(node.span());
        let is_before_else = root.text[node.span().end as usize..].trim_ascii_start().starts_with(b"else");
        (is_sound(node) && reading.count == 1 && !reading.declares && !(reading.ends_open && is_before_else))
            .then_some(Unit { shape: Shape::Body, span: node.span(), covered: vec![node.span()], text })
    }

    fn statements(&self, block: Node, hull: Span, changes: &[Replacement]) -> Option<Unit> {
        let all: Vec<Node> = listed(block).collect();
        let low = all.partition_point(|statement| statement.span().end <= hull.start);
        let high = all.partition_point(|statement| statement.span().start < hull.end).max(low);
        let widened =
            [(low, high), (low, high + 1), (low.saturating_sub(1), high), (low.saturating_sub(1), high + 1)];
        widened.into_iter().filter(|&(_, high)| high <= all.len()).find_map(|(low, high)| {
            let span_of = |covered: &[Node]| covered.iter().map(|node| node.span()).fold(hull, joined);
            let (covered, span) = (&all[low..high], span_of(&all[low..high]));
            let text = self.edited(span, changes);
            let reading = self.read(&text)?;
            let is_apart =
                |node: &Node| is_sound(*node) && !node.kind().starts_with("preproc_") && !has_label(*node);
            if !covered.iter().all(is_apart) || !all.get(low).is_none_or(|next| is_sound(*next)) {
                return None;
            }
            if !reading.declares && !covered.iter().any(|node| self.declares(*node)) {
                let covered = covered.iter().map(|node| node.span()).collect();
                return Some(Unit { shape: Shape::Statements, span, covered, text });
            }
            let span = Span { end: block.span().end - 1, ..span };
            let is_closed =
                block.kind() == "compound_statement" && !all[low..].iter().any(|node| has_label(*node));
            is_closed.then(|| Unit {
                shape: Shape::Rest,
                span,
                covered: Vec::new(),
                text: self.edited(span, changes),
            })
        })
    }

    /// `None` unless `text` is whole statements.
    fn read(&self, text: &[u8]) -> Option<Reading> {
        if cuts_a_conditional(text) {
            return None;
        }
        let path = &self.syntax.program.files[0].path;
        let program = Program::single(path, [b"void f() {", text, b"\n}"].concat());
        let syntax = self.syntax.parse_part(&program);
        let root = syntax.roots().next().filter(|root| !root.is_broken() && root.children().count() == 1)?;
        let statements: Vec<Node> = listed(root.children().next()?.field("body")?).collect();
        // Out of place, a keyword parses as a name.
        let is_stray = |node: Node| node.kind().ends_with("identifier") && node.text() == "else";
        let is_open = |node: Node| {
            node.kind() == "if_statement"
                && node.field("alternative").is_none()
                && statements.last().is_some_and(|last| last.span().end == node.span().end)
        };
        (!root.descendants().any(is_stray) && !statements.iter().any(|node| has_label(*node))).then(|| {
            Reading {
                count: statements.len(),
                declares: statements.iter().any(|node| self.declares(*node)),
                ends_open: root.descendants().any(is_open),
            }
        })
    }

    fn declares(&self, statement: Node) -> bool {
        let first = statement.descendants().find(|node| node.parts().next().is_none());
        statement.kind() == "expression_statement"
            && first.is_some_and(|word| self.declaring.contains(&&**word.text()))
            || !statement.kind().ends_with("_statement")
            // Java's `if (!(x instanceof A a)) return;` declares `a` for what follows.
            || statement.field("condition").is_some_and(|it| {
                it.descendants().any(|part| part.kind() == "instanceof_expression" && part.field("name").is_some())
            })
    }

    fn edited(&self, span: Span, changes: &[Replacement]) -> BString {
        let (mut text, mut copied) = (BString::default(), span.start);
        for change in changes {
            text.extend_from_slice(self.syntax.program.text(Span {
                start: copied,
                end: change.span.start,
                ..span
            }));
            text.extend_from_slice(&change.text);
            copied = change.span.end;
        }
        text.extend_from_slice(self.syntax.program.text(Span { start: copied, ..span }));
        text
    }
}

/// Whether it holds only a part of some `#if`.
fn cuts_a_conditional(text: &[u8]) -> bool {
    let mut directives =
        text.lines().filter_map(|line| Some(line.trim_ascii().strip_prefix(b"#")?.trim_ascii()));
    let open = directives.try_fold(0u32, |open, name| match name {
        [b'i', b'f', ..] => Some(open + 1),
        [b'e', b'n', ..] => open.checked_sub(1),
        [b'e', b'l', ..] => (open > 0).then_some(open),
        _ => Some(open),
    });
    open != Some(0)
}

fn joined(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end), ..a }
}

fn touches(earlier: Span, later: Span) -> bool {
    earlier.file == later.file && later.start <= earlier.end
}

fn nesting(text: &[u8]) -> i32 {
    text.iter().map(|byte| i32::from(b"({".contains(byte)) - i32::from(b")}".contains(byte))).sum()
}

/// The commas outside all brackets.
fn commas(text: &[u8]) -> usize {
    text.find_iter(",").filter(|&at| nesting(&text[..at]) == 0).count()
}

/// Whether a jump from outside can land in it, which a copy would spoil.
fn has_label(statement: Node) -> bool {
    statement.descendants().any(|node| match node.kind() {
        "case_statement" => node
            .ancestors()
            .find(|outer| outer.kind() == "switch_statement")
            .is_none_or(|switch| !statement.span().contains(switch.span())),
        kind => kind == "labeled_statement",
    })
}
