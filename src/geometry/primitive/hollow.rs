//! The inside of a hull, which can hold air, liquid and cargo.

use glam::DVec3;

use super::region::Region;
use crate::geometry::{Cut, Mesh, Plane, area_vector};

/// The fewest points on a rim, so that a dipping corner lets in less than a whole side would.
const RIM_POINTS: usize = 32;

/// An open hollow, up to a lid across its rim.
#[derive(Debug)]
pub struct OpenHollow {
    region: Region,
    mesh: Mesh,
    rim: Vec<DVec3>,
    volume: f64,
    centre: DVec3,
    opening: DVec3,
}

impl OpenHollow {
    pub(super) fn new(region: Region, mesh: Mesh, rim: &[DVec3]) -> Self {
        let whole = region.whole();
        let centre = whole.centre().unwrap_or_default();
        let edges = || rim.iter().copied().zip(rim.iter().copied().cycle().skip(1));
        let opening: DVec3 = edges().map(|(from, to)| area_vector([rim[0], from, to])).sum();
        let outward = opening.dot(rim.iter().sum::<DVec3>() / rim.len() as f64 - centre).signum();
        let splits = RIM_POINTS.div_ceil(rim.len());
        let split =
            |(from, to): (DVec3, DVec3)| (0..splits).map(move |i| from.lerp(to, i as f64 / splits as f64));
        Self {
            region,
            mesh,
            rim: edges().flat_map(split).collect(),
            volume: whole.volume,
            centre,
            opening: opening * outward,
        }
    }

    pub fn volume(&self) -> f64 {
        self.volume
    }

    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// The edge of the opening: a closed loop.
    pub fn rim(&self) -> &[DVec3] {
        &self.rim
    }

    /// Points out of the opening, and is as long as the opening's area is large.
    pub fn opening(&self) -> DVec3 {
        self.opening
    }

    pub fn cut(&self, plane: Plane) -> Cut {
        self.region.cut(plane)
    }

    /// The least `up · x` of any point.
    pub fn lowest(&self, up: DVec3) -> f64 {
        self.region.lowest(up)
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.region.holds(point)
    }

    /// A closed mesh, lid included.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The offset of the plane below which `volume` of the hollow lies. A good `guess` saves cuts.
    pub fn fill_to(&self, volume: f64, up: DVec3, guess: f64) -> f64 {
        let (mut low, mut high) = (self.lowest(up), -self.lowest(-up));
        if volume <= 0.0 || volume >= self.volume {
            return if volume <= 0.0 { low } else { high };
        }
        let mut offset = guess.max(low).min(high);
        for _ in 0..40 {
            let cut = self.cut(Plane { normal: up, offset });
            let lack = volume - cut.volume;
            (low, high) = if lack > 0.0 { (offset, high) } else { (low, offset) };
            let newton = offset + lack / cut.area;
            let converging = (low..=high).contains(&newton);
            offset = if converging { newton } else { (low + high) / 2.0 };
            if converging && lack.abs() < 1e-4 * volume {
                break;
            }
        }
        offset
    }
}
