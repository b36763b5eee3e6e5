//! The settings of the `formations` scene, and the initial layout that they describe.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use glam::{IVec2, Vec2};
use npcraft_formations::{MAX_MEMBERS, Mode};
use npcraft_pathfinding::Grid;
use rand_pcg::Pcg64;

use super::course;
use crate::files::MapFile;
use crate::picture::map_shapes::centre;
use crate::runner::settings;
use crate::scenes::world_map::WorldMap;

settings! {
    pub struct FormationSettings {
        /// Members, who start in the cells nearest to `from`.
        count: u32 = 12 => 0..=MAX_MEMBERS as u32,
        /// `two-level`, where each member steers, or `scalable`, where in the open only the leader does.
        pub mode: Mode = Mode::TwoLevel,
        /// Whether the clearance ahead chooses the pattern, in place of trigger zones. On your map it always
        /// does.
        pub automatic: bool = false,
        /// Members who drop out on the way; one always survives. Without it 2, or on your map 0.
        pub dropouts: Option<u32> = None,
        /// The start, as `[x, y]` on open ground. Without it, a built-in place, or on your map a random cell.
        from: Option<Vec2> = None,
        /// The goal, in the same way.
        to: Option<Vec2> = None,
    }
}

impl FormationSettings {
    /// The map, the start and the goal.
    pub fn lay_out(
        &self,
        map: Option<&MapFile>,
        random: &mut Pcg64,
    ) -> Result<(WorldMap, Vec2, Vec2)> {
        let world = WorldMap::read_or_build(map, course::SIZE, &course::WALLS)?;
        world.check_open([("from", self.from), ("to", self.to)])?;
        let Some(map) = map else {
            return Ok((world, self.from.unwrap_or(course::FROM), self.to.unwrap_or(course::TO)));
        };
        let mut reachable_from = |end: Option<Vec2>| match end {
            Some(end) => Ok(world.random_reachable_position(end, random)),
            None => world.random_open_position(map, random),
        };
        let from = self.from.map_or_else(|| reachable_from(self.to), Ok)?;
        let to = self.to.map_or_else(|| reachable_from(Some(from)), Ok)?;
        Ok((world, from, to))
    }

    /// A position for each member, in the cells nearest the start, found by breadth-first search.
    pub fn positions(&self, world: &WorldMap, from: Vec2) -> Result<Vec<Vec2>> {
        let (count, first) = (self.count as usize, from.as_ivec2());
        let (mut cells, mut visited) = (vec![first], BTreeSet::from([first.to_array()]));
        let mut next = 0;
        while let Some(&cell) = cells.get(next).filter(|_| cells.len() < 4 * count) {
            let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step);
            let open = around.into_iter().filter(|&cell| world.grid.is_open(cell));
            cells.extend(open.filter(|cell| visited.insert(cell.to_array())));
            next += 1;
        }
        ensure!(
            cells.len() >= count,
            "`count` is {count}, but only {} cells are connected to `from`",
            cells.len()
        );
        // Take the cells of one checkerboard colour first, so that members start apart if there is
        // room.
        cells.sort_by_key(|&cell| (cell - first).element_sum() & 1);
        Ok(cells.into_iter().take(count).map(centre).collect())
    }
}
