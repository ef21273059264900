//! The classic method: the textbook game loop, which is semi-implicit Euler with no softening.
//!
//! Within a substep every body moves in a straight line, and that line is searched for impacts and encounters.

mod gravity;

use glam::DVec3;

use super::event::Log;
use super::passes::{Passes, first_touch};

use super::swarm::Traveller;
use super::system::System;
use super::{Moment, Named, OrbitWorld, Paths, Sample, State, Work};

/// A frame that the bound on work cut short, to be finished with the same substeps.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    end_time: f64,
    substep: f64,
    substeps_left: u32,
}

/// One substep of the massive bodies.
struct Substep<'a> {
    /// The positions at its start, and the velocities after its kick.
    system: &'a System,
    /// How far from where it starts each member can touch or influence anything during it.
    reaches: Vec<f64>,
    duration: f64,
    end_time: f64,
}

impl OrbitWorld {
    /// Takes the next substep of the frame that ends at `end_time`.
    pub(super) fn step_classic(&mut self, end_time: f64, log: &mut Log) {
        let substeps = self.stepping.substeps();
        let whole = Frame {
            end_time,
            substep: (end_time - self.time) / f64::from(substeps),
            substeps_left: substeps,
        };
        let mut frame = self.classic_frame.filter(|frame| frame.end_time == end_time).unwrap_or(whole);
        frame.substeps_left -= 1;
        self.classic_frame = (frame.substeps_left > 0).then_some(frame);
        let time = (end_time - frame.substep * f64::from(frame.substeps_left)).max(self.time);

        self.fire_massive_burns();
        self.fire_probe_burns(log);
        let (count, accelerations) = (self.system.members.len() as u64, gravity::accelerations(&self.system));
        log.searches += 1;
        log.work += Work { steps: 1, pulls: count * count.saturating_sub(1) };
        for ((state, member), acceleration) in
            self.system.states.iter_mut().zip(self.system.members.iter()).zip(&accelerations)
        {
            if !member.label.fixed {
                state.velocity += *acceleration * frame.substep;
            }
        }

        let (substep, trails) = (Substep::new(&self.system, frame.substep, time), &self.trails);
        self.swarm.update(
            log,
            |_| true,
            |block, log| {
                let gone = (0..block.probes.len())
                    .filter(|&index| !substep.carry(block.traveller(index), trails, log))
                    .collect();
                block.remove_all(gone);
            },
        );
        let touching = substep.watch_massive(|body, other| {
            let member = &substep.system.members[body];
            let passes = self.passes.entry(member.id).or_default();
            substep.follow(passes, || member.named(), substep.system.states[body], other, log);
        });

        (self.time, self.system.time, self.system.touching) = (time, time, touching);
        for ((state, member), acceleration) in
            self.system.states.iter_mut().zip(self.system.members.iter()).zip(accelerations)
        {
            *state = state.drifted(frame.substep);
            if !state.is_usable() {
                log.lost = Some(member.label.name.clone());
            }
            if let Some(path) = self.trails.get(member.id) {
                let acceleration = if member.label.fixed { DVec3::ZERO } else { acceleration };
                log.marks.push((member.id, path.mark_for(Sample { time, state: *state, acceleration })));
            }
        }
        self.take_marks(log);
        self.merge_massive(log);
    }

    /// A burn is made at the start of the first substep that does not begin before it.
    fn fire_probe_burns(&mut self, log: &mut Log) {
        let system = &self.system;
        self.swarm.update(
            log,
            |block| block.probes.iter().any(|probe| probe.plan().next_time() <= system.time),
            |block, log| {
                for probe in &mut block.probes {
                    log.probe_burned |= probe.fire_burns(system, |time| time <= system.time);
                }
            },
        );
    }
}

impl<'a> Substep<'a> {
    fn new(system: &'a System, duration: f64, end_time: f64) -> Self {
        let reach = |(index, state): (usize, &State)| {
            let size = system.members[index].label.radius.max(1.1 * system.sphere(index));
            size + state.velocity.length() * duration
        };
        Self { system, reaches: system.states.iter().enumerate().map(reach).collect(), duration, end_time }
    }

