//! The tank's half of the window.

mod actions;
mod effects;
mod framing;
mod hand;
mod inspector;
mod looks;
mod overlay;
mod palette;
mod picture;
mod settings;
mod units;

use egui::{Painter, Ui};
pub use inspector::material_field;
use serde::{Deserialize, Serialize};

use super::camera::{Pose, Up};
use super::kit::binding::{Binding, Standing};
use super::kit::notices::Notices;
use super::pane::{self, Gesture, MouseHelp, Quantity, Readout, View};
use super::render::Picture;
use crate::scene::Viewpoint;
use crate::sim::tank::{Command, Event, TankWorld};
use crate::sim::{BodyId, Method, World};
use crate::timeline::Undo;

type Stage<'a> = pane::Stage<'a, TankView>;

/// Ghosts that came with a change of substeps go again after this many simulated seconds.
const GHOST_SECONDS: f64 = 15.0;

#[derive(Default)]
pub struct TankView {
    choice: palette::Choice,
    tool: hand::Tool,
    hand: hand::Hand,
    /// The page of the tank's settings that is open.
    settings: Option<settings::Page>,
    shows_elements: bool,
    shows_names: bool,
    /// Ghosts were asked for, so they stay.
    keeps_ghosts: bool,
    ghosts_since: f64,
    effects: effects::Effects,
    forms: looks::Forms,
}

/// The overlays that are on. A selected body shows its forces and centres in any case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    pub forces: bool,
    pub centres: bool,

    pub level_scale: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { forces: false, centres: false, level_scale: true }
    }
}

impl View for TankView {
    type World = TankWorld;
    type Action = actions::Action;
    type Preferences = Overlays;

    const TITLE: &'static str = "Tank";
    const ICON: &'static str = egui_phosphor::regular::DROP;
    const UP: Up = Up::Y;
    const MENU: &'static [&'static [Binding<Self::Action>]] = actions::MENU;
    const MOUSE: &'static [MouseHelp] = hand::MOUSE;
    const FIRST_HINT: &'static str = "Drag to throw something in";
    const FIRST_HINT_AT: egui::Vec2 = egui::vec2(0.2, 0.2);

    fn prepare(world: &mut TankWorld) {
        world.remove_strays();
    }

    fn scene_opened(&mut self, stage: &mut Stage) {
        self.choice.resize(1.0);
        let shows_names = stage.start.about.view.names.unwrap_or(true);
        *self = Self { shows_names, choice: std::mem::take(&mut self.choice), ..Self::default() };
    }

    fn home(&self, stage: &Stage) -> Pose {
        framing::home(stage.world.setting().size, stage.rect)
    }

    fn viewpoint(&self, _stage: &Stage) -> Viewpoint {
        Viewpoint { names: (!self.shows_names).then_some(false), ..Viewpoint::default() }
    }

    fn name_of(world: &TankWorld, body: BodyId) -> Option<&str> {
        Some(world.body(body)?.name())
    }

    fn find(world: &TankWorld, name: &str) -> Option<BodyId> {
        Some(world.body_named(name)?.id())
    }

    fn delete_command(body: BodyId) -> Command {
        Command::Delete(body)
    }

    fn gesture(&mut self, gesture: Gesture, stage: &mut Stage) {
        self.follow_gesture(gesture, stage);
    }

    fn standing(&self, action: Self::Action, stage: &Stage) -> Standing {
        self.standing_of(action, stage)
    }

    fn perform(&mut self, action: Self::Action, stage: &mut Stage) {
        self.carry_out(action, stage);
    }

    fn stepping_changed(&mut self, stage: &mut Stage) {
        self.show_ghosts(stage.world.stepping().method() == Method::Accurate, stage);
    }

    fn update(&mut self, stage: &mut Stage) {
        let unit = stage.world.setting().size.max_element();
        stage.camera.limit_distance(0.03 * unit..=40.0 * unit);
        self.move_hand(stage);
        let have_lingered = stage.world.time() > self.ghosts_since + GHOST_SECONDS;
        if stage.world.ghosts().is_some() && have_lingered && !self.keeps_ghosts && !stage.replaying {
            self.show_ghosts(false, stage);
        }
    }

    fn observe(&mut self, world: &TankWorld, events: &[Event], notices: &mut Notices) {
        self.effects.follow(world, events);
        for event in events {
            if let Event::Left { name, .. } = event {
                notices.tell(format_args!("{name} has left for good."));
            }
        }
    }

    fn palette(&mut self, ui: &mut Ui, stage: &mut Stage) {
        self.palette_buttons(ui, stage);
    }

    fn inspector(&mut self, ui: &mut Ui, body: BodyId, stage: &mut Stage) {
        if let Some(body) = stage.world.body(body) {
            inspector::show(ui, body, stage);
        }
    }

    fn subject(&self, stage: &Stage) -> Option<glam::DVec3> {
        Some(stage.world.body((*stage.selected)?)?.pose().position)
    }

    fn has_side_panel(&self, _stage: &Stage) -> bool {
        self.settings.is_some()
    }

    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        settings::show(ui, &mut self.settings, stage);
    }

    fn overlay(&mut self, painter: &Painter, stage: &mut Stage) {
        let strip = self.choice.material_strip(stage);
        self.paint_overlays(painter, stage, strip);
    }

    fn picture(&mut self, stage: &Stage) -> Picture {
        Picture::Tank(self.tank_picture(stage))
    }

    fn hint(&self, stage: &Stage) -> String {
        self.hand_hint(stage)
    }

    fn error_readout(&self, stage: &Stage) -> Readout {
        let tip = "How far, on average, ghosts stepped by the classic loop have drifted from the real bodies. \
                   Change the substeps or press G to see them.";
        let drift = stage.world.ghost_error().map(units::length);
        Readout {
            text: drift.map_or("drift: press G".into(), |drift| format!("drift {drift}")),
            tip: tip.into(),
        }
    }

    fn quantities(_world: &TankWorld) -> Vec<Quantity> {
        inspector::QUANTITIES.into()
    }

    fn measure(world: &TankWorld, body: BodyId) -> Option<Vec<f64>> {
        Some(inspector::measure(world, world.body(body)?).into())
    }
}

impl TankView {
    fn show_ghosts(&mut self, shown: bool, stage: &mut Stage) {
        self.ghosts_since = stage.world.time();
        self.keeps_ghosts &= shown;
        stage.send(Command::ShowGhosts(shown.then_some(stage.world.stepping().substeps())), Undo::Skip);
    }
}
