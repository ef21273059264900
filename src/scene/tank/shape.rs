//! The `shape` key.

use std::path::Path;

use glam::DVec3;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::geometry::{Form, ModelSource, Primitive, Shape};
use crate::scene::{Source, model};
use crate::sim::Refusal;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ShapeEntry {
    Box(DVec3),
    Sphere(f64),
    Ellipsoid(DVec3),
    Cylinder { radius: f64, height: f64 },
    Rock(DVec3),
    OpenBox { size: DVec3, wall: f64 },
    Bowl { size: DVec3, wall: f64 },
    Boat { size: DVec3, wall: f64 },
    Model(ModelSource),
}

/// Makes each distinct shape of a scene once, so that bodies share it and a model is read once.
pub struct Shapes<'a> {
    source: &'a Source,
    made: FxHashMap<String, Shape>,
}

impl<'a> Shapes<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, made: FxHashMap::default() }
    }

    pub fn get(&mut self, entry: &ShapeEntry) -> Result<Shape, Refusal> {
        let key = format!("{entry:?}");
        if let Some(shape) = self.made.get(&key) {
            return Ok(shape.clone());
        }
        let shape = entry.build(self.source)?;
        self.made.insert(key, shape.clone());
        Ok(shape)
    }
}

impl ShapeEntry {
    fn build(&self, source: &Source) -> Result<Shape, Refusal> {
        let primitive = match *self {
            Self::Box(size) => Primitive::Box { size },
            Self::Sphere(radius) => Primitive::Sphere { radius },
            Self::Ellipsoid(size) => Primitive::Ellipsoid { size },
            Self::Cylinder { radius, height } => Primitive::Cylinder { radius, height },
            Self::Rock(size) => Primitive::Rock { size },
            Self::OpenBox { size, wall } => Primitive::OpenBox { size, wall },
            Self::Bowl { size, wall } => Primitive::Bowl { size, wall },
            Self::Boat { size, wall } => Primitive::Boat { size, wall },
            Self::Model(ref file) => {
                let model = model::load(file, source).map_err(|error| Refusal(error.to_string()))?;
                return Ok(Shape::of_model(model)?);
            }
        };
        Ok(Shape::new(primitive)?)
    }

    pub fn describe(shape: &Shape, folder: &Path) -> Self {
        match *shape.form() {
            Form::Primitive(Primitive::Box { size }) => Self::Box(size),
            Form::Primitive(Primitive::Sphere { radius }) => Self::Sphere(radius),
            Form::Primitive(Primitive::Ellipsoid { size }) => Self::Ellipsoid(size),
            Form::Primitive(Primitive::Cylinder { radius, height }) => Self::Cylinder { radius, height },
            Form::Primitive(Primitive::Rock { size }) => Self::Rock(size),
            Form::Primitive(Primitive::OpenBox { size, wall }) => Self::OpenBox { size, wall },
            Form::Primitive(Primitive::Bowl { size, wall }) => Self::Bowl { size, wall },
            Form::Primitive(Primitive::Boat { size, wall }) => Self::Boat { size, wall },
            Form::Model { ref model, scale } => {
                Self::Model(described_model(model.source().cloned().unwrap_or_default(), scale, folder))
            }
        }
    }
}

/// A file in or below the scene's folder is named relative to it, so that the two can be moved together.
fn described_model(mut source: ModelSource, scale: f64, folder: &Path) -> ModelSource {
    let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
    if let Ok(relative) = source.file.strip_prefix(folder) {
        source.file = relative.to_owned();
    }
    if scale != 1.0 {
        source.scale = Some(source.scale.unwrap_or(1.0) * scale);
        source.wall = source.infill.map(|_| source.wall.unwrap_or(model::DEFAULT_WALL) * scale);
    }
    source
}
