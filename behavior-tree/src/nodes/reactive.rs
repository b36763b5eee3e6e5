//! The sequence and the selector that start from their first child on every tick.

use alloc::string::String;

use super::{check_children, moves_on};
use crate::shortcut::Rule;
use crate::{Behavior, Context, Fault, Node, Status, Tick};

/// "As long as": a [`sequence`](crate::sequence) that **checks again from the first** child on every
/// tick. If an earlier child now fails or runs, the one that was running is halted.
///
/// Put conditions first, and the one action last: an earlier action would be started again on every
/// tick.
pub fn reactive_sequence<C: Context>(
    children: impl IntoIterator<Item = Behavior<C>>,
) -> Behavior<C> {
    Behavior::new("ReactiveSequence", Reactive::<true>, children)
        .simple(Rule::List { moves_on: Status::Success, resumes: false })
}

/// Priorities: a [`selector`](crate::selector) that **checks again from the first** child on every
/// tick. If an earlier child now succeeds or runs, the one that was running is halted.
///
/// The new child is ticked before the old one is halted, since only that tick shows that it wants to
/// run.
pub fn reactive_selector<C: Context>(
    children: impl IntoIterator<Item = Behavior<C>>,
) -> Behavior<C> {
    Behavior::new("ReactiveSelector", Reactive::<false>, children)
        .simple(Rule::List { moves_on: Status::Failure, resumes: false })
}

struct Reactive<const IS_SEQUENCE: bool>;

impl<C: Context, const IS_SEQUENCE: bool> Node<C> for Reactive<IS_SEQUENCE> {
    type Memory = ();

    #[inline]
    fn tick(
        &self,
        _: &mut (),
        world: &mut C::Of<'_>,
        tick: &mut Tick<'_, C>,
    ) -> Result<Status, Fault> {
        let mut result = Status::Skipped;
        for index in 0..tick.child_count() {
            match tick.child(index, world)? {
                status if status == moves_on(IS_SEQUENCE) => result = status,
                Status::Skipped => tick.stop_children(index..=index, world),
                Status::Running => {
                    tick.stop_children(..index, world);
                    tick.stop_children(index + 1.., world);
                    return Ok(Status::Running);
                }
                status => return Ok(status),
            }
        }
        Ok(result)
    }

    fn check(&self, children: usize) -> Result<(), String> {
        check_children(children, 1..=usize::MAX)
    }
}
