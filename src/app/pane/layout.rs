//! Where a pane's parts go: the picture, the panels over it and the bars under it.

use egui::{
    Align2, Area, Color32, Context, FontId, Id, LayerId, Order, Painter, Rect, TopBottomPanel, Ui, pos2, vec2,
};
use egui_phosphor::regular as icon;

use super::{Pane, Tick, View, controls};
use crate::app::kit::theme::{self, GAP};
use crate::app::kit::{markers, widgets};
use crate::app::render::Picture;
use crate::sim::BodyId;

const SIDE_PANEL_WIDTH: f32 = 218.0;
/// About what the side panel hides, with a margin.
const SIDE_PANEL_REACH: egui::Vec2 = vec2(280.0, 380.0);
const WIDEST_NOTICE: f32 = 440.0;
/// The strip at the top of the picture that holds the title and the button that fills the window.
const HEADER_HEIGHT: f32 = 34.0;
/// The strip at the foot of the picture that holds the hint.
const FOOTER_HEIGHT: f32 = 24.0;

/// The side panel stays where it opened, until another body is selected.
#[derive(Clone, Copy)]
pub struct SidePanel {
    opened_for: Option<BodyId>,
    corner: Align2,
}

impl<V: View> Pane<V> {
    /// Reads the mouse, steps the world and lays out the pane in all of `ui`.
    pub fn show(&mut self, ui: &mut Ui, tick: Tick, fills_window: bool) -> Picture {
        let (ctx, id) = (&ui.ctx().clone(), Id::new(V::TITLE));
        self.tick = tick;
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.timeline.end_undo_step();
        }
        let whole = ui.max_rect();
        TopBottomPanel::bottom(id.with("time")).frame(theme::bar()).show_inside(ui, |ui| self.time_bar(ui));
        if self.plots.is_open {
            let panel =
                TopBottomPanel::bottom(id.with("plots")).exact_height((0.3 * whole.height()).min(320.0));
            panel.frame(theme::bar()).show_inside(ui, |ui| self.plot_panel(ui));
        }
        self.place_picture(ctx, ui.available_rect_before_wrap());
        self.read_mouse(ctx, whole);
        self.advance(ctx, tick);
        self.on_stage(ctx, V::aim_camera);
        self.camera.advance(tick.seconds);

