//! A frame and its substeps.

use glam::DVec3;
use rayon::prelude::*;

use super::accurate::LONGEST_STEP;
use super::bath::Surroundings;
use super::holds::Cabins;
use super::levels::{Levels, Tally};
use super::limits::RUNAWAY;
use super::motion::Plan;
use super::pose::Twist;
use super::threads::{self, BODIES_A_THREAD, in_tasks};
use super::waves::Conditions;
use super::{Body, Event, Setting, TankWorld, Work};
use crate::sim::{Diverged, Method};

/// The most work in one call: substeps times parts, with a substep's own cost counted as so many parts.
const WORK_BUDGET: f64 = 6000.0;
const WORK_OF_A_SUBSTEP: usize = 12;
/// The most work that ghosts may add to a frame.
const GHOST_BUDGET: f64 = 150_000.0;
/// Nothing moves in a substep shorter than this, which single precision could not follow.
const SHORTEST_STEP: f64 = 1e-9;
/// The time in which a stirred current slows by a factor of e.
const CURRENT_LIFE: f64 = 0.8;
/// An entry below this Froude number makes no splash.
const SPLASH_FROUDE: f64 = 0.5;

impl TankWorld {
    pub(super) fn step_frame(&mut self, end_time: f64, events: &mut Vec<Event>) -> Result<(), Diverged> {
        let (start, span) = (self.time, end_time - self.time);
        let left = match self.unfinished.take() {
            Some((end, left)) if end == end_time => left,
            _ => self.substeps_in(span),
        };
        let work = self.work_of_a_substep();
        let asked = |world: &Self| f64::from(world.stepping.substeps());
        self.ghosts.take_if(|ghosts| !ghosts.is_affordable_as_ghosts());
        let ghosts_share = self.ghosts.as_deref().map_or(0.0, asked) / left;
        let count = (WORK_BUDGET / (work * (1.0 + ghosts_share))).clamp(1.0, left).floor();
        self.unfinished = (count < left).then_some((end_time, left - count));
        let reached = if count < left { start + span * (count / left) } else { end_time };
        self.take_substeps(count as u32, reached, events)?;
        // Ghosts that run away are dropped.
        let ghost_count = (ghosts_share * count - 1e-6).ceil().max(1.0) as u32;
        self.ghosts.take_if(|ghosts| ghosts.take_substeps(ghost_count, reached, &mut Vec::new()).is_err());
        Ok(())
    }

    fn work_of_a_substep(&self) -> f64 {
        (WORK_OF_A_SUBSTEP + self.bodies.iter().map(|body| body.immersions.len()).sum::<usize>()) as f64
    }

    pub(super) fn is_affordable_as_ghosts(&self) -> bool {
        self.work_of_a_substep() * f64::from(self.stepping.substeps()) <= GHOST_BUDGET
    }

    fn take_substeps(&mut self, count: u32, end_time: f64, events: &mut Vec<Event>) -> Result<(), Diverged> {
        let (start, time_step) = (self.time, (end_time - self.time) / f64::from(count));
        if time_step < SHORTEST_STEP {
            self.time = end_time;
            return Ok(());
        }
        // The waves keep one pace whatever the substeps, and so give the same result at any count.
        let wave_substeps = (LONGEST_STEP / time_step + 1e-6).max(1.0) as u32;

        self.bodies.iter_mut().for_each(|body| body.previous_pose = body.pose);
        let (first_event, mut wave_time) = (events.len(), start);
        for substep in 1..=count {
            self.substep(time_step, events)?;
            self.time = if substep == count { end_time } else { start + f64::from(substep) * time_step };
            if substep % wave_substeps == 0 || substep == count {
                self.advance_waves(wave_time);
                wave_time = self.time;
            }
        }
        let elements: usize = self.bodies.iter().map(|body| body.build.element_count).sum();
        self.work = Work { substeps: count, element_steps: u64::from(count) * elements as u64 };
        merge_flows(events, first_event);
        Ok(())
    }

    fn substeps_in(&self, span: f64) -> f64 {
        let asked = f64::from(self.stepping.substeps());
        match self.stepping.method() {
            Method::Accurate => asked * (span / (asked * LONGEST_STEP) - 1e-6).ceil().max(1.0),
            Method::Classic => asked,
        }
    }

