//! The rules that hold for every node, wrapped around the node's own work.
//!
//! A tree is a list of slots. Each holds its node behind a trait object, whose two methods are
//! compiled for that node's type. So a visit costs one indirect call, and whatever a node does not
//! use, such as a memory, costs nothing.

use alloc::boxed::Box;
use core::ops::Range;

use crate::{Context, Fault, Hooks, Memory, Node, Status, Tick};

/// A node's place in its tree.
pub(crate) struct Slot<C: Context> {
    pub run: Box<dyn Run<C>>,
    pub id: u32,
    pub children: Range<u32>,
    /// Where its memory begins, in an agent's bytes.
    pub memory: u32,
}

/// A node with its type forgotten. It works on `tick.current`, and stores its own status.
pub(crate) trait Run<C: Context>: Send + Sync {
    fn tick(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) -> Result<Status, Fault>;

    /// Called only on a running node, which is idle afterwards. A fault must not keep other nodes
    /// from being halted, so it waits in `tick`.
    fn halt(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>);
}

pub(crate) struct Typed<N>(pub N);

impl<C: Context, N: Node<C>> Run<C> for Typed<N> {
    fn tick(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) -> Result<Status, Fault> {
        let mut memory = Memory::load(memory_of::<C, N>(tick));
        tick.has_ticked_child = false;
        let result = self.0.tick(&mut memory, world, tick);
        memory.store(memory_of::<C, N>(tick));

        match result {
            Ok(status @ (Status::Success | Status::Failure)) => {
                if N::STOPS_CHILDREN {
                    tick.stop_children(.., world);
                }
                end_run::<C, N>(tick, Some(status));
            }
            Ok(Status::Skipped) if !(N::RUNS_WHEN_SKIPPED && tick.has_ticked_child) => {}
            // A fault leaves a run unfinished too. The tree then halts it.
            _ => tick.set_own_status(Some(Status::Running)),
        }
        result
    }

    fn halt(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) {
        let mut memory = Memory::load(memory_of::<C, N>(tick));
        let _ = self.0.halt(&mut memory, world, tick);
        memory.store(memory_of::<C, N>(tick));
        tick.stop_children(.., world);
        end_run::<C, N>(tick, None);
    }
}

#[inline]
fn end_run<C: Context, N: Node<C>>(tick: &mut Tick<'_, C>, status: Option<Status>) {
    if !N::KEEPS_MEMORY {
        memory_of::<C, N>(tick).fill(0);
    }
    tick.set_own_status(status);
}

#[inline]
fn memory_of<'t, C: Context, N: Node<C>>(tick: &'t mut Tick<'_, C>) -> &'t mut [u8] {
    match N::Memory::SIZE {
        0 => &mut [],
        size => &mut tick.bytes[tick.current.memory as usize..][..size],
    }
}

/// A node with pre- and post-conditions. They share its slot and its status.
pub(crate) struct Hooked<C: Context, H> {
    pub inner: Box<dyn Run<C>>,
    pub hooks: H,
}

impl<C: Context, H: Hooks<C>> Run<C> for Hooked<C, H> {
    fn tick(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) -> Result<Status, Fault> {
        let stand_in = match tick.own_status() {
            None => self.hooks.before_start(world, tick)?,
            Some(Status::Running) if !self.hooks.may_continue(world, tick)? => {
                self.halt(world, tick);
                Some(Status::Skipped)
            }
            Some(_) => None,
        };
        let status = match stand_in {
            Some(status) => {
                tick.set_own_status(Some(status));
                status
            }
            None => self.inner.tick(world, tick)?,
        };
        if status.is_finished() {
            self.hooks.after_finish(status, world, tick)?;
        }
        Ok(status)
    }

    fn halt(&self, world: &mut C::Of<'_>, tick: &mut Tick<'_, C>) {
        self.inner.halt(world, tick);
        let _ = self.hooks.after_halt(world, tick);
    }
}
