//! The fluids around each part of a body, and how much of them it displaces.

use glam::{DMat3, DVec3};

use super::holds::Cabins;
use super::levels::Levels;
use super::limits::MAX_LAYERS;
use super::media::Fluid;
use super::waves::Footprint;
use super::{Body, Medium, Pose, Setting, Waves};
use crate::geometry::{Cut, Plane, Shape};

/// The top of a layer of liquid.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub plane: Plane,
    /// The fluid below it, less the fluid above it.
    pub jump: Fluid,
    pub layer: usize,
}

/// The surfaces that one part lies in, from the bottom up: the tank's, that in a hull, or none.
#[derive(Clone, Copy, Debug)]
pub struct Bath {
    surfaces: [Surface; MAX_LAYERS],
    count: usize,
    /// The velocity of the fluid.
    pub flow: DVec3,
    /// How much stiffer the surface is because the level answers to what bodies displace.
    pub crowding: f64,
}

impl Default for Bath {
    fn default() -> Self {
        let unused = Surface { plane: Plane::level(0.0), jump: Fluid::default(), layer: 0 };
        Self { surfaces: [unused; MAX_LAYERS], count: 0, flow: DVec3::ZERO, crowding: 1.0 }
    }
}

impl Bath {
    /// Flat layers, from the bottom up.
    pub fn of(surfaces: impl IntoIterator<Item = Surface>, crowding: f64) -> Self {
        let mut bath = Self { crowding, ..Self::default() };
        for surface in surfaces {
            bath.surfaces[bath.count] = surface;
            bath.count += 1;
        }
        bath
    }

    pub fn surfaces(&self) -> &[Surface] {
        &self.surfaces[..self.count]
    }

    pub fn over(&self, point: DVec3) -> impl Iterator<Item = &Surface> {
        self.surfaces().iter().filter(move |surface| surface.plane.height_of(point) <= 0.0)
    }

    pub fn medium_at(&self, point: DVec3) -> Medium {
        self.over(point).next().map_or(Medium::Air, |surface| Medium::Liquid(surface.layer))
    }

    pub fn fluid_at(&self, point: DVec3, air: Fluid) -> Fluid {
        self.over(point).fold(air, |fluid, surface| fluid.plus(surface.jump, 1.0))
    }
}

/// What lies below a surface, and the area that it takes of that surface.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wet {
    pub volume: f64,
    pub area: f64,
}

impl std::ops::AddAssign for Wet {
    fn add_assign(&mut self, other: Self) {
        self.volume += other.volume;
        self.area += other.area;
    }
}

/// How a part stands in its bath.
#[derive(Clone, Debug, Default)]
pub struct Immersion {
    pub bath: Bath,
    /// Its hold on the waves, until they next advance.
    pub footprint: Option<Footprint>,
    /// The smallest hollow that the part is in, as an index into this substep's [`Cabins`].
    pub cabin: Option<usize>,
    /// Below each surface.
    pub wet: [Wet; MAX_LAYERS],
    /// The moment about the world's origin of the volume below the top surface.
    pub moment: DVec3,
    /// How much that volume and its moment changed by the part's own motion in the last substep.
    pub swept: (f64, DVec3),
}

impl Immersion {
    pub fn top(&self) -> Wet {
        self.bath.count.checked_sub(1).map_or_else(Wet::default, |top| self.wet[top])
    }

    /// Takes note of a cut by the surface of that index, which is about the centre of mass.
    pub fn record(&mut self, surface: usize, cut: &Cut, centre_of_mass: DVec3) {
        self.wet[surface] = Wet { volume: cut.volume, area: cut.area };
        self.moment = cut.volume_moment + centre_of_mass * cut.volume;
    }
}

/// Where a part is in the world.
pub struct Placement {
    pub turn: DMat3,
    pub centre: DVec3,
    /// From the body's centre of mass to the part's centre.
    pub arm: DVec3,
}

impl Placement {
    #[inline]
    pub fn localise(&self, plane: Plane) -> Plane {
        Plane { normal: self.turn.mul_transpose_vec3(plane.normal), offset: -plane.height_of(self.centre) }
    }
}

/// A swirl that stirring leaves behind.
#[derive(Clone, Copy, Debug)]
pub struct Current {
    pub at: DVec3,
    pub velocity: DVec3,
    pub radius: f64,
}

/// All that a body can be in during one substep.
pub struct Surroundings<'a> {
    pub setting: &'a Setting,
    pub level: f64,
    /// The tank's layers without their waves.
    pub flat: Bath,
    pub waves: &'a Waves,
    pub cabins: &'a Cabins,
    pub current: Option<Current>,
}

