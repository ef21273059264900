//! Open hulls: air, cargo, flooding and pouring.

use flingbox::sim::World;
use flingbox::sim::tank::{
    Command, Event, Flood, LiquidKind, Material, Matter, Medium, NewBody, Part, Pose, TankWorld, Thing,
};
use glam::{DQuat, DVec3};

use crate::support::*;

const ROOM: f64 = 0.596 * 0.198 * 0.396;

fn holding(mut boat: NewBody, volume: f64) -> NewBody {
    boat.floods = Some(vec![Flood { awash: false, volumes: vec![volume] }]);
    boat
}

/// Turns what is held by `degrees` about x, in a second.
fn tip(world: &mut TankWorld, degrees: f64) -> Vec<Event> {
    let by = DQuat::from_rotation_x(degrees.to_radians() / 60.0);
    let turn = |_| {
        world.order(Command::TurnGrip { by });
        world.play(1.0 / 60.0)
    };
    (0..60).flat_map(turn).collect()
}

#[test]
fn no_water_is_inside_a_dry_boat_though_its_cargo_lies_below_the_waterline() {
    let world = case("anchor-aboard").after(10.0);
    let (boat, anchor) = (world.the("Boat"), world.the("Anchor"));
    assert!(boat.hollows().all(|hollow| !hollow.awash && hollow.liquid.is_none()));
    assert!(-anchor.extreme(DVec3::NEG_Y) < world.level());
    assert!(anchor.elements().all(|element| element.medium == Medium::Air));
    assert_eq!(anchor.submerged(), 0.0);
}

#[test]
fn tall_cargo_and_ballast_inside_a_hull_are_dry_too() {
    let mut boat = steel_boat([0.0, 1.0, 0.0]);
    let lump = Part::new(
        block("", [0.1, 0.02, 0.1], 1.0, [0.0; 3]).design.parts[0].shape.clone(),
        Matter::Mass(2.0),
    );
    boat.design.parts.push(Part { pose: Pose::at(DVec3::new(0.2, -0.088, 0.0)), ..lump });
    let world = pool([boat, block("Tower", [0.2, 0.5, 0.2], 100.0, [-0.1, 1.153, 0.0])]).after(20.0);
    assert_eq!(world.the("Tower").submerged(), 0.0);
    let mass = world.the("Boat").mass() + world.the("Tower").mass();
    assert_near((world.level() - 1.0) * 4.0 * 1000.0, mass, 0.02);
}

#[test]
fn an_off_centre_load_heels_a_hull_as_its_metacentric_height_says() {
    let world =
        pool([steel_boat([0.0, 1.04, 0.0]), block("Load", [0.1, 0.02, 0.1], 20_000.0, [0.0, 0.953, 0.06])])
            .after(30.0);
    let (boat, load) = (world.the("Boat"), world.the("Load"));
    let (mass, keel) = (boat.mass() + 4.0, -0.1);
    let [hull_at, load_at] = [boat, load].map(|body| boat.pose().to_local(body.centre_of_mass()));
    let gravity_height = (boat.mass() * hull_at.y + 4.0 * load_at.y) / mass - keel;
    let draft = mass / 240.0;
    let metacentric_height = draft / 2.0 + 0.4 * 0.4 / (12.0 * draft) - gravity_height;
    assert_near(tilt(boat), (4.0 * load_at.z / (mass * metacentric_height)).atan().to_degrees(), 0.1);
    assert_near(load_at.z, 0.06, 0.005);
}

#[test]
fn water_in_a_hull_takes_its_stability_where_the_same_solid_weight_does_not() {
    let leaning = |boat| turned(boat, DVec3::X, 3.0);
    let mut ballasted = leaning(steel_boat([0.0, 0.99, 0.0]));
    let slab = block("", [0.596, 0.075, 0.396], 1000.0, [0.0; 3]).design.parts.remove(0);
    let volume = slab.shape.volume();
    let top_weight = Part::element(DVec3::Y * 0.75, 1.5, 0.1, 0.0).unwrap();
    ballasted.design.parts.extend([Part { pose: Pose::at(DVec3::Y * -0.0605), ..slab }, top_weight.clone()]);
    let mut flooded = holding(leaning(steel_boat([0.0, 0.99, 0.0])), volume);
    flooded.design.parts.push(top_weight);
    assert!(tilt(pool([ballasted]).after(20.0).the("Boat")) < 1.0);
    assert!(pool([flooded]).peak(20.0, |world| tilt(world.the("Boat"))) > 20.0);
}

#[test]
fn a_rim_pushed_under_floods_the_hull_and_lifting_and_tipping_pours_it_empty() {
    let mut world = pool([steel_boat([0.0, 1.06, 0.0])]);
    world.grab("Boat");
    world.carry(DVec3::Y * 0.7, 1.5);
    world.play(2.0);
    assert!(world.the("Boat").flooded() > 0.99);

    world.carry(DVec3::Y * 1.5, 2.0);
    world.play(2.0);
    assert!(world.the("Boat").flooded() > 0.9);
    assert_near(world.the("Boat").centre_of_mass().y, 1.5, 0.02);
    assert_near(world.level(), 1.0 - world.the("Boat").flooded() * ROOM / 4.0, 1e-6);

    let held = world.the("Boat").flooded() * ROOM;
    let events = [tip(&mut world, 120.0), world.play(4.0)].concat();
    let poured =
        events.iter().map(|event| if let Event::Pour { volume, .. } = event { *volume } else { 0.0 });
    assert_near(poured.sum(), held, 1e-9);
    assert_eq!(world.the("Boat").flooded(), 0.0);
    assert_near(world.level(), 1.0, 1e-9);
}

