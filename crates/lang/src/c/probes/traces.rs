//! Puts a probe at each site, on the site's own line.

use bstr::ByteSlice;
use faultlens_core::{Outline, Site, SiteKind, Span};
use rustc_hash::FxHashMap;

use super::super::edits::survey::{Survey, Variable as Declared, is_pure, operator};
use super::super::syntax::{Node, Syntax};
use super::super::usage::{Access, Usage, is_sure, usage};
use super::statements::{is_block, is_lone_body, is_sound, opening, owner, probed_body, tested};
use crate::weave::{Thread, Weave};
use crate::{Flow, Legend, Place, Probed, Variable};

/// The most values that one site shows.
const MAX_SHOWN: usize = 4;

/// A variable's name in a site.
#[derive(Clone, Copy)]
struct Mention<'s> {
    name: Node<'s>,
    variable: &'s Declared<'s>,
    usage: Usage<'s>,
}

impl Mention<'_> {
    fn is_declaration(&self) -> bool {
        self.name == self.variable.name
    }
}

/// How a site takes its probe.
#[derive(Clone, Copy)]
enum Seat<'s> {
    /// With the function's body.
    Header(Node<'s>),
    /// With the statement, which for the declaration in a `for` is the loop.
    Statement(Node<'s>),
    Expression(Node<'s>),
    Condition(Node<'s>),
    /// A loop with no condition to be seen.
    Loop(Node<'s>),
    Global,
}

struct Prober<'s> {
    survey: &'s Survey<'s>,
    lost: &'s [usize],
    weave: Weave,
    legend: Legend,
    /// The variables that are watched for a read before any write, each with its flag in its function.
    watched: FxHashMap<Span, usize>,
}

pub fn with_probes(syntax: &Syntax, outline: &Outline, lost: &[usize]) -> (Probed, Legend) {
    let survey = Survey::new(syntax);
    let mut contents: Vec<Vec<Node>> = vec![Vec::new(); outline.sites.len()];
    let mut seats: Vec<Option<Seat>> = vec![None; outline.sites.len()];
    for node in syntax.nodes() {
        let Some(id) = outline.site_from(node.span()) else { continue };
        let (site, id) = (outline.site(id), id as usize);
        if site.span.contains(node.span()) {
            contents[id].push(node);
        }
        if site.span.start == node.span().start && seats[id].is_none() && !lost.contains(&id) {
            seats[id] = seat(site, node);
        }
    }
    let mention = |&name: &_| mention(&survey, name);
    let mentions: Vec<Vec<Mention>> =
        contents.iter().map(|nodes| nodes.iter().filter_map(mention).collect()).collect();
    let legend = Legend {
        places: outline.sites.iter().map(|site| Place { span: site.span, declared: None }).collect(),
        flows: mentions.iter().map(|mentions| flow(mentions)).collect(),
    };
    let watched = watched(&survey, outline, &seats);
    let mut prober = Prober { survey: &survey, lost, weave: Weave::default(), legend, watched };
    // First, so that these keep their numbers whichever probes are lost.
    for node in contents.iter().flatten().filter(|node| node.kind() == "subscript_expression") {
        prober.check_index(*node);
    }
    let mut globals = Vec::new();
    for (id, seat) in seats.iter().enumerate() {
        match seat {
            Some(Seat::Global) => globals.push(Thread::of(id, format!("faultlens_at({id}, 0);"))),
            Some(seat) => prober.probe(id, *seat, &contents[id], &mentions[id]),
            None => {}
        }
    }
    let end = syntax.program.files[0].text.len();
    let head = Thread::plain("\n\n__attribute__((constructor)) static void faultlens_globals(void) {");
    let tail = head.then(globals.into_iter().collect()).then(Thread::plain("}\n"));
    prober.weave.insert(Span::new(0, end..end), tail);
    (prober.weave.finish(syntax.program), prober.legend)
}

fn mention<'s>(survey: &'s Survey<'s>, name: Node<'s>) -> Option<Mention<'s>> {
    let variable = survey.variable(name).filter(|_| name.kind() == "identifier")?;
    Some(Mention { name, variable, usage: usage(survey, name) })
}

/// One for each site.
pub fn flows<'s>(survey: &'s Survey<'s>, outline: &Outline) -> Vec<Flow> {
    let mut mentions = vec![Vec::new(); outline.sites.len()];
    for node in survey.syntax.nodes() {
        if let Some(id) =
            outline.site_from(node.span()).filter(|&id| outline.site(id).span.contains(node.span()))
        {
            mentions[id as usize].extend(mention(survey, node));
        }
    }
    mentions.iter().map(|mentions| flow(mentions)).collect()
}

