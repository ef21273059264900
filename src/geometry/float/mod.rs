//! The float report: whether a model floats upright, and by what margin.

mod afloat;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::DVec3;
use rayon::prelude::*;

use super::{Hollow, Model, Plane};
use crate::progress::{Cancelled, Progress};
use afloat::{Afloat, Pose};

/// The righting lever is given at multiples of this many degrees.
const HEEL_STEP: u32 = 5;
/// A model that settles further than this from upright has rolled over, in degrees.
const ROLLED_OVER: f64 = 45.0;
/// One that settles further than this leans. Ballast must bring it nearer upright...
const LEANING: f64 = 10.0;
/// ...and give it a metacentric height of this share of its beam, so that it is not on a knife's edge.
const STIFFNESS_MARGIN: f64 = 0.02;

/// What a model weighs and what it is put in. Points are in the model's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct Loading {
    pub mass: f64,
    pub centre_of_mass: DVec3,
    pub ballast: Vec<Ballast>,
    pub liquid_density: f64,
}

/// A lump of lead fixed to the outside of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ballast {
    pub mass: f64,
    pub at: DVec3,
}

impl Ballast {
    pub const DENSITY: f64 = 11_340.0;
}

impl Loading {
    /// A model made of one material.
    pub fn of_density(model: &Model, density: f64, liquid_density: f64) -> Self {
        let weighing = model.weighing();
        Self {
            mass: density * weighing.volume,
            centre_of_mass: weighing.centre(),
            ballast: Vec::new(),
            liquid_density,
        }
    }

    pub fn with(&self, lump: Ballast) -> Self {
        Self { ballast: [&self.ballast[..], &[lump]].concat(), ..*self }
    }

    fn total_mass(&self) -> f64 {
        self.mass + self.ballast.iter().map(|lump| lump.mass).sum::<f64>()
    }

    fn total_centre(&self) -> DVec3 {
        let moment: DVec3 = self.ballast.iter().map(|lump| (lump.at - self.centre_of_mass) * lump.mass).sum();
        self.centre_of_mass + moment / self.total_mass()
    }
}

/// What happens to a model that is set down upright.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Sinks,
    /// It weighs just what it displaces when it is under.
    Hovers,
    FloatsUpright,
    RollsOver,
    /// It would float if it were held upright, but tips until liquid comes in.
    FloodsAndSinks,
}

/// In SI units and degrees. The weight of air is neglected.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatReport {
    pub verdict: Verdict,
    /// Of material.
    pub volume: f64,
    pub mass: f64,
    /// The volume of liquid that it displaces. This and the next three hold at no heel and free trim.
    pub displacement: f64,
    /// The depth of its lowest point.
    pub draft: f64,
    /// The height of the lowest rim of a dry hollow or, without one, of its highest point.
    pub freeboard: f64,
    pub metacentric_height: f64,
    /// The surface in the model's coordinates, at no heel; `None` if it is under.
    pub waterline: Option<Plane>,
    /// How far from upright it ends up.
    pub rest_tilt: f64,
    /// The least heel, to either side, at which a rim dips; `None` if none ever does.
    pub flooding_angle: Option<f64>,
    /// The mass that it can take on, without tilting, before it goes under.
    pub spare_load: f64,
    /// Pairs of heel and lever, from 0 to 180 degrees toward its weaker side. A positive lever rights it.
    pub righting_lever: Vec<[f64; 2]>,
    /// For a model that doesn't stay upright, the least ballast at the keel that would right it.
    pub ballast: Option<Ballast>,
}

