// Steps each world without a window: `cargo run --no-default-features --example step_both_worlds`.

use flingbox::scene::Scene;
use flingbox::sim::orbit::{Event, OrbitWorld};
use flingbox::sim::tank::TankWorld;
use flingbox::sim::{Diverged, World};

/// Plays frame by frame until `time`, and returns what happened.
fn play<W: World>(world: &mut W, time: f64) -> Result<Vec<W::Event>, Diverged> {
    let mut events = Vec::new();
    while world.time() < time {
        world.step_to(world.time() + world.stepping().frame_time(), &mut events)?;
    }
    Ok(events)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A built-in scene's name, or the path of a scene file.
    let mut orbits = Scene::<OrbitWorld>::open("playground")?.world;
    for event in play(&mut orbits, 20.0)? {
        if let Event::Encounter(pass) = event {
            let (before, after) = (pass.speed_before(), pass.speed_after());
            println!("{} passes {}: speed {before:.1} to {after:.1}", pass.body.name, pass.other.name);
        }
    }

    let mut tank = Scene::<TankWorld>::open("sink-or-float")?.world;
    play(&mut tank, 20.0)?;
    for body in tank.bodies() {
        println!("{} is {:.0}% under water", body.name(), 100.0 * body.submerged());
    }
    Ok(())
}
