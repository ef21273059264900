//! The `[orbit]` table of a scene: built into a world, and described back from one.

mod belt;
pub mod epoch;
pub mod import;
mod section;
pub mod solar_system;

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::path::Path;

use section::BodyEntry;
pub use section::Section;

use super::{SceneError, SceneWorld, Source, WorldKind};
use crate::sim::orbit::{Body, Command, GRAVITY_CONSTANT, NewBody, OrbitWorld, Setup};
use crate::sim::{Refusal, Stepping, World};

/// By default the innermost planet goes round in this many frames.
const FRAMES_PER_ORBIT: f64 = 360.0;

/// What an import needs to know about the scene that it goes into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub gravity_constant: f64,
    pub solar_system: bool,
    /// The Julian date (TDB) of time 0, if the scene states one.
    pub epoch: Option<f64>,
    /// The scene's time at its start.
    pub time: f64,
}

impl SceneWorld for OrbitWorld {
    const KIND: WorldKind = WorldKind::Orbit;
    type Section = Section;

    fn build(section: Section, source: &Source) -> Result<Self, SceneError> {
        let refused = |refusal: Refusal| source.error(refusal);
        let stepping = Stepping::default()
            .with(section.method, section.substeps, section.frame_time)
            .map_err(refused)?;
        let setting = section.setting().map_err(refused)?;
        let Setting { gravity_constant, time, .. } = setting;
        let imported = import::read(&section.import, &setting, source)?;
        let mut world =
            Self::new(Setup { gravity_constant, epoch: imported.epoch, time }).map_err(refused)?;

        let mut bodies = imported.bodies;
        if section.solar_system {
            let epoch = imported.epoch.ok_or_else(|| {
                source.error(
                    "solar_system needs a date; add one, such as epoch = \"2030-01-01\" or epoch = \"today\"",
                )
            })?;
            bodies.splice(..0, solar_system::bodies_at(epoch::after(epoch, time)).map_err(refused)?);
        }
        add_entries(&mut bodies, &section.body, gravity_constant, source)?;
        world.spawn(&bodies).map_err(refused)?;
        drop(bodies);
        for belt in &section.belt {
            let bodies = belt.bodies(&world);
            bodies
                .and_then(|bodies| world.spawn(&bodies))
                .map_err(|refusal| source.error(format_args!("belt \"{}\": {refusal}", belt.name)))?;
        }

        let frame_time = section.frame_time.or_else(|| usual_frame_time(&world));
        world.set_stepping(stepping.with(None, None, frame_time).map_err(refused)?);
        let ghosts = world.apply(&Command::SetGhosts(section.ghosts));
        ghosts.map_err(|refusal| source.error(format_args!("ghosts: {refusal}")))?;
        Ok(world)
    }

    fn describe(&self, _folder: &Path) -> impl Iterator<Item = Section> {
        const BODIES_A_PIECE: usize = 1000;
        let stepping = self.stepping();
        let settings = Section {
            gravity_constant: Some(self.gravity_constant()).filter(|&own| own != GRAVITY_CONSTANT),
            method: Some(stepping.method()),
            substeps: Some(stepping.substeps()),
            frame_time: Some(stepping.frame_time()),
            epoch: self.epoch().map(|epoch| epoch::format(epoch).into()),
            time: self.time(),
            ghosts: self.ghost_substeps().to_vec(),
            ..Section::default()
        };
        let mut entries = self.bodies().map(|body| BodyEntry::of(body, self.time()));
        let pieces = std::iter::repeat_with(move || Section {
            body: entries.by_ref().take(BODIES_A_PIECE).collect(),
            ..Section::default()
        });
        std::iter::once(settings).chain(pieces.take_while(|piece| !piece.body.is_empty()))
    }
}

impl Section {
    fn setting(&self) -> Result<Setting, Refusal> {
        let written =
            self.epoch.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), String::from));
        let epoch = written.map(|text| epoch::parse(&text)).transpose();
        let epoch = epoch.map_err(|refusal| Refusal(format!("epoch: {refusal}")))?;
        let gravity_constant = self.gravity_constant.unwrap_or(GRAVITY_CONSTANT);
        let is_si = OrbitWorld::new(Setup { gravity_constant, epoch, time: self.time })?.is_si();
        if self.solar_system && gravity_constant != GRAVITY_CONSTANT || epoch.is_some() && !is_si {
            let key = if self.solar_system { "solar_system" } else { "epoch" };
            return Err(Refusal(format!("{key} needs SI units; remove it, or remove gravity_constant")));
        }
        Ok(Setting { gravity_constant, solar_system: self.solar_system, epoch, time: self.time })
    }
}

/// Appends the scene's own bodies, each moved by the one that it is `relative_to`.
fn add_entries(
    bodies: &mut Vec<NewBody>,
    entries: &[BodyEntry],
    gravity_constant: f64,
    source: &Source,
) -> Result<(), SceneError> {
    if entries.is_empty() {
        return Ok(());
    }
    let first = bodies.len();
    let mut indices: HashMap<_, _> =
        bodies.iter().map(|body| body.name.clone()).zip(0..first).rev().collect();
    for entry in entries {
        if indices.insert(entry.name.clone(), bodies.len()).is_some() {
            return Err(source.body_error(&entry.name, "another body has this name; give each its own"));
        }
        bodies
            .push(entry.to_new(gravity_constant).map_err(|refusal| source.body_error(&entry.name, refusal))?);
    }
    let mut bases = vec![None; first];
    for entry in entries {
        let find = |name: &String| {
            let problem = format!("relative_to is \"{name}\", but no body has that name; check its spelling");
            indices.get(name.as_str()).copied().ok_or_else(|| source.body_error(&entry.name, problem))
        };
        bases.push(entry.relative_to.as_ref().map(find).transpose()?);
    }
    for start in first..bodies.len() {
        // The chain of bodies down to one whose state is final, which is then worked back up.
        let (mut chain, mut index) = (Vec::new(), start);
        while let Some(base) = bases[index] {
            if chain.len() > entries.len() {
                let problem =
                    "its relative_to leads round in a circle; give one of those bodies a position of its own";
                return Err(source.body_error(&bodies[start].name, problem));
            }
            chain.push((index, base));
            index = base;
        }
        for (index, base) in chain.into_iter().rev() {
            let mut origin = bodies[base].state;
            origin.velocity *= f64::from(!bodies[base].fixed);
            bodies[index].state = bodies[index].state + origin;
            bases[index] = None;
        }
    }
    Ok(())
}

/// From the body nearest the sun: one with mass, if there is any.
fn usual_frame_time(world: &OrbitWorld) -> Option<f64> {
    let sun = world.sun()?;
    let period = |body: Body| {
        let distance = body.state.position.distance(sun.state.position);
        Some(TAU * (distance.powi(3) / (world.gravity_constant() * (sun.mass + body.mass))).sqrt())
            .filter(|period| (period / FRAMES_PER_ORBIT).is_normal())
    };
    let shortest = world.massive_bodies().filter_map(period).reduce(f64::min);
    Some(shortest.or_else(|| world.probes().filter_map(period).reduce(f64::min))? / FRAMES_PER_ORBIT)
}
