//! The start behind a real PgBouncer, and installations that a pooler has stranded.

use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::{env, fs};

use sqlx::migrate::Migrator;
use sqlx::postgres::PgConnectOptions;
use sqlx::{Executor, PgPool};
use tempfile::TempDir;

use super::account::Account;
use super::tests::{external, run, text, until};
use super::{PoolerFault, Server, ServerError, connect, migrator};
use crate::backup;
use crate::testing::TestDatabase;

/// The last migration of the releases that could strand their tables.
const LAST_STRANDED: usize = 19;
const IGNORES_OPTIONS: &str = "ignore_startup_parameters = extra_float_digits, options";
const IN_PUBLIC: &str = "SELECT coalesce(string_agg(name, ' ' ORDER BY name), '') FROM (
    SELECT relname::text AS name FROM pg_class WHERE relnamespace = 'public'::regnamespace UNION ALL
    SELECT proname::text FROM pg_proc WHERE pronamespace = 'public'::regnamespace) objects";

/// A PgBouncer in front of one test's database, on a socket in a private folder.
struct PgBouncer {
    process: Child,
    folder: TempDir,
}

impl PgBouncer {
    async fn start(database: &TestDatabase, settings: &str) -> Self {
        let server: PgConnectOptions = database.url().parse().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let (path, home) = (folder.path(), folder.path().display());
        // PgBouncer won't run as root, and its user may not enter the server's folder.
        let socket = server.get_socket().unwrap().join(".s.PGSQL.5432");
        fs::hard_link(socket, path.join(".s.PGSQL.5432")).unwrap();
        let (name, user) = (server.get_database().unwrap(), server.get_username());
        let config = format!(
            "[databases]\npooled = host={home} port=5432 dbname={name} user={user}\n[pgbouncer]\n\
             unix_socket_dir = {home}\nlisten_port = 6432\nauth_type = any\n{settings}\n"
        );
        fs::write(path.join("pgbouncer.ini"), config).unwrap();
        let account = Account::for_folder(path).unwrap();
        account.take_over(path, &["pgbouncer.ini"]).unwrap();
        let mut command = account.command(program());
        let process =
            command.arg(path.join("pgbouncer.ini")).stderr(Stdio::null()).spawn().unwrap();
        let pooler = Self { process, folder };
        let socket = pooler.folder.path().join(".s.PGSQL.6432");
        until(async || tokio::net::UnixStream::connect(&socket).await.is_ok()).await;
        pooler
    }

    fn url(&self) -> String {
        format!("postgres://ann@localhost:6432/pooled?host={}", self.folder.path().display())
    }

    async fn fault(&self) -> PoolerFault {
        let error = external(&self.url()).await.unwrap_err();
        assert!(error.to_string().contains("direct connection"), "{error}");
        let ServerError::Pooler { fault, .. } = error else { panic!("{error}") };
        fault
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn program() -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join("pgbouncer")).find(|file| file.is_file());
    found.expect("this test needs pgbouncer: run ./test, which installs it")
}

/// The tests' user is called todo_bot, so by default its search path starts with our schema.
async fn set_default_search_path(admin: &PgPool, path: &str) {
    let name = text(admin, "SELECT current_database()::text").await.unwrap();
    run(admin, &format!("ALTER DATABASE {name} SET search_path = {path}")).await;
}

/// Migrates as the first releases did when the search path was dropped, until a migration fails.
async fn strand(database: &TestDatabase) {
    let mut connection = connect(&database.url().parse().unwrap()).await.unwrap();
    let empty = "DROP SCHEMA todo_bot CASCADE; CREATE SCHEMA todo_bot; SET search_path = public";
    connection.execute(empty).await.unwrap();
    let migrations: Vec<_> = migrator().iter().take(LAST_STRANDED).cloned().collect();
    let _ = Migrator { migrations: migrations.into(), ..migrator() }.run(&mut connection).await;
}

