use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::{getpgid, getpgrp};
use sqlx::{AssertSqlSafe, PgPool, migrate::Migrator};

use super::folder::{DATA, LOG, PID_FILE, UNFINISHED_DATA};
use super::{Cluster, Server, ServerError, migrator};
use crate::testing::TestDatabase;

fn cluster(server: &Server) -> &Cluster {
    server.embedded.as_ref().unwrap().cluster()
}

pub(super) async fn external(url: &str) -> Result<PgPool, ServerError> {
    Server::open(Some(&url.into()), Path::new("unused")).await?.pool(2).await
}

pub(super) async fn run(pool: &PgPool, sql: &str) {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(pool).await.unwrap();
}

pub(super) async fn text(pool: &PgPool, sql: &'static str) -> sqlx::Result<String> {
    sqlx::query_scalar(sql).fetch_one(pool).await
}

pub(super) async fn until(condition: impl AsyncFn() -> bool) {
    let poll = async {
        while !condition().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), poll).await.expect("the condition never held");
}

/// One story, since every new cluster costs an `initdb`.
#[tokio::test]
async fn the_embedded_server_is_shared_private_and_survives_crashes() {
    let home = tempfile::tempdir().unwrap();
    fs::set_permissions(home.path(), fs::Permissions::from_mode(0o700)).unwrap();
    let data_dir = home.path().join("мои 'данные', $и \"всё\"").join("deep".repeat(30));
    let unfinished = data_dir.join("postgres").join(UNFINISHED_DATA);
    fs::create_dir_all(&unfinished).unwrap();
    fs::write(unfinished.join("PG_VERSION"), "left by a killed initdb").unwrap();

    let (first, second) =
        tokio::join!(Server::open(None, &data_dir), Server::open(None, &data_dir));
    let (first, second) = (first.unwrap(), second.unwrap());
    let (other_pool, pool) = tokio::join!(first.pool(1), second.pool(1));
    let pool = pool.unwrap();
    run(&other_pool.unwrap(), "CREATE TABLE note AS SELECT 'kept' AS body").await;

    assert_eq!(text(&pool, "SHOW fsync").await.unwrap(), "on");
    assert_eq!(text(&pool, "SHOW listen_addresses").await.unwrap(), "");
    for folder in [home.path(), cluster(&first).path()] {
        assert_eq!(fs::metadata(folder).unwrap().permissions().mode() & 0o777, 0o700);
    }
    let postmaster = cluster(&first).postmaster().unwrap();
    assert_ne!(getpgid(Some(postmaster)).unwrap(), getpgrp(), "Ctrl-C would reach it");

    let log = cluster(&second).folder.join(LOG);
    text(&pool, "SELECT 'private words'::text::int::text").await.unwrap_err();
    assert!(!fs::read_to_string(&log).unwrap().contains("private words"));

    first.close().await;
    assert_eq!(cluster(&second).postmaster(), Some(postmaster), "the second still needs it");

    fs::write(&log, vec![b'\n'; 2 << 20]).unwrap();
    kill(postmaster, Signal::SIGKILL).unwrap();
    until(async || !cluster(&second).has_processes()).await;
    // As after a reboot, the old process id now belongs to a live stranger.
    let pid_file = cluster(&second).folder.join(PID_FILE);
    let stale = fs::read_to_string(&pid_file).unwrap().replacen(&postmaster.to_string(), "1", 1);
    fs::write(&pid_file, stale).unwrap();
    tokio::select! {
        () = second.keep_alive() => unreachable!(),
        () = until(async || text(&pool, "SELECT body FROM note").await.is_ok()) => {}
    }
    assert!(fs::metadata(&log).unwrap().len() < 10_000);

    second.close().await;
    assert!(!cluster(&second).has_processes(), "the last one out stops it");

    let again = Server::open(None, &data_dir).await.unwrap();
    let pool = again.pool(1).await.unwrap();
    assert_eq!(text(&pool, "SELECT body FROM note").await.unwrap(), "kept");
    drop(again);
    assert!(!pid_file.exists(), "dropping stops it cleanly too");
}

#[tokio::test]
async fn data_that_cannot_be_started_is_left_alone() {
    for (file, advice) in [("PG_VERSION", "Install Postgres 9.6"), ("diary", "no PG_VERSION")] {
        let home = tempfile::tempdir().unwrap();
        let data = home.path().join("postgres").join(DATA);
        fs::create_dir_all(&data).unwrap();
        fs::write(data.join(file), "9.6\n").unwrap();

        let error = Server::open(None, home.path()).await.err().unwrap().to_string();

        assert!(error.contains(advice), "{error}");
        assert_eq!(fs::read_dir(&data).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(data.join(file)).unwrap(), "9.6\n");
    }
}

