//! Solves one step of the massive bodies, all together.
//!
//! Each sweep moves the bodies by their pulls at the nodes and works the pulls out again. Most pairs hardly
//! notice the difference, so only the strong ones are in every sweep.

use fearless_simd::{Level, Simd, dispatch};
use glam::DVec3;

use super::collocation::{Curve, Guess, MOST_SWEEPS, NODES, TABLES, Tables, step_factor};
use super::survey::Survey;
use crate::sim::orbit::State;
use crate::sim::orbit::lanes::{Lanes, Packed, load};
use crate::sim::orbit::system::{Pair, System};

/// The size allowed to a curve's last terms, over the pull. The error of a step is about its square.
const TOLERANCE: f64 = 2e-7;
/// The sweeps stop when the next would change the last node's pull by less than this share.
const CONVERGED: f64 = 1e-14;
/// The same for the weak pairs, whose errors don't add up from orbit to orbit.
const WEAK_CONVERGED: f64 = 2e-13;

/// The values of one body at the nodes.
#[derive(Clone, Copy, Default)]
struct Nodes {
    /// From the start of the step. Kept apart from the position, so that close pairs lose no digits.
    displacement: Packed,
    pull: Packed,
    weak_pull: Packed,
    /// The last node's displacement when the weak pull was worked out.
    weak_from: DVec3,
}

#[derive(Default)]
pub struct Solver {
    nodes: Vec<Nodes>,
    /// Pulls evaluated so far.
    pub pulls: u64,
}

/// What stays the same during the sweeps.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub system: &'a System,
    pub residues: &'a [State],
    pub survey: &'a Survey,
    pub step: f64,
    /// How this step lies against that of the curves which it replaces.
    pub guess: Option<Guess>,
}

/// What a sweep would change, in squares and over what is allowed.
#[derive(Default)]
struct Unrest {
    strong: f64,
    weak: f64,
    /// The part of `weak` that is due to the last sweep alone.
    weak_lately: f64,
}

impl Solver {
    /// Replaces the curves, one for each member, and says what the step should have been multiplied by.
    pub fn solve(&mut self, problem: Problem, curves: &mut [Curve]) -> f64 {
        self.nodes.resize(curves.len(), Nodes::default());
        dispatch!(Level::new(), simd => self.iterate(simd, &TABLES, problem, curves))
    }

    #[inline(always)]
    fn iterate<S: Simd>(&mut self, simd: S, tables: &Tables, problem: Problem, curves: &mut [Curve]) -> f64 {
        if let Some(guess) = problem.guess {
            let weights = guess.weights(simd, tables);
            for (nodes, curve) in self.nodes.iter_mut().zip(&*curves) {
                nodes.pull = curve.continued(simd, &weights);
            }
        } else {
            self.nodes.fill(Nodes::default());
        }
        self.displace(simd, tables, problem, true);
        let (mut is_full, mut is_settled) = (true, false);
        for _ in 0..MOST_SWEEPS {
            self.attract(simd, problem, is_full);
            let unrest = self.displace(simd, tables, problem, is_full);
            is_settled = unrest.strong <= 1.0 && unrest.weak <= 1.0;
            if is_settled {
                break;
            }
            // Not before the strong pairs have brought the bodies close to where they will be.
            is_full = unrest.weak > 1.0 && unrest.weak_lately.min(unrest.strong) <= 1e4;
        }
        let mut excess = 0.0f64;
        for (index, (nodes, curve)) in self.nodes.iter().zip(curves).enumerate() {
            *curve = Curve::through(simd, tables, &nodes.pull);
            let allowed = TOLERANCE * problem.survey.strains[index].pull * problem.step * problem.step;
            excess = excess.max(curve.tail_squared() / (allowed * allowed + 1e-300));
        }
        step_factor(excess).min(if is_settled { f64::INFINITY } else { 0.5 })
    }

    /// Moves the bodies by their pulls: all of them, or those of the strong pairs.
    #[inline(always)]
    fn displace<S: Simd>(&mut self, simd: S, tables: &Tables, problem: Problem, all: bool) -> Unrest {
        let (times, mut unrest) = (load(simd, tables.nodes) * problem.step, Unrest::default());
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        for (index, (nodes, strain)) in self.nodes.iter_mut().zip(&problem.survey.strains).enumerate() {
            if !all && strain.strong_tide == 0.0 {
                let stale = nodes.displacement.get(NODES - 1).distance_squared(nodes.weak_from);
                unrest.weak = larger(
                    unrest.weak,
                    stale * (strain.weak_tide * strain.per_pull / WEAK_CONVERGED).powi(2),
                );
                continue;
            }
            if problem.system.members[index].label.fixed {
                nodes.pull = Packed::default();
            }
            let start = Lanes::splat(simd, problem.residues[index].position);
            let coasted = start.plus_each(problem.system.states[index].velocity, times);
            let (old, new) = (
                nodes.displacement.get(NODES - 1),
                tables.to_displacements.apply(simd, &nodes.pull, coasted),
            );
            nodes.displacement = new.pack();
            // A move within the rounding of the displacement is none.
            let (last, noise) = (new.last(), new.last().length_squared() * (4.0 * f64::EPSILON).powi(2));
            let (moved, stale) =
                (last.distance_squared(old) - noise, last.distance_squared(nodes.weak_from) - noise);
            let weak = (strain.weak_tide * strain.per_pull / WEAK_CONVERGED).powi(2);
            unrest.strong =
                larger(unrest.strong, moved * (strain.strong_tide * strain.per_pull / CONVERGED).powi(2));
            unrest.weak = larger(unrest.weak, stale * weak);
            unrest.weak_lately = larger(unrest.weak_lately, moved * weak);
        }
        unrest
    }

    /// Works out the pulls: of all pairs, or of the strong ones.
    #[inline(always)]
    fn attract<S: Simd>(&mut self, simd: S, problem: Problem, all: bool) {
        if all {
            self.nodes.iter_mut().for_each(|nodes| nodes.pull = Packed::default());
            let mut strong = problem.survey.strong.as_slice();
            for a in 0..self.nodes.len() {
                for b in a + 1..self.nodes.len() {
                    match strong {
                        [first, later @ ..] if *first == (a, b) => strong = later,
                        _ => self.add_pulls(simd, problem, (a, b)),
                    }
                }
                let nodes = &mut self.nodes[a];
                (nodes.weak_pull, nodes.weak_from) = (nodes.pull, nodes.displacement.get(NODES - 1));
            }
        } else {
            for (nodes, strain) in self.nodes.iter_mut().zip(&problem.survey.strains) {
                if strain.strong_tide > 0.0 {
                    nodes.pull = nodes.weak_pull.load(simd).pack();
                }
            }
        }
        for &pair in &problem.survey.strong {
            self.add_pulls(simd, problem, pair);
        }
    }

    #[inline(always)]
    fn add_pulls<S: Simd>(&mut self, simd: S, Problem { system, step, .. }: Problem, (a, b): Pair) {
        let moved = self.nodes[b].displacement.load(simd) - self.nodes[a].displacement.load(simd);
        let offset = Lanes::splat(simd, system.states[b].position - system.states[a].position) + moved;
        let strength = offset.over_length_cubed(step * step);
        let (first, second) = (self.nodes[a].pull.load(simd), self.nodes[b].pull.load(simd));
        self.nodes[a].pull = first.plus(offset, strength * system.members[b].gm).pack();
        self.nodes[b].pull = second.plus(offset, strength * -system.members[a].gm).pack();
        self.pulls += 2 * NODES as u64;
    }
}
