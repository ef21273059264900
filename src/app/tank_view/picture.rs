//! Turns the world into the picture that the renderer draws.

use egui::Color32;
use glam::{DQuat, DVec3};

use super::hand::{self, Hand, Tool};
use super::{Stage, TankView, effects, looks};
use crate::app::kit::theme;
use crate::app::render::tank::{Finish, Form, Layer, Shelter, Solid, TankPicture};
use crate::sim::tank::{Body, HollowState, Material, Matter, Paddle, Part, Pose, TankWorld};
use crate::sim::{BodyId, World};

/// The X-ray shows at most this many elements.
const MOST_ELEMENTS: usize = 20_000;
pub const GHOST: Color32 = theme::PINK;

/// Where a body is drawn: between its last two frames.
pub fn pose_of(body: &Body, stage: &Stage) -> Pose {
    body.previous_pose().lerp(body.pose(), stage.blend)
}

/// A hollow that keeps the tank's liquid out.
struct Hold<'a> {
    body: &'a Body,
    /// Of its part.
    pose: Pose,
    state: HollowState<'a>,
}

impl Hold<'_> {
    fn flood_level(&self) -> f32 {
        self.state.liquid.map_or(f32::MIN, |(height, _)| height as f32)
    }

    /// Whether a part stands in it, however far it reaches above the rim.
    fn carries(&self, part: &Part, pose: Pose) -> bool {
        pose.position.distance(self.pose.position) < self.body.reach() + part.shape.size().length() && {
            let foot =
                pose.position + DVec3::Y * 0.7 * part.shape.lowest(pose.rotation.conjugate() * DVec3::Y);
            self.state.hollow.contains(self.pose.to_local(foot))
        }
    }
}

fn holds<'a>(stage: &Stage<'a>) -> Vec<Hold<'a>> {
    let of_body = |body: &'a Body| {
        let pose = move |part: usize| pose_of(body, stage).then(body.parts()[part].pose);
        body.hollows().filter(|state| !state.awash).map(move |state| Hold {
            body,
            pose: pose(state.part),
            state,
        })
    };
    stage.world.bodies().iter().flat_map(of_body).collect()
}

fn shelter_of(holds: &[Hold], body: &Body, index: usize, pose: Pose) -> Shelter {
    let is_own = |hold: &&Hold| hold.body.id() == body.id() && hold.state.part == index;
    let carrier = holds.iter().find(|hold| !is_own(hold) && hold.carries(&body.parts()[index], pose));
    match (carrier, holds.iter().find(is_own)) {
        (Some(hold), _) => Shelter::Cargo(hold.flood_level()),
        (None, Some(hold)) => Shelter::Hull(hold.flood_level()),
        (None, None) => Shelter::Open,
    }
}

fn solid(form: Form, pose: Pose, size: DVec3, finish: Finish) -> Solid {
    Solid {
        form,
        centre: pose.position.as_vec3(),
        rotation: pose.rotation.as_quat(),
        half_size: (size / 2.0).as_vec3(),
        finish,
        highlight: 0.0,
        shelter: Shelter::Open,
    }
}

impl TankView {
    pub(super) fn tank_picture(&mut self, stage: &Stage) -> TankPicture {
        let (world, setting) = (stage.world, stage.world.setting());
        self.forms.begin_frame();
        self.effects.forget_if_elsewhen(world);
        let layers = setting.liquids.iter().zip(world.layer_tops()).filter(|(liquid, _)| liquid.depth > 0.0);
        let mut picture = TankPicture {
            lens: stage.lens(),
            size: setting.size.as_vec3(),
            time: world.time() + (stage.blend - 1.0) * world.stepping().frame_time(),
            layers: layers
                .map(|(liquid, top)| Layer { top: *top as f32, tint: looks::of_liquid(liquid) })
                .collect(),
            waves: effects::waves_of(world, self.effects.foam.clone()),
            solids: Vec::new(),
            ghosts: Vec::new(),
            drops: self.effects.drops.clone(),
            bubbles: self.effects.bubbles.clone(),
        };
        if self.shows_elements {
            add_elements(&mut picture, stage);
            self.add_ghosts(&mut picture, world, theme::TEXT.gamma_multiply(0.3), stage);
        } else {
            self.add_bodies(&mut picture, stage);
        }
        if let Some(ghosts) = world.ghosts() {
            self.add_ghosts(&mut picture, ghosts, GHOST.gamma_multiply(0.8), stage);
        }
        picture
            .solids
            .extend(setting.paddle.into_iter().flat_map(|paddle| paddle_solids(paddle, world, picture.time)));
        self.add_hand(&mut picture, stage);
        picture
    }

    fn part_solid(&mut self, part: &Part, body: Pose, finish: Finish) -> Solid {
        solid(self.forms.of(part), body.then(part.pose), part.shape.size(), finish)
    }

    fn add_bodies(&mut self, picture: &mut TankPicture, stage: &Stage) {
        let (holds, pointed) = (holds(stage), self.body_in_hand(stage));
        for body in stage.world.bodies() {
            let pose = pose_of(body, stage);
            let is = |other| f32::from(other == Some(body.id()));
            let highlight = is(*stage.selected).max(0.5 * is(pointed));
            for (index, part) in body.parts().iter().enumerate() {
                let shelter = shelter_of(&holds, body, index, pose.then(part.pose));
                picture.solids.push(Solid {
                    highlight,
                    shelter,
                    ..self.part_solid(part, pose, looks::of_part(part))
                });
                if *stage.selected == Some(body.id())
                    && body.hollows().next().is_none()
                    && matches!(shelter, Shelter::Cargo(_))
                {
                    picture.ghosts.push(self.part_solid(
                        part,
                        pose,
                        Finish::paint(theme::SKY.gamma_multiply(0.8)),
                    ));
                }
            }
            picture.solids.extend(links(body, pose));
        }
    }

