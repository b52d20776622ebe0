//! Initial values: lists in braces, with or without their inner braces.

use super::super::code::{Node, NodeId, Typed, VariableId};
use super::super::lexer::Kind;
use super::super::types::{Length, Scalar, Type, TypeId, VOID};
use super::operators::Operand;
use super::{Compiler, Parsed};

pub struct Initializer {
    /// The declared type, with its length filled in.
    pub ty: TypeId,
    parts: Vec<Part>,
}

struct Part {
    offset: u32,
    ty: TypeId,
    value: Operand,
    /// For an array filled from a string literal: how many bytes to copy.
    text_length: Option<u32>,
}

impl Compiler {
    pub(super) fn initializer(&mut self, ty: TypeId) -> Parsed<Initializer> {
        let mut parts = Vec::new();
        let count = self.initial_value(ty, 0, true, &mut parts)?;
        let ty = match self.code.types.get(ty) {
            Type::Array(element, Length::Unknown) => {
                self.code.types.add(Type::Array(element, Length::Fixed(count)))
            }
            _ => ty,
        };
        Ok(Initializer { ty, parts })
    }

    /// Returns how many elements were given.
    fn initial_value(
        &mut self,
        ty: TypeId,
        offset: u32,
        outermost: bool,
        parts: &mut Vec<Part>,
    ) -> Parsed<u32> {
        let shape = self.code.types.get(ty);
        let takes_text = matches!(shape, Type::Array(element, _) if element <= Scalar::U8.id());
        if takes_text && self.ahead(usize::from(self.peek().word == "{")).kind == Kind::String {
            let braced = self.eat("{");
            let value = self.string()?;
            let length = self.code.types.size(value.ty)?;
            let text_length = Some(self.code.types.size(ty).map_or(length, |room| room.min(length)));
            parts.push(Part { offset, ty, value, text_length });
            return if braced { self.expect("}").map(|()| length) } else { Ok(length) };
        }
        let braced = self.eat("{");
        if !braced && (outermost || !matches!(shape, Type::Array(..) | Type::Record(_))) {
            let value = self.assignment()?;
            parts.push(Part { offset, ty, value, text_length: None });
            return Ok(1);
        }
        let (mut index, mut count) = (0, 0);
        while self.peek().word != "}" {
            index = self.designator(shape)?.unwrap_or(index);
            let (member, at) = match self.member_at(ty, index)? {
                Some(member) => member,
                None => return Err("too many initial values"),
            };
            self.nested(|this| this.initial_value(member, offset + at, false, parts))?;
            index += 1;
            count = count.max(index);
            if (!braced && self.member_at(ty, index)?.is_none()) || !self.eat(",") {
                break;
            }
        }
        if braced {
            self.expect("}")?;
        }
        Ok(count)
    }

    fn designator(&mut self, shape: Type) -> Parsed<Option<u32>> {
        let index = match (self.peek().word, shape) {
            ("[", Type::Array(..)) => {
                self.advance();
                let index = self.constant()?;
                self.expect("]")?;
                u32::try_from(index).ok()
            }
            (".", Type::Record(record)) => {
                self.advance();
                let name = self.name()?.symbol;
                let fields = &self.code.types.records[record as usize].fields;
                fields.iter().position(|field| field.name == name).map(|index| index as u32)
            }
            _ => return Ok(None),
        };
        self.expect("=")?;
        index.map(Some).ok_or("a bad designator")
    }

    /// The type and offset of an element or field.
    fn member_at(&self, ty: TypeId, index: u32) -> Parsed<Option<(TypeId, u32)>> {
        Ok(match self.code.types.get(ty) {
            Type::Array(_, Length::Fixed(length)) if index >= length => None,
            Type::Array(element, _) => {
                let offset = self.code.types.size(element)?.checked_mul(index).filter(|&at| at < 1 << 30);
                Some((element, offset.ok_or("a huge array")?))
            }
            Type::Record(record) => {
                let record = &self.code.types.records[record as usize];
                let field = record.fields.get(index as usize).filter(|_| index == 0 || !record.is_union);
                field.map(|field| (field.ty, field.offset))
            }
            _ => (index == 0).then_some((ty, 0)),
        })
    }

    pub(super) fn initialize(&mut self, variable: VariableId, initializer: Initializer) -> Parsed<NodeId> {
        let (declared, mark) = (*self.code.variable(variable), self.pending.len());
        let whole = self.place_of(variable, declared.span);
        let is_whole = |part: &Part| part.ty == initializer.ty && part.text_length.is_none();
        if !declared.is_static && !initializer.parts.first().is_some_and(is_whole) {
            let target = self.address(whole)?.node;
            let node = self.add(Node::Zero { target, size: declared.size }, declared.span);
            self.pending.push(Typed { node, ty: VOID });
        }
        for part in &initializer.parts {
            let place =
                if is_whole(part) { whole } else { self.member(whole, part.offset, part.ty, declared.span)? };
            let node = match part.text_length {
                Some(size) => {
                    let (target, source) = (self.address(place)?.node, self.address(part.value)?.node);
                    self.add(Node::Copy { target, source, size }, declared.span)
                }
                None => self.assign(place, part.value, declared.span)?.node,
            };
            self.pending.push(Typed { node, ty: VOID });
        }
        Ok(self.close_sequence(mark, declared.span))
    }
}
