//! The bar under a world: pause, rewind, speed, substeps and the method, with their error and cost.

use egui::{Align, DragValue, Label, Layout, RichText, Slider, SliderClamping, Ui, style::HandleShape, vec2};
use egui_phosphor::regular as icon;

use super::controls::{self, Control};
use super::{Pane, View};
use crate::app::kit::binding::{Binding, Standing};
use crate::app::kit::{theme, widgets};
use crate::sim::{MAX_SUBSTEPS, Method, World};
use crate::text::significant;
use crate::timeline::FRAME_RATE;

/// From this width on, everything fits in one row.
const ONE_ROW_WIDTH: f32 = 1150.0;
/// Below this share of the chosen speed, the bar says that the machine can't keep up.
const LAGGING: f64 = 0.85;
const HANDLE: HandleShape = HandleShape::Rect { aspect_ratio: 0.55 };

impl<V: View> Pane<V> {
    pub(super) fn time_bar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        if ui.available_width() >= ONE_ROW_WIDTH {
            ui.horizontal(|ui| {
                ui.allocate_ui(vec2(ui.available_width() - 560.0, 22.0), |ui| self.playback_row(ui));
                ui.separator();
                self.stepping_row(ui);
            });
        } else {
            ui.horizontal(|ui| self.playback_row(ui));
            ui.horizontal(|ui| self.stepping_row(ui));
        }
    }

    pub(super) fn control_button(&mut self, ui: &mut Ui, binding: Binding<Control>) {
        if let Some(control) = binding.icon_button(ui, self.standing(binding.action)) {
            self.control(ui.ctx(), control);
        }
    }

    fn playback_row(&mut self, ui: &mut Ui) {
        self.control_button(ui, controls::RESET);
        let play = Binding { icon: icon::PLAY, name: "Play", ..controls::PAUSE };
        self.control_button(ui, if self.timeline.paused { play } else { controls::PAUSE });
        self.control_button(ui, controls::STEP);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.speed_control(ui);
            fixed_label(ui, 116.0, V::time_text(self.world()).into(), "The world's time");
            self.rewind_slider(ui);
        });
    }

    fn rewind_slider(&mut self, ui: &mut Ui) {
        let frames = self.timeline.frames();
        let mut frame = self.timeline.seeking().unwrap_or(self.timeline.frame()) as f64;
        ui.spacing_mut().slider_width = (ui.available_width() - 6.0).max(20.0);
        let range = *frames.start() as f64..=(*frames.end()).max(frames.start() + 1) as f64;
        let slider = ui.add(
            Slider::new(&mut frame, range.clone()).show_value(false).smart_aim(false).handle_shape(HANDLE),
        );
        let rail = slider.rect.shrink2(vec2(5.0, 4.0));
        for jump in self.timeline.jumps() {
            let share = egui::remap(jump as f64, range.clone(), 0.0..=1.0) as f32;
            ui.painter().vline(egui::lerp(rail.x_range(), share), rail.y_range(), (1.5, theme::YELLOW));
        }
        let tip =
            "Drag back in time, then play on from there. A yellow mark is a reset, an undo or another scene.";
        let slider = widgets::named(slider, "Rewind", tip);
        if slider.changed() {
            self.timeline.paused = true;
            self.timeline.seek(frame.round() as u64);
        }
    }

    fn speed_control(&mut self, ui: &mut Ui) {
        let time_per_second = self.timeline.speed * self.world().stepping().frame_time() * FRAME_RATE;
        let text = V::speed_text(self.world(), self.speed(), time_per_second);
        let kept_up = self.timeline.kept_up();
        if kept_up < LAGGING && !self.timeline.paused {
            let tip = format!(
                "This machine can't keep up with {text}, so time runs slower. The result is the same."
            );
            let share = format!("{} {:.0}%", icon::HOURGLASS_MEDIUM, 100.0 * kept_up);
            fixed_label(ui, 62.0, RichText::new(share).color(theme::ORANGE), &tip);
        } else {
            fixed_label(ui, 62.0, text.into(), "The speed of play");
        }
        let (range, before) = (self.speed_range(), self.speed().log2());
        let mut doublings = before;
        ui.spacing_mut().slider_width = 72.0;
        let slider = Slider::new(&mut doublings, range.start().log2()..=range.end().log2())
            .clamping(SliderClamping::Never)
            .show_value(false)
            .smart_aim(false)
            .trailing_fill(false)
            .handle_shape(HANDLE);
        if widgets::named(ui.add(slider), "Speed", "Speed: it never changes the outcome ([ and ])").changed()
        {
            // Half doublings, so that the normal speed can be found again; the ends are reached exactly.
            let is_end = doublings <= range.start().log2() || doublings >= range.end().log2();
            self.set_speed(if is_end { doublings } else { (2.0 * doublings).round() / 2.0 }.exp2());
        }
        ui.label(RichText::new(icon::GAUGE).color(theme::FAINT));
    }

    fn stepping_row(&mut self, ui: &mut Ui) {
        let tip = "How many equal steps a frame is cut into. The accurate method gives the same outcome at any \
                   count, so ghosts show where the classic loop would go at this one.";
        ui.label(RichText::new("Substeps").color(theme::FAINT)).on_hover_text(tip);
        self.control_button(ui, controls::FEWER);
        let stepping = self.world().stepping();
        let (mut method, mut substeps) = (stepping.method(), stepping.substeps());
        let count =
            DragValue::new(&mut substeps).range(1..=MAX_SUBSTEPS).speed(0.1).update_while_editing(false);
        ui.add(count).on_hover_text(tip);
        ui.add_space(0.0);
        let more = controls::MORE.icon_button(ui, Standing::ready_if(substeps < MAX_SUBSTEPS));
        ui.add_space(6.0);
        ui.selectable_value(&mut method, Method::Accurate, "Accurate")
            .on_hover_text("The true answer, whatever the substeps (M)");
        ui.selectable_value(&mut method, Method::Classic, "Classic")
            .on_hover_text("The textbook game loop, whose error depends on the substeps (M)");
        self.choose_stepping(ui.ctx(), method, substeps);
        if let Some(control) = more {
            self.control(ui.ctx(), control);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let cost =
                format!("{} ms", significant(self.timeline.step_time().as_secs_f64().max(1e-5) * 1e3, 2));
            fixed_label(
                ui,
                54.0,
                RichText::new(cost).small().color(theme::FAINT),
                "Processor time for one frame",
            );
            let error = self.on_stage(&ui.ctx().clone(), |view, stage| view.error_readout(stage));
            ui.add(Label::new(RichText::new(error.text).small().color(theme::FAINT)).truncate())
                .on_hover_text(error.tip);
        });
    }
}

/// A label whose changing text doesn't move its neighbours.
fn fixed_label(ui: &mut Ui, width: f32, text: RichText, tip: &str) {
    ui.add_sized([width, 22.0], Label::new(text).truncate()).on_hover_text(tip);
}
