//! What is painted flat over the orbits: probes, names, arrows, Lagrange points and the scales.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Vec2, pos2, vec2};
use glam::DVec3;

use super::colours::{GAIN_SCALE, SPEED_SCALE};
use super::gestures::Target;
use super::shown::{Figure, Shown};
use super::units::{Unit, Units};
use super::viewpoint::{Now, natural_frame};
use super::{OrbitView, Stage, marks};
use crate::app::kit::markers::{self, Labels};
use crate::app::kit::theme;
use crate::sim::orbit::{Frame, Kind, Surface};
use crate::text::significant;

const MOST_NAMES: usize = 30;
/// The length of the selected body's velocity arrow at its orbit's speed, and of its gravity arrow.
const ARROW_POINTS: f64 = 64.0;
const SCALE_WIDTH: f32 = 104.0;

/// An arrow that has been painted, and whose value is still to be written.
struct Arrow {
    tip: Pos2,
    text: String,
    colour: Color32,
}

impl OrbitView {
    pub(super) fn paint(&mut self, painter: &Painter, stage: &Stage) {
        let now = self.vantage.now(stage);
        self.fans.update(stage.world);
        self.shown = Shown::of(&now, &self.fans, stage);
        self.lay_out_prediction(&now, stage);

        let mut labels = Labels::around(stage.covered);
        for figure in self.shown.figures.iter().filter(|figure| !figure.is_merged).take(MOST_NAMES) {
            if let Some(at) = figure.at {
                labels.keep_clear(Rect::from_center_size(at, Vec2::splat(1.4 * figure.radius)));
            }
        }
        labels.keep_clear(self.paint_scales(painter, &now, stage));
        self.paint_ghosts(painter, &now, stage);
        self.paint_figures(painter, stage);
        self.paint_throw(painter, &mut labels, stage);
        let arrows = self.paint_arrows(painter, &mut labels, &now, stage).unwrap_or_default();
        self.paint_burns(painter, &mut labels, stage);
        // Long texts get a backing, since they can't help crossing lines.
        labels.are_backed = true;
        self.paint_marks(painter, &mut labels, stage);
        labels.are_backed = false;
        self.paint_names(painter, &mut labels, stage);
        paint_lagrange_points(painter, &mut labels, &now, stage);
        labels.are_backed = true;
        for arrow in arrows {
            labels.beside(painter, arrow.tip, 2.0, &arrow.text, arrow.colour);
        }
    }

    fn paint_figures(&self, painter: &Painter, stage: &Stage) {
        let target = self.pressed.or(stage.hover.map(|pointer| self.target_at(pointer, stage)));
        for figure in &self.shown.figures {
            let Some(at) = figure.at.filter(|at| stage.rect.expand(figure.radius).contains(*at)) else {
                continue;
            };
            if matches!(figure.kind, Kind::Probe | Kind::Asteroid) {
                painter.circle_filled(at, figure.radius, figure.colour);
            }
            if *stage.selected == Some(figure.id) {
                painter.circle_stroke(at, figure.radius + 5.0, (1.5, theme::ACCENT));
            } else if matches!(target, Some(Target::Body(id) | Target::Label(id)) if id == figure.id) {
                painter.circle_stroke(at, figure.radius + 5.0, (1.0, theme::FAINT));
            }
        }
        if let Some((Target::Path(_), pointer)) = target.zip(stage.hover)
            && let Some(at) =
                self.path_under(pointer, stage).and_then(|place| stage.lens().project(place.position))
        {
            painter.circle_stroke(at, 5.0, (1.5, theme::ORANGE));
        }
    }

    fn paint_throw(&self, painter: &Painter, labels: &mut Labels, stage: &Stage) -> Option<()> {
        let (throw, (site, body), lens) = (self.throw?, self.aimed(stage)?, stage.lens());
        let (from, tip) = (lens.project(site.base.position)?, lens.project(throw.tip(&site, &lens))?);
        let size = (body.radius / lens.point_size(body.state.position)) as f32;
        painter.circle_stroke(lens.project(body.state.position)?, size.min(4000.0), (1.0, theme::TEXT));
        let heading = throw.velocity.y.atan2(throw.velocity.x).to_degrees().rem_euclid(360.0);
        let text =
            format!("{} at {heading:.1}°", Units::of(stage.world).speed().text(throw.velocity.length()));
        marks::paint_arrow(painter, labels, from, tip, &text);
        if throw.is_planned {
            painter.circle_stroke(tip, 8.0, (1.2, theme::YELLOW));
        }
        Some(())
    }

