//! How a world is stepped: the method, the frame's length and its substeps.

use serde::{Deserialize, Serialize};

use super::Refusal;

/// The most substeps that a frame can have.
pub const MAX_SUBSTEPS: u32 = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The true answer, whatever the substep count.
    #[default]
    Accurate,
    /// The textbook game loop, kept exactly.
    Classic,
}

/// A checked set of stepping choices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stepping {
    method: Method,
    substeps: u32,
    frame_time: f64,
}

impl Stepping {
    pub const DEFAULT_SUBSTEPS: u32 = 2;

    pub fn new(method: Method, substeps: u32, frame_time: f64) -> Result<Self, Refusal> {
        if !(1..=MAX_SUBSTEPS).contains(&substeps) {
            return Err(Refusal(format!("substeps is {substeps}; use a count from 1 to {MAX_SUBSTEPS}")));
        }
        if !(frame_time.is_normal() && frame_time > 0.0) {
            return Err(Refusal(format!("frame_time is {frame_time}; use a time above 0")));
        }
        Ok(Self { method, substeps, frame_time })
    }

    /// These choices, but for the ones given.
    pub fn with(
        self,
        method: Option<Method>,
        substeps: Option<u32>,
        frame_time: Option<f64>,
    ) -> Result<Self, Refusal> {
        Self::new(
            method.unwrap_or(self.method),
            substeps.unwrap_or(self.substeps),
            frame_time.unwrap_or(self.frame_time),
        )
    }

    pub fn method(self) -> Method {
        self.method
    }

    pub fn substeps(self) -> u32 {
        self.substeps
    }

    /// Simulated time in one frame, in the scene's time unit.
    pub fn frame_time(self) -> f64 {
        self.frame_time
    }
}

impl Default for Stepping {
    fn default() -> Self {
        Self { method: Method::Accurate, substeps: Self::DEFAULT_SUBSTEPS, frame_time: 1.0 / 60.0 }
    }
}
