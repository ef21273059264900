//! Arrows and text painted over a picture.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

const TEXT_SIZE: f32 = 12.5;
/// Longer arrows are cut to this many points, since the tessellator has only `f32`.
const LONGEST_ARROW: f32 = 4000.0;

pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, width: f32, colour: Color32) {
    let length = from.distance(to);
    if !length.is_finite() || length < 1.0 {
        return;
    }
    let along = (to - from) / length;
    let tip = from + along * length.min(LONGEST_ARROW);
    let head = (5.0 + 2.5 * width).min(length);
    let (neck, barb) = (tip - along * head, along.rot90() * head * 0.42);
    painter.line_segment([from, neck + along], Stroke::new(width, colour));
    painter.add(Shape::convex_polygon(vec![tip, neck - barb, neck + barb], colour, Stroke::NONE));
}

/// Text on a dark pill, which reads on any background. Returns its place.
pub fn tag(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    Labels::around(&[]).tag(painter, at, anchor, text, colour)
}

fn keep_inside(rect: Rect, room: Rect) -> Rect {
    rect.translate((room.min - rect.min).max(Vec2::ZERO) + (room.max - rect.max).min(Vec2::ZERO))
}

/// `rect`, moved the shortest way that takes it off `panel` and leaves it in `room`.
fn slide_off(rect: Rect, panel: Rect, room: Rect) -> Rect {
    let (back, on) = (panel.min - rect.max - Vec2::splat(2.0), panel.max - rect.min + Vec2::splat(2.0));
    let ways = [back.x * Vec2::X, on.x * Vec2::X, back.y * Vec2::Y, on.y * Vec2::Y].into_iter();
    let open = ways.filter(|&way| rect.intersects(panel) && room.contains_rect(rect.translate(way)));
    open.min_by(|a, b| a.length().total_cmp(&b.length())).map_or(rect, |way| rect.translate(way))
}

/// Places labels so that none overlaps another. The first asked for have the first choice.
pub struct Labels {
    taken: Vec<Rect>,
    /// How many of those, from the first, are panels.
    panels: usize,
    /// Puts each on a dark pill, for a bright picture.
    pub are_backed: bool,
}

impl Labels {
    pub fn around(panels: &[Rect]) -> Self {
        Self { taken: panels.to_vec(), panels: panels.len(), are_backed: false }
    }

    /// A [`tag`] that is always shown: it gives way only to panels, and later labels give way to it.
    pub fn tag(&mut self, painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
        let galley = painter.layout_no_wrap(text.into(), FontId::proportional(TEXT_SIZE), colour);
        let (padding, room) = (vec2(6.0, 2.5), painter.clip_rect());
        let wanted = keep_inside(anchor.anchor_size(at, galley.size() + 2.0 * padding), room);
        let pill = self.taken[..self.panels].iter().fold(wanted, |pill, &panel| slide_off(pill, panel, room));
        painter.rect_filled(pill, 5.0, Color32::from_black_alpha(170));
        painter.galley(pill.min + padding, galley, colour);
        self.keep_clear(pill);
        pill
    }

    pub fn keep_clear(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    pub fn keep_clear_of_line(&mut self, from: Pos2, to: Pos2) {
        const PIECES: u8 = 8;
        let at = |piece: u8| from.lerp(to, f32::from(piece) / f32::from(PIECES));
        self.taken.extend((0..PIECES).map(|piece| Rect::from_two_pos(at(piece), at(piece + 1)).expand(1.0)));
    }

    /// Writes `text` beside a disc, on the first side that is free, and returns its place if there was one.
    pub fn beside(
        &mut self,
        painter: &Painter,
        centre: Pos2,
        radius: f32,
        text: &str,
        colour: Color32,
    ) -> Option<Rect> {
        self.place(Align2::LEFT_CENTER, painter, (centre, radius), text, colour)
    }

    /// Like [`Labels::beside`], but above a point if that is free.
    pub fn above(&mut self, painter: &Painter, at: Pos2, text: &str, colour: Color32) -> Option<Rect> {
        self.place(Align2::CENTER_BOTTOM, painter, (at, 0.0), text, colour)
    }

    fn place(
        &mut self,
        first: Align2,
        painter: &Painter,
        (centre, radius): (Pos2, f32),
        text: &str,
        colour: Color32,
    ) -> Option<Rect> {
        if !painter.clip_rect().expand(radius).contains(centre) {
            return None;
        }
        let galley = painter.layout_no_wrap(text.into(), FontId::proportional(TEXT_SIZE), colour);
        let sides = [
            first,
            Align2::LEFT_CENTER,
            Align2::RIGHT_CENTER,
            Align2::CENTER_TOP,
            Align2::CENTER_BOTTOM,
            Align2::LEFT_TOP,
            Align2::RIGHT_BOTTOM,
            Align2::LEFT_BOTTOM,
            Align2::RIGHT_TOP,
        ];
        let places = [4.0, 20.0].into_iter().flat_map(|gap| {
            sides.map(|side| {
                side.anchor_size(centre - side.to_sign().normalized() * (radius + gap), galley.size())
            })
        });
        let is_free = |place: &Rect| {
            painter.clip_rect().contains_rect(*place)
                && !self.taken.iter().any(|other| other.intersects(*place))
        };
        let place = places.into_iter().find(is_free)?;
        self.taken.push(place.expand2(vec2(if self.are_backed { 7.0 } else { 2.0 }, 1.0)));
        if self.are_backed {
            painter.rect_filled(place.expand2(vec2(3.0, 0.5)), 4.0, Color32::from_black_alpha(165));
        }
        let shadow = Color32::from_black_alpha(colour.a() / 4 * 3);
        painter.galley_with_override_text_color(place.min + Vec2::splat(1.0), galley.clone(), shadow);
        painter.galley(place.min, galley, colour);
        Some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_never_hidden_by_a_panel_or_the_edge() {
        let room = Rect::from_min_size(Pos2::ZERO, vec2(600.0, 400.0));
        let palette = Rect::from_min_size(Pos2::new(8.0, 40.0), vec2(40.0, 250.0));
        let _ = egui::Context::default().run(Default::default(), |ctx| {
            let painter = Painter::new(ctx.clone(), egui::LayerId::background(), room);
            for at in (0..12).flat_map(|x| (0..20).map(move |y| Pos2::new(x as f32 * 15.0, y as f32 * 20.0)))
            {
                let pill = Labels::around(&[palette]).tag(
                    &painter,
                    at,
                    Align2::RIGHT_CENTER,
                    "12.4 km/s",
                    Color32::WHITE,
                );
                assert!(room.contains_rect(pill) && !pill.intersects(palette), "{at} gives {pill}");
            }
        });
    }
}
