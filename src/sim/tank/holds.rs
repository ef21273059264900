//! What open hollows hold: their own liquid, and other bodies.

use glam::DVec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use serde::{Deserialize, Serialize};

use super::bath::{Bath, Placement, Surface, Wet};
use super::levels::crowding;
use super::limits::{self, MAX_LAYERS};
use super::media::Fluid;
use super::pose::Twist;
use super::{Body, Design, Pose, Setting};
use crate::geometry::{OpenHollow, Plane, Shape};
use crate::sim::{BodyId, Refusal};

/// The liquid in one open hollow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flood {
    /// The liquid around it passes freely in and out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub awash: bool,
    /// Otherwise, the volume that it has taken from each layer, from the bottom up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub volumes: Vec<f64>,
}

/// The state of one open hollow.
#[derive(Clone, Debug, Default)]
pub struct Hold {
    pub part: usize,
    index: usize,
    /// An awash hollow is simply part of the liquid around it, and has none of its own.
    pub awash: bool,
    pub volumes: [f64; MAX_LAYERS],
    /// What other bodies displace of the liquid in it.
    pub cargo: Wet,
    pub pool: Option<Pool>,
    /// The liquid in it, whether its own or passing through, and that liquid's centre within the part.
    pub wet_volume: f64,
    pub wet_centre: DVec3,
}

/// The liquid that a hollow has of its own, well mixed.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    /// In the world, and above the part's centre.
    pub height: f64,
    pub offset: f64,
    area: f64,
    pub fluid: Fluid,
    /// The layer that most of it came from.
    pub layer: usize,
}

impl Hold {
    pub fn for_design(design: &Design, floods: Option<Vec<Flood>>) -> Result<Vec<Self>, Refusal> {
        let of_part = |part: usize| {
            (0..design.parts[part].shape.hollows().len()).map(move |index| Self {
                part,
                index,
                ..Self::default()
            })
        };
        let mut holds: Vec<Self> = (0..design.parts.len()).flat_map(of_part).collect();
        let Some(floods) = floods else { return Ok(holds) };
        if floods.len() != holds.len() {
            let (given, needed) = (floods.len(), holds.len());
            return Err(Refusal(format!(
                "flood has {given} entries for {needed} open hollows; give one for each"
            )));
        }
        for (hold, flood) in holds.iter_mut().zip(floods) {
            limits::check_count("flood volumes", flood.volumes.len(), MAX_LAYERS)?;
            // More than fits runs over the rim.
            flood.volumes.iter().try_for_each(|&volume| limits::VOLUME.check("a flood volume", volume))?;
            hold.awash = flood.awash;
            if !flood.awash {
                hold.volumes[..flood.volumes.len()].copy_from_slice(&flood.volumes);
            }
        }
        Ok(holds)
    }

    pub fn flood(&self) -> Flood {
        let layers = self.volumes.iter().rposition(|&volume| volume > 0.0).map_or(0, |last| last + 1);
        Flood { awash: self.awash, volumes: self.volumes[..layers].to_vec() }
    }

    pub fn hollow<'a>(&self, design: &'a Design) -> &'a OpenHollow {
        &design.parts[self.part].shape.hollows()[self.index]
    }

    pub fn volume(&self) -> f64 {
        self.volumes.iter().sum()
    }

    /// The space below its pool's surface: the liquid, and what cargo displaces of that.
    pub fn pool_volume(&self) -> f64 {
        self.volume() + if self.pool.is_some() { self.cargo.volume } else { 0.0 }
    }

    /// Lets the liquid in it find its level. `outside` is the surface around it, in the world.
    pub fn level(&mut self, design: &Design, place: &Placement, outside: Option<Plane>, setting: &Setting) {
        let (hollow, volume) = (self.hollow(design), self.volume());
        let guess = self.pool.take().map_or(0.0, |pool| pool.offset);
        self.wet_volume = volume;
        if let Some(outside) = outside.filter(|_| self.awash) {
            let cut = hollow.cut(place.localise(outside));
            self.wet_volume = (cut.volume - self.cargo.volume).max(0.0);
            self.wet_centre = cut.centre().unwrap_or_default();
        } else if volume > 0.0 {
            let up = place.turn.row(1);
            let offset = hollow.fill_to(volume + self.cargo.volume, up, guess);
            let cut = hollow.cut(Plane { normal: up, offset });
            self.wet_centre = cut.centre().unwrap_or(self.wet_centre);
            let layers = setting.liquids.iter().zip(self.volumes);
            let fluid =
                layers.fold(Fluid::default(), |mix, (liquid, held)| mix.plus(liquid.fluid(), held / volume));
            let layer = DVec3::from(self.volumes).max_position();
            self.pool = Some(Pool { height: place.centre.y + offset, offset, area: cut.area, fluid, layer });
        }
    }
}

/// An open hollow as other parts find it during one substep.
pub struct Cabin {
    /// Indices into the world's bodies, and into that body's holds.
    pub body: usize,
    pub hold: usize,
    owner: (BodyId, usize),
    shape: Shape,
    index: usize,
    pose: Pose,
    pub awash: bool,
    /// The smallest cabin that this one is in.
    pub within: Option<usize>,
    inside: Bath,
    motion: (Twist, DVec3),
}

