//! The same bits on any number of threads.

use npcraft_navigation::*;

use crate::game::{Game, block};

pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

/// Two armies that cross a field of pillars.
pub fn armies(count: usize) -> Game {
    let mut game = Game::new(
        BitGrid::from_fn(ivec2(160, 80), |cell| {
            !(60..100).contains(&cell.x) || (cell % 8).max_element() > 1
        })
        .unwrap(),
    );
    for (x, goal) in [(5.0, 135.0), (115.0, 25.0)] {
        let ids = game.add_all(block(vec2(x, 20.0), 35, count / 2));
        game.navigator.order_group(&ids, Order::GoTo(vec2(goal, 40.0))).unwrap();
    }
    game
}

#[test]
fn threads_change_no_bit() {
    let run = || {
        let mut game = armies(2400);
        (0..130).for_each(|_| game.navigator.step(&game.grid, 0.1).unwrap());
        postcard::to_allocvec(&game.navigator).unwrap()
    };
    assert!(on_threads(1, run) == on_threads(3, run));
}
