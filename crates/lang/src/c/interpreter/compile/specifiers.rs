//! Types as they are written: specifiers, records, enumerations and declarators.

use super::super::code::{Node, Typed};
use super::super::lexer::{Kind, Token};
use super::super::types::{Field, INT, Length, Record, Scalar, Type, TypeId, VOID};
use super::scope::Binding;
use super::{Compiler, Parsed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    Static,
    Typedef,
}

pub struct Declarator {
    pub name: Option<Token>,
    pub ty: TypeId,
    /// Where the parameter list of the function that it declares starts, in the tokens.
    pub parameters: Option<usize>,
}

impl Compiler {
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        let token = self.ahead(ahead);
        match token.kind {
            Kind::Name => matches!(self.scopes.get(token.symbol), Binding::Type(_)),
            Kind::Keyword => !matches!(
                token.word,
                "break"
                    | "case"
                    | "continue"
                    | "default"
                    | "do"
                    | "else"
                    | "for"
                    | "goto"
                    | "if"
                    | "return"
                    | "sizeof"
                    | "switch"
                    | "while"
            ),
            _ => false,
        }
    }

    /// With no type written, the type is `int`, as in old programs.
    pub(super) fn specifiers(&mut self) -> Parsed<(TypeId, Storage)> {
        let (mut named, mut storage, mut longs) = (None, Storage::Automatic, 0);
        let (mut base, mut sign) = ("", "");
        while self.starts_type(0) {
            if self.peek().kind == Kind::Name && (named.is_some() || longs > 0 || base.len() + sign.len() > 0)
            {
                break;
            }
            let token = self.advance();
            match token.word {
                "static" | "extern" => storage = Storage::Static,
                "typedef" => storage = Storage::Typedef,
                "long" => longs += 1,
                "signed" | "unsigned" => sign = token.word,
                "int" if !base.is_empty() => {}
                "void" | "char" | "short" | "int" | "float" | "double" | "_Bool" => base = token.word,
                "struct" | "union" => named = Some(self.nested(|this| this.record(token.word == "union"))?),
                "enum" => named = Some(self.enumeration()?),
                "typeof" | "__typeof" | "__typeof__" => named = Some(self.type_of_operand()?),
                _ => {
                    if let (Kind::Name, Binding::Type(ty)) = (token.kind, self.scopes.get(token.symbol)) {
                        named = Some(ty);
                    }
                }
            }
        }
        let pick = |signed, unsigned| if sign == "unsigned" { unsigned } else { signed };
        let scalar = match base {
            "void" => return Ok((VOID, storage)),
            "_Bool" => Scalar::Bool,
            "char" if sign.is_empty() => Scalar::CHAR,
            "char" => pick(Scalar::I8, Scalar::U8),
            "short" => pick(Scalar::I16, Scalar::U16),
            "float" => Scalar::F32,
            "double" if longs > 0 => Scalar::F80,
            "double" => Scalar::F64,
            _ if longs > 0 => pick(Scalar::I64, Scalar::U64),
            _ => pick(Scalar::I32, Scalar::U32),
        };
        Ok((named.unwrap_or(scalar.id()), storage))
    }

    fn record(&mut self, is_union: bool) -> Parsed<TypeId> {
        let tag = (self.peek().kind == Kind::Name).then(|| self.advance().symbol);
        let defines = self.eat("{");
        let known = self.tags.iter().rev().find(|(name, _)| Some(*name) == tag).map(|&(_, ty)| ty);
        let ty = known.filter(|&ty| !defines || self.code.types.size(ty).is_err()).unwrap_or_else(|| {
            self.code.types.records.push(Record::default());
            let ty = self.code.types.add(Type::Record(self.code.types.records.len() as u32 - 1));
            self.tags.extend(tag.map(|tag| (tag, ty)));
            tag.filter(|_| self.is_cpp).into_iter().for_each(|tag| self.scopes.bind(tag, Binding::Type(ty)));
            ty
        });
        let (true, Type::Record(index)) = (defines, self.code.types.get(ty)) else { return Ok(ty) };
        let mut record = Record { is_union, align: 1, ..Record::default() };
        while !self.eat("}") {
            let (base, _) = self.specifiers()?;
            loop {
                let Declarator { name, ty, .. } = self.declarator(base)?;
                let (size, align) = (self.code.types.size(ty)?, self.code.types.align(ty));
                let offset = if is_union { 0 } else { record.size.next_multiple_of(align) };
                record.fields.push(Field { name: name.ok_or("a field with no name")?.symbol, ty, offset });
                (record.size, record.align) = (record.size.max(offset + size), record.align.max(align));
                if record.size >= 1 << 30 {
                    return Err("a huge record");
                }
                if !self.eat(",") {
                    break;
                }
            }
            self.expect(";")?;
        }
        record.size = record.size.next_multiple_of(record.align);
        self.code.types.records[index as usize] = record;
        Ok(ty)
    }

    fn enumeration(&mut self) -> Parsed<TypeId> {
        self.at += usize::from(self.peek().kind == Kind::Name);
        if self.eat("{") {
            let mut next = 0u64;
            while !self.eat("}") {
                let name = self.name()?;
                if self.eat("=") {
                    next = self.constant()?;
                }
                self.scopes.bind(name.symbol, Binding::Constant(next, INT));
                next = next.wrapping_add(1);
                self.eat(",");
            }
        }
        Ok(INT)
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeId> {
        let (base, _) = self.nested(Self::specifiers)?;
        Ok(self.declarator(base)?.ty)
    }

    pub(super) fn declarator(&mut self, mut ty: TypeId) -> Parsed<Declarator> {
        while self.eat("*") {
            ty = self.code.types.add(Type::Pointer(ty));
            while matches!(self.peek().word, "const" | "volatile" | "restrict") {
                self.advance();
            }
        }
        if self.peek().word == "(" && self.ahead(1).word != ")" && !self.starts_type(1) {
            // What follows the brackets applies first, so the inside is read afterwards.
            let inside = self.at + 1;
            self.skip_brackets()?;
            let after_brackets = self.at;
            let ty = self.suffixes(ty)?;
            let end = std::mem::replace(&mut self.at, inside);
            let mut declarator = self.nested(|this| this.declarator(ty))?;
            self.expect(")")?;
            self.at = end;
            declarator.parameters = declarator.parameters.or(Some(after_brackets + 1));
            return Ok(declarator);
        }
        let name = (self.peek().kind == Kind::Name).then(|| self.advance());
        let parameters = (self.peek().word == "(").then_some(self.at + 1);
        Ok(Declarator { name, ty: self.suffixes(ty)?, parameters })
    }

    fn suffixes(&mut self, ty: TypeId) -> Parsed<TypeId> {
        if self.peek().word == "(" {
            self.skip_brackets()?;
            return Ok(self.code.types.add(Type::Function(ty)));
        }
        if !self.eat("[") {
            return Ok(ty);
        }
        let length = if self.peek().word == "]" { Length::Unknown } else { self.length()? };
        self.expect("]")?;
        let element = self.nested(|this| this.suffixes(ty))?;
        Ok(self.code.types.add(Type::Array(element, length)))
    }

    /// A length that is not constant is worked out where it is declared, and kept in the frame.
    fn length(&mut self) -> Parsed<Length> {
        let length = self.assignment()?;
        let length = self.value(length)?;
        self.integer(length)?;
        let (span, scalar) = (self.span(length.node), Scalar::I64);
        if let Node::Constant(length) = self.code.node(length.node) {
            return u32::try_from(length).map(Length::Fixed).map_err(|_| "a bad array length");
        }
        let variable = self.new_local(span.before(), scalar.id())?;
        let place = self.place_of(variable, span).node;
        let node = self.add(Node::Store { place, value: length.node, scalar }, span);
        self.pending.push(Typed { node, ty: VOID });
        Ok(Length::Variable(self.add(Node::Load(place, scalar), span)))
    }

    fn skip_brackets(&mut self) -> Parsed {
        let mut depth = 0;
        loop {
            let token = self.advance();
            depth += i32::from(token.word == "(") - i32::from(token.word == ")");
            match (depth, token.kind) {
                (_, Kind::End) => return Err("an unclosed bracket"),
                (0, _) => return Ok(()),
                _ => {}
            }
        }
    }
}
