//! Flies probes through a window, each by steps of its own.
//!
//! A probe's steps depend only on itself and the window. A frame that ends inside one reads the state
//! from the step's curve and leaves the step as it is.

use std::ops::Range;

use fearless_simd::Level;

use super::collocation::{Basis, Curve, LEAST_FACTOR, MOST_GROWTH};
use super::dive::{Dive, Fall};
use super::probe_step::Problem;
use super::sky::Sky;
use super::window::Window;
use crate::sim::orbit::event::Log;
use crate::sim::orbit::passes::first_touch;
use crate::sim::orbit::path::Mark;
use crate::sim::orbit::swarm::{Block, Probe, Traveller};
use crate::sim::orbit::system::System;
use crate::sim::orbit::{Named, Paths, Sample, State, Work};

/// The step that a probe is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leg {
    /// Shares of the window. They are equal if no step is under way.
    from: f64,
    to: f64,
    /// The length of time for the next step. 0 after an edit, until it is prepared.
    wanted: f64,
    dominant: u32,
}

impl Leg {
    fn duration(&self, window: &Window) -> f64 {
        (self.to - self.from) * window.length
    }

    fn basis(&self, share: f64) -> Basis {
        Basis::at((share - self.from) / (self.to - self.from))
    }
}

/// What a block will need next, so that most frames can pass it by. The default is that of a changed block.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    is_prepared: bool,
    /// The share at which the first leg ends.
    due: f64,
    /// Whether a probe is near a body, and must be followed through every frame.
    is_watched: bool,
    /// Steps in a unit of time, of all its probes.
    pub rate: f64,
    /// The time of the first burn.
    pub next_burn: f64,
    /// How many probes have extras.
    pub extras: usize,
}

impl Outlook {
    fn of(probes: &[Probe]) -> Self {
        let mut outlook = Self { is_prepared: true, due: 1.0, next_burn: f64::INFINITY, ..Self::default() };
        for probe in probes {
            outlook.due = outlook.due.min(probe.leg.to);
            outlook.rate += probe.leg.wanted.recip();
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
            Some(window) if leg.from < leg.to => {
                self.curves[index].state(*state, leg.duration(window), &leg.basis(share))
            }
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
    let mut leg = Leg { from: share, to: share, wanted: longest, dominant: 0 };
    let mut strongest = 0.0;
    for (index, (member, other)) in system.members.iter().zip(&system.states).enumerate() {
        let State { position, velocity } = state - *other;
        let tide = member.gm / (position.length_squared() * position.length());
        let pace = tide.max(velocity.length_squared() / position.length_squared());
        if tide > strongest {
            (strongest, leg.dominant) = (tide, index as u32);
            leg.wanted = (0.5 / pace.sqrt()).clamp(1e-100, longest.max(1e-100));
        }
    }
    leg
}

/// The part of a window that the probes are being flown through.
pub struct Slice<'a> {
    pub window: &'a Window,
    pub shares: Range<f64>,
    /// The world's time at the end.
    pub end_time: f64,
    pub trails: &'a Paths,
}

impl Slice<'_> {
    pub fn concerns(&self, block: &Block) -> bool {
        block.outlook.due <= self.shares.end || block.outlook.is_watched || self.trails.has_any(block.ids())
    }

    pub fn fly(&self, block: &mut Block, log: &mut Log) {
        let has_trails = self.trails.has_any(block.ids());
        let mut pilot = Pilot { slice: self, level: Level::new(), sky: Sky::new(), near: Vec::new(), log };
        block.step_each(|mut traveller| {
            let has_trail = has_trails && self.trails.get(traveller.probe.id).is_some();
            pilot.fly(&mut traveller, has_trail)
        });
        block.outlook = Outlook::of(&block.probes);
    }
}

struct Pilot<'a> {
    slice: &'a Slice<'a>,
    level: Level,
    sky: Sky,
    near: Vec<usize>,
    log: &'a mut Log,
}

