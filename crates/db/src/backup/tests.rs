//! Backups of schemas made for the purpose. The conversation tests cover the product's own data.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use chrono::{TimeDelta, Utc};
use flate2::{Compression, write::GzEncoder};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlStr};
use tempfile::TempDir;

use super::*;
use crate::server::migrator;
use crate::testing::TestDatabase;
use crate::{Clock, Db, Server, ServerError};

/// A cycle of keys, a trigger that derives rows, a computed column, a view and a seeded row.
const TANGLE: &str = r#"
    CREATE TYPE mood AS ENUM ('calm');
    CREATE TABLE hens (
        id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, "odd ""name" text, egg bigint,
        mother bigint REFERENCES hens, mood mood, size int GENERATED ALWAYS AS (length("odd ""name")) STORED);
    CREATE TABLE eggs (id bigserial PRIMARY KEY, hen bigint NOT NULL REFERENCES hens);
    ALTER TABLE hens ADD FOREIGN KEY (egg) REFERENCES eggs;
    CREATE FUNCTION lay() RETURNS trigger LANGUAGE plpgsql AS
        $$ BEGIN INSERT INTO todo_bot.eggs (hen) VALUES (NEW.id); RETURN NEW; END $$;
    CREATE TRIGGER lay AFTER INSERT ON hens FOR EACH ROW EXECUTE FUNCTION lay();
    CREATE VIEW flock AS SELECT * FROM hens;
    CREATE TABLE seeded AS SELECT 1 AS one;"#;
const HENS: &str = r#"
    INSERT INTO hens ("odd ""name")
    VALUES ('\.'), (E'Ряба\n\\.\n\t'), (NULL), (''), (repeat('ё', 200000));
    UPDATE hens SET egg = 6 - id, mother = 5, mood = 'calm'"#;

struct Site {
    server: Server,
    folder: TempDir,
    database: TestDatabase,
}

impl Site {
    async fn new() -> Self {
        let database = TestDatabase::create().await;
        let server = Server::open(Some(&database.url().into()), Path::new("")).await.unwrap();
        Self { server, folder: tempfile::tempdir().unwrap(), database }
    }

    async fn with_hens() -> Self {
        let site = Self::new().await;
        let mut connection = site.server.connect().await.unwrap();
        catalog::prepare_session(&mut connection).await.unwrap();
        release(&[TANGLE]).run(&mut connection).await.unwrap();
        site.run(HENS).await.unwrap();
        site
    }

    async fn run(&self, statements: &str) -> sqlx::Result<()> {
        let statements = format!("SET search_path = todo_bot; {statements}");
        catalog::execute(&mut self.server.connect().await.unwrap(), statements).await
    }

    async fn text(&self, query: &str) -> String {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT ({query})::text")));
        query.fetch_one(&mut self.server.connect().await.unwrap()).await.unwrap()
    }

    async fn hens(&self) -> String {
        self.text("SELECT md5(string_agg(flock::text, '' ORDER BY id)) FROM todo_bot.flock").await
    }

    async fn save(&self) -> PathBuf {
        let path = self.folder.path().join("copy");
        save(&self.server, &path, Utc::now()).await.unwrap();
        path
    }

