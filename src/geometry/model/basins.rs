//! Finds which parts of a closed surface hold liquid when it stands upright, and which are sealed in.
//!
//! Liquid is let rise around the model, creeping from vertex to vertex. A vertex that it reaches only after
//! rising above it lies in a basin. The basin's rim is the ridge between what drains in and what drains out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::solid::{SKEW, Solid};
use crate::geometry::topology::{Edge, Groups, Joints, edges_of, gather};
use crate::geometry::{Mesh, area_vector};

const MAX_BASINS: usize = 8;
/// A basin is a mere dent if it holds less than this share of the solid's volume, or of the largest basin.
const LEAST_SHARE: f64 = 0.01;
/// A face is a deck if its normal points up by at least this much.
const DECK_SLOPE: f64 = 0.8;
/// Heights are compared in whole steps, this many over the model, so that rounding leaves a flat rim flat.
const HEIGHT_STEPS: f64 = 1e6;

/// The label of the open sea. Basins are labelled from 1.
const OUTSIDE: u8 = 0;

pub struct Survey {
    /// The triangles that liquid can reach.
    pub skin: Vec<[u32; 3]>,
    pub sealed_voids: usize,
    /// The triangles that line each basin, largest basin first.
    pub linings: Vec<Vec<[u32; 3]>>,
}

pub fn survey(solid: &Solid) -> Survey {
    let mesh = solid.mesh();
    let ground = Ground::new(solid);
    let from_outside = || ground.undersides.iter().map(|&vertex| (vertex, OUTSIDE));
    let flood = ground.flood(from_outside());
    let (skin, sealed_voids) = leave_out_sealed(mesh, &flood);

    let pools = ground.pools(solid, &flood);
    let mut linings = vec![Vec::new(); pools.len()];
    if !pools.is_empty() {
        let from_pools =
            pools.iter().zip(1..).flat_map(|(pool, label)| pool.iter().map(move |&v| (v, label)));
        let drains = ground.flood(from_outside().chain(from_pools));
        let brims: Vec<u32> =
            pools.iter().map(|pool| flood[pool[0] as usize].map_or(0, |wet| wet.level)).collect();
        for (&triangle, label) in mesh.triangles.iter().zip(ground.label_triangles(mesh, &drains, &brims)) {
            if label != OUTSIDE {
                linings[usize::from(label) - 1].push(triangle);
            }
        }
    }
    Survey { skin, sealed_voids, linings }
}

/// When and from where liquid reached a vertex.
#[derive(Clone, Copy)]
struct Reached {
    level: u32,
    label: u8,
}

/// The vertices as a landscape.
struct Ground {
    heights: Vec<u32>,
    step: f64,
    /// Sorted; `first_path[v]` is where those from vertex v start.
    paths: Vec<Edge>,
    first_path: Vec<usize>,
    /// The low points that have nothing beneath them.
    undersides: Vec<u32>,
}

impl Ground {
    fn new(solid: &Solid) -> Self {
        let mesh = solid.mesh();
        let bounds = mesh.bounds();
        let step = bounds.size().y / HEIGHT_STEPS;
        let heights: Vec<u32> =
            mesh.vertices.iter().map(|v| ((v.y - bounds.min.y) / step).round() as u32).collect();
        let mut paths: Vec<Edge> = mesh.triangles.iter().copied().flat_map(edges_of).collect();

        // Liquid also passes between a low point that hangs in the air and the floor beneath it.
        let mut undersides = Vec::new();
        for vertex in hanging_points(mesh, &heights) {
            match solid.first_crossing(mesh.vertices[vertex as usize], SKEW * 0.01 - DVec3::Y, step) {
                None => undersides.push(vertex),
                Some(floor) if floor.leaving < 0 => {
                    let corners = mesh.triangles[floor.triangle as usize].into_iter();
                    let foot = corners.min_by_key(|&corner| heights[corner as usize]).unwrap_or(vertex);
                    paths.extend([[vertex, foot], [foot, vertex]]);
                }
                Some(_) => {}
            }
        }
        paths.par_sort_unstable();
        let mut first_path = vec![0; heights.len() + 1];
        paths.iter().for_each(|path| first_path[path[0] as usize + 1] += 1);
        (0..heights.len()).for_each(|vertex| first_path[vertex + 1] += first_path[vertex]);
        Self { heights, step, paths, first_path, undersides }
    }

    /// Spreads liquid from labelled vertices, always where it stands lowest.
    fn flood(&self, springs: impl Iterator<Item = (u32, u8)>) -> Vec<Option<Reached>> {
        let mut reached = vec![None; self.heights.len()];
        let mut front = BinaryHeap::new();
        let mut reach = |front: &mut BinaryHeap<_>, vertex: u32, level: u32, label: u8| {
            if reached[vertex as usize].is_none() {
                let level = level.max(self.heights[vertex as usize]);
                reached[vertex as usize] = Some(Reached { level, label });
                front.push(Reverse((level, label, vertex)));
            }
        };
        springs.for_each(|(vertex, label)| reach(&mut front, vertex, 0, label));
        while let Some(Reverse((level, label, vertex))) = front.pop() {
            let onward = &self.paths[self.first_path[vertex as usize]..self.first_path[vertex as usize + 1]];
            onward.iter().for_each(|&[_, next]| reach(&mut front, next, level, label));
        }
        reached
    }

