//! Copies of a world that are stepped by the classic method, to show how far it drifts.

use std::sync::Arc;

use super::{Body, OrbitWorld, Paths};
use crate::sim::{Method, Refusal, Stepping, World};

/// The most substep counts that can be shown at once.
pub const MAX_GHOSTS: usize = 8;
/// Ghosts copy this many of the newest probes, and there are none in a world with more massive bodies.
pub const MAX_GHOST_BODIES: usize = 32;
const ERROR_HISTORY: usize = 512;
const TRAIL_SAMPLES: usize = 128;

/// The world as the classic method would have it at one substep count. Every edit starts it afresh.
#[derive(Clone, Debug)]
pub struct Ghost {
    world: OrbitWorld,
    errors: Arc<Vec<[f64; 2]>>,
    /// Doubles whenever the history is full, so that it always reaches back to the start.
    frames_per_error: u64,
    has_diverged: bool,
}

impl Ghost {
    pub fn substeps(&self) -> u32 {
        self.world.stepping.substeps()
    }

    /// With the ids of the real bodies; none once its numbers have run away.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        self.world.bodies().filter(|_| !self.has_diverged)
    }

    pub fn trails(&self) -> &Paths {
        &self.world.trails
    }

    /// The time, and the largest distance of one of its bodies from the real one.
    pub fn errors(&self) -> &[[f64; 2]] {
        &self.errors
    }

    pub(super) fn bytes(&self) -> usize {
        self.world.snapshot_bytes() + size_of_val(self.errors())
    }

    fn catch_up(&mut self, real: &OrbitWorld) {
        while !self.has_diverged && self.world.time < real.time {
            self.has_diverged = self.world.step_to(real.time, &mut Vec::new()).is_err();
        }
        if self.has_diverged {
            self.world.trails = Paths::default();
        } else if self.world.frames.is_multiple_of(self.frames_per_error) {
            let miss = |body: Body| Some(real.body(body.id)?.state.position.distance(body.state.position));
            let error = self.bodies().filter_map(miss).fold(0.0, f64::max);
            let errors = Arc::make_mut(&mut self.errors);
            errors.push([real.time, error]);
            if errors.len() == ERROR_HISTORY {
                *errors = errors.iter().skip(1).step_by(2).copied().collect();
                self.frames_per_error *= 2;
            }
        }
    }
}

impl OrbitWorld {
    /// One for each of [`Self::ghost_substeps`], while the world is being viewed.
    pub fn ghosts(&self) -> &[Ghost] {
        &self.ghosts
    }

    pub fn ghost_substeps(&self) -> &[u32] {
        &self.ghost_substeps
    }

    pub(super) fn choose_ghosts(&mut self, substeps: &[u32]) -> Result<(), Refusal> {
        if substeps.len() > MAX_GHOSTS {
            return Err(Refusal(format!("that is {} ghosts; use at most {MAX_GHOSTS}", substeps.len())));
        }
        for &count in substeps {
            self.ghost_stepping(count)?;
        }
        self.ghost_substeps = substeps.to_vec();
        Ok(())
    }

    fn ghost_stepping(&self, substeps: u32) -> Result<Stepping, Refusal> {
        self.stepping.with(Some(Method::Classic), Some(substeps), None)
    }

    pub(super) fn restart_ghosts(&mut self) {
        self.ghosts.clear();
        if !self.is_viewed || self.ghost_substeps.is_empty() || self.system.members.len() > MAX_GHOST_BODIES {
            return;
        }
        let mut world = self.bare();
        let mut newest: Vec<_> = self.probes().rev().take(MAX_GHOST_BODIES).map(|probe| probe.id).collect();
        newest.reverse();
        world.swarm = self.swarm.only(&newest);
        world.leave_window();
        let ids: Vec<_> = world.names().map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| world.start_trail(id, TRAIL_SAMPLES));
        let ghost = |stepping| Ghost {
            world: OrbitWorld { stepping, ..world.clone() },
            errors: Arc::default(),
            frames_per_error: 1,
            has_diverged: false,
        };
        self.ghosts =
            self.ghost_substeps.iter().flat_map(|&count| self.ghost_stepping(count)).map(ghost).collect();
    }

    pub(super) fn step_ghosts(&mut self) {
        let mut ghosts = std::mem::take(&mut self.ghosts);
        ghosts.iter_mut().for_each(|ghost| ghost.catch_up(self));
        self.ghosts = ghosts;
    }

    /// The massive bodies alone, on the same course, with nothing that is only for show.
    pub(super) fn bare(&self) -> Self {
        Self {
            epoch: self.epoch,
            stepping: self.stepping,
            time: self.time,
            next_id: self.next_id,
            system: self.system.clone(),
            course: self.course.clone(),
            passes: self.passes.clone(),
            ..Self::default()
        }
    }
}