    fn cabins(&self) -> Cabins {
        match self.stepping.method() {
            Method::Accurate if self.bodies.iter().any(|body| !body.holds.is_empty()) => {
                Cabins::survey(&self.bodies, &self.setting)
            }
            _ => Cabins::default(),
        }
    }

    fn substep(&mut self, time: f64, events: &mut Vec<Event>) -> Result<(), Diverged> {
        let (method, cabins) = (self.stepping.method(), self.cabins());
        let around = Surroundings {
            current: self.current,
            ..Surroundings::new(&self.setting, &self.levels, &self.waves, &cabins)
        };
        let bodies = in_tasks(self.bodies.par_iter_mut());
        let plans: Vec<Plan> =
            bodies.map(|body| body.plan(&around, self.grip.as_ref(), method, time)).collect();
        self.check_for_runaway(|index| plans[index].proposed)?;

        if !self.bodies.is_empty() {
            self.contacts.solve(&mut self.bodies, &plans, self.setting.gravity, time);
        }
        let planned = in_tasks(self.bodies.par_iter_mut().zip(&plans));
        events.par_extend(planned.filter_map(|(body, plan)| {
            let before = body.centre_of_mass();
            self.contacts.carry_out(body, plan, time);
            body.stay_on_its_side(before, &self.setting);
            body.recut();
            (method == Method::Accurate).then(|| body.meet_surface(&self.setting, self.levels.level()))?
        }));
        self.check_for_runaway(|index| self.bodies[index].motion)?;

        if let Some(current) = &mut self.current {
            current.velocity *= (-time / CURRENT_LIFE).exp();
        }
        self.current.take_if(|current| current.velocity.length() < 1e-4 * current.radius);
        if method == Method::Accurate {
            self.move_liquid(&cabins, time, events);
        }
        Ok(())
    }

    fn check_for_runaway(&self, motion_of: impl Fn(usize) -> Twist + Sync) -> Result<(), Diverged> {
        let is_sane = |vector: DVec3| vector.abs().cmplt(DVec3::splat(RUNAWAY)).all();
        let bodies = self.bodies.par_iter().enumerate().with_min_len(BODIES_A_THREAD);
        match bodies.find_first(|&(index, body)| {
            let motion = motion_of(index);
            ![body.pose.position, motion.linear, motion.angular].into_iter().all(is_sane)
        }) {
            Some((_, body)) => Err(Diverged { body: body.name.to_string() }),
            None => Ok(()),
        }
    }

    /// The liquid answers the bodies' motion with flooding, a new level and overflow.
    fn move_liquid(&mut self, cabins: &Cabins, time: f64, events: &mut Vec<Event>) {
        let mut tally = self.tally(cabins);
        if !cabins.all.is_empty() {
            self.cross_rims(cabins, &mut tally.free, time, events);
            self.bodies.iter_mut().for_each(|body| body.level_holds(&self.setting));
            // A hull that went awash or closed displaces another volume, and its cargo lies in other liquid.
            if cabins.all.iter().any(|cabin| cabin.awash != self.bodies[cabin.body].holds[cabin.hold].awash) {
                tally = self.immerse();
            }
        }
        events.extend(self.overflow(&mut tally));
        self.relevel(&tally);
    }

    fn advance_waves(&mut self, since: f64) {
        self.lift_footprints();
        let top = self.setting.liquids.iter().rfind(|liquid| liquid.depth > 0.0);
        let conditions = Conditions {
            time_step: self.time - since,
            gravity: self.setting.gravity,
            depth: self.levels.level(),
            viscosity: top.map_or(0.0, |liquid| liquid.viscosity / liquid.density),
        };
        if let Some(paddle) = self.setting.paddle.filter(|_| self.stepping.method() == Method::Accurate) {
            self.waves.paddle(paddle, [since, self.time], conditions);
        }
        self.waves.advance(conditions);
    }

    /// Hands the waves what the bodies have swept. Each part then takes a new footprint.
    fn lift_footprints(&mut self) {
        let immersions = self.bodies.iter_mut().flat_map(|body| &mut body.immersions);
        for footprint in immersions.filter_map(|immersion| immersion.footprint.take()) {
            footprint.disturb(&mut self.waves);
        }
    }

