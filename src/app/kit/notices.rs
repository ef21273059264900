//! Messages that appear over the picture: brief notices, and problems that stay until they are closed.

use std::fmt::Display;

use egui::{Button, Label, RichText, Ui};
use egui_phosphor::regular as icon;

use super::{theme, widgets};

const MOST_SHOWN: usize = 3;
const NOTICE_SECONDS: f64 = 4.0;

#[derive(Default)]
pub struct Notices {
    shown: Vec<Notice>,
}

struct Notice {
    text: String,
    /// `None` for a problem, which stays.
    seconds_left: Option<f64>,
}

impl Notices {
    /// Says something for a few seconds.
    pub fn tell(&mut self, text: impl Display) {
        self.add(Notice { text: text.to_string(), seconds_left: Some(NOTICE_SECONDS) });
    }

    /// Reports what went wrong, until the user closes it.
    pub fn problem(&mut self, text: impl Display) {
        self.add(Notice { text: text.to_string(), seconds_left: None });
    }

    fn add(&mut self, notice: Notice) {
        self.shown.retain(|old| old.text != notice.text);
        if self.shown.len() == MOST_SHOWN {
            self.shown.remove(self.shown.iter().position(|old| old.seconds_left.is_some()).unwrap_or(0));
        }
        self.shown.push(notice);
    }

    pub fn is_empty(&self) -> bool {
        self.shown.is_empty()
    }

    pub fn show(&mut self, ui: &mut Ui, seconds: f64) {
        self.shown.retain_mut(|notice| match &mut notice.seconds_left {
            Some(left) => {
                *left -= seconds;
                ui.ctx().request_repaint();
                ui.add(Label::new(format!("{}  {}", icon::INFO, notice.text)).wrap());
                *left > 0.0
            }
            None => widgets::row(ui, |ui| {
                let close = widgets::named(
                    ui.add(Button::new(icon::X).frame(false)),
                    "Dismiss",
                    "Close this message",
                );
                let text = RichText::new(format!("{}  {}", icon::WARNING, notice.text)).color(theme::ORANGE);
                ui.vertical(|ui| ui.add(Label::new(text).wrap()));
                !close.clicked()
            }),
        });
    }
}
