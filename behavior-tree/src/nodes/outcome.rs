//! Decorators that change what their child's result means.

use crate::{Behavior, Context, Fault, Node, Status, Tick};

/// Turns its child's success into failure, and its failure into success.
pub fn invert<C: Context>(child: Behavior<C>) -> Behavior<C> {
    Behavior::new("Invert", Map(Status::inverted), [child])
}

/// Succeeds when its child finishes, either way.
pub fn force_success<C: Context>(child: Behavior<C>) -> Behavior<C> {
    let force = |status: Status| if status.is_finished() { Status::Success } else { status };
    Behavior::new("ForceSuccess", Map(force), [child])
}

/// Fails when its child finishes, either way.
pub fn force_failure<C: Context>(child: Behavior<C>) -> Behavior<C> {
    let force = |status: Status| if status.is_finished() { Status::Failure } else { status };
    Behavior::new("ForceFailure", Map(force), [child])
}

/// Passes its child's status on. It marks a branch in a printed tree, and can carry hooks.
pub fn subtree<C: Context>(child: Behavior<C>) -> Behavior<C> {
    Behavior::new("SubTree", Map(|status| status), [child])
}

/// Runs its child again and again, with one tick of it in each tick, and fails when it does.
pub fn keep_running_until_failure<C: Context>(child: Behavior<C>) -> Behavior<C> {
    Behavior::new("KeepRunningUntilFailure", KeepRunning, [child])
}

struct Map<F>(F);

impl<C: Context, F: Fn(Status) -> Status + Send + Sync + 'static> Node<C> for Map<F> {
    type Memory = ();

    #[inline]
    fn tick(
        &self,
        _: &mut (),
        world: &mut C::Of<'_>,
        tick: &mut Tick<'_, C>,
    ) -> Result<Status, Fault> {
        tick.child(0, world).map(&self.0)
    }
}

struct KeepRunning;

impl<C: Context> Node<C> for KeepRunning {
    type Memory = ();

    fn tick(
        &self,
        _: &mut (),
        world: &mut C::Of<'_>,
        tick: &mut Tick<'_, C>,
    ) -> Result<Status, Fault> {
        match tick.child(0, world)? {
            Status::Failure => return Ok(Status::Failure),
            Status::Success => tick.stop_children(.., world),
            Status::Running | Status::Skipped => {}
        }
        Ok(Status::Running)
    }
}
