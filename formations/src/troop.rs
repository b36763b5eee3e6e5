//! Ready-made bodies for a formation, for a game with no movement of its own.

use alloc::vec::Vec;

use npcraft_steering::{Avoidance, Crowd, Intent, Legs};

use crate::{Anchor, Body, Drill, Error, Formation, Ground, Mode, Steering, Vec2};

/// A [`Formation`] with a [`Body`] for each member, which it moves.
///
/// In the two-level mode the bodies go through a [`Crowd`], so they keep out of walls and of each other.
/// They do not see other troops. Where groups meet, step each formation yourself, and put all their
/// members through one crowd, as [`step`](Self::step) does for one.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Troop {
    /// Give it orders. A member that leaves it loses its body in the next step.
    pub formation: Formation,
    /// In the order of their ids.
    soldiers: Vec<Soldier>,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: (Crowd, Vec<Body>, Vec<Intent>),
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Soldier {
    id: u64,
    body: Body,
    intent: Intent,
}

impl Troop {
    /// A troop with no members yet.
    pub fn new(anchor: Anchor) -> Self {
        Self {
            formation: Formation::new(anchor),
            soldiers: Vec::new(),
            scratch: Default::default(),
        }
    }

    /// Keeps to the processor's baseline vector instructions. The results are the same.
    #[must_use]
    pub fn with_baseline_simd(mut self, is_baseline: bool) -> Self {
        self.scratch.0 = Crowd::new().with_baseline_simd(is_baseline);
        Self { formation: self.formation.with_baseline_simd(is_baseline), ..self }
    }

    /// Adds a member with its body.
    ///
    /// # Errors
    /// As for [`Formation::join`], or [`Error::BadMember`].
    pub fn join(&mut self, id: u64, role: u32, body: Body) -> Result<(), Error> {
        crate::formation::check_body(id, &body)?;
        self.formation.join(id, role)?;
        self.soldiers.retain(|soldier| soldier.id != id);
        let index = self.soldiers.partition_point(|soldier| soldier.id < id);
        self.soldiers.insert(index, Soldier { id, body, intent: Intent::default() });
        Ok(())
    }

    /// Each member's id and body, in the order of the ids.
    pub fn bodies(&self) -> impl Iterator<Item = (u64, &Body)> {
        self.soldiers.iter().map(|soldier| (soldier.id, &soldier.body))
    }

    /// A member's body, to shove it or to slow it.
    pub fn body_mut(&mut self, id: u64) -> Option<&mut Body> {
        let index = self.soldiers.binary_search_by_key(&id, |soldier| soldier.id).ok()?;
        Some(&mut self.soldiers[index].body)
    }

    /// Steps the formation, and moves the bodies.
    ///
    /// # Errors
    /// As for [`Formation::step`].
    pub fn step<Route: IntoIterator<Item = Vec2>>(
        &mut self,
        drill: &Drill,
        ground: &Ground,
        plan: impl FnMut(Vec2, Vec2) -> Option<Route>,
        dt: f32,
    ) -> Result<(), Error> {
        let (formation, soldiers, (crowd, bodies, intents)) =
            (&mut self.formation, &mut self.soldiers, &mut self.scratch);
        soldiers.retain(|soldier| formation.roster().find(soldier.id).is_ok());
        let find = |id| soldiers.binary_search_by_key(&id, |soldier| soldier.id).ok();
        formation.step(drill, ground, |id| Some(soldiers[find(id)?].body), plan, dt)?;

        let legs = Legs::default();
        let dt = dt.min(legs.max_dt);
        bodies.clear();
        intents.clear();
        for Soldier { id, body, intent } in soldiers.iter_mut() {
            // Legs ease the wish. They must not see the crowd's swerves, which would feed back.
            let wish = formation.post(*id).map_or(Steering::NONE, |post| post.wish());
            let eased = legs.step(&Body { velocity: intent.preferred, ..*body }, wish, dt)?;
            body.heading = eased.heading;
            intent.preferred =
                if drill.mode == Mode::Scalable { wish.velocity() } else { eased.velocity };
            bodies.push(*body);
            intents.push(*intent);
        }
        let is_avoiding = drill.mode == Mode::TwoLevel;
        if is_avoiding {
            crowd.step(&Avoidance::default(), ground.walls(), bodies, intents, dt)?;
        }
        for (index, Soldier { body, intent, .. }) in soldiers.iter_mut().enumerate() {
            *intent = intents[index];
            body.velocity = if is_avoiding { crowd.velocity(index) } else { intent.preferred };
            body.position += body.velocity * dt;
        }
        Ok(())
    }
}
