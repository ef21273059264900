//! The camera of either world, and the lens through which a frame is seen.
//!
//! Everything is `f64` and relative to an anchor, so one camera serves from a hundred astronomical
//! units down to a planet's surface.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::RangeInclusive;

use egui::{Pos2, Rect, Vec2};
use glam::{DMat3, DVec3};

/// The tangent of half the field of view, across the shorter side of the picture.
pub const HALF_VIEW: f64 = 0.3;
/// The same for the tank, whose longer lens keeps its front from dwarfing what floats at the back.
const TANK_HALF_VIEW: f64 = 0.2;
/// The camera covers 63% of the way to its goal in this many seconds.
const EASE_SECONDS: f64 = 0.08;
const TURN_PER_POINT: f64 = 0.006;
/// Nothing is drawn nearer than this share of the distance to the target.
const NEAR_SHARE: f64 = 2e-3;

/// The world's upward axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    /// The tank. With no yaw or pitch the camera looks along -z. It stays above the ground.
    Y,
    /// Orbits. With no yaw and a quarter turn of pitch it looks down, with x to the right and y up.
    Z,
}

/// Where a camera stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The point in the middle of the picture, relative to the camera's anchor.
    pub target: DVec3,
    /// From the eye to the target.
    pub distance: f64,
    /// Radians about the upward axis.
    pub yaw: f64,
    /// Radians above the horizontal.
    pub pitch: f64,
}

impl Pose {
    /// The distance from which a disc of this radius just fits the picture.
    pub fn distance_to_fit(radius: f64) -> f64 {
        radius / HALF_VIEW
    }
}

/// A camera that circles a target and eases toward where it was last sent.
#[derive(Clone, Debug)]
pub struct Camera {
    up: Up,
    anchor: DVec3,
    now: Pose,
    goal: Pose,
    distances: RangeInclusive<f64>,
}

impl Camera {
    pub fn new(up: Up, pose: Pose) -> Self {
        Self { up, anchor: DVec3::ZERO, now: pose, goal: pose, distances: 1e-30..=1e30 }
    }

    /// Where the camera is heading.
    pub fn goal(&self) -> Pose {
        self.goal
    }

    /// Sends the camera to a pose. One that isn't finite is ignored.
    pub fn go_to(&mut self, pose: Pose) {
        if !(pose.target.is_finite() && (pose.distance + pose.yaw + pose.pitch).is_finite()) {
            return;
        }
        let lowest = if self.up == Up::Y { 0.0 } else { -FRAC_PI_2 };
        self.goal = Pose {
            target: pose.target,
            distance: self.allowed(pose.distance),
            yaw: self.now.yaw + (pose.yaw - self.now.yaw + PI).rem_euclid(TAU) - PI,
            pitch: pose.pitch.clamp(lowest, FRAC_PI_2),
        };
    }

    /// Arrives at the goal at once.
    pub fn skip_easing(&mut self) {
        self.now = self.goal;
    }

    /// Sets how near and how far the camera can zoom.
    pub fn limit_distance(&mut self, distances: RangeInclusive<f64>) {
        self.distances = distances;
        self.goal.distance = self.allowed(self.goal.distance);
    }

    fn allowed(&self, distance: f64) -> f64 {
        distance.min(*self.distances.end()).max(*self.distances.start())
    }

    /// Moves the anchor and the camera with it. Called every frame, it follows a body with no lag.
    pub fn ride(&mut self, anchor: DVec3) {
        self.anchor = anchor;
    }

    /// Moves the anchor and leaves the picture as it is, to begin riding on something else.
    pub fn change_anchor(&mut self, anchor: DVec3) {
        let shift = self.anchor - anchor;
        self.now.target += shift;
        self.goal.target += shift;
        self.anchor = anchor;
    }

    /// Swings the whole camera about the anchor's z axis, with no easing, to keep up with a turning frame.
    pub fn turn_with_world(&mut self, radians: f64) {
        for pose in [&mut self.now, &mut self.goal] {
            pose.target = pose.target.rotate_z(radians);
            pose.yaw += radians;
        }
    }

    /// Turns about the target, by a drag in points.
    pub fn turn(&mut self, drag: Vec2) {
        let yaw = self.goal.yaw - f64::from(drag.x) * TURN_PER_POINT;
        let pitch = self.goal.pitch + f64::from(drag.y) * TURN_PER_POINT;
        self.go_to(Pose { yaw, pitch, ..self.goal });
    }

    /// Slides the picture by a drag in points.
    pub fn pan(&mut self, drag: Vec2, rect: Rect) {
        let lens = self.lens(rect);
        let shift = (lens.up * f64::from(drag.y) - lens.right * f64::from(drag.x)) / lens.focal;
        self.go_to(Pose { target: self.goal.target + shift * self.now.distance, ..self.goal });
    }

    /// Multiplies the distance by `factor`, keeping in place what lies under the cursor.
    pub fn zoom(&mut self, factor: f64, cursor: Pos2, rect: Rect) {
        let lens = self.lens(rect);
        let distance = self.allowed(self.goal.distance * factor);
        let sideways = lens.toward(cursor) - lens.forward;
        let target = self.goal.target + sideways * (self.goal.distance - distance);
        self.go_to(Pose { target, distance, ..self.goal });
    }

