//! What is painted over the tank: the throw's arc, forces, centres, names and the level scale.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Shape, vec2};
use glam::DVec3;

use super::hand::{Hand, throw_rate};
use super::picture::{GHOST, pose_of};
use super::{Stage, TankView, looks, units};
use crate::app::camera::Lens;
use crate::app::kit::markers::{self, Labels};
use crate::app::kit::theme;
use crate::app::render::tank::round_length;
use crate::sim::World;
use crate::sim::tank::{Body, Medium};
use crate::text::significant;

/// With more bodies than these, only those picked out get a name, or arrows and centres.
const MOST_NAMED: usize = 14;
const MOST_MARKED: usize = 60;
/// The arrow of a body's weight, and its longest arrow, in points.
const WEIGHT_ARROW: f64 = 56.0;
const LONGEST_ARROW: f64 = 120.0;
const BUOYANCY: Color32 = theme::YELLOW;

/// A painter that takes points in the world.
struct Canvas<'a> {
    painter: &'a Painter,
    lens: Lens,
    labels: Labels,
}

impl TankView {
    /// `strip` is where the materials are, which labels keep clear of.
    pub(super) fn paint_overlays(&mut self, painter: &Painter, stage: &Stage, strip: Rect) {
        let mut canvas = Canvas { painter, lens: stage.lens(), labels: Labels::around(stage.covered) };
        canvas.labels.are_backed = true;
        canvas.labels.keep_clear(strip);
        self.paint_legend(&mut canvas, stage, strip);
        self.paint_hand(&mut canvas, stage);
        if stage.preferences.level_scale {
            canvas.level_scale(stage);
        }
        self.paint_bodies(&mut canvas, stage);
    }

    fn paint_bodies(&self, canvas: &mut Canvas, stage: &Stage) {
        let (bodies, shown, in_hand) = (stage.world.bodies(), &*stage.preferences, self.body_in_hand(stage));
        let is_selected = |body: &Body| *stage.selected == Some(body.id());
        let is_picked = |body: &Body| is_selected(body) || in_hand == Some(body.id());
        // Those picked out come first, so that their labels have the first choice of place.
        let others = bodies.iter().filter(|body| bodies.len() <= MOST_MARKED && !is_picked(body));
        let marked: Vec<&Body> = bodies.iter().filter(|body| is_picked(body)).chain(others).collect();
        // A point of the body as it is now, where the body is drawn.
        let drawn = |body: &Body, point| pose_of(body, stage).to_world(body.pose().to_local(point));
        for &body in &marked {
            let centres =
                (drawn(body, body.centre_of_mass()), body.centre_of_buoyancy().map(|at| drawn(body, at)));
            if shown.forces || is_selected(body) {
                canvas.forces(body, centres, is_picked(body));
            }
            if shown.centres || is_selected(body) {
                canvas.centres(centres);
            }
        }
        // The selected body's name heads its panel.
        let is_named = |body: &&Body| {
            !is_selected(body) && (is_picked(body) || self.shows_names && bodies.len() <= MOST_NAMED)
        };
        for body in marked.into_iter().filter(is_named) {
            canvas.name(body, drawn(body, body.centre_of_mass()));
        }
    }

    fn paint_hand(&mut self, canvas: &mut Canvas, stage: &Stage) {
        match self.hand {
            Hand::Aiming { from, velocity } => {
                let arc = self.new_body(from, velocity, stage).map(|new| stage.world.throw_arc(&new));
                canvas.throw(&arc.unwrap_or_default(), velocity, stage);
            }
            Hand::Holding { .. } => stage.ctx.set_cursor_icon(CursorIcon::Grabbing),
            _ if self.body_in_hand(stage).is_some() => stage.ctx.set_cursor_icon(CursorIcon::PointingHand),
            _ => {}
        }
    }

