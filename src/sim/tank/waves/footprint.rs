//! The patch of surface through which a part feels the waves and makes them.
//!
//! The part sees the plane that fits the waves best over the patch. The volume that its motion displaces,
//! and that volume's sideways moment, go back through the same points with the same weights. The two are
//! adjoint, so what the waves gain the body pays for; and the moment makes the wake.
//! A footprint lasts from one advance of the waves to the next, however many substeps lie between.

use glam::{DMat3, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use super::{SMOOTHING_CELLS, Waves};
use crate::geometry::{Plane, Shape};

/// Points for each smoothing length in a patch's standard deviation. With fewer, rings show their pattern.
const POINTS_A_SMOOTHING: f64 = 2.8;
const MOST_POINTS_A_SIDE: f64 = 16.0;
/// The waves that a part can feel fade about exponentially with depth, and are gone at this many times
/// their fading depth.
const DEEPEST: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    centre: DVec2,
    /// The Cholesky factor of the patch's covariance: its first column, and the rest of its second.
    first_axis: DVec2,
    second_axis: f64,
    points: [u8; 2],
    /// Whether the patch is an ellipse, and not a parallelogram.
    is_round: bool,
    /// Waves fade with depth: the share of their slope that reaches the part.
    reach: f64,
    /// The fitted plane, for a mean level of 0.
    plane: Plane,
    /// The volume that the part's motion has displaced since the fit, and its moment about the origin.
    swept: (f64, DVec3),
}

impl Footprint {
    /// For a shape turned by `turn`, with its centre at `centre`. `None` if no wave reaches it.
    #[inline]
    pub fn new(waves: &Waves, level: f64, centre: DVec3, turn: &DMat3, shape: &Shape) -> Option<Self> {
        let size = shape.size();
        let smoothing = SMOOTHING_CELLS * waves.basis.cell.max_element();
        let variance = size * size / 12.0;
        let (along_x, along_z, least) = (turn.row(0), turn.row(2), (smoothing / 3.0).powi(2));
        let width = (variance.dot(along_x * along_x) + least).sqrt();
        let first_axis = DVec2::new(width, variance.dot(along_x * along_z) / width);
        let second_axis = (variance.dot(along_z * along_z) + least - first_axis.y.powi(2)).max(least).sqrt();

        let depth = level - centre.y;
        let fading = 2.5 * (width * second_axis + smoothing * smoothing).sqrt();
        if depth > DEEPEST * fading && depth > size.length() {
            return None;
        }
        let count = |spread: f64| {
            (POINTS_A_SMOOTHING * spread / smoothing + 1.0).clamp(2.0, MOST_POINTS_A_SIDE) as u8
        };
        let points = [count(first_axis.length()), count(second_axis)];
        let flat = Self {
            centre: centre.xz(),
            first_axis,
            second_axis,
            points,
            is_round: points != [2, 2] && shape.silhouette().round != DVec3::ZERO,
            reach: (1.0 - depth / (DEEPEST * fading)).clamp(0.0, 1.0).powi(3),
            plane: Plane::level(0.0),
            swept: (0.0, DVec3::ZERO),
        };
        Some(if waves.calm { flat } else { Self { plane: flat.fit(waves), ..flat } })
    }

    /// The surface as the part feels it.
    pub fn surface(&self, level: f64) -> Plane {
        Plane { offset: self.plane.offset + level * self.plane.normal.y, ..self.plane }
    }

    fn fit(&self, waves: &Waves) -> Plane {
        let (mut mean, mut lean) = (0.0, DVec2::ZERO);
        self.for_each_point(|point, offset, weight| {
            let height = waves.height_at(point) * weight;
            mean += height;
            lean += offset * height;
        });
        let along_z = lean.y / self.second_axis;
        let slope =
            DVec2::new((lean.x - self.first_axis.y * along_z) / self.first_axis.x, along_z) * self.reach;
        let point = DVec3::new(self.centre.x, mean, self.centre.y);
        Plane::through(point, DVec3::new(-slope.x, 1.0, -slope.y).normalize())
    }

    /// Notes a change in displaced volume, and in that volume's moment about the origin.
    pub fn sweep(&mut self, (volume, moment): (f64, DVec3)) {
        self.swept = (self.swept.0 + volume, self.swept.1 + moment);
    }

    /// Makes the waves of all that was swept.
    pub fn disturb(self, waves: &mut Waves) {
        let (volume, moment) = self.swept;
        let moment = (moment.xz() - self.centre * volume) * self.reach;
        let first = moment.x / self.first_axis.x;
        let lean = DVec2::new(first, (moment.y - self.first_axis.y * first) / self.second_axis);
        if volume.abs() + lean.abs().element_sum() > waves.least_volume() {
            self.for_each_point(|point, offset, weight| {
                waves.push(point, (volume + lean.dot(offset)) * weight)
            });
        }
    }

    /// Visits each point, with its offset in standard deviations along the two axes, and its weight.
    #[inline]
    fn for_each_point(&self, mut visit: impl FnMut(DVec2, DVec2, f64)) {
        let counts = DVec2::from(self.points.map(f64::from));
        let spacing = (12.0 / (counts * counts - 1.0)).map(f64::sqrt);
        let weight = 1.0 / counts.element_product();
        for j in 0..self.points[1] {
            for i in 0..self.points[0] {
                let mut offset = (DVec2::new(i.into(), j.into()) - (counts - 1.0) / 2.0) * spacing;
                if self.is_round {
                    // This draws the corners in, and keeps the variance.
                    offset *= (1.2 - 0.2 * (offset * offset).yx()).map(f64::sqrt);
                }
                let point =
                    self.centre + self.first_axis * offset.x + DVec2::Y * (self.second_axis * offset.y);
                visit(point, offset, weight);
            }
        }
    }
}
