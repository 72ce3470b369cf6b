//! Reads time phrases in Russian and English; recurrence; zones.
