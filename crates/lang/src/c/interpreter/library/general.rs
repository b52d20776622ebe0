//! `<stdlib.h>`, `<math.h>` and `<assert.h>`.

use faultlens_core::End;

use super::super::arithmetic::narrow;
use super::super::machine::{Argument, Flow, Machine, Problem};
use super::super::types::{INT, Scalar, TypeId, VOID, VOID_POINTER};
use super::scanf::{skip_spaces, take_integer, take_real};
use super::strings::on_text;
use super::{Builtin, DOUBLE, LONG, SIZE, builtin};

const FLOAT: TypeId = Scalar::F32 as TypeId;
const LONG_DOUBLE: TypeId = Scalar::F80 as TypeId;

/// The `double`, `float` and `long double` forms of each function of one or two reals.
macro_rules! with_real_functions {
    ([$($name:literal $takes:literal $function:expr),* $(,)?], $($other:expr),* $(,)?) => {
        &[$(
            builtin($name, DOUBLE, $takes, |_, a| Ok(real(a, $function).to_bits())),
            builtin(concat!($name, "f"), FLOAT, $takes, |_, a| Ok(f64::from(real(a, $function) as f32).to_bits())),
            builtin(concat!($name, "l"), LONG_DOUBLE, $takes, |_, a| Ok(real(a, $function).to_bits())),
        )* $($other),*]
    };
}

pub const FUNCTIONS: &[Builtin] = with_real_functions!(
    [
        "sqrt" "d" |x, _| x.sqrt(), "cbrt" "d" |x, _| x.cbrt(), "fabs" "d" |x, _| x.abs(),
        "floor" "d" |x, _| x.floor(), "ceil" "d" |x, _| x.ceil(), "round" "d" |x, _| x.round(),
        "trunc" "d" |x, _| x.trunc(), "rint" "d" |x, _| x.round_ties_even(), "exp" "d" |x, _| x.exp(),
        "log" "d" |x, _| x.ln(), "log2" "d" |x, _| x.log2(), "log10" "d" |x, _| x.log10(),
        "sin" "d" |x, _| x.sin(), "cos" "d" |x, _| x.cos(), "tan" "d" |x, _| x.tan(),
        "asin" "d" |x, _| x.asin(), "acos" "d" |x, _| x.acos(), "atan" "d" |x, _| x.atan(),
        "pow" "dd" f64::powf, "atan2" "dd" f64::atan2, "hypot" "dd" f64::hypot,
        "fmod" "dd" |x, y| x % y, "fmin" "dd" f64::min, "fmax" "dd" f64::max,
    ],
    builtin("lround", LONG, "d", |_, a| Ok(real(a, |x, _| x.round()) as i64 as u64)),
    builtin("llround", LONG, "d", |_, a| Ok(real(a, |x, _| x.round()) as i64 as u64)),
    builtin("abs", INT, "i", |_, a| Ok((a[0].value as i32).wrapping_abs() as u64)),
    builtin("labs", LONG, "l", |_, a| Ok((a[0].value as i64).unsigned_abs())),
    builtin("llabs", LONG, "l", |_, a| Ok((a[0].value as i64).unsigned_abs())),
    builtin("__builtin_popcount", INT, "i", |_, a| Ok((a[0].value as u32).count_ones().into())),
    builtin("__builtin_popcountll", INT, "l", |_, a| Ok(a[0].value.count_ones().into())),
    builtin("atoi", INT, "p", |m, a| Ok(narrow(parse(m, a[0].value, 0, |text| take_integer(text, 10, true))?, Scalar::I32))),
    builtin("atol", LONG, "p", |m, a| parse(m, a[0].value, 0, |text| take_integer(text, 10, true))),
    builtin("atoll", LONG, "p", |m, a| parse(m, a[0].value, 0, |text| take_integer(text, 10, true))),
    builtin("atof", DOUBLE, "p", |m, a| parse(m, a[0].value, 0, |text| take_real(text).map(f64::to_bits))),
    builtin("strtod", DOUBLE, "pp", |m, a| parse(m, a[0].value, a[1].value, |text| take_real(text).map(f64::to_bits))),
    builtin("strtol", LONG, "ppi", |m, a| parse_in_radix(m, a, true)),
    builtin("strtoll", LONG, "ppi", |m, a| parse_in_radix(m, a, true)),
    builtin("strtoul", SIZE, "ppi", |m, a| parse_in_radix(m, a, false)),
    builtin("strtoull", SIZE, "ppi", |m, a| parse_in_radix(m, a, false)),
    builtin("malloc", VOID_POINTER, "p", |m, a| m.allocate(a[0].value, false)),
    builtin("calloc", VOID_POINTER, "pp", |m, a| m.allocate(a[0].value.saturating_mul(a[1].value), true)),
    builtin("realloc", VOID_POINTER, "pp", |m, a| {
        let moved = m.allocate(a[1].value, false)?;
        m.copy(moved, a[0].value, m.size_from(a[0].value).min(a[1].value as usize), m.call)?;
        m.free(a[0].value).map(|()| moved)
    }),
    builtin("free", VOID, "p", |m, a| m.free(a[0].value).map(|()| 0)),
    builtin("qsort", VOID, "pppp", sort),
    builtin("exit", VOID, "i", |m, a| m.stop(End::Exit(a[0].value as i32 & 0xFF))),
    builtin("abort", VOID, "", |m, _| m.crash(m.call, Problem::Abort)),
    builtin("assert", VOID, "l", |m, a| if a[0].value == 0 { m.crash(m.call, Problem::FailedAssertion) } else { Ok(0) }),
    // Programs written on Windows call `system("pause")`, which finds no such command.
    builtin("system", INT, "p", |_, _| Ok(127 << 8)),
);

