//! Whether scores mean what the protocol says: a score of 400 `cp` promises ten points of eleven.

use crate::eval::expected_result;

/// The factor on the scores with which they predict the results best, by least squares, from 0.01 to 100.
pub(super) fn best_factor(scores_and_results: &[(f32, f32)]) -> f64 {
    let loss = |logarithm: f64| {
        let factor = logarithm.exp();
        let error = |&(score, result): &(f32, f32)| expected_result(factor * f64::from(score)) - f64::from(result);
        scores_and_results.iter().map(|pair| error(pair).powi(2)).sum::<f64>()
    };
    let (mut low, mut high) = (0.01_f64.ln(), 100_f64.ln());
    while high - low > 1e-4 {
        let middle = low.midpoint(high);
        if loss(middle) <= loss(middle + 1e-5) { high = middle } else { low = middle }
    }
    (low.exp() * 1e3).round() / 1e3
}

#[cfg(test)]
mod tests {
    use super::best_factor;

    #[test]
    fn scores_twice_as_large_as_their_results_deserve_are_halved() {
        let games = (0..11).flat_map(|game| [(800.0, f32::from(game > 0)), (-800.0, f32::from(game == 0))]);
        assert!((best_factor(&games.collect::<Vec<_>>()) - 0.5).abs() < 0.002);
    }
}
