//! Edits to a running tank.

use std::sync::Arc;

use glam::{DQuat, DVec2, DVec3};

use super::bath::Current;
use super::design::{Build, radius_of_ball};
use super::limits::{self, Limit, MAX_BODIES};
use super::pose::check_rotation;
use super::{
    Body, Design, Grip, Liquid, Material, Matter, NewBody, Paddle, Part, Pose, Setting, TankWorld, Waves,
};
use crate::geometry::{Primitive, Shape};
use crate::sim::{BodyId, Method, Refusal, World};

#[derive(Clone, Debug)]
pub enum Command {
    /// Adds a body with the id [`TankWorld::next_id`]. It is moved clear of the glass, the ground and other
    /// bodies, and a name that is taken gets a number.
    Spawn(NewBody),
    Delete(BodyId),
    Rename {
        body: BodyId,
        name: String,
    },
    /// Scales the body evenly, keeping its materials, until its bounds' longest side is `size`.
    Resize {
        body: BodyId,
        size: f64,
    },
    /// These two change the parts that are of the same matter as the first, so ballast stays ballast.
    SetMaterial {
        body: BodyId,
        material: Material,
    },
    SetDensity {
        body: BodyId,
        density: f64,
    },
    /// Sticks on a ball of lead, centred at a point in the body's own coordinates. See [`super::Hit`].
    AddBallast {
        body: BodyId,
        at: DVec3,
        mass: f64,
    },
    /// Takes hold of a body at a point in the world. The hand also keeps it from turning.
    Grab {
        body: BodyId,
        at: DVec3,
    },
    MoveGrip {
        to: DVec3,
    },
    /// Tips what is held, about the world's axes.
    TurnGrip {
        by: DQuat,
    },
    /// Lets go. The body keeps its velocity, which makes a throw.
    Release,
    /// The layers are put in order, the densest at the bottom.
    SetLiquids(Vec<Liquid>),
    /// Depths are kept as far as they fit, and bodies in the tank stay in it.
    SetSize(DVec3),
    SetGravity(f64),
    SetAirDensity(f64),
    SetPaddle(Option<Paddle>),
    /// Draws a spoon through the surface between two `(x, z)` points, in one frame.
    Stir {
        from: DVec2,
        to: DVec2,
    },
    /// Starts ghosts of all bodies, stepped by the classic method at this substep count; `None` ends them.
    ShowGhosts(Option<u32>),
}

impl TankWorld {
    pub(super) fn obey(&mut self, command: &Command) -> Result<(), Refusal> {
        match *command {
            Command::Spawn(ref new) => self.spawn(new.clone()),
            Command::Delete(body) => self.delete(body),
            Command::Rename { body, ref name } => self.rename(body, name),
            Command::Resize { body, size } => self.resize(body, size),
            Command::SetMaterial { body, material } => self.remake(body, Matter::Material(material)),
            Command::SetDensity { body, density } => self.remake(body, Matter::Density(density)),
            Command::AddBallast { body, at, mass } => self.add_ballast(body, at, mass),
            Command::Grab { body, at } => self.grab(body, at),
            Command::MoveGrip { to } => {
                limits::POSITION.check_each("the grip's position", to)?;
                self.grip = self.grip.map(|grip| Grip { target: to, ..grip });
                Ok(())
            }
            Command::TurnGrip { by } => {
                check_rotation(by)?;
                self.grip = self.grip.map(|grip| Grip { rotation: (by * grip.rotation).normalize(), ..grip });
                Ok(())
            }
            Command::Release => {
                self.grip = None;
                Ok(())
            }
            Command::SetLiquids(ref liquids) => self.reset(|setting| {
                setting.liquids.clone_from(liquids);
                setting.liquids.sort_by(|a, b| b.density.total_cmp(&a.density));
            }),
            Command::SetSize(size) => self.set_size(size),
            Command::SetGravity(gravity) => self.reset(|setting| setting.gravity = gravity),
            Command::SetAirDensity(density) => self.reset(|setting| setting.air.density = density),
            Command::SetPaddle(paddle) => self.reset(|setting| setting.paddle = paddle),
            Command::Stir { from, to } => self.stir(from, to),
            Command::ShowGhosts(substeps) => self.show_ghosts(substeps),
        }
    }