#[test]
fn what_is_poured_goes_into_a_hull_below_or_is_spilled_beside_the_tank() {
    let bowl = |x: f64| {
        let design = Thing::Bowl.design(0.2, Thing::Bowl.usual_matter()).unwrap();
        holding(NewBody::new("Bowl", design, DVec3::new(x, 1.4, 0.0)), 0.001)
    };
    for (x, caught, spilled) in [(0.0, 0.001, 0.0), (3.0, 0.0, 0.001)] {
        let mut world = pool([steel_boat([0.0, 1.06, 0.0]), bowl(x)]);
        world.grab("Bowl");
        tip(&mut world, 150.0);
        world.play(3.0);
        assert_near(world.the("Boat").flooded() * ROOM, caught, 1e-9);
        assert_near(world.spilled(), spilled, 1e-9);
        assert_near(liquid_volume(&world), 4.0, 1e-5);
    }
}

#[test]
fn an_upturned_hull_traps_its_air_until_it_is_turned() {
    let mut world = pool([turned(steel_boat([0.0, 1.2, 0.0]), DVec3::X, 180.0)]);
    world.grab("Boat");
    world.carry(DVec3::Y * 0.5, 2.0);
    world.play(2.0);
    assert!(world.the("Boat").flooded() < 0.05);
    assert!(world.the("Boat").forces().buoyancy.y > 0.95 * 48.0 * G);
    tip(&mut world, 180.0);
    assert!(world.after(2.0).the("Boat").flooded() > 0.99);
}

#[test]
fn a_swamped_wooden_boat_floats_on_its_wood() {
    let design = Thing::Boat.design(0.7, Matter::Material(Material::Wood)).unwrap();
    let world = pool([NewBody::new("Boat", design, DVec3::Y * 0.5)]);
    assert_eq!(world.the("Boat").flooded(), 1.0);
    let world = world.after(40.0);
    assert_near(world.the("Boat").displaced_mass() / world.the("Boat").mass(), 1.0, 0.005);
    assert!(world.the("Boat").flooded() > 0.5);
    assert_near(liquid_volume(&world), 4.0, 1e-6);
}

#[test]
fn a_cork_floats_in_the_water_inside_a_hull() {
    let cork = block("Cork", [0.1, 0.03, 0.1], 240.0, [0.0, 1.0, 0.0]);
    let world = pool([holding(steel_boat([0.0, 1.02, 0.0]), 0.01), cork]).after(30.0);
    assert_near(world.the("Cork").submerged(), floating_share(240.0, 1000.0), 0.002);
    let mass = world.the("Boat").mass() + world.the("Cork").mass();
    assert_near((world.level() - 1.0) * 4.0 * 1000.0, mass, 0.03);
}

#[test]
fn a_hull_with_cargo_in_its_bilge_displaces_a_kilogram_a_litre() {
    let brick = block("Brick", [0.2, 0.06, 0.1], 1900.0, [0.0, 1.0, 0.0]);
    let world = pool([holding(steel_boat([0.0, 1.03, 0.0]), 0.004), brick]).after(10.0);
    assert!(world.the("Brick").displaced_volume() > 2e-4);
    let boat = world.the("Boat");
    assert_near(boat.displaced_mass(), 1000.0 * boat.displaced_volume(), 0.01);
}

#[test]
fn cargo_comes_to_rest_anywhere_in_any_hull() {
    let boat =
        NewBody::new("Hull", Thing::Boat.design(0.9, Thing::Boat.usual_matter()).unwrap(), DVec3::Y * 1.05);
    let bowl =
        NewBody::new("Hull", Thing::Bowl.design(0.5, Matter::Density(1500.0)).unwrap(), DVec3::Y * 1.05);
    let model = case("open-hull-in-tank").the("Hull").describe();
    for (hull, x, z) in [
        (&boat, -0.25, 0.03),
        (&boat, 0.0, -0.06),
        (&boat, 0.15, 0.0),
        (&bowl, 0.03, 0.0),
        (&model, 0.1, 0.1),
    ] {
        let mut world = pool([hull.clone(), block("Crate", [0.07; 3], 2000.0, [x, 1.08, z])]).after(25.0);
        assert!(world.top_speed("Crate", 1.0) < 0.003, "at {x}, {z}: {}", world.the("Crate").velocity());
        assert_eq!(world.the("Crate").submerged(), 0.0);
    }
}

#[test]
fn a_tank_suits_a_hull_of_a_few_centimetres_or_of_140_metres() {
    let hull = case("open-hull-in-tank").the("Hull").design().clone();
    for length in [0.04, 140.0] {
        let scale = length / 0.6;
        let mut world =
            TankWorld::suited_to("Hull", hull.scaled(scale).unwrap(), LiquidKind::FreshWater.layer(0.0))
                .unwrap();
        world.set_stepping(world.stepping().with(None, Some(1), None).unwrap());
        world.play(10.0 + 12.0 * scale.sqrt());
        assert_near(world.draft(world.the("Hull")) / scale, 0.041_545, 0.001);
        assert_eq!(world.the("Hull").flooded(), 0.0);
    }
}