#[tokio::test]
async fn a_database_that_cannot_search_russian_is_refused_with_the_cure() {
    let database = TestDatabase::create().await;
    let admin = database.pool().await;
    let name = text(&admin, "SELECT current_database()::text").await.unwrap();
    for (encoding, complaint) in [("SQL_ASCII", "encoding is SQL_ASCII"), ("UTF8", "locale, C,")] {
        let bad = format!("{name}_bad");
        run(
            &admin,
            &format!("CREATE DATABASE {bad} TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'"),
        )
        .await;
        let error = external(&database.url().replace(&name, &bad)).await.unwrap_err().to_string();
        run(&admin, &format!("DROP DATABASE {bad} WITH (FORCE)")).await;
        assert!(error.contains(complaint) && error.contains("CREATE DATABASE"), "{error}");
    }
}

#[tokio::test]
async fn racing_migrations_leave_other_schemas_alone() {
    const OUTSIDE: &str = "SELECT string_agg(oid::regclass::text, ' ' ORDER BY oid) FROM pg_class
        WHERE relnamespace::regnamespace::text NOT IN ('todo_bot', 'pg_toast')";
    let database = TestDatabase::create().await;
    let admin = database.pool().await;
    run(&admin, "DROP SCHEMA todo_bot CASCADE; CREATE TABLE public._sqlx_migrations AS SELECT 'theirs' AS owner").await;
    let before = text(&admin, OUTSIDE).await.unwrap();

    let url = format!("{}&options=-c%20search_path%3Dpublic", database.url());
    let pools = futures::future::try_join_all([&url; 3].map(|url| external(url))).await.unwrap();

    assert_eq!(text(&pools[0], "SHOW search_path").await.unwrap(), "todo_bot");
    assert_eq!(text(&admin, OUTSIDE).await.unwrap(), before);
    assert_eq!(text(&admin, "SELECT owner FROM public._sqlx_migrations").await.unwrap(), "theirs");
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused() {
    let database = TestDatabase::create().await;
    let newer = "INSERT INTO _sqlx_migrations VALUES (9999, 'future', now(), true, '', 0)";
    run(&database.pool().await, newer).await;
    let error = external(&database.url()).await.unwrap_err();
    assert!(matches!(error, ServerError::NewerRelease(9999)), "{error}");
}

#[tokio::test]
async fn an_unreachable_server_is_named_without_the_password() {
    let empty = tempfile::tempdir().unwrap();
    let folder = empty.path().to_str().unwrap();
    let url = format!("postgres://ann:hunter2@localhost/notes?host={folder}");
    let error = external(&url).await.unwrap_err();
    assert!(matches!(error, ServerError::Unreachable { .. }), "{error}");
    let shown = format!("{error} {error:?}");
    assert!(shown.contains(folder) && !shown.contains("hunter2"), "{shown}");
}

#[tokio::test]
async fn test_databases_are_separate_and_go_away() {
    let (kept, dropped) = tokio::join!(TestDatabase::create(), TestDatabase::create());
    let in_use = dropped.pool().await;
    for pool in [&kept.pool().await, &in_use] {
        run(pool, "CREATE TABLE only_mine ()").await;
    }
    let url = dropped.url();
    drop(dropped);
    let error = external(&url).await.unwrap_err().to_string();
    assert!(error.contains("does not exist"), "{error}");
}

#[tokio::test]
async fn rows_stored_under_the_first_release_outlive_the_later_migrations() {
    const FIRST_RELEASE: usize = 17;
    let database = TestDatabase::create().await;
    let pool = database.pool().await;
    run(&pool, "DROP SCHEMA todo_bot CASCADE; CREATE SCHEMA todo_bot").await;
    let migrations: Vec<_> = migrator().iter().take(FIRST_RELEASE).cloned().collect();
    Migrator { migrations: migrations.into(), ..migrator() }.run(&pool).await.unwrap();
    run(
        &pool,
        "INSERT INTO spaces (kind) VALUES ('chat');
         INSERT INTO chat_messages (space_id, role, text, created_at) VALUES (1, 'user', 'привет', now());
         INSERT INTO send_pace VALUES (1, now())",
    )
    .await;

    let upgraded = external(&database.url()).await.unwrap();
    let kept = "SELECT text FROM chat_messages JOIN send_pace ON key = space_id WHERE NOT imported AND set_at IS NULL";
    let texts: Vec<String> = sqlx::query_scalar(kept).fetch_all(&upgraded).await.unwrap();
    assert_eq!(texts, ["привет"]);
}
