//! A stretch of the massive bodies' future, worked out ahead and then only read.
//!
//! A window depends on nothing but the massive bodies at its start: not on frames, and not on probes.
//! Places in it are given as a share of its length.

use std::ops::Range;

use super::collocation::{Basis, Curve};
use super::sky::Skies;
use crate::sim::orbit::system::{Pair, System};
use crate::sim::orbit::{Moment, Sample, State, Work};

/// One step of all the massive bodies.
#[derive(Clone, Debug)]
pub struct Step {
    /// Time from the window's start.
    pub offset: f64,
    pub duration: f64,
    /// A body, and another whose sphere of influence it may be in.
    pub passing: Vec<Pair>,
}

/// One body in one step.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub start: State,
    pub curve: Curve,
}

/// What a probe needs to know about a member, over the whole window.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attractor {
    pub gm: f64,
    pub top_speed: f64,
    /// The larger of its radius and its sphere of influence.
    pub reach: f64,
}

/// What the integrator carries from one window to the next.
#[derive(Clone, Debug, Default)]
pub struct Carry {
    /// The parts of the states that rounding has left out. Empty after an edit.
    pub residues: Vec<State>,
    pub step: Option<f64>,
}

#[derive(Debug)]
pub struct Window {
    pub start_time: f64,
    pub length: f64,
    /// The last may run past the end.
    pub steps: Vec<Step>,
    /// For each step, one for each member.
    pub tracks: Vec<Track>,
    pub attractors: Vec<Attractor>,
    pub end: System,
    pub carry: Carry,
    pub work: Work,
    /// The members' positions at the nodes of the longer probe steps, which many probes share.
    pub skies: Skies,
}

/// An instant of a window, ready for looking up bodies.
pub struct Instant<'a> {
    pub time: f64,
    tracks: &'a [Track],
    duration: f64,
    basis: Basis,
}

impl Instant<'_> {
    pub fn state(&self, member: usize) -> State {
        let Track { start, curve } = &self.tracks[member];
        curve.state(*start, self.duration, &self.basis)
    }

    pub fn sample(&self, member: usize) -> Sample {
        let Track { start, curve } = &self.tracks[member];
        curve.sample(*start, self.duration, &self.basis, self.time)
    }
}

impl Window {
    pub fn share_at(&self, time: f64) -> f64 {
        if time == self.end.time { 1.0 } else { (time - self.start_time) / self.length }
    }

    pub fn time_at(&self, share: f64) -> f64 {
        if share >= 1.0 { self.end.time } else { (self.start_time + share * self.length).min(self.end.time) }
    }

    pub fn step_index(&self, offset: f64) -> usize {
        self.steps.partition_point(|step| step.offset <= offset).saturating_sub(1)
    }

    pub fn tracks_of(&self, step: usize) -> &[Track] {
        &self.tracks[step * self.attractors.len()..][..self.attractors.len()]
    }

    /// The instant at a time from the window's start, as the given step has it.
    pub fn within(&self, step: usize, offset: f64) -> Instant<'_> {
        let Step { offset: start, duration, .. } = self.steps[step];
        let (time, basis) = (self.start_time + offset, Basis::at((offset - start) / duration));
        Instant { time: time.min(self.end.time), tracks: self.tracks_of(step), duration, basis }
    }

    pub fn at(&self, share: f64) -> Instant<'_> {
        let offset = share * self.length;
        self.within(self.step_index(offset), offset)
    }

    /// A body in the state `body` as it passes the member `other`.
    pub fn moment(&self, instant: &Instant, body: State, other: usize) -> Moment {
        let sun = instant.state(self.end.sun.unwrap_or(other));
        Moment { time: instant.time, body, other: instant.state(other), sun }
    }

    /// The steps that overlap a range of shares, each with the overlap as times from the window's start.
    pub fn steps_in(&self, shares: &Range<f64>) -> impl Iterator<Item = (usize, Range<f64>)> {
        let (from, to) = (shares.start * self.length, shares.end * self.length);
        (self.step_index(from)..self.steps.len())
            .map(move |index| {
                let Step { offset, duration, .. } = self.steps[index];
                (index, offset.max(from)..(offset + duration).min(to))
            })
            .take_while(move |(_, overlap)| overlap.start < to)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.tracks.as_slice()) + self.skies.bytes()
    }
}
