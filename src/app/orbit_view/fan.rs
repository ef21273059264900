//! Fans of probes, which are coloured by the energy that each has gained.

use std::collections::BTreeMap;

use egui::Color32;

use super::colours::{self, GAIN_SCALE};
use crate::sim::BodyId;
use crate::sim::orbit::OrbitWorld;

pub const FAN_SIZE: usize = 240;
/// How far the outermost probes are turned from the aim, in radians.
pub const FAN_HALF_ANGLE: f64 = 0.09;
/// The probes of a fan are known by their name, so that they are still a fan after a rewind or a save.
pub const FAN_NAME: &str = "Fan probe";

#[derive(Default)]
pub struct Fans {
    members: BTreeMap<BodyId, Member>,
    /// The largest gain or loss: the ends of the colour scale.
    pub widest: f64,
}

#[derive(Clone, Copy)]
struct Member {
    /// When it was first seen.
    start_energy: f64,
    gain: f64,
}

impl Fans {
    pub fn update(&mut self, world: &OrbitWorld) {
        let is_member = |id: &BodyId| world.body(*id).is_some_and(|body| body.name.starts_with(FAN_NAME));
        let member = |id: BodyId| {
            let energy = world.orbital_energy(id).unwrap_or_default();
            let start_energy = self.members.get(&id).map_or(energy, |known| known.start_energy);
            (id, Member { start_energy, gain: energy - start_energy })
        };
        self.members = world.trails().iter().map(|(id, _)| id).filter(is_member).map(member).collect();
        // Until some probe has really gained, the scale is kept from magnifying nothing.
        let reach = |member: &Member| member.gain.abs().max(0.05 * member.start_energy.abs());
        self.widest = self.members.values().map(reach).fold(0.0, f64::max);
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn contains(&self, id: BodyId) -> bool {
        self.members.contains_key(&id)
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.members.keys().copied()
    }

    pub fn colour(&self, id: BodyId) -> Option<Color32> {
        let share = self.members.get(&id)?.gain / self.widest.max(f64::MIN_POSITIVE);
        // The root keeps the many small changes visible beside the few large ones.
        Some(colours::along(&GAIN_SCALE, 0.5 + 0.5 * share.abs().sqrt().copysign(share)))
    }
}
