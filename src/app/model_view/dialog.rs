//! The import dialog. Reading, shaping and the verdict each follow the user's choices in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, Label, Modal, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::{DQuat, DVec3};

use super::derived::Derived;
use super::form::Form;
use super::preview::Preview;
use super::report::{self, ReportPanel, Subject};
use crate::app::kit::{theme, widgets};
use crate::geometry::{FloatReport, Loading, Model, ModelSource, Shape, Verdict};
use crate::scene::model::{self, ModelFile};
use crate::scene::{About, Scene, SceneError};
use crate::sim::Refusal;
use crate::sim::tank::{Design, Start, TankWorld, limits};

const WIDTH: f32 = 740.0;
const USUAL_HEIGHT: f32 = 540.0;
const PREVIEW_HEIGHT: f32 = 290.0;
const FINDINGS_HEIGHT: f32 = 84.0;

/// A model that rolls over is set down at this heel, since perfectly still water could leave it balanced.
const NUDGE: f64 = 8f64.to_radians();

pub enum Outcome {
    Closed,
    Accepted(Box<Scene<TankWorld>>, Box<ReportPanel>),
}

pub struct Dialog {
    path: PathBuf,
    form: Form,
    preview: Preview,
    file: Derived<PathBuf, Result<Arc<ModelFile>, SceneError>>,
    model: Derived<ModelSource, Result<Arc<Model>, SceneError>>,
    report: Derived<Subject, Option<FloatReport>>,
    /// The user has asked for the tank, which waits until the model and its report are as chosen.
    is_accepted: bool,
    refusal: Option<Refusal>,
    /// Escape then leaves the field or the list, not the dialog.
    was_typing: bool,
}