/// `node` starts where `site` does.
fn seat<'s>(site: &Site, node: Node<'s>) -> Option<Seat<'s>> {
    let parent = node.parent()?;
    let is_statement =
        |node: Node| (node.parent().is_some_and(is_block) || is_lone_body(node)) && is_sound(node);
    match (site.kind, node.role()) {
        (SiteKind::Definition, _) => None,
        (SiteKind::Signature, _) => probed_body(node).map(Seat::Header),
        (SiteKind::Declaration, _) if site.function.is_none() => {
            let is_variable = !node.descendants().any(|part| part.kind() == "function_declarator");
            (node.kind() == "declaration" && is_variable).then_some(Seat::Global)
        }
        _ if owner(node).is_none() => None,
        (_, "condition") if parent.kind() == "switch_statement" => tested(node).map(Seat::Expression),
        (_, "condition") => tested(node).map(Seat::Condition),
        (SiteKind::Declaration, "initializer") => is_sound(parent).then_some(Seat::Statement(parent)),
        (_, "initializer" | "update") => Some(Seat::Expression(node)),
        (SiteKind::Loop, _) if node.kind().ends_with("_statement") && node.field("alternative").is_none() => {
            is_statement(node).then_some(Seat::Loop(node))
        }
        (SiteKind::Loop | SiteKind::Branch, _) => None,
        _ => is_statement(node).then_some(Seat::Statement(node)),
    }
}

fn flow(mentions: &[Mention]) -> Flow {
    let mut flow = Flow::default();
    for mention in mentions {
        let declared = mention.variable.name;
        let variable = Variable {
            name: format!("{}:{}", declared.span().file, declared.span().start),
            is_local: mention.variable.scope.end != u32::MAX
                && declared.kind() == "identifier"
                && !is_static(mention.variable),
        };
        let lists = match mention.usage.access {
            _ if mention.is_declaration() => vec![&mut flow.writes],
            Access::Read => vec![&mut flow.reads],
            _ if !mention.usage.is_whole || mention.variable.declarator.kind() == "reference_declarator" => {
                vec![&mut flow.updates]
            }
            Access::Write => vec![&mut flow.writes],
            Access::Change => vec![&mut flow.reads, &mut flow.writes],
            Access::Lend => vec![&mut flow.updates],
        };
        lists
            .into_iter()
            .filter(|list| !list.contains(&variable))
            .for_each(|list| list.push(variable.clone()));
    }
    flow
}

fn is_static(variable: &Declared) -> bool {
    let declaration = variable.declarator.parent();
    declaration.is_some_and(|node| node.children().any(|part| part.kind() == "storage_class_specifier"))
}

