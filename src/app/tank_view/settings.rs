//! The panel of the tank's settings: its liquids, its size and surroundings, and the paddle.

use std::f64::consts::TAU;

use egui::{ComboBox, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{Stage, units};
use crate::app::kit::theme;
use crate::app::kit::widgets::{self, number_field};
use crate::sim::tank::{Command, Liquid, LiquidKind, Paddle, STANDARD_GRAVITY, Setting, limits};
use crate::sim::{Method, World};
use crate::timeline::Undo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Liquids,
    Vessel,
    Waves,
}

/// Shows the open page, and closes it on request.
pub fn show(ui: &mut Ui, open: &mut Option<Page>, stage: &mut Stage) {
    if widgets::closable_heading(ui, "Tank settings") {
        *open = None;
    }
    let Some(page) = open else { return };
    ui.horizontal(|ui| {
        ui.selectable_value(page, Page::Liquids, "Liquids").on_hover_text("Up to three layers");
        ui.selectable_value(page, Page::Vessel, "Size and air")
            .on_hover_text("The tank's size, gravity and air");
        ui.selectable_value(page, Page::Waves, "Waves").on_hover_text("The wave paddle");
    });
    ui.separator();
    match page {
        Page::Liquids => liquids(ui, stage),
        Page::Vessel => vessel(ui, stage),
        Page::Waves => paddle(ui, stage),
    }
}

fn liquids(ui: &mut Ui, stage: &mut Stage) {
    let setting = stage.world.setting();
    let mut liquids = setting.liquids.clone();
    let mut removed = None;
    for (index, liquid) in liquids.iter_mut().enumerate().rev() {
        let deepest = setting.size.y - (setting.depth() - liquid.depth);
        // Layers keep their order while a density is dragged, or the drag would pass to another.
        let lightest = setting
            .liquids
            .get(index + 1)
            .map_or(*limits::LIQUID_DENSITY.range.start(), |above| above.density);
        let densest = setting.liquids[..index]
            .last()
            .map_or(*limits::LIQUID_DENSITY.range.end(), |below| below.density);
        let densities =
            if ui.ctx().dragged_id().is_some() { lightest..=densest } else { limits::LIQUID_DENSITY.range };
        if ui.push_id(index, |ui| layer(ui, liquid, densities, deepest)).inner {
            removed = Some(index);
        }
        ui.separator();
    }
    if let Some(index) = removed {
        liquids.remove(index);
    }
    let has_room = liquids.len() < limits::MAX_LAYERS;
    let tip = "Pour in another liquid; there can be three. In a full tank the others make room";
    if ui.add_enabled_ui(has_room, |ui| widgets::button(ui, icon::PLUS, "Add a layer", tip)).inner.clicked() {
        pour_in(&mut liquids, setting.size.y);
    }
    if liquids != setting.liquids {
        stage.send(Command::SetLiquids(liquids), Undo::Merge("Liquids"));
    }
    if stage.world.spilled() > 0.0 {
        widgets::readout(ui, "Spilled", units::volume(stage.world.spilled()), "What has gone over the side");
    }
}

/// One layer's controls. True when it is to be drained.
fn layer(ui: &mut Ui, liquid: &mut Liquid, densities: std::ops::RangeInclusive<f64>, deepest: f64) -> bool {
    let is_drained = widgets::row(ui, |ui| {
        let drain = widgets::icon_button(
            ui,
            icon::TRASH,
            &format!("Drain {}", liquid.kind.name()),
            "Drain this layer",
        );
        let list =
            ComboBox::from_id_salt("kind").selected_text(liquid.kind.name()).width(ui.available_width());
        let list = list.show_ui(ui, |ui| {
            for kind in LiquidKind::ALL {
                let real = if kind == LiquidKind::Custom {
                    Liquid { kind, ..*liquid }
                } else {
                    kind.layer(liquid.depth)
                };
                if ui
                    .selectable_label(kind == liquid.kind, kind.name())
                    .on_hover_text(units::density(real.density))
                    .clicked()
                {
                    *liquid = real;
                }
            }
        });
        widgets::named(
            list.response,
            &format!("Replace {}", liquid.kind.name()),
            "Which liquid this layer is",
        );
        drain.clicked()
    });
    number_field(
        ui,
        "Depth",
        &mut liquid.depth,
        0.0..=deepest.max(0.0),
        "m",
        "Of this layer, with no bodies in it",
    );
    let tip = "The densest layer lies at the bottom";
    if number_field(ui, "Density", &mut liquid.density, densities, "kg/m³", tip) {
        liquid.kind = LiquidKind::Custom;
    }
    is_drained
}

