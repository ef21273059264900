//! Flies probes through a window, each by steps of its own.
//!
//! A probe's steps depend only on itself and the window. A frame that ends inside one reads the state
//! from the step's curve and leaves the step as it is.

use std::ops::Range;

use super::attempt::Attempt;
use super::collocation::{Curve, LEAST_FACTOR, MOST_GROWTH, SHORTEST_TIME};
use super::dive::{Dive, Fall};
use super::leg::{Leg, Outlook};
use super::probe_step::{BATCH, Solver};
use super::sky::step_end;
use super::window::Window;
use crate::sim::orbit::event::Log;
use crate::sim::orbit::passes::first_touch;
use crate::sim::orbit::path::Mark;
use crate::sim::orbit::swarm::{Block, Probe, Traveller};

use crate::sim::orbit::{Named, Paths};

/// With this many probes in a block, remembering skies pays.
const CROWD: usize = 16;

/// A probe that takes a thousand times the steps that were planned for a slice is going nowhere.
const MOST_ROUNDS: u32 = 1_000_000;

/// How a probe's round ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// It has further to go.
    Again,
    Done,
    /// It is to be removed.
    Gone,
}

/// The part of a window that the probes are being flown through.
pub struct Slice<'a> {
    pub window: &'a Window,
    pub shares: Range<f64>,
    /// The world's time at the end.
    pub end_time: f64,
    pub trails: &'a Paths,
}

impl<'a> Slice<'a> {
    pub fn concerns(&self, block: &Block) -> bool {
        block.outlook.due <= self.shares.end || block.outlook.is_watched || self.trails.has_any(block.ids())
    }

    /// Takes the probes to the end of the slice, one leg each in every round.
    pub fn fly(&self, block: &mut Block, log: &mut Log) {
        block.curves.resize(block.probes.len(), Curve::default());
        let (has_trails, is_crowded) = (self.trails.has_any(block.ids()), block.probes.len() >= CROWD);
        let mut waiting: Vec<usize> = (0..block.probes.len()).collect();
        let (mut solver, mut attempts, mut gone) =
            (Solver::new(&self.window.attractors), Vec::new(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            if waiting.is_empty() {
                break;
            }
            for batch in waiting.chunks(BATCH) {
                for &index in batch {
                    let Leg { from, to, .. } = block.probes[index].leg;
                    if from == to && from < self.shares.end {
                        attempts.push(self.plan_leg(block.traveller(index), index, is_crowded));
                    }
                }
                solver.solve(&mut attempts, &mut block.curves);
                log.work.steps += attempts.len() as u64;
                for attempt in &attempts {
                    self.take_leg(block, attempt, solver.near(attempt));
                }
                attempts.clear();
            }
            waiting.retain(|&index| {
                let turn = self.follow_leg(block, index, has_trails, log);
                gone.extend((turn == Turn::Gone).then_some(index));
                turn == Turn::Again
            });
        }
        if let Some(&stuck) = waiting.first() {
            log.lost = Some(block.labels[stuck].name.clone());
        }
        log.work.pulls += solver.pulls;
        block.remove_all(gone);
        block.outlook = Outlook::of(&block.probes);
    }

    #[inline]
    fn plan_leg(&self, mut traveller: Traveller, index: usize, is_crowded: bool) -> Attempt<'a> {
        let window = self.window;
        if traveller.probe.leg.wanted < Fall::LONGEST_STEP * window.time_at(traveller.probe.leg.from) {
            self.cut_dive_short(&mut traveller);
        }
        let Probe { state: start, ref mut leg, ref extra, .. } = *traveller.probe;
        leg.to = step_end(leg.from, (leg.wanted / window.length).max(leg.shortest_share()));
        if let Some(extra) = extra {
            leg.to = leg.to.min(window.share_at(extra.plan.next_time()));
        }
        let (step, sky) = (leg.duration(window), window.sky(leg.from..leg.to, is_crowded));
        let (radius, last_step) = (traveller.label.radius, leg.last);
        Attempt { index, sky, start, radius, step, last_step, leaders: leg.leaders, factor: 0.0, near: 0..0 }
    }

    fn cut_dive_short(&self, Traveller { probe, label }: &mut Traveller) {
        let Leg { from, leaders: [leader, _], .. } = probe.leg;
        let Some(member) = self.window.end.members.get(leader as usize) else { return };
        let instant = self.window.at(from);
        let other = instant.state(leader as usize);
        let fall = Fall {
            relative: probe.state - other,
            gm: member.gm,
            reach: label.radius + member.label.radius,
            distance_from_origin: other.position.length(),
            age: instant.time,
        };
        match fall.cut_short() {
            Some(Dive::Hit) => probe.extra.get_or_insert_default().impact = Some((from, leader as usize)),
            Some(Dive::Through(relative)) => (probe.state, probe.leg.last) = (other + relative, 0.0),
            None => {}
        }
    }

