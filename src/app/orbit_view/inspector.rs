//! The selected body's panel.

use egui::{CollapsingHeader, Ui};

use super::assist::is_steered;
use super::units::{Units, degrees};
use super::{OrbitView, Stage, actions};
use crate::app::kit::widgets::{self, readout};
use crate::sim::orbit::{Body, Command, Edit, Elements, MAX_MAGNITUDE, MAX_MASS};
use crate::timeline::Undo;

impl OrbitView {
    pub(super) fn body_panel(&mut self, ui: &mut Ui, body: &Body, stage: &mut Stage) {
        let (world, units) = (stage.world, Units::of(stage.world));
        ui.horizontal(|ui| {
            for binding in
                [actions::FOLLOW, actions::CO_ROTATE, actions::VISIT, actions::ARROWS, actions::PLAN_THROW]
            {
                if let Some(action) = binding.icon_button(ui, self.action_standing(binding.action, stage)) {
                    self.take_action(action, stage);
                }
            }
        });
        if let Some(primary) = world.primary(body.id) {
            let relative = body.state - primary.state;
            readout(ui, "Orbits", primary.name, "The body whose sphere of influence it is in");
            readout(ui, "Distance", units.length(relative.position.length()), "From the centre of that body");
            readout(
                ui,
                "Relative speed",
                units.speed().text(relative.velocity.length()),
                "Relative to that body",
            );
        }
        if is_steered(body) || !body.burns.is_empty() || body.delta_v_spent > 0.0 {
            self.burn_list(ui, body, stage);
        }
        ui.horizontal(|ui| {
            self.action_button(ui, actions::ASSIST, stage);
            if is_steered(body) {
                self.action_button(ui, actions::ADD_BURN, stage);
            }
        });
        if self.assist.as_ref().is_some_and(|assist| assist.burner.is_some()) {
            self.assist_controls(ui, stage);
        }
        self.swing_by_list(ui, |pass| pass.body.id == body.id, stage);
        if let Some(elements) = world.elements(body.id) {
            let section = CollapsingHeader::new("Orbital elements").default_open(true);
            let shown = section.show_unindented(ui, |ui| element_rows(ui, &elements, units));
            shown.header_response.on_hover_text("The orbit that it would keep if nothing else pulled");
        }
        let shown =
            CollapsingHeader::new("Mass and size").show_unindented(ui, |ui| editable_rows(ui, body, stage));
        shown.header_response.on_hover_text("Change the body while it moves");
    }
}

fn element_rows(ui: &mut Ui, orbit: &Elements, units: Units) {
    let or_open = |text: Option<String>| text.unwrap_or_else(|| "escapes".into());
    let axis = Some(orbit.semi_major_axis()).filter(|axis| axis.is_finite());
    readout(
        ui,
        "Semi-major axis",
        or_open(axis.map(|axis| units.length(axis))),
        "Half the orbit's length; negative for a hyperbola",
    );
    readout(
        ui,
        "Eccentricity",
        format!("{:.4}", orbit.eccentricity),
        "0 is a circle; from 1 on, it never comes back",
    );
    readout(
        ui,
        "Period",
        or_open(orbit.period().map(|period| units.duration(period))),
        "The time for one orbit",
    );
    readout(ui, "Periapsis", units.length(orbit.periapsis), "The nearest point, from the centre");
    readout(
        ui,
        "Apoapsis",
        or_open(orbit.apoapsis().map(|far| units.length(far))),
        "The furthest point, from the centre",
    );
    readout(ui, "Inclination", degrees(orbit.inclination), "The tilt against the xy plane");
    readout(
        ui,
        "Ascending node",
        degrees(orbit.ascending_node),
        "Where it rises through that plane, from the x axis",
    );
    readout(
        ui,
        "Arg. of periapsis",
        degrees(orbit.argument_of_periapsis),
        "From the ascending node to the periapsis",
    );
    readout(ui, "True anomaly", degrees(orbit.true_anomaly), "From the periapsis to the body");
}

fn editable_rows(ui: &mut Ui, body: &Body, stage: &mut Stage) {
    let units = Units::of(stage.world);
    let (mut mass, mut radius, mut fixed) = (body.mass, body.radius / units.near().size, body.fixed);
    let mut edit = Edit::default();
    if widgets::number_field(
        ui,
        "Mass",
        &mut mass,
        0.0..=MAX_MASS,
        units.mass().name,
        "With none, it pulls on nothing",
    ) {
        edit.mass = Some(mass);
    }
    if widgets::number_field(
        ui,
        "Radius",
        &mut radius,
        0.0..=MAX_MAGNITUDE,
        units.near().name,
        "Bodies that touch merge",
    ) {
        edit.radius = Some(radius * units.near().size);
    }
    if ui.checkbox(&mut fixed, "Fixed").on_hover_text("A fixed body never moves").changed() {
        edit.fixed = Some(fixed);
    }
    if edit != Edit::default() {
        stage.send(Command::edit(body.id, edit), Undo::Merge("Change a body"));
    }
}