fn real(arguments: &[Argument], function: fn(f64, f64) -> f64) -> f64 {
    let argument = |index: usize| arguments.get(index).map_or(0.0, |argument| f64::from_bits(argument.value));
    function(argument(0), argument(1))
}

/// Reads a number from the string at `text`, and stores where it ends at `end` unless that is null.
fn parse(machine: &mut Machine, text: u64, end: u64, take: impl FnOnce(&mut &[u8]) -> Option<u64>) -> Flow {
    let (value, length) = on_text(machine, text, |whole| {
        let mut rest = whole;
        skip_spaces(&mut rest);
        take(&mut rest).map_or((0, 0), |value| (value, whole.len() - rest.len()))
    })?;
    if end != 0 {
        machine.write(end, Scalar::U64, text + length as u64)?;
    }
    Ok(value)
}

fn parse_in_radix(machine: &mut Machine, arguments: &[Argument], signed: bool) -> Flow {
    parse(machine, arguments[0].value, arguments[1].value, |text| {
        take_integer(text, arguments[2].value as u32, signed)
    })
}

/// Whether the element at one address may stay before that at another.
pub type Order<'o> = &'o dyn Fn(&mut Machine, u64, u64) -> Flow<bool>;

fn sort(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let [base, count, size, compare] = [0, 1, 2, 3].map(|index| arguments[index].value);
    sort_elements(machine, base, count, size, &|machine, left, right| {
        let mut pair = [left, right].map(|value| Argument { value, ty: VOID_POINTER });
        Ok(machine.invoke(compare, &mut pair, None)?.unwrap_or(0) as i32 <= 0)
    })
}

/// A merge sort, like glibc's, so that equal elements and careless comparisons end the same way.
pub fn sort_elements(machine: &mut Machine, base: u64, count: u64, size: u64, order: Order) -> Flow {
    rearrange(machine, base, count, size, |machine, elements| merge_sort(machine, elements, order))
}

/// `arrange` puts the addresses of an array's elements in their new order.
pub fn rearrange(
    machine: &mut Machine,
    base: u64,
    count: u64,
    size: u64,
    arrange: impl FnOnce(&mut Machine, Vec<u64>) -> Flow<Vec<u64>>,
) -> Flow {
    let call = machine.call;
    if count.saturating_mul(size.max(1)) > machine.size_from(base) as u64 {
        return machine.crash(
            call,
            Problem::Index {
                index: count as i64 - 1,
                length: (machine.size_from(base) as u64 / size.max(1)) as i64,
                pointer: base,
            },
        );
    }
    machine.spend(count)?;
    let order = arrange(machine, (0..count).map(|index| base + index * size).collect())?;
    let sorted = machine.allocate(count * size, true)?;
    for (index, &element) in (0..).zip(&order) {
        machine.copy(sorted + index * size, element, size as usize, call)?;
    }
    machine.copy(base, sorted, (count * size) as usize, call)?;
    machine.free(sorted).map(|()| 0)
}

fn merge_sort(machine: &mut Machine, mut left: Vec<u64>, order: Order) -> Flow<Vec<u64>> {
    if left.len() < 2 {
        return Ok(left);
    }
    let right = left.split_off(left.len() / 2);
    let (left, right) = (merge_sort(machine, left, order)?, merge_sort(machine, right, order)?);
    let (mut merged, mut a, mut b) = (Vec::with_capacity(left.len() + right.len()), 0, 0);
    while a < left.len() && b < right.len() {
        let takes_left = order(machine, left[a], right[b])?;
        merged.push(if takes_left { left[a] } else { right[b] });
        *if takes_left { &mut a } else { &mut b } += 1;
    }
    merged.extend(left[a..].iter().chain(&right[b..]));
    Ok(merged)
}
