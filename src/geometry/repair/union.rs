//! The boolean union of overlapping shells.
//!
//! Each triangle is split where other patches pass through it. A piece stays if it has solid on one side
//! only, which the winding number along one ray tells.

use glam::DVec3;
use rayon::prelude::*;

use super::{RepairError, Work, close, inner_point, weld};
use crate::geometry::polygon::{fan, ring, split};
use crate::geometry::solid::{SKEW, Solid};
use crate::geometry::topology::{Groups, Joints, gather};
use crate::geometry::{Bounds, Mesh, Plane, area_vector};

/// How many triangles vote on the fate of a region that nothing passes through.
const VOTERS: usize = 9;

/// A closed surface made of patches, none of which passes through itself.
pub struct Patches {
    pub mesh: Mesh,
    patch_of: Vec<u32>,
    largest: u32,
}

impl Patches {
    pub fn new(vertices: Vec<DVec3>, patches: impl IntoIterator<Item = Vec<[u32; 3]>>) -> Self {
        let (mut triangles, mut patch_of, mut largest) = (Vec::new(), Vec::new(), (0, 0));
        for (index, patch) in (0..).zip(patches) {
            largest = largest.max((patch.len(), index));
            patch_of.extend(std::iter::repeat_n(index, patch.len()));
            triangles.extend(patch);
        }
        Self { mesh: Mesh { vertices, triangles }, patch_of, largest: largest.1 }
    }
}

/// Which winding numbers mean solid.
#[derive(Clone, Copy)]
pub enum Inside {
    NonZero,
    Positive,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Keep,
    Turn,
    Drop,
}

type Segment = [DVec3; 2];

/// The surface of everything that is inside.
pub fn unite(patches: Patches, inside: Inside, work: &Work) -> Result<Mesh, RepairError> {
    let Patches { mesh, patch_of, largest } = patches;
    if patch_of.iter().all(|&patch| patch == largest) {
        return Ok(mesh.with_triangles(mesh.triangles.iter().copied()));
    }
    let overlaps = Overlaps { solid: Solid::new(mesh), patch_of, largest, inside, work };
    let seams = overlaps.seams()?;
    let mut fates = overlaps.fates_of_regions(&seams)?;
    let cut_up = seams.par_iter().map(|(triangle, seams)| overlaps.pieces(*triangle, seams));
    let mut pieces = Vec::new();
    for ((triangle, _), parts) in seams.iter().zip(cut_up.collect::<Result<Vec<_>, _>>()?) {
        if parts.iter().all(|(_, fate)| *fate == parts[0].1) {
            fates[*triangle as usize] = parts[0].1;
        } else {
            pieces.extend(parts);
        }
    }
    let mesh = overlaps.solid.into_mesh();
    if fates.iter().all(|&fate| fate == Fate::Keep) {
        return Ok(mesh.with_triangles(mesh.triangles.iter().copied()));
    }
    let pieces = pieces.iter().flat_map(|(polygon, fate)| fan(polygon).map(|corners| (corners, *fate)));
    let kept = mesh.corners().zip(fates).chain(pieces).filter_map(|([a, b, c], fate)| match fate {
        Fate::Keep => Some([a, b, c]),
        Fate::Turn => Some([a, c, b]),
        Fate::Drop => None,
    });
    let mut united = weld::exactly(&Mesh::from_corners(kept));
    let mut joints = Joints::new(&united.triangles);
    weld::stitch(&mut united, &mut joints, 3.0 * work.tolerance, work)?;
    close(&mut united);
    Ok(united.with_triangles(united.triangles.iter().copied()))
}

struct Overlaps<'a> {
    solid: Solid,
    patch_of: Vec<u32>,
    largest: u32,
    inside: Inside,
    work: &'a Work<'a>,
}

