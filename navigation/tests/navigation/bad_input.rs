//! Bad input gets an error that names it, and changes nothing.

use npcraft_navigation::pathfinding::WithCosts;
use npcraft_navigation::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::game::{soldier, two_rooms};
use crate::saves::busy_game;

#[test]
fn each_bad_call_is_refused_by_name_and_changes_nothing() {
    let mut game = busy_game();
    game.run(1.0);
    let gone = game.navigator.add(soldier(1.0, 1.0)).unwrap();
    game.navigator.remove(gone).unwrap();
    let (grid, navigator) = (&game.grid, &mut game.navigator);
    let (id, before) =
        (navigator.units().next().unwrap().0, postcard::to_allocvec(navigator).unwrap());
    let (unit, nan) = (soldier(3.0, 3.0), vec2(1.0, f32::NAN));
    let negative =
        WithCosts::new(grid, |_, to, cost| if to == ivec2(7, 7) { -1.0 } else { 2.0 * cost });
    for (result, expected) in [
        (navigator.add(unit.with_radius(0.0)).map(drop), "`radius` is 0.0"),
        (navigator.add(unit.with_radius(f32::NAN)).map(drop), "`radius` is NaN"),
        (navigator.add(unit.with_radius(16.0)).map(drop), "is the `Layout` right?"),
        (navigator.add(unit.with_max_speed(-1.0)).map(drop), "`max_speed` is -1.0"),
        (navigator.add(unit.with_max_acceleration(0.0)).map(drop), "`max_acceleration`"),
        (navigator.add(unit.with_max_turn_rate(f32::INFINITY)).map(drop), "`max_turn_rate` is inf"),
        (navigator.add(soldier(320.0, 3.0)).map(drop), "outside the map"),
        (navigator.order(id, Order::GoTo(nan)), "`goal` is NaN"),
        (navigator.queue(id, Order::Patrol(vec![Vec2::ONE, nan])), "patrol's point"),
        (navigator.order(id, Order::Patrol(Vec::new())), "no points"),
        (navigator.order(id, Order::Steer(nan)), "`velocity`"),
        (navigator.order(id, Order::Approach { point: Vec2::ONE, range: -1.0 }), "`range`"),
        (navigator.order(id, Order::Follow { target: id, range: 1.0 }), "itself"),
        (navigator.order(id, Order::Follow { target: gone, range: 1.0 }), "there is no unit"),
        (navigator.order_group(&[id, gone], Order::Stop), "there is no unit"),
        (navigator.remove(gone).map(drop), "there is no unit"),
        (navigator.set_position(id, nan), "`position`"),
        (navigator.teleport(id, vec2(-5.0, 0.0)), "outside the map"),
        (navigator.update(id, |unit| (unit.priority, unit.radius) = (9, -1.0)), "`radius`"),
        (navigator.step(grid, -0.1), "`dt` is -0.1"),
        (navigator.step(grid, 13.0), "12.8"),
        (navigator.step(&negative, 0.1), "to [7, 7] costs -1"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(postcard::to_allocvec(navigator).unwrap() == before);
}

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![8 => 0.0f32..21.0, 1 => prop::sample::select(vec![0.0, 1e-6, 1e-3, 15.0, 21.0, 1e4, 1e9])]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_sequence_of_calls_panics_or_loses_a_unit(calls in prop::collection::vec((0..16, 0usize..99, [number(), number(), number(), number()]), 0..120)) {
        let (mut game, mut ids) = (two_rooms(&[10]), Vec::new());
        for (kind, pick, [a, b, c, d]) in calls {
            let (navigator, point) = (&mut game.navigator, vec2(1.4 * a, b));
            let Some(&id) = ids.get(pick % ids.len().max(1)).filter(|_| kind > 2) else {
                ids.extend(navigator.add(Unit::new(point, c / 15.0, d)).ok());
                continue;
            };
            let _ = match kind {
                3 => navigator.order_group(&ids[pick % ids.len()..], Order::GoTo(point)),
                4 => navigator.queue(id, Order::GoTo(point)),
                5 => navigator.order(id, Order::Follow { target: ids[0], range: c / 5.0 }),
                6 => navigator.queue(id, Order::Patrol(vec![point, vec2(c, d)])),
                7 => navigator.queue(id, [Order::Hold, Order::Stop, Order::Steer(point - 9.0)][pick % 3].clone()),
                8 => navigator.remove(id).map(drop),
                9 => navigator.update(id, |unit| *unit = unit.with_radius(a / 9.0).with_max_speed(b).with_max_acceleration(c).with_max_turn_rate(d)),
                10 => navigator.set_position(id, point),
                11 => navigator.march(&ids[pick % ids.len()..], point, &formations::Line, c),
                12 => game.grid.set_open(point.as_ivec2(), pick % 3 == 0).map_err(Error::Grid),
                _ => navigator.step(&game.grid, a / 8.0),
            };
            prop_assert!(navigator.units().all(|unit| unit.1.position.is_finite() && unit.1.heading.is_normalized()));
        }
        let saved = serde_json::to_string(&game.navigator).unwrap();
        prop_assert_eq!(serde_json::from_str::<Navigator>(&saved).err().map(|error| error.to_string()), None);
    }
}
