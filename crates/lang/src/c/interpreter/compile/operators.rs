//! The meaning of C's operators: conversions, pointer arithmetic and constant folding.

use faultlens_core::Span;

use super::super::arithmetic::{self, Operator};
use super::super::code::{Node, NodeId, VariableId, pointer};
use super::super::types::{INT, Length, Scalar, Type, TypeId, VOID};
use super::{Compiler, Parsed};

/// A value, or a place that has not been read yet. A record's value is a pointer to it.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub node: NodeId,
    pub ty: TypeId,
    pub is_place: bool,
}

impl Compiler {
    pub(super) fn rvalue(&mut self, node: Node, ty: TypeId, span: Span) -> Operand {
        Operand { node: self.add(node, span), ty, is_place: false }
    }

    pub(super) fn deref(&mut self, pointer: NodeId, ty: TypeId, span: Span) -> Operand {
        Operand { node: self.add(Node::Deref(pointer), span), ty, is_place: true }
    }

    pub(super) fn place_of(&mut self, variable: VariableId, span: Span) -> Operand {
        let declared = *self.code.variable(variable);
        let (ty, offset) = (declared.ty, declared.offset);
        let node = if declared.is_static {
            Node::Static { address: offset, variable }
        } else {
            Node::Local { offset, variable }
        };
        let node = self.add(node, span);
        if self.code.types.is_variable(ty) {
            let pointer = self.add(Node::Load(node, Scalar::U64), span);
            return self.deref(pointer, ty, span);
        }
        Operand { node, ty, is_place: true }
    }

    /// A local's number among its frame's objects. Only those whose address is taken have one.
    pub(super) fn frame_object(&mut self, variable: VariableId) -> u32 {
        let next = (self.code.frame_objects.len() - self.body.first_object) as u32;
        *self.code.variables[variable as usize].object.get_or_insert_with(|| {
            self.code.frame_objects.push(variable);
            next
        })
    }

    pub(super) fn address(&mut self, place: Operand) -> Parsed<Operand> {
        let span = self.span(place.node);
        let node = match self.code.node(place.node) {
            _ if !place.is_place => return Err("the address of a value"),
            Node::Deref(pointer) => pointer,
            Node::Static { variable, .. } => {
                self.add(Node::Constant(pointer(self.static_object(variable), 0)), span)
            }
            Node::Local { variable, .. } => {
                let object = self.frame_object(variable);
                self.add(Node::FrameObject(object), span)
            }
            _ => return Err("the address of a value"),
        };
        Ok(Operand { node, ty: self.code.types.add(Type::Pointer(place.ty)), is_place: false })
    }

    fn static_object(&self, variable: VariableId) -> u32 {
        self.code.variable(variable).object.unwrap_or_default()
    }

    pub(super) fn value(&mut self, operand: Operand) -> Parsed<Operand> {
        if !operand.is_place {
            return Ok(operand);
        }
        let (place, span) = (operand.node, self.span(operand.node));
        let load = match (self.code.types.get(operand.ty), self.code.node(place)) {
            (Type::Scalar(Scalar::I32), Node::Local { offset, .. }) => Node::LocalInt { offset, place },
            (Type::Scalar(scalar), _) => Node::Load(place, scalar),
            (Type::Pointer(_), _) => Node::Load(place, Scalar::U64),
            (Type::Array(element, _), _) => return self.address(Operand { ty: element, ..operand }),
            (Type::Function(_), _) => return self.address(operand),
            (Type::Record(_), _) => return Ok(Operand { ty: operand.ty, ..self.address(operand)? }),
            (Type::Void, _) => return Err("a void value"),
        };
        Ok(self.rvalue(load, operand.ty, span))
    }

    fn scalar(&self, operand: Operand) -> Parsed<Scalar> {
        self.code.types.scalar(operand.ty).ok_or("not a number or a pointer")
    }

    pub(super) fn integer(&self, operand: Operand) -> Parsed<Scalar> {
        match self.code.types.get(operand.ty) {
            Type::Scalar(scalar) if !scalar.is_float() => Ok(scalar),
            _ => Err("not an integer"),
        }
    }

