//! The C++ that is little more than C: streams, references, constants and a few templates.

use faultlens_core::Span;

use super::super::arithmetic::Operator;
use super::super::code::{BUILTIN_OBJECT, FUNCTION_OBJECT, List, Node, Typed, pointer, split_pointer};
use super::super::lexer::{Kind, Token};
use super::super::library::BUILTINS;
use super::super::types::{INPUT, INT, MANIPULATOR, OUTPUT, Scalar, Type, TypeId};
use super::operators::Operand;
use super::scope::Binding;
use super::{Compiler, Parsed};

/// The names that the compiler must treat itself.
pub const FORMS: [&str; 8] = ["cin", "cout", "static_cast", "swap", "min", "max", "__gcd", "abs"];

impl Compiler {
    /// Drops namespaces, and gives C's spellings to words that mean the same.
    pub(super) fn respell_cpp(&mut self) -> Parsed {
        let (mut from, mut to) = (0, 0);
        while let Some(&token) = self.tokens.get(from) {
            let next = |ahead: usize| self.tokens.get(from + ahead).map_or("", |token| token.word);
            let name = if token.kind == Kind::Name { self.symbols.spelling(token.symbol) } else { b"" };
            let (kind, word) = match name {
                b"std" | b"ios" | b"ios_base" if next(1) == ":" && next(2) == ":" => {
                    // What follows still starts where the whole name did.
                    self.tokens
                        .get_mut(from + 3)
                        .into_iter()
                        .for_each(|it| it.span.start = token.span.start.min(it.span.start));
                    from += 3;
                    continue;
                }
                b"using" => {
                    let length = self.tokens[from..].iter().take_while(|token| token.word != ";").count();
                    if next(2) == "=" && length > 3 {
                        self.tokens[from + 1..from + length].rotate_left(2);
                        self.tokens[from + length - 1].word = ";";
                        (Kind::Keyword, "typedef")
                    } else {
                        from += length;
                        continue;
                    }
                }
                b"constexpr" => (Kind::Keyword, "const"),
                b"and" => (Kind::Punctuation, "&&"),
                b"or" => (Kind::Punctuation, "||"),
                b"not" => (Kind::Punctuation, "!"),
                _ if token.word == "auto" => return Err("a type left to be deduced"),
                _ => (token.kind, token.word),
            };
            self.tokens[to] = Token { kind, word, ..token };
            (from, to) = (from + 1, to + 1);
        }
        self.tokens.truncate(to);
        Ok(())
    }

    /// Binds `name` to its value if that is a constant, which may then be the length of any array.
    pub(super) fn named_constant(&mut self, name: Token, ty: TypeId) -> Parsed<bool> {
        let start = self.at;
        if matches!(self.code.types.get(ty), Type::Scalar(_)) && self.eat("=") && self.peek().word != "{" {
            let value = self.assignment()?;
            let value = self.cast(value, ty)?;
            if let Node::Constant(value) = self.code.node(value.node) {
                self.scopes.bind(name.symbol, Binding::Constant(value, ty));
                return Ok(true);
            }
        }
        self.at = start;
        Ok(false)
    }

    /// A bit for each parameter of the list at token `start` through which a function can change its argument.
    pub(super) fn references(&self, start: usize) -> u32 {
        let list = &self.tokens[start..];
        let list = &list[..list.iter().take_while(|token| token.word != ")").count()];
        let has = |parameter: &[Token], word| parameter.iter().any(|token| token.word == word);
        let parameters = list.split(|token| token.word == ",").take(32).enumerate();
        parameters.map(|(at, it)| u32::from(has(it, "&") && !has(it, "const")) << at).sum()
    }

    pub(super) fn references_of(&self, callee: Operand) -> u32 {
        match self.code.node(callee.node) {
            Node::Constant(address) => match split_pointer(address) {
                (FUNCTION_OBJECT, index) => {
                    self.code.functions.get(index as usize).map_or(0, |it| it.references)
                }
                _ => 0,
            },
            _ => 0,
        }
    }

    /// Whether a type's name and a bracket start here, as in `double(sum)`.
    pub(super) fn starts_conversion(&self, ahead: usize) -> bool {
        self.is_cpp
            && self.starts_type(ahead)
            && self.ahead(ahead + 1).word == "("
            && self.ahead(ahead + 2).word != "*"
    }

    /// The bracketed expression that follows, as a `ty`.
    pub(super) fn conversion(&mut self, ty: TypeId) -> Parsed<Operand> {
        self.expect("(")?;
        let operand = self.expression()?;
        self.expect(")")?;
        self.cast(operand, ty)
    }

