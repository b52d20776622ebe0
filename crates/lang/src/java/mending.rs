//! Mends for the compile errors in Java that its messages name. Those for quotes and phrases are C's.

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Program, Replacement, Span};

use super::Java;
use super::tokens::{KEYWORDS, library};
use crate::lexing::BOM;
use crate::mending::{CALLED_FOR, Mend, Mending, respelling, retyped, spelling_distance};
use crate::tokens::{TokenKind, TokenList, UNDECLARED};

const IMPORT: &str = "import a class";

impl Mending for Java {
    fn mends(&self, program: &Program, list: &TokenList, error: &CompilerMessage, at: usize) -> Vec<Mend> {
        let mut mends = crate::c::mending::of_quotes_and_phrases(program, list, at);
        if at < list.tokens.len() {
            // The caret for a member stands under its dot.
            let name = at + usize::from(list.word(at) == "." && at + 1 < list.tokens.len());
            let mut mender = Mender { program, list, mends: &mut mends };
            mender.names(name);
            let guesses = mender.mends.len();
            mender.messages(&error.text, at);
            for (index, mend) in mends.iter_mut().enumerate() {
                mend.traits.extend((index >= guesses || mend.kind == IMPORT).then_some((CALLED_FOR, 1.0)));
            }
        }
        mends
    }

    fn is_grave(&self, warning: &CompilerMessage) -> bool {
        matches!(&*warning.code, "divzero" | "empty")
    }

    fn slips(&self, program: &Program, list: &TokenList, at: usize) -> Vec<Replacement> {
        let (token, text) = (&list.tokens[at], program.text(list.tokens[at].span));
        let others = match (token.kind, &*token.word) {
            (TokenKind::Library | TokenKind::Name, _) if text.len() > 3 && at.is_multiple_of(3) => {
                vec![text.to_ascii_lowercase(), text[..text.len() - 1].to_vec()]
            }
            (_, "<import>" | "static" | "new") | (TokenKind::CloseQuote, _) => vec![Vec::new()],
            (_, "==") => vec![b"=".to_vec()],
            _ => Vec::new(),
        };
        others.into_iter().map(|other| Replacement::new(token.span, other)).collect()
    }
}

struct Mender<'a> {
    program: &'a Program,
    list: &'a TokenList,
    mends: &'a mut Vec<Mend>,
}

