//! What each name means at the point being compiled.

use super::super::WATCH;
use super::super::code::VariableId;
use super::super::lexer::{Symbol, Symbols};
use super::super::library::{self, BUILTINS};
use super::super::types::TypeId;
use super::cpp::FORMS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Unknown,
    Variable(VariableId),
    /// The variable holds the address of what the name stands for.
    Reference(VariableId),
    Function(u32),
    Builtin(u32),
    Constant(u64, TypeId),
    Type(TypeId),
    Watch,
    /// One of [`FORMS`].
    Form(u8),
}

#[derive(Default)]
pub struct Scopes {
    bindings: Vec<Binding>,
    /// What the open scopes have hidden, to be put back as they close.
    hidden: Vec<(Symbol, Binding)>,
    /// The names that outlast the scope in which they were first met.
    lasting: Vec<Symbol>,
    /// What names mean before any program is read.
    library: Vec<Binding>,
}

impl Scopes {
    /// Leaves only the library's names, which a program may hide with its own.
    pub fn reset(&mut self, symbols: &mut Symbols, is_cpp: bool) {
        for name in self.hidden.drain(..).map(|(name, _)| name).chain(self.lasting.drain(..)) {
            self.bindings[name as usize] =
                self.library.get(name as usize).copied().unwrap_or(Binding::Unknown);
        }
        if !self.bindings.is_empty() {
            return;
        }
        let known = BUILTINS.iter().take(if is_cpp { BUILTINS.len() } else { library::c_functions() });
        let builtins = known.zip(0..).map(|(builtin, index)| (builtin.name, Binding::Builtin(index)));
        let constants =
            library::constants(is_cpp).map(|&(name, value, ty)| (name, Binding::Constant(value, ty)));
        let types = library::TYPES.iter().map(|&(name, ty)| (name, Binding::Type(ty)));
        let forms = FORMS.into_iter().zip((0..).map(Binding::Form)).filter(|_| is_cpp);
        for (name, binding) in
            builtins.chain(constants).chain(types).chain(forms).chain([(WATCH, Binding::Watch)])
        {
            let symbol = symbols.intern(name.as_bytes());
            self.bindings.resize(symbols.count(), Binding::Unknown);
            self.bindings[symbol as usize] = binding;
        }
        self.library.clone_from(&self.bindings);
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
        self.lasting.push(name);
        self.bindings[name as usize] = binding;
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

#[test]
fn a_name_that_was_both_variable_and_function_is_forgotten() {
    let (mut scopes, mut symbols) = (Scopes::default(), Symbols::default());
    scopes.reset(&mut symbols, false);
    let name = symbols.intern(b"sum");
    scopes.make_room(&symbols);
    scopes.bind(name, Binding::Variable(0));
    scopes.bind_outermost(name, Binding::Function(0));
    scopes.reset(&mut symbols, false);
    scopes.make_room(&symbols);
    assert_eq!(scopes.get(name), Binding::Unknown);
}
