//! The commands that the window sends, made up at random for either world, with absurd values among them.

use fastrand::Rng;
use flingbox::scene::SceneWorld;
use flingbox::sim::orbit::{self, Burn, DeltaV, OrbitWorld, State};
use flingbox::sim::tank::{self, LiquidKind, Material, Matter, Paddle, TankWorld, Thing};
use flingbox::sim::{BodyId, World};
use glam::{DQuat, DVec3};

/// A body's name, and numbers that say what it is and how it moves.
#[derive(Debug)]
pub struct Facts {
    pub name: String,
    pub numbers: Vec<f64>,
}

pub trait Played: SceneWorld {
    /// As the window does on opening a scene.
    fn prepare(&mut self);

    fn usual_throw(&self) -> Self::Command;

    fn any_command(&self, rng: &mut Rng) -> Self::Command;

    /// What the window may set the frame time to.
    fn any_frame_time(&self, normal: f64, rng: &mut Rng) -> f64;

    fn facts(&self) -> Vec<Facts>;
}

/// Mostly near `usual`; sometimes nothing, tiny, huge, negative or not a number.
fn amount(usual: f64, rng: &mut Rng) -> f64 {
    match rng.u8(..40) {
        0..=1 => 0.0,
        2..=5 => usual * 10_f64.powi(rng.i32(-6..=6)),
        6 => rng.choice([1e-300, 1e29, 1e300, -usual, f64::NAN, f64::INFINITY]).unwrap(),
        _ => usual * 4_f64.powf(2.0 * rng.f64() - 1.0),
    }
}

fn vector(usual: f64, rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5).normalize_or_zero() * amount(usual, rng)
}

fn name(rng: &mut Rng) -> String {
    rng.choice(["Thing", "Thing", "Thing", "Sun", "", "=1+1", "\"\n[tank]\\\u{1b}", "Größe 🦆"])
        .unwrap()
        .into()
}

impl Played for OrbitWorld {
    fn prepare(&mut self) {
        self.start_viewing();
    }

    fn usual_throw(&self) -> orbit::Command {
        let [a, b] = [0, 1].map(|index| self.bodies().nth(index).unwrap().state.position);
        let position = a + 1.3 * (b - a).rotate_z(1.0);
        orbit::Command::spawn(orbit::NewBody::probe(
            "Probe",
            State::new(position, 0.9 * self.circular_velocity(position, 0.0)),
        ))
    }

    fn any_command(&self, rng: &mut Rng) -> orbit::Command {
        use orbit::Command::*;
        let mut pick = || {
            self.bodies()
                .nth(rng.usize(..self.body_count().clamp(1, 30)))
                .map(|body| (body.id, body.to_new()))
        };
        let ((id, like), (_, other)) = (
            pick().unwrap_or((BodyId(7), Default::default())),
            pick().unwrap_or((BodyId(7), Default::default())),
        );
        let apart = like.state - other.state;
        let (length, speed) = (apart.position.length().max(1.0), apart.velocity.length().max(1.0));
        let delta_v = |rng: &mut Rng| DeltaV::from_vector(vector(0.1 * speed, rng), apart);
        let new = |rng: &mut Rng| orbit::NewBody {
            name: name(rng).into(),
            mass: if rng.bool() { 0.0 } else { amount(0.1 * other.mass, rng) },
            radius: if rng.bool() { 0.0 } else { amount(other.radius, rng) },
            // Often inside a body, or at its very centre.
            state: like.state
                + State::new(vector(if rng.bool() { like.radius } else { length }, rng), vector(speed, rng)),
            ..Default::default()
        };
        match rng.u8(..20) {
            0..=7 => orbit::Command::spawn(new(rng)),
            8 => Spawn(orbit::fan(&new(rng), like.state.velocity, 0.1, 12).into()),
            9..=10 => Delete(id),
            11 => self.sun().filter(|_| rng.bool()).map_or(DeleteProbes, |sun| Delete(sun.id)),
            12..=14 => {
                let edit = orbit::Edit {
                    mass: rng.bool().then(|| amount(other.mass, rng)),
                    radius: rng.bool().then(|| amount(other.radius, rng)),
                    fixed: rng.bool().then(|| rng.bool()),
                    ..Default::default()
                };
                orbit::Command::edit(id, edit)
            }
            15..=16 => {
                let burn = |rng: &mut Rng| Burn {
                    at: self.time() + amount(self.stepping().frame_time(), rng),
                    delta_v: delta_v(rng),
                };
                SetBurns(id, (0..rng.u8(..4)).map(|_| burn(rng)).collect())
            }
            17..=18 => Thrust(id, delta_v(rng)),
            _ => SetGhosts((0..rng.u8(..3)).map(|_| rng.u32(..9)).collect()),
        }
    }

