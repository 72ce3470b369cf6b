//! The lines of a file. calcard escapes and folds them.

use calcard::{
    common::IanaParse,
    icalendar::{
        ICalendarEntry, ICalendarParameter, ICalendarParameterName, ICalendarParameterValue,
        ICalendarProperty, ICalendarValue,
    },
};

#[derive(Default)]
pub(super) struct Lines(String);

impl Lines {
    pub(super) fn component(&mut self, name: &str, fill: impl FnOnce(&mut Self)) {
        self.add("BEGIN", name);
        fill(self);
        self.add("END", name);
    }

    pub(super) fn add(&mut self, name: &str, value: impl AsRef<str>) {
        self.add_list(name, None, [value]);
    }

    pub(super) fn add_list(
        &mut self,
        name: &str,
        parameter: Option<(&str, &str)>,
        values: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        let parameter = parameter.map(|(name, value)| ICalendarParameter {
            name: ICalendarParameterName::Other(name.to_owned()),
            value: ICalendarParameterValue::Text(value.to_owned()),
        });
        let entry = ICalendarEntry {
            name: ICalendarProperty::parse(name.as_bytes())
                .unwrap_or_else(|| ICalendarProperty::Other(name.to_owned())),
            params: parameter.into_iter().collect(),
            values: values
                .into_iter()
                .map(|value| ICalendarValue::Text(printable(value.as_ref())))
                .collect(),
        };
        if !entry.values.is_empty() {
            entry.write_to(&mut self.0).expect("writing to a string can't fail");
        }
    }

    pub(super) fn into_string(self) -> String {
        self.0
    }
}

/// Text with only the control characters that Markdown and iCalendar can hold: tabs and `\n`.
/// Any other becomes a space, so that the words or numbers around it don't run together.
pub fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\t' => c,
        '\n' | '\r' => '\n',
        _ if c.is_control() => ' ',
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}
