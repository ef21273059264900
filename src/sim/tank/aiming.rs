//! Questions that the mouse asks: what is under it, and where would this throw go?

use glam::DVec3;
use rapier3d::geometry::Ray;

use super::bath::Surroundings;
use super::collider::narrowed;
use super::design::radius_of_ball;
use super::holds::Cabins;
use super::{Body, Command, Material, NewBody, TankWorld};
use crate::sim::BodyId;

/// An arc is followed for at most this many frames.
const ARC_FRAMES: usize = 360;

/// Where a ray meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub body: BodyId,
    pub point: DVec3,
    /// Points out of the body.
    pub normal: DVec3,
    /// Along the ray.
    pub distance: f64,
}

impl TankWorld {
    /// The first body along a ray. Glass and liquid don't stop it.
    pub fn pick(&self, origin: DVec3, direction: DVec3) -> Option<Hit> {
        let direction = direction.try_normalize()?;
        let hit = |body: &Body| {
            let to_centre = body.centre_of_mass() - origin;
            if to_centre.reject_from_normalized(direction).length() > body.reach() {
                return None;
            }
            // The cast starts near the body, where single precision is enough.
            let skipped = (to_centre.dot(direction) - 1.1 * body.reach()).max(0.0);
            let ray = Ray::new((origin + direction * skipped).as_vec3(), direction.as_vec3());
            let hit =
                body.build.collider.cast_ray_and_get_normal(&narrowed(body.pose), &ray, f32::MAX, true)?;
            let distance = skipped + f64::from(hit.time_of_impact);
            Some(Hit {
                body: body.id,
                point: origin + direction * distance,
                normal: hit.normal.as_dvec3(),
                distance,
            })
        };
        self.bodies.iter().filter_map(hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The command that sticks a fitting lump of ballast on the surface that was hit.
    pub fn ballast_for(&self, hit: &Hit) -> Option<Command> {
        let body = self.body(hit.body)?;
        let mass = 0.06 * super::REFERENCE_DENSITY * body.build.enclosed_volume;
        let centre = hit.point + hit.normal * (0.9 * radius_of_ball(mass / Material::Lead.density()));
        Some(Command::AddBallast { body: hit.body, at: body.pose.to_local(centre), mass })
    }

    /// The path that a spawned body's origin will take, a point a frame, until the body meets the liquid
    /// from above, the ground, the glass or a body where that is now. Empty if the spawn would be refused.
    pub fn throw_arc(&self, new: &NewBody) -> Vec<DVec3> {
        let Ok(mut body) = Body::new(self.next_id, new.clone(), &self.bodies) else { return Vec::new() };
        self.make_room(&mut body);
        let no_cabins = Cabins::default();
        let around = Surroundings::new(&self.setting, &self.levels, &self.waves, &no_cabins);
        let substeps = self.stepping.substeps().min(4);
        let time = self.stepping.frame_time().min(super::accurate::LONGEST_STEP) / f64::from(substeps);
        let is_wet =
            |body: &Body| self.setting.is_over_floor(body.centre_of_mass()) && self.draft(body) > 0.0;

        let (mut arc, mut was_wet) = (vec![body.pose.position], is_wet(&body));
        while arc.len() < ARC_FRAMES {
            for _ in 0..substeps {
                let plan = body.plan(&around, None, self.stepping.method(), time);
                body.fly(&plan, time);
            }
            if !body.pose.position.is_finite() {
                break;
            }
            arc.push(body.pose.position);
            let enters = !std::mem::replace(&mut was_wet, is_wet(&body)) && was_wet;
            if enters
                || body.extreme(DVec3::Y) <= 0.0
                || self.touches_glass(&body)
                || self.touches_a_body(&body)
            {
                break;
            }
        }
        arc
    }
}
