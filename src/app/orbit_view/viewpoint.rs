//! Where the orbits are seen from: the frame of reference, and the camera that goes with it.

use std::f64::consts::{FRAC_PI_2, TAU};

use egui::Pos2;
use glam::DVec3;

use super::{OrbitView, Stage};
use crate::app::camera::{self, HALF_VIEW, Lens};
use crate::scene::Viewpoint;
use crate::sim::orbit::{Body, Frame, Kind, OrbitWorld, Pose, State};
use crate::sim::{BodyId, World};

/// A sun with more than this share of the mass is the natural centre of the view.
const DOMINANT_SHARE: f64 = 0.9;
/// Within this many spheres of influence, a body that was zoomed in on becomes the frame too.
const CLOSE_SPHERES: f64 = 3.0;

#[derive(Default)]
pub struct Vantage {
    /// The frame that the user or the scene has chosen.
    pub frame: Frame,
    ride: Option<Ride>,
    /// What the camera was tied to in the last frame.
    anchor: Option<BodyId>,
    /// The direction of a co-rotating frame in the last frame.
    angle: Option<f64>,
}

/// The camera stays with a body that it is zooming in on, until it has zoomed out again.
#[derive(Clone, Copy)]
struct Ride {
    body: BodyId,
    from_distance: f64,
}

/// The instant that is drawn, which lies up to a frame behind the world, and the frame that it is seen in.
#[derive(Clone, Copy)]
pub struct Now<'a> {
    pub world: &'a OrbitWorld,
    pub time: f64,
    pub frame: Frame,
    pub pose: Pose,
}

impl Now<'_> {
    pub fn state(&self, body: &Body) -> State {
        self.world.trails().state_at(body.id, self.time).unwrap_or_else(|| self.without_trail(body.state))
    }

    /// Steps back along a straight line, unless the frame is so long that the path bends.
    pub fn without_trail(&self, state: State) -> State {
        let back = state.velocity * (self.world.time() - self.time);
        let is_short =
            back.length_squared() < 0.01 * state.position.distance_squared(self.pose.origin.position);
        State::new(if is_short { state.position - back } else { state.position }, state.velocity)
    }

    pub fn state_of(&self, id: BodyId) -> Option<State> {
        self.world.body(id).map(|body| self.state(&body))
    }
}

/// The body that a frame is centred on.
pub fn origin_of(frame: Frame) -> Option<BodyId> {
    match frame {
        Frame::Inertial => None,
        Frame::Centred(body) | Frame::CoRotating { primary: body, .. } => Some(body),
    }
}

pub fn stands_still_in(frame: Frame, body: BodyId) -> bool {
    origin_of(frame) == Some(body) || matches!(frame, Frame::CoRotating { planet, .. } if planet == body)
}

/// The period of a circular orbit of this radius.
pub fn period_at(radius: f64, gm: f64) -> f64 {
    TAU * radius * (radius / gm).sqrt()
}

/// Half the shorter side of the picture, as a length at the camera's target.
pub fn view_radius(lens: &Lens) -> f64 {
    lens.distance * HALF_VIEW
}

/// From the sun, or from the centre of mass where no body is much the heaviest.
pub fn natural_frame(world: &OrbitWorld) -> Frame {
    let total: f64 = world.massive_bodies().map(|body| body.mass).sum();
    world
        .sun()
        .filter(|sun| sun.mass > DOMINANT_SHARE * total)
        .map_or(Frame::Inertial, |sun| Frame::Centred(sun.id))
}

fn centre_of_mass(world: &OrbitWorld) -> DVec3 {
    let total: f64 = world.massive_bodies().map(|body| body.mass).sum();
    world.massive_bodies().filter(|_| total > 0.0).map(|body| body.state.position * (body.mass / total)).sum()
}

