//! Expressions.

use faultlens_core::FaultKind;

use super::super::arithmetic::{self, Operator, as_real, convert};
use super::super::code::{List, Node, NodeId, Object, STACK_SIZE, VariableId, pointer, split_pointer};
use super::super::types::{Scalar, Type};
use super::{Argument, Flow, Machine, Problem};
use crate::{Flip, Sample};

impl Machine<'_> {
    /// Leaves are read in place, which saves a call for most operands.
    #[inline(always)]
    fn operand(&mut self, id: NodeId) -> Flow {
        match self.code.nodes[id as usize] {
            Node::Constant(value) => Ok(value),
            Node::LocalInt { offset, place } => self.load(self.frame + offset as usize, Scalar::I32, place),
            _ => self.evaluate(id),
        }
    }

    pub(super) fn evaluate(&mut self, id: NodeId) -> Flow {
        match self.code.nodes[id as usize] {
            Node::Constant(value) => Ok(value),
            Node::LocalInt { offset, place } => self.load(self.frame + offset as usize, Scalar::I32, place),
            Node::Load(place, scalar) => {
                let address = self.locate(place, scalar, false)?;
                self.load(address, scalar, place)
            }
            Node::Store { place, value, scalar } => {
                let value = self.operand(value)?;
                let address = self.locate(place, scalar, true)?;
                self.store(address, scalar, value, place);
                Ok(value)
            }
            Node::Update { place, value, operator, scalar, working, gives_old } => {
                let by = self.operand(value)?;
                let address = self.locate(place, scalar, true)?;
                let old = self.load(address, scalar, place)?;
                let new = if scalar == working {
                    self.apply(operator, working, old, by, id)?
                } else {
                    convert(
                        self.apply(operator, working, convert(old, scalar, working), by, id)?,
                        working,
                        scalar,
                    )
                };
                self.store(address, scalar, new, place);
                Ok(if gives_old { old } else { new })
            }
            Node::FrameObject(object) => Ok(self.frame_pointer(object)),
            Node::Index { base, index, stride, bound } => {
                let (base, index) = (self.operand(base)?, self.operand(index)?);
                if bound != 0 && index >= u64::from(bound) {
                    self.fault(
                        id,
                        Problem::Index { index: index as i64, length: bound.into(), pointer: base },
                    )?;
                }
                Ok(base.wrapping_add(index.wrapping_mul(stride.into())))
            }
            Node::Convert(value, from, to) => Ok(convert(self.operand(value)?, from, to)),
            Node::Binary(operator, scalar, left, right) => {
                let (a, b) = (self.operand(left)?, self.operand(right)?);
                self.apply(operator, scalar, a, b, id)
            }
            Node::And(left, right) => Ok(u64::from(self.evaluate(left)? != 0 && self.evaluate(right)? != 0)),
            Node::Or(left, right) => Ok(u64::from(self.evaluate(left)? != 0 || self.evaluate(right)? != 0)),
            Node::Choose(condition, yes, no) => {
                let chosen = if self.evaluate(condition)? != 0 { yes } else { no };
                self.evaluate(chosen)
            }
            Node::Call { callee, arguments, result, used } => self.call(id, callee, arguments, result, used),
            _ => self.evaluate_rare(id),
        }
    }

    #[inline(never)]
    fn evaluate_rare(&mut self, id: NodeId) -> Flow {
        match self.code.node(id) {
            Node::Sequence(list) => {
                self.code.list(list).iter().try_fold(0, |_, entry| self.evaluate(entry.node))
            }
            Node::Copy { target, source, size } => {
                let (source, target) = (self.evaluate(source)?, self.evaluate(target)?);
                self.copy(target, source, size as usize, id).map(|()| target)
            }
            Node::Zero { target, size } => {
                self.call = id;
                let target = self.evaluate(target)?;
                self.fill(target, 0, size as usize).map(|()| 0)
            }
            Node::Allocate { variable, size } => self.allocate_on_stack(variable, size, id),
            Node::Watch(list) => self.watch(list),
            _ => unreachable!("places are read through loads"),
        }
    }

    #[inline(always)]
    fn locate(&mut self, place: NodeId, scalar: Scalar, writing: bool) -> Flow<usize> {
        match self.code.nodes[place as usize] {
            Node::Local { offset, .. } => Ok(self.frame + offset as usize),
            Node::Static { address, .. } => Ok(address as usize),
            Node::Deref(pointer) => {
                let pointer = self.evaluate(pointer)?;
                self.resolve(pointer, scalar.size(), writing, place)
            }
            _ => unreachable!("only places are located"),
        }
    }

    #[inline(always)]
    fn apply(&mut self, operator: Operator, scalar: Scalar, a: u64, b: u64, id: NodeId) -> Flow {
        match arithmetic::apply(operator, scalar, a, b) {
            (result, None) => Ok(result),
            (_, Some(FaultKind::DivisionByZero)) => self.crash(id, Problem::DivisionByZero),
            (result, _) => self.fault(id, Problem::Overflow { scalar, a, b, result }).map(|()| result),
        }
    }

    #[inline(never)]
    fn call(&mut self, id: NodeId, callee: NodeId, list: List, result: Option<u32>, used: bool) -> Flow {
        let (callee, given) = (self.operand(callee)?, self.code.list(list));
        let mut arguments = self.state.spare_arguments.pop().unwrap_or_default();
        arguments.clear();
        arguments.extend(given.iter().map(|entry| Argument { value: 0, ty: entry.ty }));
        for turn in 0..given.len() {
            // gcc goes right to left on x86-64, and some programs depend on it.
            let index = if cfg!(target_arch = "x86_64") { given.len() - 1 - turn } else { turn };
            arguments[index].value = self.operand(given[index].node)?;
        }
        self.call = id;
        let result = result.map(|object| self.frame_pointer(object));
        let value = self.invoke(callee, &mut arguments, result);
        self.state.spare_arguments.push(arguments);
        match value? {
            Some(value) => Ok(value),
            None if !used => Ok(0),
            None => self.fault(id, Problem::NoReturn).map(|()| self.rubbish(Scalar::I32)),
        }
    }

    fn allocate_on_stack(&mut self, variable: VariableId, size: NodeId, id: NodeId) -> Flow {
        let (size, declared) = (self.evaluate(size)? as usize, self.code.variable(variable));
        let slot = self.frame + declared.offset as usize;
        // Declared again by a loop: the last array, and all that came after it, are out of scope.
        if let Some(old) = self.memory.read_set(slot, Scalar::U64) {
            let object = split_pointer(old).0 as usize;
            if let Some(old) = self.memory.objects.get(object).filter(|old| old.variable == Some(variable)) {
                self.stack_top = old.base as usize;
                self.memory.objects.truncate(object);
            }
        }
        if size > STACK_SIZE as usize - self.stack_top {
            return self.crash(id, Problem::StackOverflow(declared.span, size));
        }
        self.spend_on_bytes(size)?;
        self.memory.unset(self.stack_top, size);
        let (base, object) = (self.stack_top as u32, self.memory.objects.len() as u32);
        self.memory.objects.push(Object {
            base,
            size: size as u32,
            writable: size as u32,
            variable: Some(variable),
        });
        self.stack_top = (self.stack_top + size).next_multiple_of(16);
        self.memory.write(slot, Scalar::U64, pointer(object, 0));
        Ok(0)
    }

    fn watch(&mut self, list: List) -> Flow {
        let code = self.code;
        let real = |value, ty| {
            if let Type::Scalar(scalar) = code.types.get(ty) { as_real(value, scalar) } else { f64::NAN }
        };
        let [watched, terms @ ..] = code.list(list) else { return Ok(0) };
        let value = self.evaluate(watched.node)?;
        if self.watcher.samples.len() < self.watcher.room {
            self.is_peeking = true;
            let terms = terms
                .iter()
                .map(|term| self.evaluate(term.node).map_or(f64::NAN, |v| real(v, term.ty)))
                .collect();
            self.is_peeking = false;
            self.watcher.samples.push(Sample { value: real(value, watched.ty), terms });
        }
        let flipped = self.watcher.flip == Flip::All || self.watcher.flip == Flip::One(self.watcher.seen);
        self.watcher.seen += 1;
        Ok(if flipped { u64::from(value == 0) } else { value })
    }
}
