//! Follows brackets and keywords, to know where a declaration is under way and where a scope ends.

use super::{Resolver, TYPE};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Int,
    Long,
    Char,
    Float,
    Double,
    Void,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bracket {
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
pub struct Frame {
    pub bracket: Bracket,
    /// How many names were in scope when it opened.
    mark: usize,
    /// The same for parameters and loop variables, which end with the statement after their brackets.
    statement_mark: Option<usize>,
    /// The type of the declaration under way.
    pub base: Option<Base>,
    pub expects_name: bool,
    pub is_pointer: bool,
    /// Whether the type is one of C++'s containers.
    pub holds_many: bool,
    pub is_typedef: bool,
}

impl Resolver<'_> {
    pub(super) fn start_declaration(&mut self, base: Base) {
        let frame = &mut self.frame;
        // In `long int` and `short int`, the first word says more.
        if !(frame.expects_name && frame.base.is_some() && base == Base::Int) {
            frame.base = Some(base);
        }
        (frame.expects_name, frame.is_pointer, frame.holds_many) = (true, false, false);
    }

    pub(super) fn keyword(&mut self, index: usize) {
        match self.word(index) {
            "int" | "short" | "signed" | "unsigned" | "_Bool" | "bool" => self.start_declaration(Base::Int),
            "long" => self.start_declaration(Base::Long),
            "char" => self.start_declaration(Base::Char),
            "float" => self.start_declaration(Base::Float),
            "double" => self.start_declaration(Base::Double),
            "void" => self.start_declaration(Base::Void),
            "struct" | "union" | "enum" | "class" => self.start_declaration(Base::Other),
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

    pub(super) fn symbol(&mut self, index: usize) {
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
