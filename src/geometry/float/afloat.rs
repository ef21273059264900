//! A loaded model in still liquid: the waterline for an attitude, and the attitudes that it settles in.
//!
//! The model stays put and the liquid tilts: an attitude is the direction `up` in the model's coordinates. At
//! constant displacement the potential energy per unit weight is the height of G above B. Its slope is the
//! righting lever, and its curvature the metacentric height.

use glam::{DMat3, DVec2, DVec3};

use super::{Ballast, Loading};
use crate::geometry::{Cut, Hollow, Model, Plane, outer};

/// The longest step of a search, in radians: short enough not to jump over a hump in the energy.
const MAX_TURN: f64 = 0.05;
/// The share of the energy of its fall that a model still has on arriving; waves and drag take the rest.
const SWING_SHARE: f64 = 0.1;
const SWING_STEPS: u32 = 15;
const MAX_TRIM: f64 = 89f64.to_radians();
/// Levers and metacentric heights under this share of the model's size are rounding in its file.
const NOISE: f64 = 1e-6;

/// The model floating, or sunk, at one attitude.
#[derive(Clone)]
pub struct Pose<'a> {
    pub surface: Plane,
    pub displaced: Cut,
    /// From the centre of buoyancy to the centre of mass.
    pub b_to_g: DVec3,
    pub sunk: bool,
    /// The hollows that still hold air.
    pub dry: Vec<&'a Hollow>,
}

impl Pose<'_> {
    pub fn up(&self) -> DVec3 {
        self.surface.normal
    }

    fn energy(&self) -> f64 {
        self.b_to_g.dot(self.up())
    }

    /// The metacentric height against tilting `up` toward a level direction.
    pub fn stiffness(&self, toward: DVec3) -> f64 {
        self.displaced.area_spread(toward) / self.displaced.volume - self.energy()
    }

    /// The two level directions in which the stiffness is least and greatest.
    pub fn principal_directions(&self, near: DVec3) -> [DVec3; 2] {
        let first = near.reject_from(self.up()).try_normalize().unwrap_or(self.up().any_orthonormal_vector());
        let second = first.cross(self.up());
        let (a, b) = (self.stiffness(first), self.stiffness(second));
        let coupling = self.stiffness((first + second).normalize()) - 0.5 * (a + b);
        let (sin, cos) = (0.5 * (-2.0 * coupling).atan2(b - a + 1e-9 * a.abs())).sin_cos();
        [first * cos + second * sin, second * cos - first * sin]
    }

    /// How far the rim of a hollow is above the liquid.
    pub fn clearance(&self, hollow: &Hollow) -> f64 {
        if self.sunk { -1.0 } else { self.surface.height_of(hollow.lowest_rim(self.up())) }
    }

    pub fn takes_in_liquid(&self) -> bool {
        self.dry.iter().any(|hollow| self.clearance(hollow) <= 0.0)
    }
}

pub struct Afloat<'a> {
    pub model: &'a Model,
    ballast: Vec<Ballast>,
    /// The volume of liquid that weighs as much as the model.
    pub needed: f64,
    centre_of_mass: DVec3,
    /// The level axis that it heels about.
    pub along: DVec3,
    pub noise: f64,
}

impl<'a> Afloat<'a> {
    pub fn new(model: &'a Model, loading: &Loading) -> Self {
        Self {
            model,
            ballast: loading.ballast.clone(),
            needed: (loading.total_mass() / loading.liquid_density).max(1e-9 * model.displaced().volume),
            centre_of_mass: loading.total_centre(),
            along: long_axis(model),
            noise: NOISE * model.size().length(),
        }
    }

    pub fn across(&self) -> DVec3 {
        self.along.cross(DVec3::Y)
    }

