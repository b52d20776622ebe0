//! How far an output is from the expected one.

use bstr::ByteSlice;

/// Only so many bytes, and so many words, are aligned. Past them only the common prefix counts.
const BLOCKS: usize = 6;
const ALIGNED: usize = 64 * BLOCKS;

/// An expected output, prepared for many comparisons.
pub struct Target<'a> {
    text: &'a [u8],
    bytes: Pattern,
    words: Pattern,
}

impl<'a> Target<'a> {
    pub fn new(expected: &'a [u8]) -> Self {
        let text = expected.trim_ascii_end();
        Self { text, bytes: Pattern::new(text.iter().copied()), words: Pattern::new(words(text)) }
    }

    /// From 0 for the same text to 1 for nothing in common.
    pub fn distance(&self, output: &[u8]) -> f32 {
        let output = output.trim_ascii_end();
        let common = self.text.iter().zip(output).take_while(|(a, b)| a == b).count();
        let unmatched = 1.0 - common as f32 / self.text.len().max(output.len()).max(1) as f32;
        // Whole words weigh most, since two wrong numbers share digits by chance.
        0.55 * self.words.distance(words(output))
            + 0.3 * self.bytes.distance(output.iter().copied())
            + 0.15 * unmatched
    }
}

/// Each number, word and other character of `text`, hashed to a byte.
fn words(text: &[u8]) -> impl Iterator<Item = u8> {
    let is_one_word = |a: &u8, b: &u8| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    text.chunk_by(is_one_word).map(|word| match word {
        [only] => only & 0x7F,
        _ => {
            (word.bytes().fold(0u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x9E37_79B1)) >> 24)
                as u8
                | 0x80
        }
    })
}

/// For each symbol, the places where it stands, as bits.
struct Pattern {
    places: Vec<u64>,
    length: usize,
}

impl Pattern {
    fn new(symbols: impl Iterator<Item = u8>) -> Self {
        let symbols: Vec<u8> = symbols.take(ALIGNED).collect();
        let blocks = symbols.len().div_ceil(64);
        let mut places = vec![0; 256 * blocks];
        for (at, &symbol) in symbols.iter().enumerate() {
            places[usize::from(symbol) * blocks + at / 64] |= 1 << (at % 64);
        }
        Self { places, length: symbols.len() }
    }

    /// The share of both texts outside their longest common subsequence, which is found a word of bits at a time.
    fn distance(&self, symbols: impl Iterator<Item = u8>) -> f32 {
        let blocks = self.length.div_ceil(64);
        let (mut unmatched, mut length) = ([u64::MAX; BLOCKS], self.length);
        for symbol in symbols.take(ALIGNED) {
            length += 1;
            let mut carry = false;
            for (row, places) in
                unmatched.iter_mut().zip(&self.places[usize::from(symbol) * blocks..][..blocks])
            {
                let (sum, first) = row.overflowing_add(*row & places);
                let (sum, second) = sum.overflowing_add(u64::from(carry));
                (*row, carry) = (sum | (*row & !places), first || second);
            }
        }
        let common: u32 = unmatched.iter().map(|row| row.count_zeros()).sum();
        if length == 0 { 0.0 } else { 1.0 - 2.0 * common as f32 / length as f32 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_common_subsequence_is_that_of_the_textbook_table() {
        let mut seed = 7u64;
        let mut text = |length: usize| -> Vec<u8> {
            let next = |_| {
                seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
                (seed >> 62) as u8
            };
            (0..length).map(next).collect()
        };
        for length in [1, 5, 63, 64, 65, 200] {
            let (a, b) = (text(length), text(length + 9));
            let mut row = vec![0; b.len() + 1];
            for x in &a {
                let above = row.clone();
                for (at, y) in b.iter().enumerate() {
                    row[at + 1] = if x == y { above[at] + 1 } else { above[at + 1].max(row[at]) };
                }
            }
            let expected = 1.0 - 2.0 * row[b.len()] as f32 / (a.len() + b.len()) as f32;
            assert_eq!(Pattern::new(a.into_iter()).distance(b.into_iter()), expected);
        }
    }

    #[test]
    fn right_values_in_the_wrong_layout_are_nearer_than_wrong_values() {
        let target = Target::new(b"12 34 56\n");
        assert_eq!(target.distance(b"12 34 56"), 0.0);
        assert!(target.distance(b"12\n34\n56\n") < target.distance(b"21 43 65\n"));
    }
}
