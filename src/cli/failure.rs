//! How a command ends when it cannot finish.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use crate::scene::SceneError;
use crate::sim::Refusal;
use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A file, flag or setting that cannot serve.
    #[error("{0}")]
    Input(String),
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub fn input(problem: impl Display) -> Self {
        Self::Input(problem.to_string())
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let status = match &self {
            // Whoever reads our output has seen enough.
            Self::Output(error) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Output(_) => 1,
            Self::Input(_) => 2,
        };
        // With stderr gone too, the status is all that can be said.
        let _ = writeln!(io::stderr(), "flingbox: {}", text::for_terminal(&self.to_string()));
        ExitCode::from(status)
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::input(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::input(refusal)
    }
}
