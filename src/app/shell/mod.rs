//! The whole window's content: both worlds, the menus and the dialogs. It is plain egui, with no GL.

mod actions;
mod autosave;
mod documents;
mod gallery;
mod help;
mod menu_bar;
mod settings;

use std::path::{Path, PathBuf};
use std::time::Duration;

use autosave::Autosave;
use documents::Documents;
use egui::{CentralPanel, Context, Frame, Rect, TopBottomPanel, Ui, UiBuilder};
pub use settings::Folders;
use settings::{Settings, SettingsFile};

use super::kit::notices::Notices;
use super::kit::theme;
use super::model_view::ModelView;
use super::orbit_view::OrbitView;
use super::pane::{self, Pane, Tick};
use super::render::{Picture, Quality};
use super::tank_view::TankView;
use crate::progress::Progress;
use crate::scene::{AnyScene, Scene, SceneError, SceneWorld, WorldKind, builtin, files, model};
use crate::sim::Method;

/// Runs the same code on whichever pane holds a kind of world.
macro_rules! on_pane {
    ($app:expr, $kind:expr, |$pane:ident| $body:expr) => {
        match $kind {
            $crate::scene::WorldKind::Orbit => {
                let $pane = &mut $app.orbit;
                $body
            }
            $crate::scene::WorldKind::Tank => {
                let $pane = &mut $app.tank;
                $body
            }
        }
    };
}
use on_pane;

/// The longest that one world may take over its steps between two draws.
const STEP_BUDGET: Duration = Duration::from_millis(14);

/// How the window starts.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Scenes, built-in scenes' names and things to import.
    pub files: Vec<PathBuf>,
    /// Takes the place of the scenes' own.
    pub method: Option<Method>,
    /// Takes the place of the scenes' own.
    pub substeps: Option<u32>,
    /// Where settings and autosaves are kept. With `None`, nothing is read or written.
    pub folders: Option<Folders>,
}

/// What the app asks of the window that it is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct WindowRequests {
    pub quit: bool,
    pub screenshot: bool,
    pub toggle_full_screen: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Page {
    Gallery,
    Help,
}

pub struct App {
    pub orbit: Pane<OrbitView>,
    pub tank: Pane<TankView>,
    pub requests: WindowRequests,
    /// The longest that one world may take over its steps between two draws.
    pub step_budget: Duration,
    /// The world that keys and menus act on: the one that was pressed last.
    active: WorldKind,
    /// Whether the active world fills the window.
    is_filled: bool,
    page: Option<Page>,
    /// The gallery's, once it has been opened.
    cards: Option<Vec<gallery::Card>>,
    documents: Documents,
    models: ModelView,
    autosave: Option<Autosave>,
    settings: Settings,
    settings_file: Option<SettingsFile>,
    folders: Option<Folders>,
    /// Files from the command line that need a dialog.
    models_to_open: Vec<PathBuf>,
}

impl App {
    /// Fails if a file that was asked for can't be opened.
    pub fn new(launch: &Launch) -> Result<Self, SceneError> {
        let (mut orbit, mut tank, mut active) = (None, None, WorldKind::Orbit);
        let (models_to_open, scenes): (Vec<_>, Vec<_>) =
            launch.files.iter().cloned().partition(|path| model::is_model(path));
        for path in &models_to_open {
            files::check_readable(path)?;
        }
        let progress = Progress::default();
        for path in &scenes {
            let scene = AnyScene::open(path, &progress)?;
            active = scene.kind();
            let is_second = match scene {
                AnyScene::Orbit(scene) => orbit.replace(*scene).is_some(),
                AnyScene::Tank(scene) => tank.replace(*scene).is_some(),
            };
            if is_second {
                let key = active.key();
                return Err(SceneError::new(
                    path,
                    format_args!("this is a second {key} world; give one at a time"),
                ));
            }
        }
        let is_filled = orbit.is_some() != tank.is_some();
        let mut notices = Notices::default();
        progress.take_notes().into_iter().for_each(|note| notices.problem(note));
        let (settings_file, settings) = SettingsFile::load(launch.folders.as_ref(), &mut notices);
        let mut app = Self {
            orbit: Pane::new(launch.starting_scene(orbit)?, settings.orbit.clone()),
            tank: Pane::new(launch.starting_scene(tank)?, settings.tank.clone()),
            requests: WindowRequests::default(),
            step_budget: STEP_BUDGET,
            active,
            is_filled,
            page: None,
            cards: None,
            documents: Documents::default(),
            models: ModelView::default(),
            autosave: launch.folders.as_ref().map(|folders| Autosave::new(&folders.data)),
            settings,
            settings_file,
            folders: launch.folders.clone(),
            models_to_open,
        };
        *app.notices() = notices;
        Ok(app)
    }

    /// Sets egui up. Call it once, before the first frame.
    pub fn configure(ctx: &Context) {
        theme::install(ctx);
        ctx.options_mut(|options| {
            // A second pass would step the worlds again.
            options.max_passes = std::num::NonZeroUsize::MIN;
            options.zoom_with_keyboard = false;
        });
    }

