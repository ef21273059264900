//! The accurate method: Gauss-Legendre collocation with error control.
//!
//! The massive bodies are stepped together, a [`Window`] ahead of the world's time. Each probe then takes
//! its own steps against their paths. Neither knows where frames end, so the frame time changes no bit
//! of the outcome, and a prediction is the flight itself.

mod attempt;
mod collocation;
mod dive;
mod flight;
mod leg;
mod lookahead;
mod massive;
mod probe_step;
mod sky;
mod survey;
mod window;

use std::ops::Range;
use std::sync::Arc;

pub use collocation::Curve;
use flight::Slice;
pub use leg::{Leg, Outlook};
use window::Carry;
pub use window::Window;

use super::OrbitWorld;
use super::event::Log;
use super::path::Mark;

/// A slice is planned to hold this many steps of one probe, and as many in all or a few for each.
const STEPS_PER_SLICE: f64 = 1000.0;
/// A smooth path takes a sample at least once in this many steps.
const MOST_STEPS_PER_SAMPLE: f64 = 32.0;

/// Where the accurate method has got to.
#[derive(Clone, Debug, Default)]
pub struct Course {
    /// The one that the world's time lies in; none at the boundary between two, or after an edit.
    pub window: Option<Arc<Window>>,
    pub share: f64,
    pub carry: Carry,
}

/// The windows of a world's future, for flying through it more than once.
#[derive(Clone, Debug, Default)]
pub struct Itinerary {
    windows: Vec<Arc<Window>>,
    next: usize,
}

impl Itinerary {
    pub fn restarted(&self) -> Self {
        Self { windows: self.windows.clone(), next: 0 }
    }
}

impl OrbitWorld {
    /// Steps towards `end_time` by a bounded amount of work.
    pub(super) fn step_slice(&mut self, end_time: f64, itinerary: Option<&mut Itinerary>, log: &mut Log) {
        let window = match self.course.window.clone() {
            Some(window) => window,
            None => self.open_window(itinerary, log),
        };
        let from = self.course.share;
        let (mut to, mut time) = (1.0, window.end.time);
        if window.length > 0.0 {
            let (system, trails) = (&self.system, &self.trails);
            self.swarm.update(
                log,
                |block| block.needs_preparing(&window, from),
                |block, log| block.prepare(system, &window, from, trails, log),
            );
            let goal = window.share_at(end_time).max(from);
            to = goal.min(self.slice_limit(&window));
            time = if to == goal { end_time } else { window.time_at(to).clamp(self.time, end_time) };
            let slice = Slice { window: &window, shares: from..to, end_time: time, trails: &self.trails };
            self.swarm.update(log, |block| slice.concerns(block), |block, log| slice.fly(block, log));
            if !self.skips_massive_passes {
                self.follow_massive_passes(&window, &(from..to), log);
            }
            self.mark_massive_trails(&window, &(from..to), time);
        }
        self.time = time.max(self.time);
        self.take_marks(log);
        if to < 1.0 {
            let instant = window.at(to);
            self.system.time = self.time;
            for (member, state) in self.system.states.iter_mut().enumerate() {
                *state = instant.state(member);
            }
            self.course.share = to;
        } else {
            self.system = window.end.clone();
            self.course = Course { window: None, share: 0.0, carry: window.carry.clone() };
            self.merge_massive(log);
        }
        let lost = self.system.members.iter().zip(&self.system.states).find(|(_, state)| !state.is_usable());
        log.lost = log.lost.take().or(lost.map(|(member, _)| member.label.name.clone()));
    }

    fn open_window(&mut self, itinerary: Option<&mut Itinerary>, log: &mut Log) -> Arc<Window> {
        if self.course.carry.step.is_none() {
            self.system.find_touching();
            self.merge_massive(log);
        }
        self.fire_massive_burns();
        let mut build = || {
            let window = Window::ahead_of(&self.system, &self.course.carry);
            log.work += window.work;
            log.searches += 2 * window.work.steps;
            Arc::new(window)
        };
        let window = match itinerary {
            None => build(),
            Some(Itinerary { windows, next }) => {
                if *next == windows.len() {
                    windows.push(build());
                }
                *next += 1;
                windows[*next - 1].clone()
            }
        };

        self.course.window.insert(window).clone()
    }

    /// The share up to which the probes can be flown in one go: to the next burn, and for about so many steps.
    fn slice_limit(&self, window: &Window) -> f64 {
        let outlooks = || self.swarm.blocks().map(|block| block.outlook);
        let next_burn = outlooks().map(|outlook| outlook.next_burn).fold(f64::INFINITY, f64::min);
        let top_rate = outlooks().map(|outlook| outlook.top_rate).fold(0.0, f64::max);
        let rate = outlooks().fold(0.0, |sum, outlook| sum + outlook.rate);
        let steps = STEPS_PER_SLICE.max(4.0 * self.swarm.count() as f64);
        let time = (steps / rate).min(STEPS_PER_SLICE / top_rate);
        let affordable = (self.course.share + time / window.length).max(self.course.share.next_up());
        affordable.min(window.share_at(next_burn)).min(1.0)
    }

    fn follow_massive_passes(&mut self, window: &Window, shares: &Range<f64>, log: &mut Log) {
        for (step, offsets) in window.steps_in(shares) {
            for &(body, other) in &window.steps[step].passing {
                let at = |offset| {
                    let instant = window.within(step, offset);
                    window.moment(&instant, instant.state(body), other)
                };
                let member = &window.end.members[body];
                log.searches += 1;
                let passes = self.passes.entry(member.id).or_default();
                passes.follow(|| member.named(), (&window.end, other), offsets.clone(), at, &mut log.events);
            }
        }
    }

    fn mark_massive_trails(&mut self, window: &Window, shares: &Range<f64>, end_time: f64) {
        let now = window.at(shares.end);
        for (index, member) in window.end.members.iter().enumerate() {
            let Some(path) = self.trails.0.get_mut(&member.id) else { continue };
            for (step, offsets) in window.steps_in(shares) {
                let (curve, span) = (&window.tracks_of(step)[index].curve, &window.steps[step]);
                // Where the motion is smooth, a sample can wait for the next step.
                let waited = (window.start_time + span.offset - path.last_kept().time) / span.duration + 2.0;
                if waited < MOST_STEPS_PER_SAMPLE && curve.roughness() * waited.powi(6) < 1.0 {
                    continue;
                }
                for offset in curve.sample_shares().map(|share| span.offset + share * span.duration) {
                    if offsets.start < offset && offset <= offsets.end {
                        path.mark(Mark::Keep(window.within(step, offset).sample(index)));
                    }
                }
            }
            let sample = super::Sample { time: end_time, ..now.sample(index) };
            path.mark(if shares.end < 1.0 { Mark::Head(sample) } else { Mark::Keep(sample) });
        }
    }
}
