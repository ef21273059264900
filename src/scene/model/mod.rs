//! Model files: STL, OBJ and 3MF.

mod obj;
mod stl;
mod three_mf;
mod wording;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{SceneError, Source, files};
use crate::geometry::{Axis, Mesh, Model, ModelSource, Print, Repairs, Unit, repair};
use crate::progress::{Cancelled, Progress};

pub use wording::{Figure, ballast_advice, figures, findings, lever_unit, measures};

/// The endings of model files' names.
pub const EXTENSIONS: [&str; 3] = ["stl", "obj", "3mf"];
pub const MAX_TRIANGLES: usize = 5_000_000;
/// The least and the most that a model's longest side may measure, in metres.
const SIZES: [f64; 2] = [1e-6, 1e6];
/// The walls of a print whose scene gives an infill only: two lines from a common nozzle, in metres.
pub const DEFAULT_WALL: f64 = 0.0008;

/// Whether a file is a model, going by its name.
pub fn is_model(path: &Path) -> bool {
    EXTENSIONS.contains(&extension(path).as_str())
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads the model that a scene names.
pub fn load(model: &ModelSource, scene: &Source) -> Result<Arc<Model>, SceneError> {
    let file = ModelFile::read(&scene.resolve(&model.file), &scene.progress)?;
    for repair in file.repairs.sentences() {
        scene.progress.note(format!("{}: {repair}", file.path.display()));
    }
    file.model(model, &scene.progress).map(Arc::new)
}

/// A model file that is read and repaired, and still in its own coordinates.
#[derive(Debug)]
pub struct ModelFile {
    pub path: PathBuf,
    mesh: Mesh,
    /// How many triangles the file had.
    pub triangles: usize,
    pub repairs: Repairs,
    /// The unit that the file states.
    pub stated_unit: Option<Unit>,
    /// The axis that is up in most files of its format.
    pub usual_up: Axis,
}

impl ModelFile {
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, SceneError> {
        Self::from_bytes(&files::read_bytes(path)?, path, progress)
    }

    /// Reads a model as if `bytes` stood in a file at `path`.
    pub fn from_bytes(bytes: &[u8], path: &Path, progress: &Progress) -> Result<Self, SceneError> {
        let read = || -> Result<Self, Fault> {
            progress.report(0.05)?;
            let (mesh, stated_unit, usual_up) = match extension(path).as_str() {
                _ if bytes.is_empty() => return Err(Fault::new("the file is empty; export the model again")),
                "stl" => (stl::read(bytes, progress)?, None, Axis::Z),
                "obj" => (obj::read(bytes, progress)?, None, Axis::Y),
                "3mf" => three_mf::read(bytes, progress).map(|(mesh, unit)| (mesh, Some(unit), Axis::Z))?,
                _ => return Err(Fault::new("this is not a model; give a file ending in .stl, .obj or .3mf")),
            };
            progress.report(0.4)?;
            let triangles = mesh.triangles.len();
            let (mesh, repairs) = repair(&mesh, progress).map_err(Fault::new)?;
            progress.report(0.6)?;
            Ok(Self { path: path.to_owned(), mesh, triangles, repairs, stated_unit, usual_up })
        };
        read().map_err(|Fault { line, problem }| SceneError { line, ..SceneError::new(path, problem) })
    }

    /// The unit that holds unless another is chosen.
    pub fn usual_unit(&self) -> Unit {
        self.stated_unit.unwrap_or(Unit::Mm)
    }

    /// The model, sized and turned as `choices` say.
    pub fn model(&self, choices: &ModelSource, progress: &Progress) -> Result<Model, SceneError> {
        let refuse = |problem: String| SceneError::new(&self.path, problem);
        let scale = choices.scale.unwrap_or(1.0);
        let metres = choices.unit.unwrap_or(self.usual_unit()).metres() * scale;
        let longest = self.mesh.bounds().size().max_element() * metres;
        if !(scale > 0.0 && scale.is_finite()) {
            return Err(refuse(format!("scale is {scale}; use a factor above 0")));
        }
        if !(SIZES[0]..=SIZES[1]).contains(&longest) {
            let [least, most] = SIZES;
            let limits = format!("outside {least:e} to {most:e} m; check its unit and scale");
            return Err(refuse(format!("the model is {longest:.3e} m long, which is {limits}")));
        }
        let placement = choices.up.unwrap_or(self.usual_up).turned_up() * metres;
        let model = Model::new(&self.mesh, placement, print_of(choices).map_err(refuse)?, progress);
        let model = model.map_err(|error| refuse(error.to_string()))?;
        progress.report(0.8).map_err(|cancelled| refuse(cancelled.to_string()))?;
        let file = std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone());
        Ok(model.with_source(ModelSource { file, ..choices.clone() }))
    }
}

fn print_of(choices: &ModelSource) -> Result<Option<Print>, String> {
    let wall = choices.wall.unwrap_or(DEFAULT_WALL);
    // A print that was resized in the tank is saved with its walls resized too.
    let scale = choices.scale.unwrap_or(1.0);
    let walls = 1e-6 * scale.min(1.0)..=0.1 * scale.max(1.0);
    match choices.infill {
        None if choices.wall.is_some() => Err("a wall needs an infill too; give one from 0 to 1".into()),
        None => Ok(None),
        Some(infill) if !(0.0..=1.0).contains(&infill) => {
            Err(format!("infill is {infill}; use a share from 0 to 1, such as 0.15 for 15%"))
        }
        Some(_) if !walls.contains(&wall) => {
            Err(format!("wall is {wall}; use a thickness in metres up to 0.1, such as 0.0008 for 0.8 mm"))
        }
        Some(infill) => Ok(Some(Print { infill, wall })),
    }
}

/// What a reader finds wrong, before it is given the file's name.
struct Fault {
    line: Option<usize>,
    problem: String,
}

impl Fault {
    fn new(problem: impl std::fmt::Display) -> Self {
        Self { line: None, problem: problem.to_string() }
    }

    fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl From<Cancelled> for Fault {
    fn from(cancelled: Cancelled) -> Self {
        Self::new(cancelled)
    }
}

fn check_triangle_count(count: usize) -> Result<(), Fault> {
    if count > MAX_TRIANGLES {
        let remedy = "simplify the model in your modelling program or slicer";
        return Err(Fault::new(format!("it has more than the limit of {MAX_TRIANGLES} triangles; {remedy}")));
    }
    Ok(())
}

/// The lines of a text model that aren't blank, trimmed and numbered from 1. Only names could be spoilt by
/// another encoding, and they are not used.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end().split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}
