//! The accurate method's drag and added mass, element by element.
//!
//! Elements go four at a time in single precision, in units of their part's girth. That is enough: these
//! terms only resist motion, and have no say in where a body comes to rest.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, Vec3, Vec4};

use super::accurate::LONGEST_STEP;
use super::bath::Placement;
use super::limits::MAX_LAYERS;
use super::media::{Fluid, REFERENCE_DENSITY};
use super::motion::Loads;
use super::{Body, Matter, STANDARD_GRAVITY};
use crate::geometry::{Cell, Moments, Plane, Silhouette};

/// The share of the displaced fluid that moves with a body. Exact for a sphere.
pub const ADDED_MASS: f64 = 0.5;
/// Below this Froude number Newton drag turns linear, so that things come to rest.
const CREEP_FROUDE: f64 = 0.02;
/// The rate a second, per mass displaced, at which a small floating body loses its drift.
const DRIFT_DAMPING: f64 = 0.25;

/// Four vectors, by axis.
type Vectors = [Vec4; 3];

fn dot([x, y, z]: Vectors, with: Vec3) -> Vec4 {
    x * with.x + y * with.y + z * with.z
}

/// Four mass elements of a part. Those that only fill the group have no share.
pub struct ElementGroup {
    centres: Vectors,
    sizes: Vectors,
    shares: Vec4,
}

impl ElementGroup {
    pub fn of(cells: &[Cell], girth: f64) -> Self {
        let lanes = |value: &dyn Fn(&Cell) -> f64, filler: f32| {
            Vec4::from_array(std::array::from_fn(|lane| {
                cells.get(lane).map_or(filler, |cell| value(cell) as f32)
            }))
        };
        Self {
            centres: [0, 1, 2].map(|axis| lanes(&|cell| cell.centre[axis] / girth, 0.0)),
            sizes: [0, 1, 2].map(|axis| lanes(&|cell| cell.size[axis] / girth, 1.0)),
            shares: lanes(&|cell| cell.share, 0.0),
        }
    }

    /// A smooth stand-in for each wet share, never quite 0, that is then scaled to the exact total.
    #[inline]
    fn wetness(&self, (normal, offset): (Vec3, f32)) -> Vec4 {
        let heights = (dot(self.centres, normal) - offset) / (1.5 * dot(self.sizes, normal.abs()));
        (0.5 - heights).clamp(Vec4::splat(1e-6), Vec4::ONE)
    }
}

/// The moments of weighted elements, lane by lane.
#[derive(Default)]
struct Sums([Vec4; 10]);

impl Sums {
    #[inline]
    fn add(&mut self, [x, y, z]: Vectors, weights: Vec4) {
        let (wx, wy, wz) = (weights * x, weights * y, weights * z);
        let terms = [weights, wx, wy, wz, wx * x, wx * y, wx * z, wy * y, wy * z, wz * z];
        self.0.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }

    /// About the body's centre of mass, along the world's axes.
    #[inline]
    fn placed(&self, place: &Placement, girth: f64) -> Moments {
        let [volume, x, y, z, xx, xy, xz, yy, yz, zz] = self.0.map(|lanes| f64::from(lanes.element_sum()));
        // The margin keeps rounding from making the spread of one lone element negative.
        let margin = 1e-6 * (xx + yy + zz);
        let second = DMat3::from_cols_array(&[xx + margin, xy, xz, xy, yy + margin, yz, xz, yz, zz + margin]);
        Moments { volume, first: DVec3::new(x, y, z), second }.moved(&(place.turn * girth), place.arm)
    }
}

/// A part's Newton drag over a fluid's drag density, as `factor * hypot(swept volume, creep)`.
struct Newton {
    factor: f32,
    flat: Vec3,
    round: Vec3,
    creep: f32,
}