impl Overlaps<'_> {
    /// The triangles that other patches touch, each with the lines along which they do.
    fn seams(&self) -> Result<Vec<(u32, Vec<Segment>)>, RepairError> {
        let tolerance = self.work.tolerance;
        // The largest patch never searches: the others find it.
        let search = |triangle: u32| {
            let (patch, corners) = (self.patch_of[triangle as usize], self.solid.corners(triangle));
            let bounds = Bounds::of(corners).grown(tolerance);
            let (mut found, mut tests) = (Vec::new(), 0);
            self.solid.near(bounds, |other, &other_corners| {
                tests += 1;
                let other_patch = self.patch_of[other as usize];
                if other_patch != patch && Bounds::of(other_corners).overlaps(bounds) {
                    tests += 3;
                    found.extend(seam(corners, other_corners, tolerance).map(|seam| (triangle, seam)));
                    if other_patch == self.largest {
                        found.extend(seam(other_corners, corners, tolerance).map(|seam| (other, seam)));
                    }
                }
            });
            // A seam is kept in memory, so it costs far more than a test.
            self.work.spend(tests + 40 * found.len()).map(|()| found)
        };
        let searching = (0..self.patch_of.len() as u32).into_par_iter();
        let searching = searching.filter(|&triangle| self.patch_of[triangle as usize] != self.largest);
        let found = searching.map(search).collect::<Result<Vec<_>, _>>()?;
        let by_triangle = gather(found.into_iter().flatten().map(|seam| (seam.0, seam)));
        Ok(by_triangle
            .into_iter()
            .map(|seams| (seams[0].0, seams.iter().map(|seam| seam.1).collect()))
            .collect())
    }

    /// The fate of every triangle without a seam, and `Drop` for the rest. Neighbours share theirs.
    fn fates_of_regions(&self, seams: &[(u32, Vec<Segment>)]) -> Result<Vec<Fate>, RepairError> {
        let count = self.patch_of.len();
        let mut whole = vec![true; count];
        seams.iter().for_each(|(triangle, _)| whole[*triangle as usize] = false);
        let mut regions = Groups::new(count);
        for pair in Joints::new(&self.solid.mesh().triangles).pairs() {
            let [a, b] = pair.map(|side| side.triangle as usize);
            if whole[a] && whole[b] && self.patch_of[a] == self.patch_of[b] {
                regions.merge(a as u32, b as u32);
            }
        }
        let regions = gather((0..count as u32).filter(|&t| whole[t as usize]).map(|t| (regions.of(t), t)));
        let vote = |region: &Vec<u32>| {
            let mut tally = [(0.0, Fate::Drop), (0.0, Fate::Turn), (0.0, Fate::Keep)];
            for &triangle in region.iter().step_by(region.len().div_ceil(VOTERS)) {
                let corners = self.solid.corners(triangle);
                let fate = self.fate(triangle, inner_point(corners))?;
                // Slivers get no say, and no one large triangle decides alone.
                let weight = area_vector(corners).length().powf(0.1);
                tally.iter_mut().filter(|entry| entry.1 == fate).for_each(|entry| entry.0 += weight);
            }
            Ok(tally.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Fate::Keep, |entry| entry.1))
        };
        let mut fates = vec![Fate::Drop; count];
        let voted = regions.par_iter().map(vote).collect::<Result<Vec<_>, RepairError>>()?;
        for (region, fate) in regions.iter().zip(voted) {
            region.iter().for_each(|&triangle| fates[triangle as usize] = fate);
        }
        Ok(fates)
    }

    /// Splits a triangle into convex pieces that no seam crosses.
    fn pieces(&self, triangle: u32, seams: &[Segment]) -> Result<Vec<(Vec<DVec3>, Fate)>, RepairError> {
        let corners = self.solid.corners(triangle);
        let (normal, tolerance) = (area_vector(corners).normalize_or_zero(), self.work.tolerance);
        let mut waiting = vec![(corners.to_vec(), seams.to_vec())];
        let mut done = Vec::new();
        while let Some((polygon, mut seams)) = waiting.pop() {
            self.work.spend(seams.len() + polygon.len())?;
            if seams.is_empty() {
                let middle = polygon.iter().sum::<DVec3>() / polygon.len() as f64;
                let point = inner_point([middle, middle.lerp(polygon[0], 0.1), middle.lerp(polygon[1], 0.1)]);
                done.push((polygon, self.fate(triangle, point)?));
                continue;
            }
            let [from, to] = seams.swap_remove(seams.len() / 2);
            let knife = Plane::through(from, normal.cross(to - from).normalize_or_zero());
            for (part, side) in split(&polygon, knife, tolerance).into_iter().zip([1.0, -1.0]) {
                if !part.is_empty() {
                    let edge = Plane { normal: knife.normal * side, offset: knife.offset * side };
                    let reaches_in =
                        |seam: &&Segment| seam.iter().any(|&end| edge.height_of(end) < -tolerance);
                    let within =
                        seams.iter().filter(reaches_in).filter_map(|&seam| below(seam, edge, tolerance));
                    waiting.push((part, within.collect()));
                }
            }
        }
        Ok(done)
    }

    /// What becomes of a triangle around one of its points.
    fn fate(&self, triangle: u32, point: DVec3) -> Result<Fate, RepairError> {
        let Some(normal) = area_vector(self.solid.corners(triangle)).try_normalize() else {
            return Ok(Fate::Keep);
        };
        let crossings = self.solid.crossings(point, normal + SKEW, -self.work.tolerance);
        self.work.spend(20 + 10 * crossings.len())?;
        let rank = |triangle: u32| (self.patch_of[triangle as usize], triangle);
        let (mut in_front, mut step, mut is_first) = (0, 1, true);
        for crossing in crossings.iter().filter(|crossing| crossing.triangle != triangle) {
            if crossing.distance > self.work.tolerance {
                in_front += crossing.leaving;
            } else {
                // Of faces that lie in one another, the first speaks for all.
                step += crossing.leaving;
                is_first &= rank(triangle) < rank(crossing.triangle);
            }
        }
        let is_solid = |winding: i32| match self.inside {
            Inside::NonZero => winding != 0,
            Inside::Positive => winding > 0,
        };
        Ok(match (is_first, is_solid(in_front), is_solid(in_front + step)) {
            (true, false, true) => Fate::Keep,
            (true, true, false) => Fate::Turn,
            _ => Fate::Drop,
        })
    }
}