impl FloatReport {
    pub fn new(model: &Model, loading: &Loading, progress: &Progress) -> Result<Self, Cancelled> {
        let afloat = Afloat::new(model, loading);
        let upright = afloat.heeled(0.0, &afloat.all_hollows());
        let (verdict, rest_tilt) = judge(&afloat, &upright);
        let up = upright.up();
        let height = -model.lowest(-up) - model.lowest(up);
        let draft = if upright.sunk { height } else { upright.surface.offset - model.lowest(up) };
        let rims = upright.dry.iter().map(|hollow| upright.clearance(hollow));
        let spare_load = spare_volume(&afloat, &upright) * loading.liquid_density;
        let tips = needs_righting(verdict, rest_tilt);
        let (righting_lever, ballast) = rayon::join(
            || righting_levers(&afloat, &upright, progress),
            || if tips { righting_ballast(model, loading, spare_load, progress) } else { Ok(None) },
        );
        Ok(Self {
            verdict,
            volume: model.volume(),
            mass: loading.total_mass(),
            displacement: upright.displaced.volume,
            draft,
            freeboard: rims.reduce(f64::min).unwrap_or(height - draft),
            metacentric_height: upright.stiffness(afloat.across()),
            waterline: (!upright.sunk).then_some(upright.surface),
            rest_tilt,
            flooding_angle: flooding_angle(&afloat, &upright, progress)?,
            spare_load,
            righting_lever: righting_lever?,
            ballast: ballast?,
        })
    }

    /// The report of a model of the same density that is `by` times as long.
    pub fn scaled(self, by: f64) -> Self {
        let bulk = by.powi(3);
        Self {
            volume: self.volume * bulk,
            mass: self.mass * bulk,
            displacement: self.displacement * bulk,
            draft: self.draft * by,
            freeboard: self.freeboard * by,
            metacentric_height: self.metacentric_height * by,
            waterline: self.waterline.map(|surface| Plane { offset: surface.offset * by, ..surface }),
            spare_load: self.spare_load * bulk,
            righting_lever: self.righting_lever.iter().map(|&[heel, lever]| [heel, lever * by]).collect(),
            ballast: self.ballast.map(|lump| Ballast { mass: lump.mass * bulk, at: lump.at * by }),
            ..self
        }
    }

    pub fn floats(&self) -> bool {
        matches!(self.verdict, Verdict::FloatsUpright | Verdict::RollsOver)
    }

    /// Whether it rolls over or leans.
    pub fn needs_righting(&self) -> bool {
        needs_righting(self.verdict, self.rest_tilt)
    }

    /// The verdict as a sentence.
    pub fn headline(&self) -> String {
        let tilt = self.rest_tilt;
        match self.verdict {
            Verdict::Sinks => "It sinks.".into(),
            Verdict::Hovers => "It hovers under the surface.".into(),
            Verdict::FloatsUpright if tilt >= LEANING => format!("It floats, but leans by {tilt:.0}°."),
            Verdict::FloatsUpright if self.flooding_angle == Some(0.0) => {
                "It floats upright, but swamped.".into()
            }
            Verdict::FloatsUpright if tilt < 0.5 => "It floats upright.".into(),
            Verdict::FloatsUpright => format!("It floats upright, tilted by {tilt:.1}°."),
            Verdict::RollsOver => format!("It floats, but rolls over to {tilt:.0}°."),
            Verdict::FloodsAndSinks => "It rolls over, floods and sinks.".into(),
        }
    }
}

fn needs_righting(verdict: Verdict, tilt: f64) -> bool {
    match verdict {
        Verdict::Sinks | Verdict::Hovers => false,
        Verdict::FloatsUpright => tilt >= LEANING,
        Verdict::RollsOver | Verdict::FloodsAndSinks => true,
    }
}

/// The verdict, and the tilt at rest in degrees.
fn judge(afloat: &Afloat, upright: &Pose) -> (Verdict, f64) {
    let rest = afloat.rest(upright);
    let up = rest.up();
    let tilt = up.x.hypot(up.z).atan2(up.y).to_degrees();
    let verdict = match (upright.sunk, rest.sunk) {
        (true, _) if upright.displaced.volume > afloat.needed * (1.0 - 1e-6) => Verdict::Hovers,
        (true, _) => Verdict::Sinks,
        (false, true) => Verdict::FloodsAndSinks,
        _ if least_stiffness(afloat, upright) >= -afloat.noise && tilt < ROLLED_OVER => {
            Verdict::FloatsUpright
        }
        _ => Verdict::RollsOver,
    };
    (verdict, tilt)
}

fn least_stiffness(afloat: &Afloat, pose: &Pose) -> f64 {
    pose.stiffness(pose.principal_directions(afloat.across())[0])
}

