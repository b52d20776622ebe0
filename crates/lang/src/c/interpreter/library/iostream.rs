//! C++'s `cin` and `cout`, as libstdc++ behaves.

use std::io::Write;

use super::super::arithmetic::{convert, narrow};
use super::super::machine::{Argument, Flow, Machine};
use super::super::types::{INPUT, INT, MANIPULATOR, OUTPUT, Scalar, Type, TypeId, VOID};
use super::scanf::{skip_spaces, take_integer, take_real};
use super::streams::{STDIN, STDOUT, get_byte, put, reading};
use super::{Builtin, EOF, builtin, is_space, printf};

/// What the two streams remember.
#[derive(Clone, Copy)]
pub struct Iostreams {
    has_failed: bool,
    has_ended: bool,
    /// The letter of `printf` that prints reals as `cout` now would.
    notation: u8,
    precision: usize,
    /// For the next value only.
    width: usize,
    fill: u8,
    is_left: bool,
}

impl Default for Iostreams {
    fn default() -> Self {
        let (has_failed, has_ended, is_left) = (false, false, false);
        Self { has_failed, has_ended, notation: b'g', precision: 6, width: 0, fill: b' ', is_left }
    }
}

/// A manipulator is one of these letters above a number.
const fn manipulator(letter: u8, number: u64) -> u64 {
    (letter as u64) << 32 | number & 0xFFFF_FFFF
}

pub const CONSTANTS: &[(&str, u64, TypeId)] = &[
    ("endl", manipulator(b'\n', 0), MANIPULATOR),
    ("flush", manipulator(0, 0), MANIPULATOR),
    ("fixed", manipulator(b'n', b'f' as u64), MANIPULATOR),
    ("scientific", manipulator(b'n', b'e' as u64), MANIPULATOR),
    ("left", manipulator(b'l', 1), MANIPULATOR),
    ("right", manipulator(b'l', 0), MANIPULATOR),
];

/// The value of `cin` is whether it has not failed. Names that no program can spell are for the compiler.
pub const FUNCTIONS: &[Builtin] = &[
    builtin("cin ", INPUT, "", |m, _| Ok(state(m))),
    builtin("cin >>", INPUT, "p", read),
    builtin("cin.get", INT, "", get),
    builtin("cin.peek", INT, "", |m, _| {
        reading(m, STDIN, |_, rest| Ok(rest.first().map_or(EOF, |&it| it.into())))
    }),
    builtin("cin.getline", INPUT, "pl", get_line),
    builtin("cin.ignore", INPUT, "", ignore),
    builtin("cin.eof", INT, "", |m, _| Ok(m.streams.standard.has_ended.into())),
    builtin("cin.fail", INT, "", |m, _| Ok(m.streams.standard.has_failed.into())),
    builtin("cin.tie", VOID, "p", |_, _| Ok(0)),
    builtin("cout <<", OUTPUT, "", write),
    builtin("cout.precision", VOID, "i", |m, a| manipulate(m, manipulator(b'p', a[0].value))),
    builtin("cout.width", VOID, "i", |m, a| manipulate(m, manipulator(b'w', a[0].value))),
    builtin("cout.setf", VOID, "p", |m, a| manipulate(m, a[0].value)),
    builtin("cout.flush", VOID, "", |_, _| Ok(0)),
    builtin("cout.tie", VOID, "p", |_, _| Ok(0)),
    builtin("sync_with_stdio", VOID, "i", |_, _| Ok(0)),
    builtin("setprecision", MANIPULATOR, "i", |_, a| Ok(manipulator(b'p', a[0].value))),
    builtin("setw", MANIPULATOR, "i", |_, a| Ok(manipulator(b'w', a[0].value))),
    builtin("setfill", MANIPULATOR, "i", |_, a| Ok(manipulator(b'f', a[0].value))),
    builtin("setiosflags", MANIPULATOR, "p", |_, a| Ok(a[0].value)),
];

fn state(machine: &Machine) -> u64 {
    u64::from(!machine.streams.standard.has_failed)
}

/// Lends `work` the input, unless an earlier read has failed. It says whether it succeeds.
fn extract(machine: &mut Machine, work: impl FnOnce(&mut Machine, &mut &[u8]) -> Flow<bool>) -> Flow {
    if !machine.streams.standard.has_failed {
        machine.streams.standard.has_failed = !reading(machine, STDIN, work)?;
    }
    Ok(state(machine))
}

