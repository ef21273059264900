//! Where the massive bodies are at the nodes of a probe's step.
//!
//! Probes step by halves, quarters, eighths and so on of a window, so that many take the same step, and
//! this is worked out once for all of them.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::collocation::{Basis, NODES, TABLES};
use super::window::{Step, Window};
use crate::sim::orbit::lanes::{Lanes, Packed, load, splat};

/// For each member, its positions at the nodes.
pub type Sky = Vec<Packed>;

/// Steps down to this share of a window are remembered.
const FINEST_SHARED: usize = 64;

pub fn empty_store(members: usize) -> Box<[OnceLock<Sky>]> {
    let slots = if members <= 256 { 2 * FINEST_SHARED } else { 8 };
    (0..slots).map(|_| OnceLock::new()).collect()
}

impl Window {
    /// The sky of the step over `shares`. One that is not remembered is left in `scratch`.
    #[inline]
    pub fn sky<'a>(&'a self, shares: Range<f64>, scratch: &'a mut Sky) -> &'a [Packed] {
        let fill = |sky: &mut Sky| dispatch!(Level::new(), simd => self.fill_sky(simd, &shares, sky));
        let Some(slot) = slot_of(&shares).and_then(|slot| self.skies.get(slot)) else {
            fill(scratch);
            return scratch;
        };
        slot.get_or_init(|| {
            let mut sky = Sky::new();
            fill(&mut sky);
            sky
        })
    }

    #[inline(always)]
    fn fill_sky<S: Simd>(&self, simd: S, shares: &Range<f64>, sky: &mut Sky) {
        sky.resize(self.attractors.len(), Packed::default());
        let (from, length) = (shares.start * self.length, (shares.end - shares.start) * self.length);
        let elapsed = load(simd, TABLES.nodes) * length;
        let mut done = None;
        for node in 0..NODES {
            let index = self.step_index(from + elapsed[node]);
            if done.replace(index) == Some(index) {
                continue;
            }
            // This step serves this node and the later ones, until a later step takes over.
            let later = load(simd, TABLES.nodes).simd_ge(TABLES.nodes[node]);
            let Step { offset, duration, .. } = self.steps[index];
            let times = elapsed + (from - offset);
            let basis = Basis::new(times * duration.recip(), splat(simd, 1.0));
            for (positions, track) in sky.iter_mut().zip(self.tracks_of(index)) {
                let mut moved = Lanes::zero(simd).plus_each(track.start.velocity, times);
                for degree in 0..NODES {
                    moved = moved.plus_each(track.curve.0.get(degree), basis.twice[degree]);
                }
                let (new, old) = (moved + Lanes::splat(simd, track.start.position), positions.load(simd));
                let (x, y, z) =
                    (later.select(new.x, old.x), later.select(new.y, old.y), later.select(new.z, old.z));
                *positions = Lanes { x, y, z }.pack();
            }
        }
    }
}

/// Numbers the whole window 1, its halves 2 and 3, its quarters 4 to 7, and so on.
#[inline]
fn slot_of(shares: &Range<f64>) -> Option<usize> {
    let parts = (shares.end - shares.start).recip();
    let (whole_parts, part) = (parts as u32, (shares.start * parts) as u32);
    let is_cell = whole_parts.is_power_of_two()
        && f64::from(whole_parts) == parts
        && f64::from(part) == shares.start * parts
        && f64::from(part + 1) == shares.end * parts;
    is_cell.then_some(whole_parts as usize + part as usize)
}
