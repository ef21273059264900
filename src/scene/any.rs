//! Opening a file whose kind isn't known beforehand.

use std::path::Path;

use super::{Document, Scene, SceneError, WorldKind};
use crate::progress::Progress;
use crate::sim::orbit::OrbitWorld;
use crate::sim::tank::TankWorld;

/// A scene of either world.
pub enum AnyScene {
    Orbit(Box<Scene<OrbitWorld>>),
    Tank(Box<Scene<TankWorld>>),
}

impl AnyScene {
    /// Opens a scene file, a built-in scene by its name, or a table of orbits.
    pub fn open(path: &Path, progress: &Progress) -> Result<Self, SceneError> {
        Self::from_text(&Document::read(path)?, path, progress)
    }

    /// Reads a scene as if `text` stood in a file at `path`.
    pub fn from_text(text: &str, path: &Path, progress: &Progress) -> Result<Self, SceneError> {
        let document = Document::parse(text, path)?;
        Ok(match document.kind() {
            WorldKind::Orbit => Self::Orbit(Box::new(document.build(progress)?)),
            WorldKind::Tank => Self::Tank(Box::new(document.build(progress)?)),
        })
    }

    pub fn kind(&self) -> WorldKind {
        match self {
            Self::Orbit(_) => WorldKind::Orbit,
            Self::Tank(_) => WorldKind::Tank,
        }
    }
}
