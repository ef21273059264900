//! Where the plastic is in a 3D print: solid walls around a sparse core.

use glam::DVec3;
use rayon::prelude::*;

use crate::geometry::Moments;
use crate::geometry::solid::{SKEW, Solid};
use crate::progress::{Cancelled, Progress};

/// Lines through the model, and points along its thickness. They find the core to about 0.2% of the volume.
const LINES: usize = 12_000;
const POINTS_ACROSS: f64 = 10.0;

/// How a model is printed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Print {
    /// The share of the core that is filled, from 0 to 1.
    pub infill: f64,
    /// The thickness of the solid walls, floors and roofs, in metres.
    pub wall: f64,
}

impl Print {
    /// The integrals of the plastic, given those of the whole solid.
    pub(super) fn plastic(
        self,
        solid: &Solid,
        whole: Moments,
        progress: &Progress,
    ) -> Result<Moments, Cancelled> {
        let bounds = solid.mesh().bounds();
        let direction = (DVec3::Y + SKEW * 1e-3).normalize();
        let spacing = whole.volume / (bounds.size().x * bounds.size().z) / POINTS_ACROSS;
        let sample_line = |line: usize| {
            // Multiples of the plastic number's powers spread evenly, and line up with no face.
            let spread = DVec3::new(0.754_877_666_246_692_8, 0.0, 0.569_840_290_998_053_3);
            let foot = bounds.min + (spread * line as f64 + 0.5).fract().with_y(-1e-3) * bounds.size();
            let phase = (line as f64 * std::f64::consts::SQRT_2).fract();
            let mut crossings = solid.crossings(foot, direction, 0.0);
            crossings.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            let (mut inside, mut core) = (0.0, Moments::ZERO);
            for span in crossings.windows(2).filter(|span| span[0].leaving < 0 && span[1].leaving > 0) {
                inside += span[1].distance - span[0].distance;
                let (start, length) =
                    (span[0].distance + self.wall, span[1].distance - span[0].distance - 2.0 * self.wall);
                let count = (length / spacing).ceil().min(20.0 * POINTS_ACROSS);
                for index in 0..count as usize {
                    let point = foot + direction * (start + (index as f64 + phase) * length / count);
                    if !solid.is_near(point, self.wall) {
                        core = core + Moments::of_point(point) * (length / count);
                    }
                }
            }
            progress.check().map(|()| (inside, core))
        };
        let lines = (0..LINES).into_par_iter().map(sample_line).collect::<Result<Vec<_>, _>>()?;
        let inside: f64 = lines.iter().map(|(inside, _)| inside).sum();
        let core: Moments = lines.into_iter().map(|(_, core)| core).sum();
        if core.volume == 0.0 {
            return Ok(whole);
        }
        Ok(whole + core * ((self.infill - 1.0) * whole.volume / inside))
    }
}
