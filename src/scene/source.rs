//! Where a scene comes from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::SceneError;
use crate::progress::Progress;

/// What a world needs to know about its file while it is built.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The scene's file, or a built-in scene's name.
    pub path: PathBuf,
    /// For long work, such as reading a model.
    pub progress: Progress,
}

impl Source {
    /// Finds a file that the scene names: paths are relative to the scene.
    pub fn resolve(&self, named: &Path) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(named)
    }

    pub fn error(&self, problem: impl Display) -> SceneError {
        SceneError::new(&self.path, problem)
    }

    pub fn body_error(&self, name: &str, problem: impl Display) -> SceneError {
        self.error(format_args!("body \"{name}\": {problem}"))
    }
}
