//! Where the massive bodies are at the nodes of a probe's step.
//!
//! Probes' steps start and end on a grid of the window, so that many take the same step, and this is
//! worked out once for all of them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};

use super::collocation::{Basis, NODES, TABLES};
use super::window::{Step, Window};
use crate::sim::orbit::lanes::{Lanes, Packed, load, splat};

/// For each member, its positions at the nodes.
type Sky = Vec<Packed>;

/// Steps from one line to another of a grid of this many parts are remembered.
const GRID: usize = 128;
/// No more are remembered once a window has this many bytes of them.
const MOST_BYTES: usize = 16 << 20;

type Row<T> = Box<[OnceLock<T>]>;

/// By the step's start, then by its end.
#[derive(Debug, Default)]
pub struct Skies {
    by_start: OnceLock<Row<Row<Sky>>>,
    bytes: AtomicUsize,
}

impl Skies {
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    #[inline]
    fn slot(&self, shares: &Range<f64>) -> Option<&OnceLock<Sky>> {
        fn row<T>() -> Row<T> {
            (0..=GRID).map(|_| OnceLock::new()).collect()
        }
        let line = |share: f64| {
            Some((share * GRID as f64) as u32).filter(|&line| f64::from(line) == share * GRID as f64)
        };
        let (start, end) = (line(shares.start)? as usize, line(shares.end)? as usize);
        let slot = &self.by_start.get_or_init(row)[start].get_or_init(row)[end];
        (slot.get().is_some() || self.bytes() < MOST_BYTES).then_some(slot)
    }
}

/// The share at which a step from `from` ends: at most `wanted` further on, and on a grid of about an
/// eighth of that.
#[inline]
pub fn step_end(from: f64, wanted: f64) -> f64 {
    let power_of_two = f64::from_bits(wanted.to_bits() & f64::INFINITY.to_bits());
    let is_shared = power_of_two * GRID as f64 >= 2.0;
    let cell = (0.125 * power_of_two).max(if is_shared { 1.0 / GRID as f64 } else { 0.0 });
    let left = 1.0 - from;
    if left <= wanted {
        return 1.0;
    }
    // Two equal steps are better than a whole one and a scrap.
    let wanted = if left < 1.6 * wanted { 0.6 * left } else { wanted };
    // The inverse of a power of two, without the wait for a division.
    let per_cell = f64::from_bits(2 * 1f64.to_bits() - cell.to_bits());
    ((from + wanted) * per_cell) as i64 as f64 * cell
}

impl Window {
    /// The sky of the step over `shares`, remembered if it is worth `sharing`.
    #[inline]
    pub fn sky(&self, shares: Range<f64>, sharing: bool) -> Cow<'_, [Packed]> {
        let make = || dispatch!(Level::new(), simd => self.make_sky(simd, &shares));
        let Some(slot) = sharing.then(|| self.skies.slot(&shares)).flatten() else { return make().into() };
        let remember = || {
            self.skies.bytes.fetch_add(self.attractors.len() * size_of::<Packed>(), Relaxed);
            make()
        };
        slot.get_or_init(remember).into()
    }

    #[inline(always)]
    fn make_sky<S: Simd>(&self, simd: S, shares: &Range<f64>) -> Sky {
        let mut sky = vec![Packed::default(); self.attractors.len()];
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
                let moved =
                    track.curve.combine(Lanes::splat(simd, track.start.velocity) * times, &basis.twice);
                let (new, old) = (moved + Lanes::splat(simd, track.start.position), positions.load(simd));
                let (x, y, z) =
                    (later.select(new.x, old.x), later.select(new.y, old.y), later.select(new.z, old.z));
                *positions = Lanes { x, y, z }.pack();
            }
        }
        sky
    }
}
