//! A squad: it weighs its objectives by utility, and marches to the best in formation.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use glam::IVec2;
use npcraft_formations::{Anchor, Column, Drill, Formation, Square, no_planner};
use npcraft_influence_map::Reach;
use npcraft_pathfinding::{Grid, LiveMap, Search};
use npcraft_utility_ai::{
    Attribute, Blackboard, Keys, Policy, ReadOnly, Reasoner, ReasonerState, Task,
};
use serde::{Deserialize, Serialize};

use super::army::{Army, Banner, DECAY};
use super::land::Land;
use super::soldier::{FULL_HEALTH, Soldier};

/// How far a squad looks for an objective, in cells.
const OUTLOOK: f32 = 16.0;
/// An enemy is at hand where its influence is at least this.
const AT_HAND: f32 = 0.3;
/// After this long without a blow, a squad only wants to find the enemy. So every battle ends.
const PATIENCE_SECONDS: f32 = 15.0;

/// In the order of the reasoner's tasks.
#[derive(Clone, Copy, PartialEq)]
pub enum Objective {
    HoldTheFront,
    StrikeWeakPoint,
    FallBack,
    Advance,
}

/// The keys of [`Situation::board`], in order.
const KEYS: [&str; 4] = ["Health", "Danger", "Advantage", "Impatience"];

pub static CAPTAIN: LazyLock<Reasoner> = LazyLock::new(|| {
    let in_touch = |weight| Attribute::new("Danger", weight).above(15.0);
    // A squad that is in the thick of it does not go looking for a better place.
    let is_free = Attribute::new("Danger", -0.1).below(40.0);
    let [health, advantage] =
        ["Health", "Advantage"].map(|key| move |weight| Attribute::new(key, weight));
    let tasks = [
        Task::new("Hold the front", [in_touch(0.5), health(0.3)]),
        Task::new("Strike a weak point", [advantage(0.7).above(55.0), health(0.2), is_free]),
        Task::new("Fall back", [in_touch(0.3), health(-0.7).below(50.0)])
            .with_cooldown_seconds(20.0),
        Task::new("Advance", [("Impatience", 1.0)]).with_default(true),
    ];
    (Reasoner::new(tasks, &mut Keys::from_iter(KEYS)))
        .and_then(|reasoner| reasoner.with_policy(Policy::default().with_inertia(5.0)))
        .expect("the tasks are sound")
});

/// A box in the open, and a column where that does not fit.
static DRILL: LazyLock<Drill> = LazyLock::new(|| {
    let drill = Drill::new(1.2, Square).with_pattern(Column::new(2)).with_automatic(true);
    // Soldiers leave their posts for as long as a fight lasts.
    drill.with_timeout(f32::INFINITY)
});
const PATTERNS: usize = 2;
const NO_GOAL: IVec2 = IVec2::NEG_ONE;

#[derive(Serialize, Deserialize)]
pub struct Squad {
    pub side: usize,
    pub formation: Formation,
    pub mind: ReasonerState,
    /// Since one of its soldiers last struck.
    pub idle_seconds: f32,
    /// Where its last order leads, or [`NO_GOAL`].
    goal: IVec2,
}

/// What a squad makes of its surroundings. Each value is from 0 to 100.
pub struct Situation {
    values: [Option<f32>; 4],
    weak_point: Option<IVec2>,
}

impl Situation {
    pub fn board(&self) -> impl Blackboard {
        ReadOnly(|key| self.values.get(key.index()).copied().flatten())
    }
}

impl Squad {
    pub fn new(side: usize, soldiers: &[Soldier], seed: u64) -> Result<Self> {
        let Soldier { body, .. } = &soldiers[0];
        let mut formation = Formation::new(Anchor::new(body.position, body.heading)?);
        soldiers.iter().try_for_each(|soldier| formation.join(soldier.id.into(), 0))?;
        Ok(Self {
            side,
            formation,
            mind: CAPTAIN.new_state(seed),
            idle_seconds: 0.0,
            goal: NO_GOAL,
        })
    }

    /// For a squad that was loaded from a file, with its living soldiers.
    pub fn check(&self, soldiers: &[Soldier], map: &LiveMap) -> Result<()> {
        let Self { side, formation, mind, idle_seconds, .. } = self;
        ensure!(*side < 2 && *idle_seconds >= 0.0, "its side or its idle time is impossible");
        ensure!(formation.pattern() < PATTERNS, "there is no pattern {}", formation.pattern());
        let size = map.size().as_vec2();
        let is_near_the_map = formation.anchor().position().abs().cmple(2.0 * size + 100.0).all();
        ensure!(is_near_the_map, "its anchor is far off the map");
        let roster = formation.roster().members();
        let is_listed =
            |soldier: &Soldier| roster.iter().any(|one| one.id == u64::from(soldier.id));
        ensure!(soldiers.iter().all(is_listed), "a soldier is not in its formation");
        Ok(CAPTAIN.check(mind)?)
    }

    pub fn objective(&self) -> Option<Objective> {
        use Objective::{Advance, FallBack, HoldTheFront, StrikeWeakPoint};
        [HoldTheFront, StrikeWeakPoint, FallBack, Advance]
            .get(self.mind.standing().task()?)
            .copied()
    }

    /// Its first soldier carries the banner.
    pub fn banner(land: &Land, soldiers: &[Soldier], squad_size: u32) -> Option<Banner> {
        let health: f32 = soldiers.iter().map(|soldier| soldier.health).sum();
        let strength = (health / FULL_HEALTH / squad_size as f32).min(1.0);
        Some((land.cell_at(soldiers.first()?.body.position), strength))
    }

