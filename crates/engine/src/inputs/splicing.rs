//! Reads and rewrites the words and lists of an input's text.

use std::ops::Range;

use bstr::{BString, ByteSlice};

use super::parser::{List, Parsed};

/// Text in place of some bytes.
pub type Splice = (Range<usize>, BString);

pub fn number(word: &[u8]) -> Option<f64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    // With a leading zero, or too long for any type, it is a string of digits.
    let is_plain = digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.')
        && !matches!(digits, [b'0', b'0'..=b'9', ..])
        && digits.len() <= 19;
    word.to_str().ok().filter(|_| is_plain)?.parse().ok()
}

/// `value` with as many decimals as `model` has.
pub fn written_like(value: f64, model: &[u8]) -> BString {
    let decimals = model.find_byte(b'.').map_or(0, |point| model.len() - point - 1);
    let text = format!("{value:.decimals$}");
    if text.parse() == Ok(0.0) { text.trim_start_matches('-').into() } else { text.into() }
}

/// `text` with `splices`, of which any that lie inside an earlier one are left out.
pub fn spliced(text: &[u8], mut splices: Vec<Splice>) -> BString {
    splices.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let (mut result, mut copied) = (BString::default(), 0);
    for (range, new) in splices {
        if range.start >= copied {
            result.extend_from_slice(&text[copied..range.start]);
            result.extend_from_slice(&new);
        }
        copied = copied.max(range.end);
    }
    result.extend_from_slice(&text[copied..]);
    result
}

/// `text` with these items of a list taken out, or else repeated, and the same done to each list that
/// shares its counter.
pub fn resized(
    text: &[u8],
    parsed: &Parsed,
    list: usize,
    items: Range<usize>,
    grows: bool,
) -> Option<BString> {
    let counter = parsed.lists[list].counter;
    let is_tied = |(at, other): &(usize, &List)| *at == list || counter.is_some() && other.counter == counter;
    let mut splices = Vec::new();
    for (_, list) in parsed.lists.iter().enumerate().filter(is_tied) {
        // A tree's edges are one fewer than its counter.
        let shift = items.end.saturating_sub(list.items.len());
        let (first, last) = (items.start.checked_sub(shift)?, items.end - shift - 1);
        let (start, end) = (list.items[first].start, list.items[last].end);
        splices.push(match (grows, list.items.get(last + 1), first.checked_sub(1)) {
            (true, ..) => (end..end, [list.separator().as_bytes(), &text[start..end]].concat().into()),
            (_, Some(next), _) => (start..next.start, "".into()),
            (_, _, Some(earlier)) => (list.items[earlier].end..end, "".into()),
            _ => (start..end, "".into()),
        });
    }
    if let Some(word) = counter.map(|counter| parsed.words[counter].at.clone()) {
        let count =
            number(&text[word.clone()])? + if grows { items.len() as f64 } else { -(items.len() as f64) };
        splices.push((word, written_like(count, b"")));
    }
    Some(spliced(text, splices))
}
