//! Variables and functions.

use faultlens_core::Span;

use super::super::code::{Action, Function, Node, Object, Typed, Variable, VariableId};
use super::super::lexer::{Kind, Token};
use super::super::types::{INT, Length, Type, TypeId, VOID};
use super::scope::Binding;
use super::specifiers::{Declarator, Storage};
use super::statements::Body;
use super::{Compiler, Parsed};

impl Compiler {
    pub(super) fn declaration(&mut self) -> Parsed {
        let (start, mark) = (self.peek().span, self.pending.len());
        let is_constant = self.is_cpp && [0, 1].iter().any(|&ahead| self.ahead(ahead).word == "const");
        let (base, storage) = self.specifiers()?;
        while !self.eat(";") {
            let Declarator { name, ty, parameters } = self.declarator(base)?;
            let name = name.ok_or("a declaration with no name")?;
            match self.code.types.get(ty) {
                _ if storage == Storage::Typedef => self.scopes.bind(name.symbol, Binding::Type(ty)),
                Type::Function(returns) if matches!(self.peek().word, ";" | ",") => {
                    self.prototype(name, returns, parameters.ok_or("no parameters")?)
                }
                Type::Function(returns) => {
                    return self.function(name, returns, parameters.ok_or("no parameters")?);
                }
                Type::Void => return Err("a void variable"),
                _ if is_constant && self.named_constant(name, ty)? => {}
                _ => self.variable(name, ty, storage == Storage::Static || !self.body.is_open)?,
            }
            if self.peek().word != ";" {
                self.expect(",")?;
            }
        }
        if self.body.is_open {
            let node = self.close_sequence(mark, start);
            self.emit(Action::Evaluate(node), Some(start));
        }
        Ok(())
    }

    /// A program that declares a library function still gets the library's.
    fn prototype(&mut self, name: Token, returns: TypeId, parameters: usize) {
        let defined_here = || {
            let calls = self.tokens.windows(2).enumerate().filter(|(_, pair)| pair[0].symbol == name.symbol);
            calls.filter(|(_, pair)| pair[0].kind == Kind::Name && pair[1].word == "(").any(|(at, _)| {
                let mut after = self.tokens[at..].iter().skip_while(|token| token.word != ")").skip(1);
                let declares =
                    at > 0 && (self.tokens[at - 1].kind == Kind::Keyword || self.tokens[at - 1].word == "*");
                declares && after.next().is_some_and(|token| token.word == "{")
            })
        };
        if !matches!(self.scopes.get(name.symbol), Binding::Builtin(_)) || defined_here() {
            let index = self.declare_function(name, returns);
            self.code.functions[index].references = self.references(parameters);
        }
    }

    pub(super) fn declare_function(&mut self, name: Token, returns: TypeId) -> usize {
        if let Binding::Function(index) = self.scopes.get(name.symbol) {
            return index as usize;
        }
        let index = self.code.functions.len();
        self.code.functions.push(Function { name: name.span, returns, ..Function::default() });
        self.scopes.bind_outermost(name.symbol, Binding::Function(index as u32));
        index
    }

    fn function(&mut self, name: Token, returns: TypeId, parameters: usize) -> Parsed {
        let index = self.declare_function(name, returns);
        if self.body.is_open || self.code.functions[index].entry.is_some() {
            return Err("a function defined twice, or inside another");
        }
        let (scope, tags, mark) = (self.scopes.open(), self.tags.len(), self.pending.len());
        let (first_parameter, first_object) = (self.code.parameters.len(), self.code.frame_objects.len());
        self.body = Body { is_open: true, returns, first_object, ..Body::default() };
        let entry = self.code.instructions.len() as u32;
        let references = self.references(parameters);
        self.code.functions[index].references = references;
        self.parameters(parameters, references)?;
        if self.pending.len() > mark {
            let lengths = self.close_sequence(mark, name.span);
            self.emit(Action::Evaluate(lengths), None);
        }
        self.function_body()?;
        self.scopes.close(scope);
        self.tags.truncate(tags);
        self.code.functions[index] = Function {
            name: name.span,
            entry: Some(entry),
            returns,
            frame_size: self.body.frame_size.next_multiple_of(16),
            parameters: first_parameter..self.code.parameters.len(),
            objects: first_object..self.code.frame_objects.len(),
            is_used: true,
            references,
        };
        self.body = Body::default();
        Ok(())
    }

