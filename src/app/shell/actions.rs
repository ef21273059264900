//! The commands that belong to the window as a whole.

use egui::{Context, Key, Modifiers};
use egui_phosphor::regular as icon;

use super::{App, Page, on_pane};
use crate::app::kit::binding::{self, Binding, Standing};
use crate::app::pane::Control;
use crate::scene::WorldKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Gallery,
    Open,
    Save,
    Restore,
    Screenshot,
    Quit,
    PauseAll,
    Fill(WorldKind),
    ShowBoth,
    FloatReport,
    FullScreen,
    Help,
}

const CTRL: Modifiers = Modifiers::COMMAND;

pub const GALLERY: Binding<Action> =
    Binding::new(Action::Gallery, icon::SQUARES_FOUR, "Scenes", "Choose a built-in scene")
        .chord(CTRL, Key::G);
pub const RESTORE: Binding<Action> = Binding::new(
    Action::Restore,
    icon::CLOCK_COUNTER_CLOCKWISE,
    "Bring back last time's worlds",
    "Open both worlds as they were when Flingbox last closed",
);
const QUIT: Binding<Action> =
    Binding::new(Action::Quit, icon::SIGN_OUT, "Quit", "Both worlds are kept for next time")
        .chord(CTRL, Key::Q);
pub const FILE: &[Binding<Action>] = &[
    GALLERY,
    Binding::new(
        Action::Open,
        icon::FOLDER_OPEN,
        "Open or import",
        "A scene, a 3D model or a table of orbits",
    )
    .chord(CTRL, Key::O),
    Binding::new(Action::Save, icon::FLOPPY_DISK, "Save scene", "Save the active world as a scene file")
        .chord(CTRL, Key::S),
    RESTORE,
    Binding::new(Action::Screenshot, icon::CAMERA, "Screenshot", "Save a picture of the window")
        .key(Key::F12),
    QUIT,
];
pub const PAUSE_ALL: Binding<Action> =
    Binding::new(Action::PauseAll, icon::PLAY_PAUSE, "Pause both worlds", "Pause or play everything")
        .key(Key::Space);
pub const LAYOUTS: &[Binding<Action>] = &[
    Binding::new(
        Action::Fill(WorldKind::Orbit),
        icon::PLANET,
        "Only orbits",
        "Fill the window with the orbits",
    )
    .key(Key::Num1),
    Binding::new(
        Action::Fill(WorldKind::Tank),
        icon::WAVES,
        "Only the tank",
        "Fill the window with the tank",
    )
    .key(Key::Num2),
    Binding::new(
        Action::ShowBoth,
        icon::SQUARE_SPLIT_HORIZONTAL,
        "Both worlds",
        "Show the worlds side by side",
    )
    .key(Key::Num3),
    Binding::new(
        Action::FloatReport,
        icon::SAILBOAT,
        "Float report",
        "Whether an imported model floats upright, and by what margin",
    )
    .key(Key::Num4),
];
pub const FULL_SCREEN: Binding<Action> =
    Binding::new(Action::FullScreen, icon::CORNERS_OUT, "Full screen", "Fill the screen, or go back")
        .key(Key::F11);
pub const HELP: Binding<Action> =
    Binding::new(Action::Help, icon::QUESTION, "Help", "Every key and gesture").key(Key::F1);

pub fn all() -> impl Iterator<Item = &'static Binding<Action>> + Clone {
    FILE.iter().chain([&PAUSE_ALL]).chain(LAYOUTS).chain([&FULL_SCREEN, &HELP])
}

impl App {
    pub(super) fn read_keys(&mut self, ctx: &Context) {
        let is_typing = ctx.wants_keyboard_input();
        let is_free = !is_typing && !self.is_dialog_open(ctx);
        let is_live = |binding: &&Binding<Action>| match binding.action {
            Action::Quit | Action::Screenshot | Action::FullScreen => true,
            Action::Help | Action::Gallery => is_free || self.page.is_some(),
            _ => is_free,
        };
        for action in binding::pressed(ctx, all().filter(is_live)) {
            self.perform(ctx, action);
        }
        if is_free {
            on_pane!(self, self.active, |pane| pane.read_keys(ctx));
        }
    }

    pub(super) fn standing(&self, action: Action) -> Standing {
        match action {
            Action::Restore => {
                Standing::ready_if(self.autosave.as_ref().is_some_and(|saved| saved.has_earlier_work()))
            }
            Action::PauseAll => Standing::on_if(self.is_paused()),
            Action::Fill(kind) => Standing::on_if(self.is_filled && self.active == kind),
            Action::FloatReport => {
                self.models.shows_report(&self.tank).map_or(Standing::ready_if(false), Standing::on_if)
            }
            Action::ShowBoth => Standing::on_if(!self.is_filled),
            _ => Standing::Ready,
        }
    }

    pub(super) fn perform(&mut self, ctx: &Context, action: Action) {
        let mut toggle = |page| self.page = (self.page != Some(page)).then_some(page);
        match action {
            Action::Gallery => toggle(Page::Gallery),
            Action::Help => toggle(Page::Help),
            Action::Open => self.ask_what_to_open(),
            Action::Save => self.ask_where_to_save(ctx),
            Action::Restore => self.restore_earlier_work(),
            Action::Screenshot => self.requests.screenshot = true,
            Action::Quit => self.requests.quit = true,
            Action::FullScreen => self.requests.toggle_full_screen = true,
            Action::Fill(kind) => self.turn_to(kind, true),
            Action::ShowBoth => self.is_filled = false,
            Action::FloatReport => self.models.toggle_report(),
            Action::PauseAll => {
                let was_paused = self.is_paused();
                for kind in WorldKind::ALL {
                    on_pane!(self, kind, |pane| if pane.timeline().paused == was_paused {
                        pane.control(ctx, Control::Pause);
                    });
                }
            }
        }
        ctx.request_repaint();
    }

    /// Whether the active world is paused.
    fn is_paused(&self) -> bool {
        match self.active {
            WorldKind::Orbit => self.orbit.timeline().paused,
            WorldKind::Tank => self.tank.timeline().paused,
        }
    }
}
