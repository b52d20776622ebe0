//! Turns tokens into [`Code`] in one pass.

mod cpp;
mod declarations;
mod expressions;
mod initializers;
mod operators;
mod scope;
mod specifiers;
mod statements;

use faultlens_core::{Program, Replacement, Span};

use super::Refusal;
use super::code::{Code, List, Node, NodeId, Typed};
use super::lexer::{Kind, Symbol, Symbols, Token};
use super::preprocess::{Preprocessor, Unit};
use scope::{Binding, Scopes};
use statements::Body;

type Parsed<T = ()> = Result<T, Refusal>;

const MAX_NESTING: u32 = 256;
/// In one statement. The machine recurses once for each operator of a chain.
const MAX_OPERATORS: u32 = 20_000;
/// Edits bring new spellings without end, so the table is rebuilt when it grows past this.
const MAX_SYMBOLS: usize = 50_000;

/// Kept from one program to the next for the sake of its tables and buffers.
#[derive(Default)]
pub struct Compiler {
    pub code: Code,
    is_cpp: bool,
    symbols: Symbols,
    preprocessor: Preprocessor,
    scopes: Scopes,
    tokens: Vec<Token>,
    at: usize,
    nesting: u32,
    /// The function being compiled.
    body: Body,
    /// Entries of lists that are not finished yet, innermost last.
    pending: Vec<Typed>,
    /// The names that follow a `struct`, `union` or `enum`, innermost last.
    tags: Vec<(Symbol, super::types::TypeId)>,
}

impl Compiler {
    pub fn new(is_cpp: bool) -> Self {
        Self { is_cpp, ..Self::default() }
    }

    pub fn compile(&mut self, program: &Program, replacements: &[Replacement]) -> Parsed {
        if self.symbols.count() > MAX_SYMBOLS {
            *self = Self::new(self.is_cpp);
        }
        self.scopes.reset(&mut self.symbols, self.is_cpp);
        self.code.reset();
        self.tokens.clear();
        self.pending.clear();
        self.tags.clear();
        (self.at, self.nesting, self.body) = (0, 0, Body::default());
        let mut unit = Unit { program, replacements, symbols: &mut self.symbols };
        self.preprocessor.run(&mut unit, &mut self.tokens)?;
        if self.is_cpp {
            self.respell_cpp()?;
        }
        let end = Token { kind: Kind::End, word: "", symbol: 0, span: Span::default(), starts_line: true };
        self.tokens.extend([end; 4]);
        let main = self.symbols.intern(b"main");
        self.scopes.make_room(&self.symbols);

        while self.peek().kind != Kind::End {
            if !self.eat(";") {
                self.declaration()?;
            }
        }
        if self.code.functions.iter().any(|function| function.is_used && function.entry.is_none()) {
            return Err("a function that is not defined here");
        }
        match self.scopes.get(main) {
            Binding::Function(index) if self.code.functions[index as usize].entry.is_some() => {
                self.code.main = index as usize;
                Ok(())
            }
            _ => Err("no main"),
        }
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.at]
    }

    fn ahead(&self, count: usize) -> &Token {
        &self.tokens[self.at + count]
    }

    fn advance(&mut self) -> Token {
        let token = *self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    #[inline(always)]
    fn eat(&mut self, word: &str) -> bool {
        let found = self.peek().word == word;
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    fn expect(&mut self, word: &str) -> Parsed {
        if self.eat(word) { Ok(()) } else { Err("unexpected text") }
    }

    fn name(&mut self) -> Parsed<Token> {
        Some(self.advance()).filter(|token| token.kind == Kind::Name).ok_or("a missing name")
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        let last = self.tokens[self.at.saturating_sub(1)].span;
        if last.file == start.file && last.end > start.end { start.to(last) } else { start }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nesting += 1;
        let result = if self.nesting > MAX_NESTING { Err("nesting too deep") } else { parse(self) };
        self.nesting -= 1;
        result
    }

    /// Takes a binary or postfix operator.
    fn operator(&mut self) -> Parsed<Token> {
        self.body.operators += 1;
        if self.body.operators > MAX_OPERATORS { Err("a statement too long") } else { Ok(self.advance()) }
    }

    fn add(&mut self, node: Node, span: Span) -> NodeId {
        self.code.nodes.push(node);
        self.code.spans.push(span);
        self.code.nodes.len() as NodeId - 1
    }

    fn span(&self, node: NodeId) -> Span {
        self.code.spans[node as usize]
    }

    /// Makes a list of what has become pending since `pending` had length `mark`.
    fn close_list(&mut self, mark: usize) -> List {
        let start = self.code.lists.len() as u32;
        self.code.lists.extend(self.pending.drain(mark..));
        List { start, end: self.code.lists.len() as u32 }
    }

    fn close_sequence(&mut self, mark: usize, span: Span) -> NodeId {
        if let [only] = self.pending[mark..] {
            self.pending.pop();
            return only.node;
        }
        let list = self.close_list(mark);
        self.add(Node::Sequence(list), span)
    }
}
