//! The Hungarian method in its textbook form, for any costs. Read it before the tuned files, which do
//! the same from better prices, and on many slots at once.

use alloc::vec;
use alloc::vec::Vec;

/// For each of `count` members its slot, such that the sum of `cost(member, slot)` is the least. The
/// costs must be finite. Its time grows with the cube of the count.
///
/// ```
/// let costs = [[1.0, 2.0], [1.0, 9.0]];
/// assert_eq!(npcraft_formations::plain::assign(2, |member, slot| costs[member][slot]), [1, 0]);
/// ```
pub fn assign(count: usize, cost: impl Fn(usize, usize) -> f64) -> Vec<usize> {
    let mut prices = vec![0.0; count];
    let mut holders: Vec<Option<usize>> = vec![None; count];
    for newcomer in 0..count {
        // Dijkstra's algorithm over the slots: the cheapest chain of moves that ends in each, and the
        // slot from which the last mover comes. The newcomer comes from none.
        let mut chains: Vec<(f64, Option<usize>)> =
            (0..count).map(|slot| (cost(newcomer, slot) + prices[slot], None)).collect();
        let mut is_settled = vec![false; count];
        let mut slot = 0;
        while let Some(nearest) = (0..count)
            .filter(|&slot| !is_settled[slot])
            .min_by(|&one, &other| chains[one].0.total_cmp(&chains[other].0))
        {
            (slot, is_settled[nearest]) = (nearest, true);
            let Some(holder) = holders[slot] else { break };
            let outlay = |slot: usize| cost(holder, slot) + prices[slot];
            for other in (0..count).filter(|&other| !is_settled[other]) {
                let chain = chains[slot].0 + outlay(other) - outlay(slot);
                if chain < chains[other].0 {
                    chains[other] = (chain, Some(slot));
                }
            }
        }
        // `slot` is free. These prices leave everyone in a cheapest slot, once the chain has moved.
        for other in (0..count).filter(|&other| is_settled[other]) {
            prices[other] += chains[slot].0 - chains[other].0;
        }
        while let Some(from) = chains[slot].1 {
            (holders[slot], slot) = (holders[from], from);
        }
        holders[slot] = Some(newcomer);
    }
    let mut slots: Vec<usize> = (0..count).collect();
    slots.sort_by_key(|&slot| holders[slot]);
    slots
}
