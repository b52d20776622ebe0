//! Mends for the syntax errors in Python that take more than one word: indentation, and other languages' habits.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use faultlens_core::{CompilerMessage, Program, Replacement, Span};

use super::Python;
use super::tokens::lexer::{ASKEW, DEDENT, INDENT};
use crate::editing::Layout;
use crate::lexing::END_OF_LINE;
use crate::mending::{Mend, Mending, respelling, retyped, spelling_distance};
use crate::spelling;
use crate::tokens::{TokenKind, TokenList, UNDECLARED};

/// The texts of two tokens, and what was meant by them.
const PAIRS: [(&str, &str, &str); 9] = [
    ("else", "if", "elif"),
    ("&", "&", "and"),
    ("|", "|", "or"),
    ("+", "+", " += 1"),
    ("-", "-", " -= 1"),
    ("=", ">", ">="),
    ("=", "<", "<="),
    ("<", ">", "!="),
    ("==", "=", "=="),
];
const STARTERS: [&str; 11] =
    ["if", "elif", "else", "for", "while", "def", "return", "import", "try", "except", "class"];
/// How many tokens on each side of an error are looked at.
const REACH: usize = 120;

impl Mending for Python {
    fn mends(&self, program: &Program, list: &TokenList, _error: &CompilerMessage, at: usize) -> Vec<Mend> {
        let Some(last) = list.tokens.len().checked_sub(1) else { return Vec::new() };
        let (mut mender, line) = (Mender { program, list, mends: Vec::new() }, list.line_of(at.min(last)));
        let earlier = list.line_of(line.start.saturating_sub(1)).start;
        for index in earlier.max(at.saturating_sub(REACH))..line.end.min(at + REACH) {
            mender.habits(index);
        }
        mender.margins(line.start);
        mender.margins(earlier);
        mender.whole_file(line.start);
        mender.quotes(line);
        mender.mends
    }

    fn slips(&self, program: &Program, list: &TokenList, at: usize) -> Vec<Replacement> {
        let span = list.tokens[at].span;
        let with =
            |texts: &[&str]| texts.iter().map(|text| Replacement::new(span, *text)).collect::<Vec<_>>();
        let mut slips = match list.word(at) {
            "elif" => with(&["else if"]),
            "and" => with(&["&&"]),
            "or" => with(&["||"]),
            "==" => with(&["="]),
            "\">" => with(&[""]),
            ":" => with(&["\u{ff1a}", ""]),
            _ => Vec::new(),
        };
        let line = list.line_of(at);
        if let Some(close) =
            line.clone().rfind(|&it| list.word(it) == ")").filter(|_| list.word(at) == "print")
        {
            let inside = program.text(list.tokens[at + 1].span.after().to(list.tokens[close].span.before()));
            slips.push(Replacement::new(span.to(list.tokens[close].span), cat!["print ", inside]));
        }
        if at == line.start {
            let (margin, old) = margin(program, span);
            let others = [
                cat![old, " "],
                cat![old, "    "],
                old[old.len().min(1)..].into(),
                old[old.len().min(4)..].into(),
                old.replace("    ", "\t").into(),
            ];
            slips.extend(others.map(|other| Replacement::new(margin, other)));
        }
        slips
    }
}

/// The indentation before a token that starts its line.
fn margin(program: &Program, span: Span) -> (Span, &[u8]) {
    let lead = Layout(program).lead(span);
    let blanks = &lead[lead.trim_end_with(|it| it == ' ' || it == '\t').len()..];
    (Span { start: span.start - blanks.len() as u32, ..span.before() }, blanks)
}

struct Mender<'a> {
    program: &'a Program,
    list: &'a TokenList,
    mends: Vec<Mend>,
}

impl<'a> Mender<'a> {
    fn span(&self, index: usize) -> Span {
        self.list.tokens[index].span
    }

