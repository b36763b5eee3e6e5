//! What a table that was derived from a grid remembers, to tell whether it is stale.

use alloc::vec::Vec;

use glam::IVec2;

use super::{BitGrid, Grid, Moves, revision, size};
use crate::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Edition {
    pub size: IVec2,
    moves: Moves,
    revision: u64,
    /// The fingerprint of the open cells, if the grid is a [`BitGrid`].
    open_cells: Option<u64>,
}

impl Edition {
    /// Also checks the size, since a table is about to be made for it.
    pub fn of(grid: &(impl Grid + ?Sized)) -> Result<Self, Error> {
        size::checked_count(grid.size())?;
        let open_cells = grid.as_bit_grid().map(BitGrid::fingerprint);
        Ok(Self { size: grid.size(), moves: grid.moves(), revision: grid.revision(), open_cells })
    }

    #[inline]
    pub fn is_current(&self, grid: &(impl Grid + ?Sized)) -> bool {
        (self.size, self.moves, self.revision) == (grid.size(), grid.moves(), grid.revision())
    }

    #[inline]
    pub fn check(&self, grid: &(impl Grid + ?Sized)) -> Result<(), Error> {
        if self.is_current(grid) { Ok(()) } else { Err(Error::Stale) }
    }

    /// Whether the changed cells can be all that tells this edition from the grid. If not, a repair
    /// must begin afresh. Of a [`BitGrid`] this is certain, and of others the list is trusted.
    pub fn is_explained_by(
        &self,
        grid: &(impl Grid + ?Sized),
        changed: &[IVec2],
        was_open: impl Fn(usize) -> bool,
    ) -> Result<bool, Error> {
        let now = Self::of(grid)?;
        let mut flipped = Vec::new();
        for &cell in changed {
            let index = size::checked_index(now.size, cell)?;
            if now.size == self.size && was_open(index) != grid.is_open(cell) {
                flipped.push(index);
            }
        }
        flipped.sort_unstable();
        flipped.dedup();
        let flip = |hash, &index| hash ^ revision::of_cell(index, 1);
        let open_cells = self.open_cells.map(|before| flipped.iter().fold(before, flip));
        let is_listed = !changed.is_empty() || self.revision == now.revision;
        Ok(is_listed && now == Self { revision: now.revision, open_cells, ..*self })
    }
}

/// The cells of the grid that edits of these map cells can have changed.
pub(crate) fn affected(grid: &(impl Grid + ?Sized), edited: &[IVec2]) -> Result<Vec<IVec2>, Error> {
    let mut affected = Vec::new();
    for &cell in edited {
        size::checked_index(grid.size(), cell)?;
        let offsets = size::cells(IVec2::splat(grid.footprint().max(1).into()));
        affected.extend(offsets.map(|offset| cell - offset).filter(|&at| grid.contains(at)));
    }
    Ok(affected)
}

/// The cells whose steps can differ after an edit: the changed ones, and their neighbours.
pub(crate) fn around(size: IVec2, changed: &[IVec2]) -> impl Iterator<Item = IVec2> {
    let block = |&cell: &IVec2| size::cells(IVec2::splat(3)).map(move |offset| cell + offset - 1);
    changed.iter().flat_map(block).filter(move |&cell| size::index_of(size, cell).is_some())
}