    pub fn all_hollows(&self) -> Vec<&'a Hollow> {
        self.model.hollows().iter().collect()
    }

    /// What is displaced below a surface while some hollows are dry.
    pub fn displaced(&self, surface: Plane, dry: &[&Hollow]) -> Cut {
        let lumps: Cut = self.ballast.iter().map(|lump| lump.cut(surface)).sum();
        self.model.cut(surface) + dry.iter().map(|hollow| hollow.cut(surface)).sum() + lumps
    }

    /// Finds the waterline for an attitude, starting from a point that is thought to lie on it.
    fn pose(&self, up: DVec3, dry: &[&'a Hollow], guess: DVec3) -> Pose<'a> {
        let reach = self
            .ballast
            .iter()
            .map(|lump| lump.at.length() + lump.radius())
            .fold(self.model.size().length(), f64::max);
        let (mut low, mut high) = (-reach, reach);
        let mut surface = Plane { normal: up, offset: high };
        let mut displaced = self.displaced(surface, dry);
        let sunk = displaced.volume <= self.needed * (1.0 + 1e-9);
        let mut next = up.dot(guess);
        // Newton's method, which falls back on halving the bracket.
        for _ in 0..if sunk { 0 } else { 100 } {
            surface.offset = if low < next && next < high { next } else { 0.5 * (low + high) };
            displaced = self.displaced(surface, dry);
            let excess = displaced.volume - self.needed;
            if let Some(centre) = displaced.area_centre().filter(|_| excess.abs() < 1e-6 * self.needed) {
                // So thin a last layer has the shape of the waterplane.
                surface.offset -= excess / displaced.area;
                displaced = displaced - Cut::whole(excess, centre);
                break;
            }
            *(if excess > 0.0 { &mut high } else { &mut low }) = surface.offset;
            next = surface.offset - excess / displaced.area;
        }
        if displaced.volume <= 0.0 {
            displaced = Cut::whole(self.needed, guess);
        }
        let b_to_g = self.centre_of_mass - displaced.volume_moment / displaced.volume;
        Pose { surface, displaced, b_to_g, sunk, dry: dry.to_vec() }
    }

    /// Held level. A hollow whose rim is under is open to the liquid.
    pub fn level(&self) -> Pose<'a> {
        self.flooded_in_place(self.pose(DVec3::Y, &self.all_hollows(), DVec3::ZERO))
    }

    /// A small tilt turns the waterplane about its centre.
    fn tilted(&self, from: &Pose<'a>, up: DVec3) -> Pose<'a> {
        self.pose(up, &from.dry, from.displaced.area_centre().unwrap_or_default())
    }

    /// Repeats a search without the hollows that its result floods.
    fn with_flooding(&self, mut pose: Pose<'a>, again: impl Fn(&[&'a Hollow]) -> Pose<'a>) -> Pose<'a> {
        while pose.takes_in_liquid() {
            let clear = pose.dry.iter().copied().filter(|hollow| pose.clearance(hollow) > 0.0);
            pose = again(&clear.collect::<Vec<_>>());
        }
        pose
    }

    /// Held at a heel in radians and free to trim, with its hollows kept dry wherever their rims are.
    pub fn heeled_intact(&self, heel: f64, dry: &[&'a Hollow]) -> Pose<'a> {
        let untrimmed = DVec3::Y * heel.cos() + self.across() * heel.sin();
        let (mut trim, mut longest) = (0f64, MAX_TURN);
        let mut pose = self.pose(untrimmed, dry, DVec3::ZERO);
        for _ in 0..200 {
            let toward = self.along * trim.cos() - untrimmed * trim.sin();
            let (lever, stiffness) = (pose.b_to_g.dot(toward), pose.stiffness(toward));
            let step = (-lever / stiffness.max(self.noise)).clamp(-longest, longest);
            let next = (trim + step).clamp(-MAX_TRIM, MAX_TRIM);
            // A model in balance is left there, even if a nudge would tip it on end.
            if (next - trim).abs() < 1e-8 || (stiffness < self.noise && lever.abs() < self.noise) {
                break;
            }
            let tried = self.tilted(&pose, untrimmed * next.cos() + self.along * next.sin());
            if tried.energy() <= pose.energy() + 1e-4 * self.noise {
                (trim, pose) = (next, tried);
            } else {
                longest = 0.5 * step.abs();
            }
        }
        pose
    }

    /// Held at a heel in radians and free to trim. A hollow whose rim dips is open to the liquid.
    pub fn heeled(&self, heel: f64, dry: &[&'a Hollow]) -> Pose<'a> {
        self.with_flooding(self.heeled_intact(heel, dry), |dry| self.heeled_intact(heel, dry))
    }

    /// The level direction in which `up` moves as the heel grows.
    pub fn heeling_direction(&self, heel: f64) -> DVec3 {
        self.across() * heel.cos() - DVec3::Y * heel.sin()
    }

    /// Where it ends up if it is set down level and let go. `upright` is its pose at no heel.
    ///
    /// It arrives at the nearest resting place with some speed, so a dip too shallow to hold it is passed by.
    pub fn rest(&self, upright: &Pose<'a>) -> Pose<'a> {
        let first = self.eased_down(upright);
        let fall = self.pose(DVec3::Y, &first.dry, DVec3::ZERO).energy() - first.energy();
        let directions = first.principal_directions(self.across()).into_iter().flat_map(|way| [way, -way]);
        let mut beyond = directions.filter_map(|toward| self.swung(&first, toward, SWING_SHARE * fall));
        let is_further = |end: &Pose| {
            end.dry.len() < first.dry.len() || end.energy() < first.energy() - 100.0 * self.noise
        };
        beyond.find(is_further).unwrap_or_else(|| first.clone())
    }

    /// Where it ends up if so much energy swings it over a hump or dips a rim.
    fn swung(&self, rest: &Pose<'a>, toward: DVec3, energy: f64) -> Option<Pose<'a>> {
        let mut pose = rest.clone();
        for step in 1..=SWING_STEPS {
            let (sin, cos) = (f64::from(step) * MAX_TURN).sin_cos();
            let next = self.tilted(&pose, rest.up() * cos + toward * sin);
            if next.energy() > rest.energy() + energy - self.noise {
                return None;
            }
            if next.takes_in_liquid() || next.energy() < pose.energy() {
                return Some(self.eased_down(&self.flooded_in_place(next)));
            }
            pose = next;
        }
        None
    }

    fn flooded_in_place(&self, pose: Pose<'a>) -> Pose<'a> {
        let up = pose.up();
        self.with_flooding(pose, |dry| self.pose(up, dry, DVec3::ZERO))
    }

    /// The resting place straight downhill from `start`. Hollows flood on the way if their rims dip.
    fn eased_down(&self, start: &Pose<'a>) -> Pose<'a> {
        let (mut pose, mut longest) = (start.clone(), MAX_TURN);
        for _ in 0..600 {
            let [weak, strong] = pose.principal_directions(self.across());
            let newton =
                |toward: DVec3| -pose.b_to_g.dot(toward) / pose.stiffness(toward).abs().max(self.noise);
            let mut step = DVec2::new(newton(weak), newton(strong));
            if pose.stiffness(weak) < -self.noise {
                // On top of a hump there is no slope to follow, yet any nudge tips it.
                step.x = step.x.abs().max(longest).copysign(step.x);
            }
            step = step.clamp_length_max(longest);
            if step.length() < 1e-7 {
                break;
            }
            let up = (pose.up() + weak * step.x + strong * step.y).normalize();
            let tried = self.tilted(&pose, up);
            if tried.energy() < pose.energy() - 1e-7 * self.noise {
                pose = self.flooded_in_place(tried);
                longest = (1.5 * longest).min(MAX_TURN);
            } else {
                longest = 0.4 * step.length();
            }
        }
        pose
    }
}

impl Ballast {
    pub fn radius(self) -> f64 {
        (self.mass / Self::DENSITY * 0.75 / std::f64::consts::PI).cbrt()
    }

    /// The wet part of the lump: a ball, small enough for all of it to act at its centre.
    fn cut(self, surface: Plane) -> Cut {
        let (radius, volume) = (self.radius(), self.mass / Self::DENSITY);
        let depth = (0.5 - 0.5 * surface.height_of(self.at) / radius).clamp(0.0, 1.0);
        let area = 3.0 * volume * depth * (1.0 - depth) / radius;
        Cut {
            area,
            area_moment: self.at * area,
            area_second_moment: outer(self.at, self.at) * area,
            ..Cut::whole(volume * depth * depth * (3.0 - 2.0 * depth), self.at)
        }
    }
}

/// The longer of x and z, unless the model clearly lies at an angle to both.
fn long_axis(model: &Model) -> DVec3 {
    let spread: DMat3 = model.displaced().spread();
    let (sin, cos) = (0.5 * (2.0 * spread.x_axis.z).atan2(spread.x_axis.x - spread.z_axis.z)).sin_cos();
    let extent = |axis: DVec3| -model.lowest(axis) - model.lowest(-axis);
    let footprint = |axis: DVec3| extent(axis) * extent(axis.cross(DVec3::Y));
    let askew = DVec3::new(cos, 0.0, sin);
    let axis = if footprint(askew) < 0.9 * footprint(DVec3::X) { askew } else { DVec3::X };
    if extent(axis.cross(DVec3::Y)) > extent(axis) { axis.cross(DVec3::Y) } else { axis }
}
