//! Reads and writes through pointers, checked against each object's bounds.

use faultlens_core::End;

use super::super::arithmetic::convert;
use super::super::code::{FIRST_HEAP_OBJECT, Node, NodeId, Object, STACK_SIZE, pointer, split_pointer};
use super::super::types::Scalar;
use super::memory::{decode, encode};
use super::{Flow, Machine, Problem};

/// How far outside an object a real process is likely to find memory, and not crash.
const SLACK: i64 = 4096;
/// What unwritten memory holds when luck is bad. Small enough that a loop up to it ends.
const RUBBISH: u64 = 0x5555;

impl Machine<'_> {
    /// The address of `size` bytes at `pointer`, if they lie inside its object.
    #[inline(always)]
    fn inside(&self, pointer: u64, size: usize, writing: bool) -> Option<usize> {
        let (number, offset) = split_pointer(pointer);
        let object = self.memory.object(number)?;
        let limit = if writing { object.writable } else { object.size };
        (offset >= 0 && size <= (i64::from(limit) - offset).max(0) as usize)
            .then_some(object.base as usize + offset as usize)
    }

    /// The address for a scalar at `pointer`. Just outside an object, that is a stand-in.
    #[inline(always)]
    pub(super) fn resolve(&mut self, pointer: u64, size: usize, writing: bool, place: NodeId) -> Flow<usize> {
        match self.inside(pointer, size, writing) {
            Some(address) => Ok(address),
            None => self.resolve_outside(pointer, size, writing, place),
        }
    }

    #[cold]
    fn resolve_outside(&mut self, pointer: u64, size: usize, writing: bool, place: NodeId) -> Flow<usize> {
        let (number, offset) = split_pointer(pointer);
        let Some(object) = self.memory.object(number).copied().filter(|_| number != 0) else {
            return self.crash(place, Problem::Wild(pointer));
        };
        if writing && object.writable < object.size {
            return self.crash(place, Problem::ReadOnly);
        }
        let unit = size.max(1) as i64;
        let problem = match object.base {
            0 => Problem::Freed,
            _ => Problem::Index {
                index: offset.div_euclid(unit),
                length: i64::from(object.size) / unit,
                pointer,
            },
        };
        // An index past a known bound is reported once, by the node that worked it out.
        let blamed = if let Node::Deref(index) = self.code.node(place) { index } else { place };
        if !(-SLACK..i64::from(object.size) + SLACK).contains(&offset) || (writing && !self.is_lucky()) {
            return self.crash(blamed, problem);
        }
        self.fault(blamed, problem)?;
        if let Some(&address) = self.memory.spill.get(&pointer) {
            return Ok(address as usize);
        }
        let Some(address) = self.memory.take(8) else { return self.stop(End::MemoryLimit) };
        let rubbish = self.rubbish(Scalar::U64);
        self.memory.write(address, Scalar::U64, rubbish);
        self.memory.spill.insert(pointer, address as u32);
        Ok(address)
    }

    pub fn rubbish(&self, scalar: Scalar) -> u64 {
        if self.is_lucky() { 0 } else { convert(RUBBISH, Scalar::I32, scalar) }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, address: usize, scalar: Scalar, place: NodeId) -> Flow {
        match self.memory.read_set(address, scalar) {
            Some(value) if self.tracer.is_none() => Ok(value),
            _ => self.load_slowly(address, scalar, place),
        }
    }

    #[cold]
    fn load_slowly(&mut self, address: usize, scalar: Scalar, place: NodeId) -> Flow {
        if let Some(value) = self.memory.read_set(address, scalar) {
            self.note_read(address, 1);
            return Ok(value);
        }
        self.fault(place, Problem::Unset(address))?;
        let mut bits = encode(self.rubbish(scalar), scalar).to_le_bytes();
        let (bytes, unwritten) = self.memory.slices(address, scalar.size());
        for (index, &byte) in bytes.iter().enumerate().filter(|&(index, _)| unwritten[index] == 0) {
            bits[index] = byte;
        }
        Ok(decode(u64::from_le_bytes(bits), scalar))
    }

    #[inline(always)]
    pub(super) fn store(&mut self, address: usize, scalar: Scalar, value: u64, place: NodeId) {
        self.memory.write(address, scalar, value);
        if let Some(tracer) = &mut self.tracer {
            tracer.stored(address, place, scalar, value);
        }
    }

    fn note_read(&mut self, address: usize, size: usize) {
        if let Some(tracer) = &mut self.tracer {
            tracer.read(address, size);
        }
    }

    fn note_write(&mut self, address: usize, size: usize) -> Flow<()> {
        if let Some(tracer) = &mut self.tracer {
            tracer.wrote(address, size);
        }
        self.spend_on_bytes(size)
    }

    pub fn read(&mut self, pointer: u64, scalar: Scalar) -> Flow {
        let address = self.resolve(pointer, scalar.size(), false, self.call)?;
        self.load(address, scalar, self.call)
    }

    pub fn write(&mut self, pointer: u64, scalar: Scalar, value: u64) -> Flow<()> {
        let address = self.resolve(pointer, scalar.size(), true, self.call)?;
        self.store(address, scalar, value, self.call);
        Ok(())
    }

    pub fn write_bytes(&mut self, pointer: u64, bytes: &[u8]) -> Flow<()> {
        let Some(address) = self.inside(pointer, bytes.len(), true) else {
            return bytes
                .iter()
                .zip(pointer..)
                .try_for_each(|(&byte, at)| self.write(at, Scalar::U8, byte.into()));
        };
        self.memory.slice_mut(address, bytes.len()).copy_from_slice(bytes);
        self.note_write(address, bytes.len())
    }

    pub fn fill(&mut self, pointer: u64, byte: u8, size: usize) -> Flow<()> {
        let Some(address) = self.inside(pointer, size, true) else {
            return (0..size as u64)
                .try_for_each(|at| self.write(pointer.wrapping_add(at), Scalar::U8, byte.into()));
        };
        if byte == 0 && address >= STACK_SIZE as usize {
            let work = self.memory.clear(address, size);
            return self.note_write(address, work.min(size));
        }
        self.afford(size)?;
        self.memory.slice_mut(address, size).fill(byte);
        self.note_write(address, size)
    }

    /// Stops before touching more memory than a run may have.
    #[inline(always)]
    pub(super) fn afford(&mut self, size: usize) -> Flow<()> {
        if self.memory.has_room_for(size) { Ok(()) } else { self.stop(End::MemoryLimit) }
    }

    pub fn copy(&mut self, target: u64, source: u64, size: usize, blamed: NodeId) -> Flow<()> {
        self.call = blamed;
        match self.inside(target, size, true).filter(|_| self.inside(source, size, false).is_some()) {
            Some(address) => self.copy_to(address, source, size, blamed),
            None => (0..size as u64).try_for_each(|at| {
                let byte = self.read(source.wrapping_add(at), Scalar::U8)?;
                self.write(target.wrapping_add(at), Scalar::U8, byte)
            }),
        }
    }

    pub(super) fn copy_to(&mut self, address: usize, source: u64, size: usize, blamed: NodeId) -> Flow<()> {
        let Some(source) = self.inside(source, size, false) else {
            return self.crash(blamed, Problem::Wild(source));
        };
        self.afford(size)?;
        self.memory.copy(address, source, size);
        self.note_read(source, size);
        self.note_write(address, size)
    }

    /// Appends the string at `pointer`, or its first `most` bytes.
    pub fn read_text(&mut self, pointer: u64, most: usize, out: &mut Vec<u8>) -> Flow<()> {
        let mut length = 0;
        if let Some(address) = self.inside(pointer, 1, false) {
            let (bytes, unwritten) = self.memory.slices(address, self.size_from(pointer).min(most));
            length = bytes
                .iter()
                .zip(unwritten)
                .take_while(|&(&byte, &unwritten)| byte != 0 && unwritten == 0)
                .count();
            out.extend_from_slice(&bytes[..length]);
            self.note_read(address, length);
            self.spend(length as u64 / 16)?;
        }
        while length < most {
            match self.read(pointer.wrapping_add(length as u64), Scalar::U8)? {
                0 => break,
                byte => out.push(byte as u8),
            }
            self.spend(1)?;
            length += 1;
        }
        Ok(())
    }

    /// The bytes from `pointer` to the end of its object.
    pub fn size_from(&self, pointer: u64) -> usize {
        let (number, offset) = split_pointer(pointer);
        self.memory.object(number).map_or(0, |object| (i64::from(object.size) - offset).max(0) as usize)
    }

    pub fn allocate(&mut self, size: u64, zeroed: bool) -> Flow {
        let Some(base) = self.memory.take(size as usize) else { return self.stop(End::MemoryLimit) };
        let number = FIRST_HEAP_OBJECT + self.memory.heap.len() as u32;
        self.memory.heap.push(Object {
            base: base as u32,
            size: size as u32,
            writable: size as u32,
            variable: None,
        });
        if !zeroed {
            self.afford(size as usize)?;
            self.memory.unset(base, size as usize);
            self.spend_on_bytes(size as usize)?;
        }
        Ok(pointer(number, 0))
    }

    pub fn free(&mut self, pointer: u64) -> Flow<()> {
        let (number, offset) = split_pointer(pointer);
        match self.memory.heap.get_mut(number.wrapping_sub(FIRST_HEAP_OBJECT) as usize) {
            _ if pointer == 0 => {}
            Some(object) if offset == 0 && object.base != 0 => *object = Object::default(),
            _ => return self.crash(self.call, Problem::BadFree),
        }
        Ok(())
    }
}
