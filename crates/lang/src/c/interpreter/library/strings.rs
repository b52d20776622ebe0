//! `<string.h>` and `<ctype.h>`.

use bstr::ByteSlice;

use super::super::machine::{Argument, Flow, Machine};
use super::super::types::{INT, Scalar, TEXT, VOID, VOID_POINTER};
use super::{Builtin, SIZE, builtin, is_space};

pub const FUNCTIONS: &[Builtin] = &[
    builtin("strlen", SIZE, "p", |m, a| on_text(m, a[0].value, |text| text.len() as u64)),
    builtin("strcpy", TEXT, "pp", |m, a| {
        copy_text(m, a[0].value, a[1].value, usize::MAX).map(|()| a[0].value)
    }),
    builtin("strncpy", TEXT, "ppp", |m, a| {
        m.with_text(|m, text| {
            m.read_text(a[1].value, a[2].value as usize, text)?;
            m.write_bytes(a[0].value, text)?;
            m.fill(a[0].value.wrapping_add(text.len() as u64), 0, a[2].value as usize - text.len())
                .map(|()| a[0].value)
        })
    }),
    builtin("strcat", TEXT, "pp", |m, a| append(m, a, usize::MAX)),
    builtin("strncat", TEXT, "ppp", |m, a| append(m, a, a[2].value as usize)),
    builtin("strdup", TEXT, "p", |m, a| {
        let length = on_text(m, a[0].value, |text| text.len() as u64)?;
        let copy = m.allocate(length + 1, true)?;
        copy_text(m, copy, a[0].value, usize::MAX).map(|()| copy)
    }),
    builtin("strcmp", INT, "pp", |m, a| compare(m, a, u64::MAX, true, |byte| *byte)),
    builtin("strncmp", INT, "ppp", |m, a| compare(m, a, a[2].value, true, |byte| *byte)),
    builtin("strcasecmp", INT, "pp", |m, a| compare(m, a, u64::MAX, true, u8::to_ascii_lowercase)),
    builtin("memcmp", INT, "ppp", |m, a| compare(m, a, a[2].value, false, |byte| *byte)),
    builtin("strchr", TEXT, "pi", |m, a| find_byte(m, a, |text, byte| text.find_byte(byte))),
    builtin("strrchr", TEXT, "pi", |m, a| find_byte(m, a, |text, byte| text.rfind_byte(byte))),
    builtin("strstr", TEXT, "pp", |m, a| {
        on_texts(m, a[0].value, a[1].value, |text, part| pointer_at(a, text.find(part)))
    }),
    builtin("strpbrk", TEXT, "pp", |m, a| {
        on_texts(m, a[0].value, a[1].value, |text, set| pointer_at(a, text.find_byteset(set)))
    }),
    builtin("strspn", SIZE, "pp", |m, a| {
        on_texts(m, a[0].value, a[1].value, |text, set| span_of(text, set, true))
    }),
    builtin("strcspn", SIZE, "pp", |m, a| {
        on_texts(m, a[0].value, a[1].value, |text, set| span_of(text, set, false))
    }),
    builtin("strtok", TEXT, "pp", next_token),
    builtin("memset", VOID_POINTER, "pip", |m, a| {
        m.fill(a[0].value, a[1].value as u8, a[2].value as usize).map(|()| a[0].value)
    }),
    builtin("bzero", VOID, "pp", |m, a| m.fill(a[0].value, 0, a[1].value as usize).map(|()| 0)),
    builtin("memcpy", VOID_POINTER, "ppp", copy_block),
    builtin("memmove", VOID_POINTER, "ppp", copy_block),
    builtin("toupper", INT, "i", |_, a| Ok(change_case(a, u8::to_ascii_uppercase))),
    builtin("tolower", INT, "i", |_, a| Ok(change_case(a, u8::to_ascii_lowercase))),
    // glibc answers with the class's bit, not with 1, and programs that compare with 1 go wrong.
    builtin("isupper", INT, "i", |_, a| class(a, u8::is_ascii_uppercase, 0x100)),
    builtin("islower", INT, "i", |_, a| class(a, u8::is_ascii_lowercase, 0x200)),
    builtin("isalpha", INT, "i", |_, a| class(a, u8::is_ascii_alphabetic, 0x400)),
    builtin("isdigit", INT, "i", |_, a| class(a, u8::is_ascii_digit, 0x800)),
    builtin("isxdigit", INT, "i", |_, a| class(a, u8::is_ascii_hexdigit, 0x1000)),
    builtin("isspace", INT, "i", |_, a| class(a, |byte| is_space(*byte), 0x2000)),
    builtin("isprint", INT, "i", |_, a| class(a, |byte| (b' '..=b'~').contains(byte), 0x4000)),
    builtin("isgraph", INT, "i", |_, a| class(a, u8::is_ascii_graphic, 0x8000)),
    builtin("isblank", INT, "i", |_, a| class(a, |byte| matches!(byte, b' ' | b'\t'), 1)),
    builtin("iscntrl", INT, "i", |_, a| class(a, u8::is_ascii_control, 2)),
    builtin("ispunct", INT, "i", |_, a| class(a, u8::is_ascii_punctuation, 4)),
    builtin("isalnum", INT, "i", |_, a| class(a, u8::is_ascii_alphanumeric, 8)),
];