    fn spawn(&mut self, new: NewBody) -> Result<(), Refusal> {
        limits::check_count("bodies", self.bodies.len() + 1, MAX_BODIES)?;
        limits::THROW_POSITION.check_each("position", new.pose.position)?;
        limits::THROW_VELOCITY.check_each("velocity", new.velocity)?;
        limits::THROW_SPIN.check_each("spin", new.spin)?;
        let has_floods = new.floods.is_some();
        let mut body = Body::new(self.next_id, new, &self.bodies)?;
        let free = self.free_volumes();
        if (0..free.len()).any(|layer| {
            body.holds.iter().map(|hold| hold.volumes[layer]).sum::<f64>() > free[layer].max(0.0)
        }) {
            return Err(Refusal("the body would hold more liquid than the tank has; spawn it dry".into()));
        }
        body.name = self.unused_name(&body.name).into();
        self.make_room(&mut body);
        self.admit(body);
        self.settle();
        if let Some(body) = self.bodies.last_mut().filter(|body| !has_floods && !body.holds.is_empty()) {
            body.flood_if_under();
            self.settle();
        }
        Ok(())
    }

    fn unused_name(&self, wanted: &str) -> String {
        let taken: rustc_hash::FxHashSet<&str> = self.bodies.iter().map(Body::name).collect();
        let stem: String = wanted.chars().take(limits::MAX_NAME_CHARS - 10).collect();
        let mut names =
            std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem} {number}")));
        names.find(|name| !taken.contains(name.as_str())).unwrap_or(stem.clone())
    }

    /// Liquid in a deleted hull falls where the hull was.
    pub(super) fn delete(&mut self, id: BodyId) -> Result<(), Refusal> {
        let body = self.bodies.remove(self.index_of(id)?);
        self.contacts.remove(&body);
        self.grip.take_if(|grip| grip.body == id);
        if !self.setting.is_over_floor(body.centre_of_mass()) {
            body.holds.iter().for_each(|hold| self.lose(hold.volumes));
        }
        self.settle();
        Ok(())
    }

    fn rename(&mut self, id: BodyId, name: &str) -> Result<(), Refusal> {
        let index = self.index_of(id)?;
        limits::check_name(name)?;
        if self.body_named(name).is_some_and(|other| other.id != id) {
            return Err(Refusal(format!("another body is named \"{name}\"; choose another name")));
        }
        self.bodies[index].name = name.into();
        Ok(())
    }

    fn resize(&mut self, id: BodyId, size: f64) -> Result<(), Refusal> {
        Limit::metres(crate::geometry::SHAPE_LENGTHS).check("size", size)?;
        let mut body = self.bodies[self.index_of(id)?].clone();
        let by = size / body.design().size().max_element();
        let centre = body.centre_of_mass();
        body.rebuild(body.design().scaled(by)?)?;
        body.pose.position += centre - body.centre_of_mass();
        for hold in &mut body.holds {
            hold.volumes = hold.volumes.map(|volume| volume * by.powi(3).min(1.0));
        }
        self.grip.take_if(|grip| grip.body == id);
        if by > 1.0 {
            self.make_room(&mut body);
        }
        self.replace(body)
    }

    fn remake(&mut self, id: BodyId, matter: Matter) -> Result<(), Refusal> {
        self.redesign(id, |design| {
            let main = design.parts[0].matter;
            for part in design.parts.iter_mut().filter(|part| part.matter == main) {
                part.matter = matter;
                part.colour.take_if(|_| matches!(matter, Matter::Material(_)));
            }
        })
    }

    fn add_ballast(&mut self, id: BodyId, at: DVec3, mass: f64) -> Result<(), Refusal> {
        limits::MASS.check("the ballast's mass", mass)?;
        let radius = radius_of_ball(mass / Material::Lead.density());
        // On a lever thousands of times the body's size, contacts are lost in rapier's rounding.
        let build = &self.bodies[self.index_of(id)?].build;
        if at.distance(build.centre) > 10.0 * (build.reach + radius) {
            return Err(Refusal("that is too far from the body; put the ballast on it".into()));
        }
        let ball = Shape::new(Primitive::Sphere { radius })?;
        let lump = Part { pose: Pose::at(at), ..Part::new(ball, Matter::Material(Material::Lead)) };
        self.redesign(id, |design| design.parts.push(lump))
    }

    fn redesign(&mut self, id: BodyId, edit: impl FnOnce(&mut Design)) -> Result<(), Refusal> {
        let mut body = self.bodies[self.index_of(id)?].clone();
        let mut design = body.design().clone();
        edit(&mut design);
        body.rebuild(design)?;
        // Ballast on an underside needs room above the ground.
        body.pose.position.y -= body.extreme(DVec3::Y).min(0.0);
        self.replace(body)
    }

    fn replace(&mut self, mut body: Body) -> Result<(), Refusal> {
        let index = self.index_of(body.id)?;
        self.contacts.remove(&body);
        self.contacts.insert(&mut body);
        self.bodies[index] = body;
        self.settle();
        Ok(())
    }

    fn grab(&mut self, id: BodyId, at: DVec3) -> Result<(), Refusal> {
        limits::POSITION.check_each("the grip's position", at)?;
        let pose = self.bodies[self.index_of(id)?].pose;
        self.grip = Some(Grip { body: id, local: pose.to_local(at), target: at, rotation: pose.rotation });
        Ok(())
    }

    /// Changes the setting. Hulls are emptied into the tank if what they hold is no longer there.
    fn reset(&mut self, edit: impl FnOnce(&mut Setting)) -> Result<(), Refusal> {
        let mut setting = self.setting.clone();
        edit(&mut setting);
        setting.check()?;
        let before = std::mem::replace(&mut self.setting, setting);
        if before.liquids.len() != self.setting.liquids.len() || self.check_floods().is_err() {
            self.bodies
                .iter_mut()
                .flat_map(|body| &mut body.holds)
                .for_each(|hold| hold.volumes = Default::default());
        }
        if before.size != self.setting.size {
            self.waves = Waves::new(&self.setting);
            self.contacts.surround(&self.setting);
            self.refit_bodies(&before);
        }
        self.settle();
        Ok(())
    }

    fn set_size(&mut self, size: DVec3) -> Result<(), Refusal> {
        limits::TANK_SIZE.check_each("the tank's size", size)?;
        self.reset(|setting| {
            let (mut room, half) = (size.y, DVec2::new(size.x, size.z) / 2.0);
            for liquid in &mut setting.liquids {
                liquid.depth = liquid.depth.min(room);
                room -= liquid.depth;
            }
            setting.gauges.iter_mut().for_each(|gauge| *gauge = gauge.clamp(-half, half));
            setting.paddle =
                setting.paddle.map(|paddle| Paddle { stroke: paddle.stroke.min(size.x / 4.0), ..paddle });
            setting.size = size;
        })
    }

    fn stir(&mut self, from: DVec2, to: DVec2) -> Result<(), Refusal> {
        let [from, to] = [from, to].map(|point| DVec3::new(point.x, self.level(), point.y));
        [from, to]
            .into_iter()
            .try_for_each(|point| limits::POSITION.check_each("the spoon's position", point))?;
        if !(self.setting.is_over_floor(from) && self.setting.is_over_floor(to))
            || self.setting.depth() <= 0.0
        {
            return Ok(());
        }
        let width = self.setting.floor_area().sqrt();
        let (spoon, fastest) = (0.035 * width, 0.5 * (super::STANDARD_GRAVITY * width).sqrt());
        if self.stepping.method() == Method::Accurate {
            let volume = 4.0 * spoon * spoon * spoon.min(self.level() / 2.0);
            self.waves.push(DVec2::new(from.x, from.z), -volume);
            self.waves.push(DVec2::new(to.x, to.z), volume);
        }
        let velocity = ((to - from) / self.stepping.frame_time()).clamp_length_max(fastest);
        let before = self.current.map_or(DVec3::ZERO, |current| current.velocity);
        self.current = Some(Current { at: to, velocity: before.lerp(velocity, 0.3), radius: 6.0 * spoon });
        Ok(())
    }

    fn show_ghosts(&mut self, substeps: Option<u32>) -> Result<(), Refusal> {
        let stepping = self.stepping.with(Some(Method::Classic), substeps, None)?;
        let mut ghosts = substeps.map(|_| Box::new(self.clone()));
        if let Some(ghosts) = &mut ghosts {
            ghosts.ghosts = None;
            ghosts.set_stepping(stepping);
            if !ghosts.is_affordable_as_ghosts() {
                return Err(Refusal(
                    "so many ghosts at so many substeps would stall the tank; use fewer substeps".into(),
                ));
            }
        }
        self.ghosts = ghosts;
        Ok(())
    }
}

impl Body {
    /// Takes on a design with the same open hollows.
    fn rebuild(&mut self, design: Design) -> Result<(), Refusal> {
        self.build = Arc::new(Build::new(design)?);
        self.immersions.resize_with(self.parts().len(), Default::default);
        self.contact = Default::default();
        Ok(())
    }
}
