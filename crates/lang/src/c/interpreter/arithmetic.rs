//! Conversions and operators on scalars, shared by constant folding and the machine.

use faultlens_core::FaultKind;

use super::types::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

impl Operator {
    pub fn compares(self) -> bool {
        self >= Self::Less
    }

    pub fn needs_integers(self) -> bool {
        (Self::Remainder..=Self::ShiftRight).contains(&self)
    }

    #[inline(always)]
    fn compare<T: PartialOrd>(self, a: T, b: T) -> u64 {
        u64::from(match self {
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Greater => a > b,
            Self::GreaterOrEqual => a >= b,
            Self::Equal => a == b,
            _ => a != b,
        })
    }
}

/// The low bits of an integer, extended as `to` holds them.
#[inline(always)]
pub fn narrow(value: u64, to: Scalar) -> u64 {
    match to {
        Scalar::Bool => u64::from(value != 0),
        Scalar::I8 => value as i8 as u64,
        Scalar::U8 => value as u8 as u64,
        Scalar::I16 => value as i16 as u64,
        Scalar::U16 => value as u16 as u64,
        Scalar::I32 => value as i32 as u64,
        Scalar::U32 => value as u32 as u64,
        _ => value,
    }
}

pub fn as_real(value: u64, from: Scalar) -> f64 {
    match from {
        _ if from.is_float() => f64::from_bits(value),
        Scalar::U64 => value as f64,
        _ => value as i64 as f64,
    }
}

fn rounded(real: f64, to: Scalar) -> u64 {
    if to == Scalar::F32 { f64::from(real as f32) } else { real }.to_bits()
}

#[inline]
pub fn convert(value: u64, from: Scalar, to: Scalar) -> u64 {
    if to.is_float() {
        return rounded(as_real(value, from), to);
    }
    if !from.is_float() {
        return narrow(value, to);
    }
    // A float that does not fit becomes the most negative integer, as on x86-64.
    let real = f64::from_bits(value);
    match to {
        Scalar::Bool => u64::from(real != 0.0),
        Scalar::U64 if real >= 0.0 => real as u64,
        _ if to <= Scalar::I32 => {
            narrow(if real.abs() < 2f64.powi(31) { real as i32 } else { i32::MIN } as u64, to)
        }
        _ => narrow(if real.abs() < 2f64.powi(63) { real as i64 } else { i64::MIN } as u64, to),
    }
}

/// The result that the processor would give, and the fault if C does not define it.
#[inline(always)]
pub fn apply(operator: Operator, scalar: Scalar, a: u64, b: u64) -> (u64, Option<FaultKind>) {
    if scalar != Scalar::I32 {
        return apply_wide(operator, scalar, a, b);
    }
    let (x, y) = (a as i32, b as i32);
    let (result, overflowed) = match operator {
        Operator::Add => x.overflowing_add(y),
        Operator::Subtract => x.overflowing_sub(y),
        Operator::Multiply => x.overflowing_mul(y),
        Operator::Divide if y > 0 => (x / y, false),
        Operator::Remainder if y > 0 => (x % y, false),
        _ if operator.compares() => return (operator.compare(x, y), None),
        _ => return apply_wide(operator, scalar, a, b),
    };
    (result as u64, overflowed.then_some(FaultKind::Overflow))
}

fn apply_wide(operator: Operator, scalar: Scalar, a: u64, b: u64) -> (u64, Option<FaultKind>) {
    if scalar.is_float() {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        let result = match operator {
            Operator::Add => x + y,
            Operator::Subtract => x - y,
            Operator::Multiply => x * y,
            Operator::Divide => x / y,
            _ => return (operator.compare(x, y), None),
        };
        return (rounded(result, scalar), None);
    }
    let (signed, x, y, bits) = (scalar.is_signed(), a as i64, b as i64, scalar.size() as u64 * 8);
    let (result, undefined) = match operator {
        Operator::Add => (a.wrapping_add(b), signed && x.checked_add(y).is_none()),
        Operator::Subtract => (a.wrapping_sub(b), signed && x.checked_sub(y).is_none()),
        Operator::Multiply => (a.wrapping_mul(b), signed && x.checked_mul(y).is_none()),
        Operator::Divide | Operator::Remainder if b == 0 => return (0, Some(FaultKind::DivisionByZero)),
        Operator::Divide => (if signed { x.wrapping_div(y) as u64 } else { a / b }, false),
        Operator::Remainder => (if signed { x.wrapping_rem(y) as u64 } else { a % b }, false),
        Operator::And => (a & b, false),
        Operator::Or => (a | b, false),
        Operator::Xor => (a ^ b, false),
        Operator::ShiftLeft => (a << (b % bits), b >= bits),
        Operator::ShiftRight => (if signed { (x >> (b % bits)) as u64 } else { a >> (b % bits) }, b >= bits),
        _ => return (if signed { operator.compare(x, y) } else { operator.compare(a, b) }, None),
    };
    (narrow(result, scalar), undefined.then_some(FaultKind::Overflow))
}
