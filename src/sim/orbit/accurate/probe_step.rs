//! Solves steps of probes against the known paths of the massive bodies.
//!
//! Each sweep moves the probe by its pulls at the nodes and works the pulls out again. Most attractors
//! hardly notice the difference, so only the two that do are in every sweep.
//!
//! A sweep is one long chain of waiting for results, so several probes go through each stage together and
//! the processor overlaps them. No number passes from one probe to another.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8};

use super::attempt::{Attempt, MARGIN, Nodes, Part};
use super::collocation::{Curve, Guess, MOST_SWEEPS, NODES, TABLES, Tables, step_factor};
use super::window::Attractor;

use crate::sim::orbit::lanes::{Lanes, Packed, SOFTEST, last, splat};

/// How many probes go through a stage together.
pub const BATCH: usize = 16;

struct Pull<S: Simd> {
    vector: Lanes<S>,
    tide: f64x8<S>,
    distance_squared: f64x8<S>,
}

pub struct Solver<'a> {
    attractors: &'a [Attractor],
    nodes: Vec<Nodes>,

    near: Vec<usize>,
    /// Pulls evaluated so far.
    pub pulls: u64,
}

impl<'a> Solver<'a> {
    pub fn new(attractors: &'a [Attractor]) -> Self {
        Self { attractors, nodes: Vec::new(), near: Vec::new(), pulls: 0 }
    }

    /// The attractors whose surface or sphere of influence an attempt of the last batch may reach.
    pub fn near(&self, attempt: &Attempt) -> &[usize] {
        &self.near[attempt.near.start as usize..attempt.near.end as usize]
    }

    /// Takes at most [`BATCH`] attempts.
    pub fn solve(&mut self, attempts: &mut [Attempt], curves: &mut [Curve]) {
        self.near.clear();
        if self.attractors.is_empty() || attempts.is_empty() {
            for attempt in attempts {
                (curves[attempt.index], attempt.factor) = (Curve::default(), step_factor(0.0));
            }
            return;
        }
        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.resize(nodes.len().max(attempts.len()), Nodes::default());
        dispatch!(Level::new(), simd => self.solve_batch(simd, &TABLES, attempts, &mut nodes, curves));
        self.nodes = nodes;
    }

    #[inline(always)]
    fn solve_batch<S: Simd>(
        &mut self,
        simd: S,
        tables: &Tables,
        batch: &mut [Attempt],
        nodes: &mut [Nodes],
        curves: &mut [Curve],
    ) {
        for (attempt, nodes) in batch.iter().zip(&mut *nodes) {
            nodes.total_pull = match Guess::after(attempt.last_step, attempt.step) {
                Some(guess) => curves[attempt.index].continued(simd, &guess.weights(simd, tables)),
                None => Packed::default(),
            };
        }
        for (attempt, nodes) in batch.iter().zip(&mut *nodes) {
            nodes.positions = attempt.displaced(simd, tables, &nodes.total_pull).pack();
            (nodes.rest.is_due, nodes.second.is_due) = (true, true);
        }
        let (mut unsettled, mut count): ([usize; BATCH], _) =
            (std::array::from_fn(|place| place), batch.len());
        for _ in 0..MOST_SWEEPS {
            for &place in &unsettled[..count] {
                if nodes[place].rest.is_due {
                    self.attract_by_rest(simd, tables, &batch[place], &mut nodes[place]);
                }
            }
            for &place in &unsettled[..count] {
                if nodes[place].second.is_due {
                    self.attract_by_second(simd, &batch[place], &mut nodes[place]);
                }
            }
            for &place in &unsettled[..count] {
                self.attract_by_first(simd, &batch[place], &mut nodes[place]);
            }
            for from in 0..std::mem::take(&mut count) {
                let place = unsettled[from];
                batch[place].sweep(simd, tables, &mut nodes[place]);
                unsettled[count] = place;
                count += usize::from(!nodes[place].is_settled);
            }
            if count == 0 {
                break;
            }
        }
        for (attempt, nodes) in batch.iter_mut().zip(&mut *nodes) {
            attempt.judge(simd, tables, nodes, &mut curves[attempt.index]);
        }
        for (attempt, nodes) in batch.iter_mut().zip(nodes) {
            self.look_around(simd, attempt, nodes);
            if nodes.rest.strongest > nodes.second.strongest || nodes.second.strongest > nodes.first.strongest
            {
                attempt.choose_leaders(self.attractors, nodes.positions.get(NODES - 1));
            }
        }
    }

