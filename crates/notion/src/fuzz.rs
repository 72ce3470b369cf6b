use chrono::Datelike;
use fuzzer::{Fuzzer, SECRET};
use reqwest::StatusCode;
use sanitize::Clean;
use serde_json::json;

use crate::{
    Cells, Column, ColumnId, Database, Error, Id, Kind, Moment, Page, Schema, Value, error::Effect,
    page::WirePage, query::WireList, text,
};

const ID: &str = "01234567-89ab-cdef-0123-456789abcdef";

fn column(kind: Kind) -> Column {
    Column {
        id: ColumnId::title(),
        name: Clean::new("Name"),
        kind,
        options: vec![Clean::new("To do")],
        groups: Vec::new(),
    }
}

#[test]
fn an_id_reads_back() {
    Fuzzer::text([ID, "0123456789abcdef0123456789ABCDEF"]).run(|text| {
        let Ok(id) = text.parse::<Id>() else { return false };
        assert_eq!(id.to_string().parse(), Ok(id));
        assert!(
            text.to_ascii_lowercase().replace('-', "").contains(&id.to_string().replace('-', ""))
        );
        true
    });
}

#[test]
fn a_cell_that_is_read_is_clean_and_fits_postgres() {
    let cells = [
        ("title", json!([{"plain_text": "Купить "}, {"plain_text": "§"}])),
        ("number", json!(1.5)),
        ("checkbox", json!(true)),
        ("status", json!({"name": "To do"})),
        ("multi_select", json!([{"name": "a"}, {"name": "§"}])),
        ("date", json!({"start": "2027-01-13", "end": null})),
        ("date", json!({"start": "2027-01-13T10:20:00.000+03:00", "end": "2027-01-14T10:20:00"})),
        ("url", json!("https://example.com/§")),
    ];
    let lists = cells.map(|(kind, content)| {
        json!({"has_more": false, "results": [{
            "object": "page", "id": ID, "created_time": "2027-01-13T07:20:00Z", "last_edited_time": "2027-01-13T07:20:00Z",
            "properties": {"Name": {"id": "title", "type": kind, kind: content}},
        }]})
    });
    Fuzzer::json(lists).run(|text| {
        let Ok(list) = serde_json::from_str::<WireList<WirePage>>(text) else { return false };
        let pages: Vec<Page> =
            list.results.into_iter().filter_map(|row| row.try_into().ok()).collect();
        for page in &pages {
            let mut years = vec![page.created_at.year(), page.edited_at.year()];
            for cell in page.properties.values() {
                assert!(!format!("{cell:?}").contains(SECRET), "{cell:?}");
                let Value::Date(Some(date)) = cell.value else { continue };
                for moment in date.end.into_iter().chain([date.start]) {
                    assert_eq!(Moment::parse(&moment.to_string()), Some(moment));
                    years.push(match moment {
                        Moment::Day(day) => day.year(),
                        Moment::Time(time) => time.year(),
                    });
                }
            }
            assert!(years.iter().all(|year| (0..=9999).contains(year)), "{page:?}");
        }
        !pages.is_empty()
    });
}

#[test]
fn names_in_a_schema_or_a_database_are_clean() {
    let sample = json!({
        "id": ID, "title": [{"plain_text": "§"}], "parent": {"database_id": ID}, "data_sources": [{"id": ID, "name": "§"}],
        "properties": {"Status §": {"id": "a", "type": "select", "select": {"options": [{"name": "§"}]}}},
    });
    Fuzzer::json([sample]).run(|text| {
        assert!(!format!("{:?}", serde_json::from_str::<Database>(text).ok()).contains(SECRET));
        let Ok(schema) = serde_json::from_str::<Schema>(text) else { return false };
        for column in &schema.columns {
            assert!(
                !format!("{:?}", (&schema.title, &column.name, &column.options)).contains(SECRET)
            );
            assert_eq!(schema.named(&column.name).unwrap().name, column.name);
        }
        true
    });
}

#[test]
fn what_is_written_keeps_to_notion_s_limits() {
    let samples =
        ["to, DO".to_owned(), "слово 😀, ".repeat(12), format!("{} pin,1234", "a".repeat(88))];
    Fuzzer::text(samples).run(|text| {
        let (text, units) = (Clean::new(text), |text: &str| text.encode_utf16().count());
        let runs = text::to_runs(&text).unwrap();
        let runs =
            runs.as_array().unwrap().iter().map(|run| run["text"]["content"].as_str().unwrap());
        assert_eq!(runs.inspect(|run| assert!(units(run) <= 2000)).collect::<String>(), *text);

        let select = column(Kind::Select);
        let stored = select.stored(&Value::Select(Some(text)));
        Cells::new().set(&select, &stored).unwrap();
        // Otherwise a row would never look as it was written.
        assert_eq!(select.stored(&stored), stored);
        let Value::Select(Some(name)) = stored else { return false };
        assert!(units(&name) <= 100 && !name.contains(','), "{name}");
        true
    });
}

#[test]
fn an_error_is_short_and_clean() {
    let details =
        json!({"committed_resource_id": ID, "rate_limit_reason": "public_api_request_blocked"});
    Fuzzer::json([json!({"object": "error", "message": "no § here", "additional_data": details})])
        .run(|body| {
            let said = [400, 403, 409, 429, 503].map(|status| {
                Error::from_response(
                    Effect::Write,
                    StatusCode::from_u16(status).unwrap(),
                    None,
                    body,
                )
                .to_string()
            });
            assert!(
                said.iter().all(|said| !said.contains(SECRET) && said.chars().count() < 520),
                "{said:?}"
            );
            said[0].contains("can't accept")
        });
}
