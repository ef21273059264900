//! What the user chooses in the import dialog.

use egui::Ui;

use crate::app::kit::widgets;
use crate::app::tank_view::material_field;
use crate::geometry::{Axis, ModelSource, Unit};
use crate::scene::model::{DEFAULT_WALL, ModelFile};
use crate::sim::tank::{LiquidKind, Material, Matter, limits};

const USUAL_INFILL: f64 = 0.15;
const LIQUIDS: [LiquidKind; 2] = [LiquidKind::FreshWater, LiquidKind::SeaWater];

pub struct Form {
    pub source: ModelSource,
    pub matter: Matter,
    pub liquid: LiquidKind,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            source: ModelSource::default(),
            matter: Matter::Material(Material::Wood),
            liquid: LiquidKind::FreshWater,
        }
    }
}

impl Form {
    /// The density of the material, for a model in which so much volume has weight.
    pub fn density(&self, volume: f64) -> f64 {
        match self.matter {
            Matter::Material(material) => material.density(),
            Matter::Density(density) => density,
            Matter::Mass(mass) | Matter::Element { mass, .. } => mass / volume,
        }
    }

    /// `volume` is what has weight in the model, once that is known.
    pub fn show(&mut self, ui: &mut Ui, file: &ModelFile, volume: Option<f64>) {
        self.size(ui, file);
        ui.separator();
        ui.scope(|ui| {
            if volume.is_none() {
                ui.set_invisible();
            }
            self.weight(ui, volume.unwrap_or(1.0));
        });
        ui.separator();
        self.print(ui);
        ui.separator();
        choice(ui, "Liquid", "What it is put in", &mut self.liquid, LIQUIDS, |liquid| liquid.name().into());
    }

    fn size(&mut self, ui: &mut Ui, file: &ModelFile) {
        let source = &mut self.source;
        let mut unit = source.unit.unwrap_or(file.usual_unit());
        if choice(ui, "Unit", "What 1 in the file measures", &mut unit, Unit::ALL, |unit| {
            unit.symbol().into()
        }) {
            source.unit = Some(unit);
        }
        let mut up = source.up.unwrap_or(file.usual_up);
        if choice(ui, "Up axis", "The file's axis that points up", &mut up, Axis::ALL, |axis| {
            axis.letter().into()
        }) {
            source.up = Some(up);
        }
        let mut scale = source.scale.unwrap_or(1.0);
        if widgets::number_field(ui, "Scale", &mut scale, 1e-4..=1e4, "×", "Multiplies every length") {
            source.scale = Some(scale);
        }
    }

    /// Whichever of the three was set last holds, and the other two follow.
    fn weight(&mut self, ui: &mut Ui, volume: f64) {
        let tip = "What it is made of. Plastic is PLA, as most prints are";
        let chosen = material_field(ui, self.matter, "Choose what it is made of", tip);
        self.matter = chosen.map_or(self.matter, Matter::Material);
        let mut density = self.density(volume);
        if widgets::number_field(
            ui,
            "Density",
            &mut density,
            limits::DENSITY.range,
            "kg/m³",
            "Of its material",
        ) {
            self.matter = Matter::Density(density);
        }
        // The unit goes by size and not by mass, so that it holds still while a number is typed.
        let (kilograms, unit) = if volume < 1e-3 { (1e-3, "g") } else { (1.0, "kg") };
        let mut mass = self.density(volume) * volume / kilograms;
        if widgets::number_field(
            ui,
            "Total mass",
            &mut mass,
            limits::MASS.range,
            unit,
            "If you have weighed it",
        ) {
            self.matter = Matter::Mass(mass * kilograms);
        }
    }

    fn print(&mut self, ui: &mut Ui) {
        let source = &mut self.source;
        let mut is_print = source.infill.is_some();
        let tip = "Solid walls around a partly filled core, which is taken to be watertight";
        if ui.checkbox(&mut is_print, "3D print").on_hover_text(tip).changed() {
            (source.infill, source.wall) = (is_print.then_some(USUAL_INFILL), None);
            if is_print && self.matter == Self::default().matter {
                self.matter = Matter::Material(Material::Plastic);
            }
        }
        ui.add_enabled_ui(is_print, |ui| {
            let mut percent = 100.0 * source.infill.unwrap_or(USUAL_INFILL);
            if widgets::number_field(
                ui,
                "Infill",
                &mut percent,
                0.0..=100.0,
                "%",
                "How much of its core is filled",
            ) {
                source.infill = Some(percent / 100.0);
            }
            let mut millimetres = 1e3 * source.wall.unwrap_or(DEFAULT_WALL);
            if widgets::number_field(
                ui,
                "Wall",
                &mut millimetres,
                0.05..=50.0,
                "mm",
                "The thickness of its solid walls, floors and roofs",
            ) {
                source.wall = Some(millimetres / 1e3);
            }
        });
    }
}

/// A name, and a row of options of which one is chosen. True when the choice has changed.
fn choice<T: Copy + PartialEq, const N: usize>(
    ui: &mut Ui,
    name: &str,
    tip: &str,
    chosen: &mut T,
    options: [T; N],
    label: impl Fn(T) -> String,
) -> bool {
    let before = *chosen;
    widgets::field(ui, name, tip, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        // The row is filled from the right.
        for option in options.into_iter().rev() {
            ui.selectable_value(chosen, option, label(option)).on_hover_text(tip);
        }
    });
    *chosen != before
}