    /// Steps a probe, and says whether it is still there.
    fn carry(&self, traveller: Traveller, trails: &Paths, log: &mut Log) -> bool {
        let (system, id, radius) = (self.system, traveller.probe.id, traveller.label.radius);
        let acceleration = system.acceleration_at(traveller.probe.state.position);
        traveller.probe.state.velocity += acceleration * self.duration;
        log.work += Work { steps: 1, pulls: system.members.len() as u64 };

        let state = traveller.probe.state;
        let own_reach = radius + state.velocity.length() * self.duration;
        let mut impact = None;
        for (other, (others, reach)) in system.states.iter().zip(&self.reaches).enumerate() {
            if state.position.distance_squared(others.position) > (reach + own_reach).powi(2) {
                continue;
            }
            let touch = self.touch(state, radius, other).map(|elapsed| (elapsed, other));
            impact = [impact, touch].into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0));
            if impact.is_none() && system.can_be_passed(other, 0.0) {
                let named = || Named { id, name: traveller.label.name.clone() };
                self.follow(
                    &mut traveller.probe.extra.get_or_insert_default().passes,
                    named,
                    state,
                    other,
                    log,
                );
            }
        }

        let elapsed = impact.map_or(self.duration, |(elapsed, _)| elapsed);
        let (time, state) = (self.end_time - (self.duration - elapsed), state.drifted(elapsed));
        traveller.probe.state = state;
        log.marks
            .extend(trails.get(id).map(|path| (id, path.mark_for(Sample { time, state, acceleration }))));
        if let Some((_, other)) = impact {
            let others = system.states[other].drifted(elapsed);
            log.events.push(traveller.collision(system.members[other].named(), time, state, others));
        } else if !state.is_usable() {
            log.lost = Some(traveller.label.name.clone());
        }
        impact.is_none()
    }

    /// Calls `follow` with each member and another that it may be passing, and gives the pairs that touch.
    fn watch_massive(&self, mut follow: impl FnMut(usize, usize)) -> Vec<(usize, usize)> {
        let (system, members) = (self.system, &self.system.members);
        let lightest = members.iter().map(|member| member.mass).fold(f64::INFINITY, f64::min);
        let matters =
            |index: usize| members[index].label.radius > 0.0 || system.can_be_passed(index, lightest);
        if members.len() < 2 || !(0..members.len()).any(matters) {
            return Vec::new();
        }
        let reach = |index: usize| match system.can_be_passed(index, lightest) {
            true => self.reaches[index],
            false => members[index].label.radius + system.states[index].velocity.length() * self.duration,
        };
        system.mergers(system.overlaps(reach).filter(|&(a, b)| {
            let (lighter, heavier) = if members[a].mass < members[b].mass { (a, b) } else { (b, a) };
            let touches = self.touch(system.states[a], members[a].label.radius, b).is_some();
            if !touches && system.can_be_passed(heavier, members[lighter].mass) {
                follow(lighter, heavier);
            }
            touches
        }))
    }

    /// The time into the substep at which a body meets the member `other`.
    fn touch(&self, state: State, radius: f64, other: usize) -> Option<f64> {
        let relative = state - self.system.states[other];
        let reach = radius + self.system.members[other].label.radius;
        first_touch(0.0..self.duration, reach, |elapsed| relative.drifted(elapsed))
    }

    fn follow(
        &self,
        passes: &mut Passes,
        body: impl Fn() -> Named,
        state: State,
        other: usize,
        log: &mut Log,
    ) {
        let system = self.system;
        let at = |elapsed| Moment {
            time: system.time + elapsed,
            body: state.drifted(elapsed),
            other: system.states[other].drifted(elapsed),
            sun: system.states[system.sun.unwrap_or(other)].drifted(elapsed),
        };
        passes.follow(body, (system, other), 0.0..self.duration, at, &mut log.events);
    }
}
