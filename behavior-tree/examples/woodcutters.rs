//! One tree for three woodcutters, who drop their work when a wolf comes.

use npcraft_behavior_tree::Status::{Running, Success};
use npcraft_behavior_tree::*;

#[derive(Default)]
struct Woodcutter {
    sees_wolf: bool,
    swing_seconds: f32,
    logs: u32,
    dropped_axes: u32,
}

impl Context for Woodcutter {
    type Of<'a> = Self;
}

fn main() -> Result<(), Error> {
    let swing = wait(|man: &Woodcutter| man.swing_seconds)
        .on_halt(|man: &mut Woodcutter| man.dropped_axes += 1);
    let stack = action(|man: &mut Woodcutter| {
        man.logs += 1;
        Success
    });
    let tree = Tree::<Woodcutter>::new(reactive_selector([
        reactive_sequence([
            condition(|man: &Woodcutter| man.sees_wolf).named("sees a wolf"),
            action(|_: &mut Woodcutter| Running).named("hide"),
        ]),
        sequence([repeat(3, swing.named("swing")), stack.named("stack the log")]),
    ]))?;

    for (seed, swing_seconds) in (0..).zip([0.5, 1.0, 2.0]) {
        let mut man = Woodcutter { swing_seconds, ..Woodcutter::default() };
        let mut state = tree.new_state(seed);
        for frame in 0..600 {
            man.sees_wolf = (200..250).contains(&frame);
            tree.tick(&mut state, &mut man, 0.1)?;
        }
        println!(
            "At {swing_seconds} s a swing: {} logs, {} axe dropped",
            man.logs, man.dropped_axes
        );
        println!("{}", tree.text().with_state(&state));
    }
    Ok(())
}
