//! The pulls of the massive bodies on each other, summed directly.

use fearless_simd::{Level, Simd, dispatch};
use glam::DVec3;
use rayon::prelude::*;

use crate::sim::orbit::lanes::{LANES, Lanes, Packed, load};
use crate::sim::orbit::system::System;

/// The rows of a large system are dealt into this many hands, however many threads there are, so that
/// the order of every sum is fixed.
const HANDS: usize = 16;
/// Fewer groups than this are not worth a second thread.
const PARALLEL_GROUPS: usize = 32;

/// Eight bodies. Missing ones have no mass.
#[derive(Clone, Copy, Default)]
struct Group {
    positions: Packed,
    gm: [f64; LANES],
}

/// One for each member.
pub fn accelerations(system: &System) -> Vec<DVec3> {
    let count = system.members.len();
    let mut groups = vec![Group::default(); count.div_ceil(LANES)];
    for (index, (member, state)) in system.members.iter().zip(&system.states).enumerate() {
        groups[index / LANES].positions.set(index % LANES, state.position);
        groups[index / LANES].gm[index % LANES] = member.gm;
    }
    let hands = if groups.len() < PARALLEL_GROUPS { 1 } else { HANDS };
    let play = |hand: usize| {
        let mut sums = vec![Packed::default(); groups.len()];
        for body in (hand..count).step_by(hands) {
            let first = body / LANES;
            dispatch!(Level::new(), simd => add_row(simd, body % LANES, &groups[first..], &mut sums[first..]));
        }
        sums
    };
    let sums: Vec<_> =
        if hands == 1 { vec![play(0)] } else { (0..hands).into_par_iter().map(play).collect() };
    (0..count).map(|body| sums.iter().map(|sums| sums[body / LANES].get(body % LANES)).sum()).collect()
}

/// Adds the pulls on one body of the first group, and its own pull on the bodies of the later groups.
#[inline(always)]
fn add_row<S: Simd>(simd: S, lane: usize, groups: &[Group], sums: &mut [Packed]) {
    let (position, gm) = (Lanes::splat(simd, groups[0].positions.get(lane)), groups[0].gm[lane]);
    let offsets = groups[0].positions.load(simd) - position;
    let mut own = Lanes::zero(simd).plus(offsets, offsets.over_length_cubed(1.0) * load(simd, groups[0].gm));
    for (group, sum) in groups[1..].iter().zip(&mut sums[1..]) {
        let offsets = group.positions.load(simd) - position;
        let strength = offsets.over_length_cubed(1.0);
        own = own.plus(offsets, strength * load(simd, group.gm));
        *sum = sum.load(simd).plus(offsets, strength * -gm).pack();
    }
    sums[0].set(lane, sums[0].get(lane) + own.sum());
}
