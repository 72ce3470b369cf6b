//! Everything that the assistant says in its own words. A text can't be declared in one language alone.

/// Declares `name(arguments) => "English", "Russian";`, each a format string over the arguments.
macro_rules! texts {
    ($($name:ident($($argument:ident),*) => $english:literal, $russian:literal;)*) => {
        impl super::Texts {$(
            pub fn $name(self $(, $argument: impl std::fmt::Display)*) -> String {
                self.pick(format!($english), format!($russian))
            }
        )*}
    };
}

mod calendar;
mod documents;
mod edits;
mod events;
mod family;
mod general;
mod help;
mod household;
mod items;
mod lists;
mod memories;
mod notion;
mod offers;
mod operating;
mod other_calendars;
mod own_data;
mod periods;
mod plans;
mod preferences;
mod reminders;
mod series;
mod sharing;
mod times;
mod tokens;
mod undo;
mod whom;

pub use calendar::Calendar;
use config::Language;

#[derive(Clone, Copy)]
pub struct Texts(pub Language);

impl Texts {
    fn pick<T>(self, english: T, russian: T) -> T {
        match self.0 {
            Language::English => english,
            Language::Russian => russian,
        }
    }
}
