//! Reading and writing files without losing anything.

use std::fs;

use flingbox::scene::files::{MAX_FILE_BYTES, read_bytes, read_text, write_atomically};

#[test]
fn text_reads_the_same_with_any_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    let utf16: Vec<u8> = "\u{feff}Größe".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["Größe".as_bytes(), "\u{feff}Größe".as_bytes(), &utf16] {
        fs::write(folder.path().join("a"), bytes).unwrap();
        assert_eq!(read_text(&folder.path().join("a")).unwrap(), "Größe");
    }
    fs::write(folder.path().join("a"), b"Gr\xf6\xdfe").unwrap();
    assert!(read_text(&folder.path().join("a")).unwrap_err().problem.contains("UTF-8"));
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(read_bytes(file.path()).unwrap_err().problem.contains("limit"));
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    write_atomically(&path, b"old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    fs::create_dir(folder.path().join("taken")).unwrap();

    assert!(write_atomically(&path, b"new").unwrap_err().to_string().contains("scene.toml"));
    assert!(write_atomically(&folder.path().join("taken"), b"new").is_err());
    assert!(write_atomically(&folder.path().join("missing/scene.toml"), b"new").is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

/// What a reader sees at any instant is what a kill at that instant would leave.
#[cfg(unix)]
#[test]
fn a_file_is_whole_at_every_moment_of_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    write_atomically(&path, &[0; 200_000]).unwrap();
    std::thread::scope(|scope| {
        let writer =
            scope.spawn(|| (1..20).for_each(|fill| write_atomically(&path, &vec![fill; 200_000]).unwrap()));
        while !writer.is_finished() {
            let seen = fs::read(&path).unwrap();
            assert!(seen.len() == 200_000 && seen.iter().all(|byte| *byte == seen[0]));
        }
    });
}

#[cfg(unix)]
#[test]
fn a_save_goes_through_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert_eq!(fs::read(&real).unwrap(), b"new");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}
