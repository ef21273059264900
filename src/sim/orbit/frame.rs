//! Frames of reference to draw in.
//!
//! The present is always drawn where it is. A frame changes where the past and the future are drawn: a
//! point at another time keeps its place in the frame, and is carried along to the frame's present pose.

use glam::{DMat3, DVec3};

use super::passes::crossing;
use super::{OrbitWorld, Paths, State};
use crate::sim::BodyId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frame {
    #[default]
    Inertial,
    /// Moves with a body, without turning.
    Centred(BodyId),
    /// Turns and stretches so that both bodies stand still.
    CoRotating { planet: BodyId, primary: BodyId },
}

impl Frame {
    /// The frame that turns with a body about the one that it orbits.
    pub fn co_rotating(world: &OrbitWorld, planet: BodyId) -> Option<Self> {
        Some(Self::CoRotating { planet, primary: world.primary(planet)?.id })
    }

    /// `None` if one of its bodies is gone.
    pub fn pose_now(self, world: &OrbitWorld) -> Option<Pose> {
        self.pose(|id| Some(world.body(id)?.state))
    }

    /// From a world's trails or a prediction's paths. `None` at a time that they don't cover.
    pub fn pose_at(self, paths: &Paths, time: f64) -> Option<Pose> {
        self.pose(|id| paths.state_at(id, time))
    }

    pub fn pose(self, state_of: impl Fn(BodyId) -> Option<State>) -> Option<Pose> {
        match self {
            Self::Inertial => Some(Pose::INERTIAL),
            Self::Centred(id) => Some(Pose { origin: state_of(id)?, ..Pose::INERTIAL }),
            Self::CoRotating { planet, primary } => {
                let origin = state_of(primary)?;
                let relative = state_of(planet)? - origin;
                let (x, scale) = (relative.position.try_normalize()?, relative.position.length());
                let z = super::DeltaV::axes(relative).y_axis;
                let (spin, growth) = (relative.angular_momentum(), relative.recession());
                let axes = DMat3::from_cols(x, z.cross(x), z);
                Some(Pose {
                    origin,
                    axes,
                    scale,
                    spin: spin / (scale * scale),
                    growth: growth / (scale * scale),
                })
            }
        }
    }
}

/// Where a frame is at one instant, and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub origin: State,
    /// Columns of unit length. In a co-rotating frame, x points at the planet and z along its orbit's pole.
    pub axes: DMat3,
    /// The frame's unit of length.
    scale: f64,
    /// The angular velocity.
    pub spin: DVec3,
    /// The relative rate at which the unit of length grows.
    growth: f64,
}

impl Pose {
    pub const INERTIAL: Self = Self {
        origin: State::new(DVec3::ZERO, DVec3::ZERO),
        axes: DMat3::IDENTITY,
        scale: 1.0,
        spin: DVec3::ZERO,
        growth: 0.0,
    };

    /// Where to draw a point that is at `position` when the frame has this pose. Swap the poses to undo it.
    pub fn carry_to(&self, now: &Self, position: DVec3) -> DVec3 {
        let local = self.axes.transpose() * (position - self.origin.position);
        now.origin.position + now.axes * local * (now.scale / self.scale)
    }

    /// The velocity of what stands still in the frame at `position`. Add it to a velocity that was drawn
    /// in the frame to get the true one; subtract it from a true one to draw that.
    pub fn velocity_at(&self, position: DVec3) -> DVec3 {
        let arm = position - self.origin.position;
        self.origin.velocity + self.spin.cross(arm) + arm * self.growth
    }
}

impl OrbitWorld {
    /// The centrifugal acceleration on a body, in the frame that turns with it about its primary. On a
    /// circular orbit it cancels gravity.
    pub fn centrifugal_acceleration(&self, id: BodyId) -> Option<DVec3> {
        let (body, primary) = (self.body(id)?, self.primary(id)?);
        let spin = Frame::CoRotating { planet: id, primary: primary.id }.pose_now(self)?.spin;
        let arm = body.state.position - primary.state.position;
        // The pair turns about its centre of mass.
        let share = if primary.fixed { 1.0 } else { primary.mass / (primary.mass + body.mass) };
        Some(arm * (share * spin.length_squared()))
    }

    /// L1 to L5 of a body and the one that it orbits. L4 leads it.
    pub fn lagrange_points(&self, id: BodyId) -> Option<[DVec3; 5]> {
        let (planet, primary) = (self.body(id).filter(|body| body.mass > 0.0)?, self.primary(id)?);
        let pose = Frame::CoRotating { planet: id, primary: primary.id }.pose_now(self)?;
        let share = planet.mass / (planet.mass + primary.mass);
        // Along the line of the two, with the primary at 0 and the planet at 1.
        let force =
            |x: f64| x - share - (1.0 - share) / (x * x.abs()) - share / ((x - 1.0) * (x - 1.0).abs());
        let near = 0.5 * (share / 3.0).cbrt();
        let [l1, l2, l3] = [1.0 - 3.0 * near..1.0 - near, 1.0 + near..1.0 + 3.0 * near, -1.5..-0.5]
            .map(|range| DVec3::X * crossing(range, force));
        let corner = |side: f64| DVec3::new(0.5, side * 0.75f64.sqrt(), 0.0);
        Some([l1, l2, l3, corner(1.0), corner(-1.0)].map(|local| Pose::INERTIAL.carry_to(&pose, local)))
    }
}
