//! Bertsekas's auction, which finds prices that are nearly right.
//!
//! A member without a slot takes its cheapest, and raises that price until its second choice would
//! be as good, and by a small **step** more. Whoever held the slot bids next. Large steps end soon
//! with rough prices, so the auction is held again and again, with ever smaller ones.

use fearless_simd::Simd;

use super::market::{Market, NOBODY};

/// The first step, as a share of the scale of the costs. A smaller one starts a long price war.
const FIRST: f64 = 0.3;
/// The last step, as a share of that scale for each member. A larger one leaves more to the searches.
const LAST: f64 = 0.01;
/// Each auction's step is this many times the next one's.
const SHRINK: f64 = 4.0;

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, market: &mut Market) {
    let scale = guess_prices(market);
    let last_step = (LAST * scale / market.count() as f64).max(1e3 * market.tolerance);
    let mut step = (FIRST * scale).max(market.penalty / 4.0);
    while step >= last_step {
        market.unseat_all();
        for mut bidder in 0..market.count() {
            while bidder != NOBODY {
                let (slot, cost, next_cost) = market.two_cheapest(simd, bidder);
                *market.price_mut(slot) += next_cost - cost + step;
                bidder = market.seat(bidder, slot);
            }
        }
        step /= SHRINK;
    }
}

/// Sets the prices that would be right if the members stood in the pattern, only moved and enlarged.
/// Returns the product of the two spreads, which is the scale of all differences in cost.
fn guess_prices(market: &mut Market) -> f64 {
    let count = market.count();
    let (members_mean, members_spread) =
        spread(market.members.iter().map(|member| (member.x, member.y)), count);
    let (slots_mean, slots_spread) = spread((0..count).map(|slot| market.slot(slot)), count);
    let enlarged = if slots_spread > 0.0 { members_spread / slots_spread } else { 0.0 };
    for slot in 0..count {
        let (x, y) = market.slot(slot);
        let (right, ahead) = (x - slots_mean.0, y - slots_mean.1);
        *market.price_mut(slot) = members_mean.0 * right
            + members_mean.1 * ahead
            + enlarged * (right * right + ahead * ahead) / 2.0;
    }
    members_spread * slots_spread
}

/// The mean of some points, and the root of their mean squared distance from it.
fn spread(points: impl Iterator<Item = (f64, f64)> + Clone, count: usize) -> ((f64, f64), f64) {
    let sum = points.clone().fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x, sum.1 + y));
    let mean = (sum.0 / count as f64, sum.1 / count as f64);
    let squares: f64 =
        points.map(|(x, y)| (x - mean.0) * (x - mean.0) + (y - mean.1) * (y - mean.1)).sum();
    (mean, libm::sqrt(squares / count as f64))
}
