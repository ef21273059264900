//! Joins triangles that should share their corners, and drops those that are there twice.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{RepairError, Work};
use crate::geometry::polygon::fan;
use crate::geometry::solid::Solid;
use crate::geometry::topology::{Edge, Groups, Joints, edge_key, edges_of};
use crate::geometry::{Bounds, Mesh};

/// The mesh with one vertex for each distinct position.
pub fn exactly(mesh: &Mesh) -> Mesh {
    let mut first_at = FxHashMap::default();
    let same: Vec<u32> = (0..)
        .zip(&mesh.vertices)
        // Adding zero turns -0 into 0. Swapping the bytes moves the digits that vary to where the hash wants them.
        .map(|(index, &at)| {
            *first_at.entry((at + 0.0).to_array().map(|x| x.to_bits().swap_bytes())).or_insert(index)
        })
        .collect();
    let triangles = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| same[vertex as usize]));
    mesh.with_triangles(triangles.filter(has_three_corners))
}

fn has_three_corners(&[a, b, c]: &[u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Drops repeated triangles and says how many. They stay if they are the faces where two solids touch.
pub fn drop_duplicates(mesh: &mut Mesh, joints: &mut Joints) -> usize {
    let mut seen = FxHashSet::default();
    let mut single = mesh.triangles.clone();
    single.retain(|&(mut corners)| {
        corners.sort_unstable();
        seen.insert(corners)
    });
    let dropped = mesh.triangles.len() - single.len();
    if dropped == 0 {
        return 0;
    }
    let single_joints = Joints::new(&single);
    let all_doubled = dropped >= single.len();
    if !all_doubled && single_joints.odd().count() > joints.odd().count() {
        return 0;
    }
    (mesh.triangles, *joints) = (single, single_joints);
    dropped
}

/// Closes cracks up to `gap` wide: where vertices nearly meet, and where one lies on another triangle's
/// edge. Says how many vertices were joined.
pub fn stitch(mesh: &mut Mesh, joints: &mut Joints, gap: f64, work: &Work) -> Result<usize, RepairError> {
    let mut joined = 0;
    for stage in [join_vertices, split_edges] {
        let open: Vec<Edge> = joints.odd().map(|sides| sides[0].edge).collect();
        if open.is_empty() {
            break;
        }
        let count = stage(mesh, &open, &Ends::new(mesh, &open), gap, work)?;
        if count > 0 {
            *joints = Joints::new(&mesh.triangles);
        }
        joined += count;
    }
    Ok(joined)
}

/// The vertices of the open edges, searchable by place.
struct Ends {
    vertices: Vec<u32>,
    points: Solid,
}

impl Ends {
    fn new(mesh: &Mesh, open: &[Edge]) -> Self {
        let mut vertices = open.concat();
        vertices.sort_unstable();
        vertices.dedup();
        let points = Solid::new(mesh.with_triangles(vertices.iter().map(|&vertex| [vertex; 3])));
        Self { vertices, points }
    }

    fn near(&self, bounds: Bounds, work: &Work) -> Result<Vec<(u32, DVec3)>, RepairError> {
        let mut found = Vec::new();
        self.points.near(bounds, |end, at| found.push((self.vertices[end as usize], at[0])));
        work.spend(found.len())?;
        Ok(found)
    }
}

fn join_vertices(
    mesh: &mut Mesh,
    _: &[Edge],
    ends: &Ends,
    gap: f64,
    work: &Work,
) -> Result<usize, RepairError> {
    let mut same = Groups::new(mesh.vertices.len());
    for &vertex in &ends.vertices {
        let at = mesh.vertices[vertex as usize];
        // Only a group's first vertex gathers others, so that a row of near vertices doesn't shrink to one.
        if same.of(vertex) != vertex {
            continue;
        }
        for (other, other_at) in ends.near(Bounds::of([at]).grown(gap), work)? {
            if other > vertex && same.of(other) == other && at.distance(other_at) <= gap {
                same.merge(vertex, other);
            }
        }
    }
    mesh.triangles.iter_mut().flatten().for_each(|vertex| *vertex = same.of(*vertex));
    mesh.triangles.retain(has_three_corners);
    Ok(ends.vertices.iter().filter(|&&vertex| same.of(vertex) != vertex).count())
}

fn split_edges(
    mesh: &mut Mesh,
    open: &[Edge],
    ends: &Ends,
    gap: f64,
    work: &Work,
) -> Result<usize, RepairError> {
    // For each edge, the vertices on it, from its lower-numbered end.
    let mut stops = FxHashMap::<u64, Vec<u32>>::default();
    for &[a, b] in open {
        let [from, to] = [a.min(b), a.max(b)].map(|vertex| mesh.vertices[vertex as usize]);
        let along = |at: DVec3| (at - from).dot(to - from) / from.distance_squared(to);
        let mut on_edge = ends.near(Bounds::of([from, to]).grown(gap), work)?;
        on_edge.retain(|&(vertex, at)| {
            let share = along(at);
            vertex != a
                && vertex != b
                && 0.0 < share
                && share < 1.0
                && from.lerp(to, share).distance(at) <= gap
        });
        on_edge.sort_by(|a, b| along(a.1).total_cmp(&along(b.1)));
        if !on_edge.is_empty() {
            stops.insert(edge_key([a, b]), on_edge.into_iter().map(|(vertex, _)| vertex).collect());
        }
    }
    for triangle in std::mem::take(&mut mesh.triangles) {
        let mut corners = Vec::new();
        for [from, to] in edges_of(triangle) {
            corners.push(from);
            let start = corners.len();
            corners.extend(stops.get(&edge_key([from, to])).into_iter().flatten());
            if from > to {
                corners[start..].reverse();
            }
        }
        if corners.len() > 3 {
            // Fanning from a new middle vertex leaves no triangle flat along an edge.
            let middle = mesh.vertices.len() as u32;
            mesh.vertices.push(mesh.corners_of(triangle).iter().sum::<DVec3>() / 3.0);
            corners.push(corners[0]);
            corners.insert(0, middle);
        }
        mesh.triangles.extend(fan(&corners).filter(has_three_corners));
    }
    Ok(stops.values().map(Vec::len).sum())
}
