//! A solid of any shape, ready to float: its cuts, mass properties, hollows and contact pieces.

mod basins;
mod convex;
mod hollow;
mod infill;
mod light;
mod source;

use std::sync::OnceLock;

use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;

use super::repair::{RepairError, Work};
use super::solid::{SKEW, Solid};
use super::{Cut, Mesh, Moments, Plane};
use crate::progress::Progress;

pub use hollow::Hollow;
pub use infill::Print;
pub use source::{Axis, ModelSource, Unit};

const DRAWN_TRIANGLES: usize = 10_000;
/// Contact pieces are cut from a mesh of about this many triangles.
const CONTACT_TRIANGLES: usize = 2_000;

/// In metres, with y up and the origin at the centre of its bounds.
pub struct Model {
    /// The surface that liquid can reach.
    skin: Solid,
    size: DVec3,
    from_file: DAffine3,
    volume: f64,
    displaced: Moments,
    weighing: Moments,
    sealed_voids: usize,
    hollows: Vec<Hollow>,
    source: Option<ModelSource>,
    // A report needs neither of these, so they are made on first use.
    drawn: OnceLock<Mesh>,
    convex_pieces: OnceLock<Vec<Vec<DVec3>>>,
}

impl Model {
    /// A model of a closed, outward-facing mesh, such as [`repair`](super::repair) gives. `placement` turns it
    /// upright and scales it to metres.
    pub fn new(
        mesh: &Mesh,
        placement: DMat3,
        print: Option<Print>,
        progress: &Progress,
    ) -> Result<Self, RepairError> {
        let shift = -mesh.transformed(DAffine3::from_mat3(placement)).bounds().centre();
        let from_file = DAffine3::from_mat3_translation(placement, shift);
        let material = Solid::new(mesh.transformed(from_file));
        let (bounds, whole) = (material.mesh().bounds(), material.mesh().moments());
        progress.check()?;

        let survey = basins::survey(&material);
        let work = Work::new(bounds, progress);
        let hollows =
            survey.linings.par_iter().map(|lining| Hollow::lined_by(material.mesh(), lining, &work));
        let hollows = hollows.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let weighing = print.map_or(Ok(whole), |print| print.plastic(&material, whole, progress))?;

        let (skin, displaced) = if survey.skin.len() == mesh.triangles.len() {
            (material, whole)
        } else {
            let skin = material.mesh().with_triangles(survey.skin);
            let displaced = skin.moments();
            (Solid::new(skin), displaced)
        };
        if !(whole.volume > 0.0 && displaced.volume > 0.0 && weighing.volume > 0.0) {
            return Err(RepairError::NoVolume);
        }
        Ok(Self {
            skin,
            size: bounds.size(),
            from_file,
            volume: whole.volume,
            displaced,
            weighing,
            sealed_voids: survey.sealed_voids,
            hollows,
            source: None,
            drawn: OnceLock::new(),
            convex_pieces: OnceLock::new(),
        })
    }

    /// The model, remembering where it came from so that a scene can name it again.
    pub fn with_source(self, source: ModelSource) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Does now the work that drawing and contacts would do on first use.
    pub fn prepare(&self) {
        rayon::join(|| self.convex_pieces(), || self.hollows.iter().for_each(|hollow| _ = hollow.drawn()));
    }

    pub fn source(&self) -> Option<&ModelSource> {
        self.source.as_ref()
    }

    /// Where a point in the file's coordinates lies in the model's.
    pub fn point_from_file(&self, point: DVec3) -> DVec3 {
        self.from_file.transform_point3(point)
    }

    pub fn size(&self) -> DVec3 {
        self.size
    }

    /// The volume of its material, a print's core included.
    pub fn volume(&self) -> f64 {
        self.volume
    }

    /// What keeps liquid out: the material and its sealed voids.
    pub fn displaced(&self) -> Moments {
        self.displaced
    }

    /// What has weight. Times the material's density, these are the mass properties.
    pub fn weighing(&self) -> Moments {
        self.weighing
    }

    pub fn sealed_voids(&self) -> usize {
        self.sealed_voids
    }

    /// The part of [`Self::displaced`] below a plane.
    pub fn cut(&self, plane: Plane) -> Cut {
        self.skin.cut(plane)
    }

    /// The least of `up · x` over the model.
    pub fn lowest(&self, up: DVec3) -> f64 {
        self.skin.lowest(up)
    }

    /// The model's underside straight below or above a point; level with its lowest point if it has none there.
    pub fn keel_at(&self, point: DVec3) -> DVec3 {
        let (foot, up) = (point.with_y(-self.size.y), DVec3::Y + SKEW * 1e-6);
        let hull = self.skin.first_crossing(foot, up, 0.0).map(|crossing| foot.y + up.y * crossing.distance);
        point.with_y(hull.unwrap_or(-0.5 * self.size.y))
    }

    /// The open hollows that hold air when it floats upright, largest first.
    pub fn hollows(&self) -> &[Hollow] {
        &self.hollows
    }

    /// A mesh light enough to draw.
    pub fn drawn(&self) -> &Mesh {
        self.drawn.get_or_init(|| light::lightened(self.skin.mesh(), DRAWN_TRIANGLES))
    }

    /// The corners of convex pieces that make up its shape and leave its hollows free.
    pub fn convex_pieces(&self) -> &[Vec<DVec3>] {
        self.convex_pieces.get_or_init(|| convex::pieces(&light::lightened(self.drawn(), CONTACT_TRIANGLES)))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Model")
            .field("source", &self.source)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
