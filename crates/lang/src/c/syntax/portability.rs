//! Blanks what portable C writes for the preprocessor and no grammar follows: conditionals that cut through a
//! statement, macros that stand for `static` or wrap a prototype, and old-style headers that return a pointer.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use super::super::Dialect;
use super::super::tokens::lexer::{END_OF_DIRECTIVE, lex};
use crate::{Token, TokenKind};

const PREDEFINED: [&str; 6] = ["__STDC__", "__GNUC__", "__linux__", "__unix__", "linux", "unix"];
const SPECIFIERS: [&str; 8] =
    ["static", "extern", "inline", "__inline", "__inline__", "const", "register", "volatile"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Macro {
    Number(i64),
    /// Nothing, or such words as `static`.
    Specifier,
    /// It takes one argument, and gives that or `()`.
    Wrapper,
    Other,
}

/// Which macros are defined is a guess from the program's own text, since only its build knows.
struct Macros(FxHashMap<Vec<u8>, Macro>);

/// From one `#if` to its `#endif`.
struct Group {
    /// For each branch: where its directive is in the text, and how much code came before it.
    branches: Vec<(Range<usize>, usize)>,
    taken: Option<usize>,
}

/// Offsets stay as they are. A program with no conditional is left alone.
pub fn simplify(dialect: Dialect, texts: &mut [Cow<[u8]>]) {
    if !texts.iter().any(|text| text.contains_str("endif")) {
        return;
    }
    let own = (dialect == Dialect::Cpp).then_some("__cplusplus");
    let value = |name: &str| if name == "__cplusplus" { 201_703 } else { 1 };
    let known = PREDEFINED.into_iter().chain(own).map(|name| (name.into(), Macro::Number(value(name))));
    let mut macros = Macros(known.collect());
    // Headers come after the files that include them, and settings come before all.
    let mut order: Vec<usize> = (0..texts.len()).rev().collect();
    order.sort_by_cached_key(|&at| !texts[at].contains_str("#define HAVE_"));
    for at in order {
        for range in macros.blanks(dialect, &texts[at]) {
            texts[at].to_mut()[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }
}

impl Macros {
    fn blanks(&mut self, dialect: Dialect, text: &[u8]) -> Vec<Range<usize>> {
        let mut tokens = Vec::new();
        lex(dialect, text, 0, &mut tokens);
        let (mut blanks, mut code, mut groups) = (Vec::new(), Vec::<&Token>::new(), Vec::<Group>::new());
        let mut rest = &tokens[..];
        while let [first, later @ ..] = rest {
            if !is_directive(first) {
                code.push(first);
                rest = later;
                continue;
            }
            let length = later.iter().position(|it| it.word == END_OF_DIRECTIVE).unwrap_or(later.len());
            let (line, name) = (&later[..length], &first.word[1..]);
            let place = first.span.to(line.last().unwrap_or(first).span).range();
            rest = later.get(length + 1..).unwrap_or_default();
            let words = words(text, line);
            if name.starts_with("if") {
                groups.push(Group { branches: Vec::new(), taken: None });
            }
            let is_live = groups.iter().all(|it| it.taken.is_some_and(|at| at + 1 == it.branches.len()));
            match (name, groups.last_mut()) {
                ("if" | "ifdef" | "ifndef" | "elif" | "else", Some(group)) => {
                    let holds = match name {
                        "ifdef" | "ifndef" => {
                            words.first().is_some_and(|it| self.0.contains_key(*it)) == (name == "ifdef")
                        }
                        _ => name == "else" || self.value(&words) != 0,
                    };
                    group.taken = group.taken.or(holds.then_some(group.branches.len()));
                    group.branches.push((place, code.len()));
                }
                ("endif", Some(group)) => {
                    group.branches.push((place, code.len()));
                    if !group.is_whole(&code, next_code(rest)) {
                        group.resolve(&mut code, &mut blanks);
                    }
                    groups.pop();
                }
                ("define", _) if is_live => self.define(&words, line),
                ("undef", _) if is_live => drop(words.first().map(|name| self.0.remove(*name))),
                _ => {}
            }
        }
        for (at, token) in code.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Name) {
            let spans = match self.0.get(&text[token.span.range()]) {
                Some(Macro::Specifier) => vec![*token],
                Some(Macro::Wrapper) => wrapping(&code[at..]).unwrap_or_default(),
                _ if is_old_header(&code[at..]) => {
                    code[..at].iter().rev().take_while(|it| it.word == "*").copied().collect()
                }
                _ => continue,
            };
            blanks.extend(spans.iter().map(|token| token.span.range()));
        }
        blanks
    }

    fn define(&mut self, words: &[&[u8]], line: &[Token]) {
        let [name, body @ ..] = words else { return };
        let has_parameters = matches!(line, [a, b, ..] if b.word == "(" && a.span.end == b.span.start);
        let meaning = match body {
            [_, own, b")", given] if has_parameters && own == given => Macro::Wrapper,
            [_, _, b")", b"(", b")"] if has_parameters => Macro::Wrapper,
            _ if body.iter().all(|word| SPECIFIERS.iter().any(|it| it.as_bytes() == *word)) => {
                Macro::Specifier
            }
            [only] => number(only).map_or(Macro::Other, Macro::Number),
            _ => Macro::Other,
        };
        self.0.insert(name.to_vec(), meaning);
    }

    /// Of a condition. What it does not understand is 0.
    fn value(&self, words: &[&[u8]]) -> i64 {
        const LONGEST: usize = 400;
        for signs in [&["||"][..], &["&&"], &["==", "!=", "<", ">", "<=", ">="]] {
            let mut depth = 0;
            let is_split = |word: &&[u8]| {
                depth += i32::from(*word == b"(") - i32::from(*word == b")");
                depth == 0 && words.len() < LONGEST && signs.iter().any(|sign| sign.as_bytes() == *word)
            };
            let Some(at) = words.iter().position(is_split) else { continue };
            let (left, right) = (self.value(&words[..at]), self.value(&words[at + 1..]));
            return i64::from(match words[at] {
                b"||" => left != 0 || right != 0,
                b"&&" => left != 0 && right != 0,
                b"!=" => left != right,
                sign if left == right => sign.ends_with(b"="),
                sign => sign[0] == if left < right { b'<' } else { b'>' },
            });
        }
        match words {
            _ if words.len() >= LONGEST => 0,
            [b"!", rest @ ..] => i64::from(self.value(rest) == 0),
            [b"(", inner @ .., b")"] => self.value(inner),
            [b"defined", name] | [b"defined", b"(", name, b")"] => i64::from(self.0.contains_key(*name)),
            [only] => match self.0.get(*only) {
                Some(Macro::Number(value)) => *value,
                Some(_) => 1,
                None => number(only).unwrap_or(0),
            },
            _ => 0,
        }
    }
}

impl Group {
    /// Whether each branch is whole statements or declarations, which the grammar reads as they stand.
    fn is_whole(&self, code: &[&Token], next: Option<&Token>) -> bool {
        let is_branch_whole = |pair: &[(Range<usize>, usize)]| {
            let own = &code[pair[0].1..pair[1].1];
            let mut depth = 0;
            let stays_inside = own.iter().all(|token| {
                depth += nesting(token);
                depth >= 0
            });
            stays_inside
                && depth == 0
                && is_between_statements(own)
                && own.first().is_none_or(|it| it.word != "else")
        };
        is_between_statements(&code[..self.branches[0].1])
            && self.branches.windows(2).all(is_branch_whole)
            && next.is_none_or(|next| next.word != "else" && next.word != "{")
    }

    /// Leaves only the branch that is taken.
    fn resolve(&self, code: &mut Vec<&Token>, blanks: &mut Vec<Range<usize>>) {
        let ((first, start), (last, _)) = (&self.branches[0], &self.branches[self.branches.len() - 1]);
        let Some([(opening, from), (closing, to), ..]) = self.taken.map(|at| &self.branches[at..]) else {
            code.truncate(*start);
            return blanks.push(first.start..last.end);
        };
        code.truncate(*to);
        code.drain(start..from);
        blanks.extend([first.start..opening.end, closing.start..last.end]);
    }
}

fn is_directive(token: &Token) -> bool {
    token.kind == TokenKind::Directive && token.word.starts_with('#')
}

fn next_code(tokens: &[Token]) -> Option<&Token> {
    let mut is_inside = false;
    tokens.iter().find(|token| {
        let was_inside = is_inside || is_directive(token);
        is_inside = was_inside && token.word != END_OF_DIRECTIVE;
        !was_inside
    })
}

/// With each number in one piece.
fn words<'t>(text: &'t [u8], line: &[Token]) -> Vec<&'t [u8]> {
    let is_one =
        |a: &Token, b: &Token| [a.kind, b.kind] == [TokenKind::Number; 2] && a.span.end == b.span.start;
    line.chunk_by(is_one).map(|word| &text[word[0].span.to(word[word.len() - 1].span).range()]).collect()
}

