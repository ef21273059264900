//! Opening and saving files, through the dialog and off the drawing thread.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align2, Area, Context, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::{App, on_pane};
use crate::app::kit::job::Job;
use crate::app::kit::{theme, widgets};
use crate::progress::Progress;
use crate::scene::builtin::Builtin;
use crate::scene::{self, AnyScene, SceneError, files};

/// A scene that opens within this time never shows a progress bar.
const PATIENCE: Duration = Duration::from_millis(8);

/// Writes a file at the path that the user chooses.
type Writer = Box<dyn FnOnce(&Path) -> Result<(), SceneError> + Send>;

#[derive(Default)]
pub struct Documents {
    /// The dialog, with what it is to save, if it is not for opening.
    asking: Option<(FileDialog, Option<Writer>)>,
    opening: Vec<Opening>,
    saving: Vec<Option<Job<Result<PathBuf, SceneError>>>>,
}

struct Opening {
    job: Option<Job<Result<AnyScene, SceneError>>>,
    fills_window: bool,
}

impl Documents {
    fn open(
        &mut self,
        fills_window: bool,
        work: impl FnOnce(&Progress) -> Result<AnyScene, SceneError> + Send + 'static,
    ) {
        self.opening.push(Opening { job: Some(Job::start_heavy(work)), fills_window });
    }

    pub fn is_asking(&self) -> bool {
        self.asking.is_some()
    }

    /// Opens a world and leaves the window's layout as it is.
    pub fn restore(&mut self, path: PathBuf) {
        self.open(false, move |progress| AnyScene::open(&path, progress));
    }

    pub fn open_builtin(&mut self, scene: Builtin) {
        self.open(true, move |progress| AnyScene::from_text(scene.text, Path::new(scene.name), progress));
    }

    fn save(&mut self, path: PathBuf, write: Writer) {
        self.saving.push(Some(Job::start(move |_| write(&path).map(|()| path))));
    }

    pub fn finish_saving(&mut self) -> Vec<SceneError> {
        self.saving.drain(..).filter_map(|job| job?.wait()?.err()).collect()
    }
}

impl App {
    /// Opens a scene or imports a file. If it can't serve, the window says why and nothing changes.
    pub fn open_file(&mut self, path: &Path) {
        let path = path.to_owned();
        if scene::model::is_model(&path) {
            self.models.open(&path);
        } else {
            self.documents.open(true, move |progress| AnyScene::open(&path, progress));
        }
    }

    /// Saves a picture of the window among the user's pictures, under a name that is not yet taken.
    pub fn save_screenshot(&mut self, encode: impl FnOnce(&Path) -> Result<(), SceneError> + Send + 'static) {
        let folder = self.folders.as_ref().map(|folders| folders.screenshots.clone()).unwrap_or_default();
        let mut paths =
            (1 + self.documents.saving.len()..).map(|n| folder.join(format!("flingbox-{n:03}.png")));
        if let Some(path) = paths.find(|path| !path.exists()) {
            self.documents.save(path, Box::new(encode));
        }
    }

    fn dialog(&self, title: &str) -> FileDialog {
        let dialog = FileDialog::new()
            .title(title)
            .default_size([700.0, 400.0])
            .anchor(Align2::CENTER_CENTER, [0.0; 2]);
        match self.settings.folder.as_ref().map(PathBuf::from).filter(|folder| folder.is_dir()) {
            Some(folder) => dialog.initial_directory(folder),
            None => dialog,
        }
    }

    pub(super) fn ask_what_to_open(&mut self) {
        let mut dialog = self.dialog("Open a scene, a model (STL, OBJ, 3MF) or a table of orbits");
        dialog.pick_file();
        self.documents.asking = Some((dialog, None));
    }

    /// The world is saved as it is now, not as it will be when a name has been chosen.
    pub(super) fn ask_where_to_save(&mut self, ctx: &Context) {
        let write: Writer = on_pane!(self, self.active, |pane| {
            let scene = pane.scene(ctx);
            Box::new(move |path| scene.save(path))
        });
        let key = self.active.key();
        self.ask_where(&format!("Save the {key} scene"), &format!("my-{key}.toml"), write);
    }

    pub(super) fn ask_where_to_export(&mut self, table: Vec<u8>) {
        self.ask_where(
            "Export the plot",
            "plot.csv",
            Box::new(move |path| files::write_atomically(path, &table)),
        );
    }

    /// The dialog itself asks before a file is overwritten.
    fn ask_where(&mut self, title: &str, file_name: &str, write: Writer) {
        let mut dialog = self.dialog(title).default_file_name(file_name);
        dialog.save_file();
        self.documents.asking = Some((dialog, Some(write)));
    }

    pub(super) fn tend_documents(&mut self, ctx: &Context) {
        self.tend_dialog(ctx);
        for mut opening in std::mem::take(&mut self.documents.opening) {
            let progress = opening.job.as_ref().map(|job| job.progress().clone()).unwrap_or_default();
            match Job::finished_within(&mut opening.job, PATIENCE, ctx) {
                Some(Ok(scene)) => {
                    self.show_scene(ctx, scene, opening.fills_window);
                    progress.take_notes().into_iter().for_each(|note| self.notices().problem(note));
                }
                Some(Err(error)) => self.notices().problem(error),
                None => self.documents.opening.extend(opening.job.is_some().then_some(opening)),
            }
        }
        for mut job in std::mem::take(&mut self.documents.saving) {
            match Job::finished(&mut job, ctx) {
                Some(Ok(path)) => self.notices().tell(format_args!("Saved {}", path.display())),
                Some(Err(error)) => self.notices().problem(error),
                None => self.documents.saving.extend(job.is_some().then_some(job)),
            }
        }
        if let Some(job) = self.documents.opening.first().and_then(|opening| opening.job.as_ref()) {
            Area::new("opening".into()).anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0)).show(ctx, |ui| {
                theme::card().show(ui, |ui| {
                    ui.set_width(320.0);
                    widgets::progress_row(ui, "Opening", job.progress());
                });
            });
        }
    }

    fn tend_dialog(&mut self, ctx: &Context) {
        let Some((mut dialog, write)) = self.documents.asking.take() else { return };
        match dialog.update(ctx).state() {
            DialogState::Open => self.documents.asking = Some((dialog, write)),
            DialogState::Picked(path) => {
                self.settings.folder = path.parent().and_then(Path::to_str).map(String::from);
                match write {
                    Some(write) => self.documents.save(path, write),
                    None => self.open_file(&path),
                }
            }
            _ => {}
        }
    }

    fn show_scene(&mut self, ctx: &Context, scene: AnyScene, fills_window: bool) {
        if fills_window {
            self.turn_to(scene.kind(), true);
        }
        match scene {
            AnyScene::Orbit(scene) => self.orbit.open(ctx, *scene),
            AnyScene::Tank(scene) => self.tank.open(ctx, *scene),
        }
        ctx.request_repaint();
    }
}
