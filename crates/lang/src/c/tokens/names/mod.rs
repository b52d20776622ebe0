//! Gives each of a program's own names a word such as `int2`: the third `int` in scope.
//!
//! This follows brackets and declarations loosely, with no syntax tree, so a mistake on one line
//! changes few words on the others.

mod frames;
mod scope;

use faultlens_core::Program;
use rustc_hash::FxHashMap;

use super::lexer::END_OF_DIRECTIVE;
use super::library::{self, Holding};
use crate::c::Dialect;
use crate::tokens::{Binding, Token, TokenKind, UNDECLARED};
use frames::{Base, Bracket, Frame};

/// A sort of name, and how many numbers it has before they repeat.
type Sort = (&'static str, usize);

const FUNCTION: Sort = ("function", 6);
const PROCEDURE: Sort = ("procedure", 4);
const CONSTANT: Sort = ("constant", 6);
const TYPE: Sort = ("type", 2);
const FIELD: Sort = ("field", 6);

struct Resolver<'a> {
    dialect: Dialect,
    program: &'a Program,
    tokens: &'a mut [Token],
    bindings: Vec<Binding>,
    /// The bindings in scope, in order, with their sorts.
    scope: Vec<(usize, Sort)>,
    /// For each name, the tokens that declare it, the innermost last.
    declared: FxHashMap<&'a [u8], Vec<usize>>,
    /// Fields have names of their own, and no scope.
    fields: FxHashMap<&'a [u8], usize>,
    counts: FxHashMap<&'static str, usize>,
    frame: Frame,
    outer: Vec<Frame>,
}

pub fn is_callable(word: &str) -> bool {
    word.starts_with(FUNCTION.0) || word.starts_with(PROCEDURE.0)
}

pub fn resolve(dialect: Dialect, program: &Program, tokens: &mut [Token]) -> Vec<Binding> {
    let mut resolver = Resolver {
        dialect,
        program,
        tokens,
        bindings: Vec::new(),
        scope: Vec::new(),
        declared: FxHashMap::default(),
        fields: FxHashMap::default(),
        counts: FxHashMap::default(),
        frame: Frame::default(),
        outer: Vec::new(),
    };
    let (mut directive, mut type_end) = (None, 0);
    for index in 0..resolver.tokens.len() {
        match (resolver.tokens[index].kind, directive) {
            (TokenKind::Directive, _) if resolver.word(index) == END_OF_DIRECTIVE => directive = None,
            (TokenKind::Directive, None) => directive = Some(index),
            (TokenKind::Name, None) if index < type_end => resolver.look_up(index),
            (_, None) if index < type_end => {}
            (TokenKind::Name, None) if resolver.is_library_class(index) => {
                type_end = resolver.library_type(index)
            }
            (TokenKind::Name, Some(start)) => resolver.name_in_directive(start, index),
            (TokenKind::Name, None) => resolver.name(index),
            (TokenKind::Keyword, None) => resolver.keyword(index),
            (TokenKind::Symbol, None) => resolver.symbol(index),
            _ => {}
        }
    }
    // A function may be called before it is defined.
    for index in 0..resolver.tokens.len() {
        if resolver.word(index) == UNDECLARED && resolver.word(index + 1) == "(" {
            resolver.look_up(index);
        }
    }
    resolver.bindings
}

