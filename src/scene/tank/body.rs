//! A `[[tank.body]]` table.

use std::path::Path;

use glam::{DQuat, DVec3, EulerRot};
use serde::{Deserialize, Serialize};

use super::shape::{ShapeEntry, Shapes};
use super::unless;
use crate::sim::Refusal;
use crate::sim::tank::{Design, Flood, Material, Matter, NewBody, Part, Pose, Thing, limits};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BodyEntry {
    pub name: String,
    position: DVec3,
    velocity: Option<DVec3>,
    rotation: Option<DVec3>,
    quaternion: Option<DQuat>,
    spin: Option<DVec3>,
    drag_coefficient: Option<f64>,
    density: Option<f64>,
    mass: Option<f64>,
    material: Option<Material>,
    #[serde(alias = "color")]
    colour: Option<[u8; 3]>,
    shape: Option<ShapeEntry>,
    thing: Option<ThingEntry>,
    parts: Option<Vec<PartEntry>>,
    elements: Option<Vec<ElementEntry>>,
    flood: Option<Vec<Flood>>,
}

/// Something from the palette.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ThingEntry {
    kind: Thing,
    size: f64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PartEntry {
    at: Option<DVec3>,
    rotation: Option<DVec3>,
    quaternion: Option<DQuat>,
    density: Option<f64>,
    mass: Option<f64>,
    material: Option<Material>,
    #[serde(alias = "color")]
    colour: Option<[u8; 3]>,
    shape: ShapeEntry,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ElementEntry {
    #[serde(default)]
    at: DVec3,
    mass: f64,
    buoyancy: f64,
    friction: f64,
}

/// The keys `density`, `mass` and `material`.
type MatterKeys = (Option<f64>, Option<f64>, Option<Material>);

fn matter_from(keys: MatterKeys) -> Result<Option<Matter>, Refusal> {
    match keys {
        (None, None, None) => Ok(None),
        (Some(density), None, None) => Ok(Some(Matter::Density(density))),
        (None, Some(mass), None) => Ok(Some(Matter::Mass(mass))),
        (None, None, Some(material)) => Ok(Some(Matter::Material(material))),
        _ => Err(Refusal("it has more than one of `density`, `mass` and `material`; keep one".into())),
    }
}

fn keys_of(matter: Matter) -> MatterKeys {
    match matter {
        Matter::Density(density) => (Some(density), None, None),
        Matter::Mass(mass) | Matter::Element { mass, .. } => (None, Some(mass), None),
        Matter::Material(material) => (None, None, Some(material)),
    }
}

fn required(matter: Option<Matter>) -> Result<Matter, Refusal> {
    matter.ok_or_else(|| Refusal("a shape has no `density`, `mass` or `material`; give it one".into()))
}

/// Degrees about the world's x, then y, then z; or the exact form that saving writes.
fn rotation_from(degrees: Option<DVec3>, quaternion: Option<DQuat>) -> Result<DQuat, Refusal> {
    match (degrees, quaternion) {
        (Some(_), Some(_)) => Err(Refusal("it has both `rotation` and `quaternion`; keep one".into())),
        (Some(degrees), None) => {
            let [x, y, z] = degrees.to_array().map(f64::to_radians);
            Ok(DQuat::from_euler(EulerRot::XYZEx, x, y, z))
        }
        (None, Some(typed)) if (typed.length() - 1.0).abs() > 1e-12 => Ok(typed.normalize()),
        (None, exact) => Ok(exact.unwrap_or_default()),
    }
}

impl BodyEntry {
    pub fn build(self, shapes: &mut Shapes) -> Result<NewBody, Refusal> {
        let design = Design { parts: self.build_parts(shapes)?, drag_coefficient: self.drag_coefficient };
        Ok(NewBody {
            design,
            pose: Pose { position: self.position, rotation: rotation_from(self.rotation, self.quaternion)? },
            velocity: self.velocity.unwrap_or_default(),
            spin: self.spin.unwrap_or_default(),
            name: self.name,
            floods: self.flood,
        })
    }

    fn build_parts(&self, shapes: &mut Shapes) -> Result<Vec<Part>, Refusal> {
        let matter = matter_from((self.density, self.mass, self.material))?;
        let count = self.parts.as_ref().map_or(0, Vec::len) + self.elements.as_ref().map_or(0, Vec::len);
        limits::check_count("parts or elements", count, limits::MAX_PARTS)?;
        let mut parts = match (&self.shape, &self.thing, &self.parts, &self.elements) {
            (Some(shape), None, None, None) => vec![Part::new(shapes.get(shape)?, required(matter)?)],
            (None, Some(thing), None, None) => thing.build(matter)?,
            (None, None, Some(_), _) | (None, None, _, Some(_)) if matter.is_some() => {
                return Err(Refusal(
                    "`density`, `mass` or `material` stands beside `parts` or `elements`; \
                                    give it within each of them"
                        .into(),
                ));
            }
            (None, None, parts, elements) if count > 0 => {
                let elements =
                    elements.iter().flatten().map(|e| Part::element(e.at, e.mass, e.buoyancy, e.friction));
                elements
                    .chain(parts.iter().flatten().map(|part| part.build(shapes)))
                    .collect::<Result<_, _>>()?
            }
            _ => {
                return Err(Refusal(
                    "give it exactly one of `shape`, `thing`, `parts` and `elements`".into(),
                ));
            }
        };
        if let Some(colour) = self.colour {
            let main = parts[0].colour;
            parts.iter_mut().filter(|part| part.colour == main).for_each(|part| part.colour = Some(colour));
        }
        Ok(parts)
    }

    pub fn describe(body: NewBody, folder: &Path) -> Self {
        let mut entry = Self {
            name: body.name,
            position: body.pose.position,
            velocity: unless(DVec3::ZERO, body.velocity),
            quaternion: unless(DQuat::IDENTITY, body.pose.rotation),
            spin: unless(DVec3::ZERO, body.spin),
            drag_coefficient: body.design.drag_coefficient,
            flood: body.floods,
            ..Self::default()
        };
        for part in &body.design.parts {
            if let Matter::Element { mass, buoyancy, friction } = part.matter {
                let element = ElementEntry { at: part.pose.position, mass, buoyancy, friction };
                entry.elements.get_or_insert_default().push(element);
                entry.colour = part.colour;
            } else if body.design.parts.len() == 1 && part.pose == Pose::default() {
                (entry.density, entry.mass, entry.material) = keys_of(part.matter);
                (entry.shape, entry.colour) = (Some(ShapeEntry::describe(&part.shape, folder)), part.colour);
            } else {
                entry.parts.get_or_insert_default().push(PartEntry::describe(part, folder));
            }
        }
        entry
    }
}

impl ThingEntry {
    fn build(&self, matter: Option<Matter>) -> Result<Vec<Part>, Refusal> {
        if let Some(Matter::Mass(_)) = matter {
            return Err(Refusal("a `thing` takes no `mass`; give it a `density` or a `material`".into()));
        }
        Ok(self.kind.design(self.size, matter.unwrap_or(self.kind.usual_matter()))?.parts)
    }
}

impl PartEntry {
    fn build(&self, shapes: &mut Shapes) -> Result<Part, Refusal> {
        Ok(Part {
            shape: shapes.get(&self.shape)?,
            pose: Pose {
                position: self.at.unwrap_or_default(),
                rotation: rotation_from(self.rotation, self.quaternion)?,
            },
            matter: required(matter_from((self.density, self.mass, self.material))?)?,
            colour: self.colour,
        })
    }

    fn describe(part: &Part, folder: &Path) -> Self {
        let (density, mass, material) = keys_of(part.matter);
        Self {
            at: unless(DVec3::ZERO, part.pose.position),
            rotation: None,
            quaternion: unless(DQuat::IDENTITY, part.pose.rotation),
            density,
            mass,
            material,
            colour: part.colour,
            shape: ShapeEntry::describe(&part.shape, folder),
        }
    }
}