    #[inline(always)]
    fn pull<S: Simd>(&self, simd: S, attempt: &Attempt, index: u32, nodes: &Nodes) -> Pull<S> {
        let offset = attempt.sky[index as usize].load(simd) - nodes.positions.load(simd);
        let tide = offset.over_length_cubed(self.attractors[index as usize].gm * attempt.step * attempt.step);
        Pull { vector: offset * tide, tide, distance_squared: offset.length_squared() }
    }

    #[inline(always)]
    fn attract_by_rest<S: Simd>(&mut self, simd: S, tables: &Tables, attempt: &Attempt, nodes: &mut Nodes) {
        let (mut pulls, mut tides, mut strongest) = (Lanes::zero(simd), splat(simd, 0.0), splat(simd, 0.0));
        let (own_range, mut clearance) = (attempt.own_range(), splat(simd, 1.0));
        for (index, attractor) in (0..).zip(self.attractors) {
            if (index != attempt.leaders[0]) & (index != attempt.leaders[1]) {
                let Pull { vector, tide, distance_squared } = self.pull(simd, attempt, index, nodes);
                clearance = clearance
                    .min(distance_squared - (1.05 * own_range + attempt.range_of(attractor)).powi(2));
                (pulls, tides) = (pulls + vector, tides + tide);
                strongest = strongest.max(tide);
            }
        }
        (nodes.rest_pull, nodes.rest) = (pulls.pack(), Part::new(nodes, tides, last(strongest)));
        nodes.rest_tail = tables.last_term(simd, pulls).length_squared();
        nodes.leeway = if clearance.simd_gt(0.0).all_true() { 0.05 * own_range } else { 0.0 };
        self.pulls += (self.attractors.len().saturating_sub(2) * NODES) as u64;
    }

    #[inline(always)]
    fn attract_by_second<S: Simd>(&mut self, simd: S, attempt: &Attempt, nodes: &mut Nodes) {
        let ([first, second], mut others) = (attempt.leaders, nodes.rest_pull.load(simd));
        nodes.second = Part::default();
        if second != first {
            let Pull { vector, tide, .. } = self.pull(simd, attempt, second, nodes);
            (others, nodes.second) = (others + vector, Part::new(nodes, tide, last(tide)));
            self.pulls += NODES as u64;
        }
        nodes.others_pull = others.pack();
    }

    #[inline(always)]
    fn attract_by_first<S: Simd>(&mut self, simd: S, attempt: &Attempt, nodes: &mut Nodes) {
        let Pull { vector, tide, .. } = self.pull(simd, attempt, attempt.leaders[0], nodes);
        nodes.first = Part::new(nodes, tide, last(tide));
        nodes.total_pull = (vector + nodes.others_pull.load(simd)).pack();
        nodes.scale = vector.length_squared().reduce_max();
        self.pulls += NODES as u64;
    }

    /// Notes the attractors that are near, and limits the step so that the nodes are no further apart than
    /// they are from any attractor. The error estimate cannot see a body between nodes.
    #[inline(always)]
    fn look_around<S: Simd>(&mut self, simd: S, attempt: &mut Attempt, nodes: &Nodes) {
        let rest_are_far =
            nodes.positions.get(NODES - 1).distance_squared(nodes.rest.from) < nodes.leeway.powi(2);
        let leaders = attempt.leaders.map(|index| index as usize);
        let count =
            if rest_are_far { 1 + usize::from(leaders[0] != leaders[1]) } else { self.attractors.len() };
        let (own_range, first_near) = (attempt.own_range(), self.near.len() as u32);
        for index in (0..count).map(|place| if rest_are_far { leaders[place] } else { place }) {
            let offsets = attempt.sky[index].load(simd) - nodes.positions.load(simd);
            let (attractor, squared) = (&self.attractors[index], offsets.length_squared());
            if squared.simd_lt((own_range + attempt.range_of(attractor)).powi(2)).any_true() {
                let Lanes { x, y, z } = offsets;
                let gaps = Lanes { x: later(x), y: later(y), z: later(z) } - offsets;
                // A distance that is lost in rounding must not bring the steps to a halt.
                let blur = 1e-26 * attempt.start.position.length_squared() + (1e3 * SOFTEST).powi(2);
                let coarseness = (gaps.length_squared() / (squared.min(later(squared)) + blur)).reduce_max();
                attempt.factor = attempt.factor.min(0.8 / coarseness.sqrt());
                if squared.simd_lt((MARGIN * (attractor.reach + attempt.radius)).powi(2)).any_true() {
                    self.near.push(index);
                }
            }
        }
        attempt.near = first_near..self.near.len() as u32;
    }
}

/// The value at each node's successor; the last node keeps its own.
#[inline(always)]
fn later<S: Simd>(values: f64x8<S>) -> f64x8<S> {
    values.slide::<1>(splat(values.simd, last(values)))
}
