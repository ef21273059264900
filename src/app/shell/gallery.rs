//! The gallery of built-in scenes.

use std::path::Path;

use egui::{
    Align2, Color32, ColorImage, Context, CursorIcon, FontId, Image, Modal, RichText, ScrollArea, Sense,
    StrokeKind, TextureHandle, TextureOptions, Ui, vec2,
};

use super::App;
use crate::app::kit::{theme, widgets};
use crate::app::orbit_view::OrbitView;
use crate::app::pane::View;
use crate::app::tank_view::TankView;
use crate::scene::builtin::{self, Builtin};
use crate::scene::{About, Document, SceneWorld};

const PAGE_WIDTH: f32 = 964.0;
const CARD_SIZE: egui::Vec2 = vec2(232.0, 190.0);
const CARD_ROUNDING: u8 = 7;

pub struct Card {
    scene: Builtin,
    about: About,
    picture: TextureHandle,
}

impl App {
    pub(super) fn gallery(&mut self, ctx: &Context) {
        let cards =
            self.cards.take().unwrap_or_else(|| builtin::all().map(|scene| Card::new(ctx, scene)).collect());
        let mut chosen = None;
        self.page_frame(ctx, "Built-in scenes", |ui| {
            chosen = ui.columns_const(|[left, right]| {
                column::<OrbitView>(left, &cards).or(column::<TankView>(right, &cards))
            });
        });
        self.cards = Some(cards);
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
            ui.set_width(PAGE_WIDTH);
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

/// One world's cards, and the scene of the one that is clicked.
fn column<V: View>(ui: &mut Ui, cards: &[Card]) -> Option<Builtin> {
    ui.label(RichText::new(format!("{}  {}", V::ICON, V::TITLE)).size(15.0).color(theme::ACCENT));
    let own = cards.iter().filter(|card| card.scene.kind == V::World::KIND);
    ui.horizontal_wrapped(|ui| own.fold(None, |chosen, card| card.show(ui).then_some(card.scene).or(chosen)))
        .inner
}

impl Card {
    fn new(ctx: &Context, scene: Builtin) -> Self {
        let about =
            Document::parse(scene.text, Path::new(scene.name)).map(|document| document.about().clone());
        let pixels = image::load_from_memory(scene.picture)
            .unwrap_or_else(|_| image::DynamicImage::new_rgb8(1, 1))
            .into_rgb8();
        let pixels = ColorImage::from_rgb([pixels.width() as usize, pixels.height() as usize], &pixels);
        Self {
            scene,
            about: about.unwrap_or_default(),
            picture: ctx.load_texture(scene.name, pixels, TextureOptions::LINEAR),
        }
    }

    /// True when it is clicked.
    fn show(&self, ui: &mut Ui) -> bool {
        let title = self.about.title.as_deref().unwrap_or(self.scene.name);
        let (rect, response) = ui.allocate_exact_size(CARD_SIZE, Sense::click());
        let (top, bottom) = rect.split_top_bottom_at_y(rect.top() + rect.width() / 2.0);
        let (style, painter) = (ui.style().interact(&response), ui.painter_at(rect));
        painter.rect_filled(rect, CARD_ROUNDING, style.bg_fill);
        let upper_corners = egui::CornerRadius { nw: CARD_ROUNDING, ne: CARD_ROUNDING, sw: 0, se: 0 };
        Image::new(&self.picture).corner_radius(upper_corners).paint_at(ui, top);
        let border = if response.hovered() { theme::ACCENT } else { Color32::TRANSPARENT };
        painter.rect_stroke(rect, CARD_ROUNDING, (1.5, border), StrokeKind::Inside);

        let inner = bottom.shrink2(vec2(9.0, 6.0));
        painter.text(inner.min, Align2::LEFT_TOP, title, FontId::proportional(14.5), theme::TEXT);
        let hint = self.about.hint.as_deref().unwrap_or_default();
        let mut lines = egui::text::LayoutJob::simple(
            hint.into(),
            FontId::proportional(11.5),
            theme::FAINT,
            inner.width(),
        );
        lines.wrap.max_rows = 3;
        painter.galley(inner.min + vec2(0.0, 20.0), painter.layout_job(lines), theme::FAINT);
        let tip = format!("{hint}\n\nFrom a terminal: flingbox {}", self.scene.name);
        widgets::named(response.on_hover_cursor(CursorIcon::PointingHand), title, &tip).clicked()
    }
}
