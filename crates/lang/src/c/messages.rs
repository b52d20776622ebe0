//! Reads what gcc, clang and their linkers print.

use bstr::ByteSlice;
use faultlens_core::{CompilerMessage, Line, LineIndex, Program, Span};

use super::syntax::Syntax;
pub use crate::lexing::BOM;
use crate::lexing::{Column, word_at};

/// More of either errors or warnings than this helps nobody.
const MAX_OF_A_KIND: usize = 200;

/// A message's place as the compiler gives it: lines and bytes from 1, with 0 for no column.
pub struct Position<'a> {
    pub path: &'a str,
    pub line: u32,
    pub column: u32,
}

impl<'a> Position<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let split = |text: &'a str| text.rsplit_once(':').and_then(|(rest, n)| Some((rest, n.parse().ok()?)));
        let (rest, last) = split(text)?;
        Some(match split(rest) {
            Some((path, line)) => Self { path, line, column: last },
            None => Self { path: rest, line: last, column: 0 },
        })
    }
}

/// Splits `PATH:LINE:COLUMN: LEVEL: TEXT`.
pub fn located(line: &str) -> Option<(Position<'_>, &'static str, &str)> {
    let split = |level: &'static str| {
        let (place, text) = line.split_once(&format!(": {level}: "))?;
        Some((Position::parse(place)?, level, text))
    };
    ["error", "fatal error", "warning", "note"]
        .into_iter()
        .filter_map(split)
        .max_by_key(|found| found.2.len())
}

pub fn parse(
    program: &Program,
    output: &[u8],
    file_of: &dyn Fn(&str) -> Option<u32>,
) -> Vec<CompilerMessage> {
    let (output, lines) = (output.to_str_lossy(), LineIndex::new(program));
    let span = |at: &Position| {
        let line = lines.span(Line { file: file_of(at.path)?, number: at.line });
        Some(word_at(program, line, Column::Byte(at.column as usize)))
    };
    let mut messages: Vec<CompilerMessage> = Vec::new();
    let (mut included_at, mut counts) = (None, [0, 0]);
    // Whether the last message lies in a system header, and waits for a note that leads back here.
    let mut is_foreign = false;
    for line in output.lines() {
        let message = if let Some((position, level, text)) = located(line) {
            if level == "note" {
                if let (true, Some(last), Some(span)) = (is_foreign, messages.last_mut(), span(&position)) {
                    (last.span, is_foreign) = (Some(span), false);
                }
                continue;
            }
            let own = span(&position);
            is_foreign = own.is_none();
            from_compiler(own.or(included_at), level != "warning", text)
        } else if let Some(position) = inclusion(line) {
            included_at = span(&position).or(included_at);
            continue;
        } else {
            is_foreign = false;
            let is_full = counts[1] >= MAX_OF_A_KIND;
            let Some(message) = (!is_full).then(|| from_later_stage(program, line)).flatten() else {
                continue;
            };
            message
        };
        counts[usize::from(message.is_error)] += 1;
        if counts[usize::from(message.is_error)] <= MAX_OF_A_KIND && !messages.contains(&message) {
            messages.push(message);
        } else {
            is_foreign = false;
        }
    }
    messages.retain(|message| message.is_error || message.span.is_some());
    messages
}

/// Where a header is drawn in, or where a template is used.
fn inclusion(line: &str) -> Option<Position<'_>> {
    if let Some((place, _)) = line.split_once(":   required ") {
        return Position::parse(place);
    }
    let rest = line.strip_prefix("In file included ").unwrap_or(line.trim_start()).strip_prefix("from ")?;
    Position::parse(rest.trim_end_matches([':', ',']))
}

fn from_compiler(span: Option<Span>, is_error: bool, text: &str) -> CompilerMessage {
    let tagged = text.strip_suffix(']').and_then(|text| text.rsplit_once(" [-W"));
    let (text, flag) = tagged.unwrap_or((text, ""));
    // gcc writes `-Wformat=` and `-Werror=format=`; clang writes `-Werror,-Wformat`.
    let flag = flag.trim_start_matches("error=").trim_start_matches("error,-W");
    let code = flag.split('=').next().unwrap_or_default().to_owned();
    let is_hidden = ["No such file or directory", "Permission denied", "file not found"]
        .iter()
        .any(|end| text.ends_with(end));
    let hint = if is_hidden {
        " (a program can include the system's headers, and its own by a relative path)"
    } else {
        ""
    };
    CompilerMessage { span, is_error, code, text: format!("{text}{hint}") }
}

/// An error from the assembler or the linker, which know names and not places.
fn from_later_stage(program: &Program, line: &str) -> Option<CompilerMessage> {
    const PHRASES: &[&str] =
        &["undefined reference to", "undefined symbol:", "multiple definition of", "duplicate symbol:"];
    let error = |span, text| Some(CompilerMessage { span, is_error: true, code: String::new(), text });
    if line.contains("relocation truncated to fit") || line.contains("failed to convert GOTPCREL") {
        return error(None, "the program's global arrays are too large to link: keep them under 2 GB".into());
    }
    if let Some((_, text)) = line.split_once(": Error: ") {
        return error(None, text.into());
    }
    let (phrase, rest) = PHRASES.iter().find_map(|phrase| Some((phrase, line.split_once(phrase)?.1)))?;
    let name = rest.trim_start_matches([' ', '`', '\'']).split(['\'', '(']).next()?;
    if name == "main" && phrase.starts_with("undefined") {
        return error(None, "the program has no `main` function".into());
    }
    let syntax = Syntax::parse(program);
    let uses: Vec<_> =
        syntax.nodes().filter(|node| node.kind() == "identifier" && node.text() == name).collect();
    let call = uses.iter().find(|node| node.role() == "function");
    error(call.or(uses.first()).map(|node| node.span()), format!("{} '{name}'", phrase.trim_end_matches(':')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(source: &str, output: &str, expected: &[(&str, bool, &str, &str)]) {
        let program = Program::single("a: b.c", source);
        let messages = parse(&program, output.as_bytes(), &|path| (path == "a: b.c").then_some(0));
        let text = |span: Option<Span>| span.map_or("", |span| program.text(span).to_str().unwrap());
        let seen: Vec<_> = messages.iter().map(|m| (text(m.span), m.is_error, &*m.code, &*m.text)).collect();
        assert_eq!(seen, expected);
    }

    #[test]
    fn warnings_of_both_compilers_have_a_code_and_a_token() {
        let output =
            "a: b.c:1:8: warning: bad: error: x [-Wformat=]\na: b.c:1:17: error: unused [-Werror,-Wunused]";
        let expected = [(r#""%d\"""#, false, "format", "bad: error: x"), ("total", true, "unused", "unused")];
        check(r#"printf("%d\"",  total);"#, output, &expected);
    }

    #[test]
    fn an_error_in_a_system_macro_is_placed_where_it_was_used() {
        let output = "In file included from a: b.c:1:\n/usr/include/x.h:9:2: error: no\na: b.c:2:5: note: in expansion";
        check("#include <x.h>\nint EOF;", output, &[("EOF", true, "", "no")]);
    }

    #[test]
    fn linker_errors_point_at_the_call_and_toolchain_errors_are_left_out() {
        let output =
            "a.c:(.text+0x9): undefined reference to `f'\ncollect2: error: ld returned 1 exit status";
        check("int f(); int main() { f(); }", output, &[("f", true, "", "undefined reference to 'f'")]);
        check("", "gcc: error: unrecognized command-line option '-q'", &[]);
    }
}
