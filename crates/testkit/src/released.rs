//! What the first release stored, from the folder `released`, and the check that it still reads.

use std::path::{Path, PathBuf};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("released").join(name)
}

/// The golden samples of one stored form.
pub fn samples(form: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path(&format!("forms/{form}.jsonl")));
    let read = |line| serde_json::from_str(line).expect("a sample is a line of JSON");
    text.expect("the form has a file").lines().map(read).collect()
}

/// Panics unless each sample of `form` reads as a `T` that is written back with all that it had.
pub fn check_form<T: Serialize + DeserializeOwned>(form: &str) {
    check::<T>(form, samples(form));
}

/// The same, where a migration has moved the fields that are `moved` out of each object that has them all.
pub fn check_form_without<T: Serialize + DeserializeOwned>(form: &str, moved: &[&str]) {
    fn take_out(value: &mut Value, moved: &[&str]) {
        let Value::Object(fields) = value else { return };
        if moved.iter().all(|name| fields.contains_key(*name)) {
            fields.retain(|name, _| !moved.contains(&name.as_str()));
        }
        fields.values_mut().for_each(|field| take_out(field, moved));
    }
    let mut samples = samples(form);
    samples.iter_mut().for_each(|sample| take_out(sample, moved));
    check::<T>(form, samples);
}

/// The same for the payloads of one kind of job.
pub fn check_job<T: Serialize + DeserializeOwned>(kind: &str) {
    let jobs = samples("jobs").into_iter().filter(|job| job["kind"] == kind);
    check::<T>(kind, jobs.map(|mut job| job["payload"].take()).collect());
}

fn check<T: Serialize + DeserializeOwned>(name: &str, samples: Vec<Value>) {
    assert!(!samples.is_empty(), "nothing was stored under the name {name}");
    for old in samples {
        let read = T::deserialize(&old)
            .unwrap_or_else(|error| panic!("{name}: {old} no longer reads: {error}"));
        let new = serde_json::to_value(read).expect("what was read can be written");
        assert!(keeps(&new, &old), "{name}: {old} comes back as {new}");
    }
}

/// Whether `new` is `old` but for added fields. A renamed field with a default would read without
/// an error, and shows only here.
pub fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(name, old)| new.get(name).is_some_and(|new| keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::keeps;

    #[test]
    fn a_field_may_be_added_but_not_renamed_or_changed() {
        let old = json!({"due": [3, {"at": 9, "nag": null}]});
        assert!(keeps(&json!({"due": [3, {"nag": null, "at": 9, "new": 1}]}), &old));
        for changed in [
            json!({"owed": [3, {"at": 9, "nag": null}]}),
            json!({"due": [3, {"at": 9, "nags": null}]}),
            json!({"due": [3, {"at": 0, "nag": null}]}),
            json!({"due": [3]}),
        ] {
            assert!(!keeps(&changed, &old), "{changed}");
        }
    }
}