/// Local numbers with no first value, of which every use is in sight of a probe.
fn watched(survey: &Survey, outline: &Outline, seats: &[Option<Seat>]) -> FxHashMap<Span, usize> {
    let is_probed = |node: Node| {
        let id = outline.site_from(node.span());
        id.is_some_and(|id| seats[id as usize].is_some() && outline.site(id).span.contains(node.span()))
    };
    let in_macros: Vec<Node> = survey.syntax.nodes().filter(|node| node.kind() == "preproc_arg").collect();
    let is_macro = |name: &[u8]| {
        in_macros
            .iter()
            .any(|body| body.parent().and_then(|m| m.field("name")).is_some_and(|own| own.text() == name))
    };
    let (mut watched, mut counts) = (FxHashMap::default(), FxHashMap::<Span, usize>::default());
    for variable in &survey.variables {
        let (name, Some(function)) = (variable.name, owner(variable.name)) else { continue };
        let is_bare =
            variable.declarator == name && name.parent().is_some_and(|parent| parent.kind() == "declaration");
        let is_word = |word: &[u8]| word == name.text();
        let is_hidden = || {
            in_macros.iter().any(|body| {
                body.text().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').any(is_word)
            })
        };
        let is_in_sight = |used: Node| {
            let in_macro = used.ancestors().filter_map(Node::callee).any(|callee| is_macro(callee))
                || used.role() == "declarator" && used != name;
            is_probed(used) && owner(used) == Some(function) && !in_macro
        };
        if is_bare
            && variable.sort.is_number()
            && !is_static(variable)
            && !function.is_broken()
            && function.parts().next().is_some_and(is_probed)
            && !is_hidden()
            && function.descendants().filter(|node| node.text() == name.text()).all(is_in_sight)
        {
            let count = counts.entry(function.span()).or_default();
            watched.insert(name.span(), *count);
            *count += 1;
        }
    }
    watched
}

impl<'s> Prober<'s> {
    fn probe(&mut self, id: usize, seat: Seat<'s>, contents: &[Node<'s>], mentions: &[Mention<'s>]) {
        let may_print =
            contents.iter().any(|node| node.kind() == "call_expression" || operator(*node) == "<<")
                || contents
                    .iter()
                    .any(|&node| node.kind() == "identifier" && self.survey.variable(node).is_none());
        let mut calls = vec![format!("faultlens_at({id}, {})", u8::from(may_print))];
        calls.extend(contents.first().map(|&root| self.watch(root, mentions)).unwrap_or_default());
        let (at, values) = (calls.join(", "), self.values(mentions));
        let (span, before, after) = match seat {
            Seat::Header(body) => {
                let flags = self.watched.iter().filter(|(name, _)| body.span().contains(**name)).count();
                let flags =
                    if flags > 0 { format!("char faultlens_blank[{flags}] = {{0}};") } else { String::new() };
                (opening(body), format!("FAULTLENS_ENTER({id}); {flags}{values}"), String::new())
            }
            Seat::Statement(node) => {
                let is_simple = matches!(node.kind(), "expression_statement" | "declaration");
                let values = if is_simple { values } else { String::new() };
                let (open, close) = if node.parent().is_some_and(is_block) { ("", "") } else { ("{", "}") };
                (node.span(), format!("{open}{at}; "), format!(" {values}{close}"))
            }
            Seat::Expression(node) => (node.span(), format!("{at}, "), String::new()),
            Seat::Condition(node) => {
                (node.span(), format!("{at}, faultlens_decided(("), ") ? 1 : 0)".to_owned())
            }
            Seat::Loop(node) => {
                if let Some(body) = node.field("body") {
                    let turn = format!("{{faultlens_turn({id}); {values}");
                    self.weave.wrap(body.span(), Thread::of(id, turn), Thread::of(id, "}"));
                }
                (node.span(), format!("{{{at}; "), "}".to_owned())
            }
            Seat::Global => return,
        };
        self.weave.wrap(span, Thread::of(id, before), Thread::of(id, after));
    }

