//! Solves steps of probes against the known paths of the massive bodies.
//!
//! Each sweep moves the probe by its pulls at the nodes and works the pulls out again. Most attractors
//! hardly notice the difference, so only the two that do are in every sweep.
//!
//! A sweep is one long chain of waiting for results, so several probes go through each stage together and
//! the processor overlaps them. No number passes from one probe to another.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8};
use glam::DVec3;

use super::collocation::{Curve, Guess, MOST_SWEEPS, NODES, TABLES, Tables, WIDEST_GAP, step_factor};
use super::window::Attractor;
use crate::sim::orbit::State;
use crate::sim::orbit::lanes::{Lanes, Packed, last, load, splat};

/// The size allowed to a curve's last terms, over the dominant pull. The error of a step is about its square.
const TOLERANCE: f64 = 1e-6;
/// The same for the other pulls. They may swing faster than the nodes can follow, and then the error is as
/// large as the terms.
const OTHERS_TOLERANCE: f64 = 5e-8;
/// The sweeps stop when the next would change the last node's pull by less than this share.
const CONVERGED: f64 = 1e-11;

/// Nor is there a point in going below this share of the last term of all but the leaders' pulls.
const ALIASING: f64 = 0.05;

/// The attractors whose pull changes most, and next most, with the probe's position. They may be the same.
pub type Leaders = [u32; 2];

/// Between nodes a probe comes at most this many times nearer than at them.
const MARGIN: f64 = 1.5;
/// How many probes go through a stage together.
const BATCH: usize = 16;

/// A step to be solved, and then what came of it.
pub struct Attempt<'a> {
    /// Which probe it is for, and which curve it replaces.
    pub index: usize,
    pub sky: Cow<'a, [Packed]>,
    pub start: State,
    pub radius: f64,
    pub step: f64,
    /// The length of the step that the probe's curve now holds; 0 if that is nothing to go by.
    pub last_step: f64,
    /// At the start of the step, and then at its end.
    pub leaders: Leaders,
    /// Out: what the step should have been multiplied by.
    pub factor: f64,
    /// Out: its part of [`Solver::near`].
    pub near: Range<u32>,
}

/// One probe's values at the nodes. A *tide* is `G M step² / distance³`.
#[derive(Clone, Copy, Default)]
struct Nodes {
    positions: Packed,
    total_pull: Packed,
    /// Of all but the first leader.
    others_pull: Packed,
    /// Of all but the two leaders.
    rest_pull: Packed,
    first: Part,
    second: Part,
    rest: Part,
    /// How far the last node may move from `rest.from` with none of the rest coming near.
    leeway: f64,
    /// The square of the first leader's pull, which tolerances are shares of.
    scale: f64,
    /// The square of the last term of `rest_pull`.
    rest_tail: f64,
    /// The square of the noise that rounding the positions makes in the pull.
    noise: f64,
    is_settled: bool,
}

/// What is known of a part of the pull.
#[derive(Clone, Copy, Default)]
struct Part {
    /// The last node when it was worked out.
    from: DVec3,
    /// The largest at any node.
    tide: f64,
    /// The largest of one attractor at the last node, and that attractor.
    strongest: (f64, u32),
    is_due: bool,
}

impl Part {
    #[inline(always)]
    fn new<S: Simd>(nodes: &Nodes, tides: f64x8<S>, strongest: (f64, u32)) -> Self {
        Self { from: nodes.positions.get(NODES - 1), tide: tides.reduce_max(), strongest, is_due: false }
    }

    /// The square of its error, now that the last node is here.
    #[inline(always)]
    fn error(&self, last_node: DVec3) -> f64 {
        last_node.distance_squared(self.from) * self.tide * self.tide
    }
}

impl Nodes {
    #[inline(always)]
    fn allowed(&self, share: f64) -> f64 {
        share * share * self.scale + self.noise
    }
}

