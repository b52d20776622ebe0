//! Formatted output.

use std::io::Write;

use super::super::arithmetic::narrow;
use super::super::machine::{Argument, Flow, Machine, Problem};
use super::super::types::{Scalar, Type};
use super::{integer_of_size, length_modifier, scalar_name, take_number};

#[derive(Default)]
struct Conversion {
    left: bool,
    zeros: bool,
    alternate: bool,
    /// What stands before a number that is not negative.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
    bytes: Option<usize>,
    letter: u8,
}

/// Integers and floats travel in different registers, so a conversion skips arguments of the other sort.
struct Arguments<'a> {
    list: &'a [Argument],
    next: [usize; 2],
}

impl Arguments<'_> {
    /// The next argument for a conversion of type `wanted`, or for `%s` and `%p` if that is `None`.
    fn take(&mut self, machine: &mut Machine, wanted: Option<Scalar>) -> Flow {
        let (types, float) = (&machine.code.types, wanted.is_some_and(Scalar::is_float));
        let is_float = |argument: &Argument| types.scalar(argument.ty).is_some_and(Scalar::is_float);
        let next = &mut self.next[usize::from(float)];
        *next += self.list[*next..].iter().take_while(|argument| is_float(argument) != float).count();
        let needs = wanted.map_or("a string", scalar_name);
        let Some(argument) = self.list.get(*next) else {
            let other = self
                .list
                .iter()
                .find_map(|argument| types.scalar(argument.ty).filter(|s| s.is_float() != float));
            machine.fault(machine.call, Problem::Format(needs, other.map_or("nothing", scalar_name)))?;
            return Ok(machine.rubbish(wanted.unwrap_or(Scalar::U64)));
        };
        *next += 1;
        let (given, value) = match (types.get(argument.ty), wanted) {
            (Type::Pointer(_), None) => return Ok(argument.value),
            (Type::Scalar(given), Some(wanted))
                if float && (given == Scalar::F80) == (wanted == Scalar::F80) =>
            {
                return Ok(argument.value);
            }
            (Type::Scalar(given), Some(wanted))
                if !float && given.promoted().size() == wanted.promoted().size() =>
            {
                return Ok(argument.value);
            }
            (Type::Scalar(given), _) if float => (scalar_name(given), 0),
            (Type::Scalar(given), _) if given.size() < 8 => {
                (scalar_name(given), narrow(argument.value, Scalar::U32))
            }
            (Type::Scalar(given), _) => (scalar_name(given), argument.value),
            _ => ("an address", argument.value),
        };
        machine.fault(machine.call, Problem::Format(needs, given)).map(|()| value)
    }
}

/// Appends what the format in the first argument makes of the rest.
pub fn format(machine: &mut Machine, arguments: &[Argument], out: &mut Vec<u8>) -> Flow<()> {
    machine.with_text(|machine, text| {
        machine.read_text(arguments[0].value, usize::MAX, text)?;
        format_as(machine, text, &arguments[1..], out)
    })
}

pub fn format_as(machine: &mut Machine, mut rest: &[u8], list: &[Argument], out: &mut Vec<u8>) -> Flow<()> {
    let mut arguments = Arguments { list, next: [0; 2] };
    loop {
        let plain = rest.iter().take_while(|&&byte| byte != b'%').count();
        out.extend_from_slice(&rest[..plain]);
        let Some(after) = rest.get(plain + 1..) else { return Ok(()) };
        let written = &rest[plain..];
        rest = after;
        let conversion = read_conversion(machine, &mut rest, &mut arguments)?;
        if !convert(machine, &conversion, &mut arguments, out)? {
            out.extend_from_slice(&written[..written.len() - rest.len()]);
        }
        machine.spend(2 + (conversion.width + conversion.precision.unwrap_or(0)) as u64 / 16)?;
    }
}

fn read_conversion(machine: &mut Machine, rest: &mut &[u8], arguments: &mut Arguments) -> Flow<Conversion> {
    let mut conversion = Conversion::default();
    while let [flag @ (b'-' | b'0' | b'#' | b'+' | b' ' | b'I' | b'\''), after @ ..] = *rest {
        match flag {
            b'-' => conversion.left = true,
            b'0' => conversion.zeros = true,
            b'#' => conversion.alternate = true,
            b'+' => conversion.plus = "+",
            b' ' if conversion.plus.is_empty() => conversion.plus = " ",
            _ => {}
        }
        *rest = after;
    }
    let mut amount = |rest: &mut &[u8]| match rest.split_first() {
        Some((b'*', after)) => {
            *rest = after;
            Ok(i64::from(arguments.take(machine, Some(Scalar::I32))? as i32).clamp(-(1 << 20), 1 << 20))
        }
        _ => Ok(take_number(rest).unwrap_or(0) as i64),
    };
    let width = amount(rest)?;
    (conversion.width, conversion.left) = (width.unsigned_abs() as usize, conversion.left || width < 0);
    if let [b'.', after @ ..] = *rest {
        *rest = after;
        conversion.precision = usize::try_from(amount(rest)?).ok();
    }
    conversion.bytes = length_modifier(rest);
    conversion.letter = rest.split_off_first().copied().unwrap_or(0);
    Ok(conversion)
}

