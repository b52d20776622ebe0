//! The Wilcoxon signed-rank test.

/// The one-sided p-value for `differences` tending to be positive. Zeros are dropped, and equal sizes share
/// their mean rank. It is exact: the share of all ways to sign the ranks that give as large a sum.
pub fn p_value(differences: &[f64]) -> f64 {
    let mut sorted: Vec<f64> = differences.iter().copied().filter(|difference| *difference != 0.0).collect();
    sorted.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Ranks are doubled, so that mean ranks are whole. `chances` is by the sum of the positive ones.
    let (mut chances, mut observed, mut ranked) = (vec![1.0], 0, 0);
    for tie in sorted.chunk_by(|a, b| a.abs() == b.abs()) {
        let rank = 2 * ranked + tie.len() + 1;
        ranked += tie.len();
        for &difference in tie {
            observed += if difference > 0.0 { rank } else { 0 };
            chances.resize(chances.len() + rank, 0.0);
            for sum in (0..chances.len()).rev() {
                chances[sum] = (chances[sum] + sum.checked_sub(rank).map_or(0.0, |less| chances[less])) / 2.0;
            }
        }
    }
    chances[observed..].iter().sum()
}

/// The expected values are those of SciPy's `wilcoxon(differences, alternative="greater")`.
#[test]
fn it_agrees_with_scipy() {
    let darwin = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75].map(f64::from);
    assert!((p_value(&darwin) - 0.020_629_882_812_5).abs() < 1e-12);
    let tied = [1, 1, -1, 2, 0, 2, 3, -3, 5, 0].map(f64::from);
    assert!((p_value(&tied) - 0.121_093_75).abs() < 1e-12);
    assert_eq!(p_value(&[0.0]), 1.0);
}
