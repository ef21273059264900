//! What is thrown next: the palette of things and tools, and the strip of materials.

use std::cell::OnceCell;

use egui::{Align2, Area, Color32, Id, Rect, RichText, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use glam::DVec3;

use super::hand::Tool;
use super::{Stage, TankView, actions, looks, units};
use crate::app::kit::binding::Standing;
use crate::app::kit::theme::{self, GAP};
use crate::app::kit::widgets;
use crate::sim::Refusal;
use crate::sim::tank::{Design, Material, Matter, REFERENCE_DENSITY, Thing, limits};

/// In a picture lower than this, in points, the palette takes two columns.
const ONE_COLUMN_HEIGHT: f32 = 690.0;
const BUTTON_PITCH: f32 = 35.0;
const SWATCH: f32 = 21.0;
/// How much smaller and larger than usual a thing can be thrown.
const SCALES: std::ops::RangeInclusive<f64> = 0.1..=4.0;

pub struct Choice {
    thing: Thing,
    matter: Matter,
    /// What plain shapes were last made of.
    plain_matter: Matter,
    /// Its size, as a multiple of the usual one.
    scale: f64,
    /// The design, kept between frames, and the tank's size that it was made for.
    design: OnceCell<(DVec3, Result<Design, Refusal>)>,
}

impl Default for Choice {
    fn default() -> Self {
        let matter = Thing::Box.usual_matter();
        Self { thing: Thing::Box, matter, plain_matter: matter, scale: 1.0, design: OnceCell::new() }
    }
}

impl Choice {
    /// Such as "Wood box" or "Rubber duck".
    pub fn name(&self) -> String {
        match self.matter {
            Matter::Material(material)
                if self.thing.takes_any_material() || self.matter != self.thing.usual_matter() =>
            {
                let noun = if self.thing == Thing::Duck { "duck" } else { self.thing.name() };
                format!("{} {}", material.name(), noun.to_lowercase())
            }
            _ => self.thing.name().into(),
        }
    }

    pub fn design(&mut self, tank_size: DVec3) -> Result<Design, Refusal> {
        if self.design.get().is_some_and(|(made_for, _)| *made_for != tank_size) {
            self.design.take();
        }
        let make =
            || (tank_size, self.thing.design(self.scale * self.thing.usual_size(tank_size), self.matter));
        self.design.get_or_init(make).1.clone()
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn resize(&mut self, scale: f64) {
        self.scale = scale.clamp(*SCALES.start(), *SCALES.end());
        self.design.take();
    }

    fn choose_thing(&mut self, thing: Thing) {
        self.thing = thing;
        self.matter = if thing.takes_any_material() { self.plain_matter } else { thing.usual_matter() };
        self.resize(1.0);
    }

    fn choose_matter(&mut self, matter: Matter) {
        self.matter = matter;
        if self.thing.takes_any_material() {
            self.plain_matter = matter;
        }
        self.design.take();
    }

    /// Shows the materials along the foot of the picture, clear of the panels. Returns its place.
    pub fn material_strip(&mut self, stage: &Stage) -> Rect {
        let foot = stage.rect.max.y - 32.0;
        let (mut left, mut right) = (stage.rect.min.x + width(stage.rect), stage.rect.max.x);
        for panel in
            stage.covered.iter().filter(|panel| panel.max.y > foot - 110.0 && panel.min.y < foot - 110.0)
        {
            if panel.min.x > left { right = right.min(panel.min.x) } else { left = left.max(panel.max.x) }
        }
        let swatches = Material::ALL.len() + 1;
        let rows = if right - left > swatches as f32 * (SWATCH + 2.0) + 4.0 * GAP { 1 } else { 2 };
        let area = Area::new(Id::new("materials")).pivot(Align2::CENTER_BOTTOM).fade_in(false);
        let shown = area.fixed_pos(pos2((left + right) / 2.0, foot)).show(stage.ctx, |ui| {
            theme::card().inner_margin(5).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
                ui.spacing_mut().interact_size.y = 18.0;
                ui.set_width((swatches / rows) as f32 * (SWATCH + 2.0));
                if rows == 1 {
                    widgets::row(ui, |ui| {
                        self.numbers(ui, stage);
                        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                            ui.label(format!(" {}", self.name()))
                        });
                    });
                } else {
                    widgets::row(ui, |ui| self.numbers(ui, stage));
                }
                ui.horizontal_wrapped(|ui| self.swatches(ui));
            });
        });
        shown.response.rect
    }

    fn density(&self) -> f64 {
        match self.matter {
            Matter::Material(material) => material.density(),
            Matter::Density(density) => density,
            Matter::Mass(_) | Matter::Element { .. } => REFERENCE_DENSITY,
        }
    }

    fn numbers(&mut self, ui: &mut Ui, stage: &Stage) {
        let usual = self.thing.usual_size(stage.world.setting().size);
        let (mut size, sizes) = (self.scale * usual, SCALES.start() * usual..=SCALES.end() * usual);
        if widgets::number(ui, &mut size, sizes, "m", "The longest side of what you throw next").changed() {
            self.resize(size / usual);
        }
        let (mut density, tip) =
            (self.density(), "The density of what you throw next; drag or type your own");
        if widgets::number(ui, &mut density, limits::DENSITY.range, "kg/m³", tip).changed() {
            self.choose_matter(Matter::Density(density));
        }
    }

    fn swatches(&mut self, ui: &mut Ui) {
        for material in Material::ALL {
            let (matter, finish) = (Matter::Material(material), looks::of_material(material));
            let tip = format!("{}: {}", material.name(), units::density(material.density()));
            if swatch(ui, [finish.colour, finish.accent], self.matter == matter, material.name(), &tip) {
                self.choose_matter(matter);
            }
        }
        let is_custom = matches!(self.matter, Matter::Density(_));
        if swatch(ui, [theme::PINK, theme::SKY], is_custom, "Custom", "Custom: set any density above") {
            self.choose_matter(Matter::Density(self.density()));
        }
    }
}

