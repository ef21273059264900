//! Solves one step of the massive bodies, all together.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::collocation::{CONTRACTION, Curve, NODES, TABLES, Tables, step_factor};
use super::survey::Survey;
use crate::sim::orbit::State;
use crate::sim::orbit::lanes::{Lanes, Packed, load, splat};
use crate::sim::orbit::system::{Pair, System};

/// The size allowed to a curve's last terms, over the pull. The error of a step is about its square.
const TOLERANCE: f64 = 2e-7;
/// The sweeps stop when the next would change the pulls by less than this share.
const CONVERGED: f64 = 1e-15;
/// Sweeps over the strong pairs alone between two sweeps over all.
const CHEAP_SWEEPS: u32 = 3;
const MOST_SWEEPS: u32 = 40;

/// The values of one body at the nodes.
#[derive(Clone, Copy, Default)]
struct Nodes {
    /// From the start of the step. Kept apart from the position, so that close pairs lose no digits.
    displacement: Packed,
    pull: Packed,
    next_pull: Packed,
    weak_pull: Packed,
}

#[derive(Default)]
pub struct Solver {
    nodes: Vec<Nodes>,
    /// The result: one for each member.
    pub curves: Vec<Curve>,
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
}

impl Solver {
    /// Fills in the curves, and says what the step should have been multiplied by.
    pub fn solve(&mut self, problem: Problem) -> f64 {
        self.nodes.clear();
        self.nodes.resize(problem.system.members.len(), Nodes::default());
        dispatch!(Level::new(), simd => self.iterate(simd, &TABLES, problem))
    }

    #[inline(always)]
    fn iterate<S: Simd>(&mut self, simd: S, tables: &Tables, problem: Problem) -> f64 {
        let Problem { survey, step, .. } = problem;
        let left_by = |tide: f64| CONTRACTION * tide * step * step;
        let (mut weak_is_settled, mut is_settled) = (false, false);
        for sweep in 1..=MOST_SWEEPS {
            let is_full = !weak_is_settled && sweep % (CHEAP_SWEEPS + 1) == 0;
            let change = self.sweep(simd, tables, problem, is_full);
            weak_is_settled |= is_full && change * left_by(survey.weak_tide) < CONVERGED;
            is_settled = weak_is_settled && change * left_by(survey.strong_tide) < CONVERGED;
            if is_settled {
                break;
            }
        }
        self.curves.clear();
        let mut excess = 0.0f64;
        for (nodes, pull) in self.nodes.iter().zip(&survey.pulls) {
            let curve = Curve::through(simd, tables, &nodes.pull);
            excess = excess.max(curve.tail_squared() / ((TOLERANCE * pull * step * step).powi(2) + 1e-300));
            self.curves.push(curve);
        }
        if is_settled { step_factor(excess) } else { step_factor(excess).min(0.5) }
    }

    /// Moves the bodies by their pulls, and works out the pulls again. Gives their relative change.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, tables: &Tables, problem: Problem, is_full: bool) -> f64 {
        let Problem { system, residues, survey, step } = problem;
        let times = load(simd, tables.nodes) * step;
        for ((nodes, state), residue) in self.nodes.iter_mut().zip(&system.states).zip(residues) {
            let coasted = Lanes::splat(simd, residue.position).plus_each(state.velocity, times);
            nodes.displacement = tables.to_displacements.apply(simd, &nodes.pull, coasted).pack();
            nodes.next_pull = if is_full { Packed::default() } else { nodes.weak_pull };
        }
        if is_full {
            self.add_weak_pulls(simd, problem);
        }
        for &pair in &survey.strong {
            self.add_pulls(simd, problem, pair);
        }
        let mut change_squared = splat(simd, 0.0);
        for ((nodes, member), pull) in self.nodes.iter_mut().zip(system.members.iter()).zip(&survey.pulls) {
            if !member.label.fixed && *pull > 0.0 {
                let change = nodes.next_pull.load(simd) - nodes.pull.load(simd);
                let relative =
                    Lanes::zero(simd).plus(change, splat(simd, (pull * step * step + 1e-300).recip()));
                change_squared = change_squared.max(relative.length_squared());
                nodes.pull = nodes.next_pull;
            }
        }
        change_squared.reduce_max().sqrt()
    }

    #[inline(always)]
    fn add_weak_pulls<S: Simd>(&mut self, simd: S, problem: Problem) {
        let mut strong = problem.survey.strong.iter().peekable();
        for a in 0..self.nodes.len() {
            for b in a + 1..self.nodes.len() {
                if strong.next_if_eq(&&(a, b)).is_none() {
                    self.add_pulls(simd, problem, (a, b));
                }
            }
            self.nodes[a].weak_pull = self.nodes[a].next_pull;
        }
    }

    #[inline(always)]
    fn add_pulls<S: Simd>(&mut self, simd: S, Problem { system, step, .. }: Problem, (a, b): Pair) {
        let moved = self.nodes[b].displacement.load(simd) - self.nodes[a].displacement.load(simd);
        let offset = Lanes::splat(simd, system.states[b].position - system.states[a].position) + moved;
        let strength = offset.over_length_cubed(step * step);
        let (first, second) = (self.nodes[a].next_pull.load(simd), self.nodes[b].next_pull.load(simd));
        self.nodes[a].next_pull = first.plus(offset, strength * system.members[b].gm).pack();
        self.nodes[b].next_pull = second.plus(offset, strength * -system.members[a].gm).pack();
        self.pulls += 2 * NODES as u64;
    }
}
