//! Edits to a running tank, and what the mouse asks of it.

use flingbox::sim::tank::{Command, Event, LiquidKind, Material, NewBody, Paddle, TankWorld, Thing};
use flingbox::sim::{BodyId, Method, World};
use glam::{DQuat, DVec2, DVec3};

use crate::support::*;

fn thing(thing: Thing, size: f64, at: [f64; 3]) -> NewBody {
    NewBody::new(thing.name(), thing.design(size, thing.usual_matter()).unwrap(), at.into())
}

#[test]
fn spawning_inside_a_body_the_glass_or_the_ground_moves_the_newcomer_clear() {
    let mut world = pool([block("Block", [0.4; 3], 2700.0, [0.0, 0.2, 0.0])]);
    for at in [[0.0, 0.2, 0.0], [0.99, 0.5, 0.99], [1.02, 0.5, 0.0], [3.0, -1.0, 0.0]] {
        let id = world.next_id();
        world.order(Command::Spawn(block("Block", [0.3; 3], 1100.0, at)));
        let is_inside =
            |world: &TankWorld| world.setting().is_over_floor(world.body(id).unwrap().centre_of_mass());
        assert!(world.peak(0.1, |world| world.body(id).unwrap().velocity().length()) < 1.0, "{at:?}");
        assert_eq!(is_inside(&world), at[0] < 1.0);
    }
    world.play(5.0);
    assert!(world.the("Block").pose().position.distance(DVec3::Y * 0.2) < 0.002);
    assert_near(world.the("Block 2").pose().position.y, 0.55, 0.002);
    assert_near(world.the("Block 5").pose().position.y, 0.15, 0.002);
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut world = open("pool").after(0.5);
    let (before, body) = (world.fingerprint(), world.id("Boat"));
    let mut fast = ball("Fast", 0.1, 500.0, [0.0, 2.0, 0.0]);
    fast.velocity.x = 1e30;
    let refused = [
        (Command::Spawn(fast), "velocity"),
        (Command::Spawn(ball("Lost", 0.1, 500.0, [f64::NAN, 2.0, 0.0])), "position"),
        (Command::Spawn(ball("Void", 0.1, 0.0, [0.0, 2.0, 0.0])), "density"),
        (Command::Delete(BodyId(99)), "gone"),
        (Command::Rename { body, name: "Brick".into() }, "another"),
        (Command::Rename { body, name: " ".into() }, "empty"),
        (Command::Resize { body, size: 0.0 }, "size"),
        (Command::SetDensity { body, density: f64::INFINITY }, "density"),
        (Command::AddBallast { body, at: DVec3::ZERO, mass: -1.0 }, "mass"),
        (Command::MoveGrip { to: DVec3::NAN }, "position"),
        (Command::TurnGrip { by: DQuat::NAN }, "rotation"),
        (Command::SetLiquids(vec![LiquidKind::Oil.layer(0.1); 4]), "limit of 3"),
        (Command::SetLiquids(vec![LiquidKind::Oil.layer(1.0); 2]), "depth"),
        (Command::SetSize(DVec3::new(1.0, -1.0, 1.0)), "size"),
        (Command::SetGravity(-1.0), "gravity"),
        (Command::SetAirDensity(1e9), "density"),
        (Command::SetPaddle(Some(Paddle { stroke: 0.1, period: 0.0 })), "period"),
        (Command::Stir { from: DVec2::NAN, to: DVec2::ZERO }, "position"),
        (Command::ShowGhosts(Some(0)), "substeps"),
    ];
    for (command, cause) in refused {
        let refusal = world.apply(&command).unwrap_err();
        assert!(refusal.0.contains(cause), "{refusal}");
        assert_eq!(world.fingerprint(), before);
    }
}

#[test]
fn the_grip_pushes_a_beach_ball_under_and_throws_gold() {
    let mut world = pool([
        thing(Thing::BeachBall, 0.3, [0.0, 1.14, 0.0]),
        block("Gold", [0.1; 3], 19_300.0, [0.5, 0.05, 0.5]),
    ]);
    world.grab("Beach ball");
    world.carry(DVec3::Y * -5.0, 1.0);
    world.play(1.0);
    assert_near(world.the("Beach ball").pose().position.y, 0.15, 0.02);
    assert!(world.top_speed("Beach ball", 1.0) < 0.01);
    world.order(Command::Release);
    assert!(world.top_speed("Beach ball", 3.0) < 4.0);

    world.grab("Gold");
    world.carry(DVec3::new(0.5, 1.5, 0.5), 1.0);
    world.carry(DVec3::new(-0.5, 1.5, 0.5), 0.33);
    world.order(Command::Release);
    assert_near(world.the("Gold").velocity().x, -3.0, 0.2);
}

#[test]
fn pressing_one_body_on_another_crushes_neither() {
    let mut world = pool([
        block("Anvil", [0.3; 3], 2000.0, [0.0, 0.15, 0.0]),
        block("Foam", [0.2; 3], 30.0, [0.0, 0.6, 0.0]),
    ]);
    world.grab("Foam");
    world.carry(DVec3::ZERO, 1.0);
    world.play(2.0);
    assert_near(world.the("Foam").pose().position.y, 0.4, 0.01);
    assert!(world.top_speed("Foam", 1.0) < 0.02);
    world.order(Command::Release);
    assert!(world.top_speed("Foam", 1.0) < 3.0);
}

