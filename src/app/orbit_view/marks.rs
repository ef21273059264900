//! What is marked on a predicted path: closest approaches, an impact, and where and why it ends.

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};
use egui_phosphor::regular as icon;
use glam::DVec3;

use super::units::Units;
use super::viewpoint::{Now, view_radius};
use super::{OrbitView, Stage, card, trace};
use crate::app::kit::markers::{self, Labels};
use crate::app::kit::theme;
use crate::sim::BodyId;
use crate::sim::orbit::{Approach, Ending, Kind, Prediction};

const MOST_PASSES: usize = 4;
/// With no swing-by ahead, the nearest miss is marked if it is within this share of the view.
const NEAR_MISS: f64 = 0.35;

pub struct Mark {
    /// On the path, as it is drawn.
    pub position: DVec3,
    /// The planet that is passed or hit, and where it is drawn as it will be then.
    pub planet: Option<(BodyId, DVec3)>,
    symbol: &'static str,
    text: String,
    colour: Color32,
}

impl OrbitView {
    /// Works out the predicted line and its marks for this frame.
    pub(super) fn lay_out_prediction(&mut self, now: &Now, stage: &Stage) {
        (self.predicted_line, self.marks) = match &self.preview.prediction {
            Some(prediction) => {
                let line = trace::path(
                    now,
                    &stage.lens(),
                    &prediction.path,
                    &prediction.paths,
                    now.time..f64::INFINITY,
                );
                (
                    line,
                    Marker { now, prediction, units: Units::of(now.world) }.all(view_radius(&stage.lens())),
                )
            }
            None => Default::default(),
        };
    }

    pub(super) fn paint_marks(&self, painter: &Painter, labels: &mut Labels, stage: &Stage) {
        let lens = stage.lens();
        for mark in &self.marks {
            let Some(at) = lens.project(mark.position).filter(|at| stage.rect.shrink(6.0).contains(*at))
            else {
                point_off_screen(painter, labels, mark.position, &mark.text, mark.colour, stage);
                continue;
            };
            let mut clear = 7.0;
            if let Some(planet) = mark
                .planet
                .and_then(|(_, centre)| lens.project(centre))
                .filter(|centre| centre.distance(at) < 2000.0)
            {
                painter.extend(Shape::dotted_line(&[at, planet], mark.colour.gamma_multiply(0.7), 5.0, 0.8));
                let radius =
                    mark.planet.and_then(|(id, _)| self.shown.get(id)).map_or(0.0, |figure| figure.radius);
                labels.keep_clear(egui::Rect::from_center_size(planet, vec2(2.0, 2.0) * radius));
                clear += if planet.distance(at) < 2.0 * radius { radius } else { 0.0 };
            }
            painter.text(at, Align2::CENTER_CENTER, mark.symbol, FontId::proportional(14.0), mark.colour);
            labels.beside(painter, at, clear, &mark.text, mark.colour);
        }
    }
}

/// An arrow at the edge of the picture, toward something outside it.
pub fn point_off_screen(
    painter: &Painter,
    labels: &mut Labels,
    position: DVec3,
    text: &str,
    colour: Color32,
    stage: &Stage,
) {
    let seen = stage.lens().seen(position).truncate().normalize_or_zero().as_vec2();
    let (direction, mut room) = (vec2(seen.x, -seen.y), stage.rect.shrink2(vec2(16.0, 52.0)));
    let edge = |room: egui::Rect| -> Pos2 {
        room.center() + direction * (room.size() / 2.0 / direction.abs()).min_elem()
    };
    if let Some(panel) = stage.covered.iter().find(|panel| panel.expand(10.0).contains(edge(room))) {
        match panel.center().x < room.center().x {
            true => room.min.x = panel.max.x + 14.0,
            false => room.max.x = panel.min.x - 14.0,
        }
    }
    let tip = edge(room);
    if tip.is_finite() {
        let (tail, barb) = (tip - direction * 10.0, direction.rot90() * 5.0);
        painter.add(Shape::convex_polygon(vec![tip, tail - barb, tail + barb], colour, Stroke::NONE));
        labels.beside(painter, tip - direction * 5.0, 6.0, text, colour);
    }
}

