//! Writes many edits into one program, each between marks by which the build can blank it out.

use bstr::BString;
use faultlens_core::{Edit, Program, SourceFile, Span};

use super::super::classes;
use super::PROBES;
use super::loosen::counting;
use crate::c::probes::switches::Switches;
use crate::c::probes::units::Shape;
use crate::c::syntax::{Node, Syntax};
use crate::lexing::BOM;
use crate::weave::{Thread, Weave};
use crate::{Fate, Probed, Switched};

fn mark(number: usize) -> String {
    format!("/*faultlens {}*/", number + 1)
}

pub fn with_switches(syntax: &Syntax, edits: &[&Edit]) -> Switched {
    let mut weave = Weave::default();
    let fates =
        Switches::new(syntax, edits).weave(&mut weave, &format!("{PROBES}.edit"), |shape| match shape {
            Shape::Effect => (format!("{PROBES}.effect("), "(".into()),
            Shape::Value(name) => ("(".into(), cast(syntax, name) + "("),
            // Without the cast, javac would blame the first edit for any other that gives no truth value.
            _ => ("(".into(), "(boolean) (".into()),
        });
    let (Probed { program, parts }, mut marks) = (weave.finish(syntax.program), Weave::default());
    for (span, number) in parts {
        marks.wrap(span, Thread::plain(mark(number)), Thread::plain(mark(number)));
    }
    Switched {
        probed: Probed { program: counting(&marks.finish(&program).program), parts: Vec::new() },
        fates,
    }
}

/// Keeps one edit's `double` from changing the type of another's `long`.
fn cast(syntax: &Syntax, name: Span) -> String {
    let declaration =
        syntax.nodes().find(|node| node.span() == name).and_then(|name| name.ancestors().nth(1));
    let is_number = |ty: &Node| matches!(ty.kind(), "integral_type" | "floating_point_type" | "boolean_type");
    declaration
        .and_then(|it| it.field("type"))
        .filter(is_number)
        .map(|ty| format!("({}) ", ty.text()))
        .unwrap_or_default()
}

/// A whole copy for each edit, in a package of its own.
pub fn bundled(program: &Program, edits: &[&Edit]) -> Option<Switched> {
    let [file] = &program.files[..] else { return None };
    let copy = |(number, edit): (usize, &&Edit)| {
        let mut edited = program.edited(&edit.replacements);
        let (package, name) = (
            classes::package(&Syntax::parse(&edited)).map(Node::span),
            format!("faultlens_copy{}", number + 1),
        );
        match package {
            Some(span) => {
                drop(edited.files[0].text.splice(span.before().range(), format!("{name}.").bytes()))
            }
            None => {
                edited.files[0].text = cat![
                    "package ",
                    name,
                    "; ",
                    edited.files[0].text.strip_prefix(BOM).unwrap_or(&edited.files[0].text)
                ]
            }
        }
        let text: BString = counting(&edited).files.remove(0).text;
        let path =
            std::path::Path::new(&file.path).with_file_name(format!("{name}.java")).display().to_string();
        SourceFile {
            path,
            text: cat![mark(number), text.strip_prefix(BOM).unwrap_or(&text), "\n", mark(number)],
        }
    };
    let files = [file.clone()].into_iter().chain(edits.iter().enumerate().map(copy)).collect();
    Some(Switched {
        probed: Probed { program: Program { files }, parts: Vec::new() },
        fates: vec![Fate::Switched; edits.len()],
    })
}
