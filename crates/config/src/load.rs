//! The ways in: from the process's surroundings, or from given pairs.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use secrecy::ExposeSecret;

use crate::env_file::{self, EnvFile};
use crate::machine::Machine;
use crate::source::Source;
use crate::{Problems, Settings, database_url, read};

const MAX_FILE_BYTES: u64 = 1 << 20;

impl Settings {
    /// Reads the environment, then `.env` in the working directory; an empty value is unset.
    /// From then on, the sanitizer masks the secrets found there wherever they appear.
    pub fn load() -> Result<Self, Problems> {
        Self::load_with(&[])
    }

    /// The same, as if these were in the environment.
    pub fn load_with(pairs: &[(&str, String)]) -> Result<Self, Problems> {
        let environment = std::env::vars_os().map(|(name, value)| {
            (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
        });
        let others = environment.filter(|(name, _)| pairs.iter().all(|(own, _)| own != name));
        let given = pairs.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
        Self::load_from(others.chain(given).collect(), Path::new(".env"))
    }

    /// Reads `pairs` and nothing else, and registers no secret. Unless they are given, the zone is
    /// UTC and the data folder is the relative path `todo_bot`.
    pub fn from_pairs(
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Self, Problems> {
        let mut source = Source::default();
        source.add(pairs.into_iter().map(|(name, value)| (name.into(), value.into())));
        read::settings(source, &Machine::neutral())
    }

    pub(crate) fn load_from(
        environment: Vec<(String, String)>,
        path: &Path,
    ) -> Result<Self, Problems> {
        let mut source = Source::default();
        let file = read_file(path, &mut source);
        let tz = environment
            .iter()
            .chain(file.pairs.iter().rev())
            .find(|(name, value)| name == "TZ" && !value.is_empty())
            .map(|(_, value)| env_file::tidy(value));
        source.add(environment);
        source.add_file(file);
        read::settings(source, &Machine::detect(tz.as_deref())).inspect(Self::register_secrets)
    }

    fn register_secrets(&self) {
        let secrets = [
            self.telegram.as_ref().map(|telegram| &telegram.token),
            self.model.as_ref().and_then(|model| model.endpoint.key.as_ref()),
            self.speech.as_ref().and_then(|speech| speech.endpoint.key.as_ref()),
            self.notion.as_ref().map(|notion| &notion.token),
            self.http.token.as_ref(),
        ];
        for secret in secrets.into_iter().flatten() {
            sanitize::register_secret(secret.expose_secret());
        }
        let database =
            self.database.url.iter().flat_map(|url| database_url::passwords(url.expose_secret()));
        for password in database.chain(self.proxies.passwords()) {
            sanitize::register_secret(&password);
        }
    }
}

fn read_file(path: &Path, source: &mut Source) -> EnvFile {
    match read_text(path) {
        Ok(text) => return EnvFile::parse(&text),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            if path.with_added_extension("txt").exists() {
                source.warnings.push(".env.txt is not read: rename it to .env".to_owned());
            }
        }
        // Python's virtual environments and Docker's mounts of a missing file both make one.
        Err(error) if error.kind() == ErrorKind::IsADirectory => {
            source.warnings.push(".env is a folder, so it is not read: make it a file".to_owned());
        }
        Err(error) => {
            source.problems.push(format!(".env can't be read ({error}): mend or remove it"))
        }
    }
    EnvFile::default()
}

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?.take(MAX_FILE_BYTES + 1);
    let text = decoding::read_lossy(&mut file)?;
    if file.limit() == 0 { Err(io::Error::other("it is over the limit of 1 MB")) } else { Ok(text) }
}
