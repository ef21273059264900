//! Choices that are remembered between starts.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::App;
use crate::app::kit::notices::Notices;
use crate::app::orbit_view::OrbitView;
use crate::app::pane::View;
use crate::app::render::Quality;
use crate::app::tank_view::TankView;
use crate::scene::{SceneError, files};

/// Where Flingbox keeps its own files.
#[derive(Clone, Debug)]
pub struct Folders {
    pub settings: PathBuf,
    /// For the autosaved worlds.
    pub data: PathBuf,
    pub screenshots: PathBuf,
}

impl Folders {
    /// The places that are usual on this platform, if the user has a home folder.
    pub fn of_user() -> Option<Self> {
        let own = directories::ProjectDirs::from("", "", "flingbox")?;
        let pictures = directories::UserDirs::new().and_then(|user| Some(user.picture_dir()?.to_owned()));
        let data = own.data_dir().to_owned();
        Some(Self {
            settings: own.config_dir().into(),
            screenshots: pictures.unwrap_or_else(|| data.clone()),
            data,
        })
    }
}

/// A key that is missing takes its default and an unknown one is ignored, so any version's file opens.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `None` adapts to the machine.
    pub quality: Option<Quality>,
    pub interface_scale: f32,
    /// The first-run hint shows until this is set.
    pub has_thrown: bool,
    /// Where the file dialog starts.
    pub folder: Option<String>,
    pub orbit: <OrbitView as View>::Preferences,
    pub tank: <TankView as View>::Preferences,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            quality: None,
            interface_scale: 1.0,
            has_thrown: false,
            folder: None,
            orbit: Default::default(),
            tank: Default::default(),
        }
    }
}

pub struct SettingsFile {
    path: PathBuf,
    /// What the file holds, as far as we know.
    stored: Settings,
}

impl SettingsFile {
    /// Reads the settings. A damaged file is set aside, and the defaults are used.
    pub fn load(folders: Option<&Folders>, notices: &mut Notices) -> (Option<Self>, Settings) {
        let Some(folders) = folders else { return (None, Settings::default()) };
        let path = folders.settings.join("settings.toml");
        let read = || {
            let settings: Settings = toml::from_str(&files::read_text(&path)?)
                .map_err(|error| SceneError::new(&path, error.message()))?;
            match settings.interface_scale.is_finite() {
                true => Ok(settings),
                false => Err(SceneError::new(&path, "interface_scale is not a number")),
            }
        };
        let stored = match path.exists().then(read) {
            Some(Ok(settings)) => settings,
            Some(Err(error)) => {
                let kept = match std::fs::rename(&path, path.with_file_name("settings-damaged.toml")) {
                    Ok(()) => " The file is kept as settings-damaged.toml.",
                    Err(_) => "",
                };
                notices.problem(format_args!("Using the default settings. {error}.{kept}"));
                Settings::default()
            }
            None => Settings::default(),
        };
        (Some(Self { path, stored: stored.clone() }), stored)
    }

    fn store(&mut self, settings: &Settings) -> Result<(), SceneError> {
        if *settings == self.stored {
            return Ok(());
        }
        // Also after a failure, or it would be tried and reported in every frame.
        self.stored = settings.clone();
        let text = toml::to_string(settings).map_err(|error| SceneError::new(&self.path, error))?;
        files::make_folder_for(&self.path)?;
        files::write_atomically(&self.path, text.as_bytes())
    }
}

impl App {
    pub(super) fn store_settings(&mut self) {
        self.settings.orbit.clone_from(&self.orbit.preferences);
        self.settings.tank.clone_from(&self.tank.preferences);
        if let Some(Err(error)) = self.settings_file.as_mut().map(|file| file.store(&self.settings)) {
            self.notices().problem(error);
        }
    }
}
