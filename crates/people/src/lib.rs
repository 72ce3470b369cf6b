//! Persons, chats, admission, and who may read what.