/// Adds a liquid that isn't there yet. In a tank that is nearly full the others give way to it.
fn pour_in(liquids: &mut Vec<Liquid>, height: f64) {
    let mut kinds = [LiquidKind::FreshWater, LiquidKind::Oil, LiquidKind::Honey].into_iter();
    let Some(kind) = kinds.find(|kind| liquids.iter().all(|liquid| liquid.kind != *kind)) else { return };
    let depth: f64 = liquids.iter().map(|liquid| liquid.depth).sum();
    let (full, usual) = (0.9 * height, height * if liquids.is_empty() { 0.6 } else { 0.18 });
    let added = (full - depth).clamp(0.05 * height, usual);
    let kept = ((depth.max(full) - added) / depth).min(1.0);
    liquids.iter_mut().for_each(|liquid| liquid.depth *= kept);
    liquids.push(kind.layer(added));
}

fn vessel(ui: &mut Ui, stage: &mut Stage) {
    let Setting { mut size, mut gravity, mut air, .. } = *stage.world.setting();
    for (axis, name) in ["Length", "Height", "Width"].into_iter().enumerate() {
        if number_field(ui, name, &mut size[axis], limits::TANK_SIZE.range, "m", "Inside the glass") {
            stage.send(Command::SetSize(size), Undo::Merge("Tank size"));
        }
    }
    ui.separator();
    let mut is_changed =
        number_field(ui, "Gravity", &mut gravity, limits::GRAVITY.range, "m/s²", "How fast things fall");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (name, there) in [("Moon", 1.62), ("Mars", 3.71), ("Earth", STANDARD_GRAVITY), ("Jupiter", 24.79)]
        {
            let preset = ui.selectable_value(&mut gravity, there, RichText::new(name).small());
            is_changed |= preset.on_hover_text(format!("{there} m/s²")).changed();
        }
    });
    if is_changed {
        stage.send(Command::SetGravity(gravity), Undo::Merge("Gravity"));
    }
    let tip = "1.2 kg/m³ at sea level, and 0 in a vacuum";
    if number_field(ui, "Air density", &mut air.density, limits::AIR_DENSITY.range, "kg/m³", tip) {
        stage.send(Command::SetAirDensity(air.density), Undo::Merge("Air density"));
    }
}

/// A paddle whose waves are about a quarter of the tank long.
pub fn usual_paddle(setting: &Setting) -> Paddle {
    let period = (TAU * setting.size.x * 0.27 / setting.gravity.max(1.0)).sqrt();
    let periods = limits::PADDLE_PERIOD.range;
    Paddle { stroke: 0.005 * setting.size.x, period: period.clamp(*periods.start(), *periods.end()) }
}

fn paddle(ui: &mut Ui, stage: &mut Stage) {
    let setting = stage.world.setting();
    let (mut is_on, mut paddle) =
        (setting.paddle.is_some(), setting.paddle.unwrap_or_else(|| usual_paddle(setting)));
    ui.checkbox(&mut is_on, "Run the paddle").on_hover_text("Make waves from the left wall");
    ui.add_enabled_ui(is_on, |ui| {
        let tip = "How far it travels to each side; its waves are about twice as high";
        number_field(ui, "Stroke", &mut paddle.stroke, 0.0..=setting.size.x / 4.0, "m", tip);
        number_field(
            ui,
            "Period",
            &mut paddle.period,
            limits::PADDLE_PERIOD.range,
            "s",
            "The time for one wave",
        );
    });
    if stage.world.stepping().method() == Method::Classic {
        ui.label(RichText::new("The classic method keeps the surface flat.").small().color(theme::FAINT));
    }
    if is_on.then_some(paddle) != setting.paddle {
        stage.send(Command::SetPaddle(is_on.then_some(paddle)), Undo::Merge("Wave paddle"));
    }
}
