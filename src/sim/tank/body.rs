//! A body's state, and what can be read from it.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::bath::{Immersion, Placement};
use super::contacts::Proxy;
use super::design::Build;
use super::holds::Hold;
use super::media::REFERENCE_DENSITY;
use super::pose::{Twist, check_rotation};
use super::{Design, Flood, Medium, Part, Pose, limits};
use crate::geometry::OpenHollow;
use crate::sim::{BodyId, Refusal};

/// A body that is to enter a world.
#[derive(Clone, Debug)]
pub struct NewBody {
    pub name: String,
    pub design: Design,
    pub pose: Pose,
    /// Of the centre of mass.
    pub velocity: DVec3,
    /// In radians a second, about the world's axes.
    pub spin: DVec3,
    /// One for each open hollow. With `None`, a hollow starts awash if liquid could run into it, else dry.
    pub floods: Option<Vec<Flood>>,
}

impl NewBody {
    /// Upright and at rest.
    pub fn new(name: impl Into<String>, design: Design, position: DVec3) -> Self {
        let (name, pose) = (name.into(), Pose::at(position));
        Self { name, design, pose, velocity: DVec3::ZERO, spin: DVec3::ZERO, floods: None }
    }
}

#[derive(Clone)]
pub struct Body {
    pub(super) id: BodyId,
    pub(super) name: Arc<str>,
    pub(super) build: Arc<Build>,
    pub(super) pose: Pose,
    pub(super) previous_pose: Pose,
    pub(super) motion: Twist,
    /// One for each part.
    pub(super) immersions: Vec<Immersion>,
    /// One for each open hollow, in the order of the parts.
    pub(super) holds: Vec<Hold>,
    /// The force and torque of all contacts in the last substep.
    pub(super) contact: Twist,
    pub(super) fluid: FluidReading,
    pub(super) proxy: Proxy,
}

/// What the fluids did to a body in the last substep.
#[derive(Clone, Copy, Default)]
pub(super) struct FluidReading {
    pub weight: f64,
    pub buoyancy: DVec3,
    pub drag: DVec3,
    /// How fast it was coming down before they acted.
    pub descent: f64,
    /// The mass of liquid displaced, and its moment about the centre of mass.
    pub displaced: (f64, DVec3),
}

/// In newtons. What hulls hold inside counts against their buoyancy.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Forces {
    pub weight: DVec3,
    pub buoyancy: DVec3,
    pub drag: DVec3,
    pub contact: DVec3,
}

/// A mass element where it is now.
#[derive(Clone, Copy, Debug)]
pub struct Element {
    /// Its centre, and the rotation of its part.
    pub pose: Pose,
    /// The sides of a box that spreads as it does.
    pub size: DVec3,
    pub mass: f64,
    /// What its centre is in.
    pub medium: Medium,
}

/// An open hollow as it is now.
#[derive(Clone, Copy, Debug)]
pub struct HollowState<'a> {
    /// Which part it belongs to. The hollow is in that part's coordinates.
    pub part: usize,
    pub hollow: &'a OpenHollow,
    /// Whether the liquid around it passes freely in and out. Otherwise it keeps that liquid out.
    pub awash: bool,
    /// The height in the world of its own liquid, and the layer that most of it came from.
    pub liquid: Option<(f64, usize)>,
}

impl Body {
    /// It shares the build of one of the last few `others` that has the same design.
    pub(super) fn new(id: BodyId, new: NewBody, others: &[Self]) -> Result<Self, Refusal> {
        limits::check_name(&new.name)?;
        limits::POSITION.check_each("position", new.pose.position)?;
        check_rotation(new.pose.rotation)?;
        limits::VELOCITY.check_each("velocity", new.velocity)?;
        limits::SPIN.check_each("spin", new.spin)?;
        let build = match others.iter().rev().take(16).find(|other| *other.design() == new.design) {
            Some(twin) => twin.build.clone(),
            None => Arc::new(Build::new(new.design)?),
        };
        Ok(Self {
            id,
            name: new.name.into(),
            pose: new.pose,
            previous_pose: new.pose,
            motion: Twist { linear: new.velocity, angular: new.spin },
            immersions: vec![Immersion::default(); build.members.len()],
            holds: Hold::for_design(&build.design, new.floods)?,
            contact: Twist::default(),
            fluid: FluidReading::default(),
            proxy: Proxy::default(),
            build,
        })
    }

    /// A description that makes this body again.
    pub fn describe(&self) -> NewBody {
        NewBody {
            name: self.name.to_string(),
            design: self.build.design.clone(),
            pose: self.pose,
            velocity: self.motion.linear,
            spin: self.motion.angular,
            floods: (!self.holds.is_empty()).then(|| self.holds.iter().map(Hold::flood).collect()),
        }
    }