    fn paint_names(&mut self, painter: &Painter, labels: &mut Labels, stage: &Stage) {
        let is_selected = |id| *stage.selected == Some(id);
        let (first, rest): (Vec<&Figure>, Vec<&Figure>) =
            self.shown.figures.iter().partition(|figure| is_selected(figure.id));
        let mut places = Vec::new();
        for figure in first.into_iter().chain(rest).take(MOST_NAMES) {
            let Some(body) = stage.world.body(figure.id) else { continue };
            let colour = figure.colour.lerp_to_gamma(Color32::WHITE, 0.45).gamma_multiply(0.9);
            match figure.at.filter(|at| stage.rect.expand(figure.radius).contains(*at)) {
                Some(at) if figure.kind != Kind::Moon || !figure.is_merged || is_selected(figure.id) => {
                    let radii = match body.look.surface {
                        Some(Surface::Ringed) => 2.0,
                        _ if figure.kind == Kind::Star => 1.35,
                        _ => 1.0,
                    };
                    let clear = radii * figure.radius + if is_selected(figure.id) { 5.0 } else { 1.0 };
                    places.extend(
                        labels.beside(painter, at, clear, body.name, colour).map(|place| (figure.id, place)),
                    );
                }
                None if is_selected(figure.id)
                    || stage.world.sun().is_some_and(|sun| sun.id == figure.id) =>
                {
                    marks::point_off_screen(painter, labels, figure.position, body.name, colour, stage);
                }
                _ => {}
            }
        }
        self.shown.labels = places;
    }

    /// The selected body's velocity in the view's frame, its gravity, and the centrifugal force of its orbit.
    fn paint_arrows(
        &self,
        painter: &Painter,
        labels: &mut Labels,
        now: &Now,
        stage: &Stage,
    ) -> Option<Vec<Arrow>> {
        let (world, lens, units) = (stage.world, stage.lens(), Units::of(stage.world));
        let id = stage.selected.filter(|_| stage.preferences.arrows && self.throw.is_none())?;
        let (body, figure) = (world.body(id)?, self.shown.get(id)?);
        let gravity = world.acceleration_at(body.state.position);
        let mut arrow = |name: &str, vector: DVec3, full: f64, unit: Unit, colour| {
            let points = (ARROW_POINTS * vector.length() / full).min(2.5 * ARROW_POINTS);
            // A body that the frame moves with has no velocity but rounding.
            let along = vector.try_normalize().filter(|_| points > 1e-6)? * lens.point_size(figure.position);
            let at =
                |points: f64| lens.project(figure.position + along * (points + f64::from(figure.radius)));
            let (from, tip) = (at(0.0)?, at(points)?);
            markers::arrow(painter, from, tip, 1.8, colour);
            labels.keep_clear_of_line(from, tip);
            Some(Arrow { tip, text: format!("{name} {}", unit.text(vector.length())), colour })
        };
        let velocity = body.state.velocity - now.pose.velocity_at(body.state.position);
        let orbit_speed = (gravity.length() * world.orbit_state(id)?.position.length()).sqrt();
        let outward = world.centrifugal_acceleration(id).unwrap_or_default();
        let arrows = [
            arrow("velocity", velocity, orbit_speed, units.speed(), theme::YELLOW),
            arrow("gravity", gravity, gravity.length(), units.acceleration(), theme::PINK),
            arrow("centrifugal", outward, gravity.length(), units.acceleration(), theme::GREEN),
        ];
        Some(arrows.into_iter().flatten().collect())
    }