pub fn on_text<T>(machine: &mut Machine, pointer: u64, work: impl FnOnce(&[u8]) -> T) -> Flow<T> {
    machine.with_text(|machine, text| machine.read_text(pointer, usize::MAX, text).map(|()| work(text)))
}

fn on_texts<T>(
    machine: &mut Machine,
    first: u64,
    second: u64,
    work: impl FnOnce(&[u8], &[u8]) -> T,
) -> Flow<T> {
    machine.with_text(|machine, text| {
        machine.read_text(first, usize::MAX, text)?;
        on_text(machine, second, |other| work(text, other))
    })
}

fn pointer_at(arguments: &[Argument], offset: Option<usize>) -> u64 {
    offset.map_or(0, |offset| arguments[0].value + offset as u64)
}

fn find_byte(machine: &mut Machine, arguments: &[Argument], find: fn(&[u8], u8) -> Option<usize>) -> Flow {
    let byte = arguments[1].value as u8;
    on_text(machine, arguments[0].value, |text| {
        pointer_at(arguments, if byte == 0 { Some(text.len()) } else { find(text, byte) })
    })
}

fn span_of(text: &[u8], set: &[u8], inside: bool) -> u64 {
    text.iter().take_while(|byte| set.contains(byte) == inside).count() as u64
}

fn copy_text(machine: &mut Machine, target: u64, source: u64, most: usize) -> Flow<()> {
    machine.with_text(|machine, text| {
        machine.read_text(source, most, text)?;
        text.push(0);
        machine.write_bytes(target, text)
    })
}

fn append(machine: &mut Machine, arguments: &[Argument], most: usize) -> Flow {
    let target = arguments[0].value;
    let length = on_text(machine, target, |text| text.len() as u64)?;
    copy_text(machine, target + length, arguments[1].value, most).map(|()| target)
}

fn copy_block(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    machine.copy(arguments[0].value, arguments[1].value, arguments[2].value as usize, machine.call)?;
    Ok(arguments[0].value)
}

fn compare(
    machine: &mut Machine,
    arguments: &[Argument],
    most: u64,
    ends_at_nul: bool,
    fold: fn(&u8) -> u8,
) -> Flow {
    for offset in 0..most {
        machine.spend(u64::from(offset % 2 == 1))?;
        let mut byte = |argument: &Argument| {
            Ok(fold(&(machine.read(argument.value.wrapping_add(offset), Scalar::U8)? as u8)))
        };
        let (a, b) = (byte(&arguments[0])?, byte(&arguments[1])?);
        if a != b || (ends_at_nul && a == 0) {
            return Ok(u64::from(a).wrapping_sub(b.into()));
        }
    }
    Ok(0)
}

fn next_token(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    let from = if arguments[0].value == 0 { machine.next_token } else { arguments[0].value };
    let (skipped, length, rest) = on_texts(machine, from, arguments[1].value, |text, set| {
        let skipped = span_of(text, set, true);
        (skipped, span_of(&text[skipped as usize..], set, false), text.len() as u64 - skipped)
    })?;
    let end = from + skipped + length;
    machine.next_token = end + u64::from(length < rest);
    if length < rest {
        machine.write(end, Scalar::U8, 0)?;
    }
    Ok(if length == 0 { 0 } else { from + skipped })
}

fn change_case(arguments: &[Argument], change: fn(&u8) -> u8) -> u64 {
    u8::try_from(arguments[0].value).map_or(arguments[0].value, |byte| change(&byte).into())
}

fn class(arguments: &[Argument], test: fn(&u8) -> bool, bit: u64) -> Flow {
    Ok(if u8::try_from(arguments[0].value).is_ok_and(|byte| test(&byte)) { bit } else { 0 })
}