    fn call_builtin(&mut self, name: &str, arguments: List, span: Span) -> Parsed<Operand> {
        let index = BUILTINS.iter().rposition(|it| it.name == name).ok_or("an unknown member")?;
        let callee = self.add(Node::Constant(pointer(BUILTIN_OBJECT, index as u32)), span);
        Ok(self.rvalue(
            Node::Call { callee, arguments, result: None, used: true },
            BUILTINS[index].returns,
            span,
        ))
    }

    fn list_of(&mut self, operands: &[Operand]) -> List {
        let mark = self.pending.len();
        self.pending.extend(operands.iter().map(|it| Typed { node: it.node, ty: it.ty }));
        self.close_list(mark)
    }

    /// One of [`FORMS`], just read.
    pub(super) fn form(&mut self, name: &'static str, start: Span) -> Parsed<Operand> {
        match name {
            "cin" | "cout" if self.eat(".") => {
                let member = self.name()?.symbol;
                let name = format!("{name}.{}", self.symbols.spelling(member).escape_ascii());
                self.expect("(")?;
                let arguments = self.arguments(0)?;
                if name == "cin.get" && arguments.end > arguments.start {
                    return Err("an unknown member");
                }
                self.call_builtin(&name, arguments, self.since(start))
            }
            "cin" => self.call_builtin("cin ", List { start: 0, end: 0 }, start),
            "cout" => Ok(self.rvalue(Node::Constant(1), OUTPUT, start)),
            "static_cast" => {
                self.expect("<")?;
                let ty = self.type_name()?;
                self.expect(">")?;
                self.conversion(ty)
            }
            _ => {
                self.expect("(")?;
                let arguments = self.arguments(if name == "swap" { 0b11 } else { 0 })?;
                self.template(name, arguments, self.since(start))
            }
        }
    }

    fn template(&mut self, name: &str, arguments: List, span: Span) -> Parsed<Operand> {
        let types = &self.code.types;
        let given: Vec<Type> = self.code.list(arguments).iter().map(|it| types.get(it.ty)).collect();
        let (name, ty) = match (name, &given[..]) {
            ("abs", &[Type::Scalar(scalar)]) if scalar.is_float() => ("fabs", scalar),
            ("abs", &[Type::Scalar(scalar)]) if scalar.size() == 8 => ("labs", scalar),
            ("abs", [Type::Scalar(_)]) => ("abs", Scalar::I32),
            ("swap", &[Type::Pointer(one), Type::Pointer(other)]) if types.size(one) == types.size(other) => {
                return self.call_builtin(name, arguments, span);
            }
            ("min" | "max" | "__gcd", &[Type::Scalar(one), Type::Scalar(other)]) if one == other => {
                (name, one)
            }
            _ => return Err("a template's arguments do not fit"),
        };
        Ok(Operand { ty: ty.id(), ..self.call_builtin(name, arguments, span)? })
    }

    /// `cin >> place` or `cout << value`; `None` if `stream` is no stream.
    pub(super) fn transfer(
        &mut self,
        operator: Operator,
        stream: Operand,
        item: Operand,
        span: Span,
    ) -> Parsed<Option<Operand>> {
        let types = &self.code.types;
        let is_text = |element| matches!(types.get(element), Type::Scalar(Scalar::I8 | Scalar::U8));
        let is_word = matches!(types.get(item.ty), Type::Array(it, _) | Type::Pointer(it) if is_text(it));
        let is_number = matches!(types.get(item.ty), Type::Scalar(_));
        let (name, arguments) = match (stream.ty, operator) {
            (INPUT, Operator::ShiftRight) if is_word => {
                ("cin >>", vec![self.value(item)?, self.rvalue(Node::Constant(1), INT, span)])
            }
            (INPUT, Operator::ShiftRight) if is_number => ("cin >>", vec![self.address(item)?]),
            (OUTPUT, Operator::ShiftLeft) if is_word || is_number || item.ty == MANIPULATOR => {
                ("cout <<", vec![self.value(item)?])
            }
            (INPUT | OUTPUT, _) => return Err("an operator that streams lack"),
            _ => return Ok(None),
        };
        let arguments = self.list_of(&arguments);
        // Faults and printed text belong to the item, not to the whole chain.
        let call = self.call_builtin(name, arguments, self.span(item.node))?;
        let both = self.list_of(&[stream, call]);
        Ok(Some(self.rvalue(Node::Sequence(both), stream.ty, span)))
    }
}