    pub fn survey(
        &self,
        soldiers: &[Soldier],
        land: &Land,
        armies: &[Army; 2],
        reach: &mut Reach,
    ) -> Result<Situation> {
        let (ours, theirs) = (&armies[self.side].influence, &armies[1 - self.side].influence);
        let here = land.cell_at(soldiers[0].body.position);
        // A weak point is within an enemy's grasp, and yet mostly ours.
        let our_share = |cell| match theirs.get(cell) {
            enemy if enemy >= AT_HAND => ours.get(cell) / (ours.get(cell) + enemy),
            _ => 0.0,
        };
        let weak_point = match theirs.get(here) >= AT_HAND * libm::expf(-DECAY * OUTLOOK) {
            true => {
                reach.best(&land.terrain, here, OUTLOOK, our_share)?.filter(|spot| spot.value > 0.0)
            }
            false => None,
        };
        let health =
            soldiers.iter().map(|soldier| soldier.health).sum::<f32>() / soldiers.len() as f32;
        let shares = [
            Some(health / FULL_HEALTH),
            Some(theirs.get(here)),
            weak_point.map(|spot| spot.value),
            Some(self.idle_seconds / PATIENCE_SECONDS),
        ];
        let values = shares.map(|share| Some(100.0 * share?.clamp(0.0, 1.0)));
        Ok(Situation { values, weak_point: weak_point.map(|spot| spot.cell) })
    }

    /// Chooses an objective, and returns the cell that it means.
    pub fn decide(
        &mut self,
        soldiers: &[Soldier],
        land: &Land,
        armies: &[Army; 2],
        enemy: &[Banner],
        reach: &mut Reach,
        seconds: f32,
    ) -> Result<Option<IVec2>> {
        let situation = self.survey(soldiers, land, armies, reach)?;
        CAPTAIN.decide(&mut self.mind, &situation.board(), seconds)?;
        let (ours, theirs) = (&armies[self.side].influence, &armies[1 - self.side].influence);
        let (terrain, here) = (&land.terrain, land.cell_at(soldiers[0].body.position));
        let spot = match self.objective() {
            Some(Objective::StrikeWeakPoint) => return Ok(situation.weak_point),
            // The front is where both sides are felt the most.
            Some(Objective::HoldTheFront) => {
                reach.best(terrain, here, OUTLOOK, |cell| ours.get(cell).min(theirs.get(cell)))?
            }
            Some(Objective::FallBack) => theirs.lowest_within(terrain, here, OUTLOOK, reach)?,
            Some(Objective::Advance) | None => None,
        };
        Ok(spot.map(|spot| spot.cell).or_else(|| self.advance_goal(here, land, enemy)))
    }

    /// The nearest enemy banner that a path leads to. The squad keeps its present goal while a banner
    /// is near that, or else it could turn back and forth between two enemies behind walls.
    fn advance_goal(&self, here: IVec2, land: &Land, enemy: &[Banner]) -> Option<IVec2> {
        let banners = || enemy.iter().map(|&(cell, _)| cell);
        let is_near_goal = |cell: IVec2| {
            cell.chebyshev_distance(self.goal) <= here.chebyshev_distance(self.goal) / 4
        };
        if land.are_joined(here, self.goal) && banners().any(is_near_goal) {
            return Some(self.goal);
        }
        let reachable = banners().filter(|&cell| land.are_joined(here, cell));
        reachable.min_by_key(|cell| cell.distance_squared(here))
    }

    /// Makes its next decision plan a new route, also to the same place.
    pub fn forget_goal(&mut self) {
        self.goal = NO_GOAL;
    }

    /// Moves the formation on, and tells each soldier its post.
    pub fn march(&mut self, soldiers: &mut [Soldier], land: &Land, dt: f32) -> Result<()> {
        self.idle_seconds += dt;
        let find = |id| soldiers.binary_search_by_key(&id, |soldier| soldier.id.into()).ok();
        // One who is cut off needs no route from the formation: the navigator brings it back.
        self.formation.step(
            &DRILL,
            &land.ground,
            |id| Some(soldiers[find(id)?].body),
            no_planner,
            dt,
        )?;
        for soldier in soldiers {
            let post = self.formation.post(soldier.id.into()).filter(|post| !post.is_stuck);
            soldier.to_slot = post.map(|post| post.velocity);
            soldier.is_falling_back = self.objective() == Some(Objective::FallBack);
        }
        Ok(())
    }

    /// Orders a march to a cell. Says whether it has.
    pub fn set_out(
        &mut self,
        goal: IVec2,
        soldiers: &[Soldier],
        land: &Land,
        search: &mut Search,
    ) -> Result<bool> {
        // The anchor has no body, and may have cut the corner of a wall.
        let anchor = self.formation.anchor().position();
        let is_on_open_ground = land.map.is_open(land.cell_at(anchor));
        let start = if is_on_open_ground { anchor } else { soldiers[0].body.position };
        // An order to much the same place is not worth the stir.
        if (self.goal == NO_GOAL || goal.chebyshev_distance(self.goal) > 2)
            && let Some(route) = land.route(search, land.cell_at(start), goal)
        {
            self.formation.march(route.into_iter().skip(1))?;
            self.goal = goal;
            return Ok(true);
        }
        Ok(false)
    }
}
