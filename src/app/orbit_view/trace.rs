//! Turns paths and conics into lines that are smooth at any zoom, in the frame of the view.

use std::ops::Range;

use glam::DVec3;

use super::viewpoint::Now;
use crate::app::camera::Lens;
use crate::sim::orbit::{Elements, Frame, Path, Paths, State};

/// A line is straight enough when it strays from the curve by no more than this many points.
const TOLERANCE: f64 = 0.25;
const DEEPEST: u32 = 22;
/// A line gets no further subdivided once it has this many vertices.
const MOST_VERTICES: usize = 6000;
const CONIC_PIECES: u32 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The time, or on a conic the true anomaly.
    pub along: f64,
    /// Where it is drawn.
    pub position: DVec3,
    /// In the frame of the view.
    pub speed: f64,
}

/// Where a state of another time is drawn, and how fast it moves in the frame. `paths` must cover that time.
pub fn place(now: &Now, paths: &Paths, time: f64, state: State) -> Option<Vertex> {
    let then = now.frame.pose_at(paths, time)?;
    let speed = state.velocity.distance(then.velocity_at(state.position));
    Some(Vertex { along: time, position: then.carry_to(&now.pose, state.position), speed })
}

/// The part of a path within `times`.
pub fn path(now: &Now, lens: &Lens, path: &Path, paths: &Paths, times: Range<f64>) -> Vec<Vertex> {
    let frame_paths = match now.frame {
        Frame::Inertial => [None, None],
        Frame::Centred(body) => [paths.get(body), None],
        Frame::CoRotating { planet, primary } => [paths.get(planet), paths.get(primary)],
    };
    let all = || frame_paths.into_iter().flatten().chain([path]);
    let start = all().map(|path| path.first().time).fold(times.start, f64::max);
    let end = all().map(|path| path.last().time).fold(times.end, f64::min);
    if start >= end {
        return Vec::new();
    }
    // The frame's own samples are knots too, or a slow body's loops in a quick frame would be skipped.
    // A sun's are left out: it hardly moves, but has as many as its quickest planet.
    let is_restless = origin_is_restless(now);
    let sampled = frame_paths[0].filter(|_| is_restless).into_iter().chain([path]);
    let times = sampled
        .flat_map(|path| path.samples().rev().map(|sample| sample.time).take_while(|time| *time > start));
    let mut knots: Vec<f64> = times.filter(|time| *time < end).chain([start, end]).collect();
    knots.sort_by(f64::total_cmp);
    knots.dedup();
    curve(lens, knots, |time| place(now, paths, time, path.state_at(time)?))
}

fn origin_is_restless(now: &Now) -> bool {
    now.world.sun().is_none_or(|sun| now.frame != Frame::Centred(sun.id))
}

/// A conic about `focus`, as far out as `reach`.
pub fn conic(lens: &Lens, elements: &Elements, focus: DVec3, reach: f64) -> Vec<Vertex> {
    let widest = elements.anomaly_at_distance(reach);
    let knots =
        (0..=CONIC_PIECES).map(|piece| widest * (2.0 * f64::from(piece) / f64::from(CONIC_PIECES) - 1.0));
    curve(lens, knots, |along| {
        Some(Vertex { along, position: focus + elements.position_at(along), speed: 0.0 })
    })
}

fn curve(
    lens: &Lens,
    knots: impl IntoIterator<Item = f64>,
    at: impl Fn(f64) -> Option<Vertex>,
) -> Vec<Vertex> {
    let at = |along| at(along).filter(|vertex| vertex.position.is_finite());
    let mut vertices: Vec<Vertex> = Vec::new();
    for knot in knots.into_iter().filter_map(at) {
        if let Some(&last) = vertices.last() {
            subdivide(lens, last, knot, DEEPEST, &at, &mut vertices);
        }
        vertices.push(knot);
    }
    thin(lens, vertices)
}

/// Adds the vertices that are needed strictly between two.
fn subdivide(
    lens: &Lens,
    from: Vertex,
    to: Vertex,
    depth: u32,
    at: &impl Fn(f64) -> Option<Vertex>,
    out: &mut Vec<Vertex>,
) {
    let Some(middle) = at(0.5 * (from.along + to.along)).filter(|_| depth > 0 && out.len() < MOST_VERTICES)
    else {
        return;
    };
    let (seen, reach) = (
        lens.seen(middle.position),
        middle.position.distance(from.position).max(middle.position.distance(to.position)),
    );
    let half_diagonal = f64::from(lens.rect.size().length()) / 2.0 / lens.focal;
    let is_out_of_sight = seen.truncate().length() - 1.5 * reach > (seen.z + 1.5 * reach) * half_diagonal;
    // Judged at the nearest that the piece can come to the eye, but no nearer than is worth looking at.
    let point_size = (seen.z - reach).max(0.2 * lens.distance) / lens.focal;
    if is_out_of_sight || off_line(middle.position, from.position, to.position) < TOLERANCE * point_size {
        return;
    }
    subdivide(lens, from, middle, depth - 1, at, out);
    out.push(middle);
    subdivide(lens, middle, to, depth - 1, at, out);
}

fn off_line(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let (chord, arm) = (to - from, point - from);
    let share = (arm.dot(chord) / chord.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    arm.distance(chord * share)
}

/// Drops vertices that lie within a point or two of the last one kept.
fn thin(lens: &Lens, mut vertices: Vec<Vertex>) -> Vec<Vertex> {
    let last = vertices.pop();
    vertices
        .dedup_by(|next, kept| next.position.distance(kept.position) < 1.5 * lens.point_size(kept.position));
    vertices.extend(last);
    vertices
}