/// Into a number, a character or an array of them, which the second argument tells apart.
fn read(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let (target, types) = (arguments[0].value, &machine.code.types);
    let scalar = types.pointee(arguments[0].ty).and_then(|ty| types.scalar(ty)).unwrap_or(Scalar::CHAR);
    let is_word = arguments.len() > 1;
    extract(machine, |machine, rest| {
        skip_spaces(rest);
        machine.streams.standard.has_ended |= rest.is_empty();
        let Some(&first) = rest.first() else { return Ok(false) };
        if is_word {
            let word = rest.split_off(..rest.iter().take_while(|&&byte| !is_space(byte)).count());
            machine.streams.standard.has_ended |= rest.is_empty();
            return store_text(machine, target, word.unwrap_or_default()).map(|()| true);
        }
        if matches!(scalar, Scalar::I8 | Scalar::U8) {
            *rest = &rest[1..];
            return machine.write(target, scalar, narrow(first.into(), scalar)).map(|()| true);
        }
        let (value, is_valid) = number(rest, scalar);
        machine.streams.standard.has_ended |= rest.is_empty();
        machine.write(target, scalar, value).map(|()| is_valid)
    })
}

/// A number that is malformed reads as 0, and one that is too large as the nearest that fits.
fn number(rest: &mut &[u8], scalar: Scalar) -> (u64, bool) {
    if scalar.is_float() {
        return take_real(rest)
            .map_or((0, false), |real| (convert(real.to_bits(), Scalar::F64, scalar), true));
    }
    match take_integer(rest, 10, scalar.is_signed()) {
        None => (0, false),
        Some(value) if !scalar.is_signed() || narrow(value, scalar) == value => (narrow(value, scalar), true),
        Some(value) => {
            let most = (1u64 << (8 * scalar.size() - 1)) - 1;
            (if (value as i64) < 0 { !most } else { most }, false)
        }
    }
}

fn store_text(machine: &mut Machine, target: u64, text: &[u8]) -> Flow<()> {
    machine.write_bytes(target, text)?;
    machine.fill(target.wrapping_add(text.len() as u64), 0, 1)
}

fn get(machine: &mut Machine, _: &[Argument]) -> Flow {
    let byte = if machine.streams.standard.has_failed { EOF } else { get_byte(machine, STDIN)? };
    machine.streams.standard.has_failed |= byte == EOF;
    machine.streams.standard.has_ended |= byte == EOF;
    Ok(byte)
}

fn get_line(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let (target, room) = (arguments[0].value, (arguments[1].value as usize).saturating_sub(1));
    let end = arguments.get(2).map_or(b'\n', |it| it.value as u8);
    machine.fill(target, 0, 1)?;
    extract(machine, |machine, rest| {
        let line = rest.split_off(..rest.iter().take(room).take_while(|&&byte| byte != end).count());
        let (line, next) = (line.unwrap_or_default(), rest.first().copied());
        *rest = &rest[usize::from(next == Some(end))..];
        machine.streams.standard.has_ended |= next.is_none();
        store_text(machine, target, line).map(|()| next.map_or(!line.is_empty(), |next| next == end))
    })
}

fn ignore(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let most = arguments.first().map_or(1, |it| it.value as usize);
    extract(machine, |_, rest| {
        let end = arguments.get(1).and_then(|end| rest.iter().position(|&byte| byte == end.value as u8));
        *rest = &rest[end.map_or(rest.len(), |at| at + 1).min(most)..];
        Ok(true)
    })
}

fn manipulate(machine: &mut Machine, code: u64) -> Flow {
    let (standard, number) = (&mut machine.streams.standard, (code as i32).clamp(0, 1 << 20) as usize);
    match (code >> 32) as u8 {
        b'\n' => return put(machine, STDOUT, b"\n"),
        b'n' => standard.notation = number as u8,
        b'p' => standard.precision = number,
        b'w' => standard.width = number,
        b'f' => standard.fill = number as u8,
        b'l' => standard.is_left = number != 0,
        _ => {}
    }
    Ok(0)
}

fn write(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let Argument { value, ty } = arguments[0];
    if ty == MANIPULATOR {
        return manipulate(machine, value);
    }
    let Iostreams { notation, precision, width, fill, is_left, .. } = machine.streams.standard;
    machine.streams.standard.width = 0;
    machine.with_text(|machine, text| {
        match machine.code.types.get(ty) {
            Type::Scalar(Scalar::I8 | Scalar::U8) => text.push(value as u8),
            Type::Scalar(scalar) if scalar.is_float() => {
                let format = format!("%.{precision}{}", char::from(notation));
                printf::format_as(
                    machine,
                    format.as_bytes(),
                    &[Argument { value, ty: Scalar::F64.id() }],
                    text,
                )?;
            }
            Type::Scalar(Scalar::U64) => _ = write!(text, "{value}"),
            Type::Scalar(_) => _ = write!(text, "{}", value as i64),
            _ => machine.read_text(value, usize::MAX, text)?,
        }
        machine.spend_on_bytes(width)?;
        let at = if is_left { text.len() } else { 0 };
        text.splice(at..at, std::iter::repeat_n(fill, width.saturating_sub(text.len())));
        put(machine, STDOUT, text)
    })
}
