//! The grammar of expressions.

use faultlens_core::Span;

use super::super::arithmetic::{Operator, narrow};
use super::super::code::{BUILTIN_OBJECT, FUNCTION_OBJECT, Node, Typed, pointer};
use super::super::lexer::{self, Kind, Token};
use super::super::library::BUILTINS;
use super::super::types::{INT, Length, Scalar, Type, TypeId};
use super::cpp::FORMS;
use super::operators::Operand;
use super::scope::Binding;
use super::{Compiler, Parsed};

/// How tightly a binary operator binds, and what it does unless it is `&&` or `||`.
fn binary_operator(word: &str) -> Option<(u8, Option<Operator>)> {
    let (precedence, operator) = match word {
        "||" => return Some((1, None)),
        "&&" => return Some((2, None)),
        "|" => (3, Operator::Or),
        "^" => (4, Operator::Xor),
        "&" => (5, Operator::And),
        "==" => (6, Operator::Equal),
        "!=" => (6, Operator::NotEqual),
        "<" => (7, Operator::Less),
        "<=" => (7, Operator::LessOrEqual),
        ">" => (7, Operator::Greater),
        ">=" => (7, Operator::GreaterOrEqual),
        "<<" => (8, Operator::ShiftLeft),
        ">>" => (8, Operator::ShiftRight),
        "+" => (9, Operator::Add),
        "-" => (9, Operator::Subtract),
        "*" => (10, Operator::Multiply),
        "/" => (10, Operator::Divide),
        "%" => (10, Operator::Remainder),
        _ => return None,
    };
    Some((precedence, Some(operator)))
}

impl Compiler {
    pub(super) fn expression(&mut self) -> Parsed<Operand> {
        let start = self.peek().span;
        let mut last = self.assignment()?;
        if self.peek().word != "," {
            return Ok(last);
        }
        let mark = self.pending.len();
        while self.eat(",") {
            let node = self.discarded(last)?;
            self.pending.push(Typed { node, ty: last.ty });
            last = self.assignment()?;
        }
        let Operand { node, ty, .. } = self.value(last)?;
        self.pending.push(Typed { node, ty });
        Ok(Operand { node: self.close_sequence(mark, self.since(start)), ty, is_place: false })
    }

    /// The node to run for an operand whose value nobody reads.
    pub(super) fn discarded(&mut self, operand: Operand) -> Parsed<u32> {
        if operand.is_place && !matches!(self.code.node(operand.node), Node::Deref(_)) {
            return Ok(self.add(Node::Constant(0), self.span(operand.node)));
        }
        let node = self.value(operand)?.node;
        if let Node::Call { used, .. } = &mut self.code.nodes[node as usize] {
            *used = false;
        }
        Ok(node)
    }

    pub(super) fn constant(&mut self) -> Parsed<u64> {
        let value = self.conditional()?;
        self.integer(value)?;
        if let Node::Constant(constant) = self.code.node(value.node) {
            Ok(constant)
        } else {
            Err("not a constant")
        }
    }

    pub(super) fn assignment(&mut self) -> Parsed<Operand> {
        self.nested(|this| {
            let start = this.peek().span;
            let left = this.conditional()?;
            let Some(operator) = this.peek().word.strip_suffix('=') else { return Ok(left) };
            this.advance();
            let right = this.assignment()?;
            match binary_operator(operator) {
                Some((_, Some(operator))) => this.update(operator, left, right, false, this.since(start)),
                _ => this.assign(left, right, this.since(start)),
            }
        })
    }

    fn conditional(&mut self) -> Parsed<Operand> {
        let start = self.peek().span;
        let condition = self.operation(1)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let (condition, yes) = (self.truth(condition)?, self.expression()?);
        self.expect(":")?;
        let no = self.nested(Self::conditional)?;
        self.choose(condition, yes, no, self.since(start))
    }