/// A little ball of a material. True when it is clicked.
fn swatch(ui: &mut Ui, [colour, accent]: [Color32; 2], is_chosen: bool, name: &str, tip: &str) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(SWATCH, SWATCH), Sense::click());
    let (painter, centre, radius) = (ui.painter(), rect.center(), SWATCH / 2.0 - 3.0);
    if is_chosen || response.hovered() {
        painter.circle_stroke(
            centre,
            radius + 2.0,
            (1.5, if is_chosen { Color32::WHITE } else { theme::FAINT }),
        );
    }
    painter.circle_filled(centre, radius, accent);
    painter.circle_filled(centre - vec2(1.0, 1.0), radius - 1.5, colour);
    painter.circle_filled(centre - vec2(2.5, 2.5), 1.6, Color32::WHITE.gamma_multiply(0.5));
    widgets::named(response, name, tip).clicked()
}

fn columns(picture: Rect) -> usize {
    if picture.height() < ONE_COLUMN_HEIGHT { 2 } else { 1 }
}

/// How far the palette reaches into the picture, in points.
pub fn width(picture: Rect) -> f32 {
    2.0 * GAP + BUTTON_PITCH * columns(picture) as f32
}

fn icon_and_tip(thing: Thing) -> (&'static str, Color32, &'static str) {
    let plain = |symbol| (symbol, theme::TEXT, "of the material chosen below the tank");
    match thing {
        Thing::Box => plain(icon::CUBE),
        Thing::Ball => plain(icon::SPHERE),
        Thing::Cylinder => plain(icon::CYLINDER),
        Thing::Plank => plain(icon::PARALLELOGRAM),
        Thing::Boat => (icon::SAILBOAT, theme::ORANGE, "load it until it floods"),
        Thing::Bowl => (icon::BOWL_STEAM, theme::TEXT, "metal that floats; scoop with it and pour"),
        Thing::Buoy => (icon::LIFEBUOY, theme::RED, "its ballast always rights it"),
        Thing::Duck => (icon::BIRD, theme::YELLOW, "rides any wave"),
        Thing::Iceberg => (icon::MOUNTAINS, theme::SKY, "only its tip shows"),
        Thing::BeachBall => (icon::BEACH_BALL, theme::GREEN, "push it under and let go"),
        Thing::Balloon => (icon::BALLOON, theme::PINK, "it floats in air"),
    }
}

impl TankView {
    pub(super) fn palette_buttons(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let columns = columns(stage.rect);
        ui.set_width(BUTTON_PITCH * columns as f32 - 3.0);
        for row in Thing::ALL.chunks(columns) {
            ui.horizontal(|ui| row.iter().for_each(|thing| self.thing_button(ui, *thing)));
        }
        ui.separator();
        for row in actions::IN_PALETTE.chunks(columns) {
            ui.horizontal(|ui| {
                for binding in row {
                    let is_on = self.standing_of(binding.action, stage) == Standing::On;
                    let tip = format!("{} ({})", binding.tip, binding.key_text());
                    if widgets::palette_button(ui, binding.icon, is_on, binding.name, &tip).clicked() {
                        self.carry_out(binding.action, stage);
                    }
                }
            });
        }
    }

    fn thing_button(&mut self, ui: &mut Ui, thing: Thing) {
        let (symbol, colour, tip) = icon_and_tip(thing);
        let is_chosen = self.tool == Tool::Throw && self.choice.thing == thing;
        if widgets::palette_button(ui, RichText::new(symbol).color(colour), is_chosen, thing.name(), tip)
            .clicked()
        {
            self.choice.choose_thing(thing);
            self.tool = Tool::Throw;
        }
    }
}