    pub(super) fn cast(&mut self, operand: Operand, ty: TypeId) -> Parsed<Operand> {
        let value = self.value(operand)?;
        if ty == value.ty || ty == VOID {
            return Ok(Operand { ty, ..value });
        }
        let (from, to) = (self.scalar(value)?, self.code.types.scalar(ty).ok_or("a cast to an aggregate")?);
        let points = |ty| self.code.types.pointee(ty).is_some();
        if (from.is_float() && points(ty)) || (to.is_float() && points(value.ty)) {
            return Err("a cast between a float and a pointer");
        }
        // Integers are held extended, so most widening changes no bit.
        let widens = to.size() > from.size() && (to.is_signed() || !from.is_signed());
        if !from.is_float() && !to.is_float() && (widens || to.size() == 8) {
            return Ok(Operand { ty, ..value });
        }
        let node = match self.code.node(value.node) {
            Node::Constant(constant) => Node::Constant(arithmetic::convert(constant, from, to)),
            _ => Node::Convert(value.node, from, to),
        };
        Ok(self.rvalue(node, ty, self.span(value.node)))
    }

    /// A node that is not 0 exactly when the operand is true.
    pub(super) fn truth(&mut self, operand: Operand) -> Parsed<NodeId> {
        let value = self.value(operand)?;
        Ok(if self.scalar(value)?.is_float() {
            self.cast(value, Scalar::Bool.id())?.node
        } else {
            value.node
        })
    }

    pub(super) fn size_node(&mut self, ty: TypeId, span: Span) -> Parsed<NodeId> {
        let node = match self.code.types.get(ty) {
            Type::Array(element, length) if self.code.types.is_variable(ty) => {
                let length = match length {
                    Length::Fixed(length) => self.add(Node::Constant(length.into()), span),
                    Length::Variable(node) => node,
                    Length::Unknown => return Err("a type with no size"),
                };
                Node::Binary(Operator::Multiply, Scalar::U64, length, self.size_node(element, span)?)
            }
            _ => Node::Constant(self.code.types.size(ty)?.into()),
        };
        Ok(self.add(node, span))
    }

    /// An index turned into bytes, to step over elements of type `element`.
    fn scaled(&mut self, index: Operand, element: TypeId, span: Span) -> Parsed<NodeId> {
        self.integer(index)?;
        let size = self.size_node(element, span)?;
        Ok(self.add(Node::Binary(Operator::Multiply, Scalar::U64, index.node, size), span))
    }

    pub(super) fn index(&mut self, array: Operand, index: Operand, span: Span) -> Parsed<Operand> {
        let bound = if let Type::Array(_, Length::Fixed(length)) = self.code.types.get(array.ty) {
            length
        } else {
            0
        };
        let (base, index) = (self.value(array)?, self.value(index)?);
        let element = self.code.types.pointee(base.ty).ok_or("an index on something that is not an array")?;
        let node = match self.code.types.size(element) {
            Ok(stride) if self.integer(index).is_ok() => {
                Node::Index { base: base.node, index: index.node, stride, bound }
            }
            _ => Node::Binary(Operator::Add, Scalar::U64, base.node, self.scaled(index, element, span)?),
        };
        let pointer = self.add(node, span);
        Ok(self.deref(pointer, element, span))
    }

    pub(super) fn member(&mut self, whole: Operand, offset: u32, ty: TypeId, span: Span) -> Parsed<Operand> {
        let mut pointer = if whole.is_place { self.address(whole)?.node } else { whole.node };
        if offset > 0 {
            let index = self.add(Node::Constant(offset.into()), span);
            pointer = self.add(Node::Index { base: pointer, index, stride: 1, bound: 0 }, span);
        }
        Ok(self.deref(pointer, ty, span))
    }

