//! What a world does only while someone is looking: it keeps trails, and removes what has left for good.

use super::event::Log;
use super::{Body, Event, Kind, Named, OrbitWorld, Path, Paths, Sample};
use crate::sim::BodyId;

/// The most massive bodies that have trails, heaviest first, and the most probes, newest first.
pub const MAX_TRAILS: usize = 400;
const MASSIVE_TRAIL_SAMPLES: usize = 4096;
const PROBE_TRAIL_SAMPLES: usize = 512;
/// A body that is escaping has left at this many times the furthest that any was put from the sun.
const GONE_DISTANCE: f64 = 30.0;
const FRAMES_PER_DEPARTURE_CHECK: u64 = 120;

impl OrbitWorld {
    /// Switches on trails and ghosts, and the removal of bodies that have left for good.
    pub fn start_viewing(&mut self) {
        if std::mem::replace(&mut self.is_viewed, true) {
            return;
        }
        let ids: Vec<BodyId> = self.names().map(|(id, _)| id).collect();
        self.welcome(ids.into_iter());
        self.restart_ghosts();
    }

    /// Each ends at the present. Empty until [`Self::start_viewing`].
    pub fn trails(&self) -> &Paths {
        &self.trails
    }

    /// Starts the trails of bodies that are new, or in a new place.
    pub(super) fn welcome(&mut self, ids: impl DoubleEndedIterator<Item = BodyId> + Clone) {
        if !self.is_viewed {
            return;
        }
        let centre = self.sun().map(|sun| sun.state.position).unwrap_or_default();
        let bodies = ids.filter_map(|id| self.body(id));
        let furthest = bodies.clone().map(|body| body.state.position.distance(centre)).fold(0.0, f64::max);
        let wanted = bodies.filter(|body| body.look.kind != Kind::Asteroid);
        let mut massive: Vec<Body> = wanted.clone().filter(|body| body.mass > 0.0).collect();
        massive.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        let massive = massive.into_iter().take(MAX_TRAILS).map(|body| (body.id, MASSIVE_TRAIL_SAMPLES));
        let probes = wanted.rev().filter(|body| body.mass == 0.0).take(MAX_TRAILS);
        let chosen: Vec<_> = massive.chain(probes.map(|body| (body.id, PROBE_TRAIL_SAMPLES))).collect();
        self.home_radius = self.home_radius.max(furthest);
        for (id, capacity) in chosen {
            self.start_trail(id, capacity);
        }
        let (mut massive, probes): (Vec<BodyId>, Vec<BodyId>) =
            self.trails.0.keys().rev().partition(|&&id| self.system.index_of(id).is_some());
        let mass = |id: &BodyId| self.body(*id).map_or(0.0, |body| body.mass);
        massive.sort_by(|a, b| mass(b).total_cmp(&mass(a)));
        for id in massive.iter().skip(MAX_TRAILS).chain(probes.iter().skip(MAX_TRAILS)) {
            self.trails.0.remove(id);
        }
    }

    fn sample(&self, id: BodyId) -> Option<Sample> {
        let Body { state, fixed, .. } = self.body(id)?;
        let acceleration = if fixed { Default::default() } else { self.acceleration_at(state.position) };
        Some(Sample { time: self.time, state, acceleration })
    }

    pub(super) fn start_trail(&mut self, id: BodyId, capacity: usize) {
        let path = self.sample(id).map(|sample| (id, Path::new(sample, capacity)));
        self.trails.0.extend(path);
    }

    /// Puts a corner in a trail, since the body's velocity or the pull on it has jumped.
    pub(super) fn turn_trail(&mut self, id: BodyId) {
        if let Some((sample, path)) = self.sample(id).zip(self.trails.0.get_mut(&id)) {
            // Thrust in every frame is a curve, and a corner for each would soon push out the whole trail.
            if self.is_steering {
                path.mark(path.mark_for(sample));
            } else {
                path.turn(sample);
            }
        }
    }

    pub(super) fn turn_trails(&mut self) {
        for id in self.trails.0.keys().copied().collect::<Vec<_>>() {
            self.turn_trail(id);
        }
    }

    pub(super) fn remove_departed(&mut self, log: &mut Log) {
        let is_due = self.is_viewed && self.frames.is_multiple_of(FRAMES_PER_DEPARTURE_CHECK);
        let Some(sun) = self.sun().filter(|_| is_due && self.home_radius > 0.0) else { return };
        let gm: f64 = self.system.members.iter().map(|member| member.gm).sum();
        // A star that leaves may take its planets with it, and is still worth following.
        let has_left = |body: &Body| {
            let relative = body.state - sun.state;
            relative.position.length() > GONE_DISTANCE * self.home_radius
                && relative.recession() > 0.0
                && relative.orbital_energy(gm) > 0.0
                && body.burns.is_empty()
                && body.look.kind != Kind::Star
                && !body.fixed
                && self
                    .primary(body.id)
                    .is_some_and(|primary| primary.look.kind != Kind::Star || primary.id == sun.id)
        };
        let gone: Vec<Named> = self
            .bodies()
            .filter(has_left)
            .map(|body| Named { id: body.id, name: body.name.into() })
            .collect();
        for body in gone {
            self.delete(body.id);
            log.events.push(Event::Departure { time: self.time, body });
        }
    }
}
