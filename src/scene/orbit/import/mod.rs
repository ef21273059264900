//! Bodies from other files: state tables, JPL Horizons text and JPL small-body tables.

mod horizons;
mod jpl;
mod numbers;
mod small_bodies;
mod states;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Setting, epoch, solar_system};
use crate::progress::Progress;
use crate::scene::{FORMAT, SceneError, Source, files};
use crate::sim::orbit::NewBody;
use jpl::Target;
use table::Table;

/// The endings of the names of files that hold orbits.
pub const EXTENSIONS: [&str; 4] = ["csv", "tsv", "txt", "json"];

/// One entry of a scene's `import`.
#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "an import is a path in quotes, or { file = \"...\", name = \"...\" }"
)]
pub enum Import {
    File(PathBuf),
    Named { file: PathBuf, name: Option<String> },
}

pub struct Imported {
    /// The setting's, or else the date of the first record.
    pub epoch: Option<f64>,
    pub bodies: Vec<NewBody>,
}

/// A body, and where its file has it.
struct Found {
    line: usize,
    body: NewBody,
}

enum Contents<'a> {
    Horizons,
    SmallBodies(Table<'a>),
    States(Table<'a>),
}

impl<'a> Contents<'a> {
    fn of(text: &'a str, path: &'a Path) -> Result<Self, SceneError> {
        if horizons::is_one(text) {
            return Ok(Self::Horizons);
        }
        match Table::find(text, path) {
            Some(table) if small_bodies::is_one(&table) => Ok(Self::SmallBodies(table)),
            Some(table) => Ok(Self::States(table)),
            None => Err(SceneError::new(
                path,
                horizons::explain_reply(text).unwrap_or_else(|| {
                    format!(
                        "it holds no orbits; use a table headed {}, or a file from JPL Horizons",
                        states::HEADER
                    )
                }),
            )),
        }
    }
}

/// If a file holds orbits and is not a scene, the text of a scene beside it that opens it by itself. JPL's
/// bodies appear in the real solar system at their date.
pub fn scene_of(path: &Path, text: &str) -> Result<Option<String>, SceneError> {
    let is_table =
        path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
    let is_scene = || text.lines().any(|line| ["[orbit]", "[tank]"].contains(&line.trim()));
    if !is_table || is_scene() {
        return Ok(None);
    }
    let is_jpl = !matches!(Contents::of(text, path)?, Contents::States(_));
    let name = toml::Value::from(path.file_name().unwrap_or_default().to_string_lossy().as_ref());
    Ok(Some(format!(
        "format = {FORMAT}\ntitle = {name}\n[orbit]\nsolar_system = {is_jpl}\nimport = [{name}]\n"
    )))
}

pub fn read(imports: &[Import], setting: &Setting, source: &Source) -> Result<Imported, SceneError> {
    let mut imported = Imported { epoch: setting.epoch, bodies: Vec::new() };
    let mut names = FxHashSet::default();
    for import in imports {
        let (file, new_name) = match import {
            Import::File(file) => (file, None),
            Import::Named { file, name } => (file, name.as_deref()),
        };
        let path = source.resolve(file);
        let mut found = read_file(&path, setting, &mut imported.epoch, &source.progress)?;
        match (new_name, found.as_mut_slice()) {
            (None, _) | (_, []) => {}
            (Some(name), [only]) => only.body.name = name.into(),
            (Some(_), all) => {
                let (file, count) = (file.display(), all.len());
                return Err(
                    source.error(format_args!("{file} holds {count} bodies; import it without a name"))
                );
            }
        }
        names.reserve(found.len());
        for Found { line, body } in found {
            if !names.insert(Arc::clone(&body.name)) {
                let problem = format!("another body is named \"{}\" too; give each its own name", body.name);
                return Err(SceneError::new(&path, problem).at_line(line));
            }
            imported.bodies.push(body);
        }
    }
    Ok(imported)
}

/// The file's bodies at the scene's start. If the scene has no `date` yet, the file may give it one.
fn read_file(
    path: &Path,
    setting: &Setting,
    date: &mut Option<f64>,
    progress: &Progress,
) -> Result<Vec<Found>, SceneError> {
    let text = files::read_text(path)?;
    let is_new = |known: Option<&str>| {
        let present = known.filter(|_| setting.solar_system);
        present
            .inspect(|name| {
                progress.note(format!("{}: {name} is already in the solar system", path.display()))
            })
            .is_none()
    };
    let mut targets: Vec<Target> = match Contents::of(&text, path)? {
        Contents::Horizons => horizons::read(&text, path, progress)?,
        Contents::SmallBodies(table) => small_bodies::read(&table, progress)?,
        Contents::States(table) => {
            let mut found = states::read(&table, setting.gravity_constant, progress)?;
            found.retain(|Found { body, .. }| is_new(solar_system::gm(&body.name).map(|_| &*body.name)));
            return Ok(found);
        }
    };
    if !setting.solar_system {
        return Err(SceneError::new(
            path,
            "JPL's bodies need the real solar system; add solar_system = true to the scene",
        ));
    }
    let Some(first) = targets.first().and_then(|target| target.sightings.first()) else {
        return Ok(Vec::new());
    };
    let start = epoch::after(*date.get_or_insert(first.record.julian_date), setting.time);
    targets.retain(|target| is_new(target.known));
    jpl::carry(&targets, start, path, progress)
}
