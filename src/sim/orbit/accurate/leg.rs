//! The step that each probe is in, and what a block of probes will need next.

use super::attempt::Leaders;
use super::collocation::{Basis, Curve, SHORTEST_TIME};
use super::window::Window;
use crate::sim::orbit::event::Log;
use crate::sim::orbit::path::Mark;
use crate::sim::orbit::swarm::{Block, Probe};
use crate::sim::orbit::system::System;
use crate::sim::orbit::{Paths, Sample, State};

/// The step that a probe is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leg {
    /// Shares of the window. They are equal if no step is under way.
    pub(super) from: f64,
    pub(super) to: f64,
    /// The length of time for the next step. 0 after an edit, until it is prepared.
    pub(super) wanted: f64,
    /// The length of the step before, which the curve still holds; 0 if it is nothing to go by.
    pub(super) last: f64,
    pub(super) leaders: Leaders,
}

impl Leg {
    pub(super) fn duration(&self, window: &Window) -> f64 {
        (self.to - self.from) * window.length
    }

    /// The least that can be added to `from`, with digits to spare for a grid.
    pub(super) fn shortest_share(&self) -> f64 {
        (self.from * 32.0 * f64::EPSILON).max(1e-200)
    }

    #[inline]
    pub(super) fn state(&self, start: State, curve: &Curve, window: &Window, share: f64) -> State {
        curve.state(start, self.duration(window), &self.basis(share))
    }

    pub(super) fn basis(&self, share: f64) -> Basis {
        Basis::at((share - self.from) / (self.to - self.from))
    }
}

/// What a block will need next, so that most frames can pass it by. The default is that of a changed block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    is_prepared: bool,
    /// The share at which the first leg ends.
    pub(super) due: f64,
    /// Whether a probe is near a body, and must be followed through every frame.
    pub(super) is_watched: bool,
    /// Steps in a unit of time, of all its probes.
    pub rate: f64,
    /// The same, of the one that steps most often.
    pub top_rate: f64,
    /// The time of the first burn.
    pub next_burn: f64,
    /// How many probes have extras.
    pub extras: usize,
}

impl Outlook {
    pub(super) fn of(probes: &[Probe]) -> Self {
        let mut outlook = Self { is_prepared: true, due: 1.0, next_burn: f64::INFINITY, ..Self::default() };
        for probe in probes {
            outlook.due = outlook.due.min(probe.leg.to);
            let rate = probe.leg.wanted.recip();
            (outlook.rate, outlook.top_rate) = (outlook.rate + rate, outlook.top_rate.max(rate));
            if let Some(extra) = &probe.extra {
                outlook.is_watched |= !extra.near.is_empty() || extra.impact.is_some();
                outlook.next_burn = outlook.next_burn.min(extra.plan.next_time());
                outlook.extras += 1;
            }
        }
        outlook
    }
}

impl Block {
    /// A probe's state at a share of the window that lies in its leg.
    #[inline]
    pub fn state(&self, index: usize, window: Option<&Window>, share: f64) -> State {
        let Probe { state, leg, .. } = &self.probes[index];
        match window {
            Some(window) if leg.from < leg.to => leg.state(*state, &self.curves[index], window, share),
            _ => *state,
        }
    }

    /// Ends every leg at this share, because the window is being given up.
    pub fn land(&mut self, window: Option<&Window>, share: f64) {
        for index in 0..self.probes.len() {
            let state = self.state(index, window, share);
            let probe = &mut self.probes[index];
            (probe.state, probe.leg) = (state, Leg::default());
            if let Some(extra) = &mut probe.extra {
                (extra.near, extra.impact) = (Vec::new(), None);
            }
        }
        (self.curves, self.outlook) = (Vec::new(), Outlook::default());
    }

    pub fn needs_preparing(&self, window: &Window, share: f64) -> bool {
        !self.outlook.is_prepared || window.share_at(self.outlook.next_burn) <= share
    }

    /// Makes the burns that are due, and chooses a first step for the probes that have none. `system` is
    /// at this share of the window.
    pub fn prepare(&mut self, system: &System, window: &Window, share: f64, trails: &Paths, log: &mut Log) {
        for probe in &mut self.probes {
            if probe.fire_burns(system, |time| window.share_at(time) <= share) {
                (probe.leg.wanted, log.probe_burned) = (0.0, true);
                if trails.get(probe.id).is_some() {
                    let acceleration = system.acceleration_at(probe.state.position);
                    let sample = Sample { time: window.time_at(share), state: probe.state, acceleration };
                    log.marks.push((probe.id, Mark::Keep(sample)));
                }
            }
            if probe.leg.wanted == 0.0 {
                probe.leg = first_leg(system, probe.state, share, window.length);
            }
        }
        self.outlook = Outlook::of(&self.probes);
    }
}

fn first_leg(system: &System, state: State, share: f64, longest: f64) -> Leg {
    let mut leg = Leg { from: share, to: share, wanted: longest, ..Leg::default() };
    let mut strongest = 0.0;
    for (index, (member, other)) in system.members.iter().zip(&system.states).enumerate() {
        let State { position, velocity } = state - *other;
        let tide = member.gm / (position.length_squared() * position.length());
        let pace = tide.max(velocity.length_squared() / position.length_squared());
        if tide > strongest {
            (strongest, leg.leaders) = (tide, [index as u32, leg.leaders[0]]);
            leg.wanted = (0.5 / pace.sqrt()).min(longest).max(SHORTEST_TIME);
        }
    }
    leg
}