struct Pull<S: Simd> {
    vector: Lanes<S>,
    tide: f64x8<S>,
    distance_squared: f64x8<S>,
}

pub struct Solver<'a> {
    attractors: &'a [Attractor],
    nodes: Vec<Nodes>,

    /// For each attempt of the last call, the attractors whose surface or sphere of influence it may reach.
    pub near: Vec<usize>,
    /// Pulls evaluated so far.
    pub pulls: u64,
}

impl<'a> Solver<'a> {
    pub fn new(attractors: &'a [Attractor]) -> Self {
        Self { attractors, nodes: Vec::new(), near: Vec::new(), pulls: 0 }
    }

    pub fn solve(&mut self, attempts: &mut [Attempt], curves: &mut [Curve]) {
        self.near.clear();
        if self.attractors.is_empty() {
            for attempt in attempts {
                (curves[attempt.index], attempt.factor) = (Curve::default(), step_factor(0.0));
            }
            return;
        }
        let mut nodes = std::mem::take(&mut self.nodes);
        nodes.resize(nodes.len().max(attempts.len().min(BATCH)), Nodes::default());
        for batch in attempts.chunks_mut(BATCH) {
            dispatch!(Level::new(), simd => self.solve_batch(simd, &TABLES, batch, &mut nodes, curves));
        }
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
        let (mut pulls, mut tides, mut strongest) = (Lanes::zero(simd), splat(simd, 0.0), (0.0, 0));
        let (own_range, mut clearance) = (attempt.own_range(), splat(simd, 1.0));
        for (index, attractor) in (0..).zip(self.attractors) {
            if (index != attempt.leaders[0]) & (index != attempt.leaders[1]) {
                let Pull { vector, tide, distance_squared } = self.pull(simd, attempt, index, nodes);
                clearance = clearance
                    .min(distance_squared - (1.05 * own_range + attempt.range_of(attractor)).powi(2));
                (pulls, tides) = (pulls + vector, tides + tide);
                strongest =
                    std::hint::select_unpredictable(last(tide) > strongest.0, (last(tide), index), strongest);
            }
        }
        (nodes.rest_pull, nodes.rest) = (pulls.pack(), Part::new(nodes, tides, strongest));
        nodes.rest_tail = tables.last_term(simd, pulls).length_squared();
        nodes.leeway = if clearance.simd_gt(0.0).all_true() { 0.05 * own_range } else { 0.0 };
        self.pulls += (self.attractors.len().saturating_sub(2) * NODES) as u64;
    }

    #[inline(always)]
    fn attract_by_second<S: Simd>(&mut self, simd: S, attempt: &Attempt, nodes: &mut Nodes) {
        let ([first, second], mut others) = (attempt.leaders, nodes.rest_pull.load(simd));
        nodes.second = Part { strongest: (0.0, second), ..Part::default() };
        if second != first {
            let Pull { vector, tide, .. } = self.pull(simd, attempt, second, nodes);
            (others, nodes.second) = (others + vector, Part::new(nodes, tide, (last(tide), second)));
            self.pulls += NODES as u64;
        }
        nodes.others_pull = others.pack();
    }

