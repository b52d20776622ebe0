//! Puts the new text of C's edits into Java's words.

use bstr::{BStr, BString, ByteSlice};
use faultlens_core::{Edit, EditKind, Replacement};

use crate::Projects;
use crate::c::outline::is_print;
use crate::c::syntax::{Node, Syntax};
use crate::lexing::is_name_byte;

const NAMES: [(&str, &str); 10] = [
    ("abs", "Math.abs"),
    ("llabs", "Math.abs"),
    ("fabs", "Math.abs"),
    ("ceil", "Math.ceil"),
    ("floor", "Math.floor"),
    ("round", "Math.round"),
    ("toupper", "Character.toUpperCase"),
    ("tolower", "Character.toLowerCase"),
    ("INT_MAX", "Integer.MAX_VALUE"),
    ("INT_MIN", "Integer.MIN_VALUE"),
];
const ONLY_IN_C: [&str; 6] = ["scanf", "getchar", "EOF", "unsigned", "puts", "NULL"];
const PHRASES: [(&str, &str); 4] =
    [("long long", "long"), ("lld", "d"), ("printf(\"\\n\")", "println()"), ("putchar(", "print(")];

pub struct Wording<'s> {
    syntax: &'s Syntax<'s>,
    /// What the program prints through. `None` in a project, whose tests seldom look at what is printed.
    printer: Option<&'s [u8]>,
    /// The functions that it calls by their names alone.
    own: Vec<&'s BStr>,
}

impl<'s> Wording<'s> {
    pub fn new(syntax: &'s Syntax<'s>) -> Self {
        let callees = || syntax.nodes().filter_map(Node::callee);
        let printers = callees()
            .filter(|name| is_print(name) && !name.contains_str(".err.") && !name.ends_with(b".write"));
        let printer = printers.filter_map(|name| Some(name.rsplit_once_str(".")?.0)).next();
        let is_project = syntax.program.files.iter().any(|file| crate::java::Java.holds_tests(&file.text));
        let printer = (!is_project).then_some(printer.unwrap_or(b"System.out"));
        Self { syntax, printer, own: callees().filter(|name| !name.contains(&b'.')).collect() }
    }

    /// `None` if Java has nothing like it.
    pub fn translated(&self, mut edit: Edit) -> Option<Edit> {
        for change in &mut edit.replacements {
            let old = self.syntax.program.text(change.span);
            change.text = match edit.kind {
                EditKind::Forced => if change.text == "0" { "false" } else { "true" }.into(),
                _ if old == b"void" || change.text.ends_with(b"= '\\0';") => return None,
                _ => self.text(&change.text, old)?,
            };
        }
        if edit.kind == EditKind::Type {
            self.widen_reads(&mut edit.replacements);
        }
        Some(edit)
    }

    fn text(&self, new: &[u8], old: &[u8]) -> Option<BString> {
        let fresh = PHRASES.iter().filter(|(phrase, _)| !old.contains_str(phrase));
        let new = fresh.fold(new.to_vec(), |text, (phrase, own)| {
            if *phrase == "lld" && !text.contains(&b'%') { text } else { text.replace(phrase, own) }
        });
        let (mut text, mut quotes) = (BString::default(), 0);
        for run in new.chunk_by(|a, b| is_name_byte(*a) == is_name_byte(*b)) {
            let is_foreign = quotes % 2 == 0
                && !text.trim_end().ends_with(b".")
                && !self.own.contains(&run.as_bstr())
                && old != run;
            let is_variable =
                || self.syntax.nodes().any(|node| node.kind() == "identifier" && node.text() == run);
            quotes += run.find_iter("\"").count();
            match (run, NAMES.iter().find(|(name, _)| name.as_bytes() == run)) {
                _ if !is_foreign => text.extend_from_slice(run),
                _ if ONLY_IN_C.iter().any(|name| name.as_bytes() == run) && !is_variable() => return None,
                (b"printf" | b"println" | b"print", _) if new.contains(&b';') => {
                    text.extend_from_slice(&cat![self.printer?, ".", run])
                }
                ([b'0'..=b'9', .., b'L', b'L'], _) => text.extend_from_slice(&run[..run.len() - 1]),
                (_, Some((_, own))) if !is_variable() => text.extend_from_slice(own.as_bytes()),
                _ => text.extend_from_slice(run),
            }
        }
        Some(text)
    }

    /// A variable that gets a wider type must be read as one.
    fn widen_reads(&self, changes: &mut Vec<Replacement>) {
        let retyped = |ty: Node<'s>| {
            let new = changes.iter().find(|change| change.span == ty.span() && ty.role() == "type")?;
            let name =
                [("long", "Long"), ("double", "Double")].into_iter().find(|(own, _)| new.text == *own)?.1;
            Some((ty.parent().filter(|it| it.kind().ends_with("declaration"))?, name))
        };
        let mut more = Vec::new();
        for (declaration, wider) in self.syntax.nodes().filter_map(retyped) {
            let names: Vec<_> =
                declaration.children().filter_map(Node::declared_name).map(Node::text).collect();
            for call in self.syntax.nodes().filter(|it| it.kind() == "call_expression") {
                let target = call.parent().and_then(|it| it.field("left").or(it.field("declarator")));
                let Some(function) =
                    call.field("function").filter(|_| target.is_some_and(|it| names.contains(&it.text())))
                else {
                    continue;
                };
                match function.field("field").map(|name| (name, name.text().as_bytes())) {
                    Some((name, b"nextInt" | b"nextFloat")) => {
                        more.push(Replacement::new(name.span(), cat!["next", wider]))
                    }
                    Some((_, b"parseInt")) => {
                        more.push(Replacement::new(function.span(), cat![wider, ".parse", wider]))
                    }
                    _ => {}
                }
            }
        }
        for change in more {
            if changes.iter().all(|it| {
                it.span.file != change.span.file
                    || it.span.end <= change.span.start
                    || change.span.end <= it.span.start
            }) {
                changes.insert(changes.partition_point(|it| it.span < change.span), change);
            }
        }
    }
}
