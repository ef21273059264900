//! The orbit world's half of the window.

mod actions;
mod assist;
mod burns;
mod card;
mod colours;
mod fan;
mod gestures;
mod inspector;
mod lab;
mod marks;
mod overlay;
mod palette;
mod picture;
mod preview;
mod real_system;
mod shown;
mod throw;
mod trace;
mod units;
mod viewpoint;

use std::ops::RangeInclusive;

use egui::{Painter, Pos2, Ui};
use serde::{Deserialize, Serialize};

use super::camera::{Pose, Up};
use super::kit::binding::{Binding, Standing};
use super::kit::notices::Notices;
use super::pane::{self, Gesture, MouseHelp, Quantity, Readout, View};
use super::render::Picture;
use crate::scene::Viewpoint;
use crate::sim::orbit::{Command, Event, OrbitWorld, Prediction};
use crate::sim::{BodyId, Method, World};
use crate::text::significant;
use crate::timeline::FRAME_RATE;
use units::Units;

type Stage<'a> = pane::Stage<'a, OrbitView>;

const MOST_FLASHES: usize = 24;
/// The highest warp of a real system: fifty years a second.
const FASTEST_SECONDS_PER_SECOND: f64 = 50.0 * 365.25 * 86_400.0;

#[derive(Default)]
pub struct OrbitView {
    thing: palette::Thing,
    throws_fans: bool,
    plans_first: bool,
    vantage: viewpoint::Vantage,
    /// What the button is down on.
    pressed: Option<gestures::Target>,
    is_dragging: bool,
    is_thrusting: bool,
    throw: Option<throw::Throw>,
    assist: Option<assist::Assist>,
    preview: preview::Preview,
    burns: burns::Burns,
    fans: fan::Fans,
    card: Option<card::Card>,
    /// While the panel for a date is open.
    typed_date: Option<String>,
    flashes: Vec<picture::Flash>,
    // What the last frame showed, which is also what the mouse can point at.
    shown: shown::Shown,
    predicted_line: Vec<trace::Vertex>,
    marks: Vec<marks::Mark>,
    speeds: Option<colours::SpeedRange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub arrows: bool,
    pub orbit_lines: bool,
    pub magnify_drift: bool,
    /// How many times the predicted path's usual length is doubled.
    pub look_ahead: i32,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { arrows: true, orbit_lines: true, magnify_drift: true, look_ahead: 0 }
    }
}

impl Preferences {
    fn look_further(&mut self, doublings: i32) {
        self.look_ahead = self.look_ahead.saturating_add(doublings).clamp(-3, 5);
    }

    fn look_ahead(&self) -> f64 {
        2_f64.powi(self.look_ahead.clamp(-3, 5))
    }
}

impl OrbitView {
    /// The flight that is drawn ahead of the throw being aimed, or of the selected body.
    pub fn prediction(&self) -> Option<&Prediction> {
        self.preview.prediction.as_ref()
    }

    fn is_aiming(&self) -> bool {
        self.pressed.is_some() || self.throw.is_some()
    }
}

impl View for OrbitView {
    type World = OrbitWorld;
    type Action = actions::Action;
    type Preferences = Preferences;

