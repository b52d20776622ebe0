//! The part of the C and C++ libraries that small programs use, as glibc and libstdc++ behave.

mod algorithm;
mod general;
mod iostream;
mod printf;
mod scanf;
mod streams;
mod strings;

use std::sync::LazyLock;

use super::arithmetic::convert;
use super::code::{STREAM_OBJECT, pointer};
use super::machine::{Argument, Flow, Machine, Problem};
use super::types::{INT, Scalar, TypeId, VOID, VOID_POINTER};
pub use streams::Streams;

const LONG: TypeId = Scalar::I64 as TypeId;
const SIZE: TypeId = Scalar::U64 as TypeId;
const DOUBLE: TypeId = Scalar::F64 as TypeId;
const EOF: u64 = u64::MAX;
/// A library call takes about as long as this many statements.
const CALL_STEPS: u64 = 3;

#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    pub returns: TypeId,
    /// A letter a parameter: `i` int, `l` long, `p` pointer or size, `d` double.
    takes: &'static str,
    run: fn(&mut Machine, &[Argument]) -> Flow,
}

const fn builtin(
    name: &'static str,
    returns: TypeId,
    takes: &'static str,
    run: fn(&mut Machine, &[Argument]) -> Flow,
) -> Builtin {
    Builtin { name, returns, takes, run }
}

const C: [&[Builtin]; 3] = [streams::FUNCTIONS, strings::FUNCTIONS, general::FUNCTIONS];

/// C's come first.
pub static BUILTINS: LazyLock<Vec<Builtin>> =
    LazyLock::new(|| [&C.concat(), iostream::FUNCTIONS, algorithm::FUNCTIONS].concat());

pub fn c_functions() -> usize {
    C.iter().map(|functions| functions.len()).sum()
}

pub fn constants(is_cpp: bool) -> impl Iterator<Item = &'static (&'static str, u64, TypeId)> {
    let more = [("nullptr", 0, VOID_POINTER)].iter().chain(iostream::CONSTANTS);
    CONSTANTS.iter().chain(more.filter(move |_| is_cpp))
}

pub fn call(machine: &mut Machine, builtin: &Builtin, arguments: &mut [Argument]) -> Flow {
    machine.spend(CALL_STEPS)?;
    if arguments.len() < builtin.takes.len() {
        return machine.crash(machine.call, Problem::Format("more arguments", "too few"));
    }
    for (letter, argument) in builtin.takes.bytes().zip(&mut *arguments) {
        let from = machine.code.types.scalar(argument.ty).unwrap_or(Scalar::U64);
        let to = match letter {
            b'i' => Scalar::I32,
            b'd' => Scalar::F64,
            _ => Scalar::I64,
        };
        argument.value = convert(argument.value, from, to);
    }
    (builtin.run)(machine, arguments)
}

