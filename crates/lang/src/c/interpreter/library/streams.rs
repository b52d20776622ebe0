//! `<stdio.h>`. A program sees its test's input and files, and nothing of this machine.

use faultlens_core::Input;

use super::super::code::{STREAM_OBJECT, pointer, split_pointer};
use super::super::machine::{Argument, Flow, Machine, Problem};
use super::super::types::{INT, Scalar, TEXT, VOID, VOID_POINTER};
use super::iostream::Iostreams;
use super::{Builtin, EOF, SIZE, builtin, printf, scanf};

pub const STDIN: u64 = pointer(STREAM_OBJECT, 0);
pub const STDOUT: u64 = pointer(STREAM_OBJECT, 1);
const MAX_STREAMS: usize = 16;

#[derive(Clone, Copy, Default)]
struct Stream<'a> {
    text: &'a [u8],
    read: usize,
    hit_end: bool,
    /// Whether what is written to it is the program's output, or is dropped.
    is_output: bool,
}

pub struct Streams<'a> {
    open: [Stream<'a>; MAX_STREAMS],
    count: usize,
    pub(super) standard: Iostreams,
}

impl<'a> Streams<'a> {
    pub fn new(input: &'a Input) -> Self {
        let mut open = [Stream::default(); MAX_STREAMS];
        (open[0].text, open[1].is_output) = (&input.stdin, true);
        Self { open, count: 3, standard: Iostreams::default() }
    }
}

pub const FUNCTIONS: &[Builtin] = &[
    builtin("printf", INT, "p", |m, a| print_formatted(m, STDOUT, a)),
    builtin("fprintf", INT, "pp", |m, a| print_formatted(m, a[0].value, &a[1..])),
    builtin("sprintf", INT, "pp", |m, a| format_into(m, a[0].value, usize::MAX, &a[1..])),
    builtin("snprintf", INT, "ppp", |m, a| format_into(m, a[0].value, a[1].value as usize, &a[2..])),
    builtin("putchar", INT, "i", |m, a| put_byte(m, STDOUT, a[0].value)),
    builtin("putchar_unlocked", INT, "i", |m, a| put_byte(m, STDOUT, a[0].value)),
    builtin("putc", INT, "ip", |m, a| put_byte(m, a[1].value, a[0].value)),
    builtin("fputc", INT, "ip", |m, a| put_byte(m, a[1].value, a[0].value)),
    builtin("puts", INT, "p", |m, a| put_text(m, STDOUT, a[0].value, b"\n")),
    builtin("fputs", INT, "pp", |m, a| put_text(m, a[1].value, a[0].value, b"")),
    builtin("fwrite", SIZE, "pppp", write_block),
    builtin("scanf", INT, "p", |m, a| scan(m, STDIN, a)),
    builtin("fscanf", INT, "pp", |m, a| scan(m, a[0].value, &a[1..])),
    builtin("sscanf", INT, "pp", |m, a| {
        m.with_text(|m, text| {
            m.read_text(a[0].value, usize::MAX, text)?;
            scanf::scan(m, &mut &text[..], &a[1..])
        })
    }),
    builtin("getchar", INT, "", |m, _| get_byte(m, STDIN)),
    builtin("getchar_unlocked", INT, "", |m, _| get_byte(m, STDIN)),
    builtin("getc", INT, "p", |m, a| get_byte(m, a[0].value)),
    builtin("fgetc", INT, "p", |m, a| get_byte(m, a[0].value)),
    builtin("ungetc", INT, "ip", |m, a| {
        let stream = stream(m, a[1].value)?;
        if a[0].value != EOF {
            (stream.read, stream.hit_end) = (stream.read.saturating_sub(1), false);
        }
        Ok(a[0].value)
    }),
    builtin("gets", TEXT, "p", |m, a| get_line(m, STDIN, a[0].value, None)),
    builtin("fgets", TEXT, "pip", |m, a| get_line(m, a[2].value, a[0].value, Some(a[1].value as usize))),
    builtin("fread", SIZE, "pppp", |m, a| {
        let bytes = take(m, a[3].value, |_| a[1].value.saturating_mul(a[2].value) as usize)?;
        m.write_bytes(a[0].value, bytes).map(|()| bytes.len() as u64 / a[1].value.max(1))
    }),
    builtin("feof", INT, "p", |m, a| Ok(stream(m, a[0].value)?.hit_end.into())),
    builtin("fopen", VOID_POINTER, "pp", |m, a| open(m, a, None)),
    builtin("freopen", VOID_POINTER, "ppp", |m, a| open(m, a, Some(a[2].value))),
    builtin("fclose", INT, "p", |m, a| {
        stream(m, a[0].value).map(|stream| *stream = Stream::default()).map(|()| 0)
    }),
    builtin("fflush", INT, "p", |_, _| Ok(0)),
    builtin("ferror", INT, "p", |_, _| Ok(0)),
    builtin("perror", VOID, "p", |_, _| Ok(0)),
    builtin("setbuf", VOID, "pp", |_, _| Ok(0)),
    builtin("setvbuf", INT, "ppip", |_, _| Ok(0)),
];