/// The throw's arrow, with its speed and direction.
pub fn paint_arrow(painter: &Painter, labels: &mut Labels, from: Pos2, tip: Pos2, text: &str) {
    painter.circle_filled(from, 3.5, Color32::WHITE);
    markers::arrow(painter, from, tip, 2.5, theme::YELLOW);
    // Behind the tail, the text hides none of the path.
    let side =
        Align2([0, 1].map(|axis| if tip[axis] >= from[axis] { egui::Align::Max } else { egui::Align::Min }));
    labels.keep_clear_of_line(from, tip);
    labels.tag(painter, from - side.to_sign() * 7.0, side, text, theme::YELLOW);
}

struct Marker<'a> {
    now: &'a Now<'a>,
    prediction: &'a Prediction,
    units: Units,
}

impl Marker<'_> {
    fn all(&self, view_radius: f64) -> Vec<Mark> {
        let ahead = self
            .prediction
            .encounters
            .iter()
            .filter(|pass| card::is_swing_by(pass) && pass.closest.time > self.now.time);
        let swing_bys = ahead.take(MOST_PASSES).filter_map(|pass| {
            let (words, colour) = card::gain(pass, self.now.world);
            let approach =
                Approach { time: pass.closest.time, body: pass.closest.body, other: pass.closest.other };
            let mark = self.approach(pass.other.id, &approach)?;
            Some(Mark { text: format!("{}\n{words}", mark.text), colour, ..mark })
        });
        let mut marks: Vec<Mark> = swing_bys.collect();
        if marks.is_empty() && !matches!(self.prediction.ending, Ending::Impact(_)) {
            marks.extend(self.nearest_miss(NEAR_MISS * view_radius));
        }
        marks.extend(self.ending());
        marks
    }

    fn drawn(&self, time: f64, position: DVec3) -> Option<DVec3> {
        Some(self.now.frame.pose_at(&self.prediction.paths, time)?.carry_to(&self.now.pose, position))
    }

    fn approach(&self, planet: BodyId, approach: &Approach) -> Option<Mark> {
        let (name, wait) =
            (self.now.world.body(planet)?.name, self.units.duration(approach.time - self.now.time));
        Some(Mark {
            position: self.drawn(approach.time, approach.body.position)?,
            planet: Some((planet, self.drawn(approach.time, approach.other.position)?)),
            symbol: icon::DIAMOND,
            text: format!("{name}: {} in {wait}", self.units.length(approach.distance())),
            colour: theme::FAINT,
        })
    }

    /// The approach that comes nearest to being a swing-by, which is what to steer by.
    fn nearest_miss(&self, within: f64) -> Option<Mark> {
        let world = self.now.world;
        let planets = world.massive_bodies().filter(|body| body.look.kind != Kind::Star).take(16);
        let misses = planets.filter_map(|planet| {
            let sphere = world.sphere_of_influence(planet.id)?;
            let ahead = self
                .prediction
                .approaches(planet.id)
                .filter(|pass| pass.time > self.now.time && pass.distance() < within);
            ahead.map(|pass| (planet.id, pass, pass.distance() / sphere)).min_by(|a, b| a.2.total_cmp(&b.2))
        });
        let (planet, approach, _) = misses.min_by(|a, b| a.2.total_cmp(&b.2))?;
        self.approach(planet, &approach)
    }

    fn ending(&self) -> Option<Mark> {
        let last = self.prediction.path.last();
        let wait = self.units.duration(last.time - self.now.time);
        let (symbol, text, colour, hit) = match &self.prediction.ending {
            Ending::Horizon => (icon::FLAG, format!("Preview ends in {wait}"), theme::FAINT, None),
            Ending::Impact(hit) => {
                (icon::X, format!("Hits {} in {wait}", hit.other.name), theme::RED, Some(hit))
            }
            Ending::TooMuchWork => {
                (icon::FLAG, format!("Too much to work out past {wait}"), theme::ORANGE, None)
            }
            Ending::Diverged => {
                (icon::WARNING, format!("The classic loop runs away in {wait}"), theme::RED, None)
            }
        };
        let planet =
            hit.and_then(|hit| Some((hit.other.id, self.drawn(last.time, hit.position - hit.offset)?)));
        Some(Mark { position: self.drawn(last.time, last.state.position)?, planet, symbol, text, colour })
    }
}
