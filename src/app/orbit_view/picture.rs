//! What is drawn in 3D: bodies, orbit lines, trails, ghosts and the predicted path.

use egui::Color32;
use glam::DVec3;

use super::colours::{self, SpeedRange};
use super::shown::{Figure, least_radius};
use super::trace::{self, Vertex};
use super::viewpoint::{Now, origin_of, period_at, stands_still_in, view_radius};
use super::{OrbitView, Stage, lab};
use crate::app::kit::theme;
use crate::app::render::{self, Dot, Globe, Glow, Line, SpacePicture};
use crate::sim::orbit::{Body, Elements, Frame, Kind, Paths, Surface};
use crate::sim::{BodyId, World};

pub const FLASH_SECONDS: f64 = 0.9;
const MOST_ORBIT_LINES: usize = 40;
/// The newest probes have long trails; more would only hide them.
const MOST_LONG_TRAILS: usize = 40;
/// Radians that a globe turns in a frame of play, for show.
const SPIN_PER_FRAME: f64 = 0.006;

/// The light of an impact, which stays on the body that was hit.
pub struct Flash {
    pub on: BodyId,
    pub offset: DVec3,
    pub age_seconds: f64,
}

fn globe(body: &Body, centre: DVec3, frame: u64) -> Globe {
    let surface = match (body.look.kind, body.look.surface) {
        (Kind::Star, _) => render::Surface::Star,
        (_, Some(Surface::Earth)) => render::Surface::Earth,
        (_, Some(Surface::Banded)) => render::Surface::Banded,
        (_, Some(Surface::Ringed)) => render::Surface::Ringed,
        (_, Some(Surface::Ice)) => render::Surface::Ice,
        (_, Some(Surface::Rocky) | None) => render::Surface::Rocky,
    };
    Globe {
        centre,
        radius: body.radius,
        least_radius: least_radius(body.look.kind),
        colour: colours::of_body(body),
        surface,
        seed: body.id.0,
        spin: (frame as f64 * SPIN_PER_FRAME % std::f64::consts::TAU) as f32,
        ghost: false,
    }
}

fn line(vertices: &[Vertex], width: f32, colour: impl Fn(&Vertex) -> Color32) -> Line {
    let points =
        vertices.iter().map(|vertex| Dot { position: vertex.position, colour: colour(vertex) }).collect();
    Line { points, width, dashed: false }
}

/// A line that fades toward its oldest end.
fn fading(
    vertices: &[Vertex],
    width: f32,
    duration: f64,
    now: &Now,
    colour: impl Fn(&Vertex) -> Color32,
) -> Line {
    line(vertices, width, |vertex| {
        let youth = (1.0 - (now.time - vertex.along) / duration).clamp(0.0, 1.0) as f32;
        colour(vertex).gamma_multiply(youth * (2.0 - youth) * youth.sqrt())
    })
}

impl OrbitView {
    pub(super) fn space(&mut self, stage: &Stage) -> SpacePicture {
        let now = self.vantage.now(stage);
        let mut picture = SpacePicture::new(stage.lens());
        if stage.preferences.orbit_lines {
            self.add_orbit_lines(&now, &mut picture);
        }
        self.add_trails(&now, stage, &mut picture);
        self.add_ghost_trails(&now, stage, &mut picture);
        self.add_prediction(&now, stage, &mut picture);
        self.add_bodies(&now, stage, &mut picture);
        self.add_flashes(&now, stage, &mut picture);
        picture
    }