    /// Says what the colours of the X-ray, the ghosts and the centres mean, in rows above the strip.
    fn paint_legend(&self, canvas: &mut Canvas, stage: &Stage, strip: Rect) {
        let mut entries = Vec::new();
        if let Some(ghosts) = stage.world.ghosts() {
            let count = ghosts.stepping().substeps();
            entries.push((
                format!("Ghosts: classic, {count} substep{}", if count == 1 { "" } else { "s" }),
                GHOST,
            ));
        }
        if self.shows_elements {
            entries.push(("In air".into(), looks::of_medium(Medium::Air)));
            for (layer, liquid) in stage.world.setting().liquids.iter().enumerate().rev() {
                entries.push((
                    format!("In {}", liquid.kind.name().to_lowercase()),
                    looks::of_medium(Medium::Liquid(layer)),
                ));
            }
        }
        if stage.preferences.centres {
            entries.extend([("Centre of mass".into(), theme::TEXT), ("Centre of buoyancy".into(), BUOYANCY)]);
        }
        let mut at = strip.left_top() - vec2(0.0, 4.0);
        for (text, colour) in entries {
            if at.x > strip.max.x - 90.0 {
                at = egui::pos2(strip.min.x, at.y - 23.0);
            }
            let place = canvas.labels.tag(canvas.painter, at, Align2::LEFT_BOTTOM, &text, colour);
            at.x = place.max.x + 4.0;
        }
    }
}