fn number(word: &[u8]) -> Option<i64> {
    word.to_str().ok()?.trim_end_matches(['L', 'U', 'l', 'u']).parse().ok()
}

fn is_symbol(token: &Token, any_of: &[&str]) -> bool {
    token.kind == TokenKind::Symbol && any_of.contains(&&*token.word)
}

fn nesting(token: &Token) -> i32 {
    i32::from(is_symbol(token, &["(", "{"])) - i32::from(is_symbol(token, &[")", "}"]))
}

fn is_between_statements(before: &[&Token]) -> bool {
    let is_case = || before.iter().rev().take(6).any(|it| it.word == "case" || it.word == "default");
    before.last().is_none_or(|last| is_symbol(last, &[";", "{", "}"]) || is_symbol(last, &[":"]) && is_case())
}

/// Of `NAME((…))`, the name and the outer brackets.
fn wrapping<'t>(code: &[&'t Token]) -> Option<Vec<&'t Token>> {
    let [name, outer, inner, ..] = code else { return None };
    let mut depth = 0;
    let mut inside = code[1..].iter().filter(|_| outer.word == "(" && inner.word == "(").take(1000);
    let closing = inside.find(|token| {
        depth += nesting(token);
        depth == 0
    })?;
    Some(vec![name, outer, closing])
}

