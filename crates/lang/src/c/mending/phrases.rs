//! Habits from mathematics and other languages, and slips that take two changes to undo.

use faultlens_core::Replacement;

use super::Mender;
use crate::tokens::TokenKind;

/// Pairs of words, and what was meant by them.
const PAIRS: [(&str, &str, &str); 7] = [
    ("=", ">", ">="),
    ("=", "<", "<="),
    ("=", "!", "!="),
    ("<", ">", "!="),
    ("==", "=", "=="),
    ("!=", "=", "!="),
    ("=", "<=", "<="),
];
const WORDS: [(&str, &str); 5] =
    [("and", "&&"), ("or", "||"), ("not", "!"), ("mod", "%"), ("elif", "else if")];
/// How far before an `else` its `if` is looked for.
const ELSE_REACH: usize = 200;

impl Mender<'_> {
    pub(super) fn phrases(&mut self) {
        for index in self.near.clone() {
            let (word, next) = (self.word(index), self.word(index + 1));
            for (.., meant) in PAIRS.iter().filter(|pair| (pair.0, pair.1) == (word, next)) {
                self.rewrite("reorder an operator", index..index + 2, meant);
            }
            let text = self.text(index);
            for (_, meant) in WORDS.iter().filter(|(old, _)| old.as_bytes() == text) {
                self.rewrite("translate a word", index..index + 1, meant);
            }
            match word {
                "if" | "while" | "switch" => {
                    self.enclose_condition(index);
                    self.compare_throughout(index);
                }
                "for" => self.separate_clauses(index),
                "^" => self.expand_power(index),
                "[" if next == "]" => self.fill_size(index),
                "=" => self.turn_round(index),
                "else" => self.gather_branch(index),
                "(" if self.is(index.wrapping_sub(1), TokenKind::Name) => self.call(index),
                _ => {}
            }
            self.join(index);
            self.split_factor(index);
        }
        let arrows = self.near.clone().filter(|&index| self.word(index) == "->");
        let dots = self.near.clone().filter(|&index| self.word(index) == ".");
        for (all, new) in [(arrows.collect::<Vec<_>>(), "."), (dots.collect(), "->")] {
            let replacements = all.into_iter().map(|index| Replacement::new(self.token(index).span, new));
            self.offer("change every access", replacements.collect::<Vec<_>>());
        }
    }

    fn enclose_condition(&mut self, keyword: usize) {
        let line = self.list.line_of(keyword);
        let ends_condition = |&end: &usize| {
            end == line.end
                || self.word(end) == "{"
                || self.is(end, TokenKind::Keyword)
                || self.is(end, TokenKind::Library)
        };
        for end in (keyword + 2..=line.end).filter(ends_condition).take(3).collect::<Vec<_>>() {
            self.offer("enclose a condition", [self.before(keyword + 1, "("), self.after(end - 1, ")")]);
        }
    }

    /// `if (a = 0 && b = 0)`
    fn compare_throughout(&mut self, keyword: usize) {
        let condition = keyword..self.closer(keyword + 1).unwrap_or(keyword);
        let signs: Vec<_> =
            condition.filter(|&index| self.word(index) == "=").map(|index| self.after(index, "=")).collect();
        if signs.len() > 1 {
            self.offer("compare throughout", signs);
        }
    }

    /// `for (i = 0, i < n, i++)`
    fn separate_clauses(&mut self, keyword: usize) {
        let end = self.closer(keyword + 1).unwrap_or(keyword);
        let wrong: Vec<_> = (keyword..end).filter(|&index| matches!(self.word(index), "," | ":")).collect();
        if let [first, second] = wrong[..] {
            self.offer(
                "separate the clauses",
                [first, second].map(|index| Replacement::new(self.token(index).span, ";")),
            );
        }
    }

    /// `r^2`
    fn expand_power(&mut self, caret: usize) {
        let Some(last) = caret.checked_sub(1).filter(|_| caret + 1 < self.list.tokens.len()) else { return };
        let first = match self.word(last) {
            ")" => (self.near.start..last)
                .rfind(|&open| self.word(open) == "(" && self.closer(open) == Some(last)),
            _ => Some(last),
        };
        let Some(first) = first else { return };
        let (base, power) = (self.text_of(first..caret), self.text(caret + 1));
        if let &[digit @ b'2'..=b'4'] = power {
            self.rewrite("multiply out", first..caret + 2, vec![base; usize::from(digit - b'0')].join(&b'*'));
        }
        self.rewrite("call pow", first..caret + 2, [b"pow(", base, b",", power, b")"].concat());
    }

    fn fill_size(&mut self, open: usize) {
        for size in ["100", "1000"] {
            self.offer("give a size", [self.after(open, size)]);
        }
    }

    /// `a + b = c`
    fn turn_round(&mut self, equals: usize) {
        let line = self.list.line_of(equals);
        if equals > line.start && equals + 2 < line.end && self.word(line.end - 1) == ";" {
            let (left, right) = (self.text_of(line.start..equals), self.text_of(equals + 1..line.end - 1));
            let middle = self
                .program
                .text(self.token(equals - 1).span.after().to(self.token(equals + 1).span.before()));
            self.rewrite(
                "turn an assignment round",
                line.start..line.end - 1,
                [right, middle, left].concat(),
            );
        }
    }

    /// An `else` cut off from its `if` by a stray `;`, or by statements that were meant to be one branch.
    fn gather_branch(&mut self, word: usize) {
        let keywords =
            (word.saturating_sub(ELSE_REACH)..word).rev().filter(|&index| self.word(index) == "if");
        for keyword in keywords.take(3).collect::<Vec<_>>() {
            let Some(close) = self.closer(keyword + 1).filter(|&close| close + 1 < word) else { continue };
            match self.word(close + 1) {
                ";" => self.rewrite("drop an empty branch", close + 1..close + 2, ""),
                "{" => {}
                _ => self.offer("gather a branch", [self.after(close, " {"), self.after(word - 1, " }")]),
            }
        }
    }

    /// A call with an argument too few, or an array indexed with parentheses.
    fn call(&mut self, open: usize) {
        let Some(close) = self.closer(open).filter(|&close| self.word(close) == ")") else { return };
        let swap = |index: usize, text| Replacement::new(self.token(index).span, text);
        self.offer("index with brackets", [swap(open, "["), swap(close, "]")]);
        if self.word(close + 1) == ")" && self.word_before(open - 1) == "," {
            // The result of a procedure is being printed.
            let line = self.list.line_of(open);
            if self.is(line.start, TokenKind::Library) && line.contains(&(close + 1)) {
                self.rewrite("keep the inner call", line.start..close + 2, self.text_of(open - 1..close + 1));
            }
        }
        if open != self.at + 1 {
            return;
        }
        for token in self.list.visible(open).take(12) {
            let name = self.program.text(token.span);
            if close > open + 1 {
                self.offer("add a last argument", [self.after(close - 1, [b",", name].concat())]);
                self.offer("add a first argument", [self.after(open, [name, b","].concat())]);
            }
        }
        if close > open + 1 {
            self.offer("add a last argument", [self.after(close - 1, ",0")]);
        }
    }

    /// `size of` and `< =`
    fn join(&mut self, index: usize) {
        let Some(next) = self.list.tokens.get(index + 1).filter(|next| !next.starts_line) else { return };
        let gap = self.token(index).span.after().to(next.span.before());
        let is_alike = self.is(index, TokenKind::Symbol) == (next.kind == TokenKind::Symbol);
        if is_alike && gap.start < gap.end {
            self.offer("join two words", [Replacement::new(gap, "")]);
        }
    }

    /// `4ac`
    fn split_factor(&mut self, index: usize) {
        let is_letter = |at: usize| self.is(at, TokenKind::Number) && self.text(at)[0].is_ascii_alphabetic();
        if is_letter(index) && !is_letter(index.wrapping_sub(1)) {
            let letters: Vec<_> =
                (index..).take_while(|&at| is_letter(at)).map(|at| self.before(at, "*")).collect();
            self.offer("multiply by a name", [letters[0].clone()]);
            self.offer("multiply by each letter", letters);
        }
    }
}
