//! Seeded random numbers (SplitMix64), the same on every machine and in every release.

#[derive(Clone, Debug)]
pub struct Random {
    state: u64,
    /// Whether weights need not be drawn, since a file will replace them.
    pub(crate) is_idle: bool,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, is_idle: false }
    }

    /// For laying out a model that is about to be loaded: its weights start as zeros, which is quicker.
    pub fn idle() -> Self {
        Self { state: 0, is_idle: true }
    }

    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 up to, but never, 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
