//! How triangles join: shared edges, open edges and connected groups.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// From one vertex to another.
pub(super) type Edge = [u32; 2];

pub(super) fn edges_of([a, b, c]: [u32; 3]) -> [Edge; 3] {
    [[a, b], [b, c], [c, a]]
}

pub(super) fn flipped([a, b, c]: [u32; 3]) -> [u32; 3] {
    [a, c, b]
}

/// The same for both directions of an edge.
pub(super) fn edge_key([from, to]: Edge) -> u64 {
    u64::from(from.min(to)) << 32 | u64::from(from.max(to))
}

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub edge: Edge,
    pub triangle: u32,
}

/// The sides of all triangles, gathered by edge.
pub(super) struct Joints(Vec<Side>);

impl Joints {
    pub fn new(triangles: &[[u32; 3]]) -> Self {
        let sides_of = |(&corners, triangle)| edges_of(corners).map(|edge| Side { edge, triangle });
        let mut sides: Vec<Side> = triangles.iter().zip(0..).flat_map(sides_of).collect();
        sides.par_sort_unstable_by_key(|side| (edge_key(side.edge), side.triangle));
        Self(sides)
    }

    /// For each edge, the sides that meet in it.
    pub fn all(&self) -> impl Iterator<Item = &[Side]> {
        self.0.chunk_by(|a, b| edge_key(a.edge) == edge_key(b.edge))
    }

    /// The edges where just two triangles meet, as all do on a clean surface.
    pub fn pairs(&self) -> impl Iterator<Item = [Side; 2]> {
        self.all().filter_map(|sides| sides.try_into().ok())
    }

    /// The edges that no closed surface has, whichever way its triangles wind.
    pub fn odd(&self) -> impl Iterator<Item = &[Side]> {
        self.all().filter(|sides| sides.len() % 2 == 1)
    }
}

/// The edges that are left when each cancels one that runs the other way.
pub(super) fn unmatched(edges: impl Iterator<Item = Edge>) -> Vec<Edge> {
    let mut edges: Vec<Edge> = edges.collect();
    edges.sort_unstable_by_key(|&edge| edge_key(edge));
    let mut left = Vec::new();
    for same in edges.chunk_by(|&a, &b| edge_key(a) == edge_key(b)) {
        let [from, to] = same[0];
        let surplus: isize = same.iter().map(|edge| if edge[0] == from { 1 } else { -1 }).sum();
        let edge = if surplus > 0 { [from, to] } else { [to, from] };
        left.extend(std::iter::repeat_n(edge, surplus.unsigned_abs()));
    }
    left
}

/// The outline of some triangles; none if they are closed.
pub(super) fn outline(triangles: &[[u32; 3]]) -> Vec<Edge> {
    unmatched(triangles.iter().copied().flat_map(edges_of))
}

/// Strings the edges of an outline into loops of vertices, none of which visits a vertex twice.
pub(super) fn loops(outline: Vec<Edge>) -> Vec<Vec<u32>> {
    let mut onward = FxHashMap::<u32, Vec<u32>>::default();
    outline.iter().for_each(|&[from, to]| onward.entry(from).or_default().push(to));
    let mut found = Vec::new();
    for [start, _] in outline {
        let mut path = vec![start];
        let mut place_of = FxHashMap::from_iter([(start, 0)]);
        while let Some(next) = path.last().and_then(|last| onward.get_mut(last)?.pop()) {
            if let Some(&place) = place_of.get(&next) {
                let closed = path.split_off(place);
                closed.iter().for_each(|vertex| _ = place_of.remove(vertex));
                found.push(closed);
            }
            place_of.insert(next, path.len());
            path.push(next);
        }
    }
    found
}

/// Numbers from 0, merged into ever larger groups. A group goes by its least member.
pub(super) struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn of(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub fn merge(&mut self, a: u32, b: u32) {
        let (a, b) = (self.of(a), self.of(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// Gathers items that have the same key, in the order in which the keys first come.
pub(super) fn gather<T>(items: impl IntoIterator<Item = (u32, T)>) -> Vec<Vec<T>> {
    let mut place_of = FxHashMap::default();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for (key, item) in items {
        let place = *place_of.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(item);
    }
    groups
}
