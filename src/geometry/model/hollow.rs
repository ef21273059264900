//! The air that an open hull holds.

use std::sync::OnceLock;

use glam::DVec3;

use super::light::lightened;
use crate::geometry::repair::{Inside, Patches, RepairError, Work, lids, unite};
use crate::geometry::solid::Solid;
use crate::geometry::topology::{flipped, loops, outline};
use crate::geometry::{Cut, Mesh, Plane, area_vector};

const RIM_POINTS: usize = 64;
const DRAWN_TRIANGLES: usize = 1500;

/// The space inside an open hull, up to a lid across its rim.
#[derive(Debug)]
pub struct Hollow {
    solid: Solid,
    /// Every vertex of every opening.
    edge_points: Vec<DVec3>,
    rim: Vec<DVec3>,
    drawn: OnceLock<Mesh>,
}

impl Hollow {
    /// The hollow that some triangles of a mesh line, if they enclose anything.
    pub(super) fn lined_by(
        mesh: &Mesh,
        lining: &[[u32; 3]],
        work: &Work,
    ) -> Result<Option<Self>, RepairError> {
        let walls = mesh.with_triangles(lining.iter().copied().map(flipped));
        let openings = loops(outline(&walls.triangles));
        let points =
            |opening: &Vec<u32>| opening.iter().map(|&v| walls.vertices[v as usize]).collect::<Vec<_>>();
        let edge_points: Vec<DVec3> = openings.iter().flat_map(points).collect();
        let lowest = |rim: &Vec<DVec3>| rim.iter().map(|point| point.y).fold(f64::INFINITY, f64::min);
        let Some(rim) = openings.iter().map(points).min_by(|a, b| lowest(a).total_cmp(&lowest(b))) else {
            return Ok(None);
        };
        // A mast that stands in the hollow passes through the lid, and must not count against it above.
        let lids = lids(&walls, &openings);
        let patches = Patches::new(walls.vertices, [walls.triangles].into_iter().chain(lids));
        let solid = Solid::new(unite(patches, Inside::Positive, work)?);
        let encloses = solid.whole().volume > work.tolerance.powi(3);
        Ok(encloses.then(|| Self { solid, edge_points, rim: thinned(rim), drawn: OnceLock::new() }))
    }

    pub fn volume(&self) -> f64 {
        self.solid.whole().volume
    }

    pub fn centre(&self) -> DVec3 {
        self.solid.whole().volume_moment / self.volume()
    }

    pub fn cut(&self, plane: Plane) -> Cut {
        self.solid.cut(plane)
    }

    /// The edge of the lowest opening: a loop of at most 64 points.
    pub fn rim(&self) -> &[DVec3] {
        &self.rim
    }

    /// Where liquid first comes in, when `up` is up.
    pub fn lowest_rim(&self, up: DVec3) -> DVec3 {
        self.edge_points.iter().copied().min_by(|a, b| a.dot(up).total_cmp(&b.dot(up))).unwrap_or_default()
    }

    /// The least of `up · x` over the hollow.
    pub fn lowest(&self, up: DVec3) -> f64 {
        self.solid.lowest(up)
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.solid.contains(point)
    }

    /// A closed mesh of the hollow, light enough to draw.
    pub fn drawn(&self) -> &Mesh {
        self.drawn.get_or_init(|| lightened(self.solid.mesh(), DRAWN_TRIANGLES))
    }
}

/// Takes points out of a loop, those first that change its shape least.
fn thinned(points: Vec<DVec3>) -> Vec<DVec3> {
    let mut points: Vec<DVec3> =
        points.iter().copied().step_by(points.len().div_ceil(16 * RIM_POINTS)).collect();
    while points.len() > RIM_POINTS {
        let count = points.len();
        let loss =
            |i: &usize| area_vector([i + count - 1, *i, i + 1].map(|j| points[j % count])).length_squared();
        points.remove((0..count).min_by(|a, b| loss(a).total_cmp(&loss(b))).unwrap_or(0));
    }
    points
}