    pub fn id(&self) -> BodyId {
        self.id
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn design(&self) -> &Design {
        &self.build.design
    }

    pub fn parts(&self) -> &[Part] {
        &self.build.design.parts
    }

    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The pose at the start of the last frame.
    pub fn previous_pose(&self) -> Pose {
        self.previous_pose
    }

    /// Of the centre of mass.
    pub fn velocity(&self) -> DVec3 {
        self.motion.linear
    }

    /// In radians a second, about the world's axes.
    pub fn spin(&self) -> DVec3 {
        self.motion.angular
    }

    pub fn mass(&self) -> f64 {
        self.build.mass
    }

    /// Without its open hollows.
    pub fn volume(&self) -> f64 {
        self.build.volume
    }

    pub fn density(&self) -> f64 {
        self.mass() / self.volume()
    }

    /// 1000 kg/m³ over its density.
    pub fn buoyancy_value(&self) -> f64 {
        REFERENCE_DENSITY / self.density()
    }

    /// No point lies further from the centre of mass.
    pub fn reach(&self) -> f64 {
        self.build.reach
    }

    pub fn centre_of_mass(&self) -> DVec3 {
        self.pose.to_world(self.build.centre)
    }

    /// The centre of the displaced liquid, if there is any.
    pub fn centre_of_buoyancy(&self) -> Option<DVec3> {
        let (mass, moment) = self.fluid.displaced;
        (mass > 1e-9 * self.mass()).then(|| self.centre_of_mass() + moment / mass)
    }

    /// The volume of liquid that it pushes aside, less the pools in its hollows.
    pub fn displaced_volume(&self) -> f64 {
        let held: f64 = self.holds.iter().map(Hold::pool_volume).sum();
        self.immersions.iter().map(|immersion| immersion.top().volume).sum::<f64>() - held
    }

    /// The mass of that liquid.
    pub fn displaced_mass(&self) -> f64 {
        self.fluid.displaced.0
    }

    /// The share of its material's volume that lies below the surface around it.
    pub fn submerged(&self) -> f64 {
        let wet = |(index, part): (usize, &Part)| {
            let surface = self.immersions[index].bath.surfaces().last()?;
            Some(part.shape.cut(self.placement(index, self.pose).localise(surface.plane)).volume)
        };
        (self.parts().iter().enumerate().filter_map(wet).sum::<f64>() / self.volume()).clamp(0.0, 1.0) + 0.0
    }

    /// The share of its open hollows that holds liquid; 0 if it has none.
    pub fn flooded(&self) -> f64 {
        let wet: f64 = self.holds.iter().map(|hold| hold.wet_volume).sum();
        if wet > 0.0 { (wet / (self.build.enclosed_volume - self.volume())).min(1.0) } else { 0.0 }
    }

    /// The least `direction · x` of any point, for a unit direction in the world.
    pub fn extreme(&self, direction: DVec3) -> f64 {
        self.pose.position.dot(direction) + self.design().lowest(self.pose.rotation.conjugate() * direction)
    }

    pub fn forces(&self) -> Forces {
        let FluidReading { weight, buoyancy, drag, .. } = self.fluid;
        Forces { weight: DVec3::new(0.0, -weight, 0.0), buoyancy, drag, contact: self.contact.linear }
    }

    /// Weight less buoyancy, in newtons: what a spring scale would show.
    pub fn apparent_weight(&self) -> f64 {
        self.fluid.weight - self.fluid.buoyancy.y
    }

    pub fn kinetic_energy(&self) -> f64 {
        let Twist { linear, angular } = self.motion;
        (self.mass() * linear.length_squared() + angular.dot(self.inertia() * angular)) / 2.0
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> {
        (0..self.parts().len()).flat_map(move |index| {
            let (part, bath) = (&self.parts()[index], &self.immersions[index].bath);
            let (pose, mass) = (self.pose.then(part.pose), self.build.members[index].mass);
            part.cells().map(move |cell| {
                let pose = pose.then(Pose::at(cell.centre));
                Element {
                    pose,
                    size: cell.size,
                    mass: mass * cell.share,
                    medium: bath.medium_at(pose.position),
                }
            })
        })
    }

    pub fn hollows(&self) -> impl Iterator<Item = HollowState<'_>> {
        self.holds.iter().map(|hold| HollowState {
            part: hold.part,
            hollow: hold.hollow(self.design()),
            awash: hold.awash,
            liquid: hold.pool.map(|pool| (pool.height, pool.layer)),
        })
    }

    /// About the centre of mass, along the world's axes.
    #[inline]
    pub(super) fn inertia(&self) -> DMat3 {
        let turn = DMat3::from_quat(self.pose.rotation);
        turn * self.build.inertia * turn.transpose()
    }

    /// Where a part would be if the body had `pose`.
    #[inline(always)]
    pub(super) fn placement(&self, part: usize, pose: Pose) -> Placement {
        let local = self.parts()[part].pose;
        let turn = DMat3::from_quat(pose.rotation * local.rotation);
        let arm = pose.rotation * (local.position - self.build.centre);
        Placement { turn, arm, centre: pose.to_world(local.position) }
    }

    /// The holds of one part.
    pub(super) fn holds_of(&self, part: usize) -> &[Hold] {
        &self.holds[self.build.members[part].first_hold..][..self.parts()[part].shape.hollows().len()]
    }
}
