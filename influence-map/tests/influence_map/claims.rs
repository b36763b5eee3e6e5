//! No two agents claim one position.

use npcraft_influence_map::*;
use proptest::prelude::*;
use rand::RngExt;

use crate::oracles::{Scene, search_in_cells};
use crate::seeded::seeded;
use crate::worlds::terrain;

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn queries_in_flight_together_keep_their_claims_apart(seed: u64, spacing in 0.5_f32..3.0) {
        let mut scene = Scene::new(seed);
        let (terrain, spacing) = (scene.world.terrain(), spacing * scene.layout.cell_size());
        let (mut querier, threats) = (scene.querier(0), [scene.querier(9).position]);
        let (mut searches, mut claims) = (vec![scene.search().0; 4], Claims::new(spacing).unwrap());
        for _ in 0..40 {
            querier.id = scene.random.random_range(0..4);
            let search = &mut searches[querier.id as usize];
            if search.progress() == Progress::Finished {
                if scene.random.random_bool(0.3) {
                    claims.release(querier.id);
                }
                search.start_cover(querier, &threats).unwrap();
            }
            let mut before = claims.clone();
            if search.resume(&terrain, &mut claims, scene.random.random_range(0..300)) == Ok(Progress::Finished) {
                prop_assert_eq!(scene.search().0.find_cover(&terrain, &mut before, querier, &threats), Ok(search.answer()));
                prop_assert!(search.answer().is_none_or(|answer| claims.get(querier.id).unwrap().position == answer.position));
            }
            prop_assert_eq!(&claims, &before);
            let points = claims.as_slice().iter().flat_map(|claim| claim.peek.into_iter().chain([claim.position]).map(|point| (claim.agent, point)));
            for (agent, point) in points.clone() {
                prop_assert!(points.clone().all(|(other, spot)| other == agent || spot.distance(point) >= spacing * 0.9999));
            }
        }
        prop_assert_eq!(&postcard::from_bytes::<Claims>(&postcard::to_allocvec(&claims).unwrap()).unwrap(), &claims);
    }
}

#[test]
fn an_agent_can_claim_its_own_position_again_and_another_only_after_its_release() {
    let (terrain, (mut search, mut claims)) = (terrain("#.####\n......"), search_in_cells());
    let mut cover = |claims: &mut Claims, id| {
        let guard = Querier::new(id, vec2(0.5, 1.5), 0.3, 9.0);
        let answer = search.find_cover(&terrain, claims, guard, &[vec2(5.5, 1.5)]).unwrap();
        let alcove = search.candidates().iter().find(|one| one.position == vec2(1.5, 0.5));
        (answer.is_some(), alcove.unwrap().rejection)
    };
    assert_eq!(cover(&mut claims, 1), (true, None));
    assert_eq!(cover(&mut claims, 2), (false, Some(Rejection::Claimed { by: 1 })));
    assert_eq!(cover(&mut claims, 1), (true, None));
    assert_eq!(claims.release(1).unwrap().peek, Some(vec2(1.5, 1.5)));
    assert_eq!(cover(&mut claims, 2), (true, None));
}

#[test]
fn claims_and_clocks_keep_their_settings() {
    assert_eq!(
        [Claims::new(2.5).unwrap().spacing(), Clock::new(0.25).unwrap().interval()],
        [2.5, 0.25]
    );
}