    async fn restore(&self, path: &Path, later: &[&'static str]) -> Result<Restored> {
        Backup::open_for(path, release(later))?
            .restore(&self.server, Existing::Replace, Utc::now())
            .await
    }
}

/// A release that has these migrations after ours.
fn release(later: &[&'static str]) -> Migrator {
    let later = (9001..).zip(later).map(|(version, sql)| {
        Migration::new(
            version,
            "later".into(),
            MigrationType::Simple,
            SqlStr::from_static(sql),
            false,
        )
    });
    let migrations: Vec<_> = migrator().iter().cloned().chain(later).collect();
    Migrator { migrations: migrations.into(), ..migrator() }
}

#[tokio::test]
async fn a_later_release_restores_a_tangled_schema_with_an_owner_s_rights() {
    let (source, mut target) = (Site::with_hens().await, Site::new().await);
    source.run("CREATE TABLE by_hand AS SELECT 1 AS one").await.unwrap();
    let path = source.save().await;
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);

    // This role owns the schema, and may not create another.
    let setup =
        "DO $$ BEGIN CREATE ROLE restorer LOGIN; EXCEPTION WHEN duplicate_object THEN END $$;
         DROP SCHEMA todo_bot CASCADE; CREATE SCHEMA todo_bot AUTHORIZATION restorer;
         CREATE TABLE public.hens AS SELECT 'not ours' AS whose";
    target.run(setup).await.unwrap();
    let mut url = url::Url::parse(&target.database.url()).unwrap();
    url.query_pairs_mut().append_pair("user", "restorer");
    let owner = Server::open(Some(&url.as_str().into()), Path::new("")).await.unwrap();
    let admin = std::mem::replace(&mut target.server, owner);
    assert_eq!(target.text("current_user").await, "restorer");

    let later = [TANGLE, "ALTER TABLE eggs RENAME hen TO layer; UPDATE seeded SET one = one + 1"];
    // The second time there is something to replace.
    for _ in 0..2 {
        assert_eq!(target.restore(&path, &later).await.unwrap().left_out, ["by_hand"]);
    }
    assert_eq!(target.hens().await, source.hens().await);
    assert_eq!(target.text("SELECT array_agg(one) FROM todo_bot.seeded").await, "{2}");
    assert!(target.run("UPDATE eggs SET layer = 99").await.is_err(), "the keys are back");
    target
        .run("ALTER TABLE eggs RENAME layer TO hen; INSERT INTO hens DEFAULT VALUES")
        .await
        .unwrap();
    // Each of the two restores has skipped a thousand ids.
    let eggs = "SELECT string_agg(id || ':' || hen, ' ' ORDER BY id) FROM todo_bot.eggs";
    assert_eq!(target.text(eggs).await, "1:1 2:2 3:3 4:4 5:5 2006:2006");
    target.server = admin;
    assert_eq!(target.text("SELECT whose FROM public.hens").await, "not ours");
}

#[tokio::test]
async fn a_backup_is_one_moment_of_a_database_in_use() {
    let (source, target) = (Site::with_hens().await, Site::new().await);
    let mut connection = source.server.connect().await.unwrap();
    let laying = async {
        loop {
            let lay = "INSERT INTO todo_bot.hens DEFAULT VALUES".to_owned();
            catalog::execute(&mut connection, lay).await.unwrap();
        }
    };
    let path = tokio::select! { path = source.save() => path, () = laying => unreachable!() };
    target.restore(&path, &[TANGLE]).await.unwrap();
    let count = async |table| target.text(&format!("SELECT count(*) FROM todo_bot.{table}")).await;
    assert_eq!(count("hens").await, count("eggs").await);
    target.run("INSERT INTO hens DEFAULT VALUES").await.unwrap();
}

#[tokio::test]
async fn a_refused_or_failed_restore_changes_nothing() {
    let site = Site::with_hens().await;
    let path = site.save().await;
    site.run("INSERT INTO hens DEFAULT VALUES").await.unwrap();
    let before = site.hens().await;

    assert!(matches!(site.restore(&path, &[]).await, Err(BackupError::NewerRelease)));
    let changed = site.restore(&path, &["SELECT 1"]).await;
    assert!(matches!(changed, Err(BackupError::ChangedMigration(9001))));
    let backup = Backup::open_for(&path, release(&[TANGLE])).unwrap();
    let kept = backup.restore(&site.server, Existing::Keep, Utc::now()).await;
    assert!(matches!(kept, Err(BackupError::HoldsData)), "{kept:?}");
    let failed = site.restore(&path, &[TANGLE, "SELECT 1 / 0"]).await;
    assert!(matches!(failed, Err(BackupError::Server(ServerError::Schema(_)))), "{failed:?}");
    for (create, drop) in [
        ("CREATE VIEW public.report AS SELECT id FROM hens", "DROP VIEW public.report"),
        ("CREATE TABLE public.report (hen bigint REFERENCES hens)", "DROP TABLE public.report"),
        ("CREATE TABLE public.report (mood mood)", "DROP TABLE public.report"),
    ] {
        site.run(create).await.unwrap();
        let error = site.restore(&path, &[TANGLE]).await.unwrap_err().to_string();
        assert!(error.contains("public.report"), "{error}");
        site.run(drop).await.unwrap();
    }
    assert_eq!(site.hens().await, before);
}

#[tokio::test]
async fn damage_anywhere_is_found() {
    let site = Site::new().await;
    let path = site.save().await;
    let whole = fs::read(&path).unwrap();
    let open = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        Backup::open(&path).map(drop)
    };
    // The first ten bytes are gzip's own notes, and the last eight its checksum and length.
    for place in (10..whole.len() - 9).step_by(41).chain(whole.len() - 8..whole.len()) {
        let mut flipped = whole.clone();
        flipped[place] ^= 0xff;
        for bytes in [&whole[..place], &flipped] {
            let outcome = open(bytes);
            let is_refused =
                matches!(outcome, Err(BackupError::Damaged(_) | BackupError::NotABackup(_)));
            assert!(is_refused, "at {place}: {outcome:?}");
        }
    }
    assert!(matches!(open(&whole.repeat(2)), Err(BackupError::Damaged(_))));
    assert!(matches!(open(b""), Err(BackupError::NotABackup(_))));
    let mut newer = GzEncoder::new(Vec::new(), Compression::fast());
    newer.write_all(b"todo_bot backup, format 2\n").unwrap();
    assert!(matches!(open(&newer.finish().unwrap()), Err(BackupError::NewerRelease)));
    open(&whole).unwrap();
}

