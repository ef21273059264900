//! The orbit world, and what can be read from it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::DVec3;

use super::accurate::Course;
use super::body::check_amount;
use super::energy::Ledger;
use super::passes::Passes;
use super::swarm::{Block, Swarm};
use super::system::System;
use super::{Body, DeltaV, Elements, Encounter, Ghost, MAX_MAGNITUDE, Paths, State, Work, classic};
use crate::sim::{BodyId, Refusal, Stepping};

/// In SI units (CODATA 2018).
pub const GRAVITY_CONSTANT: f64 = 6.674_30e-11;

/// What a world keeps from its start to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub gravity_constant: f64,
    /// The Julian date (TDB) of time 0. The time unit is then the second.
    pub epoch: Option<f64>,
    /// The time to start at.
    pub time: f64,
}

impl Default for Setup {
    fn default() -> Self {
        Self { gravity_constant: GRAVITY_CONSTANT, epoch: None, time: 0.0 }
    }
}

/// Bodies under their mutual gravity. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct OrbitWorld {
    pub(super) epoch: Option<f64>,
    pub(super) stepping: Stepping,
    pub(super) time: f64,
    pub(super) next_id: u32,
    pub(super) system: System,
    pub(super) swarm: Swarm,
    pub(super) course: Course,
    pub(super) classic_frame: Option<classic::Frame>,
    /// Those of the massive bodies; a probe carries its own.
    pub(super) passes: BTreeMap<BodyId, Passes>,
    /// Spares a prediction of a probe the search for encounters that it would not report.
    pub(super) skips_massive_passes: bool,
    pub(super) recent_encounters: Arc<VecDeque<Encounter>>,
    pub(super) ledger: Ledger,
    pub(super) work: Work,
    pub(super) is_viewed: bool,
    pub(super) trails: Paths,
    pub(super) ghost_substeps: Vec<u32>,
    pub(super) ghosts: Vec<Ghost>,
    /// The furthest from the sun that a body has been put.
    pub(super) home_radius: f64,
    pub(super) frames: u64,
    /// The frame of the latest command.
    pub(super) edit_frame: Option<u64>,
    /// Whether the command being carried out follows straight on another.
    pub(super) is_steering: bool,
}

impl OrbitWorld {
    /// A world with no bodies.
    pub fn new(Setup { gravity_constant, epoch, time }: Setup) -> Result<Self, Refusal> {
        if !(1e-30..=1e30).contains(&gravity_constant) {
            return Err(Refusal(format!(
                "gravity_constant is {gravity_constant:?}; use a number from 1e-30 to 1e30"
            )));
        }
        check_amount("time", time, MAX_MAGNITUDE)?;
        Ok(Self {
            epoch,
            time,
            system: System { gravity_constant, time, ..System::default() },
            ..Self::default()
        })
    }

    pub fn gravity_constant(&self) -> f64 {
        self.system.gravity_constant
    }

    /// Whether the gravity constant is that of metres, kilograms and seconds, to three digits.
    pub fn is_si(&self) -> bool {
        (self.gravity_constant() / GRAVITY_CONSTANT - 1.0).abs() < 5e-3
    }

    /// The Julian date (TDB) of time 0.
    pub fn epoch(&self) -> Option<f64> {
        self.epoch
    }

    /// The id that the next body will get. The bodies of one spawn count up from it.
    pub fn next_id(&self) -> BodyId {
        BodyId(self.next_id)
    }

    pub fn body_count(&self) -> usize {
        self.system.members.len() + self.swarm.count()
    }

