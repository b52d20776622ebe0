//! The simulated program's bytes, and which of them have been written.

use rustc_hash::FxHashMap;

use super::super::arithmetic::narrow;
use super::super::code::{Code, FIRST_HEAP_OBJECT, Object, STACK_SIZE};
use super::super::types::Scalar;

/// Statics and the heap are cleared between runs a page at a time, and only where a run touched them.
const PAGE: usize = 1024;
/// The most that a run may touch outside its stack.
const MAX_TOUCHED: usize = 16 << 20;
const MAX_HEAP: usize = 48 << 20;

#[derive(Default)]
pub struct Memory {
    /// Untouched parts cost nothing: the system hands out zeroed pages lazily.
    bytes: Vec<u8>,
    /// Not 0 for each byte that nothing has written.
    unwritten: Vec<u8>,
    is_touched: Vec<bool>,
    touched: Vec<u32>,
    /// Where the free part of the heap starts, and where it ends.
    end: usize,
    heap_end: usize,
    /// Statics, then the objects of each running function.
    pub objects: Vec<Object>,
    pub heap: Vec<Object>,
    /// Stand-ins for places just outside an object, by pointer.
    pub spill: FxHashMap<u64, u32>,
}

impl Memory {
    /// Readies it for a run of `code`, and returns how many bytes that wrote.
    pub fn reset(&mut self, code: &Code) -> usize {
        for page in self.touched.drain(..) {
            // An unaligned store may reach into the next page.
            let bytes = page as usize * PAGE..(page as usize + 1) * PAGE + 8;
            self.bytes[bytes.clone()].fill(0);
            self.unwritten[bytes].fill(0);
            self.is_touched[page as usize] = false;
        }
        self.end = code.static_end as usize;
        let length = self.end + MAX_HEAP + 2 * PAGE;
        if self.bytes.len() < length {
            let length = length.next_multiple_of(32 << 20);
            (self.bytes, self.unwritten) = (vec![0; length], vec![0; length]);
            self.is_touched = vec![false; length / PAGE];
        }
        self.heap_end = self.end + MAX_HEAP;
        self.heap.clear();
        self.spill.clear();
        self.objects.clone_from(&code.statics);
        for (address, text) in &code.literals {
            self.slice_mut(*address as usize, text.len()).copy_from_slice(&code.literal_bytes[text.clone()]);
        }
        code.literal_bytes.len()
    }

    /// Whether a run may touch `size` bytes more.
    #[inline(always)]
    pub fn has_room_for(&self, size: usize) -> bool {
        self.touched.len() * PAGE + size <= MAX_TOUCHED
    }

    /// Takes zeroed bytes from the heap, and returns their address.
    pub fn take(&mut self, size: usize) -> Option<usize> {
        let base = self.end;
        let end = base.checked_add(size).filter(|&end| end < self.heap_end)?;
        self.end = end.next_multiple_of(16);
        Some(base)
    }

    #[inline(always)]
    pub fn object(&self, number: u32) -> Option<&Object> {
        self.objects
            .get(number as usize)
            .or_else(|| self.heap.get(number.wrapping_sub(FIRST_HEAP_OBJECT) as usize))
    }

    #[inline(always)]
    fn touch(&mut self, address: usize) {
        if address >= STACK_SIZE as usize && !std::mem::replace(&mut self.is_touched[address / PAGE], true) {
            self.touched.push((address / PAGE) as u32);
        }
    }

    fn touch_all(&mut self, address: usize, size: usize) {
        if address >= STACK_SIZE as usize {
            (address / PAGE..(address + size).div_ceil(PAGE)).for_each(|page| self.touch(page * PAGE));
        }
    }

    pub fn unset(&mut self, address: usize, size: usize) {
        self.touch_all(address, size);
        self.unwritten[address..address + size].fill(1);
    }

    /// The bytes, and whether each is unwritten.
    pub fn slices(&self, address: usize, size: usize) -> (&[u8], &[u8]) {
        (&self.bytes[address..address + size], &self.unwritten[address..address + size])
    }

    /// Bytes about to be written.
    pub fn slice_mut(&mut self, address: usize, size: usize) -> &mut [u8] {
        self.touch_all(address, size);
        self.unwritten[address..address + size].fill(0);
        &mut self.bytes[address..address + size]
    }

    /// Writes zeros outside the stack, where pages that were never touched hold them already.
    /// Returns about how many bytes that wrote or looked at.
    pub fn clear(&mut self, address: usize, size: usize) -> usize {
        let (end, mut work) = (address + size, size / PAGE);
        for page in (address / PAGE..end.div_ceil(PAGE)).filter(|&page| self.is_touched[page]) {
            let bytes = address.max(page * PAGE)..end.min((page + 1) * PAGE + 8);
            work += bytes.len();
            self.bytes[bytes.clone()].fill(0);
            self.unwritten[bytes].fill(0);
        }
        work
    }

    pub fn copy(&mut self, target: usize, source: usize, size: usize) {
        self.touch_all(target, size);
        self.bytes.copy_within(source..source + size, target);
        self.unwritten.copy_within(source..source + size, target);
    }

    /// The value at `address`, if all of its bytes have been written.
    #[inline(always)]
    pub fn read_set(&self, address: usize, scalar: Scalar) -> Option<u64> {
        let bits = match scalar.size() {
            4 => self.bits::<4>(address),
            1 => self.bits::<1>(address),
            8 => self.bits::<8>(address),
            _ => self.bits::<2>(address),
        };
        bits.map(|bits| decode(bits, scalar))
    }

    #[inline(always)]
    fn bits<const SIZE: usize>(&self, address: usize) -> Option<u64> {
        let mut bits = [0; 8];
        bits[..SIZE].copy_from_slice(&self.bytes[address..address + SIZE]);
        (self.unwritten[address..address + SIZE] == [0; SIZE]).then(|| u64::from_le_bytes(bits))
    }

    #[inline(always)]
    pub fn write(&mut self, address: usize, scalar: Scalar, value: u64) {
        self.touch(address);
        let bits = encode(value, scalar);
        match scalar.size() {
            4 => self.set_bits::<4>(address, bits),
            1 => self.set_bits::<1>(address, bits),
            8 => self.set_bits::<8>(address, bits),
            _ => self.set_bits::<2>(address, bits),
        }
    }

    #[inline(always)]
    fn set_bits<const SIZE: usize>(&mut self, address: usize, bits: u64) {
        self.bytes[address..address + SIZE].copy_from_slice(&bits.to_le_bytes()[..SIZE]);
        self.unwritten[address..address + SIZE].copy_from_slice(&[0; SIZE]);
    }
}

#[inline(always)]
pub fn decode(bits: u64, scalar: Scalar) -> u64 {
    if scalar == Scalar::F32 {
        f64::from(f32::from_bits(bits as u32)).to_bits()
    } else {
        narrow(bits, scalar)
    }
}

#[inline(always)]
pub fn encode(value: u64, scalar: Scalar) -> u64 {
    if scalar == Scalar::F32 { (f64::from_bits(value) as f32).to_bits().into() } else { value }
}