#[tokio::test]
async fn a_pooler_that_would_break_the_bot_stops_the_start_and_a_session_pooler_works() {
    let database = TestDatabase::create().await;
    let admin = database.pool().await;
    run(&admin, "DROP SCHEMA todo_bot CASCADE").await;
    set_default_search_path(&admin, "public").await;

    for settings in ["", "ignore_startup_parameters = extra_float_digits"] {
        let fault = PgBouncer::start(&database, settings).await.fault().await;
        assert!(matches!(fault, PoolerFault::RefusesSearchPath(_)), "{fault}");
    }
    let dropping = PgBouncer::start(&database, IGNORES_OPTIONS).await;
    assert_eq!(dropping.fault().await, PoolerFault::DropsSearchPath);

    set_default_search_path(&admin, "\"$user\", public").await;
    for mode in ["transaction", "statement", "transaction\nserver_round_robin = 1"] {
        let settings = format!("{IGNORES_OPTIONS}\npool_mode = {mode}");
        let pooler = PgBouncer::start(&database, &settings).await;
        assert_eq!(pooler.fault().await, PoolerFault::PoolsByTransaction, "{mode}");
    }
    let schemas = "SELECT count(*)::text FROM pg_namespace WHERE nspname = 'todo_bot'";
    assert_eq!(text(&admin, schemas).await.unwrap(), "0");

    let session = PgBouncer::start(&database, IGNORES_OPTIONS).await;
    let pool = external(&session.url()).await.unwrap();
    assert_eq!(text(&pool, "SELECT count(*)::text FROM todo_bot.spaces").await.unwrap(), "0");
    assert_eq!(text(&pool, "SHOW jit").await.unwrap(), "off");
    assert_eq!(text(&admin, IN_PUBLIC).await.unwrap(), "");
}

#[tokio::test]
async fn stranded_tables_are_moved_with_their_rows_and_other_programs_keep_theirs() {
    let database = TestDatabase::create().await;
    let admin = database.pool().await;
    run(
        &admin,
        "CREATE TABLE public._sqlx_migrations AS SELECT 'theirs' AS owner;
         CREATE TABLE public.orders (id serial PRIMARY KEY);
         CREATE FUNCTION public.mentions(int) RETURNS int LANGUAGE sql RETURN 1",
    )
    .await;
    let theirs = text(&admin, IN_PUBLIC).await.unwrap();
    strand(&database).await;
    run(
        &admin,
        "INSERT INTO public.spaces (kind) VALUES ('chat');
         INSERT INTO public.chats (space_id, kind, title) VALUES (1, 'group', 'Дом')",
    )
    .await;

    let (url, folder) = (database.url(), tempfile::tempdir().unwrap());
    let server = Server::open(Some(&url.as_str().into()), Path::new("unused")).await.unwrap();
    let file = folder.path().join("bot.backup");
    let (saved, moved) =
        tokio::join!(backup::save(&server, &file, chrono::DateTime::UNIX_EPOCH), server.connect());
    saved.unwrap();
    moved.unwrap();

    let pool = external(&url).await.unwrap();
    assert_eq!(text(&pool, "SELECT name FROM locked_audience(1, false)").await.unwrap(), "Дом");
    let next = "INSERT INTO spaces (kind) VALUES ('chat') RETURNING concat(id, ' ', epoch)";
    assert_eq!(text(&pool, next).await.unwrap(), "2 2");
    assert_eq!(text(&admin, IN_PUBLIC).await.unwrap(), theirs);
    assert_eq!(text(&admin, "SELECT owner FROM public._sqlx_migrations").await.unwrap(), "theirs");
}

#[tokio::test]
async fn a_table_of_another_program_that_has_one_of_our_names_stays() {
    let database = TestDatabase::create().await;
    let admin = database.pool().await;
    run(&admin, "CREATE TABLE public.jobs AS SELECT 'theirs' AS owner").await;
    strand(&database).await;

    let pool = external(&database.url()).await.unwrap();

    assert_eq!(text(&pool, "SELECT count(*)::text FROM jobs").await.unwrap(), "0");
    assert_eq!(text(&admin, IN_PUBLIC).await.unwrap(), "jobs");
    assert_eq!(text(&admin, "SELECT owner FROM public.jobs").await.unwrap(), "theirs");
}
