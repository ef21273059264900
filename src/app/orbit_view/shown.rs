//! The bodies that are drawn one by one, with their places on the screen. The rest are dots.

use egui::{Color32, Pos2, Rect};
use glam::DVec3;

use super::fan::Fans;
use super::viewpoint::Now;
use super::{Stage, colours};
use crate::app::camera::Lens;
use crate::sim::BodyId;
use crate::sim::orbit::{Body, Kind};

/// Past this many, the lightest massive bodies are dots too.
const MOST_GLOBES: usize = 150;
/// A press this many points from a body's edge still takes it.
const PICK_MARGIN: f32 = 6.0;
const DOT_PICK_RADIUS: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub id: BodyId,
    pub kind: Kind,
    pub colour: Color32,
    pub position: DVec3,
    /// `None` behind the eye.
    pub at: Option<Pos2>,
    /// On the screen.
    pub radius: f32,
    /// It is too near a heavier body on the screen to be told from it.
    pub is_merged: bool,
}

#[derive(Default)]
pub struct Shown {
    /// Heaviest first, and then the newest probes.
    pub figures: Vec<Figure>,
    /// Where the names were written. Pressing one is pressing its body.
    pub labels: Vec<(BodyId, Rect)>,
}

/// The least radius on the screen, so that a body shows at any zoom.
pub fn least_radius(kind: Kind) -> f32 {
    match kind {
        Kind::Star => 7.0,
        Kind::Planet => 5.2,
        Kind::Moon => 2.8,
        Kind::Probe | Kind::Asteroid => 2.6,
    }
}

impl Shown {
    pub fn of(now: &Now, fans: &Fans, stage: &Stage) -> Self {
        let (world, lens) = (now.world, stage.lens());
        let mut massive: Vec<Body> =
            world.massive_bodies().filter(|body| body.look.kind != Kind::Asteroid).collect();
        massive.sort_by(|a, b| b.mass.total_cmp(&a.mass));
        massive.truncate(MOST_GLOBES);
        let trailed =
            world.trails().iter().filter(|(id, _)| !fans.contains(*id)).filter_map(|(id, _)| world.body(id));
        let mut probes: Vec<Body> = trailed.filter(|body| body.mass == 0.0 && !body.fixed).collect();
        probes.reverse();
        let mut shown = Self::default();
        for body in massive.into_iter().chain(probes).chain(stage.selected.and_then(|id| world.body(id))) {
            if shown.get(body.id).is_none() {
                shown.add(&body, now, &lens);
            }
        }
        shown
    }

    fn add(&mut self, body: &Body, now: &Now, lens: &Lens) {
        let (position, kind) = (now.state(body).position, body.look.kind);
        let (at, radius) = (
            lens.project(position),
            ((body.radius / lens.point_size(position)) as f32).max(least_radius(kind)),
        );
        let is_speck = radius == least_radius(kind);
        let hides_it = |other: &Figure| {
            let is_near = other.at.zip(at).is_some_and(|(a, b)| a.distance(b) < other.radius);
            is_near && other.kind != Kind::Probe && other.radius == least_radius(other.kind)
        };
        let is_merged =
            is_speck && kind != Kind::Probe && self.figures.iter().take(MOST_GLOBES).any(hides_it);
        self.figures.push(Figure {
            id: body.id,
            kind,
            colour: colours::of_body(body),
            position,
            at,
            radius,
            is_merged,
        });
    }

    pub fn get(&self, id: BodyId) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.id == id)
    }

    /// The body under the pointer, or the one whose name is.
    pub fn pick(&self, pointer: Pos2) -> Option<BodyId> {
        self.pick_disc(pointer)
            .or_else(|| self.labels.iter().find(|(_, place)| place.contains(pointer)).map(|(id, _)| *id))
    }

    pub fn pick_disc(&self, pointer: Pos2) -> Option<BodyId> {
        let gaps = self.figures.iter().filter(|figure| !figure.is_merged).filter_map(|figure| {
            let gap = figure.at?.distance(pointer) - figure.radius;
            (gap < PICK_MARGIN).then_some((figure.id, gap.max(0.0)))
        });
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }
}

/// The dot under a click. It looks at every body, so it is not for hovering.
pub fn pick_dot(now: &Now, lens: &Lens, pointer: Pos2) -> Option<BodyId> {
    let gap =
        |body: Body| Some((body.id, lens.project(now.without_trail(body.state).position)?.distance(pointer)));
    let near = now.world.bodies().filter_map(gap).filter(|(_, gap)| *gap < DOT_PICK_RADIUS);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}
