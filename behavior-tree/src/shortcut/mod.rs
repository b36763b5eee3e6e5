//! A faster way through sequences, selectors and inverters. The plain engine gives the same results
//! without it, so this folder can be left for last.
//!
//! In most ticks an agent asks the same questions as before, and comes back to the action that is
//! already running. The plain engine goes down and up through every composite on the way, and stores
//! statuses that it clears a moment later. But where a **simple** composite goes after a success or a
//! failure is known when the tree is built. So each node gets an exit for both, and a tick jumps
//! from one leaf straight to the next, as compiled `if` and `else` do. Any node that is not simple
//! counts as a leaf here, and the simple ones below it have a shortcut of their own.
//!
//! Jumping is right for as long as it stores nothing and halts nothing. When something new happens,
//! the plain engine **catches up**: it goes down to the last leaf without ticking any, is handed that
//! leaf's outcome, and does the rest of the tick.

mod routes;

use alloc::boxed::Box;
use core::mem;

use crate::engine::{Outcome, Run, Slot};
use crate::{Context, Status, Tick, statuses};
use routes::Next;
pub(crate) use routes::{Route, Rule, plan};

/// Unoptimised code takes a stack frame for each jump, so a row of them must end.
const MAX_JUMPS: u32 = 32;

/// Why a row of jumps has ended. It fits in a byte, which lets each jump be a tail call.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    /// The next is to `tick.current`.
    Pause,
    /// The top gives this status, and nothing below it has changed.
    Done(Status),
    /// The rest is work for the plain engine.
    CatchUp,
}

/// The leaf that the plain engine is catching up with, and what came of ticking it.
#[derive(Clone, Copy)]
pub(crate) struct Ticked {
    node: u32,
    end: u32,
    outcome: Outcome,
}

/// Wraps the topmost node of a connected group of simple ones.
pub(crate) struct Shortcut<C: Context>(pub Box<dyn Run<C>>);

impl<C: Context> Run<C> for Shortcut<C> {
    fn tick(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) -> Outcome {
        // An observer must see every node.
        if tick.watch.is_some() {
            return self.0.tick(world, tick);
        }
        let top = tick.current;
        let mut slot = &tick.slots[top.route.landing as usize];
        loop {
            while slot.route.is_simple {
                slot = &tick.slots[resume(slot, tick) as usize];
            }
            let stop = slot.run.jump(world, tick, slot, MAX_JUMPS);
            slot = mem::replace(&mut tick.current, top);
            match stop {
                Stop::Pause => {}
                Stop::Done(status) => return status.into(),
                Stop::CatchUp => {
                    let outcome = self.0.tick(world, tick);
                    tick.ticked = None;
                    return outcome;
                }
            }
        }
    }

    fn halt(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) {
        self.0.halt(world, tick);
    }
}

/// Ticks a leaf, and jumps on from it. Each type of node has its own copy of this, so the processor
/// learns where each leaf leads, and not merely where leaves do.
#[inline(always)]
pub(crate) fn jump<'a, C: Context>(
    run: &(impl Run<C> + ?Sized),
    world: &mut C::Of<'_>,
    tick: &mut Tick<'a, C>,
    leaf: &'a Slot<C>,
    jumps_left: u32,
) -> Stop {
    tick.current = leaf;
    let outcome = run.tick(world, tick);
    let exit = match outcome.result {
        Ok(Status::Success) => Some(&leaf.route.exits[0]),
        Ok(Status::Failure) => Some(&leaf.route.exits[1]),
        Ok(Status::Running) if leaf.route.own.is_running(tick.bytes) => {
            return Stop::Done(Status::Running);
        }
        _ => None,
    };
    // Under an idle node nothing runs, so closing it halts nothing.
    let Some(exit) = exit.filter(|exit| exit.closes.is_idle(tick.bytes)) else {
        tick.ticked = Some(Ticked { node: leaf.id, end: leaf.route.end, outcome });
        return Stop::CatchUp;
    };
    let next = match exit.next {
        Next::Node(node) => &tick.slots[node as usize],
        Next::Return(status) => return Stop::Done(status),
    };
    if next.children.is_empty() && jumps_left > 0 {
        return next.run.jump(world, tick, next, jumps_left - 1);
    }
    tick.current = next;
    Stop::Pause
}

/// Where a jump into a resuming list lands.
#[inline]
fn resume<C: Context>(list: &Slot<C>, tick: &Tick<'_, C>) -> u32 {
    if list.route.own.is_idle(tick.bytes) {
        return list.route.first_landing;
    }
    let child = statuses::last_not_idle(tick.bytes, list.children.clone());
    tick.slots[child.unwrap_or(list.children.start) as usize].route.landing
}

/// What came of `node`, if the shortcut has already been through it.
#[inline]
pub(crate) fn recall<C: Context>(ticked: &mut Option<Ticked>, node: &Slot<C>) -> Option<Outcome> {
    let last = ticked.as_ref()?;
    if node.id == last.node {
        return ticked.take().map(|last| last.outcome);
    }
    // The shortcut went on past it, so it gave the status on which its parent goes on.
    (node.route.end < last.end).then(|| Status::from(node.route.is_in_sequence).into())
}