    #[inline(always)]
    fn attract_by_first<S: Simd>(&mut self, simd: S, attempt: &Attempt, nodes: &mut Nodes) {
        let Pull { vector, tide, .. } = self.pull(simd, attempt, attempt.leaders[0], nodes);
        nodes.first = Part::new(nodes, tide, (last(tide), attempt.leaders[0]));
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
        let leaders = [nodes.first.strongest.1, nodes.second.strongest.1].map(|index| index as usize);
        let count =
            if rest_are_far { 1 + usize::from(leaders[0] != leaders[1]) } else { self.attractors.len() };
        let (own_range, first_near) = (attempt.own_range(), self.near.len() as u32);
        for index in (0..count).map(|place| if rest_are_far { leaders[place] } else { place }) {
            let offsets = attempt.sky[index].load(simd) - nodes.positions.load(simd);
            let (attractor, squared) = (&self.attractors[index], offsets.length_squared());
            if squared.simd_lt((own_range + attempt.range_of(attractor)).powi(2)).any_true() {
                let Lanes { x, y, z } = offsets;
                let gaps = Lanes { x: later(x), y: later(y), z: later(z) } - offsets;
                let coarseness = (gaps.length_squared() / squared.min(later(squared))).reduce_max();
                attempt.factor = attempt.factor.min(0.8 / coarseness.sqrt());
                if squared.simd_lt((MARGIN * (attractor.reach + attempt.radius)).powi(2)).any_true() {
                    self.near.push(index);
                }
            }
        }
        attempt.near = first_near..self.near.len() as u32;
    }
}

impl Attempt<'_> {
    /// An attractor can matter between nodes only if a node is within this plus [`Self::range_of`] of it.
    #[inline(always)]
    fn own_range(&self) -> f64 {
        MARGIN * self.radius + WIDEST_GAP * self.step * self.start.velocity.length()
    }

    #[inline(always)]
    fn range_of(&self, attractor: &Attractor) -> f64 {
        MARGIN * attractor.reach + WIDEST_GAP * self.step * attractor.top_speed
    }

    #[inline(always)]
    fn displaced<S: Simd>(&self, simd: S, tables: &Tables, pull: &Packed) -> Lanes<S> {
        let times = load(simd, tables.nodes) * self.step;
        let coasted = Lanes::splat(simd, self.start.position).plus_each(self.start.velocity, times);
        tables.to_displacements.apply(simd, pull, coasted)
    }

    /// Moves the probe by its pulls, and sees which of them that puts out of date.
    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, tables: &Tables, nodes: &mut Nodes) {
        let positions = self.displaced(simd, tables, &nodes.total_pull);
        nodes.positions = positions.pack();
        let tide = nodes.first.tide + nodes.second.tide + nodes.rest.tide;
        nodes.noise = (tide * 16.0 * f64::EPSILON).powi(2) * self.start.position.length_squared();
        let allowed = nodes.allowed(CONVERGED) + ALIASING * ALIASING * nodes.rest_tail;
        let (first, rest) = (nodes.first.error(positions.last()), nodes.rest.error(positions.last()));
        // The rest wait until the leaders have brought the probe close to where it will be.
        nodes.rest.is_due = (rest > allowed) & (first < 1e4 * allowed);
        nodes.second.is_due = nodes.rest.is_due | (nodes.second.error(positions.last()) > allowed);
        nodes.is_settled = (first <= allowed) & !nodes.second.is_due;
    }

    #[inline(always)]
    fn judge<S: Simd>(&mut self, simd: S, tables: &Tables, nodes: &Nodes, curve: &mut Curve) {
        *curve = Curve::through(simd, tables, &nodes.total_pull);
        let others_tail = tables.last_term(simd, nodes.others_pull.load(simd)).length_squared();
        let excess = (curve.tail_squared() / nodes.allowed(TOLERANCE))
            .max(others_tail / nodes.allowed(OTHERS_TOLERANCE));
        self.factor = if nodes.is_settled { step_factor(excess) } else { step_factor(excess).min(0.5) };
        let mut ranks = [nodes.first.strongest, nodes.second.strongest, nodes.rest.strongest];
        for (upper, lower) in [(1, 2), (0, 1), (1, 2)] {
            if ranks[lower].0 > ranks[upper].0 {
                ranks.swap(upper, lower);
            }
        }
        self.leaders = [ranks[0].1, ranks[1].1];
    }
}

/// The value at each node's successor; the last node keeps its own.
#[inline(always)]
fn later<S: Simd>(values: f64x8<S>) -> f64x8<S> {
    values.slide::<1>(splat(values.simd, last(values)))
}
