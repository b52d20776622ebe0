//! Gives each of a program's own names a word such as `int2`: the third `int` in scope.
//!
//! This follows braces and declarations loosely, with no syntax tree, so a mistake changes few other words.

use faultlens_core::Program;
use rustc_hash::FxHashMap;

use super::library;
use crate::tokens::{Binding, Token, TokenKind, UNDECLARED};

/// A sort of name, and how many numbers it has before they repeat.
type Sort = (&'static str, usize);

const OBJECT: Sort = ("object", 8);
/// Keeps the search for a name quick in an absurd program.
const MOST_IN_SCOPE: usize = 2000;

struct Resolver<'a> {
    texts: Vec<&'a [u8]>,
    tokens: &'a mut [Token],
    bindings: Vec<Binding>,
    /// The bindings in scope, each with its sort and the depth of braces at which it ends.
    scope: Vec<(usize, &'static str, usize)>,
    /// Classes, methods and fields, which can be used before they are declared.
    members: FxHashMap<&'a [u8], usize>,
}

pub fn resolve(program: &Program, tokens: &mut [Token]) -> Vec<Binding> {
    let texts = tokens.iter().map(|token| program.text(token.span)).collect();
    let mut resolver =
        Resolver { texts, tokens, bindings: Vec::new(), scope: Vec::new(), members: FxHashMap::default() };
    // For each open brace, whether it is a class's.
    let (mut braces, mut is_class, mut brackets) = (Vec::new(), false, 0usize);
    // The sort of the declaration under way, and how many brackets were open at it.
    let mut declaring: Option<(Sort, usize)> = None;
    for at in 0..resolver.tokens.len() {
        match &*resolver.tokens[at].word.clone() {
            "(" | "[" => brackets += 1,
            ")" | "]" => brackets = brackets.saturating_sub(1),
            "class" | "interface" | "enum" => is_class = true,
            word @ ("{" | "}" | ";") => {
                match word {
                    "{" => braces.push(std::mem::take(&mut is_class)),
                    "}" => drop(braces.pop()),
                    _ => {}
                }
                if word == "}" || word == ";" && brackets == 0 {
                    resolver.leave(braces.len(), at + 1);
                }
                (declaring, brackets) = (None, if word == ";" { brackets } else { 0 });
            }
            UNDECLARED => {
                let continued = declaring.filter(|(_, depth)| {
                    *depth == brackets
                        && resolver.text(at.wrapping_sub(1)) == b","
                        && matches!(resolver.text(at + 1), b"=" | b"," | b";")
                });
                match resolver.declared_sort(at).or(continued.map(|(sort, _)| sort)) {
                    Some(sort) => {
                        declaring = Some((sort, brackets));
                        // A parameter or a loop's variable lasts until the end of the block after it.
                        resolver.declare(at, sort, braces.len() + usize::from(brackets > 0));
                        if brackets == 0 && braces.last().is_none_or(|is_class| *is_class) {
                            resolver.members.entry(resolver.texts[at]).or_insert(at);
                        }
                    }
                    None => resolver.look_up(at),
                }
            }
            _ => {}
        }
    }
    resolver.finish()
}

impl<'a> Resolver<'a> {
    /// Empty past either end.
    fn text(&self, at: usize) -> &'a [u8] {
        self.texts.get(at).copied().unwrap_or_default()
    }

    /// The sort of the name at `at`, if this declares it.
    fn declared_sort(&self, at: usize) -> Option<Sort> {
        let before = self.tokens[..at].last()?;
        let (ty, after) = (self.text(at - 1), self.text(at + 1));
        let is_generic = ty.starts_with(b">")
            && ty.ends_with(b">")
            && matches!(self.text(at.wrapping_sub(2)), [b'A'..=b'Z' | b']' | b'?', ..])
            && matches!(after, b"=" | b";" | b"," | b":" | b"(" | b")")
            && self.texts[at.saturating_sub(12)..at].contains(&&b"<"[..]);
        let is_class =
            matches!(before.kind, TokenKind::Name | TokenKind::Library) && !self.tokens[at].starts_line;
        let sort = match ty {
            b"class" | b"interface" | b"enum" | b"record" => return Some(("type", 4)),
            _ if after == b"->" && ty != b"case" || self.is_lambda_parameter(at) => return Some(OBJECT),
            b"int" | b"short" | b"byte" | b"Integer" => ("int", 12),
            b"long" | b"Long" => ("long", 5),
            b"double" | b"float" | b"Double" => ("double", 6),
            b"char" => ("char", 3),
            b"boolean" => ("flag", 3),
            b"String" => ("text", 4),
            b"Scanner" | b"BufferedReader" => ("reader", 1),
            b"]" if self.text(at.wrapping_sub(2)) == b"[" => ("array", 6),
            b"void" | b"..." => OBJECT,
            _ if is_class || is_generic => OBJECT,
            _ => return None,
        };
        Some(match after {
            b"(" => ("function", 6),
            b"[" => ("array", 6),
            _ => sort,
        })
    }

    /// As in `(a, b) -> …`.
    fn is_lambda_parameter(&self, at: usize) -> bool {
        let close = (at + 1..at + 6).step_by(2).find(|&next| self.text(next) != b",");
        matches!(self.text(at.wrapping_sub(1)), b"(" | b",")
            && close.is_some_and(|close| self.text(close) == b")" && self.text(close + 1) == b"->")
    }

    fn declare(&mut self, at: usize, (sort, numbers): Sort, depth: usize) {
        if self.text(at) == b"main" || self.scope.len() >= MOST_IN_SCOPE {
            return;
        }
        let earlier = self.scope.iter().filter(|(_, other, _)| *other == sort).count();
        self.tokens[at].word = format!("{sort}{}", earlier % numbers).into();
        self.scope.push((self.bindings.len(), sort, depth));
        self.bindings.push(Binding { token: at, end: usize::MAX });
    }

    fn leave(&mut self, depth: usize, end: usize) {
        let (bindings, is_more) =
            (&mut self.bindings, self.texts.get(end).is_some_and(|next| *next == b"else"));
        while let Some((binding, ..)) = self.scope.pop_if(|(.., own)| *own > depth + usize::from(is_more)) {
            bindings[binding].end = end;
        }
    }

    fn look_up(&mut self, at: usize) {
        let mut visible = self.scope.iter().rev().map(|(binding, ..)| self.bindings[*binding].token);
        if let Some(own) = visible
            .find(|&own| self.texts[own] == self.texts[at])
            .filter(|_| self.text(at.wrapping_sub(1)) != b".")
        {
            self.tokens[at].word = self.tokens[own].word.clone();
        }
    }

    fn finish(self) -> Vec<Binding> {
        for at in 0..self.tokens.len() {
            if self.tokens[at].word != UNDECLARED {
                continue;
            }
            let (text, is_member) = (self.text(at), self.text(at.wrapping_sub(1)) == b".");
            let known = library::find(text).filter(|name| {
                is_member || name.starts_with(char::is_uppercase) || matches!(*name, "main" | "var")
            });
            match (known, self.members.get(text)) {
                (Some(name), own) if is_member || own.is_none() || name == "main" => {
                    (self.tokens[at].kind, self.tokens[at].word) = (TokenKind::Library, name.into())
                }
                (_, Some(&own)) => self.tokens[at].word = self.tokens[own].word.clone(),
                _ if is_member => self.tokens[at].word = "<member>".into(),
                _ if text[0].is_ascii_uppercase() => self.tokens[at].word = "<class>".into(),
                _ => {}
            }
        }
        self.bindings
    }
}
