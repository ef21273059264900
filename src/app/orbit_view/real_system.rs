//! Opening the real solar system at a date that is typed.

use egui::{Key, TextEdit, Ui};
use egui_phosphor::regular as icon;

use super::{OrbitView, Stage};
use crate::app::kit::widgets;
use crate::scene::builtin;

impl OrbitView {
    /// With no date, today's. The panel then stays open, for another.
    pub(super) fn open_real_system(&mut self, date: Option<String>, stage: &mut Stage) {
        let date = date.unwrap_or_else(|| "today".into());
        match builtin::solar_system_at(&date) {
            Ok(scene) => stage.open(scene),
            Err(error) => stage.notices.tell(error.problem),
        }
        self.typed_date = Some(date);
    }

    pub(super) fn date_panel(&mut self, ui: &mut Ui, stage: &mut Stage) {
        let Some(date) = &mut self.typed_date else { return };
        let is_closed = widgets::closable_heading(ui, "Start at a date");
        let is_asked = widgets::row(ui, |ui| {
            let go = widgets::button(
                ui,
                icon::CALENDAR_BLANK,
                "Go",
                "Open the solar system at this date; undo comes back",
            );
            let field = ui.add(TextEdit::singleline(date)).on_hover_text("Year-month-day, from 1900 to 2100");
            go.clicked() || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
        });
        if is_closed {
            self.typed_date = None;
        } else if is_asked {
            let date = self.typed_date.take();
            self.open_real_system(date, stage);
        }
    }
}
