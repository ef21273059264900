//! Builds a window: steps the massive bodies until it is full, or up to a burn or a collision.

use super::collocation::{Basis, Curve, Guess, LEAST_FACTOR, SHORTEST_TIME};
use super::dive::Dive;
use super::massive::{Problem, Solver};

use super::survey::{Survey, first_step};
use super::window::{Attractor, Carry, Step, Track, Window};
use crate::sim::orbit::passes::first_touch;
use crate::sim::orbit::system::{Pair, System};
use crate::sim::orbit::{State, Work};

/// The most steps in a window. No probe takes a step longer than its window.
const MOST_STEPS: usize = 128;
/// With many bodies a window has fewer steps, so that their pairs add up to about this.
const PAIRS_PER_WINDOW: usize = 100_000;
/// The longest step, taken when nothing pulls. A power of two, and longer than any scene's time.
const LONGEST_STEP: f64 = (1u128 << 102) as f64;
/// The shortest step as a share of the time, which must still move on.
const SHORTEST_STEP: f64 = 4.0 * f64::EPSILON;

struct Lookahead {
    /// At the end of the steps so far.
    system: System,
    residues: Vec<State>,
    next_step: f64,
    /// Those of the last step, and its length.
    curves: Vec<Curve>,
    last_step: f64,
    start_time: f64,
    length: f64,
    steps: Vec<Step>,
    tracks: Vec<Track>,
    attractors: Vec<Attractor>,
    survey: Survey,
    solver: Solver,
}

impl Window {
    /// `system` must have no burn due.
    pub fn ahead_of(system: &System, carry: &Carry) -> Self {
        let count = system.members.len();
        let most_steps = (2 * PAIRS_PER_WINDOW / (count * count).max(1)).clamp(1, MOST_STEPS);
        let mut ahead = Lookahead {
            system: system.clone(),
            residues: carry.residues.clone(),
            next_step: carry.step.unwrap_or_else(|| first_step(system)),
            curves: vec![Curve::default(); count],
            last_step: 0.0,
            start_time: system.time,
            length: 0.0,
            steps: Vec::with_capacity(most_steps),
            tracks: Vec::with_capacity(most_steps * count),
            attractors: system
                .members
                .iter()
                .map(|one| Attractor { gm: one.gm, ..Default::default() })
                .collect(),
            survey: Survey::default(),
            solver: Solver::default(),
        };
        ahead.residues.resize(count, State::default());
        let burn_time = system.next_burn_time();
        while ahead.steps.len() < most_steps
            && ahead.length < LONGEST_STEP
            && ahead.system.time < burn_time
            && ahead.system.touching.is_empty()
            && ahead.system.states.iter().all(|state| state.is_usable())
        {
            ahead.step(burn_time);
        }
        ahead.finish()
    }
}

impl Lookahead {
    fn step(&mut self, burn_time: f64) {
        let shortest = (SHORTEST_STEP * self.system.time).max(SHORTEST_TIME);
        self.survey.take(
            &self.system,
            &self.residues,
            self.next_step.clamp(shortest, LONGEST_STEP.max(shortest)),
        );
        self.widen_bounds();
        match self.survey.dive.take() {
            Some((pair, Dive::Hit)) => return self.system.touching.push(pair),
            Some((pair, Dive::Through(relative))) => self.jump(pair, relative),
            None => {}
        }
        let until_burn = (burn_time - self.start_time - self.length).max(shortest);
        let mut duration = self.survey.step.max(shortest).min(until_burn);
        loop {
            // Rounded so that the steps add up exactly.
            duration = (self.length + duration) - self.length;
            let guess = Guess::after(std::mem::take(&mut self.last_step), duration);
            let (system, residues, survey) = (&self.system, &self.residues, &self.survey);
            let factor = self
                .solver
                .solve(Problem { system, residues, survey, step: duration, guess }, &mut self.curves);
            self.next_step = duration * factor;
            if factor >= LEAST_FACTOR || duration <= 2.0 * shortest {
                break;
            }
            duration = self.next_step.max(shortest);
        }
        self.last_step = duration;
        let reaches_burn = duration >= (self.length + until_burn) - self.length;
        let is_whole = self.accept(duration);
        self.system.time = if reaches_burn && is_whole { burn_time } else { self.start_time + self.length };
    }

    /// Takes the solved step, up to a collision if there is one. Says whether it took it all.
    fn accept(&mut self, duration: f64) -> bool {
        let first = self.tracks.len();
        let starts = self.system.states.iter().zip(&self.curves);
        self.tracks.extend(starts.map(|(&start, &curve)| Track { start, curve }));
        self.steps.push(Step { offset: self.length, duration, passing: self.survey.passing.clone() });
        let tracks = &self.tracks[first..];
        let state =
            |member: usize, basis: &Basis| tracks[member].curve.state(tracks[member].start, duration, basis);
        let touch = |&(a, b): &Pair| {
            let reach = self.system.members[a].label.radius + self.system.members[b].label.radius;
            let relative = |share| {
                let basis = Basis::at(share);
                state(b, &basis) - state(a, &basis)
            };
            Some((first_touch(0.0..1.0, reach, relative)?, (a, b)))
        };
        if let Some((share, pair)) =
            self.survey.close.iter().filter_map(touch).min_by(|a, b| a.0.total_cmp(&b.0))
        {
            let basis = Basis::at(share);
            self.system.states = (0..tracks.len()).map(|member| state(member, &basis)).collect();
            self.system.touching.push(pair);
            self.length += share * duration;
            return false;
        }
        for member in 0..self.system.states.len() {
            let mut change = self.curves[member].change(self.system.states[member].velocity, duration);
            change.position += self.residues[member].velocity * duration;
            self.shift(member, change);
        }
        self.length += duration;
        true
    }

    /// Adds to a state by compensated summation.
    fn shift(&mut self, member: usize, change: State) {
        let (old, change) = (self.system.states[member], change + self.residues[member]);
        let new = old + change;
        let taken = new - old;
        self.residues[member] = (old - (new - taken)) + (change - taken);
        self.system.states[member] = new;
    }

    /// Gives a pair a new relative state, and keeps their centre of mass.
    fn jump(&mut self, (a, b): Pair, relative: State) {
        let old = (self.system.states[b] - self.system.states[a]) + (self.residues[b] - self.residues[a]);
        let (first, second) = (&self.system.members[a], &self.system.members[b]);
        let share_of_second = match (first.label.fixed, second.label.fixed) {
            (true, _) => 1.0,
            (_, true) => 0.0,
            _ => first.mass / (first.mass + second.mass),
        };
        self.shift(a, (relative - old) * (share_of_second - 1.0));
        self.shift(b, (relative - old) * share_of_second);
        self.last_step = 0.0;
    }

    fn widen_bounds(&mut self) {
        for (index, attractor) in self.attractors.iter_mut().enumerate() {
            let radius = self.system.members[index].label.radius;
            attractor.top_speed = attractor.top_speed.max(self.system.states[index].velocity.length());
            attractor.reach = attractor.reach.max(radius).max(self.survey.spheres[index]);
        }
    }

    fn finish(mut self) -> Window {
        self.survey.spheres = (0..self.attractors.len()).map(|index| self.system.sphere(index)).collect();
        self.widen_bounds();
        Window {
            start_time: self.start_time,
            length: self.length,
            work: Work { steps: self.steps.len() as u64, pulls: self.solver.pulls },
            skies: Default::default(),
            steps: self.steps,
            tracks: self.tracks,
            attractors: self.attractors,
            end: self.system,
            carry: Carry { residues: self.residues, step: Some(self.next_step) },
        }
    }
}
