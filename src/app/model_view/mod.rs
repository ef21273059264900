//! A user's model in the window: the import dialog, and the float report beside the tank.

mod derived;
mod dialog;
mod form;
mod preview;
mod report;

use std::collections::VecDeque;
use std::path::Path;

use egui::Context;

use super::pane::Pane;
use super::tank_view::TankView;
use dialog::{Dialog, Outcome};
use report::ReportPanel;

#[derive(Default)]
pub struct ModelView {
    /// One for each file that waits. The first is on show.
    dialogs: VecDeque<Dialog>,
    report: Option<ReportPanel>,
}

impl ModelView {
    /// Starts to import a model file.
    pub fn open(&mut self, path: &Path) {
        self.dialogs.push_back(Dialog::new(path));
    }

    pub fn is_importing(&self) -> bool {
        !self.dialogs.is_empty()
    }

    /// Whether the float report is on show, or `None` if the tank holds no model.
    pub fn shows_report(&self, tank: &Pane<TankView>) -> Option<bool> {
        report::subject(tank).map(|_| self.report.is_some())
    }

    pub fn toggle_report(&mut self) {
        self.report = self.report.is_none().then(ReportPanel::default);
    }

    /// Shows the float report at the window's right edge. Call it before the worlds are laid out.
    pub fn report_panel(&mut self, ctx: &Context, tank: &mut Pane<TankView>) {
        self.report.take_if(|report| !report.show(ctx, tank));
    }

    /// Shows the import dialog, if it is open. True when it has put a model in the tank.
    pub fn dialog(&mut self, ctx: &Context, tank: &mut Pane<TankView>) -> bool {
        let Some(outcome) = self.dialogs.front_mut().and_then(|dialog| dialog.show(ctx)) else {
            return false;
        };
        self.dialogs.pop_front();
        ctx.request_repaint();
        let Outcome::Accepted(scene, report) = outcome else { return false };
        tank.open(ctx, *scene);
        self.report = Some(*report);
        true
    }
}