    /// Keeps a solved leg and looks for an impact in it, or drops it for a shorter one.
    #[inline]
    fn take_leg(&self, block: &mut Block, attempt: &Attempt, near: &[usize]) {
        let Attempt { index, step, factor, leaders, radius, .. } = *attempt;
        let (window, Probe { state, leg, extra, .. }) = (self.window, &mut block.probes[index]);
        let is_shortest = leg.to - leg.from <= 2.0 * leg.shortest_share() || step <= SHORTEST_TIME;
        // A step that was cut short says little about how long one could be.
        leg.wanted = (step * factor).max(if factor >= MOST_GROWTH { leg.wanted } else { SHORTEST_TIME });
        if factor < LEAST_FACTOR && !is_shortest {
            (leg.to, leg.last) = (leg.from, 0.0);
            return;
        }
        (leg.leaders, leg.last) = (leaders, step);
        if extra.is_some() || !near.is_empty() {
            let touch = |&other: &usize| {
                let reach = radius + window.end.members[other].label.radius;
                let own = |share| leg.state(*state, &block.curves[index], window, share);
                let relative = |share| own(share) - window.at(share).state(other);
                Some((first_touch(leg.from..leg.to, reach, relative)?, other))
            };
            let extra = extra.get_or_insert_default();
            extra.impact =
                near.iter().filter_map(touch).chain(extra.impact).min_by(|a, b| a.0.total_cmp(&b.0));
            near.clone_into(&mut extra.near);
        }
    }

    /// Goes to the end of a probe's leg, or of the slice.
    #[inline]
    fn follow_leg(&self, block: &mut Block, index: usize, has_trails: bool, log: &mut Log) -> Turn {
        let Probe { id, leg, ref extra, .. } = block.probes[index];
        if leg.from == leg.to {
            return if leg.from < self.shares.end { Turn::Again } else { Turn::Done };
        }
        let has_trail = has_trails && self.trails.get(id).is_some();
        if (has_trail || extra.is_some()) && !self.watch(block, index, has_trail, log) {
            return Turn::Gone;
        }
        if leg.to > self.shares.end {
            return Turn::Done;
        }
        let probe = &mut block.probes[index];
        probe.state =
            probe.state + block.curves[index].change(probe.state.velocity, leg.duration(self.window));
        // The end of this window is the start of the next.
        probe.leg.to = if leg.to < 1.0 { leg.to } else { 0.0 };
        probe.leg.from = probe.leg.to;
        if !probe.state.is_usable() {
            log.lost = Some(block.labels[index].name.clone());
            return Turn::Gone;
        }
        if leg.to < self.shares.end { Turn::Again } else { Turn::Done }
    }

    /// Reports what happens in the part of a leg that lies in the slice, and says whether the probe survives it.
    fn watch(&self, block: &mut Block, index: usize, has_trail: bool, log: &mut Log) -> bool {
        let (window, curve, label) = (self.window, &block.curves[index], &block.labels[index]);
        let probe = &mut block.probes[index];
        let Probe { id, state: start, leg, .. } = *probe;
        let impact =
            probe.extra.as_ref().and_then(|extra| extra.impact).filter(|hit| hit.0 <= self.shares.end);
        let flown = leg.from.max(self.shares.start)..impact.map_or(leg.to.min(self.shares.end), |hit| hit.0);
        log.searches +=
            u64::from(has_trail) + probe.extra.as_ref().map_or(0, |extra| 2 * extra.near.len() as u64);
        if has_trail {
            self.mark_trail(probe, curve, &flown, log);
        }
        let Some(extra) = &mut probe.extra else { return true };
        let own = |share| leg.state(start, curve, window, share);
        for &other in extra.near.iter().filter(|&&other| window.end.can_be_passed(other, 0.0)) {
            let at = |share| window.moment(&window.at(share), own(share), other);
            let named = || Named { id, name: label.name.clone() };
            extra.passes.follow(named, (&window.end, other), flown.clone(), at, &mut log.events);
        }
        if let Some((share, other)) = impact {
            let (instant, named) = (window.at(share), window.end.members[other].named());
            log.events.push(Traveller { probe, label }.collision(
                named,
                instant.time,
                own(share),
                instant.state(other),
            ));
        }
        impact.is_none()
    }

    fn mark_trail(
        &self,
        Probe { id, state, leg, .. }: &Probe,
        curve: &Curve,
        flown: &Range<f64>,
        log: &mut Log,
    ) {
        let sample = |share: f64| {
            let time = if share == self.shares.end { self.end_time } else { self.window.time_at(share) };
            curve.sample(*state, leg.duration(self.window), &leg.basis(share), time)
        };
        let shares = curve.sample_shares().map(|part| leg.to - (1.0 - part) * (leg.to - leg.from));
        let passed = shares.filter(|&share| flown.start < share && share <= flown.end);
        log.marks.extend(passed.map(|share| (*id, Mark::Keep(sample(share)))));
        if flown.end < leg.to {
            log.marks.push((*id, Mark::Head(sample(flown.end))));
        }
    }
}
