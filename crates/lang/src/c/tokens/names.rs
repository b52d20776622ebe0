//! Gives each of a program's own names a word such as `int2`: the third `int` in scope.
//!
//! This follows brackets and declarations loosely, with no syntax tree, so a mistake on one line
//! changes few words on the others.

use faultlens_core::Program;
use rustc_hash::FxHashMap;

use super::lexer::END_OF_DIRECTIVE;
use super::library::{self, Holding};
use crate::c::Dialect;
use crate::tokens::{Binding, Token, TokenKind, UNDECLARED};

/// A sort of name, and how many numbers it has before they repeat.
type Sort = (&'static str, usize);

const FUNCTION: Sort = ("function", 6);
const PROCEDURE: Sort = ("procedure", 4);
const CONSTANT: Sort = ("constant", 6);
const TYPE: Sort = ("type", 2);
const FIELD: Sort = ("field", 6);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Base {
    Int,
    Long,
    Char,
    Float,
    Double,
    Void,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Bracket {
    #[default]
    Block,
    Fields,
    Enumerators,
    Parameters,
    ForClauses,
    Other,
}

/// What is known inside one pair of brackets.
#[derive(Default)]
struct Frame {
    bracket: Bracket,
    /// How many names were in scope when it opened.
    mark: usize,
    /// The same for parameters and loop variables, which end with the statement after their brackets.
    statement_mark: Option<usize>,
    /// The type of the declaration under way.
    base: Option<Base>,
    expects_name: bool,
    is_pointer: bool,
    /// Whether the type is one of C++'s containers.
    holds_many: bool,
    is_typedef: bool,
}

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

    fn declaration(&self, index: usize) -> Option<usize> {
        self.declared.get(self.text(index))?.last().copied()
    }

    fn look_up(&mut self, index: usize) {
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

    fn number(&mut self, index: usize, (sort, numbers): Sort) {
        let count = self.counts.entry(sort).or_default();
        self.tokens[index].word = format!("{sort}{}", *count % numbers).into();
        *count += 1;
        self.bindings.push(Binding { token: index, end: usize::MAX });
    }

    fn declare(&mut self, index: usize, sort: Sort) {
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

    fn field(&mut self, index: usize) {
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

    fn leave_scope(&mut self, mark: usize, index: usize) {
        for (binding, (sort, _)) in self.scope.split_off(mark.min(self.scope.len())) {
            self.bindings[binding].end = index;
            self.declared.entry(self.text(self.bindings[binding].token)).or_default().pop();
            *self.counts.entry(sort).or_default() -= 1;
        }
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

    fn start_declaration(&mut self, base: Base) {
        let frame = &mut self.frame;
        // In `long int` and `short int`, the first word says more.
        if !(frame.expects_name && frame.base.is_some() && base == Base::Int) {
            frame.base = Some(base);
        }
        (frame.expects_name, frame.is_pointer, frame.holds_many) = (true, false, false);
    }

    fn keyword(&mut self, index: usize) {
        match self.word(index) {
            "int" | "short" | "signed" | "unsigned" | "_Bool" | "bool" => self.start_declaration(Base::Int),
            "long" => self.start_declaration(Base::Long),
            "char" => self.start_declaration(Base::Char),
            "float" => self.start_declaration(Base::Float),
            "double" => self.start_declaration(Base::Double),
            "void" => self.start_declaration(Base::Void),
            "struct" | "union" | "enum" => self.start_declaration(Base::Other),
            "class" => self.start_declaration(Base::Other),
            "auto" if self.is_cpp() => self.start_declaration(Base::Other),
            "typedef" => self.frame.is_typedef = true,
            "if" | "for" | "while" | "do" | "switch" | "return" => self.end_declaration(),
            _ => {}
        }
    }

    fn end_declaration(&mut self) {
        (self.frame.base, self.frame.expects_name, self.frame.is_typedef) = (None, false, false);
    }

    fn end_statement(&mut self, index: usize) {
        self.end_declaration();
        if self.word(index + 1) != "else"
            && let Some(mark) = self.frame.statement_mark.take()
        {
            self.leave_scope(mark, index + 1);
        }
    }

    fn open(&mut self, bracket: Bracket) {
        let frame = Frame {
            bracket,
            mark: self.scope.len(),
            expects_name: bracket == Bracket::Enumerators,
            ..Frame::default()
        };
        self.outer.push(std::mem::replace(&mut self.frame, frame));
    }

    fn in_parentheses(&self) -> bool {
        matches!(self.frame.bracket, Bracket::Parameters | Bracket::ForClauses | Bracket::Other)
    }

    fn close(&mut self, index: usize) {
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.frame, outer);
        match closed.bracket {
            Bracket::Parameters | Bracket::ForClauses if self.scope.len() > closed.mark => {
                self.frame.statement_mark.get_or_insert(closed.mark);
            }
            Bracket::Block => {
                self.leave_scope(closed.mark, index + 1);
                if !matches!(self.word(index + 1), "," | ";") {
                    self.end_statement(index);
                }
            }
            _ => {}
        }
    }

    fn symbol(&mut self, index: usize) {
        let word = self.tokens[index].word.clone();
        // These cannot stand in parentheses, so any still open were left open by mistake.
        while self.in_parentheses()
            && (matches!(&*word, "{" | "}") || (word == ";" && self.frame.bracket != Bracket::ForClauses))
        {
            self.close(index);
        }
        let before = self.word_before(index, 1);
        let is_named = before == "<tag>" || self.is_cpp() && before.starts_with(TYPE.0);
        match &*word {
            "{" => self.open(match if is_named { self.word_before(index, 2) } else { before } {
                "struct" | "union" | "class" => Bracket::Fields,
                "enum" => Bracket::Enumerators,
                _ => Bracket::Block,
            }),
            "(" if before == "for" => self.open(Bracket::ForClauses),
            "(" if self.frame.expects_name => {
                let (base, is_typedef) = (self.frame.base, self.frame.is_typedef);
                self.frame.expects_name = false;
                self.open(Bracket::Other);
                (self.frame.base, self.frame.is_typedef, self.frame.expects_name) = (base, is_typedef, true);
            }
            "(" => self.open(Bracket::Parameters),
            // In `auto [a, b]`, each is a new name.
            "[" if self.is_cpp() && self.frame.expects_name => {
                self.open(Bracket::Other);
                self.start_declaration(Base::Int);
            }
            "[" => self.open(Bracket::Other),
            ")" | "]" if !self.in_parentheses() => {}
            ")" | "]" | "}" => self.close(index),
            ";" => self.end_statement(index),
            "," if self.frame.bracket == Bracket::Parameters => self.end_declaration(),
            "," => {
                self.frame.expects_name =
                    self.frame.base.is_some() || self.frame.bracket == Bracket::Enumerators;
                self.frame.is_pointer = false;
            }
            "*" => self.frame.is_pointer = true,
            "&" | "&&" | "::" if self.is_cpp() => {}
            _ => self.frame.expects_name = false,
        }
    }
}
