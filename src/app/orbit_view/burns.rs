//! Burns on a predicted path: placing them, dragging their handles, and typing them.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui, Vec2};
use egui_phosphor::regular as icon;
use glam::DVec3;

use super::trace::{self, Vertex};
use super::units::Units;
use super::{OrbitView, Stage};
use crate::app::kit::markers::Labels;
use crate::app::kit::{theme, widgets};
use crate::app::pane::Drag;
use crate::sim::World;
use crate::sim::orbit::{Body, Burn, Command, DeltaV, State};
use crate::timeline::Undo;

/// From a burn to its handles, in points.
const ARM: f32 = 38.0;
const GRIP_RADIUS: f32 = 9.0;
/// A click this many points from the predicted path is on it.
const PATH_MARGIN: f32 = 6.0;
/// Pulling a handle this many points adds the body's whole orbital speed. Short pulls add far less.
const FULL_PULL: f64 = 320.0;

#[derive(Clone, Copy)]
struct Axis {
    name: &'static str,
    tip: &'static str,
    icons: [&'static str; 2],
    colour: Color32,
    part: fn(&mut DeltaV) -> &mut f64,
}

/// In the order of [`DeltaV::axes`].
const AXES: [Axis; 3] = [
    Axis {
        name: "Prograde",
        tip: "Along the motion",
        icons: [icon::PLUS, icon::MINUS],
        colour: theme::YELLOW,
        part: |burn| &mut burn.prograde,
    },
    Axis {
        name: "Normal",
        tip: "Out of the orbit's plane",
        icons: [icon::CARET_UP, icon::CARET_DOWN],
        colour: theme::PINK,
        part: |burn| &mut burn.normal,
    },
    Axis {
        name: "Radial",
        tip: "Away from the body being orbited",
        icons: [icon::ARROWS_OUT, icon::ARROWS_IN],
        colour: theme::SKY,
        part: |burn| &mut burn.radial,
    },
];

/// Something of a burn that can be dragged.
#[derive(Clone, Copy)]
pub struct Grip {
    index: usize,
    /// The burn as it was when this was drawn.
    burn: Burn,
    at: Pos2,
    /// `None` for the burn itself, which slides along the path.
    handle: Option<Handle>,
}

#[derive(Clone, Copy)]
struct Handle {
    axis: Axis,
    /// 1 or -1.
    sign: f64,
    /// On the screen, from the burn.
    direction: Vec2,
    orbit_speed: f64,
}

impl Grip {
    pub fn hint(&self) -> String {
        match self.handle {
            Some(Handle { axis, sign, .. }) => {
                format!(
                    "Drag for {} {} delta-v · Shift: fine",
                    if sign > 0.0 { "more" } else { "less" },
                    axis.name.to_lowercase()
                )
            }
            None => "Drag to slide the burn along the path".into(),
        }
    }
}

#[derive(Default)]
pub struct Burns {
    /// The selected body's burn that shows its handles.
    pub chosen: Option<usize>,
    grips: Vec<Grip>,
}

impl Burns {
    pub fn grip_at(&self, pointer: Pos2) -> Option<Grip> {
        self.grips.iter().rev().find(|grip| grip.at.distance(pointer) <= GRIP_RADIUS + 2.0).copied()
    }
}

fn selected<'a>(stage: &Stage<'a>) -> Option<Body<'a>> {
    stage.world.body((*stage.selected)?)
}

/// Puts `burn` in the place of the one at `index`, or removes that one.
fn replace(body: &Body, index: usize, burn: Option<Burn>, undo: Undo, stage: &mut Stage) {
    let mut burns = body.burns.to_vec();
    if index < burns.len() {
        burns.splice(index..=index, burn);
        stage.send(Command::SetBurns(body.id, burns), undo);
    }
}

