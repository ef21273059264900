//! The bar at the top: every command with its key, and the offer to bring back the last worlds.

use egui::{Align, Layout, Response, RichText, Ui};
use egui_phosphor::regular as icon;

use super::actions::{self, Action};
use super::{App, on_pane};
use crate::app::kit::binding::Binding;
use crate::app::kit::{theme, widgets};
use crate::app::orbit_view::OrbitView;
use crate::app::pane::{CONTROLS, Control, View};
use crate::app::render::Quality;
use crate::app::tank_view::TankView;
use crate::scene::WorldKind;

const QUALITIES: [(Option<Quality>, &str, &str); 4] = [
    (None, "Automatic", "The best that this machine draws smoothly"),
    (Some(Quality::Low), "Low", "Fewer pixels and effects"),
    (Some(Quality::Medium), "Medium", "Every effect"),
    (Some(Quality::High), "High", "Every effect, with smoother edges and finer detail"),
];

impl App {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        egui::menu::bar(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.menu_button("File", |ui| self.items(ui, actions::FILE));
            ui.menu_button("Edit", |ui| self.control_items(ui, CONTROLS.edit));
            ui.menu_button("Time", |ui| {
                self.items(ui, &[actions::PAUSE_ALL]);
                ui.separator();
                self.control_items(ui, CONTROLS.time);
            });
            ui.menu_button("View", |ui| self.view_menu(ui));
            let orbit = ui.menu_button(OrbitView::TITLE, |ui| self.orbit.view_menu(ui));
            self.activate_if_clicked(&orbit.response, WorldKind::Orbit);
            let tank = ui.menu_button(TankView::TITLE, |ui| self.tank.view_menu(ui));
            self.activate_if_clicked(&tank.response, WorldKind::Tank);
            ui.separator();
            self.bar_button(ui, actions::GALLERY);
            self.bar_button(ui, actions::HELP);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for binding in actions::LAYOUTS.iter().rev() {
                    let chosen = binding.icon_button(ui, self.standing(binding.action));
                    self.perform_chosen(ui, chosen);
                }
                self.restore_offer(ui);
            });
        });
    }

    fn activate_if_clicked(&mut self, menu: &Response, kind: WorldKind) {
        if menu.clicked() {
            self.active = kind;
        }
    }

    fn perform_chosen(&mut self, ui: &Ui, chosen: Option<Action>) {
        if let Some(action) = chosen {
            self.perform(ui.ctx(), action);
        }
    }

    fn bar_button(&mut self, ui: &mut Ui, binding: Binding<Action>) {
        let chosen = binding.button(ui, self.standing(binding.action));
        self.perform_chosen(ui, chosen);
    }

    fn items(&mut self, ui: &mut Ui, bindings: &[Binding<Action>]) {
        for binding in bindings {
            let chosen = binding.menu_item(ui, self.standing(binding.action));
            self.perform_chosen(ui, chosen);
        }
    }

    /// Commands for the active world, under its name.
    fn control_items(&mut self, ui: &mut Ui, bindings: &[Binding<Control>]) {
        let title = if self.active == WorldKind::Orbit { "In the orbits" } else { "In the tank" };
        ui.label(RichText::new(title).small().color(theme::FAINT))
            .on_hover_text("These act on the world that you pressed last");
        for binding in bindings {
            on_pane!(self, self.active, |pane| {
                if let Some(control) = binding.menu_item(ui, pane.standing(binding.action)) {
                    pane.control(ui.ctx(), control);
                }
            });
        }
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        self.items(ui, actions::LAYOUTS);
        self.items(ui, &[actions::FULL_SCREEN]);
        ui.menu_button(format!("{}  Graphics quality", icon::SPARKLE), |ui| {
            for (quality, name, tip) in QUALITIES {
                let tip = format!("{tip}. It never changes the physics.");
                ui.radio_value(&mut self.settings.quality, quality, name).on_hover_text(tip);
            }
        });
        ui.menu_button(format!("{}  Size of text", icon::TEXT_AA), |ui| {
            for scale in [0.85, 1.0, 1.25, 1.5, 2.0] {
                ui.radio_value(&mut self.settings.interface_scale, scale, format!("{:.0}%", 100.0 * scale))
                    .on_hover_text("The size of text and controls, as far as the window has room");
            }
        });
        ui.separator();
        self.control_items(ui, CONTROLS.view);
    }

    fn restore_offer(&mut self, ui: &mut Ui) {
        let Some(autosave) = self.autosave.as_mut().filter(|autosave| autosave.is_offering) else { return };
        ui.separator();
        if widgets::icon_button(ui, icon::X, "No thanks", "Hide this offer; it stays in the File menu")
            .clicked()
        {
            autosave.is_offering = false;
        }
        let widgets = &mut ui.visuals_mut().widgets;
        (widgets.inactive.weak_bg_fill, widgets.inactive.fg_stroke.color) = (theme::YELLOW, theme::PANEL);
        self.bar_button(ui, actions::RESTORE);
    }
}