    /// One frame: reads input, lets `seconds` of real time pass, and lays everything out.
    ///
    /// The pictures are to be drawn under what egui paints.
    pub fn frame(&mut self, ctx: &Context, seconds: f64) -> Vec<Picture> {
        for path in std::mem::take(&mut self.models_to_open) {
            self.open_file(&path);
        }
        // What a click changes is often seen only by the next frame, and an idle window would not draw that.
        if ctx.input(|input| !input.events.is_empty()) {
            ctx.request_repaint();
        }
        self.read_keys(ctx);
        TopBottomPanel::top("menus").frame(theme::bar().inner_margin(4)).show(ctx, |ui| self.menu_bar(ui));
        if self.active == WorldKind::Tank || !self.is_filled {
            self.models.report_panel(ctx, &mut self.tank);
        }
        let pictures =
            CentralPanel::default().frame(Frame::NONE).show(ctx, |ui| self.worlds(ui, seconds)).inner;
        match self.page {
            Some(Page::Gallery) => self.gallery(ctx),
            Some(Page::Help) => self.help(ctx),
            None => {}
        }
        if self.models.dialog(ctx, &mut self.tank) {
            self.turn_to(WorldKind::Tank, true);
        }
        self.tend_documents(ctx);
        self.tend_autosave(ctx, seconds);
        if !ctx.input(|input| input.pointer.any_down()) {
            self.store_settings();
        }
        pictures
    }

    /// Saves what would otherwise be lost, and returns what could not be.
    pub fn shut_down(&mut self, ctx: &Context) -> Vec<SceneError> {
        self.store_settings();
        let mut problems = self.documents.finish_saving();
        problems.extend(self.autosave_and_wait(ctx));
        problems
    }

    /// The quality that the user has chosen. With `None` it adapts to the machine.
    pub fn quality(&self) -> Option<Quality> {
        self.settings.quality
    }

    /// The size of text and controls that the user has chosen, as a multiple of the normal one.
    pub fn interface_scale(&self) -> f32 {
        self.settings.interface_scale.clamp(0.5, 3.0)
    }

    /// Shows a world, and makes it the active one.
    fn turn_to(&mut self, kind: WorldKind, is_filled: bool) {
        (self.active, self.is_filled) = (kind, is_filled);
    }

    fn notices(&mut self) -> &mut Notices {
        on_pane!(self, self.active, |pane| &mut pane.notices)
    }

    fn is_dialog_open(&self, ctx: &Context) -> bool {
        self.page.is_some()
            || self.documents.is_asking()
            || self.models.is_importing()
            || pane::is_menu_open(ctx)
    }

    fn worlds(&mut self, ui: &mut Ui, seconds: f64) -> Vec<Picture> {
        let ctx = &ui.ctx().clone();
        let (left, right) = ui.max_rect().split_left_right_at_x(ui.max_rect().center().x.round());
        let is_playing = !on_pane!(self, self.active, |pane| pane.timeline().paused);
        let (active, is_filled, has_keys) = (self.active, self.is_filled, !self.is_dialog_open(ctx));
        let mut pictures = Vec::new();
        for (kind, half) in [(WorldKind::Orbit, left), (WorldKind::Tank, right)] {
            let tick = Tick {
                seconds,
                budget: self.step_budget,
                is_active: kind == active,
                has_keys: kind == active && has_keys,
                shows_first_hint: !self.settings.has_thrown && self.folders.is_some(),
            };
            let rect: Rect = if is_filled { ui.max_rect() } else { half };
            if kind == active || !is_filled {
                let mut ui = ui.new_child(UiBuilder::new().id_salt(kind).max_rect(rect));
                ui.set_clip_rect(rect);
                pictures.push(on_pane!(self, kind, |pane| pane.show(&mut ui, tick, is_filled)));
            } else if is_playing {
                // Out of sight it plays along, but doesn't keep a paused window busy.
                on_pane!(self, kind, |pane| pane.advance(ctx, tick));
            }
            self.grant_wishes(kind);
        }
        if !is_filled {
            ui.painter().vline(right.min.x, right.y_range(), (1.0, theme::BORDER));
        }
        pictures
    }

    fn grant_wishes(&mut self, kind: WorldKind) {
        let wishes = on_pane!(self, kind, |pane| std::mem::take(&mut pane.wishes));
        if wishes.to_be_active || wishes.to_toggle_filling {
            self.turn_to(kind, self.is_filled != wishes.to_toggle_filling);
        }
        self.settings.has_thrown |= wishes.has_thrown;
        if let Some(table) = wishes.csv_export {
            self.ask_where_to_export(table);
        }
    }
}

impl Launch {
    /// The scene that was asked for, or else the default one, stepped as the flags say.
    fn starting_scene<W: SceneWorld>(&self, asked_for: Option<Scene<W>>) -> Result<Scene<W>, SceneError> {
        let name = Path::new(builtin::default(W::KIND).name);
        let mut scene =
            asked_for.map_or_else(|| Scene::from_text(builtin::default(W::KIND).text, name), Ok)?;
        let stepping = scene.world.stepping().with(self.method, self.substeps, None);
        scene.world.set_stepping(stepping.map_err(|refusal| SceneError::new(name, refusal))?);
        Ok(scene)
    }
}