impl OrbitView {
    /// The place on the selected body's predicted path that is nearest the pointer, and how far off that is.
    fn nearest_on_path(&self, pointer: Pos2, stage: &Stage) -> Option<(Vertex, f32)> {
        let lens = stage.lens();
        let nearest = |pair: &[Vertex]| {
            let (from, to) = (lens.project(pair[0].position)?, lens.project(pair[1].position)?);
            let share = ((pointer - from).dot(to - from) / (to - from).length_sq().max(1e-6)).clamp(0.0, 1.0);
            let along = egui::lerp(pair[0].along..=pair[1].along, f64::from(share));
            let position = pair[0].position.lerp(pair[1].position, f64::from(share));
            Some((Vertex { along, position, ..pair[0] }, from.lerp(to, share).distance(pointer)))
        };
        // Where a path runs over itself, the first time round is meant.
        let candidates = self.predicted_line.windows(2).filter(|_| self.throw.is_none()).filter_map(nearest);
        candidates.reduce(|best, next| if next.1 < best.1 - 0.5 { next } else { best })
    }

    pub(super) fn path_under(&self, pointer: Pos2, stage: &Stage) -> Option<Vertex> {
        self.nearest_on_path(pointer, stage).filter(|(_, gap)| *gap <= PATH_MARGIN).map(|(place, _)| place)
    }

    /// Adds an empty burn to the selected body, and pauses so that it can be shaped before its time comes.
    pub(super) fn add_burn(&mut self, at: f64, stage: &mut Stage) {
        let Some(body) = selected(stage) else { return };
        let (mut burns, index) = (body.burns.to_vec(), body.burns.partition_point(|burn| burn.at <= at));
        burns.insert(index, Burn { at, delta_v: DeltaV::default() });
        stage.send(Command::SetBurns(body.id, burns), Undo::Step("Add a burn"));
        stage.set_paused(true);
        self.burns.chosen = Some(index);
    }

    pub(super) fn take_grip(&mut self, grip: Grip) {
        self.burns.chosen = Some(grip.index);
    }

    /// With no drag, puts the burn back as it was.
    pub(super) fn drag_grip(&mut self, grip: Grip, drag: Option<Drag>, stage: &mut Stage) {
        let Some(body) = selected(stage) else { return };
        let mut burn = grip.burn;
        match (drag, grip.handle) {
            (Some(drag), Some(handle)) => {
                let pull = f64::from((drag.aim - drag.start).dot(handle.direction)) / FULL_PULL;
                *(handle.axis.part)(&mut burn.delta_v) +=
                    handle.sign * handle.orbit_speed * pull * (0.15 + 0.85 * pull.abs());
            }
            (Some(drag), None) => {
                // It stays between its neighbours, so that it keeps its number.
                let earliest = grip.index.checked_sub(1).and_then(|index| body.burns.get(index));
                let latest = body.burns.get(grip.index + 1).map_or(f64::MAX, |next| next.at);
                let wanted = self.nearest_on_path(drag.aim, stage).map_or(burn.at, |(place, _)| place.along);
                burn.at = wanted.min(latest).max(earliest.map_or(stage.world.time(), |before| before.at));
            }
            (None, _) => {}
        }
        if body.burns.get(grip.index) != Some(&burn) {
            replace(&body, grip.index, Some(burn), Undo::Merge("Change a burn"), stage);
        }
    }

    pub(super) fn paint_burns(&mut self, painter: &Painter, labels: &mut Labels, stage: &Stage) {
        self.burns.grips = self.lay_out_grips(stage).unwrap_or_default();
        let speed = Units::of(stage.world).speed();
        for grip in &self.burns.grips {
            let is_hovered =
                stage.hover.is_some_and(|pointer| pointer.distance(grip.at) <= GRIP_RADIUS + 2.0);
            let (symbol, colour) = match grip.handle {
                Some(Handle { axis, sign, direction, .. }) => {
                    let stem = [grip.at - direction * (ARM - GRIP_RADIUS), grip.at - direction * GRIP_RADIUS];
                    painter.line_segment(stem, (1.2, axis.colour.gamma_multiply(0.7)));
                    (axis.icons[usize::from(sign < 0.0)], axis.colour)
                }
                None => {
                    let drop = if self.burns.chosen == Some(grip.index) { ARM + 12.0 } else { 12.0 };
                    let text = speed.text(grip.burn.delta_v.magnitude());
                    labels.tag(
                        painter,
                        grip.at + Vec2::DOWN * drop,
                        Align2::CENTER_TOP,
                        &text,
                        theme::ORANGE,
                    );
                    (icon::FLAME, theme::ORANGE)
                }
            };
            labels.keep_clear(Rect::from_center_size(grip.at, Vec2::splat(2.0 * GRIP_RADIUS)));
            let (fill, ink) = if is_hovered { (colour, theme::PANEL) } else { (theme::PANEL, colour) };
            painter.circle(grip.at, GRIP_RADIUS, fill, (1.3, colour));
            painter.text(grip.at, Align2::CENTER_CENTER, symbol, FontId::proportional(12.0), ink);
        }
    }

