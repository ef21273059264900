//! The same commands give the same bits.

use flingbox::sim::World;
use flingbox::sim::tank::{Command, Setting, TankWorld};
use glam::DVec3;

use crate::support::*;

/// Enough bodies to be shared among threads, piling onto a boat.
fn busy() -> TankWorld {
    let mut random = fastrand::Rng::with_seed(5);
    let mut bodies = vec![steel_boat([0.0, 1.05, 0.0])];
    for number in 0..200 {
        let at = [
            f64::from(number % 8) * 0.22 - 0.8,
            1.4 + f64::from(number / 64) * 0.25,
            f64::from(number / 8 % 8) * 0.22 - 0.8,
        ];
        let design = solid(
            primitives(&mut random, 0.08, 0.18)[random.usize(..6)],
            magnitude(&mut random, 100.0, 5000.0),
        );
        bodies.push(flingbox::sim::tank::NewBody::new(format!("Body {number}"), design, at.into()));
    }
    tank(Setting::of_water(DVec3::new(2.0, 3.0, 2.0), 1.0), bodies)
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| busy().after(1.5).fingerprint())
    });
    assert_eq!(one, three);
}

#[test]
fn a_clone_continues_bit_for_bit_through_edits() {
    let mut original = busy();
    let mut relayed = original.clone();
    for frame in 0..120 {
        relayed = relayed.clone();
        for world in [&mut original, &mut relayed] {
            match frame {
                50 => world.order(Command::Delete(world.id("Body 7"))),
                60 => world.order(Command::Resize { body: world.id("Body 9"), size: 0.3 }),
                70 => world.order(Command::SetSize(DVec3::new(2.2, 3.0, 1.9))),
                _ => {}
            }
            world.play(1.0 / 60.0);
        }
        assert_eq!(original.fingerprint(), relayed.fingerprint(), "frame {frame}");
    }
}

#[test]
fn a_long_frame_is_taken_in_bounded_pieces() {
    let mut world = case("apparent-weight");
    world.step_to(1e6, &mut Vec::new()).unwrap();
    assert!(0.0 < world.time() && world.time() < 1000.0);
    assert_near(world.the("Block").pose().position.y, 0.1, 0.001);
}
