//! One probe's step while it is being solved: when its sweeps have settled, and whether it is accurate.

use std::borrow::Cow;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8};
use glam::DVec3;

use super::collocation::{Curve, NODES, Tables, WIDEST_GAP, step_factor};
use super::window::Attractor;
use crate::sim::orbit::State;
use crate::sim::orbit::lanes::{Lanes, Packed, load};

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
pub const MARGIN: f64 = 1.5;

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
    /// Out: its part of the solver's list of attractors that are near.
    pub near: Range<u32>,
}

/// One probe's values at the nodes. A *tide* is `G M step² / distance³`.
#[derive(Clone, Copy, Default)]
pub struct Nodes {
    pub positions: Packed,
    pub total_pull: Packed,
    /// Of all but the first leader.
    pub others_pull: Packed,
    /// Of all but the two leaders.
    pub rest_pull: Packed,
    pub first: Part,
    pub second: Part,
    pub rest: Part,
    /// How far the last node may move from `rest.from` with none of the rest coming near.
    pub leeway: f64,
    /// The square of the first leader's pull, which tolerances are shares of.
    pub scale: f64,
    /// The square of the last term of `rest_pull`.
    pub rest_tail: f64,
    /// The square of the noise that rounding the positions makes in the pull.
    pub noise: f64,
    pub is_settled: bool,
}

/// What is known of a part of the pull.
#[derive(Clone, Copy, Default)]
pub struct Part {
    /// The last node when it was worked out.
    pub from: DVec3,
    /// The largest at any node.
    pub tide: f64,
    /// The largest of one attractor at the last node.
    pub strongest: f64,
    pub is_due: bool,
}

impl Part {
    #[inline(always)]
    pub fn new<S: Simd>(nodes: &Nodes, tides: f64x8<S>, strongest: f64) -> Self {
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

impl Attempt<'_> {
    /// An attractor can matter between nodes only if a node is within this plus [`Self::range_of`] of it.
    #[inline(always)]
    pub fn own_range(&self) -> f64 {
        MARGIN * self.radius + WIDEST_GAP * self.step * self.start.velocity.length()
    }

    #[inline(always)]
    pub fn range_of(&self, attractor: &Attractor) -> f64 {
        MARGIN * attractor.reach + WIDEST_GAP * self.step * attractor.top_speed
    }

    #[inline(always)]
    pub fn displaced<S: Simd>(&self, simd: S, tables: &Tables, pull: &Packed) -> Lanes<S> {
        let times = load(simd, tables.nodes) * self.step;
        let coasted = Lanes::splat(simd, self.start.position).plus_each(self.start.velocity, times);
        tables.to_displacements.apply(simd, pull, coasted)
    }

    /// Moves the probe by its pulls, and sees which of them that puts out of date.
    #[inline(always)]
    pub fn sweep<S: Simd>(&self, simd: S, tables: &Tables, nodes: &mut Nodes) {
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
    pub fn judge<S: Simd>(&mut self, simd: S, tables: &Tables, nodes: &Nodes, curve: &mut Curve) {
        *curve = Curve::through(simd, tables, &nodes.total_pull);
        let others_tail = tables.last_term(simd, nodes.others_pull.load(simd)).length_squared();
        let excess = (curve.tail_squared() / nodes.allowed(TOLERANCE))
            .max(others_tail / nodes.allowed(OTHERS_TOLERANCE));
        self.factor = if nodes.is_settled { step_factor(excess) } else { step_factor(excess).min(0.5) };
    }

    pub fn choose_leaders(&mut self, attractors: &[Attractor], last_node: DVec3) {
        let mut ranks = [(0.0, self.leaders[0]); 2];
        for (index, (attractor, sky)) in (0..).zip(attractors.iter().zip(&*self.sky)) {
            let own = (attractor.gm / sky.get(NODES - 1).distance(last_node).powi(3), index);
            if own.0 > ranks[0].0 {
                ranks = [own, ranks[0]];
            } else if own.0 > ranks[1].0 {
                ranks[1] = own;
            }
        }
        self.leaders = ranks.map(|(_, index)| index);
    }
}
