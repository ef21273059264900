//! A plane, and what is left of a solid below it.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub};

use glam::{DMat3, DQuat, DVec3};

use super::Moments;

/// The points `x` with `normal · x = offset`. The normal is a unit vector and points up, out of the liquid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    /// The level plane `y = height`.
    pub fn level(height: f64) -> Self {
        Self { normal: DVec3::Y, offset: height }
    }

    pub fn through(point: DVec3, normal: DVec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far `point` lies above the plane; negative below it.
    #[inline]
    pub fn height_of(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// This plane in the coordinates of a solid that is turned by `rotation` and then moved to `position`.
    pub fn to_local(self, rotation: DQuat, position: DVec3) -> Self {
        Self { normal: rotation.conjugate() * self.normal, offset: -self.height_of(position) }
    }
}

/// The part of a solid below a plane, and the section that the plane makes through it (the waterplane).
///
/// Every field is an integral about the origin, so the cuts of several solids add and subtract.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub volume: f64,
    /// `∫ x dV`.
    pub volume_moment: DVec3,
    pub area: f64,
    /// `∫ x dA`.
    pub area_moment: DVec3,
    /// `∫ x xᵀ dA`.
    pub area_second_moment: DMat3,
}

impl Cut {
    /// The cut of a solid that lies wholly above the plane.
    pub const EMPTY: Self = Self {
        volume: 0.0,
        volume_moment: DVec3::ZERO,
        area: 0.0,
        area_moment: DVec3::ZERO,
        area_second_moment: DMat3::ZERO,
    };

    /// The cut of a solid that lies wholly below the plane.
    pub fn whole(volume: f64, centre: DVec3) -> Self {
        Self { volume, volume_moment: centre * volume, ..Self::EMPTY }
    }

    /// The centre of the volume: the centre of buoyancy.
    pub fn centre(&self) -> Option<DVec3> {
        (self.volume > 0.0).then(|| self.volume_moment / self.volume)
    }

    /// The centre of the waterplane: the centre of flotation.
    pub fn area_centre(&self) -> Option<DVec3> {
        (self.area > 0.0).then(|| self.area_moment / self.area)
    }

    /// `∫ (direction · (x - c))² dA` about the waterplane's centre `c`. With `direction` across the
    /// beam, this is the moment that resists heel.
    pub fn area_spread(&self, direction: DVec3) -> f64 {
        let Some(centre) = self.area_centre() else { return 0.0 };
        direction.dot(self.area_second_moment * direction) - self.area * direction.dot(centre).powi(2)
    }

    /// The same cut after its solid is turned by `rotation` and then moved by `shift`.
    #[inline(always)]
    pub fn moved(&self, rotation: &DMat3, shift: DVec3) -> Self {
        let volume_moment = *rotation * self.volume_moment + shift * self.volume;
        if self.area == 0.0 {
            return Self { volume: self.volume, volume_moment, ..Self::EMPTY };
        }
        let waterplane =
            Moments { volume: self.area, first: self.area_moment, second: self.area_second_moment };
        let Moments { volume: area, first, second } = waterplane.moved(rotation, shift);
        Self { volume: self.volume, volume_moment, area, area_moment: first, area_second_moment: second }
    }
}

/// The matrix `a bᵀ`.
#[inline]
pub fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Default for Cut {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Add for Cut {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            volume: self.volume + other.volume,
            volume_moment: self.volume_moment + other.volume_moment,
            area: self.area + other.area,
            area_moment: self.area_moment + other.area_moment,
            area_second_moment: self.area_second_moment + other.area_second_moment,
        }
    }
}

impl AddAssign for Cut {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Cut {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

/// Weighs every integral, as by a density.
impl Mul<f64> for Cut {
    type Output = Self;

    #[inline]
    fn mul(self, weight: f64) -> Self {
        Self {
            volume: self.volume * weight,
            volume_moment: self.volume_moment * weight,
            area: self.area * weight,
            area_moment: self.area_moment * weight,
            area_second_moment: self.area_second_moment * weight,
        }
    }
}

impl Sum for Cut {
    fn sum<I: Iterator<Item = Self>>(cuts: I) -> Self {
        cuts.fold(Self::EMPTY, Add::add)
    }
}
