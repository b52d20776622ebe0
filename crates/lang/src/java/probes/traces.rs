//! Puts a probe at each site, on the site's own line.

use bstr::ByteSlice;
use faultlens_core::{Outline, SiteKind, Span};

use super::PROBES;
use super::loosen::{inside, loosen};
use crate::c::edits::survey::Survey;
use crate::c::probes::statements::{is_block, is_lone_body, probed_body, tested};
use crate::c::probes::traces::flows;
use crate::c::syntax::{Node, Syntax};
use crate::weave::{Thread, Weave};
use crate::{Legend, Place, Probed};

/// The most values that one site shows.
const MAX_SHOWN: usize = 4;

pub fn with_probes(syntax: &Syntax, outline: &Outline, lost: &[usize]) -> (Probed, Legend) {
    let (mut weave, mut is_done) = (Weave::default(), vec![false; outline.sites.len()]);
    loosen(syntax, &mut weave);
    for node in syntax.nodes() {
        let Some(id) = outline.site_from(node.span()) else { continue };
        let (site, id) = (outline.site(id), id as usize);
        if site.span.start == node.span().start && !is_done[id] && !lost.contains(&id) {
            is_done[id] = Prober { weave: &mut weave, id }.probe(node, site.kind).is_some();
        }
    }
    let places = outline.sites.iter().map(|site| Place { span: site.span, declared: None }).collect();
    (weave.finish(syntax.program), Legend { places, flows: flows(&Survey::new(syntax), outline) })
}

struct Prober<'w> {
    weave: &'w mut Weave,
    id: usize,
}

/// Statements that show the variables that a declaration or a header gives values.
fn values<'s>(declarators: impl Iterator<Item = Node<'s>>) -> String {
    let names =
        declarators.filter_map(Node::declared_name).filter(|name| name.text().is_ascii()).take(MAX_SHOWN);
    names.map(|name| format!(" {PROBES}.gave({});", name.text())).collect()
}

impl Prober<'_> {
    fn wrap(&mut self, span: Span, before: String, after: impl Into<String>) {
        self.weave.wrap(span, Thread::of(self.id, before), Thread::of(self.id, after.into()));
    }

    /// `None` if `node`, which starts where the site does, is not the one to take its probe.
    fn probe(&mut self, node: Node, kind: SiteKind) -> Option<()> {
        let (id, parent) = (self.id, node.parent()?);
        let at = format!("{PROBES}.at({id})");
        match (kind, node.role(), node.kind()) {
            (SiteKind::Definition, ..) => return None,
            (SiteKind::Signature, ..) => self.function(node, probed_body(node)?),
            (_, "condition", _) if parent.kind() == "switch_statement" => self.statement(parent, ""),
            // A call around it would hide the variable that a pattern binds.
            (_, "condition", _) if node.text().contains_str("instanceof") => {
                self.wrap(tested(node)?.span(), format!("{at} >= 0 && ("), ")")
            }
            (_, "condition", _) => self.wrap(tested(node)?.span(), format!("{PROBES}.decided({at}, "), ")"),
            (_, "initializer", "declaration") => self.statement(parent, ""),
            (_, "initializer" | "update", _) => {
                self.wrap(node.span(), format!("{at}, "), "");
                self.show_write(node);
            }
            (SiteKind::Loop, _, "for_range_statement") => {
                self.statement(node, "");
                let turn = format!("{{{PROBES}.turn({id});{}", values(node.field("declarator").into_iter()));
                self.wrap(node.field("body")?.span(), turn, "}");
            }
            (SiteKind::Declaration, _, "declaration") => {
                self.statement(node, &values(node.children().filter(|it| it.field("value").is_some())))
            }
            (_, _, name) if name.ends_with("_statement") => {
                self.statement(node, "");
                node.children()
                    .take(usize::from(name == "expression_statement"))
                    .for_each(|it| self.show_write(it));
            }
            _ => return None,
        }
        Some(())
    }

    fn statement(&mut self, node: Node, after: &str) {
        let node = node.ancestors().take_while(|it| it.kind() == "named_statement").last().unwrap_or(node);
        let is_listed = node.parent().is_some_and(is_block) && !is_lone_body(node);
        let (open, close) = if is_listed { ("", "") } else { ("{", "}") };
        self.wrap(node.span(), format!("{open}{PROBES}.at({}); ", self.id), format!("{after}{close}"));
    }

    fn show_write(&mut self, expression: Node) {
        match (expression.kind(), expression.field("argument")) {
            ("assignment_expression", _) => self.wrap(expression.span(), format!("{PROBES}.gave("), ")"),
            ("update_expression", Some(name)) if name.kind() == "identifier" && name.text().is_ascii() => {
                self.wrap(expression.span(), format!("{PROBES}.stepped("), format!(", {})", name.text()));
            }
            _ => {}
        }
    }

    fn function(&mut self, node: Node, body: Node) {
        let id = self.id;
        let parameters = node
            .field("declarator")
            .and_then(|it| it.field("parameters"))
            .into_iter()
            .flat_map(Node::children);
        let before = format!("int faultlens_outer{id} = {PROBES}.enter({id}); try {{{}", values(parameters));
        let after = format!(
            "}} catch (java.lang.Throwable faultlens_error{id}) {{ {PROBES}.unwind(faultlens_error{id}); throw faultlens_error{id}; }} \
             finally {{ {PROBES}.leave(faultlens_outer{id}); }}"
        );
        self.wrap(inside(body), before, after);
    }
}
