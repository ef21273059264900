//! The scenes that are embedded in the program.

use super::{Scene, SceneError, WorldKind};
use crate::sim::orbit::OrbitWorld;

/// An ordinary scene file from `assets/scenes`.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub kind: WorldKind,
    pub text: &'static str,
    /// A small PNG of it, twice as wide as it is high.
    pub picture: &'static [u8],
}

macro_rules! scenes {
    ($kind:ident in $folder:literal: $($name:literal),* $(,)?) => {
        &[$(Builtin {
            name: $name,
            kind: WorldKind::$kind,
            text: include_str!(concat!("../../assets/scenes/", $folder, "/", $name, ".toml")),
            picture: include_bytes!(concat!("../../assets/gallery/", $name, ".png")),
        }),*]
    };
}

/// The first is the one that the window starts with.
const ORBIT: &[Builtin] = scenes!(Orbit in "orbit":
    "playground", "speed-up-slow-down", "solar-system", "grand-tour", "earth-and-moon", "apophis", "hohmann",
    "trojans", "binary-star", "figure-eight", "substep-lab",
);

/// The first is the one that the window starts with.
const TANK: &[Builtin] = scenes!(Tank in "tank":
    "pool", "sink-or-float", "same-mass", "iceberg", "logs", "steel-boat", "anchor-overboard", "capsize",
    "density-column", "crown", "storm", "classic-elements",
);

/// Every built-in scene, in the gallery's order.
pub fn all() -> impl Iterator<Item = Builtin> {
    ORBIT.iter().chain(TANK).copied()
}

/// The scene that the window starts with.
pub fn default(kind: WorldKind) -> Builtin {
    match kind {
        WorldKind::Orbit => ORBIT[0],
        WorldKind::Tank => TANK[0],
    }
}

pub fn find(name: &str) -> Option<Builtin> {
    all().find(|scene| scene.name.eq_ignore_ascii_case(name))
}

/// The built-in solar system, at another date than today.
pub fn solar_system_at(date: &str) -> Result<Scene<OrbitWorld>, SceneError> {
    let today = include_str!("../../assets/scenes/orbit/solar-system.toml");
    let text = today.replace("\"today\"", &toml::Value::from(date).to_string());
    let mut scene = Scene::from_text(&text, "solar-system")?;
    scene.about.title = Some("The solar system".into());
    Ok(scene)
}