/// False for a letter that is no conversion.
fn convert(
    machine: &mut Machine,
    conversion: &Conversion,
    arguments: &mut Arguments,
    out: &mut Vec<u8>,
) -> Flow<bool> {
    let (start, mut zeros) = (out.len(), false);
    let mut digits_start = start;
    let mut sign = |out: &mut Vec<u8>, text: &str| {
        out.extend_from_slice(text.as_bytes());
        digits_start = out.len();
    };
    match conversion.letter {
        b'%' => {
            out.push(b'%');
            return Ok(true);
        }
        b'c' => out.push(arguments.take(machine, Some(Scalar::CHAR))? as u8),
        b's' => match arguments.take(machine, None)? {
            0 => out.extend_from_slice(b"(null)"),
            text => machine.read_text(text, conversion.precision.unwrap_or(usize::MAX), out)?,
        },
        letter @ (b'd' | b'i' | b'u' | b'x' | b'X' | b'o') => {
            let scalar = integer_of_size(conversion.bytes, matches!(letter, b'd' | b'i'));
            let mut value = narrow(arguments.take(machine, Some(scalar))?, scalar);
            match letter {
                _ if scalar.is_signed() && (value as i64) < 0 => {
                    value = value.wrapping_neg();
                    sign(out, "-");
                }
                b'd' | b'i' => sign(out, conversion.plus),
                b'x' if conversion.alternate && value != 0 => sign(out, "0x"),
                _ => {}
            }
            integer_digits(value, letter, conversion.precision.unwrap_or(1), out);
            zeros = conversion.zeros && conversion.precision.is_none();
        }
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
            let scalar = if conversion.bytes == Some(16) { Scalar::F80 } else { Scalar::F64 };
            let value = f64::from_bits(arguments.take(machine, Some(scalar))?);
            sign(out, if value.is_sign_negative() { "-" } else { conversion.plus });
            float_digits(value.abs(), conversion, out);
            zeros = conversion.zeros && value.is_finite();
            machine.spend(8)?;
        }
        _ => return Ok(false),
    }
    let padding = conversion.width.saturating_sub(out.len() - start);
    if padding > 0 {
        let (at, byte) = match (conversion.left, zeros) {
            (true, _) => (out.len(), b' '),
            (_, true) => (digits_start, b'0'),
            _ => (start, b' '),
        };
        out.splice(at..at, std::iter::repeat_n(byte, padding));
    }
    Ok(true)
}

fn integer_digits(mut value: u64, letter: u8, least: usize, out: &mut Vec<u8>) {
    let (start, digits) = (out.len(), if letter == b'X' { b"0123456789ABCDEF" } else { b"0123456789abcdef" });
    while value > 0 || out.len() - start < least {
        let (rest, digit) = match letter {
            b'x' | b'X' => (value / 16, value % 16),
            b'o' => (value / 8, value % 8),
            _ => (value / 10, value % 10),
        };
        out.push(digits[digit as usize]);
        value = rest;
    }
    out[start..].reverse();
}

fn float_digits(value: f64, conversion: &Conversion, out: &mut Vec<u8>) {
    let (start, precision) = (out.len(), conversion.precision.unwrap_or(6).min(2000));
    let scientific = |digits: usize| {
        let text = format!("{value:.digits$e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
    };
    let _ = match conversion.letter.to_ascii_lowercase() {
        _ if !value.is_finite() => write!(out, "{}", if value.is_nan() { "nan" } else { "inf" }),
        b'f' => write!(out, "{value:.precision$}"),
        b'e' => {
            let (mantissa, exponent) = scientific(precision);
            write!(out, "{mantissa}e{exponent:+03}")
        }
        _ => {
            let significant = precision.max(1) as i32;
            let (mantissa, exponent) = scientific(significant as usize - 1);
            let trimmed = |text: String| match text.contains('.') && !conversion.alternate {
                true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
                false => text,
            };
            match (-4..significant).contains(&exponent) {
                true => {
                    write!(out, "{}", trimmed(format!("{value:.*}", (significant - 1 - exponent) as usize)))
                }
                false => write!(out, "{}e{exponent:+03}", trimmed(mantissa)),
            }
        }
    };
    if conversion.letter.is_ascii_uppercase() {
        out[start..].make_ascii_uppercase();
    }
}
