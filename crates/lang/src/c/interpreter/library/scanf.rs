//! Formatted input.

use super::super::arithmetic::{convert, narrow};
use super::super::machine::{Argument, Flow, Machine, Problem};
use super::super::types::{Scalar, Type};
use super::{EOF, integer_of_size, is_space, length_modifier, scalar_name, take_number};

pub fn skip_spaces(input: &mut &[u8]) {
    *input = &input[input.iter().take_while(|&&byte| is_space(byte)).count()..];
}

/// Reads an integer, in the radix that its prefix shows if `radix` is 0, and holds it within 64 bits.
pub fn take_integer(input: &mut &[u8], mut radix: u32, signed: bool) -> Option<u64> {
    let negative = input.first() == Some(&b'-');
    *input = &input[usize::from(matches!(input.first(), Some(b'-' | b'+')))..];
    match (radix, *input) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..]) => (radix, *input) = (16, rest),
        (0, [b'0', ..]) => radix = 8,
        (0, _) => radix = 10,
        _ => {}
    }
    let digits = input.iter().map_while(|&byte| char::from(byte).to_digit(radix.clamp(2, 36)));
    let grow = |(value, count): (u64, usize), digit: u32| {
        (value.saturating_mul(radix.into()).saturating_add(digit.into()), count + 1)
    };
    let (value, count) = digits.fold((0, 0), grow);
    *input = &input[count..];
    let value = if signed { value.min(i64::MAX as u64 + u64::from(negative)) } else { value };
    (count > 0).then_some(if negative { value.wrapping_neg() } else { value })
}

pub fn take_real(input: &mut &[u8]) -> Option<f64> {
    let digits = |at: usize| at + input[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let sign = |at: usize| at + usize::from(matches!(input.get(at), Some(b'-' | b'+')));
    let mut end = digits(sign(0));
    if input.get(end) == Some(&b'.') {
        end = digits(end + 1);
    }
    if matches!(input.get(end), Some(b'e' | b'E')) && digits(sign(end + 1)) > sign(end + 1) {
        end = digits(sign(end + 1));
    }
    let text = input.split_off(..end)?;
    str::from_utf8(text).ok()?.parse().ok()
}

/// Reads from `input` as the format in the first argument says, into the rest.
pub fn scan(machine: &mut Machine, input: &mut &[u8], arguments: &[Argument]) -> Flow {
    machine.with_text(|machine, text| {
        machine.read_text(arguments[0].value, usize::MAX, text)?;
        let (mut format, mut targets, mut stored) = (&text[..], arguments[1..].iter(), 0);
        while let Some(&byte) = format.split_off_first() {
            let ran_out = if stored == 0 { EOF } else { stored };
            if is_space(byte) {
                skip_spaces(input);
            } else if byte != b'%' || format.first() == Some(&b'%') {
                format = &format[usize::from(byte == b'%')..];
                match input.split_first() {
                    Some((&first, rest)) if first == byte => *input = rest,
                    found => return Ok(if found.is_none() { ran_out } else { stored }),
                }
            } else {
                let flags = format.iter().take_while(|flag| matches!(flag, b'*' | b'I')).count();
                let keeps = !format.split_off(..flags).is_some_and(|flags| flags.contains(&b'*'));
                let (width, bytes) =
                    (take_number(&mut format).filter(|&width| width > 0), length_modifier(&mut format));
                if !matches!(format.first(), Some(b'c' | b'[')) {
                    skip_spaces(input);
                }
                if input.is_empty() {
                    return Ok(ran_out);
                }
                let width = width
                    .unwrap_or(if format.first() == Some(&b'c') { 1 } else { usize::MAX })
                    .min(input.len());
                let mut field = &input[..width];
                let item = read_item(&mut format, &mut field, bytes);
                machine.spend(3 + (width - field.len()) as u64 / 16)?;
                *input = &input[width - field.len()..];
                let Some(item) = item else { return Ok(stored) };
                if keeps {
                    store(machine, item, targets.next())?;
                    stored += 1;
                }
            }
        }
        Ok(stored)
    })
}

enum Item<'a> {
    Number(u64, Scalar),
    Text { bytes: &'a [u8], terminated: bool },
}

fn read_item<'a>(format: &mut &[u8], field: &mut &'a [u8], bytes: Option<usize>) -> Option<Item<'a>> {
    let mut text = |wanted: &dyn Fn(u8) -> bool, terminated| {
        let bytes = field.split_off(..field.iter().take_while(|&&byte| wanted(byte)).count())?;
        (!bytes.is_empty()).then_some(Item::Text { bytes, terminated })
    };
    let (radix, signed) = match format.split_off_first()? {
        b'c' => return text(&|_| true, false),
        b's' => return text(&|byte| !is_space(byte), true),
        b'[' => {
            let negated = format.first() == Some(&b'^');
            *format = &format[usize::from(negated)..];
            let set = format.split_off(..1 + format.iter().skip(1).position(|&byte| byte == b']')?)?;
            *format = &format[1..];
            let in_range =
                |byte| set.windows(3).any(|range| range[1] == b'-' && (range[0]..=range[2]).contains(&byte));
            let listed = |byte| {
                if byte == b'-' { set[0] == byte || set[set.len() - 1] == byte } else { set.contains(&byte) }
            };
            return text(&|byte| (listed(byte) || in_range(byte)) != negated, true);
        }
        b'f' | b'F' | b'e' | b'E' | b'g' | b'G' => {
            let scalar =
                bytes.map_or(Scalar::F32, |bytes| if bytes == 16 { Scalar::F80 } else { Scalar::F64 });
            return Some(Item::Number(convert(take_real(field)?.to_bits(), Scalar::F64, scalar), scalar));
        }
        b'd' => (10, true),
        b'i' => (0, true),
        b'u' => (10, false),
        b'x' | b'X' => (16, false),
        b'o' => (8, false),
        _ => return None,
    };
    let scalar = integer_of_size(bytes, signed);
    Some(Item::Number(narrow(take_integer(field, radix, signed)?, scalar), scalar))
}

fn store(machine: &mut Machine, item: Item, target: Option<&Argument>) -> Flow<()> {
    let Some(target) = target else {
        return machine.crash(machine.call, Problem::Format("an address", "nothing"));
    };
    let (types, wanted) =
        (&machine.code.types, if let Item::Number(_, scalar) = item { scalar } else { Scalar::CHAR });
    if let Some(Type::Scalar(given)) = types.pointee(target.ty).map(|ty| types.get(ty))
        && scalar_name(given) != scalar_name(wanted)
    {
        machine.fault(machine.call, Problem::Format(scalar_name(wanted), scalar_name(given)))?;
    }
    match item {
        Item::Number(value, scalar) => machine.write(target.value, scalar, value),
        Item::Text { bytes: [byte], terminated: false } => {
            machine.write(target.value, wanted, narrow((*byte).into(), wanted))
        }
        Item::Text { bytes, terminated } => {
            machine.write_bytes(target.value, bytes)?;
            machine.fill(target.value.wrapping_add(bytes.len() as u64), 0, terminated.into())
        }
    }
}
