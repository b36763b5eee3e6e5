//! Golden hashes of saved state. A lockstep game relies on these bits. They also catch a mistake in
//! a heuristic that leaves results correct, but slower or less smooth.
//!
//! After a change that is meant to change results, write the new hashes here.

use npcraft_formations::*;
use npcraft_pathfinding::Search;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::golden::fnv;
use crate::maps::{DT, drill, generated};

fn mix(hash: u64, save: serde_json::Result<Vec<u8>>) -> u64 {
    fnv(hash, &save.unwrap())
}

#[test]
fn the_dual_variables_of_assignments_and_repairs_have_these_exact_bits() {
    let patterns: [&dyn Pattern; 3] = [&Square, &Circle::default(), &Wedge::default()];
    let (mut random, mut hash) = (Pcg64::seed_from_u64(1), 0);
    for pattern in patterns {
        let scattered = (0..150).map(|_| [(); 2].map(|()| random.random_range(-20.0..40.0)).into());
        let mut members: Vec<Candidate> = scattered.map(Candidate::at).collect();
        let mut assigner = Assigner::new();
        for leaver in [7, 70, 140, 0] {
            let slots = pattern.slots(members.len(), 2.0).unwrap();
            let answer = assigner.repair(&members, &slots).unwrap();
            members.iter_mut().zip(answer).for_each(|(one, &slot)| one.slot = Some(slot));
            members.remove(leaver);
            hash = mix(hash, serde_json::to_vec(&assigner));
        }
    }
    assert_eq!(hash, 12374568784239051480);
}

#[test]
fn marches_there_and_back_have_these_exact_bits() {
    let hashes = [Mode::TwoLevel, Mode::Scalable].map(|mode| {
        (0..12).fold(0, |mut hash, seed| {
            let (map, drill) = (generated(seed), drill().with_automatic(true).with_mode(mode));
            let (ground, mut search) = (map.ground(), Search::new());
            let mut troop = map.troop(5 + 3 * seed as usize);
            for (goal, steps) in [(map.to, 1200), (map.from, 300), (map.to, 300)] {
                let start = troop.bodies().next().unwrap().1.position;
                troop
                    .formation
                    .march(map.route(&mut search, start, goal).unwrap_or_default())
                    .unwrap();
                for step in 0..steps {
                    let planner = |from, to| map.route(&mut search, from, to);
                    troop.step(&drill, &ground, planner, DT).unwrap();
                    if step % 100 == 99 {
                        hash = mix(hash, serde_json::to_vec(&troop));
                    }
                }
            }
            hash
        })
    });
    assert_eq!(hashes, [11323548104085976294, 8543891564357094022]);
}