impl<'a> Mender<'a> {
    fn text(&self, at: usize) -> &'a [u8] {
        self.program.text(self.list.tokens[at].span)
    }

    fn before(&mut self, kind: &'static str, at: usize, text: impl AsRef<[u8]>) {
        self.mends
            .push(Mend::new(kind, [Replacement::new(self.list.tokens[at].span.before(), text.as_ref())]));
    }

    fn after(&mut self, kind: &'static str, at: usize, text: &str) {
        self.mends.push(Mend::new(kind, [Replacement::new(self.list.tokens[at].span.after(), text)]));
    }

    fn names(&mut self, at: usize) {
        let (name, span, list) = (self.text(at), self.list.tokens[at].span, self.list);
        if let Some(plain) = retyped(name) {
            self.mends.push(Mend::new("retype a character", [Replacement::new(span, plain)]));
        }
        if !matches!(list.tokens[at].kind, TokenKind::Name | TokenKind::Library) {
            return;
        }
        let file = self.program.file(span);
        for (package, _) in library::PACKAGES[1..]
            .iter()
            .filter(|(_, classes)| classes.split_whitespace().any(|it| it.as_bytes() == name))
        {
            let first = list.tokens.iter().find(|it| it.span.file == span.file && it.word != "<package>");
            let start = first
                .filter(|_| file.text.contains_str("package "))
                .map_or(if file.text.starts_with(BOM) { BOM.len() } else { 0 }, |it| it.span.start as usize);
            let line = cat!["import ", package, ".", name, ";", file.line_end()];
            self.mends.push(Mend::new(IMPORT, [Replacement::new(Span::new(span.file, start..start), line)]));
        }
        let program = self.program;
        let own = list.bindings.iter().map(|binding| program.text(list.tokens[binding.token].span));
        let mut others: Vec<&[u8]> = own
            .chain(library::names().chain(KEYWORDS.iter().copied()).map(|it| it.as_bytes() as &[u8]))
            .collect();
        others.retain(|other| *other != name && spelling_distance(name, other) <= 2.0);
        others.sort();
        others.dedup();
        self.mends
            .extend(others.into_iter().map(|other| respelling("rename", self.program, list, &[at], other)));
        match (list.word(at), list.word(at + 1)) {
            (UNDECLARED, "=") => {
                ["int ", "long ", "double ", "String "].iter().for_each(|ty| self.before("declare", at, ty))
            }
            (UNDECLARED, "(") => {
                self.before("qualify", at, if name.starts_with(b"print") { "System.out." } else { "Math." })
            }
            (_, "(") if list.word(at.wrapping_sub(1)) != "." => self.before("construct", at, "new "),
            (_, "(") if list.word(at + 2) == ")" => {
                let brackets = span.after().to(list.tokens[at + 2].span);
                self.mends.extend(
                    (brackets.start <= brackets.end)
                        .then(|| Mend::new("drop a call", [Replacement::new(brackets, "")])),
                );
            }
            _ if list.word(at.wrapping_sub(1)) == "." => self.after("call", at, "()"),
            _ => {}
        }
    }

    fn messages(&mut self, text: &str, at: usize) {
        let list = self.list;
        let name = self.text(at);
        let declaration = list
            .bindings
            .iter()
            .map(|it| it.token)
            .filter(|&it| self.text(it) == name)
            .min_by_key(|it| it.abs_diff(at));
        let line = list.line_of(at);
        if let (true, Some(declaration)) = (text.contains("might not have been initialized"), declaration) {
            [" = 0", " = false", " = \"\"", " = null"]
                .iter()
                .for_each(|value| self.after("give a first value", declaration, value));
        } else if let (true, Some(declaration @ 1..)) = (text.contains("static context"), declaration) {
            let start =
                (0..declaration).rfind(|&it| matches!(list.word(it), ";" | "{" | "}" | "public" | "private"));
            self.before("make static", start.map_or(0, |it| it + 1), "static ");
        } else if text.contains("unreported exception") {
            let is_function = |&it: &usize| list.word(it) == "main" || list.word(it).starts_with("function");
            let headers = (1..at)
                .rev()
                .filter(is_function)
                .filter_map(|name| (name..at).find(|&it| list.word(it) == ")"));
            for close in headers.filter(|&close| list.word(close + 1) == "{").take(1).collect::<Vec<_>>() {
                self.after("declare an exception", close, " throws Exception");
            }
        } else if let Some((_, ty)) = text.split_once(" to ").filter(|_| text.contains("lossy conversion")) {
            let equals = line.clone().find(|&it| matches!(list.word(it), "=" | "return"));
            if let Some((equals, end)) = equals
                .zip(line.clone().rfind(|&it| list.word(it) == ";"))
                .filter(|(equals, end)| equals + 1 < *end)
            {
                let [open, close] = [equals + 1, end].map(|it| list.tokens[it].span.before());
                self.mends.push(Mend::new(
                    "cast",
                    [Replacement::new(open, format!("({ty}) (")), Replacement::new(close, ")")],
                ));
            }
        } else if text.contains("missing return") {
            ["return 0; ", "return false; ", "return null; "]
                .iter()
                .for_each(|value| self.before("return", at, value));
        } else if text.contains("already defined") && at > 0 {
            let ty = list.tokens[at - 1].span.to(list.tokens[at].span.before());
            self.mends
                .extend((ty.start <= ty.end).then(|| Mend::new("declare once", [Replacement::new(ty, "")])));
        }
    }
}
