//! Errors that show at a use of a name, and lie in its declaration.

use faultlens_core::Replacement;

use super::Mender;
use crate::tokens::TokenKind;

const MOST_NAMES: usize = 6;

impl Mender<'_> {
    pub(super) fn declarations(&mut self) {
        let line = self.list.line_of(self.at);
        let mut uses: Vec<_> = self
            .near
            .clone()
            .filter(|index| line.contains(index) && self.is(*index, TokenKind::Name))
            .collect();
        uses.sort_by_key(|index| index.abs_diff(self.at));
        for index in uses.into_iter().take(MOST_NAMES) {
            let earlier =
                self.list.visible(index).find(|token| self.program.text(token.span) == self.text(index));
            let Some(declared) = earlier.map(|token| self.list.index_at(token.span)) else { continue };
            if self.word(declared + 1) == "(" {
                self.match_prototype(declared);
            } else {
                self.reshape(declared, index);
                self.undeclare(declared, index);
            }
        }
    }

    /// How many pairs of square brackets follow a name, and the token after them.
    fn indices(&self, name: usize) -> (usize, usize) {
        let next =
            |&open: &usize| self.closer(open).filter(|_| self.word(open) == "[").map(|close| close + 1);
        std::iter::successors(Some(name + 1), next).enumerate().last().unwrap_or_default()
    }

    fn reshape(&mut self, declared: usize, used: usize) {
        let ((has, end), (wants, _)) = (self.indices(declared), self.indices(used));
        if wants > has {
            let size = if has > 0 {
                self.text_of(declared + 1..end).split_inclusive(|&byte| byte == b']').next()
            } else {
                None
            };
            self.offer(
                "declare as an array",
                [self.after(end - 1, size.unwrap_or(b"[100]").repeat(wants - has))],
            );
            self.offer("declare as a pointer", [self.before(declared, "*")]);
        } else if wants == 0 && has > 0 {
            self.rewrite("declare as one value", declared + 1..end, "");
        }
        let is_statement = |&index: &usize| self.is(index, TokenKind::Keyword) || self.word(index) == ";";
        let kind = (self.list.line_of(declared).start..declared).rfind(is_statement);
        if let Some(kind) = kind.filter(|&kind| matches!(self.word(kind), "float" | "double")) {
            self.rewrite("declare as an integer", kind..kind + 1, "int");
        }
    }

    /// Drops the first of two declarations of one name.
    fn undeclare(&mut self, declared: usize, used: usize) {
        let end = self.indices(declared).1;
        match (self.word_before(declared), self.word(end)) {
            _ if used != self.at => {}
            (",", "," | ";") => self.rewrite("drop a declaration", declared - 1..end, ""),
            (_, ",") => self.rewrite("drop a declaration", declared..end + 1, ""),
            _ => {}
        }
    }

    /// Gives a prototype the parameters of its function's definition.
    fn match_prototype(&mut self, prototype: usize) {
        let parameters = |name: usize| Some(name + 1..self.closer(name + 1)? + 1);
        let later =
            (prototype + 1..self.list.tokens.len()).filter(|&at| self.text(at) == self.text(prototype));
        let defined = later.filter_map(parameters).find(|list| self.word(list.end) == "{");
        if let Some((old, new)) = parameters(prototype).filter(|list| self.word(list.end) == ";").zip(defined)
        {
            let span = self.token(old.start).span.to(self.token(old.end - 1).span);
            self.offer("match a prototype", [Replacement::new(span, self.text_of(new))]);
        }
    }
}
