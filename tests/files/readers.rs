//! STL, OBJ and 3MF as they really come.

use flingbox::geometry::{Axis, ModelSource, Unit};
use flingbox::progress::Progress;
use glam::DVec3;

use crate::assert_close;
use crate::make::*;

#[track_caller]
fn assert_barge(name: &str, bytes: impl AsRef<[u8]>) {
    assert_close(open(name, bytes).volume(), 0.008, 1e-9);
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let message = read(name, bytes).unwrap_err().to_string();
    assert!(message.starts_with(name) && message.contains(cause), "{message}");
}

#[test]
fn binary_stl_is_read_whatever_its_header_says() {
    let mut stl = binary_stl(&barge(1));
    assert_barge("barge.stl", &stl);
    stl[..12].copy_from_slice(b"solid barge\n");
    assert_barge("BARGE.STL", &stl);
    assert_barge("padded.stl", [stl.as_slice(), b"\r\n"].concat());
    stl[80] = 0;
    assert_barge("uncounted.stl", &stl);
}

#[test]
fn text_stl_is_read_however_it_was_saved() {
    let stl = text_stl(&barge(1));
    let utf16: Vec<u8> = format!("\u{feff}{stl}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_barge("wide.stl", utf16);
    assert_barge("latin.stl", [b"solid Rumpf gro\xdf", &stl.as_bytes()[10..]].concat());
    for variant in [
        stl.to_uppercase(),
        stl.replace('\n', "\r\n"),
        stl.replace('\n', "\r"),
        stl.replace(' ', "\t"),
        stl.replace('.', ","),
        stl.replace(" hull", ""),
        stl.replace("normal 0 0 0", "normal -nan 1.#IND 0"),
        stl.replacen("endfacet\n", "endfacet\nendsolid\n\nsolid second\n", 1),
        format!("\u{feff}\n{stl}"),
    ] {
        assert_barge("barge.stl", variant);
    }
}

#[test]
fn a_damaged_stl_is_refused_with_its_cause() {
    let (binary, text) = (binary_stl(&barge(1)), text_stl(&barge(1)));
    assert_refused("empty.stl", "", "empty");
    assert_refused("short.stl", &binary[..400], "6 of its 12 triangles");
    assert_refused("short.stl", &text[..text.len() / 2], "cut short");
    assert_refused("page.stl", "<html>".repeat(50), "not an STL file");
    assert_refused("word.stl", text.replacen("1.050000e3", "nan", 1), "line 4");
    let mut not_finite = binary.clone();
    not_finite[96..100].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused("nan.stl", not_finite, "NaN");
    assert_refused("barge.step", binary, ".stl, .obj or .3mf");
}

/// An L of three unit squares, one unit thick. A fan from the first corner of its ends would leave the L.
const PRISM: &str = "mtllib missing.mtl\no L\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\n\
    v 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 0 0 1\nv 2 0 1\nvt bad\nf 6 5 4 3 2 1\ng top\nusemtl red\n\
    f -6/1/1 -5/1/1 -4/1/1 -3/1/1 \\\n -2/1/1 -1/1/1\nf 1 2 8 7 # a side\nf 2//9 3//9 9//9 8//9\nf 3 4 10 9\n\
    f 4 5 11 10\nf 5 6 12 11\nf 6 1 7 12\nl 1 2\n";

#[test]
fn obj_polygons_may_be_concave_and_y_is_up() {
    let prism = open("l.obj", PRISM);
    assert_close(prism.volume(), 3e-9, 1e-9);
    assert_close(prism.drawn().area(), 14e-6, 1e-9);
    assert!(prism.size().abs_diff_eq(DVec3::new(0.002, 0.002, 0.001), 1e-12));
    assert!(read("l.obj", PRISM).unwrap().repairs.sentences().is_empty());
    assert_barge("commas.obj", obj(&barge(2)).replace('.', ",").replace('\n', "\r\n"));
}

#[test]
fn a_damaged_obj_is_refused_with_its_cause() {
    assert_refused("junk.obj", "nothing here", "no triangles");
    assert_refused("word.obj", PRISM.replace("v 0 2 0", "v 0 two 0"), "line 6");
    assert_refused("nan.obj", PRISM.replace("v 0 2 0", "v 0 nan 0"), "NaN");
    assert_refused("index.obj", PRISM.replace("f 3 4 10 9", "f 3 4 10 99"), "isn't there");
}

#[test]
fn unit_axis_and_scale_place_the_model() {
    let file = read("barge.stl", binary_stl(&barge(1))).unwrap();
    let size = |choices: ModelSource| file.model(&choices, &Progress::default()).map(|model| model.size());
    let usual = ModelSource::default;
    assert!(size(usual()).unwrap().abs_diff_eq(DVec3::new(0.4, 0.1, 0.2), 1e-12));
    let on_end = ModelSource { unit: Some(Unit::In), up: Some(Axis::X), scale: Some(0.5), ..usual() };
    assert!(size(on_end).unwrap().abs_diff_eq(DVec3::new(2.54, 5.08, 1.27), 1e-12));
    assert!(size(ModelSource { scale: Some(-1.0), ..usual() }).unwrap_err().problem.contains("scale"));
    assert!(size(ModelSource { infill: Some(15.0), ..usual() }).unwrap_err().problem.contains("0.15"));
    assert!(
        size(ModelSource { infill: Some(0.1), wall: Some(0.8), ..usual() })
            .unwrap_err()
            .problem
            .contains("metres")
    );
}

fn components(id: u32, components: &str) -> String {
    format!(r#"<object id="{id}"><components>{components}</components></object>"#)
}

#[test]
fn three_mf_follows_units_transforms_and_parts() {
    let half = cuboid([0.0; 3], [10.0, 10.0, 5.0]);
    let inner = model_xml(
        "centimeter",
        &(object_xml(r#"id="1""#, &half) + &object_xml(r#"id="2" type="other""#, &barge(1))),
        "",
    );
    let mirrored = components(
        7,
        r#"<component p:path="/3D/Objects/Half.model" objectid="1"/>
           <component p:path="/3D/Objects/Half.model" objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>
           <component p:path="/3D/Objects/Half.model" objectid="2"/>"#,
    );
    let root =
        model_xml("centimeter", &mirrored, r#"<item objectid="7" transform="2 0 0 0 2 0 0 0 2 5 5 5"/>"#);
    let relations =
        r#"<Relationships><Relationship Target="/plate.model" Type="a/3dmodel"/></Relationships>"#;
    let package =
        zipped(&[("_rels/.rels", relations), ("plate.model", &root), ("3D/Objects/half.model", &inner)]);
    assert!(open("barge.3mf", &package).size().abs_diff_eq(DVec3::new(0.4, 0.1, 0.2), 1e-12));
    assert_barge("barge.3mf", &package);
}

#[test]
fn a_slicers_modifiers_are_not_part_of_the_model() {
    let object = object_xml(r#"id="1""#, &together([barge(1), cuboid([0.0; 3], [500.0; 3])]));
    let root = model_xml("millimeter", &object, r#"<item objectid="1"/>"#);
    let package = |kind: &str| {
        let volume = format!(
            r#"<volume firstid="12" lastid="23"><metadata key="volume_type" value="{kind}"/></volume>"#
        );
        let config = format!(r#"<config><object id="1">{volume}</object></config>"#);
        zipped(&[(ROOT_PART, &root), ("Metadata/Slic3r_PE_model.config", &config)])
    };
    assert_barge("project.3mf", package("SupportBlocker"));
    assert_refused("project.3mf", package("NegativeVolume"), "negative volume");
}

#[test]
fn a_three_mf_past_a_limit_is_refused() {
    let package =
        |objects: &str| zipped(&[(ROOT_PART, model_xml("meter", objects, r#"<item objectid="1"/>"#))]);
    assert_refused("loop.3mf", package(&components(1, r#"<component objectid="1"/>"#)), "32 levels");
    let tenfold = |id: u32| components(id, &format!(r#"<component objectid="{}"/>"#, id + 1).repeat(10));
    let many = (1..12).map(tenfold).collect::<String>() + &object_xml(r#"id="12""#, &barge(4));
    assert_refused("many.3mf", package(&many), "5000000 triangles");
    assert_refused("deep.3mf", package(&"<a>".repeat(100)), "64 levels");
    assert_refused("missing.3mf", package(""), "object 1 is missing");
    assert_refused("text.3mf", "not a zip", "not a sound 3MF");

    // The unpacked size stands 24 bytes into the zip's directory entry.
    let mut resized = package(&object_xml(r#"id="1""#, &barge(1)));
    let size_at = resized.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    resized[size_at..size_at + 4].copy_from_slice(&2_000_000_000u32.to_le_bytes());
    assert_refused("huge.3mf", &resized, "1024 MiB");
    resized[size_at..size_at + 4].copy_from_slice(&10u32.to_le_bytes());
    assert_refused("understated.3mf", &resized, "not a sound 3MF");
}