/// The line along which `other` passes through or touches a triangle. Faces in one plane have none: the
/// faces that lead away from their edges do.
fn seam(triangle: [DVec3; 3], other: [DVec3; 3], tolerance: f64) -> Option<Segment> {
    let normal = area_vector(triangle).try_normalize()?;
    let heights = DVec3::from(other.map(|corner| normal.dot(corner - triangle[0])));
    if heights.min_element() > tolerance || heights.max_element() < -tolerance {
        return None;
    }
    let plane = Plane::through(triangle[0], normal);
    let height = |point| Some(plane.height_of(point)).filter(|h| h.abs() > tolerance).unwrap_or(0.0);
    let mut in_plane = ring(&other).filter_map(|(from, to)| match (height(from), height(to)) {
        (0.0, _) => Some(from),
        (start, end) => (start * end < 0.0).then(|| from + (to - from) * (start / (start - end))),
    });
    let (Some(from), Some(to), None) = (in_plane.next(), in_plane.next(), in_plane.next()) else {
        return None;
    };
    ring(&triangle).try_fold([from, to], |seam, (a, b)| {
        let outward = (b - a).cross(normal).normalize_or_zero();
        below(seam, Plane::through(a + outward * tolerance, outward), tolerance)
    })
}

/// The part of a segment below a plane, unless it is shorter than `tolerance`.
fn below([from, to]: Segment, plane: Plane, tolerance: f64) -> Option<Segment> {
    let (start, end) = (plane.height_of(from), plane.height_of(to));
    let crossing = || from + (to - from) * (start / (start - end));
    let part = match (start <= 0.0, end <= 0.0) {
        (true, true) => [from, to],
        (true, false) => [from, crossing()],
        (false, true) => [crossing(), to],
        (false, false) => return None,
    };
    (part[0].distance(part[1]) > tolerance).then_some(part)
}