fn stream<'m, 'a>(machine: &'m mut Machine<'a>, file: u64) -> Flow<&'m mut Stream<'a>> {
    match split_pointer(file) {
        (STREAM_OBJECT, index) if (index as usize) < machine.streams.count => {
            Ok(&mut machine.streams.open[index as usize])
        }
        _ => machine.crash(machine.call, Problem::Wild(file)),
    }
}

pub fn put(machine: &mut Machine, file: u64, text: &[u8]) -> Flow {
    if stream(machine, file)?.is_output {
        machine.print(text)?;
    }
    Ok(text.len() as u64)
}

fn put_byte(machine: &mut Machine, file: u64, byte: u64) -> Flow {
    put(machine, file, &[byte as u8]).map(|_| byte & 0xFF)
}

fn put_text(machine: &mut Machine, file: u64, pointer: u64, ending: &[u8]) -> Flow {
    machine.with_text(|machine, text| {
        machine.read_text(pointer, usize::MAX, text)?;
        text.extend_from_slice(ending);
        put(machine, file, text)
    })
}

fn write_block(machine: &mut Machine, arguments: &[Argument]) -> Flow {
    for offset in 0..arguments[1].value.saturating_mul(arguments[2].value) {
        machine.spend(u64::from(offset % 16 == 15))?;
        let byte = machine.read(arguments[0].value.wrapping_add(offset), Scalar::U8)?;
        put_byte(machine, arguments[3].value, byte)?;
    }
    Ok(arguments[2].value)
}

fn print_formatted(machine: &mut Machine, file: u64, arguments: &[Argument]) -> Flow {
    machine.with_text(|machine, text| {
        printf::format(machine, arguments, text)?;
        put(machine, file, text)
    })
}

fn format_into(machine: &mut Machine, target: u64, room: usize, arguments: &[Argument]) -> Flow {
    machine.with_text(|machine, text| {
        printf::format(machine, arguments, text)?;
        let length = text.len();
        text.truncate(room.saturating_sub(1));
        text.push(0);
        machine.write_bytes(target, &text[..text.len().min(room)]).map(|()| length as u64)
    })
}

/// Takes as many bytes as `wanted` asks for, given what is left, or as many as there are.
fn take<'a>(machine: &mut Machine<'a>, file: u64, wanted: impl FnOnce(&[u8]) -> usize) -> Flow<&'a [u8]> {
    let stream = stream(machine, file)?;
    let rest = &stream.text[stream.read..];
    let wanted = wanted(rest);
    stream.hit_end |= wanted > rest.len();
    stream.read += wanted.min(rest.len());
    Ok(&rest[..wanted.min(rest.len())])
}

pub fn get_byte(machine: &mut Machine, file: u64) -> Flow {
    Ok(take(machine, file, |_| 1)?.first().map_or(EOF, |&byte| byte.into()))
}

/// `fgets` where there is a limit, and `gets` where there is none.
fn get_line(machine: &mut Machine, file: u64, target: u64, room: Option<usize>) -> Flow {
    let most = room.map_or(usize::MAX, |room| room.saturating_sub(1));
    let mut line = take(machine, file, |rest| {
        rest.iter().take(most).position(|&byte| byte == b'\n').map_or(most, |at| at + 1)
    })?;
    if line.is_empty() {
        return Ok(0);
    }
    if room.is_none() {
        line = line.strip_suffix(b"\n").unwrap_or(line);
    }
    machine.write_bytes(target, line)?;
    machine.fill(target.wrapping_add(line.len() as u64), 0, 1).map(|()| target)
}

fn scan(machine: &mut Machine, file: u64, arguments: &[Argument]) -> Flow {
    reading(machine, file, |machine, rest| scanf::scan(machine, rest, arguments))
}

/// Lends `work` what is left of a stream, to take from its start.
pub fn reading<T>(
    machine: &mut Machine,
    file: u64,
    work: impl FnOnce(&mut Machine, &mut &[u8]) -> Flow<T>,
) -> Flow<T> {
    let Stream { text, read, .. } = *stream(machine, file)?;
    let mut rest = &text[read..];
    let result = work(machine, &mut rest)?;
    let stream = stream(machine, file)?;
    stream.read = text.len() - rest.len();
    stream.hit_end |= rest.is_empty();
    Ok(result)
}

fn open(machine: &mut Machine, arguments: &[Argument], reused: Option<u64>) -> Flow {
    let (mut name, files) = (Vec::new(), &machine.setting.input.files);
    machine.read_text(arguments[0].value, usize::MAX, &mut name)?;
    let text = match machine.read(arguments[1].value, Scalar::U8)? as u8 {
        b'r' => files.iter().find(|(path, _)| path.as_bytes() == name).map(|(_, text)| &text[..]),
        _ => Some(&[][..]),
    };
    let file = match reused {
        Some(file) => file,
        None if text.is_none() || machine.streams.count == MAX_STREAMS => return Ok(0),
        None => {
            machine.streams.count += 1;
            pointer(STREAM_OBJECT, machine.streams.count as u32 - 1)
        }
    };
    *stream(machine, file)? = Stream { text: text.unwrap_or_default(), ..Stream::default() };
    Ok(if text.is_some() { file } else { 0 })
}
