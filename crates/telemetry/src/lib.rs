//! Every figure that a process reports to Prometheus. Labels come from the code, never from people.

use std::sync::LazyLock;

use prometheus::{
    HistogramVec, IntCounterVec, IntGaugeVec, TextEncoder, register_histogram_vec,
    register_int_counter_vec, register_int_gauge_vec,
};

const SECONDS: [f64; 14] =
    [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 120.0, 600.0];

macro_rules! metrics {
    ($($item:ident: $kind:ty = $register:ident!($name:literal, $help:literal, [$($label:literal),*] $(, $buckets:expr)?);)*) => {$(
        #[doc = $help]
        pub static $item: LazyLock<$kind> = LazyLock::new(|| {
            $register!(concat!("todo_bot_", $name), $help, &[$($label),*] $(, $buckets.to_vec())?)
                .expect("each name here is valid and its own")
        });
    )*};
}

metrics! {
    TURN: HistogramVec = register_histogram_vec!("turn_seconds", "From the start of a turn until its reply is made.", ["outcome"], SECONDS);
    REMINDER_LATENESS: HistogramVec = register_histogram_vec!("reminder_lateness_seconds", "From when a reminder is due until it is queued to be sent.", ["timing"], SECONDS);
    JOB: HistogramVec = register_histogram_vec!("job_seconds", "One attempt at a job, such as a summary or an extraction.", ["kind"], SECONDS);
    RECALL: HistogramVec = register_histogram_vec!("recall_seconds", "One search of memory, its embedding call aside.", ["place"], SECONDS);
    HTTP: HistogramVec = register_histogram_vec!("http_seconds", "Answering a request to the API.", ["route", "status"], SECONDS);
    MODEL_TOKENS: IntCounterVec = register_int_counter_vec!("model_tokens_total", "Tokens that the chat model reported.", ["purpose", "direction"]);
    NOTION_REQUESTS: IntCounterVec = register_int_counter_vec!("notion_requests_total", "Requests to Notion.", ["status"]);
    JOBS_WAITING: IntGaugeVec = register_int_gauge_vec!("jobs_waiting", "Jobs that are due, running or being retried.", ["kind"]);
    JOBS_OVERDUE: IntGaugeVec = register_int_gauge_vec!("jobs_overdue_seconds", "How long the oldest due job has waited.", ["kind"]);
    JOBS_DEAD: IntGaugeVec = register_int_gauge_vec!("jobs_dead", "Jobs that were given up.", ["kind"]);
}

/// All that has been measured so far, in Prometheus's text format.
pub fn render() -> prometheus::Result<String> {
    TextEncoder::new().encode_to_string(&prometheus::gather())
}
