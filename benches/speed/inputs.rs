//! Inputs of any size.

use std::f64::consts::TAU;
use std::fmt::Write;

use glam::DVec3;

/// The real solar system at a year a second, with so many main-belt asteroids.
pub fn belt(count: usize) -> String {
    format!(
        "format = 1\nview = {{ width = 2e12 }}\n[orbit]\nsolar_system = true\nepoch = '2030-01-01'\nframe_time = 525960\n\
         [[orbit.belt]]\nname = 'Asteroid'\ncount = {count}\ndistance = [3.1e11, 4.9e11]\neccentricity = 0.25\n\
         inclination = 17"
    )
}

/// So many balls and boxes of four densities, about to fall into a tank that grows with them.
pub fn heap(count: usize) -> String {
    let across = (count as f64 / 3.0).sqrt().ceil() as usize;
    let side = 0.5 * across as f64 + 0.5;
    let mut scene = format!(
        "format = 1\n[tank]\nsize = [{side}, 6, {side}]\nliquids = [{{ density = 1000, depth = 2 }}]\n"
    );
    let mut rng = fastrand::Rng::with_seed(1);
    for index in 0..count {
        let shape = ["sphere = 0.14", "box = [0.3, 0.2, 0.25]"][index % 2];
        let density = [250, 550, 850, 2500][rng.usize(..4)];
        let [x, z] = [index % across, index / across % across]
            .map(|cell| 0.5 * cell as f64 + 0.5 - side / 2.0 + 0.05 * rng.f64());
        let y = 2.5 + 0.5 * (index / across / across) as f64;
        write!(scene, "[[tank.body]]\nname = 'b{index}'\nshape = {{ {shape} }}\ndensity = {density}\nposition = [{x}, {y}, {z}]\n").unwrap();
    }
    scene
}

/// A binary STL of a lumpy ring, in millimetres, of about so many triangles.
pub fn ring(triangles: usize) -> Vec<u8> {
    let steps = (triangles as f64 / 2.0).sqrt() as usize;
    let point = |around: usize, through: usize| {
        let [u, v] = [around, through].map(|step| TAU * (step % steps) as f64 / steps as f64);
        let tube = 12.0 + 2.0 * (5.0 * u).sin();
        let at =
            DVec3::new(40.0 + tube * v.cos(), 0.0, tube * v.sin()).rotate_z(u) * DVec3::new(1.5, 1.0, 1.0);
        stl_io::Vertex::new(at.as_vec3().to_array())
    };
    let cells = (0..steps).flat_map(|i| (0..steps).map(move |j| (i, j)));
    let faces = cells.flat_map(|(i, j)| {
        [
            [point(i, j), point(i + 1, j), point(i + 1, j + 1)],
            [point(i, j), point(i + 1, j + 1), point(i, j + 1)],
        ]
    });
    let faces: Vec<_> =
        faces.map(|vertices| stl_io::Triangle { normal: stl_io::Normal::new([0.0; 3]), vertices }).collect();
    let mut file = Vec::new();
    stl_io::write_stl(&mut file, faces.iter()).unwrap();
    file
}
