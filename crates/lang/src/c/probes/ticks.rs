//! Makes every loop and jump count a step, those inside macros too.

use bstr::ByteSlice;

/// Each keyword, and the macro of `probes.h` that stands in for it.
const STAND_INS: [(&[u8], &[u8]); 3] = [(b"for", b"_Fo"), (b"while", b"_Whil"), (b"goto", b"_Got")];

pub fn count_loops(text: &mut [u8]) {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let through =
            |end: &[u8], from: usize| rest[from..].find(end).map_or(rest.len(), |n| from + n + end.len());
        let length = match rest {
            [b'/', b'/', ..] => through(b"\n", 2),
            [b'/', b'*', ..] => through(b"*/", 2),
            [b'R', b'"', raw @ ..] => {
                let mark = raw.split_str("(").next().unwrap_or_default();
                through(&[b")", mark, b"\""].concat(), 2)
            }
            [quote @ (b'"' | b'\''), ..] => {
                let mut end = 1;
                while rest.get(end).is_some_and(|byte| byte != quote && *byte != b'\n') {
                    end += 1 + usize::from(rest[end] == b'\\');
                }
                end + 1
            }
            [b'0'..=b'9', ..] => rest.iter().take_while(|&&byte| is_word(byte) || byte == b'\'').count(),
            _ => rest.iter().take_while(|&&byte| is_word(byte)).count().max(1),
        };
        let (token, after) = rest.split_at(length.min(rest.len()));
        if let Some((keyword, stand_in)) = STAND_INS.iter().find(|(keyword, _)| *keyword == token)
            && !(*keyword == b"while" && declares(after))
        {
            text[at..at + length].copy_from_slice(stand_in);
        }
        at += length;
    }
}

/// Whether a condition starts with two words, as a declaration does.
fn declares(condition: &[u8]) -> bool {
    let inside = condition.trim_ascii_start().strip_prefix(b"(").unwrap_or_default().trim_ascii_start();
    let first = inside.iter().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_').count();
    let rest = inside[first..].trim_ascii_start();
    let is_operator = inside.starts_with(b"not ") || rest.starts_with(b"and ") || rest.starts_with(b"or ");
    inside.starts_with(b"auto") || rest.first().is_some_and(u8::is_ascii_alphabetic) && !is_operator
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_keywords_change() {
        let mut text =
            *b"for(;1'0;) /* for */ fork(\"\\\" for\", '\"'); while (n and m) goto x; while (int a = 1);";
        count_loops(&mut text);
        let expected =
            "_Fo(;1'0;) /* for */ fork(\"\\\" for\", '\"'); _Whil (n and m) _Got x; while (int a = 1);";
        assert_eq!(text.as_bstr(), expected);
    }
}
