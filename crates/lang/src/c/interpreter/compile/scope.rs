//! What each name means at the point being compiled.

use super::super::WATCH;
use super::super::code::VariableId;
use super::super::lexer::{Symbol, Symbols};
use super::super::library::{self, BUILTINS};
use super::super::types::TypeId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Unknown,
    Variable(VariableId),
    Function(u32),
    Builtin(u32),
    Constant(u64, TypeId),
    Type(TypeId),
    Watch,
}

#[derive(Default)]
pub struct Scopes {
    bindings: Vec<Binding>,
    /// What the open scopes have hidden, to be put back as they close.
    hidden: Vec<(Symbol, Binding)>,
    /// The same for names that outlast the scope in which they were first met.
    lasting: Vec<(Symbol, Binding)>,
}

impl Scopes {
    /// Leaves only the library's names, which a program may hide with its own.
    pub fn reset(&mut self, symbols: &mut Symbols) {
        self.close(0);
        std::mem::swap(&mut self.hidden, &mut self.lasting);
        self.close(0);
        if !self.bindings.is_empty() {
            return;
        }
        let builtins =
            BUILTINS.iter().zip(0..).map(|(builtin, index)| (builtin.name, Binding::Builtin(index)));
        let constants =
            library::CONSTANTS.iter().map(|&(name, value, ty)| (name, Binding::Constant(value, ty)));
        let types = library::TYPES.iter().map(|&(name, ty)| (name, Binding::Type(ty)));
        for (name, binding) in builtins.chain(constants).chain(types).chain([(WATCH, Binding::Watch)]) {
            let symbol = symbols.intern(name.as_bytes());
            self.bindings.resize(symbols.count(), Binding::Unknown);
            self.bindings[symbol as usize] = binding;
        }
    }

    pub fn make_room(&mut self, symbols: &Symbols) {
        self.bindings.resize(symbols.count(), Binding::Unknown);
    }

    pub fn get(&self, name: Symbol) -> Binding {
        self.bindings[name as usize]
    }

    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        self.hidden.push((name, std::mem::replace(&mut self.bindings[name as usize], binding)));
    }

    /// Binds a function's name for the rest of the program, whichever scope is open.
    pub fn bind_outermost(&mut self, name: Symbol, binding: Binding) {
        self.lasting.push((name, std::mem::replace(&mut self.bindings[name as usize], binding)));
    }

    pub fn open(&self) -> usize {
        self.hidden.len()
    }

    pub fn close(&mut self, mark: usize) {
        for (name, binding) in self.hidden.drain(mark..).rev() {
            self.bindings[name as usize] = binding;
        }
    }
}
