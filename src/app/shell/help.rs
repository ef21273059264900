//! The help page: every gesture and key, from the tables that define them.

use egui::{Align, Context, Label, Layout, RichText, Ui, vec2};

use super::{App, actions};
use crate::app::kit::binding::Binding;
use crate::app::kit::theme;
use crate::app::orbit_view::OrbitView;
use crate::app::pane::{CONTROLS, MouseHelp, View};
use crate::app::tank_view::TankView;

const CAMERA: &[MouseHelp] = &[
    MouseHelp { gesture: "Right-drag", effect: "Turn the camera" },
    MouseHelp { gesture: "Middle-drag", effect: "Pan; so do Ctrl+drag and Shift+right-drag" },
    MouseHelp { gesture: "Wheel", effect: "Zoom at the pointer" },
];

impl App {
    pub(super) fn help(&mut self, ctx: &Context) {
        self.page_frame(ctx, "Keys and gestures", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.columns_const(|[both, orbit, tank]| {
                heading(both, "Both worlds (keys act on the one pressed last)");
                gestures(both, CAMERA);
                keys(both, actions::all());
                keys(both, CONTROLS.all());
                world::<OrbitView>(orbit);
                world::<TankView>(tank);
            });
        });
    }
}

fn world<V: View>(ui: &mut Ui) {
    heading(ui, &format!("{}  {}", V::ICON, V::TITLE));
    gestures(ui, V::MOUSE);
    keys(ui, V::MENU.iter().copied().flatten());
}

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).color(theme::ACCENT));
    ui.add_space(4.0);
}

fn gestures(ui: &mut Ui, gestures: &[MouseHelp]) {
    for help in gestures {
        row(ui, help.gesture, help.effect);
    }
    ui.add_space(6.0);
}

fn keys<'a, A: Copy + 'a>(ui: &mut Ui, bindings: impl Iterator<Item = &'a Binding<A>>) {
    for binding in bindings.filter(|binding| binding.shortcut.is_some()) {
        row(ui, &binding.key_text(), binding.name);
    }
    ui.add_space(6.0);
}

fn row(ui: &mut Ui, cause: &str, effect: &str) {
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        ui.allocate_ui_with_layout(vec2(118.0, 0.0), Layout::top_down(Align::Max), |ui| {
            ui.add(Label::new(RichText::new(cause).color(theme::YELLOW)).wrap());
        });
        ui.add(Label::new(effect).wrap());
    });
}
