//! Turns the triangles of an ordinary export into the closed surface of one solid.

mod shells;
mod union;
mod weld;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{DAffine3, DVec3};

use super::topology::{Joints, flipped, loops, outline};
use super::{Bounds, Mesh};
use crate::progress::{Cancelled, Progress};

pub(super) use union::{Inside, Patches, unite};

/// Coordinates must be smaller than this, in the file's unit.
const MAX_COORDINATE: f64 = 1e12;
/// Holes that need more than this share of the surface's own area make it a sheet, not a damaged solid.
const MAX_HOLE_SHARE: f64 = 0.25;
/// The most triangle tests that sorting out overlaps may take: some seconds' worth.
const MAX_TESTS: usize = 400_000_000;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RepairError {
    #[error("it has no triangles, so it encloses no volume; export the model as a mesh")]
    Empty,
    #[error(
        "a coordinate is {0:e}; export the model again, with finite coordinates under {MAX_COORDINATE:e}"
    )]
    Coordinate(f64),
    #[error(
        "it is an open surface that encloses no volume; give it a thickness, or close it, in your modelling program"
    )]
    NoVolume,
    #[error(
        "its parts overlap in too many places to be merged; join them (a boolean union) in your modelling program"
    )]
    Tangled,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What was wrong with a mesh, and has been put right.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Repairs {
    pub duplicate_triangles: usize,
    /// Vertices that were joined to a vertex or an edge that they nearly met.
    pub stitched_vertices: usize,
    pub flipped_triangles: usize,
    pub holes: usize,
    /// Surfaces with no thickness that were left out.
    pub loose_sheets: usize,
    /// The number of shells, if some overlapped or touched.
    pub merged_shells: usize,
}

impl Repairs {
    /// One sentence for each kind of repair that was made.
    pub fn sentences(&self) -> Vec<String> {
        let kinds = [
            (self.duplicate_triangles, "Removed # duplicate triangle~."),
            (self.stitched_vertices, "Closed cracks at # point~."),
            (self.flipped_triangles, "Turned # triangle~ that faced the wrong way."),
            (self.holes, "Filled # hole~."),
            (self.loose_sheets, "Left out # loose sheet~ with no thickness."),
            (self.merged_shells, "Merged the overlaps of # shell~, so that no volume counts twice."),
        ];
        kinds.into_iter().filter(|&(count, _)| count > 0).map(|(count, text)| counted(count, text)).collect()
    }
}

/// Fills in a sentence: the count for `#`, and a plural's s for `~`.
pub fn counted(count: usize, sentence: &str) -> String {
    sentence.replace('#', &count.to_string()).replace('~', if count == 1 { "" } else { "s" })
}

/// The closed, outward-facing surface of everything that a mesh encloses, and what it took to get it.
///
/// A shell that faces inward inside another is a sealed void, and stays one.
pub fn repair(mesh: &Mesh, progress: &Progress) -> Result<(Mesh, Repairs), RepairError> {
    let bounds = checked_bounds(mesh)?;
    let work = Work::new(bounds, progress);
    let mut repairs = Repairs::default();

    // Volumes are sums of cones from the origin, which keep their digits only if it is near.
    let mut mesh = weld::exactly(mesh);
    mesh.vertices.iter_mut().for_each(|vertex| *vertex -= bounds.centre());
    let mut joints = Joints::new(&mesh.triangles);
    if joints.all().any(|sides| sides.len() != 2) {
        repairs.duplicate_triangles = weld::drop_duplicates(&mut mesh, &mut joints);
        repairs.stitched_vertices = weld::stitch(&mut mesh, &mut joints, 10.0 * work.tolerance, &work)?;
    }
    progress.check()?;

    let shells = shells::closed_shells(&mesh, &joints, &mut repairs, &work)?;
    let count = shells.len();
    let patches = Patches::new(mesh.vertices, shells.into_iter().flatten());
    let area = patches.mesh.area();
    let mesh = unite(patches, Inside::NonZero, &work)?;
    let merged_area = mesh.area();
    if count > 1 && merged_area < area * (1.0 - 1e-6) {
        repairs.merged_shells = count;
    }
    if mesh.moments().volume <= work.tolerance * merged_area / 100.0 {
        return Err(RepairError::NoVolume);
    }
    Ok((mesh.transformed(DAffine3::from_translation(bounds.centre())), repairs))
}

fn checked_bounds(mesh: &Mesh) -> Result<Bounds, RepairError> {
    let mut coordinates = mesh.corners().flatten().flat_map(|corner| corner.to_array());
    if let Some(bad) = coordinates.find(|value| value.is_nan() || value.abs() >= MAX_COORDINATE) {
        return Err(RepairError::Coordinate(bad));
    }
    match mesh.bounds() {
        Bounds::EMPTY => Err(RepairError::Empty),
        bounds if bounds.size().min_element() < 1.0 / MAX_COORDINATE => Err(RepairError::NoVolume),
        bounds => Ok(bounds),
    }
}

/// What every stage needs: how near counts as touching, and whether to go on.
pub(super) struct Work<'a> {
    pub tolerance: f64,
    progress: &'a Progress,
    tests: AtomicUsize,
}

impl<'a> Work<'a> {
    pub fn new(bounds: Bounds, progress: &'a Progress) -> Self {
        // Files round to about seven digits, so a model far from its origin is rougher.
        let size = bounds.size().length();
        let rounding = 2e-7 * bounds.min.abs().max(bounds.max.abs()).max_element();
        Self { tolerance: (2e-6 * size + rounding).min(1e-4 * size), progress, tests: AtomicUsize::new(0) }
    }

    /// Counts triangle tests against the limit.
    pub fn spend(&self, tests: usize) -> Result<(), RepairError> {
        self.progress.check()?;
        if self.tests.fetch_add(tests, Relaxed) + tests > MAX_TESTS {
            Err(RepairError::Tangled)
        } else {
            Ok(())
        }
    }
}

/// For each loop of an outline, the triangles that close it.
pub(super) fn lids(mesh: &Mesh, loops: &[Vec<u32>]) -> Vec<Vec<[u32; 3]>> {
    loops.iter().map(|hole| mesh.fill_polygon(hole).into_iter().map(flipped).collect()).collect()
}

/// Closes whatever is open, however large.
fn close(mesh: &mut Mesh) {
    let lids = lids(mesh, &loops(outline(&mesh.triangles)));
    mesh.triangles.extend(lids.into_iter().flatten());
}

/// A point well inside a triangle, and off the lines of symmetry that other triangles' edges may follow.
fn inner_point([a, b, c]: [DVec3; 3]) -> DVec3 {
    a * 0.317_837 + b * 0.329_412 + c * 0.352_751
}
