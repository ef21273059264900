//! The gallery of built-in scenes.

use std::path::Path;
use std::sync::LazyLock;

use egui::{Context, CursorIcon, FontId, Modal, RichText, ScrollArea, Sense, StrokeKind, Ui, vec2};

use super::App;
use crate::app::kit::{theme, widgets};
use crate::app::orbit_view::OrbitView;
use crate::app::pane::View;
use crate::app::tank_view::TankView;
use crate::scene::builtin::{self, Builtin};
use crate::scene::{About, Document, WorldKind};

const CARD_SIZE: egui::Vec2 = vec2(232.0, 92.0);
const COLUMNS: usize = 4;

struct Card {
    scene: Builtin,
    about: About,
}

static CARDS: LazyLock<Vec<Card>> = LazyLock::new(|| {
    let about =
        |scene: Builtin| Some(Document::parse(scene.text, Path::new(scene.name)).ok()?.about().clone());
    builtin::all().map(|scene| Card { scene, about: about(scene).unwrap_or_default() }).collect()
});

impl App {
    pub(super) fn gallery(&mut self, ctx: &Context) {
        let mut chosen = None;
        self.page_frame(ctx, "Built-in scenes", |ui| {
            for (kind, icon, title) in [
                (WorldKind::Orbit, OrbitView::ICON, OrbitView::TITLE),
                (WorldKind::Tank, TankView::ICON, TankView::TITLE),
            ] {
                ui.add_space(4.0);
                ui.label(RichText::new(format!("{icon}  {title}")).size(15.0).color(theme::ACCENT));
                let cards: Vec<_> = CARDS.iter().filter(|card| card.scene.kind == kind).collect();
                for row in cards.chunks(COLUMNS) {
                    ui.horizontal(|ui| {
                        for card in row {
                            chosen = card.show(ui).then_some(card.scene).or(chosen);
                        }
                    });
                }
            }
        });
        if let Some(scene) = chosen {
            self.documents.open_builtin(scene);
            self.page = None;
        }
    }

    /// A large page over the worlds, which Esc or a click beside it closes.
    pub(super) fn page_frame(&mut self, ctx: &Context, title: &str, add: impl FnOnce(&mut Ui)) {
        let height = ctx.screen_rect().height() - 90.0;
        let page = Modal::new(egui::Id::new(title)).frame(theme::card().fill(theme::PANEL).inner_margin(14));
        let shown = page.show(ctx, |ui| {
            ui.set_width(COLUMNS as f32 * (CARD_SIZE.x + ui.spacing().item_spacing.x) + 8.0);
            let is_closed = widgets::closable_heading(ui, title);
            ScrollArea::vertical()
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink([false, true])
                .show(ui, add);
            is_closed
        });
        if shown.inner || shown.should_close() {
            self.page = None;
        }
    }
}

impl Card {
    /// True when it is clicked.
    fn show(&self, ui: &mut Ui) -> bool {
        let title = self.about.title.as_deref().unwrap_or(self.scene.name);
        let (rect, response) = ui.allocate_exact_size(CARD_SIZE, Sense::click());
        let style = ui.style().interact(&response);
        let painter = ui.painter_at(rect);
        painter.rect(rect, 7.0, style.bg_fill, style.bg_stroke, StrokeKind::Inside);
        let inner = rect.shrink2(vec2(10.0, 8.0));
        painter.text(inner.min, egui::Align2::LEFT_TOP, title, FontId::proportional(14.5), theme::TEXT);
        let hint = self.about.hint.clone().unwrap_or_default();
        let mut hint =
            egui::text::LayoutJob::simple(hint, FontId::proportional(12.0), theme::FAINT, inner.width());
        hint.wrap.max_rows = 4;
        painter.galley(inner.min + vec2(0.0, 21.0), painter.layout_job(hint), theme::FAINT);
        let tip = format!("Open this scene; undo goes back. From a terminal: flingbox {}", self.scene.name);
        widgets::named(response.on_hover_cursor(CursorIcon::PointingHand), title, &tip).clicked()
    }
}