/// As in `name(a, b) int a, b; {`.
fn is_old_header(code: &[&Token]) -> bool {
    let [_, open, rest @ ..] = code else { return false };
    if open.word != "(" {
        return false;
    }
    let names = rest.iter().take_while(|it| it.kind == TokenKind::Name || is_symbol(it, &[","])).count();
    let [close, first, declared @ ..] = &rest[names..] else { return false };
    let end = || declared.iter().take(200).position(|it| is_symbol(it, &["{", "}", "="]));
    close.word == ")"
        && matches!(first.kind, TokenKind::Name | TokenKind::Keyword)
        && end().is_some_and(|end| end > 0 && declared[end].word == "{" && declared[end - 1].word == ";")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(text: &str) -> String {
        let mut texts = [Cow::Borrowed(text.as_bytes())];
        simplify(Dialect::C, &mut texts);
        assert_eq!(texts[0].len(), text.len());
        texts[0].to_str_lossy().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_conditional_that_cuts_a_statement_leaves_the_branch_that_is_taken() {
        let text =
            "#define N 12\n#if !defined(N) || N < 3\nif (a) {\n#elif N >= 12\nif (b) {\n#else\n{\n#endif\n}";
        assert_eq!(simplified(text), "#define N 12 if (b) { }");
        assert_eq!(simplified("x = a\n#ifdef B\n+ b\n#endif\n;"), "x = a ;");
    }

    #[test]
    fn a_conditional_of_whole_statements_stays() {
        assert_eq!(simplified("#ifdef A\na();\n#else\nb();\n#endif\n"), "#ifdef A a(); #else b(); #endif");
    }

    #[test]
    fn old_headers_become_ones_that_the_grammar_reads() {
        let head = "#if 1\n#define local static\n#define OF(list) list\n#endif\n";
        let text = format!("{head}local char *f OF((int n));\nlocal char *f(n) int n; {{}}");
        assert!(simplified(&text).ends_with("#endif char *f (int n) ; char f(n) int n; {}"));
    }
}
