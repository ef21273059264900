//! The scenes that are embedded in the program.

use super::WorldKind;

/// An ordinary scene file from `assets/scenes`.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub kind: WorldKind,
    pub text: &'static str,
}

macro_rules! scenes {
    ($kind:ident in $folder:literal: $($name:literal),* $(,)?) => {
        &[$(Builtin {
            name: $name,
            kind: WorldKind::$kind,
            text: include_str!(concat!("../../assets/scenes/", $folder, "/", $name, ".toml")),
        }),*]
    };
}

/// The first is the one that the window starts with.
const ORBIT: &[Builtin] = scenes!(Orbit in "orbit":
    "playground", "speed-up-slow-down", "solar-system", "hohmann", "trojans", "binary-star", "figure-eight",
    "substep-lab",
);

/// The first is the one that the window starts with.
const TANK: &[Builtin] = scenes!(Tank in "tank":);

/// Every built-in scene, in the gallery's order.
pub fn all() -> impl Iterator<Item = Builtin> {
    ORBIT.iter().chain(TANK).copied()
}

pub fn find(name: &str) -> Option<Builtin> {
    all().find(|scene| scene.name.eq_ignore_ascii_case(name))
}