impl<'a> Surroundings<'a> {
    pub fn new(setting: &'a Setting, levels: &Levels, waves: &'a Waves, cabins: &'a Cabins) -> Self {
        let surfaces = setting.liquids.iter().enumerate().map(|(layer, liquid)| {
            let above = setting.liquids.get(layer + 1).map_or(setting.air.fluid(), |above| above.fluid());
            Surface {
                plane: Plane::level(levels.tops()[layer]),
                jump: liquid.fluid().plus(above, -1.0),
                layer,
            }
        });
        let flat = Bath::of(surfaces, levels.crowding());
        Self { setting, level: levels.level(), flat, waves, cabins, current: None }
    }

    /// `None` if a shape that may move by `travel` stays clear of the waves.
    #[inline]
    fn footprint(&self, place: &Placement, shape: &Shape, travel: f64) -> Option<Footprint> {
        let clearance = place.centre.y - self.level - shape.size().length() - travel;
        let spot = glam::DVec2::new(place.centre.x, place.centre.z);
        if self.flat.count == 0 || clearance > 0.0 && clearance > self.waves.height_at(spot).abs() {
            return None;
        }
        Footprint::new(self.waves, self.level, place.centre, &place.turn, shape)
    }

    /// The tank's layers around a shape.
    #[inline]
    fn tank_bath(&self, place: &Placement, shape: &Shape, footprint: Option<&Footprint>) -> Bath {
        let mut bath = self.flat;
        if bath.count == 0 {
            return bath;
        }
        if let Some(footprint) = footprint {
            bath.surfaces[bath.count - 1].plane = footprint.surface(self.level);
        }
        let reaches_down = |_: &Current| place.centre.y - shape.size().length() / 2.0 < self.level;
        if let Some(current) = self.current.filter(reaches_down) {
            bath.flow = current.velocity
                * (-place.centre.distance_squared(current.at) / current.radius.powi(2)).exp();
        }
        bath
    }
}

impl Body {
    /// Finds what each part lies in for a step of `time`.
    pub(super) fn bathe(&mut self, around: &Surroundings, time: f64) {
        let travel = self.travel(self.motion, time);
        for (index, part) in self.build.design.parts.iter().enumerate() {
            let place = self.placement(index, self.pose);
            let cabin = around.cabins.around(self, index, &place);
            let mut footprint = None;
            let bath = match around.cabins.shelter(cabin) {
                Some(shelter) => shelter.bath(place.centre),
                None if around.setting.is_over_floor(place.centre) => {
                    footprint = self.immersions[index]
                        .footprint
                        .or_else(|| around.footprint(&place, &part.shape, travel));
                    around.tank_bath(&place, &part.shape, footprint.as_ref())
                }
                None => Bath::default(),
            };
            self.immersions[index] = Immersion { bath, footprint, cabin, ..Immersion::default() };
        }
    }

    /// The furthest that any point moves in `time`.
    pub(super) fn travel(&self, motion: super::pose::Twist, time: f64) -> f64 {
        (motion.linear.length() + motion.angular.length() * self.build.reach) * time
    }

    /// What a part displaces below a plane, about the centre of mass: itself and the hollows that aren't awash.
    /// Inlined, it skips the second moments for callers that don't read them.
    #[inline(always)]
    pub(super) fn cut_part(&self, part: usize, place: &Placement, plane: Plane) -> Cut {
        let (plane, design) = (place.localise(plane), self.design());
        let mut cut = design.parts[part].shape.cut_enclosed(plane);
        if cut.volume <= 0.0 {
            return Cut::EMPTY;
        }
        for hold in self.holds_of(part).iter().filter(|hold| hold.awash) {
            cut = cut - hold.hollow(design).cut(plane);
        }
        cut.moved(&place.turn, place.arm)
    }

    /// The cuts of all parts by all their surfaces at `pose`, each weighed by its jump in density.
    pub(super) fn displacement_at(&self, pose: Pose) -> Cut {
        let mut displaced = Cut::EMPTY;
        for (part, immersion) in self.immersions.iter().enumerate() {
            let place = self.placement(part, pose);
            for surface in immersion.bath.surfaces() {
                displaced += self.cut_part(part, &place, surface.plane) * surface.jump.density;
            }
        }
        displaced
    }

    /// Cuts the parts again by the surfaces that they had, and notes what changed.
    pub(super) fn recut(&mut self) {
        let centre = self.centre_of_mass();
        for part in 0..self.immersions.len() {
            let place = self.placement(part, self.pose);
            let before = (self.immersions[part].top().volume, self.immersions[part].moment);
            for surface in 0..self.immersions[part].bath.count {
                let cut = self.cut_part(part, &place, self.immersions[part].bath.surfaces[surface].plane);
                self.immersions[part].record(surface, &cut, centre);
            }
            let after = &mut self.immersions[part];
            after.swept = (after.top().volume - before.0, after.moment - before.1);
        }
    }
}
