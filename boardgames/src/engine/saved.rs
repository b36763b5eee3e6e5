//! Loading checks all that a search relies on.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::walk::Walk;
use crate::{Game, MAX_DEPTH};

pub(super) fn checked_walk<'de, G, D>(saved: D) -> Result<Walk<G>, D::Error>
where
    G: Game<Move: Deserialize<'de>> + Deserialize<'de>,
    D: Deserializer<'de>,
{
    let walk = Walk::<G>::deserialize(saved)?;
    let is_sound = walk.nodes < 1 << 63 && (walk.is_idle() || is_whole(&walk));
    if is_sound { Ok(walk) } else { Err(D::Error::custom("the paused search is damaged")) }
}

fn is_whole<G: Game>(walk: &Walk<G>) -> bool {
    let Walk { frames, positions, lines, order, depth, .. } = walk;
    let plies = positions.len().min(lines.len()).min(order.killers.len());
    if *depth > MAX_DEPTH || frames.len() > *depth as usize || plies < *depth as usize + 2 {
        return false;
    }
    // Each frame's moves must be legal, and all but the last must have one in hand.
    frames.iter().enumerate().all(|(ply, frame)| {
        let below = frames.get(ply + 1);
        let end = below.map_or(order.candidates.len(), |below| below.first);
        let legal = positions[ply].legal_moves();
        (frame.first..=end).contains(&frame.next)
            && (below.is_none() || frame.next < end)
            && (order.candidates.get(frame.first..end)).is_some_and(|moves| {
                moves.iter().all(|candidate| legal.contains(&candidate.chosen))
            })
    })
}
