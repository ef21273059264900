//! Contacts, solved by rapier.
//!
//! The bodies' own state is the truth, in double precision. Each substep rapier is given the velocities that
//! the fluids leave, with no gravity of its own, and what it changes is carried back.

use glam::Vec3;
use rapier3d::prelude::{
    BroadPhaseBvh, CCDSolver, CoefficientCombineRule, ColliderBuilder, ColliderHandle, ColliderSet, Group,
    ImpulseJointSet, IntegrationParameters, InteractionGroups, IslandManager, MassProperties,
    MultibodyJointSet, NarrowPhase, PhysicsPipeline, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodySet, RigidBodyVelocity, SoftBodySet, SpringCoefficients,
};

use super::collider::{self, narrowed};
use super::inertia::SimpleMass;
use super::motion::Plan;
use super::pose::Twist;
use super::{Body, Setting};

const FRICTION: f32 = 0.5;
const RESTITUTION: f32 = 0.15;
/// A body slower than a fall of this many seconds leaves it does not bounce, or it would never lie still.
const BOUNCE_FALL: f64 = 0.06;
/// Rapier's mass is left alone while it is within this share of the right one.
const MASS_TOLERANCE: f64 = 0.03;
/// Solver sweeps times bodies in one substep, between the fewest and the most sweeps.
const SWEEP_BUDGET: (usize, usize, usize) = (1000, 1, 12);
/// With more bodies than this, contacts are thinned, and kept as they are while their bodies barely move.
const CROWD: usize = 250;
/// The solver can't hold up a body on one far lighter. A body that is squeezed by one this many times
/// its mass is lent the inertia, though not the weight, that brings it within this ratio.
const MOST_MASS_RATIO: f64 = 8.0;
/// Contacts are springs of this angular frequency times the step, and of this damping ratio.
const SOFTNESS: (f64, f32) = (3.0, 8.0);

/// Rapier pairs the endless ground with every body, so a body ignores this group until it first comes near.
const GROUND: Group = Group::GROUP_1;
/// Rapier pads every body's bounds by a share of its unit of length. A unit this much smaller than that of
/// the tolerances leaves fewer pairs that don't touch.
const UNITS_A_LENGTH: f64 = 4.0;

/// A body's stand-in within rapier.
#[derive(Clone, Copy, Default)]
pub struct Proxy {
    handle: RigidBodyHandle,
    centre_before: Vec3,
    bounces: bool,
    feels_ground: bool,
    /// See [`MOST_MASS_RATIO`].
    pub lent_mass: f64,
    mass: SimpleMass,
}

impl Proxy {
    /// The mass that rapier will use, if `wanted` is the right one.
    pub fn mass_for(&self, wanted: SimpleMass) -> SimpleMass {
        let ratios = (self.mass.moments / wanted.moments).extend(self.mass.mass / wanted.mass);
        if (ratios - 1.0).abs().max_element() < MASS_TOLERANCE { self.mass } else { wanted }
    }
}

/// Scratch space, which a clone does without.
#[derive(Default)]
struct Workspace(PhysicsPipeline);

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Default)]
pub struct Contacts {
    pipeline: Workspace,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    bodies: RigidBodySet,
    colliders: ColliderSet,
    joints: ImpulseJointSet,
    multibody_joints: MultibodyJointSet,
    soft_bodies: SoftBodySet,
    ccd: CCDSolver,
    surroundings: Vec<ColliderHandle>,
    /// The greatest mass in the last solve.
    heaviest: f64,
}

impl Contacts {
    /// Puts up the ground and the glass, in place of any that were there.
    pub fn surround(&mut self, setting: &Setting) {
        for handle in self.surroundings.drain(..) {
            self.colliders.remove(handle, &mut self.islands, &mut self.bodies, &mut self.soft_bodies, true);
        }
        for (pose, shape) in collider::surroundings(setting) {
            // Wet glass is slippery; the ground is not.
            let (friction, group) =
                if shape.as_halfspace().is_some() { (FRICTION, GROUND) } else { (0.0, !GROUND) };
            let groups = InteractionGroups::all().with_memberships(group);
            let fixture =
                ColliderBuilder::new(shape).position(pose).friction(friction).collision_groups(groups);

            self.surroundings
                .push(self.colliders.insert(fixture.friction_combine_rule(CoefficientCombineRule::Min)));
        }
    }

