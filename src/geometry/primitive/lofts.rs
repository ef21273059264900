//! Surfaces stretched over rings: the meshes of the primitives.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::geometry::{Bounds, Mesh};

/// Level outlines from the bottom up, each anticlockwise from above and with as many points as the rest.
#[derive(Clone, Debug)]
pub struct Rings(Vec<Vec<DVec3>>);

impl Rings {
    pub fn cuboid(size: DVec3) -> Self {
        let ring = |y| [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, z)| DVec3::new(x, y, z));
        Self(vec![ring(-1.0).into(), ring(1.0).into()]).fitted(size)
    }

    pub fn cylinder(size: DVec3) -> Self {
        Self::turned(32, [(1.0, -1.0), (1.0, 1.0)]).fitted(size)
    }

    pub fn ellipsoid(size: DVec3) -> Self {
        const BANDS: u32 = 14;
        // The end rings stop just short of the poles, so that no triangle is without area.
        let latitude = |band| (f64::from(band) / f64::from(BANDS)).clamp(0.005, 0.995) * PI;
        Self::turned(24, (0..=BANDS).map(latitude).map(|angle| (angle.sin(), -angle.cos()))).fitted(size)
    }

    /// Half a sphere on a flat foot.
    pub fn bowl(size: DVec3) -> Self {
        let angles = (0..=6).map(|band| (24.0 + 11.0 * f64::from(band)).to_radians());
        Self::turned(24, angles.map(|angle| (angle.sin(), -angle.cos()))).fitted(size)
    }

    /// A flat bottom, a round bilge, a raked stem and a transom.
    pub fn boat(size: DVec3) -> Self {
        /// Stations from the stem to the transom: share of the length from midships, share of the beam.
        const PLAN: [(f64, f64); 8] = [
            (1.0, 0.03),
            (0.85, 0.31),
            (0.66, 0.59),
            (0.45, 0.81),
            (0.22, 0.95),
            (0.0, 1.0),
            (-0.5, 0.96),
            (-1.0, 0.78),
        ];
        /// Height, and the reach of the bow, the stern and the beam at it.
        const WATERLINES: [[f64; 4]; 5] = [
            [0.0, 0.62, 0.8, 0.56],
            [0.1, 0.73, 0.85, 0.73],
            [0.3, 0.84, 0.88, 0.87],
            [0.62, 0.97, 0.9, 0.96],
            [1.0, 1.1, 0.92, 1.0],
        ];
        let ring = |[y, bow, stern, beam]: [f64; 4]| {
            let point = move |(x, z): (f64, f64), side: f64| {
                DVec3::new(x * if x > 0.0 { bow } else { stern }, y, side * z * beam)
            };
            let port = PLAN.into_iter().map(|station| point(station, -1.0));
            port.chain(PLAN.into_iter().rev().map(|station| point(station, 1.0))).collect()
        };
        Self(WATERLINES.map(ring).into()).fitted(size)
    }

    pub fn rock(size: DVec3) -> Self {
        let profile = [(0.25, -1.0), (0.72, -0.62), (1.0, -0.05), (0.9, 0.42), (0.5, 0.72), (0.1, 1.0)];
        let mut rings = Self::turned(9, profile);
        let mut random = fastrand::Rng::with_seed(11);
        for point in rings.0.iter_mut().flatten() {
            let width = point.with_y(0.0).length();
            *point += DVec3::from_array([(); 3].map(|()| random.f64() - 0.5)) * 0.24 * width;
        }
        rings.fitted(size)
    }

    /// A profile of radii and heights, turned about the y axis.
    fn turned(sides: u32, profile: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let ring = |(radius, y): (f64, f64)| {
            let angles = (0..sides).map(|side| f64::from(side) / f64::from(sides) * TAU);
            angles.map(|angle| DVec3::new(radius * angle.cos(), y, -radius * angle.sin())).collect()
        };
        Self(profile.into_iter().map(ring).collect())
    }

    fn mapped(&self, change: impl Fn(DVec3) -> DVec3) -> Self {
        Self(self.0.iter().map(|ring| ring.iter().copied().map(&change).collect()).collect())
    }

    fn bounds(&self) -> Bounds {
        Bounds::of(self.0.iter().flatten().copied())
    }

    fn fitted(self, size: DVec3) -> Self {
        let bounds = self.bounds();
        self.mapped(|point| (point - bounds.centre()) * size / bounds.size())
    }

    /// The inside of a vessel with this outside: smaller by the wall, but as high at the rim.
    pub fn lining(&self, wall: f64) -> Self {
        let size = self.bounds().size();
        let shrink = 1.0 - DVec3::new(2.0, 1.0, 2.0) * wall / size;
        self.mapped(|point| point * shrink + DVec3::Y * (wall / 2.0))
    }

    pub fn top(&self) -> &[DVec3] {
        self.0.last().map_or(&[], Vec::as_slice)
    }

    /// The surface over the rings, closed at both ends.
    pub fn mesh(&self) -> Mesh {
        let (sides, rings) = (self.top().len() as u32, self.0.len() as u32);
        let top = (rings - 1) * sides;
        let mut triangles = Vec::new();
        for side in 0..sides {
            let next = (side + 1) % sides;
            for low in (0..top).step_by(sides as usize) {
                let high = low + sides;
                triangles
                    .extend([[low + side, low + next, high + next], [low + side, high + next, high + side]]);
            }
            if side > 0 && next > 0 {
                triangles.extend([[0, next, side], [top, top + side, top + next]]);
            }
        }
        Mesh { vertices: self.0.concat(), triangles }
    }

    /// The surface of a vessel: up the outside, over the rim and down the lining.
    pub fn vessel_mesh(&self, lining: &Self) -> Mesh {
        Self(self.0.iter().chain(lining.0.iter().rev()).cloned().collect()).mesh()
    }

    /// A vessel's floor and its wall in panels of two by two facets, each as the points around it.
    pub fn vessel_panels(&self, lining: &Self) -> Vec<Vec<DVec3>> {
        let sides = self.top().len();
        let mut panels = vec![[self.0[0].as_slice(), &lining.0[0]].concat()];
        for low in (0..self.0.len() - 1).step_by(2) {
            for side in (0..sides).step_by(2) {
                let rings = self.0[low..].iter().take(3).chain(lining.0[low..].iter().take(3));
                panels
                    .push(rings.flat_map(|ring| [0, 1, 2].map(|step| ring[(side + step) % sides])).collect());
            }
        }
        panels
    }
}