    /// The bodies that have mass or are fixed, oldest first.
    pub fn massive_bodies(&self) -> impl ExactSizeIterator<Item = Body<'_>> + Clone {
        (0..self.system.members.len()).map(|index| self.member(index))
    }

    /// All the others, oldest first. Each state is worked out as it is read.
    pub fn probes(&self) -> impl DoubleEndedIterator<Item = Body<'_>> {
        self.swarm.places().map(|place| self.probe(place))
    }

    /// Oldest first.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        let (mut massive, mut probes) = (self.massive_bodies().peekable(), self.probes().peekable());
        std::iter::from_fn(move || {
            massive
                .next_if(|body| probes.peek().is_none_or(|probe| body.id < probe.id))
                .or_else(|| probes.next())
        })
    }

    pub fn body(&self, id: BodyId) -> Option<Body<'_>> {
        match self.system.index_of(id) {
            Some(index) => Some(self.member(index)),
            None => self.swarm.find(id).map(|place| self.probe(place)),
        }
    }

    pub fn body_named(&self, name: &str) -> Option<Body<'_>> {
        self.names().find(|&(_, own)| own == name).and_then(|(id, _)| self.body(id))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = (BodyId, &str)> {
        let probes =
            self.swarm.places().map(|(block, index)| (block.probes[index].id, &*block.labels[index].name));
        self.system.members.iter().map(|member| (member.id, &*member.label.name)).chain(probes)
    }

    fn member(&self, index: usize) -> Body<'_> {
        let member = &self.system.members[index];
        Body::new(member.id, &member.label, member.mass, self.system.states[index], &member.plan)
    }

    #[inline]
    fn probe<'a>(&self, (block, index): (&'a Block, usize)) -> Body<'a> {
        let state = block.state(index, self.course.window.as_deref(), self.course.share);
        Body::new(block.probes[index].id, &block.labels[index], 0.0, state, block.probes[index].plan())
    }

    /// The heaviest body, if any has mass.
    pub fn sun(&self) -> Option<Body<'_>> {
        self.system.sun.map(|index| self.member(index))
    }

    /// The body that this one orbits. The sun has none.
    pub fn primary(&self, id: BodyId) -> Option<Body<'_>> {
        let body = self.body(id)?;
        self.primary_at(body.state.position, body.mass).filter(|primary| primary.id != id)
    }

    /// The body that one of this mass would orbit here.
    pub fn primary_at(&self, position: DVec3, mass: f64) -> Option<Body<'_>> {
        self.system.primary(position, mass).map(|index| self.member(index))
    }

    /// The radius within which a pass is an encounter. The sun and probes have none.
    pub fn sphere_of_influence(&self, id: BodyId) -> Option<f64> {
        self.system.index_of(id).map(|index| self.system.sphere(index)).filter(|&radius| radius > 0.0)
    }

    /// The acceleration of gravity. At a body's own position, that body adds nothing.
    pub fn acceleration_at(&self, position: DVec3) -> DVec3 {
        self.system.acceleration_at(position)
    }

    /// A body's state relative to the one that it orbits, which [`DeltaV::axes`] wants.
    pub fn orbit_state(&self, id: BodyId) -> Option<State> {
        Some(self.body(id)?.state - self.primary(id).map_or(State::default(), |primary| primary.state))
    }

    /// What a body goes round: its primary or, from well outside a double star, their centre of mass.
    pub fn focus(&self, id: BodyId) -> Option<State> {
        let body = self.body(id).filter(|_| self.primary(id).is_some())?;
        Some(self.focus_at(body.state.position, body.mass)?.0)
    }

    /// The focus for a body of this mass here, and the `G M` that governs its motion about that.
    fn focus_at(&self, position: DVec3, mass: f64) -> Option<(State, f64)> {
        let primary = self.system.primary(position, mass)?;
        let (focus, central_mass) = self.system.focus(primary, position);
        let own = if self.system.members[primary].label.fixed { 0.0 } else { mass };
        Some((focus, self.gravity_constant() * (central_mass + own)))
    }

    /// The orbit about its [focus](Self::focus) that a body would keep if nothing else pulled.
    pub fn elements(&self, id: BodyId) -> Option<Elements> {
        let body = self.body(id).filter(|_| self.primary(id).is_some())?;
        let (focus, gm) = self.focus_at(body.state.position, body.mass)?;
        Elements::of(body.state - focus, gm)
    }

    /// The velocity that puts a body of this mass on a circular orbit, anticlockwise seen from +z.
    pub fn circular_velocity(&self, position: DVec3, mass: f64) -> DVec3 {
        self.focus_at(position, mass).map_or(DVec3::ZERO, |(focus, gm)| {
            let offset = position - focus.position;
            let (speed, along) =
                ((gm / offset.length()).sqrt(), DeltaV::axes(State::new(offset, DVec3::ZERO)).x_axis);
            focus.velocity + if speed.is_finite() { along * speed } else { DVec3::ZERO }
        })
    }

    /// What the last frame cost. The accurate method works ahead, so many frames cost nothing: show a mean.
    pub fn work(&self) -> Work {
        self.work
    }

    /// The latest that have ended, oldest first.
    pub fn recent_encounters(&self) -> impl DoubleEndedIterator<Item = &Encounter> {
        self.recent_encounters.iter()
    }

    /// The encounters that are under way, as if they ended now.  
    pub fn open_encounters(&self) -> impl Iterator<Item = Encounter> {
        let massive = self.passes.iter().filter_map(|(id, passes)| Some((self.body(*id)?, passes)));
        let probes = self.swarm.places().filter_map(|(block, index)| {
            let passes = &block.probes[index].extra.as_ref()?.passes;
            (!passes.is_empty()).then(|| (self.probe((block, index)), passes))
        });
        massive.chain(probes).flat_map(|(body, passes)| passes.so_far(body, &self.system))
    }
}