impl Dialog {
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            form: Form::default(),
            preview: Preview::default(),
            file: Derived::default(),
            model: Derived::default(),
            report: Derived::default(),
            is_accepted: false,
            refusal: None,
            was_typing: false,
        }
    }

    /// Says how it ended, once it has.
    pub fn show(&mut self, ctx: &Context) -> Option<Outcome> {
        self.work(ctx);
        // Hung from the top, it doesn't jump when it grows.
        let id = egui::Id::new("import");
        let top = (0.5 * (ctx.screen_rect().height() - USUAL_HEIGHT)).max(theme::GAP);
        let modal = Modal::new(id)
            .area(Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]))
            .frame(theme::card().fill(theme::PANEL).inner_margin(14));
        let is_closed = modal.show(ctx, |ui| self.contents(ui)).inner;
        let is_escaped = ctx.input(|input| input.key_pressed(egui::Key::Escape)) && !self.was_typing;
        self.was_typing = ctx.wants_keyboard_input() || ctx.memory(|memory| memory.any_popup_open());
        if is_closed || is_escaped || self.file.was_cancelled() || self.model.was_cancelled() {
            return Some(Outcome::Closed);
        }
        self.model.current(&self.form.source)?;
        let subject = self.subject()?;
        let verdict = self.report.current(&subject)?.as_ref()?.verdict;
        if !std::mem::take(&mut self.is_accepted) {
            return None;
        }
        let scene =
            self.scene(subject.model, verdict).map_err(|refusal| self.refusal = Some(refusal)).ok()?;
        Some(Outcome::Accepted(
            Box::new(scene),
            Box::new(ReportPanel { report: std::mem::take(&mut self.report) }),
        ))
    }

    fn work(&mut self, ctx: &Context) {
        self.file.follow(ctx, &self.path, |path, progress| ModelFile::read(path, progress).map(Arc::new));
        let Some(Ok(file)) = self.file.latest().cloned() else { return };
        self.model.follow(ctx, &self.form.source, move |source, progress| {
            progress.report(0.6).map_err(|cancelled| SceneError::new(&file.path, cancelled))?;
            file.model(source, progress).inspect(Model::prepare).map(Arc::new)
        });
        if let Some(subject) = self.subject() {
            self.report.follow(ctx, &subject, Subject::report);
        }
    }

    fn subject(&self) -> Option<Subject> {
        let model = self.model.latest()?.as_ref().ok()?.clone();
        let density = self.form.density(model.weighing().volume);
        let loading = Loading::of_density(&model, density, self.form.liquid.layer(0.0).density);
        Some(Subject { model, scale: 1.0, loading })
    }

    fn scene(&self, model: Arc<Model>, verdict: Verdict) -> Result<Scene<TankWorld>, Refusal> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let name: String = stem.trim().chars().take(limits::MAX_NAME_CHARS).collect();
        let name = if name.is_empty() { "Model".into() } else { name };
        let size = model.size();
        let design = Design::solid(Shape::of_model(model)?, self.form.matter);
        let mut world = TankWorld::suited_to(&name, design, self.form.liquid.layer(0.0))?;
        if matches!(verdict, Verdict::RollsOver | Verdict::FloodsAndSinks) {
            let mut body = world.bodies()[0].describe();
            body.pose.rotation =
                DQuat::from_axis_angle(if size.x < size.z { DVec3::Z } else { DVec3::X }, NUDGE);
            world = TankWorld::start(Start::new(world.setting().clone(), vec![body]))
                .map_err(|error| error.refusal)?;
        }
        let hint = Some("Push it over, or drop some cargo on it.".into());
        Ok(Scene { about: About { title: Some(name), hint, ..About::default() }, world })
    }

    /// True if the user has closed it.
    fn contents(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(WIDTH.min(ui.ctx().screen_rect().width() - 60.0));
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let is_closed = widgets::closable_heading(ui, &format!("Import {name}"));
        ui.add_space(theme::GAP);
        match self.file.latest().cloned() {
            None => self
                .file
                .progress()
                .into_iter()
                .for_each(|work| widgets::progress_row(ui, "Reading and repairing", work)),
            Some(Err(error)) => problem(ui, error),
            Some(Ok(file)) => {
                let room = ui.ctx().screen_rect().height() - 190.0;
                ScrollArea::vertical()
                    .max_height(room)
                    .min_scrolled_height(room)
                    .show(ui, |ui| self.columns(ui, &file));
                ui.separator();
                self.footer(ui);
            }
        }
        is_closed
    }

    fn columns(&mut self, ui: &mut Ui, file: &ModelFile) {
        let model = self.model.latest().and_then(|model| model.as_ref().ok()).cloned();
        let size = vec2(0.57 * ui.available_width(), PREVIEW_HEIGHT);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_min_size(size + vec2(0.0, FINDINGS_HEIGHT + 40.0));
                ui.set_max_width(size.x);
                let Some(model) = &model else { return };
                let report = self.subject().and_then(|subject| self.report.current(&subject)?.as_ref());
                self.preview.show(ui, size, model, report.and_then(|report| report.waterline));
                let measures = model::measures(file, model);
                ui.label(measures).on_hover_text("If this size is wrong, choose another unit");
                findings(ui, file, model);
            });
            ui.add_space(theme::GAP);
            ui.vertical(|ui| self.form.show(ui, file, model.map(|model| model.weighing().volume)));
        });
    }

    fn footer(&mut self, ui: &mut Ui) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.refusal = None;
        }
        let failure = self.model.latest().and_then(|model| model.as_ref().err()).cloned();
        if let Some(text) =
            failure.as_ref().map(|error| &error.problem).or(self.refusal.as_ref().map(|refusal| &refusal.0))
        {
            problem(ui, text);
        }
        self.is_accepted &= failure.is_none();
        widgets::row(ui, |ui| {
            let tip =
                "Open a tank that suits its size, with its float report. Undo brings the present tank back";
            let put = ui.add_enabled_ui(failure.is_none(), |ui| {
                widgets::button(ui, icon::WAVES, "Put it in the tank", tip)
            });
            self.is_accepted |= put.inner.clicked();
            if let Some(work) = self.model.progress() {
                ui.vertical(|ui| widgets::progress_row(ui, "Finding its hollows", work));
                return;
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                match self.subject().map(|subject| self.report.current(&subject)) {
                    Some(Some(Some(report))) => report::verdict(ui, report),
                    Some(_) => drop(ui.spinner()),
                    None => {}
                }
            });
        });
    }
}

fn findings(ui: &mut Ui, file: &ModelFile, model: &Model) {
    let mut findings = model::findings(file, model);
    if file.repairs.sentences().is_empty() {
        findings.insert(0, "Nothing needed repair.".into());
    }
    ScrollArea::vertical().id_salt("findings").max_height(FINDINGS_HEIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        findings.into_iter().for_each(|finding| drop(ui.label(RichText::new(finding).color(theme::FAINT))));
    });
}

fn problem(ui: &mut Ui, text: impl std::fmt::Display) {
    ui.add(Label::new(RichText::new(format!("{}  {text}", icon::WARNING)).color(theme::ORANGE)).wrap());
}
