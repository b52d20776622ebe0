//! Names that are misspelt, never declared, or wanted from a header.

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Program};

use rustc_hash::FxHashMap;

use super::Mender;
use crate::c::tokens::lexer::keywords;
use crate::c::tokens::library;
use crate::c::tokens::names::is_callable;
use crate::mending::{respelling, spelling_distance};
use crate::tokens::{TokenKind, TokenList, UNDECLARED};

const TYPES: [&str; 5] = ["int", "float", "double", "char", "long"];
const DIRECTIVES: [&str; 6] = ["#include", "#define", "#ifdef", "#ifndef", "#endif", "#else"];
const MOST_NAMES: usize = 40;
const MOST_SUSPECTS: usize = 4;

fn is_near(name: &[u8], other: &str) -> bool {
    name != other.as_bytes()
        && name.len().abs_diff(other.len()) <= 3
        && spelling_distance(name, other.as_bytes()) <= (name.len().max(other.len()) as f32 / 2.5).min(3.0)
}

/// The functions whose names may be a misspelt `main`, if there is no `main`.
fn misspelt_mains<'a>(program: &'a Program, list: &'a TokenList) -> impl Iterator<Item = usize> + 'a {
    let has_main = list.tokens.iter().any(|token| token.word == "main");
    list.bindings.iter().map(|binding| binding.token).filter(move |&index| {
        !has_main && list.word(index + 1) == "(" && is_near(program.text(list.tokens[index].span), "main")
    })
}

/// A file with no `main`, or with headers of its own, may be one part of a program, and is never linked.
pub fn may_not_link(program: &Program, list: &TokenList, warnings: &[CompilerMessage]) -> bool {
    if !list.tokens.iter().any(|token| token.word == "main") {
        return misspelt_mains(program, list).next().is_some();
    }
    let is_unknown_call = |warning: &CompilerMessage| {
        warning.code == "implicit-function-declaration"
            && warning.span.is_some_and(|span| list.word(list.index_at(span)) == UNDECLARED)
    };
    program.files.len() == 1
        && (warnings.iter().any(is_unknown_call) || has_misnamed_definition(program, list))
}

/// Whether one function is declared and never defined, while another is defined and never used.
fn has_misnamed_definition(program: &Program, list: &TokenList) -> bool {
    let mut functions: FxHashMap<&[u8], (usize, bool)> = FxHashMap::default();
    let (mut depth, mut latest) = (0, None);
    for (index, token) in list.tokens.iter().enumerate() {
        if token.kind == TokenKind::Name && list.word(index + 1) == "(" && is_callable(&token.word) {
            functions.entry(program.text(token.span)).or_default().0 += 1;
            latest = latest.or(Some(program.text(token.span)).filter(|_| depth == 0));
        }
        match &*token.word {
            "{" => {
                latest.take().into_iter().for_each(|name| functions.entry(name).or_default().1 = true);
                depth += 1;
            }
            "}" => depth -= 1,
            ";" => latest = None,
            _ => {}
        }
    }
    functions.values().any(|&(mentions, is_defined)| mentions > 1 && !is_defined)
        && functions.values().any(|&function| function == (1, true))
}