    /// Expressions that check and then set the flags of the watched variables.
    fn watch(&mut self, root: Node, mentions: &[Mention]) -> Vec<String> {
        let (mut checks, mut marks) = (Vec::new(), Vec::new());
        for mention in mentions {
            let Some(flag) = self.watched.get(&mention.variable.name.span()).copied() else { continue };
            let is_set_here = |other: &Mention| {
                let holds = other.usage.place.parent().is_some_and(|write| {
                    write.kind() == "assignment_expression" && write.span().contains(mention.name.span())
                });
                let sets =
                    other.is_declaration() || matches!(other.usage.access, Access::Write | Access::Lend);
                other.variable.name == mention.variable.name && sets && !holds
            };
            if matches!(mention.usage.access, Access::Read | Access::Change)
                && is_sure(mention.name, root)
                && !mentions.iter().any(is_set_here)
            {
                let place = self.place(mention.name, Some(mention.variable));
                checks.push(format!("faultlens_blank[{flag}] ? faultlens_unset({place}) : (void)0"));
            }
            if mention.is_declaration() || mention.usage.access != Access::Read {
                marks.push(format!("faultlens_blank[{flag}] = {}", u8::from(mention.is_declaration())));
            }
        }
        [checks, marks].concat()
    }

    /// Statements that show what a site has written.
    fn values(&self, mentions: &[Mention<'s>]) -> String {
        let is_written = |mention: &Mention| match mention.is_declaration() {
            true => {
                mention.variable.declarator.parent().is_some_and(|parent| parent.kind() != "declaration")
                    || mention.variable.declarator.field("value").is_some()
            }
            false => matches!(mention.usage.access, Access::Write | Access::Change),
        };
        // An element is looked up again, so nothing that chose it may have changed.
        let is_still_there = |mention: &Mention| {
            let changed = mentions.iter().filter(|other| other.name != mention.name && is_written(other));
            let names: Vec<_> =
                changed.filter(|other| other.usage.is_whole).map(|other| other.name.text()).collect();
            mention.usage.is_whole
                || !mention.usage.place.descendants().any(|part| names.contains(&part.text()))
        };
        let is_shown = |mention: &&Mention<'s>| {
            let place = mention.usage.place;
            let statement = place.ancestors().find(|outer| outer.kind().ends_with("_statement"));
            is_written(mention)
                && is_still_there(mention)
                && is_pure(place)
                && (mention.usage.is_whole || statement.is_some_and(|root| is_sure(place, root)))
                && self.survey.sort(place).depth == 0
                && place.text().iter().all(|byte| (b' '..=b'~').contains(byte) && !b"\"\\,".contains(byte))
        };
        let shown =
            mentions.iter().filter(is_shown).take(MAX_SHOWN).map(|mention| mention.usage.place.text());
        shown.map(|text| format!("FAULTLENS_VALUE(\"{text}\", {text});")).collect()
    }

    fn check_index(&mut self, access: Node<'s>) {
        let (Some(array), Some(index)) = (access.field("argument"), access.field("index")) else { return };
        let name = array.descendants().find(|node| node.kind() == "identifier");
        let place = self.place(access, name.and_then(|name| self.survey.variable(name)));
        let is_address = access
            .parent()
            .is_some_and(|parent| parent.kind() == "pointer_expression" && operator(parent) == "&");
        // The length of `extern int a[];` is not in sight.
        let has_no_length = name.and_then(|name| self.survey.variable(name)).is_some_and(|variable| {
            let declarator = variable.declarator;
            declarator.parent().is_some_and(|parent| parent.text().starts_with(b"extern"))
                && declarator.text().ends_with(b"[]")
        });
        if is_pure(array)
            && !has_no_length
            && !is_address
            && owner(access).is_some()
            && index.kind() != "initializer_list"
            && array.text().find_byteset("\n,").is_none()
            && !self.lost.contains(&place)
        {
            let before = [format!("FAULTLENS_INDEX({place}, ").as_bytes(), array.text(), b", "].concat();
            self.weave.wrap(index.span(), Thread::of(place, before), Thread::of(place, ")"));
        }
    }

    fn place(&mut self, node: Node, variable: Option<&Declared>) -> usize {
        self.legend.places.push(Place { span: node.span(), declared: variable.map(|v| v.name.span()) });
        self.legend.places.len() - 1
    }
}
