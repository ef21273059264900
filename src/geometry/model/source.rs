//! Which file a model came from, and how its numbers are to be read.

use std::path::PathBuf;

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

/// The `model = { ... }` table of a scene. What is left out takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSource {
    pub file: PathBuf,
    /// Default: the file's own, else millimetres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    /// Default: y for OBJ, else z.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<Axis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// For a 3D print, the share of its core that is filled, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub infill: Option<f64>,
    /// For a 3D print, the thickness of its walls in metres.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall: Option<f64>,
}

/// The length that 1 stands for in a model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Um,
    Mm,
    Cm,
    M,
    In,
    Ft,
}

impl Unit {
    pub const ALL: [Self; 6] = [Self::Um, Self::Mm, Self::Cm, Self::M, Self::In, Self::Ft];

    pub fn metres(self) -> f64 {
        [1e-6, 1e-3, 1e-2, 1.0, 0.0254, 0.3048][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["µm", "mm", "cm", "m", "in", "ft"][self as usize]
    }
}

/// An axis of a model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// The quarter turn that makes this axis point along y.
    pub fn turned_up(self) -> DMat3 {
        match self {
            Self::X => DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z),
            Self::Y => DMat3::IDENTITY,
            Self::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        }
    }

    pub fn letter(self) -> &'static str {
        ["x", "y", "z"][self as usize]
    }
}
