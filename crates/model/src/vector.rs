//! Element-wise arithmetic, written once as plain loops that the compiler turns into vector code.
//! Call these inside [`vectorized!`], which picks the instructions at run time.

const LANES: usize = 16;

/// Runs an expression compiled for the widest vector instructions that this processor has.
macro_rules! vectorized {
    ($body:expr) => {
        $crate::vector::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

/// The `FnOnce` bound matters: any other kind of closure is called through a shim that is not inlined,
/// and so is compiled without the wide instructions.
#[inline(always)]
pub(crate) fn dispatch<T>(body: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(body)
}

/// `e^x` to about six digits, with no branch or call.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // The floor keeps later products clear of subnormal numbers, which are slow.
    let x = if x < -40.0 { -40.0 } else { x };
    let x = if x > 40.0 { 40.0 } else { x };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series = 1.0 + r * (1.0 + r * (0.499_99 + r * (0.166_665 + r * (0.041_917_5 + r * 0.008_369_1))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    2.0 * sigmoid(2.0 * x) - 1.0
}

/// Folds pairs of elements lane by lane, then the lanes together: a fixed order, so it can be vector code.
#[inline(always)]
fn reduce(
    a: &[f32],
    b: &[f32],
    start: f32,
    term: impl Fn(f32, f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [start; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], term(a[lane], b[lane]));
        }
    }
    // Left to see the last steps, the optimiser narrows the loop above to match them.
    let lanes = std::hint::black_box(lanes);
    let half: [f32; 8] = std::array::from_fn(|lane| join(lanes[lane], lanes[lane + 8]));
    let quarter: [f32; 4] = std::array::from_fn(|lane| join(half[lane], half[lane + 4]));
    let mut total = join(join(quarter[0], quarter[2]), join(quarter[1], quarter[3]));
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        total = join(total, term(a, b));
    }
    total
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    reduce(a, b, 0.0, |a, b| a * b, |a, b| a + b)
}

/// `out += scale × values`.
#[inline(always)]
pub fn add_scaled(out: &mut [f32], scale: f32, values: &[f32]) {
    for (out, value) in out.iter_mut().zip(values) {
        *out += scale * value;
    }
}

/// Turns scores into probabilities.
#[inline(always)]
pub fn softmax(values: &mut [f32]) {
    let largest = reduce(values, values, f32::MIN, |a, _| a, |a, b| if a > b { a } else { b });
    for value in values.iter_mut() {
        *value = exp(*value - largest);
    }
    let scale = 1.0 / reduce(values, values, 0.0, |a, _| a, |a, b| a + b);
    for value in values {
        *value *= scale;
    }
}

/// Zeroes a share `rate` of the values and scales up the rest. The same seed zeroes the same places,
/// so the backward pass needs no stored mask.
pub fn dropout(values: &mut [f32], rate: f32, seed: u32) {
    if rate == 0.0 {
        return;
    }
    let (threshold, scale) = ((f64::from(rate) * f64::from(u32::MAX)) as u32, 1.0 / (1.0 - rate));
    vectorized!(for (index, value) in values.iter_mut().enumerate() {
        let mut hash = (index as u32).wrapping_add(seed).wrapping_mul(0x9E37_79B1);
        hash = (hash ^ (hash >> 15)).wrapping_mul(0x85EB_CA6B);
        hash = (hash ^ (hash >> 13)).wrapping_mul(0xC2B2_AE35);
        *value *= if hash < threshold { 0.0 } else { scale };
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_and_tanh_match_the_standard_library() {
        for x in (-3000..3000).map(|n| n as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 5e-6, "{x}");
            assert!((tanh(x) - x.tanh()).abs() < 2e-6, "{x}");
        }
    }

    #[test]
    fn dropout_zeroes_its_share_and_keeps_the_mean() {
        let mut values = vec![1.0; 20_000];
        dropout(&mut values, 0.25, 7);
        assert!((4_800..5_200).contains(&values.iter().filter(|&&value| value == 0.0).count()));
        assert!((values.iter().sum::<f32>() / 20_000.0 - 1.0).abs() < 0.02);
    }
}
