//! The templates of C++'s `<algorithm>` that work on numbers and arrays. Their types come from their arguments.

use super::super::arithmetic::{Operator, apply};
use super::super::machine::{Argument, Flow, Machine};
use super::super::types::{INT, Scalar, VOID};
use super::general::{Order, rearrange, sort_elements};
use super::{Builtin, builtin};

/// The compiler gives those that return `INT` the type of their arguments.
pub const FUNCTIONS: &[Builtin] = &[
    builtin("min", INT, "", |m, a| Ok(a[usize::from(is_less(m, a[1], a[0]))].value)),
    builtin("max", INT, "", |m, a| Ok(a[usize::from(is_less(m, a[0], a[1]))].value)),
    builtin("__gcd", INT, "ll", |_, a| {
        let (mut x, mut y) = (a[0].value as i64, a[1].value as i64);
        while y != 0 {
            (x, y) = (y, x.wrapping_rem(y));
        }
        Ok(x as u64)
    }),
    builtin("swap", VOID, "pp", swap),
    builtin("sort", VOID, "pp", |m, a| {
        let ((count, size), element) = (range(m, a), m.code.types.pointee(a[0].ty).unwrap_or(INT));
        let order: Order = &|m, left, right| {
            let mut pair = [right, left].map(|value| Argument { value, ty: element });
            if let Some(scalar) = m.code.types.scalar(element) {
                pair.iter_mut().try_for_each(|it| m.read(it.value, scalar).map(|value| it.value = value))?;
            }
            Ok(match a.get(2) {
                Some(before) => m.invoke(before.value, &mut pair, None)?.unwrap_or(0) == 0,
                None => !is_less(m, pair[0], pair[1]),
            })
        };
        sort_elements(m, a[0].value, count, size, order)
    }),
    builtin("reverse", VOID, "pp", |m, a| {
        let (count, size) = range(m, a);
        rearrange(m, a[0].value, count, size, |_, elements| Ok(elements.into_iter().rev().collect()))
    }),
];

fn is_less(machine: &Machine, left: Argument, right: Argument) -> bool {
    let scalar = machine.code.types.scalar(left.ty).unwrap_or(Scalar::I64).promoted();
    apply(Operator::Less, scalar, left.value, right.value).0 != 0
}

fn element_size(machine: &Machine, pointer: Argument) -> u64 {
    let types = &machine.code.types;
    types.pointee(pointer.ty).and_then(|ty| types.size(ty).ok()).unwrap_or(1).max(1).into()
}

/// The number and size of the elements between two pointers.
fn range(machine: &Machine, arguments: &[Argument]) -> (u64, u64) {
    let size = element_size(machine, arguments[0]);
    (arguments[1].value.wrapping_sub(arguments[0].value) / size, size)
}

fn swap(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let ([one, other], call) = ([0, 1].map(|at| arguments[at].value), machine.call);
    let types = &machine.code.types;
    if let Some(scalar) = types.pointee(arguments[0].ty).and_then(|ty| types.scalar(ty)) {
        let (first, second) = (machine.read(one, scalar)?, machine.read(other, scalar)?);
        machine.write(one, scalar, second)?;
        return machine.write(other, scalar, first).map(|()| 0);
    }
    let size = element_size(machine, arguments[0]);
    let spare = machine.allocate(size, true)?;
    for (target, source) in [(spare, one), (one, other), (other, spare)] {
        machine.copy(target, source, size as usize, call)?;
    }
    machine.free(spare).map(|()| 0)
}
