//! The edits to an orbit world.

use std::sync::Arc;

use glam::DVec3;

use super::admission::about;
use super::body::{Label, check_vector};
use super::burn::Plan;
use super::passes::Passes;
use super::swarm::{Probe, Swarm};
use super::system::Member;
use super::{Body, Burn, DeltaV, Look, NewBody, OrbitWorld};
use crate::sim::{BodyId, Refusal};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Adds all of these or none. They get the ids from [`OrbitWorld::next_id`] on, and a number after any
    /// name that is taken.
    Spawn(Arc<[NewBody]>),
    Delete(BodyId),
    /// Deletes every body that has no mass and is not fixed.
    DeleteProbes,
    Edit(BodyId, Box<Edit>),
    /// Replaces the burns that a body has yet to make.
    SetBurns(BodyId, Vec<Burn>),
    /// A burn, now.
    Thrust(BodyId, DeltaV),
    /// Starts a [`super::Ghost`] for each of these substep counts, in place of any others.
    SetGhosts(Vec<u32>),
}

impl Command {
    pub fn spawn(body: NewBody) -> Self {
        Self::Spawn([body].into())
    }

    pub fn edit(id: BodyId, edit: Edit) -> Self {
        Self::Edit(id, Box::new(edit))
    }
}

/// The values to change in a body; `None` keeps one as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub name: Option<Arc<str>>,
    pub mass: Option<f64>,
    pub radius: Option<f64>,
    pub fixed: Option<bool>,
    pub position: Option<DVec3>,
    pub velocity: Option<DVec3>,
    pub look: Option<Look>,
}

impl Edit {
    fn apply(&self, body: &mut NewBody) {
        body.name = self.name.clone().unwrap_or_else(|| body.name.clone());
        body.mass = self.mass.unwrap_or(body.mass);
        body.radius = self.radius.unwrap_or(body.radius);
        body.fixed = self.fixed.unwrap_or(body.fixed);
        body.state.position = self.position.unwrap_or(body.state.position);
        body.state.velocity = self.velocity.unwrap_or(body.state.velocity);
        if let Some(Look { kind, colour, surface }) = self.look {
            (body.kind, body.colour, body.surface) = (Some(kind), colour, surface);
        }
    }
}

impl OrbitWorld {
    pub(super) fn carry_out(&mut self, command: &Command) -> Result<(), Refusal> {
        match command {
            Command::Spawn(bodies) => self.spawn(bodies)?,
            &Command::Delete(id) => {
                self.existing(id)?;
                self.delete(id);
            }
            Command::DeleteProbes => self.change(false, |world| {
                world.swarm = Swarm::default();
                world.trails.0.retain(|&id, _| world.system.index_of(id).is_some());
            }),
            Command::Edit(id, edit) => self.rewrite(*id, |body| edit.apply(body))?,
            Command::SetBurns(id, burns) => self.rewrite(*id, |body| body.burns.clone_from(burns))?,
            &Command::Thrust(id, delta_v) => self.thrust(id, delta_v)?,
            Command::SetGhosts(substeps) => self.choose_ghosts(substeps)?,
        }
        self.restart_ghosts();
        Ok(())
    }