    /// Reads the list at token `start`, then any old-style declarations that stand before the body.
    fn parameters(&mut self, start: usize, mut references: u32) -> Parsed {
        let mut old_style = Vec::new();
        while self.peek().word != "{" {
            let (base, _) = self.specifiers()?;
            while !self.eat(";") {
                let declarator = self.declarator(base)?;
                old_style.push((declarator.name.ok_or("unexpected text")?.symbol, declarator.ty));
                self.eat(",");
            }
        }
        let body = std::mem::replace(&mut self.at, start);
        while !self.eat(")") && !self.eat("...") {
            let (mut base, _) = self.specifiers()?;
            while self.peek().word == "*" && self.ahead(1).word == "&" {
                self.advance();
                base = self.code.types.add(Type::Pointer(base));
            }
            // One that is `const` is as good as a copy.
            let is_reference = self.is_cpp && self.eat("&") && references & 1 == 1;
            references >>= 1;
            let Declarator { name, ty, .. } = self.declarator(base)?;
            if ty == VOID && self.peek().word == ")" {
                continue;
            }
            let name = name.ok_or("a parameter with no name")?;
            let ty = old_style.iter().find(|(symbol, _)| *symbol == name.symbol).map_or(ty, |&(_, ty)| ty);
            let ty = match self.code.types.get(ty) {
                Type::Array(element, _) => self.code.types.add(Type::Pointer(element)),
                Type::Function(_) => self.code.types.add(Type::Pointer(ty)),
                _ if is_reference => self.code.types.add(Type::Pointer(ty)),
                _ => ty,
            };
            let variable = self.new_local(name.span, ty)?;
            self.scopes.bind(
                name.symbol,
                if is_reference { Binding::Reference } else { Binding::Variable }(variable),
            );
            let place = self.place_of(variable, name.span).node;
            self.code.parameters.push(place);
            self.eat(",");
        }
        self.at = body;
        Ok(())
    }

    fn variable(&mut self, name: Token, ty: TypeId, is_static: bool) -> Parsed {
        if self.code.types.is_variable(ty) {
            let size = self.size_node(ty, name.span)?;
            let variable = self.new_local(name.span, ty)?;
            self.scopes.bind(name.symbol, Binding::Variable(variable));
            let node = self.add(Node::Allocate { variable, size }, name.span);
            self.pending.push(Typed { node, ty: VOID });
            return Ok(());
        }
        let has_value = self.eat("=");
        // An array's length may come from its initialiser; anything else is in scope inside its own.
        let sized_by_value = has_value && matches!(self.code.types.get(ty), Type::Array(_, Length::Unknown));
        let early = if sized_by_value { Some(self.initializer(ty)?) } else { None };
        let ty = early.as_ref().map_or(ty, |initializer| initializer.ty);
        let variable = match self.scopes.get(name.symbol) {
            Binding::Variable(known)
                if !self.body.is_open && Ok(self.code.variable(known).size) == self.code.types.size(ty) =>
            {
                known
            }
            _ if is_static => self.new_static(name.span, ty)?,
            _ => self.new_local(name.span, ty)?,
        };
        self.scopes.bind(name.symbol, Binding::Variable(variable));
        if has_value {
            let initializer = early.map_or_else(|| self.initializer(ty), Ok)?;
            let node = self.initialize(variable, initializer)?;
            if is_static { self.code.startup.push(node) } else { self.pending.push(Typed { node, ty: INT }) }
        }
        Ok(())
    }

    pub(super) fn new_local(&mut self, span: Span, ty: TypeId) -> Parsed<VariableId> {
        let size = if self.code.types.is_variable(ty) { 8 } else { self.code.types.size(ty)? };
        let offset = self.body.frame_size.next_multiple_of(self.code.types.align(ty).max(4));
        self.body.frame_size = offset + size;
        if !self.body.is_open || self.body.frame_size >= 1 << 30 {
            return Err("no room in a frame");
        }
        self.code.variables.push(Variable { span, ty, offset, size, is_static: false, object: None });
        Ok(self.code.variables.len() as VariableId - 1)
    }

    fn new_static(&mut self, span: Span, ty: TypeId) -> Parsed<VariableId> {
        let (size, variable) = (self.code.types.size(ty)?, self.code.variables.len() as VariableId);
        let (object, offset) = self.new_object(size, size, Some(variable))?;
        self.code.variables.push(Variable { span, ty, offset, size, is_static: true, object: Some(object) });
        Ok(variable)
    }

    /// Returns the number and the address of a new static object.
    pub(super) fn new_object(
        &mut self,
        size: u32,
        writable: u32,
        variable: Option<VariableId>,
    ) -> Parsed<(u32, u32)> {
        let base = self.code.static_end;
        self.code.static_end = (base + size).next_multiple_of(8);
        if self.code.static_end >= 1 << 30 {
            return Err("too much static memory");
        }
        self.code.statics.push(Object { base, size, writable, variable });
        Ok((self.code.statics.len() as u32 - 1, base))
    }
}
