//! Reading files within a size limit, and writing them without risk to what is there.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::SceneError;

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

fn unreadable(path: &Path, error: &io::Error) -> SceneError {
    match error.kind() {
        ErrorKind::NotFound => SceneError::new(path, "there is no such file; check its name and folder"),
        cause => {
            SceneError::new(path, format_args!("cannot be read ({cause}); choose a file that you may read"))
        }
    }
}

pub fn check_readable(path: &Path) -> Result<(), SceneError> {
    File::open(path).map(drop).map_err(|error| unreadable(path, &error))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, SceneError> {
    let too_large = || {
        let limit = MAX_FILE_BYTES >> 20;
        SceneError::new(
            path,
            format_args!("the file is larger than the limit of {limit} MiB; use a smaller one"),
        )
    };
    let unreadable = |error| unreadable(path, &error);
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe or a device states no size, so the read is bounded too.
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark.
pub fn read_text(path: &Path) -> Result<String, SceneError> {
    let bytes = read_bytes(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        return Err(SceneError::new(path, "this is not UTF-8 text; save it again with the UTF-8 encoding"));
    }
    Ok(text.into_owned())
}

/// Replaces a file in one step: after a failure or a kill, the old contents are still there.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<(), SceneError> {
    fill_atomically(path, |file| file.write_all(contents))
}

/// Like [`write_atomically`], for contents that are written bit by bit.
pub fn fill_atomically(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), SceneError> {
    replace(path, fill).map_err(|error| unwritable(path, &error))
}

/// Makes the folder that a file is to be written in, if need be.
pub fn make_folder_for(path: &Path) -> Result<(), SceneError> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> SceneError {
    let remedy = if error.kind() == ErrorKind::StorageFull {
        "free some space"
    } else {
        "choose a place that you may write to"
    };
    let cause = error
        .get_ref()
        .filter(|_| error.kind() == ErrorKind::Other)
        .map_or(error.kind().to_string(), ToString::to_string);
    SceneError::new(path, format_args!("cannot be saved ({cause}); {remedy}"))
}

fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // Write through a symbolic link, not over it.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    // Made as any new file is, since a temporary file's own permissions are private.
    let mut draft =
        tempfile::Builder::new().prefix(".flingbox-").make_in(folder, |at| File::create_new(at))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failed| failed.error)
}