    /// The body that is held, or that a press would take.
    pub(super) fn body_in_hand(&self, stage: &Stage) -> Option<BodyId> {
        match self.hand {
            Hand::Touching { body, .. } => Some(body),
            Hand::Holding { .. } => Some(stage.world.grip()?.body),
            Hand::Empty if self.tool != Tool::Spoon => Some(hand::body_under(stage, stage.hover?)?.body),
            _ => None,
        }
    }

    fn add_ghosts(&mut self, picture: &mut TankPicture, world: &TankWorld, colour: Color32, stage: &Stage) {
        for body in world.bodies() {
            let pose = pose_of(body, stage);
            picture
                .ghosts
                .extend(body.parts().iter().map(|part| self.part_solid(part, pose, Finish::paint(colour))));
        }
    }

    /// What is about to be thrown, or the spoon.
    fn add_hand(&mut self, picture: &mut TankPicture, stage: &Stage) {
        let size = stage.world.setting().size;
        let Ok(design) = self.choice.design(size) else { return };
        match self.hand {
            Hand::Aiming { from, .. } => {
                let parts = design.parts.iter();
                picture
                    .solids
                    .extend(parts.map(|part| self.part_solid(part, Pose::at(from), looks::of_part(part))));
            }
            Hand::Empty if self.tool == Tool::Throw && self.body_in_hand(stage).is_none() => {
                let Some(at) = stage.hover.and_then(|at| hand::spawn_point(stage, at)) else { return };
                let faint = |part: &Part| Finish::paint(looks::of_part(part).colour.gamma_multiply(0.5));
                picture
                    .ghosts
                    .extend(design.parts.iter().map(|part| self.part_solid(part, Pose::at(at), faint(part))));
            }
            Hand::Stirring { to, .. } => {
                let (unit, wood) = (size.max_element(), looks::of_material(Material::Wood));
                let above =
                    |height: f64| Pose::at(DVec3::new(to.x, stage.world.level() + height * unit, to.y));
                picture.solids.push(solid(
                    Form::Ball,
                    above(-0.02),
                    DVec3::new(0.06, 0.09, 0.025) * unit,
                    wood,
                ));
                picture.solids.push(solid(
                    Form::Cylinder,
                    above(0.14),
                    DVec3::new(0.014, 0.26, 0.014) * unit,
                    wood,
                ));
            }
            _ => {}
        }
    }
}

/// Rods that show hand-written elements to be one rigid body.
fn links(body: &Body, pose: Pose) -> impl Iterator<Item = Solid> {
    let is_element = |part: &Part| matches!(part.matter, Matter::Element { .. });
    body.parts().windows(2).filter(move |pair| pair.iter().all(is_element)).filter_map(move |pair| {
        let (from, to) = (pair[0].pose.position, pair[1].pose.position);
        let rotation = DQuat::from_rotation_arc(DVec3::Y, (to - from).try_normalize()?);
        let width = 0.2 * pair[0].shape.size().x.min(pair[1].shape.size().x);
        let (rod, size) =
            (Pose { position: from.midpoint(to), rotation }, DVec3::new(width, from.distance(to), width));
        Some(solid(Form::Cylinder, pose.then(rod), size, looks::of_material(Material::Steel)))
    })
}

fn add_elements(picture: &mut TankPicture, stage: &Stage) {
    let of_body = |body| {
        let (now, drawn) = (Body::pose(body), pose_of(body, stage));
        Body::elements(body).map(move |element| {
            let rotation = now.rotation.conjugate() * element.pose.rotation;
            let pose = drawn.then(Pose { position: now.to_local(element.pose.position), rotation });
            // Shown as if dry, so that the liquid doesn't change the colours.
            let finish = Finish::paint(looks::of_medium(element.medium));
            Solid { shelter: Shelter::Cargo(f32::MIN), ..solid(Form::Box, pose, element.size * 0.72, finish) }
        })
    };
    picture.solids.extend(stage.world.bodies().iter().flat_map(of_body).take(MOST_ELEMENTS));
}

/// A plate at the wall, hung from a bar.
fn paddle_solids(paddle: Paddle, world: &TankWorld, time: f64) -> [Solid; 2] {
    let size = world.setting().size;
    let thickness = 0.012 * size.x;
    let x = -size.x / 2.0 + thickness + paddle.stroke + paddle.offset(time);
    let (foot, head) = (0.55 * world.level(), size.y + thickness);
    let at = |height| Pose::at(DVec3::new(x, height, 0.0));
    let (plate, bar) = (
        DVec3::new(thickness, head - foot, 0.96 * size.z),
        DVec3::new(2.5 * thickness, 1.5 * thickness, 1.06 * size.z),
    );
    [
        solid(Form::Box, at((foot + head) / 2.0), plate, Finish::paint(theme::ORANGE)),
        solid(Form::Box, at(head), bar, looks::of_material(Material::Steel)),
    ]
}
