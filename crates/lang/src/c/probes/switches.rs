//! Writes many edits into one program, each beside the text that it replaces.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};
use faultlens_core::{Edit, Span};

use super::super::edits::headers;
use super::super::syntax::{Node, Syntax};
use super::globals::Globals;
use super::statements::{opening, probed_body};
use super::ticks::finish;
use super::units::{Finder, Shape};
use crate::weave::{Thread, Weave};
use crate::{Fate, Switched};

/// An edit that needs more of the program copied is cheaper alone.
const MAX_COPIED: usize = 6000;

/// Where the text of each edit goes.
pub struct Switches {
    copies: BTreeMap<(Shape, Span), Vec<(usize, BString)>>,
    /// The statements that edits stand in for.
    skips: BTreeMap<Span, Vec<usize>>,
    fates: Vec<Fate>,
}

pub fn with_switches(syntax: &Syntax, edits: &[&Edit]) -> Switched {
    let switches = Switches::new(syntax, edits);
    let mut weave = Weave::default();
    let added = bstr::join(" ", edits.iter().flat_map(|edit| &edit.replacements).map(|change| &change.text));
    weave.insert(headers::start(syntax.program), Thread::plain(headers::needed(syntax, &added)));
    for body in syntax.nodes().filter_map(probed_body) {
        weave.insert(opening(body), Thread::plain("FAULTLENS_TICK;"));
    }
    for node in syntax
        .nodes()
        .filter(|node| matches!(node.kind(), "for_statement" | "while_statement" | "do_statement"))
    {
        let Some(body) = node.field("body").map(Node::span) else { continue };
        if switches
            .copies
            .keys()
            .any(|(shape, span)| *shape < Shape::Rest && node.span().contains(*span) && !body.contains(*span))
        {
            weave.insert(body, Thread::plain("if (FAULTLENS_TICK) ; else "));
        }
    }
    let cast = |shape| match shape {
        Shape::Value(name) => format!("(__typeof__({}))(", syntax.program.text(name).as_bstr()),
        Shape::Effect => "(void)(".to_owned(),
        _ => "!!(".to_owned(),
    };
    let mut fates = switches.weave(&mut weave, "faultlens_edit", |shape| ("(".into(), cast(shape)));
    if let Some(globals) = fates.contains(&Fate::Alone).then(|| Globals::new(syntax)).flatten() {
        for (number, fate) in fates.iter_mut().enumerate() {
            if *fate == Fate::Alone && globals.switch(&mut weave, number, edits[number]) {
                *fate = Fate::Switched;
            }
        }
    }
    Switched { probed: finish(weave, syntax), fates }
}

impl Switches {
    pub fn new(syntax: &Syntax, edits: &[&Edit]) -> Self {
        let finder = Finder::new(syntax);
        let mut copies: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut skips: BTreeMap<Span, Vec<usize>> = BTreeMap::new();
        let mut place = |(number, edit): (usize, &&Edit)| match finder.units(&edit.replacements) {
            Ok(units) if units.iter().map(|unit| unit.text.len()).sum::<usize>() > MAX_COPIED => Fate::Alone,
            Ok(units) => {
                for unit in units {
                    unit.covered
                        .iter()
                        .for_each(|&statement| skips.entry(statement).or_default().push(number));
                    let span = if unit.shape == Shape::Statements { unit.span.before() } else { unit.span };
                    copies.entry((unit.shape, span)).or_default().push((number, unit.text));
                }
                Fate::Switched
            }
            Err(fate) => fate,
        };
        let fates = edits.iter().enumerate().map(&mut place).collect();
        Self { copies, skips, fates }
    }

    /// `switch` names the edit's number. For an expression, `brackets` gives what opens the choice and what opens each copy.
    pub fn weave(
        self,
        weave: &mut Weave,
        switch: &str,
        brackets: impl Fn(Shape) -> (String, String),
    ) -> Vec<Fate> {
        // What holds statements is wrapped first, so that it lies outside what they hold.
        let (inner, outer): (Vec<_>, Vec<_>) =
            self.copies.into_iter().partition(|((shape, _), _)| *shape < Shape::Rest);
        for ((shape, span), copies) in outer {
            let each = |after: &str| each_copy(&copies, switch, "if (", ") {", after);
            match shape {
                Shape::Rest => {
                    // Around the block's own brace too, so that what is added at the block's end lies inside.
                    let span = Span { end: span.end + 1, ..span };
                    weave.wrap(span, each("} else ").then(Thread::plain("{")), Thread::plain("}"));
                }
                Shape::Body => weave.wrap(span, Thread::plain("{").then(each("}")), Thread::plain("}")),
                _ => weave.insert(span, each("}")),
            }
        }
        for (statement, numbers) in self.skips {
            let tests: Vec<String> =
                numbers.iter().map(|number| format!("{switch} != {}", number + 1)).collect();
            weave.wrap(
                statement,
                Thread::plain(format!("if ({}) {{", tests.join("\n&& "))),
                Thread::plain("}"),
            );
        }
        for ((shape, span), copies) in inner {
            let (open, cast) = brackets(shape);
            let choices = each_copy(&copies, switch, "", &format!(" ? {cast}"), ") : ");
            weave.wrap(
                span,
                Thread::plain(open).then(choices).then(Thread::plain(cast)),
                Thread::plain("))"),
            );
        }
        self.fates
    }
}

/// Each copy on lines of its own, so that it may end in a comment and errors have exact columns.
fn each_copy(copies: &[(usize, BString)], switch: &str, before: &str, between: &str, after: &str) -> Thread {
    let one = |(number, text): &(usize, BString)| {
        let head = format!("\n{before}{switch} == {}{between}", number + 1);
        Thread::of(*number, [head.as_bytes(), text, b"\n", after.as_bytes()].concat())
    };
    copies.iter().map(one).collect()
}