impl Mender<'_> {
    pub(super) fn names(&mut self, error: &CompilerMessage) {
        for index in misspelt_mains(self.program, self.list) {
            self.respell("respell main", &[index], b"main");
        }
        let is_unknown = |&index: &usize| index != self.at && self.word(index) == UNDECLARED;
        let unknown: Vec<_> = self.near.clone().filter(is_unknown).take(MOST_SUSPECTS).collect();
        for index in unknown.into_iter().chain([self.at]) {
            if self.is(index, TokenKind::Name) {
                self.rename(index);
                self.split(index);
            }
            if self.word(index) == UNDECLARED {
                self.declare(index);
                self.rewrite("quote a name", index..index + 1, [b"\"", self.text(index), b"\""].concat());
                if let &[letter] = self.text(index) {
                    self.rewrite("quote a letter", index..index + 1, [b'\'', letter, b'\'']);
                }
            }
        }
        for index in self.near.clone() {
            self.directive(index);
            // A misspelt keyword or function at the start of a statement reads as a declaration.
            if index != self.at && self.is(index, TokenKind::Name) && self.word(index) != UNDECLARED {
                self.respell_as_keyword(index);
            }
        }
        if let Some((_, header)) =
            library::find(self.dialect, self.text(self.at)).filter(|_| error.span.is_some())
        {
            let first =
                self.list.tokens.partition_point(|token| token.span.file > self.token(self.at).span.file);
            self.add_line("include a header", first, format!("#include <{header}>").as_bytes());
            if !header.ends_with(".h") {
                self.offer("name the namespace", [self.before(self.at, "std::")]);
                let after_includes = self.list.tokens.iter().rposition(|token| token.word == "#include");
                let next = after_includes.map_or(first, |include| self.list.line_of(include).end);
                self.add_line("include a header", next.min(self.at), b"using namespace std;");
            }
        }
    }

    fn respell(&mut self, kind: &'static str, at: &[usize], name: &[u8]) {
        if name != self.text(at[0]) {
            self.mends.push(respelling(kind, self.program, self.list, at, name));
        }
    }

    fn uses(&self, index: usize) -> Vec<usize> {
        let is_same =
            |&other: &usize| self.word(other) == self.word(index) && self.text(other) == self.text(index);
        (0..self.list.tokens.len()).filter(is_same).collect()
    }

    fn respell_as_keyword(&mut self, index: usize) {
        let name = self.text(index);
        for keyword in keywords(self.dialect).filter(|keyword| is_near(name, keyword)) {
            self.respell("respell a keyword", &[index], keyword.as_bytes());
        }
    }

    fn rename(&mut self, index: usize) {
        let (name, uses) = (self.text(index), self.uses(index));
        let is_unknown = self.word(index) == UNDECLARED;
        let line = self.list.line_of(index);
        let here: Vec<_> = uses
            .iter()
            .copied()
            .filter(|at| if is_unknown { line.contains(at) } else { *at == index })
            .collect();
        let mut visible: Vec<_> = self.list.visible(index).collect();
        let mut number = 0;
        visible.retain(|token| {
            number += 1;
            number <= MOST_NAMES || spelling_distance(name, self.program.text(token.span)) <= 2.0
        });
        for declaration in visible.into_iter().take(2 * MOST_NAMES) {
            let (other, declared_at) =
                (self.program.text(declaration.span), self.list.index_at(declaration.span));
            let is_unused = self.uses(declared_at).len() == 1;
            let count = self.mends.len();
            self.respell("rename", &here, other);
            if is_unknown && uses.len() > here.len() {
                self.respell("rename every use", &uses, other);
            }
            if is_unknown && is_unused {
                self.respell("rename the declaration", &[declared_at], name);
            }
            for mend in &mut self.mends[count..] {
                mend.traits.push(("unused", f32::from(is_unused)));
                mend.traits.push(("used elsewhere", f32::from(uses.len() > here.len())));
            }
        }
        if is_unknown {
            for (known, _) in library::names(self.dialect).filter(|(known, _)| is_near(name, known)) {
                self.respell("respell a library name", &uses, known.as_bytes());
            }
        }
        // A function may be called before it is defined.
        let later = self.list.bindings.iter().map(|binding| binding.token);
        let later: Vec<_> = later
            .filter(|&at| at > index && is_callable(self.word(at)) && self.word(index + 1) == "(")
            .collect();
        for defined in later.into_iter().take(MOST_NAMES) {
            self.respell("rename", &here, self.text(defined));
            if self.uses(defined).len() == 1 {
                self.respell("rename the definition", &[defined], name);
            }
        }
        self.respell_as_keyword(index);
    }

    /// Two words run together, as in `return0`, or with the key for an operator missed, as in `n5i`.
    fn split(&mut self, index: usize) {
        const SHIFTED: [(u8, &str); 5] = [(b'5', "%"), (b'7', "&"), (b'8', "*"), (b'9', "("), (b'0', ")")];
        let name = self.text(index);
        let is_known = |part: &[u8]| {
            part.iter().all(u8::is_ascii_digit)
                || self
                    .list
                    .visible(index)
                    .take(MOST_NAMES)
                    .any(|token| self.program.text(token.span) == part)
        };
        let mut ideas = Vec::new();
        for (left, right) in (1..name.len().min(32)).map(|cut| name.split_at(cut)) {
            if keywords(self.dialect).any(|keyword| keyword.as_bytes() == left) {
                ideas.push(("split from a keyword", [left, b" ", right].concat()));
            } else if is_known(left) && is_known(right) {
                ideas.extend([b"*", b","].map(|joint| ("split a name", [left, joint, right].concat())));
                ideas.push(("split an index", [left, b"[", right, b"]"].concat()));
            }
            let shifted =
                SHIFTED.iter().filter(|(key, _)| *key == right[0] && is_known(left) && is_known(&right[1..]));
            ideas.extend(
                shifted.map(|(_, symbol)| ("shift a key", [left, symbol.as_bytes(), &right[1..]].concat())),
            );
        }
        ideas.into_iter().for_each(|(kind, text)| self.rewrite(kind, index..index + 1, text));
    }

    fn declare(&mut self, index: usize) {
        let (name, count) = (self.text(index), self.mends.len());
        let (mut ends, mut statements) = (Vec::new(), Vec::new());
        for declaration in self.list.visible(index).take(MOST_NAMES) {
            let mut end = self.list.index_at(declaration.span);
            while end < index && !matches!(self.word(end), ";" | ")" | "{") {
                end = if matches!(self.word(end), "(" | "[") {
                    self.closer(end).unwrap_or(index) + 1
                } else {
                    end + 1
                };
            }
            if end < index && self.word(end) == ";" && !ends.contains(&end) {
                ends.push(end);
                statements.push(self.list.line_of(end).start);
            }
        }
        for end in ends.into_iter().take(6) {
            let gap: &[u8] =
                if self.text_of(self.list.line_of(end)).contains_str(", ") { b", " } else { b"," };
            self.offer("extend a declaration", [self.after(end - 1, [gap, name].concat())]);
            if matches!(self.word(index + 1), "++" | "+=") || self.word(index + 2) == UNDECLARED {
                self.offer("extend a declaration with 0", [self.after(end - 1, [gap, name, b"=0"].concat())]);
            }
        }
        let starts_statement = matches!(self.word_before(index), ";" | "{" | "}")
            || (index >= 2 && self.word(index - 2) == "for");
        for kind in TYPES {
            if starts_statement && self.word(index + 1) == "=" {
                self.offer("declare in place", [self.before(index, &format!("{kind} "))]);
            }
            let body = (0..index).rev().find(|&at| self.word(at) == "{").map(|at| at + 1);
            if let Some(place) = statements.first().copied().or(body).filter(|&at| self.token(at).starts_line)
            {
                self.add_line("add a declaration", place, &[kind.as_bytes(), b" ", name, b";"].concat());
            }
        }
        let (uses, line) = (self.uses(index), self.list.line_of(index));
        let traits = [
            ("used elsewhere", f32::from(uses.iter().any(|at| !line.contains(at)))),
            (
                "assigned",
                f32::from(uses.iter().any(|&at| self.word(at + 1) == "=" || self.word_before(at) == "&")),
            ),
        ];
        self.mends[count..].iter_mut().for_each(|mend| mend.traits.extend(traits));
    }

    fn directive(&mut self, index: usize) {
        let word = self.word(index);
        if self.is(index, TokenKind::Directive) && word.starts_with('#') {
            for known in DIRECTIVES.iter().filter(|known| is_near(word.as_bytes(), known)) {
                self.respell("respell a directive", &[index], known.as_bytes());
            }
        }
        if matches!(self.text(index), b"include" | b"define") && self.token(index).starts_line {
            self.offer("mark a directive", [self.before(index, "#")]);
        }
        if word == "#include" {
            let line = self.list.line_of(index);
            let letters =
                |text: &[u8]| text.iter().copied().filter(u8::is_ascii_alphabetic).collect::<Vec<_>>();
            let named = if line.len() > 1 { letters(self.text_of(index + 1..line.end)) } else { Vec::new() };
            for (header, _) in library::headers(self.dialect) {
                let distance = spelling_distance(&named, &letters(header.as_bytes()));
                if distance <= 2.0 && line.len() > 2 {
                    let count = self.mends.len();
                    self.rewrite("respell a header", index + 1..line.end, format!("<{header}>"));
                    self.mends[count..].iter_mut().for_each(|mend| mend.traits.push(("slips", distance)));
                }
            }
        }
    }
}
