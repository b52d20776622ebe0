//! Whether an output is the expected one.

/// How much white space matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// All but that at the end of a line or of the output.
    #[default]
    Lines,
    /// It only separates words.
    Words,
    Exact,
}

/// By default, outputs match when equal but for line ends and trailing white space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub spacing: Spacing,
    /// For ASCII letters.
    pub ignore_case: bool,
    /// Numbers match if they are within either tolerance.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl Comparison {
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { absolute_tolerance: Some(tolerance), relative_tolerance: Some(tolerance), ..self }
    }

    pub fn matches(&self, expected: &[u8], actual: &[u8]) -> bool {
        expected == actual || self.first_difference(expected, actual).is_none()
    }

    /// The offsets in `expected` and `actual` where they first part in a way that matters.
    pub fn first_difference(&self, expected: &[u8], actual: &[u8]) -> Option<(usize, usize)> {
        // Equal bytes need no thought: start at the gap before the word in which they end.
        let same = &expected[..common_length(expected, actual)];
        let word = same.iter().rposition(is_space).map_or(0, |at| at + 1);
        let gap = same[..word].iter().rposition(|byte| !is_space(byte)).map_or(0, |at| at + 1);
        let (mut wanted, mut got) = (Piece::at(expected, gap), Piece::at(actual, gap));
        loop {
            if let Some((left, right)) = self.gap_difference(&wanted, &got) {
                return Some((wanted.start + left, got.start + right));
            }
            if let Some(offset) = self.word_difference(wanted.word, got.word) {
                return Some((wanted.word_start() + offset, got.word_start() + offset));
            }
            if wanted.word.is_empty() {
                return None;
            }
            (wanted, got) = (Piece::at(expected, wanted.end()), Piece::at(actual, got.end()));
        }
    }

    fn gap_difference(&self, wanted: &Piece, got: &Piece) -> Option<(usize, usize)> {
        let (mut left, mut right) = (0, 0);
        match self.spacing {
            Spacing::Words => return None,
            Spacing::Lines if wanted.word.is_empty() && got.word.is_empty() => return None,
            Spacing::Lines => {
                let line = |gap: &[u8]| gap.iter().position(|&byte| byte == b'\n').map(|at| at + 1);
                while let (Some(first), Some(second)) = (line(&wanted.gap[left..]), line(&got.gap[right..])) {
                    (left, right) = (left + first, right + second);
                }
            }
            Spacing::Exact => {}
        }
        let (wanted, got) = (&wanted.gap[left..], &got.gap[right..]);
        let common = common_length(wanted, got);
        (wanted != got).then_some((left + common, right + common))
    }

    fn word_difference(&self, wanted: &[u8], got: &[u8]) -> Option<usize> {
        let same = |(a, b): &(&u8, &u8)| a == b || self.ignore_case && a.eq_ignore_ascii_case(b);
        let common = wanted.iter().zip(got).take_while(same).count();
        if common == wanted.len() && common == got.len() {
            return None;
        }
        if (self.absolute_tolerance.is_some() || self.relative_tolerance.is_some())
            && let (Some(wanted), Some(got)) = (number(wanted), number(got))
        {
            let error = (wanted - got).abs();
            let is_close = self.absolute_tolerance.is_some_and(|tolerance| error <= tolerance)
                || self.relative_tolerance.is_some_and(|tolerance| error <= tolerance * wanted.abs());
            return (!is_close).then_some(0);
        }
        Some(common)
    }
}

/// Some white space and the word after it. The word is empty only at the end.
struct Piece<'a> {
    start: usize,
    gap: &'a [u8],
    word: &'a [u8],
}

impl<'a> Piece<'a> {
    fn at(text: &'a [u8], start: usize) -> Self {
        let rest = &text[start..];
        let (gap, rest) = rest.split_at(rest.iter().take_while(|byte| is_space(byte)).count());
        Self { start, gap, word: &rest[..rest.iter().position(is_space).unwrap_or(rest.len())] }
    }

    fn word_start(&self) -> usize {
        self.start + self.gap.len()
    }

    fn end(&self) -> usize {
        self.word_start() + self.word.len()
    }
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn common_length(left: &[u8], right: &[u8]) -> usize {
    let blocks = left.as_chunks::<16>().0.iter().zip(right.as_chunks::<16>().0);
    let start = 16 * blocks.take_while(|(a, b)| a == b).count();
    start + left[start..].iter().zip(&right[start..]).take_while(|(a, b)| a == b).count()
}

/// `nan` and `inf` are words, so they match only themselves.
fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn differences_are_found_past_those_that_do_not_matter() {
        let lines = Comparison::default();
        let words = Comparison { spacing: Spacing::Words, ignore_case: true, ..lines };
        let (exact, close) = (Comparison { spacing: Spacing::Exact, ..lines }, lines.with_tolerance(1e-3));
        let cases = [
            (lines, "1 2\n3\n", "1 2 \r\n3", None),
            (lines, "1 2\n3\n", "1 2 \r\n4", Some((4, 6))),
            (lines, "1 2", "1  2", Some((2, 2))),
            (lines, "1\n2\n", "1\n", Some((2, 2))),
            (lines, "1\n", "\n1\n", Some((0, 0))),
            (lines, "total", "totals", Some((5, 5))),
            (words, "Yes 1\n", "\nYES\n\n1", None),
            (words, "a b", "a", Some((2, 1))),
            (exact, "a\n", "a", Some((1, 1))),
            (close, "x 1.0 1000", "x 1.0005 1.0009e3", None),
            (close, "x 1.0", "x 1.01", Some((2, 2))),
            (close, "1.0", "nan", Some((0, 0))),
            (close, "1e308", "inf", Some((0, 0))),
            (close, "nan", "nan\n", None),
        ];
        for (comparison, expected, actual, difference) in cases {
            let found = comparison.first_difference(expected.as_bytes(), actual.as_bytes());
            assert_eq!(found, difference, "{expected:?} against {actual:?}");
        }
    }

    #[test]
    fn the_default_equals_comparing_trimmed_lines() {
        let text = |code: usize| -> Vec<u8> {
            (0..4).filter_map(|at| b"a \n\r".get(code / 5usize.pow(at) % 5)).copied().collect()
        };
        let trimmed = |text: &[u8]| -> Vec<Vec<u8>> {
            text.trim_ascii_end()
                .split(|&byte| byte == b'\n')
                .map(|line| line.trim_ascii_end().to_vec())
                .collect()
        };
        let texts: Vec<_> = (0..625).map(text).map(|text| (trimmed(&text), text)).collect();
        for (left_lines, left) in &texts {
            for (right_lines, right) in &texts {
                assert_eq!(Comparison::default().matches(left, right), left_lines == right_lines);
            }
        }
    }
}