    /// The vertices under the brim of each basin that is worth having, largest first.
    fn pools(&self, solid: &Solid, flood: &[Option<Reached>]) -> Vec<Vec<u32>> {
        let depth = |v: u32| flood[v as usize].map_or(0, |wet| wet.level - self.heights[v as usize]);
        let mut groups = Groups::new(flood.len());
        self.paths
            .iter()
            .filter(|path| path.iter().all(|&v| depth(v) > 0))
            .for_each(|&[a, b]| groups.merge(a, b));

        // A floor holds the liquid above it, and a ceiling takes that away again.
        let mut volumes = vec![0.0; flood.len()];
        for (&triangle, corners) in solid.mesh().triangles.iter().zip(solid.mesh().corners()) {
            if let Some(wet) = triangle.into_iter().find(|&vertex| depth(vertex) > 0) {
                let mean_depth = f64::from(triangle.map(depth).iter().sum::<u32>()) * self.step / 3.0;
                volumes[groups.of(wet) as usize] += area_vector(corners).y * mean_depth;
            }
        }
        let least = LEAST_SHARE * volumes.iter().copied().fold(solid.whole().volume, f64::max);
        let mut pools = gather((0..flood.len() as u32).filter(|&v| depth(v) > 0).map(|v| (groups.of(v), v)));
        pools.retain(|pool| volumes[pool[0] as usize] > least);
        pools.sort_by(|a, b| volumes[b[0] as usize].total_cmp(&volumes[a[0] as usize]));
        pools.truncate(MAX_BASINS);
        pools
    }

    /// A triangle drains where its lowest corner does. But a deck that can be walked from the outside belongs
    /// to the outside even if it slopes inward: the rim is then the edge of the hatch.
    fn label_triangles(&self, mesh: &Mesh, drains: &[Option<Reached>], brims: &[u32]) -> Vec<u8> {
        let corner = |v: u32| (self.heights[v as usize], drains[v as usize].map_or(OUTSIDE, |wet| wet.label));
        let sea = mesh.triangles.len() as u32;
        let mut decks = Groups::new(mesh.triangles.len() + 1);
        let (mut labels, mut walkable) = (Vec::new(), Vec::new());
        for (index, &triangle) in (0..).zip(&mesh.triangles) {
            let (height, label) = triangle.map(corner).into_iter().min().unwrap_or((0, OUTSIDE));
            let is_level = || area_vector(mesh.corners_of(triangle)).normalize_or_zero().y > DECK_SLOPE;
            if label == OUTSIDE {
                decks.merge(index, sea);
            }
            walkable.push(label == OUTSIDE || (height >= brims[usize::from(label) - 1] && is_level()));
            labels.push(label);
        }
        for [a, b] in Joints::new(&mesh.triangles).pairs() {
            if walkable[a.triangle as usize] && walkable[b.triangle as usize] {
                decks.merge(a.triangle, b.triangle);
            }
        }
        let sea = decks.of(sea);
        (0..).zip(labels).map(|(index, label)| if decks.of(index) == sea { OUTSIDE } else { label }).collect()
    }
}

/// The vertices with no lower neighbour and with air under them.
fn hanging_points(mesh: &Mesh, heights: &[u32]) -> Vec<u32> {
    let mut is_low = vec![true; heights.len()];
    for [from, to] in mesh.triangles.iter().copied().flat_map(edges_of) {
        is_low[from as usize] &= heights[from as usize] <= heights[to as usize];
    }
    // Weighted by angle, the normals around a vertex tell its two sides apart exactly.
    let mut upward = vec![0.0; heights.len()];
    for &[a, b, c] in &mesh.triangles {
        for turned in
            [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter(|turned| is_low[turned[0] as usize])
        {
            let corners @ [at, next, last] = mesh.corners_of(turned);
            if let Some(normal) = area_vector(corners).try_normalize() {
                upward[turned[0] as usize] += normal.y * (next - at).angle_between(last - at);
            }
        }
    }
    (0..heights.len() as u32).filter(|&vertex| upward[vertex as usize] < 0.0).collect()
}

/// The triangles outside the shells that liquid never reaches, and how many of those shells are voids.
fn leave_out_sealed(mesh: &Mesh, flood: &[Option<Reached>]) -> (Vec<[u32; 3]>, usize) {
    let (skin, sealed): (Vec<_>, Vec<_>) =
        mesh.triangles.iter().partition(|t| flood[t[0] as usize].is_some());
    let mut shells = Groups::new(flood.len());
    sealed.iter().copied().flat_map(edges_of).for_each(|[from, to]| shells.merge(from, to));
    let volume = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners_of(triangle);
        a.dot(b.cross(c))
    };
    let shells = gather(sealed.iter().map(|triangle| (shells.of(triangle[0]), volume(triangle))));
    (skin, shells.iter().filter(|shell| shell.iter().sum::<f64>() < 0.0).count())
}