    /// Eases toward the goal.
    pub fn advance(&mut self, seconds: f64) {
        let (now, goal) = (&mut self.now, self.goal);
        let share = 1.0 - (-seconds / EASE_SECONDS).exp();
        let zoom = (goal.distance / now.distance).ln();
        // The target keeps pace with the distance, or a deep zoom would lose sight of its object.
        let travel = if zoom.abs() > 1e-6 { (zoom * share).exp_m1() / zoom.exp_m1() } else { share };
        now.target = now.target.lerp(goal.target, travel);
        now.distance *= (zoom * share).exp();
        now.yaw += (goal.yaw - now.yaw) * share;
        now.pitch += (goal.pitch - now.pitch) * share;
        let left = zoom.abs()
            + now.target.distance(goal.target) / goal.distance
            + (goal.yaw - now.yaw).abs()
            + (goal.pitch - now.pitch).abs();
        if left < 1e-4 {
            self.skip_easing();
        }
    }

    /// Whether the camera has arrived, so that no more frames are needed on its account.
    pub fn is_still(&self) -> bool {
        self.now == self.goal
    }

    /// How the world maps onto `rect` right now.
    pub fn lens(&self, rect: Rect) -> Lens {
        let Pose { target, distance, yaw, pitch } = self.now;
        let mut axes = DMat3::from_rotation_y(yaw) * DMat3::from_rotation_x(-pitch);
        if self.up == Up::Z {
            axes = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y) * axes;
        }
        let half_view = if self.up == Up::Y { TANK_HALF_VIEW } else { HALF_VIEW };
        Lens {
            rect,
            eye: self.anchor + target + axes.z_axis * distance,
            right: axes.x_axis,
            up: axes.y_axis,
            forward: -axes.z_axis,
            focal: f64::from(rect.size().min_elem().max(1.0)) / 2.0 / half_view,
            distance,
        }
    }
}

/// One frame's mapping between the world and a rectangle of the window, in egui's points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub rect: Rect,
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub forward: DVec3,
    /// The size in points of something as large as it is far.
    pub focal: f64,
    /// From the eye to the camera's target.
    pub distance: f64,
}

impl Lens {
    /// A direction as its parts to the right, upward and ahead.
    pub fn turned(&self, direction: DVec3) -> DVec3 {
        DVec3::new(direction.dot(self.right), direction.dot(self.up), direction.dot(self.forward))
    }

    /// How far a point lies to the right of the eye, above it and ahead of it.
    pub fn seen(&self, point: DVec3) -> DVec3 {
        self.turned(point - self.eye)
    }

    /// The least distance ahead at which anything is drawn.
    pub fn near(&self) -> f64 {
        self.distance * NEAR_SHARE
    }

    /// Where a point appears, which may be outside the rectangle. None if it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<Pos2> {
        let seen = self.seen(point);
        let scale = self.focal / seen.z;
        let at = self.rect.center() + Vec2::new((seen.x * scale) as f32, (-seen.y * scale) as f32);
        (seen.z >= self.near() && at.is_finite()).then_some(at)
    }

    /// The length in the world that one point of the screen covers at `point`.
    pub fn point_size(&self, point: DVec3) -> f64 {
        self.seen(point).z.max(self.near()) / self.focal
    }

    /// The line of sight through a place on the screen.
    pub fn ray(&self, at: Pos2) -> Ray {
        Ray { origin: self.eye, direction: self.toward(at).normalize() }
    }

    /// The direction through a place on the screen, scaled to reach one unit ahead.
    fn toward(&self, at: Pos2) -> DVec3 {
        let offset = at - self.rect.center();
        self.forward + (self.right * f64::from(offset.x) - self.up * f64::from(offset.y)) / self.focal
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: DVec3,
    /// Of unit length.
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Where the ray meets the plane through `point`, if it does.
    pub fn meet_plane(&self, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| self.at(distance))
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    const AU: f64 = 1.496e11;
    const RECT: Rect = Rect { min: pos2(100.0, 50.0), max: pos2(740.0, 800.0) };

    fn from_above(distance: f64) -> Camera {
        Camera::new(Up::Z, Pose { target: DVec3::ZERO, distance, yaw: 0.0, pitch: FRAC_PI_2 })
    }

    #[test]
    fn from_above_x_is_right_and_y_is_up() {
        let lens = from_above(Pose::distance_to_fit(2.0)).lens(RECT);
        let offset = lens.project(DVec3::new(2.0, 1.0, 0.0)).unwrap() - RECT.center();
        assert!((offset - vec2(320.0, -160.0)).length() < 1e-3);
        assert_eq!(lens.project(DVec3::Z * 100.0), None);
    }

    #[test]
    fn a_zoom_keeps_the_point_under_the_cursor_all_the_way() {
        let mut camera = from_above(100.0 * AU);
        let cursor = pos2(200.0, 600.0);
        let point = camera.lens(RECT).ray(cursor).meet_plane(DVec3::ZERO, DVec3::Z).unwrap();
        camera.zoom(1e-7, cursor, RECT);
        for _ in 0..120 {
            camera.advance(1.0 / 60.0);
            assert!(camera.lens(RECT).project(point).unwrap().distance(cursor) < 0.01);
        }
        assert!(camera.is_still());
    }

    #[test]
    fn a_ridden_body_far_from_the_origin_holds_still() {
        let mut camera = from_above(1e4);
        camera.turn(vec2(40.0, -90.0));
        for frame in 0..100 {
            let body = DVec3::new(40.0 * AU, 1.234e9 * f64::from(frame), AU);
            camera.ride(body);
            camera.advance(1.0 / 60.0);
            assert!(camera.lens(RECT).project(body).unwrap().distance(RECT.center()) < 0.01);
        }
    }

    #[test]
    fn changing_the_anchor_moves_nothing() {
        let mut camera = from_above(10.0);
        let eye = camera.lens(RECT).eye;
        camera.change_anchor(DVec3::new(3.0, 4.0, 5.0));
        assert!(camera.lens(RECT).eye.distance(eye) < 1e-12);
    }
}