/// The radius that a scene is first shown with.
pub fn home_radius(stage: &Stage) -> f64 {
    let world = &stage.start.world;
    let reach = || {
        let centre = centre_of_mass(world);
        let some = world.massive_bodies().chain(world.probes().take(1000));
        1.15 * some.map(|body| body.state.position.distance(centre) + 2.0 * body.radius).fold(0.0, f64::max)
    };
    let radius = stage.start.about.view.width.map_or_else(reach, |width| width / 2.0);
    match radius {
        1e-20..1e32 => radius,
        _ if world.is_si() => 3e11,
        _ => 10.0,
    }
}

impl Vantage {
    pub fn of_scene(stage: &Stage) -> Self {
        let (world, view) = (stage.world, &stage.start.about.view);
        let named = |name: &Option<String>| Some(world.body_named(name.as_ref()?)?.id);
        let frame = named(&view.co_rotate).and_then(|planet| Frame::co_rotating(world, planet));
        let frame = frame.or(named(&view.follow).map(Frame::Centred)).unwrap_or_else(|| natural_frame(world));
        Self { frame, anchor: origin_of(frame), ..Self::default() }
    }

    pub fn to_viewpoint(&self, stage: &Stage) -> Viewpoint {
        let name = |id| stage.world.body(id).map(|body| body.name.to_owned());
        let width = Some(2.0 * HALF_VIEW * stage.camera.goal().distance);
        match self.ride.map_or(self.frame, |ride| Frame::Centred(ride.body)) {
            Frame::Inertial => Viewpoint { width, ..Viewpoint::default() },
            Frame::Centred(body) => Viewpoint { width, follow: name(body), ..Viewpoint::default() },
            Frame::CoRotating { planet, .. } => {
                Viewpoint { width, co_rotate: name(planet), ..Viewpoint::default() }
            }
        }
    }

    pub fn home(&self, stage: &Stage) -> camera::Pose {
        let target = match self.anchor.and_then(|id| stage.world.body(id)) {
            Some(anchor) => {
                origin_of(self.frame)
                    .and_then(|id| stage.world.body(id))
                    .map_or(centre_of_mass(stage.world), |origin| origin.state.position)
                    - anchor.state.position
            }
            None => centre_of_mass(stage.world),
        };
        let distance = camera::Pose::distance_to_fit(home_radius(stage));
        camera::Pose { target, distance, yaw: 0.0, pitch: FRAC_PI_2 }
    }

