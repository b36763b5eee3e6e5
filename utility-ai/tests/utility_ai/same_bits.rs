//! Golden hashes of a team of guards who see, hear and report, and of the verdicts on damaged saves.

use glam::{IVec2, Vec2, ivec2, vec2};
use npcraft_utility_ai::evolution::Evolution;
use npcraft_utility_ai::senses::*;
use npcraft_utility_ai::shooter::Fighter;
use npcraft_utility_ai::{Keys, MapBlackboard, ReasonerState, Watchdog};

use crate::golden::Golden;

/// A point of a yard of 30 × 20, which jumps about with `number`.
fn point(number: u32) -> Vec2 {
    let mixed = number.wrapping_mul(0x9e37_79b9).rotate_left(13).wrapping_mul(0x85eb_ca6b);
    vec2((mixed >> 20) as f32 * 30.0, (mixed >> 8 & 0xfff) as f32 * 20.0) / 4096.0
}

fn is_open(cell: IVec2) -> bool {
    cell.x % 8 != 4 || cell.y % 7 < 2
}

#[test]
fn a_team_of_guards_ends_on_its_golden_hashes() {
    let (mut golden, mut keys) = (Golden::default(), Keys::new());
    let senses = Senses::new(
        Sight::cone(14.0, 5.0, 50.0),
        [Tag::moving("Thief", 1.5), Tag::fixed("Chest")],
        &mut keys,
    )
    .unwrap();
    let suspicion = Suspicion::default().with_hold_seconds(0.7).with_fade_seconds(2.5);
    let perception =
        Perception::new(senses, ["Thief"], &mut keys).unwrap().with_suspicion(suspicion).unwrap();
    let tiles = Tiles::new(ivec2(20, 14), 1.5).unwrap();
    let (mut hearing, mut queue, mut objects) =
        (Hearing::new(), NoiseQueue::new(tiles), ObjectIndex::new());
    let mut team = Team::new().with_range(9.0).unwrap().with_min_alertness(Alertness::Suspicious);
    let mut guards =
        Vec::from_iter((0..40).map(|id| (point(id), perception.new_awareness(id.into()))));
    for step in 0..160 {
        let thieves =
            (0..step / 20 % 3).map(|id| Object::new(0, id.into(), point(100 + id + step / 6)));
        objects
            .rebuild(thieves.chain([Object::new(1, 9, point(99))]), |object| {
                0.4 + 0.3 * (object.id % 3) as f32
            })
            .unwrap();
        let noises = Vec::from_iter(
            (0..u32::from(step % 9 == 0) * (step % 4))
                .map(|id| Noise::new(point(500 + step + id), 5.0 + 4.0 * id as f32)),
        );
        let places = || guards.iter().map(|guard| guard.0);
        let mut heard =
            Vec::from_iter(hearing.propagate_on_tiles(&noises, places(), &tiles, is_open).unwrap());
        golden.add("work", hearing.spent());
        heard.extend(
            hearing
                .propagate(&noises, places(), |noise, to| Some(1.3 * noise.position.distance(to)))
                .unwrap(),
        );
        noises.iter().for_each(|&noise| golden.add("queue", queue.push(noise)));
        golden.add(
            "queue",
            Vec::from_iter(queue.propagate((0..).zip(places()), is_open, 25).unwrap()),
        );
        golden.add("work", (hearing.spent(), queue.spent(), queue.len()));
        golden.add("noises", &heard);
        heard
            .into_iter()
            .for_each(|heard| perception.hear(&mut guards[heard.listener].1, heard).unwrap());

        for (number, (position, awareness)) in (0..).zip(&mut guards) {
            let (eye, mut board) = (
                Eye::new(*position, point(number + step / 15) - point(77)),
                MapBlackboard::new(&keys),
            );
            golden.add(
                "transitions",
                perception.look(
                    awareness,
                    eye,
                    &objects,
                    |from, to| (from.x < 15.0) == (to.x < 15.0),
                    0.25,
                ),
            );
            perception.write(awareness, eye, &mut board).unwrap();
            golden.add(
                "guards",
                (awareness.suspicion(), awareness.last_known(), awareness.knowledge().found()),
            );
            if number == step % 40 {
                golden.add(
                    "entries",
                    Vec::from_iter(
                        keys.iter().map(|key| npcraft_utility_ai::Blackboard::get(&board, key)),
                    ),
                );
            }
        }
        team.share(
            &perception,
            guards.iter_mut().map(|(position, awareness)| (*position, awareness)),
            0.25,
        )
        .unwrap();
        team = postcard::from_bytes(&postcard::to_allocvec(&team).unwrap()).unwrap();
        golden.add("team", (team.range(), Vec::from_iter(team.reports())));
        if step == 27 {
            golden.add_saved("damaged saves", &queue);
            golden.add_saved("damaged saves", &team);
            golden.add_saved("damaged saves", &guards[3].1);
        }
    }
    golden.check("guards");
}

#[test]
fn the_verdicts_on_damaged_saves_end_on_their_golden_hashes() {
    let mut golden = Golden::default();
    golden.add_stored::<ReasonerState>(&["reasoner_state"]);
    golden.add_stored::<Watchdog>(&["watchdog"]);
    golden.add_stored::<Knowledge>(&["knowledge"]);
    golden.add_stored::<Fighter>(&["fighter"]);
    golden.add_stored::<Evolution>(&["evolution"]);
    golden.check("damaged-saves");
}