        self.covered = self.panels(ctx, id, fills_window);
        let painter = ui.painter_at(self.rect);
        let on_top = painter.clone().with_layer_id(LayerId::new(Order::Background, id.with("captions")));
        let captions = self.captions(ctx, &on_top);
        self.covered.extend(captions);
        if tick.shows_first_hint && !self.recogniser.is_held() {
            self.covered.push(self.first_hint(ctx, &on_top));
        }
        self.on_stage(ctx, |view, stage| view.overlay(&painter, stage));
        if !self.timeline.paused || self.timeline.seeking().is_some() || !self.camera.is_still() {
            ctx.request_repaint();
        }
        self.on_stage(ctx, |view, stage| view.picture(stage))
    }

    fn place_picture(&mut self, ctx: &Context, rect: Rect) {
        let is_reshaped = std::mem::replace(&mut self.rect, rect).size() != rect.size();
        if is_reshaped && self.home == Some(self.camera.goal()) {
            self.go_home(ctx);
        }
        self.catch_up_with_world(ctx);
    }

    fn read_mouse(&mut self, ctx: &Context, whole: Rect) {
        let found = self.recogniser.read(ctx, self.rect, &mut self.camera);
        let pressed_at =
            ctx.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
        let is_pressed = pressed_at.is_some_and(|at| whole.contains(at)) && !super::is_menu_open(ctx);
        self.wishes.to_be_active |= found.touched || is_pressed;
        for (factor, pointer) in found.zooms {
            self.on_stage(ctx, |view, stage| view.zoom(factor, pointer, stage));
        }
        for gesture in found.gestures {
            self.on_stage(ctx, |view, stage| view.gesture(gesture, stage));
        }
    }

    /// Shows what floats over the picture, and returns the places that it covers.
    fn panels(&mut self, ctx: &Context, id: Id, fills_window: bool) -> Vec<Rect> {
        let room = Rect::from_min_max(
            self.rect.min + vec2(0.0, HEADER_HEIGHT),
            self.rect.max - vec2(0.0, FOOTER_HEIGHT),
        );
        let corner = Area::new(id.with("fill"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(self.rect.right_top() + vec2(-GAP, GAP));
        let fill = corner.fade_in(false).show(ctx, |ui| {
            let (symbol, name) = match fills_window {
                true => (icon::ARROWS_IN_SIMPLE, "Back to both worlds".into()),
                false => (icon::ARROWS_OUT_SIMPLE, format!("Enlarge {}", V::TITLE)),
            };
            self.wishes.to_toggle_filling |= widgets::icon_button(ui, symbol, &name, &name).clicked();
        });
        let palette = Area::new(id.with("palette")).fixed_pos(room.min + vec2(GAP, GAP)).constrain_to(room);
        let palette = palette.fade_in(false).show(ctx, |ui| {
            theme::card().inner_margin(4).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
                self.on_stage(ctx, |view, stage| view.palette(ui, stage));
            });
        });
        let mut covered = vec![palette.response.rect, fill.response.rect];
        let mut free = room.with_min_x(palette.response.rect.max.x);
        if let Some(corner) = self.side_panel_corner(ctx, free) {
            let add = |ui: &mut Ui| self.side_panel(ui);
            let side = widgets::corner_card(ctx, id.with("side"), free, corner, SIDE_PANEL_WIDTH, add);
            free = if corner == Align2::LEFT_TOP {
                free.with_min_x(side.max.x)
            } else {
                free.with_max_x(side.min.x)
            };
            covered.push(side);
        }
        if !self.notices.is_empty() {
            let width = (free.width() - 4.5 * GAP).clamp(120.0, WIDEST_NOTICE);
            let add = |ui: &mut Ui| self.notices.show(ui, self.tick.seconds);
            covered.push(widgets::corner_card(ctx, id.with("notices"), free, Align2::CENTER_TOP, width, add));
        }
        covered
    }

    /// The upper right corner, unless the panel would open over what it is about. `None` if there is no panel.
    fn side_panel_corner(&mut self, ctx: &Context, room: Rect) -> Option<Align2> {
        let is_open = self.selected.is_some() || self.on_stage(ctx, |view, stage| view.has_side_panel(stage));
        let kept = self.side.filter(|side| self.selected.is_none() || side.opened_for == self.selected);
        self.side = is_open.then(|| {
            kept.unwrap_or_else(|| {
                let subject = self.on_stage(ctx, |view, stage| stage.lens().project(view.subject(stage)?));
                let usual_place = Align2::RIGHT_TOP.align_size_within_rect(SIDE_PANEL_REACH, room);
                let corner = match (subject.is_some_and(|at| usual_place.contains(at)), self.selected) {
                    (false, _) => Align2::RIGHT_TOP,
                    (true, Some(_)) => Align2::LEFT_TOP,
                    (true, None) => Align2::RIGHT_BOTTOM,
                };
                SidePanel { opened_for: self.selected, corner }
            })
        });
        self.side.map(|side| side.corner)
    }

    fn side_panel(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 18.0;
        let has_sections = self.on_stage(ctx, |view, stage| view.has_side_panel(stage));
        if has_sections {
            self.on_stage(ctx, |view, stage| view.side_panel(ui, stage));
        }
        let Some(body) = self.selected else { return };
        let Some(name) = V::name_of(self.world(), body).map(String::from) else { return };
        if has_sections {
            ui.separator();
        }
        if widgets::closable_heading(ui, &name) {
            self.selected = None;
        }
        ui.push_id(body, |ui| self.on_stage(ctx, |view, stage| view.inspector(ui, body, stage)));
        ui.separator();
        ui.horizontal(|ui| {
            for binding in [controls::PLOTS, controls::DELETE] {
                if let Some(control) = binding.button(ui, self.standing(binding.action)) {
                    self.control(ctx, control);
                }
            }
        });
    }

    /// Writes the scene's title and what to try at the top, and the hint at the foot. Returns their places.
    fn captions(&mut self, ctx: &Context, painter: &Painter) -> [Rect; 3] {
        let about = &self.timeline.scene().about;
        let line = |text: &str, size: f32, colour: Color32, width: f32, rows: usize| {
            let mut job =
                egui::text::LayoutJob::simple(text.into(), FontId::proportional(size), colour, width);
            job.wrap.max_rows = rows;
            painter.layout_job(job)
        };
        let write = |at, galley: std::sync::Arc<egui::Galley>| {
            let place = Rect::from_min_size(at, galley.size());
            painter.galley_with_override_text_color(
                at + vec2(1.0, 1.0),
                galley.clone(),
                Color32::from_black_alpha(190),
            );
            painter.galley(at, galley, theme::TEXT);
            place
        };
        let title = format!("{}  {}", V::ICON, about.title.as_deref().unwrap_or(V::TITLE));
        let colour = if self.tick.is_active { theme::ACCENT } else { theme::TEXT };
        let title =
            write(self.rect.min + vec2(12.0, 10.0), line(&title, 16.0, colour, 0.45 * self.rect.width(), 1));
        let width = self.rect.max.x - title.max.x - 60.0;
        let idea =
            line(about.hint.as_deref().unwrap_or_default(), 12.5, theme::TEXT.gamma_multiply(0.8), width, 2);
        let idea = write(pos2(title.max.x + 14.0, title.center().y - idea.size().y / 2.0 + 1.0), idea);

        let hint = match self.timeline.is_rewound() && !self.recogniser.is_held() {
            true => "Rewound: play on to see it again, or do something else".into(),
            false => self.on_stage(ctx, |view, stage| view.hint(stage)),
        };
        let at = self.rect.center_bottom() - vec2(0.0, 6.0);
        [title, idea, markers::tag(painter, at, Align2::CENTER_BOTTOM, &hint, theme::TEXT)]
    }

    /// A hand that shows the drag, until the user has made one. Returns the place of its text.
    fn first_hint(&self, ctx: &Context, painter: &Painter) -> Rect {
        let phase =
            if self.timeline.paused { 0.7 } else { (ctx.input(|input| input.time) / 2.2).fract() as f32 };
        let reach = egui::emath::easing::cubic_out((phase / 0.6).min(1.0));
        let colour = Color32::WHITE.gamma_multiply((6.0 * (1.0 - phase)).min(0.95));
        let from = self.rect.lerp_inside(V::FIRST_HINT_AT);
        let to = from + vec2(96.0, -42.0) * reach;
        painter.circle_stroke(from, 6.0, (1.5, colour));
        markers::arrow(painter, from, to, 2.0, colour);
        painter.text(
            to + vec2(-7.0, 0.0),
            Align2::LEFT_TOP,
            icon::HAND_POINTING,
            FontId::proportional(26.0),
            colour,
        );
        markers::tag(painter, from + vec2(124.0, -6.0), Align2::LEFT_CENTER, V::FIRST_HINT, theme::YELLOW)
    }
}