    fn text(&self, index: usize) -> &'a [u8] {
        self.list.tokens.get(index).map_or(b"", |token| self.program.text(token.span))
    }

    fn offer(&mut self, kind: &'static str, mut replacements: Vec<Replacement>) {
        replacements.retain(|change| self.program.text(change.span) != change.text);
        replacements.sort_by_key(|change| change.span);
        self.mends.extend((!replacements.is_empty()).then(|| Mend::new(kind, replacements)));
    }

    fn rewrite(&mut self, kind: &'static str, at: Range<usize>, text: &str) {
        let change = spelling::write(self.program, self.list, at, text.as_bytes());
        self.offer(kind, change.into_iter().collect());
    }

    /// The first token of each statement that starts a line, in the file of token `index`.
    fn starts(&self, index: usize) -> impl Iterator<Item = usize> + use<'a> {
        let (list, file) = (self.list, self.span(index).file);
        (0..list.tokens.len()).filter(move |&at| {
            let token = &list.tokens[at];
            token.starts_line
                && token.span.file == file
                && matches!(list.word(at.wrapping_sub(1)), "" | END_OF_LINE | INDENT | DEDENT | ASKEW)
        })
    }

    fn habits(&mut self, index: usize) {
        let (text, next) = (self.text(index), self.text(index + 1));
        for (.., meant) in PAIRS.iter().filter(|pair| (pair.0.as_bytes(), pair.1.as_bytes()) == (text, next))
        {
            self.rewrite("translate an operator", index..index + 2, meant);
        }
        let token = &self.list.tokens[index];
        if text == b"!" {
            self.rewrite("translate an operator", index..index + 1, "not");
        }
        if token.word == END_OF_LINE {
            for ending in [":", ")", "):", "]", "))"] {
                self.offer(
                    if ending == ":" { "add a colon" } else { "close the line" },
                    vec![Replacement::new(token.span, ending)],
                );
            }
        }
        if token.starts_line && token.word == UNDECLARED {
            for meant in STARTERS.into_iter().filter(|meant| spelling_distance(text, meant.as_bytes()) <= 2.0)
            {
                self.mends.push(respelling(
                    "respell a keyword",
                    self.program,
                    self.list,
                    &[index],
                    meant.as_bytes(),
                ));
            }
        }
        if token.kind == TokenKind::Number && next.first().is_some_and(|&byte| byte == b'(') {
            self.offer("multiply", vec![Replacement::new(token.span.after(), "*")]);
        }
    }

    /// Python 2's statement, as a call.
    fn bracketed_print(&self, index: usize) -> Option<[Replacement; 2]> {
        let end =
            (index..self.list.tokens.len()).find(|&at| matches!(self.list.word(at), END_OF_LINE | ";"))?;
        let is_statement =
            self.list.word(index) == "print" && self.list.word(index + 1) != "(" && end > index + 1;
        let last = self.span(end - 1);
        let close = if self.list.word(end - 1) == "," { " end=\" \")" } else { ")" };
        is_statement.then(|| {
            [
                Replacement::new(self.span(index).after().to(self.span(index + 1).before()), "("),
                Replacement::new(last.after(), close),
            ]
        })
    }

    /// Habits that a file has throughout.
    fn whole_file(&mut self, index: usize) {
        let all = 0..self.list.tokens.len();
        let prints =
            all.clone().filter(|&at| self.list.word(at) == "print").filter_map(|at| self.bracketed_print(at));
        self.offer("call print", prints.flatten().collect());
        let strays = all.filter(|&at| self.list.tokens[at].kind == TokenKind::Stray);
        let plain = strays.filter_map(|at| Some(Replacement::new(self.span(at), retyped(self.text(at))?)));
        self.offer("retype a character", plain.collect());
        for width in [4, 8] {
            let margins = self.starts(index).map(|at| margin(self.program, self.span(at)));
            let spaced =
                margins.map(|(span, old)| Replacement::new(span, old.replace("\t", " ".repeat(width))));
            self.offer("replace tabs", spaced.collect());
        }
    }

    /// The line of token `start`, alone or with those that belong with it, moved to each likely margin.
    fn margins(&mut self, start: usize) {
        let margin_of = |at: usize| margin(self.program, self.list.tokens[at].span);
        let (earlier, later): (Vec<_>, Vec<_>) = self.starts(start).partition(|&at| at < start);
        let (span, old) = margin_of(start);
        let above = earlier.last().map_or(&b""[..], |&at| margin_of(at).1);
        let step =
            earlier.iter().chain(&later).map(|&at| margin_of(at).1).find(|it| it.len() > 1 || *it == b"\t");
        let deeper = cat![above, step.unwrap_or(b"    ")];
        let below = later.get(1).map(|&at| margin_of(at).1);
        let mut choices: Vec<BString> =
            earlier.iter().rev().take(40).map(|&at| margin_of(at).1.into()).collect();
        choices.extend([deeper.clone(), "".into()].into_iter().chain(below.map(BString::from)));
        choices.sort();
        choices.dedup();
        let block: Vec<_> =
            later.iter().map(|&at| margin_of(at)).take_while(|(_, it)| it.starts_with(old)).collect();
        let body = 1 + block.iter().skip(1).take_while(|(_, it)| it.len() > old.len()).count();
        for new in choices.iter().filter(|new| **new != old).take(12) {
            let traits = vec![
                ("as above", f32::from(*new == above)),
                ("as below", f32::from(below == Some(new))),
                ("one deeper", f32::from(*new == deeper)),
                ("columns moved", (new.len().abs_diff(old.len()) as f32).ln_1p()),
            ];
            for (kind, count) in
                [("indent a line", 1), ("indent a body", body), ("indent a block", block.len())]
            {
                let moved = block
                    .iter()
                    .take(count)
                    .map(|(span, it)| Replacement::new(*span, cat![new, it[old.len()..]]));
                if count > 1 || kind == "indent a line" && !block.is_empty() {
                    self.mends.push(Mend { kind, replacements: moved.collect(), traits: traits.clone() });
                }
            }
        }
        if self.list.tokens[..start]
            .iter()
            .rfind(|it| it.kind != TokenKind::Directive)
            .is_some_and(|it| it.word == ":")
        {
            let line = cat![deeper, "pass", self.program.file(span).line_end()];
            self.offer("fill an empty block", vec![Replacement::new(span.before(), line)]);
        }
    }

    fn quotes(&mut self, line: Range<usize>) {
        let count = |kind| line.clone().filter(|&at| self.list.tokens[at].kind == kind).count();
        if count(TokenKind::OpenQuote) == count(TokenKind::CloseQuote) {
            return;
        }
        let opened =
            line.clone().find(|&at| self.list.tokens[at].kind == TokenKind::OpenQuote).unwrap_or(line.start);
        let Some(&quote) = self.text(opened).last() else { return };
        for at in (line.start + 1..line.end).take(REACH) {
            let (span, text) = (self.span(at), self.text(at));
            if matches!(text, b")" | b"," | b":" | b"]" | b"%") || self.list.word(at) == END_OF_LINE {
                self.offer("close a quote", vec![Replacement::new(span.before(), [quote])]);
            } else if matches!(text, b"(" | b"=") {
                self.offer("open a quote", vec![Replacement::new(span.after(), [quote])]);
            } else if matches!(text, b"'" | b"\"") {
                self.offer(
                    "swap a quote",
                    vec![Replacement::new(span, if text == b"'" { "\"" } else { "'" })],
                );
                self.offer("escape a quote", vec![Replacement::new(span.before(), "\\")]);
            }
        }
    }
}