fn righting_levers(afloat: &Afloat, upright: &Pose, progress: &Progress) -> Result<Vec<[f64; 2]>, Cancelled> {
    let side = if upright.b_to_g.dot(afloat.across()) > afloat.noise { -1.0 } else { 1.0 };
    let done = AtomicU32::new(0);
    let lever = |step: u32| {
        let degrees = f64::from(step * HEEL_STEP);
        let heel = side * degrees.to_radians();
        let lever = side * afloat.heeled(heel, &upright.dry).b_to_g.dot(afloat.heeling_direction(heel));
        progress
            .report(done.fetch_add(1, Relaxed) as f32 * HEEL_STEP as f32 / 200.0)
            .map(|()| [degrees, lever])
    };
    (0..=180 / HEEL_STEP).into_par_iter().map(lever).collect()
}

fn flooding_angle(afloat: &Afloat, upright: &Pose, progress: &Progress) -> Result<Option<f64>, Cancelled> {
    if upright.dry.is_empty() {
        return Ok((!afloat.model.hollows().is_empty()).then_some(0.0));
    }
    let floods = |degrees: f64| {
        let dips = |heel: f64| afloat.heeled_intact(heel.to_radians(), &upright.dry).takes_in_liquid();
        progress.check().map(|()| dips(degrees) || dips(-degrees))
    };
    first_where(180.0, 180 / HEEL_STEP, floods)
}

/// How much more it can displace: down to whichever rim leaves most, or until it is under.
fn spare_volume(afloat: &Afloat, upright: &Pose) -> f64 {
    let up = upright.up();
    let rim = |hollow: &Hollow| hollow.lowest_rim(up).dot(up);
    let down_to = |offset: f64| {
        let dry: Vec<&Hollow> = upright.dry.iter().copied().filter(|hollow| rim(hollow) >= offset).collect();
        afloat.displaced(Plane { normal: up, offset }, &dry).volume - afloat.needed
    };
    let levels = upright.dry.iter().map(|hollow| rim(hollow)).chain([afloat.model.size().length()]);
    levels.map(down_to).fold(0.0, f64::max)
}

fn righting_ballast(
    model: &Model,
    loading: &Loading,
    spare_load: f64,
    progress: &Progress,
) -> Result<Option<Ballast>, Cancelled> {
    if loading.liquid_density >= Ballast::DENSITY {
        return Ok(None);
    }
    let most = spare_load / (1.0 - loading.liquid_density / Ballast::DENSITY);
    let level = Afloat::new(model, loading);
    let beam = -model.lowest(level.across()) - model.lowest(-level.across());
    // Placed so that the new centre of mass is over the centre of buoyancy, as far as the keel reaches.
    let placed = |mass: f64| {
        let lump = |at| Ballast { mass, at: model.keel_at(at) };
        let unplaced = loading.with(lump(loading.centre_of_mass));
        let afloat = Afloat::new(model, &unplaced);
        let balanced = loading.centre_of_mass - afloat.level().b_to_g * (unplaced.total_mass() / mass);
        lump(balanced.clamp(-0.4 * model.size(), 0.4 * model.size()))
    };
    let rights = |mass: f64| {
        progress.check()?;
        let afloat = Afloat::new(model, &loading.with(placed(mass)));
        let is_stiff = |pose: &Pose| !pose.sunk && least_stiffness(&afloat, pose) >= STIFFNESS_MARGIN * beam;
        let stays = || {
            let upright = afloat.heeled(0.0, &afloat.all_hollows());
            is_stiff(&upright)
                && matches!(judge(&afloat, &upright), (Verdict::FloatsUpright, tilt) if tilt < LEANING)
        };
        Ok(is_stiff(&afloat.level()) && stays())
    };
    Ok(if most > 0.0 { first_where(most, 32, rights)?.map(placed) } else { None })
}

/// The least value above 0 and up to `end` for which a test holds: found in so many steps, then by halving.
fn first_where(
    end: f64,
    steps: u32,
    holds: impl Fn(f64) -> Result<bool, Cancelled>,
) -> Result<Option<f64>, Cancelled> {
    let stride = end / f64::from(steps);
    for step in 1..=steps {
        let (mut low, mut high) = (stride * f64::from(step - 1), stride * f64::from(step));
        if holds(high)? {
            for _ in 0..8 {
                let middle = 0.5 * (low + high);
                *(if holds(middle)? { &mut high } else { &mut low }) = middle;
            }
            return Ok(Some(high));
        }
    }
    Ok(None)
}
