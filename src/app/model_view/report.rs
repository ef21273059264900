//! The float report of a model in the tank. It follows the body as it is edited.

use std::sync::Arc;

use egui::{Context, RichText, ScrollArea, SidePanel, Ui};
use egui_phosphor::regular as icon;
use egui_plot::{HLine, Line, LineStyle, VLine};

use super::derived::Derived;
use crate::app::kit::{theme, widgets};
use crate::app::pane::Pane;
use crate::app::tank_view::TankView;
use crate::geometry::{Ballast, FloatReport, Form, Loading, Model, Verdict};
use crate::progress::Progress;
use crate::scene::model;
use crate::sim::BodyId;
use crate::sim::tank::{Command, NewBody, Pose};
use crate::timeline::Undo;

const WIDTH: f32 = 290.0;
const PLOT_HEIGHT: f32 = 220.0;

/// What a report is of: a loaded model, made `scale` times as long.
#[derive(Clone)]
pub struct Subject {
    pub model: Arc<Model>,
    pub scale: f64,
    pub loading: Loading,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.model, &other.model) && self.scale == other.scale && self.loading == other.loading
    }
}

impl Subject {
    pub fn report(&self, progress: &Progress) -> Option<FloatReport> {
        Some(FloatReport::new(&self.model, &self.loading, progress).ok()?.scaled(self.scale))
    }
}

/// The selected model or else the tank's first, in the top liquid. Its other parts count as ballast.
pub fn subject(tank: &Pane<TankView>) -> Option<(BodyId, Subject)> {
    let world = tank.world();
    let liquid = world.setting().liquids.last()?;
    tank.selected().and_then(|id| world.body(id)).into_iter().chain(world.bodies()).find_map(|body| {
        let (main, others) = body.parts().split_first()?;
        let Form::Model { ref model, scale } = *main.shape.form() else { return None };
        if others.iter().any(|part| part.density() != Ballast::DENSITY) {
            return None;
        }
        let ballast = others.iter().map(|part| Ballast {
            mass: part.mass() / scale.powi(3),
            at: main.pose.to_local(part.pose.position) / scale,
        });
        let loading = Loading {
            ballast: ballast.collect(),
            ..Loading::of_density(model, main.density(), liquid.density)
        };
        Some((body.id(), Subject { model: model.clone(), scale, loading }))
    })
}

#[derive(Default)]
pub struct ReportPanel {
    pub report: Derived<Subject, Option<FloatReport>>,
}

impl ReportPanel {
    /// False once the user has closed it.
    pub fn show(&mut self, ctx: &Context, tank: &mut Pane<TankView>) -> bool {
        let Some((body, subject)) = subject(tank) else { return true };
        self.report.follow(ctx, &subject, Subject::report);
        let panel = SidePanel::right("float report").exact_width(WIDTH).resizable(false);
        let shown = panel.frame(theme::bar().inner_margin(12)).show(ctx, |ui| {
            let is_closed = widgets::closable_heading(ui, "Float report");
            ui.spacing_mut().item_spacing.y = 5.0;
            let name = tank.world().body(body).map_or("", |body| body.name());
            ui.add(egui::Label::new(RichText::new(name).color(theme::FAINT)).truncate());
            ScrollArea::vertical().show(ui, |ui| {
                if let Some(Some(report)) = self.report.latest() {
                    let is_current = self.report.current(&subject).is_some();
                    if ui.add_enabled_ui(is_current, |ui| contents(ui, report)).inner {
                        right_with_ballast(ctx, tank, body, report);
                    }
                }
                if let Some(work) = self.report.progress() {
                    widgets::progress_row(ui, "Heeling it", work);
                }
            });
            is_closed
        });
        !(shown.inner || self.report.was_cancelled())
    }
}

pub fn verdict(ui: &mut Ui, report: &FloatReport) {
    let (symbol, colour) = match report.verdict {
        _ if report.needs_righting() => (icon::ARROW_CLOCKWISE, theme::ORANGE),
        Verdict::FloatsUpright => (icon::CHECK_CIRCLE, theme::GREEN),
        _ => (icon::ARROW_DOWN, theme::ORANGE),
    };
    let text = RichText::new(format!("{symbol} {}", report.headline())).size(16.0).color(colour);
    ui.label(text).on_hover_text("What happens if it is set down level in still liquid");
}

/// True if the user asks for the ballast.
fn contents(ui: &mut Ui, report: &FloatReport) -> bool {
    ui.add_space(theme::GAP);
    verdict(ui, report);
    if let Some(advice) = model::ballast_advice(report) {
        ui.label(advice);
    }
    let tip = "Stick this much lead on its keel, and set it upright";
    let wants_ballast =
        report.ballast.is_some() && widgets::button(ui, icon::ANCHOR, "Add the ballast", tip).clicked();
    ui.separator();
    for figure in model::figures(report) {
        widgets::readout(ui, figure.name, figure.value, figure.meaning);
    }
    if report.waterline.is_some() {
        ui.separator();
        let tip = "How hard it rights itself when held at a heel. Below 0 it rolls further";
        ui.label("Righting lever against heel").on_hover_text(tip);
        lever_plot(ui, report);
    }
    wants_ballast
}

fn lever_plot(ui: &mut Ui, report: &FloatReport) {
    let (metres, unit) = model::lever_unit(report);
    let curve: Vec<[f64; 2]> =
        report.righting_lever.iter().map(|&[heel, lever]| [heel, lever / metres]).collect();
    let plot = widgets::plot("righting lever", "°", unit).height(PLOT_HEIGHT).include_x(192.0);
    let legend =
        egui_plot::Legend::default().position(egui_plot::Corner::RightTop).text_style(egui::TextStyle::Small);
    plot.legend(legend).x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [15.0, 45.0, 90.0])).show(
        ui,
        |plot| {
            plot.hline(HLine::new("", 0.0).color(theme::FAINT));
            plot.line(Line::new("", curve).color(theme::SKY).width(2.0).fill(0.0));
            if let Some(angle) = report.flooding_angle {
                plot.vline(VLine::new("Floods", angle).color(theme::ORANGE).style(LineStyle::dashed_dense()));
            }
        },
    );
}

/// By now it has rolled over, and may be full. So it is also put back upright and dry, all in one undo step.
fn right_with_ballast(ctx: &Context, tank: &mut Pane<TankView>, id: BodyId, report: &FloatReport) {
    let (Some(Ballast { mass, at }), Some(waterline)) = (report.ballast, report.waterline) else { return };
    let Some(model_pose) = tank.world().body(id).map(|body| body.parts()[0].pose) else { return };
    let add = Command::AddBallast { body: id, at: model_pose.to_world(at), mass };
    tank.on_stage(ctx, |_, stage| stage.send(add, Undo::Step("Ballast")));
    tank.on_stage(ctx, |_, stage| {
        let Some(body) = stage.world.body(id) else { return };
        let middle = body.pose().position.with_y(stage.world.level() - waterline.offset);
        let rotation = model_pose.rotation.conjugate();
        let pose = Pose { position: middle - rotation * model_pose.position, rotation };
        let upright = NewBody { pose, ..NewBody::new(body.name(), body.design().clone(), middle) };
        if *stage.selected == Some(id) {
            *stage.selected = Some(stage.world.next_id());
        }
        stage.send(Command::Delete(id), Undo::Skip);
        stage.send(Command::Spawn(upright), Undo::Skip);
    });
}