    fn operation(&mut self, loosest: u8) -> Parsed<Operand> {
        let start = self.peek().span;
        let mut left = self.unary()?;
        while let Some((precedence, operator)) =
            binary_operator(self.peek().word).filter(|(p, _)| *p >= loosest)
        {
            let word = self.operator()?.word;
            let right = self.operation(precedence + 1)?;
            let span = self.since(start);
            left = match operator {
                Some(operator) => match self.transfer(operator, left, right, span)? {
                    Some(stream) => stream,
                    None => self.binary(operator, left, right, span)?,
                },
                None => {
                    let (a, b) = (self.truth(left)?, self.truth(right)?);
                    self.rvalue(if word == "&&" { Node::And(a, b) } else { Node::Or(a, b) }, INT, span)
                }
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Operand> {
        let Token { word, span: start, .. } = *self.peek();
        if word == "(" && self.starts_type(1) && !self.starts_conversion(1) {
            self.advance();
            let ty = self.type_name()?;
            self.expect(")")?;
            let operand = self.nested(Self::unary)?;
            return self.cast(operand, ty);
        }
        if !matches!(word, "-" | "+" | "!" | "~" | "*" | "&" | "++" | "--" | "sizeof") {
            return self.postfix();
        }
        self.advance();
        if word == "sizeof" {
            let ty = self.type_of_operand()?;
            return Ok(Operand { node: self.size_node(ty, start)?, ty: Scalar::U64.id(), is_place: false });
        }
        let operand = self.nested(Self::unary)?;
        let span = self.since(start);
        let (operator, constant) = match word {
            "&" => return self.address_of(operand),
            "++" | "--" => return self.step(word, operand, false, span),
            "*" => {
                let pointer = self.value(operand)?;
                let ty =
                    self.code.types.pointee(pointer.ty).ok_or("`*` on something that is not a pointer")?;
                return Ok(self.deref(pointer.node, ty, span));
            }
            "!" => (Operator::Equal, 0),
            "~" => (Operator::Xor, u64::MAX),
            "+" => (Operator::Multiply, 1),
            // Multiplying, unlike subtracting from 0, gives a float its negative zero.
            _ => (Operator::Multiply, u64::MAX),
        };
        let constant = self.rvalue(Node::Constant(constant), INT, span);
        self.binary(operator, operand, constant, span)
    }

    /// The address just past an array's end may be taken, so the bound check goes.
    fn address_of(&mut self, place: Operand) -> Parsed<Operand> {
        let address = self.address(place)?;
        if let Node::Index { bound, .. } = &mut self.code.nodes[address.node as usize] {
            *bound += u32::from(*bound > 0);
        }
        Ok(address)
    }

    pub(super) fn type_of_operand(&mut self) -> Parsed<TypeId> {
        if self.peek().word == "(" && self.starts_type(1) {
            self.advance();
            let ty = self.type_name()?;
            return self.expect(")").map(|()| ty);
        }
        Ok(self.nested(Self::unary)?.ty)
    }

    fn step(&mut self, word: &str, place: Operand, gives_old: bool, span: Span) -> Parsed<Operand> {
        let one = self.rvalue(Node::Constant(1), INT, span);
        self.update(
            if word == "++" { Operator::Add } else { Operator::Subtract },
            place,
            one,
            gives_old,
            span,
        )
    }

    fn postfix(&mut self) -> Parsed<Operand> {
        let start = self.peek().span;
        let mut operand = self.primary()?;
        while let word @ ("[" | "(" | "." | "->" | "++" | "--") = self.peek().word {
            self.operator()?;
            operand = match word {
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    self.index(operand, index, self.since(start))?
                }
                "(" => self.call(operand, start)?,
                "." => self.field(operand, start)?,
                "->" => {
                    let pointer = self.value(operand)?;
                    let ty = self
                        .code
                        .types
                        .pointee(pointer.ty)
                        .ok_or("`->` on something that is not a pointer")?;
                    self.field(Operand { ty, ..pointer }, start)?
                }
                _ => self.step(word, operand, true, self.since(start))?,
            };
        }
        Ok(operand)
    }

    fn field(&mut self, record: Operand, start: Span) -> Parsed<Operand> {
        let name = self.name()?.symbol;
        let Type::Record(index) = self.code.types.get(record.ty) else { return Err("a field of no record") };
        let fields = &self.code.types.records[index as usize].fields;
        let field = *fields.iter().find(|field| field.name == name).ok_or("an unknown field")?;
        self.member(record, field.offset, field.ty, self.since(start))
    }

    /// `references` has a bit for each that is passed by its address.
    pub(super) fn arguments(&mut self, mut references: u32) -> Parsed<super::List> {
        let mark = self.pending.len();
        while !self.eat(")") {
            if self.pending.len() > mark {
                self.expect(",")?;
            }
            let argument = self.assignment()?;
            let Operand { node, ty, .. } =
                if references & 1 == 1 { self.address(argument)? } else { self.value(argument)? };
            references >>= 1;
            self.pending.push(Typed { node, ty });
        }
        Ok(self.close_list(mark))
    }

    fn call(&mut self, function: Operand, start: Span) -> Parsed<Operand> {
        let callee = self.value(function)?;
        let Some(Type::Function(returns)) =
            self.code.types.pointee(callee.ty).map(|ty| self.code.types.get(ty))
        else {
            return Err("a call of something that is not a function");
        };
        let (arguments, mut result) = (self.arguments(self.references_of(callee))?, None);
        if let Type::Record(_) = self.code.types.get(returns) {
            let temporary = self.new_local(start.before(), returns)?;
            result = Some(self.frame_object(temporary));
        }
        Ok(self.rvalue(
            Node::Call { callee: callee.node, arguments, result, used: true },
            returns,
            self.since(start),
        ))
    }

    fn primary(&mut self) -> Parsed<Operand> {
        if self.peek().kind == Kind::String {
            return self.string();
        }
        if self.starts_conversion(0) {
            let (ty, _) = self.specifiers()?;
            return self.conversion(ty);
        }
        let token = self.advance();
        let (value, scalar) = match token.kind {
            Kind::Name => return self.named(token),
            Kind::Number => lexer::number(self.symbols.spelling(token.symbol))?,
            Kind::Character => {
                let start = self.code.literal_bytes.len();
                lexer::unescape(self.symbols.spelling(token.symbol), &mut self.code.literal_bytes);
                let bytes = self.code.literal_bytes.drain(start..);
                let scalar = if bytes.len() == 1 { Scalar::CHAR } else { Scalar::I32 };
                let value = narrow(bytes.fold(0, |value, byte| value << 8 | u64::from(byte)), scalar);
                (value, if self.is_cpp { scalar } else { Scalar::I32 })
            }
            _ if token.word == "(" => {
                let inner = self.expression()?;
                return self.expect(")").map(|()| inner);
            }
            _ => return Err("a missing expression"),
        };
        Ok(self.rvalue(Node::Constant(value), scalar.id(), token.span))
    }

    fn named(&mut self, name: Token) -> Parsed<Operand> {
        let (object, index, returns) = match self.scopes.get(name.symbol) {
            Binding::Variable(variable) => return Ok(self.place_of(variable, name.span)),
            Binding::Reference(variable) => {
                let holder = self.place_of(variable, name.span);
                let (address, ty) =
                    (self.value(holder)?.node, self.code.types.pointee(holder.ty).unwrap_or(INT));
                return Ok(self.deref(address, ty, name.span));
            }
            Binding::Form(index) => return self.form(FORMS[usize::from(index)], name.span),
            Binding::Constant(value, ty) => return Ok(self.rvalue(Node::Constant(value), ty, name.span)),
            Binding::Watch => {
                self.expect("(")?;
                let list = self.arguments(0)?;
                let ty = self.code.list(list).first().ok_or("nothing to watch")?.ty;
                return Ok(self.rvalue(Node::Watch(list), ty, name.span));
            }
            Binding::Builtin(index) => (BUILTIN_OBJECT, index, BUILTINS[index as usize].returns),
            Binding::Unknown if self.is_cpp || self.peek().word != "(" => return Err("an unknown name"),
            Binding::Type(_) => return Err("a type where a value belongs"),
            Binding::Unknown | Binding::Function(_) => {
                let index = self.declare_function(name, INT);
                let function = &mut self.code.functions[index];
                function.is_used = true;
                (FUNCTION_OBJECT, index as u32, function.returns)
            }
        };
        let (pointer, ty) = (
            self.add(Node::Constant(pointer(object, index)), name.span),
            self.code.types.add(Type::Function(returns)),
        );
        Ok(self.deref(pointer, ty, name.span))
    }

    pub(super) fn string(&mut self) -> Parsed<Operand> {
        let (start, first) = (self.peek().span, self.code.literal_bytes.len());
        while self.peek().kind == Kind::String {
            let symbol = self.advance().symbol;
            lexer::unescape(self.symbols.spelling(symbol), &mut self.code.literal_bytes);
        }
        self.code.literal_bytes.push(0);
        let (bytes, span) = (first..self.code.literal_bytes.len(), self.since(start));
        let size = bytes.len() as u32;
        let (object, address) = self.new_object(size, 0, None)?;
        self.code.literals.push((address, bytes));
        let ty = self.code.types.add(Type::Array(Scalar::CHAR.id(), Length::Fixed(size)));
        let pointer = self.add(Node::Constant(pointer(object, 0)), span);
        Ok(self.deref(pointer, ty, span))
    }
}