    fn lay_out_grips(&self, stage: &Stage) -> Option<Vec<Grip>> {
        let (body, prediction) =
            (selected(stage)?, self.preview.prediction.as_ref().filter(|_| self.throw.is_none())?);
        let (now, lens) = (self.vantage.now(stage), stage.lens());
        let mut grips = Vec::new();
        for (index, &burn) in body.burns.iter().enumerate() {
            let Some((state, orbit)) = prediction.burn_site(stage.world, burn.at) else { continue };
            let step = 10.0 * lens.point_size(state.position);
            let on_screen = |shift: DVec3| {
                let shifted = State::new(state.position + shift * step, state.velocity);
                lens.project(trace::place(&now, &prediction.paths, burn.at, shifted)?.position)
            };
            let Some(at) = on_screen(DVec3::ZERO).filter(|at| stage.rect.contains(*at)) else { continue };
            grips.push(Grip { index, burn, at, handle: None });
            if self.burns.chosen != Some(index) {
                continue;
            }
            let towards = |column| {
                on_screen(DeltaV::axes(orbit).col(column)).map_or(Vec2::RIGHT, |tip| (tip - at).normalized())
            };
            // Seen from above the normal points at the eye, so its handles go between the others.
            let (prograde, radial) = (towards(0), towards(2));
            for (axis, direction) in
                AXES.into_iter().zip([prograde, (radial - prograde).normalized(), radial])
            {
                for sign in [1.0, -1.0] {
                    let handle = Handle {
                        axis,
                        sign,
                        direction: direction * sign as f32,
                        orbit_speed: orbit.velocity.length(),
                    };
                    grips.push(Grip { index, burn, at: at + handle.direction * ARM, handle: Some(handle) });
                }
            }
        }
        Some(grips)
    }

    /// The inspector's list of burns, with the chosen one's numbers.
    pub(super) fn burn_list(&mut self, ui: &mut Ui, body: &Body, stage: &mut Stage) {
        let (units, time) = (Units::of(stage.world), stage.world.time());
        let (speed, days) = (units.speed(), units.days());
        let planned: f64 = body.burns.iter().map(|burn| burn.delta_v.magnitude()).sum();
        let tip = format!("{} spent, and {} planned", speed.text(body.delta_v_spent), speed.text(planned));
        widgets::readout(ui, "Total delta-v", speed.text(body.delta_v_spent + planned), &tip);
        for (index, &old) in body.burns.iter().enumerate() {
            let is_chosen = self.burns.chosen == Some(index);
            widgets::row(ui, |ui| {
                if widgets::icon_button(ui, icon::X, "Remove burn", "Remove this burn").clicked() {
                    replace(body, index, None, Undo::Step("Remove a burn"), stage);
                }
                let text = format!(
                    "{} {} in {}",
                    icon::FLAME,
                    speed.text(old.delta_v.magnitude()),
                    units.duration(old.at - time)
                );
                let row = ui.add_sized(
                    ui.available_size(),
                    egui::Button::new(text).selected(is_chosen).corner_radius(theme::ROUNDING).truncate(),
                );
                if row.on_hover_text("Show this burn's handles and numbers").clicked() {
                    self.burns.chosen = (!is_chosen).then_some(index);
                }
            });
            if !is_chosen {
                continue;
            }
            let (mut burn, mut wait) = (old, (old.at - time) / days.size);
            if widgets::number_field(ui, "In", &mut wait, 0.0..=1e20, days.name, "The time until the burn") {
                burn.at = time + wait * days.size;
            }
            for axis in AXES {
                let part = (axis.part)(&mut burn.delta_v);
                let mut shown = *part / speed.size;
                if widgets::number_field(ui, axis.name, &mut shown, -1e20..=1e20, speed.name, axis.tip) {
                    *part = shown * speed.size;
                }
            }
            if burn != old {
                replace(body, index, Some(burn), Undo::Merge("Change a burn"), stage);
            }
        }
    }
}
