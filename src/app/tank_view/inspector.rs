//! The selected body's panel, and what is plotted of it.

use egui::{ComboBox, Ui};

use super::{Stage, units};
use crate::app::kit::widgets::{self, readout};
use crate::app::pane::Quantity;
use crate::geometry::SHAPE_LENGTHS;
use crate::sim::World;
use crate::sim::tank::{Body, Command, Material, Matter, TankWorld, limits};
use crate::text::significant;
use crate::timeline::Undo;

pub fn show(ui: &mut Ui, body: &Body, stage: &mut Stage) {
    edits(ui, body, stage);
    ui.separator();
    readout(ui, "Mass", units::mass(body.mass()), "Of all its parts, without any liquid in it");
    readout(ui, "Volume", units::volume(body.volume()), "Of its material, without open hollows");
    if body.parts().len() > 1 {
        readout(ui, "Mean density", units::density(body.density()), "Its mass over its volume");
    }
    let tip = "1000 kg/m³ over its density. In fresh water a solid sinks below 1 and floats above";
    readout(ui, "Buoyancy value", significant(body.buoyancy_value(), 3), tip);
    readout(ui, "Submerged", units::percent(body.submerged()), "The share of its material that is in liquid");
    let draft = if body.displaced_volume() > 0.0 { stage.world.draft(body).max(0.0) } else { 0.0 };
    readout(ui, "Draft", units::length(draft), "From the level down to its lowest point");
    let displaced =
        format!("{}, {}", units::volume(body.displaced_volume()), units::mass(body.displaced_mass()));
    readout(ui, "Displaced", displaced, "The liquid that it pushes aside");
    // What is left of two forces that balance is rounding.
    let apparent = Some(body.apparent_weight()).filter(|rest| rest.abs() > -5e-4 * body.forces().weight.y);
    let tip = "Weight less buoyancy: what a spring scale would show";
    readout(ui, "Apparent weight", units::force(apparent.unwrap_or(0.0)), tip);
    if body.hollows().next().is_some() {
        readout(ui, "Flooded", units::percent(body.flooded()), "The share of its hollow that holds liquid");
    }
}

/// The list of materials, which goes by `name`, and the one that is chosen from it.
pub fn material_field(ui: &mut Ui, matter: Matter, name: &str, tip: &str) -> Option<Material> {
    let shown = if let Matter::Material(material) = matter { material.name() } else { "Custom" };
    let mut chosen = None;
    widgets::field(ui, "Material", tip, |ui| {
        let list = ComboBox::from_id_salt(name).selected_text(shown).height(400.0).show_ui(ui, |ui| {
            for material in Material::ALL {
                let entry = ui.selectable_label(matter == Matter::Material(material), material.name());
                if entry.on_hover_text(units::density(material.density())).clicked() {
                    chosen = Some(material);
                }
            }
        });
        widgets::named(list.response, name, tip);
    });
    chosen
}

fn edits(ui: &mut Ui, body: &Body, stage: &mut Stage) {
    let (id, Some(main)) = (body.id(), body.parts().first()) else { return };
    let tip = "What it is made of. Ballast stays as it is";
    if let Some(material) = material_field(ui, main.matter, "Choose material", tip) {
        stage.send(Command::SetMaterial { body: id, material }, Undo::Step("Material"));
    }
    let mut density = main.density();
    if widgets::number_field(
        ui,
        "Density",
        &mut density,
        limits::DENSITY.range,
        "kg/m³",
        "Of its main material",
    ) {
        stage.send(Command::SetDensity { body: id, density }, Undo::Merge("Density"));
    }
    let mut size = body.design().size().max_element();
    if widgets::number_field(ui, "Size", &mut size, SHAPE_LENGTHS, "m", "Its longest side; the rest follow") {
        stage.send(Command::Resize { body: id, size }, Undo::Merge("Size"));
    }
}

const fn quantity(chart: &'static str, name: &'static str, unit: &'static str) -> Quantity {
    Quantity { chart, name, unit }
}

pub const QUANTITIES: [Quantity; 10] = [
    quantity("Time", "Time", "s"),
    quantity("Height", "Height", "m"),
    quantity("Height", "Level", "m"),
    quantity("Speed", "Speed", "m/s"),
    quantity("Speed", "Upward speed", "m/s"),
    quantity("Forces", "Weight", "N"),
    quantity("Forces", "Buoyancy", "N"),
    quantity("Forces", "Drag", "N"),
    quantity("Forces", "Contact", "N"),
    quantity("Submerged", "Submerged", "%"),
];

pub fn measure(world: &TankWorld, body: &Body) -> [f64; QUANTITIES.len()] {
    let forces = body.forces();
    [
        world.time(),
        body.centre_of_mass().y,
        world.level(),
        body.velocity().length(),
        body.velocity().y,
        forces.weight.length(),
        forces.buoyancy.length(),
        forces.drag.length(),
        forces.contact.length(),
        100.0 * body.submerged(),
    ]
}
