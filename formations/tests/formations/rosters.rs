//! Joining, leaving and leading.

use std::collections::BTreeSet;

use npcraft_formations::*;
use proptest::prelude::*;

use crate::seeded::seeded;

fn position(id: u64) -> Vec2 {
    vec2((id * 7 % 5) as f32, (id * 3 % 11) as f32)
}

/// Members with the ids 0, 1 and so on, and these roles.
fn roster(roles: &[u32]) -> Roster {
    let mut roster = Roster::new();
    (0..).zip(roles).for_each(|(id, &role)| roster.join(id, role).unwrap());
    roster
}

mod properties {
    use super::*;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn after_any_joins_and_leaves_each_has_one_slot_and_the_leader_the_first(
            changes in prop::collection::vec((0..12_u64, any::<bool>()), 0..60),
            matching in prop::sample::select(&[Matching::ByOrder, Matching::Nearest][..]),
        ) {
            let (mut roster, mut present) = (Roster::new(), BTreeSet::new());
            for (id, is_assigned) in changes {
                let leader = roster.leader().filter(|&leader| leader != id);
                if present.remove(&id) {
                    prop_assert!(roster.leave(id));
                } else {
                    present.insert(id);
                    roster.join(id, 0)?;
                }
                if is_assigned {
                    roster.assign(
                        matching,
                        &Circle::default().slots(present.len(), 2.0)?,
                        position,
                    )?;
                    let slots: BTreeSet<_> =
                        present.iter().filter_map(|&id| roster.slot_of(id)).collect();
                    prop_assert!(slots.into_iter().eq(0..present.len()));
                    prop_assert_eq!(
                        roster.leader().and_then(|id| roster.slot_of(id)),
                        present.first().map(|_| 0)
                    );
                    prop_assert!(leader.is_none() || leader == roster.leader());
                }
            }
        }
    }
}

#[test]
fn by_order_a_file_closes_up() {
    let mut roster = Roster::new();
    [9, 4, 7, 5].into_iter().for_each(|id| roster.join(id, 0).unwrap());
    roster.leave(9);
    roster.assign(Matching::ByOrder, &Line.slots(3, 2.0).unwrap(), position).unwrap();
    assert_eq!([4, 7, 5].map(|id| roster.slot_of(id).unwrap()), [0, 1, 2]);
    roster.set_leader(5).unwrap();
    roster.assign(Matching::ByOrder, &Line.slots(3, 2.0).unwrap(), position).unwrap();
    assert_eq!([4, 7, 5].map(|id| roster.slot_of(id).unwrap()), [1, 2, 0]);
}

#[test]
fn a_demand_comes_before_a_preference_and_an_impossible_one_is_reported() {
    for matching in [Matching::ByOrder, Matching::Nearest] {
        let mut slots = Line.slots(4, 2.0).unwrap();
        (slots[1].need, slots[3].need) = (Need::Prefers(1), Need::Demands(1));
        let mut roster = roster(&[0, 1, 0, 0]);
        roster.assign(matching, &slots, position).unwrap();
        assert_eq!(roster.slot_of(1), Some(3));

        slots[2].need = Need::Demands(8);
        let error = roster.assign(matching, &slots, position).unwrap_err();
        assert!(matches!(error, Error::Shortage(Shortage { slot: 2, role: 8, .. })), "{error}");
        assert_eq!(roster.slot_of(1), Some(3));
    }
}