impl<'a> Resolver<'a> {
    /// Empty past either end.
    fn word(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.word)
    }

    fn word_before(&self, index: usize, distance: usize) -> &str {
        self.word(index.wrapping_sub(distance))
    }

    fn text(&self, index: usize) -> &'a [u8] {
        self.program.text(self.tokens[index].span)
    }

    fn is_cpp(&self) -> bool {
        self.dialect == Dialect::Cpp
    }

    fn is_library_class(&self, index: usize) -> bool {
        let is_taken = self.declaration(index).is_some() || matches!(self.word_before(index, 1), "." | "->");
        let is_used =
            self.word(index + 1) == "<" || !self.frame.expects_name || self.word_before(index, 1) == "::";
        self.is_cpp() && library::class(self.text(index)).is_some() && is_used && !is_taken
    }

    /// Takes in a type such as `vector<pair<int, int>>`, and returns the index after it.
    fn library_type(&mut self, index: usize) -> usize {
        self.look_up(index);
        let (mut end, mut depth, mut base) = (index + 1, 0, Base::Other);
        while depth > 0 || end == index + 1 && self.word(end) == "<" {
            match self.word(end) {
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "int" | "long" | "bool" => base = Base::Int,
                "char" => base = Base::Char,
                "double" | "float" => base = Base::Double,
                "" | ";" | "{" | "}" => break,
                _ => {}
            }
            end += 1;
        }
        let holding = library::class(self.text(index));
        self.start_declaration(match holding {
            Some(Holding::Text) => Base::Char,
            Some(Holding::Sequence) => base,
            _ => Base::Other,
        });
        self.frame.holds_many = holding != Some(Holding::Other);
        // In a cast, a construction or `string::npos`, no name follows.
        self.frame.expects_name = !matches!(self.word(end), "(" | "{" | "::");
        end
    }

    fn name_in_directive(&mut self, start: usize, index: usize) {
        if index == start + 1 && self.word(start) == "#define" {
            self.number(index, CONSTANT);
            // At the bottom, since a macro outlives the block that it is defined in.
            return self.declared.entry(self.text(index)).or_default().insert(0, index);
        }
        self.look_up(index);
        if self.word(index) == UNDECLARED {
            self.tokens[index].word = "<parameter>".into();
        }
    }

    fn name(&mut self, index: usize) {
        let (before, after) = (self.word_before(index, 1), self.word(index + 1));
        let starts_statement = matches!(before, "" | ";" | "{" | "}" | END_OF_DIRECTIVE);
        let name_follows =
            self.tokens.get(index + 1).is_some_and(|next| next.kind == TokenKind::Name && !next.starts_line);
        if matches!(before, "." | "->") {
            return self.field(index);
        }
        if self.is_cpp() && matches!(before, "struct" | "class" | "typename" | "using") && after != "::" {
            if self.declaration(index).is_none() {
                self.declare(index, TYPE);
            }
            return self.look_up(index);
        }
        if self.is_cpp() && (after == "::" || before == "namespace") {
            return self.look_up(index);
        }
        if matches!(before, "struct" | "union" | "enum") {
            return self.tokens[index].word = "<tag>".into();
        }
        if before == "goto" || (after == ":" && starts_statement && self.frame.bracket == Bracket::Block) {
            return self.tokens[index].word = "<label>".into();
        }
        let may_start_declaration =
            starts_statement || matches!(before, "(" | "," | "const" | "static" | "typedef");
        let is_call = after == "(";
        let follows_declarator = self.bindings.last().is_some_and(|last| last.token + 1 == index)
            && !self.tokens[index].starts_line
            && self.frame.base.is_some();
        let word = self.declaration(index).map_or("", |declaration| self.word(declaration));
        let is_type = word.starts_with(TYPE.0)
            || (word.is_empty() && library::TYPES.iter().any(|name| name.as_bytes() == self.text(index)));
        let acts_as_type =
            may_start_declaration && name_follows && (word.is_empty() || word.starts_with(CONSTANT.0));
        let is_untyped_function = word.is_empty() && is_call && starts_statement && self.outer.is_empty();
        if self.frame.expects_name || follows_declarator {
            self.declarator(index);
        } else if is_untyped_function && library::find(self.dialect, self.text(index)).is_none() {
            self.declare(index, FUNCTION);
        } else {
            self.look_up(index);
            if is_type || acts_as_type {
                let is_integer = self.tokens[index].kind == TokenKind::Library && self.word(index) != "FILE";
                self.start_declaration(if is_integer { Base::Int } else { Base::Other });
            }
        }
    }

    fn declarator(&mut self, index: usize) {
        self.frame.expects_name = false;
        // `vector<int> a(n)` in a function makes an object.
        let is_object = self.is_cpp() && self.frame.bracket == Bracket::Block && !self.outer.is_empty();
        let is_many = self.frame.is_pointer || self.frame.holds_many || self.word(index + 1) == "[";
        let sort = match (self.frame.bracket, self.frame.base.unwrap_or(Base::Other)) {
            (Bracket::Fields, _) => return self.field(index),
            (Bracket::Enumerators, _) => CONSTANT,
            _ if self.frame.is_typedef => TYPE,
            (_, Base::Void) if self.word(index + 1) == "(" && !is_many => PROCEDURE,
            _ if self.word(index + 1) == "(" && !is_object => FUNCTION,
            (_, Base::Int | Base::Long) if is_many => ("ints", 6),
            (_, Base::Char) if is_many => ("chars", 6),
            (_, Base::Float | Base::Double) if is_many => ("reals", 3),
            _ if is_many => ("pointer", 5),
            (_, Base::Int) => ("int", 14),
            (_, Base::Long) => ("long", 5),
            (_, Base::Char) => ("char", 4),
            (_, Base::Float) => ("float", 10),
            (_, Base::Double) => ("double", 6),
            (_, Base::Void | Base::Other) => ("record", 3),
        };
        self.declare(index, sort);
    }
}