    /// After an edit: finds the levels that go with the bodies where they are, and the loads on them.
    pub(super) fn settle(&mut self) {
        threads::run(self.bodies.len(), || self.find_levels());
    }

    fn find_levels(&mut self) {
        let method = self.stepping.method();
        if method == Method::Classic || self.levels.tops().len() != self.setting.liquids.len() {
            self.levels = Levels::undisturbed(&self.setting);
        }
        for round in 0..50 {
            let tally = self.immerse();
            self.lift_footprints();
            self.bodies.iter_mut().for_each(|body| body.level_holds(&self.setting));
            // Cargo and the liquid in a hold find each other over a few rounds.
            let has_pools = self.bodies.iter().flat_map(|body| &body.holds).any(|hold| hold.pool.is_some());
            if method == Method::Classic
                || self.relevel(&tally) <= 1e-12 * self.setting.size.y && !(has_pools && round < 8)
            {
                break;
            }
        }
        in_tasks(self.bodies.par_iter_mut()).for_each(|body| _ = body.feel(&self.setting, method));
    }

    /// Cuts every body where it is.
    fn immerse(&mut self) -> Tally {
        let cabins = self.cabins();
        let around = Surroundings::new(&self.setting, &self.levels, &self.waves, &cabins);
        in_tasks(self.bodies.par_iter_mut()).for_each(|body| {
            body.bathe(&around, 0.0);
            body.recut();
        });
        self.tally(&cabins)
    }
}

impl Body {
    /// The last guard behind the contact solver: no centre of mass passes through the ground or the glass.
    fn stay_on_its_side(&mut self, before: DVec3, setting: &Setting) {
        let (now, margin) = (self.centre_of_mass(), 0.1 * self.build.girth);
        let mut allowed = if now.y < 0.0 { now.with_y(margin) } else { now };
        let was_inside = setting.is_over_floor(before);
        if before.y.max(now.y) < setting.size.y && was_inside != setting.is_over_floor(now) {
            allowed = before.with_y(allowed.y);
            if was_inside {
                let half = (setting.size / 2.0 - margin).max(DVec3::ZERO);
                allowed = now.clamp(-half, half).with_y(allowed.y);
            }
        }
        if allowed != now {
            let back = (allowed - now).normalize_or_zero();
            self.pose.position += allowed - now;
            self.motion.linear -= back * self.motion.linear.dot(back).min(0.0);
        }
    }

    /// Notes what the last substep's motion owes the waves. Returns its splash, if it made one.
    fn meet_surface(&mut self, setting: &Setting, level: f64) -> Option<Event> {
        for immersion in &mut self.immersions {
            if let Some(footprint) = &mut immersion.footprint {
                footprint.sweep(immersion.swept);
            }
        }
        self.splash(setting, level)
    }

    /// Whether the body has just met the surface, and hard.
    fn splash(&self, setting: &Setting, level: f64) -> Option<Event> {
        let speed = self.fluid.descent;
        if speed <= 0.0 || speed * speed < SPLASH_FROUDE * SPLASH_FROUDE * setting.gravity * self.build.girth
        {
            return None;
        }
        let was_dry = self.immersions.iter().all(|immersion| immersion.top().volume <= immersion.swept.0);
        let wet = self
            .immersions
            .iter()
            .find(|immersion| immersion.footprint.is_some() && immersion.swept.0 > 0.0)?;
        let at = (wet.moment / wet.top().volume).with_y(level);
        was_dry.then_some(Event::Splash { at, speed, radius: self.build.girth })
    }
}

/// Joins a frame's overflows into one event, and so its pourings at nearly one place.
fn merge_flows(events: &mut Vec<Event>, first: usize) {
    let mut merged: Vec<Event> = Vec::new();
    for event in events.drain(first..) {
        let earlier = merged.iter_mut().rev().take(16).find_map(|earlier| match (earlier, &event) {
            (Event::Overflow { volume: total }, Event::Overflow { volume }) => Some((total, *volume)),
            (Event::Pour { body: a, volume: total, .. }, Event::Pour { body: b, volume, .. }) if a == b => {
                Some((total, *volume))
            }
            _ => None,
        });
        match earlier {
            Some((total, volume)) => *total += volume,
            None => merged.push(event),
        }
    }
    events.append(&mut merged);
}