impl Cabin {
    fn hollow(&self) -> &OpenHollow {
        &self.shape.hollows()[self.index]
    }

    /// The air and liquid in a hull move with it.
    pub fn bath(&self, point: DVec3) -> Bath {
        let (mut bath, (motion, centre)) = (self.inside, self.motion);
        bath.flow = motion.at(point - centre);
        bath
    }

    /// Whether a part's centre, or its foot, is in the hollow.
    fn takes(&self, shape: &Shape, place: &Placement) -> bool {
        let opening = self.pose.rotation * self.hollow().opening().normalize_or(DVec3::Y);
        let foot = || place.centre + opening * (0.8 * shape.lowest(place.turn.mul_transpose_vec3(opening)));
        let holds = |point: DVec3| self.hollow().contains(self.pose.to_local(point));
        holds(place.centre) || holds(foot())
    }
}

/// All open hollows, searchable by place.
#[derive(Default)]
pub struct Cabins {
    pub all: Vec<Cabin>,
    tree: Bvh,
}

impl Cabins {
    pub fn survey(bodies: &[Body], setting: &Setting) -> Self {
        let mut all = Vec::new();
        for (number, body) in bodies.iter().enumerate() {
            all.extend(body.holds.iter().enumerate().map(|(index, hold)| {
                let part = &body.parts()[hold.part];
                let inside = hold.pool.map_or_else(Bath::default, |pool| {
                    let jump = pool.fluid.plus(setting.air.fluid(), -1.0);
                    let surface = Surface { plane: Plane::level(pool.height), jump, layer: pool.layer };
                    Bath::of([surface], crowding(hold.cargo.area, pool.area))
                });
                Cabin {
                    body: number,
                    hold: index,
                    owner: (body.id, hold.part),
                    shape: part.shape.clone(),
                    index: hold.index,
                    pose: body.pose.then(part.pose),
                    awash: hold.awash,
                    within: None,
                    inside,
                    motion: (body.motion, body.centre_of_mass()),
                }
            }));
        }
        let bounds = all.iter().map(|cabin| bounds_of(cabin.pose.position, &cabin.shape)).enumerate();
        let mut cabins = Self { tree: Bvh::from_iter(BvhBuildStrategy::Binned, bounds), all };
        for index in 0..cabins.all.len() {
            let (body, part) = (&bodies[cabins.all[index].body], cabins.all[index].owner.1);
            cabins.all[index].within = cabins.around(body, part, &body.placement(part, body.pose));
        }
        cabins
    }

    /// The smallest cabin that a part is in. Only a larger hollow can hold a part that has one itself.
    pub fn around(&self, body: &Body, part: usize, place: &Placement) -> Option<usize> {
        if self.all.is_empty() {
            return None;
        }
        let shape = &body.parts()[part].shape;
        let own_room = shape.hollows().iter().map(OpenHollow::volume).fold(0.0, f64::max);
        let room = |index: &usize| self.all[*index].hollow().volume();
        self.tree
            .intersect_aabb(&bounds_of(place.centre, shape))
            .map(|index| index as usize)
            .filter(|index| room(index) > own_room && self.all[*index].owner != (body.id, part))
            .filter(|&index| self.all[index].takes(shape, place))
            .min_by(|a, b| room(a).total_cmp(&room(b)))
    }

    /// A cabin and those around it, from the inside out.
    pub fn outward(&self, first: Option<usize>) -> impl Iterator<Item = &Cabin> {
        std::iter::successors(first, |&index| self.all[index].within).map(|index| &self.all[index])
    }

    /// The first of those that keeps the outside liquid out.
    pub fn shelter(&self, first: Option<usize>) -> Option<&Cabin> {
        self.outward(first).find(|cabin| !cabin.awash)
    }

    /// The highest cabin whose opening a stream from `spout` falls into.
    pub fn below(&self, spout: DVec3, from: &Cabin) -> Option<&Cabin> {
        let stream = Aabb::new(spout.with_y(0.0).as_vec3(), spout.as_vec3());
        let catches = |cabin: &&Cabin| {
            let middle = cabin.pose.to_world(cabin.hollow().centre());
            let is_open = !cabin.awash && (cabin.pose.rotation * cabin.hollow().opening()).y > 0.0;
            is_open
                && middle.y < spout.y
                && cabin.hollow().contains(cabin.pose.to_local(spout.with_y(middle.y)))
        };
        let near = self.tree.intersect_aabb(&stream).map(|index| &self.all[index as usize]);
        near.filter(|cabin| cabin.owner != from.owner)
            .filter(catches)
            .max_by(|a, b| a.pose.position.y.total_cmp(&b.pose.position.y))
    }
}

fn bounds_of(centre: DVec3, shape: &Shape) -> Aabb {
    Aabb::from_half_extents(centre.as_vec3(), DVec3::splat(shape.size().length() / 2.0).as_vec3())
}