    fn add_bodies(&self, now: &Now, stage: &Stage, picture: &mut SpacePicture) {
        for figure in &self.shown.figures {
            match now.world.body(figure.id) {
                Some(_) if matches!(figure.kind, Kind::Probe | Kind::Asteroid) => {
                    let is_burning = self.is_thrusting && *stage.selected == Some(figure.id);
                    let (radius, colour) = if is_burning {
                        (22.0, theme::ORANGE)
                    } else {
                        (9.0, figure.colour.gamma_multiply(0.6))
                    };
                    picture.glows.push(Glow { centre: figure.position, radius, colour });
                }
                Some(body) if !figure.is_merged => {
                    picture.globes.push(globe(&body, figure.position, stage.frame))
                }
                _ => {}
            }
        }
        if now.world.body_count() == self.shown.figures.len() {
            return;
        }
        let mut drawn: Vec<BodyId> = self.shown.figures.iter().map(|figure| figure.id).collect();
        drawn.sort_unstable();
        let rest = now
            .world
            .massive_bodies()
            .chain(now.world.probes())
            .filter(|body| drawn.binary_search(&body.id).is_err());
        picture.dots.reserve(now.world.body_count());
        picture.dots.extend(rest.map(|body| match self.fans.colour(body.id) {
            Some(colour) => Dot { position: now.state(&body).position, colour },
            None => Dot { position: now.without_trail(body.state).position, colour: colours::of_body(&body) },
        }));
        picture.dot_size = match picture.dots.len() {
            ..1000 => 3.5,
            1000..20_000 => 2.2,
            _ => 1.4,
        };
    }

    fn add_orbit_lines(&self, now: &Now, picture: &mut SpacePicture) {
        // In a turning frame an ellipse is not where anything goes.
        if matches!(now.frame, Frame::CoRotating { .. }) {
            return;
        }
        let is_wanted =
            |figure: &&Figure| matches!(figure.kind, Kind::Planet | Kind::Moon) && !figure.is_merged;
        for figure in self.shown.figures.iter().filter(is_wanted).take(MOST_ORBIT_LINES) {
            let Some((primary, orbit)) = now.world.primary(figure.id).zip(now.world.elements(figure.id))
            else {
                continue;
            };
            let Some(reach) = orbit.apoapsis() else { continue };
            // Through the body as it is drawn, which is a little behind the world.
            let offset =
                now.world.focus(figure.id).map_or_else(Default::default, |focus| focus - primary.state);
            let (focus, own) = (now.state(&primary) + offset, now.state_of(figure.id).unwrap_or_default());
            let orbit = Elements::of(own - focus, orbit.gm).unwrap_or(orbit);
            let vertices = trace::conic(&picture.lens, &orbit, focus.position, 2.0 * reach);
            picture.lines.push(line(&vertices, 1.0, |_| figure.colour.gamma_multiply(0.3)));
        }
    }

    /// How far back a trail reaches: about `turns` orbits at the body's distance, but at least a few seconds.
    fn trail_duration(position: DVec3, turns: f64, now: &Now, stage: &Stage) -> f64 {
        let is_within = |centre: &Body| {
            now.world
                .sphere_of_influence(centre.id)
                .is_some_and(|sphere| position.distance(centre.state.position) < sphere)
                && centre.state.position.distance(position) > 0.0
                && view_radius(&stage.lens())
                    < 0.3 * now.world.sun().map_or(0.0, |sun| sun.state.position.distance(position))
        };
        let centre =
            origin_of(now.frame).and_then(|id| now.world.body(id)).filter(is_within).or(now.world.sun());
        let period = centre.map_or(0.0, |centre| {
            period_at(position.distance(centre.state.position), now.world.gravity_constant() * centre.mass)
        });
        let in_turning_frame = if matches!(now.frame, Frame::CoRotating { .. }) { 3.0 } else { 1.0 };
        let seconds_of_play = 200.0 * stage.start.world.stepping().frame_time();
        turns * (period * in_turning_frame).max(seconds_of_play)
    }

    fn trace_trail(id: BodyId, paths: &Paths, duration: f64, now: &Now, stage: &Stage) -> Vec<Vertex> {
        let times = now.time - duration..now.time;
        paths
            .get(id)
            .map_or(Vec::new(), |path| trace::path(now, &stage.lens(), path, now.world.trails(), times))
    }

