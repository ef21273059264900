//! What a world checks before it takes in bodies, and the names that it gives them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_NAME_LENGTH, NewBody, OrbitWorld};
use crate::sim::{BodyId, Refusal};

/// The most bodies in a world.
pub const MAX_BODIES: usize = 2_000_000;
/// The most that have mass or are fixed.
pub const MAX_MASSIVE_BODIES: usize = 20_000;
/// The most massive bodies times probes.
const MAX_PAIRS: usize = 200_000_000;

/// Puts the name of its body before a refusal.
pub fn about(name: &str, Refusal(problem): Refusal) -> Refusal {
    let shown: String = name.chars().take(MAX_NAME_LENGTH).collect();
    Refusal(format!("body \"{shown}\": {problem}"))
}

impl OrbitWorld {
    pub(super) fn check_room(&self, more_massive: isize, more_probes: isize) -> Result<(), Refusal> {
        let massive = self.system.members.len().saturating_add_signed(more_massive);
        let probes = self.swarm.count().saturating_add_signed(more_probes);
        let problem = if massive + probes > MAX_BODIES {
            format!("that makes {} bodies, past the limit of {MAX_BODIES}; use fewer", massive + probes)
        } else if massive > MAX_MASSIVE_BODIES {
            format!(
                "that makes {massive} bodies with mass, past the limit of {MAX_MASSIVE_BODIES}; give the small ones a mass of 0"
            )
        } else if massive.saturating_mul(probes) > MAX_PAIRS {
            format!(
                "{massive} bodies with mass times {probes} probes is past the limit of {MAX_PAIRS}; use fewer of either"
            )
        } else {
            return Ok(());
        };
        Err(Refusal(problem))
    }

    /// Checks bodies that are to be added, or to stand in for `replaced`.
    pub(super) fn check_bodies(&self, bodies: &[NewBody], replaced: Option<BodyId>) -> Result<(), Refusal> {
        // One that is waiting for the next substep may already be a little late.
        let waiting = replaced.and_then(|id| self.body(id)).map_or(&[][..], |body| body.burns);
        for body in bodies {
            body.check(self.gravity_constant()).map_err(|refusal| about(&body.name, refusal))?;
            if let Some(burn) = body.burns.iter().find(|burn| burn.at < self.time && !waiting.contains(burn))
            {
                let problem =
                    format!("its burn at time {} is in the past; give a time from {} on", burn.at, self.time);
                return Err(about(&body.name, Refusal(problem)));
            }
        }
        self.check_places(bodies, replaced)
    }

    /// A point mass would pull another point in the same place infinitely hard.
    fn check_places(&self, bodies: &[NewBody], replaced: Option<BodyId>) -> Result<(), Refusal> {
        // Adding zero makes the two zeros one.
        let key = |position: DVec3| (position + DVec3::ZERO).to_array().map(f64::to_bits);
        let new = bodies
            .iter()
            .filter(|body| body.radius == 0.0)
            .map(|body| (&*body.name, body.mass, key(body.state.position)));
        let adds_a_point_mass = new.clone().any(|(_, mass, _)| mass > 0.0);
        let old = self.massive_bodies().chain(self.probes().take_while(|_| adds_a_point_mass));
        let old = old.filter(|body| body.radius == 0.0 && Some(body.id) != replaced);
        let points: Vec<_> =
            old.map(|body| (body.name, body.mass, key(body.state.position))).chain(new).collect();
        let mut masses = FxHashMap::default();
        for (index, &(_, _, place)) in points.iter().enumerate().filter(|(_, point)| point.1 > 0.0) {
            masses.entry(place).or_insert(index);
        }
        let clash = |(index, point): (usize, &(&str, f64, _))| {
            masses
                .get(&point.2)
                .filter(|&&other| other != index)
                .map(|&other| (index.max(other), index.min(other)))
        };
        let Some((later, earlier)) = points.iter().enumerate().find_map(clash) else { return Ok(()) };
        let problem = format!(
            "its position is exactly that of \"{}\"; move it, or give one of them a radius",
            points[earlier].0
        );
        Err(about(points[later].0, Refusal(problem)))
    }

    /// "Probe" becomes "Probe 2" if it is taken, then "Probe 3".
    pub(super) fn unique_names(&self, bodies: &[NewBody]) -> Vec<Arc<str>> {
        let wanted: FxHashSet<&str> = bodies.iter().map(|body| &*body.name).collect();
        // Only names that could clash go in the set, which keeps a spawn among a million bodies quick.
        let could_clash = |name: &&str| {
            wanted.contains(name) || name.rsplit_once(' ').is_some_and(|(stem, _)| wanted.contains(stem))
        };
        let mut taken: FxHashSet<&str> = self.names().map(|(_, name)| name).filter(could_clash).collect();
        let mut last_numbers: HashMap<&str, u64> = HashMap::new();
        let mut names = Vec::with_capacity(bodies.len());
        for body in bodies {
            let mut name = body.name.clone();
            if !taken.insert(&body.name) {
                let number = last_numbers.entry(&body.name).or_insert(1);
                while taken.contains(&*name) || wanted.contains(&*name) {
                    *number += 1;
                    name = format!("{} {number}", body.name).into();
                }
            }
            names.push(name);
        }
        names
    }
}
