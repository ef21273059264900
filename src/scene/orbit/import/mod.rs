//! Bodies from other files.

use std::path::PathBuf;

use serde::Deserialize;

use super::Setting;
use crate::scene::{SceneError, Source};
use crate::sim::orbit::NewBody;

#[derive(Debug, Deserialize)]
pub struct Import(PathBuf);

pub struct Imported {
    /// The setting's, or else the date of the first record.
    pub epoch: Option<f64>,
    pub bodies: Vec<NewBody>,
}

pub fn read(imports: &[Import], setting: &Setting, source: &Source) -> Result<Imported, SceneError> {
    match imports.first() {
        Some(Import(path)) => {
            Err(SceneError::new(&source.resolve(path), "no importer reads this kind of file"))
        }
        None => Ok(Imported { epoch: setting.epoch, bodies: Vec::new() }),
    }
}
