//! The operators and numbers that people write in place of one another.

use bstr::ByteSlice;
use faultlens_core::EditKind::{Constant, Type};
use faultlens_core::Span;

use super::Maker;

/// What may have been meant by an operator as C spells it, with the cost of each.
pub fn alternatives(operator: &str) -> &'static [(&'static str, f32)] {
    match operator {
        "<" => &[("<=", 1.5), (">", 2.0), (">=", 2.8), ("!=", 3.0), ("==", 3.2)],
        "<=" => &[("<", 1.6), (">=", 2.2), (">", 2.8), ("==", 3.0), ("!=", 3.2)],
        ">" => &[(">=", 1.5), ("<", 2.0), ("<=", 2.8), ("!=", 3.0), ("==", 3.2)],
        ">=" => &[(">", 1.6), ("<=", 2.2), ("<", 2.8), ("==", 3.0), ("!=", 3.2)],
        "==" => &[("!=", 2.0), (">=", 2.4), ("<=", 2.4), (">", 3.0), ("<", 3.0)],
        "!=" => &[("==", 2.0), ("<", 2.8), (">", 2.8), ("<=", 3.0), (">=", 3.0)],
        "&&" => &[("||", 2.2)],
        "||" => &[("&&", 2.0)],
        "&" => &[("&&", 2.5), ("|", 3.5), ("%", 3.8)],
        "|" => &[("||", 2.5), ("&", 3.5), ("^", 3.8)],
        "^" => &[("|", 3.8), ("&", 3.8), ("*", 3.8)],
        "+" => &[("-", 2.7), ("*", 3.4)],
        "-" => &[("+", 2.7), ("/", 3.8), ("%", 3.8), ("*", 3.8)],
        "*" => &[("/", 3.2), ("+", 3.3), ("-", 3.8)],
        "/" => &[("%", 2.8), ("*", 3.2), ("-", 3.8)],
        "%" => &[("/", 2.8), ("-", 3.6)],
        "<<" => &[(">>", 3.2)],
        ">>" => &[("<<", 3.2)],
        "=" => &[("+=", 2.8), ("-=", 3.8), ("*=", 4.0)],
        "+=" => &[("=", 2.8), ("-=", 2.9), ("*=", 3.6)],
        "-=" => &[("+=", 2.9), ("=", 3.2), ("%=", 3.8), ("/=", 3.8)],
        "*=" => &[("+=", 3.3), ("=", 3.3), ("/=", 3.5)],
        "/=" => &[("%=", 3.0), ("*=", 3.5), ("-=", 3.8)],
        "%=" => &[("/=", 3.0), ("-=", 3.6)],
        "&=" => &[("|=", 3.2), ("^=", 3.4), ("=", 3.6)],
        "|=" => &[("&=", 3.2), ("^=", 3.2), ("=", 3.2)],
        "^=" => &[("|=", 3.2), ("&=", 3.2), ("=", 3.6)],
        "<<=" => &[(">>=", 3.2)],
        ">>=" => &[("<<=", 3.2)],
        "++" => &[("--", 2.7)],
        "--" => &[("++", 2.7)],
        _ => &[],
    }
}

impl<Survey> Maker<'_, Survey> {
    pub fn number_edits(&mut self, span: Span, text: &[u8], is_size: bool) {
        let digits = text.trim_end_with(|c| matches!(c, 'l' | 'L' | 'u' | 'U'));
        let span = Span { end: span.start + digits.len() as u32, ..span };
        let Some(value) = digits
            .to_str()
            .ok()
            .and_then(|text| text.parse::<i64>().ok())
            .filter(|v| v.unsigned_abs() < 1 << 50)
        else {
            for other in ["0.0", "0.5", "1.0", "2.0", "1e-9"].into_iter().filter(|_| text.contains(&b'.')) {
                self.put(Constant, 3.3, span, other);
            }
            return;
        };
        let mut choices = vec![(value + 1, 2.2)];
        if value >= 5 || is_size {
            choices.extend([
                (value * 10, 2.4),
                (value * 2, 2.7),
                (value * 100, 3.0),
                (value * 1000, 3.3),
                (value + 5, 3.4),
            ]);
        }
        if !is_size {
            choices.extend([
                (value - 1, 2.2),
                (0, 2.7),
                (1, 2.7),
                (value + 2, 3.2),
                (value - 2, 3.2),
                (-value, 3.3),
                (-1, 3.4),
            ]);
            choices.extend([
                (value / 2, 3.8),
                (value / 10, 3.6),
                (value + 3, 4.0),
                (value - 3, 4.0),
                (value + 4, 4.3),
                (value - 4, 4.3),
            ]);
            choices.extend([(2, 3.6), (10, 4.0), (100, 4.0), (1_000_000_000, 3.6), (-1_000_000_000, 3.8)]);
        }
        for (other, cost) in choices {
            self.put(if is_size { Type } else { Constant }, cost, span, other.to_string());
        }
    }
}