    /// The scale bar, the colour scale and the frame's name, in the lower left corner. Returns their place.
    fn paint_scales(&self, painter: &Painter, now: &Now, stage: &Stage) -> Rect {
        let (units, lens) = (Units::of(stage.world), stage.lens());
        let corner = stage.rect.left_bottom() + vec2(14.0, -40.0);
        let write = |at: Pos2, anchor, text: String| {
            painter.text(at, anchor, text, FontId::proportional(11.5), theme::FAINT)
        };

        let widest = f64::from(SCALE_WIDTH) * lens.distance / lens.focal;
        let unit = units.length_unit(widest);
        let decade = 10_f64.powf((widest / unit.size).log10().floor());
        let round = [5.0, 2.0, 1.0]
            .map(|digit| digit * decade)
            .into_iter()
            .find(|length| length * unit.size <= widest)
            .unwrap_or(decade);
        let end = corner + Vec2::RIGHT * SCALE_WIDTH * (round * unit.size / widest) as f32;
        painter.line(vec![corner - vec2(0.0, 4.0), corner, end, end - vec2(0.0, 4.0)], (1.2, theme::FAINT));
        write(corner + vec2(5.0, -3.0), Align2::LEFT_BOTTOM, unit.rounded(round * unit.size, 1));

        let legend = match self.speeds {
            _ if !self.fans.is_empty() => {
                Some((&GAIN_SCALE[..], format!("Energy gained: ±{}", units.energy().text(self.fans.widest))))
            }
            Some(speeds) => {
                let slow = significant(speeds.slow / units.speed().size, 2);
                Some((&SPEED_SCALE[..], format!("{slow} to {}", units.speed().text(speeds.fast))))
            }
            None => None,
        };
        if let Some((scale, text)) = legend {
            paint_colour_scale(
                painter,
                Rect::from_min_size(corner - vec2(0.0, 28.0), vec2(SCALE_WIDTH, 4.0)),
                scale,
            );
            write(corner - vec2(0.0, 30.0), Align2::LEFT_BOTTOM, text);
        }
        let name = |id| stage.world.body(id).map_or("", |body| body.name);
        let frame = match now.frame {
            frame if frame == natural_frame(stage.world) => None,
            Frame::Inertial => None,
            Frame::Centred(body) => Some(format!("Seen from {}", name(body))),
            Frame::CoRotating { planet, .. } => Some(format!("Turning with {}", name(planet))),
        };
        if let Some(text) = frame {
            painter.text(
                corner - vec2(0.0, 50.0),
                Align2::LEFT_BOTTOM,
                text,
                FontId::proportional(13.0),
                theme::ACCENT,
            );
        }
        Rect::from_min_max(corner - vec2(0.0, 66.0), corner + vec2(SCALE_WIDTH + 30.0, 2.0))
    }
}

fn paint_colour_scale(painter: &Painter, rect: Rect, scale: &[Color32]) {
    let mut mesh = Mesh::default();
    for (index, colour) in (0_u32..).zip(scale) {
        let x = egui::lerp(rect.x_range(), index as f32 / (scale.len() - 1) as f32);
        mesh.colored_vertex(pos2(x, rect.top()), *colour);
        mesh.colored_vertex(pos2(x, rect.bottom()), *colour);
        if let Some(first) = (2 * index).checked_sub(2) {
            mesh.add_triangle(first, first + 1, first + 2);
            mesh.add_triangle(first + 1, first + 2, first + 3);
        }
    }
    painter.add(mesh);
}

fn paint_lagrange_points(painter: &Painter, labels: &mut Labels, now: &Now, stage: &Stage) -> Option<()> {
    let Frame::CoRotating { planet, .. } = now.frame else { return None };
    let present = now.frame.pose_now(stage.world)?;
    for (number, point) in (1..).zip(stage.world.lagrange_points(planet)?) {
        let Some(at) = stage.lens().project(present.carry_to(&now.pose, point)) else { continue };
        for arm in [vec2(4.0, 0.0), vec2(0.0, 4.0)] {
            painter.line_segment([at - arm, at + arm], (1.3, theme::GREEN));
        }
        labels.beside(painter, at, 3.0, &format!("L{number}"), theme::GREEN);
    }
    Some(())
}