    /// The type in which two numbers meet.
    fn working_type(&self, operator: Operator, left: Operand, right: Operand) -> Parsed<Scalar> {
        let (left, right) = (self.scalar(left)?.promoted(), self.scalar(right)?.promoted());
        match operator {
            _ if operator.needs_integers() && left.max(right).is_float() => {
                Err("an integer operator on a float")
            }
            Operator::ShiftLeft | Operator::ShiftRight => Ok(left),
            _ => Ok(left.max(right)),
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Parsed<Operand> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        match (operator, self.code.types.pointee(left.ty), self.code.types.pointee(right.ty)) {
            (_, None, None) => {}
            _ if operator.compares() => {}
            (Operator::Add, None, Some(_)) => return self.binary(operator, right, left, span),
            (Operator::Add | Operator::Subtract, Some(element), None) => {
                let bytes = self.scaled(right, element, span)?;
                return Ok(self.rvalue(Node::Binary(operator, Scalar::U64, left.node, bytes), left.ty, span));
            }
            (Operator::Subtract, Some(element), Some(_)) => {
                let bytes = self.add(Node::Binary(operator, Scalar::U64, left.node, right.node), span);
                let size = self.size_node(element, span)?;
                return Ok(self.rvalue(
                    Node::Binary(Operator::Divide, Scalar::I64, bytes, size),
                    Scalar::I64.id(),
                    span,
                ));
            }
            _ => return Err("arithmetic on a pointer"),
        }
        let working = self.working_type(operator, left, right)?;
        let (a, b) = (self.cast(left, working.id())?.node, self.cast(right, working.id())?.node);
        let node = match (self.code.node(a), self.code.node(b)) {
            (Node::Constant(x), Node::Constant(y)) => match arithmetic::apply(operator, working, x, y) {
                (folded, None) => Node::Constant(folded),
                _ => Node::Binary(operator, working, a, b),
            },
            _ => Node::Binary(operator, working, a, b),
        };
        Ok(self.rvalue(node, if operator.compares() { INT } else { working.id() }, span))
    }

    pub(super) fn choose(
        &mut self,
        condition: NodeId,
        yes: Operand,
        no: Operand,
        span: Span,
    ) -> Parsed<Operand> {
        let (yes, no) = (self.value(yes)?, self.value(no)?);
        let ty = match (self.code.types.get(yes.ty), self.code.types.get(no.ty)) {
            (Type::Scalar(a), Type::Scalar(b)) if self.is_cpp && a == b => yes.ty,
            (Type::Scalar(a), Type::Scalar(b)) => a.max(b).promoted().id(),
            (Type::Void, _) | (_, Type::Void) => VOID,
            (Type::Scalar(_) | Type::Pointer(VOID), _) => no.ty,
            _ => yes.ty,
        };
        let (yes, no) = (self.cast(yes, ty)?, self.cast(no, ty)?);
        Ok(match self.code.node(condition) {
            Node::Constant(0) => no,
            Node::Constant(_) => yes,
            _ => self.rvalue(Node::Choose(condition, yes.node, no.node), ty, span),
        })
    }

    pub(super) fn assign(&mut self, place: Operand, value: Operand, span: Span) -> Parsed<Operand> {
        let value = self.cast(value, place.ty)?.node;
        let node = match self.code.types.get(place.ty) {
            _ if !place.is_place => return Err("an assignment to a value"),
            Type::Record(_) => Node::Copy {
                target: self.address(place)?.node,
                source: value,
                size: self.code.types.size(place.ty)?,
            },
            _ => Node::Store { place: place.node, value, scalar: self.scalar(place)? },
        };
        Ok(self.rvalue(node, place.ty, span))
    }

    pub(super) fn update(
        &mut self,
        operator: Operator,
        place: Operand,
        by: Operand,
        gives_old: bool,
        span: Span,
    ) -> Parsed<Operand> {
        let (scalar, by) = (self.scalar(place)?, self.value(by)?);
        let (working, value) = match self.code.types.pointee(place.ty) {
            _ if !place.is_place => return Err("an assignment to a value"),
            Some(element) if operator <= Operator::Subtract => (Scalar::U64, self.scaled(by, element, span)?),
            Some(_) => return Err("arithmetic on a pointer"),
            None => {
                let working = self.working_type(operator, place, by)?;
                (working, self.cast(by, working.id())?.node)
            }
        };
        Ok(self.rvalue(
            Node::Update { place: place.node, value, operator, scalar, working, gives_old },
            place.ty,
            span,
        ))
    }
}
