//! chrF (Popović 2015) with sacreBLEU's defaults: characters only, without white space.

/// Orders are numbered from 0, which is that of single characters.
pub(crate) const ORDERS: usize = 6;
/// Recall counts twice as much as precision.
const BETA_SQUARED: f64 = 4.0;

pub(crate) fn ngram_count(characters: usize, order: usize) -> usize {
    characters.saturating_sub(order)
}

/// From 0 to 100, given the sums over the `orders` that both texts are long enough for.
#[inline]
pub(crate) fn f_score(precisions: f64, recalls: f64, orders: usize) -> f64 {
    let divisor = (BETA_SQUARED * precisions + recalls) * orders as f64;
    if divisor > 0.0 { 100.0 * (1.0 + BETA_SQUARED) * precisions * recalls / divisor } else { 0.0 }
}
