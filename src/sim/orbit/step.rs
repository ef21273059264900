//! One frame of the orbit world, by either method.

use std::hash::Hasher;
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::accurate::{Course, Itinerary};
use super::energy::Ledger;
use super::event::Log;
use super::{Command, Encounter, Event, Ghost, OrbitWorld, State};
use crate::sim::{Diverged, Method, Refusal, Stepping, World};

/// A frame stops short after about this many pulls, which take some 10 ms.
const PULLS_PER_FRAME: u64 = 6_000_000;
/// What each probe adds to that: a few steps of its own.
const PULLS_PER_PROBE: u64 = 1000;

const RECENT_ENCOUNTERS: usize = 32;

impl World for OrbitWorld {
    type Command = Command;
    type Event = Event;

    fn time(&self) -> f64 {
        self.time
    }

    fn stepping(&self) -> Stepping {
        self.stepping
    }

    fn set_stepping(&mut self, stepping: Stepping) {
        let old = std::mem::replace(&mut self.stepping, stepping);
        self.classic_frame = None;
        if old.method() != stepping.method() {
            self.leave_window();
            self.restart_ghosts();
        }
    }

    fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        self.is_steering = matches!(command, Command::Thrust(..))
            && self.edit_frame.is_some_and(|frame| self.frames <= frame + 2);
        let outcome = self.carry_out(command);
        (self.is_steering, self.edit_frame) = (false, Some(self.frames));
        outcome
    }

    fn step_to(&mut self, end_time: f64, events: &mut Vec<Event>) -> Result<(), Diverged> {
        self.open_ledger();
        let probe_drift = self.drift_is_of_probes().then(|| self.energy_drift());
        let mut log = self.advance(end_time, None)?;
        self.remove_departed(&mut log);
        let lost_one = log.events.iter().any(|event| event.removed().is_some());
        if let Some(drift) = probe_drift.filter(|_| lost_one || log.probe_burned) {
            self.ledger = Ledger::closed_at(drift);
        }
        for event in &log.events {
            if let Some(id) = event.removed() {
                self.trails.0.remove(&id);
            }
            if let Event::Encounter(encounter) = event {
                self.remember(encounter);
            }
        }
        self.work = log.work;
        self.frames += 1;
        self.step_ghosts();
        events.append(&mut log.events);
        Ok(())
    }

    fn snapshot_bytes(&self) -> usize {
        size_of::<Self>()
            + 2 * size_of_val(self.system.states.as_slice())
            + self.course.window.as_ref().map_or(0, |window| window.bytes())
            + self.recent_encounters.len() * size_of::<Encounter>()
            + self.swarm.bytes()
            + self.trails.bytes()
            + self.ghosts.iter().map(Ghost::bytes).sum::<usize>()
    }

    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        hasher.write_u64(self.time.to_bits());
        for body in self.bodies() {
            let State { position, velocity } = body.state;
            hasher.write_u32(body.id.0);
            for values in
                [position.to_array(), velocity.to_array(), [body.mass, body.radius, body.delta_v_spent]]
            {
                values.iter().for_each(|value| hasher.write_u64(value.to_bits()));
            }
        }
        hasher.finish()
    }
}

impl OrbitWorld {
    /// The physics of a frame, and the trails. Its events are in the order of their times.
    pub(super) fn advance(
        &mut self,
        end_time: f64,
        mut itinerary: Option<&mut Itinerary>,
    ) -> Result<Log, Diverged> {
        let (start_time, mut log) = (self.time, Log::default());
        let budget = PULLS_PER_FRAME + PULLS_PER_PROBE * self.swarm.count() as u64;
        while self.time < end_time && (log.cost() < budget || self.time == start_time) {
            match self.stepping.method() {
                Method::Accurate => self.step_slice(end_time, itinerary.as_deref_mut(), &mut log),
                Method::Classic => self.step_classic(end_time, &mut log),
            }
            // Steps too short for the clock to count would never end.
            if self.time == start_time && log.cost() > 20 * budget && log.work.steps > 1000 {
                log.lost = self.names().last().map(|(_, name)| name.into());
            }
            if let Some(name) = log.lost {
                return Err(Diverged { body: name.to_string() });
            }
        }
        log.events.sort_by(|a, b| a.time().total_cmp(&b.time()));
        Ok(log)
    }

    fn remember(&mut self, encounter: &Encounter) {
        let recent = Arc::make_mut(&mut self.recent_encounters);
        if recent.len() == RECENT_ENCOUNTERS {
            recent.pop_front();
        }
        recent.push_back(encounter.clone());
    }

    pub(super) fn take_marks(&mut self, log: &mut Log) {
        for (id, mark) in log.marks.drain(..) {
            self.trails.mark(id, mark);
        }
    }

    /// Gives up what was worked out ahead, so that every state is that of the present.
    pub(super) fn leave_window(&mut self) {
        let Course { window, share, .. } = std::mem::take(&mut self.course);
        self.swarm.update(&mut Log::default(), |_| true, |block, _| block.land(window.as_deref(), share));
        self.system.time = self.time;
    }

    /// Changes the massive bodies other than by stepping, and brings the rest of the world in line.
    pub(super) fn disturb(&mut self, change: impl FnOnce(&mut Self)) {
        self.close_ledger();
        self.leave_window();
        change(self);
        let system = &self.system;
        self.passes.retain(|&id, passes| {
            let index = system.index_of(id);
            index
                .inspect(|&index| passes.prune(system, system.states[index], system.members[index].mass))
                .is_some()
        });
        let prune = |block: &mut super::swarm::Block, _: &mut Log| {
            for probe in &mut block.probes {
                if let Some(extra) = &mut probe.extra {
                    extra.passes.prune(system, probe.state, 0.0);
                }
            }
        };
        self.swarm.update(
            &mut Log::default(),
            |block| block.probes.iter().any(|probe| probe.extra.is_some()),
            prune,
        );
        self.turn_trails();
    }

    pub(super) fn merge_massive(&mut self, log: &mut Log) {
        if !self.system.touching.is_empty() {
            self.disturb_in_step(|world| world.system.merge_touching(&mut log.events));
        }
    }

    pub(super) fn fire_massive_burns(&mut self) {
        if self.system.next_burn_time() <= self.system.time {
            self.disturb_in_step(|world| world.system.fire_due_burns());
        }
    }

    fn disturb_in_step(&mut self, change: impl FnOnce(&mut Self)) {
        // The system's own time may differ from the frame's by rounding, and must not depend on it.
        let time = self.system.time;
        self.disturb(|world| {
            world.system.time = time;
            change(world);
        });
        self.open_ledger();
    }
}