#[test]
fn a_live_body_can_be_resized_remade_and_ballasted() {
    let mut world = pool([thing(Thing::Plank, 0.5, [0.0, 1.0, 0.0])]);
    let (body, mass) = (world.id("Plank"), world.the("Plank").mass());
    world.order(Command::Resize { body, size: 1.0 });
    assert_near(world.the("Plank").mass(), 8.0 * mass, 1e-9);
    let hit = world.pick(DVec3::new(0.2, 0.1, 0.0), DVec3::Y).unwrap();
    assert_near(hit.point.y, world.the("Plank").extreme(DVec3::Y), 1e-5);
    world.order(world.ballast_for(&hit).unwrap());
    let ballast = world.the("Plank").mass() - 8.0 * mass;
    assert!(ballast > 0.0 && world.the("Plank").centre_of_mass().x > 0.0);
    world.order(Command::SetMaterial { body, material: Material::Cork });
    assert_near(world.the("Plank").mass(), 8.0 * mass * 0.4 + ballast, 1e-9);
    world.order(Command::SetDensity { body, density: 3000.0 });
    assert!(world.after(8.0).the("Plank").pose().position.y < 0.2);
}

#[test]
fn liquids_gravity_air_and_size_change_while_it_runs() {
    let mut world = pool([
        block("Steel", [0.3, 0.1, 0.3], 7850.0, [0.8, 0.05, 0.0]),
        ball("Foam", 0.1, 30.0, [-0.7, 1.1, 0.0]),
    ]);
    world.order(Command::SetLiquids(vec![LiquidKind::FreshWater.layer(0.5), LiquidKind::Mercury.layer(0.4)]));
    world.order(Command::SetSize(DVec3::new(1.0, 2.0, 1.0)));
    world.order(Command::SetGravity(3.7));
    world.order(Command::SetAirDensity(60.0));
    world.play(40.0);
    assert!(world.the("Foam").pose().position.y > 5.0);
    let steel = world.the("Steel");
    assert!(world.setting().is_over_floor(steel.centre_of_mass()));
    assert_near(world.layer_tops()[0] - steel.extreme(DVec3::Y), 0.1 * 6850.0 / 12_546.0, 0.001);

    world.order(Command::SetLiquids(Vec::new()));
    world.play(5.0);
    assert_near(world.the("Steel").pose().position.y, 0.05, 0.002);
    assert_eq!(world.level(), 0.0);
}

#[test]
fn a_throw_follows_its_arc_to_the_water() {
    let mut world = pool([]);
    let mut new = thing(Thing::BeachBall, 0.2, [-0.7, 1.6, 0.0]);
    new.velocity = DVec3::new(2.0, 1.0, 0.3);
    let arc = world.throw_arc(&new);
    world.order(Command::Spawn(new));
    let mut flown = vec![world.the("Beach ball").pose().position];
    world.watch(1.5, |world| flown.push(world.the("Beach ball").pose().position));
    assert!(arc.iter().zip(flown).all(|(drawn, flown)| drawn.distance(flown) < 1e-3));
    assert_near(arc[arc.len() - 1].y, 1.1, 0.03);
}

#[test]
fn strays_are_removed_only_when_asked() {
    let mut kept =
        pool([thing(Thing::Balloon, 0.3, [0.0, 1.5, 0.0]), ball("Ball", 0.1, 600.0, [3.0, 0.1, 0.0])]);
    let mut tidied = kept.clone();
    tidied.remove_strays();
    assert!(kept.play(10.0).is_empty());
    assert_eq!(tidied.play(10.0), [Event::Left { body: BodyId(0), name: "Balloon".into() }]);
    assert_eq!((kept.bodies().len(), tidied.bodies().len()), (2, 1));
}

#[test]
fn ghosts_take_the_classic_course_and_leave_the_bodies_alone() {
    let mut plain = open("pool");
    let (mut haunted, mut classic) = (plain.clone(), plain.clone());
    haunted.order(Command::ShowGhosts(Some(4)));
    classic.set_stepping(classic.stepping().with(Some(Method::Classic), Some(4), None).unwrap());
    assert_eq!(haunted.ghost_error(), Some(0.0));
    for world in [&mut plain, &mut haunted, &mut classic] {
        world.play(2.0);
    }
    assert_eq!(haunted.fingerprint(), plain.fingerprint());
    assert_eq!(haunted.ghosts().unwrap().fingerprint(), classic.fingerprint());
    assert!(haunted.ghost_error().unwrap() > 0.01);
}

#[test]
fn the_duck_and_the_buoy_right_themselves_and_the_vessels_float_dry() {
    for (kind, lean) in [
        (Thing::Duck, 170.0),
        (Thing::Buoy, 170.0),
        (Thing::Boat, 10.0),
        (Thing::Bowl, 10.0),
        (Thing::Iceberg, 10.0),
    ] {
        let new = turned(thing(kind, 0.4, [0.0, 1.1, 0.0]), DVec3::X, lean);
        assert_near(new.design.size().max_element(), 0.4, 1e-9);
        let world = pool([new]).after(15.0);
        let body = world.the(kind.name());
        assert!(tilt(body) < 6.0 && body.flooded() == 0.0 && body.pose().position.y > 0.85, "{kind:?}");
    }
}

#[test]
fn ballast_under_a_sunken_body_lifts_it_off_the_floor() {
    let mut world = pool([block("Tile", [0.2, 0.02, 0.2], 1500.0, [0.0, 0.01, 0.0])]);
    world.order(Command::AddBallast { body: world.id("Tile"), at: DVec3::NEG_Y * 0.05, mass: 5.0 });
    assert_near(world.the("Tile").extreme(DVec3::Y), 0.0, 1e-9);
}

#[test]
fn ballast_far_from_its_body_is_refused() {
    let mut world = pool([block("Raft", [0.2, 0.05, 0.2], 500.0, [0.0, 1.0, 0.0])]);
    let ballast = Command::AddBallast { body: world.id("Raft"), at: DVec3::X * 500.0, mass: 1.0 };
    assert!(world.apply(&ballast).unwrap_err().0.contains("too far"));
}
