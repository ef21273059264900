//! Scene files, built-in scenes and importers.

mod any;
pub mod builtin;
mod document;
mod error;
pub mod files;
pub mod model;
pub mod orbit;
mod source;
mod syntax;
pub mod tank;

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use any::AnyScene;
pub use document::{Document, FORMAT};
pub use error::SceneError;
pub use source::Source;

use crate::sim::World;

/// A world, with what its file says about it.
#[derive(Clone, Debug)]
pub struct Scene<W> {
    pub about: About,
    pub world: W,
}

/// The part of a scene that is for the viewer and has no effect on the physics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    pub title: Option<String>,
    /// One line on what to try.
    pub hint: Option<String>,
    pub view: Viewpoint,
}

/// The `[view]` table: how the window first shows a scene. Bodies are given by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    /// The body that starts selected.
    pub select: Option<String>,
    /// Orbits: the body that the view is centred on.
    pub follow: Option<String>,
    /// Orbits: the planet that the view turns with.
    pub co_rotate: Option<String>,
    /// Orbits: the distance across the view, in the scene's length unit.
    pub width: Option<f64>,
    /// Tank: whether the bodies are named. They are by default.
    pub names: Option<bool>,
}

/// Which of the two worlds a scene holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorldKind {
    Orbit,
    Tank,
}

impl WorldKind {
    pub const ALL: [Self; 2] = [Self::Orbit, Self::Tank];

    /// The name of this world's table in a scene file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Orbit => "orbit",
            Self::Tank => "tank",
        }
    }
}

/// A world that a scene file can hold.
pub trait SceneWorld: World {
    const KIND: WorldKind;
    /// The world's table, as it stands in a file.
    type Section: Serialize + DeserializeOwned;

    /// Checks a section and makes its world.
    fn build(section: Self::Section, source: &Source) -> Result<Self, SceneError>;

    /// A section that builds this world again, for a file in `folder`.
    ///
    /// It may come in pieces, of which all but the first hold only further bodies, so that saving a large
    /// world takes little memory.
    fn describe(&self, folder: &Path) -> impl Iterator<Item = Self::Section>;
}
