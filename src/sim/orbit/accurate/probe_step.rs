//! Solves one step of one probe against the known paths of the massive bodies.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f64x8};

use super::collocation::{CONTRACTION, Curve, NODES, TABLES, Tables, WIDEST_GAP, step_factor};
use super::window::Attractor;
use crate::sim::orbit::State;
use crate::sim::orbit::lanes::{Lanes, Packed, load, splat};

/// The size allowed to a curve's last terms, over the dominant pull.
const TOLERANCE: f64 = 3e-7;
/// The sweeps stop when the next would change the pull by less than this share.
const CONVERGED: f64 = 1e-11;
/// Sweeps with the dominant body alone between two sweeps with all.
const CHEAP_SWEEPS: u32 = 2;
const MOST_SWEEPS: u32 = 30;

#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub attractors: &'a [Attractor],
    pub sky: &'a [Packed],
    /// The attractor whose pull changes most with the probe's position.
    pub dominant: usize,
    pub start: State,
    pub radius: f64,
    pub step: f64,
}

pub struct Verdict {
    /// What the step should have been multiplied by.
    pub factor: f64,
    /// At the end of the step.
    pub dominant: usize,
    pub pulls: u64,
}

/// A pull at the nodes, with `G M step² / distance³`.
#[derive(Clone, Copy)]
struct Pull<S: Simd> {
    vector: Lanes<S>,
    tide: f64x8<S>,
}

impl Problem<'_> {
    /// Fills in the curve, and the attractors whose surface or sphere of influence the probe may reach.
    pub fn solve(&self, level: Level, curve: &mut Curve, near: &mut Vec<usize>) -> Verdict {
        near.clear();
        if self.attractors.is_empty() {
            *curve = Curve::default();
            return Verdict { factor: step_factor(0.0), dominant: 0, pulls: NODES as u64 };
        }
        dispatch!(level, simd => self.iterate(simd, &TABLES, curve, near))
    }

    #[inline(always)]
    fn iterate<S: Simd>(
        &self,
        simd: S,
        tables: &Tables,
        curve: &mut Curve,
        near: &mut Vec<usize>,
    ) -> Verdict {
        let times = load(simd, tables.nodes) * self.step;
        let coasted = Lanes::splat(simd, self.start.position).plus_each(self.start.velocity, times);
        let nothing = Pull { vector: Lanes::zero(simd), tide: splat(simd, 0.0) };
        let (mut positions, mut rest) = (coasted, nothing);
        let mut main = self.add_pull(simd, nothing, self.dominant, positions);
        let mut total = main.vector.pack();
        let (mut evaluated, mut rest_is_settled, mut is_settled) = (1, false, false);
        let (mut scale_squared, mut noise_squared) = (0.0, 0.0);
        for sweep in 2..=MOST_SWEEPS {
            positions = tables.to_displacements.apply(simd, &total, coasted);
            main = self.add_pull(simd, nothing, self.dominant, positions);
            let is_full = !rest_is_settled && sweep % (CHEAP_SWEEPS + 1) == 0;
            if is_full {
                rest = nothing;
                for index in (0..self.attractors.len()).filter(|&index| index != self.dominant) {
                    rest = self.add_pull(simd, rest, index, positions);
                }
                scale_squared = main.vector.length_squared().reduce_max();
                // Rounding the positions makes this much noise in the pull.
                let noise = (main.tide + rest.tide).reduce_max() * 16.0 * f64::EPSILON;
                noise_squared = noise * noise * self.start.position.length_squared();
            }
            evaluated += if is_full { self.attractors.len() } else { 1 };
            let (old, new) = (total.load(simd), main.vector + rest.vector);
            total = new.pack();
            if is_full || rest_is_settled {
                let change = (new - old).length_squared().reduce_max() * (CONTRACTION * CONTRACTION);
                let allowed = CONVERGED * CONVERGED * scale_squared + noise_squared;
                rest_is_settled |= (rest.tide * rest.tide * change).simd_le(allowed).all_true();
                is_settled = rest_is_settled && (main.tide * main.tide * change).simd_le(allowed).all_true();
                if is_settled {
                    break;
                }
            }
        }
        *curve = Curve::through(simd, tables, &total);
        let mut factor =
            step_factor(curve.tail_squared() / (TOLERANCE * TOLERANCE * scale_squared + noise_squared));
        factor =
            factor.min(self.look_around(simd, positions, near)).min(if is_settled { factor } else { 0.5 });
        let has_rival = rest.tide[NODES - 1] > main.tide[NODES - 1];
        let dominant = if has_rival { self.dominant_at_end(&positions.pack()) } else { self.dominant };
        Verdict { factor, dominant, pulls: (evaluated * NODES) as u64 }
    }

    #[inline(always)]
    fn add_pull<S: Simd>(&self, simd: S, sum: Pull<S>, index: usize, positions: Lanes<S>) -> Pull<S> {
        let offset = self.sky[index].load(simd) - positions;
        let tide = offset.over_length_cubed(self.attractors[index].gm * self.step * self.step);
        Pull { vector: sum.vector.plus(offset, tide), tide: sum.tide + tide }
    }

    /// Notes the attractors that are near, and gives the factor on the step at which the nodes are no
    /// further apart than they are from any attractor. The error estimate cannot see a body between nodes.
    #[inline(always)]
    fn look_around<S: Simd>(&self, simd: S, positions: Lanes<S>, near: &mut Vec<usize>) -> f64 {
        let own_speed = self.start.velocity.length();
        let mut factor = f64::INFINITY;
        for (index, (attractor, sky)) in self.attractors.iter().zip(self.sky).enumerate() {
            let offsets = sky.load(simd) - positions;
            let squared = offsets.length_squared();
            let reach = 1.5 * (attractor.reach + self.radius);
            let stride = WIDEST_GAP * self.step * (own_speed + attractor.top_speed) * 1.25;
            if squared.simd_lt(reach.max(stride).powi(2)).any_true() {
                let Lanes { x, y, z } = offsets;
                let next = Lanes { x: later(x), y: later(y), z: later(z) };
                let coarseness = (next - offsets).length_squared() / squared.min(later(squared));
                factor = factor.min(0.8 / coarseness.reduce_max().sqrt());
                if squared.simd_lt(reach * reach).any_true() {
                    near.push(index);
                }
            }
        }
        factor
    }

    fn dominant_at_end(&self, positions: &Packed) -> usize {
        let distance = |index: usize| self.sky[index].get(NODES - 1).distance(positions.get(NODES - 1));
        let tide = |index: usize| self.attractors[index].gm / distance(index).powi(3);
        (0..self.attractors.len()).max_by(|&a, &b| tide(a).total_cmp(&tide(b))).unwrap_or(0)
    }
}

/// The value at each node's successor; the last node keeps its own.
#[inline(always)]
fn later<S: Simd>(values: f64x8<S>) -> f64x8<S> {
    values.slide::<1>(splat(values.simd, values[NODES - 1]))
}