    pub fn insert(&mut self, body: &mut Body) {
        let rigid = RigidBodyBuilder::dynamic()
            .pose(narrowed(body.pose))
            .can_sleep(false)
            .allow_fast_rotation(true)
            .gyroscopic_forces_enabled(false);
        let handle = self.bodies.insert(rigid);
        let groups = InteractionGroups::all().with_filter(!GROUND);
        let shape = ColliderBuilder::new(body.build.collider.clone()).collision_groups(groups);
        let shape =
            shape.density(0.0).friction(FRICTION).restitution_combine_rule(CoefficientCombineRule::Max);
        self.colliders.insert_with_parent(shape, handle, &mut self.bodies);
        body.proxy = Proxy { handle, ..Proxy::default() };
    }

    pub fn remove(&mut self, body: &Body) {
        let Self { islands, bodies, colliders, joints, multibody_joints, soft_bodies, .. } = self;
        bodies.remove(body.proxy.handle, islands, colliders, joints, multibody_joints, soft_bodies, true);
    }

    pub fn solve(&mut self, bodies: &mut [Body], plans: &[Plan], gravity: f64, time: f64) {
        let parameters = parameters(bodies, gravity, time);
        self.heaviest = plans.iter().map(|plan| plan.mass.mass).fold(0.0, f64::max);
        for (body, plan) in bodies.iter_mut().zip(plans) {
            let rigid = &mut self.bodies[body.proxy.handle];
            propose(rigid, body, plan, &parameters);
            let is_low = || {
                let travel = body.travel(plan.proposed, time) + f64::from(parameters.prediction_distance());
                f64::from(body.proxy.centre_before.y) < 2.0 * (body.build.reach + travel)
            };
            if !body.proxy.feels_ground && is_low() {
                body.proxy.feels_ground = true;
                self.colliders[rigid.colliders()[0]].set_collision_groups(InteractionGroups::all());
            }
            let bounces = body.motion.linear.length() > BOUNCE_FALL * gravity;
            if std::mem::replace(&mut body.proxy.bounces, bounces) != bounces {
                self.colliders[rigid.colliders()[0]].set_restitution(if bounces { RESTITUTION } else { 0.0 });
            }
        }
        self.pipeline.0.step(
            Vec3::ZERO,
            &parameters,
            &mut self.islands,
            &mut self.broad_phase,
            &mut self.narrow_phase,
            &mut self.bodies,
            &mut self.colliders,
            &mut self.joints,
            &mut self.multibody_joints,
            &mut self.soft_bodies,
            &mut self.ccd,
            &(),
            &(),
        );
    }

    /// Moves a body as the solver decided, or by its free motion if it touched nothing.
    pub fn carry_out(&self, body: &mut Body, plan: &Plan, time: f64) {
        let (rigid, centre) = (&self.bodies[body.proxy.handle], body.build.centre);
        let change = Twist {
            linear: (rigid.linvel() - plan.proposed.linear.as_vec3()).as_dvec3(),
            angular: (rigid.angvel() - plan.proposed.angular.as_vec3()).as_dvec3(),
        };
        let motion = plan.proposed + change;
        let own_mass = plan.mass.mass - body.proxy.lent_mass;
        let is_light = own_mass.max(body.mass()) * 2.0 * MOST_MASS_RATIO < self.heaviest;
        let wanted = if is_light { self.squeezing_mass(rigid) / MOST_MASS_RATIO - body.mass() } else { 0.0 };
        // The loan is taken back by halves, so that it doesn't flicker with the contacts.
        let rest = if body.proxy.lent_mass > 0.01 * body.mass() { body.proxy.lent_mass / 2.0 } else { 0.0 };
        body.proxy.lent_mass = wanted.max(rest);
        // The solver also pushes overlaps apart, without a velocity.
        let shift = (rigid.center_of_mass() - body.proxy.centre_before).as_dvec3();
        let nudged = shift.distance(motion.linear * time) > rounding(body);
        if change == Twist::default() && !nudged {
            return body.fly(plan, time);
        }
        let axes = body.pose.rotation * body.build.principal_axes;
        (body.motion, body.contact) = (motion, plan.mass.momentum(axes, change) * (1.0 / time));
        let rotation = rigid.rotation().as_dquat().normalize();
        body.pose = body.pose.shifted(centre, if nudged { shift } else { motion.linear * time }, rotation);
    }

