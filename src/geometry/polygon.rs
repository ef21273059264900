//! Flat polygons: splitting them by a plane, and into triangles.

use glam::DVec3;

use super::{Mesh, Plane, area_vector};

/// The parts of a convex polygon below and above a plane. Corners within `tolerance` count as on it, and a
/// polygon that lies in the plane goes below.
pub(super) fn split(polygon: &[DVec3], plane: Plane, tolerance: f64) -> [Vec<DVec3>; 2] {
    let height = |point| Some(plane.height_of(point)).filter(|h| h.abs() > tolerance).unwrap_or(0.0);
    if polygon.iter().all(|&corner| height(corner) <= 0.0) {
        return [polygon.to_vec(), Vec::new()];
    }
    if polygon.iter().all(|&corner| height(corner) >= 0.0) {
        return [Vec::new(), polygon.to_vec()];
    }
    let (mut below, mut above) = (Vec::new(), Vec::new());
    for (from, to) in ring(polygon) {
        let (start, end) = (height(from), height(to));
        if start <= 0.0 {
            below.push(from);
        }
        if start >= 0.0 {
            above.push(from);
        }
        if start * end < 0.0 {
            let crossing = from + (to - from) * (start / (start - end));
            below.push(crossing);
            above.push(crossing);
        }
    }
    [below, above]
}

/// Each corner with the next, and the last with the first.
pub(super) fn ring<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The triangles from a polygon's first corner to each of its far edges.
pub(super) fn fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 3]> {
    corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]])
}

impl Mesh {
    /// Triangles that fill a loop of this mesh's vertices and wind as it does. The loop may be concave or
    /// bent. Whatever its shape, the triangles' outline is exactly the loop.
    pub fn fill_polygon(&self, corners: &[u32]) -> Vec<[u32; 3]> {
        let area = |triangle: [u32; 3]| area_vector(self.corners_of(triangle));
        let normal = fan(corners).map(area).sum::<DVec3>().try_normalize();
        let Some(normal) = normal.filter(|normal| fan(corners).any(|t| area(t).dot(*normal) < 0.0)) else {
            return fan(corners).collect();
        };
        let (u, v) = normal.any_orthonormal_pair();
        let flat = corners.iter().map(|&corner| self.vertices[corner as usize]).map(|p| [p.dot(u), p.dot(v)]);
        let mut ears: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(flat, &[], &mut ears);

        // Corners in the loop's order wind as the loop does. Ear clipping skips corners on a straight edge,
        // and gives up on a loop that crosses itself: what it leaves open is fanned.
        let mut triangles: Vec<[u32; 3]> = ears.as_chunks().0.to_vec();
        triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());
        let places: Vec<u32> = (0..corners.len() as u32).collect();
        let wanted = ring(&places).map(|(from, to)| [from, to]);
        let given = triangles.iter().flat_map(|&[a, b, c]| [[b, a], [c, b], [a, c]]);
        let gaps = super::topology::loops(super::topology::unmatched(wanted.chain(given)));
        triangles.extend(gaps.iter().flat_map(|gap| fan(gap)));
        triangles.into_iter().map(|triangle| triangle.map(|place| corners[place as usize])).collect()
    }
}