#[rustfmt::skip]
const CONSTANTS: &[(&str, u64, TypeId)] = &[
    ("NULL", 0, VOID_POINTER), ("EOF", EOF, INT), ("BUFSIZ", 8192, INT),
    ("stdin", pointer(STREAM_OBJECT, 0), VOID_POINTER),
    ("stdout", pointer(STREAM_OBJECT, 1), VOID_POINTER),
    ("stderr", pointer(STREAM_OBJECT, 2), VOID_POINTER),
    ("true", 1, INT), ("false", 0, INT), ("EXIT_SUCCESS", 0, INT), ("EXIT_FAILURE", 1, INT),
    ("_IOFBF", 0, INT), ("_IOLBF", 1, INT), ("_IONBF", 2, INT), ("CHAR_BIT", 8, INT),
    ("CHAR_MAX", std::ffi::c_char::MAX as u64, INT), ("CHAR_MIN", std::ffi::c_char::MIN as u64, INT),
    ("UCHAR_MAX", 255, INT), ("SHRT_MAX", i16::MAX as u64, INT), ("SHRT_MIN", i16::MIN as u64, INT),
    ("INT_MAX", i32::MAX as u64, INT), ("INT_MIN", i32::MIN as u64, INT),
    ("INT32_MAX", i32::MAX as u64, INT), ("INT32_MIN", i32::MIN as u64, INT),
    ("UINT_MAX", u32::MAX as u64, Scalar::U32 as TypeId),
    ("LONG_MAX", i64::MAX as u64, LONG), ("LONG_MIN", i64::MIN as u64, LONG),
    ("LLONG_MAX", i64::MAX as u64, LONG), ("LLONG_MIN", i64::MIN as u64, LONG),
    ("INT64_MAX", i64::MAX as u64, LONG), ("INT64_MIN", i64::MIN as u64, LONG),
    ("ULONG_MAX", u64::MAX, SIZE), ("ULLONG_MAX", u64::MAX, SIZE), ("SIZE_MAX", u64::MAX, SIZE),
    ("FLT_MAX", (f32::MAX as f64).to_bits(), Scalar::F32 as TypeId),
    ("FLT_MIN", (f32::MIN_POSITIVE as f64).to_bits(), Scalar::F32 as TypeId),
    ("DBL_MAX", f64::MAX.to_bits(), DOUBLE), ("DBL_MIN", f64::MIN_POSITIVE.to_bits(), DOUBLE),
    ("DBL_EPSILON", f64::EPSILON.to_bits(), DOUBLE), ("INFINITY", f64::INFINITY.to_bits(), DOUBLE),
    ("HUGE_VAL", f64::INFINITY.to_bits(), DOUBLE), ("M_PI", std::f64::consts::PI.to_bits(), DOUBLE),
];

#[rustfmt::skip]
pub const TYPES: &[(&str, TypeId)] = &[
    ("FILE", VOID), ("size_t", SIZE), ("ssize_t", LONG), ("ptrdiff_t", LONG), ("bool", Scalar::Bool as TypeId),
    ("int8_t", Scalar::I8 as TypeId), ("uint8_t", Scalar::U8 as TypeId),
    ("int16_t", Scalar::I16 as TypeId), ("uint16_t", Scalar::U16 as TypeId),
    ("int32_t", INT), ("uint32_t", Scalar::U32 as TypeId), ("int64_t", LONG), ("uint64_t", SIZE),
];

/// What `printf` and `scanf` read between `%` and the conversion's letter to learn its width in bytes.
fn length_modifier(format: &mut &[u8]) -> Option<usize> {
    let (bytes, length) = match format {
        [b'h', b'h', ..] => (1, 2),
        [b'h', ..] => (2, 1),
        [b'l', b'l', ..] => (16, 2),
        [b'L' | b'q', ..] => (16, 1),
        [b'l' | b'z' | b'j' | b't', ..] => (8, 1),
        _ => return None,
    };
    *format = &format[length..];
    Some(bytes)
}

fn integer_of_size(bytes: Option<usize>, signed: bool) -> Scalar {
    let choices = match bytes {
        Some(1) => [Scalar::U8, Scalar::I8],
        Some(2) => [Scalar::U16, Scalar::I16],
        None => [Scalar::U32, Scalar::I32],
        _ => [Scalar::U64, Scalar::I64],
    };
    choices[usize::from(signed)]
}

fn take_number(format: &mut &[u8]) -> Option<usize> {
    let digits = format.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let value = format[..digits]
        .iter()
        .fold(0, |value: usize, digit| (value * 10 + usize::from(digit - b'0')).min(1 << 20));
    *format = &format[digits..];
    (digits > 0).then_some(value)
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F32 => "a `float`",
        Scalar::F64 => "a `double`",
        Scalar::F80 => "a `long double`",
        _ => match scalar.size() {
            1 => "a `char`",
            2 => "a `short`",
            4 => "an `int`",
            _ => "a `long long`",
        },
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | 9..=13)
}
