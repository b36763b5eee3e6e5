//! Allocations, counted on one thread.

use npcraft_navigation::*;

use crate::game::{block, two_rooms};
use crate::same_bits::{armies, on_threads};

#[test]
fn armies_on_the_march_allocate_nothing() {
    on_threads(1, || {
        let mut game = armies(600);
        game.run(2.0);
        let mut step = || game.navigator.step(&game.grid, 1.0 / 60.0).unwrap();
        assert_eq!(allocation_counter::measure(|| (0..120).for_each(|_| step())).count_total, 0);
    });
}

#[test]
fn a_patrol_through_a_door_allocates_nothing_once_it_is_in_full_swing() {
    on_threads(1, || {
        let mut game = two_rooms(&[9, 10]);
        let ids = game.add_all(block(vec2(4.0, 8.0), 3, 6));
        game.navigator
            .order_group(&ids, Order::Patrol(vec![vec2(25.0, 3.0), vec2(6.0, 17.0)]))
            .unwrap();
        game.run(200.0);
        let mut step = || game.navigator.step(&game.grid, 1.0 / 30.0).unwrap();
        assert_eq!(allocation_counter::measure(|| (0..900).for_each(|_| step())).count_total, 0);
    });
}
