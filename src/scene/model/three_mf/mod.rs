//! 3MF: a zip of XML parts. Components, transforms and the parts that slicers split a project into are followed.

mod part;
mod xml;

use std::io::{Cursor, Read};

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::{Fault, check_triangle_count};
use crate::geometry::{Mesh, Unit};
use crate::progress::Progress;
use part::{Part, Placed};

/// The most that is unpacked, over all parts.
const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// How deep components may lie within components.
const MAX_NESTING: usize = 32;
const MAX_PLACEMENTS: usize = 1_000_000;

const USUAL_ROOT: &str = "3d/3dmodel.model";
/// Where PrusaSlicer and its kin say which of an object's triangles are not part of the print.
const SLICER_CONFIG: &str = "metadata/slic3r_pe_model.config";

/// Everything on the build plate as one mesh, and its unit.
pub fn read(bytes: &[u8], progress: &Progress) -> Result<(Mesh, Unit), Fault> {
    let mut package = Package::open(bytes, progress)?;
    let root = package.root()?;
    package.load(&root)?;
    if let Some(config) = package.unpack(SLICER_CONFIG)?
        && let Some(part) = package.parts.get_mut(&root)
    {
        part.drop_modifiers(&config, progress)?;
    }
    let (unit, items) = (package.parts[&root].unit, package.parts[&root].build.clone());

    // Everything is counted before anything is copied, so that too large a model is refused at once.
    let mut waiting: Vec<_> = items.into_iter().rev().map(|item| (item, root.clone(), 0)).collect();
    let (mut meshes, mut triangles, mut placements) = (Vec::new(), 0, waiting.len());
    while let Some((Placed { object: id, path, transform }, within, depth)) = waiting.pop() {
        let name = path.unwrap_or(within);
        package.load(&name)?;
        let part = &package.parts[&name];
        let object = part.objects.get(&id).ok_or_else(|| damaged(format!("object {id} is missing")))?;
        triangles += object.mesh.triangles.len();
        placements += object.components.len();
        check_triangle_count(triangles)?;
        if depth > MAX_NESTING || placements > MAX_PLACEMENTS {
            let limits = format!("{MAX_NESTING} levels and {MAX_PLACEMENTS} copies");
            return Err(Fault::new(format!(
                "its components go past the limit of {limits}; export it as one mesh"
            )));
        }
        let inner = |placed: &Placed| Placed { transform: transform * placed.transform, ..placed.clone() };
        waiting.extend(object.components.iter().rev().map(|placed| (inner(placed), name.clone(), depth + 1)));
        let to_root_unit = DAffine3::from_scale(DVec3::splat(part.unit.metres() / unit.metres()));
        meshes.push((name, id, transform * to_root_unit));
    }
    let mut mesh = Mesh::default();
    for (name, id, transform) in meshes {
        mesh.append(&package.parts[&name].objects[&id].mesh, transform);
    }
    Ok((mesh, unit))
}

fn damaged(cause: impl std::fmt::Display) -> Fault {
    Fault::new(format!("this is not a sound 3MF file ({cause}); export it again"))
}

/// Names of parts match whatever their case, with or without a leading slash.
fn part_name(path: &str) -> String {
    path.trim_start_matches('/').replace("%20", " ").to_lowercase()
}

struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    index_of: FxHashMap<String, usize>,
    parts: FxHashMap<String, Part>,
    unpacked_bytes: u64,
    progress: &'a Progress,
}

impl<'a> Package<'a> {
    fn open(bytes: &'a [u8], progress: &'a Progress) -> Result<Self, Fault> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let index_of =
            (0..zip.len()).filter_map(|index| Some((part_name(zip.name_for_index(index)?), index)));
        Ok(Self {
            index_of: index_of.collect(),
            zip,
            parts: FxHashMap::default(),
            unpacked_bytes: 0,
            progress,
        })
    }

    /// The name of the part that lists the build plate.
    fn root(&mut self) -> Result<String, Fault> {
        let mut root = USUAL_ROOT.to_owned();
        xml::elements(&self.unpack("_rels/.rels")?.unwrap_or_default(), self.progress, |element| {
            if let [Some(kind), Some(target)] = element.attributes(["Type", "Target"])?
                && kind.ends_with("/3dmodel")
            {
                root = part_name(&target);
            }
            Ok(())
        })?;
        Ok(root)
    }

    fn load(&mut self, name: &str) -> Result<(), Fault> {
        if !self.parts.contains_key(name) {
            let text = self.unpack(name)?.ok_or_else(|| damaged(format!("it has no part {name}")))?;
            self.parts.insert(name.to_owned(), Part::read(&text, self.progress)?);
        }
        Ok(())
    }

    fn unpack(&mut self, name: &str) -> Result<Option<Vec<u8>>, Fault> {
        let Some(&index) = self.index_of.get(name) else { return Ok(None) };
        let file = self.zip.by_index(index).map_err(damaged)?;
        let size = file.size();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        if self.unpacked_bytes > MAX_UNPACKED_BYTES {
            let limit = MAX_UNPACKED_BYTES >> 20;
            return Err(Fault::new(format!(
                "it unpacks to more than the limit of {limit} MiB; simplify the model"
            )));
        }
        // Reading one byte more has the checksum tested, and shows up a size that is understated.
        let mut bytes = Vec::new();
        if file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 != size {
            return Err(damaged(format!("{name} is not of its stated size")));
        }
        Ok(Some(bytes))
    }
}
