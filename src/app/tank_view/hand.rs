//! What the left button does in the tank: throw, drop, select, grab, add ballast and stir.

use egui::{Key, Pos2};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};

use super::{Stage, TankView};
use crate::app::camera::Lens;
use crate::app::pane::{Drag, Gesture, MouseHelp};
use crate::sim::tank::{Command, Hit, HollowState, NewBody, STANDARD_GRAVITY};
use crate::sim::{BodyId, Refusal};
use crate::timeline::Undo;

/// A drag as long as the tank throws at this many times the speed `sqrt(g * length)`.
const THROW_STRENGTH: f64 = 2.6;
/// In radians.
const TIP_PER_NOTCH: f64 = std::f64::consts::PI / 12.0;
const TIP_PER_SECOND: f64 = 2.5;
const SIZE_PER_NOTCH: f64 = 1.15;
/// Nothing is placed further than this many tank lengths away.
const FURTHEST: f64 = 3.0;

pub const MOUSE: &[MouseHelp] = &[
    MouseHelp { gesture: "Drag in empty space", effect: "Throw, along the arc shown" },
    MouseHelp { gesture: "Click in empty space", effect: "Drop from rest" },
    MouseHelp { gesture: "Wheel while aiming", effect: "Larger or smaller" },
    MouseHelp { gesture: "Click a body", effect: "Select it" },
    MouseHelp { gesture: "Drag a body", effect: "Lift, push under or throw it" },
    MouseHelp { gesture: "Wheel, Q or E while holding", effect: "Tip it" },
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Throw,
    Ballast,
    Spoon,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Hand {
    #[default]
    Empty,
    Aiming {
        from: DVec3,
        velocity: DVec3,
    },
    /// The button is down on this point of a body, in its own coordinates, and hasn't moved yet.
    Touching {
        body: BodyId,
        local: DVec3,
        normal: DVec3,
    },
    /// The hand moves in the upright plane through `plane`. `to` is a move that is still to be sent.
    Holding {
        plane: DVec3,
        to: Option<DVec3>,
    },
    /// The grip lasts until after this frame, so that the hand's last move is part of the throw.
    LettingGo {
        frame: u64,
    },
    Stirring {
        from: DVec2,
        to: DVec2,
    },
}

/// The normal of an upright plane that faces the camera; from nearly overhead, of a level one.
fn facing(lens: &Lens) -> DVec3 {
    if lens.forward.y < -0.94 { DVec3::Y } else { lens.forward.with_y(0.0).normalize_or(DVec3::Z) }
}

fn in_plane(stage: &Stage, through: DVec3, at: Pos2) -> Option<DVec3> {
    let lens = stage.lens();
    let point = lens.ray(at).meet_plane(through, facing(&lens))?;
    Some(point.clamp_length_max(FURTHEST * stage.world.setting().size.max_element()))
}

/// Where a press puts something: in the plane through the middle of the tank, or else on the floor.
pub fn spawn_point(stage: &Stage, at: Pos2) -> Option<DVec3> {
    let size = stage.world.setting().size;
    let point = in_plane(stage, DVec3::Y * size.y, at)?;
    if point.y >= 0.0 {
        return Some(point);
    }
    Some(
        stage
            .lens()
            .ray(at)
            .meet_plane(DVec3::ZERO, DVec3::Y)?
            .clamp_length_max(FURTHEST * size.max_element()),
    )
}

/// The place on the surface that is under the pointer or, if that is on the glass, above it.
fn spoon_point(stage: &Stage, at: Pos2) -> Option<DVec2> {
    let (setting, ray) = (stage.world.setting(), stage.lens().ray(at));
    let on_surface = ray.meet_plane(DVec3::Y * stage.world.level(), DVec3::Y);
    let point = on_surface.or_else(|| in_plane(stage, DVec3::ZERO, at))?;
    let half = setting.size.xz() * 0.45;
    // Short of the tank, the line of sight goes on until it is inside.
    let short = ((point.xz().abs() - half) / ray.direction.xz().abs().max(DVec2::splat(0.7))).max_element();
    Some((point.xz() + ray.direction.xz() * short.max(0.0)).clamp(-half, half))
}

/// The speed of a throw for each metre of the drag.
pub fn throw_rate(stage: &Stage) -> f64 {
    let setting = stage.world.setting();
    THROW_STRENGTH * (setting.gravity.max(0.1 * STANDARD_GRAVITY) / setting.size.max_element()).sqrt()
}

pub fn body_under(stage: &Stage, at: Pos2) -> Option<Hit> {
    let ray = stage.lens().ray(at);
    let hit = stage.world.pick(ray.origin, ray.direction)?;
    // Selected cargo shows through its hull, and can be taken through it.
    let cargo = stage.selected.and_then(|body| stage.world.body(body)).and_then(|cargo| {
        let (hull, centre) = (stage.world.body(hit.body)?, cargo.centre_of_mass());
        let holds = |state: HollowState| {
            state.hollow.contains(hull.pose().then(hull.parts()[state.part].pose).to_local(centre))
        };
        let distance = (centre - ray.origin).dot(ray.direction);
        let is_pointed_at = ray.at(distance).distance(centre) < 0.5 * cargo.reach();
        (cargo.id() != hull.id() && is_pointed_at && hull.hollows().any(holds)).then_some(Hit {
            body: cargo.id(),
            point: ray.at(distance),
            normal: -ray.direction,
            distance,
        })
    });
    cargo.or(Some(hit))
}

impl TankView {
    pub(super) fn follow_gesture(&mut self, gesture: Gesture, stage: &mut Stage) {
        match gesture {
            Gesture::Press(at) => self.hand = self.press(at, stage).unwrap_or_default(),
            Gesture::Drag(drag) => self.drag(drag, stage),
            Gesture::Click(_) | Gesture::Release(_) => {
                self.release(matches!(gesture, Gesture::Click(_)), stage)
            }
            Gesture::Cancel => self.hand = Hand::Empty,
            Gesture::Wheel(notches) => match self.hand {
                Hand::Aiming { .. } => {
                    self.choice.resize(self.choice.scale() * SIZE_PER_NOTCH.powf(notches.into()))
                }
                Hand::Touching { .. } | Hand::Holding { .. } => {
                    self.take_hold(stage);
                    tip(f64::from(notches) * TIP_PER_NOTCH, stage);
                }
                _ => {}
            },
        }
    }

    fn press(&self, at: Pos2, stage: &Stage) -> Option<Hand> {
        match (self.tool, body_under(stage, at)) {
            (Tool::Spoon, _) => spoon_point(stage, at).map(|from| Hand::Stirring { from, to: from }),
            (_, Some(hit)) => {
                let pose = stage.world.body(hit.body)?.pose();
                let normal = pose.rotation.conjugate() * hit.normal;
                Some(Hand::Touching { body: hit.body, local: pose.to_local(hit.point), normal })
            }
            (Tool::Throw, None) => {
                spawn_point(stage, at).map(|from| Hand::Aiming { from, velocity: DVec3::ZERO })
            }
            (Tool::Ballast, None) => None,
        }
    }

    /// Turns a touch into a grip.
    fn take_hold(&mut self, stage: &mut Stage) {
        if let Hand::Touching { body, local, .. } = self.hand
            && let Some(at) = stage.world.body(body).map(|body| body.pose().to_world(local))
        {
            stage.send(Command::Grab { body, at }, Undo::Step("Grab"));
            // Only a running world can follow the hand.
            stage.set_paused(false);
            self.hand = Hand::Holding { plane: at, to: None };
        }
    }

    fn drag(&mut self, drag: Drag, stage: &mut Stage) {
        self.take_hold(stage);
        match &mut self.hand {
            Hand::Aiming { from, velocity } => {
                if let Some(to) = in_plane(stage, *from, drag.aim) {
                    *velocity = ((to - *from) * throw_rate(stage)).clamp_length_max(1000.0);
                }
            }
            Hand::Holding { plane, to } => *to = in_plane(stage, *plane, drag.aim),
            Hand::Stirring { to, .. } => *to = spoon_point(stage, drag.aim).unwrap_or(*to),
            _ => {}
        }
    }

    fn release(&mut self, is_click: bool, stage: &mut Stage) {
        let has_moved = matches!(self.hand, Hand::Holding { to: Some(_), .. });
        self.send_moves(stage);
        match std::mem::take(&mut self.hand) {
            Hand::Aiming { from, velocity } => match self.new_body(from, velocity, stage) {
                Ok(new) => {
                    stage.threw(stage.world.next_id());
                    stage.send(Command::Spawn(new), Undo::Step(if is_click { "Drop" } else { "Throw" }));
                }
                Err(refusal) => stage.notices.tell(refusal),
            },
            Hand::Touching { body, local, normal } if self.tool == Tool::Ballast => {
                let ballast = stage.world.body(body).map(|body| body.pose()).and_then(|pose| {
                    let (point, normal) = (pose.to_world(local), pose.rotation * normal);
                    stage.world.ballast_for(&Hit { body, point, normal, distance: 0.0 })
                });
                ballast.into_iter().for_each(|command| stage.send(command, Undo::Step("Ballast")));
            }
            Hand::Touching { body, .. } => *stage.selected = Some(body),
            Hand::Holding { .. } if has_moved => self.hand = Hand::LettingGo { frame: stage.frame },
            _ => {}
        }
    }

    /// What the palette would put at `from`.
    pub(super) fn new_body(
        &mut self,
        from: DVec3,
        velocity: DVec3,
        stage: &Stage,
    ) -> Result<NewBody, Refusal> {
        let design = self.choice.design(stage.world.setting().size)?;
        Ok(NewBody { velocity, ..NewBody::new(self.choice.name(), design, from) })
    }

    /// Once a frame: sends the hand's latest move, and ends a grip that no hand is keeping.
    pub(super) fn move_hand(&mut self, stage: &mut Stage) {
        self.send_moves(stage);
        match self.hand {
            Hand::Holding { .. } if stage.world.grip().is_none() => self.hand = Hand::Empty,
            Hand::Holding { .. } => {
                let held = |key| f64::from(stage.has_keys && stage.ctx.input(|input| input.key_down(key)));
                tip((held(Key::Q) - held(Key::E)) * TIP_PER_SECOND * stage.seconds.min(0.1), stage);
            }
            Hand::LettingGo { frame } if frame == stage.frame && !stage.paused => {}
            _ if stage.world.grip().is_some() && !stage.replaying => stage.send(Command::Release, Undo::Skip),
            Hand::LettingGo { .. } => self.hand = Hand::Empty,
            _ => {}
        }
    }

    fn send_moves(&mut self, stage: &mut Stage) {
        match &mut self.hand {
            Hand::Holding { to, .. } => {
                to.take().into_iter().for_each(|to| stage.send(Command::MoveGrip { to }, Undo::Skip))
            }
            Hand::Stirring { from, to } if from != to && !stage.paused => {
                stage
                    .send(Command::Stir { from: std::mem::replace(from, *to), to: *to }, Undo::Merge("Stir"));
            }
            _ => {}
        }
    }

    pub(super) fn hand_hint(&self, stage: &Stage) -> String {
        let pointed = stage.hover.and_then(|at| body_under(stage, at));
        match (self.hand, self.tool) {
            (Hand::Aiming { .. }, _) => {
                "Let go to throw · Shift: fine aim · wheel: size · Esc: cancel".into()
            }
            (Hand::Holding { .. }, _) => "Lift it, push it under or throw it · wheel, Q or E: tip it".into(),
            (_, Tool::Spoon) => "Drag through the liquid to stir it".into(),
            (_, Tool::Ballast) => "Click a body to stick lead on it".into(),
            _ if pointed.is_some() => "Click to select · drag to grab".into(),
            _ => format!("{}: drag to throw, click to drop · right-drag to turn", self.choice.name()),
        }
    }
}

/// Turns what is held anticlockwise, as the camera sees it.
fn tip(radians: f64, stage: &mut Stage) {
    if radians != 0.0 {
        let axis = stage.lens().right.cross(DVec3::Y);
        stage.send(Command::TurnGrip { by: DQuat::from_axis_angle(axis, radians) }, Undo::Skip);
    }
}
