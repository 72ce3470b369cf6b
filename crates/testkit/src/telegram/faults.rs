//! Failures that a test orders for the calls to come.

use std::collections::{HashMap, VecDeque};

use tokio_util::sync::CancellationToken;

#[derive(Debug, Clone)]
pub enum Fault {
    /// A 429 that asks for a pause of this many seconds.
    RetryAfter(u32),
    /// A 502 with an HTML body.
    BadGateway,
    /// No answer until `heal`; the call is then carried out if its client still waits.
    Hang,
    /// The call takes effect, and the connection breaks before the answer.
    DeliverThenDrop,
    /// The connection breaks, and the call has no effect.
    Drop,
    /// An API error with this status and this exact description.
    Error(u16, String),
}

#[derive(Default)]
pub(super) struct Faults {
    queued: HashMap<String, VecDeque<Fault>>,
    prefs: HashMap<String, Fault>,
    healed: CancellationToken,
}

impl Faults {
    pub(super) fn queue(&mut self, method: &str, fault: Fault) {
        self.queued.entry(method.to_lowercase()).or_default().push_back(fault);
    }

    pub(super) fn set_standing(&mut self, method: &str, fault: Fault) {
        self.prefs.insert(method.to_lowercase(), fault);
    }

    /// The fault, if any, for this call of the lower-case `method`.
    pub(super) fn take(&mut self, method: &str) -> Option<Fault> {
        let queued = self.queued.get_mut(method).and_then(VecDeque::pop_front);
        queued.or_else(|| self.prefs.get(method).cloned())
    }

    /// A token that the next `heal` cancels.
    pub(super) fn healed(&self) -> CancellationToken {
        self.healed.clone()
    }

    pub(super) fn heal(&mut self) {
        std::mem::take(self).healed.cancel();
    }
}