    pub(super) fn existing(&self, id: BodyId) -> Result<Body<'_>, Refusal> {
        self.body(id).ok_or_else(|| Refusal("that body is no longer there; choose another".into()))
    }

    /// Makes a change. One to the probes alone leaves every other body's course as it is, to the bit.
    fn change(&mut self, is_to_massive: bool, change: impl FnOnce(&mut Self)) {
        if is_to_massive {
            return self.disturb(change);
        }
        if self.drift_is_of_probes() {
            self.close_ledger();
        }
        change(self);
    }

    /// What [`Command::Spawn`] does.
    pub fn spawn(&mut self, bodies: &[NewBody]) -> Result<(), Refusal> {
        let massive = bodies.iter().filter(|body| body.is_massive()).count();
        self.check_room(massive as isize, (bodies.len() - massive) as isize)?;
        if u32::try_from(bodies.len()).ok().and_then(|count| self.next_id.checked_add(count)).is_none() {
            return Err(Refusal("this world has used up its ids; save it and open it again".into()));
        }
        self.check_bodies(bodies, None)?;
        let (names, first_id) = (self.unique_names(bodies), self.next_id);
        let heaviest = self.heaviest_with(bodies);
        self.change(massive > 0, |world| {
            for (body, name) in bodies.iter().zip(names) {
                world.insert(BodyId(world.next_id), body, name, heaviest, Passes::default());
                world.next_id += 1;
            }
        });
        self.welcome((first_id..self.next_id).map(BodyId));
        Ok(())
    }

    pub(super) fn delete(&mut self, id: BodyId) {
        self.change(self.system.index_of(id).is_some(), |world| drop(world.take_out(id)));
        self.trails.0.remove(&id);
    }

    fn thrust(&mut self, id: BodyId, delta_v: DeltaV) -> Result<(), Refusal> {
        let body = self.existing(id)?;
        if body.fixed {
            return Err(about(body.name, Refusal("it is fixed; let it move first".into())));
        }
        check_vector("the thrust", delta_v.components())?;
        let change = delta_v.to_vector(self.orbit_state(id).unwrap_or_default());
        self.rewrite(id, |body| {
            body.state.velocity += change;
            body.delta_v_spent += delta_v.magnitude();
        })
    }

    /// Replaces a body by a changed copy with the same id.
    fn rewrite(&mut self, id: BodyId, change: impl FnOnce(&mut NewBody)) -> Result<(), Refusal> {
        let old = self.existing(id)?.to_new();
        let mut new = old.clone();
        change(&mut new);
        let promoted = isize::from(new.is_massive()) - isize::from(old.is_massive());
        self.check_room(promoted, -promoted)?;
        self.check_bodies(std::slice::from_ref(&new), Some(id))?;
        if new.name != old.name && self.body_named(&new.name).is_some() {
            return Err(Refusal(format!(
                "there already is a body named \"{}\"; choose another name",
                new.name
            )));
        }
        let heaviest = self.heaviest_with(std::slice::from_ref(&new));
        let is_massive = old.is_massive() || new.is_massive();
        self.change(is_massive, |world| {
            let mut passes = world.take_out(id);
            passes.prune(&world.system, new.state, new.mass);
            world.insert(id, &new, new.name.clone(), heaviest, passes);
        });
        if new.state.position == old.state.position && self.trails.get(id).is_some() {
            self.turn_trail(id);
        } else {
            self.welcome([id].into_iter());
        }
        Ok(())
    }

    fn heaviest_with(&self, bodies: &[NewBody]) -> f64 {
        bodies
            .iter()
            .map(|body| body.mass)
            .fold(self.sun().map_or(f64::MIN_POSITIVE, |sun| sun.mass), f64::max)
    }

    fn insert(&mut self, id: BodyId, body: &NewBody, name: Arc<str>, heaviest: f64, passes: Passes) {
        let label = Label {
            name,
            radius: body.radius,
            fixed: body.fixed,
            look: Look::of(body, body.mass / heaviest),
        };
        let plan = Plan::new(&body.burns, body.delta_v_spent);
        if !body.is_massive() {
            return self.swarm.insert(Probe::new(id, body.state, plan, passes), label);
        }
        let member = Member::new(id, label, plan, body.mass, self.gravity_constant());
        let velocity = if body.fixed { DVec3::ZERO } else { body.state.velocity };
        self.system.insert(member, super::State { velocity, ..body.state });
        self.passes.extend((!passes.is_empty()).then_some((id, passes)));
    }

    /// Removes a body, and gives the encounters that it was in.
    fn take_out(&mut self, id: BodyId) -> Passes {
        let Some(index) = self.system.index_of(id) else {
            return self.swarm.remove(id).and_then(|probe| probe.extra).unwrap_or_default().passes;
        };
        self.system.remove(|other| other == index);
        self.passes.remove(&id).unwrap_or_default()
    }
}