    const TITLE: &'static str = "Orbits";
    const ICON: &'static str = egui_phosphor::regular::PLANET;
    const UP: Up = Up::Z;
    const MENU: &'static [&'static [Binding<Self::Action>]] = actions::MENU;
    const MOUSE: &'static [MouseHelp] = &[
        MouseHelp { gesture: "Drag in space", effect: "Fling; the arrow is the velocity" },
        MouseHelp { gesture: "Click in space", effect: "Put in a circular orbit" },
        MouseHelp { gesture: "Click a body", effect: "Select it" },
        MouseHelp { gesture: "Drag from a body", effect: "Launch from it" },
        MouseHelp { gesture: "Click a path", effect: "Put a burn there" },
        MouseHelp { gesture: "Shift, Esc", effect: "While aiming: fine aim, cancel" },
    ];
    const FIRST_HINT: &'static str = "Drag to fling a probe past a planet";
    const FIRST_HINT_AT: egui::Vec2 = egui::vec2(0.26, 0.9);

    fn prepare(world: &mut OrbitWorld) {
        world.start_viewing();
    }

    fn scene_opened(&mut self, stage: &mut Stage) {
        let Self { thing, throws_fans, plans_first, .. } = *self;
        let typed_date = self.typed_date.take().filter(|_| stage.world.epoch().is_some());
        *self = Self {
            thing,
            throws_fans,
            plans_first,
            typed_date,
            vantage: viewpoint::Vantage::of_scene(stage),
            ..Self::default()
        };
        self.vantage.follow(stage);
    }

    fn home(&self, stage: &Stage) -> Pose {
        self.vantage.home(stage)
    }

    fn viewpoint(&self, stage: &Stage) -> Viewpoint {
        self.vantage.to_viewpoint(stage)
    }

    fn name_of(world: &OrbitWorld, body: BodyId) -> Option<&str> {
        world.body(body).map(|body| body.name)
    }

    fn find(world: &OrbitWorld, name: &str) -> Option<BodyId> {
        world.body_named(name).map(|body| body.id)
    }

    fn delete_command(body: BodyId) -> Command {
        Command::Delete(body)
    }

    fn gesture(&mut self, gesture: Gesture, stage: &mut Stage) {
        self.take_gesture(gesture, stage);
    }

    fn zoom(&mut self, factor: f64, pointer: Pos2, stage: &mut Stage) {
        self.zoom_at(factor, pointer, stage);
    }

    fn standing(&self, action: Self::Action, stage: &Stage) -> Standing {
        self.action_standing(action, stage)
    }

    fn perform(&mut self, action: Self::Action, stage: &mut Stage) {
        self.take_action(action, stage);
    }

    fn stepping_changed(&mut self, stage: &mut Stage) {
        lab::follow_substeps(stage);
    }

    fn update(&mut self, stage: &mut Stage) {
        if self.throw.is_some() && self.aimed(stage).is_none() {
            self.drop_throw();
        }
        self.card.take_if(|card| card.frames_left == 0 || card.encounter.closest.time > stage.world.time());
        self.read_held_keys(stage);
        self.tend_assist(stage);
    }

    fn holds_time(&self) -> bool {
        self.is_aiming()
    }

    fn observe(&mut self, world: &OrbitWorld, events: &[Event], notices: &mut Notices) {
        if let Some(card) = &mut self.card {
            card.frames_left = card.frames_left.saturating_sub(1);
        }
        for event in events {
            match event {
                Event::Encounter(pass)
                    if card::is_swing_by(pass) && self.shown.get(pass.body.id).is_some() =>
                {
                    self.card = Some(card::Card::of(pass));
                }
                Event::Collision(hit) if self.flashes.len() < MOST_FLASHES => {
                    self.flashes.push(picture::Flash {
                        on: hit.other.id,
                        offset: hit.offset,
                        age_seconds: 0.0,
                    });
                    if self.shown.get(hit.body.id).is_some() && world.body(hit.other.id).is_some() {
                        notices.tell(format_args!("{} hit {}", hit.body.name, hit.other.name));
                    }
                }
                Event::Departure { body, .. } if self.shown.get(body.id).is_some() => {
                    notices.tell(format_args!("{} has left for good", body.name));
                }
                Event::Departure { .. } => notices.tell("Small bodies that have left for good were removed"),
                Event::Encounter(_) | Event::Collision(_) => {}
            }
        }
    }

    fn aim_camera(&mut self, stage: &mut Stage) {
        self.vantage.follow(stage);
        self.tend_preview(stage);
    }

    fn palette(&mut self, ui: &mut Ui, stage: &mut Stage) {
        self.palette_buttons(ui, stage);
    }

    fn inspector(&mut self, ui: &mut Ui, body: BodyId, stage: &mut Stage) {
        if let Some(body) = stage.world.body(body) {
            self.body_panel(ui, &body, stage);
        }
    }

    fn subject(&self, stage: &Stage) -> Option<glam::DVec3> {
        let passed = self.card.as_ref().map(|card| card.encounter.other.id);
        let body = || Some(stage.world.body(stage.selected.or(passed)?)?.state.position);
        self.aimed(stage).map(|(site, _)| site.base.position).or_else(body)
    }

    fn has_side_panel(&self, stage: &Stage) -> bool {
        self.sections(stage).next().is_some()
    }

    fn side_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        for (index, section) in self.sections(stage).enumerate() {
            if index > 0 {
                ui.separator();
            }
            section(self, ui, stage);
        }
    }

    fn overlay(&mut self, painter: &Painter, stage: &mut Stage) {
        self.paint(painter, stage);
    }

    fn picture(&mut self, stage: &Stage) -> Picture {
        Picture::Space(self.space(stage))
    }

    fn hint(&self, stage: &Stage) -> String {
        self.mouse_hint(stage)
    }

    fn error_readout(&self, stage: &Stage) -> Readout {
        let tip = "The share by which stepping has changed the total energy, which should never change. Throws, burns \
                   and merges don't count.";
        Readout {
            text: format!("energy drift {:.0e}", stage.world.energy_drift().abs()).replace("0e0", "0"),
            tip: tip.into(),
        }
    }

    fn time_text(world: &OrbitWorld) -> String {
        Units::of(world).moment(world.time())
    }

    /// The classic loop's result depends on the length of a frame, so only the accurate method warps.
    fn warp_range(world: &OrbitWorld, normal: f64) -> Option<RangeInclusive<f64>> {
        let (slowest, fastest) = match world.is_si() {
            true => (1.0 / FRAME_RATE, FASTEST_SECONDS_PER_SECOND / FRAME_RATE),
            false => (normal / 64.0, normal * 256.0),
        };
        (world.stepping().method() == Method::Accurate).then(|| slowest.min(normal)..=fastest.max(normal))
    }

    fn speed_text(world: &OrbitWorld, speed: f64, time_per_second: f64) -> String {
        match world.is_si() {
            true if (time_per_second - 1.0).abs() < 1e-3 => "real time".into(),
            true => format!("{}/s", Units::of(world).duration(time_per_second)),
            false => format!("×{}", significant(speed, 2)),
        }
    }

    fn quantities(world: &OrbitWorld) -> Vec<Quantity> {
        let units = Units::of(world);
        let quantity = |chart, name, unit: units::Unit| Quantity { chart, name, unit: unit.name };
        vec![
            quantity("", "Time", units.days()),
            quantity("Speed", "Speed relative to the sun", units.speed()),
            quantity("Distance", "Distance from the sun", units.far()),
            quantity("Energy", "Orbital energy per mass", units.energy()),
        ]
    }

    fn measure(world: &OrbitWorld, body: BodyId) -> Option<Vec<f64>> {
        let units = Units::of(world);
        let sun = world.sun().filter(|sun| sun.id != body).map(|sun| sun.state).unwrap_or_default();
        let state = world.body(body)?.state - sun;
        Some(vec![
            world.time() / units.days().size,
            state.velocity.length() / units.speed().size,
            state.position.length() / units.far().size,
            world.orbital_energy(body).unwrap_or(0.5 * state.velocity.length_squared()) / units.energy().size,
        ])
    }
}

/// A part of the side panel.
type Section = fn(&mut OrbitView, &mut Ui, &mut Stage);

impl OrbitView {
    fn sections(&self, stage: &Stage) -> impl Iterator<Item = Section> + use<> {
        let is_planning = self.throw.is_some_and(|throw| throw.is_planned);
        let sections: [(bool, Section); 4] = [
            (is_planning, Self::throw_panel),
            (self.card.is_some() && !self.is_dragging && !is_planning, Self::card_panel),
            (!stage.world.ghost_substeps().is_empty(), |_, ui, stage| lab::panel(ui, stage)),
            (self.typed_date.is_some(), Self::date_panel),
        ];
        sections.into_iter().filter_map(|(is_shown, section)| is_shown.then_some(section))
    }
}
