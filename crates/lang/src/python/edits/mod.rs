//! The edits to try on a Python program, with costs on the scale of C's.

mod borrowed;
mod calls;
mod conditions;
mod grafts;
mod insertions;
mod layout;
mod names;
mod operators;
mod printing;
mod reading;
mod structure;
mod survey;
mod values;

use std::ops::Range;

use faultlens_core::{Edit, Program};

use super::syntax;
use crate::{Clues, Edits, Piece};
use survey::Survey;

type Maker<'s> = crate::editing::Maker<'s, Survey<'s>>;

impl Edits for super::Python {
    fn edits(&self, program: &Program, clues: &Clues, costs: Range<f32>) -> Vec<Edit> {
        let syntax = syntax::parse(program);
        let survey = Survey::new(&syntax);
        let mut maker = Maker::new(program, &survey, clues, costs);
        for node in syntax.nodes_to_edit().filter(|node| clues.is_in_focus(node.span())) {
            maker.operator_edits(node);
            maker.name_edits(node);
            maker.value_edits(node);
            maker.graft_edits(node);
            maker.call_edits(node);
            maker.condition_edits(node);
            maker.printing_edits(node);
            maker.reading_edits(node);
            maker.structure_edits(node);
        }
        maker.insertions();
        maker.borrow_pieces();
        maker.finish()
    }

    fn pieces(&self, references: &[Program]) -> Vec<Piece> {
        borrowed::pieces(references)
    }
}

#[test]
fn each_slip_has_its_edit() {
    let slips = [
        ("def f(n):\n    if n.left.key: g()\n", "if n.left is not None and n.left.key:"),
        ("def f(a, i):\n    while a[i] > 0: i += 1\n", "while i < len(a) and a[i] > 0:"),
        ("def f(a, n):\n    print(a / n)\n", "    if n != 0:\n        print(a / n)"),
        ("def f(a):\n    if len(a) == 0: g()\n", "if len(a) <= 1:"),
        ("def f(a, n):\n    for x in a: g(x)\n", "in a[n:]:"),
        ("def f(a, b):\n    a[0] = b[0]\n    return a\n", "return a + b"),
        ("def f(a):\n    best = 0\n    for x in a: best = x\n", "best = max(best, x)"),
        ("def f(n):\n    return []\n", "return [n]"),
        ("def f(a):\n    rest = list(a)\n    return True\n", "return not rest"),
        ("def f(a, b, i):\n    g(b[i + 1])\n    return a[i]\n", "return b[i + 1]"),
    ];
    for (text, mended) in slips {
        let program = Program::single("a.py", text);
        let focus = [faultlens_core::Span::new(0, 0..text.len())];
        let answers = crate::Answers::default();
        let clues = Clues::new(&answers, &focus);
        let edits = super::Python.edits(&program, &clues, 0.0..5.0);
        let gives_it =
            |edit: &Edit| program.edited(&edit.replacements).files[0].text.to_string().contains(mended);
        assert!(edits.iter().any(gives_it), "{mended}");
    }
}

#[test]
fn a_statement_that_starts_inside_a_syntax_error_can_be_guarded() {
    let text = "a b\nc = 1)\n    d e f() g h.i.j";
    let focus = [faultlens_core::Span::new(0, 0..text.len())];
    let answers = crate::Answers::default();
    let clues = Clues::new(&answers, &focus);
    let edits = super::Python.edits(&Program::single("a.py", text), &clues, 0.0..9.0);
    assert!(edits.iter().all(|edit| !edit.replacements.is_empty()));
}