impl Canvas<'_> {
    /// The way that a vector points on the screen, `points` long if it lies across the line of sight.
    fn across(&self, at: DVec3, vector: DVec3, points: f64) -> Option<[Pos2; 2]> {
        let tip = at + vector.normalize_or_zero() * points * self.lens.point_size(at);
        Some([self.lens.project(at)?, self.lens.project(tip)?])
    }

    fn throw(&mut self, arc: &[DVec3], velocity: DVec3, stage: &Stage) {
        let places: Vec<Pos2> = arc.iter().map_while(|point| self.lens.project(*point)).collect();
        let in_reach = |place: &Pos2| stage.rect.expand(2000.0).contains(*place);
        let places: Vec<Pos2> = places.into_iter().take_while(in_reach).collect();
        let (Some(&start), Some(&end)) = (places.first(), places.last()) else { return };
        self.painter.extend(Shape::dotted_line(&places, Color32::WHITE.gamma_multiply(0.85), 9.0, 1.7));
        self.painter.add(Shape::ellipse_stroke(end, vec2(13.0, 5.0), (1.5, Color32::WHITE)));
        let reach = velocity / throw_rate(stage);
        if let Some(tip) = self.lens.project(arc[0] + reach).filter(|_| velocity != DVec3::ZERO) {
            markers::arrow(self.painter, start, tip, 2.5, theme::YELLOW);
            let angle = velocity.y.atan2(velocity.with_y(0.0).length()).to_degrees();
            let text = format!("{} at {angle:.0}°", units::speed(velocity.length()));
            self.labels.tag(self.painter, tip - vec2(0.0, 14.0), Align2::CENTER_BOTTOM, &text, theme::YELLOW);
        }
    }

    /// Arrows to one scale for each body, so that they can be compared with its weight.
    fn forces(&mut self, body: &Body, (centre, lift_centre): (DVec3, Option<DVec3>), in_full: bool) {
        let forces = body.forces();
        let arrows = [
            ("Weight", forces.weight, centre, theme::RED, 0.0),
            ("Buoyancy", forces.buoyancy, lift_centre.unwrap_or(centre), BUOYANCY, 0.0),
            ("Drag", forces.drag, centre, theme::PINK, -11.0),
            ("Contact", forces.contact, centre, theme::TEXT, 11.0),
        ];
        let largest = arrows.iter().map(|arrow| arrow.1.length()).fold(0.0, f64::max);
        let scale = (WEIGHT_ARROW / forces.weight.length()).min(LONGEST_ARROW / largest);
        for (name, force, at, colour, aside) in
            arrows.into_iter().filter(|arrow| arrow.1.length() * scale > 2.0)
        {
            let Some(ends) = self.across(at, force, force.length() * scale) else { continue };
            let [from, to] = ends.map(|end| end + vec2(aside, 0.0));
            markers::arrow(self.painter, from, to, 4.5, Color32::from_black_alpha(130));
            markers::arrow(self.painter, from, to, 2.5, colour);
            let value = units::force(force.length());
            let text = if in_full { format!("{name} {value}") } else { value };
            self.labels.keep_clear(Rect::from_two_pos(from, to).expand(2.0));
            self.labels.beside(self.painter, to, 7.0, &text, colour.lerp_to_gamma(Color32::WHITE, 0.35));
        }
    }

    /// A quartered disc for the centre of mass, and a ring for that of buoyancy.
    fn centres(&self, (mass, buoyancy): (DVec3, Option<DVec3>)) {
        if let Some(at) = buoyancy.and_then(|at| self.lens.project(at)) {
            self.painter.circle_stroke(at, 7.0, (4.0, Color32::from_black_alpha(130)));
            self.painter.circle_stroke(at, 8.0, (2.0, BUOYANCY));
        }
        if let Some(at) = self.lens.project(mass) {
            self.painter.circle(at, 5.0, Color32::WHITE, (1.0, Color32::BLACK));
            for side in [-5.0, 5.0] {
                let quarter = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.7, 0.7), vec2(0.0, 1.0)]
                    .map(|corner| at + corner * side);
                self.painter.add(Shape::convex_polygon(quarter.into(), Color32::BLACK, egui::Stroke::NONE));
            }
        }
    }

    fn name(&mut self, body: &Body, centre: DVec3) {
        let top = centre.with_y(centre.y - body.centre_of_mass().y - body.extreme(DVec3::NEG_Y));
        if let Some(at) = self.lens.project(top) {
            self.labels.above(
                self.painter,
                at - vec2(0.0, 6.0),
                body.name(),
                theme::TEXT.gamma_multiply(0.9),
            );
        }
    }

    /// Marks of height at the left end of the pane that faces the camera, and the level itself.
    fn level_scale(&mut self, stage: &Stage) {
        let (size, level) = (stage.world.setting().size, stage.world.level());
        let sides = [DVec3::Z, DVec3::X, DVec3::NEG_Z, DVec3::NEG_X].into_iter();
        let out = sides
            .min_by(|a, b| a.dot(self.lens.forward).total_cmp(&b.dot(self.lens.forward)))
            .unwrap_or(DVec3::Z);
        let (foot, lens) = ((out + out.cross(DVec3::Y)) * size / 2.0, self.lens);
        let place = |height: f64| lens.project(foot.with_y(height)).filter(|at| stage.rect.contains(*at));
        let foreshortening = lens.up.y.max(0.05);
        let step = f64::from(round_length((lens.point_size(foot) * 36.0 / foreshortening) as f32));

        if let Some(at) = place(level).filter(|_| level > 0.0) {
            let rise = level - stage.world.setting().depth();
            let mut text = format!("{} m", significant(level, 4));
            if rise.abs() > 5e-5 * size.y {
                text += &format!(" ({}{})", if rise > 0.0 { "+" } else { "" }, units::length(rise));
            }
            let pointer = [vec2(2.0, 0.0), vec2(11.0, -4.5), vec2(11.0, 4.5)].map(|corner| at + corner);
            self.painter.add(Shape::convex_polygon(pointer.into(), Color32::WHITE, egui::Stroke::NONE));
            self.labels.tag(self.painter, at + vec2(13.0, 3.0), Align2::LEFT_TOP, &text, Color32::WHITE);
        }
        let (colour, decimals) =
            (Color32::WHITE.gamma_multiply(0.65), (-0.01 - step.log10()).ceil() as usize);
        for mark in 1..=((size.y / step * 5.0 - 0.5) as usize).min(2000) {
            let (height, is_major) = (mark as f64 * step / 5.0, mark % 5 == 0);
            let Some(at) = place(height) else { continue };
            self.painter.line_segment([at, at + vec2(if is_major { 10.0 } else { 5.0 }, 0.0)], (1.0, colour));
            if is_major && !(-0.25..0.95).contains(&((level - height) / step)) {
                let text = format!("{height:.decimals$} m");
                let (font, beside) = (FontId::proportional(11.0), at + vec2(13.0, 0.0));
                self.labels.keep_clear(self.painter.text(beside, Align2::LEFT_CENTER, text, font, colour));
            }
        }
    }
}