impl Pilot<'_> {
    /// Says whether the probe is still there at the end of the slice.
    fn fly(&mut self, traveller: &mut Traveller, has_trail: bool) -> bool {
        let Slice { window, ref shares, .. } = *self.slice;
        while traveller.probe.leg.from < shares.end {
            if traveller.probe.leg.from == traveller.probe.leg.to {
                self.begin_leg(traveller);
            }
            let leg = traveller.probe.leg;
            let impact = traveller.probe.extra.as_ref().and_then(|extra| extra.impact);
            let impact = impact.filter(|&(share, _)| share <= shares.end);
            let flown = leg.from.max(shares.start)..impact.map_or(leg.to.min(shares.end), |(share, _)| share);
            if has_trail {
                self.mark_trail(traveller, &flown);
            }
            self.follow_passes(traveller, &flown);
            if let Some((share, other)) = impact {
                let (own, instant) = (self.state(traveller, share), window.at(share));
                let named = window.end.members[other].named();
                self.log.events.push(traveller.collision(named, instant.time, own, instant.state(other)));
                return false;
            }
            if leg.to > shares.end {
                return true;
            }
            let probe = &mut *traveller.probe;
            probe.state = probe.state + traveller.curve.change(probe.state.velocity, leg.duration(window));
            probe.leg.from = leg.to;
            if !probe.state.is_usable() {
                self.log.lost = Some(traveller.label.name.clone());
                return false;
            }
        }
        if shares.end >= 1.0 {
            (traveller.probe.leg.from, traveller.probe.leg.to) = (0.0, 0.0);
        }
        true
    }

    fn state(&self, traveller: &Traveller, share: f64) -> State {
        along(traveller.probe.state, &traveller.probe.leg, traveller.curve, self.slice.window, share)
    }

    /// Solves the longest step that the error allows, and looks for an impact in it.
    fn begin_leg(&mut self, traveller: &mut Traveller) {
        let window = self.slice.window;
        let dive_impact = self.cut_dive_short(traveller);
        let Traveller { probe, label, curve } = traveller;
        let (start, burn) = (probe.state, window.share_at(probe.plan().next_time()));
        let leg = &mut probe.leg;
        let shortest = (leg.from * 16.0 * f64::EPSILON).max(1e-200);
        loop {
            let cell = power_of_two_below((leg.wanted / window.length).clamp(shortest, 1.0));
            leg.to = (((leg.from / cell) as u64 + 1) as f64 * cell).min(burn);
            let (step, sky) = (leg.duration(window), window.sky(leg.from..leg.to, &mut self.sky));
            let (attractors, dominant) = (window.attractors.as_slice(), leg.dominant as usize);
            let problem = Problem { attractors, sky, dominant, start, radius: label.radius, step };
            let verdict = problem.solve(self.level, curve, &mut self.near);
            self.log.work += Work { steps: 1, pulls: verdict.pulls };
            // A step that was cut short says little about how long one could be.
            let at_least = if verdict.factor >= MOST_GROWTH { leg.wanted } else { 1e-100 };
            leg.wanted = (step * verdict.factor).max(at_least);
            if verdict.factor >= LEAST_FACTOR || cell <= shortest || step <= 1e-100 {
                leg.dominant = verdict.dominant as u32;
                break;
            }
        }
        if probe.extra.is_some() || !self.near.is_empty() || dive_impact.is_some() {
            let leg = probe.leg;
            let touch = |&other: &usize| {
                let reach = label.radius + window.end.members[other].label.radius;
                let relative =
                    |share| along(start, &leg, curve, window, share) - window.at(share).state(other);
                Some((first_touch(leg.from..leg.to, reach, relative)?, other))
            };
            let extra = probe.extra.get_or_insert_default();
            extra.impact =
                self.near.iter().filter_map(touch).chain(dive_impact).min_by(|a, b| a.0.total_cmp(&b.0));
            extra.near.clone_from(&self.near);
        }
    }

    /// Gives the impact, if the dive ends in one.
    fn cut_dive_short(&self, Traveller { probe, label, .. }: &mut Traveller) -> Option<(f64, usize)> {
        let (window, Leg { from, wanted, dominant, .. }) = (self.slice.window, probe.leg);
        let age = window.time_at(from);
        let member = window.end.members.get(dominant as usize).filter(|_| wanted < 1e-6 * age)?;
        let other = window.at(from).state(dominant as usize);
        let (reach, distance_from_origin) = (label.radius + member.label.radius, other.position.length());
        match (Fall { relative: probe.state - other, gm: member.gm, reach, distance_from_origin, age })
            .cut_short()?
        {
            Dive::Hit => return Some((from, dominant as usize)),
            Dive::Through(relative) => probe.state = other + relative,
        }
        None
    }

    fn follow_passes(&mut self, Traveller { probe, label, curve }: &mut Traveller, flown: &Range<f64>) {
        let Probe { id, state, leg, extra: Some(extra) } = &mut **probe else { return };
        let window = self.slice.window;
        for &other in extra.near.iter().filter(|&&other| window.end.can_be_passed(other, 0.0)) {
            let at =
                |share| window.moment(&window.at(share), along(*state, leg, curve, window, share), other);
            let named = || Named { id: *id, name: label.name.clone() };
            extra.passes.follow(named, (&window.end, other), flown.clone(), at, &mut self.log.events);
        }
    }

    fn mark_trail(&mut self, Traveller { probe, curve, .. }: &Traveller, flown: &Range<f64>) {
        let (window, leg) = (self.slice.window, probe.leg);
        let sample = |share: f64| {
            let time =
                if share == self.slice.shares.end { self.slice.end_time } else { window.time_at(share) };
            curve.sample(probe.state, leg.duration(window), &leg.basis(share), time)
        };
        let shares = curve.sample_shares().map(|part| leg.to - (1.0 - part) * (leg.to - leg.from));
        let passed = shares.filter(|&share| flown.start < share && share <= flown.end);
        self.log.marks.extend(passed.map(|share| (probe.id, Mark::Keep(sample(share)))));
        if flown.end < leg.to {
            self.log.marks.push((probe.id, Mark::Head(sample(flown.end))));
        }
    }
}

fn along(start: State, leg: &Leg, curve: &Curve, window: &Window, share: f64) -> State {
    curve.state(start, leg.duration(window), &leg.basis(share))
}

fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}