    /// The mass of the heaviest body that presses on this one, if it is pressed from opposite sides.
    fn squeezing_mass(&self, rigid: &RigidBody) -> f64 {
        let (mut net, mut total, mut heaviest) = (Vec3::ZERO, 0.0, 0.0_f32);
        for &own in rigid.colliders() {
            for pair in self.narrow_phase.contact_pairs_with(own) {
                let (other, sign) =
                    if pair.collider1 == own { (pair.collider2, 1.0) } else { (pair.collider1, -1.0) };
                let impulse = pair.total_impulse() * sign;
                (net, total) = (net + impulse, total + impulse.length());
                if let Some(other) = self.colliders[other].parent().filter(|_| impulse != Vec3::ZERO) {
                    heaviest = heaviest.max(self.bodies[other].mass());
                }
            }
        }
        if total > 2.0 * net.length() { heaviest.into() } else { 0.0 }
    }

    pub fn pair_count(&self) -> usize {
        self.narrow_phase.contact_graph().raw_graph().raw_edges().len()
    }
}

/// How far single precision may misplace a body.
fn rounding(body: &Body) -> f64 {
    2.0 * f64::from(f32::EPSILON)
        * (body.pose.position.abs().max_element() + body.build.centre.length() + body.build.reach)
}

fn propose(rigid: &mut RigidBody, body: &mut Body, plan: &Plan, parameters: &IntegrationParameters) {
    let (pose, centre) = (narrowed(body.pose), body.build.centre.as_vec3());
    let turned = (rigid.rotation().conjugate() * pose.rotation).xyz().length();
    if rigid.translation().distance(pose.translation) > 8.0 * rounding(body) as f32 || turned > 2e-5 {
        rigid.set_position(pose, false);
    }
    if body.proxy.mass != plan.mass {
        body.proxy.mass = plan.mass;
        let (mass, moments, axes) =
            (plan.mass.mass as f32, plan.mass.moments.as_vec3(), body.build.principal_axes.as_quat());
        rigid.set_additional_mass_properties(
            MassProperties::with_principal_inertia_frame(centre, mass, moments, axes),
            false,
        );
    }
    body.proxy.centre_before = rigid.position().transform_point(centre);
    let (linvel, angvel) = (plan.proposed.linear.as_vec3(), plan.proposed.angular.as_vec3());
    rigid.set_vels(RigidBodyVelocity { linvel, angvel }, false);
    // Looking further ahead costs time, so only bodies that would outrun the usual distance do.
    let travel = linvel.length() * parameters.dt;
    rigid.set_soft_ccd_prediction(if travel > parameters.prediction_distance() / 2.0 {
        2.0 * travel
    } else {
        0.0
    });
}

fn parameters(bodies: &[Body], gravity: f64, time: f64) -> IntegrationParameters {
    let smallest = bodies.iter().map(|body| body.build.girth).fold(f64::INFINITY, f64::min);
    let length = (6.0 * smallest).clamp(0.01, 100.0);
    let unit = length / UNITS_A_LENGTH;
    let normalized = |metres: f64| (metres / unit) as f32;
    // Rapier's look-ahead leaves out turning, and a tipped hull's thin floor must not sweep past its cargo.
    let swing = |body: &Body| body.motion.angular.length() * body.build.reach * time;
    let widest_swing = bodies.iter().filter(|body| !body.holds.is_empty()).map(swing).fold(0.0, f64::max);
    let look_ahead = (3.0 * gravity * time * time).max(1.5 * widest_swing);
    let (budget, fewest, most) = SWEEP_BUDGET;
    let sweeps = (budget / bodies.len().max(1)).clamp(fewest, most);
    let frequency = SOFTNESS.0 / time.max(1.0 / 480.0) / std::f64::consts::TAU;
    let softness = SpringCoefficients::new(frequency as f32, SOFTNESS.1);
    IntegrationParameters {
        dt: time as f32,
        length_unit: unit as f32,
        // The world has its own substeps.
        num_solver_iterations: 1,
        num_internal_pgs_iterations: sweeps,
        num_internal_stabilization_iterations: sweeps.div_ceil(2),
        contact_softness: softness,
        static_contact_softness: softness,
        normalized_allowed_linear_error: normalized(0.001 * length),
        normalized_prediction_distance: normalized(look_ahead.clamp(0.015 * length, length)),
        // A recycled contact keeps its lever arms while its bodies turn, which would misjudge a boat's heel.
        contact_recycling: bodies.len() > CROWD,
        normalized_contact_recycle_distance: normalized(0.03 * length),
        // Thinning a hull's contacts to four often drops those that it stands on.
        contact_clustering: bodies.len() > CROWD,
        // Fast bodies look ahead instead.
        max_ccd_substeps: 0,
        normalized_max_corrective_velocity: normalized(length.sqrt()),
        normalized_max_linear_velocity: f32::MAX,
        ..IntegrationParameters::default()
    }
}
