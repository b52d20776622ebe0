//! Which names are in scope, and the word that each has.

use super::frames::Bracket;
use super::{FIELD, Resolver, Sort, is_callable};
use crate::c::tokens::library;
use crate::tokens::{Binding, TokenKind};

impl Resolver<'_> {
    pub(super) fn declaration(&self, index: usize) -> Option<usize> {
        self.declared.get(self.text(index))?.last().copied()
    }

    pub(super) fn look_up(&mut self, index: usize) {
        if let Some(declaration) = self.declaration(index) {
            self.tokens[index].word = self.tokens[declaration].word.clone();
        } else if let Some(&member) = self.fields.get(self.text(index)).filter(|_| self.is_cpp()) {
            self.tokens[index].word = self.tokens[member].word.clone();
        } else {
            self.look_up_in_library(index);
        }
    }

    fn look_up_in_library(&mut self, index: usize) {
        if let Some((name, _)) = library::find(self.dialect, self.text(index)) {
            (self.tokens[index].word, self.tokens[index].kind) = (name.into(), TokenKind::Library);
        }
    }

    pub(super) fn number(&mut self, index: usize, (sort, numbers): Sort) {
        let count = self.counts.entry(sort).or_default();
        self.tokens[index].word = format!("{sort}{}", *count % numbers).into();
        *count += 1;
        self.bindings.push(Binding { token: index, end: usize::MAX });
    }

    pub(super) fn declare(&mut self, index: usize, sort: Sort) {
        if self.text(index) == b"main" {
            return (self.tokens[index].word, self.tokens[index].kind) = ("main".into(), TokenKind::Library);
        }
        if is_callable(sort.0)
            && self.declaration(index).is_some_and(|earlier| is_callable(self.word(earlier)))
        {
            return self.look_up(index);
        }
        self.scope.push((self.bindings.len(), sort));
        self.number(index, sort);
        self.declared.entry(self.text(index)).or_default().push(index);
    }

    pub(super) fn field(&mut self, index: usize) {
        match self.fields.get(self.text(index)) {
            Some(&first) => self.tokens[index].word = self.tokens[first].word.clone(),
            None if self.frame.bracket == Bracket::Fields => {
                self.fields.insert(self.text(index), index);
                self.number(index, FIELD);
            }
            None if self.is_cpp() => self.look_up_in_library(index),
            None => {}
        }
    }

    pub(super) fn leave_scope(&mut self, mark: usize, index: usize) {
        for (binding, (sort, _)) in self.scope.split_off(mark.min(self.scope.len())) {
            self.bindings[binding].end = index;
            self.declared.entry(self.text(self.bindings[binding].token)).or_default().pop();
            *self.counts.entry(sort).or_default() -= 1;
        }
    }
}
