//! Every SQL statement in the product's source is prepared against the schema, and names its columns.

mod source;

use std::path::{Path, PathBuf};

use db::testing::TestDatabase;
use sqlx::{AssertSqlSafe, Executor, SqlSafeStr};

use self::source::Source;

/// The functions whose SQL is built at run time, from the catalog or from the list of exported tables.
const DYNAMIC: [&str; 5] = [
    "crates/archive/src/import/rows.rs: insert",
    "crates/archive/src/places.rs: rows",
    "crates/db/src/backup/catalog.rs: filled_tables",
    "crates/db/src/backup/catalog.rs: sequences",
    "crates/db/src/statistics.rs: analyze_outgrown",
];
/// Files and folders with these names, or a name that ends in `_tests`, are not the product.
const FOR_TESTS: [&str; 6] = ["testkit", "fuzzer", "tests", "testing", "fuzz", "stored_forms"];

/// In order, and without what is only for tests.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut all: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    all.retain(|path| {
        let name = path.file_stem().unwrap().to_str().unwrap();
        !FOR_TESTS.contains(&name) && !name.ends_with("_tests")
    });
    all.sort();
    all
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return children(path).iter().flat_map(|child| rust_files(child)).collect();
    }
    Vec::from_iter(path.extension().is_some_and(|end| end == "rs").then(|| path.to_owned()))
}

/// Whether it has a `*` for columns, or an `INSERT` with no list of them.
fn leaves_columns_unnamed(sql: &str) -> bool {
    let unquoted: String = sql.to_uppercase().split('\'').step_by(2).collect();
    let spaced = ["*", "(", ")", ",", ";"]
        .iter()
        .fold(unquoted + ";", |sql, mark| sql.replace(mark, &format!(" {mark} ")));
    let words: Vec<_> = spaced.split_whitespace().collect();
    (0..words.len()).any(|at| match words[at..] {
        [before, "*", "," | ")" | ";" | "FROM", ..] => before != "(",
        ["INSERT", "INTO", _, "AS", _, next, ..] | ["INSERT", "INTO", _, next, ..] => {
            !["(", "DEFAULT"].contains(&next)
        }
        _ => false,
    })
}

#[tokio::test]
async fn every_statement_fits_the_schema_and_names_its_columns() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let database = TestDatabase::create().await;
    let pool = database.pool().await;
    let (mut faults, mut dynamic) = (Vec::new(), Vec::new());
    for package in ["apps", "crates"].iter().flat_map(|folder| children(&root.join(folder))) {
        let read = |path: &PathBuf| {
            let name = path.strip_prefix(root).unwrap().display().to_string();
            Source::new(name, &std::fs::read_to_string(path).unwrap())
        };
        let sources: Vec<_> = rust_files(&package.join("src")).iter().map(read).collect();
        for call in sources.iter().flat_map(|source| source.calls(&sources)) {
            let Some(statements) = call.statements else {
                dynamic.push(call.place);
                continue;
            };
            for sql in statements {
                if leaves_columns_unnamed(&sql) {
                    faults.push(format!("{}: name the columns", call.place));
                }
                if let Err(error) = pool.prepare(AssertSqlSafe(sql).into_sql_str()).await {
                    faults.push(format!("{}: {error}", call.place));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(dynamic, DYNAMIC, "the SQL of these calls can't be read from the source");
}

/// Or deleting one row, as erasure does, would read every row that might refer to it.
#[tokio::test]
async fn every_foreign_key_has_an_index() {
    let database = TestDatabase::create().await;
    let lacking: Vec<String> = sqlx::query_scalar(
        "SELECT conrelid::regclass::text FROM pg_constraint WHERE contype = 'f' AND NOT EXISTS (
             SELECT FROM pg_index JOIN pg_attribute ON (attrelid, attnum) = (indrelid, indkey[0])
             WHERE indrelid = conrelid AND attnum = ANY (conkey)
               AND (indpred IS NULL OR pg_get_expr(indpred, indrelid) = format('(%I IS NOT NULL)', attname)))",
    )
    .fetch_all(&database.pool().await)
    .await
    .unwrap();
    // It has one row.
    assert_eq!(lacking, ["notion_keeper"]);
}

#[test]
fn each_way_to_leave_columns_unnamed_is_seen() {
    for sql in [
        "SELECT * FROM t",
        "select a, t.* from t",
        "SELECT DISTINCT ON (a) *, b FROM t",
        "DELETE FROM t RETURNING *",
        "WITH d AS (DELETE FROM t RETURNING *) SELECT a FROM d",
        "INSERT INTO t VALUES (1)",
        "INSERT INTO t AS old SELECT 1",
    ] {
        assert!(leaves_columns_unnamed(sql), "{sql}");
    }
    for sql in ["SELECT count(*), a * 2, '$.*' FROM t", "INSERT INTO t AS old (a) VALUES (1)"] {
        assert!(!leaves_columns_unnamed(sql), "{sql}");
    }
}

#[test]
fn a_call_is_either_read_or_reported() {
    let code = r#"
        use sqlx::{query::QueryAs, query_as};
        macro_rules! select { ($from:literal) => { concat!("SELECT a FROM ", $from) }; }
        fn known(b: bool) {
            let sql = match b { true => select!("t"), false => { "SELECT 1" } };
            sqlx::query_as::<_, Vec<(i64,)>>(sql);
        }
        fn unknown(sql: &str) { sqlx::query(sql); }
        #[cfg(test)]
        mod tests { fn skipped() { sqlx::query("SELECT 2"); } }
    "#;
    let calls = Source::new("a.rs".to_owned(), code).calls(&[]);
    let found: Vec<_> = calls
        .iter()
        .map(|call| (&*call.place, call.statements.as_ref().map(|all| all.join("; "))))
        .collect();
    let known = Some("SELECT a FROM t; SELECT 1".to_owned());
    assert_eq!(found, [("a.rs", None), ("a.rs: known", known), ("a.rs: unknown", None)]);
}
