//! What is wrong with a file, and where.

use std::fmt;
use std::path::Path;

/// A file that cannot serve. Shown as `file, line 7: problem`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SceneError {
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The cause and the remedy.
    pub problem: String,
}

impl SceneError {
    pub fn new(file: &Path, problem: impl fmt::Display) -> Self {
        Self { file: file.display().to_string(), line: None, problem: problem.to_string() }
    }

    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.problem),
            None => write!(f, "{}: {}", self.file, self.problem),
        }
    }
}
