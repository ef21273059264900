//! One model part of a 3MF package: its objects and what it puts on the build plate.

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use super::xml::{Element, elements};
use super::{damaged, part_name};
use crate::geometry::{Mesh, Unit};
use crate::progress::Progress;
use crate::scene::model::{Fault, check_triangle_count};

pub struct Part {
    pub unit: Unit,
    pub objects: FxHashMap<u32, Object>,
    pub build: Vec<Placed>,
}

#[derive(Default)]
pub struct Object {
    pub mesh: Mesh,
    pub components: Vec<Placed>,
}

/// An object in a place: a build item or a component.
#[derive(Clone)]
pub struct Placed {
    pub object: u32,
    /// The part that holds the object, if it is another.
    pub path: Option<String>,
    pub transform: DAffine3,
}

impl Part {
    pub fn read(xml: &[u8], progress: &Progress) -> Result<Self, Fault> {
        let (mut unit, mut build) = (Unit::Mm, Vec::new());
        let mut objects: Vec<(u32, bool, Object)> = Vec::new();
        let (mut vertices, mut triangles, mut placements) = (0, 0, 0);
        elements(xml, progress, |element| {
            match (element.name(), objects.last_mut()) {
                (b"vertex", Some((.., object))) => {
                    object.mesh.vertices.push(DVec3::from(element.numbers(["x", "y", "z"])?));
                    vertices += 1;
                }
                (b"triangle", Some((.., object))) => {
                    let triangle: [u32; 3] = element.numbers(["v1", "v2", "v3"])?;
                    if triangle.iter().any(|&vertex| vertex as usize >= object.mesh.vertices.len()) {
                        return Err(damaged("a triangle names a vertex that isn't there"));
                    }
                    object.mesh.triangles.push(triangle);
                    triangles += 1;
                }
                (b"component", Some((.., object))) => {
                    object.components.push(Placed::read(element)?);
                    placements += 1;
                }
                (b"item", _) => build.push(Placed::read(element)?),
                (b"object", _) => {
                    // Supports, and slicers' modifiers, are of other types.
                    let is_printed =
                        element.attributes(["type"])?[0].as_ref().is_none_or(|kind| kind == "model");
                    objects.push((element.numbers(["id"]).map(|[id]| id)?, is_printed, Object::default()));
                }
                (b"model", _) => unit = unit_of(element)?,
                _ => {}
            }
            // Nothing that a part lists may outnumber the triangles allowed.
            check_triangle_count(triangles.max(vertices / 3).max(placements + objects.len() + build.len()))
        })?;
        let objects = objects.into_iter().map(|(id, is_printed, Object { mesh, components })| {
            let mesh = if is_printed {
                mesh.with_triangles(mesh.triangles.iter().copied())
            } else {
                Mesh::default()
            };
            (id, Object { mesh, components })
        });
        Ok(Self { unit, objects: objects.collect(), build })
    }

    /// Takes out the triangles that a slicer's configuration marks as modifiers or support blockers.
    pub fn drop_modifiers(&mut self, config: &[u8], progress: &Progress) -> Result<(), Fault> {
        let (mut id, mut range) = (0, [0usize; 2]);
        let mut unprinted = FxHashMap::<u32, Vec<[usize; 2]>>::default();
        elements(config, progress, |element| {
            match element.name() {
                b"object" => [id] = element.numbers(["id"])?,
                b"volume" => range = element.numbers(["firstid", "lastid"])?,
                _ => match element.attributes(["key", "value"])?.each_ref().map(Option::as_deref) {
                    [Some("volume_type"), Some("NegativeVolume")] => {
                        return Err(Fault::new(
                            "it has a negative volume; export the plate from your slicer as STL",
                        ));
                    }
                    [Some("volume_type"), Some(kind)] if kind != "ModelPart" => {
                        unprinted.entry(id).or_default().push(range);
                    }
                    _ => {}
                },
            }
            Ok(())
        })?;
        for (id, mut ranges) in unprinted {
            let Some(Object { mesh, .. }) = self.objects.get_mut(&id) else { continue };
            ranges.sort_unstable();
            let is_printed = |index: usize| {
                ranges[..ranges.partition_point(|range| range[0] <= index)]
                    .last()
                    .is_none_or(|range| range[1] < index)
            };
            let kept = mesh.triangles.iter().enumerate().filter(|(index, _)| is_printed(*index));
            *mesh = mesh.with_triangles(kept.map(|(_, &triangle)| triangle));
        }
        Ok(())
    }
}

impl Placed {
    fn read(element: &Element) -> Result<Self, Fault> {
        let ([object], [path, transform]) =
            (element.numbers(["objectid"])?, element.attributes(["path", "transform"])?);
        let parse = |text: &str| {
            let numbers: Vec<f64> =
                text.split_whitespace().map(|word| word.parse().ok()).collect::<Option<_>>()?;
            Some(DAffine3::from_cols_array(&numbers.try_into().ok()?))
        };
        let transform = transform.map_or(Some(DAffine3::IDENTITY), |text| parse(&text));
        let transform = transform.ok_or_else(|| damaged("a transform is not twelve numbers"))?;
        Ok(Self { object, path: path.map(|path| part_name(&path)), transform })
    }
}

fn unit_of(model: &Element) -> Result<Unit, Fault> {
    match model.attributes(["unit"])?[0].as_deref() {
        Some("micron") => Ok(Unit::Um),
        Some("millimeter") | None => Ok(Unit::Mm),
        Some("centimeter") => Ok(Unit::Cm),
        Some("meter") => Ok(Unit::M),
        Some("inch") => Ok(Unit::In),
        Some("foot") => Ok(Unit::Ft),
        Some(other) => Err(damaged(format!("\"{other}\" is not one of its units"))),
    }
}
