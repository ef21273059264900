//! Meshes and model files for the tests.

use std::f64::consts::{PI, TAU};
use std::io::{Cursor, Write};
use std::path::Path;

use flingbox::geometry::{Mesh, Model, ModelSource, repair};
use flingbox::progress::Progress;
use flingbox::scene::model::ModelFile;
use flingbox::scene::{Document, SceneError};
use flingbox::sim::orbit::{NewBody, OrbitWorld};
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// A box whose faces are each a grid of `cells` by `cells` squares.
pub fn gridded_box(min: [f64; 3], max: [f64; 3], cells: u32) -> Mesh {
    let (min, max) = (DVec3::from(min), DVec3::from(max));
    let mut corners = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0.0), (axis, 1.0)]) {
        let at = |u: u32, v: u32| {
            let mut share = DVec3::splat(side);
            share[(axis + 1) % 3] = f64::from(u) / f64::from(cells);
            share[(axis + 2) % 3] = f64::from(v) / f64::from(cells);
            min + (max - min) * share
        };
        for (u, v) in (0..cells).flat_map(|u| (0..cells).map(move |v| (u, v))) {
            let [a, b, c, d] = [at(u, v), at(u + 1, v), at(u + 1, v + 1), at(u, v + 1)];
            corners.extend(if side == 1.0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    Mesh::from_corners(corners)
}

pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Mesh {
    gridded_box(min, max, 1)
}

/// 400 by 200 and 100 high along z, away from the origin.
pub fn barge(cells: u32) -> Mesh {
    gridded_box([1050.0, -400.0, 40.0], [1450.0, -200.0, 140.0], cells)
}

/// A profile of (radius, height) points turned about y. Going up its outside makes it face outward.
pub fn turned(profile: &[(f64, f64)], segments: u32) -> Mesh {
    let at = |(radius, y): (f64, f64), segment: u32| {
        let (sin, cos) = (TAU * f64::from(segment % segments) / f64::from(segments)).sin_cos();
        DVec3::new(radius * cos, y, -radius * sin)
    };
    Mesh::from_corners(profile.windows(2).flat_map(|edge| {
        (0..segments).flat_map(move |s| {
            let [a, b, c, d] = [at(edge[0], s), at(edge[0], s + 1), at(edge[1], s + 1), at(edge[1], s)];
            [[a, b, c], [a, c, d]]
        })
    }))
}

/// Points of a circle from its bottom up to `angle`.
pub fn arc(radius: f64, angle: f64, steps: u32) -> Vec<(f64, f64)> {
    let at = |angle: f64| (if angle == PI { 0.0 } else { radius * angle.sin() }, -radius * angle.cos());
    (0..=steps).map(|step| at(angle * (f64::from(step) / f64::from(steps)))).collect()
}

pub fn ball(radius: f64, steps: u32) -> Mesh {
    turned(&arc(radius, PI, steps), 2 * steps)
}

/// The lower half of a hollow ball.
pub fn bowl(outer: f64, inner: f64, steps: u32) -> Mesh {
    let profile =
        arc(outer, PI / 2.0, steps).into_iter().chain(arc(inner, PI / 2.0, steps).into_iter().rev());
    turned(&profile.collect::<Vec<_>>(), 4 * steps)
}

/// A box that is open toward y, as five overlapping plates, with a corner at the origin.
pub fn open_box([x, y, z]: [f64; 3], wall: f64) -> Mesh {
    together([
        cuboid([0.0; 3], [x, wall, z]),
        cuboid([0.0; 3], [wall, y, z]),
        cuboid([0.0; 3], [x, y, wall]),
        cuboid([x - wall, 0.0, 0.0], [x, y, z]),
        cuboid([0.0, 0.0, z - wall], [x, y, z]),
    ])
}

pub fn together(parts: impl IntoIterator<Item = Mesh>) -> Mesh {
    let mut all = Mesh::default();
    parts.into_iter().for_each(|part| all.append(&part, DAffine3::IDENTITY));
    all
}

pub fn inside_out(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    mesh
}

pub fn random_vector(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

pub fn random_turn(random: &mut fastrand::Rng) -> DAffine3 {
    DAffine3::from_quat(DQuat::from_scaled_axis(random_vector(random) * PI))
}

/// The model of a mesh in metres with y up.
pub fn model(mesh: &Mesh) -> Model {
    let progress = Progress::default();
    Model::new(&repair(mesh, &progress).unwrap().0, DMat3::IDENTITY, None, &progress).unwrap()
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<ModelFile, SceneError> {
    ModelFile::from_bytes(bytes.as_ref(), Path::new(name), &Progress::default())
}

/// The model in a file, with its format's usual unit and axis.
pub fn open(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    read(name, bytes).unwrap().model(&ModelSource::default(), &Progress::default()).unwrap()
}

pub fn binary_stl(mesh: &Mesh) -> Vec<u8> {
    let mut bytes = vec![b' '; 80];
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for corners in mesh.corners() {
        bytes.extend([0; 12]);
        bytes
            .extend(corners.iter().flat_map(|corner| corner.as_vec3().to_array()).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

pub fn text_stl(mesh: &Mesh) -> String {
    let facet = |corners: [DVec3; 3]| {
        let vertices =
            corners.map(|at| format!("      vertex {:.6e} {:.6e} {:.6e}\n", at.x, at.y, at.z)).concat();
        format!("  facet normal 0 0 0\n    outer loop\n{vertices}    endloop\n  endfacet\n")
    };
    format!("solid hull\n{}endsolid hull\n", mesh.corners().map(facet).collect::<String>())
}

pub fn obj(mesh: &Mesh) -> String {
    let vertices = mesh.vertices.iter().map(|at| format!("v {:.4} {:.4} {:.4}\n", at.x, at.y, at.z));
    let faces = mesh.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    vertices.chain(faces).collect()
}

/// A 3MF `object` element. `attributes` holds at least its id.
pub fn object_xml(attributes: &str, mesh: &Mesh) -> String {
    let vertices =
        mesh.vertices.iter().map(|at| format!(r#"<vertex x="{}" y="{}" z="{}"/>"#, at.x, at.y, at.z));
    let triangles =
        mesh.triangles.iter().map(|[a, b, c]| format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#));
    let (vertices, triangles) = (vertices.collect::<String>(), triangles.collect::<String>());
    format!(
        "<object {attributes}><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>"
    )
}

pub fn model_xml(unit: &str, objects: &str, items: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><model unit="{unit}"><resources>{objects}</resources><build>{items}</build></model>"#
    )
}

pub const ROOT_PART: &str = "3D/3dmodel.model";

pub fn zipped<T: AsRef<[u8]>>(parts: &[(&str, T)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in parts {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// An orbit world, and the notes that its imports left.
pub struct Opened {
    pub world: OrbitWorld,
    pub notes: Vec<String>,
}

impl Opened {
    pub fn body(&self, name: &str) -> NewBody {
        self.world.bodies().find(|body| body.name == name).unwrap_or_else(|| panic!("no {name}")).to_new()
    }
}

/// Opens a file named `data.txt` through a scene with these keys or, with none, by itself.
pub fn import(contents: impl AsRef<[u8]>, keys: &str) -> Result<Opened, SceneError> {
    let folder = tempfile::tempdir().unwrap();
    let (data, scene) = (folder.path().join("data.txt"), folder.path().join("scene.toml"));
    std::fs::write(&data, contents).unwrap();
    let import = if keys.contains("import") { "" } else { "import = ['data.txt']" };
    std::fs::write(&scene, format!("format = 1\n[orbit]\n{keys}\n{import}\n")).unwrap();
    let (path, progress) = (if keys.is_empty() { data } else { scene }, Progress::default());
    let world = Document::parse(&Document::read(&path)?, &path)?.build(&progress)?.world;
    Ok(Opened { world, notes: progress.take_notes() })
}

#[track_caller]
pub fn assert_import_refused(contents: impl AsRef<[u8]>, keys: &str, cause: &str) {
    let message = import(contents, keys).err().expect("a refusal").to_string();
    assert!(message.contains(cause), "{message}");
}