    fn add_trails(&mut self, now: &Now, stage: &Stage, picture: &mut SpacePicture) {
        let (trails, mut seen, mut probes) = (now.world.trails(), SpeedRange::EMPTY, 0);
        let mut traced = Vec::new();
        for figure in self
            .shown
            .figures
            .iter()
            .filter(|figure| !figure.is_merged && !stands_still_in(now.frame, figure.id))
        {
            probes += usize::from(figure.kind == Kind::Probe);
            let (turns, width) = match figure.kind {
                Kind::Probe if probes <= MOST_LONG_TRAILS => (1.0, 2.0),
                Kind::Probe => (0.08, 1.4),
                Kind::Star => (0.7, 2.2),
                _ => (0.3, 1.6),
            };
            let duration = Self::trail_duration(figure.position, turns, now, stage);
            let vertices = Self::trace_trail(figure.id, trails, duration, now, stage);
            let is_in_sight = |vertex: &&Vertex| {
                picture.lens.project(vertex.position).is_some_and(|at| stage.rect.contains(at))
            };
            vertices.iter().filter(is_in_sight).for_each(|vertex| seen.include(vertex.speed));
            traced.push((vertices, width, duration));
        }
        self.speeds = SpeedRange::ease(self.speeds, seen, stage.seconds);
        for (vertices, width, duration) in traced {
            let colour =
                |vertex: &Vertex| self.speeds.map_or(theme::SKY, |speeds| speeds.colour(vertex.speed));
            picture.lines.push(fading(&vertices, width, duration, now, colour));
        }
        for (id, state) in self.fans.ids().filter_map(|id| Some((id, now.state_of(id)?))) {
            let (duration, colour) = (
                Self::trail_duration(state.position, 0.04, now, stage),
                self.fans.colour(id).unwrap_or_default(),
            );
            let vertices = Self::trace_trail(id, trails, duration, now, stage);
            picture.lines.push(fading(&vertices, 1.0, duration, now, |_| colour.gamma_multiply(0.45)));
        }
    }

    fn add_ghost_trails(&self, now: &Now, stage: &Stage, picture: &mut SpacePicture) {
        // A magnified ghost is not where its trail is.
        if lab::magnification(stage) > 1.0 {
            return;
        }
        for ghost in now.world.ghosts() {
            let colour = lab::ghost_colour(ghost.substeps());
            for body in ghost.bodies().filter(|body| Some(body.id) != origin_of(now.frame)) {
                let duration = Self::trail_duration(
                    body.state.position,
                    if body.mass > 0.0 { 0.15 } else { 0.7 },
                    now,
                    stage,
                );
                let vertices = Self::trace_trail(body.id, ghost.trails(), duration, now, stage);
                picture.lines.push(fading(&vertices, 1.2, duration, now, |_| colour.gamma_multiply(0.75)));
            }
        }
    }

    fn add_prediction(&self, now: &Now, stage: &Stage, picture: &mut SpacePicture) {
        let colour = if self.throw.is_some() { Color32::WHITE } else { theme::TEXT.gamma_multiply(0.65) };
        picture.lines.push(Line { dashed: true, ..line(&self.predicted_line, 1.6, |_| colour) });
        for mark in &self.marks {
            if let Some((planet, centre)) =
                mark.planet.and_then(|(id, centre)| Some((now.world.body(id)?, centre)))
            {
                picture.globes.push(Globe { ghost: true, ..globe(&planet, centre, stage.frame) });
            }
        }
    }

    fn add_flashes(&mut self, now: &Now, stage: &Stage, picture: &mut SpacePicture) {
        self.flashes.retain_mut(|flash| {
            flash.age_seconds += stage.seconds;
            let left = (1.0 - flash.age_seconds / FLASH_SECONDS) as f32;
            let Some(hit) = now.state_of(flash.on).filter(|_| left > 0.0) else { return false };
            let colour = theme::ORANGE.lerp_to_gamma(Color32::WHITE, left * left).gamma_multiply(left);
            picture.glows.push(Glow {
                centre: hit.position + flash.offset,
                radius: 70.0 - 45.0 * left * left,
                colour,
            });
            stage.ctx.request_repaint();
            true
        });
    }
}