impl Newton {
    #[inline]
    fn per_speed(&self, velocities: Vectors) -> Vec4 {
        let rounded = dot(velocities.map(|v| v * v), self.round * self.round).sqrt();
        let swept = dot(velocities.map(Vec4::abs), self.flat) + rounded;
        self.factor * (swept * swept + self.creep * self.creep).sqrt()
    }
}

impl Body {
    /// `wet_shares` is the exact share of the part below each of its surfaces.
    pub(super) fn add_resistance(
        &self,
        part: usize,
        place: &Placement,
        wet_shares: [f64; MAX_LAYERS],
        air: Fluid,
        loads: &mut Loads,
    ) {
        let (member, bath) = (&self.build.members[part], &self.immersions[part].bath);
        let properties =
            |fluid: Fluid| DVec3::new(fluid.density, fluid.drag_density, fluid.viscosity).as_vec3();
        let (mut everywhere, mut straddled, mut count) = (air, [((Vec3::Y, 0.0), Vec3::ZERO); MAX_LAYERS], 0);
        for (surface, share) in bath.surfaces().iter().zip(wet_shares) {
            if share >= 1.0 - 1e-12 {
                everywhere = everywhere.plus(surface.jump, 1.0);
            } else if share > 0.0 {
                let Plane { normal, offset } = place.localise(surface.plane);
                let plane = (normal.as_vec3(), (offset / member.girth) as f32);
                let roughly: f32 =
                    member.elements.iter().map(|group| group.shares.dot(group.wetness(plane))).sum();
                straddled[count] = (plane, properties(surface.jump) * (share as f32 / roughly));
                count += 1;
            }
        }

        let drift = if count > 0 { DRIFT_DAMPING * 2.0 * LONGEST_STEP / self.settling_time() } else { 0.0 };
        let volume = self.parts()[part].shape.enclosed_volume();
        let per_fluid = DVec3::new(ADDED_MASS * volume, drift * volume, 6.0 * PI * member.girth).as_vec3();
        let velocity = place.turn.mul_transpose_vec3(self.motion.at(place.arm) - bath.flow).as_vec3();
        let spin = (place.turn.mul_transpose_vec3(self.motion.angular) * member.girth).as_vec3();
        let (newton, mut added, mut dampers) = (self.newton(part), Sums::default(), Sums::default());
        for group in &member.elements {
            let mut fluid = properties(everywhere).to_array().map(Vec4::splat);
            for (plane, jump) in &straddled[..count] {
                let wet = group.wetness(*plane);
                fluid = [0, 1, 2].map(|property| fluid[property] + wet * jump[property]);
            }
            let [density, drag_density, viscosity] = fluid.map(|lanes| lanes.max(Vec4::ZERO) * group.shares);
            let velocities =
                [0, 1, 2].map(|axis| velocity[axis] + dot(group.centres, Vec3::AXES[axis].cross(spin)));
            let drag = newton.per_speed(velocities) * drag_density + per_fluid.z * viscosity;
            added.add(group.centres, per_fluid.x * density);
            dampers.add(group.centres, drag + per_fluid.y * density);
        }
        loads.added_mass = loads.added_mass + added.placed(place, member.girth);
        loads.add_dampers(dampers.placed(place, member.girth), bath.flow);
    }

    fn newton(&self, part: usize) -> Newton {
        let (member, part) = (&self.build.members[part], &self.parts()[part]);
        let area = PI * member.girth * member.girth;
        let factor = match part.matter {
            Matter::Element { mass, friction, .. } => mass * friction / REFERENCE_DENSITY,
            _ => 0.5 * member.drag_coefficient * area,
        };
        let Silhouette { flat, round } = part.shape.silhouette();
        let creep = CREEP_FROUDE * (STANDARD_GRAVITY * member.girth).sqrt();
        let [flat, round] = [flat, round].map(|areas| (areas * area.recip()).as_vec3());
        Newton { factor: factor as f32, flat, round, creep: creep as f32 }
    }
}
