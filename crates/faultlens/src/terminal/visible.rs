//! Users' text, made safe to show on a terminal.

use bstr::ByteSlice;

/// One line of text with nothing in it that a terminal obeys. Each character stays one character,
/// so columns still count.
pub fn visible(text: impl AsRef<[u8]>) -> String {
    text.as_ref().chars().map(picture).collect()
}

/// The same, line by line.
pub fn visible_lines(text: impl AsRef<[u8]>) -> String {
    let line = |line: &[u8]| match line.strip_suffix(b"\n") {
        Some(line) => visible(line.strip_suffix(b"\r").unwrap_or(line)) + "\n",
        None => visible(line),
    };
    text.as_ref().lines_with_terminator().map(line).collect()
}

fn picture(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\t' => '\t',
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or_default(),
        '\x7f' => '␡',
        // Eight-bit controls, and the marks that reorder or break a line.
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    }
}

#[test]
fn controls_become_pictures() {
    assert_eq!(visible("\x1b[2J\u{9b}\u{202e}é\r\n"), "␛[2J\u{fffd}\u{fffd}é␍␊");
    assert_eq!(visible_lines(b"a\r\n\xe9\x07\n"), "a\n\u{fffd}␇\n");
}
