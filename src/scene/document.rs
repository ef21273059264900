//! The top level of a scene file: its format number, its title, and one world.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

use super::syntax::Text;
use super::{About, Scene, SceneError, SceneWorld, Source, Viewpoint, WorldKind, builtin, files};
use crate::progress::Progress;

/// The version of the scene format that is read and written.
pub const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    format: u32,
    title: Option<String>,
    hint: Option<String>,
    view: Option<Viewpoint>,
}

/// A scene file that is parsed, with its world still to be built.
pub struct Document<'a> {
    kind: WorldKind,
    about: About,
    section: Spanned<DeValue<'a>>,
    text: Text<'a>,
}

impl<'a> Document<'a> {
    /// The text of a scene file or, if there is no such file, of the built-in scene of that name.
    /// For a file of orbits, it is that of a scene which imports the file.
    pub fn read(path: &Path) -> Result<String, SceneError> {
        match path.to_str().and_then(builtin::find) {
            Some(scene) if !path.is_file() => Ok(scene.text.to_owned()),
            _ => {
                let text = files::read_text(path)?;
                Ok(super::orbit::import::scene_of(path, &text)?.unwrap_or(text))
            }
        }
    }

    /// `path` names the file in messages, and is what paths in the scene are relative to.
    pub fn parse(text: &'a str, path: &'a Path) -> Result<Self, SceneError> {
        let text = Text { path, text };
        let mut root = text.parse()?;
        check_format(root.get_ref(), text)?;
        let [orbit, tank] = WorldKind::ALL.map(|kind| Some((kind, root.get_mut().remove(kind.key())?)));
        let header = Header::deserialize(Deserializer::from(root)).map_err(|error| text.explain(&error))?;
        let (kind, section) = orbit.xor(tank).ok_or_else(|| {
            SceneError::new(path, "a scene holds exactly one world; give it either [orbit] or [tank]")
        })?;
        let view = header.view.unwrap_or_default();
        if view.width.is_some_and(|width| !(width.is_normal() && width > 0.0)) {
            return Err(SceneError::new(path, "the view's width must be a length above 0"));
        }
        Ok(Self { kind, about: About { title: header.title, hint: header.hint, view }, section, text })
    }

    pub fn kind(&self) -> WorldKind {
        self.kind
    }

    pub fn about(&self) -> &About {
        &self.about
    }

    /// Checks the world's table, reads the files that it names and makes the world.
    pub fn build<W: SceneWorld>(self, progress: &Progress) -> Result<Scene<W>, SceneError> {
        let source = Source { path: self.text.path.to_owned(), progress: progress.clone() };
        if self.kind != W::KIND {
            return Err(source.error(format_args!("this scene has no [{}]", W::KIND.key())));
        }
        let section = W::Section::deserialize(ValueDeserializer::from(self.section))
            .map_err(|error| self.text.explain(&error))?;
        Ok(Scene { about: self.about, world: W::build(section, &source)? })
    }
}

/// Comes before any other check, since a newer format may have keys that this one doesn't know.
fn check_format(root: &DeTable, text: Text) -> Result<(), SceneError> {
    let Some(format) = root.get("format") else {
        return Err(
            text.error_at(None, format!("`format` is missing; begin the scene with `format = {FORMAT}`"))
        );
    };
    let written = text.text.get(format.span()).unwrap_or_default();
    let problem = match written.parse::<u32>() {
        Ok(FORMAT) => return Ok(()),
        Ok(newer) if newer > FORMAT => {
            format!("format {newer} is newer than this Flingbox reads (format {FORMAT}); update Flingbox")
        }
        _ => format!("{written} is not a format number; write `format = {FORMAT}`"),
    };
    Err(text.error_at(Some(format.span().start), problem))
}

impl<W: SceneWorld> Scene<W> {
    /// Opens a scene file, or a built-in scene by its name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Self::from_text(&Document::read(path.as_ref())?, path)
    }

    /// Reads a scene as if `text` stood in a file at `path`.
    pub fn from_text(text: &str, path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Document::parse(text, path.as_ref())?.build(&Progress::default())
    }

    /// The scene as it would stand in a file at `path`.
    pub fn to_text(&self, path: impl AsRef<Path>) -> Result<String, SceneError> {
        let text: Result<String, _> = self.pieces(path.as_ref()).collect();
        text.map_err(|error| SceneError::new(path.as_ref(), error))
    }

    /// Saves the scene. If that fails, a file that was already there is unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SceneError> {
        files::fill_atomically(path.as_ref(), |file| {
            self.pieces(path.as_ref())
                .try_for_each(|piece| file.write_all(piece.map_err(io::Error::other)?.as_bytes()))
        })
    }

    fn pieces(&self, path: &Path) -> impl Iterator<Item = Result<String, toml::ser::Error>> {
        let About { title, hint, view } = self.about.clone();
        let header =
            Header { format: FORMAT, title, hint, view: (view != Viewpoint::default()).then_some(view) };
        let sections = self.world.describe(path.parent().unwrap_or(path));
        let tables = sections.map(|section| {
            Ok(format!("\n{}", toml::to_string(&BTreeMap::from([(W::KIND.key(), section)]))?))
        });
        std::iter::once(toml::to_string(&header)).chain(tables)
    }
}
