//! Reading `DATABASE_URL` without ever repeating its password.

use secrecy::{ExposeSecret, SecretString};
use sqlx::ConnectOptions;
use sqlx::postgres::PgConnectOptions;
use url::Url;

use super::ServerError;

pub(super) fn parse_url(url: &SecretString) -> Result<PgConnectOptions, ServerError> {
    let url = Url::parse(url.expose_secret().trim())
        .map_err(|_| ServerError::BadUrl("it can't be read as a URL"))?;
    if !matches!(url.scheme(), "postgres" | "postgresql") || url.cannot_be_a_base() {
        return Err(ServerError::BadUrl("it doesn't start with postgres://"));
    }
    // An unescaped password can parse as a port, a database or a parameter, and those get printed.
    let password_spilled = url.path().contains('@')
        || url.fragment().is_some()
        || url.query_pairs().any(|(key, _)| key.contains('@'));
    if password_spilled {
        return Err(ServerError::BadUrl("it has a special character out of place"));
    }
    PgConnectOptions::from_url(&url)
        .map_err(|_| ServerError::BadUrl("a parameter such as sslmode or port has a bad value"))
}

pub(super) fn describe(options: &PgConnectOptions) -> String {
    let place = match options.get_socket() {
        Some(folder) => folder.display().to_string(),
        None => format!("{}:{}", options.get_host(), options.get_port()),
    };
    let user = options.get_username();
    let database = options.get_database().unwrap_or(user);
    format!("Postgres at {place} (database {database}, user {user})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_description_has_all_but_the_password() {
        for url in [
            " postgresql://ann:hunter2@localhost:6543/notes?sslmode=require\r\n",
            "postgres://ann:hun@ter2@localhost:6543/notes",
            "POSTGRES://localhost:6543/notes?user=ann&password=hunter2",
        ] {
            let description = describe(&parse_url(&url.into()).unwrap());
            assert_eq!(description, "Postgres at localhost:6543 (database notes, user ann)");
        }
    }

    #[test]
    fn a_bad_url_is_refused_without_its_password() {
        for url in [
            "hunter2",
            "ann:hunter2@localhost",
            "mysql://ann:hunter2@localhost/notes",
            "postgres://ann:hunter2@localhost:port/notes",
            "postgres://ann:12/hunter2@localhost/notes",
            "postgres://ann:12?hunter2@localhost/notes",
            "postgres://ann:12#hunter2@localhost/notes",
            "postgres://ann@localhost/notes?sslmode=hunter2",
        ] {
            let error = parse_url(&url.into()).unwrap_err();
            assert!(matches!(error, ServerError::BadUrl(_)), "{url}");
            assert!(!format!("{error} {error:?}").contains("hunter2"), "{url}");
        }
    }
}