    pub fn now<'a>(&self, stage: &Stage<'a>) -> Now<'a> {
        let world = stage.world;
        let lagging = world.time() - (1.0 - stage.blend) * world.stepping().frame_time();
        // Just after an edit a trail may not reach that far back, and then the present is drawn.
        let is_covered = |time| world.trails().iter().all(|(_, trail)| trail.first().time <= time);
        let time = Some(lagging).filter(|time| is_covered(*time)).unwrap_or(world.time());
        let is_close = |ride: &Ride| {
            world
                .sphere_of_influence(ride.body)
                .is_none_or(|sphere| view_radius(&stage.lens()) < CLOSE_SPHERES * sphere)
        };
        let frame = self.ride.filter(is_close).map_or(self.frame, |ride| Frame::Centred(ride.body));
        let inertial = Now { world, time, frame: Frame::Inertial, pose: Pose::INERTIAL };
        frame.pose(|id| inertial.state_of(id)).map_or(inertial, |pose| Now { frame, pose, ..inertial })
    }

    /// Keeps the camera on its body, and turning with a co-rotating frame.
    pub fn follow(&mut self, stage: &mut Stage) {
        let world = stage.world;
        if self.frame.pose_now(world).is_none() {
            self.frame = natural_frame(world);
        }
        self.ride.take_if(|ride| {
            world.body(ride.body).is_none() || stage.camera.goal().distance > ride.from_distance
        });
        let now = self.now(stage);
        let place =
            |anchor: Option<BodyId>| anchor.map_or(Some(DVec3::ZERO), |id| Some(now.state_of(id)?.position));
        if let Some(old) = place(self.anchor) {
            stage.camera.ride(old);
        }
        self.anchor = self.ride.map(|ride| ride.body).or(origin_of(self.frame));
        stage.camera.change_anchor(place(self.anchor).unwrap_or_default());

        let towards = now.pose.axes.x_axis;
        let angle = matches!(now.frame, Frame::CoRotating { .. }).then(|| towards.y.atan2(towards.x));
        if let (Some(before), Some(after)) = (std::mem::replace(&mut self.angle, angle), angle) {
            stage.camera.turn_with_world(after - before);
        }
        let (home, surface) =
            (home_radius(stage), self.anchor.and_then(|id| world.body(id)).map(|body| body.radius));
        stage.camera.limit_distance((1.15 * surface.unwrap_or(0.0)).max(1e-8 * home)..=1e5 * home);
    }

    /// Changes the frame, and brings its centre to the middle of the picture.
    pub fn choose(&mut self, frame: Frame, stage: &mut Stage) {
        (self.frame, self.ride, self.angle) = (frame, None, None);
        self.follow(stage);
        let target = if self.anchor.is_some() { DVec3::ZERO } else { centre_of_mass(stage.world) };
        stage.camera.go_to(camera::Pose { target, ..stage.camera.goal() });
    }

    /// Flies the camera up to a body.
    pub fn visit(&mut self, body: &Body, stage: &mut Stage) {
        let goal = stage.camera.goal();
        let radius = if body.radius > 0.0 { 3.0 * body.radius } else { HALF_VIEW * goal.distance / 8.0 };
        let distance = camera::Pose::distance_to_fit(radius);
        stage.camera.go_to(camera::Pose { distance, ..goal });
        self.start_ride(body.id, goal.distance.max(4.0 * distance), stage);
        stage.camera.go_to(camera::Pose { target: DVec3::ZERO, distance, ..goal });
    }

    fn start_ride(&mut self, body: BodyId, from_distance: f64, stage: &mut Stage) {
        let from_distance =
            self.ride.map_or(0.99 * from_distance, |ride| ride.from_distance.max(0.99 * from_distance));
        self.ride = Some(Ride { body, from_distance });
        self.follow(stage);
    }

    /// Zooms out, if need be, until a point is in the picture.
    pub fn take_in(&self, point: DVec3, stage: &mut Stage) {
        let goal = stage.camera.goal();
        let centre = self
            .anchor
            .and_then(|id| stage.world.body(id))
            .map(|body| body.state.position)
            .unwrap_or_default();
        let distance = camera::Pose::distance_to_fit(1.15 * point.distance(centre + goal.target));
        stage.camera.go_to(camera::Pose { distance: distance.max(goal.distance), ..goal });
    }
}

impl OrbitView {
    /// At real scale a planet is a speck that moves, so zooming in on one takes hold of it.
    pub(super) fn zoom_at(&mut self, factor: f64, pointer: Pos2, stage: &mut Stage) {
        let (goal, lens) = (stage.camera.goal(), stage.lens());
        let is_hard_to_hold = |body: &Body| {
            let is_speck =
                body.radius < 2.0 * lens.point_size(body.state.position) && body.look.kind != Kind::Probe;
            is_speck || self.vantage.anchor == Some(body.id)
        };
        let held = self.shown.pick(pointer).and_then(|id| stage.world.body(id)).filter(is_hard_to_hold);
        let Some(body) = held.filter(|_| factor < 1.0) else {
            return stage.camera.zoom(factor, pointer, stage.rect);
        };
        let zoomed = camera::Pose { distance: goal.distance * factor, ..goal };
        stage.camera.go_to(zoomed);
        if self.vantage.anchor != Some(body.id) {
            self.vantage.start_ride(body.id, goal.distance, stage);
        }
        let reached = stage.camera.goal();
        stage
            .camera
            .go_to(camera::Pose { target: reached.target * (reached.distance / goal.distance), ..reached });
    }
}