    fn any_frame_time(&self, normal: f64, rng: &mut Rng) -> f64 {
        normal * 2_f64.powi(rng.i32(-6..=8))
    }

    fn facts(&self) -> Vec<Facts> {
        let facts = |body: orbit::Body| {
            let own =
                [body.mass, body.radius, body.delta_v_spent, body.burns.len() as f64, f64::from(body.fixed)];
            let numbers =
                [&own[..], &body.state.position.to_array(), &body.state.velocity.to_array()].concat();
            Facts { name: format!("{} {:?}", body.name, body.look), numbers }
        };
        self.bodies().map(facts).collect()
    }
}

impl Played for TankWorld {
    fn prepare(&mut self) {
        self.remove_strays();
    }

    fn usual_throw(&self) -> tank::Command {
        let size = self.setting().size;
        let design =
            Thing::Box.design(Thing::Box.usual_size(size), Matter::Material(Material::Wood)).unwrap();
        tank::Command::Spawn(tank::NewBody {
            velocity: DVec3::new(0.3, -2.0, 0.1),
            ..tank::NewBody::new("Box", design, DVec3::Y * size.y)
        })
    }

    fn any_command(&self, rng: &mut Rng) -> tank::Command {
        use tank::Command::*;
        let size = self.setting().size;
        let picked = rng.choice(self.bodies());
        let body = picked.map_or(BodyId(7), |body| body.id());
        let near = picked.map_or(DVec3::ZERO, |body| body.pose().position);
        let anywhere = DVec3::Y * size.y / 2.0 + vector(0.4 * size.x, rng);
        match rng.u8(..30) {
            0..=7 => {
                let thing = rng.choice(Thing::ALL).unwrap();
                let matter =
                    if rng.bool() { thing.usual_matter() } else { Matter::Density(amount(800.0, rng)) };
                let Ok(design) = thing.design(amount(thing.usual_size(size), rng), matter) else {
                    return Release;
                };
                let new = tank::NewBody::new(name(rng), design, if rng.bool() { near } else { anywhere });
                Spawn(tank::NewBody { velocity: vector(3.0, rng), ..new })
            }
            8..=10 => Delete(body),
            11 => Rename { body, name: name(rng) },
            12 => Resize { body, size: amount(0.2, rng) },
            13 => SetMaterial { body, material: rng.choice(Material::ALL).unwrap() },
            14 => SetDensity { body, density: amount(800.0, rng) },
            15 => AddBallast { body, at: vector(0.05, rng), mass: amount(1.0, rng) },
            16..=17 => Grab { body, at: near + vector(0.03, rng) },
            18..=19 => MoveGrip { to: anywhere },
            20 => TurnGrip { by: DQuat::from_scaled_axis(vector(0.5, rng)) },
            21 => Release,
            22..=23 => SetLiquids(
                (0..rng.u8(..5))
                    .map(|_| rng.choice(LiquidKind::ALL).unwrap().layer(amount(0.15 * size.y, rng)))
                    .collect(),
            ),
            24 => SetSize(DVec3::new(amount(2.0, rng), amount(1.2, rng), amount(1.0, rng))),
            25 => SetGravity(amount(9.81, rng)),
            26 => SetAirDensity(amount(1.2, rng)),
            27 => {
                SetPaddle(rng.bool().then(|| Paddle { stroke: amount(0.02, rng), period: amount(1.0, rng) }))
            }
            28 => Stir { from: anywhere.truncate(), to: (anywhere + vector(0.05, rng)).truncate() },
            _ => ShowGhosts(rng.bool().then(|| rng.u32(..9))),
        }
    }

    fn any_frame_time(&self, normal: f64, _: &mut Rng) -> f64 {
        normal
    }

    fn facts(&self) -> Vec<Facts> {
        let facts = |body: &tank::Body| {
            let pose = body.pose();
            let vectors = [
                pose.position,
                pose.rotation * DVec3::ONE,
                body.velocity(),
                body.spin(),
                body.design().size(),
            ];
            Facts {
                name: body.name().into(),
                numbers: vectors.iter().flat_map(DVec3::to_array).chain([body.mass()]).collect(),
            }
        };
        let setting = Facts { name: format!("{:?}", self.setting()), numbers: vec![] };
        self.bodies().iter().map(facts).chain([setting]).collect()
    }
}