#[tokio::test]
async fn only_a_backup_is_written_over() {
    let site = Site::new().await;
    site.save().await;
    let path = site.save().await;
    fs::write(&path, "my notes").unwrap();
    for path in [&path, site.folder.path()] {
        let refused = save(&site.server, path, Utc::now()).await;
        assert!(matches!(refused, Err(BackupError::InTheWay(_))));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), "my notes");
    assert_eq!(fs::read_dir(site.folder.path()).unwrap().count(), 1);
}

#[tokio::test]
async fn a_week_of_dailies_is_kept_and_a_failure_displaces_none() {
    let (site, clock) = (Site::new().await, Clock::manual("2027-01-01T10:00:00Z".parse().unwrap()));
    let db = Db::new(site.database.pool().await, clock.clone());
    let folder = site.folder.path().join("backups");
    fs::create_dir(site.folder.path().join("postgres")).unwrap();
    fs::create_dir(&folder).unwrap();
    let name = |day| format!("daily-2027-01-{day:02}T100000Z.backup");
    let others = ["daily-2099-01-01T100000Z.backup".to_owned(), "mine.backup".to_owned()];
    for name in (1..=7).map(name).chain(others.clone()).chain([".daily-x.unfinished".into()]) {
        fs::write(folder.join(name), "").unwrap();
    }
    let names = || {
        let entries = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
        let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    };
    let daily = Daily::beside_embedded(site.folder.path()).unwrap();

    clock.advance(TimeDelta::days(29));
    let made_at = daily.take(&db).await.unwrap().made_at;
    let week: Vec<_> = (2..=7).chain([30]).map(name).chain(others).collect();
    assert_eq!(names(), week);

    // This fails the backup at its last step, when the rows have been written.
    clock.advance(TimeDelta::days(1));
    site.run("CREATE SEQUENCE locked").await.unwrap();
    let mut holder = site.server.connect().await.unwrap();
    let hold = "BEGIN; DROP SEQUENCE todo_bot.locked".to_owned();
    catalog::execute(&mut holder, hold).await.unwrap();
    let cancel = "SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity
                  WHERE datname = current_database() AND wait_event_type = 'Lock'";
    let (failed, ()) =
        tokio::join!(daily.take(&db), async { while site.text(cancel).await == "0" {} });
    assert!(matches!(failed, Err(BackupError::Database(_))));
    assert_eq!(names(), week);
    assert_eq!(daily.latest(db.now()).unwrap().made_at, made_at);
}
