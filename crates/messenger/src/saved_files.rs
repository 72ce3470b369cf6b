//! The folder where the terminal chat puts the files that the bot sends.
//!
//! They outlast the chat, so that a script can use the path that it read. Each new file clears out the old ones.

use std::{
    cmp::Reverse,
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{Path, PathBuf},
    time::Duration,
};

use nix::unistd::geteuid;

const MAX_FILES: usize = 50;
const KEEP_FOR: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_NAME_CHARS: usize = 50;

pub(crate) fn folder() -> PathBuf {
    std::env::temp_dir().join(format!("todo_bot-chat-{}", geteuid()))
}

/// Writes a new file that only this user can read. Its name is `name` with random letters before the extension.
pub(crate) fn save(folder: &Path, name: &str, content: &[u8]) -> io::Result<PathBuf> {
    make_private(folder)?;
    clear_out(folder)?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "bin"));
    let mut file = tempfile::Builder::new()
        .prefix(&format!("{}-", plain(stem)))
        .suffix(&format!(".{}", plain(extension)))
        .tempfile_in(folder)?;
    file.write_all(content)?;
    Ok(file.into_temp_path().keep()?)
}

fn plain(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    name.chars().take(MAX_NAME_CHARS).map(safe).collect()
}

/// Anyone can write in the temporary folder, so another user or a link may have taken the name.
fn make_private(folder: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(folder) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
        _ => {}
    }
    let found = fs::symlink_metadata(folder)?;
    if found.is_dir() && found.uid() == geteuid().as_raw() && found.mode() & 0o077 == 0 {
        return Ok(());
    }
    Err(io::Error::other("the folder is not this user's alone; remove it, or set TMPDIR"))
}

/// Removes the expired files, and the oldest of the rest until there is room for one more.
fn clear_out(folder: &Path) -> io::Result<()> {
    let mut files: Vec<_> = fs::read_dir(folder)?
        .flatten()
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
        .collect();
    files.sort_by_key(|(written, _)| Reverse(*written));
    for (newer, (written, path)) in files.into_iter().enumerate() {
        if newer + 1 >= MAX_FILES || written.elapsed().is_ok_and(|age| age > KEEP_FOR) {
            // Another chat may have removed it first.
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::{os::unix::fs::PermissionsExt, time::SystemTime};

    use super::*;

    #[test]
    fn a_file_is_new_private_and_inside_the_folder() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("files");
        let [first, second] = [b"1", b"2"].map(|one| save(&folder, "../May.png", one).unwrap());
        assert_eq!([&first, &second].map(|path| fs::read(path).unwrap()), [b"1", b"2"]);
        assert_eq!(
            (first.parent().unwrap(), first.extension().unwrap()),
            (&*folder, "png".as_ref())
        );
        assert_eq!(first.metadata().unwrap().mode() & 0o077, 0);
    }

    #[test]
    fn old_files_make_way() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("files");
        let old = save(&folder, "a.png", b"").unwrap();
        fs::File::open(&old).unwrap().set_modified(SystemTime::now() - KEEP_FOR * 2).unwrap();
        save(&folder, "a.png", b"").unwrap();
        assert!(!old.exists());
        for _ in 0..MAX_FILES + 5 {
            assert!(save(&folder, "a.png", b"").unwrap().exists());
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), MAX_FILES);
    }

    #[test]
    fn a_link_or_an_open_folder_is_refused() {
        let home = tempfile::tempdir().unwrap();
        let (folder, link) = (home.path().join("files"), home.path().join("link"));
        save(&folder, "a.png", b"").unwrap();
        std::os::unix::fs::symlink(&folder, &link).unwrap();
        assert!(save(&link, "a.png", b"").is_err());
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
        assert!(save(&folder, "a.png", b"").is_err());
    }
}
